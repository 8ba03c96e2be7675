//! Which colliders a query looks at.

use crate::space::{Member, Space, role};
use bevy_ecs::prelude::*;
use carve2d::{BodyId, Hit, View};
use std::fmt;

/// Which colliders a [`SpatialQuery`](super::SpatialQuery) looks at. By default, all but sensors.
#[doc(alias = "SpatialQueryFilter")]
#[must_use]
#[derive(Default)]
pub struct SpatialFilter<'a> {
    layers: Option<u32>,
    has_sensors: bool,
    except: Vec<Entity>,
    tests: Vec<Box<dyn Fn(Entity) -> bool + Send + Sync + 'a>>,
}

impl<'a> SpatialFilter<'a> {
    /// Only the colliders that are on a layer of this mask, and of every earlier one.
    pub fn layers(self, mask: u32) -> Self {
        Self { layers: Some(self.layers.unwrap_or(u32::MAX) & mask), ..self }
    }

    /// Sensors too.
    pub fn with_sensors(self) -> Self {
        Self { has_sensors: true, ..self }
    }

    /// Without one more entity, such as the one that asks.
    pub fn except(mut self, entity: Entity) -> Self {
        self.except.push(entity);
        self
    }

    /// Only the entities for which a closure returns true, such as those in a `Query`.
    pub fn matching(mut self, test: impl Fn(Entity) -> bool + Send + Sync + 'a) -> Self {
        self.tests.push(Box::new(test));
        self
    }

    pub(super) fn view<'v>(
        &'v self,
        space: &'v Space,
    ) -> View<'v, Member, f32, impl Fn(&Member, &Hit<BodyId>) -> bool + use<'v, 'a>> {
        let roles = role::SOLID | if self.has_sensors { role::SENSOR } else { 0 };
        let admits = |it: &Member, _: &Hit<BodyId>| {
            self.layers.is_none_or(|mask| mask & it.layers.memberships != 0)
                && !self.except.contains(&it.entity)
                && self.tests.iter().all(|test| test(it.entity))
        };
        space.scene.filter(admits).layers(roles)
    }
}

impl fmt::Debug for SpatialFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpatialFilter")
            .field("layers", &self.layers)
            .field("has_sensors", &self.has_sensors)
            .field("except", &self.except)
            .finish_non_exhaustive()
    }
}
