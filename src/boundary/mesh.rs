//! Triangles for drawing.

use super::Island;
use crate::math::{Scalar, Xy};
use alloc::vec::Vec;
use earcut::Earcut;
use nalgebra::Point2;

/// Triangles that cover an area. Each winds from +x toward +y.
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
    pub fn triangles(&self) -> impl Iterator<Item = [Point2<T>; 3]> {
        self.indices
            .as_chunks()
            .0
            .iter()
            .map(|corners: &[u32; 3]| corners.map(|at| self.vertices[at as usize]))
    }

    /// Covers islands that are not endless, with chords that stay within `error` of each arc.
    pub(crate) fn of_islands<'a>(
        islands: impl IntoIterator<Item = &'a Island<T>>,
        error: f64,
    ) -> Self {
        let (mut mesh, mut earcut) = (Self::default(), Earcut::new());
        let (mut points, mut holes, mut indices) =
            (Vec::<Xy>::new(), Vec::<u32>::new(), Vec::<u32>::new());
        for island in islands {
            points.clear();
            holes.clear();
            for ring in island.loops() {
                holes.extend((!points.is_empty()).then_some(points.len() as u32));
                points.extend(ring.flattened(error));
            }
            earcut.earcut(points.iter().map(|point| point.to_array()), &holes, &mut indices);
            let base = mesh.vertices.len() as u32;
            for &[a, b, c] in indices.as_chunks().0 {
                let [p, q, r] = [a, b, c].map(|at| points[at as usize]);
                mesh.indices.extend(
                    if (q - p).cross(r - p) >= 0.0 { [a, b, c] } else { [a, c, b] }
                        .map(|at| base + at),
                );
            }
            mesh.vertices.extend(points.iter().map(|&point| T::narrow_point(point)));
        }
        mesh
    }
}
