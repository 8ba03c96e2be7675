//! The public character controller.

mod air;
pub(crate) mod controller;
mod ground;
pub(crate) mod one_way;
pub(crate) mod platforms;
mod probes;
pub(crate) mod settings;
mod steering;
mod tuning;
mod walk;

pub use tuning::WalkerSettings;

use super::move_loop::MoveState;
use super::moved::{Ending, Moved};
use crate::collide::Mover;
use crate::error::OrPanic;
use crate::math::{Scalar, Xy, check, wide_xy};
use crate::ray::{BodyKey, Hit, Tag};
use crate::world::World;
use controller::{Controller, Outcome};
use nalgebra::{Point2, Vector2};
use settings::checked_slope;

/// A character controller for platform games.
///
/// It climbs slopes up to a limit and stands still on them, steps up and snaps down, stands on
/// one-way platforms, and rides whatever it stands on. Gravity and jumping are the game's.
/// A body that the game moves pushes it, however fast or thin that body is.
/// What it can climb, cross or fit through does not depend on the frame rate.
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
/// # Panics
/// The methods that set one setting panic if it is NaN, infinite or negative, if `up` is zero, or if `max_slope`
/// is past upright. For settings that come from a file, use [`set_settings`](Self::set_settings).
#[doc(alias("CharacterController", "KinematicCharacterController", "CharacterBody2D"))]
#[derive(Clone, Debug)]
pub struct Walker<T: Scalar = f32> {
    mover: Mover<T>,
    pub(crate) controller: Controller,
}

impl<T: Scalar> Walker<T> {
    /// A walker for whom +y is up, who climbs 50°, and who neither steps nor snaps.
    pub fn new(mover: impl Into<Mover<T>>) -> Self {
        Self { mover: mover.into(), controller: Controller::default() }
            .max_slope(T::narrow(50_f64.to_radians()))
    }

    /// Sets the direction that is up. It may have any length.
    #[must_use]
    #[track_caller]
    pub fn up(mut self, up: impl Into<[T; 2]>) -> Self {
        self.set_up(up);
        self
    }

    /// Sets the steepest slope that is ground, in radians, up to just short of upright.
    #[must_use]
    #[track_caller]
    pub fn max_slope(mut self, angle: T) -> Self {
        self.controller.settings.set_slope(checked_slope(angle.widen()).or_panic());
        self
    }

    /// Sets the highest ledge that the walker steps onto from the ground. Its face may be of any
    /// shape, and within this height of its top a steep face counts as ground.
    #[must_use]
    #[track_caller]
    pub fn step(mut self, height: T) -> Self {
        self.controller.settings.step = check::size("step", height.widen()).or_panic();
        self
    }

    /// Sets the longest drop over which the walker keeps to the ground, unless it is moving up.
    /// With any snap at all, it also keeps to the ground over a crest.
    #[must_use]
    #[track_caller]
    pub fn snap(mut self, distance: T) -> Self {
        self.controller.settings.snap = check::size("snap", distance.widen()).or_panic();
        self
    }

    /// Makes the bodies on these layers one-way platforms, which only feet land on.
    #[must_use]
    pub fn one_way(mut self, layers: u32) -> Self {
        self.controller.settings.one_way_layers = layers;
        self
    }

    /// Makes these [materials](crate#materials) one-way platforms, such as some tiles of a tile map. Feet land on
    /// their upper surfaces, and otherwise they are as open space.
    #[must_use]
    pub fn one_way_tags(mut self, tags: impl IntoIterator<Item = impl Into<Tag>>) -> Self {
        self.controller.settings.one_way_tags = tags.into_iter().map(Into::into).collect();
        self
    }

    /// Lets a jump that clips a ceiling's corner by up to this width slip past it. The walker is
    /// shifted sideways, but never against its run. Off by default.
    #[must_use]
    #[track_caller]
    pub fn corner_correction(mut self, width: T) -> Self {
        self.controller.settings.corner_correction =
            check::size("corner_correction", width.widen()).or_panic();
        self
    }

    /// Lets a falling walker that runs into a ledge, with its feet up to this far below the top,
    /// step onto it. Off by default.
    #[must_use]
    #[track_caller]
    pub fn catch_ledges(mut self, height: T) -> Self {
        self.controller.settings.catch_ledges =
            check::size("catch_ledges", height.widen()).or_panic();
        self
    }

