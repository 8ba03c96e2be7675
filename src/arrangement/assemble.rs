//! From the pieces of an arrangement to the boundary of the faces that pass a test.

use super::join::{joined, lengthened};
use super::{Arrangement, Input, NONE, Piece};
use crate::edge::{Curve, Kind, Material};
use crate::ray::Tag;
use alloc::{vec, vec::Vec};

/// What to do with a vertex at which the boundary continues on the same carrier.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cuts {
    /// Remove it, if the two curves are within this distance of one carrier.
    JoinedWithin(f64),
    /// Keep it if another curve touches there, so that two neighbouring results share the vertex.
    Kept,
}

/// A stretch of the boundary.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub curve: Curve,
    /// The materials on its left and its right, where there are any.
    pub sides: (Tag, Material),
    /// Whether the run is inside the new curves, so that every old curve at its ends is in the sweep.
    pub is_inside: bool,
    /// The index of the input curve whose carrier the run lies on.
    pub source: u32,
    /// The event at its end.
    end: u32,
    is_gone: bool,
}

/// A boundary that is being put together from pieces.
pub(super) struct Runs<'a> {
    arrangement: &'a Arrangement<'a>,
    cuts: Cuts,
    runs: Vec<Run>,
    /// For each event, how many runs leave it, and one of them.
    leaving: Vec<(u32, u32)>,
}

impl<'a> Runs<'a> {
    pub fn new(arrangement: &'a Arrangement<'a>, cuts: Cuts) -> Self {
        let runs = Vec::with_capacity(arrangement.pieces.len());
        Self { arrangement, cuts, runs, leaving: vec![(0, NONE); arrangement.windings.len()] }
    }

    /// Passes a piece that is no part of the boundary.
    #[inline(always)]
    pub fn skip(&mut self, &Piece { events, edges: [old, new], .. }: &Piece) {
        let Arrangement { input, edges, .. } = self.arrangement;
        let is_probe = || old == NONE && input.curve(edges[new as usize].source).is_wall();
        if self.cuts == Cuts::Kept && !is_probe() {
            for event in events.into_iter().filter(|&event| event != NONE) {
                self.leaving[event as usize].0 += 2;
            }
        }
    }

    /// Adds a piece, on the carrier of one of its edges, in the sweep's direction or against it.
    #[inline(always)]
    pub fn push(
        &mut self,
        &Piece { ends, events, .. }: &Piece,
        edge: u32,
        is_forward: bool,
    ) -> &mut Run {
        let edge = &self.arrangement.edges[edge as usize];
        let source = self.arrangement.input.curve(edge.source);
        let along = if edge.is_forward == is_forward { *source } else { source.reversed() };
        let [first, last] = if is_forward { [0, 1] } else { [1, 0] };
        // A monotone arc is at most half a circle.
        let kind = along.kind.min(Kind::MinorArc);
        let at = self.runs.len();
        if let Some((count, run)) = self.leaving.get_mut(events[first] as usize) {
            *count += 1;
            *run = at as u32;
        }
        self.runs.push(Run {
            curve: Curve { a: ends[first], b: ends[last], kind, ..along },
            sides: Default::default(),
            is_inside: false,
            source: edge.source,
            end: events[last],
            is_gone: false,
        });
        &mut self.runs[at]
    }

    /// The runs, each made as long as it can be.
    pub fn joined(self) -> impl Iterator<Item = Run> {
        let Self { arrangement, cuts, mut runs, leaving } = self;
        for at in 0..runs.len() {
            while !runs[at].is_gone
                && let Some(&(1, next)) =
                    leaving.get(runs[at].end as usize).filter(|_| !runs[at].curve.b.is_far())
            {
                if next as usize == at {
                    runs[at].curve = arrangement.closed(&runs[at]);
                    break;
                }
                let Some(longer) = arrangement.joined(&runs[at], &runs[next as usize], cuts) else {
                    break;
                };
                runs[at] = longer;
                runs[next as usize].is_gone = true;
            }
        }
        let is_real = |run: &Run| !run.is_gone && !is_point(&run.curve);
        runs.into_iter().filter(is_real).map(|run| Run { curve: arrangement.restored(&run), ..run })
    }
}

fn is_point(curve: &Curve) -> bool {
    curve.a == curve.b && curve.kind != Kind::MajorArc
}

