//! A real level, which is kept outside the repository.

use super::{Shot, Vector, heading, random::Random, scenes::Piece};
use carve2d::prelude::*;
use serde::Deserialize;
use std::{env, f32::consts::TAU, fs, path::Path, path::PathBuf};

/// Longer than any way across the level.
pub const REACH: f32 = 16_384.0;
/// The number of rays in the fan that a game would cast if it had no exact visibility.
pub const FAN: usize = 1_024;

pub struct Level {
    pub walls: Vec<Piece>,
    pub spawns: Vec<Vector>,
}

#[derive(Deserialize)]
struct File {
    scene: Vec<Wall>,
    spawns: Vec<[f32; 2]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Wall {
    Segment { a: [f32; 2], b: [f32; 2] },
}

/// The text of a file in the folder that `CARVE2D_SHARED` names, or else in `shared` beside the checkout. If that
/// folder is not there, says so and returns `None`.
pub fn shared_file(checkout: &Path, name: &str) -> Result<Option<String>, String> {
    let shared = env::var_os("CARVE2D_SHARED").map_or(checkout.join("../shared"), PathBuf::from);
    if !shared.exists() {
        eprintln!("skipped {name}: no {} (set CARVE2D_SHARED)", shared.display());
        return Ok(None);
    }
    let path = shared.join(name);
    fs::read_to_string(&path).map(Some).map_err(|error| format!("{}: {error}", path.display()))
}

impl Level {
    pub fn map12(checkout: &Path) -> Result<Option<Self>, String> {
        shared_file(checkout, "levels/map12.json")?.map(|text| Self::parse(&text)).transpose()
    }

    fn parse(text: &str) -> Result<Self, String> {
        let file: File = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| error.to_string())?;
        if file.scene.is_empty() || file.spawns.is_empty() {
            return Err("a level needs walls and spawns".into());
        }
        let wall = |Wall::Segment { a, b }| Piece::wall(a.into(), b.into());
        Ok(Self {
            walls: file.scene.into_iter().map(wall).collect(),
            spawns: file.spawns.into_iter().map(Vector::from).collect(),
        })
    }

    /// Rays from spawns picked at random, in any direction.
    pub fn shots(&self, count: usize) -> Vec<Shot> {
        let mut random = Random::new(8);
        let shot = |_| {
            let spawn = random.between(0.0, self.spawns.len() as f32) as usize % self.spawns.len();
            Shot { origin: self.spawns[spawn], direction: random.direction() }
        };
        (0..count).map(shot).collect()
    }
}

pub fn fan_directions() -> Vec<Vector> {
    (0..FAN).map(|ray| heading(TAU * (ray as f32 + 0.5) / FAN as f32)).collect()
}

/// The area that a fan of rays sees, counting a sector for each ray.
pub fn fan_area(scene: &Scene, eye: Vector, radius: f32, directions: &[Vector]) -> f32 {
    let depth = |&direction: &Vector| {
        scene.cast(Ray::new(eye, direction).within(radius)).map_or(radius, |hit| hit.distance)
    };
    directions.iter().map(depth).map(|depth| depth * depth).sum::<f32>() * TAU / (2 * FAN) as f32
}
