//! From the pieces of an arrangement to the boundary of the faces that pass a test.

use super::join::{joined, lengthened};
use super::{Arrangement, Input, NONE, Piece};
use crate::edge::{Curve, Kind};
use alloc::{vec, vec::Vec};

/// Which vertices a boundary keeps, of those where it only goes straight on.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cuts {
    /// None, where two curves are within this distance of one carrier.
    JoinedWithin(f64),
    /// All at which another curve touches, so that two neighbouring results share them.
    Kept,
}

/// A stretch of the boundary.
#[derive(Clone, Copy)]
struct Run {
    curve: Curve,
    /// The curve that it is all a part of, if there is one.
    source: u32,
    /// The event at its end.
    end: u32,
    is_gone: bool,
}

impl Arrangement<'_> {
    /// The boundary of a function of the two winding numbers, each curve with the one that it is a part
    /// of. The function must be linear in the old number wherever it is not constant, so that old edges
    /// are kept or dropped whatever that number is. Where curves coincide, the first gives the tag, or the
    /// first new one if `new_wins`.
    pub fn boundary(
        &self,
        solid: &dyn Fn(i32, i32) -> i32,
        cuts: Cuts,
        new_wins: bool,
    ) -> Vec<(Curve, u32)> {
        // For each event, how many runs leave it, and one of them.
        let (mut runs, mut leaving) =
            (Vec::with_capacity(self.pieces.len()), vec![(0_u32, NONE); self.windings.len()]);
        for piece @ &Piece { ends, events, edges: [old, new], below, rise, .. } in &self.pieces {
            let step = solid(below[0] + rise[0], below[1] + rise[1]) - solid(below[0], below[1]);
            let is_probe = old == NONE && self.edges[new as usize].rise == 0;
            if step == 0 && cuts == Cuts::Kept && !is_probe {
                leaving.get_mut(events[0] as usize).into_iter().for_each(|it| it.0 += 2);
                leaving[events[1] as usize].0 += 2;
            }
            let is_old = new == NONE
                || rise[0] * step > 0
                    && self.old_at_tangent(piece, solid).unwrap_or(!new_wins || rise[1] == 0);
            let [first, last] = if step > 0 { [0, 1] } else { [1, 0] };
            for _ in 0..step.abs() {
                let edge = &self.edges[if is_old { old } else { new } as usize];
                let source = self.input.curve(edge.source);
                let along =
                    if i32::from(edge.rise) * step > 0 { *source } else { source.reversed() };
                // A monotone arc is at most half a circle.
                let curve = Curve {
                    a: ends[first],
                    b: ends[last],
                    kind: along.kind.min(Kind::MinorArc),
                    ..along
                };
                if let Some((count, run)) = leaving.get_mut(events[first] as usize) {
                    (*count, *run) = (*count + 1, runs.len() as u32);
                }
                runs.push(Run { curve, source: edge.source, end: events[last], is_gone: false });
            }
        }
        for at in 0..runs.len() {
            while !runs[at].is_gone
                && let Some(&(1, next)) =
                    leaving.get(runs[at].end as usize).filter(|_| !runs[at].curve.b.is_far())
            {
                let (run, other) = (runs[at], runs[next as usize]);
                if next as usize == at {
                    runs[at].curve = self.closed(&run);
                    break;
                }
                let Some(longer) = self.joined(&run, &other, cuts) else { break };
                (runs[at], runs[next as usize].is_gone) = (longer, true);
            }
        }
        let is_real = |it: &&Run| {
            !it.is_gone && (it.curve.a != it.curve.b || it.curve.kind == Kind::MajorArc)
        };
        runs.iter().filter(is_real).map(|run| (self.restored(run), run.source)).collect()
    }

    /// Where an old curve and a new one are only tangent, whether the old one is the true boundary.
    fn old_at_tangent(&self, piece: &Piece, solid: &dyn Fn(i32, i32) -> i32) -> Option<bool> {
        let (&Piece { ends, below, rise, .. }, Input { snap, rel_tol, .. }) = (piece, self.input);
        let [old, new] = piece.edges.map(|it| &self.edges[it as usize]);
        let is_tangent =
            old.is_arc != new.is_arc || old.is_arc && !old.pole.is_within(2.0 * snap, new.pole);
        (is_tangent && rise[1] != 0).then(|| {
            // The sliver between them belongs with the face below or with that above.
            let is_lower = old.height(new.middle(ends, snap / rel_tol)) > 0.0;
            let sliver = if is_lower {
                solid(below[0] + rise[0], below[1])
            } else {
                solid(below[0], below[1] + rise[1])
            };
            is_lower != (sliver == solid(below[0], below[1]))
        })
    }

    fn joined(&self, first: &Run, second: &Run, cuts: Cuts) -> Option<Run> {
        let (p, q) = (&first.curve, &second.curve);
        (!second.is_gone && p.b == q.a).then_some(())?;
        let is_point = |it: &Curve| it.a == it.b && it.kind != Kind::MajorArc;
        let (curve, source) = match cuts {
            _ if is_point(q) => (*p, first.source),
            _ if is_point(p) => (*q, second.source),
            _ if first.source == second.source && (p.pole, p.level) == (q.pole, q.level) => {
                (lengthened(p, q), first.source)
            }
            Cuts::JoinedWithin(tol) if self.windings.has_new(first.end) => {
                let curve = joined(p, q, tol, self.input.rel_tol)?;
                (
                    curve,
                    if (curve.pole, curve.level) == (p.pole, p.level) {
                        first.source
                    } else {
                        second.source
                    },
                )
            }
            _ => return None,
        };
        Some(Run { curve, source, end: second.end, is_gone: false })
    }

    /// A circle that touches nothing has one form, wherever it was cut.
    fn closed(&self, run: &Run) -> Curve {
        let (Curve { pole, level, kind, tag, .. }, source) =
            (run.curve, self.input.curve(run.source));
        match kind {
            Kind::MajorArc
                if (run.source as usize) < self.input.old.len() && source.is_whole_circle() =>
            {
                Curve { a: source.a, b: source.b, ..run.curve }
            }
            Kind::MajorArc => Curve::circle(pole, level, tag),
            _ => run.curve,
        }
    }

    /// Half a circle may be of either kind, and one that is whole again keeps its own.
    fn restored(&self, run: &Run) -> Curve {
        let source = self.input.curve(run.source);
        let is_half = |it: &Curve| it.is_arc() && (it.a - it.pole).dot(it.b - it.pole) < 0.0;
        if (Curve { kind: source.kind, ..run.curve }) == *source && is_half(source) {
            *source
        } else {
            run.curve
        }
    }
}
