//! A shape against bodies that move and turn while it does.

use super::rigid_cast::TimeOfImpact;
use super::{CastHit, Hit64, ShapeQuery, World, overlap_at};
use crate::collide::slop::{MOVING_OVERLAP_DEPTH, OVERLAP_DEPTH};
use crate::history::Stamp;
use crate::math::float::{ceil, half_chord, max, min, sqrt};
use crate::math::tolerance::{MARGIN, REL_TOL_F64};
use crate::math::{Aabb, Line, Motion, RelativeMotion, Xy};
use crate::ray::{BodyId, Surface};
use crate::scene::{Course, Period, Placed};
use core::f64::consts::TAU;

/// The most chords that approximate a path in a rotating body's frame.
const MAX_PATH_CHORDS: f64 = 256.0;

/// The time within a period.
#[derive(Clone, Copy)]
pub(crate) struct Clock<'a> {
    pub period: Period<'a>,
    pub time: f64,
}

/// A straight part of a move, and what ends it.
pub(crate) struct Leg {
    pub time: f64,
    pub end: Xy,
    pub hit: Option<CastHit>,
}

impl World<'_> {
    /// The clock of a move that takes up the present frame. `None` if all stand still.
    #[inline(always)]
    pub(crate) fn clock(&self, duration: f64) -> Option<Clock<'static>> {
        Some(Clock { period: self.bodies()?.frame(duration)?, time: 0.0 })
    }

    /// An upper bound on how far any body is from its stored pose while the clock runs.
    #[inline(always)]
    pub(crate) fn travel(&self, clock: Option<Clock<'_>>) -> f64 {
        let Some((bodies, Clock { period, .. })) = self.bodies().zip(clock) else { return 0.0 };
        let mut furthest = 0.0;
        let travel = bodies.travel(&period, period.duration, |slot| {
            let speed =
                bodies.course(slot, &period).map_or(0.0, |course| bodies.speed(slot, &course));
            furthest = max(furthest, speed * period.duration);
        });
        travel + furthest
    }

    /// The velocity along the surface at a contact, if its body is a conveyor.
    #[inline]
    pub(crate) fn belt_velocity(&self, body: BodyId, normal: Xy) -> Xy {
        let belt = self
            .bodies()
            .and_then(|bodies| bodies.moving.get(body.slot).filter(|_| bodies.slot(body).is_ok()));
        belt.map_or(Xy::ZERO, |belt| normal.left() * normal.cross(belt.surface))
    }
}

