//! Rays, and the records of what they meet.

mod hit;
mod ray64;
mod span;

pub(crate) use hit::{Arrival, Surface};
pub use hit::{BodyId, BodyKey, Hit, Tag};
pub(crate) use ray64::{Place, Ray64};
pub use span::{Span, Spans};
pub(crate) use span::{Span64, SpanList};

use crate::math::float::clamp;
use crate::math::tolerance::FAR;
use crate::math::{Scalar, Xy, approx_by_numbers, wide_xy};
use core::{fmt, marker::PhantomData};
use nalgebra::{Point2, Vector2};

/// A start, a direction and a reach. Distances along it are in world units.
///
/// Making a ray never fails. One made from NaN or infinity meets nothing, and one with no
/// direction has no length.
///
/// ```
/// use carve2d::prelude::*;
///
/// let wall: Segment = Segment::new([5.0, -1.0], [5.0, 1.0])?;
/// let hit = wall.cast(Ray::new([0.0, 0.0], [100.0, 0.0])).unwrap();
/// assert_eq!(hit.distance, 5.0);
///
/// // The far end counts, and a start on the surface does not.
/// assert!(wall.cast(Ray::between([0.0, 0.0], [5.0, 0.0])).is_some());
/// assert!(wall.cast(Ray::between([5.0, 0.0], [9.0, 0.0])).is_none());
/// assert!(wall.cast(Ray::new([f32::NAN, 0.0], [1.0, 0.0])).is_none());
/// # Ok::<(), carve2d::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Ray<T: Scalar = f32> {
    pub(crate) wide: Ray64,
    /// The direction before exact normalisation. It is available sooner, for early rejection.
    pub(crate) rough_direction: Xy,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Ray<T> {
    /// An endless ray. The direction may have any length.
    #[inline(always)]
    pub fn new(origin: impl Into<[T; 2]>, direction: impl Into<[T; 2]>) -> Self {
        let origin = wide_xy(origin);
        let direction = wide_xy(direction);
        let (wide, rough_direction) = Ray64::with_rough_direction(origin, direction, T::REL_TOL);
        Self { wide, rough_direction, scalar: PhantomData }
    }

    /// The ray from one point that ends at another, such as one step of a bullet.
    #[inline]
    pub fn between(from: impl Into<[T; 2]>, to: impl Into<[T; 2]>) -> Self {
        Self::wrap(Ray64::between(wide_xy(from), wide_xy(to), T::REL_TOL))
    }

    /// The same ray, ending after `length` if it did not end sooner. With a negative or NaN
    /// length it meets nothing.
    #[must_use]
    #[inline]
    pub fn within(mut self, length: T) -> Self {
        self.wide.shorten(length.widen());
        self
    }

    /// The same ray, but if it starts inside a solid it hits at 0, facing back along itself,
    /// and not at the exit. Bullets want this.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let rock: Circle = Circle::new([0.0, 0.0], 2.0)?;
    /// let ray = Ray::new([1.0, 0.0], [1.0, 0.0]);
    /// let exit = rock.cast(ray).unwrap();
    /// let stuck = rock.cast(ray.stop_inside()).unwrap();
    /// assert_eq!((exit.distance, exit.inside), (1.0, true));
    /// assert_eq!((stuck.distance, stuck.inside), (0.0, true));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[must_use]
    #[inline]
    pub fn stop_inside(mut self) -> Self {
        self.wide.stops_inside = true;
        self
    }

    /// Where the ray starts.
    pub fn origin(&self) -> Point2<T> {
        T::narrow_point(self.wide.line.origin)
    }

    /// The unit direction. It is +x for a ray that was given none.
    pub fn direction(&self) -> Vector2<T> {
        T::narrow_vector(self.wide.line.direction)
    }

    /// How far the ray reaches, which may be infinite.
    pub fn length(&self) -> T {
        T::narrow(if self.wide.is_valid() { self.wide.length } else { 0.0 })
    }

    /// The point at a distance along the ray. An infinite distance gives a point 10¹⁸ away, and NaN
    /// gives the origin.
    pub fn at(&self, distance: T) -> Point2<T> {
        let distance = if distance.widen().is_nan() { 0.0 } else { distance.widen() };
        T::narrow_point(self.wide.line.at(clamp(distance, -FAR, FAR)))
    }

    #[inline(always)]
    pub(crate) fn wrap(wide: Ray64) -> Self {
        Self { wide, rough_direction: wide.line.direction, scalar: PhantomData }
    }
}

impl<T: Scalar> PartialEq for Ray<T> {
    fn eq(&self, other: &Self) -> bool {
        self.wide == other.wide
    }
}

impl<T: Scalar> fmt::Debug for Ray<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Ray")
            .field("origin", &self.origin())
            .field("direction", &self.direction())
            .field("length", &self.length())
            .finish_non_exhaustive()
    }
}

approx_by_numbers!(Ray, |ray| {
    let origin = ray.origin();
    let direction = ray.direction();
    [origin.x, origin.y, direction.x, direction.y, ray.length()]
});
