//! How a walker steers the move loop, and what it reports at the end.

use super::walk::Walk;
use crate::math::Xy;
use crate::math::float::max;
use crate::math::tolerance::ROUNDING;
use crate::motion::move_loop::{MoveState, Steering};
use crate::world::ShapeQuery;

impl Steering for Walk<'_> {
    fn sub_step(&mut self, state: &mut MoveState, query: &mut ShapeQuery<'_>) -> bool {
        if state.is_stuck {
            // The walker is pinned. Its scaled-down shape would otherwise sink to the floor.
            self.rise = max(self.rise, 0.0);
        } else if self.sub_steps == 0 && self.has_footing {
            self.snap(state, query, self.settings.snap);
        }
        self.sub_steps += 1;
        if self.is_standing && self.run == 0.0 {
            state.time = 0.0;
        }
        state.time > 0.0
            && match self.surface {
                Some(ground) if self.is_standing => self.on_ground(state, query, &ground),
                _ => self.in_air(state, query),
            }
    }

    fn finish(&mut self, state: &mut MoveState, query: &mut ShapeQuery<'_>) {
        let settings = self.settings;
        if !self.is_standing && self.rise <= 0.0 {
            self.snap(state, query, 0.0);
        }
        if let Some(ground) = self.surface.as_ref().filter(|_| self.is_standing) {
            let (contact, depth) = settings.underfoot(query, state.position, ground);
            // `settle` ignores one-way platforms, so rounding errors would sink the walker into them.
            let is_one_way = |body| !query.is_solid(&body, contact.surface.tag);
            if depth > ROUNDING * query.slop && query.body(contact.body).is_some_and(is_one_way) {
                state.position = query.cast(state.position, ground.normal(), depth).end.origin;
            }
            // The contact by which it came onto this ground is not listed twice.
            let last = state.contacts.last().filter(|contact| {
                !contact.surface.inside && contact.surface.normal == ground.normal()
            });
            if last.is_some() && self.touched.wall != Some(state.contacts.len() - 1) {
                state.contacts.pop();
            }
            self.touched.ground = Some(state.contacts.len());
            state.record(&contact);
        }
        if let Some(reach) = settings.detect_walls.filter(|_| self.touched.wall.is_none()) {
            let feel = |side: Xy| query.cast(state.position, side, reach + query.slop).hit;
            let hits = [self.forward, -self.forward].into_iter().filter_map(feel);
            let walls = hits
                .map(|hit| hit.contact)
                .filter(|contact| settings.is_wall(contact.surface.normal));
            let nearest = walls.min_by(|p, q| p.surface.distance.total_cmp(&q.surface.distance));
            if let Some(wall) = &nearest {
                self.touch(state, wall, false);
            }
        }
        let run = if self.is_blocked { 0.0 } else { self.run };
        let rise = if self.is_standing { 0.0 } else { self.rise };
        state.velocity = self.forward * run + settings.up * rise;
        let ground = self.surface.filter(|_| self.is_standing);
        self.true_velocity =
            ground.map_or(state.velocity, |ground| self.tangent(ground.normal()) * run);
    }
}
