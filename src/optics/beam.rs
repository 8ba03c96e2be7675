//! A ray's path between mirrors.

use crate::math::Scalar;
use crate::ray::{BodyKey, Hit, Probe, Ray};
use crate::world::World;
use core::{fmt, iter::FusedIterator, marker::PhantomData};

/// A beam that has been reflected this often without moving is caught in a cusp.
const MAX_STILL: u32 = 1 << 12;

/// The hits of a ray that every surface reflects. See [`Geometry::beam`](crate::Geometry::beam).
#[derive(Clone)]
pub struct Beam<'a, T: Scalar = f32, B = ()> {
    world: World<'a>,
    probe: Probe,
    is_over: bool,
    still: u32,
    types: PhantomData<(T, B)>,
}

impl<'a, T: Scalar, B> Beam<'a, T, B> {
    pub(crate) fn new(world: World<'a>, probe: Probe) -> Self {
        Self { world, probe, is_over: false, still: 0, types: PhantomData }
    }

    /// The leg that comes after the last hit. Once the beam has ended, that is the one which met
    /// nothing, with the length that was left.
    pub fn ray(&self) -> Ray<T> {
        Ray::wrap(self.probe)
    }
}

impl<T: Scalar, B: BodyKey> Iterator for Beam<'_, T, B> {
    type Item = Hit<T, B>;

    fn next(&mut self) -> Option<Hit<T, B>> {
        let probe = Some(self.probe).filter(|_| !core::mem::replace(&mut self.is_over, true))?;
        let (surface, body) = self.world.cast(&probe)?;
        let hit = Hit::of_ray(&probe, &surface, body);
        let mut next = hit.reflected().probe;
        next.shorten(probe.length - surface.distance);
        self.still = if surface.distance > 0.0 { 0 } else { self.still + 1 };
        self.is_over = self.still >= MAX_STILL || probe.stops_inside && surface.inside;
        next.shorten(if self.is_over { 0.0 } else { f64::INFINITY });
        self.probe = next;
        Some(hit)
    }
}

impl<T: Scalar, B: BodyKey> FusedIterator for Beam<'_, T, B> {}

impl<T: Scalar, B> fmt::Debug for Beam<'_, T, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Beam").field("next", &self.ray()).finish_non_exhaustive()
    }
}
