//! What slides, bounces and balls share: the next contact, and the velocity after it.
//!
//! A rotating body, or a moving concave one, curves into the path of a mover that lies on it, and would be
//! hit again at once. So the mover *leans* on the body for a short time: its leg is cast with the body
//! ignored, and it then slides toward the end of that leg from where the body would have carried it. In the
//! body's frame that is an ordinary slide among fixed walls, so it cannot tunnel.

use super::move_loop::{MAX_SUB_STEPS, MoveState};
use super::planes::{CollisionPlane, CollisionPlanes};
use super::response::{Reaction, Response64};
use crate::collide::slop::FACE_DEPTH;
use crate::math::float::{max, min};
use crate::math::tolerance::MARGIN;
use crate::math::{Motion, Xy};
use crate::ray::BodyId;
use crate::world::{CastHit, Leg, PushLimits, ShapeQuery};
use smallvec::SmallVec;

/// A mover that lies on a curving surface strays from it by about this share of each leg.
pub(super) const MAX_DEVIATION: f64 = 1.0 / 128.0;

/// The most radians that a body turns through in one leg of a mover that leans on it.
const MAX_LEG_ANGLE: f64 = 2.0 * MAX_DEVIATION;

pub(super) struct Contacts {
    pub planes: CollisionPlanes,
    /// The moving bodies that have been met, and the last response to each.
    met: SmallVec<[(BodyId, Response64); 2]>,
    /// The number of new contacts with moving bodies, and of sub-steps that only maintained a contact.
    impacts: usize,
    pub repeats: usize,
    leaning: SmallVec<[BodyId; 2]>,
    /// How often a hit on the other side of a corner has postponed the next leaning leg.
    corner_hits: u32,
}

impl Contacts {
    pub fn new(velocity: Xy) -> Self {
        let planes = CollisionPlanes::new(velocity);
        Self {
            planes,
            met: SmallVec::new(),
            impacts: 0,
            repeats: 0,
            leaning: SmallVec::new(),
            corner_hits: 0,
        }
    }

    pub fn is_leaning(&self) -> bool {
        !self.leaning.is_empty()
    }

    /// The way to the next contact. `None` if the mover is crushed.
    #[inline(always)]
    pub fn next(
        &mut self,
        query: &ShapeQuery<'_>,
        from: Xy,
        velocity: Xy,
        time: f64,
    ) -> Option<Leg> {
        if self.is_leaning() {
            return self.lean(query, from, velocity, time);
        }
        Some(query.next_contact(from, velocity, time))
    }

    /// Discards the collision planes if the mover or a surface has moved by more than the slop during a leg.
    #[inline(always)]
    pub fn arrive(&mut self, query: &ShapeQuery<'_>, leg: &Leg, velocity: Xy) {
        let met = leg.hit.as_ref().filter(|_| query.clock.is_some());
        let surface_speed = met.map_or(0.0, |hit| query.surface_velocity(&hit.contact).length());
        let speed = max(velocity.length(), max(surface_speed, self.planes.top_speed));
        if speed * leg.time > query.slop {
            self.planes.restart(velocity);
        }
    }

    /// The plane of a contact. `respond` is called only for a new one.
    pub fn plane_of(
        &mut self,
        query: &ShapeQuery<'_>,
        hit: &CastHit,
        velocity: Xy,
        respond: &mut dyn FnMut() -> Response64,
    ) -> CollisionPlane {
        let body = hit.contact.body;
        let normal = hit.normal();
        let motion = query.motion(body);
        let surface = query.surface_velocity(&hit.contact);
        let relative = velocity - surface;
        // Meeting a surface again without having moved is still the same contact.
        let mut known = self.planes.response_to(&hit.contact);
        let earlier = self.met.iter().find(|(id, _)| *id == body);
        if let Some((motion, &(_, response))) = motion.zip(earlier) {
            // A contact is not new either if only the surface's curving caused it, or if its bounces are
            // dying away.
            let arm =
                (hit.contact.arrival.position() - motion.pivot).length() + query.shape.outer_radius;
            let slow = 4.0 * MAX_DEVIATION * (relative.length() + 0.5 * motion.spin.abs() * arm);
            let curves = motion.spin != 0.0 || hit.is_concave() || hit.contact.surface.inside;
            if curves && -normal.dot(relative) <= slow || 2 * self.impacts > MAX_SUB_STEPS {
                known = Some(Response64 { rest_below: f64::INFINITY, ..response.repeated() });
                self.repeats += 1;
                if curves {
                    self.lean_on(body);
                }
            }
        }
        let response = known.unwrap_or_else(|| {
            let response = respond();
            if motion.is_some() {
                self.met.retain(|(id, _)| *id != body);
                self.met.push((body, response));
                self.impacts += 1;
            }
            response
        });
        // Without friction, a conveyor acts as a fixed surface.
        let velocity = if response.friction > 0.0 || motion.is_some() { surface } else { Xy::ZERO };
        CollisionPlane { body, normal, velocity, response: response.at_velocity(relative, normal) }
    }

