//! Random shapes, rays and movers: in general position, on whole numbers, and nearly so.

use crate::real::{Vector, heading, pair, real, tol, turned, vector};
use carve2d::Scalar;
use carve2d::prelude::*;
use proptest::prelude::*;
use std::f64::consts::FRAC_PI_2;

/// Every coordinate of a recipe, wherever it stands, is below this.
pub const SIZE: f64 = 40.0;

#[derive(Clone, Debug)]
pub enum Recipe {
    Circle([f64; 2], f64),
    Rect([f64; 2], [f64; 2], f64),
    Capsule([f64; 2], [f64; 2], f64),
    Star([f64; 2], [f64; 8]),
    HalfPlane([f64; 2], [f64; 2]),
    Segment([f64; 2], [f64; 2]),
    Union(Box<Recipe>, Box<Recipe>),
    Intersection(Box<Recipe>, Box<Recipe>),
    Difference(Box<Recipe>, Box<Recipe>),
    Complement(Box<Recipe>),
}

/// How a recipe's numbers reach the crate.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// Whether they are made whole, which gives shared sides, shared circles and tangents.
    pub is_whole: bool,
    /// A turn and a shift that are rounded into every number, so that ties hold only nearly.
    pub angle: f64,
    pub shift: [f64; 2],
    /// How many tolerances each primitive is moved by, each in its own direction.
    pub jitter: f64,
}

impl Setting {
    pub fn number(&self, value: f64) -> f64 {
        if self.is_whole { value.round() } else { value }
    }

    pub fn direction(&self, vector: [f64; 2]) -> Vector {
        let vector = Vector::from(vector.map(|value| self.number(value)));
        turned(if vector.norm() < 0.01 { Vector::x() } else { vector }, self.angle)
    }

    pub fn point(&self, point: [f64; 2]) -> Vector {
        turned(point.map(|value| self.number(value)).into(), self.angle) + Vector::from(self.shift)
    }

    pub fn ray<T: Scalar>(&self, (origin, direction): ([f64; 2], [f64; 2])) -> Ray<T> {
        Ray::new(pair::<T>(self.point(origin)), pair::<T>(self.direction(direction)))
    }

    /// Whether a ray passes so near to a tangent or a corner, or through so thin a part or gap, that the tolerance
    /// decides its spans. That is chance in general position. On whole numbers a tie is meant, and has one answer.
    pub fn grazes<T: Scalar>(&self, geometry: &impl Geometry<T>, ray: Ray<T>) -> bool {
        let margin = 8.0 * tol::<T>(SIZE);
        let aside = turned(vector(ray.direction()), FRAC_PI_2) * margin;
        let beside =
            |side: f64| Ray::new(pair::<T>(vector(ray.origin()) + aside * side), ray.direction());
        let [left, middle, right] = [1.0, 0.0, -1.0].map(|side| extents(geometry, beside(side)));
        let is_thin = middle.as_flattened().windows(2).any(|ends| ends[1] - ends[0] < margin);
        let is_steady = agree::<T>(&left, &middle) && agree::<T>(&middle, &right);
        !self.is_whole && (is_thin || !is_steady)
    }

