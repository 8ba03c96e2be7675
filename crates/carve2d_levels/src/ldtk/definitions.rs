//! What a project's definitions and the options say about every level.

use super::schema::{Defs, LayerDef, LayerKind, ValueDef};
use crate::draft::Draft;
use crate::error::Cause;
use crate::names;
use carve2d::Tag;
use std::collections::{BTreeMap, HashSet};

pub struct Definitions<'a> {
    pub layers: BTreeMap<&'a str, &'a LayerDef>,
    /// By layer and number. A value that is not picked has `None`.
    pub value_tags: BTreeMap<(&'a str, u32), Option<Tag>>,
    /// The enum values that a tile is marked with, by tileset and tile.
    pub tile_names: BTreeMap<(i64, i64), Vec<&'a str>>,
    pub tile_sizes: BTreeMap<i64, f64>,
    pub round_entities: HashSet<&'a str>,
}

impl<'a> Definitions<'a> {
    pub fn new(defs: &'a Defs, draft: &mut Draft) -> Result<Self, Cause> {
        draft.layers = names::distinct(defs.layers.iter().map(|layer| &layer.identifier));
        draft.check_layers("layer")?;
        names::check("layer", Some(&draft.options.terrain_objects), &draft.layers)?;
        let mut tile_names = BTreeMap::<_, Vec<_>>::new();
        for tileset in &defs.tilesets {
            for mark in &tileset.enum_tags {
                for &id in &mark.tile_ids {
                    tile_names.entry((tileset.uid, id)).or_default().push(&*mark.enum_value_id);
                }
            }
        }
        let sizes = defs
            .tilesets
            .iter()
            .filter_map(|tileset| Some((tileset.uid, tileset.tile_grid_size?.get().into())));
        let round = defs.entities.iter().filter(|entity| entity.render_mode == "Ellipse");
        Ok(Self {
            layers: defs.layers.iter().map(|layer| (layer.identifier.as_str(), layer)).collect(),
            value_tags: value_tags(defs, draft)?,
            tile_names,
            tile_sizes: sizes.collect(),
            round_entities: round.map(|entity| entity.identifier.as_str()).collect(),
        })
    }
}

fn value_tags<'a>(
    defs: &'a Defs,
    draft: &mut Draft,
) -> Result<BTreeMap<(&'a str, u32), Option<Tag>>, Cause> {
    let layers = draft.options.layers.as_deref();
    let wanted = draft.options.values.as_deref();
    let grids = defs.layers.iter().filter(|layer| layer.kind == LayerKind::IntGrid);
    let picked = grids.filter(|grid| names::is_picked(layers, &[&grid.identifier]));
    let values =
        picked.flat_map(|layer| layer.int_grid_values.iter().map(move |value| (layer, value)));
    // A number that is repeated needs a new tag, which must not be the number of a later value.
    let mut seen = HashSet::new();
    let (firsts, repeats): (Vec<_>, Vec<_>) =
        values.partition(|(_, value)| seen.insert(value.value));
    let mut tags = BTreeMap::new();
    let mut present = Vec::new();
    for (layer, value) in firsts.into_iter().chain(repeats) {
        let own = value_names(layer, value);
        let all: Vec<_> = own.iter().chain([&layer.identifier]).map(String::as_str).collect();
        let tag = names::is_picked(wanted, &own).then(|| draft.tags.numbered(&all, value.value));
        tags.insert((layer.identifier.as_str(), value.value), tag);
        present.extend(own);
    }
    names::check("IntGrid value", wanted, &names::distinct(present))?;
    Ok(tags)
}

/// The most specific is first.
pub fn value_names(layer: &LayerDef, value: &ValueDef) -> Vec<String> {
    let group =
        layer.int_grid_values_groups.iter().find(|group| Some(group.uid) == value.group_uid);
    let group = group.and_then(|group| group.identifier.clone());
    [value.identifier.clone(), Some(value.value.to_string()), group].into_iter().flatten().collect()
}
