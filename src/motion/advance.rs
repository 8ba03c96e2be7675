//! A move that is steered by the game's response to each contact.

use super::contacts::Contacts;
use super::move_loop::{MoveState, Steering};
use super::moved::Ending;
use super::response::{Reaction, Response64};
use crate::collide::ConvexShape;
use crate::collide::slop::OVERLAP_DEPTH;
use crate::math::float::{max, min};
use crate::math::tolerance::MARGIN;
use crate::math::{Line, Xy};
use crate::ray::BodyId;
use crate::scene::{Course, Period, Placed};
use crate::world::{CastHit, Clock, Hit64, PushLimits, ShapeQuery, World, overlap_at};
use smallvec::SmallVec;

/// Bodies that carry a mover squeeze it out at no more than this many times their speed.
const CARRY_SQUEEZE: f64 = 2.0;

/// No bounce adds more than this many times the speed of the surface.
const MAX_KICK: f64 = 2.0;

impl MoveState {
    /// Makes the whole move.
    pub fn advance(
        &mut self,
        world: &World<'_>,
        shape: &ConvexShape,
        respond: &mut dyn FnMut(&Hit64) -> Response64,
    ) {
        self.is_valid &= world.has_boundary();
        if !self.is_valid {
            return;
        }
        let end = self.position + self.velocity * self.time;
        let path = shape.bounds(self.position).union(shape.bounds(end));
        let clock = world.clock(self.time);
        // Most moves come near nothing, which one search shows.
        if end.is_in_range() && world.is_vacant(path.grown(world.travel(clock))) {
            self.position = end;
            self.time = 0.0;
        } else {
            let start = self.position;
            let velocity = self.velocity;
            let mut query = ShapeQuery { clock, ..ShapeQuery::new(world, shape, start) };
            self.advance_in(&mut query, PushLimits::of(shape), respond);
            if self.is_stuck
                && let Some(clock) = clock
            {
                self.retry(
                    &ShapeQuery::new(world, shape, start),
                    clock,
                    [start, velocity],
                    respond,
                );
            }
        }
    }

    /// Redoes a move that ended stuck. A body whose pose was set need not have moved in a straight line (it
    /// may have gone round this mover), so it may crush only a mover that it has certainly met. All other
    /// bodies are held still for the retry.
    #[cold]
    fn retry(
        &mut self,
        query: &ShapeQuery<'_>,
        clock: Clock<'_>,
        [start, velocity]: [Xy; 2],
        respond: &mut dyn FnMut(&Hit64) -> Response64,
    ) {
        let reach = Xy::splat(self.distance + query.shape.outer_radius);
        let mut still = SmallVec::<[(BodyId, Course); 8]>::new();
        let replay = query.replaying(clock.period.since, &[]);
        replay.moving_near([start - reach, start + reach], 1.0, &mut |before, motion| {
            if query.body(before.id).is_some_and(|now| !query.has_met(&now, &motion, [start; 2])) {
                still.push((before.id, Course::STILL));
            }
        });
        if !still.is_empty() {
            let clock = Some(Clock { period: Period { courses: &still, ..clock.period }, ..clock });
            *self = Self::new(start, velocity, self.duration);
            let mut query = ShapeQuery { clock, ..query.clone() };
            let limits = PushLimits::of(query.shape);
            self.advance_in(&mut query, limits, respond);
        }
    }

    /// A slide from one place toward another, in one unit of time.
    pub(super) fn slid(query: &ShapeQuery<'_>, from: Xy, to: Xy, limits: PushLimits) -> Self {
        debug_assert!(query.clock.is_none_or(|clock| clock.period.duration == 1.0));
        let mut state = Self::new(from, to - from, 1.0);
        if state.is_valid {
            state.advance_in(&mut query.clone(), limits, &mut |_| Reaction::Slide.into());
        }
        state
    }

    /// Slides the mover toward `goal` while the bodies move. A mover that they trap is left for a later
    /// depenetration, and is stuck only if a body passes right through it. Returns the time at which it was
    /// trapped, or else 1.
    pub(crate) fn carry(&mut self, query: &ShapeQuery<'_>, goal: Xy) -> f64 {
        let mut carried = Self::new(self.position, goal - self.position, 1.0);
        if !carried.is_valid {
            return 0.0;
        }
        let mut query = query.clone();
        let mut slide = |_: &Hit64| Reaction::Slide.into();
        let mut steering = Advance::new(carried.velocity, &mut slide);
        steering.contacts.planes.max_squeeze = CARRY_SQUEEZE;
        // No depenetration first: a body that overlaps the mover may be about to move away.
        carried.run(&mut query, PushLimits::default(), &mut steering);
        self.position = carried.position;
        for contact in carried.contacts.iter().filter(|contact| !contact.surface.inside) {
            self.record(contact);
        }
        // Whatever catches a mover with no width goes through it.
        let is_cut = carried.is_stuck && query.shape.inner_radius <= MARGIN * query.slop;
        let last = carried.contacts.last().map(|contact| contact.body).filter(|_| is_cut);
        let crusher = query.crossed_wall([self.position; 2], carried.time).or(last);
        if let Some(body) = crusher.and_then(|id| query.world.body_of(id)) {
            self.is_stuck = true;
            self.record(&overlap_at(&body, self.position + query.shape.center));
        }
        1.0 - carried.time
    }

