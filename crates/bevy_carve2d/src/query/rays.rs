//! Queries along rays.

use super::{SpatialFilter, SpatialQuery};
use crate::hit::ColliderHit;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use carve2d::{Geometry, Ray, Sight, Visibility};

/// A stretch of a ray's line that is inside a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderSpan {
    /// The entity whose collider it is in.
    pub entity: Entity,
    /// Where the line goes in, which may be behind the ray. `None` if the solid is endless that way.
    pub entry: Option<ColliderHit>,
    /// Where it comes out. `None` if it never does.
    pub exit: Option<ColliderHit>,
    /// The length, as [`Span::length`](carve2d::Span::length) gives it.
    pub length: f32,
}

/// # Rays
impl SpatialQuery<'_, '_> {
    /// The first surface that a ray meets. From inside a solid that is the exit; see [`Ray::stop_inside`].
    #[doc(alias("cast_ray", "raycast"))]
    pub fn cast(&self, ray: Ray, filter: &SpatialFilter) -> Option<ColliderHit> {
        filter.cast(self.space(), ray)
    }

    /// What [`cast`](Self::cast) gives for each of many rays, in order.
    pub fn cast_batch(
        &self,
        rays: impl IntoIterator<Item = Ray>,
        filter: &SpatialFilter,
    ) -> Vec<Option<ColliderHit>> {
        let rays = Vec::from_iter(rays);
        let mut hits = Vec::new();
        filter.coarse_view(self.space()).cast_batch(rays.iter().copied(), &mut hits);
        rays.into_iter()
            .zip(hits)
            .map(|(ray, hit)| filter.refine(self.space(), ray, hit?))
            .collect()
    }

    /// Every surface that a ray meets, entries and exits, in order.
    #[doc(alias = "ray_hits")]
    pub fn cast_all(&self, ray: Ray, filter: &SpatialFilter) -> Vec<ColliderHit> {
        filter
            .ray_view(self.space())
            .cast_all(ray)
            .into_iter()
            .map(|hit| self.space().hit(hit))
            .collect()
    }

    /// Every stretch of a ray that is inside a collider, in order.
    pub fn spans(&self, ray: Ray, filter: &SpatialFilter) -> Vec<ColliderSpan> {
        let spans = self.geometry(filter).spans(ray).map(|span| {
            let [entry, exit] = [span.min, span.max].map(|end| Some(self.space().hit(end?)));
            ColliderSpan {
                entity: self.space().entity(span.body),
                entry,
                exit,
                length: span.length(),
            }
        });
        spans.collect()
    }

    /// Whether no collider lies on the way from one point to another.
    #[doc(alias = "line_of_sight")]
    pub fn is_clear(&self, from: Vec2, to: Vec2, filter: &SpatialFilter) -> bool {
        filter.coarse_view(self.space()).is_clear(from, to)
            || filter.ray_view(self.space()).is_clear(from, to)
    }

    /// The hits of a ray that every surface reflects, until it meets nothing, has gone its length or has
    /// made the most hits that are wanted.
    pub fn beam(&self, ray: Ray, max_hits: usize, filter: &SpatialFilter) -> Vec<ColliderHit> {
        filter
            .ray_view(self.space())
            .beam(ray)
            .take(max_hits)
            .map(|hit| self.space().hit(hit))
            .collect()
    }

    /// The entities whose solids are just before and just after a hit, for choosing refractive indices.
    pub fn sides(&self, hit: &ColliderHit, filter: &SpatialFilter) -> [Option<Entity>; 2] {
        let sides = self.geometry(filter).sides(&hit.exact);
        [sides.from, sides.into].map(|medium| self.entity(medium?.body))
    }

    /// The exact region that an eye sees.
    pub fn visibility(&self, sight: Sight, filter: &SpatialFilter) -> Visibility {
        filter.ray_view(self.space()).visibility(sight)
    }
}
