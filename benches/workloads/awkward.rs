//! Geometry on which a careless method takes quadratic time.

use super::scenes::{Field, Piece};
use super::{Vector, random::Random};
use carve2d::prelude::*;
use std::f64::consts::TAU;

pub const STAR_RADIUS: f64 = 1000.0;

/// One boundary round a column of long, thin rectangles. In `f32` the last would merge.
pub fn stripes(count: usize) -> carve2d::Boundary<f64> {
    let stripe = |index: usize| {
        let bottom = 2.0 * index as f64;
        Shape::from(Rect::from_corners([0.0, bottom], [1000.0, bottom + 1.0]).unwrap())
    };
    Shape::union((0..count).map(stripe)).boundary().unwrap()
}

/// Rings round one centre, so that the box of each holds all the smaller ones.
pub fn rings(count: usize) -> Vec<Shape<f64>> {
    let ring = |index: usize| {
        let inner = 1.0 + 2.0 * index as f64;
        disc([0.0; 2], inner + 1.0) - disc([0.0; 2], inner)
    };
    (0..count).map(ring).collect()
}

/// Discs of which every two cross, and each has an arc in the boundary of their union.
pub fn discs(count: usize) -> Vec<Shape<f64>> {
    round(count, |_, _| 0.5).into_iter().map(|center| disc(center, STAR_RADIUS)).collect()
}

fn disc(center: [f64; 2], radius: f64) -> Shape<f64> {
    Circle::new(center, radius).unwrap().into()
}

/// The points of a star of thin spikes, all of which can be seen from the origin.
pub fn star(count: usize) -> Vec<[f64; 2]> {
    round(count, |index, _| if index.is_multiple_of(2) { 1.0 } else { 0.5 })
}

/// The points of a gently waving ring, which is the easy case beside the star.
pub fn wavy(count: usize) -> Vec<[f64; 2]> {
    round(count, |_, angle| 0.9 + 0.1 * (20.0 * angle).sin())
}

/// Points at even angles. `share` takes the index and the angle, and scales the radius.
fn round(count: usize, share: impl Fn(usize, f64) -> f64) -> Vec<[f64; 2]> {
    let point = |index: usize| {
        let angle = TAU * index as f64 / count as f64;
        [angle.cos(), angle.sin()].map(|it| it * STAR_RADIUS * share(index, angle))
    };
    (0..count).map(point).collect()
}

/// A long, thin body on the diagonal of a field, in a lane that is cleared of the small ones.
pub struct Lane {
    pub scene: Scene,
    size: Vector,
}

impl Lane {
    pub fn new(count: usize) -> Self {
        let Field { pieces, size, .. } = Field::even(count);
        let is_clear = |piece: &&Piece| (piece.center.x - piece.center.y).abs() > 10.0;
        let long = Capsule::new(Vector::zeros(), size, 0.1).unwrap().into();
        let shapes = pieces.iter().filter(is_clear).map(Piece::shape).chain([long]);
        Self { scene: shapes.map(|shape| (shape, ())).collect(), size }
    }

    /// The ends of lines that run the whole length of the long body, and just miss it.
    pub fn tracks(&self, count: usize) -> Vec<[Vector; 2]> {
        let mut random = Random::new(14);
        let track = |_| {
            let offset = Vector::new(-1.0, 1.0) * random.between(0.2, 0.5);
            [offset, self.size + offset]
        };
        (0..count).map(track).collect()
    }
}
