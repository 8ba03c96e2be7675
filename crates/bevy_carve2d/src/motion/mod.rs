//! Colliders that the plugin moves.

mod character;
mod projectile;

pub use character::Character;
pub use projectile::{Impact, Projectile};

use crate::collider::Collider;
use crate::interpolation::Interpolated;
use crate::placement::flattened;
use crate::space::Space;
use crate::space::sync::{self, MoverKind};
use crate::touch::TouchTracker;
use crate::warning::Fault;
use bevy_ecs::{
    prelude::*, query::QueryData, schedule::ScheduleConfigs, system::ScheduleSystem,
    system::SystemParam,
};
use bevy_math::{Vec2, Vec3Swizzles};
use bevy_time::Time;
use bevy_transform::prelude::*;
use carve2d::{BodyId, Error, Mover, nalgebra::Point2};

/// The fastest that anything moves in carve2d.
const MAX_SPEED: f32 = 1e15;

/// What characters and projectiles have in common.
#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct Moving {
    entity: Entity,
    collider: Option<&'static Collider>,
    transform: &'static mut Transform,
    interpolated: Option<&'static mut Interpolated>,
    has_children: Has<Children>,
}

/// A body as its move begins.
struct Start {
    id: BodyId,
    mover: Mover,
    position: Vec2,
    velocity: Vec2,
}

/// What a move reads and writes, other than the entity that moves.
#[derive(SystemParam)]
pub(crate) struct Step<'w, 's> {
    time: Res<'w, Time>,
    space: ResMut<'w, Space>,
    touches: ResMut<'w, TouchTracker>,
    commands: Commands<'w, 's>,
}

impl Step<'_, '_> {
    /// Applies gravity. `None`, with a warning, if the entity cannot move.
    fn begin(&mut self, it: &MovingItem, velocity: Vec2, gravity: Vec2) -> Option<Start> {
        let Some(collider) = it.collider else { return self.refuse(it, "it has no `Collider`") };
        let velocity = velocity + gravity * self.time.delta_secs();
        // With no record, it has been warned about its collider.
        let record = self.space.records.get_mut(&it.entity)?;
        let (id, position) = (record.id, record.transform.translation);
        match record.mover(collider) {
            Ok(_) if !velocity.abs().cmple(Vec2::splat(MAX_SPEED)).all() => {
                self.refuse(it, format_args!("its velocity is out of range: {velocity}"))
            }
            Ok(mover) => Some(Start { id, mover, position, velocity }),
            Err(error) => self.refuse(it, error),
        }
    }

    fn refuse<T>(&mut self, it: &MovingItem, cause: impl std::fmt::Display) -> Option<T> {
        self.commands.queue(Fault::Motion.warning(it.entity, &cause));
        None
    }

    /// Puts the entity and its body at the end of a path. The next to move sees it there.
    fn finish(&mut self, it: &mut MovingItem, end: Vec2, path: impl Iterator<Item = Point2<f32>>) {
        // Where the game has put it, it has jumped.
        if let Some(interpolated) = &mut it.interpolated {
            interpolated.start_at(&it.transform);
        }
        match self.place(it, end) {
            Ok(id) => self.touches.bodies.add_waypoints(id, path),
            Err(error) => _ = self.refuse::<()>(it, error),
        }
    }

    fn place(&mut self, it: &mut MovingItem, position: Vec2) -> Result<BodyId, Error> {
        let Space { scene, records, stale, .. } = &mut *self.space;
        let record = records.get_mut(&it.entity).ok_or(Error::NoSuchBody)?;
        if position != record.transform.translation {
            let (parent, z) = (record.parent, it.transform.translation.z);
            let inward = flattened(&parent).inverse();
            it.transform.translation =
                inward.transform_point2(position - parent.z_axis.xy() * z).extend(z);
            // The same bits as the next step will work out, which would take any others for a jump.
            record.transform = flattened(&(parent * it.transform.compute_affine()));
            record.placement.pose =
                record.placement.pose.with_position(record.transform.translation)?;
            scene.set_position(record.id, record.transform.translation)?;
            stale.extend(it.has_children.then_some(it.entity));
        }
        Ok(record.id)
    }
}

/// All the moves of a step, and then the colliders of the movers' descendants.
///
/// No observer runs until the end, or a `Transform` that it set could be overwritten by a later move.
/// The descendants move after the scene's frame has ended, so that the next step's moves feel them.
pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (projectile::fly, character::slide, character::walk, end_frame, sync::update_bodies)
        .chain_ignore_deferred()
}

/// No body has a velocity, so the time does not matter.
pub(crate) fn end_frame(mut space: ResMut<Space>) -> Result {
    Ok(space.scene.step(0.0)?)
}

/// Keeps the marker by which bodies are told apart in step with the public components.
pub(crate) fn observe(app: &mut bevy_app::App) {
    app.add_observer(mark::<Add>).add_observer(mark::<Remove>);
}

fn mark<E: EntityEvent>(event: On<E, (Character, Projectile)>, mut commands: Commands) {
    commands.entity(event.event_target()).queue_silenced(|mut entity: EntityWorldMut| {
        match (entity.contains::<Character>(), entity.contains::<Projectile>()) {
            (_, true) => entity.insert(MoverKind::Projectile),
            (true, false) => entity.insert(MoverKind::Character),
            (false, false) => entity.remove::<MoverKind>(),
        };
    });
}
