//! Casting a list of rays, a part at a time.

use super::Geometry;
use crate::ray::Ray64;
use crate::{Hit, Ray, Scalar};
use alloc::vec::Vec;
use smallvec::SmallVec;

/// How many rays are cast at a time.
const MAX_BATCH: usize = 64;

pub(super) fn cast<T: Scalar, G: Geometry<T> + ?Sized>(
    geometry: &G,
    mut rays: impl Iterator<Item = Ray<T>>,
    hits: &mut Vec<Option<Hit<G::Body, T>>>,
) {
    let world = geometry.world();
    if !world.is_scene() {
        return hits.extend(rays.map(|ray| geometry.cast(ray)));
    }
    let mut part = SmallVec::<[Ray64; MAX_BATCH]>::new();
    let mut firsts = SmallVec::<[_; MAX_BATCH]>::new();
    loop {
        part.extend(rays.by_ref().take(MAX_BATCH).map(|ray| ray.wide));
        firsts.extend(part.iter().map(|_| None));
        world.cast_each(&part, &mut firsts);
        hits.extend(part.iter().zip(&firsts).map(|(ray, first)| {
            first.as_ref().map(|(surface, body)| Hit::of_ray(ray, surface, *body))
        }));
        if part.len() < MAX_BATCH {
            return;
        }
        part.clear();
        firsts.clear();
    }
}
