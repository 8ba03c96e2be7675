//! Testing boxes against the sorted ones, eight at a time and with no branch on what is found.

use super::{LabeledBox, Strips, pack_pair};
use crate::index::f32x8::F32x8;
use crate::math::lengthen;
use alloc::vec::Vec;

/// The sweep gives up after this many tests per box that find no wanted pair.
const MAX_WASTE: usize = 6;

/// How many of a round's finds are looked at, to tell what share is wanted.
const SAMPLED_PAIRS: usize = 8;

/// Whether the caller is likely to keep the pair of two labels.
type IsWanted<'min_x> = &'min_x dyn Fn(u32, u32) -> bool;

/// A box's label, the first of eight sorted boxes, and a bit for each of those that it meets.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Met {
    label: u32,
    first: u32,
    lanes: u32,
}

/// A box, and the sorted ones that it has still to be tested against.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    ours: LabeledBox,
    first: u32,
    end: u32,
}

impl Strips {
    /// Writes the pairs that meet after the first `len` of a buffer, each as two labels in one number.
    /// Returns the new length, or `None` if it has given up. A box that is in two strips may have a
    /// pair twice, or one with itself.
    pub fn sweep(
        &mut self,
        is_wanted: IsWanted<'_>,
        pairs: &mut Vec<u64>,
        len: usize,
    ) -> Option<usize> {
        let Self { sides, labels, ends, met, rest, runs, count, .. } = self;
        lengthen(met, *count);
        lengthen(rest, *count);
        let (met_count, run_count) = test_next_eight(sides, &labels[..*count], ends, met, rest);
        lengthen(runs, run_count);
        for (run, &at) in runs.iter_mut().zip(&rest[..run_count]) {
            let [label, last_cell] = labels[at as usize];
            let ours = LabeledBox { sides: sides.each_ref().map(|side| side[at as usize]), label };
            *run = Run { ours, first: at + 9, end: ends[last_cell as usize] };
        }
        let met_count = self.test_runs(run_count, met_count, is_wanted)?;
        Some(self.expand(met_count, pairs, len))
    }

    /// The same for the pairs of one of the first `count` boxes of a list, and one of the sorted ones.
    pub fn search(
        &mut self,
        boxes: &mut Vec<LabeledBox>,
        count: usize,
        is_wanted: IsWanted<'_>,
        pairs: &mut Vec<u64>,
        len: usize,
    ) -> Option<usize> {
        let count = self.assign_cells(boxes, count)?;
        if !self.has_firsts {
            self.find_firsts();
        }
        lengthen(&mut self.runs, count);
        let spans = self.lefts.iter().zip(&self.rights);
        for ((run, &ours), (&left, &right)) in self.runs.iter_mut().zip(&boxes[..count]).zip(spans)
        {
            *run = Run { ours, first: self.firsts[left as usize], end: self.ends[right as usize] };
        }
        let met_count = self.test_runs(count, 0, is_wanted)?;
        Some(self.expand(met_count, pairs, len))
    }

    fn find_firsts(&mut self) {
        let firsts = &mut self.firsts[..self.cells.len()];
        let mut least = self.count as u32;
        firsts.fill(least);
        for (at, &[_, last_cell]) in (0..least).zip(&self.labels[..self.count]).rev() {
            firsts[last_cell as usize] = at;
        }
        for first in firsts.iter_mut().rev() {
            least = least.min(*first);
            *first = least;
        }
        self.has_firsts = true;
    }

    /// Tests eight of every run in each round, so that no branch depends on a run's length. It adds to
    /// the first `met_count` finds, and returns how many there then are.
    fn test_runs(
        &mut self,
        mut live: usize,
        mut met_count: usize,
        is_wanted: IsWanted<'_>,
    ) -> Option<usize> {
        let most = MAX_WASTE * (self.count + live);
        let mut tests = 0;
        let mut wanted = 0;
        while live > 0 {
            let before = met_count;
            tests += live;
            lengthen(&mut self.met, met_count + live);
            (live, met_count) = self.test_round(live, met_count);
            // Skip the sampling while far from the limit, and count every find as wanted.
            let finds = &self.met[before..met_count];
            wanted +=
                if 4 * tests < most { finds.len() } else { self.count_wanted(finds, is_wanted) };
            if tests - wanted > most {
                return None;
            }
        }
        Some(met_count)
    }

