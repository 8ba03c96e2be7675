//! Where something met a collider.

use bevy_ecs::{entity::MapEntities, prelude::*};
use bevy_math::Vec2;
use carve2d::{BodyId, Hit, Ray, Tag, To};

/// Where a ray or a moving shape met a collider, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColliderHit {
    /// The entity whose collider was met.
    pub entity: Entity,
    /// The [owner](crate#bodies) of that collider.
    pub owner: Entity,
    /// How far the ray or the shape went. From [`nearest`](crate::SpatialQuery::nearest) it is the
    /// distance to the surface, and negative inside.
    pub distance: f32,
    /// The point on the surface.
    pub position: Vec2,
    /// The unit normal. It points out of the solid, also when seen from inside.
    pub normal: Vec2,
    /// Whether the surface was met from inside, or the shape overlapped it from the start.
    pub inside: bool,
    /// The tag of the piece or the tile that the surface belongs to.
    pub tag: Tag,
    pub(crate) exact: Hit<BodyId>,
}

impl ColliderHit {
    /// The ray that the surface reflects. It needs no nudge off the surface.
    pub fn reflected(&self) -> Ray {
        self.exact.reflected()
    }

    /// The ray that goes straight on through the surface.
    pub fn passed(&self) -> Ray {
        self.exact.passed()
    }

    /// The ray that is bent from one refractive index into another, unless it is all reflected.
    pub fn refracted(&self, from_index: f32, into_index: f32) -> Option<Ray> {
        self.exact.refracted(from_index, into_index)
    }
}

impl ColliderHit {
    pub(crate) fn new(exact: Hit<BodyId>, entity: Entity, owner: Entity) -> Self {
        Self {
            entity,
            owner,
            distance: exact.distance,
            position: exact.position.to(),
            normal: exact.normal.to(),
            inside: exact.inside,
            tag: exact.tag,
            exact,
        }
    }
}

impl MapEntities for ColliderHit {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.entity.map_entities(mapper);
        self.owner.map_entities(mapper);
    }
}
