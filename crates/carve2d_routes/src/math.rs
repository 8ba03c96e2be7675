//! Points, boxes and angles. All work is in `f64`, with functions that give the same bits everywhere.

use carve2d::nalgebra::{self, Point2, Vector2};
use carve2d::{Bounds, Scalar};
use core::cmp::Ordering;
use core::f64::consts::TAU;
pub use glam::DVec2 as Vec2;

/// Where an endless edge or view is cut off, as in carve2d.
pub const FAR: f64 = 1e18;

pub fn widen<T: Scalar>(number: T) -> f64 {
    nalgebra::convert_unchecked(number)
}

pub fn narrow<T: Scalar>(number: f64) -> T {
    nalgebra::convert(number + 0.0)
}

pub fn widen_pair<T: Scalar>(pair: impl Into<[T; 2]>) -> Vec2 {
    Vec2::from(pair.into().map(|number| widen(number) + 0.0))
}

pub fn narrow_point<T: Scalar>(point: Vec2) -> Point2<T> {
    Point2::new(narrow(point.x), narrow(point.y))
}

pub fn narrow_vector<T: Scalar>(vector: Vec2) -> Vector2<T> {
    Vector2::new(narrow(vector.x), narrow(vector.y))
}

#[inline]
pub fn sqrt(number: f64) -> f64 {
    #[cfg(feature = "std")]
    return number.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrt(number);
}

/// The other side of a right triangle, or zero if there is none. The product does not cancel as squares would.
#[inline]
pub fn other_side(hypotenuse: f64, side: f64) -> f64 {
    sqrt(((hypotenuse - side) * (hypotenuse + side)).max(0.0))
}

pub fn order(first: Vec2, second: Vec2) -> Ordering {
    first.x.total_cmp(&second.x).then(first.y.total_cmp(&second.y))
}

/// A vector in the frame whose x axis is a unit vector.
#[inline]
pub fn seen_from(axis: Vec2, vector: Vec2) -> Vec2 {
    Vec2::new(axis.dot(vector), axis.perp_dot(vector))
}

pub fn turned(vector: Vec2, angle: f64) -> Vec2 {
    let (sin, cos) = libm::sincos(angle);
    Vec2::new(cos, sin).rotate(vector)
}

/// The angle from one direction to another, from −π to π.
pub fn angle_between(from: Vec2, to: Vec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}

/// An angle of at least −2π as one that is not negative.
#[inline]
pub fn wrapped(angle: f64) -> f64 {
    if angle < 0.0 { angle + TAU } else { angle }
}

/// A pseudo-angle: it grows with the angle from +x, from 0 up to 4, by 1 for each quarter turn.
#[inline]
pub fn quarter_turns(vector: Vec2) -> f64 {
    let share = vector.x / (vector.x.abs() + vector.y.abs()).max(f64::MIN_POSITIVE);
    if vector.y >= 0.0 { 1.0 - share } else { 3.0 + share }
}

/// The unit vector with a pseudo-angle.
pub fn from_quarter_turns(turns: f64) -> Vec2 {
    let x = if turns <= 2.0 { 1.0 - turns } else { turns - 3.0 };
    Vec2::new(x, (1.0 - x.abs()).copysign(2.0 - turns)).normalize()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec2,
    pub max: Vec2,
}

impl Aabb {
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
    pub const EVERYTHING: Self = Self { min: Vec2::splat(-FAR), max: Vec2::splat(FAR) };

    #[inline]
    pub fn between(first: Vec2, second: Vec2) -> Self {
        Self { min: first.min(second), max: first.max(second) }
    }

    #[inline]
    pub fn around(center: Vec2, radius: f64) -> Self {
        Self { min: center - radius, max: center + radius }
    }

    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    pub fn holds(&self, other: &Self) -> bool {
        self.union(*other) == *self
    }

    #[inline]
    pub fn center(&self) -> Vec2 {
        0.5 * (self.min + self.max)
    }

    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    #[inline]
    pub fn distance_squared(&self, point: Vec2) -> f64 {
        (self.min - point).max(point - self.max).max(Vec2::ZERO).length_squared()
    }
}

impl From<Bounds<f64>> for Aabb {
    fn from(bounds: Bounds<f64>) -> Self {
        Self { min: widen_pair(bounds.min()), max: widen_pair(bounds.max()) }
            .intersection(Self::EVERYTHING)
    }
}
