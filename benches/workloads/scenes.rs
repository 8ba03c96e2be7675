//! Fields of circles, boxes and segments, and rays through them.

use super::{Shot, Vector, random::Random};
use carve2d::prelude::*;
use std::f32::consts::TAU;

/// The length of a ray or a sweep through a field.
pub const REACH: f32 = 200.0;
/// The radius of the swept circle, and half the side of the swept box.
pub const MOVER_SIZE: f32 = 0.5;
const TOWN_SCALE: f32 = 0.1;

#[derive(Clone, Copy)]
pub enum Form {
    Circle {
        radius: f32,
    },
    Box {
        half: Vector,
        angle: f32,
    },
    /// From `-half` to `half`.
    Segment {
        half: Vector,
    },
}

impl Form {
    fn scaled(self, scale: f32) -> Self {
        match self {
            Self::Circle { radius } => Self::Circle { radius: radius * scale },
            Self::Box { half, angle } => Self::Box { half: half * scale, angle },
            Self::Segment { half } => Self::Segment { half: half * scale },
        }
    }
}

/// A body as plain numbers, from which each library makes its own.
#[derive(Clone, Copy)]
pub struct Piece {
    pub center: Vector,
    pub form: Form,
}

impl Piece {
    pub fn wall(a: Vector, b: Vector) -> Self {
        Self { center: (a + b) / 2.0, form: Form::Segment { half: (b - a) / 2.0 } }
    }

    /// Circles, boxes and segments take turns.
    fn random(turn: usize, center: Vector, random: &mut Random) -> Self {
        let form = match turn % 3 {
            0 => Form::Circle { radius: random.between(0.5, 2.0) },
            1 => Form::Box {
                half: Vector::from_fn(|_, _| random.between(0.5, 2.0)),
                angle: random.between(0.0, TAU),
            },
            _ => Form::Segment { half: random.direction() * random.between(1.0, 4.0) },
        };
        Self { center, form }
    }

    /// A shape about its own origin, placed by its pose.
    pub fn body(&self) -> Body {
        let shape = Self { center: Vector::zeros(), ..*self }.shape();
        Body::new(shape).with_pose(Pose::at(self.center).unwrap())
    }

    pub fn shape(&self) -> Shape {
        let center = self.center;
        match self.form {
            Form::Circle { radius } => Circle::new(center, radius).unwrap().into(),
            Form::Box { half, angle } => {
                Rect::new(center, half * 2.0).unwrap().with_angle(angle).unwrap().into()
            }
            Form::Segment { half } => Segment::new(center - half, center + half).unwrap().into(),
        }
    }
}

/// Pieces in the box from the origin to `size`.
#[derive(Clone)]
pub struct Field {
    pub pieces: Vec<Piece>,
    pub size: Vector,
    /// The share of the pieces, and of the rays, that are in the town.
    town_share: f32,
}

impl Field {
    /// One piece for every 100 square units.
    pub fn even(count: usize) -> Self {
        let mut random = Random::new(1);
        let size = Vector::repeat(10.0 * (count as f32).sqrt());
        let piece = |turn| Piece::random(turn, random.point(size), &mut random);
        Self { pieces: (0..count).map(piece).collect(), size, town_share: 0.0 }
    }

    /// 10,000 pieces, 90% of them in a town that has 1% of the area, and 50 long walls.
    pub fn clustered() -> Self {
        let mut field = Self::even(10_000);
        let mut random = Random::new(6);
        field.town_share = 0.9;
        for index in 0..9_000 {
            let Piece { center, form } = field.pieces[index];
            field.pieces[index] =
                Piece { center: field.in_town(center), form: form.scaled(TOWN_SCALE) };
        }
        let ends = std::iter::repeat_with(|| (random.point(field.size), random.point(field.size)));
        let long = ends.filter(|(a, b)| (500.0..1000.0).contains(&(a - b).norm()));
        field.pieces.extend(long.take(50).map(|(a, b)| Piece::wall(a, b)));
        field
    }

    /// The town is a small copy of the field, at its middle.
    fn in_town(&self, point: Vector) -> Vector {
        (self.size / 2.0).lerp(&point, TOWN_SCALE)
    }

    /// Incoherent rays that start where the pieces are, but clear of them. In an even field there
    /// is room for either mover.
    pub fn shots(&self, scene: &Scene) -> Vec<Shot> {
        self.some_shots(scene, 100_000, &mut Random::new(2))
    }

    /// Any number of such [shots](Self::shots).
    pub fn some_shots(&self, scene: &Scene, count: usize, random: &mut Random) -> Vec<Shot> {
        let room = 1.6 * MOVER_SIZE * if self.town_share > 0.0 { TOWN_SCALE } else { 1.0 };
        let shot = |_| {
            let is_in_town = random.between(0.0, 1.0) < self.town_share;
            loop {
                let point = random.point(self.size);
                let origin = if is_in_town { self.in_town(point) } else { point };
                if scene.nearest(origin).unwrap().distance > room {
                    return Shot { origin, direction: random.direction() };
                }
            }
        };
        (0..count).map(shot).collect()
    }
}

/// A scene made all at once.
pub fn collected(pieces: &[Piece]) -> Scene {
    pieces.iter().map(|piece| (piece.shape(), ())).collect()
}

/// A scene made body by body.
pub fn inserted(pieces: &[Piece]) -> Scene {
    let mut scene = Scene::new();
    for piece in pieces {
        scene.insert(piece.shape(), ());
    }
    scene
}

pub fn ball() -> Mover {
    Circle::from_radius(MOVER_SIZE).unwrap().into()
}

pub fn square() -> Mover {
    Rect::from_half_size([MOVER_SIZE; 2]).unwrap().into()
}
