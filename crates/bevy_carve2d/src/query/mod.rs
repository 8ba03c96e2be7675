//! The system parameter that answers questions about colliders.

mod filter;
mod moves;
mod overlaps;
mod rays;

pub use filter::SpatialFilter;
pub use moves::ColliderMove;
pub use overlaps::ColliderContact;
pub use rays::ColliderSpan;

use crate::state::{Carve2dState, Space};
use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam};
use carve2d::{BodyId, Geometry};

/// Every query of carve2d's [`Geometry`], in the world, answering in `Entity` and `Vec2`.
///
/// It sees the colliders as of the last fixed step, or of the last [sync](crate::SyncColliders) if that is later. It
/// reads no `Transform` or `Collider`, so the same system may change those. A shape is given as a
/// `Collider` at a position or an `Isometry2d`. Given NaN or a bad shape, a query meets nothing.
/// Lists of entities are in no particular order.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::prelude::*;
///
/// fn shoot(query: SpatialQuery, guns: Query<(Entity, &Transform)>, mut commands: Commands) {
///     for (gun, transform) in &guns {
///         let ray = Ray::new(transform.translation.xy(), Vec2::X).within(500.0);
///         if let Some(hit) = query.cast(ray, &SpatialFilter::default().except(gun)) {
///             commands.entity(hit.entity).despawn();
///         }
///     }
/// }
/// # App::new().add_systems(FixedUpdate, shoot);
/// ```
#[derive(SystemParam)]
pub struct SpatialQuery<'w, 's> {
    state: Res<'w, Carve2dState>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
}

impl SpatialQuery<'_, '_> {
    /// The colliders as carve2d sees them, for [`bounce_balls`](carve2d::Billiards::bounce_balls), a
    /// [`Walker`](carve2d::Walker)
    /// of your own, or the queries that fill a buffer.
    pub fn geometry<'a>(&'a self, filter: &'a SpatialFilter) -> impl Geometry<Body = BodyId> {
        filter.view(self.space())
    }

    /// The entity of a body that [`geometry`](Self::geometry) has named.
    pub fn entity(&self, body: BodyId) -> Option<Entity> {
        self.space().scene.get(body).map(|record| record.entity)
    }

    fn space(&self) -> &Space {
        &self.state.space
    }

    fn entities(&self, bodies: Vec<BodyId>) -> Vec<Entity> {
        bodies.into_iter().map(|id| self.space().entity(id)).collect()
    }
}
