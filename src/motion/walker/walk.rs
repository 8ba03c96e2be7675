//! The state of one frame's walk, and how it follows a surface.
//!
//! A surface is followed to the end of its Minkowski edge, and there the walker aims afresh. So it
//! meets every gap, niche and ledge on its way, however long the frame is (guide, rule 13).

use super::settings::{SLOPE_LEEWAY, Settings};
use crate::collide::ArcPath;
use crate::collide::slop::CORNER_DEPTH;
use crate::math::float::{atan2, max, min};
use crate::math::tolerance::MARGIN;
use crate::math::{Line, Xy};
use crate::motion::move_loop::{MAX_SUB_STEPS, MoveState};
use crate::world::{CastHit, Hit64, ShapeQuery, SubStep};

/// The most radians that a curved surface is followed for at a time.
const MAX_ARC_STEP: f64 = 0.25;

/// Indices into the list of contacts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Touched {
    pub ground: Option<usize>,
    pub wall: Option<usize>,
    pub ceiling: Option<usize>,
}

pub(super) struct Walk<'a> {
    pub settings: &'a Settings,
    /// The velocity is `forward * run + up * rise`, and `run` is not negative.
    pub forward: Xy,
    pub run: f64,
    pub rise: f64,
    /// The downward speed that was given. It holds the walker to the ground, even after a landing.
    pub gravity: f64,
    /// The surface that is being followed. If the walker is standing, it is the ground.
    pub surface: Option<CastHit>,
    pub is_standing: bool,
    /// Whether it has not fallen since it last stood, and so may step and snap.
    pub has_footing: bool,
    /// Whether a wall has taken the run away. The walker presses on until the frame ends.
    pub is_blocked: bool,
    pub sub_steps: usize,
    pub touched: Touched,
    /// The velocity at the end, along the ground if there is any.
    pub true_velocity: Xy,
}

impl<'a> Walk<'a> {
    pub fn new(
        settings: &'a Settings,
        query: &ShapeQuery<'_>,
        velocity: Xy,
        has_footing: bool,
    ) -> Self {
        let rise = velocity.dot(settings.up);
        let run = velocity.cross(settings.up);
        // Rounding noise in a horizontal velocity is not a jump.
        let is_jump = rise > query.world.rel_tol * run.abs();
        Self {
            settings,
            forward: settings.up.right() * 1f64.copysign(run),
            run: if run.abs() > query.world.rel_tol * rise.abs() { run.abs() } else { 0.0 },
            rise: if is_jump { rise } else { min(rise, 0.0) },
            gravity: max(-rise, 0.0),
            surface: None,
            is_standing: false,
            has_footing: has_footing && !is_jump,
            is_blocked: false,
            sub_steps: 0,
            touched: Touched::default(),
            true_velocity: Xy::ZERO,
        }
    }

    /// The direction along a surface that leads forward.
    pub fn tangent(&self, normal: Xy) -> Xy {
        normal.left() * 1f64.copysign(normal.cross(self.forward))
    }

    /// Casts along a surface, until it ends or has turned so far that it must be looked at again.
    /// `None` where a concave arc gets too steep to stand in.
    pub fn follow(
        &self,
        state: &MoveState,
        query: &ShapeQuery<'_>,
        surface: &CastHit,
        velocity: Xy,
    ) -> Option<SubStep> {
        let settings = self.settings;
        let slop = surface.contact.surface.tol;
        let (_, edge) = surface.edge.as_ref()?;
        let heading = Line { origin: state.position, direction: velocity.unit()? };
        let length = velocity.dot(heading.direction) * state.time;
        let is_along = surface.normal().dot(heading.direction) < SLOPE_LEEWAY;
        if let Some(arc) =
            ArcPath::along(edge, &heading, slop).filter(|arc| is_along && arc.length > slop)
        {
            let climb = atan2(
                heading.direction.dot(settings.up),
                heading.direction.cross(settings.up).abs(),
            );
            // Rounding the position must not take it past the limit.
            let limit = settings.max_slope - min(slop / arc.radius(), MAX_ARC_STEP);
            let turn = match surface.normal().dot(settings.up) {
                _ if self.is_standing => limit - climb,
                0.0.. if climb < -settings.max_slope => -limit - climb,
                _ => MAX_ARC_STEP,
            };
            let room = turn * arc.radius();
            return (room > slop).then(|| query.cast_arc(&arc, min(length, room)));
        }
        let to_end = if edge.curve.is_arc() && is_along {
            MAX_ARC_STEP * max(edge.curve.signed_radius(), 0.0)
        } else if is_along && self.sub_steps <= MAX_SUB_STEPS / 2 {
            edge.distance_to_end(&heading)
        } else {
            // The walker is leaving the surface, or the edges are so short that the sub-steps would run out.
            f64::INFINITY
        };
        // The edge is that of the shrunk shape, so the real one is `CORNER_DEPTH` longer. On the ground, go
        // `MARGIN` further, to cross a gap that is exactly as wide as the walker.
        let beyond = CORNER_DEPTH + if self.is_standing { MARGIN } else { 0.0 };
        Some(query.cast(heading.origin, heading.direction, min(length, to_end + beyond * slop)))
    }

    pub fn opposes_run(&self, hit: &CastHit) -> bool {
        self.run > 0.0 && hit.normal().dot(self.forward) < -SLOPE_LEEWAY
    }

    /// Records a contact with a wall or a ceiling.
    pub fn touch(&mut self, state: &mut MoveState, contact: &Hit64, stops_run: bool) {
        let at = Some(state.contacts.len());
        let normal = contact.surface.normal;
        if self.settings.is_ceiling(normal) {
            self.touched.ceiling = self.touched.ceiling.or(at);
        }
        if stops_run || self.settings.is_wall(normal) {
            self.touched.wall = self.touched.wall.or(at);
        }
        self.is_blocked |= stops_run;
        state.record(contact);
    }
}
