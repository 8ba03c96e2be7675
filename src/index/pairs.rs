//! All pairs of items whose proxies meet: sweep and prune, in level strips.
//!
//! One counting sort deals the boxes into strips, and orders each strip from left to right. A box is
//! then tested against the next eight at once, which is nearly always all that it can reach. It uses
//! the leaves but not the tree, so it is no slower when the items move fast.

use super::f32x8::F32x8;
use super::node::Leaf;
use super::{ABSENT, Index, LONG};
use crate::math::StableSort;
use crate::math::tolerance::{MARGIN, REL_TOL_F32};
use alloc::vec::Vec;
use glam::{Mat4, Vec4};
use smallvec::SmallVec;

/// How many leaves are looked at to size the strips.
const SAMPLES: usize = 32;

/// The height of a strip, in typical items.
const STRIP_HEIGHT: f32 = 10.0;

/// The sweep gives up if an item is in more strips than this, or needs more tests, on average.
const MAX_STRIPS: usize = 4;
const MAX_TESTS: usize = 32;

/// Two proxies that overlap by this share of their coordinates do so by more than their margins.
const SURE_DEPTH: f32 = (8.0 * MARGIN * REL_TOL_F32) as f32;

/// The buffers of a sweep, which are kept so that the next one need not allocate.
#[derive(Clone, Debug, Default)]
pub struct Strips {
    /// Each box, once for every strip that it is in.
    unsorted: Vec<Entry>,
    /// Where each cell ends among the sorted boxes.
    ends: Vec<u32>,
    /// The sorted boxes: min x, min y, max x and max y; then the place and the last cell of each.
    sides: [Vec<f32>; 4],
    labels: Vec<[u32; 2]>,
    /// A sorted box, the first of eight others, and the mask of those that it meets.
    met: Vec<[u32; 3]>,
    candidates: Vec<Candidate>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Candidate {
    /// Until they have been compared, these are their places.
    pub items: [u32; 2],
    /// Whether their proxies are well within the margin.
    pub is_sure: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    sides: [f32; 4],
    /// Its leaf times 4, plus its lane.
    place: u32,
    /// The cells of its left and right ends.
    cells: [u32; 2],
}

/// Columns and strips over the bulk of the items. Those that lie outside go in the nearest cell.
struct Cells {
    origin: [f32; 2],
    per_unit: [f32; 2],
    count: [u32; 2],
}

impl Cells {
    /// The column or the strip of four coordinates.
    #[inline(always)]
    fn along(&self, axis: usize, coordinates: Vec4) -> [u32; 4] {
        // Adding 2²³ rounds to a whole number, and leaves it in the low bits.
        const WHOLE: f32 = (1 << 23) as f32;
        let place = (coordinates - self.origin[axis]) * self.per_unit[axis];
        let place = place.max(Vec4::ZERO).min(Vec4::splat((self.count[axis] - 1) as f32)) + WHOLE;
        place.to_array().map(|it| it.to_bits() - WHOLE.to_bits())
    }
}

impl Index {
    /// The items that have no bounds.
    pub fn endless(&self) -> &[u32] {
        &self.endless
    }

    /// Whether a sweep of all items is quicker than a search for each of this many.
    pub fn is_worth_one_sweep(&self, searches: usize) -> bool {
        self.leaves.len() >= SAMPLES && 16 * searches > self.entries
    }

    /// Lists the pairs that may be within `margin`, some more than once, but no endless item. Only those
    /// with a wanted item are listed.
    ///
    /// Returns `None` if the items are spread too unevenly.
    pub fn pairs<'a>(
        &self,
        strips: &'a mut Strips,
        margin: f64,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Option<&'a [Candidate]> {
        let margin = margin as f32;
        let growth = 0.5 * margin * (1.0 + SURE_DEPTH);
        let cells = self.cells(growth)?;
        let count = strips.deal(&self.leaves, &cells, growth)?;
        strips.sort(count);
        let met = strips.sweep(count)?;
        // Whether a pair is kept cannot be predicted, so each is written, and then counted or not.
        let count = strips.expand(met, |place| {
            is_wanted(self.leaves[place as usize / 4].items[place as usize % 4])
        });
        let (candidates, mut kept) = (&mut strips.candidates[..count], 0);
        for at in 0..count {
            let [p, q] = candidates[at].items.map(|it| it as usize);
            let (ours, theirs) = (&self.leaves[p / 4], &self.leaves[q / 4]);
            let (may_meet, is_deep) = compare(ours.entry(p), theirs.entry(q), margin);
            let items @ [a, b] = [ours.items[p % 4], theirs.items[q % 4]];
            // The margin of a piece is that of the whole item, which may be far larger.
            let is_whole =
                self.long.is_empty() || items.iter().all(|&it| self.homes[it as usize] != LONG);
            candidates[kept] = Candidate { items, is_sure: is_deep & is_whole };
            kept += usize::from(may_meet & (a != b));
        }
        Some(&candidates[..kept])
    }

