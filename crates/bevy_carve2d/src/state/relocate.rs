//! Bringing a body to where its transform has gone.

use super::Space;
use super::hierarchy::Ancestry;
use super::record::{Record, StepCount};
use crate::collider::Collider;
use crate::placement::{Placement, in_the_world};
use crate::warning::Fault;
use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Affine3A, Vec2, Vec3Swizzles};
use bevy_transform::prelude::*;
use carve2d::{BodyId, Error, Waypoint};

/// A move is a jump if it is longer than this many of the body's diagonals,
const JUMP_SIZES: f32 = 2.0;
/// and than this many times its move in the step before.
const JUMP_GROWTH: f32 = 4.0;

/// Why a transform has changed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Cause {
    /// The body went there, by the plugin's move or with its owner.
    Motion,
    /// The game set it, and may have meant a move or a jump.
    Game,
    Teleport,
}

impl Record {
    /// Whether a shift that the game has made is a jump.
    pub(super) fn is_jump(&self, shift: Vec2, is_own: bool, step: StepCount) -> bool {
        if self.is_mover() && is_own {
            return shift != Vec2::ZERO;
        }
        // No time has passed since its last move, as when it is dragged in a pause.
        if self.moved_at == step {
            return true;
        }
        let diagonal = self.size.length() * self.placement.pose.scale();
        let last_move = if self.moved_at + 1 >= step { self.last_move } else { 0.0 };
        !self.traits.is_continuous
            && shift.length() > f32::max(JUMP_SIZES * diagonal, JUMP_GROWTH * last_move)
    }
}

impl Space {
    /// Updates a body's record and its pose. A plain shift reaches the scene only with [`Self::flush`].
    pub(super) fn try_relocate(
        &mut self,
        world: &World,
        id: BodyId,
        parent: Affine3A,
        local: Transform,
        cause: Cause,
    ) -> Result<(), Error> {
        let step = self.step;
        let record = &mut self.scene[id];
        let old = record.transform;
        let is_turned_itself =
            local.rotation != record.local.rotation || local.scale != record.local.scale;
        let is_shift = !is_turned_itself && parent.matrix3 == record.parent.matrix3;
        let translation = parent.transform_point3(local.translation).xy();
        let matrix2 = if is_shift { old.matrix2 } else { in_the_world(&parent, &local).matrix2 };
        let transform = Affine2 { matrix2, translation };
        let is_own = local.translation != record.local.translation;
        record.parent = parent;
        record.local = local;
        if transform == old && cause != Cause::Teleport {
            return Ok(());
        }

        let is_turned = transform.matrix2 != old.matrix2;
        let mut is_stretched = false;
        if is_turned {
            let placement = Placement::new(transform)?;
            is_stretched = !placement.stretches_like(&record.placement);
            // Small changes of the stretch must add up.
            let stretch = if is_stretched { placement.stretch } else { record.placement.stretch };
            record.placement = Placement { stretch, pose: placement.pose };
            record.mover = None;
        } else {
            record.placement.pose = record.placement.pose.with_position(transform.translation)?;
        }
        record.transform = transform;

        let shift = transform.translation - old.translation;
        let is_jump =
            cause == Cause::Teleport || cause == Cause::Game && record.is_jump(shift, is_own, step);
        let Record { entity, traits, placement, moved_at, .. } = *record;
        if is_jump {
            record.teleported_at = step;
            record.carried = Vec2::ZERO;
        } else if record.is_mover() && !is_own {
            record.carried += shift;
        }
        record.moved_at = step;
        record.was_carried = !is_own && !is_turned_itself;
        record.last_move = shift.length();

        if traits.is_continuous && is_jump && moved_at == step {
            self.waypoints.retain(|waypoint| waypoint.body != id);
        } else if traits.is_continuous && !is_jump && moved_at != step {
            self.add_waypoint(id, 0.0, old.translation);
        }
        if is_stretched {
            self.reshape(id, world.get::<Collider>(entity))?;
        }
        if is_jump {
            self.scene.teleport(id, placement.pose)?;
        } else if is_turned {
            self.scene.set_pose(id, placement.pose)?;
        }
        // An earlier shift may still be waiting, and the last counts.
        if !(is_jump || is_turned) || moved_at == step {
            self.shifted.push((id, translation));
        }
        Ok(())
    }

    /// Gives a body another transform of its own. If that is bad, the body is retired with a warning.
    pub(crate) fn relocate(&mut self, world: &World, id: BodyId, local: Transform, cause: Cause) {
        let Record { entity, parent, .. } = self.scene[id];
        if let Err(error) = self.try_relocate(world, id, parent, local, cause) {
            self.refuse(world, entity, &error);
        }
    }

    /// Brings along the bodies of the descendants of an entity that the plugin has moved.
    pub(crate) fn bring_along(&mut self, world: &World, descendants: &[Entity]) {
        for &entity in descendants {
            let Some((id, ancestry)) =
                self.id(entity).and_then(|id| Some((id, Ancestry::of(world, entity)?)))
            else {
                continue;
            };
            if let Err(error) =
                self.try_relocate(world, id, ancestry.parent, ancestry.local, Cause::Motion)
            {
                self.refuse(world, entity, &error);
            }
        }
    }

    pub(super) fn refuse(&mut self, world: &World, entity: Entity, cause: &dyn std::fmt::Display) {
        self.retire(entity);
        Fault::Collider.warn(world, entity, cause);
    }

    /// Gives the scene the plain shifts, which is quicker for many at once.
    pub(crate) fn flush(&mut self) {
        let outcome = match self.shifted[..] {
            [] => return,
            [(id, position)] => self.scene.set_position(id, position),
            _ => self.scene.set_positions(self.shifted.iter().copied()),
        };
        outcome.expect("each position is that of a pose");
        self.shifted.clear();
    }

    pub(crate) fn add_waypoint(&mut self, body: BodyId, time: f32, position: Vec2) {
        self.waypoints.push(Waypoint { body, time, position: position.to_array().into() });
    }
}