impl Arrangement<'_> {
    /// The boundary of `solid(old winding, new winding)`, each curve with the index of its source. For each
    /// new number, `solid` must be constant or linear in the old one, so that old edges are kept or dropped
    /// whatever the old number is. Where curves coincide, the first gives the tag, or the first new one if
    /// `new_wins`.
    pub fn boundary(
        &self,
        solid: &dyn Fn(i32, i32) -> i32,
        cuts: Cuts,
        new_wins: bool,
    ) -> Vec<(Curve, u32)> {
        let mut runs = Runs::new(self, cuts);
        for piece @ &Piece { edges: [old, new], below, winding_delta, .. } in &self.pieces {
            let lower = solid(below[0], below[1]);
            let step = solid(below[0] + winding_delta[0], below[1] + winding_delta[1]) - lower;
            if step == 0 {
                runs.skip(piece);
                continue;
            }
            let is_sliver_lower = |is_old_lower: bool| {
                if is_old_lower {
                    solid(below[0] + winding_delta[0], below[1]) == lower
                } else {
                    solid(below[0], below[1] + winding_delta[1]) == lower
                }
            };
            let is_old = new == NONE
                || winding_delta[0] * step > 0
                    && (winding_delta[1] == 0
                        || self.old_at_tangent(piece, &is_sliver_lower).unwrap_or(!new_wins));
            for _ in 0..step.abs() {
                runs.push(piece, if is_old { old } else { new }, step > 0);
            }
        }
        runs.joined().map(|run| (run.curve, run.source)).collect()
    }

    /// Where an old curve and a new one coincide only by tangency, whether the old one is the true boundary.
    /// `is_sliver_lower` is told whether the old curve is the lower, and returns whether the sliver between
    /// the two belongs to the face below.
    pub(super) fn old_at_tangent(
        &self,
        piece: &Piece,
        is_sliver_lower: &dyn Fn(bool) -> bool,
    ) -> Option<bool> {
        let Input { snap, rel_tol, .. } = self.input;
        let [old, new] = piece.edges.map(|edge| &self.edges[edge as usize]);
        let is_tangent = old.is_arc != new.is_arc
            || old.is_arc && !old.center().is_within(2.0 * snap, new.center());
        is_tangent.then(|| {
            let is_old_lower = old.height(new.middle(piece.ends, snap / rel_tol)) > 0.0;
            is_old_lower != is_sliver_lower(is_old_lower)
        })
    }

    fn joined(&self, first: &Run, second: &Run, cuts: Cuts) -> Option<Run> {
        let p = &first.curve;
        let q = &second.curve;
        if second.is_gone || p.b != q.a {
            return None;
        }
        let (curve, kept) = match cuts {
            _ if is_point(q) => (*p, first),
            _ if is_point(p) => (*q, second),
            _ if (first.sides, p.tag) != (second.sides, q.tag) => return None,
            _ if first.source == second.source && p.carrier() == q.carrier() => {
                (lengthened(p, q), first)
            }
            Cuts::JoinedWithin(tol) if second.is_inside || self.windings.has_new(first.end) => {
                let curve = joined(p, q, tol, self.input.rel_tol)?;
                let is_on_first = curve.carrier() == p.carrier();
                (curve, if is_on_first { first } else { second })
            }
            _ => return None,
        };
        Some(Run {
            curve,
            end: second.end,
            is_inside: first.is_inside && second.is_inside,
            ..*kept
        })
    }

    /// Gives a run that closes into a full circle a canonical start, wherever the sweep cut it.
    fn closed(&self, run: &Run) -> Curve {
        let Curve { center_or_normal, radius_or_offset, kind, tag, .. } = run.curve;
        let source = self.input.curve(run.source);
        match kind {
            Kind::MajorArc
                if (run.source as usize) < self.input.old.len() && source.is_whole_circle() =>
            {
                Curve { a: source.a, b: source.b, ..run.curve }
            }
            Kind::MajorArc => Curve::circle(center_or_normal, radius_or_offset, tag),
            _ => run.curve,
        }
    }

    /// A semicircle may be a minor or a major arc. One that is reassembled whole keeps its source's kind.
    fn restored(&self, run: &Run) -> Curve {
        let source = self.input.curve(run.source);
        let is_half = |curve: &Curve| {
            curve.is_arc() && (curve.a - curve.center()).dot(curve.b - curve.center()) < 0.0
        };
        let whole = Curve { kind: source.kind, ..run.curve };
        if (Curve { tag: source.tag, ..whole }) == *source && is_half(source) {
            whole
        } else {
            run.curve
        }
    }
}
