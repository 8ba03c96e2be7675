//! A walker's settings and memory, and the order of one frame.

use super::Journey;
use super::stride::{Outcome, Stride};
use crate::contact::Hull;
use crate::math::float::min;
use crate::math::tolerance::{OVERLAP_DEPTH, tolerance};
use crate::math::{Frame, Xy};
use crate::ray::BodyId;
use crate::world::{Met, Narrowed, World};
use smallvec::SmallVec;

/// A walker's settings.
#[derive(Clone, Copy, Debug)]
pub struct Gait {
    pub up: Xy,
    /// The steepest ground, as an angle and as its cosine.
    pub slope: f64,
    pub level: f64,
    pub step: f64,
    pub snap: f64,
    pub one_way: u32,
}

type Ids = SmallVec<[BodyId; 4]>;

/// What a walker remembers from its last frame.
#[derive(Clone, Debug, Default)]
pub struct Footing {
    pub wants_to_drop: bool,
    /// The ground, and where its body stood.
    ground: Option<(Met, Option<Frame>)>,
    /// The one-way platforms that it is dropping through.
    dropping: Ids,
    /// The one-way platforms that it overlapped.
    within: Ids,
}

impl Gait {
    pub fn walk(
        &self,
        world: &World<'_>,
        hull: &Hull,
        footing: &mut Footing,
        journey: &mut Journey,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        if !journey.begin() {
            return outcome;
        }
        self.update_dropping(world, hull, footing, journey.position);
        let dropping = footing.dropping.clone();
        let holds_up = |met: &Met| {
            !met.surface.inside
                && met.surface.normal.dot(self.up) >= self.level
                && !dropping.contains(&met.body)
        };
        let filter =
            Narrowed(world.filter, |met: &Met| met.layers & self.one_way == 0 || holds_up(met));
        let solid = if self.one_way == 0 { *world } else { world.filtered(&filter) };
        let sole =
            hull.corners.iter().map(|corner| corner.at.dot(self.up)).fold(f64::INFINITY, min)
                - hull.radius;
        let stride = Stride {
            gait: self,
            world: &solid,
            hull,
            sole,
            tol: tolerance(world.grain, hull.magnitude(journey.position)),
        };

        let ground = footing.ground.take().filter(|(met, _)| {
            stride.is_near(met, journey.position) && !dropping.contains(&met.body)
        });
        if let Some((met, Some(before))) = ground {
            outcome.carried = stride.ride(&met, &before, journey);
        }
        if stride.get_free(journey) {
            if self
                .platforms(world, hull, journey.position, OVERLAP_DEPTH)
                .iter()
                .any(|id| !footing.within.contains(id))
            {
                stride.mount(journey);
            }
            stride.go(journey, ground.is_some(), &mut outcome);
            journey.position = solid.settle(hull, journey.position);
        }
        footing.ground = outcome
            .ground
            .map(|at| journey.contacts[at])
            .map(|met| (met, world.frame_of(met.body)));
        footing.within = self.platforms(world, hull, journey.position, OVERLAP_DEPTH);
        outcome
    }

    /// The one-way platforms that a mover is more than `depth` tolerances into.
    fn platforms(&self, world: &World<'_>, hull: &Hull, position: Xy, depth: f64) -> Ids {
        if self.one_way == 0 {
            return Ids::new();
        }
        let overlaps = world.overlaps_of(hull, position, depth);
        overlaps.iter().filter(|met| met.layers & self.one_way != 0).map(|met| met.body).collect()
    }

    fn update_dropping(&self, world: &World<'_>, hull: &Hull, footing: &mut Footing, position: Xy) {
        if footing.wants_to_drop || !footing.dropping.is_empty() {
            let mut touched = self.platforms(world, hull, position, -OVERLAP_DEPTH);
            if core::mem::take(&mut footing.wants_to_drop) {
                // The platform underfoot may have moved since the walker last touched it.
                touched.extend(
                    footing
                        .ground
                        .iter()
                        .filter(|(met, _)| met.layers & self.one_way != 0)
                        .map(|(met, _)| met.body),
                );
            } else {
                touched.retain(|id| footing.dropping.contains(id) || footing.within.contains(id));
            }
            footing.dropping = touched;
        }
    }
}
