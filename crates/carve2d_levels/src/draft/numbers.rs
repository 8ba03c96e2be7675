//! From the draft's numbers to the core's.

use carve2d::{Scalar, nalgebra};
use glam::{DMat2, DVec2};

/// Editors write matrices with about this many digits, so axes that agree to this are meant to.
const SAME_SCALE: f64 = 1e-6;

pub fn narrow<T: Scalar>(number: f64) -> T {
    nalgebra::convert(number)
}

pub fn narrow_point<T: Scalar>(point: DVec2) -> [T; 2] {
    point.to_array().map(narrow)
}

/// A turn from +x toward +y. Quarter turns are exact, and others are the same on every platform.
pub fn rotation(degrees: f64) -> DMat2 {
    let (sin, cos) = libm::sincos((degrees % 360.0).to_radians());
    let axis = DVec2::new(cos, sin);
    let axis = if degrees % 90.0 == 0.0 { axis.round() } else { axis };
    DMat2::from_cols(axis, axis.perp())
}

/// The scale of a matrix that keeps circles round.
pub fn even_scale(matrix: DMat2) -> Option<f64> {
    let [x, y] = [matrix.x_axis, matrix.y_axis];
    let error = (x.perp() - y).length().min((x.perp() + y).length());
    (error <= SAME_SCALE * x.length()).then(|| x.length())
}

/// Whether a matrix keeps the sides of a box along the axes.
pub fn is_upright(matrix: DMat2) -> bool {
    let [a, b, c, d] = matrix.to_cols_array();
    (b == 0.0 && c == 0.0) || (a == 0.0 && d == 0.0)
}
