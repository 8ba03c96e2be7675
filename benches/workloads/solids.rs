//! Single solids, and rays aimed at them.

use super::{Shot, Vector, heading, random::Random, regular_polygon};
use carve2d::prelude::*;
use std::f32::consts::{PI, TAU};

/// Every solid is off the origin and turned, so that no library meets a special case.
pub const CENTER: Vector = Vector::new(3.0, 2.0);
pub const ANGLE: f32 = 0.7;
/// The length of an aimed ray, which starts half of this away.
pub const REACH: f32 = 20.0;

/// A solid, and rays of which half hit it.
pub struct Target<S> {
    pub solid: S,
    pub shots: Vec<Shot>,
}

impl<S> Target<S> {
    /// A convex solid's mean width is its perimeter over π, so the rays fill a band of twice that.
    fn new(solid: Result<S, carve2d::Error>, perimeter: f32) -> Self {
        let mut random = Random::new(3);
        let width = perimeter / PI;
        let aim = |_| {
            let direction = random.direction();
            let aside = Vector::new(-direction.y, direction.x) * random.between(-width, width);
            Shot { origin: CENTER + aside - direction * (REACH / 2.0), direction }
        };
        Self { solid: solid.unwrap(), shots: (0..65_536).map(aim).collect() }
    }
}

pub fn circle() -> Target<Circle> {
    Target::new(Circle::new(CENTER, 1.0), TAU)
}

pub fn rect() -> Target<Rect> {
    Target::new(Rect::new(CENTER, [2.0, 1.2]).and_then(|rect| rect.with_angle(ANGLE)), 6.4)
}

pub fn segment() -> Target<Segment> {
    Target::new(Segment::new(CENTER - heading(ANGLE), CENTER + heading(ANGLE)), 4.0)
}

pub fn capsule() -> Target<Capsule> {
    Target::new(Capsule::new(CENTER - heading(ANGLE), CENTER + heading(ANGLE), 0.5), 4.0 + PI)
}

pub fn octagon_corners() -> Vec<Vector> {
    regular_polygon(8, CENTER, 1.0, ANGLE)
}

pub fn octagon() -> Target<Polygon> {
    Target::new(Polygon::new(octagon_corners()), 16.0 * (PI / 8.0).sin())
}

/// Four primitives that overlap, for a tree with each operator in it.
pub struct Parts {
    pub disc: Circle,
    pub block: Rect,
    pub handle: Capsule,
    pub hole: Circle,
}

impl Parts {
    pub fn tree(&self) -> Shape {
        ((self.disc & self.block) | self.handle) - self.hole
    }
}

pub fn parts() -> Target<Parts> {
    let parts = Circle::new(CENTER + Vector::new(0.3, 0.1), 0.4).and_then(|hole| {
        let handle = Capsule::new(CENTER, CENTER + Vector::new(-0.7, 0.8), 0.25)?;
        Ok(Parts { disc: circle().solid, block: rect().solid, handle, hole })
    });
    Target::new(parts, TAU)
}
