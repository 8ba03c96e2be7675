//! The lines between the pixels of a picture that differ.
//!
//! A *chain* separates the same two kinds of pixel all along. It runs through the midpoints of their shared
//! sides, from one corner at which three kinds meet to the next, or else round a loop.

use crate::edge::Material;
use alloc::{vec, vec::Vec};

/// A corner between two straight runs of this many pixels is taken as deliberate, and is kept sharp.
const SHARP_RUN: usize = 3;

/// A place in half pixels.
pub(super) type Node = [i32; 2];

const STEPS: [Node; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/// A pixel's kind. `None` is the outside of a picture whose rectangular border must be traced exactly. Where
/// two kinds meet diagonally at a corner, the greater kind is connected.
pub(super) type Pixel = Option<Material>;

pub(super) struct Chain {
    /// In a loop, the last node repeats the first.
    pub nodes: Vec<Node>,
    /// The kinds of pixel on the left and the right. The left is the greater.
    pub sides: [Pixel; 2],
    pub is_loop: bool,
}

pub(super) struct Picture<'a> {
    pub size: [usize; 2],
    /// The material of a pixel, by its row-major index.
    pub material: &'a dyn Fn(usize) -> Material,
    pub outside: Pixel,
}

/// A side of a pixel: the corner that it leads to, its heading, and whether two kinds meet crosswise there.
type PixelSide = (Node, usize, bool);

impl Picture<'_> {
    pub fn chains(&self) -> Vec<Chain> {
        let [columns, rows] = self.size;
        // Whether a chain has gone along the lower side of each pixel, toward +x.
        let mut is_done = vec![false; columns * rows];
        let mut chains = Vec::new();
        let mut loop_starts = Vec::new();
        for y in 0..=rows {
            // The pixels to the left and right of the way along a row of corners.
            let mut ahead = [self.outside; 2];
            for x in 0..=columns {
                let behind = ahead;
                ahead = [self.pixel(x, y), self.pixel(x, y.wrapping_sub(1))];
                let [ahead_left, ahead_right] = ahead;
                if behind == ahead && ahead_left == ahead_right {
                    continue;
                }
                let corner = [2 * x as i32, 2 * y as i32];
                if is_junction(ahead, behind) {
                    self.trace_from_junction(corner, &mut is_done, &mut chains);
                } else if ahead_left > ahead_right {
                    loop_starts.push(corner);
                }
            }
        }
        for corner in loop_starts {
            if !is_done[self.number(corner)] {
                chains.push(self.trace(corner, 0, &mut is_done));
            }
        }
        chains
    }

    #[inline(always)]
    fn pixel(&self, x: usize, y: usize) -> Pixel {
        let [columns, rows] = self.size;
        if x < columns && y < rows { Some((self.material)(y * columns + x)) } else { self.outside }
    }

    /// The row-major index of the pixel whose smallest corner is at a node.
    fn number(&self, [x, y]: Node) -> usize {
        (y >> 1) as usize * self.size[0] + (x >> 1) as usize
    }

    /// The pixels on the left and the right of the side that leaves a corner.
    #[inline]
    fn ahead(&self, corner: Node, heading: usize) -> [Pixel; 2] {
        let [dx, dy] = STEPS[heading];
        [1, -1].map(|side| {
            let center = [corner[0] + dx - side * dy, corner[1] + dy + side * dx];
            self.pixel((center[0] >> 1) as usize, (center[1] >> 1) as usize)
        })
    }

    /// Adds the chains that leave a corner at which three kinds meet.
    fn trace_from_junction(&self, corner: Node, is_done: &mut [bool], chains: &mut Vec<Chain>) {
        for heading in 0..4 {
            let [left, right] = self.ahead(corner, heading);
            if left > right {
                chains.push(self.trace(corner, heading, is_done));
            }
        }
    }

    fn trace(&self, start: Node, first_heading: usize, is_done: &mut [bool]) -> Chain {
        let sides @ [left, right] = self.ahead(start, first_heading);
        let mut steps = Vec::<PixelSide>::new();
        let mut corner = start;
        let mut heading = first_heading;
        let is_loop = loop {
            if heading == 0 {
                is_done[self.number(corner)] = true;
            }
            let [dx, dy] = STEPS[heading];
            corner = [corner[0] + 2 * dx, corner[1] + 2 * dy];
            let ahead = self.ahead(corner, heading);
            steps.push((corner, heading, ahead == [right, left]));
            if !ahead.iter().all(|pixel| sides.contains(pixel)) {
                break false;
            }
            heading =
                (heading + if ahead[1] == left { 3 } else { usize::from(ahead[0] != left) }) % 4;
            if (corner, heading) == (start, first_heading) {
                break true;
            }
        };
        let mut nodes = nodes(&steps, is_loop, right.is_none());
        if is_loop {
            // An outermost node is a corner of any outline, so it is a good one to keep.
            let outermost =
                (0..nodes.len()).min_by_key(|&at| (nodes[at][0] + nodes[at][1], nodes[at]));
            nodes.rotate_left(outermost.unwrap_or(0));
            nodes.push(nodes[0]);
        } else {
            nodes.insert(0, start);
            nodes.push(corner);
        }
        Chain { nodes, sides, is_loop }
    }
}

/// Whether the four pixels round a corner are of three kinds or more.
fn is_junction(ahead: [Pixel; 2], behind: [Pixel; 2]) -> bool {
    let mut others = ahead.into_iter().chain(behind).filter(|&kind| kind != ahead[0]);
    let second = others.next();
    others.any(|kind| Some(kind) != second)
}

/// The midpoint of each step, and the sharp corners between steps. On the picture's border (`is_frame`),
/// every corner is sharp.
fn nodes(steps: &[PixelSide], is_loop: bool, is_frame: bool) -> Vec<Node> {
    let count = steps.len() as isize;
    let heading = |at: isize| {
        (is_loop || (0..count).contains(&at)).then(|| steps[at.rem_euclid(count) as usize].1)
    };
    let is_run =
        |from: isize| (1..SHARP_RUN as isize).all(|step| heading(from + step) == heading(from));
    let mut nodes = Vec::with_capacity(steps.len() + 2);
    for (at, &(corner, way, is_crosswise)) in (0..).zip(steps) {
        nodes.push([corner[0] - STEPS[way][0], corner[1] - STEPS[way][1]]);
        let turns = heading(at + 1).is_some_and(|next| next != way);
        if turns
            && (is_frame || !is_crosswise && is_run(at + 1) && is_run(at + 1 - SHARP_RUN as isize))
        {
            nodes.push(corner);
        }
    }
    nodes
}
