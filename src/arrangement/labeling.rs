//! Materials in an arrangement: the sweep's winding numbers, kept for each material apart.
//!
//! An edit's result is linear in the old materials' winding numbers. So the boundary of each material closes
//! whatever the rounding, like a plain solid's.

use super::assemble::{Cuts, Run, Runs};
use super::counts::{Counts, Label, key_of};
use super::monotone::Monotone;
use super::windings::{Winding, Windings};
use super::{Arrangement, NONE, Piece};
use crate::edge::{LabeledCurve, Material};
use crate::ray::Tag;
use alloc::{vec, vec::Vec};
use smallvec::SmallVec;

/// The areas beside the curves of an arrangement.
pub(crate) struct Labels<'a> {
    pub old: &'a [Label],
    /// Probes follow the labeled curves, and have no label.
    pub new: &'a [Label],
    /// The new areas that lie far off in the direction [`Xy::ASKEW`](crate::math::Xy::ASKEW).
    pub at_infinity: &'a Counts,
    /// The sweep gives up on the labels where more of them than this overlap.
    pub max_depth: usize,
}

impl Labels<'_> {
    pub(super) fn of(&self, source: u32) -> Label {
        let new = || self.new.get(source as usize - self.old.len());
        self.old.get(source as usize).or_else(new).copied().unwrap_or_default()
    }

    /// Updates `counts` for crossing an edge from below to above.
    fn pass(&self, edge: &Monotone, counts: &mut [Counts; 2]) {
        let times = if edge.is_forward { 1 } else { -1 };
        counts[usize::from(edge.is_new)].cross(self.of(edge.source), times);
    }
}

/// What an edit makes of the materials.
pub(crate) trait Painter {
    /// The material at a place, given the old one and the new areas there.
    fn material(&self, old: Material, new: &Counts) -> Material;

    /// The tag of an edge of the result. `old` is the index of the old curve that ran the same way there, and
    /// `new` is the index of the new curve there.
    fn surface(&self, material: Tag, old: Option<u32>, new: Option<u32>) -> Tag;
}

/// The fields of a [`Piece`] of the same names, for each material.
struct PieceCounts {
    below: [Counts; 2],
    winding_delta: [Counts; 2],
}

/// Per-material winding numbers, kept alongside a sweep and indexed by its events and pieces.
pub(super) struct Labeling {
    windings: Windings<Counts>,
    /// The counts below each edge that the sweep line cuts, and below them all.
    below: Vec<[Counts; 2]>,
    lowest: Counts,
    pieces: Vec<PieceCounts>,
    pub is_too_deep: bool,
}

impl Labeling {
    pub fn new(edges: usize, lowest: Counts) -> Self {
        Self {
            windings: Windings::with_capacity(2 * edges),
            below: vec![Default::default(); edges],
            lowest,
            pieces: Vec::with_capacity(2 * edges),
            is_too_deep: false,
        }
    }

    /// Sets the counts below the edges of `bundle`, which start just above the edge `under`.
    pub fn open(
        &mut self,
        labels: &Labels<'_>,
        edges: &[Monotone],
        under: Option<u32>,
        bundle: &[u32],
    ) {
        if self.is_too_deep {
            return;
        }
        let mut counts = [Counts::default(), self.lowest.clone()];
        if let Some(under) = under {
            counts[1].clone_from(&self.below[under as usize][1]);
            labels.pass(&edges[under as usize], &mut counts);
            counts[0] = Counts::default();
        }
        for &edge in bundle {
            self.below[edge as usize].clone_from(&counts);
            labels.pass(&edges[edge as usize], &mut counts);
            self.is_too_deep |= counts[1].len() > labels.max_depth;
        }
    }

    /// Ends a piece at an event, given its edges and the events that they started at. Returns whether
    /// their numbers agree with what was known.
    pub fn close(
        &mut self,
        labels: &Labels<'_>,
        edges: &[Monotone],
        group: &mut dyn Iterator<Item = (u32, u32)>,
        event: u32,
        is_lowest: bool,
    ) -> bool {
        if self.is_too_deep {
            return true;
        }
        while self.windings.len() <= event as usize {
            self.windings.add_event(false);
        }
        let under = self.pieces.last().filter(|_| !is_lowest);
        let old = under
            .map_or_else(Counts::default, |piece| piece.below[0].plus(&piece.winding_delta[0], 1));
        let mut new = None;
        let mut winding_delta: [Counts; 2] = Default::default();
        let mut agrees = true;
        for (edge, start) in group {
            let [old_at_start, new_at_start] = &self.below[edge as usize];
            new.get_or_insert_with(|| new_at_start.clone());
            if edges[edge as usize].is_new && start != NONE {
                agrees &= self
                    .windings
                    .equate([(start, old_at_start), (event, &old.plus(&winding_delta[0], 1))]);
            }
            labels.pass(&edges[edge as usize], &mut winding_delta);
        }
        self.pieces.push(PieceCounts { below: [old, new.unwrap_or_default()], winding_delta });
        agrees
    }

