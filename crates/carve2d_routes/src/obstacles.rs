//! The edges of the geometry, each grown by the disc's radius, and whether a point or a way is clear of them.

use crate::curve::{Curve, Form, Way};
use crate::math::{Aabb, Vec2};
use crate::tree::{NodeId, Tree};
use alloc::vec::Vec;
use carve2d::PlacedEdge;

// These are in units of the slop, and follow the table of tolerances in carve2d's guide.
/// A thinner mover is grown to this radius.
const THINNEST: f64 = 4.0;
/// A route may sink this deep into an edge. Rounding it may add a quarter, and a whole slop stops a mover.
const SLACK: f64 = 0.75;
/// A move may end up to 2.5 deep, and that must be a valid start.
const DEEPEST_END: f64 = 2.75;
/// However large a body is, its slop is no more than this share of the radius.
const MAX_SLOP_SHARE: f64 = 1.0 / 32.0;

/// The disc that is routed.
#[derive(Clone, Copy, Debug)]
pub struct Disc {
    pub radius: f64,
    /// The tolerance at a coordinate of 1.
    pub relative_tolerance: f64,
}

#[derive(Clone, Copy)]
pub struct Obstacle {
    pub curve: Curve,
    /// Whether it is an arc with the solid inside.
    pub is_convex: bool,
    /// How far from the curve the disc's centre is when it touches.
    pub reach: f64,
    /// The least slop that a mover has anywhere beside it.
    pub slop: f64,
    /// How deep in it the end of a route may be.
    pub give: f64,
    /// How far inside its circle an end of a convex arc is. The pivot of that corner is so much larger, so that a
    /// route can get from it onto the arc.
    pub sunk: f64,
    /// The box by which carve2d knows it.
    pub bounds: Aabb,
}

impl Obstacle {
    pub fn new(placed: &PlacedEdge, disc: Disc) -> Self {
        let bounds = Aabb::from(placed.bounds);
        let tolerance_at = |magnitude: f64| disc.relative_tolerance * magnitude;
        let [least_tolerance, most_tolerance] = bracket(placed.tolerance);
        let nearest = bounds.min.max(-bounds.max).max_element().max(disc.radius);
        let furthest = bounds.min.abs().max(bounds.max.abs()).max_element();
        let most_at_edge =
            tolerance_at(furthest).min(most_tolerance) + tolerance_at(2.0 * disc.radius);

        let is_thin = disc.radius < THINNEST * most_at_edge;
        let slop_of_body = |tolerance: f64| {
            let capped =
                if is_thin { tolerance } else { tolerance.min(MAX_SLOP_SHARE * disc.radius) };
            capped.max(carve2d::predicates::tolerance(tolerance / disc.relative_tolerance))
        };
        let slop = slop_of_body(least_tolerance).max(tolerance_at(nearest));
        let most_slop = slop_of_body(most_tolerance).max(most_at_edge);
        let curve = Curve::of(&placed.edge);
        let is_convex = placed.edge.arc().is_some_and(|arc| arc.angle > 0.0);
        let sunk = match curve.form {
            Form::Round { circle, .. } if is_convex => curve
                .ends
                .iter()
                .map(|&end| circle.radius - circle.center.distance(end))
                .fold(0.0, f64::max),
            _ => 0.0,
        };
        let reach = disc.radius.max(THINNEST * most_slop);
        Self { curve, is_convex, reach, slop, give: DEEPEST_END * most_slop, sunk, bounds }
    }

    /// How near a way may come whose end is at a depth in some obstacle. It must be free to run along that.
    #[inline]
    pub fn clearance(&self, depth: f64) -> f64 {
        self.reach - (SLACK * self.slop).max(depth + 0.125 * self.slop).min(self.give)
    }

    /// No way at all comes this near, even after rounding.
    #[inline]
    pub fn core(&self) -> f64 {
        self.reach - self.give - 0.25 * self.slop
    }

    /// Holds every point that it blocks, and every pivot that it has.
    pub fn grown_bounds(&self) -> Aabb {
        self.bounds.grown(self.reach + self.sunk)
    }

    /// Equal for equal obstacles.
    pub fn key(&self) -> [u64; 10] {
        let [first, second] = self.curve.ends;
        let (point, radius) = match self.curve.form {
            Form::Straight { line, .. } => (line.origin, 0.0),
            Form::Round { circle, .. } => {
                (circle.center, if self.is_convex { circle.radius } else { -circle.radius })
            }
        };
        [
            first.x, first.y, second.x, second.y, point.x, point.y, radius, self.reach, self.slop,
            self.give,
        ]
        .map(f64::to_bits)
    }
}

/// The numbers with five binary digits on either side of one. A terrain's tolerance creeps up as it is dug near
/// its rim, and that must not change every obstacle each time.
fn bracket(number: f64) -> [f64; 2] {
    const LAST_DIGIT: u64 = 1 << 48;
    let below = number.to_bits() & !(LAST_DIGIT - 1);
    [below, below + LAST_DIGIT].map(f64::from_bits)
}

pub type ObstacleId = u32;

#[derive(Clone, Default)]
pub struct Obstacles {
    /// Each with its leaf.
    slots: Vec<(Obstacle, NodeId)>,
    vacant: Vec<ObstacleId>,
    pub tree: Tree,
}

impl Obstacles {
    pub fn of(obstacles: Vec<Obstacle>) -> Self {
        let tree = Tree::of(obstacles.iter().map(Obstacle::grown_bounds));
        Self { slots: obstacles.into_iter().zip(0..).collect(), vacant: Vec::new(), tree }
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    #[inline]
    pub fn get(&self, id: ObstacleId) -> &Obstacle {
        &self.slots[id as usize].0
    }

    pub fn insert(&mut self, obstacle: Obstacle) -> ObstacleId {
        let id = self.vacant.pop().unwrap_or(self.slots.len() as ObstacleId);
        let slot = (obstacle, self.tree.insert(id, obstacle.grown_bounds()));
        match self.slots.get_mut(id as usize) {
            Some(vacant) => *vacant = slot,
            None => self.slots.push(slot),
        }
        id
    }

    pub fn remove(&mut self, id: ObstacleId) {
        self.tree.remove(self.slots[id as usize].1);
        self.vacant.push(id);
    }

    /// Visits the obstacles that may block some point of a box.
    #[inline]
    pub fn near(&self, bounds: Aabb, mut visit: impl FnMut(ObstacleId, &Obstacle)) {
        self.tree.within(bounds, |id| visit(id, self.get(id)));
    }

    /// How deep a disc is in the obstacles. `None` if that is too deep for an end of a route.
    pub fn depth_at(&self, point: Vec2) -> Option<f64> {
        let mut deepest: f64 = 0.0;
        let mut is_too_deep = false;
        self.near(Aabb::around(point, 0.0), |_, obstacle| {
            let depth = obstacle.reach - obstacle.curve.distance(point);
            deepest = deepest.max(depth);
            is_too_deep |= depth > obstacle.give;
        });
        (!is_too_deep).then_some(deepest)
    }

    /// Whether a disc can go straight between two points, of which the deeper is at a depth.
    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2, depth: f64) -> bool {
        let way = Way::new(from, to);
        !self.tree.any(|bounds| way.may_meet(bounds), |id| self.blocks(id, &way, depth))
    }

    #[inline]
    pub fn blocks(&self, id: ObstacleId, way: &Way, depth: f64) -> bool {
        let obstacle = self.get(id);
        obstacle.curve.is_near(way, obstacle.clearance(depth))
    }
}
