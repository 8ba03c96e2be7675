//! A walker on the ground: following it, stepping up and snapping down.

use super::settings::SLOPE_LEEWAY;
use super::walk::Walk;
use crate::math::Xy;
use crate::math::float::max;
use crate::math::tolerance::MARGIN;
use crate::motion::move_loop::MoveState;
use crate::world::{CastHit, ShapeQuery, SubStep};

impl Walk<'_> {
    /// One sub-step. Returns whether there is more to do.
    pub fn on_ground(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
        ground: &CastHit,
    ) -> bool {
        let settings = self.settings;
        let normal = ground.normal();
        let start = state.position;
        let velocity = self.tangent(normal) * self.run;
        let is_steep_uphill = normal.dot(self.forward) < 0.0 && !settings.is_walkable(normal);
        let step = if is_steep_uphill { None } else { self.follow(state, query, ground, velocity) };
        let Some(mut step) = step else { return self.climb_or_stop(state, query, ground) };
        if let Some(roof) = step.hit.as_ref().filter(|_| step.length <= query.slop)
            && let Some(through) = query.through_gap(start, [ground, roof], velocity, state.time)
        {
            // What looked like a wedge may be the foot of a concave arc, which is the ground from here on.
            step = SubStep {
                hit: step.hit.filter(|hit| settings.is_walkable(hit.normal())),
                ..through
            };
        }
        if !state.take(&step, self.run, query) {
            return false;
        }
        let (edge, curvature) = ground
            .edge
            .as_ref()
            .map_or((None, 0.0), |(_, edge)| (Some(&edge.curve), edge.curve.curvature()));
        match &step.hit {
            // The tangent has left a convex surface, so what it meets may not be in the way.
            Some(_) if curvature > 0.0 && step.length > query.slop => {}
            Some(hit) if settings.is_walkable(hit.normal()) => {
                state.record(&hit.contact);
                self.surface = Some(*hit);
                return true;
            }
            Some(hit) => {
                if curvature != 0.0 && !self.snap(state, query, 0.0) {
                    self.stand_on(*ground);
                }
                return self.climb_or_stop(state, query, hit);
            }
            None if curvature == 0.0 && edge.is_some_and(|edge| edge.spans(state.position)) => {
                return true;
            }
            None => {}
        }
        let end = state.position;
        let fall = self.gravity / self.run;
        let climbed = if curvature > 0.0 { max((end - start).dot(settings.up), 0.0) } else { 0.0 };
        self.snap(state, query, settings.snap + fall * step.length + climbed);
        // Without a snap, only gravity holds the walker to ground that falls away at a crest.
        let falls_away =
            |surface: &CastHit| surface.normal().dot(step.end.direction) > fall + SLOPE_LEEWAY;
        if settings.snap == 0.0
            && curvature == 0.0
            && self.surface.take_if(|surface| falls_away(surface)).is_some()
        {
            state.position = end;
            self.is_standing = false;
        }
        true
    }

    /// Meets an obstacle. Returns whether there is more to do.
    fn climb_or_stop(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
        obstacle: &CastHit,
    ) -> bool {
        let settings = self.settings;
        let is_on_face =
            self.surface.is_some_and(|surface| !settings.is_walkable(surface.normal()));
        let height = max(settings.step, if is_on_face { settings.catch_ledges } else { 0.0 });
        if !self.climb(state, query, height) {
            self.touch(state, &obstacle.contact, true);
            state.time = 0.0;
        }
        state.time > 0.0
    }

    /// Goes up a ledge ahead, or as far toward its top as the frame allows. Returns whether it did.
    pub fn climb(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
        height: f64,
    ) -> bool {
        let Some(ledge) = self.settings.ledge(query, state.position, self.forward, height) else {
            return false;
        };
        let up = self.settings.up;
        let top = state.position + self.settings.up * ledge.rise;
        let land =
            |run: f64| (run, query.cast(top + self.forward * run, -up, ledge.rise + query.slop));
        // A shorter run would not get the walker past the slop.
        let least = 2.0 * MARGIN * query.slop;
        let wanted = max(self.run * state.time, least);
        // The walker stops part way up only where the next frame will find the ledge again, or it would slide
        // back for ever. So it may have to go a little further than `wanted`.
        let extras = core::iter::successors(Some(0.0), |extra| Some(4.0 * extra + least));
        let runs = extras.map(|extra| wanted + extra).take_while(|&run| run < ledge.run);
        let holds = |(_, down): &(f64, SubStep)| {
            down.hit.is_some_and(|hit| {
                self.settings.is_walkable(hit.normal())
                    || self.settings.ledge(query, down.end.origin, self.forward, height).is_some()
            })
        };
        let (run, down) = runs.map(land).find(holds).unwrap_or_else(|| land(ledge.run));
        let is_taken = state.take(&SubStep { length: run, ..down }, self.run, query);
        self.surface = None;
        self.is_standing = false;
        if is_taken && let Some(ground) = down.hit {
            self.stand_on(ground);
        }
        is_taken
    }

    /// Stands the walker on the ground within a distance below it. Returns whether there is any.
    pub fn snap(
        &mut self,
        state: &mut MoveState,
        query: &mut ShapeQuery<'_>,
        distance: f64,
    ) -> bool {
        let SubStep { end, hit, .. } =
            query.cast(state.position, -self.settings.up, distance + query.slop);
        self.surface = None;
        self.is_standing = false;
        if let Some(ground) =
            hit.filter(|hit| end.origin.is_in_range() && self.is_ground(query, end.origin, hit))
        {
            state.position = end.origin;
            query.arrive(end.origin, Some(&ground.contact));
            self.stand_on(ground);
        }
        self.is_standing
    }

    /// A landing zeroes the fall speed. A walker that was already on the ground keeps its one frame of
    /// gravity, in case it walks off an edge.
    pub fn stand_on(&mut self, ground: CastHit) {
        if !self.has_footing {
            self.rise = 0.0;
        }
        self.surface = Some(ground);
        self.is_standing = true;
        self.has_footing = true;
    }

    /// Whether a surface can be stood on. A steep one can if it is the face of a step, and the walker has
    /// either walked onto it or is round and rests on the step's corner.
    pub fn is_ground(&self, query: &ShapeQuery<'_>, position: Xy, hit: &CastHit) -> bool {
        let settings = self.settings;
        let normal = hit.normal();
        if settings.is_walkable(normal) || normal.dot(settings.up) <= 0.0 {
            return settings.is_walkable(normal);
        }
        let radius = hit.edge.as_ref().map_or(0.0, |(_, edge)| 1.0 / edge.real().curvature());
        let is_on_edge = radius > 0.0 && radius <= query.shape.radius + query.slop;
        let step = if self.has_footing || is_on_edge { settings.step } else { 0.0 };
        let uphill = settings.up.right() * 1f64.copysign(settings.up.cross(normal));
        settings.ledge(query, position, uphill, max(step, settings.catch_ledges)).is_some()
    }
}
