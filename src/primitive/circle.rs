//! The circle.

use super::{Convex, LineHit, Margins, Wall, debug_by_accessors};
use crate::Error;
use crate::edge::Curve;
use crate::index::Proxy;
use crate::math::float::half_chord;
use crate::math::tolerance::{MARGIN, MIN_MAGNITUDE};
use crate::math::{
    Aabb, Line, NEARLY_UNIT, Scalar, Transform, Xy, approx_by_numbers, check, wide_xy,
};
use crate::ray::{Ray64, Tag};
use core::marker::PhantomData;
use nalgebra::Point2;

/// A solid circle. With radius zero it is a point, which blocks as a [`Segment`](crate::Segment) does.
#[derive(Clone, Copy, PartialEq)]
pub struct Circle<T: Scalar = f32> {
    pub(crate) convex: Disc,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Circle<T> {
    /// The circle with a centre and a radius.
    ///
    /// # Errors
    /// If a number is not finite or is past the [limit](crate#limits), or the radius is negative.
    pub fn new(center: impl Into<[T; 2]>, radius: T) -> Result<Self, Error> {
        Ok(Self { convex: Disc::checked(wide_xy(center), radius.widen())?, scalar: PhantomData })
    }

    /// The circle about the origin, as a [`Mover`](crate::Mover) or a body wants it.
    ///
    /// # Errors
    /// As for [`Circle::new`].
    pub fn from_radius(radius: T) -> Result<Self, Error> {
        Self::new([T::default(); 2], radius)
    }

    /// The centre.
    pub fn center(&self) -> Point2<T> {
        T::narrow_point(self.convex.center)
    }

    /// The radius.
    pub fn radius(&self) -> T {
        T::narrow(self.convex.radius)
    }
}

debug_by_accessors!(Circle: center, radius);
approx_by_numbers!(Circle, |circle| [circle.center().x, circle.center().y, circle.radius()]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Disc {
    pub center: Xy,
    pub radius: f64,
}

impl Disc {
    pub fn checked(center: Xy, radius: f64) -> Result<Self, Error> {
        Ok(Self { center: check::point("center", center)?, radius: check::size("radius", radius)? })
    }

    /// The distance and normal where a line that meets the circle enters (`sign` −1) or leaves (+1).
    ///
    /// Works from the closest approach. The textbook discriminant cancels for a distant circle.
    #[inline(always)]
    pub fn crossing(&self, line: &Line, sign: f64) -> (f64, Xy) {
        let beside = line.beside(self.center);
        let half = sign * half_chord(self.radius, beside);
        let normal = (line.direction * half - line.direction.left() * beside) * (1.0 / self.radius);
        (line.along(self.center) + half, normal)
    }
}

impl Convex for Disc {
    #[inline(always)]
    fn magnitude(&self) -> f64 {
        self.center.magnitude() + self.radius
    }

    fn bounds(&self) -> Aabb {
        Aabb::around(self.center, Xy::splat(self.radius))
    }

    #[inline(always)]
    fn proxy(&self) -> Proxy {
        Proxy::disc(self.center, self.radius)
    }

    #[inline(always)]
    fn placed(&self, transform: &Transform) -> Self {
        Self { center: transform.point(self.center), radius: self.radius * transform.scale() }
    }

    #[inline(always)]
    fn intersect_line(&self, line: &Line, margins: Margins) -> LineHit {
        let gap = line.beside(self.center).abs() - self.radius;
        if gap > margins.near {
            LineHit::Miss
        } else if gap >= -margins.near {
            LineHit::Tie
        } else {
            LineHit::Through([self.crossing(line, -1.0), self.crossing(line, 1.0)])
        }
    }

    #[inline(always)]
    fn is_clear_of(&self, rough: &Line, ray: &Ray64) -> bool {
        // The sum of the magnitudes bounds their maximum, and has lower latency.
        let margin = (MARGIN * ray.rel_tol) * (ray.magnitude + (self.magnitude() + MIN_MAGNITUDE));
        rough.beside(self.center).abs() > self.radius * (1.0 + NEARLY_UNIT) + margin
    }

    #[inline(always)]
    fn height(&self, point: Xy) -> f64 {
        (point - self.center).length() - self.radius
    }

    #[inline(always)]
    fn as_wall(&self, tol: f64) -> Option<Wall> {
        (self.radius <= tol).then_some(Wall { a: self.center, b: self.center })
    }

    #[inline(always)]
    fn area_curves(&self, tag: Tag, _: f64, visit: &mut dyn FnMut(&Curve)) {
        visit(&Curve::circle(self.center, self.radius, tag));
    }
}
