//! The tests of nodes and leaves, for a search along a line and for one in a box.

use super::f32x8::F32x8;
use super::node::{Leaf, Node};
use crate::math::tolerance::{INDEX_ROUNDING, MAX_COORDINATE};
use crate::math::{Aabb, Line, Transform, Xy};
use glam::Vec4;

/// Direction components are clamped to this before inverting, so a coordinate times the inverse fits `f32`.
const MIN_SLOPE: f32 = (1e-5 / MAX_COORDINATE) as f32;

/// One kind of search. Distances are lower bounds.
pub(super) trait Search {
    /// The distance of each child, and the mask of those that may matter.
    fn test_node(&self, node: &Node, limit: f32) -> (F32x8, u32);
    /// Which of a node's orders has the most promising children first.
    fn quadrant(&self) -> usize;
    /// The distance of each item, and the mask of those that may matter.
    fn test_leaf(&self, leaf: &Leaf, limit: f32) -> (Vec4, u32);
}

/// A line, and the rounded box that travels along it.
#[derive(Clone, Copy, Debug)]
pub struct SweptBox {
    pub line: Line,
    pub half: Xy,
    pub radius: f64,
}

impl SweptBox {
    #[inline(always)]
    pub fn around(line: Line, radius: f64) -> Self {
        Self { line, half: Xy::ZERO, radius }
    }

    /// A swept box in a placed solid's own space that covers this one.
    pub fn local(&self, transform: &Transform) -> Self {
        let half = transform.inverse().bounds(Aabb::around(Xy::ZERO, self.half)).half();
        Self {
            line: transform.local_line(&self.line),
            half,
            radius: self.radius / transform.scale(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Along {
    origin: [f32; 2],
    direction: [f32; 2],
    /// One over the direction, for where a box is entered and for where it is left.
    inverse: [[f32; 2]; 2],
    /// The swept box's leading and trailing corners at the start.
    front: [f32; 2],
    back: [f32; 2],
    /// The swept box's half extent along the line, and across it.
    reach: [f32; 2],
    /// Bit 0 is set when heading toward −x, and bit 1 toward −y.
    quadrant: usize,
}

impl Along {
    #[inline(always)]
    pub fn new(&SweptBox { line: Line { origin, direction }, half, radius }: &SweptBox) -> Self {
        let narrow = |pair: Xy| [pair.x as f32, pair.y as f32];
        let size = half.x + half.y + radius;
        let radius = (radius + INDEX_ROUNDING * size + INDEX_ROUNDING * origin.magnitude()) as f32;
        let start = narrow(origin);
        let way = narrow(direction);
        let [half_x, half_y] = narrow(half);
        let lead = [(half_x + radius).copysign(way[0]), (half_y + radius).copysign(way[1])];
        let [cos, sin] = way.map(f32::abs);
        Self {
            origin: start,
            direction: way,
            // Finite, so that no product is 0 × ∞.
            inverse: [way.map(|d| {
                (1.0 / if d.abs() > MIN_SLOPE { d.abs() } else { MIN_SLOPE }).copysign(d)
            }); 2],
            front: [start[0] + lead[0], start[1] + lead[1]],
            back: [start[0] - lead[0], start[1] - lead[1]],
            reach: [cos * half_x + sin * half_y + radius, sin * half_x + cos * half_y + radius],
            quadrant: usize::from(direction.x.is_sign_negative())
                + 2 * usize::from(direction.y.is_sign_negative()),
        }
    }

    /// A search that opens every node that either would, by interval arithmetic. `None` unless the
    /// two start alike, and head into one quadrant.
    #[inline(always)]
    pub fn joined(self, other: &Self) -> Option<Self> {
        let [entering, leaving] = self.inverse;
        let [more, _] = other.inverse;
        let pick = |old: [f32; 2], is_less: bool| {
            [0, 1].map(
                |at| if (more[at].abs() < old[at].abs()) == is_less { more[at] } else { old[at] },
            )
        };
        ((self.front, self.back, self.quadrant) == (other.front, other.back, other.quadrant))
            .then(|| Self { inverse: [pick(entering, true), pick(leaving, false)], ..self })
    }
}

impl Search for Along {
    #[inline(always)]
    fn test_node(&self, node: &Node, limit: f32) -> (F32x8, u32) {
        let x = 2 * (self.quadrant & 1);
        let y = self.quadrant & 2;
        let reach = |plane: usize, axis: usize, end: usize| {
            let from = [self.front, self.back][end][axis];
            (node.planes[plane] - F32x8::splat(from)) * F32x8::splat(self.inverse[end][axis])
        };
        let near = reach(x, 0, 0).max(reach(y + 1, 1, 0)).max(F32x8::ZERO);
        let far = reach(x ^ 2, 0, 1).min(reach((y ^ 2) + 1, 1, 1));
        (near, near.at_most(far.min(F32x8::splat(limit))))
    }

    #[inline(always)]
    fn quadrant(&self) -> usize {
        self.quadrant
    }

    /// Projects each rounded box along the line and across it, which needs no division or root.
    #[inline(always)]
    fn test_leaf(&self, leaf: &Leaf, limit: f32) -> (Vec4, u32) {
        let [x, y, cos, sin, half_x, half_y, radius] = leaf.numbers;
        let x = x - self.origin[0];
        let y = y - self.origin[1];
        let [dx, dy] = self.direction;
        let along = x * dx + y * dy;
        let across = (y * dx - x * dy).abs();
        let cos_to_ray = (cos * dx + sin * dy).abs();
        let sin_to_ray = (sin * dx - cos * dy).abs();
        let length = cos_to_ray * half_x + sin_to_ray * half_y + radius + self.reach[0];
        let width = sin_to_ray * half_x + cos_to_ray * half_y + radius + self.reach[1];
        let near = (along - length).max(Vec4::ZERO);
        let passes = across.cmple(width) & near.cmple((along + length).min(Vec4::splat(limit)));
        (near, passes.bitmask())
    }
}

/// A box as min x, min y, max x and max y.
pub(super) struct Within(pub [f32; 4]);

impl Within {
    #[inline(always)]
    pub fn new(bounds: Aabb) -> Self {
        let rounding = if bounds.is_finite() { INDEX_ROUNDING * bounds.magnitude() } else { 0.0 };
        let Aabb { min, max } = bounds.grown(rounding);
        Self([min.x as f32, min.y as f32, max.x as f32, max.y as f32])
    }
}

impl Search for Within {
    #[inline(always)]
    fn test_node(&self, node: &Node, _: f32) -> (F32x8, u32) {
        let [low_x, low_y, high_x, high_y] = node.planes;
        let sides = self.0.map(F32x8::splat);
        let meets_x = low_x.max(sides[0]).at_most(high_x.min(sides[2]));
        let meets_y = low_y.max(sides[1]).at_most(high_y.min(sides[3]));
        (F32x8::ZERO, meets_x & meets_y)
    }

    #[inline(always)]
    fn quadrant(&self) -> usize {
        0
    }

    #[inline(always)]
    fn test_leaf(&self, leaf: &Leaf, _: f32) -> (Vec4, u32) {
        let [x, y, ..] = leaf.numbers;
        let [width, height] = leaf.reaches();
        let sides = self.0.map(Vec4::splat);
        let meets_x = (x - width).max(sides[0]).cmple((x + width).min(sides[2]));
        let meets_y = (y - height).max(sides[1]).cmple((y + height).min(sides[3]));
        (Vec4::ZERO, (meets_x & meets_y).bitmask())
    }
}
