//! Many balls against each other and the walls, in order of time.
//!
//! This is event-driven molecular dynamics (Alder and Wainwright, 1959). Each ball is on a straight leg
//! that ends at a wall or with the step. The legs are in an index, so a new one is tested against only
//! those that it crosses. An event is void if either of its balls has begun another leg since.

use super::contacts::{Contacts, MAX_DEVIATION};
use super::move_loop::MoveState;
use super::response::Reaction;
use super::two_bodies::bounced;
use crate::collide::{Approach, ConvexShape};
use crate::index::{Index, Proxy};
use crate::math::float::{max, min};
use crate::math::tolerance::{ANGLE_NOISE, MARGIN, tolerance};
use crate::math::{Heap, Xy, sort_ids};
use crate::ray::BodyId;
use crate::world::{CastHit, Clock, PushLimits, ShapeQuery, World};
use alloc::{boxed::Box, vec::Vec};

/// Balls that lose speed can meet infinitely often in a finite time. So after this many bounces in one
/// step, a ball's next are elastic (Luding and McNamara, 1998).
const DAMPED_BOUNCES: u32 = 16;

/// A ball with more bounces than this is jammed, and stands still for the rest of the step.
const MAX_BOUNCES: u32 = 1024;

/// A ball with more legs than this is jammed too. Most such legs only follow a rotating wall.
const MAX_LEGS: u32 = 8 * MAX_BOUNCES;

/// A leg that ends only because a wall has made a whole turn counts as this many.
const WHIRL_LEGS: u32 = MAX_LEGS / 64;

/// Stands for a wall in an event.
const WALL: u32 = u32::MAX;

/// One ball, on its present leg.
pub(super) struct BallState {
    position: Xy,
    pub velocity: Xy,
    pub is_stuck: bool,
    /// The times at which the leg starts and ends, and the wall there.
    span: [f64; 2],
    wall: Option<Box<CastHit>>,
    /// The ball's contacts with walls since it last hit another ball.
    contacts: Option<Box<Contacts>>,
    legs: u32,
    bounces: u32,
    shape: ConvexShape,
    /// The slop of its legs so far. As in any move it never shrinks, or the ball could be inside what it had grazed.
    slop: f64,
    inverse_mass: f64,
}

impl BallState {
    pub fn new(position: Xy, velocity: Xy, radius: f64, inverse_mass: f64) -> Self {
        let shape = ConvexShape::hull(&[Xy::ZERO], radius, Some(Proxy::disc(Xy::ZERO, radius)));
        Self {
            position,
            velocity,
            is_stuck: false,
            span: [0.0; 2],
            wall: None,
            contacts: None,
            legs: 0,
            bounces: 0,
            shape,
            slop: 0.0,
            inverse_mass,
        }
    }

    fn motion(&self) -> Xy {
        if self.is_stuck { Xy::ZERO } else { self.velocity }
    }

    pub fn at(&self, time: f64) -> Xy {
        self.position + self.motion() * (min(time, self.span[1]) - self.span[0])
    }

    fn proxy(&self) -> Proxy {
        Proxy::capsule(self.position, self.at(self.span[1]), self.shape.radius)
    }

    /// The time of impact with another ball, if that is between `now` and the end of either leg.
    fn meets(&self, other: &Self, now: f64) -> Option<f64> {
        let closing = self.motion() - other.motion();
        let reach = self.shape.radius + other.shape.radius;
        let approach = Approach::new(self.at(now) - other.at(now), closing, reach)?;
        let speed = closing.length();
        // Rounding can leave a tiny closing speed after a bounce, which must not count as an approach.
        let noise = 8.0 * ANGLE_NOISE * reach * (self.motion().length() + other.motion().length());
        let time = now + approach.distance / speed;
        let is_met = approach.ahead * speed > noise && approach.miss < reach;
        (is_met && time <= min(self.span[1], other.span[1])).then_some(time)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Struck {
    Ball(u32),
    Wall(BodyId),
}

pub(super) struct Bounce {
    pub ball: u32,
    pub struck: Struck,
    pub time: f64,
    pub position: Xy,
    pub normal: Xy,
    pub speed: f64,
    pub restitution: f64,
}

/// The time, the two balls or a ball and [`WALL`], and how many legs each had had.
type Event = (f64, [u32; 2], [u32; 2]);

pub(super) struct BallSolver<'a> {
    world: &'a World<'a>,
    pub ball_states: Vec<BallState>,
    pub bounces: Vec<Bounce>,
    legs: Index,
    /// The balls that started the step in each other.
    overlaps: Vec<[u32; 2]>,
    events: Heap<Event>,
    duration: f64,
    restitution: f64,
}

impl<'a> BallSolver<'a> {
    /// Plays a whole step.
    pub fn played(
        world: &'a World<'a>,
        ball_states: Vec<BallState>,
        duration: f64,
        restitution: f64,
    ) -> Self {
        let mut solver = Self {
            world,
            ball_states,
            bounces: Vec::new(),
            legs: Index::default(),
            overlaps: Vec::new(),
            events: Heap::default(),
            duration,
            restitution,
        };
        let all = 0..solver.ball_states.len() as u32;
        for ball in all.clone() {
            solver.get_free(ball);
            solver.aim(ball, 0.0);
        }
        solver.legs = Index::new(all.clone().zip(solver.ball_states.iter().map(BallState::proxy)));
        for ball in all {
            solver.predict(ball, 0.0, ball);
        }
        while let Some((now, balls @ [ball, other], legs)) = solver.events.pop() {
            let is_current = |at: usize| {
                solver
                    .ball_states
                    .get(balls[at] as usize)
                    .is_none_or(|ball_state| ball_state.legs == legs[at])
            };
            if !(is_current(0) && is_current(1)) {
                continue;
            }
            let met = &balls[..if other == WALL { 1 } else { 2 }];
            for &ball in met {
                let ball_state = &mut solver.ball_states[ball as usize];
                ball_state.position = ball_state.at(now);
                ball_state.span[0] = now;
            }
            if other == WALL {
                solver.bounce_off_wall(ball, now)
            } else {
                solver.bounce_apart(balls, now)
            }
            for &ball in met {
                solver.aim(ball, now);
                solver.legs.set(ball, solver.ball_states[ball as usize].proxy());
            }
            for &ball in met {
                solver.predict(ball, now, 0);
            }
        }
        sort_ids(&mut solver.overlaps);
        for balls in core::mem::take(&mut solver.overlaps) {
            solver.ease_apart(balls);
        }
        solver
    }

