//! Triangles for the area that straight sides wind around, in one pass from left to right.
//!
//! This is a plane sweep that triangulates monotone pieces as it finds them. Each chain is the
//! reflex chain of Garey, Johnson, Preparata and Tarjan, "Triangulating a simple polygon" (1978).
//! Crossings are found as in Shamos and Hoey, "Geometric intersection problems" (1976).
//!
//! The sweep line stops at each corner. Every side that it cuts carries two chains of corners, one
//! above and one below, which run from the side's start to the last corner met in the gap beside
//! it. All that lies behind the chains is covered. A new corner joins the chains that it can see,
//! and cuts off a triangle wherever they bulge toward it.
//!
//! Every turn is decided exactly, so the triangles neither overlap nor leave a gap.

use crate::edge::Curve;
use crate::math::ordered_list::{ABOVE, BELOW, OrderedList};
use crate::math::tolerance::MIN_MAGNITUDE;
use crate::math::{StableSort, Xy, xy};
use alloc::{vec, vec::Vec};
use core::cmp::Ordering::{self, Equal, Greater, Less};
use core::ops::Range;

/// An exact turn test takes a smaller coordinate as zero, so that none of its products underflows.
const MIN_EXACT: f64 = (MIN_MAGNITUDE * MIN_MAGNITUDE) * (MIN_MAGNITUDE * MIN_MAGNITUDE);

/// Corners, and three of them for each triangle.
pub(super) type Triangles = (Vec<Xy>, Vec<u32>);

/// Covers the area where the winding number is positive. Every corner on its boundary is a corner
/// of a triangle, so meshes that share a side have no crack along it. `None` if two sides cross,
/// or one ends on another.
pub(super) fn tessellate(lines: &[Curve]) -> Option<Triangles> {
    let (corners, sides) = graph(lines);
    let mut sweep = SweepLine {
        corners: &corners,
        sides,
        cut: OrderedList::new(),
        links: Vec::new(),
        indices: Vec::new(),
    };
    let mut first = 0;
    for corner in 0..corners.len() as u32 {
        let count = sweep.sides[first..].iter().take_while(|side| side.from == corner).count();
        sweep.pass(corner, first..first + count)?;
        first += count;
    }
    let indices = sweep.indices;
    Some((corners, indices))
}

/// A side from left to right. An upright one counts as leaning right.
#[derive(Clone, Copy)]
struct Side {
    from: u32,
    to: u32,
    /// How much greater the winding number is above it than below.
    winding_delta: i32,
    winding_above: i32,
    /// The last link of the chain below it and of the one above, where that gap is solid.
    chains: [Option<u32>; 2],
}

/// A corner of a chain, and the link before it.
#[derive(Clone, Copy)]
struct Link {
    corner: u32,
    before: Option<u32>,
}

/// The corners from left to right, and the sides by their start and then from the lowest up.
fn graph(lines: &[Curve]) -> (Vec<Xy>, Vec<Side>) {
    let flush = |value: f64| if value.abs() < MIN_EXACT { 0.0 } else { value };
    let ends = lines.iter().flat_map(|line| [line.a, line.b]);
    let mut ends: Vec<(Xy, usize)> =
        ends.map(|end| xy(flush(end.x), flush(end.y))).zip(0..).collect();
    ends.stable_sort_by(|p, q| p.0.order(q.0));
    let mut corners = Vec::new();
    let mut corner_of = vec![0; ends.len()];
    for (point, end) in ends {
        if corners.last() != Some(&point) {
            corners.push(point);
        }
        corner_of[end] = corners.len() as u32 - 1;
    }

    let side = |&[a, b]: &[u32; 2]| {
        let winding_delta = b.cmp(&a) as i32;
        Side { from: a.min(b), to: a.max(b), winding_delta, winding_above: 0, chains: [None; 2] }
    };
    let mut sides: Vec<Side> = corner_of.as_chunks().0.iter().map(side).collect();
    sides.retain(|side| side.winding_delta != 0);
    sides.stable_sort_by(|p, q| {
        p.from
            .cmp(&q.from)
            .then_with(|| orientation(&corners, [p.from, q.to, p.to]).then(p.to.cmp(&q.to)))
    });
    // Sides that lie on each other count as one, or cancel.
    sides.dedup_by(|next, side| {
        let is_twin = (next.from, next.to) == (side.from, side.to);
        side.winding_delta += if is_twin { next.winding_delta } else { 0 };
        is_twin
    });
    sides.retain(|side| side.winding_delta != 0);
    (corners, sides)
}

