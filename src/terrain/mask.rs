//! Terrain from a bitmap.
//!
//! The outline starts as a chain through the middles of the pixel sides that part solid from
//! empty. Douglas–Peucker then drops points, but never takes a shortcut past another chain's
//! point, so no two edges come to cross.

use super::{Grid, Terrain, TerrainData};
use crate::Error;
use crate::boundary::Outline;
use crate::edge::Curve;
use crate::math::float::{ceil, floor, max, min};
use crate::math::tolerance::REL_TOL_F64;
use crate::math::{Aabb, Line, Scalar, StableSort, Xy, check, xy};
use alloc::{vec, vec::Vec};

/// Corners of pixels whose squared distance from a line is less than this, in pixels, are on it.
const ON_PIXEL_LINE: f64 = 64.0 * REL_TOL_F64;

const PIXELS_TO_A_CHUNK: f64 = 64.0;

/// A corner between two straight runs of this many pixels is meant, and is kept sharp.
const SHARP_RUN: usize = 3;

/// The room that a shortcut leaves to other points, in half pixels.
const CLEARANCE: f64 = 0.1;

/// A longer chain that does not fit is split in the middle, which bounds the work on a spiral.
const LONG_CHAIN: usize = 4096;

/// A place in half pixels.
type Node = [i32; 2];

