//! Queries about shapes that move.

use super::{SpatialFilter, SpatialQuery};
use crate::collider::Collider;
use crate::components::Character;
use crate::hit::ColliderHit;
use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, Vec2};
use carve2d::{FindBodies, Geometry, Response, To};

/// The result of [`SpatialQuery::advance`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderMove {
    /// Where the shape is now. It is a valid start for the next move.
    pub position: Vec2,
    /// Its velocity now.
    pub velocity: Vec2,
    /// Every contact, in order.
    pub contacts: Vec<ColliderHit>,
    /// Whether it is still overlapping, because there is no room near.
    pub is_stuck: bool,
}

/// # Moving shapes
impl SpatialQuery<'_, '_> {
    /// Where a shape that moves by an offset is first stopped. Touching is free, so it slides along floors.
    #[doc(alias("cast_shape", "shape_cast"))]
    pub fn sweep(
        &self,
        shape: &Collider,
        from: impl Into<Isometry2d>,
        by: Vec2,
        filter: &SpatialFilter,
    ) -> Option<ColliderHit> {
        self.sweep_turning(shape, from, by, 0.0, filter)
    }

    /// The same, as it turns about its own origin by an angle, like a sword.
    pub fn sweep_turning(
        &self,
        shape: &Collider,
        from: impl Into<Isometry2d>,
        by: Vec2,
        angle: f32,
        filter: &SpatialFilter,
    ) -> Option<ColliderHit> {
        let from = from.into();
        let shape = shape.shape_at(Isometry2d::from_rotation(from.rotation)).ok()?;
        let path = shape.try_path(from.translation, by).ok()?.turning(angle);
        self.geometry(filter).sweep(path).map(|hit| self.space().hit(hit))
    }

    /// The entities that a shape's convex hull overlaps anywhere on the way through some points.
    pub fn entities_along(
        &self,
        shape: &Collider,
        points: impl IntoIterator<Item = Vec2>,
        filter: &SpatialFilter,
    ) -> Vec<Entity> {
        let Ok(mover) = shape.mover_at(Isometry2d::IDENTITY) else { return Vec::new() };
        self.entities(self.geometry(filter).bodies_along(&mover, points))
    }

    /// The shortest move that frees a shape's convex hull from all colliders, which is zero if it is
    /// free. `None` if there is none within `reach`. The free place may be beyond a wall.
    pub fn push_out(
        &self,
        shape: &Collider,
        at: impl Into<Isometry2d>,
        reach: f32,
        filter: &SpatialFilter,
    ) -> Option<Vec2> {
        let at = at.into();
        self.geometry(filter).push_out(&shape.mover_at(at).ok()?, at.translation, reach).map(To::to)
    }

    /// Moves a shape's convex hull by a velocity for a time, and asks `respond` whether to slide, bounce,
    /// stop or pass at each contact. `None` if the shape is bad, empty or endless.
    #[doc(alias("move_and_slide", "slide", "bounce"))]
    pub fn advance(
        &self,
        shape: &Collider,
        from: impl Into<Isometry2d>,
        velocity: Vec2,
        time: f32,
        filter: &SpatialFilter,
        mut respond: impl FnMut(&ColliderHit) -> Response,
    ) -> Option<ColliderMove> {
        let from = from.into();
        let colliders = self.geometry(filter);
        let mover = shape.mover_at(from).ok()?;
        let moved = colliders.advance(&mover, from.translation, velocity, time, |&hit| {
            respond(&self.space().hit(hit))
        });
        Some(ColliderMove {
            position: moved.position.to(),
            velocity: moved.velocity.to(),
            contacts: moved.contacts().iter().map(|&hit| self.space().hit(hit)).collect(),
            is_stuck: moved.is_stuck(),
        })
    }

    /// Whether an entity's character has room to change to another collider, as when it stands up from
    /// a crouch.
    pub fn fits(&self, entity: Entity, character: &Character, collider: &Collider) -> bool {
        let Some(id) = self.space().id(entity) else { return false };
        let mut ignored = character.ignored.clone();
        for &root in character.ignored.iter().chain([&entity]) {
            // A repeat can only come of a cycle of parents.
            ignored.extend(self.children.iter_descendants(root).take_while(|&found| found != root));
        }
        let obstacles = self.space().obstacles(id, &ignored, &character.settings.ignored_tags);
        let record = &self.space().scene[id];
        let mover = collider.mover(&record.placement);
        mover.is_ok_and(|mover| character.walker().fits(&obstacles, &mover, record.position()))
    }
}
