//! Queries about what is at a place, and how near.

use super::{SpatialFilter, SpatialQuery};
use crate::collider::Collider;
use crate::hit::ColliderHit;
use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, Rect, Vec2};
use carve2d::{BodyId, Bounds, Contact, FindBodies, Geometry, Ray, Shape, Tag, To};

/// How far a collider is from another solid, or how to part them, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderContact {
    /// The entity whose collider it is.
    pub entity: Entity,
    /// The [owner](crate#bodies) of that collider.
    pub owner: Entity,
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
        self.geometry(filter).nearest(point).map(|hit| self.space().hit(hit))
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
        self.geometry(filter).contact_with(&shape, margin).map(|contact| self.contact(&contact))
    }

    /// The contact of one entity's collider with another's, if they touch, overlap or are within a margin.
    pub fn contact_between(
        &self,
        entity: Entity,
        other: Entity,
        margin: f32,
    ) -> Option<ColliderContact> {
        let (own, other) = self.space().id(entity).zip(self.space().id(other))?;
        self.space().scene.contact_between(own, other, margin).map(|contact| self.contact(&contact))
    }

    /// Every pair of colliders that overlap by more than a touch, whatever layers they meet. It looks
    /// at them all, so prefer [`TouchBegan`](crate::TouchBegan) for asking on every step.
    pub fn pairs(&self, filter: &SpatialFilter) -> Vec<(Entity, Entity)> {
        let colliders = self.geometry(filter);
        let mut pairs = Vec::new();
        for (id, record) in self.space().scene.iter() {
            let Some(solid) = self.solid(id).filter(|_| filter.admits(record)) else {
                continue;
            };
            let later = colliders.bodies_overlapping(solid).into_iter().filter(|&other| other > id);
            pairs.extend(later.map(|other| (record.entity, self.space().entity(other))));
        }
        pairs
    }

    /// The entities that touch one, of the pairs in which either gets [`TouchBegan`](crate::TouchBegan).
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        self.space().touching(entity)
    }

    /// The true position of an entity's collider, which its eased `Transform` lags behind.
    pub fn position(&self, entity: Entity) -> Option<Vec2> {
        self.space().record(entity).map(|record| record.position())
    }

    /// The material of an entity's collider at a point, if that is in the solid.
    pub fn tag_at(&self, entity: Entity, point: Vec2) -> Option<Tag> {
        let scene = &self.space().scene;
        let id = self.space().id(entity)?;
        let point = scene.pose(id)?.inverse_transform_point(point);
        match scene.terrain(id) {
            Some(terrain) => terrain.tag_at(point),
            None => {
                let inside =
                    scene.shape(id)?.spans_by_material(Ray::new(point, Vec2::X).within(0.0));
                inside.first().map(|(tag, _)| *tag)
            }
        }
    }

    /// A box round an entity's collider, which may be loose. `None` if there is no solid.
    #[doc(alias("ColliderAabb", "aabb"))]
    pub fn bounds(&self, entity: Entity) -> Option<Rect> {
        let bounds = self.solid(self.space().id(entity)?)?.bounds()?;
        Some(Rect { min: bounds.min().to(), max: bounds.max().to() })
    }

    /// A body's solid in the world, unless its collider is disabled.
    fn solid(&self, id: BodyId) -> Option<Shape> {
        let scene = &self.space().scene;
        scene.layers_of(id).filter(|&layers| layers != 0)?;
        let shape = scene.shape(id).or_else(|| scene.terrain(id).map(Shape::from))?;
        Some(shape.placed(scene.pose(id)?))
    }

    fn contact(&self, contact: &Contact<BodyId>) -> ColliderContact {
        ColliderContact {
            entity: self.space().entity(contact.body),
            owner: self.space().scene[contact.body].traits.owner,
            distance: contact.distance,
            normal: contact.normal.to(),
            position: contact.position.to(),
            other_position: contact.other_position.to(),
            tag: contact.tag,
            other_tag: contact.other_tag,
        }
    }
}
