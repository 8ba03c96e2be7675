//! Commands that dig and fill a collider's terrain.

use crate::collider::Collider;
use crate::events::send;
use crate::placement::{Placement, in_the_world};
use crate::state::{Ancestry, Carve2dState, Space};
use crate::warning::Fault;
use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Isometry2d, Vec2};
use carve2d::{Change, Dug, Error, Geometry, Shape, Tag, Terrain, To};

/// Edits an entity whose [`Collider`] is a [`Terrain`], at a cost that follows what is near the edit.
///
/// Queries see the result as soon as the command is applied, and [`TerrainChanged`] is triggered. An
/// edit that fails logs a warning. One for an entity that is gone does nothing.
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

    /// Removes only some [materials](carve2d#materials) under a shape, and sends [`TerrainDug`].
    fn carve_only(
        &mut self,
        shape: impl Into<Collider>,
        at: impl Into<Isometry2d>,
        tags: impl IntoIterator<Item = impl Into<Tag>>,
    ) -> &mut Self;

    /// Adds a shape's area only where there is nothing.
    fn fill_empty(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self;

    /// Turns the ground under a shape into the material of its [tag](Collider::tagged).
    fn paint(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self;

    /// Makes any one edit in the terrain's own space, such as [`Terrain::set_tile`] or
    /// [`Terrain::remove_island`].
    fn edit_terrain(
        &mut self,
        edit: impl FnOnce(&mut Terrain) -> Result<Change, Error> + Send + 'static,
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

/// [`carve_only`](TerrainCommands::carve_only) has taken something. It is sent after [`TerrainChanged`].
#[derive(EntityEvent, Message, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainDug {
    /// The entity whose collider is the terrain.
    pub entity: Entity,
    /// How much of each material went, in the terrain's own space.
    pub dug: Dug,
}

trait Sealed {}

impl Sealed for EntityCommands<'_> {}

impl TerrainCommands for EntityCommands<'_> {
    fn carve(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self {
        queue_brush(self, shape.into().shape_at(at.into()), Terrain::carve);
        self
    }

    fn fill(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self {
        queue_brush(self, shape.into().shape_at(at.into()), Terrain::fill);
        self
    }

    fn carve_only(
        &mut self,
        shape: impl Into<Collider>,
        at: impl Into<Isometry2d>,
        tags: impl IntoIterator<Item = impl Into<Tag>>,
    ) -> &mut Self {
        let brush = shape.into().shape_at(at.into());
        let tags: Vec<Tag> = tags.into_iter().map(Into::into).collect();
        queue(self, move |world, entity| {
            let brush = in_own_space(world, entity, brush?)?;
            let mut dug = None;
            apply(world, entity, |terrain| Ok(**dug.insert(terrain.carve_only(brush, tags)?)))?;
            if let Some(dug) = dug.filter(|dug| !dug.is_empty()) {
                send(world, TerrainDug { entity, dug });
            }
            Ok(())
        });
        self
    }

    fn fill_empty(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self {
        queue_brush(self, shape.into().shape_at(at.into()), Terrain::fill_empty);
        self
    }

    fn paint(&mut self, shape: impl Into<Collider>, at: impl Into<Isometry2d>) -> &mut Self {
        queue_brush(self, shape.into().shape_at(at.into()), Terrain::paint);
        self
    }

    fn edit_terrain(
        &mut self,
        edit: impl FnOnce(&mut Terrain) -> Result<Change, Error> + Send + 'static,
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
        let outcome = edit(world, entity);
        Fault::TerrainEdit.report(world, entity, outcome);
    });
}

fn queue_brush(
    commands: &mut EntityCommands,
    brush: Result<Shape, Error>,
    edit: fn(&mut Terrain, Shape) -> Result<Change, Error>,
) {
    queue(commands, move |world, entity| {
        let brush = in_own_space(world, entity, brush?)?;
        apply(world, entity, |terrain| edit(terrain, brush))
    });
}

/// It goes by where queries see the entity, if they do, since that is where a hit on it came from.
fn in_own_space(world: &World, entity: Entity, brush: Shape) -> Result<Shape, Error> {
    let transform = match world.resource::<Carve2dState>().space.record(entity) {
        Some(record) => record.transform,
        None => Ancestry::of(world, entity)
            .map_or(Affine2::NAN, |placed| in_the_world(&placed.parent, &placed.local)),
    };
    Placement::new(transform.inverse())?.placed(brush)
}

fn apply(
    world: &mut World,
    entity: Entity,
    edit: impl FnOnce(&mut Terrain) -> Result<Change, Error>,
) -> Result<(), Error> {
    let change = Space::scope(world, |world, space| {
        let mut collider = world.get_mut::<Collider>(entity).ok_or(Error::NotTerrain)?;
        let shares_it = |&id: &_| {
            space.scene[id].version == Some(collider.revision().version)
                && space.scene.terrain(id).is_some()
        };
        // Any other body keeps its old version, and so is made anew by the next step.
        let Some(id) = space.id(entity).filter(shares_it) else {
            return collider.edit_terrain(edit);
        };
        let outcome = space.scene.edit_terrain(id, |shared| {
            // The body lets go meanwhile, or the edit would copy all the edges.
            *shared = Terrain::default();
            let outcome = collider.edit_terrain(edit);
            *shared = collider.terrain().cloned().unwrap_or_default();
            outcome
        })?;
        let record = &mut space.scene[id];
        record.version = Some(collider.revision().version);
        record.size = collider
            .terrain()
            .and_then(Terrain::bounds)
            .map_or(Vec2::ZERO, |bounds| bounds.size().to());
        outcome
    })?;
    if !change.is_empty() {
        send(world, TerrainChanged { entity, change });
    }
    Ok(())
}
