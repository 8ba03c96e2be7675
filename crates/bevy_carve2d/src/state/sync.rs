//! Finding the colliders that have changed, and bringing their bodies up to date.

use super::{Ancestry, Families, Member, Space, Wanted, role};
use crate::collider::{
    Collider, CollisionLayers, ContinuousTouches, OneWay, Sensor, SurfaceVelocity, Teleport,
    TouchEvents,
};
use crate::interpolation::Interpolated;
use crate::warning::Fault;
use bevy_ecs::{entity::EntityHashSet, entity_disabling::Disabled, prelude::*, query::QueryData};
use bevy_transform::prelude::*;

/// Marks a character or a projectile, which this module comes before.
#[derive(Component, Clone, Copy, PartialEq)]
pub(crate) enum MoverKind {
    Character,
    Projectile,
}

/// The components whose coming or going changes a body.
type Options = (
    ChildOf,
    Disabled,
    CollisionLayers,
    ContinuousTouches,
    MoverKind,
    OneWay,
    Sensor,
    SurfaceVelocity,
    Teleport,
    TouchEvents,
);

#[derive(QueryData)]
pub(crate) struct Description {
    collider: &'static Collider,
    transform: &'static Transform,
    child_of: Option<&'static ChildOf>,
    layers: Option<&'static CollisionLayers>,
    surface_velocity: Option<&'static SurfaceVelocity>,
    mover: Option<&'static MoverKind>,
    is_sensor: Has<Sensor>,
    is_one_way: Has<OneWay>,
    is_continuous: Has<ContinuousTouches>,
    wants_touches: Has<TouchEvents>,
}

impl DescriptionItem<'_, '_> {
    fn roles(&self) -> u32 {
        let is_projectile = self.mover == Some(&MoverKind::Projectile);
        let roles = [
            (role::SOLID, !self.is_sensor),
            (role::SENSOR, self.is_sensor),
            (role::OBSTACLE, !self.is_sensor && !is_projectile),
            (role::ONE_WAY, self.is_one_way),
            (role::LISTENER, self.is_sensor || self.wants_touches),
            (role::CONTINUOUS, self.is_continuous),
            (role::MOVER, self.mover.is_some()),
        ];
        roles.into_iter().filter(|(_, has)| *has).map(|(role, _)| role).sum()
    }
}

/// Observers, since `RemovedComponents` forgets what happened in frames that had no fixed step.
pub(crate) fn observe(app: &mut bevy_app::App) {
    app.add_observer(note_option::<Insert>).add_observer(note_option::<Remove>);
    app.add_observer(|it: On<Remove, (Collider, Transform)>, mut space: ResMut<Space>| {
        space.remove(it.entity)
    });
    app.add_observer(|it: On<Add, Disabled>, mut space: ResMut<Space>| space.remove(it.entity));
}

fn note_option<E: EntityEvent>(
    event: On<E, Options>,
    concerned: Query<(), (Or<(With<Collider>, With<Children>)>, Allow<Disabled>)>,
    mut space: ResMut<Space>,
) {
    if concerned.contains(event.event_target()) {
        space.stale.push(event.event_target());
    }
}

/// This scan is all that a still collider costs. Separate queries are quicker than one with `Or`.
pub(crate) fn find_changes(
    reshaped: Query<Entity, Changed<Collider>>,
    regrouped: Query<Entity, Changed<CollisionLayers>>,
    conveyors: Query<Entity, Changed<SurfaceVelocity>>,
    moved: Query<Entity, (Changed<Transform>, With<Collider>)>,
    moved_parents: Query<Entity, (Changed<Transform>, With<Children>, Without<Collider>)>,
    mut space: ResMut<Space>,
) {
    let changed =
        reshaped.iter().chain(regrouped).chain(conveyors).chain(moved).chain(moved_parents);
    // Bevy runs `for_each` a table at a time, which `extend` would not use.
    changed.for_each(|entity| space.stale.push(entity));
}

pub(crate) fn update_bodies(
    colliders: Query<Description>,
    teleports: Query<Entity, With<Teleport>>,
    ancestry: Ancestry,
    mut families: Families,
    mut space: ResMut<Space>,
    mut commands: Commands,
) {
    let teleported: EntityHashSet = families.of(teleports).iter().copied().collect();
    for &entity in families.of(space.stale.drain(..)) {
        let Ok(it) = colliders.get(entity) else { continue };
        let Some(parent) = ancestry.of(it.child_of) else {
            space.remove(entity);
            commands.queue(Fault::Collider.warning(entity, &"its ancestors form a cycle"));
            continue;
        };
        let wanted = Wanted {
            member: Member { entity, layers: it.layers.copied().unwrap_or_default() },
            collider: it.collider,
            parent,
            local: it.transform,
            roles: it.roles(),
            surface_velocity: it.surface_velocity.copied().unwrap_or_default().0,
            is_teleported: teleported.contains(&entity),
        };
        if let Err(error) = space.update(&wanted) {
            space.remove(entity);
            commands.queue(Fault::Collider.warning(entity, &error));
        }
    }
}

pub(crate) fn finish_teleports(
    mut teleports: Query<(Entity, Option<&mut Interpolated>), With<Teleport>>,
    mut commands: Commands,
) {
    for (entity, interpolated) in &mut teleports {
        if let Some(mut interpolated) = interpolated {
            interpolated.jump();
        }
        commands.entity(entity).try_remove::<Teleport>();
    }
}
