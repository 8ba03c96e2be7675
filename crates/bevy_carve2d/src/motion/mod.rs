//! The moves of one step.

mod character;
mod crowd;
mod pierce;
mod projectile;
mod trajectory;
mod velocity;

use crate::collider::Collider;
use crate::components::{AngularVelocity, Character, CrowdMember, Projectile, Pushable, Velocity};
use crate::interpolation::Interpolated;
use crate::placement::{Placement, flattened};
use crate::state::{Cause, Record, Space, descendants, role, transform_within};
use bevy_ecs::{prelude::*, query::QueryState};
use bevy_math::{Affine2, Vec2, Vec3Swizzles};
use bevy_time::Time;
use bevy_transform::prelude::*;
use carve2d::{BodyId, Error, Mover, Shape};
use std::fmt;

/// The fastest that anything moves in carve2d.
const MAX_SPEED: f32 = 1e15;

type Kinematics = QueryState<(
    Entity,
    &'static mut Transform,
    &'static Velocity,
    Option<&'static AngularVelocity>,
    Has<Character>,
    Has<Projectile>,
    Has<Children>,
)>;

/// Each kind is stopped and pushed by the kinds before it, as those move.
pub(crate) fn step(
    world: &mut World,
    kinematics: &mut Kinematics,
    characters: &mut QueryState<Entity, (With<Character>, Without<Projectile>)>,
    crates: &mut QueryState<(), With<Pushable>>,
    crowd: &mut QueryState<Entity, With<CrowdMember>>,
    projectiles: &mut QueryState<Entity, With<Projectile>>,
) {
    let time = world.resource::<Time>().delta_secs();
    if time == 0.0 {
        return;
    }
    Space::scope(world, |world, space| {
        let has_crates = crates.iter(world).next().is_some();
        let characters = in_order(world, space, characters.iter(world));
        let crowd = in_order(world, space, crowd.iter(world));
        let projectiles = in_order(world, space, projectiles.iter(world));

        let mut step = Step { world, space, time, has_crates };
        step.move_kinematics(kinematics);
        for character in &characters {
            step.move_character(character);
        }
        step.separate(&crowd);
        for projectile in &projectiles {
            step.move_projectile(projectile);
        }
        step.space.flush();
    });
}

/// An entity that has a body, and its descendants.
struct Family {
    entity: Entity,
    id: BodyId,
    descendants: Vec<Entity>,
}

impl Family {
    fn of(world: &World, entity: Entity, id: BodyId) -> Self {
        Self { entity, id, descendants: descendants(world, entity) }
    }
}

/// Those that carry solid parts come first, so that the rest are pushed and carried in the same step.
/// The ids of bodies, unlike those of entities, are the same for every player.
fn in_order(world: &World, space: &Space, entities: impl Iterator<Item = Entity>) -> Vec<Family> {
    let family = |entity: Entity| Some(Family::of(world, entity, space.id(entity)?));
    let is_obstacle =
        |part: &Entity| space.record(*part).is_some_and(|record| record.has_role(role::OBSTACLE));
    let mut families = Vec::from_iter(entities.filter_map(family));
    families
        .sort_unstable_by_key(|family| (!family.descendants.iter().any(is_obstacle), family.id));
    families
}

struct Step<'a> {
    world: &'a mut World,
    space: &'a mut Space,
    /// How long the step lasts.
    time: f32,
    has_crates: bool,
}

/// A mover as its move begins.
struct Start {
    mover: Mover,
    /// Where its last move left it.
    position: Vec2,
    /// With this step's gravity.
    velocity: Vec2,
    /// How far its ancestors have taken it since.
    carried: Vec2,
    /// The entities that it passes through.
    ignored: Vec<Entity>,
}

/// Why an entity cannot move.
enum Refusal {
    NoCollider,
    Velocity(Vec2),
    Geometry(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Geometry(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoCollider => f.write_str("it has no `Collider`, and no solid child"),
            Self::Velocity(velocity) => write!(f, "its velocity is out of range: {velocity}"),
            Self::Geometry(error) => error.fmt(f),
        }
    }
}

