//! Leading a top-down character to a goal.

use crate::collider::{Collider, CollisionLayers};
use crate::components::Character;
use crate::state::{Carve2dState, Record, Space, role};
use crate::warning::Fault;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_time::Time;
use carve2d::{BodyId, Error, Geometry, To};
use carve2d_routes::{NoRoute, Route, Router};
use std::collections::hash_map::{Entry, HashMap};

/// A router that no navigator has used for this many steps is dropped.
const IDLE_STEPS: u64 = 600;

/// Steers a [top-down character](Character::top_down) along the shortest route to a goal, or else to the nearest
/// place that has one.
///
/// The route is for the circle about the entity's origin that holds its collider. It goes round the solid
/// colliders that the character meets, but for characters, crates and crowds, and takes no notice of
/// [`Character::ignored`]. It is found anew on each step, so it follows digging and doors, and a rollback
/// needs only this component. For hundreds with one goal, sample a [field](carve2d_routes::Field) instead.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::prelude::*;
///
/// fn guard(post: Vec2) -> impl Bundle {
///     (Collider::circle(8.0), Navigator::new(120.0).to(post))
/// }
/// ```
#[doc(alias("NavAgent", "NavigationAgent2D"))]
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone)]
#[require(Character = Character::top_down())]
pub struct Navigator {
    /// Where it heads, in the world. With none, the character's velocity is the game's to set.
    pub goal: Option<Vec2>,
    /// How fast it goes.
    pub speed: f32,
    #[reflect(ignore)]
    route: Option<Route>,
    is_cut_off: bool,
}

impl Navigator {
    /// A navigator with no goal.
    pub fn new(speed: f32) -> Self {
        Self { speed, ..Self::default() }
    }

    /// Sets the goal.
    #[must_use]
    pub fn to(self, goal: Vec2) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// The route as the last step began. Its length is how far there was still to go.
    pub fn route(&self) -> Option<&Route> {
        self.route.as_ref()
    }

    /// Whether there was no way to the goal in the last step.
    pub fn is_cut_off(&self) -> bool {
        self.is_cut_off
    }
}

/// Navigators share a router if all this is the same.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    radius_bits: u32,
    layers: CollisionLayers,
    roles: u32,
    ignored_tags: Vec<u32>,
}

/// Each with the number of steps for which it has not been used.
#[derive(Default)]
pub(crate) struct Routers(HashMap<Kind, (Router, u64)>);

pub(crate) fn steer(
    mut navigators: Query<(Entity, &mut Navigator, &mut Character, Option<&Collider>)>,
    mut routers: Local<Routers>,
    state: Res<Carve2dState>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let duration = time.delta_secs();
    for (entity, mut navigator, mut character, collider) in &mut navigators {
        let Some((id, goal)) =
            state.space.id(entity).zip(navigator.goal).filter(|_| duration > 0.0)
        else {
            if navigator.route.is_some() || navigator.is_cut_off {
                *navigator = Navigator { route: None, is_cut_off: false, ..*navigator };
            }
            continue;
        };
        let found = collider
            .ok_or(Error::NoPoints)
            .and_then(|collider| routers.find(&state.space, id, collider, &character, goal));
        (navigator.route, navigator.is_cut_off) = found.unwrap_or_else(|error| {
            commands.queue(move |world: &mut World| Fault::Route.warn(world, entity, &error));
            (None, true)
        });
        character.velocity = navigator.route.as_ref().map_or(Vec2::ZERO, |route| {
            (route.point_at(navigator.speed * duration) - route.start()).to::<Vec2>() / duration
        });
    }
    routers.0.retain(|_, (_, idle_steps)| {
        *idle_steps += 1;
        *idle_steps < IDLE_STEPS
    });
}

impl Routers {
    /// The route to follow, and whether the goal is cut off.
    fn find(
        &mut self,
        space: &Space,
        id: BodyId,
        collider: &Collider,
        character: &Character,
        goal: Vec2,
    ) -> Result<(Option<Route>, bool), Error> {
        let record: &Record = &space.scene[id];
        let radius = collider.mover(&record.placement)?.reach();
        let tags = &character.settings.ignored_tags;
        let kind = Kind {
            radius_bits: radius.to_bits(),
            layers: record.traits.layers,
            roles: record.traits.roles,
            ignored_tags: tags.clone(),
        };
        let (router, idle_steps) = match self.0.entry(kind) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert((Router::new(radius)?, 0)),
        };
        *idle_steps = 0;
        let mut walls = space.scene.met_by(id)?.layers(role::WALL);
        if !tags.is_empty() {
            walls = walls.without_tags(tags.iter().copied());
        }
        // A collider that is not round may be nearer to a wall than its circle can.
        let disc = carve2d::Circle::from_radius(radius)?.into();
        let start = walls.slide(&disc, record.position(), Vec2::ZERO, 0.0).position;
        match router.route(&walls, start, goal) {
            Ok(route) => Ok((Some(route), false)),
            Err(NoRoute::BadInput(error)) => Err(error),
            Err(reason) => Ok((
                reason.nearest().and_then(|nearest| router.route(&walls, start, nearest).ok()),
                true,
            )),
        }
    }
}
