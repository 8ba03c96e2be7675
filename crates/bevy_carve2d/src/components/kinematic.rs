//! Things that go by a velocity, crates and crowds.

use crate::interpolation::Interpolated;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;

/// Moves its entity on each step, in its parent's space. Nothing stops it, and if it is solid it pushes and
/// carries. It suits lifts, and shots that are [sensors](crate::Sensor).
///
/// A collider that goes further than half its own width in a step touches all that it crosses. A
/// [`Character`](crate::Character) or a [`Projectile`](crate::Projectile) goes by its own velocity instead.
#[doc(alias("LinearVelocity", "Kinematic"))]
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Interpolated)]
pub struct Velocity(pub Vec2);

/// Turns its entity on each step, in radians a second from +x toward +y.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Velocity)]
pub struct AngularVelocity(pub f32);

/// Makes the entity's own convex collider a crate, which characters push. A row of crates moves as one, until a wall stops it.
///
/// For it to fall, also make it a [`Character`](crate::Character) with gravity.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[require(Interpolated)]
pub struct Pushable;

/// Makes the entity's own collider one of a crowd. Members do not block each other: each step pushes them apart, and
/// never through a wall. Steer one as a [top-down character](crate::Character::top_down). The solid
/// colliders of its children are walls to the others, so make those sensors.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Interpolated)]
pub struct CrowdMember {
    /// Of two that overlap, each gives way in proportion to the other's weight. It is 1 by default, and may
    /// be infinite.
    pub weight: f32,
}

impl Default for CrowdMember {
    fn default() -> Self {
        Self { weight: 1.0 }
    }
}
