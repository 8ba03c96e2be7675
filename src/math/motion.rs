//! Steady motion of a rigid body.

use super::float::max;
use super::{Pose64, Transform, Xy};

/// A turn about a pivot, which itself goes in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// The pivot's position at time zero.
    pub pivot: Xy,
    pub velocity: Xy,
    pub spin: f64,
}

impl Motion {
    pub fn straight(velocity: Xy) -> Self {
        Self { pivot: Xy::ZERO, velocity, spin: 0.0 }
    }

    /// Takes a point from where it is at time zero to where it is at a time.
    pub fn transform(&self, time: f64) -> Transform {
        let rotation = if self.spin == 0.0 { Xy::X } else { Xy::from_angle(self.spin * time) };
        let translation = (self.pivot - self.pivot.turned(rotation)) + self.velocity * time;
        Pose64 { translation, rotation, scale: 1.0 }.transform()
    }

    /// The same motion, with its clock started at a later time.
    pub fn after(&self, time: f64) -> Self {
        Self { pivot: self.pivot + self.velocity * time, ..*self }
    }

    /// The velocity of the body at a point, at time zero.
    pub fn velocity_at(&self, point: Xy) -> Xy {
        self.velocity + (point - self.pivot).left() * self.spin
    }
}

/// How one thing moves as seen from another, when one of the two has a [`Motion`].
#[derive(Clone, Copy, Debug)]
pub struct RelativeMotion {
    pub motion: Motion,
    /// Whether `motion` is the observer's, rather than the observed body's.
    pub is_inverse: bool,
}

impl RelativeMotion {
    pub fn of(motion: Motion) -> Self {
        Self { motion, is_inverse: false }
    }

    /// Swaps the observer and the observed body.
    pub fn inverse(&self) -> Self {
        Self { is_inverse: !self.is_inverse, ..*self }
    }

    pub fn transform(&self, time: f64) -> Transform {
        let transform = self.motion.transform(time);
        if self.is_inverse { transform.inverse() } else { transform }
    }

    /// The velocity at `time` of the body's point that started at `point`.
    pub fn velocity(&self, point: Xy, time: f64) -> Xy {
        let transform = self.motion.transform(time);
        let motion = self.motion.after(time);
        if self.is_inverse {
            -transform.local_direction(motion.velocity_at(point))
        } else {
            motion.velocity_at(transform.point(point))
        }
    }

    /// The greatest distance from the pivot, between two times, of the body's point that started at `point`.
    pub fn arm(&self, point: Xy, [from, to]: [f64; 2]) -> f64 {
        let at = |time: f64| (point - self.motion.after(time).pivot).length();
        if self.is_inverse { max(at(from), at(to)) } else { at(0.0) }
    }

    /// A bound on the acceleration of that point between two times: centripetal plus Coriolis.
    pub fn acceleration(&self, point: Xy, span: [f64; 2]) -> f64 {
        let spin = self.motion.spin.abs();
        let speed = self.motion.velocity.length();
        spin * (spin * self.arm(point, span) + if self.is_inverse { 2.0 * speed } else { 0.0 })
    }
}
