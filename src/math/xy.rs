//! The working vector and line.
//!
//! nalgebra's types are the public ones. Inside, a plain pair of `f64` keeps the order of every
//! operation fixed, and stays fast when a game builds its dependencies with debug assertions.

use super::float::{max, min, pick, sincos, sqrt};
use super::tolerance::{FAR, MAX_COORDINATE, REL_TOL_F32};
use core::cmp::Ordering;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

/// A unit vector rounded to `f32` a few times has a squared length this near 1. Two terms of a series then
/// renormalise it to the last bit.
pub(crate) const NEARLY_UNIT: f64 = 4.2 * REL_TOL_F32;

/// A point or a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Xy {
    pub x: f64,
    pub y: f64,
}

#[inline(always)]
pub(crate) const fn xy(x: f64, y: f64) -> Xy {
    Xy { x, y }
}

impl Xy {
    pub const ZERO: Self = xy(0.0, 0.0);
    pub const X: Self = xy(1.0, 0.0);
    /// A unit direction at no round angle or simple slope, so that edges in a game are unlikely to be parallel to it.
    pub const ASKEW: Self = xy(0.932_274_924_674_868_9, 0.361_750_556_077_620_1);

    #[inline(always)]
    pub fn splat(value: f64) -> Self {
        xy(value, value)
    }

    /// See [`pick`].
    #[inline(always)]
    pub fn pick(is_first: bool, first: Self, second: Self) -> Self {
        xy(pick(is_first, first.x, second.x), pick(is_first, first.y, second.y))
    }

    pub fn from_angle(angle: f64) -> Self {
        let (sin, cos) = sincos(angle);
        xy(cos, sin)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The dot product of two unit vectors. Where that is zero, `direction` counts as turned a hair to the right
    /// (a symbolic perturbation), so that every test puts it on the same side of a line that is parallel to it.
    #[inline(always)]
    pub fn perturbed_dot(self, direction: Self) -> f64 {
        const HAIR: f64 = f64::EPSILON * f64::EPSILON;
        let dot = self.dot(direction);
        if dot == 0.0 { HAIR * self.dot(direction.right()) } else { dot }
    }

    /// Positive when `other` is to the left. Left and right are as seen with y up.
    #[inline(always)]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn left(self) -> Self {
        xy(-self.y, self.x)
    }

    #[inline(always)]
    pub fn right(self) -> Self {
        xy(self.y, -self.x)
    }

    /// Turned by the angle of the unit vector `rotation`.
    #[inline(always)]
    pub fn turned(self, rotation: Self) -> Self {
        xy(self.x * rotation.x - self.y * rotation.y, self.x * rotation.y + self.y * rotation.x)
    }

    /// In the frame whose x axis is the unit vector `axis`.
    #[inline(always)]
    pub fn seen_from(self, axis: Self) -> Self {
        xy(axis.dot(self), axis.cross(self))
    }

    /// `v − (1 + e)(v·n)n`, applied only while approaching.
    #[inline(always)]
    pub fn pushed_back(self, normal: Self, restitution: f64) -> Self {
        let rate = self.dot(normal);
        if rate < 0.0 { self - normal * ((1.0 + restitution) * rate) } else { self }
    }

    #[inline(always)]
    pub fn length_squared(self) -> f64 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> f64 {
        sqrt(self.length_squared())
    }

    #[inline(always)]
    pub fn is_within(self, distance: f64, of: Self) -> bool {
        (self - of).length_squared() <= distance * distance
    }

    /// The direction of a vector of any finite length but zero.
    #[inline(always)]
    pub fn unit(self) -> Option<Self> {
        let squared = self.length_squared();
        if squared > 1e-280 && squared < 1e280 {
            Some(self / sqrt(squared))
        } else {
            self.extreme_unit()
        }
    }

    #[cold]
    fn extreme_unit(self) -> Option<Self> {
        let scaled = self / self.magnitude();
        scaled.is_finite().then(|| scaled / scaled.length())
    }

