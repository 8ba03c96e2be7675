//! Which colliders a query looks at.

use crate::collider::{CollisionLayers, LayerMask};
use crate::hit::ColliderHit;
use crate::state::{Record, Space, role, scene_layers};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use carve2d::{BodyId, Geometry, Hit, Ray, Tag, To, View};
use std::{fmt, sync::Arc};

/// Which colliders a [`SpatialQuery`](super::SpatialQuery) looks at. By default, all but sensors.
#[doc(alias = "SpatialQueryFilter")]
#[must_use]
#[derive(Clone, Default)]
pub struct SpatialFilter<'a> {
    layers: Option<u32>,
    /// The layers of a collider that asks, which the others must meet.
    memberships: Option<u32>,
    has_sensors: bool,
    except: Vec<Entity>,
    hidden_tags: Vec<Tag>,
    tests: Vec<Arc<dyn Fn(Entity) -> bool + Send + Sync + 'a>>,
}

impl<'a> SpatialFilter<'a> {
    /// Only the colliders that are on one of these layers, and of those in every earlier call.
    pub fn layers(self, layers: impl LayerMask) -> Self {
        Self { layers: Some(self.layers.unwrap_or(u32::MAX) & layers.mask()), ..self }
    }

    /// Only the colliders that one with these layers would meet.
    pub fn met_by(self, layers: CollisionLayers) -> Self {
        Self { memberships: Some(layers.memberships), ..self.layers(layers.filters) }
    }

    /// Sensors too.
    pub fn with_sensors(self) -> Self {
        Self { has_sensors: true, ..self }
    }

    /// Without one more entity and the colliders that it [owns](crate#bodies), such as the one that asks.
    pub fn except(mut self, entity: Entity) -> Self {
        self.except.push(entity);
        self
    }

    /// Without some materials, such as water.
    pub fn without_tags(mut self, tags: impl IntoIterator<Item = impl Into<Tag>>) -> Self {
        self.hidden_tags.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Only the entities for which a closure returns true, such as those in a `Query`.
    pub fn matching(mut self, test: impl Fn(Entity) -> bool + Send + Sync + 'a) -> Self {
        self.tests.push(Arc::new(test));
        self
    }

    pub(super) fn admits(&self, body: &Record) -> bool {
        let layers = body.traits.layers;
        (self.has_sensors || body.has_role(role::SOLID))
            && self.layers.is_none_or(|mask| mask & layers.memberships != 0)
            && self.memberships.is_none_or(|mask| mask & layers.filters != 0)
            && !self
                .except
                .iter()
                .any(|&entity| entity == body.entity || entity == body.traits.owner)
            && self.tests.iter().all(|test| test(body.entity))
    }

    /// What the index can tell by itself. It has all that the filter admits, and is quicker to ask.
    pub(crate) fn coarse_view<'v>(&self, space: &'v Space) -> View<'v, Record> {
        let roles = if self.has_sensors { u32::MAX } else { role::SOLID };
        let mask = self.layers.filter(|&mask| mask != u32::MAX).map_or(roles, scene_layers);
        let view = space.scene.layers(mask);
        if self.hidden_tags.is_empty() {
            view
        } else {
            view.without_tags(self.hidden_tags.iter().copied())
        }
    }

    pub(crate) fn view<'v>(
        &'v self,
        space: &'v Space,
    ) -> View<'v, Record, f32, impl Fn(&Record, &Hit<BodyId>) -> bool + use<'v, 'a>> {
        self.coarse_view(space).filter(|body: &Record, _: &Hit<BodyId>| self.admits(body))
    }

    /// The same for rays, which pass a one-way collider as movers do.
    pub(super) fn ray_view<'v>(
        &'v self,
        space: &'v Space,
    ) -> impl Geometry<Body = BodyId> + use<'v, 'a> {
        self.coarse_view(space).filter(|body: &Record, hit: &Hit<BodyId>| self.stops_ray(body, hit))
    }

    fn stops_ray(&self, body: &Record, hit: &Hit<BodyId>) -> bool {
        let side = || body.placement.pose.transform_vector(Vec2::Y).normalize();
        let is_facing = || !hit.inside && side().to::<Vec2>().dot(hit.normal.to()) > MIN_FACING;
        self.admits(body) && (!body.traits.is_one_way || is_facing())
    }

    /// The first hit of a ray, given its first in the coarse view.
    #[inline]
    pub(super) fn refine(
        &self,
        space: &Space,
        ray: Ray,
        coarse: Hit<BodyId>,
    ) -> Option<ColliderHit> {
        if self.stops_ray(&space.scene[coarse.body], &coarse) {
            return Some(space.hit(coarse));
        }
        self.ray_view(space).cast(ray).map(|hit| space.hit(hit))
    }

    #[inline]
    pub(crate) fn cast(&self, space: &Space, ray: Ray) -> Option<ColliderHit> {
        self.refine(space, ray, self.coarse_view(space).cast(ray)?)
    }
}

/// A surface faces a one-way collider's side if their cosine is above this, which rounding is not.
const MIN_FACING: f32 = 1e-3;

impl fmt::Debug for SpatialFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpatialFilter")
            .field("layers", &self.layers)
            .field("has_sensors", &self.has_sensors)
            .field("except", &self.except)
            .finish_non_exhaustive()
    }
}
