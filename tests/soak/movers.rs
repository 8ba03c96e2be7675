//! Movers neither escape, nor stick, nor snag, with no nudging.

use crate::common::Rng;
use crate::levels::Level;
use crate::real::*;
use crate::{PLACES, count, ring, rooms};
use carve2d::prelude::*;

/// Each kind of mover, about `size` in radius.
pub fn movers(size: f32) -> [Mover; 6] {
    let square = Rect::from_half_size([size; 2]).unwrap();
    [
        Circle::from_radius(size).unwrap().into(),
        square.into(),
        Capsule::new([0.0, -size / 2.0], [0.0, size / 2.0], size / 2.0).unwrap().into(),
        Rect::from_half_size([size, size / 2.0]).unwrap().with_angle(0.4).unwrap().into(),
        Polygon::new([[-size, -size / 2.0], [size, -size], [0.0, size]])
            .unwrap()
            .try_into()
            .unwrap(),
        Mover::point(),
    ]
}

fn bounce_in(
    kind: &str,
    room: &impl Geometry,
    mover: &Mover,
    center: [f64; 2],
    start: Vector,
    bounces: usize,
    holds: impl Fn([f32; 2]) -> bool,
) {
    let mut position = pair::<f32>(Vector::from(center) + start);
    let mut velocity = [30.0, 11.3];
    let mut done = 0;
    while done < bounces {
        let moved = room.bounce(mover, position, velocity, 7.3, 1.0);
        let is_fine = holds(moved.position.to())
            && moved.contacts().iter().all(|hit| !hit.inside)
            && moved.time_left() < 7.3;
        assert!(is_fine, "{kind}, {mover:?} from {position:?} at {velocity:?}: {moved:?}");
        (position, velocity, done) =
            (moved.position.to(), moved.velocity.to(), done + moved.contacts().len());
    }
    let speed = Vector::from(velocity.map(f64::from)).norm();
    assert!((speed / 30_f64.hypot(11.3) - 1.0).abs() < 1e-3, "{kind}: the speed became {speed}");
}

#[test]
fn bouncing_in_a_star() {
    for center in PLACES {
        let corners = ring(center, 10, &[100.0, 30.0], 0.1);
        let star = Polygon::new(corners.iter().copied()).unwrap();
        for (kind, room) in rooms(&corners) {
            for mover in movers(2.5) {
                bounce_in(
                    kind,
                    &room,
                    &mover,
                    center,
                    Vector::zeros(),
                    count(10_000_000).div_ceil(24),
                    |point| star.contains(point),
                );
            }
        }
    }
}

#[test]
fn bouncing_in_a_ring() {
    for center in PLACES {
        let circle = |radius: f32| Circle::new(pair::<f32>(center), radius).unwrap();
        let room = (circle(120.0) - circle(100.0)) | circle(40.0);
        let track = circle(100.0) - circle(40.0);
        for mover in movers(2.5) {
            bounce_in(
                "a ring",
                &room,
                &mover,
                center,
                Vector::new(70.0, 0.0),
                count(10_000_000).div_ceil(6),
                |point| track.contains(point),
            );
        }
    }
}

