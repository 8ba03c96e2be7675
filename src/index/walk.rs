//! Searches along a line, and in a box: through the grid if that can finish them, or else down the tree.

use super::f32x8::F32x8;
use super::node::{LEAF, Leaf, spread};
use super::search::{Along, Search, Within};
use super::{ABSENT, Index, Proxy, SweptBox, Wanted};
use crate::math::Aabb;
use glam::Vec4;

/// Safe code must clear the stack for each search, so it is small. A deeper search nests.
const STACK: usize = 8;

/// How many of the items that it has visited a search remembers.
const MAILBOX: usize = 16;

/// The limit that ends a search, as any negative one does.
pub const STOP: f64 = -1.0;

/// A search's callback and distance limit. Mailboxing avoids most repeat visits to an item that is in several
/// pieces or cells.
pub struct Visitor<F> {
    visit: F,
    pub(super) limit: f64,
    mailbox: [u32; MAILBOX],
}

impl<F: FnMut(u32) -> f64> Visitor<F> {
    /// `visit` returns the limit from then on, or [`STOP`].
    #[inline(always)]
    pub fn new(limit: f64, visit: F) -> Self {
        Self { visit, limit, mailbox: [ABSENT; MAILBOX] }
    }

    #[inline(always)]
    pub fn has_ended(&self) -> bool {
        self.limit < 0.0
    }

    #[inline(always)]
    pub(super) fn visit(&mut self, item: u32) {
        if core::mem::replace(&mut self.mailbox[item as usize % MAILBOX], item) != item {
            self.limit = (self.visit)(item);
        }
    }

    /// Visits the items of a leaf that pass a test, from near to far. Returns the limit.
    #[inline(always)]
    pub(super) fn visit_leaf(&mut self, search: &impl Search, leaf: &Leaf) -> f32 {
        let mut limit = self.limit as f32;
        let (distances, mut lanes) = search.test_leaf(leaf, limit);
        while lanes != 0 {
            let lane = nearest_lane(distances, lanes);
            self.visit(leaf.items[lane]);
            limit = self.limit as f32;
            lanes &= distances.cmple(Vec4::splat(limit)).bitmask() & !(1 << lane);
        }
        limit
    }
}

impl Index {
    /// Visits what may lie in a swept box from 0 to the visitor's limit, roughly from near to far.
    ///
    /// Without `IS_WIDE` it is quicker for a ray, and slower for anything wider. The visitor that is
    /// returned can go on to another index.
    #[inline(always)]
    pub fn along<const IS_WIDE: bool, F: FnMut(u32) -> f64>(
        &self,
        swept: &SweptBox,
        wanted: Wanted<'_>,
        mut visitor: Visitor<F>,
    ) -> Visitor<F> {
        if self.may_hold(wanted) {
            let is_done;
            (visitor, is_done) = self.along_cells::<IS_WIDE, F>(swept, visitor);
            if !is_done {
                return self.along_tree(swept, wanted, visitor);
            }
        }
        if self.endless.is_empty() { visitor } else { self.visit_endless(visitor) }
    }

    /// The same without the grid, which is no help to a long search that nothing stops. The visitor is
    /// passed by value, so that it can stay in registers on the way through a grid.
    #[inline(never)]
    pub fn along_tree<F: FnMut(u32) -> f64>(
        &self,
        swept: &SweptBox,
        wanted: Wanted<'_>,
        mut visitor: Visitor<F>,
    ) -> Visitor<F> {
        if self.may_hold(wanted) {
            self.search_tree(&Along::new(swept), wanted, &mut visitor);
        }
        if self.endless.is_empty() { visitor } else { self.visit_endless(visitor) }
    }

    /// Visits the items that may meet a box.
    #[inline(always)]
    pub fn within(&self, bounds: Aabb, wanted: Wanted<'_>, mut visit: impl FnMut(u32)) {
        self.any_within(bounds, wanted, |item| {
            visit(item);
            false
        });
    }

