//! The move of a projectile, and which of its contacts are impacts.

use super::{Family, Refusal, Start, Step, pierce, trajectory, with_descendants};
use crate::components::{Anchor, Character, Impact, Projectile};
use crate::state::Space;
use crate::warning::Fault;
use bevy_math::Vec2;
use carve2d::{BodyId, Ending, Geometry, Hit, Moved, Response, To};

/// Two contacts are on one surface if their normals differ by less than the angle with this cosine.
const SAME_SURFACE: f32 = 0.9;

/// A projectile has not left a surface if it has gone less than this share of its coordinates.
const ROUNDING: f32 = 32.0 * f32::EPSILON;

/// A livelier ball is taken to settle as one with this restitution does.
const MAX_SETTLING_RESTITUTION: f32 = 0.8;

/// The most contacts that a projectile at rest remembers.
const MAX_REMEMBERED: usize = 16;

impl Step<'_> {
    pub(super) fn move_projectile(&mut self, family: &Family) {
        if let Some(mut character) = self.world.get_mut::<Character>(family.entity) {
            character.last.clear();
        }
        let outcome = self.try_move_projectile(family);
        Fault::Motion.report(self.world, family.entity, outcome);
    }

    fn try_move_projectile(&mut self, family: &Family) -> Result<(), Refusal> {
        let time = self.time;
        let projectile = self.world.get::<Projectile>(family.entity).expect("it is of the query");
        let velocity = projectile.velocity + projectile.gravity * time;
        let start =
            self.begin(family, velocity, with_descendants(self.world, &projectile.ignored))?;

        let space = &mut *self.space;
        let projectile =
            self.world.get_mut::<Projectile>(family.entity).expect("it is of the query");
        let projectile = projectile.into_inner();
        if space.scene[family.id].has_arrived_in(space.step) {
            projectile.contacts.clear();
            projectile.anchor = None;
        }
        let moved = match ride(space, family.id, projectile, &start, time) {
            Some(moved) => moved,
            None => fly(space, family, projectile, &start, time),
        };
        self.finish(family, &trajectory::of_move(&moved, time), moved.position.to());
        Ok(())
    }
}

/// The move of a projectile that stays on what stopped it. `None` once that no longer holds it.
fn ride(
    space: &Space,
    id: BodyId,
    projectile: &mut Projectile,
    start: &Start,
    time: f32,
) -> Option<Moved<BodyId>> {
    let anchor = projectile.anchor.take().filter(|_| projectile.velocity == Vec2::ZERO)?;
    space.scene.get(anchor.body).filter(|holder| !holder.has_arrived_in(space.step))?;
    let goal: Vec2 = space.scene.pose(anchor.body)?.transform_point(anchor.position).to();
    let obstacles = space.obstacles(id, &start.ignored, &projectile.ignored_tags);
    let holder = obstacles.clone().filter(|_, hit| hit.body == anchor.body);
    // A projectile that does not turn with its holder may come a little away from it.
    let margin = 0.25 * start.mover.bounds().size().max() + ROUNDING * goal.abs().max_element();
    holder.contact_with(&start.mover.shape_at(goal).ok()?, margin)?;

    let velocity = (goal - start.position) / time;
    let mut moved =
        obstacles.except(anchor.body).slide(&start.mover, start.position, velocity, time);
    if !moved.contacts().is_empty() {
        return None;
    }
    moved.position = goal.to_array().into();
    projectile.anchor = Some(anchor);
    Some(moved)
}

