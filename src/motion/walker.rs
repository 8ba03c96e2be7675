//! The public character controller.

use super::gait::{Footing, Gait};
use super::stride::Outcome;
use super::{Journey, Moved};
use crate::contact::Mover;
use crate::math::float::{cos, min};
use crate::math::tolerance::SLOPE_LEEWAY;
use crate::math::{Scalar, Xy, wide_xy, xy};
use crate::ray::{BodyKey, Hit};
use crate::world::World;
use core::f64::consts::FRAC_PI_2;
use nalgebra::{Point2, Vector2};

/// A character controller for platform games.
///
/// It climbs slopes up to a limit and stands still on them, steps up and snaps down, stands on
/// one-way platforms, and rides whatever it stands on. Gravity and jumping are the game's.
///
/// ```
/// use carve2d::prelude::*;
///
/// let mut level: Scene = Scene::new();
/// level.insert(Rect::from_corners([0.0, 100.0], [400.0, 120.0])?, ());
/// let mut hero = Walker::new(Rect::from_size([12.0, 24.0])?).up([0.0, -1.0]).step(4.0).snap(4.0);
///
/// let walked = hero.walk(&level, [50.0, 80.0], [60.0, 400.0], 0.05);
/// assert!(walked.ground().is_some());
/// assert_eq!((walked.position.to(), walked.velocity.to()), ([53.0, 88.0], [60.0, 0.0]));
/// # Ok::<(), carve2d::Error>(())
/// ```
///
/// A setting that is NaN, infinite or negative, or an `up` of zero, leaves that setting as it was.
#[derive(Clone, Debug)]
pub struct Walker<T: Scalar = f32> {
    mover: Mover<T>,
    gait: Gait,
    footing: Footing,
}

impl<T: Scalar> Walker<T> {
    /// A walker for whom +y is up, who climbs 50°, and who neither steps nor snaps.
    pub fn new(mover: impl Into<Mover<T>>) -> Self {
        let gait =
            Gait { up: xy(0.0, 1.0), slope: 0.0, level: 1.0, step: 0.0, snap: 0.0, one_way: 0 };
        Self { mover: mover.into(), gait, footing: Footing::default() }
            .max_slope(T::narrow(50_f64.to_radians()))
    }

    /// Sets the direction that is up. It may have any length.
    #[must_use]
    pub fn up(mut self, up: impl Into<[T; 2]>) -> Self {
        self.set_up(up);
        self
    }

    /// Sets the steepest slope that is ground, in radians, up to just short of upright.
    #[must_use]
    pub fn max_slope(mut self, angle: T) -> Self {
        let slope = setting(angle, self.gait.slope - SLOPE_LEEWAY) + SLOPE_LEEWAY;
        self.gait.slope = min(slope, FRAC_PI_2 - SLOPE_LEEWAY);
        self.gait.level = cos(self.gait.slope);
        self
    }

    /// Sets the highest ledge that the walker steps onto from the ground.
    #[must_use]
    pub fn step(mut self, height: T) -> Self {
        self.gait.step = setting(height, self.gait.step);
        self
    }

    /// Sets the longest drop over which the walker keeps to the ground, unless it is moving up.
    #[must_use]
    pub fn snap(mut self, distance: T) -> Self {
        self.gait.snap = setting(distance, self.gait.snap);
        self
    }

    /// Makes the bodies on these layers one-way platforms, which are solid only from above.
    #[must_use]
    pub fn one_way(mut self, layers: u32) -> Self {
        self.gait.one_way = layers;
        self
    }

    /// Changes the direction that is up, as on a planet or when gravity flips.
    pub fn set_up(&mut self, up: impl Into<[T; 2]>) {
        self.gait.up = wide_xy(up).unit_or(self.gait.up);
    }

    /// Changes the mover, as for crouching. The walker keeps its footing.
    pub fn set_mover(&mut self, mover: impl Into<Mover<T>>) {
        self.mover = mover.into();
    }

    /// Lets go of the one-way platform underfoot, if any, and of others that are level with it.
    pub fn drop_through(&mut self) {
        self.footing.wants_to_drop = true;
    }

    /// Forgets what the walker stood on. Call this when it goes to another scene, whose ids mean
    /// other bodies.
    pub fn reset(&mut self) {
        self.footing = Footing::default();
    }

    /// The walker's mover.
    pub fn mover(&self) -> &Mover<T> {
        &self.mover
    }

    #[inline]
    pub(crate) fn walk_in<B: BodyKey>(
        &mut self,
        world: &World<'_>,
        position: Xy,
        velocity: Xy,
        time: T,
    ) -> Walked<B, T> {
        let mut journey = Journey::new(position, velocity, time.widen());
        let outcome = self.gait.walk(world, &self.mover.hull, &mut self.footing, &mut journey);
        let moved = Moved::new(&journey);
        Walked { position: moved.position, velocity: moved.velocity, moved, outcome }
    }
}

fn setting<T: Scalar>(value: T, old: f64) -> f64 {
    if value.widen() >= 0.0 && Xy::splat(value.widen()).is_in_range() { value.widen() } else { old }
}

/// The result of one frame's walk.
#[derive(Clone, Debug, PartialEq)]
pub struct Walked<B = (), T: Scalar = f32> {
    /// Where the walker is now.
    pub position: Point2<T>,
    /// Its velocity now, not counting that of the ground.
    pub velocity: Vector2<T>,
    moved: Moved<B, T>,
    outcome: Outcome,
}

impl<T: Scalar, B: Copy> Walked<B, T> {
    /// The ground that the walker stands on now, with its body and normal.
    pub fn ground(&self) -> Option<Hit<B, T>> {
        self.contacts().get(self.outcome.ground?).copied()
    }

    /// A wall, or a slope too steep to stand on, that the walker ran into.
    pub fn wall(&self) -> Option<Hit<B, T>> {
        self.contacts().get(self.outcome.wall?).copied()
    }

    /// A ceiling that the walker ran into.
    pub fn ceiling(&self) -> Option<Hit<B, T>> {
        self.contacts().get(self.outcome.ceiling?).copied()
    }

    /// Every contact, in order. Each distance is from the start of its own leg of the walk.
    pub fn contacts(&self) -> &[Hit<B, T>] {
        self.moved.contacts()
    }

    /// How far the ground carried the walker. It is part of the new position.
    pub fn carried(&self) -> Vector2<T> {
        T::narrow_vector(self.outcome.carried)
    }

    /// Whether the walker is caught between bodies with no room near. It has then not walked, and
    /// the contacts are the bodies that it overlaps.
    pub fn is_crushed(&self) -> bool {
        self.moved.is_stuck()
    }
}
