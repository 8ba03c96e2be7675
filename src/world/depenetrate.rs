//! Getting a shape out of what it is in, without taking it through a wall (guide, rule 11).

use super::dig_out::Holders;
use super::nearest_free::Goal;
use super::{Hit64, ShapeQuery};
use crate::collide::ConvexShape;
use crate::collide::slop::{CORNER_DEPTH, FACE_DEPTH};
use crate::math::Xy;
use crate::math::float::{max, min};
use crate::math::tolerance::{MARGIN, ROUNDING};

/// A squeezed shape is scaled by a whole number of these parts, so that it comes to rest.
const SCALE_STEPS: u32 = 1024;

/// The furthest, in slops, that a shape is shifted to undo a rounding. In a wedge that is many times
/// its depth.
const SETTLE_REACH: f64 = 8.0 * MARGIN;

/// The attempts at settling, best first: [`Goal::depths`], and the reach in slops. In a gap that rounding has
/// made too narrow, the shape stays slightly deep rather than being pushed back along the gap. The last
/// attempt keeps rounding errors from adding up to an overlap in a gap that the shape barely fits.
const SETTLINGS: [([f64; 2], f64); 3] = [
    ([0.0, ROUNDING], MARGIN),
    ([0.0, FACE_DEPTH], MARGIN),
    ([CORNER_DEPTH, CORNER_DEPTH + ROUNDING], SETTLE_REACH),
];

/// How far a shape may be pushed: with its centre in the open, and with it inside a solid.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PushLimits {
    pub squeezed: f64,
    pub buried: f64,
}

impl PushLimits {
    /// The limits for any mover but a walker.
    pub fn of(shape: &ConvexShape) -> Self {
        Self { squeezed: 2.0 * shape.outer_radius, buried: f64::INFINITY }
    }
}

pub(crate) enum Depenetration {
    Free(Xy),
    /// There is no room for it. This is where it is least overlapped, and the scale at which it fits.
    Squeezed(Xy, f64),
    /// Its centre is in a solid, with no way out.
    Buried,
}

impl ShapeQuery<'_> {
    pub fn depenetrate(&self, position: Xy, limits: PushLimits) -> Depenetration {
        let center = position + self.shape.center;
        let mut holders = Holders::none();
        let mut slop = self.slop;
        self.bodies(self.shape.bounds(position), |body| {
            if self.is_buried(body, position) && self.admits(body, position) {
                holders.add(body);
            } else if self.slop_against(body.magnitude()) > slop
                && self.overlaps(body, position, FACE_DEPTH)
            {
                slop = self.slop_against(body.magnitude());
            }
        });
        // Once out of the bodies that contain its centre, the shape gets only the usual `squeezed` limit.
        let leeway = SETTLE_REACH * slop;
        if !holders.bounds.is_empty() {
            let way_out = (holders.bounds.max - center).max(center - holders.bounds.min).length();
            let reach = min(limits.buried, way_out + limits.squeezed) + leeway;
            let free = self.dig_out(position, &holders, reach, limits.buried);
            return free.map_or(Depenetration::Buried, Depenetration::Free);
        }
        match self.free_place(position, limits.squeezed + leeway) {
            Some(free) => Depenetration::Free(free),
            None => self.squeeze(position, limits.squeezed).unwrap_or(Depenetration::Buried),
        }
    }

    /// The nearest free place within a distance, on the shape's own side of every wall.
    pub fn free_place(&self, position: Xy, reach: f64) -> Option<Xy> {
        self.nearest_free(position, Goal::free_within(reach))
    }

    /// Finds the largest scale at which the shape fits, no further away than it is overlapped.
    fn squeeze(&self, position: Xy, limit: f64) -> Option<Depenetration> {
        let scale = |steps: u32| f64::from(steps) / f64::from(SCALE_STEPS);
        let scaled = |steps: u32| self.shape.scaled(scale(steps));
        let place = |steps: u32, reach: f64| {
            ShapeQuery { shape: &scaled(steps), ..self.clone() }.free_place(position, reach)
        };
        let fits = |steps: u32| {
            ShapeQuery { shape: &scaled(steps), ..self.clone() }.is_free(position, FACE_DEPTH)
        };
        let now = largest(0, fits);
        let reach = min(self.shape.outer_radius * (1.0 - scale(now)), limit);
        // Try one step larger before bisecting: for a shape at rest, even that fails.
        let best = place(now + 1, reach)
            .map_or(now, |_| largest(now + 1, |scale| place(scale, reach).is_some()));
        Some(Depenetration::Squeezed(place(best, reach)?, scale(best)))
    }

    /// A thin shape that is put on a surface is within its grown radius of it, which is no overlap.
    /// This lifts it off.
    pub fn lift_thin(&self, position: Xy, overlaps: &[Hit64]) -> Option<Xy> {
        let slop = overlaps.iter().map(|overlap| overlap.surface.tol).fold(self.slop, max);
        let slop = self.slop_against(slop / self.world.rel_tol);
        if self.shape.is_thin(slop) { self.free_place(position, 2.0 * MARGIN * slop) } else { None }
    }

    /// Ends a move by putting a slightly sunken shape back on the surface. Uses the next move's slop, which
    /// may be smaller. `None` if the shape overlaps and there is no room to push it out.
    pub fn settle(&self, position: Xy) -> Option<Xy> {
        let slop = ShapeQuery::new(&self.world, self.shape, position).slop;
        let mut next = ShapeQuery { slop, ..self.clone() };
        for (depths @ [_, deepest], reach) in SETTLINGS {
            let mut coarsest = None;
            next.bodies(self.shape.bounds(position), |body| {
                let inset = next.inset(body, deepest);
                if next.met_curve(body, &inset, position).is_some() && next.admits(body, position) {
                    coarsest = Some(max(inset.slop, coarsest.unwrap_or(self.slop)));
                }
            });
            let Some(slop) = coarsest else { return Some(position) };
            let goal = Goal { depths, ..Goal::free_within(reach * slop) };
            if let Some(settled) = next.nearest_free(position, goal) {
                return Some(settled);
            }
        }
        next.begin(position).is_empty().then_some(position)
    }
}

/// Bisects for the largest number of scale steps in `least..SCALE_STEPS` that passes a test.
fn largest(mut least: u32, passes: impl Fn(u32) -> bool) -> u32 {
    let mut fails = SCALE_STEPS;
    while fails > least + 1 {
        let middle = least.midpoint(fails);
        if passes(middle) {
            least = middle;
        } else {
            fails = middle;
        }
    }
    least
}
