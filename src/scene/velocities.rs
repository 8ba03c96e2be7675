//! Bodies that move by themselves, and surfaces that move while their bodies stand still.

use super::{Bodies, Course, Scene};
use crate::Error;
use crate::math::float::{max, min};
use crate::math::{Motion, Pose64, Scalar, Xy, check, wide_xy};
use crate::ray::BodyId;
use alloc::{collections::BTreeMap, vec::Vec};
use nalgebra::Vector2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocities {
    pub linear: Xy,
    pub spin: f64,
    pub surface: Xy,
}

/// The bodies that have a velocity of any kind.
#[derive(Clone, Default)]
pub struct MovingBodies {
    by_slot: BTreeMap<u32, Velocities>,
    /// How many of them move, and are not just conveyors.
    count: usize,
    /// An upper bound on the speed of any point of any body. It is zero exactly when no body moves.
    pub top_speed: f64,
}

impl MovingBodies {
    #[inline]
    pub fn get(&self, slot: u32) -> Option<&Velocities> {
        self.by_slot.get(&slot)
    }
}

impl Velocities {
    pub fn numbers(&self) -> [f64; 5] {
        [self.linear.x, self.linear.y, self.spin, self.surface.x, self.surface.y]
    }

    pub fn checked(self) -> Result<Self, Error> {
        check::point("velocity", self.linear)?;
        check::coordinate("spin", self.spin)?;
        check::point("surface velocity", self.surface).map(|_| self)
    }

    fn moves(&self) -> bool {
        self.linear != Xy::ZERO || self.spin != 0.0
    }
}

impl Bodies {
    fn velocities_of(&self, id: BodyId) -> Result<Velocities, Error> {
        self.slot(id).map(|_| self.moving.get(id.slot).copied().unwrap_or_default())
    }

    pub fn set_velocities(&mut self, slot: u32, velocities: Velocities) {
        let moving = &mut self.moving;
        let old = if velocities == Velocities::default() {
            moving.by_slot.remove(&slot)
        } else {
            moving.by_slot.insert(slot, velocities)
        };
        moving.count += usize::from(velocities.moves());
        moving.count -= usize::from(old.is_some_and(|old| old.moves()));
        if moving.count == 0 {
            moving.top_speed = 0.0;
        }
        self.note_speed(slot);
    }

    /// An upper bound on the speed that a body's own velocities give any of its points.
    fn own_speed(&self, slot: u32) -> f64 {
        let motion = |velocities: &Velocities| Motion {
            pivot: Xy::ZERO,
            velocity: velocities.linear,
            spin: velocities.spin,
        };
        self.moving
            .get(slot)
            .map_or(0.0, |velocities| self.speed(slot, &Course::ahead(motion(velocities))))
    }

    /// Keeps the top speed true after a body's velocity or size has changed.
    #[inline(always)]
    pub(super) fn note_speed(&mut self, slot: u32) {
        if self.moving.count > 0 {
            self.moving.top_speed =
                max(max(self.moving.top_speed, f64::MIN_POSITIVE), self.own_speed(slot));
        }
    }

    fn step(&mut self, time: f64, round: fn(Xy) -> Xy) -> Result<(), Error> {
        let mut straight = Vec::new();
        let mut turning = Vec::new();
        for (&slot, velocities) in
            self.moving.by_slot.iter().filter(|(_, velocities)| velocities.moves())
        {
            let pose = self.slots[slot as usize].pose();
            let translation = round(pose.translation + velocities.linear * time);
            self.check_move(self.id(slot), translation)?;
            if velocities.spin == 0.0 {
                straight.push((self.id(slot), translation));
            } else {
                let rotation =
                    pose.rotation.renormalized().turned(Xy::from_angle(velocities.spin * time));
                turning.push((
                    slot,
                    Pose64 { translation, rotation: round(rotation), ..pose },
                    velocities.spin * time,
                ));
            }
        }
        self.set_positions(&mut straight)?;
        self.motions.begin_moves();
        for (slot, pose, angle) in turning {
            self.move_and_turn(slot, &pose, angle);
        }
        self.motions.timeline.frame_start = self.motions.timeline.now;
        self.motions.timeline.last_step = time;
        let speeds = self.moving.by_slot.keys().map(|&slot| self.own_speed(slot));
        let least = min(self.moving.top_speed, f64::MIN_POSITIVE);
        self.moving.top_speed = speeds.fold(least, max);
        Ok(())
    }
}

