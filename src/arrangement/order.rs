//! Which of two edges is above the other, and where that changes.
//!
//! Edges are compared where they are furthest apart before they next meet, and never by their tangents.
//! So an order can be wrong only for edges that are within the snap distance all the way.

use super::monotone::Monotone;
use super::{Input, NONE};
use crate::edge::{Curve, Kind};
use crate::math::Xy;
use crate::math::float::{clamp, half_chord, max, min, sqrt};
use crate::math::tolerance::{MARGIN, noise, parallel};

/// The vertical order of two edges, from the later of their starts onward.
pub(super) struct EdgeOrder {
    /// How far the second is above the first, until they meet or one ends.
    pub gap: f64,
    pub meeting: Option<Xy>,
}

/// Whether two endless lines with these normals count as parallel at their ends toward [`Xy::ASKEW`]. Two that head
/// to either side of it do not, as their true order decides the winding number in that direction.
pub(super) fn are_parallel_askew(first: Xy, second: Xy, rel_tol: f64) -> bool {
    let sides = first.perturbed_dot(Xy::ASKEW) * second.perturbed_dot(Xy::ASKEW);
    first.cross(second).abs() <= parallel(rel_tol) && sides * first.dot(second) > 0.0
}

impl Monotone {
    /// The signed distance of a point above the edge. The point's sweep key must be in the edge's range.
    #[inline(always)]
    pub fn height(&self, point: Xy) -> f64 {
        // A point may be near the carrier of a steep edge, and yet far past its end.
        let [low, high] = self.span();
        let up = point.dot(self.axis.up());
        let past_end = up - clamp(up, low, high);
        let height = self.height_over_carrier(point);
        if past_end.abs() > height.abs() { past_end } else { height }
    }

    /// The edge's extent across the sweep direction.
    #[inline(always)]
    pub fn span(&self) -> [f64; 2] {
        if self.from.is_far() | (self.end == NONE) {
            return [f64::NEG_INFINITY, f64::INFINITY];
        }
        let [from, to] = [self.from, self.to].map(|end| end.dot(self.axis.up()));
        let has_top = self.is_arc
            && self.axis.key(self.from) < self.axis.key(self.center())
            && self.axis.key(self.center()) < self.axis.key(self.to);
        let top =
            if has_top { self.center().dot(self.axis.up()) + self.signed_radius() } else { to };
        [min(min(from, to), top), max(max(from, to), top)]
    }

    #[inline(always)]
    fn height_over_carrier(&self, point: Xy) -> f64 {
        if !self.is_arc {
            return self.normal().dot(point) - self.offset();
        }
        let spoke = point - self.center();
        let half = 1f64.copysign(self.signed_radius());
        if spoke.dot(self.axis.up()) * half >= 0.0 {
            return spoke.length() * half - self.signed_radius();
        }
        // The point faces the other half of the circle, so the nearest point of this half is an extreme.
        let along = spoke.dot(self.axis.along).abs() - self.signed_radius().abs();
        let up = spoke.dot(self.axis.up());
        -half * sqrt(along * along + up * up)
    }

    /// The sine of the edge's angle to the sweep direction, at `from`.
    pub fn slope(&self) -> f64 {
        let normal = if self.is_arc {
            (self.from - self.center()) / self.signed_radius()
        } else {
            self.normal()
        };
        -self.axis.key(normal)
    }

    /// A point on the carrier between `a` and `b`. `scale` is the size of the world.
    pub fn middle(&self, [a, b]: [Xy; 2], scale: f64) -> Xy {
        if self.is_arc {
            // The chord of a short arc that has been bent may point anywhere.
            let from = a - self.center();
            let to = b - self.center();
            let outward =
                if from.dot(to) > 0.0 { from + to } else { (b - a).left() * self.signed_radius() };
            return self.center() + outward.unit_or(self.axis.up()) * self.signed_radius().abs();
        }
        let line = Curve {
            a,
            b,
            center_or_normal: -self.normal(),
            radius_or_offset: -self.offset(),
            kind: Kind::Line,
            tag: Default::default(),
        };
        line.foot(line.inner_point(scale))
    }

