//! A level in words.

use carve2d::Bounds;
use carve2d_levels::{Level, Properties};
use std::error::Error;
use std::io::{self, Write};

pub fn write(level: &Level<f64>, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    writeln!(out, "layers: {:?}", level.layers().collect::<Vec<_>>())?;
    if let Some(bounds) = level.bounds() {
        writeln!(out, "bounds: {}", corners(bounds))?;
    }
    write_properties(level.properties(), out)?;
    for room in level.rooms() {
        writeln!(out, "room {:?}: {}", room.name(), corners(room.bounds()))?;
    }
    let boundary = level.terrain().boundary();
    let islands = boundary.islands().len();
    let edges = level.terrain().edge_count();
    writeln!(out, "terrain: {islands} islands, {edges} edges, area {:.2}", boundary.area())?;
    if let Some(walls) = level.walls() {
        let boundary = walls.boundary()?;
        let straight = boundary.walls().len();
        let curved = boundary.islands().len();
        writeln!(out, "walls: {straight} straight, {curved} curved")?;
    }
    for (name, tag) in level.tags() {
        writeln!(out, "tag {}: {name:?}", tag.0)?;
    }
    for object in level.objects() {
        let name = object.name();
        let class = object.class();
        let layer = object.layer();
        let at = object.pose().position();
        let kind = match (object.area(), object.walls()) {
            (Some(_), _) if object.is_solid() => "solid",
            (Some(_), _) => "region",
            (None, Some(_)) => "line",
            (None, None) => "point",
        };
        writeln!(out, "{kind} {name:?} of class {class:?} in {layer:?} at ({}, {})", at.x, at.y)?;
        write_properties(object.properties(), out)?;
    }
    Ok(())
}

fn write_properties(properties: &Properties, out: &mut impl Write) -> io::Result<()> {
    properties.iter().try_for_each(|(name, value)| writeln!(out, "    {name:?} = {value:?}"))
}

fn corners(bounds: Bounds<f64>) -> String {
    let min = bounds.min();
    let max = bounds.max();
    format!("({}, {}) to ({}, {})", min.x, min.y, max.x, max.y)
}
