//! The character controller.

use crate::hit::ColliderHit;
use crate::interpolation::Interpolated;
use bevy_ecs::{entity::MapEntities, prelude::*};
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use carve2d::{Error, Mover, Tag, To, Walker};

/// Moves its entity by a velocity on each fixed step, up slopes and steps and along walls, and lets it
/// ride whatever it stands on. The settings are those of [`Walker`].
///
/// It moves as the convex hull of the entity's [`Collider`](crate::Collider), or if it has none, of its solid
/// descendants. It passes through the colliders of its descendants. Setting its `Transform` teleports it. To
/// crouch, replace its collider: its feet stay where they were.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::prelude::*;
///
/// fn spawn(mut commands: Commands) {
///     let character = Character::default().gravity(Vec2::NEG_Y * 900.0).step(4.0).snap(4.0);
///     commands.spawn((character, Collider::from(Capsule2d::new(6.0, 12.0))));
/// }
///
/// fn hop(mut character: Single<&mut Character>) {
///     if character.ground().is_some() {
///         character.velocity = Vec2::new(120.0, 300.0);
///     }
/// }
/// # App::new().add_systems(Startup, spawn).add_systems(FixedUpdate, hop);
/// ```
#[doc(alias("CharacterController", "KinematicCharacterController"))]
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[component(map_entities)]
#[require(Interpolated)]
pub struct Character {
    /// The velocity in the world, not counting that of the ground. Each step adds gravity, and takes
    /// away what the ground, a wall or a ceiling stops.
    pub velocity: Vec2,
    /// Its settings, which may change between any two steps. With a bad one it cannot move.
    pub settings: CharacterSettings,
    /// The entities that it passes through, with their descendants.
    pub ignored: Vec<Entity>,
    pub(crate) is_top_down: bool,
    #[reflect(ignore)]
    controller: Controller,
    #[reflect(ignore)]
    pub(crate) last: Outcome,
}

/// The settings of a [`Character`]. Each is explained at its method of the same name.
#[derive(Reflect, Clone, Debug, PartialEq)]
#[reflect(Default, Clone)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the character's methods have them")]
pub struct CharacterSettings {
    pub gravity: Vec2,
    /// `None` for against gravity.
    pub up: Option<Vec2>,
    pub max_slope: f32,
    pub step: f32,
    pub snap: f32,
    pub one_way_tags: Vec<u32>,
    /// See [`Character::without_tags`].
    pub ignored_tags: Vec<u32>,
    pub corner_correction: f32,
    pub catch_ledges: f32,
    pub detect_walls: Option<f32>,
    pub crush_distance: Option<f32>,
}

/// Those of a platformer's character with no gravity, who climbs 50° and keeps to the ground over a crest,
/// but neither steps up nor snaps down.
impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            gravity: Vec2::ZERO,
            up: None,
            max_slope: 50_f32.to_radians(),
            step: 0.0,
            snap: f32::MIN_POSITIVE,
            one_way_tags: Vec::new(),
            ignored_tags: Vec::new(),
            corner_correction: 0.0,
            catch_ledges: 0.0,
            detect_walls: None,
            crush_distance: None,
        }
    }
}

#[derive(Clone, Debug)]
struct Controller {
    walker: Walker,
    /// The settings that the walker was last given.
    applied: Option<CharacterSettings>,
}

impl Default for Controller {
    fn default() -> Self {
        Self { walker: Walker::new(Mover::point()), applied: None }
    }
}

/// How the last step went.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub ground: Option<ColliderHit>,
    pub wall: Option<ColliderHit>,
    pub ceiling: Option<ColliderHit>,
    pub contacts: Vec<ColliderHit>,
    pub ground_velocity: Vec2,
    pub is_crushed: bool,
}

macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident($value:ident: $type:ty);)*) => {$(
        $(#[$doc])*
        #[doc = concat!("See [`Walker::", stringify!($name), "`].")]
        #[must_use]
        #[track_caller]
        pub fn $name(mut self, $value: $type) -> Self {
            self.settings.$name = $value.into();
            self.check_settings();
            self
        }
    )*};
}

impl Character {
    /// A character that is seen from above. It slides along whatever it meets, has no ground, wall or
    /// ceiling, and takes no notice of the settings for them.
    pub fn top_down() -> Self {
        Self { is_top_down: true, ..Self::default() }
    }

    /// Sets the acceleration. Unless [`up`](Self::up) is set, that is against it, or as it was while there is none.
    #[must_use]
    pub fn gravity(mut self, gravity: Vec2) -> Self {
        self.set_gravity(gravity);
        self
    }

