//! One offset ray: its crossings, put in an order that rounding cannot upset.

use super::Window;
use crate::edge::{Crossing, Curve, Meeting};
use crate::math::float::{clamp, max, min};
use crate::math::tolerance::{MARGIN, RAY_OFFSETS, ROUNDING, noise, parallel};
use crate::math::{Line, StableSort, Xy};
use crate::ray::{Ray64, Tag};
use core::ops::Range;
use smallvec::SmallVec;

/// The clearance that an offset ray should have from a vertex, in tolerances. Vertices that differ only by
/// rounding then fall on the same side of it.
const VERTEX_CLEARANCE: f64 = 2.4 * ROUNDING;

/// One end of an interval: its place in the order of the offset ray, and which surface it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct IntervalEnd {
    pub key: f64,
    pub surface: u32,
    /// Whether the solid is now on the other side of that surface.
    pub flipped: bool,
}

impl IntervalEnd {
    pub const fn new(key: f64, surface: u32) -> Self {
        Self { key, surface, flipped: false }
    }
}

/// A span, as the case tables see it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub min: IntervalEnd,
    pub max: IntervalEnd,
}

impl Interval {
    pub const ALL: Self = Self {
        min: IntervalEnd::new(f64::NEG_INFINITY, u32::MAX),
        max: IntervalEnd::new(f64::INFINITY, u32::MAX),
    };
}

pub(crate) type Intervals = SmallVec<[Interval; 128]>;

/// The curves near a ray, piece by piece.
pub(crate) struct NearbyCurves {
    pub(super) curves: SmallVec<[Curve; 128]>,
    /// Each piece's id, its range in `curves`, and the window within which that list is complete.
    pieces: SmallVec<[(u32, Range<usize>, Window); 32]>,
    pub(super) line: Line,
    pub(super) tol: f64,
    rel_tol: f64,
    ray: Ray64,
}

/// A crossing of an offset ray.
#[derive(Clone, Copy, Debug)]
pub(super) struct RayCrossing {
    pub curve: u32,
    piece: u32,
    /// The distance along the offset ray.
    pub distance: f64,
    pub enters: bool,
    /// Whether the whole piece lies between the offset rays, so that this is one of its ends.
    pub is_tip: bool,
    /// The cosine between the offset ray and the normal, without sign.
    pub cosine: f64,
    /// The distance of the first event in this one's group of coincident or tangent surfaces.
    group: f64,
    /// The curvature, negated for an exit. It orders tangent surfaces along the ray.
    curvature: f64,
    key: f64,
}

pub(super) type Events = SmallVec<[RayCrossing; 96]>;

/// For each piece that is solid somewhere on an offset ray, its number and its intervals.
pub(crate) type Pieces = SmallVec<[(u32, Range<usize>); 32]>;

impl NearbyCurves {
    pub fn new(ray: &Ray64, tol: f64) -> Self {
        let curves = SmallVec::new();
        let pieces = SmallVec::new();
        Self { curves, pieces, line: ray.line, tol, rel_tol: ray.rel_tol, ray: *ray }
    }

    /// Adds a curve of the piece that is being listed.
    pub fn push(&mut self, curve: Curve) {
        self.curves.push(curve);
    }

    /// Ends the list of a piece's curves, which must hold all that the window's offset rays can meet.
    pub fn close_piece(&mut self, piece: u32, tag: Option<Tag>, window: Window) {
        let start = self.pieces.last().map_or(0, |(_, curves, _)| curves.end);
        let curves = &mut self.curves[start..];
        curves.iter_mut().for_each(|curve| curve.tag = tag.unwrap_or(curve.tag));
        // The index lists curves in an order of its own, and long ones twice.
        curves.stable_sort_by(Curve::order);
        let mut end = start;
        for at in start..self.curves.len() {
            if end == start || self.curves[at] != self.curves[end - 1] {
                self.curves[end] = self.curves[at];
                end += 1;
            }
        }
        self.curves.truncate(end);
        self.pieces.push((piece, start..end, window));
    }

    pub(super) fn sides(&self, curve: &Curve) -> [f64; 2] {
        curve.sides(&self.line, parallel(self.rel_tol))
    }

    /// The offsets of the left offset ray and the right one.
    pub(super) fn offsets(&self) -> [f64; 2] {
        let wanted = VERTEX_CLEARANCE * self.tol;
        let mut room = [[wanted; RAY_OFFSETS.len()]; 2];
        for curve in &self.curves {
            curve.turning_points(&self.line, self.sides(curve), |_, beside| {
                if beside.abs() < MARGIN * self.tol {
                    for (room, offset) in
                        room[usize::from(beside < 0.0)].iter_mut().zip(RAY_OFFSETS)
                    {
                        *room = min(*room, (beside.abs() - offset * self.tol).abs());
                    }
                }
            });
        }
        let [left, right] = room.map(|room| {
            RAY_OFFSETS[(1..RAY_OFFSETS.len())
                .fold(0, |best, at| if room[at] > room[best] { at } else { best })]
        });
        [left * self.tol, -right * self.tol]
    }