    pub fn shape<T: Scalar>(&self, recipe: &Recipe) -> Shape<T> {
        let jitter = |[x, y]: [f64; 2]| {
            heading(1e3 * (x + y)) * self.jitter * tol::<T>(self.point([x, y]).amax() + 3.0)
        };
        let at = |center: [f64; 2], offset: Vector| {
            pair::<T>(self.point(center) + jitter(center) + offset)
        };
        let size = |value: f64| real::<T>(self.number(value));
        let zero = Vector::zeros();
        match *recipe {
            Recipe::Circle(center, radius) => {
                Circle::new(at(center, zero), size(radius)).unwrap().into()
            }
            Recipe::Rect(center, half, angle) => {
                let rect = Rect::from_half_size(half.map(size))
                    .unwrap()
                    .with_center(at(center, zero))
                    .unwrap();
                rect.with_angle(real(self.angle + if self.is_whole { 0.0 } else { angle }))
                    .unwrap()
                    .into()
            }
            Recipe::Capsule(a, by, radius) => {
                Capsule::new(at(a, zero), at(a, self.direction(by)), size(radius)).unwrap().into()
            }
            Recipe::Star(center, reaches) => {
                let ring = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];
                let corner = |(way, reach): ([i8; 2], f64)| {
                    at(center, self.direction(way.map(f64::from)) * self.number(reach))
                };
                Polygon::new(ring.into_iter().zip(reaches).map(corner)).unwrap().into()
            }
            Recipe::HalfPlane(point, normal) => {
                HalfPlane::new(at(point, zero), pair::<T>(self.direction(normal))).unwrap().into()
            }
            Recipe::Segment(a, by) => {
                Segment::new(at(a, zero), at(a, self.direction(by))).unwrap().into()
            }
            Recipe::Union(ref a, ref b) => self.shape::<T>(a) | self.shape::<T>(b),
            Recipe::Intersection(ref a, ref b) => self.shape::<T>(a) & self.shape::<T>(b),
            Recipe::Difference(ref a, ref b) => self.shape::<T>(a) - self.shape::<T>(b),
            Recipe::Complement(ref a) => !self.shape::<T>(a),
        }
    }
}

pub fn spot(reach: f64) -> impl Strategy<Value = [f64; 2]> + Clone {
    [-reach..reach, -reach..reach]
}

pub fn line() -> impl Strategy<Value = ([f64; 2], [f64; 2])> {
    (spot(7.0), spot(2.4))
}

pub fn general() -> impl Strategy<Value = Setting> {
    Just(Setting { is_whole: false, angle: 0.0, shift: [0.0; 2], jitter: 0.0 })
}

/// Angles that put edges along the ray that tests a point, or in the line that the sweep would first choose, or very
/// nearly.
fn awkward_angle() -> impl Strategy<Value = f64> {
    let angle = prop::sample::select(&[0.370_144_936_123, 0.422_554_205_881_634_6][..]);
    (angle, -12.0..-3.0_f64, -1..=1, 0..4).prop_map(|(angle, power, side, quarters)| {
        angle + f64::from(side) * 10_f64.powf(power) + f64::from(quarters) * FRAC_PI_2
    })
}

/// General position, whole numbers, or whole numbers that were turned and rounded.
pub fn setting() -> impl Strategy<Value = Setting> {
    let whole = Setting { is_whole: true, angle: 0.0, shift: [0.0; 2], jitter: 0.0 };
    let angle = prop_oneof![2 => -3.0..3.0, 1 => awkward_angle()];
    let turned =
        (angle, spot(20.0)).prop_map(move |(angle, shift)| Setting { angle, shift, ..whole });
    prop_oneof![2 => general(), 2 => Just(whole), 3 => turned]
}

/// Also with pieces that miss each other by about the tolerance, where either answer is right.
pub fn any_setting() -> impl Strategy<Value = Setting> {
    (setting(), prop_oneof![Just(0.0), 0.0..3.0])
        .prop_map(|(setting, jitter)| Setting { jitter, ..setting })
}

pub fn solid() -> BoxedStrategy<Recipe> {
    let center = spot(2.4);
    let size = 0.6..3.4;
    prop_oneof![
        2 => (center.clone(), size.clone()).prop_map(|(center, radius)| Recipe::Circle(center, radius)),
        3 => (center.clone(), [size.clone(), size], -3.0..3.0).prop_map(|(center, half, angle)| Recipe::Rect(center, half, angle)),
        1 => (center.clone(), spot(3.0), 0.6..2.0).prop_map(|(a, by, radius)| Recipe::Capsule(a, by, radius)),
        1 => (center, prop::array::uniform8(0.6..3.4)).prop_map(|(center, reaches)| Recipe::Star(center, reaches)),
    ]
    .boxed()
}

pub fn wall() -> impl Strategy<Value = Recipe> {
    (spot(3.4), spot(4.0)).prop_map(|(a, by)| Recipe::Segment(a, by))
}

