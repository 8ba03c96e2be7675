//! Searches in the grid. A ray or a small box is stepped through it (Amanatides and Woo, 1987).
//!
//! Which cell comes next does not depend on what the last one held, so the steps overlap. They are
//! counted in fixed point, where a choice takes one cycle and no branch.

use super::bucket::{BoxTest, SIDE, SweptTest};
use super::{CROWDED, CellGrid, MAX_REACH, PAD, RIM, VACANT};
use crate::index::search::{Along, Within};
use crate::index::walk::Visitor;
use crate::index::{Index, SweptBox};
use crate::math::Xy;
use crate::math::float::{clamp, max};
use core::hint::select_unpredictable;
use glam::Vec4;

const FRACTION: u32 = 24;

/// The side of a cell, in fixed point.
const ONE: i64 = 1 << FRACTION;

/// A ray that has travelled this many cell sides is in open space, which the tree crosses faster.
const MAX_TRAVEL: f64 = 48.0;

// Every entry that a search reads must be within 64 cell sides, or a bucket's positions would wrap round.
const _: () = assert!(MAX_TRAVEL + MAX_REACH as f64 + 3.0 < 64.0);

/// The tree is quicker for a box that covers more cells.
const MAX_COVERED_CELLS: usize = 16;

/// Converts to fixed point. An input beyond ±2²⁷ gives an arbitrary value beyond that range, with the same
/// sign.
#[inline(always)]
fn fixed(number: f64) -> i64 {
    const FIXED_POINT_BIAS: f64 = (3_u64 << (51 - FRACTION)) as f64;
    max(number + FIXED_POINT_BIAS, 0.0).to_bits() as i64 - FIXED_POINT_BIAS.to_bits() as i64
}

/// The motion of a box's leading corner along one axis, mirrored so that it goes forward.
struct AxisMotion {
    /// The column or the row that it starts in, and how far into that.
    cell: u64,
    start: i64,
    rate: i64,
    /// How far the box trails behind.
    width: i64,
    /// What a step adds to the number of the cell.
    stride: isize,
}

impl AxisMotion {
    /// `center` and `half` are in cells.
    #[inline(always)]
    fn new(center: f64, half: f64, way: f64, stride: usize) -> Self {
        let place = fixed(center + half.copysign(way));
        let sign = way.to_bits() as i64 >> 63;
        Self {
            cell: (place >> FRACTION) as u64,
            start: (place ^ sign) & (ONE - 1),
            rate: fixed(way.abs()),
            width: fixed(2.0 * half),
            stride: stride as isize * (sign | 1) as isize,
        }
    }

    /// Whether it starts within the rim, and is in no more than two cells at a time.
    #[inline(always)]
    fn fits(&self, cells: usize) -> bool {
        (self.cell.wrapping_sub(1) < cells as u64 - 2) & (self.width < ONE)
    }

    #[inline(always)]
    fn steps_within(&self, travel: i64) -> i64 {
        (self.start * ONE + self.rate * travel) >> (2 * FRACTION)
    }
}

/// The chains that a search has yet to read before its next step.
struct Waiting {
    chains: [u32; 4],
    len: usize,
}

impl Waiting {
    #[inline(always)]
    fn push_if(&mut self, is_due: bool, chain: u32) {
        self.chains[self.len % 4] = chain;
        self.len += usize::from(is_due & (chain != VACANT));
    }
}

impl Index {
    /// Visits what the cells hold along a swept box. Returns false if the tree must finish the search.
    #[inline(always)]
    pub(in crate::index) fn along_cells<const IS_WIDE: bool, F: FnMut(u32) -> f64>(
        &self,
        swept: &SweptBox,
        mut visitor: Visitor<F>,
    ) -> (Visitor<F>, bool) {
        let Some(grid) = self.grid.as_ref().filter(|grid| grid.has_cells()) else {
            return (visitor, false);
        };
        // A large entry is often the ground, which ends the search soon.
        if !grid.large.is_empty() {
            visitor = grid.large.search(&Along::new(swept), visitor);
        }
        let is_done = visitor.has_ended() || self.step::<IS_WIDE>(grid, swept, &mut visitor);
        (visitor, is_done)
    }