    /// The velocity after a contact. `None` if the mover is wedged.
    pub fn velocity_after(
        &mut self,
        query: &ShapeQuery<'_>,
        velocity: Xy,
        plane: CollisionPlane,
    ) -> Option<Xy> {
        debug_assert!(!matches!(plane.response.reaction, Reaction::Pass | Reaction::Stop(_)));
        let after = self.planes.solve(velocity, plane, query.world.rel_tol);
        if after.is_some() {
            return after;
        }
        // The planes of a rotating body hold only for an instant, so they do not prove that the mover is
        // wedged.
        let is_turning = |id: &BodyId| query.motion(*id).is_some_and(|motion| motion.spin != 0.0);
        let turning = self.planes.bodies().find(is_turning);
        let needs_leaning = |body: &BodyId| *body == plane.body || !self.leaning.contains(body);
        let body = turning.filter(needs_leaning)?;
        self.lean_on(body);
        Some(velocity)
    }

    fn lean_on(&mut self, body: BodyId) {
        if !self.leaning.contains(&body) {
            self.leaning.push(body);
        }
    }

    #[inline(never)]
    fn lean(&mut self, query: &ShapeQuery<'_>, from: Xy, velocity: Xy, time: f64) -> Option<Leg> {
        let mut others = query.clone();
        others.ignored.extend_from_slice(&self.leaning);
        let motions = self.leaning.iter().filter_map(|&body| query.motion(body));
        let spin = motions.clone().map(|motion| motion.spin.abs()).fold(0.0, max);
        let time = min(time, MAX_LEG_ANGLE / spin);
        // In a corner, resolve the hit on the other side first.
        if self.corner_hits < 2 {
            let first = query.cast_at_moving(from, velocity, time);
            if first
                .hit
                .is_some_and(|hit| !self.planes.has_any_within(8.0 * MAX_DEVIATION, hit.normal()))
            {
                let leg = others.next_contact(from, velocity, first.time);
                self.corner_hits += 1;
                return Some(if leg.hit.is_some() { leg } else { first });
            }
        }
        let mut leg = others.next_contact(from, velocity, time);
        let mut end = self.pushed(query, from, &leg);

        // In a tight concave arc, a long leg would lose too much speed.
        let length = |motion: Motion| {
            let swing = motion.spin.abs() * leg.time * (from - motion.pivot).length();
            (leg.end - query.carried(&motion, from, leg.time)).length() + swing
        };
        let allowed =
            2.0 * MAX_DEVIATION * motions.map(length).fold(0.0, max) + MARGIN * query.slop;
        let push = (end - leg.end).length();
        if push > allowed {
            leg = others.next_contact(from, velocity, leg.time * max(0.5 * allowed / push, 0.125));
            end = self.pushed(query, from, &leg);
        }

        let later = query.after(leg.time);
        if !later.is_free(end, FACE_DEPTH) || others.after(leg.time).is_any_in_the_way(leg.end, end)
        {
            let reach = self.planes.max_squeeze * ((end - leg.end).length() + MARGIN * query.slop);
            let is_reached = |free: &Xy| {
                let mut bodies = self.leaning.iter().filter_map(|&body| later.body(body));
                !bodies.any(|body| later.is_in_the_way(&body, end, *free))
                    && !others.after(leg.time).is_any_in_the_way(leg.end, *free)
            };
            // The end of the leg may be beyond a wall that is leant on.
            let mut places =
                [leg.end, end].into_iter().filter_map(|place| later.free_place(place, reach));
            end = places.find(is_reached)?;
        }
        self.repeats += 1;
        if leg.hit.is_none() {
            self.leaning.clear();
            self.corner_hits = 0;
        }
        Some(Leg { end, ..leg })
    }

    /// Where the bodies that the mover leans on push it to, by the end of a leg that was cast without them.
    fn pushed(&self, query: &ShapeQuery<'_>, from: Xy, leg: &Leg) -> Xy {
        let later = query.after(leg.time);
        let mut goal = leg.end;
        for &id in &self.leaning {
            let Some((body, motion)) = later.body(id).zip(query.motion(id)) else { continue };
            let body = body.all_solid();
            let slide = |from: Xy| {
                MoveState::slid(&later.alone(&body), from, goal, PushLimits::of(query.shape))
                    .position
            };
            // The first slide goes straight past a convex surface, and the second comes back to it.
            goal = slide(slide(query.carried(&motion, from, leg.time)));
        }
        goal
    }
}