const STEPS: [Node; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

impl<T: Scalar> Terrain<T> {
    /// A terrain from a bitmap with a number of columns and rows. `is_solid` is asked for each
    /// `[column, row]`, row by row.
    ///
    /// Staircases are smoothed into slopes. The outline passes within `error`, in world units, of
    /// the middle of every pixel side that parts solid from empty; about one pixel suits most
    /// pictures. No island or hole is lost, and pixels that touch at a corner are joined.
    ///
    /// # Errors
    /// If the error is negative or not finite, or the mask is past a [limit](crate#limits).
    pub fn from_mask(
        grid: Grid<T>,
        size: [usize; 2],
        error: T,
        is_solid: impl FnMut([usize; 2]) -> bool,
    ) -> Result<Self, Error> {
        let (magnitude, error) = (grid.check_size(size)?, check::size("error", error.widen())?);
        let pixels = (0..size[1])
            .flat_map(|row| (0..size[0]).map(move |column| [column, row]))
            .map(is_solid)
            .collect();
        let (chains, pixel) = (Bitmap { pixels, size }.chains(), grid.cell_size().max().widen());
        let (lattice, mut curves) = (Lattice::new(&chains, size[1]), Vec::new());
        for chain in &chains {
            let point = |at: usize| {
                grid.point(0.5 * f64::from(chain[at][0]), 0.5 * f64::from(chain[at][1]))
            };
            let mut corners = Vec::new();
            simplify(chain, 2.0 * error / pixel, &lattice, &mut |from, _| corners.push(from));
            // Splitting a chain may have left a corner at which it goes straight on.
            let (count, node) =
                (corners.len(), |at: usize| chain[corners[at % corners.len()]].map(i64::from));
            let turns = |&at: &usize| {
                let [[x, y], [x2, y2], [x3, y3]] = [at + count - 1, at, at + 1].map(node);
                (x2 - x) * (y3 - y2) != (y2 - y) * (x3 - x2)
            };
            let ring: Vec<Xy> = (0..count).filter(turns).map(|at| point(corners[at])).collect();
            curves.extend(Curve::ring(&ring));
        }
        let outline = Outline::new(curves, false, T::REL_TOL, magnitude);
        Ok(Self::wrap(TerrainData::with_chunks_of(PIXELS_TO_A_CHUNK * pixel, outline)))
    }
}

struct Bitmap {
    pixels: Vec<bool>,
    size: [usize; 2],
}

impl Bitmap {
    /// The pixel whose centre is at a spot.
    fn is_solid(&self, [x, y]: Node) -> bool {
        let (column, row) = ((x >> 1) as usize, (y >> 1) as usize);
        column < self.size[0] && row < self.size[1] && self.pixels[row * self.size[0] + column]
    }

    /// Every closed chain, with the solid on its left and its first spot repeated at the end.
    fn chains(&self) -> Vec<Vec<Node>> {
        let (mut is_done, mut chains) = (vec![false; self.pixels.len()], Vec::new());
        for at in 0..self.pixels.len() {
            let starts = self.pixels[at]
                && !is_done[at]
                && (at < self.size[0] || !self.pixels[at - self.size[0]]);
            if starts {
                chains.push(self.trace(
                    [at % self.size[0], at / self.size[0]].map(|i| 2 * i as i32),
                    &mut is_done,
                ));
            }
        }
        chains
    }

    /// Walks along pixel sides from a corner, heading along +x at first.
    fn trace(&self, start: Node, is_done: &mut [bool]) -> Vec<Node> {
        // Each side as its end corner, its heading, and whether only a diagonal holds there.
        let (mut sides, mut corner, mut heading) = (Vec::new(), start, 0);
        while sides.is_empty() || (corner, heading) != (start, 0) {
            if heading == 0 {
                is_done[corner[1] as usize / 2 * self.size[0] + corner[0] as usize / 2] = true;
            }
            let [dx, dy] = STEPS[heading];
            corner = [corner[0] + 2 * dx, corner[1] + 2 * dy];
            let [left, right] = [1, -1].map(|side| {
                self.is_solid([corner[0] + dx - side * dy, corner[1] + dy + side * dx])
            });
            sides.push((corner, heading, right && !left));
            heading = (heading + if right { 3 } else { usize::from(!left) }) % 4;
        }
        let (count, mut chain) = (sides.len(), Vec::with_capacity(sides.len() + 1));
        let runs = |from: usize| {
            (1..SHARP_RUN).all(|step| sides[(from + step) % count].1 == sides[from % count].1)
        };
        for (at, &(corner, heading, is_diagonal)) in sides.iter().enumerate() {
            chain.push([corner[0] - STEPS[heading][0], corner[1] - STEPS[heading][1]]);
            let turns = sides[(at + 1) % count].1 != heading;
            if turns && !is_diagonal && runs(at + 1) && runs(at + count + 1 - SHARP_RUN) {
                chain.push(corner);
            }
        }
        // An outermost spot is a corner of any outline, so it is a good one to keep.
        let outermost = (0..chain.len()).min_by_key(|&at| (chain[at][0] + chain[at][1], chain[at]));
        chain.rotate_left(outermost.unwrap_or(0));
        chain.push(chain[0]);
        chain
    }
}

/// The x of every spot of every chain, sorted, for each y.
struct Lattice(Vec<Vec<i32>>);

impl Lattice {
    fn new(chains: &[Vec<Node>], rows: usize) -> Self {
        let mut lines = vec![Vec::new(); 2 * rows + 1];
        chains.iter().flat_map(|chain| &chain[1..]).for_each(|&[x, y]| lines[y as usize].push(x));
        lines.iter_mut().for_each(|line| line.stable_sort());
        Self(lines)
    }

    /// The number of lattice in a box that is given along and beside a line.
    fn count(&self, line: &Line, bounds: Aabb) -> usize {
        let (Line { origin, direction }, half) = (*line, bounds.half());
        let center = origin + bounds.center().turned(direction);
        let height = direction.y.abs() * half.x + direction.x.abs() * half.y;
        let count_on = |y: usize| {
            // Each pair of the box's sides cuts the row down to an interval.
            let (mut from, mut to, rise) = (f64::NEG_INFINITY, f64::INFINITY, y as f64 - center.y);
            for (axis, half) in [(direction, half.x), (direction.left(), half.y)]
                .into_iter()
                .filter(|(axis, _)| axis.x != 0.0)
            {
                let (middle, reach) = (center.x - rise * axis.y / axis.x, half / axis.x.abs());
                (from, to) = (max(from, middle - reach), min(to, middle + reach));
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

/// Reports the shortcuts that replace a chain.
fn simplify(chain: &[Node], error: f64, lattice: &Lattice, shortcut: &mut dyn FnMut(usize, usize)) {
    let point = |at: usize| xy(f64::from(chain[at][0]), f64::from(chain[at][1]));
    let mut parts = vec![(0, chain.len() - 1, 0)];
    while let Some((from, to, depth)) = parts.pop() {
        let line =
            Line { origin: point(from), direction: (point(to) - point(from)).unit_or(Xy::X) };
        let length = line.along(point(to));
        let (mut band, mut worst) = (Aabb::between(Xy::ZERO, xy(length, 0.0)), (0.0, from));
        for at in from + 1..to {
            let seen = (point(at) - line.origin).seen_from(line.direction);
            let miss = xy(max(max(-seen.x, seen.x - length), 0.0), seen.y).length_squared();
            (band, worst) = (band.with(seen), if miss > worst.0 { (miss, at) } else { worst });
        }
        // Both halves of a loop are split once more, so that it keeps an area.
        let is_straight = worst.0 < ON_PIXEL_LINE;
        let fits = || {
            depth > 1
                && worst.0 <= error * error
                && lattice.count(&line, band.grown(CLEARANCE)) <= to - from + 1
        };
        if is_straight || fits() {
            shortcut(from, to);
        } else {
            let at = if to - from > LONG_CHAIN && depth > 32 { from.midpoint(to) } else { worst.1 };
            parts.extend([(at, to, depth + 1), (from, at, depth + 1)]);
        }
    }
}
