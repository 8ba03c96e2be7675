//! The cells and tiles of a level's layers.

use super::definitions::Definitions;
use super::entities;
use super::fields::Cells;
use super::schema::{Layer, LayerKind, Level};
use crate::draft::Draft;
use crate::error::Cause;
use crate::limits::{self, Budget};
use crate::{Tiles, names};
use glam::DVec2;
use std::collections::BTreeSet;

pub struct Layers<'a> {
    definitions: Definitions<'a>,
    cells: Budget,
}

impl<'a> Layers<'a> {
    pub fn new(definitions: Definitions<'a>) -> Self {
        Self { definitions, cells: Budget::new(limits::CELLS) }
    }

    pub fn add_all(
        &mut self,
        level: &Level,
        origin: DVec2,
        draft: &mut Draft,
    ) -> Result<(), Cause> {
        let layers = level.layer_instances.as_ref();
        let layers = layers.ok_or_else(|| Cause::malformed("`layerInstances` is missing"))?;
        for layer in layers.iter().rev() {
            if names::is_picked(draft.options.layers.as_deref(), &[&layer.identifier]) {
                let at = |cause: Cause| cause.at(format_args!("layer {:?}", layer.identifier));
                self.add(layer, origin, draft).map_err(at)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, layer: &Layer, origin: DVec2, draft: &mut Draft) -> Result<(), Cause> {
        let origin = origin + DVec2::new(layer.offset_x, layer.offset_y);
        let cells = Cells { origin, size: layer.grid_size.get().into() };
        match layer.kind {
            LayerKind::Entities => entities::add_all(layer, cells, &self.definitions, draft),
            LayerKind::IntGrid if draft.options.tiles != Tiles::Whole => {
                self.add_values(layer, cells, draft)
            }
            _ if self.definitions.are_tiles_solid => self.add_tiles(layer, cells, draft),
            _ => Ok(()),
        }
    }

    fn add_values(&mut self, layer: &Layer, cells: Cells, draft: &mut Draft) -> Result<(), Cause> {
        let (columns, rows, found) = (layer.columns, layer.rows, layer.int_grid_csv.len() as u64);
        if found != u64::from(columns) * u64::from(rows) {
            let message = format!("`intGridCsv` should have {columns} × {rows} cells, not {found}");
            return Err(Cause::malformed(message));
        }
        self.cells.spend(found)?;
        let mut undefined = BTreeSet::new();
        for (&value, index) in layer.int_grid_csv.iter().zip(0u32..).filter(|(it, _)| **it != 0) {
            let cell = DVec2::new((index % columns).into(), (index / columns).into());
            match self.definitions.value_tags.get(&(layer.identifier.as_str(), value)) {
                Some(&Some(tag)) => {
                    let min = cells.origin + cell * cells.size;
                    draft.blocks.add(min, DVec2::splat(cells.size), tag)?;
                }
                None if draft.options.values.is_none() => _ = undefined.insert(value),
                _ => {}
            }
        }
        undefined.into_iter().try_for_each(|value| {
            let message = format!("{:?} defines no IntGrid value {value}", layer.identifier);
            draft.skip(Cause::malformed(message))
        })
    }

    fn add_tiles(&mut self, layer: &Layer, cells: Cells, draft: &mut Draft) -> Result<(), Cause> {
        self.cells.spend((layer.grid_tiles.len() + layer.auto_layer_tiles.len()) as u64)?;
        for tile in layer.grid_tiles.iter().chain(&layer.auto_layer_tiles) {
            let marks =
                layer.tileset.and_then(|it| self.definitions.tile_names.get(&(it, tile.id)));
            let marks = marks.map_or(&[][..], Vec::as_slice);
            let tag = draft.tags.of(&[marks, &[&layer.identifier]].concat());
            draft.blocks.add(cells.origin + DVec2::from(tile.px), DVec2::splat(cells.size), tag)?;
        }
        Ok(())
    }
}
