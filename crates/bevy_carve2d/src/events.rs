//! Working out a step's touches, and sending them with its impacts in the order of their times.

use crate::components::{Impact, Struck, TouchBegan, TouchEnded, Touching};
use crate::state::{Carve2dState, Record, Space, StepCount, TouchState, role};
use bevy_ecs::{event::Event, prelude::*};
use bevy_math::{Affine2, Vec2};
use carve2d::{BodyId, To, Touch};

/// Places that differ by this share of the coordinates are the same but for rounding.
const ROUNDING: f32 = 32.0 * f32::EPSILON;

/// Something that has happened at one time of a step.
enum Happening {
    Met(BodyId, BodyId, Vec2),
    Parted(BodyId, BodyId, Vec2),
    /// A touch goes on, but may have come to count or ceased to.
    Changed(BodyId, BodyId),
    Impact(BodyId, Impact),
}

pub(crate) fn report(world: &mut World) -> Result {
    let space = Space::of(world);
    let retired = space.take_retired();
    let happenings = space.happenings()?;
    // No body has a velocity of its own, so the time does not matter.
    space.scene.step(0.0)?;
    space.step += 1;

    for (time, happening) in happenings {
        match happening {
            Happening::Met(a, b, position) => {
                let space = Space::of(world);
                space.scene[a].touches.insert(b, TouchState::default());
                space.scene[b].touches.insert(a, TouchState::default());
                announce(world, [a, b], true, position, time);
            }
            Happening::Parted(a, b, position) => {
                announce(world, [a, b], false, position, time);
                let space = Space::of(world);
                space.scene[a].touches.remove(&b);
                space.scene[b].touches.remove(&a);
            }
            Happening::Changed(a, b) => {
                let scene = &Space::of(world).scene;
                let contact = scene.contact_between(a, b, f32::INFINITY);
                let position = contact.map_or(scene[a].position(), |contact| contact.position.to());
                announce(world, [a, b], true, position, time);
            }
            Happening::Impact(projectile, impact) => send_impact(world, projectile, impact),
        }
    }
    Space::of(world).remove_retired(retired);
    Space::scope(world, relist);
    Ok(())
}

impl Space {
    /// All that has happened in this step, in order.
    fn happenings(&mut self) -> Result<Vec<(f32, Happening)>> {
        let touches = self.touches.update_timed(&self.scene, &self.waypoints)?;
        self.waypoints.clear();
        let mut changed = self.wake();
        for id in self.regrouped.drain(..) {
            changed
                .extend(self.scene[id].touches.keys().map(|&other| (id.min(other), id.max(other))));
        }
        changed.sort_unstable();
        changed.dedup();

        let mut happenings =
            Vec::from_iter(changed.into_iter().map(|(a, b)| (0.0, Happening::Changed(a, b))));
        for event in touches {
            let position = event.position.map_or(Vec2::ZERO, To::to);
            let happening = match event.touch {
                Touch::Began(a, b) => {
                    if are_still(&self.scene[a], &self.scene[b], self.step) {
                        self.dormant.insert((a, b), relative(&self.scene[a], &self.scene[b]));
                    }
                    Happening::Met(a, b, position)
                }
                Touch::Ended(a, b) => {
                    self.dormant.remove(&(a, b));
                    Happening::Parted(a, b, position)
                }
            };
            happenings.push((event.time, happening));
        }
        let impacts = self.impacts.drain(..);
        happenings.extend(impacts.map(|(id, impact)| (impact.time, Happening::Impact(id, impact))));

        // A pooled entity has an old body and a new one, and the touches of the old end first.
        let is_retired = |id: BodyId| self.scene[id].is_retired;
        let rank = |happening: &Happening| match *happening {
            Happening::Changed(..) => 0,
            Happening::Parted(a, b, _) if is_retired(a) || is_retired(b) => 1,
            _ => 2,
        };
        happenings.sort_by(|p, q| p.0.total_cmp(&q.0).then_with(|| rank(&p.1).cmp(&rank(&q.1))));
        Ok(happenings)
    }

