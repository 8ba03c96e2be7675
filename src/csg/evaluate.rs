//! Merging the spans of the pieces that a line meets. The others are never looked at.

use super::program::{Branch, Node, Program};
use crate::math::float::min;
use crate::trace::{Interval, Intervals, Pieces};
use core::ops::Range;
use smallvec::SmallVec;

impl Program {
    /// Applies the case tables. `met_pieces` lists, in order, the pieces that are solid anywhere on the line,
    /// each with the range of its intervals in `lists`. On return, `lists` holds the whole shape's intervals.
    /// Returns the least distance between two ends that were compared.
    ///
    /// Each piece's list is merged upward, and waits on a stack just below its common ancestor with the next
    /// piece.
    #[inline]
    pub(super) fn evaluate(&self, met_pieces: &Pieces, lists: &mut Intervals) -> f64 {
        // Each waiting list's node, its range, and the length of `lists` that it and the earlier ones need.
        let mut waiting = SmallVec::<[(u32, Range<usize>, usize); 32]>::new();
        let mut list = 0..0;
        let mut closest = f64::INFINITY;
        let scratch = lists.len();
        for (at, (piece, own)) in met_pieces.iter().enumerate() {
            let next = met_pieces.get(at + 1).map_or(u32::MAX, |next| next.0);
            let mut node = self.pieces[*piece as usize].1;
            list = own.clone();
            let mut up = self.nodes[node as usize].parent;
            while let Some(&Node {
                branch: Branch::Pair(operator, left, right), parent, end, ..
            }) = self.nodes.get(up as usize)
            {
                if next < end {
                    break;
                }
                let sibling = left + right - node;
                let is_waiting = waiting.last().is_some_and(|(waiting, ..)| *waiting == sibling);
                let other = if is_waiting { waiting.pop().map(|(_, list, _)| list) } else { None };
                let is_solid = self.nodes[sibling as usize].is_solid;
                let result = |own| {
                    if node == left {
                        operator.apply(own, is_solid)
                    } else {
                        operator.apply(is_solid, own)
                    }
                };
                // Skip the merge if the line misses the sibling and the operator then leaves this list as it is.
                if other.is_some() || result(false) || !result(true) {
                    let other = other.unwrap_or_else(|| {
                        if is_solid {
                            lists.push(Interval::ALL);
                        }
                        lists.len() - usize::from(is_solid)..lists.len()
                    });
                    let (a, b) = if node == left { (list, other) } else { (other, list) };
                    let start = lists.len();
                    closest = min(operator.merge(lists, a, b), closest);
                    list = start..lists.len();
                    // Spent lists are cleared away once they take up much room.
                    let floor = waiting.last().map_or(scratch, |last| last.2);
                    if start - floor > list.len() + 16 {
                        lists.drain(floor..start);
                        list = floor..lists.len();
                    }
                }
                node = up;
                up = parent;
            }
            waiting.push((
                node,
                list.clone(),
                waiting.last().map_or(scratch, |last| last.2).max(list.end),
            ));
        }
        lists.copy_within(list.clone(), 0);
        lists.truncate(list.len());
        if met_pieces.is_empty() && self.nodes.last().is_some_and(|root| root.is_solid) {
            lists.push(Interval::ALL);
        }
        closest
    }
}
