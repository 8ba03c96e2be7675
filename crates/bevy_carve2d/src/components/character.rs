//! The character controller.

use super::{Moving, MovingItem, Projectile, Start, Step};
use crate::hit::ColliderHit;
use crate::interpolation::Interpolated;
use crate::space::{Families, Space, role};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use carve2d::{BodyId, Geometry, Moved, Mover, Tag, To, Walked, Walker};

/// Moves its entity by a velocity on each fixed step, up slopes and steps and along walls, and lets it
/// ride whatever it stands on. The settings are those of [`Walker`].
///
/// It moves as the convex hull of the entity's [`Collider`](crate::Collider), and passes through the
/// colliders of its descendants. Setting its `Transform` teleports it. To crouch, replace its
/// collider: its feet stay where they were. Do not make it a child of the platform that it rides.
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
#[derive(Component, Clone, Debug)]
#[require(Interpolated)]
pub struct Character {
    /// The velocity in the world, not counting that of the ground. Each step adds gravity, and takes
    /// away what the ground, a wall or a ceiling stops.
    pub velocity: Vec2,
    gravity: Vec2,
    is_top_down: bool,
    pub(crate) walker: Walker,
    last: Outcome,
}

#[derive(Clone, Debug, Default)]
struct Outcome {
    ground: Option<ColliderHit>,
    wall: Option<ColliderHit>,
    ceiling: Option<ColliderHit>,
    contacts: Vec<ColliderHit>,
    ground_velocity: Vec2,
    is_crushed: bool,
}

/// A platformer's character with no gravity, for whom +y is up, who climbs 50°, and who neither steps
/// nor snaps.
impl Default for Character {
    fn default() -> Self {
        Self {
            velocity: Vec2::ZERO,
            gravity: Vec2::ZERO,
            is_top_down: false,
            walker: Walker::new(Mover::point()).one_way(role::ONE_WAY),
            last: Outcome::default(),
        }
    }
}

macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident($value:ident: $type:ty);)*) => {$(
        $(#[$doc])*
        #[doc = concat!("See [`Walker::", stringify!($name), "`].")]
        #[must_use]
        pub fn $name(self, $value: $type) -> Self {
            Self { walker: self.walker.$name($value), ..self }
        }
    )*};
}

impl Character {
    /// A character that is seen from above. It slides along whatever it meets, has no ground, wall or
    /// ceiling, and takes no notice of the settings for them or of [`OneWay`](crate::OneWay).
    pub fn top_down() -> Self {
        Self { is_top_down: true, ..Self::default() }
    }

    /// Sets the acceleration. It does not change which way is [up](Self::up).
    #[must_use]
    pub fn gravity(self, gravity: Vec2) -> Self {
        Self { gravity, ..self }
    }

    settings! {
        /// Sets the direction that is up.
        up(up: Vec2);
        /// Sets the steepest slope that is ground, in radians.
        max_slope(angle: f32);
        /// Sets the highest ledge that it steps onto.
        step(height: f32);
        /// Sets the longest drop over which it keeps to the ground.
        snap(distance: f32);
        /// Makes the surfaces with these tags one-way platforms.
        one_way_tags(tags: impl IntoIterator<Item = impl Into<Tag>>);
        /// Lets a jump slip past a ceiling's corner that it clips by up to this width.
        corner_correction(width: f32);
        /// Lets it step onto a ledge that it falls short of by up to this height.
        catch_ledges(height: f32);
        /// Makes [`wall`](Self::wall) also report one that is within this distance.
        detect_walls(distance: f32);
        /// Sets how far it may be thrown to get it out of an overlap.
        crush_distance(distance: f32);
    }

    /// Changes the acceleration, as for a jump that is cut short.
    pub fn set_gravity(&mut self, gravity: Vec2) {
        self.gravity = gravity;
    }

    /// Changes the direction that is up, as on a planet.
    pub fn set_up(&mut self, up: Vec2) {
        self.walker.set_up(up);
    }

    /// Lets go of the one-way platform underfoot, if any.
    pub fn drop_through(&mut self) {
        self.walker.drop_through();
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

    /// Forgets the last step, so that a character that cannot move has no ground.
    fn begin(&mut self, step: &mut Step, it: &MovingItem) -> Option<Start> {
        let mut contacts = std::mem::take(&mut self.last.contacts);
        contacts.clear();
        self.last = Outcome { contacts, ..Outcome::default() };
        step.begin(it, self.velocity, self.gravity)
    }

    fn slide(&mut self, space: &Space, start: Start, own: &[Entity], time: f32) -> Moved<BodyId> {
        let obstacles = space.obstacles(start.id, own);
        let moved = obstacles.slide(&start.mover, start.position, start.velocity, time);
        self.velocity = moved.velocity.to();
        self.last.is_crushed = moved.ending() == carve2d::Ending::Stuck;
        self.last.contacts.extend(moved.contacts().iter().map(|&hit| space.hit(hit)));
        moved
    }

    fn walk(&mut self, space: &Space, start: Start, own: &[Entity], time: f32) -> Walked<BodyId> {
        let obstacles = space.obstacles(start.id, own);
        self.walker.set_mover(start.mover);
        let walked = self.walker.walk(&obstacles, start.position, start.velocity, time);
        let last = &mut self.last;
        self.velocity = walked.velocity.to();
        [last.ground, last.wall, last.ceiling] =
            [walked.ground(), walked.wall(), walked.ceiling()].map(|hit| Some(space.hit(hit?)));
        last.ground_velocity = walked.carried().to::<Vec2>() / time;
        last.is_crushed = walked.is_crushed();
        last.contacts.extend(walked.contacts().iter().map(|&hit| space.hit(hit)));
        walked
    }
}

type Characters<'w, 's> = Query<'w, 's, (&'static mut Character, Moving), Without<Projectile>>;

pub(super) fn slide(mut characters: Characters, mut families: Families, mut step: Step) {
    let time = step.time.delta_secs();
    for (mut character, mut it) in characters.iter_mut().filter(|it| it.0.is_top_down) {
        let Some(start) = character.begin(&mut step, &it) else { continue };
        let moved = character.slide(&step.space, start, families.of([it.entity]), time);
        step.finish(&mut it, moved.position.to(), moved.waypoints());
    }
}

pub(super) fn walk(mut characters: Characters, mut families: Families, mut step: Step) {
    let time = step.time.delta_secs();
    for (mut character, mut it) in characters.iter_mut().filter(|it| !it.0.is_top_down) {
        let Some(start) = character.begin(&mut step, &it) else { continue };
        let walked = character.walk(&step.space, start, families.of([it.entity]), time);
        step.finish(&mut it, walked.position.to(), walked.waypoints());
    }
}