    /// Whether the two edges coincide from their start to `to`.
    pub fn coincides(&self, other: &Self, to: Xy, input: &Input<'_>) -> bool {
        let is_endless = self.from.is_far() || to.is_far();
        let scale = input.snap / input.rel_tol;
        let lies_on = |edge: &Self, other: &Self, reach: f64| {
            other.height_over_carrier(edge.middle([edge.from, to], scale)).abs() <= reach
        };
        if is_endless {
            let is_same_start =
                self.from == other.from || self.from.is_far() && other.from.is_far();
            return is_same_start
                && self.is_parallel(other, self.from.is_far(), input)
                && lies_on(self, other, input.snap);
        }
        self.from == other.from
            && (!(self.is_arc | other.is_arc)
                || lies_on(self, other, input.snap)
                || self.from.is_within(2.0 * input.snap, to))
    }

    /// Whether two endless lines count as parallel, ahead or behind. [`Xy::ASKEW`] is behind every sweep.
    fn is_parallel(&self, other: &Self, is_behind: bool, input: &Input<'_>) -> bool {
        if is_behind {
            are_parallel_askew(self.normal(), other.normal(), input.rel_tol)
        } else {
            self.normal().cross(other.normal()).abs() <= parallel(input.rel_tol)
        }
    }

    /// How far another endless line is above this one at infinity: ahead for 1, and behind for −1.
    pub fn gap_at_infinity(&self, other: &Self, way: f64, input: &Input<'_>) -> f64 {
        if self.is_parallel(other, way < 0.0, input) {
            self.height_over_carrier(other.middle([other.from, other.to], 0.0))
        } else {
            f64::INFINITY.copysign(way * self.normal().cross(other.normal()))
        }
    }

    /// How far `other` is above this edge, where the first of the two ends.
    #[inline(always)]
    fn gap_at_end(&self, other: &Self, input: &Input<'_>) -> f64 {
        match self.end.cmp(&other.end) {
            core::cmp::Ordering::Less => -other.height(self.to),
            core::cmp::Ordering::Greater => self.height(other.to),
            _ if self.end == NONE => self.gap_at_infinity(other, 1.0, input),
            _ => 0.0,
        }
    }

    /// Two lines cross at most once, so their order at the end is enough, and `meeting` is `None`.
    #[inline(always)]
    pub fn order(&self, other: &Self, input: &Input<'_>) -> EdgeOrder {
        if !(self.is_arc | other.is_arc) {
            return EdgeOrder { gap: self.gap_at_end(other, input), meeting: None };
        }
        // Compute in a canonical order, so that swapping the arguments exactly negates the gap.
        let rank = |edge: &Self| {
            (
                !edge.is_arc,
                edge.radius_or_offset.abs(),
                edge.source,
                edge.radius_or_offset,
                edge.end,
            )
        };
        if rank(self) <= rank(other) {
            self.order_of_arc(other, input)
        } else {
            let order = other.order_of_arc(self, input);
            EdgeOrder { gap: -order.gap, ..order }
        }
    }