    /// The crossings of the offset ray at `offset`, piece by piece and in order.
    pub(super) fn events(&self, offset: f64, offsets: [f64; 2]) -> Events {
        let mut events = Events::new();
        for (piece, (_, curves, window)) in (0..).zip(&self.pieces) {
            let event =
                |curve: usize, Crossing { distance, enters }, cosine: f64, curvature: f64| {
                    let curve = curve as u32;
                    let is_tip = false;
                    RayCrossing {
                        curve,
                        piece,
                        distance,
                        enters,
                        is_tip,
                        cosine,
                        group: distance,
                        curvature,
                        key: 0.0,
                    }
                };
            let mut offset = offset;
            match self.tips(curves.clone(), offsets) {
                Some(tips) if !self.ray.has_start || tips[0].1.distance > self.tol => {
                    events.extend(tips.map(|(curve, tip)| RayCrossing {
                        is_tip: true,
                        ..event(curve, tip, 1.0, 0.0)
                    }));
                    continue;
                }
                // A ray that starts on the thin piece runs along it. An anchored ray must stay on its own
                // side.
                Some(_) if self.ray.is_anchored() => offset = noise(offset, self.rel_tol),
                _ => {}
            }
            let line = self.offset_ray(offset);
            for (at, curve) in curves.clone().zip(&self.curves[curves.clone()]) {
                curve.cross(&self.line, self.sides(curve), offset, |crossing| {
                    if (window.from..=window.to).contains(&crossing.distance) {
                        let cosine =
                            curve.crossing_normal(&line, crossing).dot(line.direction).abs();
                        let curvature =
                            if crossing.enters { curve.curvature() } else { -curve.curvature() };
                        events.push(event(at, crossing, cosine, curvature));
                    }
                });
            }
        }
        self.rank(&mut events, offset);
        events.stable_sort_by(|p, q| p.piece.cmp(&q.piece).then(p.key.total_cmp(&q.key)));
        events
    }

    fn offset_ray(&self, offset: f64) -> Line {
        Line { origin: self.line.origin + self.line.direction.left() * offset, ..self.line }
    }

    /// The two ends of a piece that slips between the offset rays, such as a wall along the ray.
    fn tips(
        &self,
        curves: Range<usize>,
        [left, right]: [f64; 2],
    ) -> Option<[(usize, Crossing); 2]> {
        let mut tips = [(0, f64::INFINITY), (0, f64::NEG_INFINITY)];
        // A piece lies wholly between the rays only if its curves form closed loops. The XOR of the hashes of their
        // ends is zero when each vertex appears twice.
        let mut is_between = !curves.is_empty();
        let mut unmatched_ends = 0_u64;
        for at in curves {
            let curve = &self.curves[at];
            curve.turning_points(&self.line, self.sides(curve), |along, beside| {
                is_between &= beside <= left && beside > right;
                if along < tips[0].1 {
                    tips[0] = (at, along);
                }
                if along > tips[1].1 {
                    tips[1] = (at, along);
                }
            });
            if !is_between || curve.is_concave() {
                return None;
            }
            let bits = |end: Xy| (end.x + 0.0).to_bits() ^ (end.y + 0.0).to_bits().rotate_left(29);
            unmatched_ends ^= if curve.is_wall() { 0 } else { bits(curve.a) ^ bits(curve.b) };
        }
        let tip = |(at, distance), enters| (at, Crossing { distance, enters });
        (is_between && unmatched_ends == 0).then(|| [tip(tips[0], true), tip(tips[1], false)])
    }

    /// Gives each event its key. Surfaces of different pieces that coincide get the same key, and
    /// those that are tangent are ordered by curvature, so the tip of a cusp stays solid.
    fn rank(&self, events: &mut Events, offset: f64) {
        let tie = |p: &RayCrossing, q: &RayCrossing| {
            (!p.enters && p.is_tip, p.curve).cmp(&(!q.enters && q.is_tip, q.curve))
        };
        events.stable_sort_by(|p, q| {
            p.distance
                .total_cmp(&q.distance)
                .then(tie(p, q))
                .then(p.curvature.total_cmp(&q.curvature))
        });
        let line = self.offset_ray(offset);
        let mut is_grouped: SmallVec<[bool; 96]> =
            events.iter().map(|event| event.is_tip).collect();
        for first in 0..events.len() {
            let leader = events[first];
            if is_grouped[first] {
                continue;
            }
            for (event, is_grouped) in events.iter_mut().zip(&mut is_grouped).skip(first + 1) {
                if (event.distance - leader.distance) * leader.cosine > 2.0 * self.tol {
                    break;
                }
                let curve = &self.curves[leader.curve as usize];
                if !*is_grouped
                    && curve.height(line.at(event.distance)).abs() <= self.tol
                    && (self.coincide(&leader, event) || self.are_tangent(&leader, event))
                {
                    event.group = leader.group;
                    *is_grouped = true;
                }
            }
        }
        events.stable_sort_by(|p, q| {
            p.group.total_cmp(&q.group).then(p.curvature.total_cmp(&q.curvature)).then(tie(p, q))
        });
        for at in 1..events.len() {
            let before = events[at - 1];
            let event = events[at];
            let is_same = before.group == event.group && self.coincide(&before, &event);
            events[at].key = before.key + if is_same { 0.0 } else { 1.0 };
        }
    }

