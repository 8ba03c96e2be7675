//! Straightening the chains of a picture.
//!
//! Douglas–Peucker drops points, but never takes a shortcut past another chain's point, so no two edges come
//! to cross.

use super::chains::{Chain, Node};
use crate::math::float::{ceil, floor, max, min};
use crate::math::tolerance::REL_TOL_F64;
use crate::math::{Aabb, Line, StableSort, Xy, xy};
use alloc::{vec, vec::Vec};

/// Corners of pixels whose squared distance from a line is less than this, in pixels, are on it.
const ON_PIXEL_LINE: f64 = 64.0 * REL_TOL_F64;

/// The room that a shortcut leaves to other points, in half pixels.
const SHORTCUT_CLEARANCE: f64 = 0.1;

/// A longer chain that does not fit is split in the middle, which bounds the work on a spiral.
const LONG_CHAIN: usize = 4096;

/// The corners that are kept of a chain, with its first and its last. The accuracy is in half pixels.
pub(super) fn simplified(chain: &Chain, accuracy: f64, lattice: &Lattice) -> Vec<Node> {
    let nodes = &chain.nodes;
    let mut corners = Vec::new();
    simplify(nodes, accuracy, lattice, &mut |from| corners.push(nodes[from]));
    corners.push(nodes[nodes.len() - 1]);
    // Splitting a chain may have left a corner at which it goes straight on.
    let turns = |corners: [Node; 3]| {
        let [[x, y], [x2, y2], [x3, y3]] = corners.map(|node| node.map(i64::from));
        (x2 - x) * (y3 - y2) != (y2 - y) * (x3 - x2)
    };
    let last = corners.len() - 1;
    let starts_straight = chain.is_loop && !turns([corners[last - 1], corners[0], corners[1]]);
    let inner = corners.array_windows().filter(|&&three| turns(three)).map(|three| three[1]);
    let mut kept: Vec<Node> =
        [corners[0]].into_iter().chain(inner).chain([corners[last]]).collect();
    if starts_straight {
        kept.pop();
        kept[0] = kept[kept.len() - 1];
    }
    kept
}

/// The x of every node of every chain, sorted, for each y.
pub(super) struct Lattice(Vec<Vec<i32>>);

impl Lattice {
    pub fn new(chains: &[Chain], rows: usize) -> Self {
        let mut lines = vec![Vec::new(); 2 * rows + 1];
        chains.iter().flat_map(|chain| &chain.nodes).for_each(|&[x, y]| lines[y as usize].push(x));
        for line in &mut lines {
            line.stable_sort();
            line.dedup();
        }
        Self(lines)
    }

    /// The number of nodes in a box that is given along and beside a line.
    fn count(&self, line: &Line, bounds: Aabb) -> usize {
        let Line { origin, direction } = *line;
        let half = bounds.half();
        let center = origin + bounds.center().turned(direction);
        let height = direction.y.abs() * half.x + direction.x.abs() * half.y;
        let count_on = |y: usize| {
            // Each pair of the box's sides cuts the row down to an interval.
            let mut from = f64::NEG_INFINITY;
            let mut to = f64::INFINITY;
            let rise = y as f64 - center.y;
            for (axis, half) in [(direction, half.x), (direction.left(), half.y)]
                .into_iter()
                .filter(|(axis, _)| axis.x != 0.0)
            {
                let middle = center.x - rise * axis.y / axis.x;
                let reach = half / axis.x.abs();
                from = max(from, middle - reach);
                to = min(to, middle + reach);
            }
            let below = |limit: f64| self.0[y].partition_point(|&x| f64::from(x) < limit);
            below(to).saturating_sub(below(from))
        };
        (ceil(center.y - height) as usize
            ..=(floor(center.y + height) as usize).min(self.0.len() - 1))
            .map(count_on)
            .sum()
    }
}

/// Reports where each of the shortcuts that replace a chain starts.
fn simplify(chain: &[Node], accuracy: f64, lattice: &Lattice, shortcut: &mut dyn FnMut(usize)) {
    let point = |at: usize| xy(f64::from(chain[at][0]), f64::from(chain[at][1]));
    let mut parts = vec![(0, chain.len() - 1, 0)];
    while let Some((from, to, depth)) = parts.pop() {
        let line =
            Line { origin: point(from), direction: (point(to) - point(from)).unit_or(Xy::X) };
        let length = line.along(point(to));
        let mut band = Aabb::between(Xy::ZERO, xy(length, 0.0));
        let mut worst = (0.0, from);
        for at in from + 1..to {
            let seen = (point(at) - line.origin).seen_from(line.direction);
            let miss = xy(max(max(-seen.x, seen.x - length), 0.0), seen.y).length_squared();
            band = band.with(seen);
            if miss > worst.0 {
                worst = (miss, at);
            }
        }
        // An open chain keeps at least one inner corner, or two chains between the same ends could coincide.
        // A loop keeps at least three.
        let is_straight = worst.0 < ON_PIXEL_LINE;
        let fits = || {
            depth > u32::from(chain[0] == chain[chain.len() - 1])
                && worst.0 <= accuracy * accuracy
                && lattice.count(&line, band.grown(SHORTCUT_CLEARANCE)) <= to - from + 1
        };
        if is_straight || fits() {
            shortcut(from);
        } else {
            let at = if to - from > LONG_CHAIN && depth > 32 { from.midpoint(to) } else { worst.1 };
            parts.extend([(at, to, depth + 1), (from, at, depth + 1)]);
        }
    }
}
