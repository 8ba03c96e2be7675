//! A quick rebuild, for fast-moving items. It packs an R-tree by median splits, as in a k-d tree: the entries
//! are sorted once along each axis, and each split preserves both orders.

use super::node::{Aabb32, LEAF, Leaf};
use super::{ABSENT, Index, LeafLink};
use crate::math::counts_to_starts;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// The sort takes this many bits in each of its three passes, and so all but the lowest two.
const DIGIT: u32 = 10;

/// A tree has churned if more than one entry in this many is new.
const CHURN: usize = 16;

/// The ranks of an entry's centre along the two axes.
type Ranks = [u32; 2];

struct Packing {
    old: Vec<Leaf>,
    /// For each axis, by rank: the entry's coordinate, and its leaf times 4 plus its lane.
    sorted: [Vec<(f32, u32)>; 2],
    /// For each axis, the entries. Those of a subtree are together, and in order.
    orders: [Vec<Ranks>; 2],
    spare: Vec<Ranks>,
    /// The most entries that a leaf is given.
    leaf_size: usize,
}

impl Index {
    /// If entries have come and gone since the last time, each leaf gets room for one more.
    pub(super) fn pack(&mut self) {
        let has_churned = CHURN * core::mem::take(&mut self.greedy_insertions) > self.entries;
        let leaf_size = if has_churned { 3 } else { 4 };
        let mut packing = Packing::of(core::mem::take(&mut self.leaves), self.entries, leaf_size);
        self.clear_nodes();
        self.leaf_links.clear();
        self.free_leaves.clear();
        self.long.values_mut().for_each(|long| long.leaves.clear());
        self.leaves.reserve(self.entries / (leaf_size - 1));
        let root = self.new_node();
        self.pack_node(root, &mut packing, 0..self.entries);
    }

    /// Fills an empty node. Returns its cost.
    fn pack_node(&mut self, node: u32, packing: &mut Packing, entries: Range<usize>) -> f32 {
        let mut capacity = packing.leaf_size;
        while 8 * capacity < entries.len() {
            capacity *= 8;
        }
        let cost = self.pack_slots(node * 8, packing, entries, capacity);
        self.nodes[node as usize].sort_children();
        self.node_links[node as usize].best_cost = cost;
        cost
    }

    /// Fills the slots from a link on, each with up to `capacity` entries. Returns their cost.
    fn pack_slots(
        &mut self,
        link: u32,
        packing: &mut Packing,
        entries: Range<usize>,
        capacity: usize,
    ) -> f32 {
        if entries.len() > capacity {
            let slots = entries.len().div_ceil(capacity) / 2;
            let middle = entries.start + slots * capacity;
            packing.split(&entries, middle);
            return self.pack_slots(link, packing, entries.start..middle, capacity)
                + self.pack_slots(link + slots as u32, packing, middle..entries.end, capacity);
        }
        let (child, extent, cost) = if entries.len() <= packing.leaf_size {
            let (leaf, extent) = self.pack_leaf(packing, entries);
            (leaf | LEAF, extent, 0.0)
        } else {
            let node = self.new_node();
            let cost = self.pack_node(node, packing, entries);
            (node, self.nodes[node as usize].total_extent(), cost)
        };
        self.attach(link, child, extent);
        cost + extent.perimeter()
    }

    #[inline(always)]
    fn pack_leaf(&mut self, packing: &Packing, entries: Range<usize>) -> (u32, Aabb32) {
        let at = self.leaves.len() as u32;
        let vacant = Leaf::new([]);
        let mut sources = [(&vacant, 0); 4];
        for (source, ranks) in sources.iter_mut().zip(&packing.orders[0][entries]) {
            let (_, location) = packing.sorted[0][ranks[0] as usize];
            *source = (&packing.old[location as usize / 4], location as usize % 4);
        }
        let leaf = Leaf::of_lanes(sources);
        let extent = leaf.extent();
        for (lane, item) in leaf.items.into_iter().enumerate() {
            if item != ABSENT {
                self.note_location(item, at, lane);
            }
        }
        self.leaves.push(leaf);
        self.leaf_links.push(LeafLink { parent: ABSENT, perimeter: extent.perimeter() });
        (at, extent)
    }
}

impl Packing {
    fn of(old: Vec<Leaf>, count: usize, leaf_size: usize) -> Self {
        let sorted = [0, 1].map(|axis| sorted_along(&old, axis, count));
        let mut x_ranks = vec![0; 4 * old.len()];
        for (&(_, location), rank) in sorted[0].iter().zip(0..) {
            x_ranks[location as usize] = rank;
        }
        let by_y: Vec<Ranks> = sorted[1]
            .iter()
            .zip(0..)
            .map(|(&(_, location), rank)| [x_ranks[location as usize], rank])
            .collect();
        let mut by_x = vec![[0; 2]; count];
        for &ranks in &by_y {
            by_x[ranks[0] as usize] = ranks;
        }
        Self { old, sorted, orders: [by_x, by_y], spare: vec![[0; 2]; count + 1], leaf_size }
    }

    /// Partitions the entries at `middle`, along the axis on which they spread most.
    #[inline]
    fn split(&mut self, entries: &Range<usize>, middle: usize) {
        let spread = |axis: usize| {
            let coordinate = |at: usize| self.sorted[axis][self.orders[axis][at][axis] as usize].0;
            coordinate(entries.end - 1) - coordinate(entries.start)
        };
        let axis = usize::from(spread(1) > spread(0));
        let pivot = self.orders[axis][middle][axis];
        let others = &mut self.orders[1 - axis][entries.clone()];
        let spare = &mut self.spare[..others.len()];
        let mut low = 0;
        let mut high = middle - entries.start;
        for ranks in &*others {
            let is_low = ranks[axis] < pivot;
            spare[core::hint::select_unpredictable(is_low, low, high)] = *ranks;
            low += usize::from(is_low);
            high += usize::from(!is_low);
        }
        others.copy_from_slice(spare);
    }
}

/// Each entry's coordinate and location, by a radix sort.
fn sorted_along(leaves: &[Leaf], axis: usize, count: usize) -> Vec<(f32, u32)> {
    let digit = |coordinate: f32, pass: u32| {
        let bits = coordinate.to_bits();
        let sortable = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        (sortable >> (2 + DIGIT * pass)) as usize % (1 << DIGIT)
    };
    let mut from = vec![(0.0, 0); count + 1];
    let mut len = 0;
    for (leaf, first) in leaves.iter().zip((0..).step_by(4)) {
        for lane in 0..4 {
            from[len] = (leaf.numbers[axis].as_ref()[lane], first + lane as u32);
            len += usize::from(leaf.items[lane] != ABSENT);
        }
    }
    from.truncate(count);
    let mut starts = [[0; 1 << DIGIT]; 3];
    for &(coordinate, _) in &from {
        for pass in 0..3 {
            starts[pass as usize][digit(coordinate, pass)] += 1;
        }
    }
    let mut to = vec![(0.0, 0); count];
    for (starts, pass) in starts.iter_mut().zip(0..) {
        counts_to_starts(starts);
        for &entry in &from {
            let next = &mut starts[digit(entry.0, pass)];
            to[*next as usize] = entry;
            *next += 1;
        }
        core::mem::swap(&mut from, &mut to);
    }
    from
}
