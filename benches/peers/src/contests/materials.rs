//! What eight materials cost, beside one.

use super::{Contest, Outcome, Rival};
use crate::agreement::Contact;
use crate::race::{PASSES, Runner, clock, in_blocks, race};
use crate::report::{Row, Target};
use crate::workloads::ground::{Ground, REACH};
use crate::workloads::{Shot, random::Random};
use carve2d::{Geometry, Grid, Polygon, Shape, Tag, Terrain};

/// These cover about a third of the ground.
const VEINS: u32 = 80;

pub fn carves(ground: &Ground) -> Outcome {
    let carver = |start: Terrain| -> Runner<'_> {
        Box::new(move || {
            let mut terrain = start.clone();
            in_blocks(&ground.craters, 100, |craters| {
                craters.iter().for_each(|crater| crater.carve(&mut terrain))
            })
        })
    };
    let veined = ground.veined(VEINS);
    let plain = veined.materials()[0].1 / (ground.size.x * ground.size.y);
    let times = race(&[&carver(veined), &carver(ground.terrain(&[]))], PASSES);
    Ok(vec![Row::Time {
        ours: times[0],
        rival: "one material".into(),
        theirs: times[1],
        target: Target::Within(2.0),
        note: format!("veins cover {:.0}%", 100.0 * (1.0 - plain)),
    }])
}

pub fn rays() -> Outcome {
    let ground = Ground::scattered(10_000);
    let plain = ground.terrain(&ground.craters);
    let mut veined = ground.veined(VEINS);
    ground.craters.iter().for_each(|crater| crater.carve(&mut veined));
    let shots = ground.shots();

    let cast = |terrain: &Terrain, shot: &Shot| terrain.cast(shot.ray(REACH)).map(Contact::of);
    let agree = |_: &Shot, ours: &Option<Contact>, theirs: &Option<Contact>| match (ours, theirs) {
        (Some(ours), Some(theirs)) => (ours.distance - theirs.distance).abs() < 1e-3,
        _ => ours.is_none() && theirs.is_none(),
    };
    let mut contest = Contest::of_queries(&shots, |shot| cast(&veined, shot));
    contest
        .query(Rival::named("one material").trailed_by(1.1), agree, |shot| cast(&plain, shot))?;
    contest.run()
}

pub fn polygon_tiles() -> Outcome {
    let outlines: [&[[f32; 2]]; 4] = [
        &[[0.0, 0.0], [16.0, 0.0], [16.0, 16.0]],
        &[[0.0, 0.0], [16.0, 0.0], [0.0, 8.0]],
        &[[0.0, 0.0], [16.0, 0.0], [16.0, 16.0], [0.0, 8.0]],
        &[[2.0, 2.0], [14.0, 3.0], [12.0, 13.0], [4.0, 11.0]],
    ];
    let tile = |kind: u32| {
        Polygon::new(outlines[kind as usize % 4].iter().copied()).unwrap().tagged(Tag(kind / 4))
    };
    let tiles: Vec<Shape> = (0..32).map(tile).collect();
    let grid = Grid::new([0.0; 2], [16.0; 2]).unwrap();
    let build: Runner<'_> = Box::new(|| {
        let mut random = Random::new(7);
        let pick = |_| tiles[random.between(0.0, 32.0) as usize % 32].clone();
        vec![clock(|| Terrain::from_tiles(grid, [1000, 500], pick).unwrap())]
    });
    let note = "500,000 polygons of eight materials";
    Ok(vec![Row::Budget { ours: race(&[&build], 3)[0], limit: 2e9, note }])
}
