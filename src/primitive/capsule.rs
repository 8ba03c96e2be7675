//! The capsule: a segment grown by a radius.

use super::{Convex, Disc, LineHit, Margins, Wall, debug_by_accessors};
use crate::Error;
use crate::edge::{Curve, Kind};
use crate::index::Proxy;
use crate::math::float::{max, min};
use crate::math::{Aabb, Line, Scalar, Transform, Xy, approx_by_numbers, check, wide_xy};
use crate::ray::Tag;
use core::marker::PhantomData;
use nalgebra::Point2;

/// All points within a radius of a segment.
#[derive(Clone, Copy, PartialEq)]
pub struct Capsule<T: Scalar = f32> {
    pub(crate) convex: Capsule64,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Capsule<T> {
    /// The capsule whose round ends are centred on `a` and `b`.
    ///
    /// # Errors
    /// If a number is not finite or is past the [limit](crate#limits), or the radius is negative.
    pub fn new(a: impl Into<[T; 2]>, b: impl Into<[T; 2]>, radius: T) -> Result<Self, Error> {
        Ok(Self {
            convex: Capsule64::checked(wide_xy(a), wide_xy(b), radius.widen())?,
            scalar: PhantomData,
        })
    }

    /// The centres of the two round ends.
    pub fn ends(&self) -> [Point2<T>; 2] {
        [self.convex.spine.a, self.convex.spine.b].map(T::narrow_point)
    }

    /// The radius.
    pub fn radius(&self) -> T {
        T::narrow(self.convex.radius)
    }
}

debug_by_accessors!(Capsule: ends, radius);
approx_by_numbers!(Capsule, |capsule| {
    let [a, b] = capsule.ends();
    [a.x, a.y, b.x, b.y, capsule.radius()]
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule64 {
    pub spine: Wall,
    pub radius: f64,
}

impl Capsule64 {
    pub fn checked(a: Xy, b: Xy, radius: f64) -> Result<Self, Error> {
        Ok(Self { spine: Wall::checked(a, b)?, radius: check::size("radius", radius)? })
    }
}

impl Convex for Capsule64 {
    #[inline(always)]
    fn magnitude(&self) -> f64 {
        self.spine.magnitude() + self.radius
    }

    fn bounds(&self) -> Aabb {
        self.spine.bounds().grown(self.radius)
    }

    #[inline(always)]
    fn proxy(&self) -> Proxy {
        self.spine.proxy().grown(self.radius)
    }

    #[inline(always)]
    fn placed(&self, transform: &Transform) -> Self {
        Self { spine: self.spine.placed(transform), radius: self.radius * transform.scale() }
    }

    #[inline(always)]
    fn intersect_line(&self, line: &Line, margins: Margins) -> LineHit {
        let Self { spine: Wall { a, b }, radius } = *self;
        let from = line.beside(a);
        let to = line.beside(b);
        let gap = max(min(from, to), -max(from, to)) - radius;
        if gap > margins.near {
            return LineHit::Miss;
        }
        if gap >= -margins.near {
            return LineHit::Tie;
        }
        // The line meets the straight side that faces it, unless it passes that side's end.
        let axis = (b - a).unit_or(Xy::X);
        let half = (b - a) * 0.5;
        let start = (line.origin - (a + half)).seen_from(axis);
        let heading = line.direction.seen_from(axis);
        LineHit::Through([-1.0, 1.0].map(|sign: f64| {
            let side = sign * 1f64.copysign(heading.y);
            let distance = (side * radius - start.y) / heading.y;
            let along = start.x + distance * heading.x;
            if along.abs() <= axis.dot(half) {
                (distance, axis.left() * side)
            } else {
                Disc { center: if along > 0.0 { b } else { a }, radius }.crossing(line, sign)
            }
        }))
    }

    fn height(&self, point: Xy) -> f64 {
        self.spine.height(point) - self.radius
    }

    #[inline(always)]
    fn as_wall(&self, tol: f64) -> Option<Wall> {
        (self.radius <= tol).then_some(self.spine)
    }

    fn area_curves(&self, tag: Tag, tol: f64, visit: &mut dyn FnMut(&Curve)) {
        let Self { spine: Wall { a, b }, radius } = *self;
        if a.is_within(tol, b) {
            return visit(&Curve::circle(a, radius, tag));
        }
        let right = (b - a).right().unit_or(Xy::X);
        for (from, to, normal) in [(a, b, right), (b, a, -right)] {
            let out = normal * radius;
            visit(&Curve::facing(from + out, to + out, normal, tag));
            visit(&Curve {
                a: to + out,
                b: to - out,
                center_or_normal: to,
                radius_or_offset: radius,
                kind: Kind::MinorArc,
                tag,
            });
        }
    }
}