impl<'a> ShapeQuery<'a> {
    /// The same query, with the bodies' moves since a stamp replayed over one unit of time.
    pub fn replaying<'b>(&self, since: Stamp, courses: &'b [(BodyId, Course)]) -> ShapeQuery<'b>
    where
        'a: 'b,
    {
        let period = Period { since, duration: 1.0, pace: 0.0, courses };
        ShapeQuery { clock: Some(Clock { period, time: 0.0 }), ..self.clone() }
    }

    /// The same query, some time later.
    pub fn after(&self, time: f64) -> Self {
        let clock = self.clock.map(|clock| Clock { time: clock.time + time, ..clock });
        Self { clock, ..self.clone() }
    }

    #[inline(always)]
    pub(super) fn course(&self, slot: u32) -> Option<Course> {
        self.world.bodies()?.course(slot, &self.clock.as_ref()?.period)
    }

    /// How a body moves from now on, if it does.
    #[inline(always)]
    pub fn motion(&self, id: BodyId) -> Option<Motion> {
        Some(self.course(id.slot)?.motion(self.clock?.time))
    }

    /// A body where it is now.
    pub fn body(&self, id: BodyId) -> Option<Placed<'a>> {
        let body = self.world.body_of(id)?;
        let moving = self.course(id.slot).zip(self.clock);
        Some(moving.map_or(body, |(course, clock)| body.moved(&course.transform(clock.time))))
    }

    /// Where a shape will be after a time, if its centre keeps its place on a body.
    pub fn carried(&self, motion: &Motion, position: Xy, time: f64) -> Xy {
        motion.transform(time).point(position + self.shape.center) - self.shape.center
    }

    /// The velocity of the surface at a contact that is made now.
    #[inline]
    pub fn surface_velocity(&self, hit: &Hit64) -> Xy {
        let of_body = self
            .motion(hit.body)
            .map_or(Xy::ZERO, |motion| motion.velocity_at(hit.arrival.position()));
        of_body + self.world.belt_velocity(hit.body, hit.surface.normal)
    }

    /// Whether any body that may meet a box, now or within a time, passes a test. Each is given where it is now.
    pub(super) fn any_body_ahead(
        &self,
        bounds: Aabb,
        time: f64,
        test: &mut dyn FnMut(&Placed<'a>) -> bool,
    ) -> bool {
        let Some(clock) = self.clock else { return false };
        let Some(bodies) = self.world.bodies() else { return false };
        let bounds = self.world.with_margin(bounds.grown(MARGIN * self.slop));
        let mut passes = |body: &Placed<'a>| {
            let (body, reach) = match self.course(body.id.slot) {
                Some(course) => (
                    body.moved(&course.transform(clock.time)),
                    bodies.speed(body.id.slot, &course) * time,
                ),
                None => (*body, 0.0),
            };
            let is_near = body.bounds().grown(reach + MARGIN * body.tol(0.0)).meets(&bounds);
            is_near && !self.ignored.contains(&body.id) && test(&body)
        };
        let mut is_found = false;
        let travel = bodies.travel(&clock.period, clock.time + time, |slot| {
            is_found = is_found || self.world.body(slot).is_some_and(|body| passes(&body));
        });
        is_found || self.world.any_within(bounds.grown(travel), &mut passes)
    }

    /// Visits the moving bodies that may meet a shape on a straight way, some perhaps twice.
    pub fn moving_near(
        &self,
        [from, to]: [Xy; 2],
        time: f64,
        visit: &mut dyn FnMut(&Placed<'a>, Motion),
    ) {
        let way = self.shape.bounds(from).union(self.shape.bounds(to));
        self.any_body_ahead(way, time, &mut |body| {
            if let Some(motion) = self.motion(body.id) {
                visit(body, motion);
            }
            false
        });
    }

    /// Whether a body that reached its pose by `motion`, in one unit of time, has certainly met a shape
    /// moving in a straight line. Only the body's two poses are known, so this is false if it could have gone
    /// round the shape.
    pub fn has_met(&self, body: &Placed<'_>, motion: &Motion, [from, to]: [Xy; 2]) -> bool {
        motion.spin != 0.0
            || self.overlaps(body, to, OVERLAP_DEPTH)
            || self.is_in_the_way(body, self.carried(motion, from, 1.0), to)
    }

    /// Whether a moving body may come within a distance of the shape, within a time.
    pub fn is_near_moving(&self, position: Xy, distance: f64, time: f64) -> bool {
        let corners = [position - Xy::splat(distance), position + Xy::splat(distance)];
        let mut is_near = false;
        self.moving_near(corners, time, &mut |_, _| is_near = true);
        is_near
    }

    /// Goes in a straight line for up to a time, and meets each body along that body's motion.
    #[inline(always)]
    pub fn next_contact(&self, position: Xy, velocity: Xy, time: f64) -> Leg {
        let mut leg = self.cast_at_moving(position, velocity, time);
        if let Some(direction) = velocity.unit() {
            let speed = velocity.dot(direction);
            let step = self.cast(position, direction, speed * leg.time);
            if step.hit.is_some() {
                leg = Leg {
                    time: min(step.length / speed, leg.time),
                    end: step.end.origin,
                    hit: step.hit,
                };
            }
        }
        // No move may take a mover through a wall, unless a filter lets it. A mover with no width is exempt among
        // moving bodies: it may lie on a wall, closer than the test below can resolve.
        debug_assert!(
            self.world.filter.is_some()
                || self.clock.is_some() && self.shape.inner_radius <= MARGIN * self.slop
                || self.crossed_wall([position, leg.end], leg.time).is_none(),
            "a wall is between {position:?} and {:?}",
            leg.end
        );
        leg
    }

    /// As `next_contact`, against the moving bodies only.
    #[inline(always)]
    pub fn cast_at_moving(&self, position: Xy, velocity: Xy, time: f64) -> Leg {
        let mut first = (time, None);
        if self.clock.is_some() {
            self.moving_near([position, position + velocity * time], time, &mut |body, motion| {
                let next = self.meet(body, motion, position, velocity, time);
                let rank = |(time, hit): &(f64, Option<CastHit>)| {
                    (*time, hit.is_none(), hit.map(|hit| hit.contact.body))
                };
                if rank(&next) < rank(&first) {
                    first = next;
                }
            });
        }
        Leg { time: first.0, end: position + velocity * first.0, hit: first.1 }
    }

    /// The time for which the shape is known to be clear of one moving body, and the hit then, if any.
    fn meet(
        &self,
        body: &Placed<'_>,
        motion: Motion,
        position: Xy,
        velocity: Xy,
        time: f64,
    ) -> (f64, Option<CastHit>) {
        // A cast would miss a body that it starts in.
        let is_sunk = self.overlaps(body, position, OVERLAP_DEPTH);
        if is_sunk && self.overlaps(body, position, MOVING_OVERLAP_DEPTH) {
            let contact = overlap_at(body, position + self.shape.center);
            return (0.0, Some(CastHit { contact, edge: None }));
        }
        let relative = velocity - motion.velocity;
        if motion.spin == 0.0 {
            // A straight cast is stopped only from as deep as `OVERLAP_DEPTH`, so the slop must cover the rest.
            let slop = if is_sunk {
                self.slop_against(body.magnitude()) * (MOVING_OVERLAP_DEPTH / OVERLAP_DEPTH)
            } else {
                self.slop
            };
            let query = Self { slop, ..self.clone() };
            let speed = relative.length();
            let cast = |direction: Xy| {
                query.cast_at_body(body, &Line { origin: position, direction }, speed * time)
            };
            let Some(mut hit) = relative.unit().and_then(cast) else { return (time, None) };
            let time = min(hit.contact.surface.distance / speed, time);
            hit.contact.arrival.line.origin += motion.velocity * time;
            return (time, Some(hit));
        }
        let Some([enters, leaves]) = self.time_within_reach(body, &motion, position, relative)
        else {
            return (time, None);
        };
        // One cast looks a whole turn ahead, and nothing is looked at before the shape is within reach.
        let horizon = TAU / motion.spin.abs();
        if enters >= min(time, horizon) {
            return (min(time, enters), None);
        }
        let duration = min(time, min(leaves, horizon));
        let seen = RelativeMotion::of(Motion { velocity: -relative, ..motion }).inverse();
        let contact = |&(time, touching): &TimeOfImpact| {
            let transform = motion.transform(time);
            let normal = transform.direction(touching.normal);
            let surface =
                Surface::new(0.0, normal, touching.tag, self.slop_against(body.magnitude()));
            Hit64::at(transform.point(touching.point), -normal, surface, body)
        };
        let admits = |impact: &TimeOfImpact| self.world.admits(|| contact(impact));
        match self.cast_rigid(body, position, seen, [duration; 2], &admits) {
            Some(impact) => (impact.0, Some(CastHit { contact: contact(&impact), edge: None })),
            None if leaves <= horizon => (time, None),
            None => (duration, None),
        }
    }

    /// The times between which the shape is in the disc that a turning body fills, given its velocity
    /// relative to the pivot.
    fn time_within_reach(
        &self,
        body: &Placed<'_>,
        motion: &Motion,
        position: Xy,
        relative: Xy,
    ) -> Option<[f64; 2]> {
        let bounds = body.bounds();
        let arm = (bounds.max - motion.pivot).max(motion.pivot - bounds.min).length();
        let slop = self.slop_against(body.magnitude());
        let reach = arm + self.shape.outer_radius + 4.0 * MARGIN * slop;
        let origin = position + self.shape.center;
        let Some(direction) = relative.unit().filter(|_| bounds.is_finite()) else {
            return origin.is_within(reach, motion.pivot).then_some([0.0, f64::INFINITY]);
        };
        let line = Line { origin, direction };
        let along = line.along(motion.pivot);
        let beside = line.beside(motion.pivot);
        let half = half_chord(reach, beside);
        let times = [along - half, along + half].map(|distance| distance / relative.length());
        (beside.abs() < reach && times[1] > 0.0).then_some(times)
    }

    /// A moving body whose boundary is crossed, in that body's frame, by the straight path of the shape's
    /// centre.
    pub fn crossed_wall(&self, [from, to]: [Xy; 2], time: f64) -> Option<BodyId> {
        let mut crossed = None::<BodyId>;
        self.moving_near([from, to], time, &mut |body, motion| {
            // In the body's frame the path is curved. Chords that stay within the shape cross only what the
            // path does.
            let angle = motion.spin.abs() * time;
            let length = (to - from - motion.velocity * time).length();
            let arm = (from + self.shape.center - motion.pivot).length() + length;
            let acceleration = angle * (2.0 * length + angle * arm);
            let room = max(self.shape.inner_radius, self.slop);
            let chords = max(ceil(sqrt(acceleration / (4.0 * room))), 1.0);
            // Give up if the chords may stray from the shape, because they are too few or too coarsely rounded.
            // Those of a shape with no width always may.
            let rounding = REL_TOL_F64 * max(length, to.magnitude());
            let may_stray = chords > MAX_PATH_CHORDS || rounding > room;
            if may_stray && room > MARGIN * self.slop {
                return;
            }
            let chords = min(chords, MAX_PATH_CHORDS);
            let seen = |chord: u32| {
                let share = f64::from(chord) / chords;
                let center = from + (to - from) * share + self.shape.center;
                motion.transform(share * time).local_point(center)
            };
            if (0..chords as u32).any(|chord| self.is_between(body, seen(chord), seen(chord + 1))) {
                crossed = Some(crossed.map_or(body.id, |other| other.min(body.id)));
            }
        });
        crossed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::xy;
    use crate::world::AsWorld;
    use crate::{Circle, HalfPlane, Mover, Scene};

    #[test]
    fn a_moving_wall_stops_a_shape_that_starts_at_any_depth() {
        let mut scene: Scene = Scene::new();
        let floor = scene.insert(HalfPlane::new([0.0, 0.0], [0.0, 1.0]).unwrap(), ());
        scene.set_velocity(floor, [1.0, 0.0], 0.0).unwrap();
        let world = scene.world();
        let ball: Mover = Circle::from_radius(1.0).unwrap().into();
        let query = ShapeQuery {
            clock: world.clock(1.0),
            ..ShapeQuery::new(&world, &ball.shape, xy(100.0, 1.0))
        };
        for eighths in 0..48 {
            let start = xy(100.0, 1.0 - f64::from(eighths) / 8.0 * query.slop);
            let leg = query.cast_at_moving(start, xy(0.0, -50.0), 1.0);
            assert!(leg.hit.is_some() && leg.time == 0.0, "{eighths} eighths of the slop");
        }
    }
}
