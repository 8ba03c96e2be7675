//! A solid as triangles and lines, ready to draw.

use super::Frame;
use carve2d::prelude::*;
use carve2d::{Edge, Error, Mesh};
use macroquad::math::Vec2;

#[derive(Default)]
pub struct Figure {
    pub triangles: Vec<[Vec2; 3]>,
    pub lines: Vec<[Vec2; 2]>,
}

impl Figure {
    pub fn of(shape: &Shape, frame: Frame) -> Result<Self, Error> {
        // An endless solid has no triangles, so it is cut off well out of sight.
        let boundary = match shape.bounds() {
            Some(bounds) if !bounds.is_finite() => (shape & frame.rect(16.0)?).boundary()?,
            _ => shape.boundary()?,
        };
        let edges = boundary.loops().flat_map(|ring| ring.edges()).chain(boundary.walls());
        Ok(Self::new(&boundary.triangles(frame.chord_error())?, edges, frame))
    }

    pub fn new<'a>(mesh: &Mesh, edges: impl IntoIterator<Item = &'a Edge>, frame: Frame) -> Self {
        let lines = edges.into_iter().flat_map(|edge| chords(edge, frame)).collect();
        Self { triangles: mesh.iter().map(|corners| corners.map(To::to)).collect(), lines }
    }
}

pub fn chords(edge: &Edge, frame: Frame) -> Vec<[Vec2; 2]> {
    let points = edge.polyline(frame.chord_error());
    points.windows(2).map(|ends| [ends[0].to(), ends[1].to()]).collect()
}
