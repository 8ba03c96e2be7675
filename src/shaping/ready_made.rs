//! Common shapes that are not primitives.

use super::FillRule;
use crate::Error;
use crate::collide::ConvexShape;
use crate::csg::Shape;
use crate::math::float::min;
use crate::math::{Scalar, Xy, check, wide_xy, xy};
use crate::path::Path;
use crate::primitive::{Circle, Polygon};
use core::f64::consts::TAU;
use core::ops::Range;

/// The most sides of a regular polygon.
const MAX_SIDES: usize = 1 << 16;

/// Each of these fails if a size is negative, or a number is not finite or is past the [limit](crate#limits).
impl<T: Scalar> Shape<T> {
    /// An ellipse with its radii along x and y. For another accuracy, use [`Path::elliptical_arc`].
    pub fn ellipse(center: impl Into<[T; 2]>, radii: impl Into<[T; 2]>) -> Result<Self, Error> {
        let zero = T::default();
        Path::new()
            .elliptical_arc(center, radii, zero, zero..T::narrow(TAU))
            .fill(FillRule::NonZero)
    }

    /// A box with the given full width and height, and rounded corners. The radius is clamped to what fits.
    pub fn rounded_rect(
        center: impl Into<[T; 2]>,
        size: impl Into<[T; 2]>,
        radius: T,
    ) -> Result<Self, Error> {
        let center = check::point("center", wide_xy(center))?;
        let size = wide_xy(size);
        let half = xy(check::size("width", size.x)?, check::size("height", size.y)?) * 0.5;
        let radius = min(check::size("radius", radius.widen())?, min(half.x, half.y));
        let Xy { x, y } = half - Xy::splat(radius);
        let core = ConvexShape::hull(&[xy(x, y), xy(-x, y), xy(-x, -y), xy(x, -y)], radius, None);
        Self::inside(core.curves(center, radius).into_vec())
    }

    /// What lies between two radii, given in either order.
    #[doc(alias = "annulus")]
    pub fn ring(center: impl Into<[T; 2]>, inner: T, outer: T) -> Result<Self, Error> {
        let center = center.into();
        let [inner, outer] = if inner > outer { [outer, inner] } else { [inner, outer] };
        Ok(Circle::new(center, outer)? - Circle::new(center, inner)?)
    }

    /// The slice of a disc between two angles.
    #[doc(alias("pie", "cone", "wedge"))]
    pub fn sector(center: impl Into<[T; 2]>, radius: T, angles: Range<T>) -> Result<Self, Error> {
        let center = center.into();
        Path::start(center)
            .elliptical_arc(center, [radius; 2], T::default(), angles)
            .fill(FillRule::NonZero)
    }

    /// A regular polygon whose corners are a radius from its centre, the first toward +x. It has three
    /// sides or more.
    pub fn regular_polygon(
        center: impl Into<[T; 2]>,
        radius: T,
        sides: usize,
    ) -> Result<Self, Error> {
        let center = check::point("center", wide_xy(center))?;
        let radius = check::size("radius", radius.widen())?;
        if sides < 3 {
            return Err(Error::TooSmall { name: "number of sides", value: sides as f64 });
        }
        let corner = |at: usize| {
            T::narrow_point(center + Xy::from_angle(TAU * at as f64 / sides as f64) * radius)
        };
        Polygon::new((0..check::count("number of sides", sides, MAX_SIDES)?).map(corner))
            .map(Self::from)
    }
}
