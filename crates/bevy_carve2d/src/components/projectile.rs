//! Bullets, balls and grenades.

use super::response::ReflectedResponse;
use crate::interpolation::Interpolated;
use bevy_ecs::{entity::MapEntities, prelude::*};
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use carve2d::{BodyId, Response, Tag};

/// Moves its entity by a velocity on each fixed step, and never through a wall, however fast.
///
/// It moves as the convex hull of the entity's [`Collider`](crate::Collider), and sends an
/// [`Impact`](crate::Impact) for each surface that it strikes. Those that move bat it and carry it. It is no obstacle
/// to characters or to other projectiles, and if it is a [`Sensor`](crate::Sensor), characters are none to it.
/// Setting its `Transform` teleports it. On an entity with both, a
/// [`Character`](crate::Character) waits until this is removed, as for a knockback.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::{carve2d::Response, prelude::*};
///
/// fn throw(thrower: Single<(Entity, &Transform), With<Character>>, mut commands: Commands) {
///     let (thrower, &from) = *thrower;
///     let grenade = Projectile::new(Vec2::new(200.0, 150.0))
///         .gravity(Vec2::NEG_Y * 900.0)
///         .response(Response::bounce(0.4).friction(0.3).rest_below(20.0))
///         .ignoring(thrower);
///     commands.spawn((grenade, Collider::from(Circle::new(4.0)), from));
/// }
/// # App::new().add_systems(Update, throw);
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[component(map_entities)]
#[require(Interpolated)]
pub struct Projectile {
    /// The velocity in the world. Each step adds gravity, and each impact changes it.
    pub velocity: Vec2,
    /// The acceleration.
    pub gravity: Vec2,
    /// The entities that it passes through, with their descendants.
    pub ignored: Vec<Entity>,
    /// The numbers of the materials that it passes through.
    pub ignored_tags: Vec<u32>,
    pub(crate) response: ReflectedResponse,
    /// What it met in the last step, and the normal there.
    #[reflect(ignore)]
    pub(crate) contacts: Vec<(BodyId, Vec2)>,
    #[reflect(ignore)]
    pub(crate) anchor: Option<Anchor>,
}

/// The body that has stopped a projectile, and the projectile's position in that body's own space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub body: BodyId,
    pub position: Vec2,
}

impl Projectile {
    /// A projectile with no gravity, which stops at whatever it strikes. It then stays on that, as an
    /// arrow does, until it is given a velocity or the surface goes.
    pub fn new(velocity: Vec2) -> Self {
        Self { velocity, ..Self::default() }
    }

    /// Sets the acceleration.
    #[must_use]
    pub fn gravity(self, gravity: Vec2) -> Self {
        Self { gravity, ..self }
    }

    /// Sets what it does at each impact: stop, bounce, slide or pass through.
    #[must_use]
    pub fn response(mut self, response: Response) -> Self {
        self.set_response(response);
        self
    }

    /// Lets it pass through one more entity and its descendants, such as whoever fired it.
    #[must_use]
    pub fn ignoring(mut self, entity: Entity) -> Self {
        self.ignored.push(entity);
        self
    }

    /// Lets it pass through some materials, such as water.
    #[must_use]
    pub fn without_tags(mut self, tags: impl IntoIterator<Item = impl Into<Tag>>) -> Self {
        self.ignored_tags.extend(tags.into_iter().map(|tag| tag.into().0));
        self
    }

    /// Changes what it does at each impact.
    pub fn set_response(&mut self, response: Response) {
        self.response = response.into();
    }
}

impl MapEntities for Projectile {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.ignored.map_entities(mapper);
    }
}