    fn cells(&self, growth: f32) -> Option<Cells> {
        let leaves = (0..SAMPLES).map(|at| &self.leaves[at * self.leaves.len() / SAMPLES]);
        let entries: SmallVec<[_; SAMPLES]> = leaves.filter_map(|it| it.entries().next()).collect();
        let sorted = |key: fn(&[f32; 7]) -> f32| {
            let mut keys: SmallVec<[f32; SAMPLES]> = entries.iter().map(|it| key(&it.0)).collect();
            keys.stable_sort_by(f32::total_cmp);
            keys
        };
        // The outermost samples are left out, since one far body must not stretch the cells.
        let range = |keys: &[f32]| {
            let [_, low, .., high, _] = *keys else { return None };
            Some((low - 0.125 * (high - low), 1.25 * (high - low)))
        };
        let ((x, width), (y, height)) = (range(&sorted(|it| it[0]))?, range(&sorted(|it| it[1]))?);
        let size = 2.0 * (sorted(|it| it[5] + it[6]).get(entries.len() / 2)? + growth);
        let strips = ((height / (STRIP_HEIGHT * size)) as usize).clamp(1, self.entries / 16 + 1);
        let count = [(self.entries / strips + 1).min(1 << 22) as u32, strips as u32];
        let per_unit = [count[0] as f32 / width, count[1] as f32 / height];
        Some(Cells {
            origin: [x, y],
            per_unit: per_unit.map(|it| if it.is_normal() { it } else { 1.0 }),
            count,
        })
    }
}

impl Strips {
    /// Lists each box in the strips that it meets, and counts those of each cell. Returns how many.
    fn deal(&mut self, leaves: &[Leaf], cells: &Cells, growth: f32) -> Option<usize> {
        let ([columns, strips], mut count) = (cells.count, 0);
        let most = MAX_STRIPS * 4 * leaves.len();
        self.ends.clear();
        self.ends.resize((columns * strips) as usize + 1, 0);
        for (leaf, first) in leaves.iter().zip((0..).step_by(4)) {
            let ([x, y, ..], [width, height]) =
                (leaf.numbers, leaf.reaches().map(|it| it + growth));
            let sides = [x - width, y - height, x + width, y + height];
            let [left, bottom, right, top] = [0, 1, 2, 3].map(|at| cells.along(at % 2, sides[at]));
            let boxes = Mat4::from_cols(sides[0], sides[1], sides[2], sides[3]).transpose();
            if self.unsorted.len() < count + 4 * strips as usize + 2 {
                (count <= most).then_some(())?;
                self.unsorted.resize(2 * count + 4 * strips as usize + 2, Entry::default());
            }
            for (lane, sides) in boxes.to_cols_array_2d().into_iter().enumerate() {
                let entry = |strip: u32| {
                    let cells = [left[lane], right[lane]].map(|column| strip * columns + column);
                    Entry { sides, place: first + lane as u32, cells }
                };
                // Most are in one strip or two, and both are written, which saves a branch.
                let spanned =
                    if leaf.items[lane] == ABSENT { 0 } else { top[lane] + 1 - bottom[lane] };
                self.unsorted[count] = entry(bottom[lane]);
                self.unsorted[count + 1] = entry(bottom[lane] + 1);
                for more in 2..spanned {
                    self.unsorted[count + more as usize] = entry(bottom[lane] + more);
                }
                count += spanned as usize;
            }
        }
        Some(count)
    }

