//! Lets projectiles and top-down characters feel the obstacles that the game has moved.
//!
//! Such a move feels only a body's velocity, while a walker remembers where bodies were. So for those
//! moves the obstacles are put back, with the velocities that bring them to where they now belong.

use super::{Character, Projectile, Step};
use crate::warning::Fault;
use bevy_ecs::prelude::*;
use bevy_math::{Rot2, Vec2};
use carve2d::{BodyId, Pose, To};

pub(super) fn rewind(
    projectiles: Query<(), With<Projectile>>,
    characters: Query<&Character>,
    mut step: Step,
) {
    if projectiles.is_empty() && !characters.iter().any(|it| it.is_top_down) {
        return step.space.moved.clear();
    }
    let time = step.time.delta_secs();
    for index in 0..step.space.moved.len() {
        let (id, from) = step.space.moved[index];
        // One that has flipped has not slid or turned there.
        let is_rigid = |to: &Pose| to.is_mirrored() == from.is_mirrored();
        let Some(to) = step.space.scene.pose(id).filter(is_rigid) else { continue };
        let shift: Vec2 = (to.position() - from.position()).to();
        let turn = Rot2::radians(from.angle()).angle_to(Rot2::radians(to.angle()));
        set_course(&mut step, id, from, shift / time, turn / time);
    }
}

pub(super) fn fast_forward(mut step: Step) {
    while let Some((id, _)) = step.space.moved.pop() {
        let record = step.space.scene.get(id).and_then(|it| step.space.records.get(&it.entity));
        if let Some(pose) = record.map(|record| record.placement.pose) {
            set_course(&mut step, id, pose, Vec2::ZERO, 0.0);
        }
    }
}

fn set_course(step: &mut Step, id: BodyId, pose: Pose, velocity: Vec2, spin: f32) {
    let scene = &mut step.space.scene;
    if let Err(error) =
        scene.set_velocity(id, velocity, spin).and_then(|()| scene.set_pose(id, pose))
    {
        step.commands.queue(Fault::Motion.warning(step.space.entity(id), &error));
    }
}
