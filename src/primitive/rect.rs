//! The box, at any angle.

use super::{Convex, LineHit, Margins, Wall, debug_by_accessors};
use crate::Error;
use crate::edge::Curve;
use crate::index::Proxy;
use crate::math::float::{atan2, max, min};
use crate::math::{Aabb, Line, Scalar, Transform, Xy, approx_by_numbers, check, wide_xy, xy};
use crate::ray::Tag;
use core::marker::PhantomData;
use nalgebra::{Point2, Vector2};

/// A solid box, which may be turned. With no width it is a [`Segment`](crate::Segment).
#[derive(Clone, Copy, PartialEq)]
pub struct Rect<T: Scalar = f32> {
    pub(crate) convex: Obb,
    pub(crate) scalar: PhantomData<T>,
}

impl<T: Scalar> Rect<T> {
    /// The box with a centre, a width and a height.
    ///
    /// # Errors
    /// If a number is not finite or is past the [limit](crate#limits), or a size is negative.
    pub fn new(center: impl Into<[T; 2]>, size: impl Into<[T; 2]>) -> Result<Self, Error> {
        let size = wide_xy(size);
        Self::checked(
            wide_xy(center),
            xy(check::size("width", size.x)?, check::size("height", size.y)?) * 0.5,
        )
    }

    /// The box about the origin with a width and a height.
    ///
    /// # Errors
    /// As for [`Rect::new`].
    pub fn from_size(size: impl Into<[T; 2]>) -> Result<Self, Error> {
        Self::new([T::default(); 2], size)
    }

    /// The box about the origin that reaches this far to each side.
    ///
    /// # Errors
    /// As for [`Rect::new`].
    pub fn from_half_size(half_size: impl Into<[T; 2]>) -> Result<Self, Error> {
        Self::checked(Xy::ZERO, wide_xy(half_size))
    }

    /// The box between two opposite corners, in either order.
    ///
    /// # Errors
    /// As for [`Rect::new`].
    pub fn from_corners(a: impl Into<[T; 2]>, b: impl Into<[T; 2]>) -> Result<Self, Error> {
        let bounds =
            Aabb::between(check::point("corner", wide_xy(a))?, check::point("corner", wide_xy(b))?);
        Self::checked(bounds.center(), bounds.half())
    }

    /// The same box about another centre.
    ///
    /// # Errors
    /// As for [`Rect::new`].
    pub fn with_center(self, center: impl Into<[T; 2]>) -> Result<Self, Error> {
        Ok(Self {
            convex: Obb { center: check::point("center", wide_xy(center))?, ..self.convex },
            ..self
        })
    }

    /// The same box, turned about its centre to an angle.
    ///
    /// # Errors
    /// If the angle is not finite.
    pub fn with_angle(self, angle: T) -> Result<Self, Error> {
        let axis = T::round_pair(Xy::from_angle(check::finite("angle", angle.widen())?));
        Ok(Self { convex: Obb { axis, ..self.convex }, ..self })
    }

    /// The centre.
    pub fn center(&self) -> Point2<T> {
        T::narrow_point(self.convex.center)
    }

    /// The width and the height, before turning.
    pub fn size(&self) -> Vector2<T> {
        T::narrow_vector(self.convex.half * 2.0)
    }

    /// Half the width and half the height, before turning.
    pub fn half_size(&self) -> Vector2<T> {
        T::narrow_vector(self.convex.half)
    }

    /// The angle, from −π to π.
    pub fn angle(&self) -> T {
        T::narrow(atan2(self.convex.axis.y, self.convex.axis.x))
    }

    /// The corners, winding from +x toward +y.
    pub fn corners(&self) -> [Point2<T>; 4] {
        self.convex.corners().map(T::narrow_point)
    }

    fn checked(center: Xy, half: Xy) -> Result<Self, Error> {
        let convex = Obb::checked(T::round_pair(center), Xy::X, T::round_pair(half))?;
        Ok(Self { convex, scalar: PhantomData })
    }
}

