//! A move that is steered by the game's response to each contact.

use super::move_loop::{MoveState, Steering};
use super::planes::{CollisionPlanes, Plane};
use super::response::{Reaction, Response64};
use crate::collide::ConvexShape;
use crate::collide::slop::OVERLAP_DEPTH;
use crate::math::float::{max, min};
use crate::math::tolerance::MARGIN;
use crate::math::{Line, Xy};
use crate::ray::BodyId;
use crate::world::{CastHit, Hit64, PushLimits, ShapeQuery, World};
use smallvec::SmallVec;

impl MoveState {
    /// Makes the whole move.
    pub fn advance(
        &mut self,
        world: &World<'_>,
        shape: &ConvexShape,
        respond: &mut dyn FnMut(&Hit64) -> Response64,
    ) {
        let end = self.position + self.velocity * self.time;
        let path = shape.bounds(self.position).union(shape.bounds(end));
        // Most moves come near nothing, which one search shows.
        if end.is_in_range() && world.is_vacant(path.grown(world.top_speed() * self.time)) {
            (self.position, self.time) = (end, 0.0);
        } else if self.is_valid {
            let mut query = ShapeQuery::new(world, shape, self.position).with_clock();
            self.advance_in(&mut query, PushLimits::of(shape), respond);
        }
    }

    /// A slide from one place toward another.
    pub(super) fn slid(query: &ShapeQuery<'_>, from: Xy, to: Xy, limits: PushLimits) -> Self {
        let mut state = Self::new(from, to - from, 1.0);
        if state.is_valid {
            state.advance_in(&mut query.clone(), limits, &mut |_| Reaction::Slide.into());
        }
        state
    }

    fn advance_in(
        &mut self,
        query: &mut ShapeQuery<'_>,
        limits: PushLimits,
        respond: &mut dyn FnMut(&Hit64) -> Response64,
    ) {
        let (planes, wanted) = (CollisionPlanes::new(self.velocity), self.velocity);
        let mut steering = Advance {
            respond,
            planes,
            wanted,
            last: None,
            keeps_last: false,
            moving: SmallVec::new(),
            end: None,
        };
        let start = self.position;
        self.run(query, limits, &mut steering);
        // A mover that is stopped all but where it started stays there. Otherwise it could be
        // pressed in by the slop and settled out again, on every frame (rule 12).
        let slop = self.contacts.iter().map(|it| it.surface.tol).fold(0.0, max);
        if self.velocity == Xy::ZERO
            && self.contacts.first().is_some_and(|it| !it.surface.inside)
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
    pub planes: CollisionPlanes,
    /// The velocity that was given, or that the last bounce or moving surface gave.
    pub wanted: Xy,
    /// The fixed surface that the last sub-step ended on, and the response to it.
    pub last: Option<(CastHit, Response64)>,
    /// Whether this sub-step has ended part way round that surface.
    pub keeps_last: bool,
    /// The moving bodies that have been met, and the last response to each.
    moving: SmallVec<[(BodyId, Response64); 2]>,
    end: Option<End>,
}

/// Why a move ends early.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Stopped,
    /// No velocity leads out of this place.
    Wedged,
}

