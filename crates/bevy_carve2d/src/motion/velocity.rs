//! Entities that go by a velocity, whatever is in their way.

use super::{Kinematics, Step, checked};
use crate::state::{Cause, descendants};
use crate::warning::Fault;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2};
use carve2d::BodyId;

impl Step<'_> {
    pub(super) fn move_kinematics(&mut self, kinematics: &mut Kinematics) {
        let mut moved = Vec::new();
        let mut parents: Vec<Entity> = Vec::new();
        let mut refused = Vec::new();
        for item in kinematics.iter_mut(self.world) {
            let (entity, mut transform, velocity, spin, is_character, is_projectile, is_parent) =
                item;
            let velocity = if is_character || is_projectile { Vec2::ZERO } else { velocity.0 };
            let spin = spin.map_or(0.0, |spin| spin.0);
            if let Err(refusal) = checked(velocity).and(checked(Vec2::splat(spin))) {
                refused.push((entity, refusal));
                continue;
            }
            if velocity == Vec2::ZERO && spin == 0.0 {
                continue;
            }
            transform.translation += (velocity * self.time).extend(0.0);
            if spin != 0.0 {
                transform.rotation =
                    (Quat::from_rotation_z(spin * self.time) * transform.rotation).normalize();
            }
            if let Some(id) = self.space.id(entity) {
                moved.push((entity, id, *transform));
            }
            if is_parent {
                parents.push(entity);
            }
        }
        for (entity, refusal) in refused {
            Fault::Motion.warn(self.world, entity, &refusal);
        }

        // A body may go with its parent as well as by itself, and is placed once.
        let mut carried =
            Vec::from_iter(parents.iter().flat_map(|&parent| descendants(self.world, parent)));
        carried.sort_unstable();
        carried.dedup();
        for (entity, id, local) in moved {
            if carried.binary_search(&entity).is_err() {
                let start = self.space.scene[id].position();
                self.space.relocate(self.world, id, local, Cause::Motion);
                self.follow_if_fast(id, start);
            }
        }
        for entity in carried {
            let Some(id) = self.space.id(entity) else { continue };
            let start = self.space.scene[id].position();
            self.space.bring_along(self.world, &[entity]);
            self.follow_if_fast(id, start);
        }
        self.space.flush();
    }

    /// A body that goes no further than half its width can cross nothing whole.
    fn follow_if_fast(&mut self, id: BodyId, start: Vec2) {
        let record = &self.space.scene[id];
        let half_width = 0.5 * record.size.min_element() * record.placement.pose.scale();
        let is_fast = start.distance_squared(record.position()) > half_width * half_width;
        if is_fast && !record.is_mover() && !record.traits.is_continuous {
            self.space.add_waypoint(id, 0.0, start);
        }
    }
}
