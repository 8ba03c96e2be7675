//! One algorithm for booleans, fill rules and offsets.
//!
//! A plane sweep cuts curves where they meet, and carries winding numbers across them from face to
//! face. A test on those numbers says which faces are solid, and the result is the edges between
//! faces that differ. The numbers are sums over the sweep's own order of edges, so the result closes
//! whatever the rounding. Rounding can only bend an edge through a vertex that is near it.
//!
//! There are two sets of curves. The *new* ones are closed, and may cross each other. The *old* ones come
//! from a valid boundary, and include all of its curves that are near the new ones.

mod anchor;
mod assemble;
mod axis;
mod counts;
mod join;
mod labeling;
mod monotone;
mod order;
mod region;
mod sweep;
mod windings;

pub(crate) use anchor::{PROBE_REACH, anchored};
pub(crate) use assemble::Cuts;
pub(crate) use counts::{Counts, Label, key_of};
pub(crate) use join::joined;
pub(crate) use labeling::{Labels, Painter};
pub(crate) use region::CROSSINGS_PER_CURVE;
pub(crate) use region::{Region, Regions, Rule};
pub(crate) use windings::Winding;

use crate::edge::Curve;
use crate::math::Xy;
use crate::math::ordered_list::NONE;
use alloc::vec::Vec;
use core::convert::Infallible;
use labeling::Labeling;
use monotone::Monotone;
use windings::Windings;

/// What an arrangement is made of.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub old: &'a [Curve],
    pub new: &'a [Curve],
    /// The winding number of the new curves far off in the direction [`Xy::ASKEW`].
    pub at_infinity: i32,
    /// Points this near each other, or a curve, are one vertex.
    pub snap: f64,
    pub rel_tol: f64,
    /// Whether the new curves have no direction, so that only the parity of their winding counts.
    pub is_undirected: bool,
    /// The materials beside the curves. A border between two has no winding of its own.
    pub labels: Option<&'a Labels<'a>>,
}

impl<'a> Input<'a> {
    pub fn of(new: &'a [Curve], snap: f64, rel_tol: f64) -> Self {
        Self { old: &[], new, at_infinity: 0, snap, rel_tol, is_undirected: false, labels: None }
    }

    /// The old curves are numbered first.
    #[inline(always)]
    fn curve(&self, source: u32) -> &'a Curve {
        self.old.get(source as usize).unwrap_or_else(|| &self.new[source as usize - self.old.len()])
    }
}

/// An edge of the arrangement, for all the curves that coincide there. It runs in the sweep's direction.
#[derive(Clone, Copy)]
struct Piece {
    ends: [Xy; 2],
    /// The events at its ends.
    events: [u32; 2],
    /// The first old and the first new monotone edge here that agree with the sign of their set's `winding_delta`, or
    /// `NONE`.
    edges: [u32; 2],
    /// For the old curves and the new: the winding number below the piece, and its increase across the piece.
    /// Until anchoring, the old `below` is relative to the number below the end event.
    below: [i32; 2],
    winding_delta: [i32; 2],
    /// Once anchored, the union-find root of the events that new curves connect to the end event.
    set: u32,
}

pub(crate) struct Arrangement<'a> {
    input: Input<'a>,
    edges: Vec<Monotone>,
    pieces: Vec<Piece>,
    windings: Windings<i32>,
    labeling: Option<Labeling>,
    /// A point at which the new curves do not close, or an edge had to be bent far.
    pub unresolved: Option<Xy>,
    /// The first point at which two curves cross.
    pub crossing: Option<Xy>,
}

impl<'a> Arrangement<'a> {
    pub fn new(input: Input<'a>) -> Self {
        let Ok(arrangement) = sweep::sweep(input, |_, _| Ok::<_, Infallible>(()));
        arrangement
    }

    /// Fails with the first crossing if there are more than `limit`.
    pub fn limited(input: Input<'a>, limit: usize) -> Result<Self, Xy> {
        sweep::sweep(input, |count, first| if count > limit { Err(first) } else { Ok(()) })
    }

    /// The least and the greatest winding number of the new curves.
    pub fn winding_range(&self) -> [i32; 2] {
        let sides = self
            .pieces
            .iter()
            .flat_map(|piece| [piece.below[1], piece.below[1] + piece.winding_delta[1]]);
        sides.fold([self.input.at_infinity; 2], |[low, high], side| [low.min(side), high.max(side)])
    }
}