    #[inline(always)]
    fn step<const IS_WIDE: bool>(
        &self,
        grid: &CellGrid,
        swept: &SweptBox,
        visitor: &mut Visitor<impl FnMut(u32) -> f64>,
    ) -> bool {
        let SweptBox { line, half, radius } = *swept;
        let scale = grid.cells_per_unit;
        let center = (line.origin - grid.corner) * scale;
        // The entries' own pad covers some of a box, and all of a ray.
        let reach = (half + Xy::splat(radius)) * scale - Xy::splat(0.5 * f64::from(PAD));
        let reach = if IS_WIDE { reach.max(Xy::ZERO) } else { Xy::ZERO };
        let across = AxisMotion::new(center.x, reach.x, line.direction.x, 1);
        let up = AxisMotion::new(center.y, reach.y, line.direction.y, grid.size[0]);
        let is_thin = (half.magnitude() + radius) * scale <= 0.5 * f64::from(PAD);
        if !(across.fits(grid.size[0]) & up.fits(grid.size[1]) & (IS_WIDE | is_thin)) {
            return false;
        }
        let search = SweptTest::new(swept, grid.corner, scale * SIDE);
        let mut limit = (visitor.limit * (scale * SIDE)) as f32;
        let steps_within = |limit: f64| {
            let travel = fixed(clamp(limit * scale, 0.0, MAX_TRAVEL));
            across.steps_within(travel) + up.steps_within(travel)
        };
        let mut steps = 0;
        let mut last_step = steps_within(visitor.limit);
        // How far the cell's furthest corner is to the left of the mirrored ray.
        let mut beside = (ONE - up.start) * across.rate - (ONE - across.start) * up.rate;
        let mut cell = up.cell as usize * grid.size[0] + across.cell as usize;
        let is_wide = IS_WIDE && across.width + up.width > 0;

        let mut waiting = Waiting { chains: [VACANT; 4], len: 0 };
        let mut at = grid.first(cell);
        if is_wide {
            let trails_across = across.start < across.width;
            let trails_up = up.start < up.width;
            let behind = |stride: isize| grid.first(cell.wrapping_add_signed(-stride));
            waiting.push_if(trails_across, behind(across.stride));
            waiting.push_if(trails_up, behind(up.stride));
            waiting.push_if(trails_across & trails_up, behind(across.stride + up.stride));
        }
        loop {
            while let Some(bucket) = grid.buckets.get(at as usize) {
                let (distances, mut lanes) = search.test_bucket(bucket, limit);
                // Few rays meet two entries of one bucket, so sorting them by distance costs more than it
                // saves.
                while lanes != 0 {
                    visitor.visit(bucket.items[lanes.trailing_zeros() as usize % 4]);
                    if visitor.has_ended() {
                        return true;
                    }
                    last_step = steps_within(visitor.limit);
                    limit = (visitor.limit * (scale * SIDE)) as f32;
                    lanes &= distances.cmple(Vec4::splat(limit)).bitmask() & (lanes - 1);
                }
                at = grid.nexts[at as usize];
            }
            if at != VACANT {
                return at == RIM && !is_wide && self.is_within_grid(grid);
            }
            if waiting.len > 0 {
                waiting.len -= 1;
                at = waiting.chains[waiting.len % 4];
                continue;
            }
            while (at == VACANT) & (!IS_WIDE || waiting.len == 0) {
                if steps >= last_step {
                    return visitor.limit * scale <= MAX_TRAVEL;
                }
                let is_across = beside > 0;
                cell = cell.wrapping_add_signed(select_unpredictable(
                    is_across,
                    across.stride,
                    up.stride,
                ));
                at = grid.first(cell);
                // The side that enters this cell may reach back into the one beside it.
                if is_wide
                    && (beside > across.rate * (ONE - up.width))
                        | (-beside > up.rate * (ONE - across.width))
                {
                    let stride = if is_across { up.stride } else { across.stride };
                    waiting.push_if(true, grid.first(cell.wrapping_add_signed(-stride)));
                }
                beside += select_unpredictable(is_across, -up.rate, across.rate) * ONE;
                steps += 1;
            }
        }
    }

    /// Visits what the cells hold in a box. Returns false if the tree must finish the search.
    #[inline(always)]
    pub(in crate::index) fn within_cells<F: FnMut(u32) -> f64>(
        &self,
        search: &Within,
        mut visitor: Visitor<F>,
    ) -> (Visitor<F>, bool) {
        let Some(grid) = self.grid.as_ref().filter(|grid| grid.has_cells()) else {
            return (visitor, false);
        };
        let range = grid.cells_at(grid.in_cells(Vec4::from_array(search.0)));
        let [left, bottom, right, top] = range;
        let count = (right + 1).saturating_sub(left) * (top + 1).saturating_sub(bottom);
        if !(1..=MAX_COVERED_CELLS).contains(&count) || grid.reaches_rim(range) {
            return (visitor, false);
        }
        if !grid.large.is_empty() {
            visitor = grid.large.search(search, visitor);
        }
        let window = BoxTest::new(search.0, grid.corner, grid.cells_per_unit * SIDE);
        for row in bottom..top + 1 {
            for column in left..right + 1 {
                let mut at = grid.first(row * grid.size[0] + column);
                while let Some(bucket) = grid.buckets.get(at as usize) {
                    let mut lanes = window.test_bucket(bucket);
                    while lanes != 0 && !visitor.has_ended() {
                        visitor.visit(bucket.items[lanes.trailing_zeros() as usize % 4]);
                        lanes &= lanes - 1;
                    }
                    at = grid.nexts[at as usize];
                }
                if at != VACANT || visitor.has_ended() {
                    let is_done = visitor.has_ended();
                    return (visitor, is_done);
                }
            }
        }
        (visitor, true)
    }

    /// Whether a ray that leaves the grid has nothing left to meet.
    #[inline(never)]
    fn is_within_grid(&self, grid: &CellGrid) -> bool {
        !grid.reaches_rim(grid.range_of_box(self.nodes[0].total_extent()))
    }
}

impl CellGrid {
    /// The first bucket of a cell, or `VACANT`, `RIM` or `CROWDED`. A cell not yet laid counts as `CROWDED`.
    #[inline(always)]
    fn first(&self, cell: usize) -> u32 {
        self.firsts.get(cell).copied().unwrap_or(CROWDED)
    }
}
