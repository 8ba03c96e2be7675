//! Searches outward from a point. They compare squared distances, which are lower bounds.

use super::f32x8::F32x8;
use super::node::{LEAF, Leaf, Node};
use super::{ABSENT, Index};
use crate::math::Xy;
use crate::math::float::{max, min, sqrt};
use crate::math::tolerance::{INDEX_ROUNDING, tolerance};
use core::array::from_fn;
use core::hint::select_unpredictable;
use glam::{Vec4, Vec4Swizzles};

/// The likely nearest is proved only if the search has looked past its margins, so it goes on by
/// a sixty-fourth, and by this many pads.
const LOOK_BEYOND: f64 = 128.0;

/// The bits of a key that hold its place.
const PLACE: u32 = 7;

/// Every real key is below the first, and that of an empty place is above it.
const LAST_KEY: f32 = 1e38;
const NOTHING: f32 = f32::MAX;

impl Index {
    /// Visits what may be within `limit` of a point, roughly from near to far. `visit` returns
    /// the limit from then on.
    pub fn near(&self, point: Xy, mut limit: f64, visit: &mut dyn FnMut(u32) -> f64) {
        for &item in &self.endless {
            limit = visit(item);
        }
        self.open_near(point, last_key(point, limit), |leaf, mut items, mut limit| {
            while let Some(lane) = items.pop(limit) {
                limit = last_key(point, visit(leaf.items[lane % 4]));
            }
            limit
        });
    }

    /// The item whose proxy is nearest, and a distance within which there is no other. Where
    /// proxies fit their items, that settles a search with one exact test.
    #[inline(always)]
    pub fn likely_nearest(&self, point: Xy) -> Option<(u32, f64)> {
        let (mut item, mut first, mut second) = (ABSENT, NOTHING, NOTHING);
        let (pad, lesser) = (pad(point), |a: f32, b: f32| if a < b { a } else { b });
        let beyond = ((LOOK_BEYOND * pad) * (LOOK_BEYOND * pad)) as f32;
        let limit = self.open_near(point, LAST_KEY, |leaf, mut items, _| {
            let (least, next) = (items.take_least(), items.take_least());
            let nearest = leaf.items[least.to_bits() as usize % 4];
            item = select_unpredictable(least < first, nearest, item);
            second = lesser(lesser(second, next), if least < first { first } else { least });
            first = lesser(first, least);
            lesser(first * (1.0 + 1.0 / 64.0) + beyond, LAST_KEY)
        });
        // The least key of a queue stands for zero.
        let squared = max((lesser(second, limit) - 2.0 * f32::MIN_POSITIVE).into(), 0.0);
        let clear = sqrt(squared) * (1.0 - 2.0 * INDEX_ROUNDING) - pad;
        (first <= LAST_KEY && self.endless.is_empty()).then_some((item, clear))
    }

    /// `open` takes a leaf, the queue of its items and the limit, and returns the next limit.
    #[inline(always)]
    fn open_near(
        &self,
        point: Xy,
        mut limit: f32,
        mut open: impl FnMut(&Leaf, Queue<1>, f32) -> f32,
    ) -> f32 {
        let point = [point.x as f32, point.y as f32];
        let (mut at, mut done) = (self.start_at(point), 0);
        while let Some(node) = self.nodes.get(at as usize) {
            if gaps_to_children(&point, node).at_most(F32x8::splat(limit)) & !done != 0 {
                limit = self.descend_near(&point, node, done, limit, &mut open);
            }
            let link = self.node_links[at as usize].parent;
            (at, done) = (link / 8, 1 << (link % 8));
        }
        limit
    }

    /// Searches the children of a node that are not in the mask `done`.
    fn descend_near(
        &self,
        point: &[f32; 2],
        node: &Node,
        done: u32,
        mut limit: f32,
        open: &mut impl FnMut(&Leaf, Queue<1>, f32) -> f32,
    ) -> f32 {
        let mut children = Queue::new(gaps_to_children(point, node).halves());
        while let Some(slot) = children.pop(limit) {
            let child = node.children[slot];
            limit = if done >> slot & 1 != 0 {
                limit
            } else if child & LEAF == 0 {
                self.descend_near(point, &self.nodes[child as usize], 0, limit, open)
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
    let ([low_x, low_y, high_x, high_y], [x, y]) = (node.planes, point.map(F32x8::splat));
    let gap_x = (low_x - x).max(x - high_x).max(F32x8::ZERO);
    let gap_y = (low_y - y).max(y - high_y).max(F32x8::ZERO);
    gap_x * gap_x + gap_y * gap_y
}

#[inline(always)]
fn items_from(point: &[f32; 2], leaf: &Leaf) -> Queue<1> {
    let [x, y, cos, sin, half_x, half_y, radius] = leaf.numbers;
    let (x, y) = (x - point[0], y - point[1]);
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
                distances[row].max(Vec4::splat(f32::MIN_POSITIVE)).min(Vec4::splat(NOTHING));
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
            keys.max(Vec4::select(keys.cmpeq(least), Vec4::splat(NOTHING), Vec4::ZERO))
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
