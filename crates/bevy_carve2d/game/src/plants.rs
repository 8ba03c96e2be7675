//! Trees and flowers. Each goes when a blast reaches its root.

use crate::bombs::Fragile;
use crate::layers::Layer;
use crate::paint::{CREAM, GOLD, Paint, noise, rgb};
use bevy::prelude::*;
use bevy_carve2d::prelude::*;

fn root() -> impl Bundle {
    (Collider::circle(6.0), Layer::Scenery.rules(), Fragile)
}

pub fn tree(seed: f32, paint: &mut Paint) -> impl Bundle + use<> {
    let height = 62.0 + 30.0 * noise(seed, 0);
    let trunk = Triangle2d::new(vec2(-8.0, -4.0), vec2(8.0, -4.0), vec2(0.0, height + 30.0));
    let mut parts = vec![paint.shape(trunk, rgb(0x3f2740), vec3(0.0, 0.0, -6.0))];
    // Each shade is smaller than the last, and nearer the sun.
    for (shade, color) in [(0.0, 0x235a5c), (1.0, 0x2f8566), (2.0, 0x62b56c)] {
        for (x, y, radius) in [(-24.0, 0.0, 23.0), (24.0, 2.0, 24.0), (0.0, 24.0, 29.0)] {
            let at = vec3(x + 2.5 * shade, height + y + 5.0 * shade, shade / 10.0 - 5.0);
            parts.push(paint.shape(Circle::new(radius - 6.0 * shade), rgb(color), at));
        }
    }
    (root(), Children::spawn(SpawnIter(parts.into_iter())))
}

pub fn flower(seed: f32, paint: &mut Paint) -> impl Bundle + use<> {
    let height = 12.0 + 7.0 * noise(seed, 0);
    let petals = if noise(seed, 1) < 0.5 { CREAM } else { rgb(0xff5d7d) };
    let parts = children![
        paint.shape(Rectangle::new(2.0, height), rgb(0x2c7a5b), vec3(0.0, height / 2.0, -3.0)),
        paint.shape(RegularPolygon::new(5.5, 5), petals, vec3(0.0, height, -2.9)),
        paint.shape(Circle::new(2.0), GOLD, vec3(0.0, height, -2.8)),
    ];
    (root(), parts)
}
