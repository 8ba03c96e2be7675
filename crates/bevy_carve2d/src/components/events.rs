//! What a step reports.

use crate::collider::TouchEvents;
use crate::hit::ColliderHit;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use std::ops::Deref;

/// A collider has come to touch or overlap another. See [the order of events](crate#events).
///
/// At least one of the two must be a [`Sensor`](crate::Sensor) or have [`TouchEvents`]. It is sent for each
/// that is or has, or that has an observer of its own for it. Something that crosses a collider within one
/// step begins and ends its touch in that step.
#[doc(alias = "CollisionStart")]
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TouchBegan {
    /// The entity that the event is for.
    pub entity: Entity,
    /// The entity that it touches.
    pub other: Entity,
    /// The [owner](crate#bodies) of `entity`.
    pub owner: Entity,
    /// The owner of `other`.
    pub other_owner: Entity,
    /// Where they met, in the world.
    pub position: Vec2,
    /// The share of the step that had passed, from 0 to 1.
    pub time: f32,
}

/// A touch is over. Each [`TouchBegan`] is followed by one of these, also when either entity has been
/// despawned, has lost its collider or has changed its layers.
#[doc(alias = "CollisionEnd")]
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TouchEnded {
    /// The entity that the event is for. It may be gone.
    pub entity: Entity,
    /// The entity that it touched. It may be gone.
    pub other: Entity,
    /// The [owner](crate#bodies) of `entity`.
    pub owner: Entity,
    /// The owner of `other`.
    pub other_owner: Entity,
    /// Where they parted, in the world.
    pub position: Vec2,
    /// The share of the step that had passed, from 0 to 1.
    pub time: f32,
}

impl Eq for TouchBegan {}
impl Eq for TouchEnded {}

/// A [`Projectile`](crate::Projectile) has struck a collider, which is sent [`Struck`]. It is not repeated
/// while the projectile rests or slides on the same surface. See [the order of events](crate#events).
#[derive(EntityEvent, Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// The projectile.
    pub entity: Entity,
    /// What it struck, and where.
    pub hit: ColliderHit,
    /// Its velocity just before.
    pub velocity: Vec2,
    /// The share of the step that had passed, from 0 to 1.
    pub time: f32,
}

/// The other side of an [`Impact`].
#[derive(EntityEvent, Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Struck {
    /// The entity whose collider was struck.
    pub entity: Entity,
    /// The projectile, which an observer of the impact may have despawned.
    pub projectile: Entity,
    /// Where it struck.
    pub hit: ColliderHit,
    /// The projectile's velocity just before.
    pub velocity: Vec2,
    /// The share of the step that had passed, from 0 to 1.
    pub time: f32,
}

/// Lists the entities that its own collider touches, as of the end of the last step. It counts as changed
/// only when the list has.
#[doc(alias = "CollidingEntities")]
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[require(TouchEvents)]
pub struct Touching(#[entities] pub(crate) Vec<Entity>);

impl Deref for Touching {
    type Target = [Entity];

    fn deref(&self) -> &[Entity] {
        &self.0
    }
}