debug_by_accessors!(Rect: center, size, angle);
approx_by_numbers!(Rect, |rect| {
    let Obb { center, axis, half } = rect.convex;
    [center.x, center.y, axis.x, axis.y, half.x, half.y].map(T::narrow)
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb {
    pub center: Xy,
    /// Rounded to the caller's scalar, so only nearly a unit.
    pub axis: Xy,
    pub half: Xy,
}

impl Obb {
    pub fn checked(center: Xy, axis: Xy, half: Xy) -> Result<Self, Error> {
        let half = xy(check::size("half width", half.x)?, check::size("half height", half.y)?);
        Ok(Self { center: check::point("center", center)?, axis, half })
    }

    pub fn upright(bounds: Aabb) -> Self {
        Self { center: bounds.center(), axis: Xy::X, half: bounds.half() }
    }

    #[inline(always)]
    pub fn corners(&self) -> [Xy; 4] {
        let axis = self.axis.renormalized();
        let along = axis * self.half.x;
        let across = axis.left() * self.half.y;
        [along - across, along + across, across - along, -along - across]
            .map(|corner| self.center + corner)
    }
}

impl Convex for Obb {
    #[inline(always)]
    fn magnitude(&self) -> f64 {
        self.center.magnitude() + self.half.magnitude()
    }

    fn bounds(&self) -> Aabb {
        self.corners().into_iter().fold(Aabb::EMPTY, Aabb::with)
    }

    #[inline(always)]
    fn proxy(&self) -> Proxy {
        Proxy { center: self.center, axis: self.axis.renormalized(), half: self.half, radius: 0.0 }
    }

    #[inline(always)]
    fn placed(&self, transform: &Transform) -> Self {
        Self {
            center: transform.point(self.center),
            axis: transform.direction(self.axis),
            half: self.half * transform.scale(),
        }
    }

    /// The slab method, in the box's own frame.
    #[inline(always)]
    fn intersect_line(&self, line: &Line, margins: Margins) -> LineHit {
        let axis = self.axis.renormalized();
        let half = self.half;
        let center = (self.center - line.origin).seen_from(axis);
        let heading = line.direction.seen_from(axis);
        // The corners lie `wide ± narrow` to each side of the centre, as seen along the line.
        let beside = heading.cross(center).abs();
        let wide = (heading.y * half.x).abs();
        let narrow = (heading.x * half.y).abs();
        let gap = beside - (wide + narrow);
        if gap > margins.near {
            return LineHit::Miss;
        }
        if min(-gap, (beside - (wide - narrow).abs()).abs()) <= margins.near {
            return LineHit::Tie;
        }
        let inverse = xy(1.0 / heading.x, 1.0 / heading.y);
        let lead = xy(1f64.copysign(heading.x), 1f64.copysign(heading.y));
        let slabs = |sign: f64| {
            xy(
                (center.x + sign * lead.x * half.x) * inverse.x,
                (center.y + sign * lead.y * half.y) * inverse.y,
            )
        };
        let near = slabs(-1.0);
        let far = slabs(1.0);
        let sides = [axis * lead.x, axis.left() * lead.y];
        LineHit::Through([
            (max(near.x, near.y), -sides[usize::from(near.y > near.x)]),
            (min(far.x, far.y), sides[usize::from(far.y < far.x)]),
        ])
    }

    #[inline(always)]
    fn height(&self, point: Xy) -> f64 {
        let out = (point - self.center).seen_from(self.axis.renormalized()).abs() - self.half;
        out.max(Xy::ZERO).length() + min(max(out.x, out.y), 0.0)
    }

    #[inline(always)]
    fn as_wall(&self, tol: f64) -> Option<Wall> {
        (min(self.half.x, self.half.y) <= tol).then(|| {
            let axis = self.axis.renormalized();
            let half = if self.half.x >= self.half.y {
                axis * self.half.x
            } else {
                axis.left() * self.half.y
            };
            Wall { a: self.center - half, b: self.center + half }
        })
    }

    #[inline(always)]
    fn area_curves(&self, tag: Tag, _: f64, visit: &mut dyn FnMut(&Curve)) {
        let corners = self.corners();
        let mut normal = self.axis.renormalized();
        for side in 0..4 {
            visit(&Curve::facing(corners[side], corners[(side + 1) % 4], normal, tag));
            normal = normal.left();
        }
    }
}
