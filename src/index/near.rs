//! Searches outward from a point. They compare squared distances, which are lower bounds.

use super::f32x8::F32x8;
use super::node::{LEAF, Leaf, Node};
use super::{ABSENT, Index, Wanted};
use crate::math::Xy;
use crate::math::float::{max, min, sqrt};
use crate::math::tolerance::{INDEX_ROUNDING, tolerance};
use core::array::from_fn;
use core::hint::select_unpredictable;
use glam::{Vec4, Vec4Swizzles};

/// The search goes a little past the nearest item, to prove that no other is as near despite rounding. The squared
/// limit grows by 1/64, plus `(LOOK_BEYOND * pad)²`.
const LOOK_BEYOND: f64 = 128.0;

/// The low bits of a key, which hold its slot or lane.
const PLACE: u32 = 7;

/// Real keys are below `LAST_KEY`. An empty slot's key is `EMPTY_KEY`, which is above it.
const LAST_KEY: f32 = 1e38;
const EMPTY_KEY: f32 = f32::MAX;

/// The item whose proxy is nearest to a point, in the indexes searched so far.
pub struct LikelyNearest {
    point: Xy,
    item: u32,
    /// The keys (squared distances) of the nearest item and of the runner-up, and the search's limit.
    first: f32,
    second: f32,
    limit: f32,
}

impl LikelyNearest {
    #[inline(always)]
    pub fn to(point: Xy) -> Self {
        Self { point, item: ABSENT, first: EMPTY_KEY, second: EMPTY_KEY, limit: LAST_KEY }
    }

    #[inline(always)]
    pub fn search(&mut self, index: &Index, wanted: Wanted<'_>) {
        let lesser = |a: f32, b: f32| if a < b { a } else { b };
        let beyond = LOOK_BEYOND * pad(self.point);
        let beyond = (beyond * beyond) as f32;
        let Self { item, first, second, .. } = self;
        if !index.endless.is_empty() {
            *second = 0.0;
        }
        self.limit = index.open_near(self.point, self.limit, wanted, |leaf, mut items, _| {
            let least = items.take_least();
            let next = items.take_least();
            let nearest = leaf.items[least.to_bits() as usize % 4];
            *item = select_unpredictable(least < *first, nearest, *item);
            *second = lesser(lesser(*second, next), if least < *first { *first } else { least });
            *first = lesser(*first, least);
            lesser(*first * (1.0 + 1.0 / 64.0) + beyond, LAST_KEY)
        });
    }

    /// The item, and a distance within which there is no other. Where proxies fit their items, that
    /// settles a search with one exact test.
    #[inline(always)]
    pub fn found(&self) -> Option<(u32, f64)> {
        let least = if self.second < self.limit { self.second } else { self.limit };
        // The least key of a queue stands for zero.
        let squared = max((least - 2.0 * f32::MIN_POSITIVE).into(), 0.0);
        let clear = sqrt(squared) * (1.0 - 2.0 * INDEX_ROUNDING) - pad(self.point);
        (self.first <= LAST_KEY && clear > 0.0).then_some((self.item, clear))
    }
}

impl Index {
    /// Visits what may be within `limit` of a point, roughly from near to far. `visit` returns
    /// the limit from then on.
    pub fn near(
        &self,
        point: Xy,
        mut limit: f64,
        wanted: Wanted<'_>,
        visit: &mut dyn FnMut(u32) -> f64,
    ) {
        for &item in &self.endless {
            limit = visit(item);
        }
        self.open_near(point, last_key(point, limit), wanted, |leaf, mut items, mut key| {
            while let Some(lane) = items.pop(key) {
                limit = visit(leaf.items[lane % 4]);
                key = last_key(point, limit);
            }
            key
        });
    }

    /// `open` takes a leaf, the queue of its items and the limit, and returns the next limit.
    #[inline(always)]
    fn open_near(
        &self,
        point: Xy,
        limit: f32,
        wanted: Wanted<'_>,
        mut open: impl FnMut(&Leaf, Queue<1>, f32) -> f32,
    ) -> f32 {
        if !self.may_hold(wanted) {
            return limit;
        }
        self.descend_near(&[point.x as f32, point.y as f32], 0, limit, wanted, &mut open)
    }

