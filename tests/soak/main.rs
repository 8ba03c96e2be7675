//! Long runs in `f32`. As ordinary tests they are short. At full length:
//!
//! ```sh
//! CARVE2D_SOAK=full cargo test --release --test soak -- --include-ignored --nocapture
//! ```

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/real.rs"]
mod real;

mod balls;
mod crowds;
mod grenades;
mod levels;
mod materials;
mod movers;
mod moving_walls;
mod pinball;
mod rays;
mod rest;
mod squeezes;
mod stops;
mod terrain;
mod walkers;

use carve2d::prelude::*;
use real::{Vector, heading, pair};

/// Each run is made at the origin, and 50,000 units from it.
const PLACES: [[f64; 2]; 2] = [[0.0, 0.0], [40_000.0, -30_000.0]];

const FRAME: f32 = 1.0 / 60.0;

/// The full count, or a fiftieth of it.
fn count(full: usize) -> usize {
    if std::env::var("CARVE2D_SOAK").is_ok_and(|length| length == "full") {
        full
    } else {
        full / 50
    }
}

/// The corners of a ring whose radius takes the given values in turn.
fn ring(center: [f64; 2], corners: usize, radii: &[f64], phase: f64) -> Vec<[f32; 2]> {
    let angle = |at: usize| phase + std::f64::consts::TAU * at as f64 / corners as f64;
    (0..corners)
        .map(|at| pair(Vector::from(center) + heading(angle(at)) * radii[at % radii.len()]))
        .collect()
}

fn walls(corners: &[[f32; 2]]) -> impl Iterator<Item = Segment> {
    (0..corners.len())
        .map(|at| Segment::new(corners[at], corners[(at + 1) % corners.len()]).unwrap())
}

/// One room, built in each way that a game might.
fn rooms(corners: &[[f32; 2]]) -> [(&'static str, Scene); 4] {
    let outside = !Polygon::new(corners.iter().copied()).unwrap();
    [
        ("segments", walls(corners).map(|wall| (wall, ())).collect()),
        ("a union of segments", [(Shape::union(walls(corners)), ())].into_iter().collect()),
        ("a polygon", [(&outside, ())].into_iter().collect()),
        ("a terrain", [(Terrain::new(&outside).unwrap(), ())].into_iter().collect()),
    ]
}
