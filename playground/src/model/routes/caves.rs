//! Two caves, and three ways between them. The wider a way is, the longer it is.

use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::{Vec2, vec2};

pub const GOAL: Vec2 = vec2(345.0, 95.0);
/// Where the units of each size set out, from the smallest up.
pub const HOMES: [[Vec2; 2]; 3] = [
    [vec2(-400.0, 20.0), vec2(-250.0, -20.0)],
    [vec2(-330.0, 250.0), vec2(-390.0, 130.0)],
    [vec2(-350.0, -130.0), vec2(-335.0, 70.0)],
];
/// Each stands open, beside the upper way or the lower one.
pub const DOORS: [Vec2; 2] = [vec2(20.0, 290.0), vec2(-20.0, -180.0)];

pub fn door() -> Result<Shape, Error> {
    Ok(Rect::from_size([16.0, 96.0])?.into())
}

/// What can be dug. The rim that is left keeps the units in.
pub fn plot() -> Result<Rect, Error> {
    Rect::from_size([868.0, 688.0])
}

pub fn land() -> Result<Terrain, Error> {
    let mut land = Terrain::new(Rect::from_size([884.0, 704.0])?)?;
    for (center, radius) in [
        ([-295.0, 165.0], 125.0),
        ([-285.0, 15.0], 140.0),
        ([-275.0, -150.0], 120.0),
        ([295.0, 175.0], 125.0),
        ([290.0, 15.0], 135.0),
        ([270.0, -165.0], 125.0),
    ] {
        land.carve(Circle::new(center, radius)?)?;
    }
    for (from, to, bulge) in [(-170.0, -56.0, 24.0), (-56.0, 56.0, -24.0), (56.0, 170.0, 24.0)] {
        land.carve(tunnel(vec2(from, 40.0), vec2(to, 40.0), bulge, 11.0)?)?;
    }
    land.carve(tunnel(vec2(-200.0, 150.0), vec2(200.0, 150.0), 70.0, 19.0)?)?;
    land.carve(tunnel(vec2(-220.0, -180.0), vec2(220.0, -180.0), -90.0, 40.0)?)?;

    land.fill(Circle::new([-255.0, 75.0], 34.0)?)?;
    land.fill(Circle::new([-262.0, -110.0], 36.0)?)?;
    land.fill(Circle::new([265.0, -95.0], 50.0)?)?;
    land.fill(Polygon::new([[235.0, 45.0], [285.0, 60.0], [280.0, 150.0], [245.0, 125.0]])?)?;
    Ok(land)
}

/// A thick arc between two points, whose middle stands out to the left by the bulge.
fn tunnel(from: Vec2, to: Vec2, bulge: f32, half_width: f32) -> Result<Shape, Error> {
    let radius = from.distance_squared(to) / (8.0 * bulge) + bulge / 2.0;
    let center = from.midpoint(to) + (to - from).normalize().perp() * (bulge - radius);
    let outer = Circle::new(center, radius.abs() + half_width)?;
    let inner = Circle::new(center, radius.abs() - half_width)?;
    let wedge = Polygon::new([center, center.lerp(from, 4.0), center.lerp(to, 4.0)])?;
    Ok(((outer - inner) & wedge) | Circle::new(from, half_width)? | Circle::new(to, half_width)?)
}
