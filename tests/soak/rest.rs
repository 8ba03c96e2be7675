//! Movers that are pushed steadily come to rest, and then keep their bits (rule 12).

use crate::common::Rng;
use crate::levels::Level;
use crate::movers::movers;
use crate::real::*;
use crate::{FRAME, PLACES, count};
use carve2d::prelude::*;

/// Pushes until the mover rests, and then for ten frames more. Returns the number of frames.
///
/// Every frame before that must gain ground, but for the last touches of settling in.
fn push(walls: &impl Geometry, mover: &Mover, mut position: [f32; 2], velocity: Vector) -> usize {
    let mut frames = 0;
    let mut still = 0;
    let mut idle = 0;
    let velocity = velocity.map(|part| f64::from(part as f32));
    while still < 10 && frames < 2000 {
        let moved = walls.slide(mover, position, pair::<f32>(velocity), FRAME);
        let end = moved.position.to();
        let context = || format!("{mover:?} from {position:?} at {velocity:?}: {moved:?}");
        assert!(vector(moved.velocity).dot(&velocity) >= 0.0 && !moved.is_stuck(), "{}", context());
        assert!(still == 0 || end == position, "it woke up: {}", context());
        let gain = (vector(moved.position) - Vector::from(position.map(f64::from)))
            .dot(&velocity.normalize());
        let is_idle = end != position && gain <= 0.0 && vector(moved.velocity).norm() == 0.0;
        idle = if is_idle { idle + 1 } else { idle };
        assert!(idle < 8, "jitter: {}", context());
        (frames, still, position) = (frames + 1, if end == position { still + 1 } else { 0 }, end);
    }
    frames
}

fn velocity(rng: &mut Rng) -> Vector {
    heading(rng.range(0.0, 6.3)) * rng.pick(&[60.0, 300.0, 2000.0])
}

#[test]
#[ignore = "needs the real levels; `.ci/run levels` runs it"]
fn against_the_walls_of_a_real_level() {
    for level in Level::at_both_places("map11") {
        let mut rng = Rng(1);
        let mut frames = 0;
        let movers = movers(16.0);
        while frames < count(1_000_000) {
            frames +=
                push(&level.scene, &rng.pick(&movers), rng.pick(&level.spawns), velocity(&mut rng));
        }
    }
}

#[test]
fn in_hollows_and_between_posts() {
    for center in PLACES {
        let mut rng = Rng(2);
        let mut frames = 0;
        let movers = movers(5.0);
        while frames < count(1_000_000) {
            let mut disc = |spread: f64, low: f64, high: f64| {
                let place = Vector::from(center) + heading(rng.range(0.0, 6.3)) * spread;
                Circle::new(pair::<f32>(place), rng.range(low, high) as f32).unwrap()
            };
            let cave = disc(0.0, 8.0, 40.0) | disc(15.0, 6.0, 30.0) | disc(25.0, 6.0, 30.0);
            let walls = !cave | disc(20.0, 1.0, 10.0) | disc(20.0, 1.0, 10.0);
            for mover in &movers {
                frames += push(&walls, mover, pair(center), velocity(&mut rng));
            }
        }
    }
}