fn combined(leaf: BoxedStrategy<Recipe>, complements: u32) -> BoxedStrategy<Recipe> {
    leaf.prop_recursive(4, 16, 2, move |inner| {
        (inner.clone(), inner, 0..9 + complements).prop_map(|(a, b, choice)| match choice {
            0..3 => Recipe::Union(a.into(), b.into()),
            3..7 => Recipe::Difference(a.into(), b.into()),
            7..9 => Recipe::Intersection(a.into(), b.into()),
            _ => Recipe::Complement(a.into()),
        })
    })
    .boxed()
}

pub fn bounded() -> BoxedStrategy<Recipe> {
    combined(solid(), 0)
}

/// May be endless, and has no segments.
pub fn area() -> BoxedStrategy<Recipe> {
    let half_plane =
        (spot(2.4), spot(1.4)).prop_map(|(point, normal)| Recipe::HalfPlane(point, normal));
    combined(prop_oneof![7 => solid(), 1 => half_plane].boxed(), 1)
}

pub fn walled() -> BoxedStrategy<Recipe> {
    combined(prop_oneof![3 => area(), 1 => wall()].boxed(), 0)
}

/// A kind of mover and three numbers for it.
pub fn movers() -> impl Strategy<Value = (u8, [f64; 3])> {
    (0..5_u8, [0.2..1.0, 0.2..1.0, -3.0..3.0])
}

/// A mover, and the same as a shape. On whole numbers it is one unit wide, so it fits gaps exactly.
pub fn mover<T: Scalar>(
    setting: &Setting,
    (kind, numbers): (u8, [f64; 3]),
) -> (Mover<T>, Shape<T>) {
    let [a, b, angle] = if setting.is_whole { [0.5, 0.5, 0.0] } else { numbers };
    let angle = angle + setting.angle;
    let corner = |x: f64, y: f64| pair::<T>(turned(Vector::new(x, y), angle));
    match kind {
        0 | 1 => Circle::from_radius(real::<T>(a)).map(|it| (it.into(), it.into())),
        2 => Rect::from_half_size(pair::<T>([a, b]))
            .and_then(|it| it.with_angle(real(angle)))
            .map(|it| (it.into(), it.into())),
        3 => Capsule::new(corner(0.0, 0.0), corner(0.0, 2.0 * b), real(a))
            .map(|it| (it.into(), it.into())),
        _ => Polygon::new([corner(-a, -b), corner(a, -b), corner(0.0, b)])
            .and_then(|it| Ok((Mover::try_from(&it)?, it.into()))),
    }
    .unwrap()
}

/// The distances of a ray's spans, with an infinite one for a missing end.
pub fn extents<T: Scalar, G: Geometry<T>>(geometry: &G, ray: Ray<T>) -> Vec<[f64; 2]> {
    let distance = |end: Option<Hit<G::Body, T>>, endless: f64| {
        end.map_or(endless, |hit| crate::real::wide(hit.distance))
    };
    geometry
        .spans(ray)
        .map(|span| [distance(span.min, f64::NEG_INFINITY), distance(span.max, f64::INFINITY)])
        .collect()
}

/// How far two distances along a ray may differ. Rounding moves a crossing that is nearly tangent
/// by the square root of the error.
pub fn slack<T: Scalar>() -> f64 {
    (8.0 * 4.0 * tol::<T>(SIZE)).sqrt()
}

pub fn agree<T: Scalar>(a: &[[f64; 2]], b: &[[f64; 2]]) -> bool {
    let close = |(p, q): (&f64, &f64)| p == q || (p - q).abs() <= slack::<T>();
    a.len() == b.len() && a.as_flattened().iter().zip(b.as_flattened()).all(close)
}

/// Whether a point is well clear of the boundary.
pub fn is_clear_of<T: Scalar>(geometry: &impl Geometry<T>, point: impl Into<[T; 2]>) -> bool {
    geometry.nearest(point).is_none_or(|hit| crate::real::wide(hit.distance).abs() > 1e-2)
}
