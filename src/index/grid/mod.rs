//! A uniform grid, which is a short cut for a search that ends near its start.
//!
//! It holds copies of the tree's entries, and each edit keeps it current. It covers only the part of
//! the world where most entries are, and leaves to the tree any search that it cannot finish.

mod bucket;
mod large;
mod lay;
mod step;

use super::ABSENT;
use super::WHOLE;
use super::node::Aabb32;
use super::proxy::LeafEntry;
use crate::math::Xy;
use alloc::vec::Vec;
use bucket::{Bucket, SIDE, Words, words_of};
use glam::Vec4;
use large::LargeEntries;

/// An entry is stored in every cell within this many cell sides of it.
const PAD: f32 = 1.0 / 64.0;

/// An entry is *large* if it covers more than `MAX_COVER` cells, or reaches more than `MAX_REACH` cell sides
/// from its centre.
const MAX_COVER: f32 = 64.0;
const MAX_REACH: f32 = 12.0;

/// A cell that needs more buckets than this is left to the tree.
const MAX_CHAIN: usize = 8;

/// Marks an empty cell, and the end of a chain of buckets.
const VACANT: u32 = ABSENT;

/// Marks the ring of cells round the grid.
const RIM: u32 = VACANT - 1;

/// Marks a cell that is left to the tree.
const CROWDED: u32 = VACANT - 2;

/// The extra `wear` for an entry that reaches the rim. Any added entry counts 1.
const OUTSIDE_WEAR: usize = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct CellGrid {
    /// `corner` and `cells_per_unit` are exact in `f32`.
    corner: Xy,
    cells_per_unit: f64,
    /// The columns and rows, with the rim. Zero if there are too few entries for a grid.
    size: [usize; 2],
    /// The first bucket of each cell that has been laid so far, row by row.
    firsts: Vec<u32>,
    /// Only a chain's first bucket may be partly full, and its used lanes come first.
    buckets: Vec<Bucket>,
    /// For each bucket, the next of the same cell.
    nexts: Vec<u32>,
    free: Vec<u32>,
    large: LargeEntries,
    /// How many entries the grid was planned for, and how much it has been edited since.
    planned_entries: usize,
    wear: usize,
}

impl CellGrid {
    #[inline(always)]
    pub fn has_cells(&self) -> bool {
        !self.firsts.is_empty() && !self.large.has_overflowed()
    }

    /// The sides of a box, measured in cells from the corner.
    #[inline(always)]
    fn in_cells(&self, sides: Vec4) -> Vec4 {
        let [x, y] = [self.corner.x as f32, self.corner.y as f32];
        (sides - Vec4::new(x, y, x, y)) * self.cells_per_unit as f32
    }

    /// The column or row of each side, which is given in cells, clamped to the rim.
    #[inline(always)]
    fn cells_at(&self, sides: Vec4) -> [usize; 4] {
        let [columns, rows] = self.size.map(|count| count as i32 as f32);
        let last = Vec4::new(columns, rows, columns, rows) - 1.0;
        let rounded = (sides - 0.5).max(Vec4::ZERO).min(last) + WHOLE;
        rounded.to_array().map(|place| (place.to_bits() - WHOLE.to_bits()) as usize)
    }

    #[inline(always)]
    fn reaches_rim(&self, [left, bottom, right, top]: [usize; 4]) -> bool {
        (left == 0) | (bottom == 0) | (right + 1 == self.size[0]) | (top + 1 == self.size[1])
    }

    #[inline(always)]
    fn is_large(&self, &[_, _, _, _, half_x, half_y, radius]: &LeafEntry) -> bool {
        let scale = self.cells_per_unit as f32;
        let side = |half: f32| 2.0 * (half + radius) * scale + 1.0;
        (side(half_x) * side(half_y) > MAX_COVER) | ((half_x + half_y + radius) * scale > MAX_REACH)
    }

    #[inline(always)]
    fn words_of(&self, entry: &LeafEntry) -> Words {
        words_of(entry, self.corner, self.cells_per_unit * SIDE)
    }

    /// The columns and rows of an entry's box.
    #[inline(always)]
    fn range_of(&self, entry: &LeafEntry) -> [usize; 4] {
        self.range_of_box(Aabb32::of_entry(entry))
    }

    #[inline(always)]
    fn range_of_box(&self, extent: Aabb32) -> [usize; 4] {
        self.cells_at(self.in_cells(extent.sides()) + Vec4::new(-PAD, -PAD, PAD, PAD))
    }

    /// Whether an entry belongs in a cell of its range. A long slanted one misses most.
    #[inline(always)]
    fn belongs(&self, entry: &LeafEntry, range: [usize; 4], column: usize, row: usize) -> bool {
        if is_compact(range) {
            return true;
        }
        let [x, y, cos, sin, half_x, half_y, radius] = *entry;
        let scale = self.cells_per_unit as f32;
        let x = column as i32 as f32 + 0.5 - (x - self.corner.x as f32) * scale;
        let y = row as i32 as f32 + 0.5 - (y - self.corner.y as f32) * scale;
        let reach = radius * scale + (0.5 + PAD) * (cos.abs() + sin.abs());
        let is_along = (x * cos + y * sin).abs() <= half_x * scale + reach;
        let is_across = (y * cos - x * sin).abs() <= half_y * scale + reach;
        is_along & is_across
    }