    fn order_of_arc(&self, other: &Self, input: &Input<'_>) -> EdgeOrder {
        let start = max(self.axis.key(self.from), self.axis.key(other.from));
        let mut end = min(self.axis.key(self.to), self.axis.key(other.to));
        let mut meeting = None;
        // Old curves do not cross each other.
        if (self.is_new | other.is_new) && self.source != other.source {
            for point in
                input.curve(self.source).meet(input.curve(other.source), input.snap, 0.0).points()
            {
                let is_ahead =
                    |edge: &Self| edge.leads_to(point) && !point.is_within(input.snap, edge.from);
                // Near a circle's extreme, distinct points may have the same sweep key.
                let key = self.axis.key(point);
                let is_in_time = key < end
                    || key <= end + input.snap
                        && self.ends_after(point, input.snap)
                        && other.ends_after(point, input.snap);
                if key >= start - input.snap && is_in_time && is_ahead(self) && is_ahead(other) {
                    end = self.axis.key(point);
                    meeting = Some(point);
                }
            }
        }
        let along = start.midpoint(end) - self.axis.key(self.center());
        let middle = self.center()
            + self.axis.along * along
            + self.axis.up()
                * half_chord(self.signed_radius().abs(), along).copysign(self.signed_radius());
        // Near a circle's extreme the shared range of keys may be too short to sample at its middle. If an end
        // has snapped, the circle may pass through that range well past the end.
        let is_on_edge = self.leads_to(middle) && self.ends_after(middle, 0.0);
        if end - start <= noise(input.snap, input.rel_tol) || !is_on_edge {
            let gap = if meeting.is_none() {
                self.gap_at_end(other, input)
            } else if self.axis.key(self.from) == start {
                -other.height(self.from)
            } else {
                self.height(other.from)
            };
            return EdgeOrder { gap, meeting };
        }
        let midway = -other.height(middle);
        let at_end = if meeting.is_some() { 0.0 } else { self.gap_at_end(other, input) };
        EdgeOrder { gap: if at_end.abs() > midway.abs() { at_end } else { midway }, meeting }
    }

    /// Whether a point on the carrier lies ahead of `from`.
    fn leads_to(&self, point: Xy) -> bool {
        if !self.is_arc {
            return (self.to - self.from).dot(point - self.from) > 0.0;
        }
        let spoke = point - self.center();
        spoke.dot(self.axis.up()) * self.signed_radius() >= 0.0
            && spoke.cross(self.from - self.center()) * self.signed_radius() > 0.0
    }

    /// Whether a point on the carrier lies before `to`, by more than `distance`.
    fn ends_after(&self, point: Xy, distance: f64) -> bool {
        let left = if self.is_arc {
            (self.to - self.center()).cross(point - self.center()) * self.signed_radius()
        } else {
            (self.to - self.from).dot(self.to - point)
        };
        left > 0.0 && !point.is_within(distance, self.to)
    }

    /// Where two edges that are out of order swap. Two lines swap at their intersection. With an arc, the
    /// swap is near the start or end of one of the edges.
    pub fn crossing_point(&self, other: &Self, input: &Input<'_>) -> Xy {
        let [later, earlier] = if self.axis.key(self.from) > self.axis.key(other.from) {
            [self, other]
        } else {
            [other, self]
        };
        let first = if self.end < other.end { self } else { other };
        let is_ahead = |point: &Xy| {
            self.leads_to(*point)
                && other.leads_to(*point)
                && self.axis.key(*point) >= self.axis.key(later.from) - input.snap
        };
        let lines = (!(self.is_arc | other.is_arc))
            .then(|| input.curve(self.source).meet(input.curve(other.source), 0.0, 0.0));
        if let Some(point) = lines.and_then(|meeting| meeting.points().find(is_ahead)) {
            // A snapped end is off its carrier, so the carriers may cross beyond it. The edges then cross at
            // that end.
            return if (first.to - first.from).dot(first.to - point) > 0.0 {
                point
            } else {
                first.to
            };
        }
        // Prefer the later start, unless it is clear of one of the edges.
        let miss = |point: &Xy| {
            max(max(self.height(*point).abs(), other.height(*point).abs()), MARGIN * input.snap)
        };
        // The earlier start may be another crossing of the two, which the sweep has left behind.
        let now = self.axis.key(later.from) - MARGIN * MARGIN * input.snap;
        let places = [later.from, first.to, earlier.from]
            .into_iter()
            .filter(|place| !place.is_far() && self.axis.key(*place) >= now);
        places.min_by(|p, q| miss(p).total_cmp(&miss(q))).unwrap_or(later.from)
    }
}
