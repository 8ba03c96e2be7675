//! Absolute winding numbers for the old curves, from the relative ones that the sweep gives.
//!
//! Each connected set of new curves needs one absolute value, from a point-in-solid test. That test is
//! unreliable near an old edge, which the sweep may have ordered differently. A set that is near old edges
//! everywhere needs a *probe*: a short segment across it that adds no winding. The sweep carries the winding
//! number along the probe, to a point that is clear of the old edges.

use super::{Arrangement, Input, NONE};
use crate::edge::{Curve, Material};
use crate::math::tolerance::MARGIN;
use crate::math::{StableSort, Xy};
use crate::ray::Tag;
use alloc::{vec, vec::Vec};
use smallvec::SmallVec;

/// A point is plainly on one side of an edge that is this many snap distances away.
const SIDE_CLEARANCE: f64 = 2.0 * MARGIN;

/// How many snap distances a probe reaches to either side. The old curves must be complete that far.
pub(crate) const PROBE_REACH: f64 = 3.0 * SIDE_CLEARANCE;

/// Calls `read` with an arrangement whose old winding numbers are absolute. `material_at` gives the old
/// material at a point, and `passes` tells whether an old curve is within a distance of a point.
pub(crate) fn anchored<R>(
    input: Input<'_>,
    material_at: &dyn Fn(Xy) -> Material,
    passes: &dyn Fn(Xy, f64) -> bool,
    read: impl FnOnce(&Arrangement<'_>) -> R,
) -> R {
    let probed;
    let mut arrangement = Arrangement::new(input);
    if !arrangement.anchor(material_at, passes) {
        probed = with_probes(input.new, input.snap, input.rel_tol);
        arrangement = Arrangement::new(Input { new: &probed, ..input });
        arrangement.anchor(material_at, passes);
    }
    read(&arrangement)
}

/// The curves, followed by a probe across the longest curve of each chain. Probes are marked as walls.
fn with_probes(curves: &[Curve], snap: f64, rel_tol: f64) -> Vec<Curve> {
    let mut all = Vec::with_capacity(curves.len() + 1);
    let mut unseen = curves.iter().map(|curve| (curve, true)).collect::<SmallVec<[_; 4]>>();
    all.extend(curves);
    unseen.stable_sort_by(|p, q| p.0.a.order(q.0.a));
    let size = |curve: &Curve| {
        if curve.is_whole_circle() { curve.radius() } else { (curve.b - curve.a).magnitude() }
    };
    for first in 0..unseen.len() {
        let mut at = first;
        let mut longest = None::<&Curve>;
        while let Some((curve, is_unseen @ true)) = unseen.get_mut(at) {
            let curve = *curve;
            *is_unseen = false;
            if longest.is_none_or(|longest| size(curve) > size(longest)) {
                longest = Some(curve);
            }
            at = unseen.partition_point(|(other, _)| other.a.order(curve.b).is_lt());
            let continues =
                !curve.b.is_far() && unseen.get(at).is_some_and(|(other, _)| other.a == curve.b);
            if !continues {
                break;
            }
        }
        if let Some(curve) = longest {
            let middle = curve.foot(curve.inner_point(snap / rel_tol));
            // Edges often meet square on, so the probe slants.
            let normal = curve.normal_at(middle);
            let across = (normal * 0.96 + normal.left() * 0.28) * (PROBE_REACH * snap);
            all.push(Curve::wall(middle - across, middle + across, Tag::default()));
        }
    }
    all
}

/// The piece at which a set of events is anchored.
#[derive(Clone, Copy, Default)]
struct Anchor {
    /// Higher is better: whether the piece is clear of the old curves, whether it is on a probe, and its
    /// squared length.
    rank: (bool, bool, f64),
    /// The piece's index and midpoint.
    piece: Option<(usize, Xy)>,
    offset: i32,
}

impl Arrangement<'_> {
    /// Makes the old winding numbers absolute. Returns false if some set has no clear point and needs a
    /// probe.
    fn anchor(
        &mut self,
        material_at: &dyn Fn(Xy) -> Material,
        passes: &dyn Fn(Xy, f64) -> bool,
    ) -> bool {
        let snap = self.input.snap;
        let mut anchors = vec![Anchor::default(); self.windings.len()];
        for (at, piece) in self.pieces.iter_mut().enumerate() {
            let (root, offset) = self.windings.find(piece.events[1]);
            piece.below[0] += offset;
            piece.set = root;
            let anchor = &mut anchors[root as usize];
            if piece.edges[0] == NONE && !anchor.rank.0 {
                let edge = &self.edges[piece.edges[1] as usize];
                let [a, b] = piece.ends;
                let middle = edge.middle(piece.ends, snap / self.input.rel_tol);
                let is_probe = self.input.curve(edge.source).is_wall();
                let rank =
                    (!passes(middle, SIDE_CLEARANCE * snap), is_probe, (b - a).length_squared());
                if anchor.piece.is_none() || rank > anchor.rank {
                    *anchor = Anchor { rank, piece: Some((at, middle)), offset: -piece.below[0] };
                }
            }
        }
        let mut materials = SmallVec::<[(usize, Material); 4]>::new();
        for anchor in &mut anchors {
            if let Some((at, middle)) = anchor.piece {
                let material = material_at(middle);
                anchor.offset += i32::from(material.is_some());
                materials.push((at, material));
            }
        }
        if let Some(labeling) = &mut self.labeling {
            labeling.anchor(&self.pieces, &materials);
        }
        let mut is_plain = true;
        for piece in &mut self.pieces {
            let anchor = &anchors[piece.set as usize];
            piece.below[0] += anchor.offset;
            is_plain &= anchor.rank.0 || piece.edges[1] == NONE;
        }
        is_plain
    }
}
