//! A gas of balls of unequal sizes and masses.

use crate::common::Rng;
use crate::real::{Vector, heading, pair, tol, vector};
use crate::{FRAME, PLACES, count};
use carve2d::prelude::*;
use carve2d::{Ball, Pairs};

fn gas(center: Vector) -> (Shape, Vec<Ball>) {
    let mut rng = Rng(1);
    let room = Rect::new(pair(center), [800.0, 500.0]).unwrap().complement();
    let ball = |at: usize| {
        let place = center + Vector::new((at % 40) as f64 - 19.5, (at / 40) as f64 - 12.0) * 20.0;
        let radius = rng.range(2.0, 9.5) as f32;
        Ball::new(pair(place), radius, radius * radius)
            .unwrap()
            .with_velocity(pair::<f32>(heading(rng.range(0.0, 6.3)) * rng.range(0.0, 400.0)))
    };
    (room, (0..1000).map(ball).collect())
}

fn energy(balls: &[Ball]) -> f64 {
    balls.iter().map(|it| f64::from(it.mass()) * vector(it.velocity).norm_squared()).sum()
}

/// Returns the share of the energy that is left.
fn play(center: Vector, restitution: f32, frames: usize) -> f64 {
    let (room, mut balls) = gas(center);
    let start = energy(&balls);
    let mut bounces = 0;
    let mut pairs = Pairs::new();
    // Each is shrunk by the depth at which a touch becomes an overlap.
    let shrunk = |ball: &Ball| {
        Circle::from_radius(ball.radius() - tol::<f32>(center.amax() + 400.0) as f32).unwrap()
    };
    let mut scene: Scene = balls.iter().map(|ball| (shrunk(ball), ())).collect();
    let ids: Vec<_> = scene.iter().map(|(id, ())| id).collect();
    scene.insert(&room, ());
    for frame in 0..frames {
        let hits = room.bounce_balls(&mut balls, FRAME, restitution).unwrap();
        assert!(
            hits.is_sorted_by_key(|it| it.time) && !balls.iter().any(Ball::is_stuck),
            "frame {frame}"
        );
        scene.set_positions(ids.iter().copied().zip(balls.iter().map(|it| it.position))).unwrap();
        assert_eq!(pairs.update(&scene), [], "frame {frame}");
        bounces += hits.len();
    }
    scene.audit();
    println!(
        "balls: restitution {restitution}, {frames} frames, {bounces} bounces, energy {:.9}",
        energy(&balls) / start
    );
    energy(&balls) / start
}

#[test]
fn elastic_balls_keep_their_energy_and_never_overlap() {
    for center in PLACES {
        assert!((play(center.into(), 1.0, count(10_000)) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn balls_that_lose_speed_cluster_but_never_overlap() {
    for (center, restitution) in PLACES.into_iter().zip([0.0, 0.5]) {
        assert!(play(center.into(), restitution, count(10_000)) < 0.1);
    }
}
