//! Finding the colliders that have changed, and bringing their bodies up to date.

use super::describe::{Components, Description, HasBody};
use super::hierarchy::{Ancestry, descendants, families};
use super::relocate::Cause;
use super::{Carve2dState, Space};
use crate::collider::{
    Collider, ColliderDisabled, CollisionLayers, ContinuousTouches, OneWay, Sensor,
    SurfaceVelocity, Teleport, TouchEvents,
};
use crate::components::{Character, CrowdMember, Projectile, Pushable, Touching, Velocity};
use crate::interpolation::Interpolated;
use crate::warning::Fault;
use bevy_app::prelude::*;
use bevy_ecs::{component::ComponentId, entity_disabling::DefaultQueryFilters, prelude::*};
use bevy_ecs::{
    entity::EntityHashSet, system::SystemParam, system::SystemState, world::DeferredWorld,
};
use bevy_transform::prelude::*;

/// Lets queries see the colliders as they are now, without waiting for a step.
#[expect(private_bounds, reason = "it seals the trait")]
pub trait SyncColliders: Sealed {
    /// Takes in the colliders and transforms that have changed, when the command is applied.
    #[doc(alias = "update_pipeline")]
    fn sync_colliders(&mut self);
}

trait Sealed {}

impl Sealed for Commands<'_, '_> {}

impl SyncColliders for Commands<'_, '_> {
    fn sync_colliders(&mut self) {
        self.queue(sync);
    }
}

/// The components whose coming or going changes a body.
type Watched = (
    (ChildOf, Collider, ColliderDisabled, CollisionLayers, ContinuousTouches, OneWay, Sensor),
    (SurfaceVelocity, Teleport, TouchEvents, Touching),
    (Character, CrowdMember, Projectile, Pushable, Velocity),
);

/// Reading these change ticks is all that a still collider costs. Separate queries are quicker than one with `Or`.
#[derive(SystemParam)]
struct Queries<'w, 's> {
    bodies: Query<'w, 's, Components, HasBody>,
    all: Query<'w, 's, Entity, HasBody>,
    reshaped: Query<'w, 's, Entity, Changed<Collider>>,
    regrouped: Query<'w, 's, Entity, Changed<CollisionLayers>>,
    conveyors: Query<'w, 's, Entity, Changed<SurfaceVelocity>>,
    weighed: Query<'w, 's, Entity, Changed<CrowdMember>>,
    teleported: Query<'w, 's, Entity, With<Teleport>>,
    moved_parents: Query<'w, 's, Moved, (Changed<Transform>, With<Children>)>,
    moved_leaves: Query<'w, 's, Moved, (Changed<Transform>, HasBody, Without<Children>)>,
}

type Moved = (Entity, &'static Transform, Option<&'static Interpolated>);

/// Every sync shares it, so that each sees only what has changed since the last.
#[derive(Resource)]
struct SharedQueries(SystemState<Queries<'static, 'static>>);

/// Observers, since `RemovedComponents` forgets what happened in frames that had no fixed step.
pub(crate) fn plugin(app: &mut App) {
    app.add_observer(outdate::<Insert, Watched>)
        .add_observer(outdate::<Remove, Watched>)
        .add_observer(retire)
        .add_observer(disable);
}

/// Makes the queries and observers that depend on which components disable an entity. A game may register
/// those until it starts.
fn prepare(world: &mut World) {
    let disabling: Vec<ComponentId> =
        world.resource::<DefaultQueryFilters>().disabling_ids().collect();
    world.spawn(Observer::new(retire_family).with_components(disabling.clone()));
    world.spawn(Observer::new(outdate::<Remove, ()>).with_components(disabling));
    let queries = SharedQueries(SystemState::new(world));
    world.insert_resource(queries);
}

fn outdate<E: EntityEvent, B: Bundle>(event: On<E, B>, mut world: DeferredWorld) {
    let Ok(entity) = world.get_entity(event.event_target()) else { return };
    let is_concerned = entity.contains::<Collider>()
        || entity.contains::<Children>()
        || entity.contains::<Character>()
        || entity.contains::<Projectile>();
    if is_concerned {
        world.resource_mut::<Carve2dState>().space.stale.push(event.event_target());
    }
}

fn retire(event: On<Remove, (Collider, Transform)>, mut state: ResMut<Carve2dState>) {
    state.space.retire(event.entity);
}

/// A rollback puts the component back on an entity whose body is disabled already, and must change nothing.
fn disable(event: On<Add, ColliderDisabled>, mut state: ResMut<Carve2dState>) {
    if state.space.record(event.entity).is_some_and(|record| !record.traits.is_disabled) {
        state.space.retire(event.entity);
    }
}

