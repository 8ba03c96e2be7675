//! The islands that meet a box, at a cost that depends on the smaller ones.
//!
//! All loops near the box are traced at the same pace, until only one is still open. That loop is traced to a
//! few times the length of the others. Tracing gives up once it costs about as much as linking the whole
//! terrain.

use crate::boundary::{Boundary, ClipShape, Island, Outline, area_and_centroid};
use crate::edge::Curve;
use crate::index::Proxy;
use crate::math::float::max;
use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, Heap, Scalar};
use alloc::{collections::BTreeMap, vec, vec::Vec};

/// An outline that is this many times as long as the others is not traced to its end.
const LEAD: f64 = 8.0;

/// Tracing or excerpting one curve costs about as much as linking this many in a pass over the whole outline.
const STEP_COST: usize = 16;

/// How many more curves may be looked at one by one.
pub(super) struct Budget(usize);

impl Budget {
    pub fn of(outline: &Outline) -> Self {
        Self(outline.curve_count() / STEP_COST)
    }

    pub fn spend(&mut self, curves: usize) -> Option<()> {
        self.0 = self.0.checked_sub(curves)?;
        Some(())
    }
}

/// The loops and islands that meet a box.
pub(super) struct Near<T: Scalar> {
    /// The islands whose outer loops were traced to the end.
    pub islands: Vec<Island<T>>,
    /// The hole loops that were traced to the end, as the indices of their edges.
    pub caves: Vec<Vec<u32>>,
    /// An edge of each loop that is still open.
    pub open: Vec<u32>,
}

impl<T: Scalar> Near<T> {
    /// `None` if it is over the budget.
    pub fn traced(outline: &Outline, bounds: Aabb, budget: &mut Budget) -> Option<Self> {
        let tracer = Tracer::run(outline, bounds, budget)?;
        let open =
            tracer.parts.iter().filter(|part| part.next.is_none()).map(|part| part.places[0]);
        let mut near = Self { islands: Vec::new(), caves: Vec::new(), open: open.collect() };
        for places in tracer.loops() {
            let ring = curves_at(outline, &places);
            if area_and_centroid(ring.iter()).0 < 0.0 {
                near.caves.push(places);
            } else {
                near.islands.extend(island_in(outline, &ring, budget)?);
            }
        }
        Some(near)
    }
}

/// All the islands that come into a box, worked out from all edges.
pub(super) fn islands_in<T: Scalar>(outline: &Outline, bounds: Aabb) -> Vec<Island<T>> {
    let bounds = bounds.grown(MARGIN * outline.tol());
    let has_edges = !edges_in(outline, bounds).is_empty();
    let comes_in = |island: &Island<T>| {
        if has_edges {
            island.curves().any(|curve| comes_into(curve, &bounds))
        } else {
            island.outline().holds(bounds.center())
        }
    };
    Boundary::new(outline).into_islands().into_iter().filter(comes_in).collect()
}

fn comes_into(curve: &Curve, bounds: &Aabb) -> bool {
    let window =
        Proxy::of_bounds(*bounds).filter(|window| !window.is_endless() && !curve.is_endless());
    curve.bounds().meets(bounds)
        && !curve.encircles(bounds)
        && window.is_none_or(|window| window.distance(&Proxy::of_curve(curve)) <= 0.0)
}

fn edges_in(outline: &Outline, bounds: Aabb) -> Vec<u32> {
    let mut places = outline.gather(bounds).1;
    places.retain(|&at| comes_into(&outline.curves()[at as usize], &bounds));
    places
}

pub(super) fn curves_at(outline: &Outline, places: &[u32]) -> Vec<Curve> {
    places.iter().map(|&at| outline.curves()[at as usize]).collect()
}

