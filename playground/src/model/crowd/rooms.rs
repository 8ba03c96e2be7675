//! Two rooms with a door between them, and the way from one to the other.

use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::{Vec2, vec2};

/// Half the size of both rooms together. The door is at the origin.
pub const HALF_SIZE: Vec2 = vec2(420.0, 330.0);
const HALF_DOOR: f32 = 38.0;
const HALF_WALL: f32 = 10.0;

/// The pillars are round, so that sliding is enough to get past them.
pub fn walls() -> Result<Vec<Shape>, Error> {
    let mut parts: Vec<Shape> = Vec::new();
    for side in [-1.0, 1.0] {
        let corner: Vec2 = (HALF_SIZE + 14.0) * side;
        parts.push(Rect::from_corners(corner, [HALF_SIZE.x * side, -corner.y])?.into());
        parts.push(Rect::from_corners(corner, [-corner.x, HALF_SIZE.y * side])?.into());
        let [near, far]: [Vec2; 2] =
            [HALF_DOOR + HALF_WALL, HALF_SIZE.y].map(|y| vec2(0.0, side * y));
        parts.push(Capsule::new(near, far, HALF_WALL)?.into());
        parts.push(Circle::new([-150.0, side * 110.0], 26.0)?.into());
        parts.push(Circle::new([-290.0, side * 190.0], 26.0)?.into());
    }
    parts.push(Circle::new([130.0, -190.0], 48.0)?.into());
    Ok(parts)
}

/// The point to walk toward: the goal if it is in the same room, or else the far side of the door.
pub fn waypoint(from: Vec2, goal: Vec2) -> Vec2 {
    let side: f32 = goal.x.signum();
    let is_through: bool = from.x * side > HALF_WALL;
    // Each keeps to its own part of the opening, so that the whole width is used.
    let across: f32 = from.y.clamp(-HALF_DOOR / 2.0, HALF_DOOR / 2.0);
    if is_through { goal } else { vec2(side * 2.0 * HALF_WALL, across) }
}