fn retire_family(event: On<Add>, mut world: DeferredWorld) {
    let family = descendants(&world, event.entity).into_iter().chain([event.entity]);
    let mut state = world.resource_mut::<Carve2dState>();
    family.for_each(|member| state.space.retire(member));
}

pub(crate) fn sync(world: &mut World) {
    if !world.contains_resource::<SharedQueries>() {
        prepare(world);
    }
    let mut teleported = Vec::new();
    world.resource_scope(|world, mut shared: Mut<SharedQueries>| {
        world.resource_scope(|world, state: Mut<Carve2dState>| {
            let Carve2dState { space, is_restored } = state.into_inner();
            let queries = shared.0.get(world).expect("queries are always valid");
            if std::mem::take(is_restored) {
                space.stale.extend(space.ids.keys().copied().chain(&queries.all));
            }
            teleported.extend(&queries.teleported);
            for entity in
                space.update(world, &queries).into_iter().chain(teleported.iter().copied())
            {
                restart_easing(world, entity);
            }
        });
    });
    for entity in teleported {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<Teleport>();
        }
    }
}

fn restart_easing(world: &mut World, entity: Entity) {
    let Some(&drawn) = world.get::<Transform>(entity) else { return };
    if let Some(mut interpolated) = world.get_mut::<Interpolated>(entity) {
        let truth = interpolated.true_transform(&drawn);
        interpolated.start_at(&truth);
    }
}

impl Space {
    /// Returns the entities that have jumped.
    fn update(&mut self, world: &World, queries: &Queries) -> Vec<Entity> {
        let mut stale = std::mem::take(&mut self.stale);
        let changed = (queries.reshaped.iter())
            .chain(queries.regrouped)
            .chain(queries.conveyors)
            .chain(queries.weighed)
            .chain(queries.teleported);
        // Bevy runs `for_each` a table at a time, which `extend` would not use.
        changed.for_each(|entity| stale.push(entity));
        queries.moved_parents.iter().for_each(|(entity, transform, interpolated)| {
            let local = true_transform(transform, interpolated);
            if self.record(entity).is_none_or(|record| record.local != local) {
                stale.push(entity);
            }
        });
        let (mut stale, seen) = families(world, stale);
        let mut jumped = self.move_leaves(world, queries, &seen, &mut stale);

        let mut descriptions = self.describe(world, queries, &stale);
        self.spread_jumps(&mut descriptions);
        for description in descriptions {
            let entity = description.entity();
            if Fault::Collider.report(world, entity, self.apply(world, &description)).is_none() {
                self.retire(entity);
            } else if self.record(entity).is_some_and(|record| record.has_arrived_in(self.step)) {
                jumped.push(entity);
            }
        }
        self.flush();
        jumped
    }

    /// Moves the bodies that have no descendants and no other change. Returns the entities that have jumped.
    fn move_leaves(
        &mut self,
        world: &World,
        queries: &Queries,
        seen: &EntityHashSet,
        stale: &mut Vec<Entity>,
    ) -> Vec<Entity> {
        let mut jumped = Vec::new();
        queries.moved_leaves.iter().for_each(|(entity, transform, interpolated)| {
            if seen.contains(&entity) {
                return;
            }
            let Some(id) = self.id(entity) else { return stale.push(entity) };
            let local = true_transform(transform, interpolated);
            if self.scene[id].local != local {
                self.relocate(world, id, local, Cause::Game);
                if self.scene[id].teleported_at == self.step {
                    jumped.push(entity);
                }
            }
        });
        jumped
    }

    /// Retires the entities that can have no body, and describes the rest: ancestors first, and otherwise in
    /// an order that does not depend on entities or archetypes.
    fn describe<'q>(
        &mut self,
        world: &World,
        queries: &'q Queries,
        entities: &[Entity],
    ) -> Vec<Description<'q, 'q>> {
        let mut descriptions = Vec::new();
        for &entity in entities {
            let Ok(components) = queries.bodies.get(entity) else {
                self.retire(entity);
                continue;
            };
            match Ancestry::of(world, entity) {
                Some(ancestry) if ancestry.is_disabled => self.retire(entity),
                Some(ancestry) => descriptions.push(Description { components, ancestry }),
                None => self.refuse(world, entity, &"its ancestors form a cycle"),
            }
        }
        descriptions.sort_by_cached_key(|description| {
            let id = self.id(description.entity());
            (description.ancestry.depth, id, id.is_none().then(|| description.sort_key(world)))
        });
        descriptions
    }
}

fn true_transform(transform: &Transform, interpolated: Option<&Interpolated>) -> Transform {
    interpolated.map_or(*transform, |eased| eased.true_transform(transform))
}
