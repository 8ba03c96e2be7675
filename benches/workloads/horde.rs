//! Discs that close in on one point, and must keep apart.

use super::{Vector, random::Random};
use std::f32::consts::PI;

pub const RADIUS: f32 = 0.5;
/// The share of the field that they cover at the start.
const COVER: f32 = 0.5;
/// How far each goes in a frame.
const STEP: f32 = 0.05;

pub struct Horde {
    pub starts: Vec<Vector>,
    pub side: f32,
}

impl Horde {
    pub fn new(count: usize) -> Self {
        let mut random = Random::new(16);
        let side = RADIUS * (count as f32 * PI / COVER).sqrt();
        Self { starts: (0..count).map(|_| random.point(Vector::repeat(side))).collect(), side }
    }

    /// Where a disc goes in a frame, before it is pushed.
    #[inline]
    pub fn step(&self, position: Vector) -> Vector {
        position + (Vector::repeat(0.5 * self.side) - position).cap_magnitude(STEP)
    }
}
