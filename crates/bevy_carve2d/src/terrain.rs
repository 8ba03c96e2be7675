//! Commands that dig and fill a collider's terrain.

use crate::collider::Collider;
use crate::placement::{Placement, flattened};
use crate::space::{Space, transform_in_the_world};
use crate::warning::Fault;
use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Isometry2d};
use carve2d::{Change, Error, Shape, Terrain};

/// Edits an entity whose [`Collider`] is a [`Terrain`], at a cost that follows what is near the edit.
///
/// Queries see the result as soon as the command is applied, and [`TerrainChanged`] is triggered. An
/// edit that fails logs one warning. One for an entity that is gone does nothing.
///
/// Under uneven scale, each edit stretches the whole terrain again, for the next step.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::prelude::*;
///
/// fn explode(impact: On<Impact>, mut commands: Commands) {
///     commands.entity(impact.hit.entity).carve(Circle::new(24.0), impact.hit.position);
///     commands.entity(impact.entity).despawn();
/// }
/// # App::new().add_observer(explode);
/// ```
#[expect(private_bounds, reason = "it seals the trait")]
pub trait TerrainCommands: Sealed {
    /// Removes the area of a shape, which is at a position or an `Isometry2d` in the world.
    fn carve(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self;

    /// Adds the area of a shape, which is at a position or an `Isometry2d` in the world.
    fn fill(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self;

    /// Makes any one edit in the terrain's own space, such as [`Terrain::set_tile`] or
    /// [`Terrain::remove_island`]. The closure is also run on the copy that queries use, and must do
    /// the same each time.
    fn edit_terrain(
        &mut self,
        edit: impl Fn(&mut Terrain) -> Result<Change, Error> + Send + 'static,
    ) -> &mut Self;
}

/// An edit has changed an entity's terrain. It is sent to observers and as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TerrainChanged {
    /// The entity whose collider is the terrain.
    pub entity: Entity,
    /// What has changed, in the terrain's own space. [`Terrain::loose_islands`] takes it.
    pub change: Change,
}

trait Sealed {}

impl Sealed for EntityCommands<'_> {}

impl TerrainCommands for EntityCommands<'_> {
    fn carve(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self {
        queue_brush(self, shape.into().shape_at(at.into()), |terrain, brush| terrain.carve(brush));
        self
    }

    fn fill(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self {
        queue_brush(self, shape.into().shape_at(at.into()), |terrain, brush| terrain.fill(brush));
        self
    }

    fn edit_terrain(
        &mut self,
        edit: impl Fn(&mut Terrain) -> Result<Change, Error> + Send + 'static,
    ) -> &mut Self {
        queue(self, move |world, entity| apply(world, entity, edit));
        self
    }
}

fn queue(
    commands: &mut EntityCommands,
    edit: impl FnOnce(&mut World, Entity) -> Result<(), Error> + Send + 'static,
) {
    let entity = commands.id();
    commands.commands().queue(move |world: &mut World| {
        if let Err(error) = edit(world, entity) {
            Fault::TerrainEdit.warning(entity, &error)(world);
        }
    });
}

fn queue_brush(
    commands: &mut EntityCommands,
    brush: Result<Shape, Error>,
    edit: fn(&mut Terrain, &Shape) -> Result<Change, Error>,
) {
    queue(commands, move |world, entity| {
        let brush = Placement::new(transform_of(world, entity).inverse())?.placed(brush?)?;
        apply(world, entity, |terrain| edit(terrain, &brush))
    });
}

/// Where queries see the entity, if they do, since that is where a hit on it came from.
fn transform_of(world: &World, entity: Entity) -> Affine2 {
    match world.get_resource::<Space>().and_then(|space| space.records.get(&entity)) {
        Some(record) => record.transform,
        None => transform_in_the_world(world, entity).map_or(Affine2::NAN, |it| flattened(&it)),
    }
}

fn apply(
    world: &mut World,
    entity: Entity,
    edit: impl Fn(&mut Terrain) -> Result<Change, Error>,
) -> Result<(), Error> {
    let mut collider = world.get_mut::<Collider>(entity).ok_or(Error::NotTerrain)?;
    let before = collider.version();
    let change = collider.edit_terrain(&edit)?;
    let after = collider.version();

    // A body that cannot follow keeps its old version, and so is made anew by the next step.
    if let Some(Space { scene, records, .. }) = world.get_resource_mut().map(Mut::into_inner)
        && let Some(record) = records.get_mut(&entity).filter(|record| record.version == before)
        && scene.edit_terrain(record.id, &edit) == Ok(Ok(change))
    {
        record.version = after;
    }
    #[cfg(feature = "mesh")]
    crate::mesh::note_edit(world, entity, &change, [before, after]);
    if !change.is_empty() {
        let event = TerrainChanged { entity, change };
        world.write_message(event);
        world.trigger(event);
    }
    Ok(())
}
