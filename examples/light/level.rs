//! Makes a scene of a level: pale walls, and a lamp at each spawn.

use crate::Fallible;
use crate::color::Color;
use crate::material::{Material, Rgb, Surface};
use carve2d::prelude::*;
use glam::Vec2;

const WALL: Material = Material {
    surface: Surface::Matte(Rgb(Color::splat(0.2))),
    emission: Rgb(Color::ZERO),
    fill: Rgb(Color::ZERO),
    outline: Rgb(Color::new(0.3, 0.33, 0.4)),
};

const LAMP_COLORS: [Color; 4] = [
    Color::new(1.0, 0.4, 0.08),
    Color::new(1.0, 0.12, 0.2),
    Color::new(0.2, 0.25, 1.0),
    Color::new(0.05, 0.7, 0.75),
];

/// A lamp's radius, and the distance within which lamps share their power, in level diagonals.
const LAMP_RADIUS: f32 = 0.0008;
const CROWD_REACH: f32 = 0.03;

pub fn furnish(walls: &[Shape], spawns: &[[f32; 2]]) -> Fallible<Vec<(Shape, Material)>> {
    let plan: Scene = walls.iter().map(|wall| (wall, ())).collect();
    let bounds = plan.bounds().filter(Bounds::is_finite);
    let diagonal = bounds.ok_or("a level needs walls, and they must end")?.size().norm();

    let mut lamps: Scene<Vec2> = Scene::new();
    for (number, &spawn) in spawns.iter().enumerate() {
        let lamp = Circle::new(spawn, LAMP_RADIUS * diagonal);
        lamps.insert(lamp.map_err(|error| format!("spawns[{number}]: {error}"))?, spawn.into());
    }

    let mut bodies: Vec<_> = walls.iter().map(|wall| (wall.clone(), WALL)).collect();
    for (id, &center) in lamps.iter() {
        let reach = CROWD_REACH * diagonal;
        let near = lamps.bodies_in(Bounds::from_corners(center - reach, center + reach)?);
        let crowd = near.iter().filter(|&&other| plan.is_clear(center, lamps[other])).count();
        let emission = Rgb(lamp_color(center / diagonal) / crowd.max(1) as f32);
        bodies.extend(
            lamps.shape(id).map(|lamp| (lamp, Material { emission, ..Material::default() })),
        );
    }
    Ok(bodies)
}

/// Changes slowly across the level, so that neighbours do not mix to grey.
fn lamp_color(place: Vec2) -> Color {
    let count = LAMP_COLORS.len();
    let phase = (9.0 * place.x + 1.5 * (11.0 * place.y).sin()).rem_euclid(count as f32);
    let [from, to] = [0, 1].map(|step| LAMP_COLORS[(phase as usize + step) % count]);
    from.lerp(to, phase.fract())
}
