//! The pieces that an edit has cut loose, in ground that has no anchors.

use super::tracer::{Budget, Near, curves_at, is_in_any, islands_in};
use super::{Change, Terrain};
use crate::boundary::Island;
use crate::edge::Curve;
use crate::math::{Aabb, Scalar};
use alloc::vec::Vec;

impl<T: Scalar> Terrain<T> {
    /// The islands that meet the box of the last edit, except the ground. After a carve, those are the pieces
    /// that it cut loose, and any that were already loose there. The cost depends on their size, and is never
    /// much more than that of [`Terrain::islands`].
    ///
    /// The ground is the island that has the others in its caves, or whose outline is over eight times as
    /// long as theirs, or else that has the largest area. To say what holds the ground, use [`Terrain::unsupported`].
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let mut cliff: Terrain = Terrain::new(Rect::from_corners([0.0, 0.0], [100.0, 10.0])?)?;
    /// let change = cliff.carve(Rect::from_corners([80.0, -1.0], [90.0, 11.0])?)?;
    /// for piece in cliff.loose_islands(&change) {
    ///     assert_eq!(piece.area(), 100.0);
    ///     cliff.remove_island(&piece)?; // `Shape::from(&piece)` can now fall.
    /// }
    /// assert_eq!(cliff.boundary().area(), 800.0);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias("debris", "split"))]
    pub fn loose_islands(&self, change: &Change<T>) -> Vec<Island<T>> {
        let outline = &self.data.outline;
        if change.is_empty() {
            return Vec::new();
        }
        let (mut islands, caves) =
            match Near::traced(outline, change.bounds, &mut Budget::of(outline)) {
                Some(Near { islands, open, .. }) if !open.is_empty() => return islands,
                Some(Near { islands, caves, .. }) => (
                    islands,
                    caves.iter().map(|cave| Curve::bounds_of(&curves_at(outline, cave))).collect(),
                ),
                None => {
                    let islands: Vec<Island<T>> = islands_in(outline, change.bounds);
                    let holes = islands.iter().flat_map(Island::holes);
                    let caves = holes.map(|hole| Curve::bounds_of(hole.curves()));
                    let caves: Vec<Aabb> =
                        caves.filter(|cave| cave.meets(&change.bounds)).collect();
                    (islands, caves)
                }
            };
        let outermost = (islands.iter().enumerate()).filter(|(_, island)| {
            island.is_endless() || !is_in_any(&caves, Curve::bounds_of(island.curves()))
        });
        let areas = outermost.map(|(at, island)| (at, island.area().widen()));
        if let Some((ground, _)) = areas.max_by(|p, q| p.1.total_cmp(&q.1)) {
            islands.remove(ground);
        }
        islands
    }
}