    fn sort(&mut self, count: usize) {
        let Self { unsorted, ends, sides: [a, b, c, d], labels, .. } = self;
        unsorted[..count].iter().for_each(|entry| ends[entry.cells[0] as usize] += 1);
        let mut total = 0;
        ends.iter_mut().for_each(|end| (*end, total) = (total, total + *end));
        // Past the last come eight that meet nothing.
        let [a, b, c, d] = [a, b, c, d].map(|side| {
            side.resize(count + 8, 0.0);
            side[count..].fill(f32::NAN);
            &mut side[..count]
        });
        labels.resize(count, [0; 2]);
        for &Entry { sides, place, cells: [left, right] } in &unsorted[..count] {
            let end = &mut ends[left as usize];
            let at = core::mem::replace(end, *end + 1) as usize;
            ([a[at], b[at], c[at], d[at]], labels[at]) = (sides, [place, right]);
        }
    }

    /// Tests each box against those after it, up to its right end. Returns how many tests met any.
    fn sweep(&mut self, count: usize) -> Option<usize> {
        let (sides, mut met, mut tests) = (self.sides.each_ref().map(|it| &it[..count + 8]), 0, 0);
        for (at, &[_, last_cell]) in self.labels[..count].iter().enumerate() {
            let [left, bottom, right, top] = sides.map(|side| F32x8::splat(side[at]));
            let (mut first, end) = (at + 1, self.ends[last_cell as usize] as usize);
            loop {
                let [a, b, c, d] = sides.map(|side| F32x8::of(&side[first..]));
                let mask = a.at_most(right) & b.at_most(top) & left.at_most(c) & bottom.at_most(d);
                if met == self.met.len() {
                    self.met.resize(2 * met + 64, [0; 3]);
                }
                self.met[met] = [at as u32, first as u32, mask];
                (met, first) = (met + usize::from(mask != 0), first + 8);
                if first >= end {
                    break;
                }
                // Tests that find a pair are not wasted.
                tests += usize::from(mask == 0);
                (tests <= MAX_TESTS * count).then_some(())?;
            }
        }
        Some(met)
    }

    /// Turns the masks into pairs of places, one bit of each at a time. Returns how many.
    #[inline(always)]
    fn expand(&mut self, mut met: usize, is_wanted: impl Fn(u32) -> bool) -> usize {
        let mut count = 0;
        while met > 0 {
            if self.candidates.len() < count + met {
                self.candidates.resize(2 * (count + met), Candidate::default());
            }
            for at in 0..core::mem::take(&mut met) {
                let [ours, first, mask] = self.met[at];
                let items @ [p, q] =
                    [ours, first + mask.trailing_zeros()].map(|it| self.labels[it as usize][0]);
                (self.candidates[count].items, self.met[met]) =
                    (items, [ours, first, mask & (mask - 1)]);
                count += usize::from(is_wanted(p) | is_wanted(q));
                met += usize::from(mask & (mask - 1) != 0);
            }
        }
        count
    }
}

/// Whether two rounded boxes may be within a margin, and whether they are well within it.
#[inline(always)]
fn compare(ours: [f32; 7], theirs: [f32; 7], margin: f32) -> (bool, bool) {
    let ([x, y, cos, sin, width, height, radius], [x2, y2, cos2, sin2, width2, height2, radius2]) =
        (ours, theirs);
    // The gap between the cores along each of the four axes.
    let (along, across) = ((cos * cos2 + sin * sin2).abs(), (cos * sin2 - sin * cos2).abs());
    let seen =
        Vec4::new(cos, -sin, cos2, -sin2) * (x2 - x) + Vec4::new(sin, cos, sin2, cos2) * (y2 - y);
    let halves = Vec4::new(width, height, width2, height2);
    let others = Vec4::new(width2, height2, width, height) * along
        + Vec4::new(height2, width2, height, width) * across;
    let gaps = seen.abs() - halves - others;
    let squares = gaps.max(Vec4::ZERO) * gaps.max(Vec4::ZERO);
    // This is the distance between the cores if one is a point or they are parallel, and else less.
    let squared = (squares.x + squares.y).max(squares.z + squares.w);
    let is_exact = (across == 0.0) | (width + height == 0.0) | (width2 + height2 == 0.0);
    let reach = radius + radius2 + margin;
    let slack = SURE_DEPTH * (x.abs() + y.abs() + reach + (width + height) + (width2 + height2));
    let sure = reach - slack;
    let cores_overlap = gaps.cmplt(Vec4::splat(sure.min(0.0))).all();
    (
        squared <= (reach + slack) * (reach + slack),
        cores_overlap | is_exact & (sure > 0.0) & (squared < sure * sure),
    )
}
