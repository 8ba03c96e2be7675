//! Tiled's maps and worlds.

mod layers;
mod library;
mod node;
mod object;
mod projection;
mod properties;
mod tile_data;
mod tileset;

use crate::draft::{Draft, RoomDraft};
use crate::error::Cause;
use crate::files::{self, Files};
use crate::limits::{self, Budget};
use crate::{Properties, names};
use glam::DVec2;
use layers::{Context, Layers};
use library::Library;
use node::{Document, Node};
use projection::{Orientation, Projection};
use std::mem::take;
use std::path::Path;

pub fn read(path: &Path, text: &str, files: &mut Files, draft: &mut Draft) -> Result<(), Cause> {
    let document = Document::parse(text, "map", &mut files.bytes)?;
    let root = document.root()?;
    let mut layers = Layers {
        library: Library::new(files),
        draft,
        cells: Budget::new(limits::CELLS),
        is_undecided: false,
        has_tiles: false,
        has_shapes: false,
        tile_names: Vec::new(),
    };
    if root.has("maps") || root.has("patterns") {
        add_world(&root, path, &mut layers)?;
    } else {
        let (size, properties) = add_map(&root, path, DVec2::ZERO, &mut layers)?;
        layers.draft.corners = (root.flag("infinite") != Some(true)).then_some([DVec2::ZERO, size]);
        layers.draft.properties = properties;
    }
    check_choice(layers)
}

fn check_choice(Layers { draft, is_undecided, tile_names, .. }: Layers) -> Result<(), Cause> {
    let options = draft.options;
    draft.layers = names::distinct(&draft.layers);
    draft.check_layers("layer")?;
    names::check("layer", Some(&options.terrain_objects), &draft.layers)?;
    match options.tiles_with.as_deref() {
        Some(wanted) if !tile_names.is_empty() && !names::is_picked(Some(wanted), &tile_names) => {
            let what = format!("that any tile of these layers has {wanted:?}");
            Err(names::undecided(&what, "tiles_with", &names::distinct(tile_names)))
        }
        None if is_undecided && options.follows_file() => {
            Err(names::undecided("which layers are solid", "layers", &draft.layers))
        }
        _ => Ok(()),
    }
}

/// Returns its size and its properties.
fn add_map(
    map: &Node,
    path: &Path,
    offset: DVec2,
    layers: &mut Layers,
) -> Result<(DVec2, Properties), Cause> {
    if let Node::Json(..) = map
        && !map.has("layers")
    {
        return Err(Cause::malformed("it has no `layers`, so it is not a Tiled map"));
    }
    let projection = Projection::of(map)?;
    layers.draft.is_orthogonal &= projection.orientation == Orientation::Orthogonal;
    let scope = &layers.library.scope(path, &map.list("tilesets", &["tileset"])?)?;
    let top = Context {
        scope,
        projection,
        offset,
        names: Vec::new(),
        classes: Vec::new(),
        is_hidden: false,
    };
    layers.add_children(map, &top)?;
    layers.is_undecided |= take(&mut layers.has_tiles) & !take(&mut layers.has_shapes);
    Ok((projection.size(), properties::read(map)?))
}

fn add_world(world: &Node, path: &Path, layers: &mut Layers) -> Result<(), Cause> {
    if !world.list("patterns", &[])?.is_empty() {
        layers.draft.skip(Cause::unsupported("`patterns` are not supported; list the maps"))?;
    }
    let wanted = layers.draft.options.level.as_ref().map(std::slice::from_ref);
    let mut maps = Vec::new();
    let mut present = Vec::new();
    for entry in world.list("maps", &[])? {
        let file = files::beside(path, &entry.text("fileName").unwrap_or_default());
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        present.push(name.clone());
        if names::is_picked(wanted, &[&name]) {
            let origin = if wanted.is_some() {
                DVec2::ZERO
            } else {
                entry.point(["x", "y"], DVec2::ZERO)?
            };
            maps.push((file, name, origin));
        }
    }
    names::check("map", wanted, &present)?;
    let texts = layers.library.files.read_all(maps.iter().map(|map| map.0.clone()), path)?;
    for ((file, text), (_, name, origin)) in texts.into_iter().zip(maps) {
        let (size, properties) = Document::parse(&text, "map", &mut layers.library.files.bytes)
            .and_then(|document| add_map(&document.root()?, &file, origin, layers))
            .map_err(|cause| cause.in_file(&file))?;
        layers.draft.add_room(RoomDraft { name, corners: [origin, origin + size], properties });
    }
    Ok(())
}