    /// Takes out the dormant touches of which one body has moved against the other, or is now driven.
    fn wake(&mut self) -> Vec<(BodyId, BodyId)> {
        let Self { scene, step, dormant, .. } = self;
        let wakes = |&(a, b): &(BodyId, BodyId), before: &mut Affine2| {
            let [first, second] = [&scene[a], &scene[b]];
            if first.is_still_in(*step) && second.is_still_in(*step) {
                return false;
            }
            let now = relative(first, second);
            let size = first.position().abs().max(second.position().abs()).max_element();
            let is_driven = first.traits.drive.is_some() || second.traits.drive.is_some();
            let rounding = ROUNDING * size / second.placement.pose.scale();
            is_driven
                || !now.translation.abs_diff_eq(before.translation, rounding)
                || !now.matrix2.abs_diff_eq(before.matrix2, ROUNDING * before.x_axis.length())
        };
        dormant.extract_if(.., wakes).map(|(pair, _)| pair).collect()
    }
}

fn are_still(first: &Record, second: &Record, step: StepCount) -> bool {
    first.is_still_in(step) && second.is_still_in(step)
        || first.is_still_beside(second, step)
        || second.is_still_beside(first, step)
}

/// The place of one body as another sees it.
fn relative(body: &Record, observer: &Record) -> Affine2 {
    let inverse = observer.transform.matrix2.inverse();
    let translation = inverse * (body.position() - observer.position());
    Affine2::from_mat2_translation(inverse * body.transform.matrix2, translation)
}

/// Tells each side of a pair what it has yet to hear. Both are decided before an observer of either runs.
fn announce(world: &mut World, [a, b]: [BodyId; 2], are_touching: bool, position: Vec2, time: f32) {
    let space = &world.resource::<Carve2dState>().space;
    let [first, second] = [&space.scene[a], &space.scene[b]];
    let counts = are_touching
        && !first.is_retired
        && !second.is_retired
        && first.traits.layers.interacts_with(second.traits.layers)
        && !space.dormant.contains_key(&(a, b));
    let sides = [(first, second, b), (second, first, a)].map(|(own, other, other_id)| {
        let was_told = own.touches.get(&other_id).is_some_and(|touch| touch.is_told);
        let is_told = counts && (own.has_role(role::LISTENER) || is_observed(world, own.entity));
        let event = TouchBegan {
            entity: own.entity,
            other: other.entity,
            owner: own.traits.owner,
            other_owner: other.traits.owner,
            position,
            time,
        };
        (was_told, is_told, event)
    });

    let space = Space::of(world);
    for ((own, other), (_, is_told, event)) in [(a, b), (b, a)].into_iter().zip(sides) {
        space.scene[own].touches.insert(other, TouchState { counts, is_told });
        if space.scene[own].has_role(role::LISTENER) {
            space.relisted.push(event.entity);
        }
    }
    for (was_told, is_told, event) in sides {
        let TouchBegan { entity, other, owner, other_owner, .. } = event;
        if is_told && !was_told {
            send(world, event);
        } else if was_told && !is_told {
            send(world, TouchEnded { entity, other, owner, other_owner, position, time });
        }
    }
}

/// Whether an entity has an observer of its own for touches.
fn is_observed(world: &World, entity: Entity) -> bool {
    let keys = [world.event_key::<TouchBegan>(), world.event_key::<TouchEnded>()];
    let mut observers =
        keys.into_iter().filter_map(|key| world.observers().try_get_observers(key?));
    observers.any(|observers| observers.entity_observers().contains_key(&entity))
}

fn send_impact(world: &mut World, projectile: BodyId, impact: Impact) {
    let Impact { entity, hit, velocity, time } = impact;
    let scene = &Space::of(world).scene;
    if scene[projectile].is_retired {
        return;
    }
    // The projectile has been stopped even by what has gone since, so it still hears of that.
    let has_target = !scene[hit.exact.body].is_retired;
    send(world, impact);
    if has_target {
        send(world, Struck { entity: hit.entity, projectile: entity, hit, velocity, time });
    }
}

/// Writes the message, and runs the observers and their commands.
pub(crate) fn send<E>(world: &mut World, event: E)
where
    E: Message + Clone + for<'a> Event<Trigger<'a>: Default>,
{
    world.write_message(event.clone());
    world.trigger(event);
    world.flush();
}

fn relist(world: &mut World, space: &mut Space) {
    let mut entities = std::mem::take(&mut space.relisted);
    entities.retain(|&entity| world.get::<Touching>(entity).is_some());
    entities.sort_unstable();
    entities.dedup();
    for entity in entities {
        if let Some(mut touching) = world.get_mut::<Touching>(entity) {
            touching.set_if_neq(Touching(space.touching(entity).collect()));
        }
    }
}
