//! What a walker remembers, and the order of one frame.

use super::one_way::{Drop, OneWayRules};
use super::platforms::{Ground, Seen};
use super::settings::Settings;
use super::walk::{Touched, Walk};
use crate::collide::ConvexShape;
use crate::collide::slop::OVERLAP_DEPTH;
use crate::math::Xy;
use crate::math::float::max;
use crate::math::tolerance::MARGIN;
use crate::motion::move_loop::MoveState;
use crate::ray::BodyId;
use crate::world::{ShapeQuery, World};

#[derive(Clone, Debug)]
pub(crate) struct Controller {
    pub settings: Settings,
    pub memory: Memory,
}

/// The end of the last frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    pub wants_to_drop: bool,
    pub position: Xy,
    pub ground: Option<Ground>,
    pub drop: Option<Drop>,
    pub seen: Seen,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outcome {
    pub touched: Touched,
    pub carried: Xy,
    pub true_velocity: Xy,
}

impl Default for Controller {
    fn default() -> Self {
        Self { settings: Settings::new(), memory: Memory::default() }
    }
}

impl Controller {
    pub(super) fn walk(
        &mut self,
        world: &World<'_>,
        shape: &ConvexShape,
        state: &mut MoveState,
    ) -> Outcome {
        state.is_valid &= world.has_boundary();
        if !state.is_valid {
            return Outcome::default();
        }
        let filter = self.settings.tag_filter(world);
        let world = &World { tags: filter.as_ref().or(world.tags), ..*world };
        let query = ShapeQuery::new(world, shape, state.position);
        self.recall(&query, state.position);
        let Self { settings, memory } = self;
        let platforms = OneWayRules { settings, drop: memory.drop };
        let mut query = ShapeQuery { one_way: Some(&platforms), ..query };

        state.position = memory.footing(&query, settings, state.position).unwrap_or(state.position);
        let start = state.position;
        let carried = memory.carry(&mut query, settings, state);
        let was_crushed = core::mem::take(&mut state.is_stuck);
        let mut walk = Walk::new(settings, &query, state.velocity, memory.ground.is_some());
        state.run(&mut query, settings.push_limits(shape), &mut walk);
        state.is_stuck |= was_crushed;

        // Note a body that the walker has risen to touch, so that `is_rider` does not take it for a rider.
        let has_risen = (state.position - start).dot(settings.up) > 0.0 && world.is_scene();
        let roof = if has_risen {
            query.cast(state.position, settings.up, 2.0 * MARGIN * query.slop).hit
        } else {
            None
        };
        memory.position = state.position;
        memory.ground = walk.touched.ground.map(|at| Ground::new(&state.contacts[at], shape));
        let is_falling = memory.ground.is_none() && state.velocity.dot(settings.up) <= 0.0;
        memory.drop.take_if(|drop| {
            !is_falling
                || drop.normal.dot(state.position - drop.point) + shape.support(drop.normal) < 0.0
        });
        let touched = state.contacts.iter().map(|contact| contact.body);
        let touched = touched.chain(roof.map(|hit| hit.contact.body));
        let touched = touched.chain(memory.drop.map(|drop| drop.body));
        memory.seen.update(&query, state.position, state.duration, touched);
        let ground_velocity = if carried == Xy::ZERO || state.duration == 0.0 {
            Xy::ZERO
        } else {
            carried / state.duration
        };
        Outcome {
            touched: walk.touched,
            carried,
            true_velocity: walk.true_velocity + ground_velocity,
        }
    }

    /// Brings the memory up to date with what the game has done since the last frame.
    fn recall(&mut self, query: &ShapeQuery<'_>, position: Xy) {
        let memory = &mut self.memory;
        let shape = query.shape;
        let wants_to_drop = core::mem::take(&mut memory.wants_to_drop);
        if !position.is_within(2.0 * (shape.outer_radius + MARGIN * query.slop), memory.position) {
            *memory = Memory::default();
        }
        if memory.seen.enter(&query.world) {
            memory.ground = None;
            memory.drop = None;
        }
        let is_one_way = |id: BodyId| query.body(id).is_some_and(|body| body.one_way.is_some());
        let lets_go = |ground: &mut Ground| {
            wants_to_drop
                && (self.settings.is_one_way(ground.layers, Some(ground.tag))
                    || is_one_way(ground.body))
        };
        if let Some(Ground { body, foot, normal, tol, .. }) = memory.ground.take_if(lets_go) {
            let thickness = 0.25 * shape.inner_radius + MARGIN * tol;
            memory.drop = Some(Drop { body, point: foot, normal, thickness });
        }
        if let Some(drop) = &mut memory.drop
            && let Some(motion) = memory.seen.motion(&query.world, drop.body)
        {
            drop.point = motion.point(drop.point);
            drop.normal = motion.direction(drop.normal);
        }
    }

    pub fn fits(&self, world: &World<'_>, shape: &ConvexShape, position: Xy) -> bool {
        let platforms = OneWayRules { settings: &self.settings, drop: None };
        let filter = self.settings.tag_filter(world);
        let world = &World { tags: filter.as_ref().or(world.tags), ..*world };
        let query =
            ShapeQuery { one_way: Some(&platforms), ..ShapeQuery::new(world, shape, position) };
        let memory = &self.memory;
        let Some(place) = memory.footing(&query, &self.settings, position) else { return false };
        // Ground that has moved since the last walk will take the walker along.
        let ground = memory.ground.filter(|_| position.is_within(query.slop, memory.position));
        let ride =
            ground.and_then(|ground| memory.seen.ride(&query, &self.settings, &ground, place, 0.0));
        query.is_free(ride.unwrap_or(place), OVERLAP_DEPTH)
    }
}

impl Memory {
    /// Where a walker that has changed its shape must be, for its feet to stay on the ground. `None`
    /// if a roof is in the way.
    fn footing(&self, query: &ShapeQuery<'_>, settings: &Settings, position: Xy) -> Option<Xy> {
        let (normal, depth) =
            self.ground.map_or((Xy::ZERO, 0.0), |ground| (ground.normal, ground.depth));
        let growth = query.shape.support(-normal) - depth;
        let upness = normal.dot(settings.up);
        if growth == 0.0 || upness <= 0.0 || !position.is_within(query.slop, self.position) {
            return Some(position);
        }
        let place = position + settings.up * (growth / max(upness, settings.min_cos));
        (!query.is_any_in_the_way(position, place)).then_some(place)
    }

    /// Applies the motion of the bodies since the last walk, and makes the query ignore the walkers that this
    /// one lifts. Returns how far the ground carried the walker.
    fn carry(&self, query: &mut ShapeQuery<'_>, settings: &Settings, state: &mut MoveState) -> Xy {
        let start = state.position;
        let ride = self.ground.and_then(|ground| {
            Some((ground.body, self.seen.ride(query, settings, &ground, start, state.time)?))
        });
        let lift = ride.map_or(0.0, |(_, goal)| max((goal - start).dot(settings.up), 0.0));
        let jump = max(state.velocity.dot(settings.up) * state.time, 0.0);
        if lift + jump > 0.0 {
            let drift = ride.map_or(0.0, |(_, goal)| (goal - start).cross(settings.up));
            let room = self.seen.lift_walkers(query, settings, start, lift + jump, drift);
            // A jump ends when the walker on top meets a ceiling.
            if !query.ignored.is_empty() && room < lift + jump && jump > 0.0 {
                state.velocity = state.velocity.pushed_back(-settings.up, 0.0);
            }
        }
        self.seen.carry(query, ride, state);
        ride.map_or(Xy::ZERO, |_| state.position - start)
    }
}
