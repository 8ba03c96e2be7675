//! LDtk's projects.

mod definitions;
mod entities;
mod fields;
mod layers;
mod schema;
mod worlds;

use crate::draft::{Draft, RoomDraft};
use crate::error::{Cause, Error};
use crate::files::{self, Files};
use definitions::Definitions;
use fields::Cells;
use glam::DVec2;
use layers::Layers;
use schema::{Level, Project};
use std::path::Path;

pub fn read(path: &Path, text: &str, files: &mut Files, draft: &mut Draft) -> Result<(), Error> {
    let here = |cause: Cause| cause.in_file(path);
    let project: Project = schema::parse(text).map_err(here)?;
    let levels = worlds::pick_levels(&project, draft.options).map_err(here)?;
    let mut layers = Layers::new(Definitions::new(&project.defs, draft).map_err(here)?);

    // All are fetched before any is parsed, so a caller who retries for each file wastes little.
    let mut externals = Vec::new();
    for (level, _) in &levels {
        let file = level.external_rel_path.as_ref().map(|it| files::beside(path, it));
        externals.push(file.map(|it| files.read(&it, path).map(|text| (it, text))).transpose()?);
    }
    for ((level, origin), external) in levels.into_iter().zip(externals) {
        let mut add = |level: &Level| {
            add_room(level, Cells { origin, size: project.default_grid_size.into() }, draft)
                .and_then(|()| layers.add_all(level, origin, draft))
                .map_err(|cause| cause.at(format_args!("level {:?}", level.identifier)))
        };
        match external {
            Some((file, text)) => {
                schema::parse(&text).and_then(|it| add(&it)).map_err(|it| it.in_file(&file))?;
            }
            None => add(level).map_err(here)?,
        }
    }
    Ok(())
}

fn add_room(level: &Level, cells: Cells, draft: &mut Draft) -> Result<(), Cause> {
    let properties = fields::convert(&level.field_instances, cells, draft.options)?;
    if draft.options.level.is_some() {
        draft.properties = properties.clone();
    }
    let corners @ [min, max]: [DVec2; 2] = [cells.origin, cells.origin + level.size()];
    draft.corners = Some(draft.corners.map_or(corners, |[a, b]| [a.min(min), b.max(max)]));
    draft.rooms.push(RoomDraft { name: level.identifier.clone(), corners, properties });
    Ok(())
}