    pub(super) fn advance_in(
        &mut self,
        query: &mut ShapeQuery<'_>,
        limits: PushLimits,
        respond: &mut dyn FnMut(&Hit64) -> Response64,
    ) {
        let start = self.position;
        self.run(query, limits, &mut Advance::new(self.velocity, respond));
        // A mover that is stopped all but where it started stays there. Otherwise it could be
        // pressed in by the slop and settled out again, on every frame (guide, rule 12).
        let slop = self.contacts.iter().map(|contact| contact.surface.tol).fold(0.0, max);
        if self.velocity == Xy::ZERO
            && self.contacts.first().is_some_and(|contact| !contact.surface.inside)
            && self.position != start
            && self.position.is_within(2.0 * MARGIN * slop, start)
            && query.is_free(start, OVERLAP_DEPTH)
        {
            self.position = start;
        }
    }
}

pub(super) struct Advance<'a> {
    respond: &'a mut dyn FnMut(&Hit64) -> Response64,
    pub contacts: Contacts,
    /// The velocity that was given, or that the last bounce or moving surface gave.
    pub wanted: Xy,
    /// The fixed surface that the last sub-step ended on, and the response to it.
    pub last: Option<(CastHit, Response64)>,
    /// Whether this sub-step has ended part way round that surface.
    pub keeps_last: bool,
    end: Option<End>,
    /// Caps the final speed, since a narrow wedge that closes ejects a mover far faster than any impact.
    top_exit_speed: f64,
}

/// Why a move ends early.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Stopped(Ending),
    /// No velocity leads out of this place.
    Wedged,
}

impl Steering for Advance<'_> {
    fn overlap(&mut self, state: &mut MoveState, query: &mut ShapeQuery<'_>, contact: &Hit64) {
        match (self.respond)(contact).reaction {
            Reaction::Pass => query.ignored.push(contact.body),
            Reaction::Stop(why) => {
                state.velocity = Xy::ZERO;
                self.end = Some(End::Stopped(why));
            }
            Reaction::Redirect(velocity) => {
                state.velocity = velocity;
                self.wanted = velocity;
                self.contacts.planes.restart(velocity);
                self.end = None;
            }
            // Once out, the mover meets the surface again if it is heading into it.
            Reaction::Bounce(_) | Reaction::Slide => {}
        }
    }

    fn sub_step(&mut self, state: &mut MoveState, query: &mut ShapeQuery<'_>) -> bool {
        if state.time == 0.0 || self.end.is_some() {
            return false;
        }
        let start = state.distance;
        let heading =
            state.velocity.unit().map(|direction| Line { origin: state.position, direction });
        let heading = heading.filter(|_| !self.contacts.is_leaning());
        let curved = heading.and_then(|heading| self.follow_concave_arc(state, query, &heading));
        let Some(hit) = curved.or_else(|| self.go_straight(state, query)) else { return false };
        state.short_steps += core::mem::take(&mut self.contacts.repeats);
        if core::mem::take(&mut self.keeps_last) {
            return true;
        }
        let before = self.last.take().filter(|_| state.distance - start <= query.slop);
        hit.is_none_or(|hit| {
            self.respond_to(state, query, &hit, before.as_ref().map(|before| &before.0))
        })
    }

    fn finish(&mut self, state: &mut MoveState, query: &mut ShapeQuery<'_>) {
        if !state.velocity.is_within(self.top_exit_speed, Xy::ZERO) {
            state.velocity = state.velocity * (self.top_exit_speed / state.velocity.length());
        }
        if let Some(End::Stopped(why)) = self.end {
            state.cut_short = Some(why);
        } else if state.time > 0.0 {
            let is_crushed =
                query.cast_at_moving(state.position, Xy::ZERO, state.time).hit.is_some();
            state.is_stuck |= is_crushed;
            if self.end == Some(End::Wedged) && !is_crushed {
                state.spend(state.time, query);
            }
        }
    }
}