    /// Visits the cells that an entry belongs in. The entry must not be large. Returns whether it reaches the
    /// rim.
    #[inline(always)]
    fn each_cell(&mut self, entry: &LeafEntry, mut visit: impl FnMut(&mut Self, usize)) -> bool {
        let range @ [left, bottom, right, top] = self.range_of(entry);
        let [columns, rows] = self.size;
        for row in bottom.max(1)..(top + 1).min(rows - 1) {
            for column in left.max(1)..(right + 1).min(columns - 1) {
                let cell = row * columns + column;
                if cell < self.firsts.len() && self.belongs(entry, range, column, row) {
                    visit(self, cell);
                }
            }
        }
        self.reaches_rim(range)
    }

    /// The buckets of a cell.
    #[inline(always)]
    fn chain(&self, cell: usize) -> impl Iterator<Item = usize> {
        let bucket = |at: u32| (at < CROWDED).then_some(at as usize);
        core::iter::successors(bucket(self.firsts[cell]), move |&at| bucket(self.nexts[at]))
    }

    /// A bucket of a cell that holds an item, and its lane there.
    #[inline(always)]
    fn find(&self, cell: usize, item: u32) -> Option<(usize, usize)> {
        self.chain(cell).find_map(|at| match self.buckets[at].lanes_of(item) {
            0 => None,
            lanes => Some((at, lanes.trailing_zeros() as usize)),
        })
    }

    pub fn add(&mut self, entry: &LeafEntry, item: u32) {
        self.wear += 1;
        if !self.has_cells() {
            return;
        }
        if self.is_large(entry) {
            return self.large.add(entry, item);
        }
        let words = self.words_of(entry);
        if self.each_cell(entry, |grid, cell| grid.push(cell, words, item)) {
            self.wear += OUTSIDE_WEAR;
        }
    }

    #[inline(always)]
    fn push(&mut self, cell: usize, words: Words, item: u32) {
        match self.buckets.get_mut(self.firsts[cell] as usize) {
            Some(first) if first.items[3] == ABSENT => first.set(first.len(), words, item),
            _ => self.lengthen(cell, words, item),
        }
    }

    fn lengthen(&mut self, cell: usize, words: Words, item: u32) {
        if self.firsts[cell] == CROWDED || self.chain(cell).count() == MAX_CHAIN {
            return self.leave_to_tree(cell);
        }
        let at = self.free.pop().unwrap_or_else(|| {
            self.buckets.push(Bucket::EMPTY);
            self.nexts.push(VACANT);
            self.buckets.len() as u32 - 1
        });
        self.buckets[at as usize].set(0, words, item);
        self.nexts[at as usize] = core::mem::replace(&mut self.firsts[cell], at);
    }

    fn leave_to_tree(&mut self, cell: usize) {
        let mut at = core::mem::replace(&mut self.firsts[cell], CROWDED);
        while let Some(bucket) = self.buckets.get_mut(at as usize) {
            *bucket = Bucket::EMPTY;
            self.free.push(at);
            at = self.nexts[at as usize];
        }
    }

    /// The pieces of a long item are not told apart, since they are all removed together.
    pub fn remove(&mut self, entry: &LeafEntry, item: u32) {
        if !self.has_cells() {
            return;
        }
        if self.is_large(entry) {
            return self.large.remove(item);
        }
        self.each_cell(entry, |grid, cell| {
            let Some((at, lane)) = grid.find(cell, item) else { return };
            let first = grid.firsts[cell] as usize;
            let last = grid.buckets[first].len() - 1;
            let (words, filler) = grid.buckets[first].get(last);
            grid.buckets[at].set(lane, words, filler);
            grid.buckets[first].clear(last);
            if last == 0 {
                grid.firsts[cell] = grid.nexts[first];
                grid.free.push(first as u32);
            }
        });
    }

    #[inline(never)]
    pub fn replace(&mut self, old: &LeafEntry, new: &LeafEntry, item: u32) {
        if old == new || !self.has_cells() {
            return;
        }
        let range = self.range_of(new);
        if range != self.range_of(old)
            || !is_compact(range)
            || self.is_large(old)
            || self.is_large(new)
        {
            self.remove(old, item);
            return self.add(new, item);
        }
        let words = self.words_of(new);
        self.each_cell(new, |grid, cell| {
            if let Some((at, lane)) = grid.find(cell, item) {
                grid.buckets[at].set(lane, words, item);
            }
        });
    }

    pub fn renumber(&mut self, entry: &LeafEntry, from: u32, to: u32) {
        if !self.has_cells() {
            return;
        }
        if self.is_large(entry) {
            return self.large.renumber(from, to);
        }
        self.each_cell(entry, |grid, cell| {
            if let Some((at, lane)) = grid.find(cell, from) {
                grid.buckets[at].items[lane % 4] = to;
            }
        });
    }
}

/// Whether an entry is put in every cell of its range, since it can hardly miss one.
#[inline(always)]
fn is_compact([left, bottom, right, top]: [usize; 4]) -> bool {
    (left == right) | (bottom == top)
}
