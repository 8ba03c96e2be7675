//! Planning a grid, and filling it from the tree a few cells at a time. A search that comes to a cell
//! that has not been laid goes to the tree.

use super::large::LargeEntries;
use super::{CellGrid, MAX_CHAIN, PAD, RIM, VACANT};
use crate::index::node::{Aabb32, Leaf};
use crate::index::proxy::LeafEntry;
use crate::index::search::{Search, Within};
use crate::index::{Index, STOP};
use crate::math::float::{max, min, sqrt};
use crate::math::tolerance::INDEX_ROUNDING;
use crate::math::{Aabb, Xy, xy};
use alloc::vec::Vec;
use core::ops::Range;

/// With fewer entries, the tree is one node.
const MIN_ENTRIES: usize = 32;

/// The grid is planned from about this many entries.
const SAMPLE: usize = 512;

/// The mean number of entries whose centres are in a cell, in the middle of the grid.
const ENTRIES_PER_CELL: f64 = 3.0;

/// The most cells for each entry.
const CELLS_PER_ENTRY: f64 = 4.0;

/// The most cells along an axis. In `f32`, a place among so many is rounded by far less than [`PAD`].
const MAX_SIZE: f64 = 8192.0;

/// A grid is planned again when the number of entries has changed by this factor,
const REPLAN_FACTOR: f64 = 1.5;

/// or when its `wear` is this many times the number of entries.
const MAX_WEAR: usize = 16;

/// The cells of a row are laid this many at a time.
const RUN: usize = 64;

/// One step lays about this many cells and entries.
const WORK_PER_STEP: usize = 2048;

impl Index {
    /// The index with a grid. After any edits, call [`Self::update_grid`].
    pub fn with_grid(mut self) -> Self {
        self.grid = Some(CellGrid::default());
        self.lay_grid(usize::MAX);
        self
    }

    /// Takes a step toward a new grid, if the old one no longer suits the entries.
    #[inline(always)]
    pub fn update_grid(&mut self) {
        if self.grid.as_ref().is_some_and(|grid| !grid.is_laid() || !grid.suits(self.entries)) {
            self.lay_grid(WORK_PER_STEP);
        }
    }

    /// Empties the grid, whose copies no longer match the entries.
    pub(in crate::index) fn drop_grid(&mut self) {
        if let Some(grid) = &mut self.grid {
            grid.clear();
            grid.planned_entries = 0;
        }
    }

    #[inline(never)]
    fn lay_grid(&mut self, most_work: usize) {
        let Some(mut grid) = self.grid.take() else { return };
        if !grid.suits(self.entries) {
            grid.plan(self);
        }
        let mut work = 0;
        while !grid.is_laid() && work < most_work {
            work += grid.lay_run(self);
        }
        self.grid = Some(grid);
    }
}

impl CellGrid {
    #[inline(always)]
    fn is_laid(&self) -> bool {
        self.firsts.len() == self.size[0] * self.size[1]
    }

    #[inline(always)]
    fn suits(&self, entries: usize) -> bool {
        if self.planned_entries < MIN_ENTRIES {
            return entries < MIN_ENTRIES;
        }
        let planned = self.planned_entries as f64;
        (planned / REPLAN_FACTOR..planned * REPLAN_FACTOR).contains(&(entries as f64))
            && self.wear < MAX_WEAR * entries
    }

    fn clear(&mut self) {
        self.size = [0; 2];
        self.firsts.clear();
        self.large = LargeEntries::default();
        self.buckets.clear();
        self.nexts.clear();
        self.free.clear();
        self.wear = 0;
    }