    /// Whether any item that may meet a box passes a test. It stops at the first that does.
    #[inline(always)]
    pub fn any_within(
        &self,
        bounds: Aabb,
        wanted: Wanted<'_>,
        mut test: impl FnMut(u32) -> bool,
    ) -> bool {
        let search = Within::new(bounds);
        let mut visitor = Visitor::new(0.0, |item| if test(item) { STOP } else { 0.0 });
        if self.may_hold(wanted) {
            let is_done;
            (visitor, is_done) = self.within_cells(&search, visitor);
            if !is_done {
                self.search_tree(&search, wanted, &mut visitor);
            }
        }
        visitor.has_ended() || self.endless.iter().any(|&item| (visitor.visit)(item) == STOP)
    }

    /// Visits the items that may meet a proxy.
    pub fn meeting(&self, proxy: &Proxy, wanted: Wanted<'_>, mut visit: impl FnMut(u32)) {
        self.any_meeting(proxy, wanted, &mut |item| {
            visit(item);
            false
        });
    }

    /// Whether any item that may meet a proxy passes a test.
    pub fn any_meeting(
        &self,
        proxy: &Proxy,
        wanted: Wanted<'_>,
        test: &mut dyn FnMut(u32) -> bool,
    ) -> bool {
        let Some((swept, length)) = proxy.swept() else {
            return self.any_within(Aabb::EVERYTHING, wanted, test);
        };
        let visit = |item: u32| if test(item) { STOP } else { length };
        self.along::<true, _>(&swept, wanted, Visitor::new(length, visit)).has_ended()
    }

    #[inline(never)]
    fn visit_endless<F: FnMut(u32) -> f64>(&self, mut visitor: Visitor<F>) -> Visitor<F> {
        for &item in &self.endless {
            if !visitor.has_ended() {
                visitor.visit(item);
            }
        }
        visitor
    }

    #[inline(always)]
    fn search_tree(
        &self,
        search: &impl Search,
        wanted: Wanted<'_>,
        visitor: &mut Visitor<impl FnMut(u32) -> f64>,
    ) {
        let limit = visitor.limit as f32;
        self.descend(search, 0, limit, wanted, &mut |leaf, _| visitor.visit_leaf(search, leaf));
    }

    /// Calls `visit` with each leaf below node `at` that passes the search, and the current limit. `visit`
    /// returns the new limit.
    pub(super) fn descend(
        &self,
        search: &impl Search,
        mut at: u32,
        mut limit: f32,
        wanted: Wanted<'_>,
        visit: &mut impl FnMut(&Leaf, f32) -> f32,
    ) -> f32 {
        // The nodes to come back to, each with the children that are left. They are tested again
        // then, since by that time the limit often rules out all.
        let mut stack = [(0, 0); STACK];
        let mut len = 0;
        let mut unvisited = u64::MAX;
        'nodes: loop {
            let node = &self.nodes[at as usize];
            let (distances, slots) = search.test_node(node, limit);
            let slots = self.wanted_slots(at, slots, wanted);
            let mut left = spread(slots) & node.order[search.quadrant() % 4] & unvisited;
            while left != 0 {
                let child = node.children[left.trailing_zeros() as usize % 8];
                left &= left - 1;
                if child & LEAF != 0 {
                    limit = visit(&self.leaves[(child ^ LEAF) as usize], limit);
                } else if len < STACK {
                    stack[len] = (at, left);
                    len += usize::from(left != 0);
                    at = child;
                    unvisited = u64::MAX;
                    continue 'nodes;
                } else {
                    limit = self.descend(search, child, limit, wanted, visit);
                }
                if limit < 0.0 {
                    return limit;
                }
                left &= spread(distances.at_most(F32x8::splat(limit)));
            }
            if len == 0 {
                return limit;
            }
            len -= 1;
            (at, unvisited) = stack[len % STACK];
        }
    }
}

/// The lane in the mask with the least distance. The bits of a float that is not negative sort as
/// it does, so the lane can ride in the lowest two.
#[inline(always)]
pub(super) fn nearest_lane(distances: Vec4, mask: u32) -> usize {
    if mask & (mask - 1) == 0 {
        return mask.trailing_zeros() as usize % 4;
    }
    let key = |lane: u32| {
        let bits = distances.as_ref()[lane as usize].abs().to_bits() & !3 | lane;
        bits | (!mask >> lane) << 31
    };
    (key(0).min(key(1)).min(key(2).min(key(3))) % 4) as usize
}
