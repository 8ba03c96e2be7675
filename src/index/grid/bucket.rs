//! Four entries of a cell in one cache line, and their tests.
//!
//! Each number is 16-bit fixed point, and two share a word. Positions are stored modulo 128 cell sides, which
//! is enough, since a search reads only entries within 64 cell sides of its start.

use crate::index::proxy::LeafEntry;
use crate::index::{ABSENT, SweptBox};
use crate::math::float::{max, min};
use crate::math::{Xy, xy};
use glam::Vec4;

/// The side of a cell, in the units of a word.
pub(super) const SIDE: f64 = (1 << 25) as f64;

/// The least step of a number that has half a word.
const HALF_WORD_STEP: f64 = (1 << 16) as f64;

/// More than the tests lose by working in `f32`.
const TEST_ROUNDING: f64 = HALF_WORD_STEP / 16.0;

/// A rounded box. The high halves are its centre's x and y and its radius. The low halves are the x and y
/// of its longer half side, and the ratio of the shorter to that.
pub(super) type Words = [i32; 3];

/// The lowest 32 bits of the nearest whole number.
#[inline(always)]
fn wrapped(number: f64) -> i32 {
    const BIAS: f64 = (3_u64 << 51) as f64;
    (number + BIAS).to_bits() as i32
}

#[inline(always)]
fn low_half(number: f64) -> i32 {
    wrapped(number / HALF_WORD_STEP) & 0xffff
}

/// The word with a given low half that is nearest to a number.
#[inline(always)]
fn word_near(number: f64, low: i32) -> i32 {
    wrapped((number - f64::from(low)) / HALF_WORD_STEP) << 16 | low
}

/// Quantises an entry that is not large, given the grid's corner and the word units per world unit. The
/// radius grows to cover all the rounding error.
#[inline(always)]
pub(super) fn words_of(entry: &LeafEntry, corner: Xy, scale: f64) -> Words {
    let [x, y, cos, sin, half_x, half_y, radius] = entry.map(f64::from);
    let center = (xy(x, y) - corner) * scale;
    let longer = max(half_x, half_y);
    let axis = Xy::pick(half_x >= half_y, xy(cos, sin), xy(-sin, cos));
    let half_side = axis * (longer * scale);
    let ratio = min(half_x, half_y) / max(longer, f64::MIN_POSITIVE);

    let first = word_near(center.x, low_half(half_side.x));
    let second = word_near(center.y, low_half(half_side.y));
    let error = |[x, y]: [i32; 2], exact: Xy| {
        let along = |word: i32, exact: f64| f64::from(word.wrapping_sub(wrapped(exact))).abs();
        along(x, exact.x) + along(y, exact.y)
    };
    let center_error = error([first, second], center);
    let side_error = error([first << 16, second << 16], half_side) + longer * scale / 32_768.0;
    let radius = radius * scale + center_error + (1.0 + ratio) * side_error + TEST_ROUNDING;
    [first, second, word_near(radius + 0.5 * HALF_WORD_STEP, wrapped(ratio * 32_767.0))]
}

#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Bucket {
    rows: [[i32; 4]; 3],
    pub items: [u32; 4],
}

/// A bucket's entries, decoded relative to an origin.
struct Boxes {
    center: [Vec4; 2],
    half_side: [Vec4; 2],
    ratio: Vec4,
    radius: Vec4,
}

impl Bucket {
    /// The most negative radius fails every test.
    const VACANT: Words = [0, 0, i32::MIN];
    pub const EMPTY: Self = Self { rows: [[0; 4], [0; 4], [i32::MIN; 4]], items: [ABSENT; 4] };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> (Words, u32) {
        let [a, b, c] = &self.rows;
        ([a[lane % 4], b[lane % 4], c[lane % 4]], self.items[lane % 4])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, words: Words, item: u32) {
        for (row, word) in self.rows.iter_mut().zip(words) {
            row[lane % 4] = word;
        }
        self.items[lane % 4] = item;
    }

    pub fn clear(&mut self, lane: usize) {
        self.set(lane, Self::VACANT, ABSENT);
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.items.iter().filter(|&&item| item != ABSENT).count()
    }

