//! The components that say how a collider behaves.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;

/// Makes a collider block nothing, and get [`TouchBegan`](crate::TouchBegan) and
/// [`TouchEnded`](crate::TouchEnded). Queries leave it out unless they
/// [ask for sensors](crate::SpatialFilter::with_sensors).
#[doc(alias("Trigger", "Area2D"))]
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
pub struct Sensor;

/// Makes a solid collider get [`TouchBegan`](crate::TouchBegan) and [`TouchEnded`](crate::TouchEnded),
/// as a [`Sensor`] does.
#[doc(alias = "CollisionEventsEnabled")]
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
pub struct TouchEvents;

/// Makes a collider that is moved by its `Transform` touch all that it crosses between two steps, on
/// a straight line, however long. Characters, projectiles and whatever is fast by its
/// [`Velocity`](crate::Velocity) do so without it.
#[doc(alias("SweptCcd", "CCD"))]
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
pub struct ContinuousTouches;

/// Makes a collider a platform or a gate. It stops only the movers, sweeps and rays that come from outside onto
/// a surface that faces its own +y, so turn the entity to make a door. Touches count from every side.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
pub struct OneWay;

/// Makes a collider a conveyor. The velocity is in the world, and only its part along a surface counts.
#[derive(Component, Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Clone)]
pub struct SurfaceVelocity(pub Vec2);

/// Insert this as you set a `Transform`, and the colliders of the entity and its descendants arrive
/// without crossing the space between: they push, carry and touch nothing on the way. The next step
/// removes it.
///
/// Characters and projectiles never need it. Nor does a jump of over twice a collider's diagonal, if that is
/// also over four times its move in the step before, as when an obstacle is recycled; nor what is dragged
/// in a pause. With [`ContinuousTouches`], no jump is taken for a teleport.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[component(storage = "SparseSet")]
pub struct Teleport;

/// Makes a collider meet nothing, and hides it from queries. The rest of the entity goes on: a character
/// still moves, a mesh is still drawn, and the colliders of its children stay.
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default, Clone)]
pub struct ColliderDisabled;
