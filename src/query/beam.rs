//! A ray's path between mirrors.

use super::Geometry;
use crate::math::Scalar;
use crate::ray::{Hit, Ray, Ray64};
use core::{fmt, iter::FusedIterator, marker::PhantomData};

/// A beam that has been reflected this often without moving is caught in a cusp.
const MAX_STILL: u32 = 1 << 12;

/// The hits of a ray that every surface reflects. See [`Geometry::beam`].
#[must_use]
pub struct Beam<'a, G: ?Sized, T: Scalar = f32> {
    geometry: &'a G,
    ray: Ray64,
    is_over: bool,
    still: u32,
    scalar: PhantomData<T>,
}

impl<'a, G: ?Sized, T: Scalar> Beam<'a, G, T> {
    pub(super) fn new(geometry: &'a G, ray: Ray64) -> Self {
        Self { geometry, ray, is_over: false, still: 0, scalar: PhantomData }
    }

    /// The leg after the last hit. Once the beam has ended, it is the leg that met nothing, with the
    /// remaining length.
    pub fn ray(&self) -> Ray<T> {
        Ray::wrap(self.ray)
    }
}

impl<G: Geometry<T> + ?Sized, T: Scalar> Iterator for Beam<'_, G, T> {
    type Item = Hit<G::Body, T>;

    fn next(&mut self) -> Option<Hit<G::Body, T>> {
        if self.is_over {
            return None;
        }
        self.is_over = true;
        let ray = self.ray;
        let (surface, body) = self.geometry.world().cast(&ray)?;
        let hit = Hit::of_ray(&ray, &surface, body);
        let mut next = hit.reflected().wide;
        next.shorten(ray.length - surface.distance);
        self.still = if surface.distance > 0.0 { 0 } else { self.still + 1 };
        self.is_over = self.still >= MAX_STILL || ray.stops_inside && surface.inside;
        next.shorten(if self.is_over { 0.0 } else { f64::INFINITY });
        self.ray = next;
        Some(hit)
    }
}

impl<G: Geometry<T> + ?Sized, T: Scalar> FusedIterator for Beam<'_, G, T> {}

impl<G: ?Sized, T: Scalar> Clone for Beam<'_, G, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<G: ?Sized, T: Scalar> fmt::Debug for Beam<'_, G, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Beam").field("next", &self.ray()).finish_non_exhaustive()
    }
}