    /// A bit for each lane that holds an item.
    #[inline(always)]
    pub fn lanes_of(&self, item: u32) -> u32 {
        (0..4).fold(0, |lanes, lane| lanes | u32::from(self.items[lane] == item) << lane)
    }

    #[inline(always)]
    fn seen_from(&self, [x, y]: [i32; 2]) -> Boxes {
        let high = |[a, b, c, d]: [i32; 4], origin: i32| {
            let of = |word: i32| word.wrapping_sub(origin) as f32;
            Vec4::new(of(a), of(b), of(c), of(d))
        };
        let low = |[a, b, c, d]: [i32; 4]| high([a << 16, b << 16, c << 16, d << 16], 0);
        let [first, second, third] = self.rows;
        Boxes {
            center: [high(first, x), high(second, y)],
            half_side: [low(first), low(second)],
            ratio: low(third) * (1.0 / (32_767.0 * HALF_WORD_STEP as f32)),
            radius: high(third, 0),
        }
    }
}

/// The test for a swept box, in the units of a word.
pub(super) struct SweptTest {
    origin: [i32; 2],
    direction: [f32; 2],
    /// How far the box reaches along the line, and across it.
    reach: [f32; 2],
}

impl SweptTest {
    #[inline(always)]
    pub fn new(&SweptBox { line, half, radius }: &SweptBox, corner: Xy, scale: f64) -> Self {
        let origin = (line.origin - corner) * scale;
        let extents = half.rotated_extents(line.direction);
        let reach = |half: f64| ((half + radius) * scale) as f32;
        Self {
            origin: [wrapped(origin.x), wrapped(origin.y)],
            direction: [line.direction.x as f32, line.direction.y as f32],
            reach: [reach(extents.x), reach(extents.y)],
        }
    }

    /// The least distance of each entry, and the mask of those that may be met within a limit. It projects
    /// them along the line and across it.
    #[inline(always)]
    pub fn test_bucket(&self, bucket: &Bucket, limit: f32) -> (Vec4, u32) {
        let Boxes { center: [x, y], half_side, ratio, radius } = bucket.seen_from(self.origin);
        let [dx, dy] = self.direction;
        let along = x * dx + y * dy;
        let across = (y * dx - x * dy).abs();
        let side_along = (half_side[0] * dx + half_side[1] * dy).abs();
        let side_across = (half_side[1] * dx - half_side[0] * dy).abs();
        let length = side_along + side_across * ratio + (radius + self.reach[0]);
        let width = side_across + side_along * ratio + (radius + self.reach[1]);
        let near = (along - length).max(Vec4::ZERO);
        let passes = across.cmple(width) & near.cmple((along + length).min(Vec4::splat(limit)));
        (near, passes.bitmask())
    }
}

/// The test for an upright box, in the units of a word.
pub(super) struct BoxTest {
    center: [i32; 2],
    half: [f32; 2],
}

impl BoxTest {
    /// The sides are min x, min y, max x and max y.
    #[inline(always)]
    pub fn new([left, bottom, right, top]: [f32; 4], corner: Xy, scale: f64) -> Self {
        let low = xy(left.into(), bottom.into()) - corner;
        let high = xy(right.into(), top.into()) - corner;
        let center = (low + high) * (0.5 * scale);
        let half = (high - low) * (0.5 * scale);
        Self {
            center: [wrapped(center.x), wrapped(center.y)],
            half: [half.x as f32, half.y as f32],
        }
    }

    /// The mask of the entries that may meet it.
    #[inline(always)]
    pub fn test_bucket(&self, bucket: &Bucket) -> u32 {
        let Boxes { center: [x, y], half_side, ratio, radius } = bucket.seen_from(self.center);
        let width = half_side[0].abs() + half_side[1].abs() * ratio + radius;
        let height = half_side[1].abs() + half_side[0].abs() * ratio + radius;
        (x.abs().cmple(width + self.half[0]) & y.abs().cmple(height + self.half[1])).bitmask()
    }
}