fn checked(velocity: Vec2) -> Result<Vec2, Refusal> {
    if velocity.abs().cmple(Vec2::splat(MAX_SPEED)).all() {
        Ok(velocity)
    } else {
        Err(Refusal::Velocity(velocity))
    }
}

/// Some entities and all their descendants.
pub(crate) fn with_descendants(world: &World, entities: &[Entity]) -> Vec<Entity> {
    let family = |&entity: &Entity| descendants(world, entity).into_iter().chain([entity]);
    entities.iter().flat_map(family).collect()
}

impl Step<'_> {
    fn begin(
        &mut self,
        family: &Family,
        velocity: Vec2,
        mut ignored: Vec<Entity>,
    ) -> Result<Start, Refusal> {
        let velocity = checked(velocity)?;
        let record = &mut self.space.scene[family.id];
        let carried = std::mem::take(&mut record.carried);
        let position = record.position() - carried;
        let mover = match (&record.mover, self.world.get::<Collider>(family.entity)) {
            (Some(mover), _) => Mover::clone(mover),
            (None, Some(collider)) => {
                let mover = collider.mover(&record.placement)?;
                record.mover = Some(mover.clone().into());
                mover
            }
            (None, None) => self.hull_of_parts(family)?,
        };
        ignored.extend(&family.descendants);
        Ok(Start { mover, position, velocity, carried, ignored })
    }

    /// The hull of the solid colliders that an entity owns, about its own origin.
    fn hull_of_parts(&self, family: &Family) -> Result<Mover, Refusal> {
        let turn = Affine2::from_mat2(self.space.scene[family.id].transform.matrix2);
        let is_part =
            |part: &Record| part.traits.owner == family.entity && part.has_role(role::SOLID);
        let mut parts = Vec::new();
        for &entity in &family.descendants {
            if self.space.record(entity).is_some_and(is_part)
                && let Some(collider) = self.world.get::<Collider>(entity)
            {
                let within = flattened(&transform_within(self.world, entity, family.entity));
                parts.push((
                    self.space.id(entity),
                    Placement::new(turn * within)?.placed(collider.shape()?)?,
                ));
            }
        }
        if parts.is_empty() {
            return Err(Refusal::NoCollider);
        }
        parts.sort_by_key(|(id, _)| *id);
        Ok(Mover::hull_of(Shape::union(parts.into_iter().map(|(_, shape)| shape)))?)
    }

    /// Puts an entity at a position in the world, and brings along its body and those of its descendants.
    fn place(&mut self, family: &Family, position: Vec2) {
        let record = &self.space.scene[family.id];
        let mut local = record.local;
        if position != record.position() {
            let parent = record.parent;
            let depth = local.translation.z;
            let inward = flattened(&parent).inverse();
            local.translation =
                inward.transform_point2(position - parent.z_axis.xy() * depth).extend(depth);
            if let Some(mut transform) = self.world.get_mut::<Transform>(family.entity) {
                transform.translation = local.translation;
            }
            self.space.relocate(self.world, family.id, local, Cause::Motion);
            self.space.bring_along(self.world, &family.descendants);
        }
        if let Some(mut interpolated) = self.world.get_mut::<Interpolated>(family.entity) {
            interpolated.end_at(local.translation.xy());
        }
    }

    /// Ends a move, given its times and positions.
    fn finish(&mut self, family: &Family, trajectory: &[(f32, Vec2)], end: Vec2) {
        self.place(family, end);
        if trajectory.iter().all(|&(_, position)| position == end) {
            return;
        }
        for entity in [family.entity].iter().chain(&family.descendants) {
            let Some(id) = self.space.id(*entity) else { continue };
            let part = &self.space.scene[id];
            if part.traits.owner == family.entity {
                let offset = part.position() - end;
                for &(time, position) in trajectory {
                    self.space.add_waypoint(id, time, position + offset);
                }
            }
        }
    }
}
