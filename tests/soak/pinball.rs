//! A closed table with two thin flippers, which no ball may cross.

use crate::common::Rng;
use crate::real::{Vector, heading, pair, vector};
use crate::{FRAME, PLACES, count};
use carve2d::prelude::*;

const RADIUS: f64 = 8.0;
const LENGTH: f64 = 70.0;
const FRAMES: usize = 12;

fn table(center: Vector) -> Scene {
    let at = |x: f64, y: f64| pair::<f32>(center + Vector::new(x, y));
    let inside = Rect::from_corners(at(-150.0, -150.0), at(150.0, 100.0)).unwrap()
        | Circle::new(at(0.0, 100.0), 150.0).unwrap();
    let mut scene: Scene = [(!inside, ())].into_iter().collect();
    for side in [-1.0, 1.0] {
        scene.insert(Segment::new(at(150.0 * side, 40.0), at(85.0 * side, 0.0)).unwrap(), ());
        scene.insert(Circle::new(at(50.0 * side, 150.0), 18.0).unwrap(), ());
    }
    scene
}

/// Whether the ball's centre goes from one side of a flipper to the other, by the contacts' own times
/// and the table alone.
fn crosses(legs: &[(f64, Vector)], pivot: Vector, angle: f64, spin: f64) -> bool {
    let seen = |time: f64, at: Vector| crate::real::turned(at - pivot, -angle - spin * time);
    legs.windows(2).any(|leg| {
        let point = |step: u32| {
            let share = f64::from(step) / 16.0;
            seen(leg[0].0 + (leg[1].0 - leg[0].0) * share, leg[0].1.lerp(&leg[1].1, share))
        };
        (0..16).map(|step| [point(step), point(step + 1)]).any(|[p, q]| {
            p.y * q.y < 0.0 && (0.0..LENGTH).contains(&(p.x + (q.x - p.x) * p.y / (p.y - q.y)))
        })
    })
}

#[test]
fn no_ball_goes_through_a_flipper_or_a_wall() {
    let mut rng = Rng(1);
    let ball = Mover::from(Circle::from_radius(RADIUS as f32).unwrap());
    let mut struck = 0;
    for center in PLACES.map(Vector::from) {
        let walls = table(center);
        let mut scene = table(center);
        let pivots = [-85.0, 85.0].map(|x| center + Vector::new(x, 0.0));
        let blades = [
            Shape::from(Segment::new([0.0; 2], [LENGTH as f32, 0.0]).unwrap()),
            Capsule::new([0.0; 2], [LENGTH as f32, 0.0], 3.0).unwrap().into(),
        ];
        let flippers = blades.map(|blade| scene.insert(blade, ()));
        for shot in 0..count(500_000) {
            let spin = rng.range(5.0, 60.0);
            let response = rng.pick(&[
                Response::bounce(0.9),
                Response::bounce(0.3).friction(0.2).rest_below(30.0),
                Response::bounce(0.0),
            ]);
            let mut lift = -0.5;
            let start = rng.below(4);
            let angles = |lift: f64| [lift, std::f64::consts::PI - lift];
            for at in 0..2 {
                scene
                    .teleport(
                        flippers[at],
                        Pose::new(pair(pivots[at]), angles(lift)[at] as f32).unwrap(),
                    )
                    .unwrap();
            }
            let mut position =
                pair::<f32>(center + Vector::new(rng.range(-80.0, 80.0), rng.range(12.0, 40.0)));
            let mut velocity =
                pair::<f32>(heading(rng.range(-3.2, 0.0)) * rng.range(0.0, 8.0).exp());
            for frame in 0..FRAMES {
                let target: f64 = if (start..start + 5).contains(&frame) { 0.6 } else { -0.5 };
                let rate = ((target - lift) / f64::from(FRAME)).clamp(-spin, spin);
                for at in 0..2 {
                    scene.set_velocity(flippers[at], [0.0; 2], [rate, -rate][at] as f32).unwrap();
                }
                velocity[1] -= 900.0 * FRAME;
                let moved = scene.advance(&ball, position, velocity, FRAME, |_| response);
                scene.step(FRAME).unwrap();
                let touch = |hit: &Hit<BodyId>| {
                    (f64::from(hit.time()), vector(hit.position) + vector(hit.normal) * RADIUS)
                };
                let mut legs = vec![(0.0, Vector::from(position.map(f64::from)))];
                legs.extend(moved.contacts().iter().filter(|it| !it.inside).map(touch));
                legs.push((f64::from(FRAME - moved.time_left()), vector(moved.position)));
                // A leg that slides along a flipper is curved, and is judged by where it ends.
                let is_straight = moved.waypoints().count() <= legs.len() && legs.len() > 1;
                for at in 0..2 {
                    assert!(
                        !is_straight
                            || !crosses(&legs, pivots[at], angles(lift)[at], [rate, -rate][at]),
                        "shot {shot}, frame {frame}: {moved:?}"
                    );
                    let end = crate::real::turned(
                        vector(moved.position) - pivots[at],
                        -angles(lift + rate * f64::from(FRAME - moved.time_left()))[at],
                    );
                    let last = moved.contacts().last().filter(|it| {
                        it.body == flippers[at]
                            && (0.0..LENGTH).contains(&end.x)
                            && end.y.abs() < 1.5 * RADIUS
                    });
                    assert!(
                        last.is_none_or(|it| end.y
                            * heading(angles(lift)[at] + [rate, -rate][at] * f64::from(it.time()))
                                .perp(&vector(it.normal))
                            > -0.3 * RADIUS),
                        "shot {shot}, frame {frame}: {moved:?}"
                    );
                }
                assert!(!moved.is_stuck(), "shot {shot}, frame {frame}: {moved:?}");
                let depth = scene
                    .nearest(moved.position)
                    .map(|it| RADIUS - f64::from(it.distance))
                    .unwrap();
                assert!(
                    depth < 0.1 && !walls.contains(moved.position) && moved.time_left() == 0.0,
                    "shot {shot}, frame {frame}: {depth} {moved:?}"
                );
                struck += usize::from(
                    rate != 0.0 && moved.contacts().iter().any(|it| flippers.contains(&it.body)),
                );
                (position, velocity, lift) =
                    (moved.position.to(), moved.velocity.to(), lift + rate * f64::from(FRAME));
            }
        }
    }
    println!("pinball: {} shots, {struck} frames with a stroke of a flipper", 2 * count(500_000));
    assert!(struck > count(500_000));
}
