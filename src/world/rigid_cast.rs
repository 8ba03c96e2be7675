//! Casts in which something turns, or is not convex.
//!
//! Whether two solids overlap can change only when two of their curves begin or cease to touch. So
//! the times of those events are found, and the solids are tested for overlap in between. A touch
//! that leads to no overlap is free, as it is for any mover.

use super::points::overlap_at;
use super::{CastHit, Hit64, ShapeQuery};
use crate::collide::slop::{CORNER_DEPTH, MOVING_OVERLAP_DEPTH};
use crate::collide::{FeaturePair, Touching};
use crate::edge::Curve;
use crate::index::Proxy;
use crate::math::float::{ceil, max, min};
use crate::math::tolerance::{MARGIN, ROUNDING};
use crate::math::{Motion, RelativeMotion, StableSort, Xy};
use crate::ray::Surface;
use crate::scene::Placed;
use core::f64::consts::FRAC_PI_4;
use smallvec::SmallVec;

/// A time, and how two solids touch then.
pub(super) type TimeOfImpact = (f64, Touching);

/// A cast is searched in parts of at most an eighth of a turn, and of about the mover's size. This caps the
/// number of parts due to the translation.
const MAX_STRAIGHT_PARTS: f64 = 64.0;

/// The fractions of the time between two events at which overlap is tested. A simple fraction could fall on a
/// mere touch. A thin mover is deep only halfway through a wall, which from a tangent start is near the
/// second sample.
const SAMPLE_FRACTIONS: [f64; 2] = [0.381_966, 0.723_607];

/// Tests whether the mover is too deep in a body. The mover stays at its start, and the body is moved
/// instead.
type Test<'a> = &'a dyn Fn(&Placed<'_>) -> bool;

/// Tests whether a contact's normal at a time faces the mover. A two-sided wall offers both of its normals.
type SideTest<'a> = &'a dyn Fn(f64, &Touching) -> bool;

/// A mover, as its boundary at time zero, against one body.
pub(super) struct RigidCast<'a> {
    pub curves: &'a [Curve],
    pub body: &'a Placed<'a>,
    /// The mover's motion relative to the body.
    pub motion: RelativeMotion,
    pub tol: f64,
    pub is_on_our_side: SideTest<'a>,
}