    /// Positions are rounded after every step, so balls that travel side by side would drift into each other.
    /// At the end of the step, this separates a pair by one tolerance if it overlaps by that much.
    fn ease_apart(&mut self, balls: [u32; 2]) {
        let [first, second] = balls.map(|ball| &self.ball_states[ball as usize]);
        let ends = [first, second].map(|ball_state| ball_state.at(self.duration));
        let end = self.duration;
        let tol = tolerance(self.world.rel_tol, max(ends[0].magnitude(), ends[1].magnitude()));
        if !ends[0].is_within(first.shape.radius + second.shape.radius - tol, ends[1]) {
            return;
        }
        let push = (ends[1] - ends[0]).unit_or(Xy::X) * (0.5 * tol);
        for (ball, from, push) in [(balls[0], ends[0], -push), (balls[1], ends[1], push)] {
            let ball_state = &mut self.ball_states[ball as usize];
            if ball_state.inverse_mass > 0.0 && !ball_state.is_stuck {
                let query =
                    query_at(self.world, &ball_state.shape, from, ball_state.slop, [end; 2]);
                ball_state.position = query.settle(from + push).unwrap_or(from);
                ball_state.span = [end; 2];
            }
        }
    }

    fn get_free(&mut self, ball: u32) {
        let BallState { position, shape, slop, is_stuck, .. } =
            &mut self.ball_states[ball as usize];
        let mut query = query_at(self.world, shape, *position, *slop, [0.0, self.duration]);
        if !self.world.is_vacant(shape.bounds(*position).grown(self.world.travel(query.clock))) {
            let mut state = MoveState::new(*position, Xy::ZERO, 0.0);
            state.advance_in(&mut query, PushLimits::of(shape), &mut |_| Reaction::Slide.into());
            *position = state.position;
            *slop = query.slop;
            *is_stuck = state.is_stuck;
        }
    }

    /// Starts a leg, and finds the wall that ends it.
    fn aim(&mut self, ball: u32, now: f64) {
        let ball_state = &mut self.ball_states[ball as usize];
        let left = self.duration - now;
        ball_state.legs += 1;
        ball_state.is_stuck |= ball_state.bounces > MAX_BOUNCES || ball_state.legs > MAX_LEGS;
        ball_state.is_stuck |= !(ball_state.position + ball_state.velocity * left).is_in_range();
        ball_state.span = [now, self.duration];
        ball_state.wall = None;
        if ball_state.is_stuck {
            return;
        }
        let query = query_at(
            self.world,
            &ball_state.shape,
            ball_state.position,
            ball_state.slop,
            ball_state.span,
        );
        ball_state.slop = query.slop;
        let is_leaning = ball_state.contacts.as_ref().is_some_and(|contacts| contacts.is_leaning());
        let leg = match &mut ball_state.contacts {
            Some(contacts) => contacts.next(&query, ball_state.position, ball_state.velocity, left),
            None => Some(query.next_contact(ball_state.position, ball_state.velocity, left)),
        };
        let Some(leg) = leg else {
            ball_state.is_stuck = true;
            return;
        };
        if let Some(contacts) = &mut ball_state.contacts {
            // A ball that leans on a wall flies straight to where the wall pushes it. The part of the push
            // that only undoes an overlap adds no speed.
            let push = leg.end - (ball_state.position + ball_state.velocity * leg.time);
            if is_leaning
                && leg.time > 0.0
                && let Some(direction) = push.unit()
            {
                let most = 8.0
                    * MAX_DEVIATION
                    * (ball_state.velocity.length() + contacts.planes.top_speed);
                let speed = min(max(push.length() - MARGIN * query.slop, 0.0) / leg.time, most);
                ball_state.velocity += direction * speed;
                ball_state.position = leg.end - ball_state.velocity * leg.time;
            }
            contacts.arrive(&query.after(leg.time), &leg, ball_state.velocity);
        }
        if leg.hit.is_none() && leg.time < left && !is_leaning {
            ball_state.legs += WHIRL_LEGS;
        }
        if leg.hit.is_some() || leg.time < left {
            ball_state.span[1] = min(now + leg.time, self.duration);
            ball_state.wall = leg.hit.map(Box::new);
            self.events.push((ball_state.span[1], [ball, WALL], [ball_state.legs, 0]));
        }
    }

