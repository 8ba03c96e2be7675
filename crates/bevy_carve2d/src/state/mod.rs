//! The scene that mirrors the world's colliders.

mod hierarchy;
pub(crate) mod sync;

pub(crate) use hierarchy::{Ancestry, Families, transform_in_the_world};

use crate::collider::{Collider, CollisionLayers, Convex, Solid, Version};
use crate::placement::{Placement, flattened};
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_math::{Affine2, Affine3A, Vec2};
use bevy_transform::prelude::*;
use carve2d::{Body, BodyId, Error, Geometry, Mover, Scene, Shape};

/// The scene's own layers say what part a body plays. That leaves all 32 of `CollisionLayers` to the game.
pub(crate) mod role {
    /// Not a sensor.
    pub const SOLID: u32 = 1;
    pub const SENSOR: u32 = 1 << 1;
    /// Stops characters and projectiles.
    pub const OBSTACLE: u32 = 1 << 2;
    pub const ONE_WAY: u32 = 1 << 3;
    /// Gets touch events.
    pub const LISTENER: u32 = 1 << 4;
    pub const CONTINUOUS: u32 = 1 << 5;
    /// A character or a projectile.
    pub const MOVER: u32 = 1 << 6;
}

#[derive(Resource, Default)]
pub(crate) struct Space {
    pub scene: Scene<Member>,
    pub records: EntityHashMap<Record>,
    /// The entities whose colliders, and those of their descendants, may be out of date.
    pub stale: Vec<Entity>,
    /// The entities whose bodies have gone or have other layers, since touches were last reported.
    pub regrouped: Vec<Entity>,
}

/// A body's data, which is what a filter needs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Member {
    pub entity: Entity,
    pub layers: CollisionLayers,
}

/// What a body was made from.
pub(crate) struct Record {
    pub id: BodyId,
    pub version: Version,
    pub parent: Affine3A,
    pub transform: Affine2,
    pub placement: Placement,
    /// Worked out for the first move since the body was reshaped or turned.
    mover: Option<Result<Mover, Error>>,
}

/// All that a body should be.
pub(crate) struct Wanted<'a> {
    pub member: Member,
    pub collider: &'a Collider,
    pub parent: Affine3A,
    pub local: &'a Transform,
    pub roles: u32,
    pub surface_velocity: Vec2,
    pub is_teleported: bool,
}

impl Space {
    /// Brings an entity's body up to date. After an error, the caller must remove it.
    pub fn update(&mut self, wanted: &Wanted) -> Result<(), Error> {
        let Wanted { member, collider, parent, roles, .. } = *wanted;
        let transform = flattened(&(parent * wanted.local.compute_affine()));
        let mut placement = Placement::new(transform)?;
        let (version, old) = (collider.version(), self.records.get(&member.entity));
        let kept =
            old.filter(|it| it.version == version && it.placement.stretches_like(&placement));
        let old_transform = old.map(|it| it.transform);
        let (id, is_turned) = match kept {
            Some(kept) => {
                // Small changes of the stretch must add up.
                placement.stretch = kept.placement.stretch;
                (kept.id, kept.transform.matrix2 != transform.matrix2)
            }
            None => (self.reshape(member, collider, &placement)?, true),
        };
        let mover = self.records.remove(&member.entity).and_then(|it| it.mover);
        let mover = mover.filter(|_| !is_turned);
        let record = Record { id, version, parent, transform, placement, mover };
        let is_new = self.scene.layers_of(id) == Some(0);
        self.records.insert(member.entity, record);

        let is_shifted = old_transform.is_some_and(|it| it.translation != transform.translation);
        if is_new || wanted.is_teleported || is_shifted && roles & role::MOVER != 0 {
            self.scene.teleport(id, placement.pose)?;
        } else if self.scene.pose(id) != Some(placement.pose) {
            self.scene.set_pose(id, placement.pose)?;
        }
        if (self.scene[id], self.scene.layers_of(id)) != (member, Some(roles)) {
            self.regrouped.extend((!is_new).then_some(member.entity));
            self.scene[id] = member;
            self.scene.set_layers(id, roles)?;
        }
        self.scene.set_surface_velocity(id, wanted.surface_velocity)
    }

    /// Gives an entity's body another solid. A body that had to be made anew has no roles yet.
    fn reshape(
        &mut self,
        member: Member,
        collider: &Collider,
        placement: &Placement,
    ) -> Result<BodyId, Error> {
        let body = match (collider.solid()?, placement.stretch) {
            (Solid::Terrain(terrain), None) => Body::new((**terrain).clone()),
            _ => {
                let shape = placement.stretched(collider.shape()?)?;
                // With the same id, it keeps its riders.
                if let Some(id) = self.id(member.entity) {
                    return self.scene.set_shape(id, shape).map(|()| id);
                }
                Body::new(shape)
            }
        };
        self.remove(member.entity);
        self.scene.try_insert(body.with_layers(0), member)
    }

    pub fn remove(&mut self, entity: Entity) {
        if let Some(record) = self.records.remove(&entity) {
            self.scene.remove(record.id);
            self.regrouped.push(entity);
        }
    }

    pub fn id(&self, entity: Entity) -> Option<BodyId> {
        self.records.get(&entity).map(|record| record.id)
    }

    /// The entity of a body that a query has just given.
    pub fn entity(&self, id: BodyId) -> Entity {
        self.scene[id].entity
    }

    pub fn has_role(&self, id: BodyId, role: u32) -> bool {
        self.scene.layers_of(id).is_some_and(|roles| roles & role != 0)
    }

    /// What stops a body: the obstacles on its layers, other than itself and those that it ignores.
    pub fn obstacles<'a>(
        &'a self,
        id: BodyId,
        ignored: &[Entity],
    ) -> impl Geometry<Body = BodyId> + use<'a> {
        let layers = self.scene[id].layers;
        let others = self.scene.layers(role::OBSTACLE).except(id);
        let others =
            ignored.iter().filter_map(|&it| self.id(it)).fold(others, |v, it| v.except(it));
        others.filter(move |other, _| layers.interacts_with(other.layers))
    }
}

impl Record {
    /// The mover of the collider that the body was made from.
    pub fn mover(&mut self, collider: &Collider) -> Result<Mover, Error> {
        let placement = &self.placement;
        self.mover.get_or_insert_with(|| mover_of(collider, placement)).clone()
    }
}

/// The hull of a collider as it is in the world, about its own origin.
pub(crate) fn mover_of(collider: &Collider, placement: &Placement) -> Result<Mover, Error> {
    if placement.stretch.is_none() {
        return collider.hull()?.mover(placement.pose);
    }
    let stretched: Shape = placement.stretched(collider.shape()?)?;
    Convex::around(&stretched)?.mover(placement.pose)
}
