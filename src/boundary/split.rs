//! Cutting curves where they meet, so that the pieces share vertices exactly.

use crate::edge::{Curve, Kind, Meeting};
use crate::index::{Index, Proxy};
use crate::math::float::clamp;
use crate::math::tolerance::{noise, parallel};
use crate::math::{Aabb, StableSort, Xy};
use alloc::vec::Vec;

/// Up to this many curves are each tried against every other, without an index.
const FEW: usize = 12;

/// A point where something happens. Points within the snap distance become one vertex, which is
/// where the lowest in rank is, so what was there first does not move.
#[derive(Clone, Copy)]
struct Point {
    at: Xy,
    rank: u8,
    /// The curve that is cut here, if any.
    cuts: Option<u32>,
    vertex: Option<Xy>,
}

const CROSSING: u8 = 2;

/// A piece of one of the curves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SubEdge {
    pub curve: Curve,
    pub is_new: bool,
}

/// Splits two sets of curves, the old and the new, at each other.
pub(crate) struct Splitter<'a> {
    old: &'a [Curve],
    new: &'a [Curve],
    snap: f64,
    rel_tol: f64,
    points: Vec<Point>,
    /// Ends that become another point.
    moves: Vec<(Xy, Xy)>,
    /// Arcs of one circle, each pair both ways round. Where one is cut, so is the other.
    twins: Vec<(u32, u32)>,
    /// A point where two curves cross, as opposed to touch.
    pub crossing: Option<Xy>,
}

impl<'a> Splitter<'a> {
    fn new(old: &'a [Curve], new: &'a [Curve], snap: f64, rel_tol: f64) -> Self {
        let (points, moves) = (Vec::with_capacity(64), Vec::new());
        Self { old, new, snap, rel_tol, points, moves, twins: Vec::new(), crossing: None }
    }

    /// Finds where each old curve meets each new one.
    pub fn between(old: &'a [Curve], new: &'a [Curve], snap: f64, rel_tol: f64) -> Self {
        let mut splitter = Self::new(old, new, snap, rel_tol);
        pairs(old, new, snap, |i, j| splitter.meet(i, old.len() as u32 + j));
        splitter
    }

    /// Finds where the curves of one set meet each other, as long as `goes_on` says to.
    pub fn among(
        curves: &'a [Curve],
        snap: f64,
        rel_tol: f64,
        goes_on: impl Fn(&Self) -> bool,
    ) -> Self {
        let mut splitter = Self::new(curves, &[], snap, rel_tol);
        pairs(curves, curves, snap, |i, j| {
            if i < j && goes_on(&splitter) {
                splitter.meet(i, j);
            }
        });
        splitter
    }