    /// Makes [`Walked::wall`] also report a wall that is within this distance to either side, though
    /// the walker does not press on it. Zero means touching. Off by default.
    #[must_use]
    #[track_caller]
    pub fn detect_walls(mut self, distance: T) -> Self {
        self.controller.settings.detect_walls =
            Some(check::size("detect_walls", distance.widen()).or_panic());
        self
    }

    /// Sets how far the walker may be thrown to get it out of an overlap. With no room that near,
    /// it is [crushed](Walked::is_crushed). By default that is half its diagonal, or the whole
    /// diagonal if its centre is inside a solid. Riding and being pushed along do not count.
    #[must_use]
    #[track_caller]
    pub fn crush_distance(mut self, distance: T) -> Self {
        self.controller.settings.crush_distance =
            Some(check::size("crush_distance", distance.widen()).or_panic());
        self
    }

    /// Changes the direction that is up, as on a planet or when gravity flips.
    #[track_caller]
    pub fn set_up(&mut self, up: impl Into<[T; 2]>) {
        self.controller.settings.up = check::direction("up", wide_xy(up)).or_panic();
    }

    /// Changes the mover, as for crouching. Ask [`fits`](Self::fits) before making it larger.
    ///
    /// A walker on the ground keeps its footing: the next walk shifts its position so that its feet
    /// stay where they were, unless the game has moved it meanwhile.
    pub fn set_mover(&mut self, mover: impl Into<Mover<T>>) {
        self.mover = mover.into();
    }

    /// Lets go of the one-way platform underfoot, if any, and of others that are level with it.
    pub fn drop_through(&mut self) {
        self.controller.memory.wants_to_drop = true;
    }

    /// Forgets what the walker stood on and what was near it. It does so by itself when it is
    /// teleported, or is given another scene.
    pub fn reset(&mut self) {
        self.controller.memory = Default::default();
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
        let mut state = MoveState::new(position, velocity, time.widen());
        let outcome = self.controller.walk(world, &self.mover.shape, &mut state);
        let moved = Moved::new(&state);
        Walked { position: moved.position, velocity: moved.velocity, moved, outcome }
    }

    pub(crate) fn fits_in(&self, world: &World<'_>, mover: &Mover<T>, position: Xy) -> bool {
        position.is_in_range() && self.controller.fits(world, &mover.shape, position)
    }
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
    /// The ground that the walker stands on now, with its body and normal. Where its feet are flat
    /// on several surfaces, it is the one nearest to their middle.
    pub fn ground(&self) -> Option<Hit<B, T>> {
        self.contacts().get(self.outcome.touched.ground?).copied()
    }

    /// A wall or a steep slope that the walker ran into, or whatever else stopped its run.
    pub fn wall(&self) -> Option<Hit<B, T>> {
        self.contacts().get(self.outcome.touched.wall?).copied()
    }

    /// A ceiling that the walker ran into.
    pub fn ceiling(&self) -> Option<Hit<B, T>> {
        self.contacts().get(self.outcome.touched.ceiling?).copied()
    }

    /// Every contact, in order. Each distance is from the start of its own part of the walk.
    pub fn contacts(&self) -> &[Hit<B, T>] {
        self.moved.contacts()
    }

    /// The positions that the walker went through. See [`Moved::waypoints`].
    pub fn waypoints(&self) -> impl Iterator<Item = Point2<T>> {
        self.moved.waypoints()
    }

    /// How far the ground carried the walker. It is part of the new position.
    pub fn carried(&self) -> Vector2<T> {
        T::narrow_vector(self.outcome.carried)
    }

    /// The walker's velocity in the world: along the slope that it stands on, plus the ground's own velocity.
    /// To let a ramp or a lift launch the walker, go on with the last such value when it leaves the ground.
    #[doc(alias = "real_velocity")]
    pub fn true_velocity(&self) -> Vector2<T> {
        T::narrow_vector(self.outcome.true_velocity)
    }

    /// Why the walk ended.
    pub fn ending(&self) -> Ending {
        self.moved.ending()
    }

    /// The time that was not spent, if the walk [ended](Self::ending) early.
    pub fn time_left(&self) -> T {
        self.moved.time_left()
    }

    /// Whether the walker is caught between bodies with no room near, or a body has been driven
    /// right through it. Those that it overlapped come first among the contacts. It stays on its own
    /// side of every wall, and can walk out of the squeeze unless its centre is buried.
    pub fn is_crushed(&self) -> bool {
        self.ending() == Ending::Stuck
    }
}
