//! Triangles for drawing.

use crate::math::Scalar;
use alloc::vec::Vec;
use nalgebra::Point2;

/// Triangles that cover an area. Each winds from +x toward +y. They are for drawing, and may be
/// long and thin.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh<T: Scalar = f32> {
    /// The corners.
    pub vertices: Vec<Point2<T>>,
    /// Three indices into `vertices` for each triangle.
    pub indices: Vec<u32>,
}

impl<T: Scalar> Mesh<T> {
    /// The corners of each triangle. One with an index past the vertices is left out.
    pub fn iter(&self) -> impl Iterator<Item = [Point2<T>; 3]> {
        let vertex = |at: u32| self.vertices.get(at as usize).copied();
        let triangles = self.indices.as_chunks().0.iter();
        triangles.filter_map(move |&[a, b, c]| Some([vertex(a)?, vertex(b)?, vertex(c)?]))
    }
}
