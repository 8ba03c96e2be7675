//! The broad phase, which finds all pairs of overlapping boxes: sweep and prune, in horizontal strips.
//!
//! One counting sort deals the boxes into strips, and orders each strip from left to right. A box is
//! then tested against the next eight at once, which is nearly always all that it can reach. The
//! sorted boxes can be kept, and searched for others later.
//!
//! It gives up where it would waste time, and the caller then searches a tree. What it finds, and in
//! what order, follows from the list of boxes alone.

mod cells;
mod sweep;

use super::WHOLE;
use crate::math::tolerance::{MARGIN, MIN_MAGNITUDE, REL_TOL_F32};
use crate::math::{counts_to_starts, lengthen};
use alloc::vec::Vec;
use cells::{Cells, low_bits};
use glam::{Mat4, Vec4, Vec4Swizzles};
use sweep::{Met, Run};

/// The sweep gives up if the average box spans more strips than this.
const MAX_STRIPS: usize = 4;

/// This share of the coordinates covers the tolerances of any pair, and the rounding of a test in `f32`.
pub const F32_ERROR: f32 = (2.0 * MARGIN * REL_TOL_F32) as f32;

/// A box as min x, min y, max x and max y, and the number that stands for it.
#[derive(Clone, Copy, Debug, Default)]
pub struct LabeledBox {
    pub sides: [f32; 4],
    pub label: u32,
}

/// The buffers of a sweep, which are kept so that the next one need not allocate.
#[derive(Clone, Debug, Default)]
pub struct Strips {
    cells: Cells,
    /// The cells of each box's left end, and of its right.
    lefts: Vec<u32>,
    rights: Vec<u32>,
    /// Scratch indices of the boxes that span several strips, or reach past the next eight boxes.
    rest: Vec<u32>,
    /// The places of all the boxes, in order.
    order: Vec<u32>,
    /// Where each cell ends among the sorted boxes.
    ends: Vec<u32>,
    /// The first sorted box that reaches each cell or a later one, once a search has needed it.
    firsts: Vec<u32>,
    has_firsts: bool,
    /// The sorted boxes, one array per side; then the label and the last cell of each.
    sides: [Vec<f32>; 4],
    labels: Vec<[u32; 2]>,
    count: usize,
    met: Vec<Met>,
    runs: Vec<Run>,
}

impl Strips {
    /// Sorts the first `len` boxes, where `len > 0`. The rest of the list is scratch space. `None` if the
    /// boxes differ too much in size.
    pub fn fill(&mut self, boxes: &mut Vec<LabeledBox>, len: usize) -> Option<()> {
        self.cells = Cells::over(&boxes[..len]);
        self.has_firsts = false;
        self.count = self.assign_cells(boxes, len)?;
        self.sort_by_cell();
        self.gather(&boxes[..self.count]);
        Some(())
    }

    /// Finds each box's cells in its lowest strip, and adds a copy of it for each other strip. Returns
    /// how many there then are.
    fn assign_cells(&mut self, boxes: &mut Vec<LabeledBox>, len: usize) -> Option<usize> {
        let tall_count = self.assign_lowest_cells(boxes, len);
        let Self { cells, lefts, rights, rest, .. } = self;
        let mut count = len;
        for &at in rest[..tall_count].iter().filter(|&&at| (at as usize) < len) {
            let tall = boxes[at as usize];
            let [left, bottom, right, top] = low_bits(cells.rounded(tall.sides));
            let end = count + (top - bottom) as usize;
            if end > MAX_STRIPS * len + cells.strips as usize {
                return None;
            }
            lengthen(boxes, end);
            lengthen(lefts, end);
            lengthen(rights, end);
            for strip in bottom + 1..top + 1 {
                boxes[count] = tall;
                lefts[count] = strip * cells.columns + left;
                rights[count] = strip * cells.columns + right;
                count += 1;
            }
        }
        Some(count)
    }

