//! Real levels, whose files are not part of the crate.

use crate::PLACES;
use crate::real::{Vector, pair};
use carve2d::prelude::*;
use std::path::PathBuf;

pub struct Level {
    pub scene: Scene,
    pub spawns: Vec<[f32; 2]>,
    walls: Vec<[[f32; 2]; 2]>,
}

#[derive(serde::Deserialize)]
struct File {
    scene: Vec<serde_json::Value>,
    spawns: Vec<[f64; 2]>,
}

impl Level {
    /// The level at the origin and far from it.
    pub fn at_both_places(name: &str) -> Vec<Self> {
        let shared = std::env::var_os("CARVE2D_SHARED")
            .map_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared").into(), PathBuf::from);
        let path = shared.join(format!("levels/{name}.json"));
        let text = std::fs::read_to_string(&path)
            .unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
        let file: File = serde_json::from_str(&text).unwrap();
        PLACES.map(|center| Self::new(&file, center.into())).into()
    }

    fn new(file: &File, center: Vector) -> Self {
        let place = |point: [f64; 2]| pair::<f32>(center + Vector::from(point));
        let ends = |wall: &serde_json::Value| {
            ["a", "b"].map(|end| place([0, 1].map(|at| wall["segment"][end][at].as_f64().unwrap())))
        };
        let walls: Vec<_> = file.scene.iter().map(ends).collect();
        let scene = walls.iter().map(|&[a, b]| (Segment::new(a, b).unwrap(), ())).collect();
        Self { scene, spawns: file.spawns.iter().copied().map(place).collect(), walls }
    }

    /// The walls form closed loops, so the parity of those to the right of a point tells.
    pub fn holds(&self, point: [f32; 2]) -> bool {
        let relative =
            |end: [f32; 2]| Vector::from(end.map(f64::from)) - Vector::from(point.map(f64::from));
        let crosses =
            |[a, b]: &[Vector; 2]| (a.y > 0.0) != (b.y > 0.0) && (a.perp(b) > 0.0) == (b.y > a.y);
        self.walls.iter().map(|wall| wall.map(relative)).filter(crosses).count() % 2 == 1
    }
}
