//! Rays, sweeps and nearest points in scenes that stand still.

use super::{BOX2D, Contest, Outcome, PARRY, PARRY_TUNED};
use crate::agreement::{Contact, Margin};
use crate::peers::{box2d, parry};
use crate::workloads::level::{self, Level};
use crate::workloads::scenes::{self, Field, Form, MOVER_SIZE, Piece, REACH};
use crate::workloads::{Shot, Vector};
use carve2d::{Geometry, Mover, Scene};
use parry2d::shape::{Ball, Cuboid};

/// How many times as fast as the peers a ray should be.
pub struct Targets {
    pub stock: f64,
    pub tuned: Option<f64>,
}

pub const GAME_SIZES: Targets = Targets { stock: 5.0, tuned: Some(2.5) };
pub const CLUSTERS: Targets = Targets { stock: 10.0, tuned: Some(4.0) };
pub const FAR_SIZES: Targets = Targets { stock: 3.0, tuned: None };
const LEVELS: Targets = Targets { stock: 4.0, tuned: Some(2.5) };

/// Both peers sweep by iterating to a tolerance, which blurs near misses and corners.
const SWEEP_ERRORS: f64 = 1e-2;

pub fn field_rays(field: &Field, targets: Targets) -> Outcome {
    let scene = scenes::collected(&field.pieces);
    rays(&field.pieces, &scene, &field.shots(&scene), REACH, targets)
}

pub fn level_rays(level: &Level) -> Outcome {
    let scene = scenes::collected(&level.walls);
    rays(&level.walls, &scene, &level.shots(100_000), level::REACH, LEVELS)
}

/// Every library builds its index by inserting the bodies one by one, as a game does.
pub fn inserted_rays(field: &Field) -> Outcome {
    let pieces = &field.pieces;
    let scene = scenes::inserted(pieces);
    let shots = field.shots(&scene);
    let parry = parry::Scene::inserted(pieces);
    let box2d = box2d::Scene::inserted(pieces);
    let agree = margin(pieces).test();

    let mut contest =
        Contest::of_queries(&shots, |shot| scene.cast(shot.ray(REACH)).map(Contact::of));
    let rival = PARRY.beaten_by(4.0).erring(parry_errors(pieces));
    contest.query(rival, agree, |shot| parry.cast(shot, REACH))?;
    let rival = BOX2D.beaten_by(4.0).erring(grazes(pieces));
    contest.query(rival, agree, |shot| box2d.cast(shot, REACH))?;
    contest.run()
}

/// The rounding of the largest coordinate that a query meets.
pub fn margin(pieces: &[Piece]) -> Margin {
    Margin::rounding(pieces.iter().map(|piece| piece.center.amax()).fold(REACH, f32::max))
}

/// The share of rays that pass within that rounding of a rim or a corner, and may go either way.
pub fn grazes(pieces: &[Piece]) -> f64 {
    let size = |piece: &Piece| match piece.form {
        Form::Circle { radius } => radius,
        Form::Box { half, .. } | Form::Segment { half } => half.norm(),
    };
    let mut sizes: Vec<_> = pieces.iter().map(size).collect();
    let (_, median, _) = sizes.select_nth_unstable_by(pieces.len() / 2, f32::total_cmp);
    f64::from(margin(pieces).gap / *median)
}

/// parry also finds a circle by the textbook discriminant, which loses its digits from afar.
pub fn parry_errors(pieces: &[Piece]) -> f64 {
    grazes(pieces) + 1e-3
}

fn rays(pieces: &[Piece], scene: &Scene, shots: &[Shot], reach: f32, targets: Targets) -> Outcome {
    let contest = Contest::of_queries(shots, |shot| scene.cast(shot.ray(reach)).map(Contact::of));
    against_single_rays(contest, pieces, reach, targets)
}