    fn descend_near(
        &self,
        point: &[f32; 2],
        at: u32,
        mut limit: f32,
        wanted: Wanted<'_>,
        open: &mut impl FnMut(&Leaf, Queue<1>, f32) -> f32,
    ) -> f32 {
        let node = &self.nodes[at as usize];
        let mut children = Queue::new(gaps_to_children(point, node).halves());
        while let Some(slot) = children.pop(limit) {
            let child = node.children[slot];
            if self.wanted_slots(at, 1 << slot, wanted) == 0 {
                continue;
            }
            limit = if child & LEAF == 0 {
                self.descend_near(point, child, limit, wanted, open)
            } else {
                let leaf = &self.leaves[(child ^ LEAF) as usize];
                open(leaf, items_from(point, leaf), limit)
            };
        }
        limit
    }
}

/// How far rounding may put a point from where the index takes it to be.
#[inline(always)]
fn pad(point: Xy) -> f64 {
    tolerance(INDEX_ROUNDING, point.magnitude())
}

#[inline(always)]
fn gaps_to_children(point: &[f32; 2], node: &Node) -> F32x8 {
    let [low_x, low_y, high_x, high_y] = node.planes;
    let [x, y] = point.map(F32x8::splat);
    let gap_x = (low_x - x).max(x - high_x).max(F32x8::ZERO);
    let gap_y = (low_y - y).max(y - high_y).max(F32x8::ZERO);
    gap_x * gap_x + gap_y * gap_y
}

#[inline(always)]
fn items_from(point: &[f32; 2], leaf: &Leaf) -> Queue<1> {
    let [x, y, cos, sin, half_x, half_y, radius] = leaf.numbers;
    let x = x - point[0];
    let y = y - point[1];
    let gap_x = ((x * cos + y * sin).abs() - half_x).max(Vec4::ZERO);
    let gap_y = ((y * cos - x * sin).abs() - half_y).max(Vec4::ZERO);
    let gap = ((gap_x * gap_x + gap_y * gap_y).sqrt() - radius).max(Vec4::ZERO);
    Queue::new([gap * gap])
}

/// The greatest key that can be within a distance of a point.
#[inline(always)]
fn last_key(point: Xy, distance: f64) -> f32 {
    let reach = distance + pad(point);
    let squared = min(reach * reach * (1.0 + INDEX_ROUNDING), LAST_KEY.into());
    f32::from_bits((squared as f32 + f32::MIN_POSITIVE).to_bits() | PLACE)
}

/// Rows of four distances, to be taken from the least up. Each carries its place in its lowest
/// bits, so one minimum finds both.
struct Queue<const ROWS: usize>([Vec4; ROWS]);

impl<const ROWS: usize> Queue<ROWS> {
    #[inline(always)]
    fn new(distances: [Vec4; ROWS]) -> Self {
        Self(from_fn(|row| {
            // A processor may be set to read a subnormal number as zero, which would lose its place.
            let normal =
                distances[row].max(Vec4::splat(f32::MIN_POSITIVE)).min(Vec4::splat(EMPTY_KEY));
            let key = |at: usize| normal[at].to_bits() & !PLACE | (4 * row + at) as u32;
            Vec4::from_array(from_fn(|at| f32::from_bits(key(at))))
        }))
    }

    #[inline(always)]
    fn take_least(&mut self) -> f32 {
        let least = self.0[0].min(self.0[ROWS - 1]);
        let least = least.min(least.zwxy());
        let least = least.min(least.yxwz());
        self.0 = self.0.map(|keys| {
            keys.max(Vec4::select(keys.cmpeq(least), Vec4::splat(EMPTY_KEY), Vec4::ZERO))
        });
        least.x
    }

    /// The place of the least key, if that is within the limit.
    #[inline(always)]
    fn pop(&mut self, limit: f32) -> Option<usize> {
        let key = self.take_least();
        (key <= limit).then_some((key.to_bits() & PLACE) as usize)
    }
}
