//! Seeded inputs, shared by the benchmarks and the comparison in `benches/peers`.

// Each benchmark uses its own part.
#![allow(dead_code)]

pub mod awkward;
pub mod caves;
pub mod drift;
pub mod ground;
pub mod horde;
pub mod level;
pub mod random;
pub mod scenes;
pub mod solids;
pub mod swarm;

use carve2d::Ray;

pub type Vector = carve2d::nalgebra::Vector2<f32>;

/// A ray or a path as plain numbers, from which each library makes its own.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub origin: Vector,
    /// Of unit length.
    pub direction: Vector,
}

impl Shot {
    #[inline]
    pub fn ray(&self, reach: f32) -> Ray {
        Ray::new(self.origin, self.direction).within(reach)
    }
}

/// The unit vector at an angle.
pub fn heading(angle: f32) -> Vector {
    Vector::new(angle.cos(), angle.sin())
}

/// The corners of a regular polygon, counter-clockwise from the one at `angle`.
pub fn regular_polygon(sides: usize, center: Vector, radius: f32, angle: f32) -> Vec<Vector> {
    let step = std::f32::consts::TAU / sides as f32;
    (0..sides).map(|corner| center + heading(angle + step * corner as f32) * radius).collect()
}