    /// Empties the grid, and chooses cells that suit the entries of a tree.
    fn plan(&mut self, index: &Index) {
        if self.buckets.capacity() > 2 * index.entries {
            *self = Self::default();
        }
        self.clear();
        self.planned_entries = index.entries;
        if index.entries < MIN_ENTRIES {
            return;
        }
        let leaves = index.leaves.iter().step_by(index.entries / SAMPLE + 1);
        let entries = leaves.flat_map(Leaf::entries);
        let sample: Vec<Aabb32> = entries.map(|(entry, _)| Aabb32::of_entry(&entry)).collect();
        let [left, x, right] = quartiles(&sample, |extent| 0.5 * extent.middle(0));
        let [bottom, y, top] = quartiles(&sample, |extent| 0.5 * extent.middle(1));
        let [_, perimeter, _] = quartiles(&sample, |extent| extent.perimeter());
        // About a quarter of the entries lie between the quartiles, however far off the others are.
        let area_of_entry = 4.0 * (right - left) * (top - bottom) / index.entries as f64;
        let middle = xy(x, y);
        let finest = INDEX_ROUNDING * middle.magnitude() / f64::from(PAD);
        let side = max(max(sqrt(ENTRIES_PER_CELL * area_of_entry), perimeter), finest);
        let cells_per_unit = (1.0 / side) as f32;
        if !cells_per_unit.is_normal() {
            return;
        }

        let [a, b, c, d] = index.nodes[0].total_extent().sides().to_array().map(f64::from);
        let extent = Aabb { min: xy(a, b), max: xy(c, d) }.grown(0.25 * side);
        let whole = (extent.max - extent.min) / side + Xy::splat(3.0);
        let fits = whole.x * whole.y <= CELLS_PER_ENTRY * index.entries as f64;
        let bulk = xy(right - left, top - bottom) * 1.5 + Xy::splat(side);
        let reach = if fits { Xy::splat(f64::INFINITY) } else { bulk };
        let reach = reach.min(Xy::splat(0.5 * MAX_SIZE * side));
        let Aabb { min: low, max: high } = extent.intersection(Aabb::around(middle, reach));
        self.corner = xy(((low.x - side) as f32).into(), ((low.y - side) as f32).into());
        self.cells_per_unit = cells_per_unit.into();
        self.size = (high - low).to_array().map(|span| min(span / side, MAX_SIZE) as usize + 3);
        self.firsts.reserve_exact(self.size[0] * self.size[1]);
        self.firsts.resize(self.size[0], RIM);
    }

    /// Lays the next few cells. Returns how many cells and entries that took.
    fn lay_run(&mut self, index: &Index) -> usize {
        let [columns, rows] = self.size;
        let row = self.firsts.len() / columns;
        let first = self.firsts.len() % columns;
        if first == 0 || first + 1 == columns || row + 1 == rows {
            self.firsts.push(RIM);
            return 1;
        }
        let run = first..(first + RUN).min(columns - 1);
        self.firsts.resize(row * columns + run.end, VACANT);

        let corner =
            |x: usize, y: usize| self.corner + xy(x as f64, y as f64) / self.cells_per_unit;
        let cells = Aabb { min: corner(run.start, row), max: corner(run.end, row + 1) };
        let search = Within::new(cells.grown(2.0 * f64::from(PAD) / self.cells_per_unit));
        let most = 4 * MAX_CHAIN * RUN;
        let mut count = 0;
        let limit = index.descend(&search, 0, 0.0, None, &mut |leaf, _| {
            let (_, mut lanes) = search.test_leaf(leaf, 0.0);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % 4;
                self.lay_entry(&leaf.entry(lane), leaf.items[lane], row, &run);
                lanes &= lanes - 1;
                count += 1;
            }
            if count <= most { 0.0 } else { STOP as f32 }
        });
        if limit < 0.0 {
            run.clone().for_each(|column| self.leave_to_tree(row * columns + column));
        }
        run.len() + count
    }

    #[inline(always)]
    fn lay_entry(&mut self, entry: &LeafEntry, item: u32, row: usize, run: &Range<usize>) {
        if self.is_large(entry) {
            if !self.large.contains(entry, item) {
                self.large.add(entry, item);
            }
            return;
        }
        let range @ [left, bottom, right, top] = self.range_of(entry);
        if (bottom..top + 1).contains(&row) {
            let words = self.words_of(entry);
            for column in left.max(run.start)..run.end.min(right + 1) {
                if self.belongs(entry, range, column, row) {
                    self.push(row * self.size[0] + column, words, item);
                }
            }
        }
    }
}

/// Zero if there is no sample.
fn quartiles(sample: &[Aabb32], measure: fn(&Aabb32) -> f32) -> [f64; 3] {
    let mut numbers: Vec<f32> = sample.iter().map(measure).collect();
    if numbers.is_empty() {
        return [0.0; 3];
    }
    [1, 2, 3].map(|quarter| {
        let place = numbers.len() * quarter / 4;
        f64::from(*numbers.select_nth_unstable_by(place, f32::total_cmp).1)
    })
}
