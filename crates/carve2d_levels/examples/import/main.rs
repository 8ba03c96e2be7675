//! Loads a level, prints what it found, and draws its colliders.
//!
//!     cargo run -p carve2d_levels --example import -- cave.tmx --layer Ground --picture cave.svg

mod picture;
mod select;
mod summary;

use carve2d::Shape;
use carve2d_levels::{ErrorKind, Level, Object, Options, Tiles, Unsupported, YAxis};
use clap::Parser;
use select::Select;
use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// Loads a Tiled, LDtk or SVG level, prints what it found, and draws its colliders.
#[derive(Parser)]
struct Arguments {
    /// A Tiled map or world, an LDtk project or an SVG drawing.
    file: PathBuf,
    /// Take only this layer, group or SVG id. May be repeated.
    #[arg(long = "layer", value_name = "NAME")]
    layers: Vec<String>,
    /// What counts as solid, as an object with any of: "layers": [names], "tiles": "shapes" or
    /// "cells", "world", "level", "layer", "values": [numbers] or "tiles", "paint": "fill" or
    /// "fill+stroke", "id", "depth", and "objects", "terrain_objects", "tiles_with" or "colors": [names].
    #[arg(long, value_name = "JSON", value_parser = |text: &str| serde_json::from_str::<Select>(text))]
    select: Option<Select>,
    /// Make y point up.
    #[arg(long)]
    y_up: bool,
    /// Leave out and list what is not supported, in place of failing.
    #[arg(long)]
    skip_unsupported: bool,
    /// Where to write the picture.
    #[arg(long, value_name = "FILE", default_value = "colliders.svg")]
    picture: PathBuf,
    /// Only print {"solid": SHAPE, "lines": SHAPE}, in the form that carve2d's `query` example reads.
    #[arg(long, conflicts_with = "picture")]
    shapes: bool,
}

impl Arguments {
    fn y_axis(&self) -> YAxis {
        if self.y_up { YAxis::Up } else { YAxis::Down }
    }

    fn options(&self) -> Options {
        let mut select = self.select.clone().unwrap_or_default();
        select.layers.extend(self.layers.iter().cloned());
        let unsupported =
            if self.skip_unsupported { Unsupported::Skip } else { Unsupported::Refuse };
        select.into_options().y_axis(self.y_axis()).unsupported(unsupported)
    }
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// With no selection, a file that does not say what is solid is still listed.
fn load(arguments: &Arguments) -> Result<Level<f64>, carve2d_levels::Error> {
    let is_listing = !arguments.shapes && arguments.select.is_none() && arguments.layers.is_empty();
    let load = |options: Options| Level::load(&arguments.file, &options);
    load(arguments.options()).or_else(|error| {
        if !is_listing || error.kind() != ErrorKind::Options {
            return Err(error);
        }
        let lenient = arguments.options().tiles(Tiles::Shapes);
        let level =
            load(lenient.clone()).or_else(|_| load(lenient.depth(0))).map_err(|_| error.clone())?;
        eprintln!("note: {error}");
        Ok(level)
    })
}

fn run(arguments: &Arguments) -> Result<(), Box<dyn Error>> {
    let level = load(arguments)?;
    level.skipped().for_each(|message| eprintln!("skipped: {message}"));
    let mut out = io::stdout().lock();
    if arguments.shapes {
        let solid = united(&level, Some(level.terrain().into()), Object::area);
        let lines = united(&level, level.walls().cloned(), Object::walls);
        return Ok(writeln!(out, "{}", serde_json::json!({ "solid": solid, "lines": lines }))?);
    }
    let picture = &arguments.picture;
    if picture.exists() && picture.canonicalize()? == arguments.file.canonicalize()? {
        return Err("the picture would replace the level; give another with --picture".into());
    }
    svg::save(picture, &picture::draw(&level, arguments.y_axis())?)
        .map_err(|error| format!("{}: {error}", picture.display()))?;
    summary::write(&level, &mut out)?;
    Ok(writeln!(out, "picture: {}", picture.display())?)
}

/// The union of a shape with one part of every object.
fn united(
    level: &Level<f64>,
    first: Option<Shape<f64>>,
    part: impl Fn(&Object<f64>) -> Option<&Shape<f64>>,
) -> Shape<f64> {
    let parts = level.objects().iter().filter_map(|it| Some(part(it)?.placed(it.pose())));
    Shape::union(first.into_iter().chain(parts))
}