    /// Queues the impacts of `ball` with the balls whose index is at least `from`.
    fn predict(&mut self, ball: u32, now: f64, from: u32) {
        let Self { ball_states, events, legs, overlaps, .. } = self;
        legs.meeting(&ball_states[ball as usize].proxy(), None, |other| {
            let balls = [ball.min(other), ball.max(other)];
            let [first, second] = balls.map(|ball| &ball_states[ball as usize]);
            if now == 0.0
                && other > ball
                && first
                    .position
                    .is_within(first.shape.radius + second.shape.radius, second.position)
            {
                overlaps.push(balls);
            }
            if other >= from
                && let Some(time) = first.meets(second, now)
            {
                events.push((time, balls, [first.legs, second.legs]));
            }
        });
    }

    fn restitution(&self, bounces: u32) -> f64 {
        if bounces >= DAMPED_BOUNCES { 1.0 } else { self.restitution }
    }

    fn bounce_apart(&mut self, balls: [u32; 2], time: f64) {
        let pair @ [first, second] = balls.map(|ball| &self.ball_states[ball as usize]);
        let normal = (second.position - first.position).unit_or(Xy::X);
        let before = pair.map(BallState::motion);
        let inverse_masses = match pair
            .map(|ball_state| if ball_state.is_stuck { 0.0 } else { ball_state.inverse_mass })
        {
            // Two immovable balls must not pass through each other, so any that is not stuck gets unit mass.
            [0.0, 0.0] => pair.map(|ball_state| f64::from(!ball_state.is_stuck)),
            some => some,
        };
        let restitution = self.restitution(first.bounces.max(second.bounces));
        let after = bounced(normal, before, inverse_masses, restitution);
        let position = first.position + normal * first.shape.radius;
        let speed = normal.dot(before[0] - before[1]);
        self.bounces.push(Bounce {
            ball: balls[0],
            struck: Struck::Ball(balls[1]),
            time,
            position,
            normal: -normal,
            speed,
            restitution,
        });
        for (ball, velocity) in balls.into_iter().zip(after) {
            let ball_state = &mut self.ball_states[ball as usize];
            ball_state.bounces += 1;
            ball_state.contacts = None;
            if !ball_state.is_stuck {
                ball_state.velocity = velocity;
            }
        }
    }

    fn bounce_off_wall(&mut self, ball: u32, time: f64) {
        let restitution = self.restitution(self.ball_states[ball as usize].bounces);
        let BallState {
            position, velocity, is_stuck, wall, contacts, shape, slop, bounces, ..
        } = &mut self.ball_states[ball as usize];
        let Some(hit) = wall.take() else { return };
        let query = query_at(self.world, shape, *position, *slop, [time, self.duration]);
        let contacts = contacts.get_or_insert_with(|| Box::new(Contacts::new(*velocity)));
        let normal = hit.normal();
        let plane = contacts.plane_of(&query, &hit, *velocity, &mut || {
            let struck = Struck::Wall(hit.contact.body);
            let position = hit.contact.arrival.position();
            let speed = normal.dot(query.surface_velocity(&hit.contact) - *velocity);
            self.bounces.push(Bounce { ball, struck, time, position, normal, speed, restitution });
            *bounces += 1;
            Reaction::Bounce(restitution).into()
        });
        let Some(after) = contacts.velocity_after(&query, *velocity, plane) else {
            *is_stuck = true;
            return;
        };
        // A fixed concave arc curves into the ball's path, so the ball leaves it by a low hop at the same
        // speed.
        let lift = MAX_DEVIATION * after.length() - normal.dot(after);
        let hops = hit.is_concave() && lift > 0.0 && query.motion(plane.body).is_none();
        *velocity =
            if hops { (after + normal * lift).unit_or(normal) * after.length() } else { after };
    }
}

/// A ball's query at a time within a step, with no less than the slop that it has had.
fn query_at<'a>(
    world: &World<'a>,
    shape: &'a ConvexShape,
    position: Xy,
    slop: f64,
    [time, duration]: [f64; 2],
) -> ShapeQuery<'a> {
    let clock = world.clock(duration).map(|clock| Clock { time, ..clock });
    let query = ShapeQuery::new(world, shape, position);
    ShapeQuery { clock, slop: max(query.slop, slop), ..query }
}
