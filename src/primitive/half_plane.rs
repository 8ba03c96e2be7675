//! The half-plane.

use super::{Convex, LineHit, Margins, Wall, debug_by_accessors};
use crate::Error;
use crate::edge::Curve;
use crate::index::Proxy;
use crate::math::{Aabb, Line, Scalar, Transform, Xy, approx_by_numbers, check, wide_xy};
use crate::ray::Tag;
use core::marker::PhantomData;
use nalgebra::{Point2, Vector2};

/// Everything on one side of a line, such as endless ground.
#[derive(Clone, Copy, PartialEq)]
pub struct HalfPlane<T: Scalar = f32> {
    pub(crate) convex: Plane,
    pub(crate) scalar: PhantomData<T>,
}

impl<T: Scalar> HalfPlane<T> {
    /// The solid behind the line through `point`. The normal points out of it, and may have any
    /// length.
    ///
    /// # Errors
    /// If a number is not finite, the point is past the [limit](crate#limits), or the normal is zero.
    pub fn new(point: impl Into<[T; 2]>, normal: impl Into<[T; 2]>) -> Result<Self, Error> {
        let point = check::point("point", wide_xy(point))?;
        let normal = check::direction("normal", wide_xy(normal))?;
        Ok(Self { convex: Plane { point, normal }, scalar: PhantomData })
    }

    /// The point on the line that it was made with.
    pub fn point(&self) -> Point2<T> {
        T::narrow_point(self.convex.point)
    }

    /// The outward unit normal.
    pub fn normal(&self) -> Vector2<T> {
        T::narrow_vector(self.convex.normal)
    }
}

debug_by_accessors!(HalfPlane: point, normal);
approx_by_numbers!(HalfPlane, |plane| [
    plane.point().x,
    plane.point().y,
    plane.normal().x,
    plane.normal().y
]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub point: Xy,
    pub normal: Xy,
}

impl Convex for Plane {
    #[inline(always)]
    fn magnitude(&self) -> f64 {
        self.point.magnitude()
    }

    fn bounds(&self) -> Aabb {
        Aabb::EVERYTHING
    }

    #[inline(always)]
    fn proxy(&self) -> Proxy {
        Proxy::ENDLESS
    }

    #[inline(always)]
    fn placed(&self, transform: &Transform) -> Self {
        Self { point: transform.point(self.point), normal: transform.direction(self.normal) }
    }

    #[inline(always)]
    fn intersect_line(&self, line: &Line, margins: Margins) -> LineHit {
        let height = self.height(line.origin);
        let rate = self.normal.dot(line.direction);
        let mut ends = [(f64::NEG_INFINITY, self.normal), (f64::INFINITY, self.normal)];
        let crossing = -height / rate;
        if rate.abs() > margins.parallel {
            ends[usize::from(rate > 0.0)].0 = crossing;
        } else if height > margins.near {
            return LineHit::Miss;
        } else if height >= -margins.near {
            return LineHit::Tie;
        }
        LineHit::Through(ends)
    }

    #[inline(always)]
    fn height(&self, point: Xy) -> f64 {
        self.normal.dot(point - self.point)
    }

    #[inline(always)]
    fn as_wall(&self, _: f64) -> Option<Wall> {
        None
    }

    fn area_curves(&self, tag: Tag, _: f64, visit: &mut dyn FnMut(&Curve)) {
        visit(&Curve::endless(self.point, self.normal, tag));
    }
}
