//! A body's motion during a move, whether the game set its pose or its velocity.

use super::Bodies;
use crate::history::Stamp;
use crate::math::{Motion, Transform, Xy};
use crate::ray::BodyId;

/// The interval of scene time that a move covers.
#[derive(Clone, Copy)]
pub struct Period<'a> {
    /// The moves since this stamp are made again, spread over the duration.
    pub since: Stamp,
    pub duration: f64,
    /// A factor on the bodies' own velocities. Zero ignores them.
    pub pace: f64,
    /// Overrides for the scene's recorded moves. The first entry for a body is used.
    pub courses: &'a [(BodyId, Course)],
}

/// A steady motion that passes through a body's pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Course {
    /// Its pivot is the body's position.
    pub motion: Motion,
    /// How far behind the pose the course starts, in position and in angle.
    offset: Xy,
    angle: f64,
}

impl Course {
    pub const STILL: Self = Self::ahead(Motion { pivot: Xy::ZERO, velocity: Xy::ZERO, spin: 0.0 });

    /// A course that starts from the pose.
    pub const fn ahead(motion: Motion) -> Self {
        Self { motion, offset: Xy::ZERO, angle: 0.0 }
    }

    /// A course that arrives at the pose after a duration.
    pub fn behind(position: Xy, from: Xy, angle: f64, duration: f64) -> Self {
        let offset = position - from;
        let motion =
            Motion { pivot: position, velocity: offset / duration, spin: angle / duration };
        Self { motion, offset, angle }
    }

    /// Takes the body from its pose to where it is at a time.
    pub fn transform(&self, time: f64) -> Transform {
        let Motion { pivot, velocity, spin } = self.motion;
        Motion { pivot, velocity: velocity * time - self.offset, spin: spin * time - self.angle }
            .transform(1.0)
    }

    /// The motion from a time on.
    pub fn motion(&self, time: f64) -> Motion {
        Motion { pivot: self.motion.pivot - self.offset, ..self.motion }.after(time)
    }
}

impl Bodies {
    /// The present frame, unless all stand still in it.
    #[inline(always)]
    pub fn frame(&self, duration: f64) -> Option<Period<'static>> {
        let timeline = &self.motions.timeline;
        // A move of zero or negligible duration sees the poses as they are.
        let since = if duration > 1e-100 { timeline.start_of_frame() } else { timeline.now };
        let has_velocities = self.moving.top_speed > 0.0;
        (has_velocities || since < timeline.now).then_some(Period {
            since,
            duration,
            pace: f64::from(has_velocities),
            courses: &[],
        })
    }

    /// `None` for a body that stands still.
    #[inline]
    pub fn course(&self, slot: u32, period: &Period<'_>) -> Option<Course> {
        let given = period.courses.iter().find(|(id, _)| id.slot == slot);
        let record = self.motions.since(slot, period.since);
        let velocities = if period.pace > 0.0 { self.moving.get(slot) } else { None };
        let position = || self.slots[slot as usize].pose().translation;
        let mut course = match (given, record) {
            (Some(&(_, course)), _) => {
                Course { motion: Motion { pivot: position(), ..course.motion }, ..course }
            }
            (None, Some(record)) => {
                Course::behind(position(), record.from, record.angle, period.duration)
            }
            (None, None) => Course::ahead(Motion {
                pivot: velocities.map(|_| position())?,
                ..Course::STILL.motion
            }),
        };
        if let Some(velocities) = velocities {
            course.motion.velocity += velocities.linear * period.pace;
            course.motion.spin += velocities.spin * period.pace;
        }
        (course.motion.velocity != Xy::ZERO
            || course.motion.spin != 0.0
            || course.offset != Xy::ZERO)
            .then_some(course)
    }

    /// The speed of the fastest part of a body, or more.
    pub fn speed(&self, slot: u32, course: &Course) -> f64 {
        let body = &self.slots[slot as usize];
        let Motion { velocity, spin, .. } = course.motion;
        let arm = if spin == 0.0 { 0.0 } else { body.reach() * body.pose().scale.abs() };
        velocity.length() + spin.abs() * arm
    }

    /// A bound on how far the bodies are from their poses up to `time`, except for those passed to `visit`.
    #[inline]
    pub fn travel(&self, period: &Period<'_>, time: f64, mut visit: impl FnMut(u32)) -> f64 {
        period.courses.iter().for_each(|(id, _)| visit(id.slot));
        let behind = self.motions.timeline.travel_since(period.since, visit);
        behind + self.moving.top_speed * period.pace * time
    }
}