    fn curve(&self, at: u32) -> &'a Curve {
        self.old.get(at as usize).unwrap_or_else(|| &self.new[at as usize - self.old.len()])
    }

    fn rank(&self, curve: u32) -> u8 {
        u8::from(curve as usize >= self.old.len())
    }

    fn note(&mut self, at: Xy, rank: u8, cuts: Option<u32>) {
        self.points.push(Point { at, rank, cuts, vertex: None });
    }

    fn meet(&mut self, i: u32, j: u32) {
        let (first, second, snap) = (self.curve(i), self.curve(j), self.snap);
        let (noted, are_lines) = (self.points.len(), !first.is_arc() && !second.is_arc());
        // Arcs of one circle must be cut alike, however far their ends have strayed from it.
        let is_same_circle =
            !are_lines && first.meet(second, snap, parallel(self.rel_tol)) == Meeting::Same;
        if is_same_circle {
            self.twins.extend([(i, j), (j, i)]);
        }
        for (owner, other, at) in [(i, second, j), (j, first, i)] {
            for end in [self.curve(owner).a, self.curve(owner).b] {
                let is_shared = end == other.a || end == other.b;
                let is_near =
                    || other.height(end).abs() <= 2.0 * snap && other.is_within(snap, end);
                if !is_shared && !end.is_far() && (is_same_circle && other.spans(end) || is_near())
                {
                    self.note(end, self.rank(owner), other.spans(end).then_some(at));
                }
            }
        }
        // Lines cross only if each has its ends clearly on both sides of the other. In any other
        // case an end touches, and that is where they meet, however shallow the angle. The two tests
        // round differently, so they overlap, and no end falls between them.
        let clear = snap - 2.0 * noise(snap, self.rel_tol);
        let straddles = |p: &Curve, q: &Curve| {
            let (a, b) = (q.height(p.a), q.height(p.b));
            (a < -clear && b > clear) || (a > clear && b < -clear)
        };
        if !are_lines || straddles(first, second) && straddles(second, first) {
            for point in first.meet(second, snap, parallel(self.rel_tol)).points() {
                if !point.is_far() && (are_lines || first.spans(point) && second.spans(point)) {
                    self.note(point, CROSSING, Some(i));
                    self.note(point, CROSSING, Some(j));
                    self.crossing = Some(point);
                }
            }
        }
        // A point may have come to lie within the snap distance of an end.
        for at in noted..self.points.len() {
            let point = self.points[at].at;
            for (curve, end) in [(i, first.a), (i, first.b), (j, second.a), (j, second.b)] {
                if end != point && end.is_within(2.0 * snap, point) {
                    self.note(end, self.rank(curve), None);
                } else if end == point && self.points[at].rank == CROSSING {
                    self.points[at].rank = self.rank(curve);
                }
            }
        }
        if first.is_endless() && second.is_endless() {
            self.share_far_ends(first, second);
        }
    }

    fn share_far_ends(&mut self, old: &Curve, new: &Curve) {
        if old.pole.cross(new.pole).abs() <= parallel(self.rel_tol)
            && old.height(new.foot(old.midpoint())).abs() <= self.snap
        {
            for (from, to) in [(new.a, old.a), (new.a, old.b), (new.b, old.a), (new.b, old.b)] {
                if from.is_far() && to.is_far() && from.dot(to) > 0.0 {
                    self.moves.push((from, to));
                }
            }
        }
    }

    fn share_cuts(&mut self) {
        self.twins.stable_sort();
        for at in 0..self.points.len() {
            let point = self.points[at];
            let Some(cut) = point.cuts else { continue };
            let first = self.twins.partition_point(|pair| pair.0 < cut);
            for pair in first..self.twins.partition_point(|pair| pair.0 <= cut) {
                let twin = self.twins[pair].1;
                if self.curve(twin).spans(point.at) {
                    self.points.push(Point { cuts: Some(twin), ..point });
                }
            }
        }
    }

    /// Gives every point its vertex. A vertex takes in only what is near itself, so a row of
    /// close points does not collapse into one.
    fn settle(&mut self) {
        let (points, snap) = (&mut self.points, self.snap);
        let place = |point: &Point| point.at.dot(Xy::ASKEW);
        points.stable_sort_by(|p, q| place(p).total_cmp(&place(q)).then_with(|| p.at.order(q.at)));
        for rank in 0..=CROSSING {
            for at in 0..points.len() {
                let leader = points[at];
                if leader.rank != rank || leader.vertex.is_some() {
                    continue;
                }
                let is_near =
                    |point: &&mut Point| (place(point) - place(&leader)).abs() <= 1.01 * snap;
                let (before, after) = points.split_at_mut(at);
                for point in before
                    .iter_mut()
                    .rev()
                    .take_while(is_near)
                    .chain(after.iter_mut().take_while(is_near))
                {
                    if point.vertex.is_none() && point.at.is_within(snap, leader.at) {
                        point.vertex = Some(leader.at);
                    }
                }
            }
        }
        let ends = points.iter().filter(|point| point.rank < CROSSING);
        self.moves.extend(
            ends.filter_map(|point| Some((point.at, point.vertex?)))
                .filter(|(from, to)| from != to),
        );
        self.moves.stable_sort_by(|p, q| p.0.order(q.0).then_with(|| p.1.order(q.1)));
    }

    fn moved(&self, end: Xy) -> Xy {
        let at = self.moves.partition_point(|(from, _)| from.order(end).is_lt());
        self.moves.get(at).filter(|(from, _)| *from == end).map_or(end, |&(_, to)| to)
    }

    /// The pieces, those with the same two ends next to each other.
    pub fn pieces(mut self) -> Vec<SubEdge> {
        self.share_cuts();
        self.settle();
        let cut = |point: &Point| {
            let curve = point.cuts?;
            Some((curve, self.curve(curve).progress(point.at), point.vertex?))
        };
        let mut cuts: Vec<_> = self.points.iter().filter_map(cut).collect();
        cuts.stable_sort_by(|p, q| {
            p.0.cmp(&q.0).then(p.1.total_cmp(&q.1)).then_with(|| p.2.order(q.2))
        });

        let mut pieces = Vec::with_capacity(self.old.len() + self.new.len() + cuts.len());
        let mut cuts = cuts.into_iter().peekable();
        for (at, curve) in (0..).zip(self.old.iter().chain(self.new)) {
            let (a, b, is_new) = (self.moved(curve.a), self.moved(curve.b), self.rank(at) > 0);
            let (mut from, mut range) = (a, None);
            while let Some((_, progress, vertex)) = cuts.next_if(|cut| cut.0 == at) {
                if vertex != from && vertex != a && vertex != b {
                    let [start, end] = range.unwrap_or_else(|| curve.progress_range());
                    let progress = clamp(progress, start, end);
                    pieces.push(SubEdge {
                        curve: curve.part(from, vertex, progress - start),
                        is_new,
                    });
                    (from, range) = (vertex, Some([progress, end]));
                }
            }
            let last = range
                .map_or(Curve { a, b, ..*curve }, |[start, end]| curve.part(from, b, end - start));
            if last.a != last.b || last.kind == Kind::MajorArc || last.is_wall() {
                pieces.push(SubEdge { curve: last, is_new });
            }
        }
        pieces.stable_sort_by(|p, q| {
            let ([a, b], [c, d]) = (p.ends(), q.ends());
            a.order(c)
                .then_with(|| b.order(d))
                .then_with(|| p.is_new.cmp(&q.is_new))
                .then_with(|| p.curve.order(&q.curve))
        });
        pieces
    }
}

