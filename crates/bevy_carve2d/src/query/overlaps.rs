//! Queries about what is at a place, and how near.

use super::{SpatialFilter, SpatialQuery};
use crate::collider::Collider;
use crate::hit::ColliderHit;
use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, Rect, Vec2};
use carve2d::{BodyId, Bounds, Contact, Geometry, Shape, Tag, To};

/// How far a collider is from another solid, or how to part them, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderContact {
    /// The entity whose collider it is.
    pub entity: Entity,
    /// The gap, or minus the depth. Moving the other by `-distance * normal` leaves them touching.
    pub distance: f32,
    /// The unit direction from the collider toward the other.
    pub normal: Vec2,
    /// The point on the collider.
    pub position: Vec2,
    /// The point on the other.
    pub other_position: Vec2,
    /// The tag of the collider's piece.
    pub tag: Tag,
    /// The tag of the other's piece.
    pub other_tag: Tag,
}

/// # Points and overlaps
impl SpatialQuery<'_, '_> {
    /// Whether a point is in a collider or on its boundary.
    pub fn contains(&self, point: Vec2, filter: &SpatialFilter) -> bool {
        self.geometry(filter).contains(point)
    }

    /// The nearest point of the collider whose distance is least. The distance is negative inside.
    #[doc(alias = "project_point")]
    pub fn nearest(&self, point: Vec2, filter: &SpatialFilter) -> Option<ColliderHit> {
        self.geometry(filter).nearest(point).map(|hit| self.space.hit(hit))
    }

    /// The entities whose colliders contain a point.
    #[doc(alias = "point_intersections")]
    pub fn entities_at(&self, point: Vec2, filter: &SpatialFilter) -> Vec<Entity> {
        self.entities(self.geometry(filter).bodies_at(point))
    }

    /// The entities whose colliders overlap or touch a box.
    pub fn entities_in(&self, area: Rect, filter: &SpatialFilter) -> Vec<Entity> {
        let Ok(bounds) = Bounds::from_corners(area.min, area.max) else { return Vec::new() };
        self.entities(self.geometry(filter).bodies_in(bounds))
    }

    /// Whether a shape overlaps any collider by more than a touch.
    pub fn overlaps(
        &self,
        shape: &Collider,
        at: impl Into<Isometry2d>,
        filter: &SpatialFilter,
    ) -> bool {
        shape.shape_at(at.into()).is_ok_and(|shape| self.geometry(filter).overlaps(shape))
    }

    /// The entities whose colliders a shape overlaps by more than a touch.
    #[doc(alias = "shape_intersections")]
    pub fn entities_overlapping(
        &self,
        shape: &Collider,
        at: impl Into<Isometry2d>,
        filter: &SpatialFilter,
    ) -> Vec<Entity> {
        let Ok(shape) = shape.shape_at(at.into()) else { return Vec::new() };
        self.entities(self.geometry(filter).bodies_overlapping(shape))
    }

    /// The contact with a shape of the collider whose distance from it is least, if that is within a
    /// margin, which may be infinite.
    pub fn contact_with(
        &self,
        shape: &Collider,
        at: impl Into<Isometry2d>,
        margin: f32,
        filter: &SpatialFilter,
    ) -> Option<ColliderContact> {
        let shape = shape.shape_at(at.into()).ok()?;
        self.geometry(filter).contact_with(&shape, margin).map(|it| self.contact(&it))
    }

    /// The contact of one entity's collider with another's, if they touch, overlap or are within a margin.
    pub fn contact_between(
        &self,
        entity: Entity,
        other: Entity,
        margin: f32,
    ) -> Option<ColliderContact> {
        let (own, other) = self.space.id(entity).zip(self.space.id(other))?;
        self.space.scene.contact_between(own, other, margin).map(|it| self.contact(&it))
    }

    /// Every pair of colliders that overlap by more than a touch, whatever layers they meet. It looks
    /// at them all, so prefer [`TouchBegan`](crate::TouchBegan) for asking on every step.
    pub fn pairs(&self, filter: &SpatialFilter) -> Vec<(Entity, Entity)> {
        let pairs = filter.view(&self.space).pairs().into_iter();
        pairs.map(|(a, b)| (self.space.entity(a), self.space.entity(b))).collect()
    }

    /// The entities that touch one, of the pairs in which either gets [`TouchBegan`](crate::TouchBegan).
    #[doc(alias = "CollidingEntities")]
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let is_there = |entity: Entity| self.space.id(entity).is_some();
        self.touches.touching(entity).filter(move |&other| is_there(entity) && is_there(other))
    }

    /// A box round an entity's collider, which may be loose. `None` if there is no solid.
    #[doc(alias("ColliderAabb", "aabb"))]
    pub fn bounds(&self, entity: Entity) -> Option<Rect> {
        let (scene, id) = (&self.space.scene, self.space.id(entity)?);
        let shape = scene.shape(id).or_else(|| scene.terrain(id).map(Shape::from))?;
        let bounds = shape.placed(scene.pose(id)?).bounds()?;
        Some(Rect { min: bounds.min().to(), max: bounds.max().to() })
    }

    fn contact(&self, contact: &Contact<BodyId>) -> ColliderContact {
        ColliderContact {
            entity: self.space.entity(contact.body),
            distance: contact.distance,
            normal: contact.normal.to(),
            position: contact.position.to(),
            other_position: contact.other_position.to(),
            tag: contact.tag,
            other_tag: contact.other_tag,
        }
    }
}