impl Steering for Advance<'_> {
    fn overlap(&mut self, state: &mut MoveState, query: &mut ShapeQuery<'_>, contact: &Hit64) {
        match (self.respond)(contact).reaction {
            Reaction::Pass => query.ignored.push(contact.body),
            Reaction::Stop => (state.velocity, self.end) = (Xy::ZERO, Some(End::Stopped)),
            Reaction::Redirect(velocity) => {
                (state.velocity, self.wanted) = (velocity, velocity);
                (self.planes, self.end) = (CollisionPlanes::new(velocity), None);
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
        let curved = heading.and_then(|heading| self.follow_hollow(state, query, &heading));
        let Some(hit) = curved.or_else(|| self.go_straight(state, query, heading)) else {
            return false;
        };
        if core::mem::take(&mut self.keeps_last) {
            return true;
        }
        let before = self.last.take().filter(|_| state.distance - start <= query.slop);
        hit.is_none_or(|hit| self.respond_to(state, query, &hit, before.as_ref().map(|it| &it.0)))
    }

    fn finish(&mut self, state: &mut MoveState, query: &mut ShapeQuery<'_>) {
        if state.time > 0.0 && self.end != Some(End::Stopped) {
            let is_crushed =
                query.cast_at_moving(state.position, Xy::ZERO, state.time).hit.is_some();
            state.is_stuck |= is_crushed;
            if self.end == Some(End::Wedged) && !is_crushed {
                state.spend(state.time, query);
            }
        }
    }
}

impl Advance<'_> {
    /// Goes straight on, or waits, and returns what it meets. `None` if that would end out of range.
    #[inline(always)]
    fn go_straight(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
        heading: Option<Line>,
    ) -> Option<Option<CastHit>> {
        let oncoming = query.cast_at_moving(state.position, state.velocity, state.time);
        let (before, mut hit, mut length) = (state.time, oncoming.hit, 0.0);
        if let Some(Line { origin, direction }) = heading {
            let speed = state.velocity.dot(direction);
            let step = query.cast(origin, direction, speed * oncoming.time);
            state.take(&step, speed, query).then_some(())?;
            (hit, length) = (step.hit.or(hit), step.length);
        } else {
            state.spend(oncoming.time, query);
        }
        // The planes are left behind when either the mover or a surface has gone on.
        let met = hit.as_ref().filter(|_| query.clock.is_some());
        let speed = met.map_or(0.0, |it| query.surface_velocity(&it.contact).length());
        self.leave_planes(
            state,
            max(length, max(speed, self.planes.top_speed) * (before - state.time)),
            query,
        );
        Some(hit)
    }

    pub fn leave_planes(&mut self, state: &MoveState, length: f64, query: &ShapeQuery<'_>) {
        if length > query.slop {
            self.planes = CollisionPlanes::new(state.velocity);
        }
    }

    /// The plane of a contact, with the response to it. The game is asked only about a new one.
    fn plane_of(&mut self, state: &mut MoveState, query: &ShapeQuery<'_>, hit: &CastHit) -> Plane {
        let (mut contact, mut velocity) = (hit.contact, query.surface_velocity(&hit.contact));
        let (body, normal, relative) =
            (contact.body, contact.surface.normal, state.velocity - velocity);
        let (closing, earlier) =
            (-normal.dot(relative), self.moving.iter().position(|it| it.0 == body));
        // Meeting a surface again without having moved is still the same contact, and so is a hop.
        let mut known = self.planes.response_to(&contact);
        if let Some(at) = earlier {
            let hop = query.hop_speed(hit, relative);
            if hop > 0.0 && closing <= 4.0 * hop {
                let response = self.moving[at].1.repeated();
                known = Some(Response64 { rest_below: f64::INFINITY, ..response });
                velocity += normal * hop;
                state.short_steps += 1;
            }
        }
        let response = known.unwrap_or_else(|| {
            contact.surface.distance = state.distance;
            let response = (self.respond)(&state.record(&contact));
            self.moving.retain(|it| it.0 != body);
            self.moving.extend(query.motion(body).map(|_| (body, response)));
            response
        });
        let response = match response.at_velocity(relative, normal) {
            // A squeezed mover has no room to bounce in.
            it @ Response64 { reaction: Reaction::Bounce(_), .. } if state.is_stuck => {
                Response64 { reaction: Reaction::Slide, ..it }
            }
            it => it,
        };
        // Without friction, a conveyor is as any fixed surface.
        let is_felt = response.friction > 0.0 || query.motion(body).is_some();
        Plane { body, normal, velocity: if is_felt { velocity } else { Xy::ZERO }, response }
    }

    /// Returns whether the move goes on. `before` is the last hit, if that was at the same place.
    fn respond_to(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
        hit: &CastHit,
        before: Option<&CastHit>,
    ) -> bool {
        let plane = self.plane_of(state, query, hit);
        let (is_slide, is_fixed) =
            (plane.response.reaction == Reaction::Slide, query.motion(plane.body).is_none());
        match plane.response.reaction {
            Reaction::Pass => {
                query.ignored.push(plane.body);
                return true;
            }
            Reaction::Stop => {
                (state.velocity, self.end) = (Xy::ZERO, Some(End::Stopped));
                return false;
            }
            _ => {}
        }
        let Some(velocity) = self.planes.solve(state.velocity, plane, query.world.rel_tol) else {
            self.end = Some(End::Wedged);
            return false;
        };
        if velocity == Xy::ZERO
            && let Some(before) = before.filter(|_| is_fixed)
            && let Some(mut step) =
                query.through_gap(state.position, [before, hit], self.planes.arrival, state.time)
            && (!is_slide || step.end.direction.dot(self.wanted) > 0.0)
        {
            let speed = self.planes.arrival.dot(step.end.direction);
            state.velocity = step.end.direction * speed;
            let free = query.cast_at_moving(state.position, state.velocity, state.time);
            if free.time < state.time {
                step.length = min(step.length, speed * free.time);
                step.end.origin = state.position + step.end.direction * step.length;
            }
            self.planes = CollisionPlanes::new(state.velocity);
            return state.take(&step, speed, query);
        }
        self.wanted = if is_slide && self.planes.top_speed == 0.0 { self.wanted } else { velocity };
        // Quake's rule: sliding never turns a mover back, or it would jitter in a corner (rule 12).
        let goes_on = velocity.is_in_range() && velocity.dot(self.wanted) > 0.0;
        state.velocity = if goes_on { velocity } else { Xy::ZERO };
        self.last = is_fixed.then_some((*hit, plane.response));
        true
    }
}