    #[inline(always)]
    pub fn unit_or(self, fallback: Self) -> Self {
        self.unit().unwrap_or(fallback)
    }

    /// Restores a unit vector that was rounded to `f32`, by the series of `1 / sqrt(1 + e)`.
    #[inline(always)]
    pub fn renormalized(self) -> Self {
        let excess = self.length_squared() - 1.0;
        self * (1.0 - excess * (0.5 - 0.375 * excess))
    }

    /// Whether [`Self::renormalized`] is exact for this vector.
    #[inline(always)]
    pub fn is_nearly_unit(self) -> bool {
        (self.length_squared() - 1.0).abs() < NEARLY_UNIT
    }

    /// Grows with the angle from +x, from 0 up to 4, by 1 for each quarter turn.
    #[inline(always)]
    pub fn quarter_turns(self) -> f64 {
        let sum = self.x.abs() + self.y.abs();
        let share = if sum > 0.0 { self.x / sum } else { 1.0 };
        if self.y >= 0.0 { 1.0 - share } else { 3.0 + share }
    }

    /// The unit vector with the given [`Self::quarter_turns`].
    pub fn from_quarter_turns(turns: f64) -> Self {
        let x = if turns <= 2.0 { 1.0 - turns } else { turns - 3.0 };
        xy(x, (1.0 - x.abs()).copysign(2.0 - turns)).unit_or(Self::X)
    }

    /// The half extents of the axis-aligned box round a box with these half extents and that axis.
    #[inline(always)]
    pub fn rotated_extents(self, axis: Self) -> Self {
        let Self { x: cos, y: sin } = axis.abs();
        xy(cos * self.x + sin * self.y, sin * self.x + cos * self.y)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        xy(self.x.abs(), self.y.abs())
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        xy(min(self.x, other.x), min(self.y, other.y))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        xy(max(self.x, other.x), max(self.y, other.y))
    }

    /// The larger coordinate, without its sign.
    #[inline(always)]
    pub fn magnitude(self) -> f64 {
        max(self.x.abs(), self.y.abs())
    }

    #[inline(always)]
    pub fn is_finite(self) -> bool {
        self.x.is_finite() & self.y.is_finite()
    }

    /// False for NaN too.
    #[inline(always)]
    pub fn is_in_range(self) -> bool {
        (self.x.abs() <= MAX_COORDINATE) & (self.y.abs() <= MAX_COORDINATE)
    }

    /// Whether this is where an endless edge was cut off.
    #[inline(always)]
    pub fn is_far(self) -> bool {
        self.magnitude() > 0.25 * FAR
    }

    /// A total order that agrees with `==`.
    #[inline]
    pub fn order(self, other: Self) -> Ordering {
        let by = |a: f64, b: f64| (a + 0.0).total_cmp(&(b + 0.0));
        by(self.x, other.x).then_with(|| by(self.y, other.y))
    }

    pub fn to_array(self) -> [f64; 2] {
        [self.x, self.y]
    }
}

impl Add for Xy {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        xy(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Xy {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Xy {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        xy(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Xy {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        xy(-self.x, -self.y)
    }
}

impl Mul<f64> for Xy {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        xy(self.x * factor, self.y * factor)
    }
}

impl Div<f64> for Xy {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: f64) -> Self {
        xy(self.x / divisor, self.y / divisor)
    }
}

/// A line with an origin and a unit direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub origin: Xy,
    pub direction: Xy,
}

impl Line {
    #[inline(always)]
    pub fn at(&self, distance: f64) -> Xy {
        self.origin + self.direction * distance
    }

    /// How far along the line a point is.
    #[inline(always)]
    pub fn along(&self, point: Xy) -> f64 {
        self.direction.dot(point - self.origin)
    }

    /// How far to the left a point is. The edges at a vertex all ask this one expression, so
    /// they agree on its side and no line slips between them.
    #[inline(always)]
    pub fn beside(&self, point: Xy) -> f64 {
        self.direction.cross(point - self.origin)
    }
}
