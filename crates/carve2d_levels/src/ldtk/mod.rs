//! LDtk's projects.

mod definitions;
mod entities;
mod fields;
mod layers;
mod schema;
mod worlds;

use crate::draft::{Draft, RoomDraft};
use crate::error::Cause;
use crate::files::{self, Files};
use crate::json;
use fields::Cells;
use glam::DVec2;
use layers::Layers;
use schema::{Level, Project};
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::Path;

const EDITOR: &str = "LDtk 0.8 or later";

/// Tiled saves `.json` files too.
pub fn is_project(text: &str) -> bool {
    serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text)
        .is_ok_and(|members| members.contains_key("defs"))
}

pub fn read(path: &Path, text: &str, files: &mut Files, draft: &mut Draft) -> Result<(), Cause> {
    let project: Project = json::parse(text, EDITOR)?;
    let levels = worlds::pick_levels(&project, draft.options)?;
    let mut layers = Layers::new(definitions::Definitions::new(&project.defs, draft)?);

    let file_of = |level: &Level| Some(files::beside(path, level.external_rel_path.as_ref()?));
    let externals = levels.iter().filter_map(|(level, _)| file_of(level));
    let mut externals = files.read_all(externals, path)?.into_iter();
    for (level, origin) in levels {
        let external = level.external_rel_path.as_ref().and_then(|_| externals.next());
        let mut add = |level: &Level| {
            add_room(level, Cells { origin, size: project.default_grid_size.into() }, draft)
                .and_then(|()| layers.add_all(level, origin, draft))
                .map_err(|cause| cause.at(format_args!("level {:?}", level.identifier)))
        };
        match external {
            Some((file, text)) => {
                json::parse(&text, EDITOR)
                    .and_then(|loaded| add(&loaded))
                    .map_err(|error| error.in_file(&file))?;
            }
            None => add(level)?,
        }
    }
    layers.check_choice(draft)
}

fn add_room(level: &Level, cells: Cells, draft: &mut Draft) -> Result<(), Cause> {
    let properties = fields::convert(&level.field_instances, cells, draft.options)?;
    let corners: [DVec2; 2] = [cells.origin, cells.origin + level.size()];
    draft.add_room(RoomDraft { name: level.identifier.clone(), corners, properties });
    Ok(())
}