    /// Makes the old counts absolute along the new curves, given the material at some pieces.
    pub fn anchor(&mut self, pieces: &[Piece], anchors: &[(usize, Material)]) {
        if self.is_too_deep {
            return;
        }
        for (piece, counts) in pieces.iter().zip(&mut self.pieces) {
            counts.below[0] = counts.below[0].plus(&self.windings.find(piece.events[1]).1, 1);
        }
        let mut offsets = vec![Counts::default(); self.windings.len()];
        for &(at, material) in anchors {
            offsets[pieces[at].set as usize] =
                Counts::of(material).plus(&self.pieces[at].below[0], -1);
        }
        for (piece, counts) in pieces.iter().zip(&mut self.pieces) {
            counts.below[0] = counts.below[0].plus(&offsets[piece.set as usize], 1);
        }
    }
}

/// The counts of the result, given the old and the new. Open space counts as 1 minus the sum of the old
/// counts.
fn painted(painter: &dyn Painter, old: &Counts, new: &Counts) -> Counts {
    let open = 1 - old.iter().map(|(_, count)| count).sum::<i32>();
    let mut counts = Counts::default();
    for (material, count) in old.iter().map(|(tag, count)| (Some(tag), count)).chain([(None, open)])
    {
        if let Some(tag) = painter.material(material, new) {
            counts.add(key_of(0, tag), count);
        }
    }
    counts
}

impl Arrangement<'_> {
    /// The edges and the borders of what a painter makes, each with the curve that it is a part of. `None`
    /// if the labels were too deep.
    pub fn labeled_boundary(
        &self,
        painter: &dyn Painter,
        cuts: Cuts,
    ) -> Option<Vec<(LabeledCurve, u32)>> {
        let labeling = self.labeling.as_ref().filter(|labeling| !labeling.is_too_deep)?;
        let mut runs = Runs::new(self, cuts);
        for (piece, PieceCounts { below, winding_delta }) in
            self.pieces.iter().zip(&labeling.pieces)
        {
            let above = [0, 1].map(|kind| below[kind].plus(&winding_delta[kind], 1));
            let lower = painted(painter, &below[0], &below[1]);
            let step = painted(painter, &above[0], &above[1]).plus(&lower, -1);
            if step.is_empty() {
                runs.skip(piece);
                continue;
            }
            let [old, new] = piece.edges.map(|edge| self.edges.get(edge as usize));
            let is_sliver_lower = |is_old_lower: bool| {
                if is_old_lower {
                    painted(painter, &above[0], &below[1]) == lower
                } else {
                    painted(painter, &below[0], &above[1]) == lower
                }
            };
            let is_old = new.is_none()
                || !winding_delta[0].is_empty()
                    && (winding_delta[1].is_empty()
                        || self.old_at_tangent(piece, &is_sliver_lower).unwrap_or(true));
            let is_inside = !below[1].is_empty() && !above[1].is_empty();
            for sides in pairs(&step) {
                let is_forward = !LabeledCurve::is_turned(sides);
                let [left, right] = if is_forward { sides } else { [sides[1], sides[0]] };
                let Some(left) = left else { continue };
                let mut tag = left;
                if right.is_none() {
                    let old = old.filter(|edge| edge.is_forward == is_forward);
                    let [old, new] = [old, new].map(|edge| edge.map(|edge| edge.source));
                    tag = painter.surface(left, old, new);
                }
                let run = runs.push(piece, piece.edges[usize::from(!is_old)], is_forward);
                run.curve.tag = tag;
                run.sides = (left, right);
                run.is_inside = is_inside;
            }
        }
        let labeled = |Run { curve, sides: (left, right), source, .. }: Run| {
            (LabeledCurve { curve, left, right }, source)
        };
        Some(runs.joined().map(labeled).collect())
    }
}

/// The materials above and below each curve needed for a step in the counts. One curve is enough, except
/// where rounding has swapped the sides of a sliver.
fn pairs(step: &Counts) -> SmallVec<[[Material; 2]; 2]> {
    let repeated = |sign: i32| {
        step.iter()
            .flat_map(move |(tag, count)| core::iter::repeat_n(tag, (sign * count).max(0) as usize))
    };
    let mut above = repeated(1);
    let mut below = repeated(-1);
    let next = || Some([above.next(), below.next()]).filter(|sides| *sides != [None; 2]);
    core::iter::from_fn(next).collect()
}
