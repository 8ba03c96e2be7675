//! A tile platformer, in Bevy's glam 0.33, with y down.

use crate::Outcome;
use carve2d::prelude::*;
use glam::{Vec2, vec2};

const SOLID: u32 = 1;
const PICKUPS: u32 = 2;
const MAP: [&str; 7] = [
    "#..................#",
    "#..................#",
    "#...........###....#",
    "#..................#",
    "#..................#",
    "#.../##.........#..#",
    "####################",
];

#[test]
fn the_hero_climbs_a_ramp_bumps_a_block_jumps_a_wall_and_takes_the_coin() -> Outcome {
    let grid = Grid::new(Vec2::ZERO, Vec2::splat(16.0))?;
    let ramp = Polygon::new([vec2(0.0, 16.0), vec2(16.0, 16.0), vec2(16.0, 0.0)])?;
    let tiles = Terrain::from_tiles(grid, [20, 7], |[x, y]| match MAP[y].as_bytes()[x] {
        b'/' => Tile::Shape(ramp.clone().into()),
        letter => Tile::from(letter == b'#'),
    })?;
    let mut scene = Scene::new();
    let map = scene.insert(tiles, ());
    let coin =
        scene.insert(Body::new(Circle::new(vec2(296.0, 88.0), 4.0)?).with_layers(PICKUPS), ());

    let figure = Rect::from_size([12.0, 24.0])?;
    let mut hero = Walker::new(figure).up([0.0, -1.0]).step(4.0).snap(4.0);
    let mut pos = vec2(30.0, 60.0);
    let mut vel = Vec2::ZERO;
    let gravity = Vec2::Y * 900.0;
    let dt = 1.0 / 60.0;
    let mut broken = Vec::new();
    for _ in 0..300 {
        vel.x = 90.0;
        let moved = hero.walk(&scene.layers(SOLID), pos, vel + gravity * dt, dt);
        (pos, vel) = (moved.position.to(), moved.velocity.to());
        let jump = (198.0..202.0).contains(&pos.x) || moved.wall().is_some() && pos.x < 280.0;
        if moved.ground().is_some() && jump {
            vel.y = -320.0;
        }
        if let Some(hit) = moved.ceiling().filter(|_| broken.is_empty()) {
            let cell = grid.cell_hit(&hit);
            scene.edit_terrain(map, |tiles| tiles.set_tile(grid, cell, Tile::Empty))??;
            broken.push(cell);
        }
        for taken in scene.layers(PICKUPS).bodies_overlapping(figure.with_center(pos)?) {
            scene.remove(taken);
        }
    }
    assert!(matches!(broken[..], [[12 | 13, 2]]), "{broken:?}");
    assert_eq!((pos, scene.get(coin)), (vec2(298.0, 84.0), None));
    Ok(())
}
