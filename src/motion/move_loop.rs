//! The loop behind every move: depenetrate within limits, cast and respond, and settle once.
//!
//! It is the collide-and-slide of Quake and of Box2D's mover, with exact casts in place of a skin.

use super::moved::Ending;
use super::trail::Trail;
use crate::math::Xy;
use crate::math::float::max;
use crate::math::tolerance::MAX_COORDINATE;
use crate::world::{Clock, Depenetration, Hit64, Leg, PushLimits, ShapeQuery, SubStep};
use smallvec::SmallVec;

/// The most sub-steps of one move, not counting those that end by passing through a body.
pub(super) const MAX_SUB_STEPS: usize = 64;

/// The most further sub-steps that only keep a mover close to a curved path by a moving body.
const MAX_SHORT_STEPS: usize = 4096;

/// Decides where a move goes next.
pub(super) trait Steering {
    /// Is told of a body that the mover overlaps at the start.
    fn overlap(&mut self, _: &mut MoveState, _: &mut ShapeQuery<'_>, _: &Hit64) {}

    /// Casts once and responds. Returns whether there is more to do.
    fn sub_step(&mut self, state: &mut MoveState, query: &mut ShapeQuery<'_>) -> bool;

    /// Is called after the last sub-step.
    fn finish(&mut self, _: &mut MoveState, _: &mut ShapeQuery<'_>) {}
}

/// A move under way, or done.
#[derive(Clone, Debug)]
pub struct MoveState {
    pub position: Xy,
    pub velocity: Xy,
    /// The time still to spend.
    pub time: f64,
    pub is_stuck: bool,
    pub contacts: SmallVec<[Hit64; 4]>,
    /// False if a number was out of range, or a shape had no boundary. The mover then stays in place.
    pub(super) is_valid: bool,
    /// Why it ended early, where that was not for want of room or of sub-steps.
    pub(super) cut_short: Option<Ending>,
    pub(super) distance: f64,
    pub(super) duration: f64,
    pub(super) short_steps: usize,
    pub(super) trail: Trail,
}

impl MoveState {
    /// A move that has not begun.
    pub fn new(position: Xy, velocity: Xy, time: f64) -> Self {
        let is_valid = position.is_in_range()
            && velocity.is_in_range()
            && (0.0..=MAX_COORDINATE).contains(&time);
        Self {
            position,
            velocity,
            time,
            is_stuck: false,
            contacts: SmallVec::new(),
            is_valid,
            cut_short: None,
            distance: 0.0,
            duration: time,
            short_steps: 0,
            trail: Trail::new(position),
        }
    }

    pub(super) fn ending(&self) -> Ending {
        match self.cut_short {
            _ if !self.is_valid => Ending::BadInput,
            _ if self.is_stuck => Ending::Stuck,
            Some(ending) => ending,
            None if self.time > 0.0 => Ending::OutOfContacts,
            None => Ending::Done,
        }
    }

    /// Makes the whole move.
    pub(super) fn run(
        &mut self,
        query: &mut ShapeQuery<'_>,
        limits: PushLimits,
        steering: &mut dyn Steering,
    ) {
        debug_assert!(self.is_valid);
        let overlaps = query.begin(self.position);
        let free = if overlaps.is_empty() {
            Some(self.position)
        } else {
            query.lift_thin(self.position, &overlaps)
        };
        if let Some(free) = free {
            self.position = free;
        } else {
            for overlap in &overlaps {
                let overlap = self.record(overlap);
                steering.overlap(self, query, &overlap);
            }
            match query.depenetrate(self.position, limits) {
                Depenetration::Free(free) => self.position = free,
                Depenetration::Buried => {
                    self.is_stuck = true;
                    return;
                }
                // Move the shape scaled down to fit, so that it can leave the squeeze but go no deeper.
                Depenetration::Squeezed(start, scale) => {
                    let shape = query.shape.scaled(scale);
                    let mut squeezed = ShapeQuery { shape: &shape, ..query.clone() };
                    self.position = start;
                    self.is_stuck = true;
                    self.travel(&mut squeezed, steering);
                    query.ignored = squeezed.ignored;
                    self.spend(0.0, query);
                    if (self.position != start || query.clock.is_some())
                        && let Some(free) = query.free_place(self.position, limits.squeezed)
                    {
                        self.position = free;
                        self.is_stuck = false;
                    }
                    return;
                }
            }
        }
        let start = self.position;
        self.travel(query, steering);
        self.settle_on_one_way(query);
        self.position = query.settle(self.position).unwrap_or_else(|| {
            if !query.is_near_moving(self.position, self.distance, 0.0) {
                self.cut_short = Some(Ending::Undone);
                return start;
            }
            // A body may have passed over the start since.
            let free = query.free_place(self.position, limits.squeezed);
            self.is_stuck |= free.is_none();
            free.unwrap_or(self.position)
        });
    }

    /// `settle` ignores one-way surfaces, so without this, rounding errors would sink the mover into them.
    fn settle_on_one_way(&mut self, query: &ShapeQuery<'_>) {
        if query.world.bodies().is_none_or(|bodies| bodies.properties.is_empty()) {
            return;
        }
        for contact in &self.contacts {
            let Some(body) = query.body(contact.body).filter(|body| body.one_way.is_some()) else {
                continue;
            };
            self.position =
                query.alone(&body.all_solid()).settle(self.position).unwrap_or(self.position);
        }
    }

    fn travel(&mut self, query: &mut ShapeQuery<'_>, steering: &mut dyn Steering) {
        let mut count = 0;
        let mut goes_on = true;
        while goes_on
            && count < MAX_SUB_STEPS + query.ignored.len() + self.short_steps.min(MAX_SHORT_STEPS)
        {
            self.trail.go_to(self.position, query.shape.inner_radius);
            goes_on = steering.sub_step(self, query);
            count += 1;
        }
        steering.finish(self, query);
    }

    /// Lists a contact that is made now, and returns it with its time and velocity.
    pub(super) fn record(&mut self, contact: &Hit64) -> Hit64 {
        let contact =
            Hit64 { time: self.duration - self.time, velocity: self.velocity, ..*contact };
        self.contacts.push(contact);
        contact
    }

    /// Lets time pass, for the moving bodies too.
    pub(super) fn spend(&mut self, time: f64, query: &mut ShapeQuery<'_>) {
        self.time = max(self.time - time, 0.0);
        query.clock = query.clock.map(|clock| Clock { time: self.duration - self.time, ..clock });
    }

    /// Goes along a leg, unless it ends out of range. Returns whether it did.
    pub(super) fn take_leg(&mut self, leg: &Leg, query: &mut ShapeQuery<'_>) -> bool {
        if !leg.end.is_in_range() {
            self.cut_short = Some(Ending::BadInput);
            return false;
        }
        self.distance += (leg.end - self.position).length();
        self.position = leg.end;
        self.spend(leg.time, query);
        query.arrive(self.position, leg.hit.as_ref().map(|hit| &hit.contact));
        true
    }

    /// Goes along a sub-step at a speed, unless it ends out of range. Returns whether it did.
    pub(super) fn take(&mut self, step: &SubStep, speed: f64, query: &mut ShapeQuery<'_>) -> bool {
        debug_assert!(step.length >= 0.0 && speed > 0.0);
        if !step.end.origin.is_in_range() {
            self.cut_short = Some(Ending::BadInput);
            return false;
        }
        if step.length > 0.0 {
            self.position = step.end.origin;
            self.distance += step.length;
        }
        let is_short = step.length < speed * self.time;
        self.spend(if is_short { step.length / speed } else { self.time }, query);
        query.arrive(self.position, step.hit.as_ref().map(|hit| &hit.contact));
        true
    }
}
