//! Walks a map's layers and groups.

use super::context::Context;
use super::properties::point;
use super::tiles::{cell_size, has_collision_shapes};
use super::{objects, tile_layer};
use crate::draft::Draft;
use crate::error::Cause;
use crate::{Tiles, names};
use glam::DVec2;
use std::collections::HashSet;
use tiled::{Layer, LayerType, Map};

pub fn add_all(map: &Map, draft: &mut Draft) -> Result<(), Cause> {
    let all: Vec<_> = map.layers().flat_map(with_descendants).collect();
    draft.layers = names::distinct(all.iter().map(|layer| &layer.name));
    names::check("layer", draft.options.layers.as_deref(), &draft.layers)?;
    let solid = match draft.options.tiles {
        Tiles::Auto if any_collision_shapes(map, &all) => Tiles::Shapes,
        Tiles::Auto => Tiles::Whole,
        chosen => chosen,
    };
    let top = Context { names: Vec::new(), offset: DVec2::ZERO, cell_size: cell_size(map), solid };
    map.layers().try_for_each(|layer| add(layer, &top, draft))
}

fn with_descendants(layer: Layer) -> Vec<Layer> {
    let children = layer.as_group_layer().into_iter().flat_map(|group| group.layers());
    [layer].into_iter().chain(children.flat_map(with_descendants)).collect()
}

fn any_collision_shapes(map: &Map, layers: &[Layer]) -> bool {
    // A template can bring a tileset that the map does not list.
    let objects = layers.iter().filter_map(|it| it.as_object_layer()).flat_map(|it| it.objects());
    let of_objects = objects.filter_map(|object| Some(objects::cell(&object)?.tileset));
    let mut seen = HashSet::new();
    let tilesets = map.tilesets().iter().map(AsRef::as_ref).chain(of_objects);
    tilesets.filter(|&it| seen.insert(std::ptr::from_ref(it))).any(has_collision_shapes)
}

fn add(layer: Layer, outer: &Context, draft: &mut Draft) -> Result<(), Cause> {
    let context = Context {
        names: [&[layer.name.as_str()], &outer.names[..]].concat(),
        offset: outer.offset + point(layer.offset_x, layer.offset_y),
        ..*outer
    };
    let added = match layer.layer_type() {
        LayerType::Group(group) => {
            return group.layers().try_for_each(|it| add(it, &context, draft));
        }
        _ if !names::is_picked(draft.options.layers.as_deref(), &context.names) => Ok(()),
        LayerType::Tiles(tiles) => tile_layer::add(&tiles, &context, draft),
        LayerType::Objects(group) => {
            group.objects().try_for_each(|object| objects::add(&object, &context, draft))
        }
        LayerType::Image(_) => Ok(()),
    };
    added.map_err(|cause| cause.at(format_args!("layer {:?}", layer.name)))
}