impl<'a> Advance<'a> {
    fn new(velocity: Xy, respond: &'a mut dyn FnMut(&Hit64) -> Response64) -> Self {
        let contacts = Contacts::new(velocity);
        Self {
            respond,
            contacts,
            wanted: velocity,
            last: None,
            keeps_last: false,
            end: None,
            top_exit_speed: f64::INFINITY,
        }
    }

    /// Updates `top_exit_speed` from the speeds before and after a contact.
    fn limit_exit_speed(&mut self, reaction: Reaction, [before, after]: [f64; 2]) {
        let kick = MAX_KICK * self.contacts.planes.top_speed;
        let is_passive = matches!(reaction, Reaction::Slide | Reaction::Bounce(..=1.0));
        if is_passive && kick > 0.0 && after > before + kick {
            self.top_exit_speed = min(self.top_exit_speed, before + kick);
        } else {
            self.top_exit_speed += max(after - before, 0.0);
        }
    }

    /// Moves in a straight line, or waits, and returns the hit, if any. `None` if the mover cannot go on.
    #[inline(always)]
    fn go_straight(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
    ) -> Option<Option<CastHit>> {
        let Some(leg) = self.contacts.next(query, state.position, state.velocity, state.time)
        else {
            state.is_stuck = true;
            return None;
        };
        if !state.take_leg(&leg, query) {
            return None;
        }
        self.contacts.arrive(query, &leg, state.velocity);
        Some(leg.hit)
    }

    /// Returns whether the move goes on. `before` is the last hit, if that was at the same place.
    fn respond_to(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
        hit: &CastHit,
        before: Option<&CastHit>,
    ) -> bool {
        let mut plane = self.contacts.plane_of(query, hit, state.velocity, &mut || {
            let mut contact = hit.contact;
            contact.surface.distance = state.distance;
            (self.respond)(&state.record(&contact))
        });
        // A squeezed mover has no room to bounce in.
        if state.is_stuck && matches!(plane.response.reaction, Reaction::Bounce(_)) {
            plane.response.reaction = Reaction::Slide;
        }
        let is_slide = plane.response.reaction == Reaction::Slide;
        let is_fixed = query.motion(plane.body).is_none();
        match plane.response.reaction {
            Reaction::Pass => {
                query.ignored.push(plane.body);
                return true;
            }
            Reaction::Stop(why) => {
                state.velocity = Xy::ZERO;
                self.end = Some(End::Stopped(why));
                return false;
            }
            _ => {}
        }
        let Some(velocity) = self.contacts.velocity_after(query, state.velocity, plane) else {
            // A moving one-way body passes through a wedged mover instead of crushing it.
            let is_one_way = |body: &Placed<'_>| {
                !query.is_solid(
                    body,
                    overlap_at(body, state.position + query.shape.center).surface.tag,
                )
            };
            let moving = self.contacts.planes.bodies().filter(|&id| query.motion(id).is_some());
            let one_way = moving.filter_map(|id| query.body(id)).find(is_one_way);
            self.contacts.planes.restart(state.velocity);
            let Some(body) = one_way else {
                self.end = Some(End::Wedged);
                return false;
            };
            query.ignored.push(body.id);
            self.end = None;
            return true;
        };
        if query.clock.is_some() {
            let speeds = [state.velocity.length(), velocity.length()];
            self.limit_exit_speed(plane.response.reaction, speeds);
        }
        if velocity == Xy::ZERO
            && let Some(before) = before.filter(|_| is_fixed)
            && let Some(mut step) = query.through_gap(
                state.position,
                [before, hit],
                self.contacts.planes.arrival,
                state.time,
            )
            && (!is_slide || step.end.direction.dot(self.wanted) > 0.0)
        {
            let speed = self.contacts.planes.arrival.dot(step.end.direction);
            state.velocity = step.end.direction * speed;
            let free = query.cast_at_moving(state.position, state.velocity, state.time);
            if free.time < state.time {
                step.length = min(step.length, speed * free.time);
                step.end.origin = state.position + step.end.direction * step.length;
            }
            self.contacts.planes.restart(state.velocity);
            return state.take(&step, speed, query);
        }
        if !is_slide || self.contacts.planes.top_speed != 0.0 {
            self.wanted = velocity;
        }
        // Quake's rule: sliding never turns a mover back, or it would jitter in a corner (guide, rule 12).
        let goes_on = velocity.is_in_range() && velocity.dot(self.wanted) > 0.0;
        state.velocity = if goes_on { velocity } else { Xy::ZERO };
        self.last = is_fixed.then_some((*hit, plane.response));
        true
    }
}
