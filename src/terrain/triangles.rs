//! The mesh of one chunk.

use super::{Chunk, Terrain, TerrainData};
use crate::boundary::Mesh;
use crate::edge::Curve;
use crate::math::float::max;
use crate::math::tolerance::{MAX_COORDINATE, noise, tolerance};
use crate::math::{Scalar, Xy, xy};
use crate::primitive::{Obb, Primitive};
use crate::ray::Tag;
use alloc::vec::Vec;

impl<T: Scalar> Terrain<T> {
    /// Triangles for one chunk, whose sides stay within `error` of the arcs. Those of neighbouring
    /// chunks meet without cracks. The cost follows the edges in this chunk.
    pub fn triangles(&self, chunk: Chunk, error: T) -> Mesh<T> {
        Mesh::of_curves(&self.land.excerpt(chunk), error.widen())
    }
}

impl TerrainData {
    fn excerpt(&self, chunk: Chunk) -> Vec<Curve> {
        let (bounds, outline) = (chunk.aabb(self.chunk_size), &self.outline);
        if bounds.magnitude() > 8.0 * MAX_COORDINATE || !bounds.meets(&outline.bounds()) {
            return Vec::new();
        }
        let block = Primitive::Obb(Obb::upright(bounds));
        let curves = block.as_clip(Tag::default(), 0.0, |clip| outline.excerpt(clip));
        // Where an edge was cut, it ends exactly on the border, as its other part does next door.
        let near = 4.0
            * noise(
                tolerance(outline.rel_tol, max(outline.magnitude, bounds.magnitude())),
                outline.rel_tol,
            );
        let onto = |value: f64, sides: [f64; 2]| {
            sides.into_iter().find(|side| (side - value).abs() <= near).unwrap_or(value)
        };
        let end = |end: Xy| {
            xy(onto(end.x, [bounds.min.x, bounds.max.x]), onto(end.y, [bounds.min.y, bounds.max.y]))
        };
        curves
            .into_iter()
            .map(|curve| Curve { a: end(curve.a), b: end(curve.b), ..curve })
            .collect()
    }
}
