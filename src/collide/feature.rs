//! When two curves touch, as one of them moves and turns.
//!
//! They can begin or cease to touch only where a point of one meets the line or circle of the other.
//! The point is an end, or else an arc's centre, which touches when it is a radius away. Each such
//! pair of features has a gap that varies smoothly with time. A bound on its second derivative rules
//! out stretches of time with no root, and bisection finds the rest.

use crate::edge::Curve;
use crate::math::float::{max, min};
use crate::math::tolerance::{MARGIN, NOISE};
use crate::math::{RelativeMotion, Xy};
use crate::ray::Tag;

/// A point of one curve, against the carrier (the whole line or circle) of another.
pub struct FeaturePair<'a> {
    /// The point's motion relative to the carrier.
    motion: RelativeMotion,
    point: Xy,
    /// The radius of the arc that the point is the centre of, or zero.
    radius: f64,
    own: &'a Curve,
    other: Curve,
    /// Whether the point belongs to the fixed curve.
    is_reversed: bool,
    tol: f64,
}

/// Where a moving curve touches a fixed one.
#[derive(Clone, Copy, Debug)]
pub struct Touching {
    pub point: Xy,
    /// Points out of the fixed curve. `tag` is the fixed curve's too.
    pub normal: Xy,
    pub tag: Tag,
    /// How far apart they are, and how fast they approach.
    pub gap: f64,
    pub closing: f64,
    /// Whether a face is met clear of its ends, so that the normal is sure.
    pub is_on_face: bool,
}

impl FeaturePair<'_> {
    pub fn each(
        [moving, fixed]: [&Curve; 2],
        motion: RelativeMotion,
        tol: f64,
        visit: &mut dyn FnMut(&FeaturePair<'_>),
    ) {
        for (own, other, is_reversed) in [(moving, fixed, false), (fixed, moving, true)] {
            let motion = if is_reversed { motion.inverse() } else { motion };
            let mut pair = |point: Xy, radius: f64| {
                let mut against = |other: Curve| {
                    visit(&FeaturePair { motion, point, radius, own, other, is_reversed, tol })
                };
                against(*other);
                if other.is_wall() {
                    against(other.reversed());
                }
            };
            for end in [own.a, own.b] {
                if !end.is_far() && !own.is_whole_circle() {
                    pair(end, 0.0);
                }
            }
            // Two convex arcs need only one of their centres, and an arc must fit in a concave arc.
            let is_needed = match other.curvature() {
                0.0 => true,
                0.0.. => !is_reversed,
                _ => own.signed_radius() + other.signed_radius() <= tol,
            };
            if own.curvature() > 0.0 && is_needed {
                pair(own.center(), own.signed_radius());
            }
        }
    }

    /// The locus of the point when the curves touch. An arc that exactly fits a concave arc is given a little
    /// play, and no circle is so small that a division by its radius overflows.
    fn carrier(&self) -> Curve {
        let grown = self.other.radius_or_offset + self.radius;
        let grown = match self.other.curvature() {
            0.0 => grown,
            0.0.. => max(grown, NOISE * self.tol),
            _ => min(grown, -self.tol),
        };
        Curve { radius_or_offset: grown, ..self.other }
    }

    /// Visits the times at which they begin or cease to touch, within a span.
    pub fn events(&self, span: [f64; 2], visit: &mut dyn FnMut(f64)) {
        let carrier = self.carrier();
        let motion = self.motion;
        // Against a circle, the gap uses the squared distance, which is smooth at the centre too.
        let gap = |time: f64| {
            let point = motion.transform(time).point(self.point);
            if !carrier.is_arc() {
                return carrier.height(point);
            }
            ((point - carrier.center()).length_squared() / carrier.signed_radius()
                - carrier.signed_radius())
                * 0.5
        };
        let overall = if carrier.is_arc() {
            self.second_derivative_about(carrier.center(), span)
        } else {
            0.0
        };
        let second_derivative = |[from, to]: [f64; 2]| {
            let acceleration = motion.acceleration(self.point, [from, to]);
            if !carrier.is_arc() {
                return acceleration;
            }
            // The overall bound is far too much for a point that travels along with a tiny arc.
            let own_speed = motion.velocity(self.point, from).length() + acceleration * (to - from);
            let offset = motion.transform(from).point(self.point) - carrier.center();
            let distance = offset.length() + own_speed * (to - from);
            min(overall, own_speed * own_speed + distance * acceleration) / carrier.radius()
        };
        roots(
            &gap,
            span.map(|time| (time, gap(time))),
            &second_derivative,
            NOISE * self.tol,
            &mut |time| {
                if self.touching(time).is_some() {
                    visit(time);
                }
            },
        );
    }

    /// A bound over a span on the second derivative of half the squared distance to a fixed point.
    fn second_derivative_about(&self, center: Xy, span: [f64; 2]) -> f64 {
        let motion = self.motion;
        let spin = motion.motion.spin.abs();
        let speed = motion.motion.velocity.length();
        let arms = [motion.arm(self.point, span), motion.inverse().arm(center, span)];
        let turning = 2.0 * speed * arms[usize::from(motion.is_inverse)];
        speed * speed + spin * (turning + spin * arms[0] * arms[1])
    }

    /// How they touch at a time, if they do.
    pub fn touching(&self, time: f64) -> Option<Touching> {
        let transform = self.motion.transform(time);
        let slack = MARGIN * self.tol;
        let center = transform.point(self.point);
        let carrier = self.carrier();
        let normal = carrier.normal_at(center);
        let touched = center - normal * self.radius;
        let point = self.other.closest(touched);
        if !point.is_within(slack, touched)
            || !self.own.is_within(slack, transform.local_point(touched))
        {
            return None;
        }
        let closing = -normal.dot(self.motion.velocity(self.point, time));
        let gap = normal.dot(touched - point);
        let is_on_face = self.other.is_clear_of_ends(point, slack);
        Some(if self.is_reversed {
            let point = transform.local_point(touched);
            let normal = -transform.local_direction(normal);
            Touching { point, normal, tag: self.own.tag, gap, closing, is_on_face }
        } else {
            Touching { point, normal, tag: self.other.tag, gap, closing, is_on_face }
        })
    }
}

/// Visits the times at which a function changes sign, given two samples of it and a bound on its
/// second derivative over any span. It may miss a dip that is no deeper than `noise`.
fn roots(
    function: &dyn Fn(f64) -> f64,
    [(from, first), (to, last)]: [(f64, f64); 2],
    second_derivative: &dyn Fn([f64; 2]) -> f64,
    noise: f64,
    visit: &mut dyn FnMut(f64),
) {
    // The furthest that the function can stray from the chord between the samples.
    let stray = 0.125 * second_derivative([from, to]) * (to - from) * (to - from);
    let middle = from.midpoint(to);
    let changes_sign = (first > 0.0) != (last > 0.0);
    let may_have_root = changes_sign || min(first.abs(), last.abs()) <= stray;
    if may_have_root && stray > noise && from < middle && middle < to {
        let sample = (middle, function(middle));
        roots(function, [(from, first), sample], second_derivative, noise, visit);
        roots(function, [sample, (to, last)], second_derivative, noise, visit);
    } else if changes_sign {
        visit(from + (to - from) * (first / (first - last)));
    }
}
