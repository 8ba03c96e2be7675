//! Fires bullets and bounces balls, on parry2d. It digs no craters, which would take another crate.

#[path = "../../arena.rs"]
mod arena;

use arena::{BALL, OBSTACLE, RANGE, ROLL, Shot};
use parry2d::math::{Pose, Vector};
use parry2d::query::{Ray, RayCast, ShapeCastOptions, cast_shapes};
use parry2d::shape::{Ball, Compound, SharedShape};

fn main() {
    let post = SharedShape::ball(OBSTACLE);
    let block = SharedShape::cuboid(OBSTACLE, OBSTACLE);
    let parts = arena::obstacles().map(|obstacle| {
        let shape = if obstacle.is_post { &post } else { &block };
        (Pose::from_translation(obstacle.center.into()), shape.clone())
    });
    let scene = Compound::new(parts.collect());
    let shots = arena::shots();

    arena::time("ray", &shots, |shot| {
        let ray = Ray::new(shot.from.into(), shot.direction.into());
        scene.cast_local_ray_and_get_normal(&ray, RANGE, true).is_some()
    });
    arena::time("move", &shots, |shot| bounces(&scene, shot) > 0);
}

/// Rolls a ball, and counts its bounces.
fn bounces(scene: &Compound, shot: &Shot) -> usize {
    const MOST: usize = 64;
    let mut position = Vector::from(shot.from);
    let mut velocity = Vector::from(shot.direction);
    let mut options = ShapeCastOptions::with_max_time_of_impact(ROLL);
    options.stop_at_penetration = false;
    for count in 0..MOST {
        let start = Pose::from_translation(position);
        let ball = Ball::new(BALL);
        let hit =
            cast_shapes(&Pose::IDENTITY, Vector::ZERO, scene, &start, velocity, &ball, options);
        let Some(hit) = hit.expect("a ball can be swept against a compound") else { return count };
        position += velocity * hit.time_of_impact;
        velocity = velocity.reflect(hit.normal1);
        options.max_time_of_impact -= hit.time_of_impact;
    }
    MOST
}
