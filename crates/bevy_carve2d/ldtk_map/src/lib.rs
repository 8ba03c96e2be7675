//! Collision from bevy_carve2d for a map that bevy_ecs_ldtk spawns and draws.
//!
//! Add [`plugin`] beside `LdtkPlugin` and `Carve2dPlugin`. Each IntGrid layer then gets one terrain, with no
//! seams between its cells. A cell's value is its material: hits report it as their `tag`, and
//! `Character::without_tags` passes through it. The project must keep its levels in its own file.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_carve2d::carve2d::{Error, Grid, Tag, Terrain, Tile};
use bevy_carve2d::prelude::*;
use bevy_ecs_ldtk::ldtk::{LayerInstance, Type};
use bevy_ecs_ldtk::{prelude::*, systems::process_ldtk_levels};

/// Gives each IntGrid layer a [`Collider`], on a child of its level that goes when the level does.
pub fn plugin(app: &mut App) {
    // This is before the frame's fixed steps, so nothing that spawns with a level falls through it.
    app.add_systems(PreUpdate, add_terrains.after(process_ldtk_levels));
}

fn add_terrains(
    layers: Query<(&LayerMetadata, &ChildOf), Added<LayerMetadata>>,
    levels: Query<(&LevelIid, &ChildOf)>,
    worlds: Query<&LdtkProjectHandle>,
    projects: Res<Assets<LdtkProject>>,
    mut commands: Commands,
) -> Result {
    // A layer whose auto-tiles overlap is spawned as several entities, and needs only one terrain.
    let mut seen: HashSet<(Entity, i32)> = HashSet::new();
    for (metadata, &ChildOf(level)) in &layers {
        if metadata.layer_instance_type != Type::IntGrid
            || !seen.insert((level, metadata.layer_def_uid))
        {
            continue;
        }
        // The values come from the project, since a cell with a bundle of the game's has no `IntGridCell`.
        let (iid, &ChildOf(world)) = levels.get(level)?;
        let project = projects.get(worlds.get(world)?).ok_or("the project is not loaded")?;
        let layer = find_layer(project, iid, metadata).ok_or("the layer is not in the project")?;

        // The layer's own entity is no parent for it: that is moved to the centre of the first tile.
        let offset = ivec2(layer.px_total_offset_x, -layer.px_total_offset_y).as_vec2();
        commands.spawn((
            Name::new(format!("{} terrain", layer.identifier)),
            Collider::from(terrain(layer)?),
            Transform::from_translation(offset.extend(0.0)),
            ChildOf(level),
        ));
    }
    Ok(())
}

fn find_layer<'a>(
    project: &'a LdtkProject,
    level: &LevelIid,
    metadata: &LayerMetadata,
) -> Option<&'a LayerInstance> {
    let layers = project.get_raw_level_by_iid(level.get())?.layer_instances.as_ref()?;
    layers.iter().find(|layer| layer.layer_def_uid == metadata.layer_def_uid)
}

/// The layer's cells, with the origin at its bottom left corner.
fn terrain(layer: &LayerInstance) -> Result<Terrain, Error> {
    let columns = layer.c_wid as usize;
    let rows = layer.c_hei as usize;
    let grid = Grid::new(Vec2::ZERO, Vec2::splat(layer.grid_size as f32))?;
    Terrain::from_tiles(grid, [columns, rows], |[column, row]| {
        // LDtk lists the rows from the top, and Bevy's y goes up.
        let value = layer.int_grid_csv[(rows - 1 - row) * columns + column];
        if value == 0 { Tile::Empty } else { Tile::Full(Tag(value as u32)) }
    })
}
