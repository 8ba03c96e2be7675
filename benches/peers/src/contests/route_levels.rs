//! The two levels that routes are timed on, which are kept outside the repository.

use super::Outcome;
use crate::peers::overlay::{self, Islands};
use crate::workloads::{Vector, level::shared_file, regular_polygon};
use carve2d::prelude::*;
use i_overlay::core::solver::Solver;
use serde_json::Value;
use std::path::Path;

/// The peer's craters have this many sides. More make it slower.
const SIDES: usize = 16;

/// The first so many queries of a file have a route.
const REACHABLE: usize = 500;

pub type Ends = [[f32; 2]; 2];

pub struct RouteLevel {
    /// A level of craters has one body, which is a terrain.
    pub scene: Scene,
    /// The same open ground, as polygons.
    pub open: Islands,
    pub radius: f32,
    pub reachable: Vec<Ends>,
    pub unreachable: Vec<Ends>,
}

/// Runs a contest on a level, unless the shared folder is not there.
fn on(name: &str, build: fn(&Value) -> RouteLevel, contest: fn(&RouteLevel) -> Outcome) -> Outcome {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let Some(text) = shared_file(&checkout, &format!("routes/bench/{name}.jsonl"))? else {
        return Ok(Vec::new());
    };
    contest(&build(&serde_json::from_str(&text).map_err(|error| error.to_string())?))
}

pub fn on_map12(contest: fn(&RouteLevel) -> Outcome) -> Outcome {
    on("map12", map12, contest)
}

pub fn on_craters(contest: fn(&RouteLevel) -> Outcome) -> Outcome {
    on("craters", craters, contest)
}

fn pair(value: &Value) -> [f32; 2] {
    [0, 1].map(|index| number(&value[index]))
}

fn number(value: &Value) -> f32 {
    value.as_f64().expect("the file has a number here") as f32
}

fn list(value: &Value) -> &[Value] {
    value.as_array().expect("the file has a list here")
}

fn level(file: &Value, scene: Scene, open: Islands) -> RouteLevel {
    let queries =
        Vec::from_iter(list(&file["checks"]).iter().map(|check| &check["query"]["route"]));
    let mut reachable =
        Vec::from_iter(queries.iter().map(|query| [pair(&query["from"]), pair(&query["to"])]));
    let unreachable = reachable.split_off(REACHABLE);
    RouteLevel { scene, open, radius: number(&queries[0]["radius"]), reachable, unreachable }
}

fn map12(file: &Value) -> RouteLevel {
    let wall = |wall: &Value| ["a", "b"].map(|end| Vector::from(pair(&wall["segment"][end])));
    let walls = Vec::from_iter(list(&file["scene"]).iter().map(wall));
    let scene =
        walls.iter().map(|&[a, b]| (Segment::new(a, b).expect("a wall is in range"), ())).collect();
    level(file, scene, overlay::even_odd(&overlay::chain(&walls), Solver::AUTO))
}

fn craters(file: &Value) -> RouteLevel {
    let (block, craters) =
        list(&file["shape"]["difference"]).split_first().expect("the file has ground");
    let size = 2.0 * Vector::from(pair(&block["rect"]["half_extents"]));
    let craters = Vec::from_iter(
        craters.iter().map(|it| (pair(&it["circle"]["center"]), number(&it["circle"]["radius"]))),
    );
    let cutters = Vec::from_iter(craters.iter().map(|&(center, radius)| cutter(center, radius)));
    let solid = overlay::cut(&overlay::block(Vector::zeros(), size), &cutters);
    // A route may go round the outside.
    let open = overlay::cut(
        &overlay::block(Vector::repeat(-100.0), size.add_scalar(200.0)),
        &solid.concat(),
    );
    level(file, [(dug(size, &craters), ())].into_iter().collect(), open)
}

pub fn dug(size: Vector, craters: &[([f32; 2], f32)]) -> Terrain {
    let mut land = Terrain::new(Rect::from_corners([0.0; 2], size).expect("it is in range"))
        .expect("a box has area");
    for &(center, radius) in craters {
        land.carve(Circle::new(center, radius).expect("it is in range"))
            .expect("a circle can be carved");
    }
    land
}

pub fn cutter(center: [f32; 2], radius: f32) -> overlay::Contour {
    overlay::contour(&regular_polygon(SIDES, center.into(), radius, 0.0))
}