    fn coincide(&self, p: &RayCrossing, q: &RayCrossing) -> bool {
        let first = &self.curves[p.curve as usize];
        let second = &self.curves[q.curve as usize];
        p.piece != q.piece
            && !(p.is_tip || q.is_tip)
            && p.curvature * q.curvature >= 0.0
            && first.shares_carrier(second, self.tol, self.rel_tol)
    }

    fn are_tangent(&self, p: &RayCrossing, q: &RayCrossing) -> bool {
        let first = &self.curves[p.curve as usize];
        let second = &self.curves[q.curve as usize];
        // Of a circle's two crossings, only the one on the other event's side goes with it.
        let is_beside = |curve: &Curve, own: &RayCrossing, other: &RayCrossing| {
            own.curvature * (other.distance - self.line.along(curve.center())) <= 0.0
        };
        is_beside(first, p, q)
            && is_beside(second, q, p)
            && matches!(first.meet(second, self.tol, 1.0), Meeting::Tangent(_))
    }

    /// Turns events into each piece's intervals. `contains` tells whether a piece holds a point.
    pub(super) fn intervals(
        &self,
        events: &Events,
        offset: f64,
        contains: &dyn Fn(u32, Xy) -> bool,
        intervals: &mut Intervals,
    ) -> Pieces {
        let mut pieces = Pieces::new();
        let mut next = 0;
        for (at, (piece, curves, window)) in (0..).zip(&self.pieces) {
            let first = next;
            next += events[first..].iter().take_while(|event| event.piece == at).count();
            let own = &events[first..next];
            let start = intervals.len();
            let is_wall = curves.len() == 1 && self.curves[curves.start].is_wall();
            let is_thin = is_wall || own.first().is_some_and(|event| event.is_tip);
            let mark =
                |at: usize, shift: f64| IntervalEnd::new(own[at].key + shift, (first + at) as u32);
            if !is_thin {
                // Trust parity rather than `enters`: that keeps a thin part whose sides rounding has swapped.
                let mut open = self
                    .starts_solid(own, offset, window, |point| contains(*piece, point))
                    .then_some(Interval::ALL.min);
                for (at, event) in own.iter().enumerate() {
                    match open.take() {
                        Some(min) if min.key < event.key => {
                            intervals.push(Interval { min, max: mark(at, 0.0) })
                        }
                        Some(_) => {}
                        None => open = Some(mark(at, 0.0)),
                    }
                }
                if let Some(min) = open {
                    intervals.push(Interval { min, ..Interval::ALL });
                }
            } else if !own.is_empty() {
                // Give a thin piece some width, so that the tables keep it, but less than the gap between
                // keys.
                intervals.push(Interval { min: mark(0, -0.25), max: mark(own.len() - 1, 0.25) });
            }
            if intervals.len() > start {
                pieces.push((*piece, start..intervals.len()));
            }
        }
        pieces
    }

    /// Whether a piece is solid before the first of its events.
    fn starts_solid(
        &self,
        events: &[RayCrossing],
        offset: f64,
        window: &Window,
        contains: impl Fn(Xy) -> bool,
    ) -> bool {
        let distance = |at: usize| events.get(at).map_or(window.to, |event| event.distance);
        let before = |at: usize| if at == 0 { window.from } else { distance(at - 1) };
        // A crossing that is clear of its neighbours can be believed.
        for (at, event) in events.iter().enumerate() {
            let room = min(event.distance - before(at), distance(at + 1) - event.distance);
            if room * event.cosine > MARGIN * self.tol {
                return event.enters == (at % 2 == 1);
            }
        }
        // Otherwise test a point in the widest gap, close enough to the origin that a nearly parallel edge
        // has not drifted across the offset ray.
        let near = |distance: f64| {
            clamp(distance, -0.5 * self.tol / self.rel_tol, 0.5 * self.tol / self.rel_tol)
        };
        let width = |at: usize| max(near(distance(at)) - near(before(at)), 0.0);
        let widest =
            (1..=events.len()).fold(0, |best, at| if width(at) > width(best) { at } else { best });
        let middle = 0.5 * (near(before(widest)) + near(distance(widest)));
        contains(self.offset_ray(offset).at(middle)) == (widest % 2 == 0)
    }
}
