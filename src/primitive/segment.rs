//! The segment: a wall without thickness.

use super::{Convex, LineHit, Margins, debug_by_accessors};
use crate::Error;
use crate::edge::Curve;
use crate::index::Proxy;
use crate::math::float::{clamp, max, min};
use crate::math::{Aabb, Line, Scalar, Transform, Xy, approx_by_numbers, check, wide_xy};
use crate::ray::Tag;
use core::marker::PhantomData;
use nalgebra::Point2;

/// A wall without thickness, which stops things from both sides.
///
/// It survives a union, and intersections and differences clip it. Subtracting it removes nothing.
///
/// ```
/// use carve2d::prelude::*;
///
/// let fence = Segment::new([0.0, -5.0], [0.0, 5.0])?;
/// let pond = Circle::new([0.0, 0.0], 1.0)?;
/// let (broken, whole): (Shape, Shape) = (fence - pond, pond - fence);
/// assert!(broken.is_clear([-3.0, 0.0], [3.0, 0.0]));
/// assert!(!broken.is_clear([-3.0, 2.0], [3.0, 2.0]));
/// assert_eq!(whole.spans(Ray::new([-3.0, 0.0], [1.0, 0.0])).len(), 1);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Segment<T: Scalar = f32> {
    pub(crate) convex: Wall,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Segment<T> {
    /// The segment between two points, which may be the same.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the [limit](crate#limits).
    pub fn new(a: impl Into<[T; 2]>, b: impl Into<[T; 2]>) -> Result<Self, Error> {
        Ok(Self { convex: Wall::checked(wide_xy(a), wide_xy(b))?, scalar: PhantomData })
    }

    /// The two ends.
    pub fn ends(&self) -> [Point2<T>; 2] {
        [self.convex.a, self.convex.b].map(T::narrow_point)
    }
}

debug_by_accessors!(Segment: ends);
approx_by_numbers!(Segment, |segment| {
    let [a, b] = segment.ends();
    [a.x, a.y, b.x, b.y]
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    pub a: Xy,
    pub b: Xy,
}

impl Wall {
    pub fn checked(a: Xy, b: Xy) -> Result<Self, Error> {
        Ok(Self { a: check::point("end a", a)?, b: check::point("end b", b)? })
    }
}

impl Convex for Wall {
    #[inline(always)]
    fn magnitude(&self) -> f64 {
        self.a.abs().max(self.b.abs()).magnitude()
    }

    fn bounds(&self) -> Aabb {
        Aabb::between(self.a, self.b)
    }

    #[inline(always)]
    fn proxy(&self) -> Proxy {
        Proxy::capsule(self.a, self.b, 0.0)
    }

    #[inline(always)]
    fn placed(&self, transform: &Transform) -> Self {
        Self { a: transform.point(self.a), b: transform.point(self.b) }
    }

    #[inline(always)]
    fn intersect_line(&self, line: &Line, margins: Margins) -> LineHit {
        let a = line.beside(self.a);
        let b = line.beside(self.b);
        let gap = max(min(a, b), -max(a, b));
        if gap > margins.near {
            return LineHit::Miss;
        }
        if gap >= -margins.near {
            return LineHit::Tie;
        }
        let span = self.b - self.a;
        let distance = line.along(self.a) + line.direction.dot(span) * (a / (a - b));
        let normal = span.right() * (1.0 / span.length()).copysign(a);
        LineHit::Through([(distance, normal), (distance, -normal)])
    }

    #[inline(always)]
    fn height(&self, point: Xy) -> f64 {
        let span = self.b - self.a;
        let away = point - self.a;
        (away - span * clamp(away.dot(span) / span.length_squared(), 0.0, 1.0)).length()
    }

    #[inline(always)]
    fn as_wall(&self, _: f64) -> Option<Wall> {
        Some(*self)
    }

    #[inline(always)]
    fn area_curves(&self, _: Tag, _: f64, _: &mut dyn FnMut(&Curve)) {}
}
