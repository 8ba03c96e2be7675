//! The squares that a terrain is drawn in, and which of them an edit changed.

use super::TerrainData;
use crate::math::float::floor;
use crate::math::{Aabb, Bounds, Scalar, xy};
use core::marker::PhantomData;

/// One square of a terrain: from `(x, y)` to `(x + 1, y + 1)` times its
/// [chunk size](crate::Terrain::chunk_size).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chunk {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Chunk {
    pub(super) fn aabb(self, size: f64) -> Aabb {
        let corner = |step: f64| xy(f64::from(self.x) + step, f64::from(self.y) + step) * size;
        Aabb { min: corner(0.0), max: corner(1.0) }
    }

    pub(super) fn covering(bounds: Aabb, size: f64) -> impl Iterator<Item = Self> {
        // An empty box runs from the largest number to the smallest, so over nothing.
        let range = |from: f64, to: f64| floor(from / size) as i32..=floor(to / size) as i32;
        let columns = range(bounds.min.x, bounds.max.x);
        range(bounds.min.y, bounds.max.y)
            .flat_map(move |y| columns.clone().map(move |x| Self { x, y }))
    }
}

/// What an edit changed, in the terrain's own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change<T: Scalar = f32> {
    pub(super) bounds: Aabb,
    finite: Aabb,
    chunk_size: f64,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Change<T> {
    pub(crate) fn new(bounds: Aabb, terrain: &TerrainData) -> Self {
        Self {
            bounds,
            finite: terrain.finite(bounds),
            chunk_size: terrain.chunk_size,
            scalar: PhantomData,
        }
    }

    /// Whether the terrain is just as it was.
    pub fn is_empty(&self) -> bool {
        self.bounds.is_empty()
    }

    /// A box round all that changed.
    pub fn bounds(&self) -> Option<Bounds<T>> {
        Bounds::enclosing(self.bounds)
    }

    /// The chunks to draw again. If the change is endless, those that cover the terrain's features.
    pub fn chunks(&self) -> impl Iterator<Item = Chunk> + use<T> {
        Chunk::covering(self.finite, self.chunk_size)
    }
}
