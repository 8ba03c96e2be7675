//! Taking a mover round a concave arc in one sub-step, in place of countless small bounces.

use super::advance::Advance;
use super::move_loop::{MAX_SUB_STEPS, MoveState};
use super::response::{Reaction, Response64};
use crate::collide::ArcPath;
use crate::collide::slop::CORNER_DEPTH;
use crate::math::float::{atan2, expm1, floor, log1p, max, min, sqrt};
use crate::math::tolerance::MARGIN;
use crate::math::{Line, Xy};
use crate::world::{CastHit, Leg, ShapeQuery};

/// Hops round a concave arc are taken in one go if they rise by no more than this share of its radius.
const LOW_HOP: f64 = 1.0 / 256.0;

/// Near a moving body, an arc is taken in parts that stray from their tangent by this share of the
/// mover's inner radius.
const MAX_SAGITTA_SHARE: f64 = 1.0 / 8.0;

impl Advance<'_> {
    /// Takes a mover round the concave arc that it has just met, and returns the hit that stopped it, if any.
    /// `None` if there is no such arc, or the mover leaves it steeply enough to go straight on.
    pub fn follow_concave_arc(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
        heading: &Line,
    ) -> Option<Option<CastHit>> {
        let (hit, response) = self.last.as_ref()?;
        let arc = ArcPath::along(&hit.edge.as_ref()?.1, heading, query.slop)?;
        let response = *response;
        let speed = state.velocity.length();
        let whole = state.time;
        let reach = min(speed * whole, 2.0 * arc.radius());
        if !query.is_near_moving(state.position, reach, whole) {
            return self.round_concave_arc(state, query, &arc, response, whole);
        }
        // Moving bodies are met along the tangent, so the parts shrink until one of them touches.
        let sagitta = max(MAX_SAGITTA_SHARE * query.shape.inner_radius, query.slop);
        let time = min(sqrt(2.0 * arc.radius() * sagitta) / speed, whole);
        let Leg { time, hit, .. } = query.cast_at_moving(state.position, state.velocity, time);
        if hit.is_some() && time * speed <= query.slop {
            state.spend(time, query);
            return Some(hit);
        }
        let has_room = time == whole || time * speed > query.slop;
        if !has_room {
            return None;
        }
        let hit = self.round_concave_arc(state, query, &arc, response, time)?;
        let free = query.free_place(state.position, 2.0 * sagitta).unwrap_or(state.position);
        let is_on_arc = free == state.position && speed * time < arc.length - MARGIN * query.slop;
        self.keeps_last = is_on_arc && hit.is_none() && state.time < whole;
        state.short_steps += usize::from(self.keeps_last);
        state.position = free;
        Some(hit)
    }

    fn round_concave_arc(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
        arc: &ArcPath,
        response: Response64,
        time: f64,
    ) -> Option<Option<CastHit>> {
        let whole = state.time;
        let radius = arc.radius();
        let tangent = arc.at(0.0).direction;
        let speed = state.velocity.length();
        let lift = state.velocity.seen_from(tangent) / speed;
        // The mover hops along chords of this length, which rise by about this much from the arc.
        let chord = 2.0 * radius * lift.y.abs();
        let rise = 0.5 * radius * lift.y * lift.y;
        let length = speed * time;
        let is_outward = arc.heads_out(state.velocity);
        let are_many = chord * (MAX_SUB_STEPS / 4) as f64 <= min(length, arc.length)
            && rise <= LOW_HOP * (radius + query.shape.inner_radius);
        let is_tangent = rise <= CORNER_DEPTH * query.slop && lift.y.abs() < 0.5;
        match response.reaction {
            _ if is_tangent => {}
            // Each elastic hop is the last one turned about the centre.
            Reaction::Bounce(1.0) if are_many && !is_outward && response.friction == 0.0 => {
                let hop = 2.0 * radius * atan2(lift.y.abs(), lift.x);
                let hops = floor(query.cast_arc(arc, floor(length / chord) * hop).length / hop);
                let mut step = query.cast_arc(arc, hops * hop);
                state.trail.go_round(arc, step.length, query.shape.inner_radius);
                step.length = min(step.length * chord / hop, length);
                state.velocity = lift.turned(step.end.direction) * speed;
                if !state.take(&step, speed, query) {
                    return None;
                }
                if step.length > query.slop {
                    self.contacts.planes.restart(state.velocity);
                }
                return Some(step.hit);
            }
            // Damped hops die away.
            Reaction::Bounce(restitution)
                if are_many && (restitution < 1.0 || response.friction > 0.0) =>
            {
                state.velocity = tangent * (speed * lift.x)
            }
            _ => return None,
        }
        let speed = state.velocity.length();
        // A slide rests where it is pushed square against the concave arc.
        let rest = match response.reaction {
            Reaction::Slide if tangent.dot(self.wanted) <= 0.0 => 0.0,
            Reaction::Slide => arc.distance_to(self.wanted),
            _ => f64::INFINITY,
        };
        // Friction takes the same share of the speed over each unit of length, as on a capstan.
        let decay = response.friction / radius;
        let length = if decay > 0.0 { log1p(decay * speed * time) / decay } else { speed * time };
        let step = query.cast_arc(arc, if rest > query.slop { min(length, rest) } else { 0.0 });
        let (mean, speed) = slowed(speed, decay * step.length);
        state.trail.go_round(arc, step.length, query.shape.inner_radius);
        if !state.take(&step, mean, query) {
            return None;
        }
        if time == whole && step.length == length {
            state.spend(state.time, query);
        }
        let is_at_rest = step.hit.is_none() && rest - step.length <= query.slop;
        state.velocity = if is_at_rest { Xy::ZERO } else { step.end.direction * speed };
        if step.hit.is_none() || step.length > query.slop {
            self.contacts.planes.restart(state.velocity);
        }
        Some(step.hit)
    }
}

/// The mean and final speeds over a stretch in which the speed falls by a factor of `exp(power)`.
fn slowed(speed: f64, power: f64) -> (f64, f64) {
    if power > 0.0 {
        (speed * power / expm1(power), speed / (1.0 + expm1(power)))
    } else {
        (speed, speed)
    }
}
