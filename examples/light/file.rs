//! Reads scene files and level files.

use crate::material::{Material, Ranged, Rgb};
use crate::source::Beam;
use crate::stage::Stage;
use crate::{Fallible, level};
use carve2d::prelude::*;
use serde::Deserialize;

/// The keys of both kinds of file, so that one pass finds the place of any mistake.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `bodies`, or with `scene` and `spawns`")]
struct File {
    view: Option<[[f32; 2]; 2]>,
    #[serde(default)]
    background: Rgb,
    samples: Option<Ranged<1, 4096>>,
    bodies: Option<Vec<Piece>>,
    #[serde(default)]
    beams: Vec<Beam>,
    scene: Option<Vec<Shape>>,
    spawns: Option<Vec<[f32; 2]>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `shape` and `material`")]
struct Piece {
    shape: Shape,
    #[serde(default)]
    material: Material,
    /// Keeps only the boundary, which rays cross faster than a tree of many pieces.
    #[serde(default)]
    terrain: bool,
}

impl Piece {
    fn into_body(self) -> Result<(Shape, Material), carve2d::Error> {
        let shape = if self.terrain { Shape::from(&Terrain::new(self.shape)?) } else { self.shape };
        Ok((shape, self.material))
    }
}

pub fn parse(text: &str) -> Fallible<Stage> {
    let File { view, background, samples, bodies, beams, scene, spawns } =
        serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
    let view = view.map(|[a, b]| Bounds::from_corners(a, b)).transpose();
    let view = view.map_err(|error| format!("view: {error}"))?;
    let mut stage = match (bodies, scene, spawns) {
        (Some(bodies), None, None) => {
            let bodies = bodies.into_iter().enumerate().map(|(number, piece)| {
                piece.into_body().map_err(|error| format!("bodies[{number}]: {error}"))
            });
            Stage::new(bodies.collect::<Result<_, _>>()?, &beams, view)?
        }
        (None, Some(walls), Some(spawns)) => {
            let bodies = level::furnish(&walls, &spawns)?;
            Stage { is_metered: true, ..Stage::new(bodies, &beams, view)? }
        }
        _ => return Err("a scene needs `bodies`, and a level needs `scene` and `spawns`".into()),
    };
    stage.background = background.0;
    stage.samples = samples.map_or(stage.samples, |samples| samples.0.ceil() as u32);
    Ok(stage)
}
