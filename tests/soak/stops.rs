//! Nothing stops a mover that should not (rules 6 and 14).

use crate::common::Rng;
use crate::movers::movers;
use crate::real::*;
use crate::{FRAME, PLACES, count};
use carve2d::prelude::*;

#[test]
fn seams_between_bodies_of_very_unequal_size() {
    for center in PLACES {
        let mut rng = Rng(1);
        let mut frames = 0;
        let size = if center[0] == 0.0 { 0.5 } else { 8.0 };
        while frames < count(1_000_000) {
            let top = center[1] + rng.range(-2.0, 2.0) * size;
            let start = center[0] - 20.0 * size;
            let mut edges: Vec<_> = (0..12).map(|_| start + rng.range(0.0, 40.0) * size).collect();
            edges.extend(
                [-1.0, 1.0].map(|side| center[0] + side * 10_f64.powf(rng.range(2.5, 5.0))),
            );
            edges.sort_by(f64::total_cmp);
            let block = |&[left, right]: &[f64; 2]| {
                let bottom = top - size * 10_f64.powf(rng.range(0.0, 4.0));
                (
                    Rect::from_corners(pair::<f32>([left, bottom]), pair::<f32>([right, top]))
                        .unwrap(),
                    (),
                )
            };
            let floor: Scene = edges.array_windows().map(block).collect();
            for (kind, mover) in movers(size as f32)[..5].iter().enumerate() {
                // A sharp tip may touch the side of a crack that rounding has left, but goes on.
                let has_tip = kind >= 3;
                let drop = pair::<f32>([0.0, -9.0 * size]);
                let press = rng.pick(&[0.0, 0.01, 1.0]);
                let mut position =
                    floor.slide(mover, pair::<f32>([start, top + 3.0 * size]), drop, 1.0).position;
                while f64::from(position.x) < center[0] + 20.0 * size {
                    let step = rng.range(0.05, 1.5) * size;
                    let moved =
                        floor.slide(mover, position, pair::<f32>([step, -press * size]), 1.0);
                    let headway = f64::from(moved.position.x - position.x);
                    // Settling a sharp tip out of a huge body's corner may shift it back by the slop.
                    let keeps_speed = f64::from(moved.velocity.x) > 0.97 * step;
                    let is_smooth = moved
                        .contacts()
                        .iter()
                        .all(|hit| !hit.inside && (has_tip || hit.normal.y > 0.99));
                    assert!(
                        is_smooth && keeps_speed && headway > 0.0,
                        "{mover:?} from {position} by {step}, {press}: {moved:?}"
                    );
                    (position, frames) = (moved.position, frames + 1);
                }
            }
        }
    }
}

#[test]
fn a_digger_goes_back_down_its_own_tunnel() {
    for center in PLACES.map(Vector::from) {
        let mut rng = Rng(2);
        let mut frames = 0;
        let ground = Rect::from_corners(
            pair::<f32>(center),
            pair::<f32>(center + Vector::new(2048.0, 1024.0)),
        )
        .unwrap();
        while frames < count(1_000_000) {
            let mut land = Terrain::new(ground).unwrap();
            let radius = rng.pick(&[5.0, 12.0]);
            let mut angle = rng.range(0.0, 6.3);
            let bend = rng.pick(&[0.002, 0.02, 0.3]);
            let stride = rng.pick(&[1.0, 1.0, 4.0]);
            let mut way = vec![pair::<f32>(center + Vector::new(rng.range(500.0, 1500.0), 500.0))];
            for at in 0..100 {
                angle += rng.range(-bend, bend);
                way.push(pair(Vector::from(way[at].map(f64::from)) + heading(angle) * stride));
                land.carve(Capsule::new(way[at], way[at + 1], radius).unwrap()).unwrap();
            }
            let digger = Circle::from_radius(radius).unwrap().into();
            let mut position = way[100];
            for &goal in way.iter().rev().skip(1).chain(&way[1..]) {
                let moved = land.slide(
                    &digger,
                    position,
                    [goal[0] - position[0], goal[1] - position[1]],
                    1.0,
                );
                let short = (vector(moved.position) - Vector::from(goal.map(f64::from))).norm();
                assert!(
                    short < 0.25 * stride && !moved.is_stuck(),
                    "{radius} {bend} {stride} from {position:?} to {goal:?}: {moved:?}"
                );
                (position, frames) = (moved.position.to(), frames + 1);
            }
        }
    }
}

#[test]
fn balls_that_skim_round_a_hole_spend_every_frame() {
    for center in PLACES {
        let mut rng = Rng(3);
        for _ in 0..count(1_000_000) / 100 {
            let radius = rng.range(1.0, 8.0);
            let room = rng.range(3.0, 60.0);
            let hole = !Circle::new(pair::<f32>(center), (radius + room) as f32).unwrap();
            let ball = Circle::from_radius(radius as f32).unwrap().into();
            let angle = rng.range(0.0, 6.3);
            let mut position = pair::<f32>(Vector::from(center) + heading(angle) * room);
            let mut velocity = pair::<f32>(
                heading(angle + std::f64::consts::FRAC_PI_2 + 10_f64.powf(rng.range(-6.0, -0.5)))
                    * 600.0,
            );
            let restitution = rng.pick(&[1.0, 1.0, 0.99, 0.5]);
            for _ in 0..100 {
                let moved = hole.bounce(&ball, position, velocity, FRAME, restitution);
                let speed = moved.velocity.norm() / 600.0;
                let is_fine =
                    moved.time_left() == 0.0 && moved.contacts().iter().all(|hit| !hit.inside);
                assert!(
                    is_fine
                        && speed < 1.001
                        && speed > if restitution == 1.0 { 0.999 } else { 0.8 },
                    "{radius} {room} {restitution} from {position:?} at {velocity:?}: {moved:?}"
                );
                (position, velocity) = (moved.position.to(), moved.velocity.to());
            }
        }
    }
}
