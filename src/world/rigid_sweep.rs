//! Sweeps of a shape that turns, or that is not convex, through all the bodies.

use super::overlap::{overlap, tolerance_between};
use super::points::overlap_at;
use super::rigid_cast::{RigidCast, TimeOfImpact};
use super::shape_query::MIN_FACING;
use super::{Hit64, ShapeQuery, World};
use crate::collide::slop::{CORNER_DEPTH, OVERLAP_DEPTH};
use crate::collide::{ConvexShape, Touching};
use crate::csg::Solid;
use crate::index::Proxy;
use crate::math::tolerance::MARGIN;
use crate::math::{Motion, RelativeMotion, Xy};
use crate::ray::Surface;
use crate::scene::Placed;

/// Casts at a body, given the earliest time of impact so far.
type CastAtBody<'a> = &'a dyn Fn(&Placed<'_>, f64) -> Option<Hit64>;

/// The most radians of one sweep that are followed exactly.
const MAX_EXACT_TURN: f64 = 1000.0;

impl World<'_> {
    /// The first contact of a convex shape that has a motion for one unit of time, or its overlap.
    pub fn sweep_mover(&self, shape: &ConvexShape, from: Xy, motion: Motion) -> Option<Hit64> {
        let proxy = Proxy::disc(from + shape.center, shape.outer_radius);
        self.sweep_any_turn(&proxy, motion, &|motion| self.sweep_turning(shape, from, motion))
    }

    /// Past [`MAX_EXACT_TURN`], the shape counts as the disc that it fills as it turns.
    fn sweep_any_turn(
        &self,
        proxy: &Proxy,
        motion: Motion,
        sweep: &dyn Fn(Motion) -> Option<Hit64>,
    ) -> Option<Hit64> {
        let Motion { pivot, velocity, spin } = motion;
        if !([proxy.center, pivot, velocity].iter().all(|vector| vector.is_in_range())
            && spin.is_finite())
        {
            return None;
        }
        if spin.abs() <= MAX_EXACT_TURN {
            return sweep(motion);
        }
        let share = MAX_EXACT_TURN / spin.abs();
        let at_time = |time: f64, hit: Hit64| Hit64 {
            time,
            velocity: motion.after(time).velocity_at(hit.arrival.position()),
            surface: Surface { distance: time * velocity.length(), ..hit.surface },
            ..hit
        };
        if let Some(hit) = sweep(Motion { pivot, velocity: velocity * share, spin: spin * share }) {
            return Some(at_time(hit.time * share, hit));
        }
        if velocity == Xy::ZERO {
            return None;
        }
        let disc = ConvexShape::of_rounded_box(Proxy::disc(Xy::ZERO, reach_from(pivot, proxy)));
        let hit = self.sweep(&disc, pivot + velocity * share, velocity * (1.0 - share))?;
        Some(at_time(share + hit.time * (1.0 - share), hit))
    }

    fn sweep_turning(&self, shape: &ConvexShape, from: Xy, motion: Motion) -> Option<Hit64> {
        let mut query = ShapeQuery::new(self, shape, from);
        let overlaps = query.begin(from);
        let mut start = from;
        if let Some(&overlap) = overlaps.first() {
            let Some(lifted) = query.lift_thin(from, &overlaps) else { return Some(overlap) };
            start = lifted;
        }
        let motion = Motion { pivot: motion.pivot + (start - from), ..motion };
        let disc =
            Proxy::disc(start + shape.center, shape.outer_radius + 2.0 * MARGIN * query.slop);
        self.first_rigid_hit(&disc, motion, &|body, limit| {
            let hit = |impact: &TimeOfImpact| {
                hit_of(impact, motion, body, query.slop_against(body.magnitude()))
            };
            let admits = |impact: &TimeOfImpact| self.admits(|| hit(impact));
            query
                .cast_rigid(body, start, RelativeMotion::of(motion), [1.0, limit], &admits)
                .as_ref()
                .map(hit)
        })
    }

    /// As `sweep_mover`, for any solid.
    pub fn sweep_solid(&self, solid: Solid<'_>, from: Xy, motion: Motion) -> Option<Hit64> {
        if !(from.is_in_range() && solid.has_boundary()) {
            return None;
        }
        let mover =
            Placed::single(solid, self.rel_tol).moved(&Motion::straight(from).transform(1.0));
        self.sweep_any_turn(&mover.proxy()?, motion, &|motion| self.sweep_body(&mover, motion))
    }

    pub(super) fn sweep_body(&self, mover: &Placed<'_>, motion: Motion) -> Option<Hit64> {
        let sweep_convex = |shape: &ConvexShape| match motion.spin {
            0.0 => self.sweep(shape, Xy::ZERO, motion.velocity),
            _ => self.sweep_turning(shape, Xy::ZERO, motion),
        };
        if let Some(shape) = mover.convex() {
            return sweep_convex(&shape);
        }
        let proxy = mover.proxy().filter(|proxy| !proxy.is_endless())?;
        let curves = mover.all_curves();
        let mut inside = None::<Hit64>;
        self.meeting(&proxy, |body| {
            if inside.is_none_or(|hit| body.id < hit.body)
                && body.one_way.is_none()
                && overlap(body, mover, OVERLAP_DEPTH * tolerance_between(body, mover))
            {
                let hit = overlap_at(body, proxy.center);
                if self.admits(|| hit) {
                    inside = Some(hit);
                }
            }
        });
        if inside.is_some() {
            return inside;
        }
        let of_area = self.first_rigid_hit(&proxy, motion, &|body, limit| {
            let tol = tolerance_between(body, mover);
            let is_too_deep = |body: &Placed<'_>| overlap(body, mover, CORNER_DEPTH * tol);
            // A step along the wrong normal goes into the wall, and one against it comes out.
            let is_on_our_side = |time: f64, touch: &Touching| {
                let is_deep_after = |step: f64| {
                    let body = body.moved(&Motion::straight(touch.normal).transform(-step));
                    is_too_deep(&body.moved(&motion.transform(time).inverse()))
                };
                !is_deep_after(2.0 * MARGIN * tol) || is_deep_after(-2.0 * MARGIN * tol)
            };
            if body.one_way.is_some() && is_too_deep(body) {
                return None;
            }
            let cast = RigidCast {
                curves: &curves,
                body,
                motion: RelativeMotion::of(motion),
                tol,
                is_on_our_side: &is_on_our_side,
            };
            let hit = |impact: &TimeOfImpact| hit_of(impact, motion, body, tol);
            let admits = |impact: &TimeOfImpact| {
                body.one_way.is_none_or(|side| side.dot(impact.1.normal) > MIN_FACING)
                    && self.admits(|| hit(impact))
            };
            // Only a filter lets a sweep start inside a body.
            if self.filter.is_none() || !is_too_deep(body) {
                let first = cast.first_hit(1.0, limit, &is_too_deep)?;
                if admits(&first) {
                    return Some(hit(&first));
                }
            }
            cast.first_admitted([1.0, limit], &admits).as_ref().map(hit)
        });
        // One wall could pass another with no time in between at which they overlap.
        let walls = curves.iter().filter(|curve| curve.is_wall());
        let of_walls =
            walls.filter_map(|wall| sweep_convex(&ConvexShape::hull(&[wall.a, wall.b], 0.0, None)));
        of_area
            .into_iter()
            .chain(of_walls)
            .min_by(|p, q| p.time.total_cmp(&q.time).then(p.body.cmp(&q.body)))
    }

    /// Casts at each body that a proxy may sweep.
    fn first_rigid_hit(
        &self,
        proxy: &Proxy,
        motion: Motion,
        cast: CastAtBody<'_>,
    ) -> Option<Hit64> {
        let start = if motion.spin == 0.0 { proxy.center } else { motion.pivot };
        let mut first = None::<Hit64>;
        let way = Proxy::capsule(start, start + motion.velocity, reach_from(start, proxy));
        self.meeting(&way, |body| {
            if let Some(hit) = cast(body, first.map_or(1.0, |first| first.time))
                && first.is_none_or(|first| (hit.time, hit.body) < (first.time, first.body))
            {
                first = Some(hit);
            }
        });
        first
    }
}

/// An upper bound on the distance from a point to any part of a proxy.
fn reach_from(point: Xy, proxy: &Proxy) -> f64 {
    (proxy.center - point).length() + proxy.half.length() + proxy.radius
}

fn hit_of(&(time, touching): &TimeOfImpact, motion: Motion, body: &Placed<'_>, tol: f64) -> Hit64 {
    let Touching { point, normal, tag, .. } = touching;
    let surface = Surface::new(time * motion.velocity.length(), normal, tag, tol);
    let velocity = motion.after(time).velocity_at(point);
    Hit64 { time, velocity, ..Hit64::at(point, velocity.unit_or(-normal), surface, body) }
}
