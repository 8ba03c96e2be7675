//! What a shape, level or request file holds, and where to look at it.

use super::Arrow;
use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::{Vec2, vec2};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value;
use std::collections::BTreeMap;

/// The box in which things happen.
#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    pub center: Vec2,
    pub size: Vec2,
    /// The length by which balls, brushes and speeds are measured, so that any scale plays alike.
    pub unit: f32,
}

impl Frame {
    pub const BUILT_IN: Self = Self { center: Vec2::ZERO, size: vec2(900.0, 720.0), unit: 1.0 };

    /// A frame round a solid, with a margin. An endless one is framed by its corners and arcs.
    fn around(solid: &Shape) -> Result<Self, Error> {
        let boundary = solid.boundary()?;
        let edges = boundary.loops().flat_map(|ring| ring.edges()).chain(boundary.walls());
        let points: Vec<Vec2> = edges
            .flat_map(|edge| match edge.is_endless() {
                true => vec![edge.nearest_point(Vec2::ZERO)],
                false => edge.polyline(edge.length() / 100.0),
            })
            .map(To::to)
            .collect();
        let [min, max] = [Vec2::min, Vec2::max]
            .map(|pick| points.iter().copied().reduce(pick).unwrap_or_default());
        let extent = (max - min).max_element();
        let extent = if extent > 0.0 { extent } else { max.length().max(10.0) };
        let size = (max - min).max(Vec2::splat(extent / 2.0)) + extent / 4.0;
        Ok(Self { center: (min + max) / 2.0, size, unit: size.max_element() / 900.0 })
    }

    /// The point at shares of the width and the height from the centre.
    pub fn at(self, x: f32, y: f32) -> Vec2 {
        self.center + self.size * vec2(x, y)
    }

    /// The frame's box, scaled about its centre.
    pub fn rect(self, scale: f32) -> Result<Rect, Error> {
        Rect::new(self.center, self.size * scale)
    }

    /// How far chords may stray from arcs.
    pub fn chord_error(self) -> f32 {
        self.unit / 20.0
    }
}

pub struct Stage {
    pub shapes: Vec<Shape>,
    /// The union of the shapes.
    pub solid: Shape,
    /// Free places, with the roomiest first.
    pub spawns: Vec<Vec2>,
    /// The ray to begin with.
    pub arrow: Arrow,
    pub frame: Frame,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct File {
    shape: Option<Shape>,
    scene: Vec<Shape>,
    spawns: Vec<[f32; 2]>,
    queries: Vec<Value>,
}

#[derive(Deserialize)]
struct WrittenRay {
    origin: [f32; 2],
    direction: [f32; 2],
}

impl File {
    /// The ray of the first query that has one.
    fn arrow(&self) -> Option<Arrow> {
        let query = self.queries.iter().find_map(|it| it.get("cast").or(it.get("spans")))?;
        let WrittenRay { origin, direction } = WrittenRay::deserialize(query).ok()?;
        Some(Arrow { from: origin.into(), to: Vec2::from(origin) + Vec2::from(direction) })
    }
}

impl Stage {
    /// Reads a bare shape, or an object with a `shape` or a `scene`.
    pub fn parse(text: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let text = text.trim_start_matches('\u{feff}');
        let keys: BTreeMap<String, IgnoredAny> = serde_json::from_str(text)?;
        let file = if keys.contains_key("shape") || keys.contains_key("scene") {
            serde_json::from_str(text)?
        } else {
            File { shape: Some(serde_json::from_str(text)?), ..File::default() }
        };
        let arrow = file.arrow();
        let shapes: Vec<Shape> = file.shape.into_iter().chain(file.scene).collect();
        let solid = Shape::union(&shapes);
        let mut frame = Frame::around(&solid)?;

        let room = |spawn: Vec2| solid.nearest(spawn).map_or(f32::INFINITY, |hit| hit.distance);
        let mut spawns: Vec<Vec2> = file.spawns.into_iter().map(Vec2::from).collect();
        spawns.retain(|&spawn| room(spawn) > 0.0);
        spawns.sort_by(|&a, &b| room(b).total_cmp(&room(a)));
        if let Some(&typical) = spawns.get(spawns.len() / 2) {
            // A large level has small rooms, and the walker must fit in them.
            frame.unit = frame.unit.min(room(typical) / 20.0);
        }

        let from = spawns.first().copied().unwrap_or(frame.at(-0.45, -0.08));
        let arrow = arrow.unwrap_or(Arrow { from, to: from + frame.size * vec2(0.1, 0.025) });
        Ok(Self { shapes, solid, spawns, arrow, frame })
    }
}
