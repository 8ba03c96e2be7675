//! A flipper: a body that is given a spin for each step.

use super::table::{self, Kind, PIVOT, Table};
use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::{Vec2, vec2};

const LENGTH: f32 = 62.0;
const BASE_RADIUS: f32 = 10.0;
const TIP_RADIUS: f32 = 5.0;
/// Radians above the level.
const DOWN: f32 = -0.48;
pub const UP: f32 = 0.45;
/// Radians a second.
const RISE: f32 = 17.0;
const FALL: f32 = 10.0;

pub struct Flipper {
    pub id: BodyId,
    /// −1 for the left one, and 1 for the right.
    side: f32,
}

impl Flipper {
    pub fn new(table: &mut Table, side: f32) -> Result<Self, Error> {
        let pivot: Vec2 = PIVOT * vec2(side, 1.0);
        let id: BodyId = table::add(table, Kind::Flipper, bat(-side)?, pivot)?;
        table.teleport(id, Pose::new(pivot, -side * DOWN)?)?;
        Ok(Self { id, side })
    }

    /// Radians above the level.
    pub fn lift(&self, table: &Table) -> f32 {
        -self.side * table.pose(self.id).expect("a flipper is never removed").angle()
    }

    /// Sets the spin for the next step. Nothing stops a body, so the spin must end at the stop.
    pub fn drive(&self, table: &mut Table, is_held: bool, time: f32) -> Result<(), Error> {
        let goal: f32 = if is_held { UP } else { DOWN };
        let spin: f32 = ((goal - self.lift(table)) / time).clamp(-FALL, RISE);
        table.set_velocity(self.id, Vec2::ZERO, -self.side * spin)
    }
}

/// Two circles and the tangents between them, pointing from the origin along x or −x.
fn bat(direction: f32) -> Result<Shape, Error> {
    let tip: Vec2 = vec2(direction * LENGTH, 0.0);
    let taper: f32 = (BASE_RADIUS - TIP_RADIUS) / LENGTH;
    let [up, down]: [Vec2; 2] =
        [1.0, -1.0].map(|y| vec2(direction * taper, y * (1.0 - taper * taper).sqrt()));
    let middle: Polygon = Polygon::new([
        up * BASE_RADIUS,
        tip + up * TIP_RADIUS,
        tip + down * TIP_RADIUS,
        down * BASE_RADIUS,
    ])?;
    Ok(Circle::from_radius(BASE_RADIUS)? | middle | Circle::new(tip, TIP_RADIUS)?)
}
