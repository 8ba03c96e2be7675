//! Casts in which something turns, or is not convex.
//!
//! Whether two solids overlap can change only when two of their curves begin or cease to touch. So
//! the times of those events are found, and the solids are tested for overlap in between. A touch
//! that leads to no overlap is free, as it is for any mover.

use super::overlap::{overlap, tolerance_between};
use super::points::overlap_at;
use super::shape_query::MIN_FACING;
use super::{CastHit, Hit64, ShapeQuery, World};
use crate::collide::slop::{CORNER_DEPTH, OVERLAP_DEPTH};
use crate::collide::{ConvexShape, FeaturePair, Touching};
use crate::csg::Solid;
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
type Impact = (f64, Touching);

/// Is given a body and the time to beat, and returns the impact and its tolerance.
type Cast<'a> = &'a dyn Fn(&Placed<'_>, f64) -> Option<(Impact, f64)>;

/// The most radians of one sweep.
const MAX_TURN: f64 = 1000.0;

/// A cast is searched in parts of an eighth of a turn, or of the mover's size, up to this many.
const MAX_STRAIGHT_PARTS: f64 = 64.0;

/// Where between two events the solids are tested. A simple fraction could fall on a mere touch. A thin mover
/// is deep only halfway through a wall, and from a tangent start it gets there at the second.
const SAMPLES: [f64; 2] = [0.381_966, 0.723_607];

/// Tells whether the mover, which stays where it starts, is too deep in the body moved past it.
type Test<'a> = &'a dyn Fn(&Placed<'_>) -> bool;

/// Tells whether a contact at a time has the normal of the mover's side. A wall offers both of its own.
type Side<'a> = &'a dyn Fn(f64, &Touching) -> bool;

/// A mover, as its boundary at time zero, against one body.
pub(super) struct RigidCast<'a> {
    pub curves: &'a [Curve],
    pub body: &'a Placed<'a>,
    /// That of the mover, as seen from the body.
    pub motion: RelativeMotion,
    pub tol: f64,
    pub is_on_our_side: Side<'a>,
}

impl RigidCast<'_> {
    /// When and how the mover is stopped, within a duration. It gives up after the time `limit`.
    pub fn first_hit(&self, duration: f64, limit: f64, is_too_deep: Test<'_>) -> Option<Impact> {
        let is_too_deep = |time: f64| is_too_deep(&self.body_at(time));
        for span in self.parts(duration).take_while(|span| span[0] <= limit) {
            let mut from = span[0];
            let events = self.events(span);
            for (at, &to) in events.iter().enumerate() {
                let samples = SAMPLES.map(|share| from + share * (to - from));
                if let Some(deep) = samples.into_iter().chain([to]).find(|&it| is_too_deep(it)) {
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

    /// The first time before `limit` at which a mover that starts overlapping no longer does.
    pub fn first_clear(&self, limit: f64, overlaps: Test<'_>) -> Option<f64> {
        // Most are soon clear, so the parts start short, and double.
        let (mut from, mut to) = (0.0, self.size() / MAX_STRAIGHT_PARTS);
        while from < limit {
            let mut events = self.events([from, min(to, limit)]).into_iter();
            if let Some(time) = events.find(|&time| !overlaps(&self.body_at(time))) {
                return Some(time).filter(|&time| time < limit);
            }
            (from, to) = (to, 2.0 * to);
        }
        None
    }

    fn body_at(&self, time: f64) -> Placed<'_> {
        self.body.moved(&self.motion.inverse().frame(time))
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
        let ([first, last], mut are_near) = (span.map(|time| self.motion.frame(time)), false);
        for ours in self.curves {
            let Proxy { center, half, radius, .. } = Proxy::of_curve(ours);
            let stray = 0.125
                * self.motion.acceleration(center, span)
                * (span[1] - span[0])
                * (span[1] - span[0]);
            let reach = half.length() + radius + stray + MARGIN * self.tol;
            self.body.curves_meeting(
                &Proxy::capsule(first.point(center), last.point(center), reach),
                &mut |theirs| {
                    FeaturePair::each([ours, theirs], self.motion, self.tol, visit);
                    are_near = true;
                    true
                },
            );
        }
        are_near
    }

    /// The events of a span in order, and then its end. There are none if no curves come near.
    fn events(&self, span: [f64; 2]) -> SmallVec<[f64; 32]> {
        let mut times = SmallVec::new();
        if self.features(span, &mut |pair| pair.events(span, &mut |time| times.push(time))) {
            times.push(span[1]);
        }
        times.stable_sort_by(f64::total_cmp);
        times.dedup();
        times
    }

    /// The contact by which the mover goes in, between a time when it is free and one when it is not.
    fn hit_between(
        &self,
        mut free: f64,
        mut deep: f64,
        is_too_deep: &dyn Fn(f64) -> bool,
    ) -> Impact {
        let is_closing = |it: &Touching| it.closing * (deep - free) > ROUNDING * self.tol;
        if let Some(touching) = self.touching(free).filter(is_closing) {
            return (free, touching);
        }
        // It was sliding along, and has sunk in as the surfaces curved.
        while free < free.midpoint(deep) && free.midpoint(deep) < deep {
            let middle = free.midpoint(deep);
            *if is_too_deep(middle) { &mut deep } else { &mut free } = middle;
            if deep - free <= deep * self.body.rel_tol {
                break;
            }
        }
        let touching = self.touching(free).unwrap_or_else(|| {
            // Endless sides have no features.
            let center = self.curves.first().map_or(Xy::ZERO, Curve::midpoint);
            let Hit64 { surface, arrival, .. } =
                overlap_at(self.body, self.motion.frame(free).point(center));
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

    /// Other events may pass while a contact sinks in. This goes back through them to its first touch.
    fn backed_up(&self, mut impact: Impact, earlier: impl Iterator<Item = f64>) -> Impact {
        let touch = ROUNDING * self.tol;
        for time in earlier {
            let (now, contact) = impact;
            let has_led_here = |it: &Touching| {
                it.gap <= touch
                    && it.closing > 0.5 * contact.closing.abs()
                    && it.closing * (now - time) > touch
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
        let (mut best, mut on_face) = (None::<Touching>, None::<Touching>);
        let rank = |it: &Touching| (it.closing, it.normal.to_array(), it.point.to_array(), it.tag);
        self.features([time; 2], &mut |pair| {
            let touching = pair.touching(time).filter(|it| (self.is_on_our_side)(time, it));
            let Some(touching) = touching else { return };
            let kept = if touching.is_on_face { &mut on_face } else { &mut best };
            if kept.is_none_or(|it| rank(&touching) > rank(&it)) {
                *kept = Some(touching);
            }
        });
        // A face that is only slid along must not hide a corner that is run into.
        on_face.filter(|it| best.is_none_or(|best| it.closing > best.closing / 64.0)).or(best)
    }
}

impl ShapeQuery<'_> {
    /// When and how a body stops the shape, which moves as seen from it.
    pub(super) fn cast_rigid(
        &self,
        body: &Placed<'_>,
        position: Xy,
        motion: RelativeMotion,
        [duration, limit]: [f64; 2],
    ) -> Option<Impact> {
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
            is_on_our_side: &|time, it| {
                it.normal.dot(motion.frame(time).point(center) - it.point) > 0.0
            },
        };
        let first_hit = |query: &ShapeQuery<'_>| {
            let is_clear = !query.overlaps(&solid, position, 1.5 * OVERLAP_DEPTH);
            let is_too_deep = |body: &Placed<'_>| query.overlaps(body, position, CORNER_DEPTH);
            is_clear.then(|| cast.first_hit(duration, limit, &is_too_deep))?
        };
        // Past a one-way surface that lets it in, the shape may meet a solid one of the same body.
        let stops = |(time, it): &Impact| {
            let back = motion.frame(*time).inverse();
            let surface = Surface::new(0.0, back.direction(it.normal), it.tag, inset.slop);
            let contact = Hit64::at(back.point(it.point), -surface.normal, surface, body);
            solid_parts.is_stopped(&body.moved(&back), &CastHit { contact, edge: None })
        };
        let has_solid_parts = self.one_way.is_some() && body.one_way.is_none();
        first_hit(&whole)
            .filter(stops)
            .or_else(|| has_solid_parts.then(|| first_hit(&solid_parts))?)
    }
}

impl World<'_> {
    /// The first contact of a convex shape that has a motion for one unit of time, or its overlap.
    pub fn sweep_turning(&self, shape: &ConvexShape, from: Xy, motion: Motion) -> Option<Hit64> {
        is_valid(from, &motion).then_some(())?;
        let mut query = ShapeQuery::new(self, shape, from);
        let (overlaps, mut start) = (query.begin(from), from);
        if let Some(&overlap) = overlaps.first() {
            let Some(lifted) = query.lift_thin(from, &overlaps) else { return Some(overlap) };
            start = lifted;
        }
        let motion = Motion { pivot: motion.pivot + (start - from), ..motion };
        let disc =
            Proxy::disc(start + shape.center, shape.outer_radius + 2.0 * MARGIN * query.slop);
        self.first_rigid_hit(&disc, motion, &|body, limit| {
            let hit = query.cast_rigid(body, start, RelativeMotion::of(motion), [1.0, limit]);
            Some((hit?, query.slop_against(body.magnitude())))
        })
    }

    /// The same for any solid.
    pub fn sweep_solid(&self, solid: Solid<'_>, from: Xy, motion: Motion) -> Option<Hit64> {
        (is_valid(from, &motion) && solid.has_boundary()).then_some(())?;
        self.sweep_body(
            &Placed::sole(solid, self.rel_tol).moved(&Motion::straight(from).frame(1.0)),
            motion,
        )
    }

    pub(super) fn sweep_body(&self, mover: &Placed<'_>, motion: Motion) -> Option<Hit64> {
        let sweep_convex = |shape: &ConvexShape| match motion.spin {
            0.0 => self.sweep(shape, Xy::ZERO, motion.velocity),
            _ => self.sweep_turning(shape, Xy::ZERO, motion),
        };
        if let Some(shape) = mover.convex() {
            return sweep_convex(&shape);
        }
        let (proxy, curves, mut inside) =
            (mover.proxy().filter(|it| !it.is_endless())?, mover.all_curves(), None::<Hit64>);
        self.meeting(&proxy, &mut |body| {
            if inside.is_none_or(|it| body.id < it.body)
                && body.one_way.is_none()
                && overlap(body, mover, OVERLAP_DEPTH * tolerance_between(body, mover))
            {
                let hit = overlap_at(body, proxy.center);
                inside = Some(hit).filter(|_| self.admits(|| hit)).or(inside);
            }
            true
        });
        if inside.is_some() {
            return inside;
        }
        let of_area = self.first_rigid_hit(&proxy, motion, &|body, limit| {
            let tol = tolerance_between(body, mover);
            let is_too_deep = |body: &Placed<'_>| overlap(body, mover, CORNER_DEPTH * tol);
            // A step along the wrong normal goes into the wall, and one against it comes out.
            let is_on_our_side = |time: f64, it: &Touching| {
                let is_deep_after = |step: f64| {
                    let body = body.moved(&Motion::straight(it.normal).frame(-step));
                    is_too_deep(&body.moved(&motion.frame(time).inverse()))
                };
                !is_deep_after(2.0 * MARGIN * tol) || is_deep_after(-2.0 * MARGIN * tol)
            };
            if body.one_way.is_some() && is_too_deep(body) {
                return None;
            }
            let motion = RelativeMotion::of(motion);
            let cast =
                RigidCast { curves: &curves, body, motion, tol, is_on_our_side: &is_on_our_side };
            let faces =
                |(_, it): &Impact| body.one_way.is_none_or(|side| side.dot(it.normal) > MIN_FACING);
            Some((cast.first_hit(1.0, limit, &is_too_deep).filter(faces)?, tol))
        });
        // One wall could pass another with no time in between at which they overlap.
        let walls = curves.iter().filter(|it| it.is_wall());
        let of_walls =
            walls.filter_map(|it| sweep_convex(&ConvexShape::hull(&[it.a, it.b], 0.0, None)));
        of_area
            .into_iter()
            .chain(of_walls)
            .min_by(|p, q| p.time.total_cmp(&q.time).then(p.body.cmp(&q.body)))
    }

    /// Casts at each body that a proxy may sweep.
    fn first_rigid_hit(&self, proxy: &Proxy, motion: Motion, cast: Cast<'_>) -> Option<Hit64> {
        let (start, mut first) =
            (if motion.spin == 0.0 { proxy.center } else { motion.pivot }, None::<Hit64>);
        let reach = (proxy.center - start).length() + proxy.half.length() + proxy.radius;
        self.meeting(&Proxy::capsule(start, start + motion.velocity, reach), &mut |body| {
            if let Some(((time, it), tol)) = cast(body, first.map_or(1.0, |it| it.time))
                && first.is_none_or(|first| (time, body.id) < (first.time, first.body))
            {
                let surface = Surface::new(time * motion.velocity.length(), it.normal, it.tag, tol);
                let velocity = motion.after(time).velocity_at(it.point);
                let hit = Hit64 {
                    time,
                    velocity,
                    ..Hit64::at(it.point, velocity.unit_or(-it.normal), surface, body)
                };
                first = Some(hit).filter(|_| self.admits(|| hit)).or(first);
            }
            true
        });
        first
    }
}

fn is_valid(from: Xy, motion: &Motion) -> bool {
    [from, motion.pivot, motion.velocity].iter().all(|it| it.is_in_range())
        && motion.spin.abs() <= MAX_TURN
}
