//! The entities of a level.

use super::LevelAsset;
use crate::collider::{Collider, ColliderDisabled, CollisionLayers, OneWay, Sensor, TouchEvents};
use crate::components::{Character, CrowdMember, Projectile, Pushable, Velocity};
use crate::events::send;
use crate::state::SyncColliders;
use bevy_asset::{Assets, Handle};
use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam};
use bevy_math::Quat;
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use carve2d_levels::{Level, Object};
use std::ops::Deref;

/// Gives its entity a level's [terrain](LevelTerrain), [walls](LevelWalls) and [objects](LevelObject)
/// as children, once the asset has loaded.
///
/// They are despawned and made anew when the asset changes, or when this is inserted again, as for a
/// restart. The old ones stay until the new level has loaded. Other children stay, and so does a part that you
/// have taken from the root, such as a hero. Observe the adding of each part to say what it is in your game.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::prelude::*;
///
/// fn load(assets: Res<AssetServer>, mut commands: Commands) {
///     commands.spawn(LevelRoot(assets.load("cave.tmx")));
/// }
///
/// fn furnish(added: On<Add, LevelObject>, objects: Query<&LevelObject>, mut commands: Commands) {
///     if objects.get(added.entity).is_ok_and(|object| object.class() == "Coin") {
///         commands.entity(added.entity).insert(Sensor);
///     }
/// }
/// # App::new().add_systems(Startup, load).add_observer(furnish);
/// ```
#[derive(Component, FromTemplate, Reflect, Clone, Debug)]
#[reflect(Component, Clone)]
#[require(Transform, Spawned)]
#[cfg_attr(feature = "mesh", require(bevy_camera::visibility::Visibility))]
pub struct LevelRoot(pub Handle<LevelAsset>);

/// Marks the child of a [`LevelRoot`] whose [`Collider`] is the level's [terrain](Level::terrain).
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LevelTerrain;

/// Marks the child of a [`LevelRoot`] whose [`Collider`] is the level's [walls](Level::walls), if it
/// has any.
#[derive(Component, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LevelWalls;

/// The [`Object`] that a child of a [`LevelRoot`] was made from. The entity also has a `Name`, the
/// object's pose as its `Transform`, and a [`Collider`] if the object has a shape.
///
/// That collider is solid only if the object is a tile with collision shapes, or is on one of the
/// [layers](carve2d_levels::Options::layers) that were named. Any other is [disabled](ColliderDisabled). Remove that
/// component to make it solid. It also goes when the game gives the entity a collider of its own, a [`Sensor`],
/// [`OneWay`], [`TouchEvents`], [`CollisionLayers`] or anything that moves it.
#[derive(Component, Clone, Debug)]
pub struct LevelObject(Object);

impl Deref for LevelObject {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

/// All the parts of a level have been spawned, for the first time or anew, and queries see them. It is sent
/// to observers and as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelSpawned {
    /// The entity with the [`LevelRoot`].
    pub entity: Entity,
}

/// The level that a root's parts were made from.
#[derive(Component, Default)]
pub(super) struct Spawned(Option<LevelAsset>);

/// Marks the children that a root has made.
#[derive(Component, Clone)]
pub(super) struct LevelPart;

/// Marks an object whose collider is disabled only because nobody has said what it is.
#[derive(Component, Clone)]
pub(super) struct Unclaimed;

/// The components by which a game says that an object collides.
type Claims = (
    Collider,
    CollisionLayers,
    OneWay,
    Sensor,
    TouchEvents,
    Character,
    Projectile,
    Pushable,
    CrowdMember,
    Velocity,
);

pub(super) fn claim(
    inserted: On<Insert, Claims>,
    unclaimed: Query<(), (With<Unclaimed>, Allow<Disabled>)>,
    mut commands: Commands,
) {
    if unclaimed.contains(inserted.entity) {
        commands.entity(inserted.entity).try_remove::<(Unclaimed, ColliderDisabled)>();
    }
}

#[derive(SystemParam)]
pub(super) struct Parts<'w, 's> {
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    marked: Query<'w, 's, (), (With<LevelPart>, Allow<Disabled>)>,
}

impl Parts<'_, '_> {
    fn despawn(&self, root: Entity, commands: &mut Commands) {
        for &child in self.children.get(root).into_iter().flatten() {
            if self.marked.contains(child) {
                commands.entity(child).try_despawn();
            }
        }
    }
}

pub(super) fn despawn_level(removed: On<Remove, LevelRoot>, parts: Parts, mut commands: Commands) {
    parts.despawn(removed.entity, &mut commands);
}

/// It compares assets, since their events come a frame late and would spawn a level twice.
pub(super) fn spawn_levels(
    mut roots: Query<(Entity, Ref<LevelRoot>, &mut Spawned)>,
    parts: Parts,
    levels: Res<Assets<LevelAsset>>,
    mut commands: Commands,
) {
    for (entity, root, mut spawned) in &mut roots {
        if root.is_changed() {
            spawned.0 = None;
        }
        let Some(level) = levels.get(&root.0) else { continue };
        if spawned.0.as_ref().is_some_and(|old| old.is_same_load(level)) {
            continue;
        }
        spawned.0 = Some(level.clone());
        parts.despawn(entity, &mut commands);
        spawn_parts(level, entity, &mut commands);
        commands.sync_colliders();
        commands.queue(move |world: &mut World| send(world, LevelSpawned { entity }));
    }
}

/// Each part gets its public marker last, so that an observer of that finds the rest and may replace it.
fn spawn_parts(level: &Level, root: Entity, commands: &mut Commands) {
    let part = |name: Name| (LevelPart, ChildOf(root), name);
    let terrain = Collider::from(level.terrain().clone());
    commands.spawn((part(Name::new("terrain")), terrain)).insert(LevelTerrain);
    if let Some(walls) = level.walls() {
        commands
            .spawn((part(Name::new("walls")), Collider::from(walls.clone())))
            .insert(LevelWalls);
    }
    for object in level.objects() {
        let mut entity = commands.spawn((part(name_of(object)), transform_of(object)));
        if let Some(shape) = object.shape() {
            entity.insert(Collider::from(shape));
            if !object.is_solid() {
                entity.insert((Unclaimed, ColliderDisabled));
            }
        }
        entity.insert(LevelObject(object.clone()));
    }
}

fn name_of(object: &Object) -> Name {
    match object.name() {
        "" => Name::new(format!("object {}", object.id())),
        name => Name::new(name.to_owned()),
    }
}

fn transform_of(object: &Object) -> Transform {
    let position = object.pose().position();
    let angle = object.pose().angle();
    Transform::from_xyz(position.x, position.y, 0.0).with_rotation(Quat::from_rotation_z(angle))
}