/// The island whose outer loop is `ring`, with its holes but without any islands in them. The outer `None`
/// means that the budget ran out.
fn island_in<T: Scalar>(
    outline: &Outline,
    ring: &[Curve],
    budget: &mut Budget,
) -> Option<Option<Island<T>>> {
    let clip = ClipShape::new(ring, false, outline.magnitude);
    for store in [outline].into_iter().chain(outline.borders()) {
        if store.any_within(clip.bounds, &mut |_, _| budget.spend(1).is_none()) {
            return None;
        }
    }
    let inside = Outline::of_labeled(
        outline.labeled_excerpt(clip),
        None,
        outline.rel_tol,
        outline.magnitude,
    );
    let size = |island: &Island<T>| Curve::bounds_of(island.curves()).half().length();
    Some(
        Boundary::new(&inside)
            .into_islands()
            .into_iter()
            .max_by(|p, q| size(p).total_cmp(&size(q))),
    )
}

pub(super) fn is_in_any(boxes: &[Aabb], inner: Aabb) -> bool {
    boxes.iter().any(|outer| outer.union(inner) == *outer)
}

/// The part of a loop from one curve near the box up to the next such curve.
struct LoopPart {
    places: Vec<u32>,
    next: Option<usize>,
}

struct Tracer<'a> {
    outline: &'a Outline,
    /// The part that starts with each curve near the box.
    starts: BTreeMap<u32, usize>,
    parts: Vec<LoopPart>,
}

impl<'a> Tracer<'a> {
    fn run(outline: &'a Outline, bounds: Aabb, budget: &mut Budget) -> Option<Self> {
        let near = edges_in(outline, bounds.grown(MARGIN * outline.tol()));
        let parts =
            near.iter().map(|&place| LoopPart { places: vec![place], next: None }).collect();
        let mut tracer = Self { outline, starts: near.iter().copied().zip(0..).collect(), parts };

        let mut open = near.len();
        let mut lengths = Heap::default();
        (0..open).for_each(|at| lengths.push((tracer.last(at).length(), at)));
        while open > 1
            && let Some((length, at)) = lengths.pop().filter(|(length, _)| length.is_finite())
        {
            budget.spend(1)?;
            if tracer.step(at) {
                lengths.push((length + tracer.last(at).length(), at));
            } else {
                open -= 1;
            }
        }
        let closed: Vec<_> =
            tracer.loops().iter().map(|places| curves_at(outline, places)).collect();
        let boxes: Vec<Aabb> = closed.iter().map(Curve::bounds_of).collect();
        let limit =
            LEAD * closed.iter().map(|ring| ring.iter().map(Curve::length).sum()).fold(0.0, max);
        if let Some((mut length, at)) = lengths.pop() {
            // A loop that is inside another is a hole of it, or lies in its cave, however long it is.
            while (length <= limit || is_in_any(&boxes, tracer.last(at).bounds()))
                && tracer.step(at)
            {
                budget.spend(1)?;
                length += tracer.last(at).length();
            }
        }
        Some(tracer)
    }

    fn last(&self, part: usize) -> &'a Curve {
        let places = &self.parts[part].places;
        &self.outline.curves()[places[places.len() - 1] as usize]
    }

    /// Adds a curve to a part. Returns false if it has come to its end instead.
    fn step(&mut self, at: usize) -> bool {
        let part = &mut self.parts[at];
        let Some(place) = self.outline.successor(part.places[part.places.len() - 1]) else {
            return false;
        };
        part.next = self.starts.get(&place).copied();
        if part.next.is_none() {
            part.places.push(place);
        }
        part.next.is_none()
    }

    /// The loops all of whose parts have ended.
    fn loops(&self) -> Vec<Vec<u32>> {
        let mut is_seen = vec![false; self.parts.len()];
        let mut loops = Vec::new();
        for first in 0..self.parts.len() {
            let mut next = Some(first);
            let mut chain = Vec::new();
            while let Some(at) = next.filter(|&at| !core::mem::replace(&mut is_seen[at], true)) {
                chain.push(&self.parts[at].places[..]);
                next = self.parts[at].next;
            }
            if next == Some(first) && !chain.is_empty() {
                loops.push(chain.concat());
            }
        }
        loops
    }
}
