//! Fires bullets, bounces balls and digs craters, on carve2d.

#[path = "../../arena.rs"]
mod arena;

use arena::{BALL, CELL, CELLS, OBSTACLE, RANGE, ROLL};
use carve2d::prelude::*;

fn main() -> Result<(), carve2d::Error> {
    let mut scene: Scene = Scene::new();
    for obstacle in arena::obstacles() {
        if obstacle.is_post {
            scene.insert(Circle::new(obstacle.center, OBSTACLE)?, ());
        } else {
            scene.insert(Rect::new(obstacle.center, [2.0 * OBSTACLE; 2])?, ());
        }
    }
    let shots = arena::shots();

    arena::time("ray", &shots, |shot| {
        scene.cast(Ray::new(shot.from, shot.direction).within(RANGE)).is_some()
    });

    let ball = Mover::from(Circle::from_radius(BALL)?);
    arena::time("move", &shots, |shot| {
        !scene.bounce(&ball, shot.from, shot.direction, ROLL, 1.0).contacts().is_empty()
    });

    let mut land: Terrain = Terrain::new(Rect::from_corners([0.0; 2], [CELLS as f32 * CELL; 2])?)?;
    arena::time("carve", &shots, |shot| {
        let change = Circle::new(shot.from, 6.0).and_then(|crater| land.carve(crater));
        !change.expect("the crater is within the limits").is_empty()
    });
    Ok(())
}