    /// Returns how many runs go on, and how many finds there then are.
    #[inline(never)]
    fn test_round(&mut self, count: usize, mut met_count: usize) -> (usize, usize) {
        let [min_x, min_y, max_x, max_y] = &self.sides;
        let len = self.count + 8;
        let min_x = &min_x[..len];
        let min_y = &min_y[..len];
        let max_x = &max_x[..len];
        let max_y = &max_y[..len];
        let runs = &mut self.runs[..count];
        let met = &mut self.met[..];
        let mut live = 0;
        for at in 0..count {
            let run = runs[at];
            let [left, bottom, right, top] = run.ours.sides.map(F32x8::splat);
            let first = run.first as usize;
            let of = |side: &[f32]| F32x8::of(&side[first..first + 8]);
            let lanes = F32x8::all_at_most([
                (of(min_x), right),
                (of(min_y), top),
                (left, of(max_x)),
                (bottom, of(max_y)),
            ]);
            met[met_count] = Met { label: run.ours.label, first: run.first, lanes };
            met_count += usize::from(lanes != 0);
            runs[live] = Run { first: run.first + 8, ..run };
            live += usize::from(run.first + 8 < run.end);
        }
        (live, met_count)
    }

    /// About how many of some finds have a wanted pair.
    fn count_wanted(&self, finds: &[Met], is_wanted: IsWanted<'_>) -> usize {
        let has_wanted = |met: &&Met| {
            let mut lanes = (0..8).filter(|lane| met.lanes >> lane & 1 != 0);
            lanes.any(|lane| is_wanted(met.label, self.labels[(met.first + lane) as usize][0]))
        };
        let stride = finds.len() / SAMPLED_PAIRS + 1;
        finds.len().min(stride * finds.iter().step_by(stride).filter(has_wanted).count())
    }

    /// Turns the finds into pairs of labels, one bit of each at a time.
    fn expand(&mut self, mut count: usize, pairs: &mut Vec<u64>, mut len: usize) -> usize {
        let met = &mut self.met[..];
        while count > 0 {
            lengthen(pairs, len + count);
            let room = &mut pairs[len..len + count];
            len += count;
            count = 0;
            for (at, pair) in room.iter_mut().enumerate() {
                let Met { label, first, lanes } = met[at];
                let [theirs, _] = self.labels[(first + lanes.trailing_zeros()) as usize];
                *pair = pack_pair([label, theirs]);
                let lanes = lanes & (lanes - 1);
                met[count] = Met { label, first, lanes };
                count += usize::from(lanes != 0);
            }
        }
        len
    }
}

/// Tests each box against the next eight. Returns how many met any, and how many reach further, whose
/// places it lists in `wide`.
#[inline(never)]
fn test_next_eight(
    [min_x, min_y, max_x, max_y]: &[Vec<f32>; 4],
    labels: &[[u32; 2]],
    ends: &[u32],
    met: &mut [Met],
    wide: &mut [u32],
) -> (usize, usize) {
    let len = labels.len() + 9;
    let min_x = &min_x[..len];
    let min_y = &min_y[..len];
    let max_x = &max_x[..len];
    let max_y = &max_y[..len];
    let mut met_count = 0;
    let mut wide_count = 0;
    for (at, &[label, last_cell]) in labels.iter().enumerate() {
        let ours = |side: &[f32]| F32x8::splat(side[at..at + 9][0]);
        let theirs = |side: &[f32]| F32x8::of(&side[at..at + 9][1..]);
        let lanes = F32x8::all_at_most([
            (theirs(min_x), ours(max_x)),
            (theirs(min_y), ours(max_y)),
            (ours(min_x), theirs(max_x)),
            (ours(min_y), theirs(max_y)),
        ]);
        met[met_count] = Met { label, first: at as u32 + 1, lanes };
        met_count += usize::from(lanes != 0);
        wide[wide_count] = at as u32;
        wide_count += usize::from(ends[last_cell as usize] as usize > at + 9);
    }
    (met_count, wide_count)
}
