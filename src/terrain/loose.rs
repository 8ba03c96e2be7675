//! The pieces that an edit has cut loose.
//!
//! All loops near the edit are traced at the same pace, until only one is still open. That one is the
//! mainland, and is never traced to its end. So the cost follows the pieces.

use super::{Change, Terrain};
use crate::boundary::{Boundary, ClipShape, Island, Outline, area_and_centroid};
use crate::edge::Curve;
use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, Heap, Scalar};
use alloc::{collections::BTreeMap, vec, vec::Vec};

impl<T: Scalar> Terrain<T> {
    /// The islands that come into the box of the last edit, but for the one with the longest outline,
    /// which is taken to be the ground. After a carve, those are what it has cut loose, and any that were
    /// loose there already. The cost follows their size, and not the terrain's.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let mut cliff: Terrain = Terrain::new(Rect::from_corners([0.0, 0.0], [100.0, 10.0])?)?;
    /// let change = cliff.carve(Rect::from_corners([80.0, -1.0], [90.0, 11.0])?)?;
    /// for piece in cliff.loose_pieces(&change) {
    ///     assert_eq!(piece.area(), 100.0);
    ///     cliff.remove_island(&piece)?; // `Shape::from(&piece)` can now fall.
    /// }
    /// assert_eq!(cliff.boundary().area(), 800.0);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias("debris", "split"))]
    pub fn loose_pieces(&self, change: &Change<T>) -> Vec<Island<T>> {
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
        let rings = if change.is_empty() {
            Vec::new()
        } else {
            Tracer::closed_loops(outline, change.bounds)
        };
        rings.into_iter().filter(|ring| !is_hole(ring)).filter_map(island).collect()
    }
}

fn is_hole(ring: &[Curve]) -> bool {
    area_and_centroid(ring.iter()).0 < 0.0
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
    fn closed_loops(outline: &'a Outline, bounds: Aabb) -> Vec<Vec<Curve>> {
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
        // A loop inside a cave is loose, however long it is.
        let caves: Vec<Aabb> =
            tracer.loops().iter().filter(|it| is_hole(it)).map(Curve::bounds_of).collect();
        if let Some((_, at)) = lengths.pop() {
            let is_in_cave = |it: Aabb| caves.iter().any(|cave| cave.union(it) == *cave);
            while is_in_cave(tracer.last(at).bounds()) && tracer.step(at) {}
        }
        tracer.loops()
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