/// `Greater` if a path through three corners turns left, and `Less` if it turns right.
fn orientation(corners: &[Xy], path: [u32; 3]) -> Ordering {
    let [a, b, c] = path.map(|at| corners[at as usize]).map(|Xy { x, y }| robust::Coord { x, y });
    robust::orient2d(a, b, c).partial_cmp(&0.0).unwrap_or(Equal)
}

struct SweepLine<'a> {
    corners: &'a [Xy],
    sides: Vec<Side>,
    /// The sides that the sweep line cuts, from the lowest up.
    cut: OrderedList<u32>,
    links: Vec<Link>,
    indices: Vec<u32>,
}

impl SweepLine<'_> {
    /// Moves past a corner, at which the sides `starting` start.
    fn pass(&mut self, corner: u32, starting: Range<usize>) -> Option<()> {
        let [low, mut high] = self.cut.find(|side| self.rank(corner, side) == Greater);
        let under: Option<u32> = self.cut.get(low);
        // The corner touches the gap that it is in, or those beside the sides that end at it.
        let mut lower = under;
        let over: Option<u32> = loop {
            let upper = self.cut.get(high);
            if let (Some(lower), Some(upper)) = (lower, upper) {
                self.extend(lower, ABOVE, corner);
                self.extend(upper, BELOW, corner);
            }
            if upper.is_none_or(|side| self.sides[side as usize].to != corner) {
                break upper;
            }
            high = self.cut.next(high, ABOVE);
            lower = upper;
        };

        let start = self.link(corner, None);
        let mut winding = under.map_or(0, |side| self.sides[side as usize].winding_above);
        for side in &mut self.sides[starting.clone()] {
            side.winding_above = winding + side.winding_delta;
            side.chains =
                [winding, side.winding_above].map(|winding| (winding > 0).then_some(start));
            winding = side.winding_above;
        }
        let starting = starting.start as u32..starting.end as u32;
        self.cut.splice([low, high], starting.clone());
        // Two sides that cross are neighbours first.
        let mut lower = under;
        let is_ordered = starting
            .chain(over)
            .all(|upper| lower.replace(upper).is_none_or(|lower| self.stays_below(lower, upper)));
        is_ordered.then_some(())
    }

    /// `Greater` if a corner is above a side, and `Less` if it is below.
    fn rank(&self, corner: u32, side: u32) -> Ordering {
        let Side { from, to, .. } = self.sides[side as usize];
        if corner == to { Equal } else { orientation(self.corners, [from, to, corner]) }
    }

    fn stays_below(&self, lower: u32, upper: u32) -> bool {
        let [lower_end, upper_end] = [lower, upper].map(|side| self.sides[side as usize].to);
        match lower_end.cmp(&upper_end) {
            Less => self.rank(lower_end, upper) == Less,
            Greater => self.rank(upper_end, lower) == Greater,
            Equal => true,
        }
    }

    /// Adds a corner to one of a side's chains.
    fn extend(&mut self, side: u32, chain: usize, corner: u32) {
        let Some(mut last) = self.sides[side as usize].chains[chain] else { return };
        while let Link { corner: tip, before: Some(before) } = self.links[last as usize] {
            let base = self.links[before as usize].corner;
            let triangle = if chain == BELOW { [base, tip, corner] } else { [base, corner, tip] };
            if orientation(self.corners, triangle) != Greater {
                break;
            }
            self.indices.extend(triangle);
            last = before;
        }
        self.sides[side as usize].chains[chain] = Some(self.link(corner, Some(last)));
    }

    fn link(&mut self, corner: u32, before: Option<u32>) -> u32 {
        self.links.push(Link { corner, before });
        self.links.len() as u32 - 1
    }
}
