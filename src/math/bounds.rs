//! Axis-aligned boxes.

use super::float::max;
use super::{Scalar, Xy, approx_by_numbers, check, wide_xy};
use crate::Error;
use nalgebra::{Point2, Vector2};

/// An axis-aligned box. The bounds of an endless solid are infinite.
#[doc(alias("AABB", "Aabb", "BoundingBox"))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<T: Scalar = f32> {
    min: Point2<T>,
    max: Point2<T>,
}

impl<T: Scalar> Bounds<T> {
    /// The box between two opposite corners, in either order.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the [limit](crate#limits).
    pub fn from_corners(a: impl Into<[T; 2]>, b: impl Into<[T; 2]>) -> Result<Self, Error> {
        let a = check::point("corner", wide_xy(a))?;
        let b = check::point("corner", wide_xy(b))?;
        Ok(Self { min: T::narrow_point(a.min(b)), max: T::narrow_point(a.max(b)) })
    }

    /// The corner with the smallest coordinates.
    pub fn min(&self) -> Point2<T> {
        self.min
    }

    /// The corner with the largest coordinates.
    pub fn max(&self) -> Point2<T> {
        self.max
    }

    /// The middle, unless the box is endless.
    pub fn center(&self) -> Option<Point2<T>> {
        self.is_finite().then(|| T::narrow_point(self.aabb().center()))
    }

    /// Width and height.
    pub fn size(&self) -> Vector2<T> {
        self.max - self.min
    }

    /// Whether the box ends on every side.
    pub fn is_finite(&self) -> bool {
        self.aabb().is_finite()
    }

    /// Whether a point is inside the box or on it.
    pub fn contains(&self, point: impl Into<[T; 2]>) -> bool {
        self.aabb().contains(wide_xy(point))
    }

    /// Whether two boxes overlap or touch.
    pub fn meets(&self, other: &Self) -> bool {
        self.aabb().meets(&other.aabb())
    }

    pub(crate) fn aabb(&self) -> Aabb {
        Aabb { min: wide_xy(self.min), max: wide_xy(self.max) }
    }

    /// `None` for an empty box.
    pub(crate) fn enclosing(aabb: Aabb) -> Option<Self> {
        (!aabb.is_empty()).then(|| Self::rounded_out(aabb))
    }

    pub(crate) fn rounded_out(aabb: Aabb) -> Self {
        let outward = |value: f64, sign: f64| {
            let rounded = T::narrow(value);
            let short = (value - rounded.widen()) * sign > 0.0;
            if short {
                T::narrow(value + sign * value.abs() * f64::from(f32::EPSILON))
            } else {
                rounded
            }
        };
        let corner = |at: Xy, sign: f64| Point2::new(outward(at.x, sign), outward(at.y, sign));
        Self { min: corner(aabb.min, -1.0), max: corner(aabb.max, 1.0) }
    }
}

approx_by_numbers!(Bounds, |b| [b.min.x, b.min.y, b.max.x, b.max.y]);

/// The working form of [`Bounds`], which may also be empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Xy,
    pub max: Xy,
}

impl Aabb {
    const INFINITY: Xy = Xy { x: f64::INFINITY, y: f64::INFINITY };
    const NEG_INFINITY: Xy = Xy { x: f64::NEG_INFINITY, y: f64::NEG_INFINITY };
    pub const EMPTY: Self = Self { min: Self::INFINITY, max: Self::NEG_INFINITY };
    pub const EVERYTHING: Self = Self { min: Self::NEG_INFINITY, max: Self::INFINITY };

    #[inline]
    pub fn between(a: Xy, b: Xy) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    #[inline]
    pub fn around(center: Xy, half: Xy) -> Self {
        Self { min: center - half, max: center + half }
    }

    #[inline]
    pub fn with(self, point: Xy) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Self) -> Self {
        let common = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        if common.is_empty() { Self::EMPTY } else { common }
    }

    #[inline]
    pub fn grown(self, by: f64) -> Self {
        Self { min: self.min - Xy::splat(by), max: self.max + Xy::splat(by) }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !(self.min.x <= self.max.x && self.min.y <= self.max.y)
    }

    #[inline]
    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    #[inline]
    pub fn contains(&self, point: Xy) -> bool {
        self.meets(&Self { min: point, max: point })
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub fn center(&self) -> Xy {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn half(&self) -> Xy {
        (self.max - self.min) * 0.5
    }

    /// The largest coordinate.
    #[inline]
    pub fn magnitude(&self) -> f64 {
        max(self.min.magnitude(), self.max.magnitude())
    }
}
