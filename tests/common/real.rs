//! Tests that are generic over the scalar work in `f64`, and convert at the crate's door.
#![allow(dead_code, unused_macros)]

use carve2d::nalgebra::{self, Vector2};
use carve2d::{Scalar, To};

pub type Vector = Vector2<f64>;

pub fn real<T: Scalar>(value: f64) -> T {
    nalgebra::convert(value)
}

pub fn wide<T: Scalar>(value: T) -> f64 {
    nalgebra::convert_unchecked(value)
}

pub fn pair<T: Scalar>(vector: impl Into<[f64; 2]>) -> [T; 2] {
    vector.into().map(real)
}

pub fn vector<T: Scalar>(result: impl To<T>) -> Vector {
    result.to::<[T; 2]>().map(wide).into()
}

pub fn heading(angle: f64) -> Vector {
    Vector::new(angle.cos(), angle.sin())
}

pub fn turned(vector: Vector, angle: f64) -> Vector {
    nalgebra::Rotation2::new(angle) * vector
}

/// The crate's tolerance at a magnitude.
pub fn tol<T: Scalar>(magnitude: f64) -> f64 {
    wide(carve2d::predicates::tolerance(real::<T>(magnitude)))
}