    /// Takes the boxes four at a time. Returns how many reach a higher strip, and lists them in `rest`.
    fn assign_lowest_cells(&mut self, boxes: &mut Vec<LabeledBox>, len: usize) -> usize {
        let Self { lefts, rights, rest, .. } = self;
        let cells = self.cells;
        let fours = len.div_ceil(4);
        lengthen(boxes, 4 * fours);
        lengthen(lefts, 4 * fours);
        lengthen(rights, 4 * fours);
        lengthen(rest, 4 * fours);
        let boxes = &boxes.as_chunks::<4>().0[..fours];
        let lefts = &mut lefts.as_chunks_mut::<4>().0[..fours];
        let rights = &mut rights.as_chunks_mut::<4>().0[..fours];
        let mut tall_count = 0;
        for at in 0..fours {
            let of = |lane: usize| cells.rounded(boxes[at][lane].sides);
            let sides = Mat4::from_cols(of(0), of(1), of(2), of(3)).transpose();
            let row = (sides.y_axis - WHOLE) * cells.columns as f32;
            lefts[at] = low_bits(sides.x_axis + row);
            rights[at] = low_bits(sides.z_axis + row);
            let tall_lanes = sides.w_axis.cmpgt(sides.y_axis).bitmask();
            let room = &mut rest[tall_count..tall_count + 4];
            let mut count = 0;
            for lane in 0..4 {
                room[count % 4] = 4 * at as u32 + lane;
                count += (tall_lanes >> lane & 1) as usize;
            }
            tall_count += count;
        }
        tall_count
    }

    /// A counting sort by cell. Only indices are scattered, since a store that misses the cache costs far
    /// more than a load.
    fn sort_by_cell(&mut self) {
        let padded = self.count.next_multiple_of(4);
        lengthen(&mut self.ends, self.cells.len());
        lengthen(&mut self.firsts, self.cells.len());
        lengthen(&mut self.order, padded);
        let ends = &mut self.ends[..self.cells.len()];
        let order = &mut self.order[..padded];
        let lefts = &self.lefts[..self.count];
        ends.fill(0);
        lefts.iter().for_each(|&cell| ends[cell as usize] += 1);
        counts_to_starts(ends);
        for (&cell, at) in lefts.iter().zip(0..) {
            let end = &mut ends[cell as usize];
            order[*end as usize] = at;
            *end += 1;
        }
        order[self.count..].fill(0);
    }

    /// Copies the boxes in order. Past the last come some that meet nothing.
    fn gather(&mut self, boxes: &[LabeledBox]) {
        let count = boxes.len();
        let fours = count.div_ceil(4);
        self.sides.iter_mut().for_each(|side| lengthen(side, count + 9));
        lengthen(&mut self.labels, 4 * fours);
        let [min_x, min_y, max_x, max_y] = &mut self.sides;
        let min_x = &mut min_x.as_chunks_mut::<4>().0[..fours];
        let min_y = &mut min_y.as_chunks_mut::<4>().0[..fours];
        let max_x = &mut max_x.as_chunks_mut::<4>().0[..fours];
        let max_y = &mut max_y.as_chunks_mut::<4>().0[..fours];
        let labels = &mut self.labels.as_chunks_mut::<4>().0[..fours];
        let order = &self.order.as_chunks::<4>().0[..fours];
        let rights = &self.rights[..count];
        for at in 0..fours {
            let mut of = |lane: usize| {
                let place = order[at][lane] as usize;
                labels[at][lane] = [boxes[place].label, rights[place]];
                Vec4::from_array(boxes[place].sides)
            };
            [min_x[at], min_y[at], max_x[at], max_y[at]] =
                Mat4::from_cols(of(0), of(1), of(2), of(3)).transpose().to_cols_array_2d();
        }
        self.sides.iter_mut().for_each(|side| side[count..count + 9].fill(f32::NAN));
    }
}

impl LabeledBox {
    /// A box given as min x, min y, −max x and −max y. It is grown by half of a margin, and by
    /// [`F32_ERROR`].
    #[inline(always)]
    pub fn new(inward: Vec4, margin: f32, label: u32) -> Self {
        let most = inward.abs().max(inward.abs().yxwz());
        let growth =
            (most + most.zwxy() + margin) * F32_ERROR + (0.5 * margin + MIN_MAGNITUDE as f32);
        Self { sides: ((inward - growth) * Vec4::new(1.0, 1.0, -1.0, -1.0)).to_array(), label }
    }
}

/// The two labels, or slots, of a pair.
#[inline(always)]
pub fn unpack_pair(pair: u64) -> [u32; 2] {
    [(pair >> 32) as u32, pair as u32]
}

/// The inverse of [`unpack_pair`].
#[inline(always)]
pub fn pack_pair([first, second]: [u32; 2]) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}
