//! Random numbers that are the same on every run.

use super::{Shot, Vector, heading};
use std::f32::consts::TAU;

/// The SplitMix64 generator.
#[derive(Clone)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        for (shift, factor) in [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)] {
            bits = (bits ^ (bits >> shift)).wrapping_mul(factor);
        }
        let fraction = (bits >> 40) as f32 / (1 << 24) as f32;
        low + (high - low) * fraction
    }

    pub fn direction(&mut self) -> Vector {
        heading(self.between(0.0, TAU))
    }

    /// A point of the box from the origin to `size`.
    pub fn point(&mut self, size: Vector) -> Vector {
        size.map(|side| self.between(0.0, side))
    }

    /// From any point of that box, in any direction.
    pub fn shot(&mut self, size: Vector) -> Shot {
        Shot { origin: self.point(size), direction: self.direction() }
    }
}