    settings! {
        /// Sets the direction that is up.
        up(up: Vec2);
        /// Sets the steepest slope that is ground, in radians.
        max_slope(angle: f32);
        /// Sets the highest ledge that it steps onto.
        #[doc(alias = "step_height")]
        step(height: f32);
        /// Sets the longest drop over which it keeps to the ground. With 0, it takes off from a crest.
        snap(distance: f32);
        /// Lets a jump slip past a ceiling's corner that it clips by up to this width.
        corner_correction(width: f32);
        /// Lets it step onto a ledge that it falls short of by up to this height.
        catch_ledges(height: f32);
        /// Makes [`wall`](Self::wall) also report one that is within this distance.
        detect_walls(distance: f32);
        /// Sets how far it may be thrown to get it out of an overlap.
        crush_distance(distance: f32);
    }

    /// Makes these materials one-way platforms. See [`Walker::one_way_tags`].
    #[must_use]
    pub fn one_way_tags(mut self, tags: impl IntoIterator<Item = impl Into<Tag>>) -> Self {
        self.settings.one_way_tags = tags.into_iter().map(|tag| tag.into().0).collect();
        self
    }

    /// Lets it pass through some materials, such as water or ladders.
    #[must_use]
    pub fn without_tags(mut self, tags: impl IntoIterator<Item = impl Into<Tag>>) -> Self {
        self.settings.ignored_tags.extend(tags.into_iter().map(|tag| tag.into().0));
        self
    }

    /// Lets it pass through one more entity and its descendants.
    #[must_use]
    pub fn ignoring(mut self, entity: Entity) -> Self {
        self.ignored.push(entity);
        self
    }

    /// Changes the acceleration, as for a jump that is cut short.
    pub fn set_gravity(&mut self, gravity: Vec2) {
        self.settings.gravity = gravity;
    }

    /// Changes the direction that is up, as on a planet.
    pub fn set_up(&mut self, up: Vec2) {
        self.settings.up = Some(up);
    }

    /// Lets go of the one-way platform underfoot, if any.
    pub fn drop_through(&mut self) {
        self.controller.walker.drop_through();
    }

    /// The ground that it stood on after the last step.
    pub fn ground(&self) -> Option<ColliderHit> {
        self.last.ground
    }

    /// A wall or a steep slope that it ran into in the last step.
    pub fn wall(&self) -> Option<ColliderHit> {
        self.last.wall
    }

    /// A ceiling that it ran into in the last step.
    pub fn ceiling(&self) -> Option<ColliderHit> {
        self.last.ceiling
    }

    /// Every contact of the last step, in order.
    pub fn contacts(&self) -> &[ColliderHit] {
        &self.last.contacts
    }

    /// How fast the ground carried it in the last step. Add this to a jump for it to keep the momentum.
    pub fn ground_velocity(&self) -> Vec2 {
        self.last.ground_velocity
    }

    /// Whether it is caught between colliders with no room near.
    pub fn is_crushed(&self) -> bool {
        self.last.is_crushed
    }

    /// The walker, with the settings as they are now.
    pub(crate) fn walker_mut(&mut self) -> Result<&mut Walker, Error> {
        let Controller { walker, applied } = &mut self.controller;
        if applied.as_ref() != Some(&self.settings) {
            self.settings.apply_to(walker)?;
            *applied = Some(self.settings.clone());
        }
        Ok(walker)
    }

    /// The walker, as of the last step.
    pub(crate) fn walker(&self) -> &Walker {
        &self.controller.walker
    }

    #[track_caller]
    fn check_settings(&self) {
        if let Err(error) = self.settings.apply_to(&mut Walker::new(Mover::point())) {
            panic!("{error}");
        }
    }
}

impl CharacterSettings {
    fn apply_to(&self, walker: &mut Walker) -> Result<(), Error> {
        let mut settings = walker.settings();
        let up = self.up.or((-self.gravity).try_normalize()).unwrap_or(settings.up.to());
        settings.up = up.to_array().into();
        settings.max_slope = self.max_slope;
        settings.step = self.step;
        settings.snap = self.snap;
        settings.one_way_tags = self.one_way_tags.iter().copied().map(Tag).collect();
        settings.corner_correction = self.corner_correction;
        settings.catch_ledges = self.catch_ledges;
        settings.detect_walls = self.detect_walls;
        settings.crush_distance = self.crush_distance;
        walker.set_settings(settings)
    }
}

impl Outcome {
    /// Keeps the buffer of contacts.
    pub fn clear(&mut self) {
        self.contacts.clear();
        *self = Self { contacts: std::mem::take(&mut self.contacts), ..Self::default() };
    }
}

impl MapEntities for Character {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let Outcome { ground, wall, ceiling, contacts, .. } = &mut self.last;
        for hit in [ground, wall, ceiling].into_iter().flatten().chain(contacts) {
            hit.map_entities(mapper);
        }
        self.ignored.map_entities(mapper);
    }
}
