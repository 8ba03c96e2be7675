//! Tiled's maps, read by the `tiled` crate.

mod context;
mod documents;
mod figures;
mod layers;
mod objects;
mod properties;
mod rewrite;
mod tile_data;
mod tile_layer;
mod tiles;

use crate::draft::Draft;
use crate::error::Error;
use crate::files::Files;
use glam::DVec2;
use std::path::Path;

pub fn read(path: &Path, text: &str, files: &mut Files, draft: &mut Draft) -> Result<(), Error> {
    let map = documents::load_map(path, text, files)?;
    if !map.infinite() {
        let cells = DVec2::new(map.width.into(), map.height.into());
        draft.corners = Some([DVec2::ZERO, cells * tiles::cell_size(&map)]);
    }
    draft.properties = properties::convert(&map.properties);
    layers::add_all(&map, draft).map_err(|cause| cause.in_file(path))
}
