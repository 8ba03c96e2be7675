//! A grid that tells a search which node to start at.
//!
//! A search that starts at a node near its origin soon has a short limit. It then climbs to the
//! root, and rules out most of the other children on the way with one test. Any node of the tree
//! gives the same answers, so the grid need not be exact or up to date.

use super::node::{Aabb32, LEAF};
use super::{ABSENT, Index};
use crate::math::float::sqrt;
use alloc::{vec, vec::Vec};
use glam::Vec4;

/// About this many entries share a cell.
const ENTRIES_PER_CELL: usize = 16;

/// The most cells that a step of upkeep looks at, along each axis.
const MAX_SPAN: usize = 12;

#[derive(Clone, Debug, Default)]
pub(super) struct Starts {
    /// The box that the grid was laid over.
    origin: [f32; 2],
    perimeter: f32,
    cells_per_unit: f32,
    last_cell: [usize; 2],
    nodes: Vec<u32>,
}

impl Starts {
    /// A grid of about `count` square cells, which all name the root.
    fn over(extent: Aabb32, count: usize) -> Self {
        let ([x, y, right, top], perimeter) = (extent.0.to_array(), extent.perimeter());
        let (width, height) = (-right - x, -top - y);
        let side = sqrt(f64::from(width) * f64::from(height) / count as f64) as f32;
        let cells_per_unit = 1.0 / side.max(perimeter / count as f32);
        if count < 4 || !cells_per_unit.is_normal() {
            return Self::default();
        }
        let last_cell = [width, height].map(|side| (side * cells_per_unit) as usize);
        let nodes = vec![0; (last_cell[0] + 1) * (last_cell[1] + 1)];
        Self { origin: [x, y], perimeter, cells_per_unit, last_cell, nodes }
    }

    #[inline(always)]
    fn cell(&self, point: [f32; 2]) -> [usize; 2] {
        let along = |axis: usize| {
            let place = (point[axis] - self.origin[axis]) * self.cells_per_unit;
            (place as u32 as usize).min(self.last_cell[axis])
        };
        [along(0), along(1)]
    }

    #[inline(always)]
    fn place(&self, [x, y]: [usize; 2]) -> usize {
        y * (self.last_cell[0] + 1) + x
    }

    fn extent(&self, cell: [usize; 2]) -> Aabb32 {
        let side = 1.0 / self.cells_per_unit;
        let [x, y] = [0, 1].map(|axis| self.origin[axis] + cell[axis] as f32 * side);
        Aabb32(Vec4::new(x, y, -x - side, -y - side))
    }
}

impl Index {
    /// A node of the tree that is likely to be near a point.
    #[inline(always)]
    pub(super) fn start_at(&self, point: [f32; 2]) -> u32 {
        let starts = &self.starts;
        let node = starts.nodes.get(starts.place(starts.cell(point))).copied().unwrap_or(0);
        // The node may have been freed since.
        let is_held = self.node_links.get(node as usize).is_some_and(|it| it.parent != ABSENT);
        if is_held { node } else { 0 }
    }

    /// Makes the whole grid for a new tree.
    pub(super) fn lay_starts(&mut self) {
        let extent = self.nodes[0].total_extent();
        self.starts = Starts::over(extent, self.entries / ENTRIES_PER_CELL);
        self.choose_starts(extent, usize::MAX);
    }

    /// Brings the cells under a subtree up to date. A grid that no longer fits is begun again.
    pub(super) fn refresh_starts(&mut self, under: Aabb32) {
        let (extent, count) = (self.nodes[0].total_extent(), self.entries / ENTRIES_PER_CELL);
        let is_near = |old: f32, new: f32| (0.5 * old..=2.0 * old).contains(&new);
        if !is_near(self.starts.nodes.len() as f32, count as f32)
            || !is_near(self.starts.perimeter, extent.perimeter())
        {
            self.starts = Starts::over(extent, count);
        }
        self.choose_starts(under, MAX_SPAN);
    }

    /// Gives each cell under a box the deepest node there that is not far smaller than the cell.
    fn choose_starts(&mut self, under: Aabb32, span: usize) {
        if self.starts.nodes.is_empty() {
            return;
        }
        let [x, y, right, top] = under.0.to_array();
        let [low, high] = [[x, y], [-right, -top]].map(|corner| self.starts.cell(corner));
        let cells = |axis: usize| (low[axis]..high[axis] + 1).take(span);
        for cell in cells(1).flat_map(|y| cells(0).map(move |x| [x, y])) {
            let (extent, place, mut at) = (self.starts.extent(cell), self.starts.place(cell), 0);
            loop {
                let node = &self.nodes[at as usize];
                let slot = node.prices(extent).least();
                let is_small = node.extent(slot).perimeter() < 0.5 * extent.perimeter();
                if node.children[slot] & LEAF != 0 || is_small {
                    break;
                }
                at = node.children[slot];
            }
            self.starts.nodes[place] = at;
        }
    }
}