/// Runs a contest against every peer, each casting one ray at a time.
pub fn against_single_rays(
    contest: Contest<'_, Shot, Option<Contact>>,
    pieces: &[Piece],
    reach: f32,
    targets: Targets,
) -> Outcome {
    let parries = parry::Scene::each_build(pieces);
    let box2d = box2d::Scene::new(pieces);
    let agree = margin(pieces).test();
    let errors = parry_errors(pieces);
    let stock = PARRY.beaten_by(targets.stock).erring(errors);
    let tuned = targets.tuned.map_or(PARRY_TUNED, |ratio| PARRY_TUNED.beaten_by(ratio));

    // Bound anew, so that it is dropped before the peers that it borrows.
    let mut contest = contest;
    for parry in &parries {
        contest.query(stock, agree, |shot| parry.cast(shot, reach))?;
        contest.query(tuned.erring(errors), agree, |shot| parry.cast_tuned(shot, reach))?;
    }
    let rival = BOX2D.beaten_by(targets.stock).erring(grazes(pieces));
    contest.query(rival, agree, |shot| box2d.cast(shot, reach))?;
    contest.run()
}

pub fn circle_sweeps() -> Outcome {
    let proxy = box2d::Mover::new(&[Vector::zeros()], MOVER_SIZE);
    sweeps(&scenes::ball(), &Ball::new(MOVER_SIZE), &proxy)
}

pub fn box_sweeps() -> Outcome {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
    let proxy = box2d::Mover::new(&corners.map(|corner| Vector::from(corner) * MOVER_SIZE), 0.0);
    sweeps(&scenes::square(), &Cuboid::new([MOVER_SIZE; 2].into()), &proxy)
}

fn sweeps(ours: &Mover, shape: &impl parry::Mover, proxy: &box2d::Mover) -> Outcome {
    let field = Field::even(10_000);
    let scene = scenes::collected(&field.pieces);
    let shots = &field.shots(&scene)[..50_000];
    let parries = parry::Scene::each_build(&field.pieces);
    let box2d = box2d::Scene::new(&field.pieces);
    let margin = margin(&field.pieces);
    let [stock, tuned, box2d_rival] = [(PARRY, 4.0), (PARRY_TUNED, 3.5), (BOX2D, 4.0)]
        .map(|(rival, ratio)| rival.beaten_by(ratio).erring(SWEEP_ERRORS));

    let mut contest = Contest::of_queries(shots, |shot| {
        scene.sweep(ours.path(shot.origin, shot.direction * REACH)).map(Contact::of)
    });
    for parry in &parries {
        contest.query(stock, margin.test(), |shot| parry.sweep(shape, shot, REACH))?;
        contest.query(tuned, margin.test(), |shot| parry.sweep_tuned(shape, shot, REACH))?;
    }
    let with_slop = Margin { gap: margin.gap + box2d::SLOP, ..margin };
    contest.query(box2d_rival, with_slop.test(), |shot| box2d.sweep(proxy, shot, REACH))?;
    contest.run()
}

pub fn nearest() -> Outcome {
    let field = Field::even(10_000);
    let scene = scenes::collected(&field.pieces);
    let points: Vec<_> = field.shots(&scene).iter().map(|shot| shot.origin).collect();
    let parries = parry::Scene::each_build(&field.pieces);
    let gap = margin(&field.pieces).gap;

    let mut contest = Contest::of_queries(&points, |&point| {
        scene.nearest(point).map(|hit| (hit.distance, hit.position.coords))
    });
    type Nearest = Option<(f32, Vector)>;
    let agree = |_: &Vector, ours: &Nearest, theirs: &Nearest| {
        ours.zip(*theirs).is_some_and(|(a, b)| (a.0 - b.0).abs().max((a.1 - b.1).norm()) <= gap)
    };
    for parry in &parries {
        // Of two bodies that are equally near within rounding, either may be given.
        contest.query(PARRY.beaten_by(2.5).erring(1e-4), agree, |&point| parry.nearest(point))?;
    }
    contest.run()
}
