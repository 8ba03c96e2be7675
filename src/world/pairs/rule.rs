//! Which pairs are wanted, and the exact test of one.

use super::Pair;
use crate::index::CollisionFilter;
use crate::scene::{Bodies, Placed};
use crate::world::World;
use crate::world::contact::is_nearer;
use crate::world::overlap::{overlap, tolerance_between};
use core::hint::select_unpredictable;

/// Whether a body can be the first of a pair, and whether the second.
pub type Roles = [bool; 2];

#[derive(Clone, Copy, Debug, Default)]
pub struct PairRule {
    /// The layers of the first body, and those of the second.
    pub masks: Option<[u32; 2]>,
    /// A pair's bodies are nearer than `margin` plus `tolerances` tolerances. If both are zero, they must
    /// overlap.
    pub margin: f64,
    pub tolerances: f64,
}

impl PairRule {
    /// Two slots in the order of their pair, if their layers and masks make one.
    pub fn order(&self, bodies: &Bodies, a: u32, b: u32) -> Option<[u32; 2]> {
        let [ours, theirs] = [a, b].map(|slot| bodies.slots[slot as usize].filter);
        let (slots, is_pair) = ordered([a, b], [self.roles(ours), self.roles(theirs)]);
        (is_pair && ours.meets(theirs)).then_some(slots)
    }

    #[inline(always)]
    pub fn roles(&self, filter: CollisionFilter) -> Roles {
        self.masks.map_or([true; 2], |masks| masks.map(|mask| mask & filter.layers != 0))
    }

    /// Whether bodies with these filters make a pair, in either order.
    #[inline(always)]
    pub(super) fn joins(&self, ours: CollisionFilter, theirs: CollisionFilter) -> bool {
        ordered([0, 1], [self.roles(ours), self.roles(theirs)]).1 && ours.meets(theirs)
    }

    /// Whether the bodies in two slots are near enough.
    pub fn is_within_margin(&self, bodies: &Bodies, a: u32, b: u32) -> bool {
        let (Some(first), Some(second)) = (bodies.solid(a.min(b)), bodies.solid(a.max(b))) else {
            return false;
        };
        self.are_near(&first, &second)
    }

    /// As `is_within_margin`, for the parts of two bodies that a view shows.
    pub fn is_within_margin_in(&self, world: &World<'_>, (a, b): Pair) -> bool {
        let bodies = world.body_of(a.min(b)).zip(world.body_of(a.max(b)));
        bodies.is_some_and(|(first, second)| self.are_near(&first, &second))
    }

    pub fn are_near(&self, first: &Placed<'_>, second: &Placed<'_>) -> bool {
        let tol = tolerance_between(first, second);
        match self.margin + self.tolerances * tol {
            0.0 => overlap(first, second, tol),
            distance => is_nearer(first, second, distance, tol),
        }
    }
}

/// Orders two slots to suit their roles, the lower first if either order does. Also returns whether they
/// pair.
#[inline(always)]
pub(super) fn ordered([a, b]: [u32; 2], [ours, theirs]: [Roles; 2]) -> ([u32; 2], bool) {
    let forward = ours[0] & theirs[1];
    let backward = theirs[0] & ours[1];
    let slots = select_unpredictable(forward & ((a < b) | !backward), [a, b], [b, a]);
    (slots, (forward | backward) & (a != b))
}
