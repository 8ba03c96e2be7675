//! The cells and tiles of a level's layers.

use super::definitions::{Definitions, value_names};
use super::entities;
use super::fields::Cells;
use super::schema::{Layer, LayerKind, Level};
use crate::draft::{Draft, Figure, Lattice, Piece, Stamp};
use crate::error::Cause;
use crate::limits::{self, Budget};
use crate::options::Role;
use crate::{Tiles, names};
use carve2d::Tag;
use glam::{DAffine2, DVec2};
use std::collections::{BTreeMap, BTreeSet};

pub struct Layers<'a> {
    definitions: Definitions<'a>,
    cells: Budget,
    /// The IntGrid layers that have been taken, and whether any layer has had cells or tiles.
    grids: BTreeSet<String>,
    has_tiles: bool,
}

impl<'a> Layers<'a> {
    pub fn new(definitions: Definitions<'a>) -> Self {
        let cells = Budget::new(limits::CELLS);
        Self { definitions, cells, grids: BTreeSet::new(), has_tiles: false }
    }

    /// A lone IntGrid value says what is solid. Of several, some may be water or ladders.
    pub fn check_choice(&self, draft: &Draft) -> Result<(), Cause> {
        if !draft.options.follows_file() || draft.options.values.is_some() {
            return Ok(());
        }
        let grids = self.grids.iter().filter_map(|name| self.definitions.layers.get(name.as_str()));
        let values = grids
            .flat_map(|grid| grid.int_grid_values.iter().map(|value| value_names(grid, value)));
        let values: Vec<String> = values.map(|mut names| names.swap_remove(0)).collect();
        match values.len() {
            0 if self.has_tiles => {
                Err(names::undecided("which layers are solid", "layers", &draft.layers))
            }
            0 | 1 => Ok(()),
            _ => {
                Err(names::undecided("which values are solid", "values", &names::distinct(values)))
            }
        }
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
            let at = |cause: Cause| cause.at(format_args!("layer {:?}", layer.identifier));
            self.add(layer, origin, draft).map_err(at)?;
        }
        Ok(())
    }

    fn add(&mut self, layer: &Layer, origin: DVec2, draft: &mut Draft) -> Result<(), Cause> {
        let options = draft.options;
        let tile_count = layer.grid_tiles.len() + layer.auto_layer_tiles.len();
        self.has_tiles |= tile_count > 0 || layer.int_grid_csv.iter().any(|&value| value != 0);
        let definition = self.definitions.layers.get(layer.identifier.as_str());
        let has_parallax = definition
            .is_some_and(|layer| layer.parallax_factor_x != 0.0 || layer.parallax_factor_y != 0.0);
        let are_values_named = layer.kind == LayerKind::IntGrid && options.values.is_some();
        let is_hidden = (has_parallax || layer.visible == Some(false)) && !are_values_named;
        let Some(role) = options.role(&[&layer.identifier], is_hidden) else { return Ok(()) };

        let origin = origin + DVec2::new(layer.offset_x, layer.offset_y);
        let cells = Cells { origin, size: layer.grid_size.get().into() };
        let is_whole = options.tiles == Tiles::Whole;
        match layer.kind {
            LayerKind::Entities => entities::add_all(layer, role, cells, &self.definitions, draft),
            _ if role == Role::Objects => Ok(()),
            LayerKind::IntGrid if !is_whole => self.add_values(layer, cells, draft),
            _ if is_whole || role != Role::Unnamed => {
                self.cells.spend(tile_count as u64)?;
                let pivot =
                    definition.map_or([0.0; 2], |layer| [layer.tile_pivot_x, layer.tile_pivot_y]);
                self.add_tiles(layer, cells, pivot.into(), draft)
            }
            _ => Ok(()),
        }
    }

    fn add_values(&mut self, layer: &Layer, cells: Cells, draft: &mut Draft) -> Result<(), Cause> {
        let columns = layer.columns;
        let rows = layer.rows;
        let found = layer.int_grid_csv.len() as u64;
        if found != u64::from(columns) * u64::from(rows) {
            let message = format!("`intGridCsv` should have {columns} × {rows} cells, not {found}");
            return Err(Cause::malformed(message));
        }
        self.cells.spend(found)?;
        self.grids.insert(layer.identifier.clone());
        let mut by_value = BTreeMap::<u32, Vec<DVec2>>::new();
        for (&value, index) in
            layer.int_grid_csv.iter().zip(0u32..).filter(|(value, _)| **value != 0)
        {
            let cell = DVec2::new((index % columns).into(), (index / columns).into());
            by_value.entry(value).or_default().push(cell * cells.size);
        }
        for (value, places) in by_value {
            match self.definitions.value_tags.get(&(layer.identifier.as_str(), value)) {
                Some(&Some(tag)) => draft.add_stamp(squares(cells.size, tag, places, cells))?,
                None if draft.options.values.is_none() => {
                    let message =
                        format!("{:?} defines no IntGrid value {value}", layer.identifier);
                    draft.skip(Cause::malformed(message))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A tile has its tileset's size, and the same pivot as its cell.
    fn add_tiles(
        &self,
        layer: &Layer,
        cells: Cells,
        pivot: DVec2,
        draft: &mut Draft,
    ) -> Result<(), Cause> {
        let size = layer.tileset.and_then(|uid| self.definitions.tile_sizes.get(&uid));
        let size = size.copied().unwrap_or(cells.size);
        let mut by_tag = BTreeMap::<Tag, Vec<DVec2>>::new();
        for tile in layer.grid_tiles.iter().chain(&layer.auto_layer_tiles) {
            let marks =
                layer.tileset.and_then(|uid| self.definitions.tile_names.get(&(uid, tile.id)));
            let marks = marks.map_or(&[][..], Vec::as_slice);
            let tag = draft.tags.of(&[marks, &[&layer.identifier]].concat());
            by_tag.entry(tag).or_default().push(DVec2::from(tile.px) + pivot * (cells.size - size));
        }
        by_tag
            .into_iter()
            .try_for_each(|(tag, places)| draft.add_stamp(squares(size, tag, places, cells)))
    }
}

fn squares(size: f64, tag: Tag, places: Vec<DVec2>, cells: Cells) -> Stamp {
    Stamp {
        label: "a cell".to_owned(),
        pieces: vec![Piece::new(Figure::Rect(DVec2::splat(size)), DAffine2::IDENTITY, tag)],
        places,
        lattice: Some(Lattice { origin: cells.origin, cell_size: DVec2::splat(cells.size) }),
    }
}
