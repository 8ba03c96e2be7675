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
    /// The corners of each triangle.
    ///
    /// # Panics
    /// If the mesh has been edited, and an index is past the vertices.
    pub fn iter(&self) -> impl Iterator<Item = [Point2<T>; 3]> {
        let triangles = self.indices.as_chunks::<3>().0.iter();
        triangles.map(|corners| corners.map(|at| self.vertices[at as usize]))
    }
}
