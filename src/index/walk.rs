//! Searches along a line, and in a box.

use super::f32x8::F32x8;
use super::node::{LEAF, Leaf, Node};
use super::{ABSENT, Index, LONG, Proxy};
use crate::math::tolerance::{INDEX_ROUNDING, MAX_COORDINATE};
use crate::math::{Aabb, Frame, Line, Xy};
use glam::Vec4;

/// No smaller a part of a direction is divided by, so a coordinate times the inverse fits `f32`.
const MIN_SLOPE: f32 = (1e-5 / MAX_COORDINATE) as f32;

/// Safe code must clear the stack for each search, so it is small. A deeper search nests.
const STACK: usize = 64;

/// How many of the items that it has visited a search remembers.
const MAILBOX: usize = 64;

/// Children still to visit, each with the least distance at which it can matter.
pub(super) struct Stack {
    entries: [(f32, u32); STACK],
    len: usize,
}

impl Stack {
    pub const EMPTY: Self = Self { entries: [(0.0, 0); STACK], len: 0 };

    /// Whether it can take the children of a node, and then the items of one of them.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.len + 8 + 4 <= STACK
    }

    /// Pushes those of four entries that are in a mask, with no branch.
    #[inline(always)]
    pub fn push_each(&mut self, distances: [f32; 4], children: [u32; 4], mask: u32) {
        let mut len = self.len;
        for lane in 0..4 {
            self.entries[len % STACK] = (distances[lane], children[lane]);
            len += (mask >> lane & 1) as usize;
        }
        self.len = len;
    }

    /// Pops with no branch. Returns whether there was an entry, and that or else a stale one.
    #[inline(always)]
    pub fn pop_or_stale(&mut self) -> (bool, (f32, u32)) {
        let has_entry = self.len > 0;
        self.len -= usize::from(has_entry);
        (has_entry, self.entries[self.len % STACK])
    }
}

/// One kind of search. Distances are lower bounds.
pub(super) trait Search {
    /// A point near which the first finds are likely.
    fn origin(&self) -> [f32; 2];
    /// The distance of each child, and the mask of those that may matter.
    fn open(&self, node: &Node, limit: f32) -> (F32x8, u32);
    /// Pushes the children in a mask, the most promising last.
    fn push(&self, node: &Node, opened: (F32x8, u32), stack: &mut Stack);
    /// The distance of each item, and the mask of those that may matter.
    fn sift(&self, leaf: &Leaf, limit: f32) -> (Vec4, u32);
}

/// A line, and the rounded box that travels along it.
#[derive(Clone, Copy, Debug)]
pub struct SweptBox {
    pub line: Line,
    pub half: Xy,
    pub radius: f64,
}

impl SweptBox {
    #[inline(always)]
    pub fn around(line: Line, radius: f64) -> Self {
        Self { line, half: Xy::ZERO, radius }
    }

    /// A swept box in a placed solid's own space that covers this one.
    pub fn local(&self, frame: &Frame) -> Self {
        let half = frame.inverse().bounds(Aabb::around(Xy::ZERO, self.half)).half();
        Self { line: frame.local_line(&self.line), half, radius: self.radius / frame.scale() }
    }
}

impl Index {
    /// Visits what may lie in a swept box from 0 to `limit`, roughly from near to far. `visit`
    /// returns the limit from then on; a negative one ends the search.
    #[inline(always)]
    pub fn along(&self, swept: &SweptBox, limit: f64, visit: impl FnMut(u32) -> f64) {
        self.search(&Along::new(swept), limit, visit);
    }