#[test]
fn sliding_over_tile_seams_meets_nothing() {
    let tiles = count(100_000);
    for (center, angle) in PLACES.into_iter().flat_map(|center| [(center, 0.0), (center, 0.3)]) {
        let at =
            |x: f64, y: f64| pair::<f32>(Vector::from(center) + turned(Vector::new(x, y), angle));
        let square = Rect::from_size([16.0; 2]).unwrap().with_angle(angle as f32).unwrap();
        // Back and forth over one row, so that the coordinates stay those of the place.
        let row: Vec<_> = (-1..=501)
            .map(|column| square.with_center(at(16.0 * f64::from(column), -8.0)).unwrap())
            .collect();
        let floors: [Scene; 2] = [
            row.iter().map(|&tile| (tile, ())).collect(),
            [(Shape::union(&row), ())].into_iter().collect(),
        ];
        for (floor, mover) in floors.iter().flat_map(|floor| {
            [(floor, Mover::from(square)), (floor, Circle::from_radius(8.0).unwrap().into())]
        }) {
            let mut rng = Rng(6);
            let mut position = at(0.0, 8.0);
            let mut x = 0.0;
            let mut covered = 0.0;
            while covered < 16.0 * tiles as f64 {
                let step =
                    rng.range(1.0, 40.0) * if covered % 14_000.0 < 7000.0 { 1.0 } else { -1.0 };
                let step = if (0.0..8000.0).contains(&(x + step)) { step } else { -step };
                let along = turned(Vector::new(step, 0.0), angle);
                let down = turned(Vector::new(0.0, -rng.range(0.01, 3.0)), angle);
                assert_eq!(
                    floor.sweep(mover.path(at(x, 8.0), pair::<f32>(along))),
                    None,
                    "at {x} of {center:?}, turned by {angle}"
                );
                // Pressed down, it meets the floor and nothing else, and loses no headway.
                let moved = floor.slide(&mover, position, pair::<f32>(along + down), 1.0);
                let is_floor = |hit: &Hit<BodyId>| {
                    !hit.inside && vector(hit.normal).dot(&down.normalize()) < -0.999
                };
                let headway =
                    turned(vector(moved.position) - Vector::from(position.map(f64::from)), -angle)
                        .x;
                assert!(
                    moved.contacts().iter().all(is_floor),
                    "from {position:?} by {:?}: {moved:?}",
                    along + down
                );
                assert!(
                    (headway - step).abs() < 0.01 * step.abs() + tol::<f32>(center[0] + 8000.0),
                    "from {position:?} by {:?}: {moved:?}",
                    along + down
                );
                (position, x, covered) = (moved.position.to(), x + headway, covered + step.abs());
            }
        }
    }
}

#[test]
#[ignore = "needs the real levels; `.ci/run levels` runs it"]
fn roaming_real_levels() {
    for level in ["map01", "map11", "map12"].into_iter().flat_map(Level::at_both_places) {
        for (seed, &spawn) in (0..).zip(&level.spawns) {
            for mover in movers(16.0) {
                let frames = if count(10_000) < 10_000 { 31 } else { 10_000 };
                roam(&level, &mover, spawn, Rng(seed), frames);
            }
        }
    }
}

fn roam(level: &Level, mover: &Mover, mut position: [f32; 2], mut rng: Rng, frames: usize) {
    let scene = &level.scene;
    let mut velocity = [0.0; 2];
    let mut restitution = 0.0;
    for frame in 0..frames {
        if frame % 30 == 0 {
            let angle = if rng.chance(0.3) {
                std::f64::consts::FRAC_PI_4 * rng.below(8) as f64
            } else {
                rng.range(0.0, 6.3)
            };
            (velocity, restitution) = (
                pair(heading(angle) * rng.pick(&[5.0, 300.0, 900.0, 3000.0])),
                rng.pick(&[0.0, 0.0, 0.5, 1.0]),
            );
        }
        let moved = scene.bounce(mover, position, velocity, 1.0 / 60.0, restitution);
        let is_stuck = moved.is_stuck() || moved.contacts().iter().any(|hit| hit.inside);
        let has_escaped =
            !scene.is_clear(position, moved.position) && !level.holds(moved.position.to());
        assert!(
            !is_stuck && !has_escaped,
            "{mover:?} from {position:?} at {velocity:?}: {moved:?}"
        );
        assert!(
            moved.contacts().len() < 64 || moved.time_left() < 1.0 / 60.0,
            "{mover:?} from {position:?} at {velocity:?}: {moved:?}"
        );
        position = moved.position.to();
    }
    assert!(level.holds(position), "{mover:?} ended at {position:?}");
}
