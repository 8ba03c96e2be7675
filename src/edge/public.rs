//! The public face of a curve.

use super::Curve;
use crate::math::{Scalar, approx_by_numbers, wide_xy};
use crate::ray::Tag;
use alloc::vec::Vec;
use core::{fmt, marker::PhantomData};
use nalgebra::{Point2, Vector2};

/// A piece of a boundary: a segment or a true arc.
///
/// From its start to its end, the solid is on the side that +y is on when heading along +x:
/// the left with y up, and the right with y down.
#[derive(Clone, Copy, PartialEq)]
pub struct Edge<T: Scalar = f32> {
    pub(crate) curve: Curve,
    scalar: PhantomData<T>,
}

/// The circle and the angle of an [`Edge`] that is an arc.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArcInfo<T: Scalar = f32> {
    /// The centre of the circle.
    pub center: Point2<T>,
    /// The radius of the circle.
    pub radius: T,
    /// The angle from the start to the end, up to ±2π. It is positive from +x toward +y, which is
    /// when the solid is inside the circle.
    pub angle: T,
}

impl<T: Scalar> Edge<T> {
    /// Where the edge starts. In a loop, this is exactly where the one before it ends.
    pub fn start(&self) -> Point2<T> {
        T::narrow_point(self.curve.a)
    }

    /// Where the edge ends. A whole circle ends where it starts.
    pub fn end(&self) -> Point2<T> {
        T::narrow_point(self.curve.b)
    }

    /// The circle that the edge follows, if it is an arc.
    pub fn arc(&self) -> Option<ArcInfo<T>> {
        let curve = &self.curve;
        curve.is_arc().then(|| ArcInfo {
            center: T::narrow_point(curve.center()),
            radius: T::narrow(curve.radius()),
            angle: T::narrow(curve.sweep().copysign(curve.signed_radius())),
        })
    }

    /// Whether the edge is a straight line.
    pub fn is_straight(&self) -> bool {
        !self.curve.is_arc()
    }

    /// Whether the edge runs off to infinity. Such an end is reported 10¹⁸ away, so place the
    /// edge by [`nearest_point`](Self::nearest_point) and [`normal_at`](Self::normal_at).
    pub fn is_endless(&self) -> bool {
        self.curve.is_endless()
    }

    /// The length along the edge.
    pub fn length(&self) -> T {
        T::narrow(self.curve.length())
    }

    /// The tag of the piece or the cutter that made the edge.
    pub fn tag(&self) -> Tag {
        self.curve.tag
    }

    /// The point of the edge that is nearest to `point`.
    pub fn nearest_point(&self, point: impl Into<[T; 2]>) -> Point2<T> {
        T::narrow_point(self.curve.closest(self.usable(point)))
    }

    /// The outward unit normal where the edge is nearest to `point`.
    pub fn normal_at(&self, point: impl Into<[T; 2]>) -> Vector2<T> {
        T::narrow_vector(self.curve.normal_at(self.curve.closest(self.usable(point))))
    }

    /// Points from the start to the end whose chords stay within `accuracy` of the edge. An arc gets at most
    /// 4,096 chords, and exactly that many unless `accuracy` is above zero. In `f32`, 4,096 chords are within
    /// the tolerance.
    pub fn polyline(&self, accuracy: T) -> Vec<Point2<T>> {
        self.curve.flattened(accuracy.widen()).chain([self.curve.b]).map(T::narrow_point).collect()
    }

    fn usable(&self, point: impl Into<[T; 2]>) -> crate::math::Xy {
        Some(wide_xy(point)).filter(|point| point.is_in_range()).unwrap_or(self.curve.midpoint())
    }

    pub(crate) fn wrap(curve: Curve) -> Self {
        Self { curve, scalar: PhantomData }
    }
}

impl<T: Scalar> fmt::Debug for Edge<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edge")
            .field("start", &self.start())
            .field("end", &self.end())
            .field("arc", &self.arc())
            .field("tag", &self.tag())
            .finish()
    }
}

approx_by_numbers!(
    Edge,
    |edge| {
        let Curve { a, b, center_or_normal, radius_or_offset, .. } = edge.curve;
        [a.x, a.y, b.x, b.y, center_or_normal.x, center_or_normal.y, radius_or_offset]
            .map(T::narrow)
    },
    |a, b| (a.is_straight(), a.tag()) == (b.is_straight(), b.tag())
);