    /// Visits what may meet a box, until `visit` returns false.
    #[inline(always)]
    pub fn within(&self, bounds: Aabb, mut visit: impl FnMut(u32) -> bool) {
        let bounds = if bounds.is_finite() {
            bounds.grown(INDEX_ROUNDING * bounds.magnitude())
        } else {
            bounds
        };
        let search = Within(
            [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(|side| side as f32),
        );
        self.search(&search, 0.0, |item| if visit(item) { 0.0 } else { -1.0 });
    }

    /// Visits what may meet a proxy, until `visit` returns false.
    pub fn meeting(&self, proxy: &Proxy, visit: &mut dyn FnMut(u32) -> bool) {
        match proxy.swept() {
            Some((swept, length)) => {
                self.along(&swept, length, |item| if visit(item) { length } else { -1.0 })
            }
            None => self.within(Aabb::EVERYTHING, visit),
        }
    }

    #[inline(always)]
    fn search(&self, search: &impl Search, mut limit: f64, mut visit: impl FnMut(u32) -> f64) {
        for &item in &self.endless {
            limit = visit(item);
            if limit < 0.0 {
                return;
            }
        }
        if self.nodes.is_empty() {
            return;
        }
        let start = limit as f32;
        // Mailboxing: the other pieces of a long item are passed over.
        let mut mailbox = if self.long.is_empty() { None } else { Some([ABSENT; MAILBOX]) };
        let mut visit_once = |item: u32| {
            if mailbox.as_mut().is_none_or(|mailbox| self.is_new(mailbox, item)) {
                limit = visit(item);
            }
            limit
        };
        self.descend(search, None, start, &mut |leaf, limit| {
            visit_leaf(search, leaf, limit, &mut visit_once)
        });
    }

    /// Notes an item, and returns whether it was not noted before. Only a long item can come again,
    /// so no other takes its place.
    #[inline(always)]
    fn is_new(&self, mailbox: &mut [u32; MAILBOX], item: u32) -> bool {
        let noted = &mut mailbox[item as usize % MAILBOX];
        let is_new = *noted != item;
        if *noted == ABSENT || self.homes[item as usize] == LONG {
            *noted = item;
        }
        is_new
    }

    /// Goes up from `top`, whose subtree is done, to the first node with other children that may
    /// matter, and pushes them. Returns false if there is none.
    #[inline(always)]
    pub(super) fn climb(
        &self,
        search: &impl Search,
        top: &mut u32,
        limit: f32,
        stack: &mut Stack,
    ) -> bool {
        while *top != 0 && limit >= 0.0 {
            let link = self.node_links[*top as usize].parent;
            *top = link / 8;
            let node = &self.nodes[*top as usize];
            let (distances, mask) = search.open(node, limit);
            let others = mask & !(1 << (link % 8));
            if others != 0 {
                search.push(node, (distances, others), stack);
                return true;
            }
        }
        false
    }

    /// Gives `visit` each leaf that may matter, and the limit, which it returns anew. It looks in
    /// one subtree, or else everywhere.
    pub(super) fn descend(
        &self,
        search: &impl Search,
        subtree: Option<u32>,
        mut limit: f32,
        visit: &mut impl FnMut(&Leaf, f32) -> f32,
    ) -> f32 {
        let mut at = subtree.unwrap_or_else(|| self.start_at(search.origin()));
        let (mut stack, mut top) = (Stack::EMPTY, if subtree.is_some() { 0 } else { at });
        loop {
            if at & LEAF != 0 {
                limit = visit(&self.leaves[(at ^ LEAF) as usize], limit);
            } else if stack.has_room() {
                let node = &self.nodes[at as usize];
                search.push(node, search.open(node, limit), &mut stack);
            } else {
                limit = self.descend(search, Some(at), limit, visit);
            }
            at = loop {
                if stack.len == 0 && !self.climb(search, &mut top, limit, &mut stack) {
                    return limit;
                }
                stack.len -= 1;
                let (distance, child) = stack.entries[stack.len % STACK];
                if distance <= limit {
                    break child;
                }
            };
        }
    }
}

/// Visits the items of a leaf that may matter, from near to far. Returns the limit after them.
#[inline(always)]
pub(super) fn visit_leaf(
    search: &impl Search,
    leaf: &Leaf,
    mut limit: f32,
    mut visit: impl FnMut(u32) -> f64,
) -> f32 {
    let (distances, mut mask) = search.sift(leaf, limit);
    while mask != 0 {
        let lane = nearest_lane(distances, mask);
        limit = visit(leaf.items[lane]) as f32;
        mask &= distances.cmple(Vec4::splat(limit)).bitmask() & !(1 << lane);
    }
    limit
}

/// The lane in the mask with the least distance. The bits of a float that is not negative sort as
/// it does, so the lane can ride in the lowest two.
#[inline(always)]
pub(super) fn nearest_lane(distances: Vec4, mask: u32) -> usize {
    let key = |lane: u32| {
        let bits = distances.as_ref()[lane as usize].abs().to_bits() & !3 | lane;
        bits | (!mask >> lane) << 31
    };
    (key(0).min(key(1)).min(key(2).min(key(3))) % 4) as usize
}

#[derive(Clone, Copy)]
pub(super) struct Along {
    origin: [f32; 2],
    direction: [f32; 2],
    /// One over the direction, for where a box is entered and for where it is left.
    inverse: [[f32; 2]; 2],
    /// The traveller's leading and trailing corners at the start.
    front: [f32; 2],
    back: [f32; 2],
    /// How far the traveller reaches along the line, and across it.
    reach: [f32; 2],
    /// Bit 0 is set when heading toward −x, and bit 1 toward −y.
    quadrant: usize,
}

impl Along {
    #[inline(always)]
    pub fn new(&SweptBox { line: Line { origin, direction }, half, radius }: &SweptBox) -> Self {
        let narrow = |pair: Xy| [pair.x as f32, pair.y as f32];
        let size = half.x + half.y + radius;
        let radius = (radius + INDEX_ROUNDING * size + INDEX_ROUNDING * origin.magnitude()) as f32;
        let (start, way, [half_x, half_y]) = (narrow(origin), narrow(direction), narrow(half));
        let lead = [(half_x + radius).copysign(way[0]), (half_y + radius).copysign(way[1])];
        let [cos, sin] = way.map(f32::abs);
        Self {
            origin: start,
            direction: way,
            // Finite, so that no product is 0 × ∞.
            inverse: [way.map(|d| {
                (1.0 / if d.abs() > MIN_SLOPE { d.abs() } else { MIN_SLOPE }).copysign(d)
            }); 2],
            front: [start[0] + lead[0], start[1] + lead[1]],
            back: [start[0] - lead[0], start[1] - lead[1]],
            reach: [cos * half_x + sin * half_y + radius, sin * half_x + cos * half_y + radius],
            quadrant: usize::from(direction.x.is_sign_negative())
                + 2 * usize::from(direction.y.is_sign_negative()),
        }
    }

