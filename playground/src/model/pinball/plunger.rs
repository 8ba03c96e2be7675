//! The plunger: a body that is drawn back slowly, and throws the ball as it springs forward.

use super::table::{self, Kind, LANE_X, Table};
use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::{Vec2, vec2};

/// The middle of its top, at rest.
pub const REST: Vec2 = vec2(LANE_X, -280.0);
const TRAVEL: f32 = 44.0;
const DRAW_SPEED: f32 = 50.0;
/// From no pull to a full one. The first barely clears the lane, and the last rounds the top.
const SPEEDS: [f32; 2] = [950.0, 1250.0];

pub struct Plunger {
    pub id: BodyId,
    /// The speed at which it would spring forward.
    speed: f32,
}

impl Plunger {
    pub fn new(table: &mut Table) -> Result<Self, Error> {
        let head: Rect = Rect::from_corners([-10.0, -8.0], [10.0, 0.0])?;
        Ok(Self { id: table::add(table, Kind::Plunger, head, REST)?, speed: SPEEDS[0] })
    }

    /// How far it is drawn back, from 0 to 1.
    pub fn pull(&self, table: &Table) -> f32 {
        (REST.y - table.pose(self.id).expect("the plunger is never removed").position().y) / TRAVEL
    }

    /// Sets the velocity for the next step.
    pub fn drive(&mut self, table: &mut Table, is_held: bool, time: f32) -> Result<(), Error> {
        let pull: f32 = self.pull(table);
        if is_held {
            self.speed = SPEEDS[0] + (SPEEDS[1] - SPEEDS[0]) * pull;
        }
        let way: f32 = (pull - f32::from(is_held)) * TRAVEL;
        table.set_velocity(self.id, [0.0, (way / time).clamp(-DRAW_SPEED, self.speed)], 0.0)
    }
}
