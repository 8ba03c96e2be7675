//! Making bodies, giving them their solids and traits, and removing them.

use super::Space;
use super::record::{Drive, Record, Traits, role, scene_layers};
use crate::collider::{Collider, Solid};
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use carve2d::{Body, BodyId, Error, Geometry, Shape, To};

/// The scene's group for each owner that has parts, and how many parts that has.
#[derive(Clone, Default)]
pub(super) struct Groups {
    by_owner: EntityHashMap<(u32, usize)>,
    next: u32,
}

impl Groups {
    fn of(&self, owner: Entity) -> Option<u32> {
        self.by_owner.get(&owner).map(|&(group, _)| group)
    }

    fn add_part(&mut self, owner: Entity) {
        let (_, parts) = self.by_owner.entry(owner).or_insert_with(|| {
            self.next = self.next.wrapping_add(1);
            (self.next, 0)
        });
        *parts += 1;
    }

    fn remove_part(&mut self, owner: Entity) {
        match self.by_owner.get_mut(&owner) {
            Some((_, parts @ 2..)) => *parts -= 1,
            _ => _ = self.by_owner.remove(&owner),
        }
    }
}

impl MapEntities for Groups {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let entries = self.by_owner.drain();
        self.by_owner = entries.map(|(owner, group)| (mapper.get_mapped(owner), group)).collect();
    }
}

impl Space {
    /// Gives an entity a body with no solid, on no layer.
    pub(super) fn insert(&mut self, entity: Entity) -> BodyId {
        let body = Body::new(Shape::empty()).with_layers(0).with_mask(0);
        let id = self.scene.insert(body, Record::new(entity, self.step));
        self.ids.insert(entity, id);
        id
    }

    /// Gives a body the solid of a collider, stretched as its record says.
    pub(super) fn reshape(&mut self, id: BodyId, collider: Option<&Collider>) -> Result<(), Error> {
        let placement = self.scene[id].placement;
        let bounds = match (collider.map(Collider::solid).transpose()?, placement.stretch) {
            (Some(Solid::Terrain(terrain)), None) => {
                self.scene.set_terrain(id, terrain.clone())?;
                terrain.bounds()
            }
            _ => {
                let shape = collider.map_or(Ok(Shape::empty()), Collider::shape)?;
                let shape = placement.stretched(shape)?;
                self.scene.set_shape(id, &shape)?;
                shape.bounds()
            }
        };
        let record = &mut self.scene[id];
        record.version = collider.map(|collider| collider.revision().version);
        record.size = bounds.map_or(Vec2::ZERO, |bounds| bounds.size().to());
        record.mover = None;
        Ok(())
    }

    pub(super) fn set_traits(&mut self, id: BodyId, traits: Traits) -> Result<(), Error> {
        let Record { entity, traits: old, .. } = self.scene[id];
        if traits == old {
            return Ok(());
        }
        self.scene[id].traits = traits;
        self.regrouped.push(id);
        if traits.owner != old.owner {
            if old.owner != entity {
                self.groups.remove_part(old.owner);
                self.regroup_owner(old.owner)?;
            }
            if traits.owner != entity {
                self.groups.add_part(traits.owner);
                self.regroup_owner(traits.owner)?;
            }
        }
        let is_walker = traits.owner == entity && traits.drive == Some(Drive::Walker);
        self.scene.set_group(id, self.groups.of(traits.owner))?;
        self.scene.set_layers(id, traits.roles | scene_layers(traits.layers.memberships))?;
        self.scene.set_mask(id, scene_layers(traits.layers.filters))?;
        self.scene.set_one_way(id, traits.is_one_way.then_some([0.0, 1.0]))?;
        self.scene.set_of_walker(id, is_walker && traits.roles & role::OBSTACLE != 0)
    }

    fn regroup_owner(&mut self, owner: Entity) -> Result<(), Error> {
        match self.id(owner).filter(|&id| self.scene[id].traits.owner == owner) {
            Some(id) => self.scene.set_group(id, self.groups.of(owner)),
            None => Ok(()),
        }
    }

    /// Takes an entity's body out of every query at once. It is removed at the end of a step, so that ids are
    /// used again in an order that does not depend on the game's.
    pub(crate) fn retire(&mut self, entity: Entity) {
        let Some(id) = self.ids.remove(&entity) else { return };
        self.scene[id].is_retired = true;
        self.relisted.extend(self.scene[id].touches.keys().map(|&other| self.scene[other].entity));
        self.scene.set_layers(id, 0).and(self.scene.set_mask(id, 0)).expect("the id is of a body");
        self.retired.push(id);
    }

    /// Removes the retired bodies, whose touches must have ended.
    pub(crate) fn remove_retired(&mut self, mut retired: Vec<BodyId>) {
        retired.sort_unstable();
        for id in retired {
            let record = self.scene.remove(id).expect("a body is retired once");
            debug_assert!(record.touches.is_empty());
            let owner = record.traits.owner;
            if owner != record.entity {
                self.groups.remove_part(owner);
                self.regroup_owner(owner).expect("the id is of a body");
            }
        }
    }

    pub(crate) fn take_retired(&mut self) -> Vec<BodyId> {
        std::mem::take(&mut self.retired)
    }
}