    /// A search that opens every node that either would, by interval arithmetic. `None` unless the
    /// two start alike, and head into one quadrant.
    #[inline(always)]
    pub fn joined(self, other: &Self) -> Option<Self> {
        let ([entering, leaving], [more, _]) = (self.inverse, other.inverse);
        let pick = |old: [f32; 2], is_less: bool| {
            [0, 1].map(
                |at| if (more[at].abs() < old[at].abs()) == is_less { more[at] } else { old[at] },
            )
        };
        ((self.front, self.back, self.quadrant) == (other.front, other.back, other.quadrant))
            .then(|| Self { inverse: [pick(entering, true), pick(leaving, false)], ..self })
    }
}

impl Search for Along {
    #[inline(always)]
    fn origin(&self) -> [f32; 2] {
        self.origin
    }

    #[inline(always)]
    fn open(&self, node: &Node, limit: f32) -> (F32x8, u32) {
        let (x, y) = (2 * (self.quadrant & 1), self.quadrant & 2);
        let reach = |plane: usize, axis: usize, end: usize| {
            let from = [self.front, self.back][end][axis];
            (node.planes[plane] - F32x8::splat(from)) * F32x8::splat(self.inverse[end][axis])
        };
        let near = reach(x, 0, 0).max(reach(y + 1, 1, 0)).max(F32x8::ZERO);
        let far = reach(x ^ 2, 0, 1).min(reach((y ^ 2) + 1, 1, 1));
        (near, near.at_most(far.min(F32x8::splat(limit))))
    }

    #[inline(always)]
    fn push(&self, node: &Node, (near, mask): (F32x8, u32), stack: &mut Stack) {
        // Each child is written, and counted only if it is met, which saves eight branches.
        let (room, mut count) = (&mut stack.entries[stack.len..][..8], 0);
        for slot in node.order[self.quadrant % 4].map(|slot| usize::from(slot % 8)) {
            room[count % 8] = (near[slot], node.children[slot]);
            count += (mask >> slot & 1) as usize;
        }
        stack.len += count;
    }

    /// Projects each rounded box along the line and across it, which needs no division or root.
    #[inline(always)]
    fn sift(&self, leaf: &Leaf, limit: f32) -> (Vec4, u32) {
        let [x, y, cos, sin, half_x, half_y, radius] = leaf.numbers;
        let (x, y, [dx, dy]) = (x - self.origin[0], y - self.origin[1], self.direction);
        let (along, across) = (x * dx + y * dy, (y * dx - x * dy).abs());
        let (cos, sin) = ((cos * dx + sin * dy).abs(), (sin * dx - cos * dy).abs());
        let length = cos * half_x + sin * half_y + radius + self.reach[0];
        let width = sin * half_x + cos * half_y + radius + self.reach[1];
        let near = (along - length).max(Vec4::ZERO);
        let passes = across.cmple(width) & near.cmple((along + length).min(Vec4::splat(limit)));
        (near, passes.bitmask())
    }
}

/// A box as min x, min y, max x and max y.
struct Within([f32; 4]);

impl Search for Within {
    #[inline(always)]
    fn origin(&self) -> [f32; 2] {
        [self.0[0], self.0[1]]
    }

    #[inline(always)]
    fn open(&self, node: &Node, _: f32) -> (F32x8, u32) {
        let ([low_x, low_y, high_x, high_y], sides) = (node.planes, self.0.map(F32x8::splat));
        let meets_x = low_x.max(sides[0]).at_most(high_x.min(sides[2]));
        let meets_y = low_y.max(sides[1]).at_most(high_y.min(sides[3]));
        (F32x8::ZERO, meets_x & meets_y)
    }

    #[inline(always)]
    fn push(&self, node: &Node, (_, mut mask): (F32x8, u32), stack: &mut Stack) {
        while mask != 0 {
            stack.entries[stack.len] = (0.0, node.children[mask.trailing_zeros() as usize % 8]);
            stack.len += 1;
            mask &= mask - 1;
        }
    }

    #[inline(always)]
    fn sift(&self, leaf: &Leaf, _: f32) -> (Vec4, u32) {
        let ([x, y, ..], [width, height], sides) =
            (leaf.numbers, leaf.reaches(), self.0.map(Vec4::splat));
        let meets_x = (x - width).max(sides[0]).cmple((x + width).min(sides[2]));
        let meets_y = (y - height).max(sides[1]).cmple((y + height).min(sides[3]));
        (Vec4::ZERO, (meets_x & meets_y).bitmask())
    }
}
