//! The components that say how a collider behaves.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;

/// The layers that a collider is on, and those that it meets, as masks with one bit for each layer.
///
/// Two colliders block or touch each other only if each is on a layer that the other meets. Without
/// this component, a collider is on the layer with mask 1 and meets all.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct CollisionLayers {
    /// The layers that it is on.
    pub memberships: u32,
    /// The layers that it meets.
    pub filters: u32,
}

impl CollisionLayers {
    /// On the layers of one mask, and meeting those of another.
    pub const fn new(memberships: u32, filters: u32) -> Self {
        Self { memberships, filters }
    }

    /// Whether each is on a layer that the other meets.
    pub const fn interacts_with(self, other: Self) -> bool {
        self.memberships & other.filters != 0 && other.memberships & self.filters != 0
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

/// Makes a collider block nothing, and get [`TouchBegan`](crate::TouchBegan) and
/// [`TouchEnded`](crate::TouchEnded). Queries leave it out unless they
/// [ask for sensors](crate::SpatialFilter::with_sensors).
#[doc(alias("Trigger", "Area2D"))]
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Sensor;

/// Makes a solid collider get [`TouchBegan`](crate::TouchBegan) and [`TouchEnded`](crate::TouchEnded),
/// as a [`Sensor`] does.
#[doc(alias = "CollisionEventsEnabled")]
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct TouchEvents;

/// Makes a collider that is moved by its `Transform` touch all that it crosses between two steps, on
/// a straight line. Characters and projectiles do so without it, along their true paths.
#[doc(alias("SweptCcd", "CCD"))]
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct ContinuousTouches;

/// Makes a collider a platform that characters and projectiles land on, and pass from below.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct OneWay;

/// Makes a collider a conveyor. The velocity is in the world, and only its part along a surface counts.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct SurfaceVelocity(pub Vec2);

/// Insert this as you set a `Transform`, and the colliders of the entity and its descendants arrive
/// without crossing the space between: they push, carry and touch nothing on the way. The next step
/// removes it. Characters and projectiles need it only for their descendants.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(storage = "SparseSet")]
pub struct Teleport;
