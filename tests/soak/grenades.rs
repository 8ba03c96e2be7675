//! Grenades in dug ground, all of which must come to rest.

use crate::common::Rng;
use crate::real::{Vector, heading, pair};
use crate::{FRAME, PLACES, count};
use carve2d::prelude::*;

#[test]
fn every_grenade_settles() {
    let mut rng = Rng(1);
    let mut longest = 0;
    let thud = Response::bounce(0.4).friction(0.3).rest_below(20.0);
    for center in PLACES.map(Vector::from) {
        let at = |x: f64, y: f64| pair::<f32>(center + Vector::new(x, y));
        let mut land = Terrain::new(
            Rect::from_corners(at(-400.0, 0.0), at(400.0, 600.0)).unwrap().complement(),
        )
        .unwrap();
        for _ in 0..40 {
            land.carve(
                Circle::new(
                    at(rng.range(-400.0, 400.0), rng.range(-30.0, 10.0)),
                    rng.range(8.0, 50.0) as f32,
                )
                .unwrap(),
            )
            .unwrap();
        }
        let movers = [
            Mover::from(Circle::from_radius(4.0).unwrap()),
            Rect::from_size([6.0, 9.0]).unwrap().into(),
            Capsule::new([-3.0, 0.0], [3.0, 0.0], 3.0).unwrap().into(),
        ];
        for grenade in 0..count(15_000) {
            let mut position = at(rng.range(-380.0, 380.0), 100.0);
            let mut velocity = pair::<f32>(heading(rng.range(0.0, 6.3)) * rng.range(0.0, 600.0));
            let mut frames = 0;
            let mut still = 0;
            while still < 30 {
                let moved = land.advance(
                    &movers[grenade % 3],
                    position,
                    [velocity[0], velocity[1] - 600.0 * FRAME],
                    FRAME,
                    |_| thud,
                );
                still = if moved.position == position.into() && moved.velocity.norm() == 0.0 {
                    still + 1
                } else {
                    0
                };
                (position, velocity, frames) =
                    (moved.position.to(), moved.velocity.to(), frames + 1);
                assert!(frames < 1800 && !moved.is_stuck(), "grenade {grenade}: {moved:?}");
            }
            longest = longest.max(frames - still);
        }
    }
    println!("grenades: {}, the last at rest after {longest} frames", 2 * count(15_000));
}
