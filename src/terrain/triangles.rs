//! The mesh of one chunk.

use super::{Chunk, Terrain, TerrainData};
use crate::boundary::{ClipShape, Mesh};
use crate::edge::Curve;
use crate::math::float::max;
use crate::math::tolerance::{MAX_COORDINATE, REL_TOL_F64, noise, tolerance};
use crate::math::{Scalar, Xy, xy};
use crate::primitive::{Obb, Primitive};
use crate::ray::Tag;
use alloc::vec::Vec;

impl<T: Scalar> Terrain<T> {
    /// Triangles for one chunk, whose sides stay within `accuracy` of the arcs. Those of neighbouring
    /// chunks meet without cracks. The cost follows the edges in this chunk.
    pub fn triangles(&self, chunk: Chunk, accuracy: T) -> Mesh<T> {
        let outline = &self.data.outline;
        let mut curves = self.data.excerpt(chunk, |clip| outline.excerpt(clip));
        self.data.end_on_sides(chunk, &mut curves.iter_mut());
        Mesh::of_curves(&curves, accuracy.widen())
    }

    /// The chunk's triangles as one mesh for each material, in the order of the tags. The meshes meet without
    /// cracks.
    pub fn triangles_by_material(&self, chunk: Chunk, accuracy: T) -> Vec<(Tag, Mesh<T>)> {
        let outline = &self.data.outline;
        let mut labeled = self.data.excerpt(chunk, |clip| outline.labeled_excerpt(clip));
        self.data.end_on_sides(chunk, &mut labeled.iter_mut().map(|edge| &mut edge.curve));
        Mesh::of_each_material(&labeled, accuracy.widen())
    }
}

impl TerrainData {
    fn excerpt<Item>(
        &self,
        chunk: Chunk,
        cut_out: impl FnOnce(ClipShape<'_>) -> Vec<Item>,
    ) -> Vec<Item> {
        let bounds = chunk.aabb(self.chunk_size);
        if bounds.magnitude() > 8.0 * MAX_COORDINATE || !bounds.meets(&self.outline.bounds()) {
            return Vec::new();
        }
        // Neighbours need one tolerance, or only one of them might snap an edge onto their shared corner. A chunk's
        // corners are exact, so they raise it only far out along an endless edge, to cover our own rounding.
        let reach = max(self.outline.magnitude + self.chunk_size, bounds.magnitude());
        let magnitude = reach * (REL_TOL_F64 / self.outline.rel_tol);
        let square = Primitive::Obb(Obb::upright(bounds));
        square.as_clip(Tag::default(), 0.0, |clip| cut_out(ClipShape { magnitude, ..clip }))
    }

    /// Snaps cut ends exactly onto the chunk's sides, so that they match the neighbouring chunk's.
    fn end_on_sides(&self, chunk: Chunk, curves: &mut dyn Iterator<Item = &mut Curve>) {
        let bounds = chunk.aabb(self.chunk_size);
        let outline = &self.outline;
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
        for curve in curves {
            [curve.a, curve.b] = [curve.a, curve.b].map(end);
        }
    }
}
