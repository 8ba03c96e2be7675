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
    probe: Option<Probe>,
    still: u32,
    types: PhantomData<(T, B)>,
}

impl<'a, T: Scalar, B> Beam<'a, T, B> {
    pub(crate) fn new(world: World<'a>, probe: Probe) -> Self {
        Self { world, probe: Some(probe), still: 0, types: PhantomData }
    }
}

impl<T: Scalar, B: BodyKey> Iterator for Beam<'_, T, B> {
    type Item = Hit<T, B>;

    fn next(&mut self) -> Option<Hit<T, B>> {
        let probe = self.probe.take()?;
        let (surface, body) = self.world.cast(&probe)?;
        let hit = Hit::of_ray(&probe, &surface, body);
        let mut next = hit.reflected().probe;
        next.shorten(probe.length - surface.distance);
        self.still = if surface.distance > surface.tol { 0 } else { self.still + 1 };
        self.probe =
            (self.still < MAX_STILL && !(probe.stops_inside && surface.inside)).then_some(next);
        Some(hit)
    }
}

impl<T: Scalar, B: BodyKey> FusedIterator for Beam<'_, T, B> {}

impl<T: Scalar, B> fmt::Debug for Beam<'_, T, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Beam")
            .field("next", &self.probe.map(Ray::<T>::wrap))
            .finish_non_exhaustive()
    }
}