impl<D, T: Scalar> Scene<D, T> {
    /// Gives a body a velocity, and a spin about its position in radians for each unit of time.
    ///
    /// In [`advance`](crate::Geometry::advance) and the moves built on it, the body then sets out
    /// from its pose when the move does. A mover meets it where it is at that instant, and bounces or
    /// slides relative to its surface. Once all have moved, [`step`](Self::step) brings the pose along.
    /// Every other query sees the pose as it is.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let mut table: Scene = Scene::new();
    /// let paddle = table.insert(Segment::new([0.0, -2.0], [0.0, 2.0])?, ());
    /// table.set_velocity(paddle, [8.0, 0.0], 0.0)?;
    ///
    /// let ball = Mover::from(Circle::from_radius(1.0)?);
    /// let moved = table.bounce(&ball, [5.0, 0.0], [0.0, 0.0], 1.0, 1.0);
    /// table.step(1.0)?;
    /// assert_eq!(moved.contacts()[0].time(), 0.5);
    /// assert_eq!((moved.position.to(), moved.velocity.to()), ([13.0, 0.0], [16.0, 0.0]));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such body, or a number is not finite or is past the [limit](crate#limits).
    #[doc(alias("kinematic", "set_angular_velocity"))]
    pub fn set_velocity(
        &mut self,
        id: BodyId,
        velocity: impl Into<[T; 2]>,
        spin: T,
    ) -> Result<(), Error> {
        let linear = wide_xy(velocity);
        let spin = spin.widen();
        let velocities = Velocities { linear, spin, ..self.bodies.velocities_of(id)? }.checked()?;
        self.bodies.set_velocities(id.slot, velocities);
        Ok(())
    }

    /// A body's velocity and spin.
    pub fn velocity(&self, id: BodyId) -> Option<(Vector2<T>, T)> {
        let velocities = self.bodies.velocities_of(id).ok()?;
        Some((T::narrow_vector(velocities.linear), T::narrow(velocities.spin)))
    }

    /// Makes a body a conveyor. The velocity is in the world, and only its part along a surface
    /// counts. It carries a [`Walker`](crate::Walker), and drags a mover that has
    /// [friction](crate::Response::friction).
    ///
    /// # Errors
    /// As for [`set_velocity`](Self::set_velocity).
    #[doc(alias("conveyor", "tangent_speed"))]
    pub fn set_surface_velocity(
        &mut self,
        id: BodyId,
        velocity: impl Into<[T; 2]>,
    ) -> Result<(), Error> {
        let surface = wide_xy(velocity);
        let velocities = Velocities { surface, ..self.bodies.velocities_of(id)? }.checked()?;
        self.bodies.set_velocities(id.slot, velocities);
        Ok(())
    }

    /// A body's surface velocity.
    pub fn surface_velocity(&self, id: BodyId) -> Option<Vector2<T>> {
        self.bodies.velocities_of(id).ok().map(|velocities| T::narrow_vector(velocities.surface))
    }

    /// [Ends a frame](crate#how-bodies-move), and moves and turns each body that has a
    /// [velocity](Self::set_velocity) for its time. Nothing stops them.
    ///
    /// # Errors
    /// If the time is negative or not finite, or a body would pass the [limit](crate#limits). No
    /// body has then moved.
    pub fn step(&mut self, time: T) -> Result<(), Error> {
        self.bodies.step(check::size("time", time.widen())?, T::round_pair)
    }
}