impl RigidCast<'_> {
    /// When and how the mover is stopped, within a duration. It gives up after the time `limit`.
    pub fn first_hit(
        &self,
        duration: f64,
        limit: f64,
        is_too_deep: Test<'_>,
    ) -> Option<TimeOfImpact> {
        let is_too_deep = |time: f64| is_too_deep(&self.body_at(time));
        for span in self.parts(duration).take_while(|span| span[0] <= limit) {
            let mut from = span[0];
            let events = self.events(span);
            for (at, &to) in events.iter().enumerate() {
                let samples = SAMPLE_FRACTIONS.map(|share| from + share * (to - from));
                if let Some(deep) =
                    samples.into_iter().chain([to]).find(|&sample| is_too_deep(sample))
                {
                    let earlier = events[..at].iter().rev().copied().chain([span[0]]);
                    return Some(
                        self.backed_up(self.hit_between(from, deep, &is_too_deep), earlier),
                    );
                }
                from = to;
            }
        }
        None
    }

    /// The first contact that closes and passes a test, wherever else the mover is by then. This finds the next
    /// surface of a body whose first has been refused.
    pub fn first_admitted(
        &self,
        [duration, limit]: [f64; 2],
        admits: &dyn Fn(&TimeOfImpact) -> bool,
    ) -> Option<TimeOfImpact> {
        let spans = self.parts(duration).take_while(|span| span[0] <= limit);
        spans.flat_map(|span| [span[0]].into_iter().chain(self.events(span))).find_map(|time| {
            let counts = |touch: &Touching| {
                touch.closing * duration > MARGIN * self.tol && admits(&(time, *touch))
            };
            Some((time, self.touching_among(time, &counts)?))
        })
    }

    /// The first time before `limit` at which a mover that starts overlapping no longer does.
    pub fn first_clear(&self, limit: f64, overlaps: Test<'_>) -> Option<f64> {
        // Most overlaps clear early, so the parts start short, and double.
        let mut from = 0.0;
        let mut to = self.size() / MAX_STRAIGHT_PARTS;
        while from < limit {
            // A part's end would not do: a cusp may be too thin to overlap there, and yet not be out.
            let times = self.touch_times([from, min(to, limit)]).unwrap_or_default();
            if let Some(time) = times.into_iter().find(|&time| !overlaps(&self.body_at(time))) {
                return Some(time).filter(|&time| time < limit);
            }
            from = to;
            to *= 2.0;
        }
        None
    }

    fn body_at(&self, time: f64) -> Placed<'_> {
        self.body.moved(&self.motion.inverse().transform(time))
    }

    fn size(&self) -> f64 {
        max(2.0 * Curve::bounds_of(self.curves).half().length(), self.tol)
    }

    fn parts(&self, duration: f64) -> impl Iterator<Item = [f64; 2]> {
        let Motion { velocity, spin, .. } = self.motion.motion;
        let straight = min(velocity.length() * duration / self.size(), MAX_STRAIGHT_PARTS);
        let count = max(ceil(max(straight, spin.abs() * duration / FRAC_PI_4)), 1.0);
        (0..count as u32).map(move |at| [at, at + 1].map(|end| duration * (f64::from(end) / count)))
    }

    /// Visits the features that may touch within a span of time. Returns whether any curves are near.
    fn features(&self, span: [f64; 2], visit: &mut dyn FnMut(&FeaturePair<'_>)) -> bool {
        let [first, last] = span.map(|time| self.motion.transform(time));
        let mut are_near = false;
        for ours in self.curves {
            let proxy = Proxy::of_curve(ours);
            let center = proxy.center;
            let stray = 0.125
                * self.motion.acceleration(center, span)
                * (span[1] - span[0])
                * (span[1] - span[0]);
            let reach = proxy.bounding_radius() + stray + MARGIN * self.tol;
            self.body.curves_meeting(
                &Proxy::capsule(first.point(center), last.point(center), reach),
                |theirs| {
                    FeaturePair::each([ours, theirs], self.motion, self.tol, visit);
                    are_near = true;
                },
            );
        }
        are_near
    }

    /// The times within a span at which features touch, in order. `None` if no curves come near.
    fn touch_times(&self, span: [f64; 2]) -> Option<SmallVec<[f64; 32]>> {
        let mut times = SmallVec::new();
        let are_near =
            self.features(span, &mut |pair| pair.events(span, &mut |time| times.push(time)));
        times.stable_sort_by(f64::total_cmp);
        times.dedup();
        are_near.then_some(times)
    }

    /// The touches of a span in order, and then its end. There are none if no curves come near.
    fn events(&self, span: [f64; 2]) -> SmallVec<[f64; 32]> {
        let Some(mut times) = self.touch_times(span) else { return SmallVec::new() };
        if times.last() != Some(&span[1]) {
            times.push(span[1]);
        }
        times
    }

    /// The contact by which the mover goes in, between a time when it is free and one when it is not.
    fn hit_between(
        &self,
        mut free: f64,
        mut deep: f64,
        is_too_deep: &dyn Fn(f64) -> bool,
    ) -> TimeOfImpact {
        let is_closing = |touch: &Touching| touch.closing * (deep - free) > ROUNDING * self.tol;
        if let Some(touching) = self.touching(free).filter(is_closing) {
            return (free, touching);
        }
        // The mover was sliding, and sank in as the surfaces curved: bisect for the time. If it is already
        // too deep at `free`, there is nothing to bisect.
        if is_too_deep(free) {
            deep = free;
        }
        let finest = deep * f64::EPSILON;
        while deep - free > max(deep * self.body.rel_tol, finest) {
            let middle = free.midpoint(deep);
            if is_too_deep(middle) {
                deep = middle;
            } else {
                free = middle;
            }
        }
        let touching = self.touching(free).unwrap_or_else(|| {
            // Endless sides have no features.
            let center = self.curves.first().map_or(Xy::ZERO, Curve::midpoint);
            let Hit64 { surface, arrival, .. } =
                overlap_at(self.body, self.motion.transform(free).point(center));
            Touching {
                point: arrival.position(),
                normal: surface.normal,
                tag: surface.tag,
                gap: 0.0,
                closing: 0.0,
                is_on_face: false,
            }
        });
        (free, touching)
    }

    /// Other events may pass while a contact deepens. Steps back through them to the contact's first touch.
    fn backed_up(
        &self,
        mut impact: TimeOfImpact,
        earlier: impl Iterator<Item = f64>,
    ) -> TimeOfImpact {
        let touch = ROUNDING * self.tol;
        for time in earlier {
            let (now, contact) = impact;
            let has_led_here = |earlier: &Touching| {
                earlier.gap <= touch
                    && earlier.closing > 0.5 * contact.closing.abs()
                    && earlier.closing * (now - time) > touch
            };
            if contact.gap >= -touch {
                break;
            }
            if let Some(touching) = self.touching(time).filter(has_led_here) {
                impact = (time, touching);
            }
        }
        impact
    }

    /// Of the places that touch at a time, the one that closes fastest. One on a face comes first.
    fn touching(&self, time: f64) -> Option<Touching> {
        self.touching_among(time, &|_| true)
    }

    fn touching_among(&self, time: f64, counts: &dyn Fn(&Touching) -> bool) -> Option<Touching> {
        let mut best = None::<Touching>;
        let mut on_face = None::<Touching>;
        let rank = |touch: &Touching| {
            (touch.closing, touch.normal.to_array(), touch.point.to_array(), touch.tag)
        };
        self.features([time; 2], &mut |pair| {
            let touching = pair
                .touching(time)
                .filter(|touch| (self.is_on_our_side)(time, touch) && counts(touch));
            let Some(touching) = touching else { return };
            let kept = if touching.is_on_face { &mut on_face } else { &mut best };
            if kept.is_none_or(|kept| rank(&touching) > rank(&kept)) {
                *kept = Some(touching);
            }
        });
        // A face that is only slid along must not hide a corner that is run into.
        on_face.filter(|face| best.is_none_or(|best| face.closing > best.closing / 64.0)).or(best)
    }
}

