//! A walker in the air: landing, sliding along walls and ceilings, and being wedged.

use super::walk::Walk;
use crate::math::Xy;
use crate::math::float::max;
use crate::motion::move_loop::MoveState;
use crate::world::{CastHit, ShapeQuery};

impl Walk<'_> {
    /// One sub-step. Returns whether there is more to do.
    pub fn in_air(&mut self, state: &mut MoveState, query: &mut ShapeQuery<'_>) -> bool {
        let settings = self.settings;
        let surface = self.surface.take();
        let velocity = self.velocity_beside(surface.as_ref());
        let Some(direction) = velocity.unit() else {
            state.time = 0.0;
            return false;
        };
        let speed = velocity.dot(direction);
        let step =
            surface.as_ref().and_then(|surface| self.follow(state, query, surface, velocity));
        let step =
            step.unwrap_or_else(|| query.cast(state.position, direction, speed * state.time));
        if !state.take(&step, speed, query) {
            return false;
        }
        self.has_footing &= step.length <= query.slop;
        let Some(hit) = step.hit else { return true };

        if self.rise <= 0.0 && self.is_ground(query, state.position, &hit) {
            state.record(&hit.contact);
            self.stand_on(hit);
            return true;
        }
        if self.rise <= 0.0
            && self.opposes_run(&hit)
            && self.climb(state, query, settings.catch_ledges)
        {
            return true;
        }
        if self.rise > 0.0 && settings.is_ceiling(hit.normal()) {
            let sides = &[self.forward, -self.forward][..if self.run > 0.0 { 1 } else { 2 }];
            let shifts =
                sides.iter().filter_map(|&side| settings.past_corner(query, state.position, side));
            if let Some(shift) = shifts.min_by(|p, q| p.length().total_cmp(&q.length())) {
                state.position += shift;
                return true;
            }
            self.rise = 0.0;
        }
        self.touch(state, &hit.contact, settings.is_wall(hit.normal()) && self.opposes_run(&hit));
        self.surface = Some(hit);

        let least_rate = -2.0 * query.world.rel_tol * speed;
        let heads_back =
            |other: &CastHit| other.normal().dot(self.velocity_beside(Some(&hit))) < least_rate;
        let Some(other) =
            surface.filter(|surface| step.length <= query.slop && heads_back(surface))
        else {
            return true;
        };
        match query.through_gap(state.position, [&other, &hit], velocity, state.time) {
            Some(step) => state.take(&step, velocity.dot(step.end.direction), query),
            None => self.wedge(state, [other, hit]),
        }
    }

    /// A wedge ends a jump. Two steep sides hold a falling walker up as well as a floor does.
    fn wedge(&mut self, state: &mut MoveState, [first, second]: [CastHit; 2]) -> bool {
        if self.rise > 0.0 {
            self.rise = 0.0;
            self.surface = None;
            return true;
        }
        if let Some(wall) =
            [first, second].iter().find(|side| !self.is_blocked && self.opposes_run(side))
        {
            self.touch(state, &wall.contact, true);
        }
        let is_flatter = (first.normal() - second.normal()).dot(self.settings.up) > 0.0;
        self.stand_on(if is_flatter { first } else { second });
        state.time = 0.0;
        false
    }

    fn velocity_beside(&self, surface: Option<&CastHit>) -> Xy {
        let run = self.forward * self.run;
        let rise = self.settings.up * self.rise;
        let Some(normal) =
            surface.map(CastHit::normal).filter(|normal| normal.dot(run + rise) < 0.0)
        else {
            return run + rise;
        };
        if !self.settings.is_wall(normal) {
            self.tangent(normal) * max(self.run, self.tangent(normal).dot(run + rise))
        } else if normal.dot(run) >= 0.0 {
            (run + rise).pushed_back(normal, 0.0)
        } else if normal.dot(rise) < 0.0 {
            // A run does not take the walker up a wall, nor hold it there.
            rise.pushed_back(normal, 0.0)
        } else {
            // The run only keeps the walker against a wall that recedes.
            normal.left() * (self.rise / normal.cross(self.settings.up))
        }
    }
}
