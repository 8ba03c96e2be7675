//! The scene that mirrors the world's colliders.

mod bodies;
mod describe;
mod hierarchy;
mod record;
mod relocate;
pub(crate) mod sync;

pub(crate) use hierarchy::{Ancestry, descendants, transform_within};
pub(crate) use record::{Drive, Record, StepCount, TouchState, role, scene_layers};
pub(crate) use relocate::Cause;
pub use sync::SyncColliders;

use crate::components::Impact;
use crate::hit::ColliderHit;
use bevy_ecs::entity::{EntityHashMap, MapEntities};
use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Vec2};
use carve2d::{BodyId, Crowd, Hit, Scene, Touches, Waypoint};
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};

/// All that the plugin keeps from one step to the next, other than components. See [rollback](crate#rollback).
///
/// Clone it to save it, and put a clone back to restore it. A clone costs some hundreds of bytes for
/// each collider, and shares the terrains. Its `Hash` is the [checksum](Self::checksum).
#[derive(Resource, Default)]
pub struct Carve2dState {
    pub(crate) space: Space,
    /// The components may have changed in any way since this was cloned.
    is_restored: bool,
}

/// The contents of the state.
#[derive(Clone)]
pub(crate) struct Space {
    pub scene: Scene<Record>,
    pub step: StepCount,
    ids: EntityHashMap<BodyId>,
    groups: bodies::Groups,
    retired: Vec<BodyId>,
    /// The entities whose bodies, and those of their descendants, may be out of date.
    stale: Vec<Entity>,
    /// The bodies whose new positions the scene has yet to be given.
    shifted: Vec<(BodyId, Vec2)>,

    pub crowd: Crowd,
    pub touches: Touches,
    /// The touches that began between two still bodies, each with the place of the first as the second saw it.
    pub dormant: BTreeMap<(BodyId, BodyId), Affine2>,

    // What the present step has to report.
    pub waypoints: Vec<Waypoint>,
    pub impacts: Vec<(BodyId, Impact)>,
    /// The bodies whose traits have changed.
    pub regrouped: Vec<BodyId>,
    /// The entities whose [`Touching`](crate::Touching) may be out of date.
    pub relisted: Vec<Entity>,
}

impl Default for Space {
    fn default() -> Self {
        Self {
            scene: Scene::new(),
            step: 1,
            ids: EntityHashMap::new(),
            groups: bodies::Groups::default(),
            retired: Vec::new(),
            stale: Vec::new(),
            shifted: Vec::new(),
            crowd: Crowd::new(role::CROWD).walls(role::FIRM | role::CRATE),
            touches: Touches::between(role::LISTENER, u32::MAX),
            dormant: BTreeMap::new(),
            waypoints: Vec::new(),
            impacts: Vec::new(),
            regrouped: Vec::new(),
            relisted: Vec::new(),
        }
    }
}

impl Space {
    /// Lends the space and the rest of the world together. No observer may run meanwhile.
    pub fn scope<R>(world: &mut World, work: impl FnOnce(&mut World, &mut Self) -> R) -> R {
        world.resource_scope(|world, mut state: Mut<Carve2dState>| work(world, &mut state.space))
    }

    pub fn of(world: &mut World) -> &mut Self {
        &mut world.resource_mut::<Carve2dState>().into_inner().space
    }

    pub fn id(&self, entity: Entity) -> Option<BodyId> {
        self.ids.get(&entity).copied()
    }

    pub fn record(&self, entity: Entity) -> Option<&Record> {
        self.id(entity).map(|id| &self.scene[id])
    }

    /// The entity of a body that a query has just given.
    pub fn entity(&self, id: BodyId) -> Entity {
        self.scene[id].entity
    }

    /// A hit that a query has just given.
    pub fn hit(&self, exact: Hit<BodyId>) -> ColliderHit {
        let record = &self.scene[exact.body];
        ColliderHit::new(exact, record.entity, record.traits.owner)
    }

    /// The entities that touch one, in the order of their bodies.
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let touches = self.record(entity).into_iter().flat_map(|record| &record.touches);
        let others = touches.filter(|(_, touch)| touch.counts).map(|(&id, _)| &self.scene[id]);
        others.filter(|other| !other.is_retired).map(|other| other.entity)
    }

    /// What stops a mover, less some entities and some materials.
    pub fn obstacles<'a>(
        &'a self,
        id: BodyId,
        ignored: &'a [Entity],
        ignored_tags: &[u32],
    ) -> carve2d::View<'a, Record, f32, impl Fn(&Record, &Hit<BodyId>) -> bool + Clone + use<'a>>
    {
        let own = &self.scene[id];
        let roles =
            if own.has_role(role::CROWD) { role::FIRM | role::CRATE } else { role::OBSTACLE };
        let is_sensor = !own.has_role(role::SOLID);
        let stops = move |other: &Record, _: &Hit<BodyId>| {
            own.traits.layers.interacts_with(other.traits.layers)
                && !(is_sensor && other.traits.drive.is_some_and(Drive::is_character))
                && !ignored.contains(&other.entity)
        };
        let view =
            self.scene.filter(stops).met_by(id).expect("the record is of a body").layers(roles);
        if ignored_tags.is_empty() { view } else { view.without_tags(ignored_tags.iter().copied()) }
    }
}

impl Carve2dState {
    /// A number that is equal for two games whose colliders have the same solids, places, layers and touches.
    /// It does not depend on the ids of entities.
    pub fn checksum(&self) -> u64 {
        let Space { scene, touches, dormant, .. } = &self.space;
        let counts = [touches.pairs().len(), dormant.len()];
        counts.iter().fold(scene.checksum(), |sum, &count| sum.rotate_left(21) ^ count as u64)
    }
}

impl Clone for Carve2dState {
    fn clone(&self) -> Self {
        Self { space: self.space.clone(), is_restored: true }
    }
}

impl Hash for Carve2dState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.checksum());
    }
}

impl MapEntities for Carve2dState {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        let Space { scene, ids, groups, stale, .. } = &mut self.space;
        for (_, record) in scene.iter_mut() {
            record.entity.map_entities(mapper);
            record.traits.owner.map_entities(mapper);
        }
        *ids = ids.drain().map(|(entity, id)| (mapper.get_mapped(entity), id)).collect();
        groups.map_entities(mapper);
        stale.map_entities(mapper);
    }
}

impl fmt::Debug for Carve2dState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Carve2dState")
            .field("colliders", &self.space.ids.len())
            .finish_non_exhaustive()
    }
}
