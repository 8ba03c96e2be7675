//! The rays that go on from a hit.

use crate::math::float::{max, min, sqrt};
use crate::math::tolerance::{DISTINCT, noise};
use crate::math::{Scalar, Xy, wide_xy};
use crate::ray::{Arrival, Hit, Ray, Ray64};

/// A leg shorter than this many times the `f64` rounding noise cannot show which side of a wall it is on.
const SHORT_RAY: f64 = DISTINCT / 2.0;

/// The least distance, in tolerances, to the anchor of a ray that has passed through a surface. The anchor
/// lies 1/64 of that beyond the surface, which clears every coincident surface.
const ANCHOR_REACH: f64 = DISTINCT;

/// None of these rays meets the same surface again without moving, and none needs a nudge. In a
/// corner, one may hit the other side at distance 0.
///
/// Each is endless, and does not [stop inside](Ray::stop_inside). It starts at the hit's true place,
/// whatever is written to `position`, but it follows a changed `normal`, as for a rough surface.
impl<T: Scalar, B> Hit<B, T> {
    /// The ray that a mirror sends on.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let room: Shape = Rect::from_size([2.0, 2.0])?.complement();
    /// let first = room.cast(Ray::new([0.0, 0.0], [1.0, 1.0])).unwrap();
    /// let second = room.cast(first.reflected()).unwrap();
    /// assert_eq!(second.distance, 0.0);
    /// assert_eq!(room.cast(second.reflected()).unwrap().position.to::<[f32; 2]>(), [-1.0, -1.0]);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn reflected(&self) -> Ray<T> {
        Ray::wrap(self.incidence().reflected())
    }

    /// The ray that goes straight on through the surface, and through any other that lies on it.
    pub fn passed(&self) -> Ray<T> {
        Ray::wrap(self.incidence().through(self.arrival.line.direction))
    }

    /// The ray that is bent by Snell's law, in going from one refractive index into another.
    /// `None` under total internal reflection, or if an index is not a positive number.
    pub fn refracted(&self, from_index: T, into_index: T) -> Option<Ray<T>> {
        self.incidence().refracted(from_index.widen(), into_index.widen()).map(Ray::wrap)
    }

    /// The share of unpolarised light that is reflected, by Fresnel's equations. It is 1 whenever
    /// [`refracted`](Self::refracted) gives `None`.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let hit = Circle::new([5.0, 0.0], 1.0)?.cast(Ray::new([0.0, 0.0], [1.0, 0.0])).unwrap();
    /// approx::assert_relative_eq!(hit.reflectance(1.0, 1.5), 0.04);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn reflectance(&self, from_index: T, into_index: T) -> T {
        T::narrow(self.incidence().reflectance(from_index.widen(), into_index.widen()))
    }

    pub(super) fn incidence(&self) -> Incidence<'_> {
        Incidence::new(&self.arrival, wide_xy(self.normal), self.inside, T::REL_TOL)
    }
}

pub(super) struct Incidence<'a> {
    pub arrival: &'a Arrival,
    /// The normal on the side that the ray came from.
    pub facing: Xy,
    rel_tol: f64,
}

impl<'a> Incidence<'a> {
    fn new(arrival: &'a Arrival, normal: Xy, inside: bool, rel_tol: f64) -> Self {
        let normal = normal.unit_or(-arrival.line.direction);
        let rate = normal.dot(arrival.line.direction);
        let is_behind = if rate.abs() > rel_tol { rate > 0.0 } else { inside };
        Self { arrival, facing: if is_behind { -normal } else { normal }, rel_tol }
    }

    /// The offset from the hit to a point on the ray's side of every surface here: the middle of the ray's
    /// last leg that was long enough to show its side.
    fn anchor(&self) -> Xy {
        let Arrival { line, distance, aside, anchor, tol } = *self.arrival;
        let noise = noise(tol, self.rel_tol);
        let before = anchor.unit_or(Xy::ZERO);
        // A leg that ran along a wall is on the side of it that the last anchor was on.
        let middle =
            line.direction * (-0.5 * distance) + before * min(8.0 * noise, distance / 64.0);
        let anchor =
            if distance > SHORT_RAY * noise { middle } else { anchor - line.direction * distance }
                - line.direction.left() * aside;
        // Despite rounding, keep the anchor on the side of this surface that the ray came from.
        anchor + self.facing * max(noise - anchor.dot(self.facing), 0.0)
    }

    fn onward(&self, direction: Xy, anchor: Xy) -> Ray64 {
        let ray = Ray64::new(self.arrival.position(), direction, self.rel_tol);
        Ray64 { anchor, ..ray }
    }

    fn reflected(&self) -> Ray64 {
        self.onward(self.arrival.line.direction.pushed_back(self.facing, 1.0), self.anchor())
    }

    /// Moves the anchor to just beyond this surface, keeping it on the same side of any other.
    fn through(&self, direction: Xy) -> Ray64 {
        let side = self.anchor().unit_or(self.facing);
        let length = max(self.anchor().length(), ANCHOR_REACH * self.arrival.tol);
        let along = side - self.facing * side.dot(self.facing);
        self.onward(direction, (along - self.facing / 64.0) * length)
    }

    /// The ratio of the indices, and the cosines of the angles in and out.
    fn angles(&self, from: f64, into: f64) -> Option<(f64, f64, f64)> {
        let ratio = from / into;
        let direction = self.arrival.line.direction;
        // Rounding can put a cosine past 1, and its product with a huge ratio could then overflow.
        let cos_in = min(direction.dot(self.facing).abs(), 1.0);
        let sin_out = ratio * direction.cross(self.facing);
        let is_usable = from > 0.0 && ratio > 0.0 && ratio.is_finite();
        (is_usable && sin_out.abs() < 1.0)
            .then(|| (ratio, cos_in, sqrt((1.0 - sin_out) * (1.0 + sin_out))))
    }

    fn refracted(&self, from: f64, into: f64) -> Option<Ray64> {
        let (ratio, _, cos_out) = self.angles(from, into)?;
        let tangent = self.facing.left();
        Some(self.through(
            tangent * (ratio * tangent.dot(self.arrival.line.direction)) - self.facing * cos_out,
        ))
    }

    fn reflectance(&self, from: f64, into: f64) -> f64 {
        let Some((ratio, cos_in, cos_out)) = self.angles(from, into) else { return 1.0 };
        let amplitude = |a: f64, b: f64| if a + b > 0.0 { (a - b) / (a + b) } else { 1.0 };
        let across = amplitude(ratio * cos_in, cos_out);
        let within = amplitude(ratio * cos_out, cos_in);
        0.5 * (across * across + within * within)
    }
}