/// Pieces that lie on each other.
pub(crate) struct CoincidentEdges {
    /// What is left of the old ones and of the new ones, once opposites have cancelled.
    pub old: Option<Curve>,
    pub new: Option<Curve>,
    /// Whether more than one of a kind was left.
    pub is_doubled: bool,
}

impl SubEdge {
    /// The ends, in an order that does not depend on the direction.
    #[inline]
    fn ends(&self) -> [Xy; 2] {
        let Curve { a, b, .. } = self.curve;
        if (a.x, a.y) <= (b.x, b.y) { [a, b] } else { [b, a] }
    }

    /// Groups sorted pieces that have the same ends and the same middle.
    pub fn group_coincident(
        pieces: &mut [Self],
        snap: f64,
        visit: &mut dyn FnMut(CoincidentEdges),
    ) {
        for mut rest in pieces.chunk_by_mut(|p, q| p.ends() == q.ends()) {
            while let Some(&first) = rest.first() {
                let mut count = 1;
                for at in 1..rest.len() {
                    let other = &rest[at].curve;
                    let are_straight =
                        !other.is_arc() && !first.curve.is_arc() && !other.is_endless();
                    // Both ways, since the middle of a very short arc is near the rest of its circle.
                    let lies_on = |p: &Curve, q: &Curve| q.is_within(2.0 * snap, p.midpoint());
                    if are_straight || lies_on(&first.curve, other) && lies_on(other, &first.curve)
                    {
                        rest[count..=at].rotate_right(1);
                        count += 1;
                    }
                }
                let group;
                (group, rest) = rest.split_at_mut(count);
                let [(old, olds), (new, news)] = [false, true].map(|is_new| {
                    let kind = group
                        .iter()
                        .filter(|piece| piece.is_new == is_new)
                        .map(|piece| piece.curve);
                    let sign =
                        |curve: &Curve| if curve.runs_with(&first.curve) { 1_i32 } else { -1 };
                    let net: i32 = kind.clone().map(|curve| sign(&curve)).sum();
                    (kind.into_iter().find(|curve| sign(curve) == net.signum()), net.abs())
                });
                visit(CoincidentEdges { old, new, is_doubled: olds > 1 || news > 1 });
            }
        }
    }
}

/// Visits the pairs of an old and a new curve whose boxes come within `snap`, in order.
fn pairs(old: &[Curve], new: &[Curve], snap: f64, mut visit: impl FnMut(u32, u32)) {
    if new.len() <= FEW || old.len() <= 2 {
        for (j, curve) in (0..).zip(new) {
            let bounds = curve.bounds().grown(4.0 * snap);
            (0..)
                .zip(old)
                .filter(|(_, old)| rough_bounds(old).meets(&bounds))
                .for_each(|(i, _)| visit(i, j));
        }
        return;
    }
    let (index, mut near) = (Index::new((0..).zip(new.iter().map(Proxy::of_curve))), Vec::new());
    for (i, curve) in (0..).zip(old) {
        near.clear();
        index.meeting(&Proxy::of_curve(curve).grown(8.0 * snap), &mut |j| {
            near.push(j);
            true
        });
        near.stable_sort();
        near.dedup();
        near.iter().for_each(|&j| visit(i, j));
    }
}

fn rough_bounds(curve: &Curve) -> Aabb {
    if curve.is_arc() {
        Aabb::around(curve.pole, Xy::splat(curve.radius()))
    } else {
        curve.bounds()
    }
}