impl ShapeQuery<'_> {
    /// The time of impact of the shape with a body. `motion` is relative to the body.
    pub(super) fn cast_rigid(
        &self,
        body: &Placed<'_>,
        position: Xy,
        motion: RelativeMotion,
        [duration, limit]: [f64; 2],
        admits: &dyn Fn(&TimeOfImpact) -> bool,
    ) -> Option<TimeOfImpact> {
        // The filter is asked about the contact, and not about the body in poses that it never has.
        let solid = body.all_solid();
        let whole = self.alone(&solid);
        let solid_parts = ShapeQuery { one_way: self.one_way, ..self.alone(body) };
        let inset = self.inset(body, 0.0);
        let center = position + self.shape.center;
        let cast = RigidCast {
            curves: &self.shape.curves(position, inset.radius),
            body: &solid,
            motion,
            tol: inset.slop,
            is_on_our_side: &|time, touch| {
                touch.normal.dot(motion.transform(time).point(center) - touch.point) > 0.0
            },
        };
        let first_hit = |query: &ShapeQuery<'_>| {
            let is_clear = !query.overlaps(&solid, position, MOVING_OVERLAP_DEPTH);
            let is_too_deep = |body: &Placed<'_>| query.overlaps(body, position, CORNER_DEPTH);
            if is_clear { cast.first_hit(duration, limit, &is_too_deep) } else { None }
        };
        // Past a one-way surface that lets it in, the shape may meet a solid one of the same body.
        let stops = |(time, touch): &TimeOfImpact| {
            let back = motion.transform(*time).inverse();
            let surface = Surface::new(0.0, back.direction(touch.normal), touch.tag, inset.slop);
            let contact = Hit64::at(back.point(touch.point), -surface.normal, surface, body);
            solid_parts.is_stopped(&body.moved(&back), &CastHit { contact, edge: None })
        };
        let has_solid_parts = self.one_way.is_some() && body.one_way.is_none();
        let mut first = first_hit(&whole).filter(stops);
        if first.is_none() && has_solid_parts {
            first = first_hit(&solid_parts);
        }
        let is_refused = match &first {
            Some(impact) => !admits(impact),
            None => {
                self.world.filter.is_some()
                    && whole.overlaps(&solid, position, MOVING_OVERLAP_DEPTH)
            }
        };
        if is_refused {
            return cast
                .first_admitted([duration, limit], &|impact| stops(impact) && admits(impact));
        }
        first
    }
}
