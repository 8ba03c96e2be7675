//! The entities of a level.

use super::LevelAsset;
use crate::collider::Collider;
use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_transform::prelude::*;
use carve2d_levels::{Level, Object};
use std::ops::Deref;

/// Gives its entity a level's [terrain](LevelTerrain), [walls](LevelWalls) and [objects](LevelObject)
/// as children, once the asset has loaded.
///
/// They are despawned and made anew when the asset changes, or when this is inserted again, as for a
/// restart. Other children stay. Observe the adding of each part to say what it is in your game.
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
#[derive(Component, Clone, Debug)]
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
/// object's pose as its `Transform`, and a solid [`Collider`] if the object has a shape.
#[derive(Component, Clone, Debug)]
pub struct LevelObject(Object);

impl Deref for LevelObject {
    type Target = Object;

    fn deref(&self) -> &Object {
        &self.0
    }
}

/// All the parts of a level have been spawned, for the first time or anew. It is sent to observers and
/// as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LevelSpawned {
    /// The entity with the [`LevelRoot`].
    pub entity: Entity,
}

#[derive(Component, Default)]
pub(super) struct Spawned {
    from: Option<LevelAsset>,
    parts: Vec<Entity>,
}

impl Spawned {
    fn clear(&mut self, commands: &mut Commands) {
        for part in std::mem::take(self).parts {
            commands.entity(part).try_despawn();
        }
    }
}

pub(super) fn despawn_level(
    removed: On<Remove, LevelRoot>,
    mut roots: Query<&mut Spawned>,
    mut commands: Commands,
) {
    if let Ok(mut spawned) = roots.get_mut(removed.entity) {
        spawned.clear(&mut commands);
    }
}

/// It compares assets, since their events come a frame late and would spawn a level twice.
pub(super) fn spawn_levels(
    mut roots: Query<(Entity, Ref<LevelRoot>, &mut Spawned)>,
    levels: Res<Assets<LevelAsset>>,
    mut messages: MessageWriter<LevelSpawned>,
    mut commands: Commands,
) {
    for (entity, root, mut spawned) in &mut roots {
        let level = levels.get(&root.0);
        let is_current = spawned.from.as_ref().zip(level).is_some_and(|(a, b)| a.is_same_load(b));
        if is_current && !root.is_changed() {
            continue;
        }
        spawned.clear(&mut commands);
        if let Some(level) = level {
            let parts = spawn_parts(level, entity, &mut commands);
            *spawned = Spawned { from: Some(level.clone()), parts };
            messages.write(LevelSpawned { entity });
            commands.trigger(LevelSpawned { entity });
        }
    }
}

/// Each part gets its marker last, so that an observer of that finds the rest and may replace it.
fn spawn_parts(level: &Level, root: Entity, commands: &mut Commands) -> Vec<Entity> {
    let terrain = (ChildOf(root), Name::new("terrain"), Collider::from(level.terrain().clone()));
    let mut parts = vec![commands.spawn(terrain).insert(LevelTerrain).id()];
    if let Some(walls) = level.walls() {
        let walls = (ChildOf(root), Name::new("walls"), Collider::from(walls.clone()));
        parts.push(commands.spawn(walls).insert(LevelWalls).id());
    }
    for object in level.objects() {
        let mut part = commands.spawn((ChildOf(root), name_of(object), transform_of(object)));
        if let Some(shape) = object.shape() {
            part.insert(Collider::from(shape));
        }
        parts.push(part.insert(LevelObject(object.clone())).id());
    }
    parts
}

fn name_of(object: &Object) -> Name {
    match object.name() {
        "" => Name::new(format!("object {}", object.id())),
        name => Name::new(name.to_owned()),
    }
}

fn transform_of(object: &Object) -> Transform {
    let (position, angle) = (object.pose().position(), object.pose().angle());
    Transform::from_xyz(position.x, position.y, 0.0).with_rotation(Quat::from_rotation_z(angle))
}
