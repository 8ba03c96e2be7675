//! Craters carved one at a time, and rays through what they leave.

use super::{CAVALIER, Contest, I_OVERLAY, Outcome, PARRY};
use crate::agreement::{Contact, Margin};
use crate::peers::{cavalier, overlay, parry};
use crate::race::{Runner, in_blocks};
use crate::workloads::ground::{Crater, Ground, MAX_RADIUS, REACH};
use crate::workloads::{Shot, Vector, random::Random};
use carve2d::{Geometry, Terrain};
use parry2d::query::RayCast;
use std::f32::consts::PI;

/// How many times as fast as either peer a carve should be.
const CARVE_TARGET: f64 = 2.5;

/// Which points are solid once every crater is carved, and a runner that times all the carves, so
/// with every rebuild that they cause.
fn entry<'a, S>(
    ground: &'a Ground,
    start: impl Fn() -> S + 'a,
    carve: impl Fn(&mut S, &Crater) + 'a,
    points: &[Vector],
    contains: impl Fn(&S, Vector) -> bool,
) -> (Vec<bool>, Runner<'a>) {
    let play = move || {
        let mut state = start();
        let times = in_blocks(&ground.craters, 1, |crater| carve(&mut state, &crater[0]));
        (state, times)
    };
    let (end, _) = play();
    (points.iter().map(|&point| contains(&end, point)).collect(), Box::new(move || play().1))
}

/// Points all over the ground, and one near each crater.
fn samples(ground: &Ground) -> Vec<Vector> {
    let mut random = Random::new(10);
    let pair = |crater: &Crater| {
        let offset = random.direction() * random.between(0.0, 1.5 * crater.radius);
        [random.point(ground.size), crater.center + offset]
    };
    ground.craters.iter().flat_map(pair).collect()
}

/// The peers are checked against carve2d, so it is first checked against the craters themselves.
fn check_against_history(ground: &Ground, points: &[Vector], solid: &[bool]) -> Result<(), String> {
    let rounding = Margin::rounding(ground.size.max()).gap;
    for (&point, &is_solid) in points.iter().zip(solid) {
        let to_craters = ground.craters.iter().map(|it| (point - it.center).norm() - it.radius);
        let depth = to_craters.fold(point.inf(&(ground.size - point)).min(), f32::min);
        if depth.abs() > rounding && is_solid != (depth > 0.0) {
            return Err(format!("carve2d is wrong about whether {point:?} is solid"));
        }
    }
    Ok(())
}

pub fn carves(ground: &Ground) -> Outcome {
    let points = samples(ground);
    let same = |_: &Vector, ours: &bool, theirs: &bool| ours == theirs;

    let carve = |terrain: &mut Terrain, crater: &Crater| crater.carve(terrain);
    let contains = |terrain: &Terrain, point| terrain.contains(point);
    let (answers, runner) = entry(ground, || ground.terrain(&[]), carve, &points, contains);
    check_against_history(ground, &points, &answers)?;
    let mut contest = Contest::of_edits(&points, answers, runner);

    for tile in cavalier::TILES {
        use cavalier::Land;
        let start = move || Land::new(ground.size, tile);
        let (answers, runner) = entry(ground, start, Land::carve, &points, Land::contains);
        // A point within rounding of a rim may fall on either side.
        contest.edit(CAVALIER.beaten_by(CARVE_TARGET).erring(1e-4), same, answers, runner)?;
    }
    for tile in overlay::TILES {
        use overlay::Land;
        let start = move || Land::new(ground.size, tile);
        let (answers, runner) = entry(ground, start, Land::carve, &points, Land::contains);
        // A 32-gon leaves 0.64% of its circle uncut.
        contest.edit(I_OVERLAY.beaten_by(CARVE_TARGET).erring(0.0064), same, answers, runner)?;
    }
    contest.run()
}

pub fn rays() -> Outcome {
    let ground = Ground::scattered(10_000);
    let terrain = ground.terrain(&ground.craters);
    let shots = ground.shots();
    let polyline = overlay::whole_outline(&ground);

    let mut contest =
        Contest::of_queries(&shots, |shot| terrain.cast(shot.ray(REACH)).map(Contact::of));
    // A side of a 32-gon is this far from its arc, and turned this much from it.
    let angle = PI / overlay::SIDES as f32;
    let margin = Margin { gap: MAX_RADIUS * (1.0 - angle.cos()), angle };
    // A polyline has no inside, so its normals all face the ray.
    let agree = |shot: &Shot, ours: &Option<Contact>, theirs: &Option<Contact>| {
        let facing = |it: Contact| Contact {
            normal: it.normal * -it.normal.dot(&shot.direction).signum(),
            ..it
        };
        margin.accepts(shot, &ours.map(facing), theirs)
    };
    // The 32-gons also leave slivers and longer tips, which stop rays that the arcs let by.
    contest.query(PARRY.beaten_by(4.5).erring(0.05), agree, |shot| {
        polyline.cast_local_ray_and_get_normal(&parry::ray(shot), REACH, true).map(parry::contact)
    })?;
    contest.run()
}