fn fly(
    space: &mut Space,
    family: &Family,
    projectile: &mut Projectile,
    start: &Start,
    time: f32,
) -> Moved<BodyId> {
    let response = Response::from(projectile.response);
    let drift = start.carried / time;
    let obstacles = space.obstacles(family.id, &start.ignored, &projectile.ignored_tags);
    let moved =
        obstacles.advance(&start.mover, start.position, start.velocity + drift, time, |_| response);

    let mut impacts = new_contacts(space, projectile, start, moved.contacts(), time);
    if response == Response::Pass {
        let way = [start.position, moved.position.to()];
        for first in moved.contacts() {
            let body = obstacles.clone().filter(|_, hit| hit.body == first.body);
            let entries = pierce::later_entries(&body, &start.mover, way, first.distance);
            impacts.extend(
                entries
                    .into_iter()
                    .map(|hit| (hit, start.velocity, hit.distance / way[0].distance(way[1]))),
            );
        }
    }
    drop(obstacles);
    for (hit, velocity, time) in impacts {
        let impact = Impact {
            entity: family.entity,
            hit: space.hit(hit),
            velocity,
            time: time.clamp(0.0, 1.0),
        };
        space.impacts.push((family.id, impact));
    }

    projectile.velocity = moved.velocity.to::<Vec2>() - drift;
    if moved.ending() == Ending::Stopped {
        projectile.velocity = Vec2::ZERO;
        projectile.anchor =
            moved.contacts().last().and_then(|hit| anchor_at(space, hit, &moved, time));
    }
    moved
}

/// The move ended at the time of the hit, and the body has gone on since.
fn anchor_at(space: &Space, hit: &Hit<BodyId>, moved: &Moved<BodyId>, time: f32) -> Option<Anchor> {
    let belt: Vec2 = space.scene.surface_velocity(hit.body)?.to();
    let velocity =
        space.scene.velocity_at(hit.body, moved.position, time).ok()?.to::<Vec2>() - belt;
    let position = moved.position.to::<Vec2>() + velocity * moved.time_left();
    let position = space.scene.pose(hit.body)?.inverse_transform_point(position).to();
    Some(Anchor { body: hit.body, position })
}

/// The contacts that are no resting or sliding, each with the velocity before it and its share of the step.
/// All are remembered for the next.
fn new_contacts(
    space: &Space,
    projectile: &mut Projectile,
    start: &Start,
    contacts: &[Hit<BodyId>],
    time: f32,
) -> Vec<(Hit<BodyId>, Vec2, f32)> {
    let earlier = projectile.contacts.len();
    // Each step adds gravity to what is left of the last bounce, and the sum tends to this.
    let kept = projectile.response.restitution().min(MAX_SETTLING_RESTITUTION);
    let settling_speed = (1.0 + 1.0 / (1.0 - kept)) * projectile.gravity.length() * time;
    let velocity_of = |body: BodyId, point: Vec2| {
        space.scene.velocity_at(body, point, time).map_or(Vec2::ZERO, To::to)
    };
    let mut impacts = Vec::new();
    let mut gone = 0.0;
    let mut has_bounced = false;
    for hit in contacts {
        let normal: Vec2 = hit.normal.to();
        let velocity: Vec2 = hit.velocity().to();
        let is_known = projectile.contacts.iter().any(|&(body, known)| {
            body == hit.body && (hit.inside || known.dot(normal) > SAME_SURFACE)
        });
        let surface_velocity = velocity_of(hit.body, hit.position.to());
        let has_left = hit.distance - gone > ROUNDING * start.position.abs().max_element()
            && (surface_velocity - velocity).dot(normal) > settling_speed;
        if !is_known || has_left {
            impacts.push((*hit, velocity, hit.time() / time));
        }
        projectile.contacts.push((hit.body, normal));
        has_bounced |= has_left;
        gone = hit.distance;
    }
    // One that has settled in a V, or on a lift that sinks, may touch a surface only on some steps.
    let keeps_pace = |&(body, _): &(BodyId, Vec2)| {
        start.velocity.distance(velocity_of(body, start.position)) < settling_speed
    };
    let is_settled =
        !has_bounced && (!contacts.is_empty() || projectile.contacts.iter().any(keeps_pace));
    let forgotten =
        if is_settled { projectile.contacts.len().saturating_sub(MAX_REMEMBERED) } else { earlier };
    projectile.contacts.drain(..forgotten);
    impacts
}
