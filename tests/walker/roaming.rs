//! Long runs of random input on a tile map with ramps and quarter pipes.

use crate::common::Rng;
use crate::stage::{DT, Stage, stages};
use carve2d::prelude::*;
use glam::Vec2;

const MAP: [&str; 12] = [
    r"##############################",
    r"#............................#",
    r"#............................#",
    r"#.......##.........o.........#",
    r"#............................#",
    r"#..#......../#\.........##...#",
    r"#..#........###..............#",
    r"#......#..............#......#",
    r"#................../\........#",
    r"#(......../##\..../##\......)#",
    r"##(.._..o/####\_./####\.#._)##",
    r"##############################",
];

/// The map with its lower left corner at `origin`, in tiles of 16.
fn tile_map(stage: &Stage, origin: Vec2) -> Terrain {
    let is_flipped = stage.turn(Vec2::Y).y < 0.0;
    let spot = |x: f32, y: f32| [x, if is_flipped { 16.0 - y } else { y }];
    let ramp = |x: f32| Polygon::new([spot(0.0, 0.0), spot(16.0, 0.0), spot(x, 16.0)]).unwrap();
    let pipe = |x: f32| !Circle::new(spot(x, 16.0), 16.0).unwrap();
    let corner = stage.turn(origin).min(stage.turn(origin + Vec2::Y * 192.0));
    Terrain::from_tiles(Grid::new(corner, [16.0, 16.0]).unwrap(), [30, 12], |[x, y]| {
        match MAP[if is_flipped { y } else { 11 - y }].as_bytes()[x] {
            b'/' => Tile::Shape(ramp(16.0).into()),
            b'\\' => Tile::Shape(ramp(0.0).into()),
            b'(' => Tile::Shape(pipe(16.0)),
            b')' => Tile::Shape(pipe(0.0)),
            b'o' => Tile::Shape(Circle::new(spot(8.0, 0.0), 8.0).unwrap().into()),
            b'_' => {
                Tile::Shape(Rect::from_corners(spot(0.0, 0.0), spot(16.0, 3.0)).unwrap().into())
            }
            letter => Tile::from(letter == b'#'),
        }
    })
    .unwrap()
}

/// Whether some input gets the walker away from where it is.
fn can_leave(stage: &Stage) -> bool {
    [[-120.0, 0.0], [120.0, 0.0], [0.0, 300.0]].into_iter().any(|[run, jump]| {
        let mut trial = stage.clone();
        trial.velocity.y = jump;
        trial.run(run, 4);
        trial.feet.distance(stage.feet) > 2.0
    })
}

fn roam(origin: Vec2) {
    for (mut stage, seed) in stages().zip(0..) {
        stage.tune(|walker| walker.step(4.0).snap(4.0));
        stage.add(tile_map(&stage, origin));
        stage.land((origin + Vec2::new(88.0, 40.0)).into());
        let mut rng = Rng(seed);
        let mut run = 0.0;
        let mut airborne = 0;
        let mut columns = 0_u32;
        for frame in 0..30_000 {
            if rng.chance(0.03) {
                run = rng.pick(&[0.0, 7.0, 120.0, 133.3, 400.0]) * rng.pick(&[-1.0, 1.0]);
            }
            let before = stage.feet;
            let fall = stage.velocity.y.abs() + 15.0;
            let walked = stage.frame(run);
            let place = stage.feet - origin;
            let context = || format!("frame {frame}, run {run}, {} to {place}", before - origin);
            assert!(!walked.is_crushed(), "{}", context());
            assert!(walked.contacts().iter().all(|hit| !hit.inside), "{}", context());
            assert!(place.cmpgt(Vec2::splat(15.0)).all() && place.x < 464.0, "{}", context());
            let most = (f32::abs(run) + fall) * DT + 8.0;
            assert!(stage.feet.distance(before) <= most, "{}", context());

            airborne = if walked.ground().is_some() { 0 } else { airborne + 1 };
            assert!(airborne < 120, "hanging: {}", context());
            assert!(frame % 50 != 0 || can_leave(&stage), "stuck: {}", context());
            if airborne == 0 && rng.chance(0.04) {
                stage.velocity.y = rng.range(100.0, 450.0) as f32;
            }
            columns |= 1 << (place.x / 16.0) as u32;
        }
        assert_eq!(columns.count_ones(), 28, "it should have been everywhere");
    }
}

#[test]
fn random_input_never_ends_overlapping_or_stuck() {
    roam(Vec2::ZERO);
}

#[test]
fn nor_does_it_far_from_the_origin() {
    roam(Vec2::new(50_000.0, -50_000.0));
}
