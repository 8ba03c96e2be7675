//! The ends of an offset ray's spans, moved onto the ray and judged against its start and its length.

use super::offset_ray::{Events, RayCrossing};
use super::{Interval, IntervalEnd, NearbyCurves};
use crate::edge::{Crossing, Curve};
use crate::math::Xy;
use crate::math::tolerance::{MARGIN, NOISE, noise};
use crate::ray::{Ray64, Tag};

/// Hits count up to this many tolerances past a ray's end. That exceeds the one tolerance ignored at its
/// start, so a bullet cannot tunnel through a wall between two steps.
const RAY_END: f64 = MARGIN / 2.0;

/// One end of a span of an offset ray, moved onto the ray.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpanEnd {
    pub distance: f64,
    pub normal: Xy,
    pub tag: Tag,
    pub aside: f64,
    /// How far the point that is touched is from the origin. It is more than the distance if the curve ends
    /// before it gets to the ray.
    pub range: f64,
    /// Whether the surface passes the ray's origin.
    pub at_start: bool,
    /// Whether the ray has yet to cross it.
    pub is_ahead: bool,
    /// Whether the ray is long enough to reach the surface.
    pub is_reached: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OffsetSpan {
    pub min: SpanEnd,
    pub max: SpanEnd,
}

impl NearbyCurves {
    pub(super) fn span(
        &self,
        interval: &Interval,
        events: &[Events; 2],
        side: usize,
        ray: &Ray64,
    ) -> OffsetSpan {
        let mut min = self.end(interval.min, true, events, side, ray);
        let mut max = self.end(interval.max, false, events, side, ray);
        // The offset ray cuts a tip that stops short of the ray. The steeper side tells where it is.
        if min.distance > max.distance {
            let cosine = |end: &SpanEnd| end.normal.dot(self.line.direction).abs();
            if cosine(&min) >= cosine(&max) {
                max = SpanEnd {
                    normal: max.normal,
                    tag: max.tag,
                    is_ahead: min.is_ahead && !min.at_start,
                    ..min
                };
            } else {
                min = SpanEnd { normal: min.normal, tag: min.tag, ..max };
            }
        }
        OffsetSpan { min, max }
    }

    fn end(
        &self,
        mark: IntervalEnd,
        enters: bool,
        events: &[Events; 2],
        side: usize,
        ray: &Ray64,
    ) -> SpanEnd {
        let line = &self.line;
        let tol = self.tol;
        let Some(event) = events[side].get(mark.surface as usize) else {
            let distance = mark.key;
            let normal = Xy::X;
            let tag = Tag::default();
            return SpanEnd {
                distance,
                normal,
                tag,
                aside: 0.0,
                range: f64::INFINITY,
                at_start: false,
                is_ahead: !enters,
                is_reached: false,
            };
        };
        let curve = &self.curves[event.curve as usize];
        let (distance, normal) = if event.is_tip {
            (event.distance, -line.direction)
        } else {
            let distance = self.onto_ray(event, events);
            (distance, curve.crossing_normal(line, Crossing { distance, enters: event.enters }))
        };
        // Flip the normal if this end has the opposite sense to the crossing. A tip's normal is that of an entry.
        let normal = if (event.enters || event.is_tip) == enters { normal } else { -normal };

        // A surface passes the origin if the curve does, and this crossing is not far round a circle.
        let (within, max_deviation) = if ray.is_anchored() { (MARGIN, NOISE) } else { (1.0, 8.0) };
        let is_straight = distance * distance * curve.curvature().abs() <= max_deviation * tol;
        let at_start = !event.is_tip && is_straight && curve.is_within(within * tol, line.origin);
        // An offset ray can cut the end of a wall that the ray itself is moving away from.
        let touched = curve.closest(line.at(distance));
        let sign = if enters { 1.0 } else { -1.0 };
        let is_behind_wall =
            curve.is_wall() && sign * normal.dot(line.origin - touched) < -noise(tol, ray.rel_tol);
        let is_ahead = if at_start {
            // An arc's normal at the origin, turned the way that it is at the crossing.
            let facing = if event.enters == enters { 1.0 } else { -1.0 };
            let normal = if curve.is_arc() {
                curve.normal_at(curve.foot(line.origin)) * facing
            } else {
                normal
            };
            self.lies_ahead(curve, normal, enters, side, ray)
        } else {
            distance > 0.0 && !is_behind_wall
        };
        let touched =
            if at_start && distance <= least_step(ray, tol) { line.origin } else { touched };
        // The next step of a bullet would hit a solid at 0, but it would be past a wall.
        let is_reached = distance <= ray.length + RAY_END * tol
            || curve.is_wall() && curve.is_within(RAY_END * tol, line.at(ray.length));
        SpanEnd {
            distance,
            normal,
            tag: curve.tag,
            aside: line.beside(touched),
            range: (touched - line.origin).length(),
            at_start,
            is_ahead,
            is_reached,
        }
    }

    /// Whether the ray has yet to cross a curve that passes its origin.
    fn lies_ahead(
        &self,
        curve: &Curve,
        normal: Xy,
        enters: bool,
        side: usize,
        ray: &Ray64,
    ) -> bool {
        let origin = self.line.origin;
        // From a vertex, a surface is in the way only if it lies toward the anchor.
        let is_vertex = |end: Xy| end.is_within(4.0 * noise(self.tol, ray.rel_tol), origin);
        let is_aside = ray.is_anchored()
            && side != anchor_side(ray)
            && (is_vertex(curve.a) || is_vertex(curve.b));
        let nearby = ray.anchored_for(curve.curvature(), self.tol);
        !is_aside
            && nearby.has_yet_to_cross(curve.foot(origin) - origin, normal, enters, curve.is_wall())
    }

    /// The distance at which an event's curve meets the ray itself. A side nearly parallel to the ray meets
    /// it far away, so the distance is clamped at any steeper surface that may end the side.
    fn onto_ray(&self, event: &RayCrossing, events: &[Events; 2]) -> f64 {
        let curve = &self.curves[event.curve as usize];
        let distance = curve.reach(&self.line, self.sides(curve), 0.0, event.enters);
        if curve.is_arc()
            || curve.is_wall()
            || (distance - event.distance).abs() <= 4.0 * MARGIN * self.tol
        {
            return distance;
        }
        let steeper = events.iter().flatten().filter(|other| other.cosine > 4.0 * event.cosine);
        steeper.fold(distance, |distance, other| {
            if (other.distance - event.distance) * (distance - other.distance) > 0.0 {
                other.distance
            } else {
                distance
            }
        })
    }
}

/// Hits nearer than this are reported at distance 0. A ray made from a hit has an exact origin, so its
/// threshold is far smaller: deep in a wedge, bouncing without moving would leave it on the wrong side.
pub(super) fn least_step(ray: &Ray64, tol: f64) -> f64 {
    if ray.is_anchored() { 4.0 * noise(tol, ray.rel_tol) } else { tol }
}

/// A ray made from a hit is taken to start on the offset ray nearer its anchor.
pub(super) fn anchor_side(ray: &Ray64) -> usize {
    usize::from(ray.line.direction.cross(ray.anchor) < 0.0)
}
