//! A shape against bodies that move and turn while it does.

use super::{CastHit, Hit64, ShapeQuery, Subject, World};
use crate::math::float::min;
use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, Line, Motion, RelativeMotion, Xy};
use crate::ray::{BodyId, Surface};
use crate::scene::Placed;

/// One cast looks no further ahead than this many radians of a spinning body.
const MAX_TURN: f64 = 64.0;

/// A hop over a surface that curves into the mover's path lasts for about this many radians.
const HOP: f64 = 1.0 / 128.0;

/// How long a shape can go on before a moving body may matter, and the body that it meets then.
pub(crate) struct Oncoming {
    pub time: f64,
    pub hit: Option<CastHit>,
}

impl World<'_> {
    /// No part of any body is faster.
    #[inline(always)]
    pub(crate) fn top_speed(&self) -> f64 {
        self.bodies().map_or(0.0, |bodies| bodies.moving.top_speed)
    }

    pub(super) fn motion(&self, slot: u32) -> Option<Motion> {
        self.bodies()?.motion(slot)
    }

    /// The velocity along the surface at a contact, if its body is a conveyor.
    #[inline]
    pub(crate) fn belt_velocity(&self, body: BodyId, normal: Xy) -> Xy {
        let belt =
            self.bodies().and_then(|it| it.moving.get(body.slot).filter(|_| it.slot(body).is_ok()));
        belt.map_or(Xy::ZERO, |it| normal.left() * normal.cross(it.surface))
    }
}

impl<'a> ShapeQuery<'a> {
    /// The same query, in which bodies move with their velocities as its clock runs.
    #[inline(always)]
    pub fn with_clock(self) -> Self {
        Self { clock: (self.world.top_speed() > 0.0).then_some(0.0), ..self }
    }

    #[inline(always)]
    pub(super) fn is_moving(&self, slot: u32) -> bool {
        self.clock.is_some() && self.world.motion(slot).is_some()
    }

    /// How a body moves from now on, if it does.
    #[inline(always)]
    pub fn motion(&self, id: BodyId) -> Option<Motion> {
        let time = self.clock?;
        Some(self.world.motion(id.slot)?.after(time))
    }

    /// The velocity of the surface at a contact that is made now.
    #[inline]
    pub fn surface_velocity(&self, hit: &Hit64) -> Xy {
        let of_body =
            self.motion(hit.body).map_or(Xy::ZERO, |it| it.velocity_at(hit.arrival.position()));
        of_body + self.world.belt_velocity(hit.body, hit.surface.normal)
    }

    /// A hollow or a spinning body curves into the path of a shape that slides along it, and would be
    /// met again at once. This is the least speed off the surface that makes a low hop of it.
    pub fn hop_speed(&self, hit: &CastHit, relative: Xy) -> f64 {
        let is_hollow = hit.edge.is_some_and(|(_, edge)| edge.curve.curvature() < 0.0);
        match self.motion(hit.contact.body).filter(|it| it.spin != 0.0) {
            Some(Motion { pivot, spin, .. }) => {
                let arm =
                    (hit.contact.arrival.position() - pivot).length() + self.shape.outer_radius;
                HOP * (relative.length() + 0.5 * spin.abs() * arm)
            }
            None if is_hollow => HOP * relative.length(),
            None => 0.0,
        }
    }

    /// Visits the bodies that may meet a box now or within a time, each where it is now.
    pub(super) fn bodies_ahead(
        &self,
        bounds: Aabb,
        time: f64,
        visit: &mut dyn FnMut(&Placed<'a>) -> bool,
    ) {
        let (now, Subject::Scene { bodies, .. }) = (self.clock.unwrap_or(0.0), self.world.subject)
        else {
            return;
        };
        let bounds = self.world.with_margin(bounds.grown(MARGIN * self.slop));
        self.world.within(bounds.grown(bodies.moving.top_speed * (now + time)), &mut |body| {
            let (body, reach) = match bodies.motion(body.id.slot) {
                Some(motion) => (body.moved(&motion.frame(now)), bodies.speed(body.id.slot) * time),
                None => (*body, 0.0),
            };
            let is_near = body.bounds().grown(reach + MARGIN * body.tol(0.0)).meets(&bounds);
            !is_near || self.ignored.contains(&body.id) || visit(&body)
        });
    }

    /// Whether a moving body may come within a distance of the shape, within a time.
    pub fn is_near_moving(&self, position: Xy, distance: f64, time: f64) -> bool {
        let mut is_near = false;
        if self.clock.is_some() {
            self.bodies_ahead(self.shape.bounds(position).grown(distance), time, &mut |body| {
                is_near = self.motion(body.id).is_some();
                !is_near
            });
        }
        is_near
    }

    /// Goes in a straight line for up to a time, and looks only at the bodies that move.
    #[inline(always)]
    pub fn cast_at_moving(&self, position: Xy, velocity: Xy, time: f64) -> Oncoming {
        let mut first = Oncoming { time, hit: None };
        if self.clock.is_some() {
            self.find_oncoming(position, velocity, &mut first);
        }
        first
    }

    fn find_oncoming(&self, position: Xy, velocity: Xy, first: &mut Oncoming) {
        let time = first.time;
        let path = self.shape.bounds(position).union(self.shape.bounds(position + velocity * time));
        self.bodies_ahead(path, time, &mut |body| {
            let Some(motion) = self.motion(body.id) else { return true };
            let next = if motion.spin == 0.0 {
                self.meet_straight(body, position, [velocity, motion.velocity], time)
            } else {
                self.meet_spinning(body, position, velocity, motion, time)
            };
            let rank =
                |it: &Oncoming| (it.time, it.hit.is_none(), it.hit.map(|hit| hit.contact.body));
            if rank(&next) < rank(first) {
                *first = next;
            }
            true
        });
    }

    /// As seen from the body, this is an ordinary cast.
    fn meet_straight(
        &self,
        body: &Placed<'_>,
        origin: Xy,
        [ours, theirs]: [Xy; 2],
        time: f64,
    ) -> Oncoming {
        let speed = (ours - theirs).length();
        let cast =
            |direction: Xy| self.cast_at_body(body, &Line { origin, direction }, speed * time);
        let Some(mut hit) = (ours - theirs).unit().and_then(cast) else {
            return Oncoming { time, hit: None };
        };
        let time = min(hit.contact.surface.distance / speed, time);
        hit.contact.arrival.line.origin += theirs * time;
        Oncoming { time, hit: Some(hit) }
    }

    fn meet_spinning(
        &self,
        body: &Placed<'_>,
        position: Xy,
        velocity: Xy,
        motion: Motion,
        time: f64,
    ) -> Oncoming {
        let time = min(time, MAX_TURN / motion.spin.abs());
        let seen =
            RelativeMotion::of(Motion { velocity: motion.velocity - velocity, ..motion }).inverse();
        let hit = self.cast_rigid(body, position, seen, [time; 2]).map(|(time, it)| {
            let (frame, slop) = (motion.frame(time), self.slop_against(body.magnitude()));
            let surface = Surface::new(0.0, frame.direction(it.normal), it.tag, slop);
            (time, Hit64::at(frame.point(it.point), -surface.normal, surface, body))
        });
        match hit.filter(|(_, contact)| self.world.admits(|| *contact)) {
            Some((time, contact)) => Oncoming { time, hit: Some(CastHit { contact, edge: None }) },
            None => Oncoming { time, hit: None },
        }
    }
}
