//! The pieces that an edit has cut loose.
//!
//! All loops near the edit are traced at the same pace, until only one is still open. That one is given
//! a few times as long to close. If it does not, it is the ground's. So the cost follows the pieces.

use super::{Change, Terrain};
use crate::boundary::{Boundary, ClipShape, Island, Outline, area_and_centroid};
use crate::edge::Curve;
use crate::math::float::max;
use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, Heap, Scalar};
use alloc::{collections::BTreeMap, vec, vec::Vec};

/// An outline that is this many times as long as the others is not traced to its end.
const LEAD: f64 = 8.0;

impl<T: Scalar> Terrain<T> {
    /// The islands that come into the box of the last edit, but for the ground. After a carve, those are
    /// what it has cut loose, and any that were loose there already. The cost follows their size, and not
    /// the terrain's.
    ///
    /// The ground is the island that has the others in its caves, or whose outline is over eight times as
    /// long as theirs, or else that has the largest area. For a rule of your own, use [`Terrain::islands`].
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
        let outline = &self.land.outline;
        let island = |ring: Vec<Curve>| {
            // What lies in an outer loop is the island with its holes, and any smaller ones in those.
            let inside = outline.excerpt(ClipShape::new(&ring, false, outline.magnitude));
            let islands = Boundary::<T>::new(&Outline::new(
                inside,
                false,
                outline.rel_tol,
                outline.magnitude,
            ))
            .into_islands();
            let size = |it: &Island<T>| Curve::bounds_of(it.curves()).half().length();
            islands.into_iter().max_by(|p, q| size(p).total_cmp(&size(q)))
        };
        if change.is_empty() {
            return Vec::new();
        }
        let (rings, is_all) = Tracer::closed_loops(outline, change.bounds);
        let (caves, rings): (Vec<_>, Vec<_>) =
            rings.into_iter().partition(|it| area_and_centroid(it.iter()).0 < 0.0);
        let caves: Vec<Aabb> = caves.iter().map(Curve::bounds_of).collect();
        let mut islands: Vec<Island<T>> = rings.into_iter().filter_map(island).collect();
        let areas = islands.iter().map(|it| it.area().widen()).enumerate();
        let ground = areas
            .filter(|it| is_all && !is_in_any(&caves, Curve::bounds_of(islands[it.0].curves())));
        if let Some((at, _)) = ground.max_by(|p, q| p.1.total_cmp(&q.1)) {
            islands.remove(at);
        }
        islands
    }
}

fn is_in_any(boxes: &[Aabb], inner: Aabb) -> bool {
    boxes.iter().any(|it| it.union(inner) == *it)
}

/// The way from one curve near the edit to the next.
struct Stretch {
    places: Vec<u32>,
    next: Option<usize>,
}

struct Tracer<'a> {
    outline: &'a Outline,
    /// The stretch that starts with each curve near the edit.
    starts: BTreeMap<u32, usize>,
    stretches: Vec<Stretch>,
}

impl<'a> Tracer<'a> {
    /// Also returns whether those are all that come into the box.
    fn closed_loops(outline: &'a Outline, bounds: Aabb) -> (Vec<Vec<Curve>>, bool) {
        let bounds = bounds.grown(MARGIN * outline.tol());
        let (curves, places) = outline.gather(bounds);
        let near: Vec<u32> = curves
            .iter()
            .zip(places)
            .filter(|it| it.0.bounds().meets(&bounds))
            .map(|it| it.1)
            .collect();
        let stretches =
            near.iter().map(|&place| Stretch { places: vec![place], next: None }).collect();
        let mut tracer =
            Self { outline, starts: near.iter().copied().zip(0..).collect(), stretches };

        let (mut open, mut lengths) = (near.len(), Heap::default());
        (0..open).for_each(|at| lengths.push((tracer.last(at).length(), at)));
        while open > 1
            && let Some((length, at)) = lengths.pop().filter(|it| it.0.is_finite())
        {
            if tracer.step(at) {
                lengths.push((length + tracer.last(at).length(), at))
            } else {
                open -= 1
            }
        }
        let closed = tracer.loops();
        let boxes: Vec<Aabb> = closed.iter().map(Curve::bounds_of).collect();
        let limit =
            LEAD * closed.iter().map(|it| it.iter().map(Curve::length).sum()).fold(0.0, max);
        if let Some((mut length, at)) = lengths.pop() {
            // A loop that is inside another is a hole of it, or lies in its cave, however long it is.
            while (length <= limit || is_in_any(&boxes, tracer.last(at).bounds()))
                && tracer.step(at)
            {
                length += tracer.last(at).length();
            }
        }
        (tracer.loops(), tracer.stretches.iter().all(|it| it.next.is_some()))
    }

    fn last(&self, stretch: usize) -> &'a Curve {
        let places = &self.stretches[stretch].places;
        &self.outline.curves()[places[places.len() - 1] as usize]
    }

    /// Adds a curve to a stretch. Returns false if it has come to its end instead.
    fn step(&mut self, at: usize) -> bool {
        let stretch = &mut self.stretches[at];
        let Some(place) = self.outline.successor(stretch.places[stretch.places.len() - 1]) else {
            return false;
        };
        stretch.next = self.starts.get(&place).copied();
        stretch.places.extend(stretch.next.is_none().then_some(place));
        stretch.next.is_none()
    }

    /// The loops all of whose stretches have ended.
    fn loops(&self) -> Vec<Vec<Curve>> {
        let (mut is_seen, mut loops) = (vec![false; self.stretches.len()], Vec::new());
        for first in 0..self.stretches.len() {
            let (mut next, mut chain) = (Some(first), Vec::new());
            while let Some(at) = next.filter(|&at| !core::mem::replace(&mut is_seen[at], true)) {
                chain.push(&self.stretches[at].places);
                next = self.stretches[at].next;
            }
            if next == Some(first) && !chain.is_empty() {
                loops.push(
                    chain
                        .into_iter()
                        .flatten()
                        .map(|&place| self.outline.curves()[place as usize])
                        .collect(),
                );
            }
        }
        loops
    }
}
