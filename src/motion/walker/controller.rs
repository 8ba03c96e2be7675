//! What a walker remembers, and the order of one frame.

use super::one_way::{Drop, OneWayRules};
use super::platforms::{Ground, Watched};
use super::settings::Settings;
use super::walk::{Touched, Walk};
use crate::collide::ConvexShape;
use crate::collide::slop::OVERLAP_DEPTH;
use crate::math::Xy;
use crate::math::float::max;
use crate::math::tolerance::MARGIN;
use crate::motion::move_loop::MoveState;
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
    pub watched: Watched,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outcome {
    pub touched: Touched,
    pub carried: Xy,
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
        if !state.is_valid {
            return Outcome::default();
        }
        let query = ShapeQuery::new(world, shape, state.position);
        self.recall(&query, state.position);
        let Self { settings, memory } = self;
        let mut platforms =
            OneWayRules { settings, drop: memory.drop, inner_walls: Default::default() };
        if !settings.one_way_tags.is_empty() {
            let reach = state.velocity.length() * state.time + 4.0 * shape.outer_radius;
            platforms.find_inner_walls(world, shape.bounds(state.position).grown(reach));
        }
        let mut query = ShapeQuery { one_way: Some(&platforms), ..query };

        state.position = memory.footing(&query, settings, state.position).unwrap_or(state.position);
        let carried = memory.watched.carry(&query, settings, memory.ground.as_ref(), state);
        if !carried.riders.is_empty() {
            // It cannot jump while it overlaps them.
            state.velocity = state.velocity.pushed_back(-settings.up, 0.0);
            query.ignored = carried.riders;
        }
        let mut walk = Walk::new(settings, &query, state.velocity, memory.ground.is_some());
        state.run(&mut query, settings.push_limits(shape), &mut walk);
        state.is_stuck |= carried.is_run_through;

        memory.position = state.position;
        memory.ground = walk.touched.ground.map(|at| Ground::new(&state.contacts[at], shape));
        let is_falling = memory.ground.is_none() && state.velocity.dot(settings.up) <= 0.0;
        memory.drop.take_if(|drop| {
            !is_falling
                || drop.normal.dot(state.position - drop.point) + shape.support(drop.normal) < 0.0
        });
        memory.watched.clear();
        if world.is_scene() {
            memory.watched.update(&query, settings, state.position);
        }
        Outcome { touched: walk.touched, carried: carried.by }
    }

    /// Brings the memory up to date with what the game has done since the last frame.
    fn recall(&mut self, query: &ShapeQuery<'_>, position: Xy) {
        let (memory, shape) = (&mut self.memory, query.shape);
        let wants_to_drop = core::mem::take(&mut memory.wants_to_drop);
        if !position.is_within(2.0 * (shape.outer_radius + MARGIN * query.slop), memory.position) {
            (memory.ground, memory.drop) = (None, None);
            return memory.watched.clear();
        }
        memory.watched.catch_up(query, position);
        let lets_go =
            |it: &mut Ground| wants_to_drop && self.settings.is_one_way(it.layers, it.tag);
        if let Some(Ground { body, foot, normal, tol, .. }) = memory.ground.take_if(lets_go) {
            let thickness = 0.25 * shape.inner_radius + MARGIN * tol;
            memory.drop = Some(Drop { body, point: foot, normal, thickness });
        }
        if let Some(drop) = &mut memory.drop
            && let Some(motion) = memory.watched.motion(&query.world, drop.body)
        {
            (drop.point, drop.normal) = (motion.point(drop.point), motion.direction(drop.normal));
        }
    }

    pub fn fits(&self, world: &World<'_>, shape: &ConvexShape, position: Xy) -> bool {
        let platforms =
            OneWayRules { settings: &self.settings, drop: None, inner_walls: Default::default() };
        let query =
            ShapeQuery { one_way: Some(&platforms), ..ShapeQuery::new(world, shape, position) };
        let (Self { settings, memory }, Some(place)) =
            (self, self.memory.footing(&query, &self.settings, position))
        else {
            return false;
        };
        // Ground that has moved since the last walk will take the walker along.
        let ground = memory.ground.filter(|_| position.is_within(query.slop, memory.position));
        let ride =
            ground.and_then(|ground| memory.watched.ride(&query, settings, &ground, place, 0.0));
        query.is_free(ride.unwrap_or(place), OVERLAP_DEPTH)
    }
}

impl Memory {
    /// Where a walker that has changed its shape must be, for its feet to stay on the ground. `None`
    /// if a roof is in the way.
    fn footing(&self, query: &ShapeQuery<'_>, settings: &Settings, position: Xy) -> Option<Xy> {
        let (normal, depth) = self.ground.map_or((Xy::ZERO, 0.0), |it| (it.normal, it.depth));
        let (growth, upness) = (query.shape.support(-normal) - depth, normal.dot(settings.up));
        if growth == 0.0 || upness <= 0.0 || !position.is_within(query.slop, self.position) {
            return Some(position);
        }
        let (place, mut is_open) =
            (position + settings.up * (growth / max(upness, settings.min_cos)), true);
        query.bodies(query.shape.bounds(position).union(query.shape.bounds(place)), &mut |body| {
            is_open = !query.is_in_the_way(body, position, place);
            is_open
        });
        is_open.then_some(place)
    }
}
