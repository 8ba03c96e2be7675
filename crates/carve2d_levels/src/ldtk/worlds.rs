//! Which levels are taken, and where each lies.

use super::schema::{Layout, Level, Project};
use crate::error::Cause;
use crate::{Options, names};
use glam::DVec2;

/// What LDtk saves as the position of a level in a linear layout.
const UNPLACED: DVec2 = DVec2::NEG_ONE;

type World<'a> = (Option<Layout>, &'a [Level]);

/// The levels, each with its top left corner.
pub fn pick_levels<'a>(
    project: &'a Project,
    options: &Options,
) -> Result<Vec<(&'a Level, DVec2)>, Cause> {
    let mut worlds = pick_worlds(project, options)?;
    if let Some(name) = &options.level {
        let levels = worlds.iter().flat_map(|(_, levels)| *levels);
        let present = names::distinct(levels.map(|level| &level.identifier));
        names::check("level", Some(std::slice::from_ref(name)), &present)?;
        worlds.retain(|(_, levels)| levels.iter().any(|level| level.identifier == *name));
    }
    let [(layout, levels)] = worlds[..] else {
        return Err(names::undecided("which world is meant", "world", &world_names(project)));
    };
    if let Some(name) = &options.level {
        let level = levels.iter().find(|level| level.identifier == *name);
        return Ok(Vec::from_iter(level.map(|level| (level, DVec2::ZERO))));
    }
    let depths = names::distinct(levels.iter().map(|level| level.world_depth.to_string()));
    let wanted = options.depth.map(|depth| vec![depth.to_string()]);
    names::check("depth", wanted.as_deref(), &depths)?;
    if wanted.is_none() && depths.len() > 1 {
        return Err(names::undecided("which depth of levels is meant", "depth", &depths));
    }
    let mut placed = lay_out(layout, levels);
    placed.retain(|(level, _)| options.depth.is_none_or(|depth| depth == level.world_depth));
    Ok(placed)
}

fn pick_worlds<'a>(project: &'a Project, options: &Options) -> Result<Vec<World<'a>>, Cause> {
    let wanted = options.world.as_ref().map(std::slice::from_ref);
    names::check("world", wanted, &world_names(project))?;
    if project.worlds.is_empty() {
        return Ok(vec![(project.world_layout, &project.levels)]);
    }
    let picked =
        project.worlds.iter().filter(|world| names::is_picked(wanted, &[&world.identifier]));
    Ok(picked.map(|world| (world.world_layout, &world.levels[..])).collect())
}

fn world_names(project: &Project) -> Vec<String> {
    names::distinct(project.worlds.iter().map(|world| &world.identifier))
}

fn lay_out(layout: Option<Layout>, levels: &[Level]) -> Vec<(&Level, DVec2)> {
    let way = match layout {
        Some(Layout::LinearHorizontal) => Some(DVec2::X),
        Some(Layout::LinearVertical) => Some(DVec2::Y),
        Some(Layout::Free | Layout::GridVania) | None => None,
    };
    let mut placed = Vec::new();
    let mut passed = DVec2::ZERO;
    for level in levels {
        let saved = DVec2::new(level.world_x.into(), level.world_y.into());
        placed.push((level, way.filter(|_| saved == UNPLACED).map_or(saved, |way| way * passed)));
        passed += level.size();
    }
    placed
}
