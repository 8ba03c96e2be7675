//! Assigning an area's edges and borders to its islands.

use super::half_edges;
use crate::boundary::loops::Rings;
use crate::boundary::{ClipShape, Outline, is_closed};
use crate::edge::{Curve, LabeledCurve};
use crate::math::{Line, StableSort, Xy};
use alloc::{vec, vec::Vec};

impl Outline {
    /// The edges and borders of each island, given each edge's island. The lists are empty for an area of one
    /// material.
    pub(in crate::boundary) fn labeled_islands(
        &self,
        islands: &[Rings],
        island_of: &[usize],
    ) -> Vec<Vec<LabeledCurve>> {
        let mut lists = vec![Vec::new(); islands.len()];
        let Some(borders) = self.borders() else { return lists };
        for (at, &island) in (0..).zip(island_of) {
            if let Some(list) = lists.get_mut(island) {
                list.push(self.edge(at));
            }
        }
        let endless = islands.iter().position(|island| island.at_infinity);
        for (at, border) in (0..).zip(borders.curves()) {
            let line = Line { origin: border.midpoint(), direction: Xy::ASKEW };
            let exit = || self.first_exit(line, |_| true).map(|(_, edge)| island_of[edge]);
            let island = if islands.len() == 1 { Some(0) } else { exit().or(endless) };
            if let Some(list) = island.and_then(|island| lists.get_mut(island)) {
                list.push(borders.border(at));
            }
        }
        for (list, island) in lists.iter_mut().zip(islands) {
            list.stable_sort_by(|p, q| p.curve.order(&q.curve));
            // In a sliver, a border's middle may be just outside its island.
            if islands.len() > 1 && !half_edges(list).chunk_by(|p, q| p.tag == q.tag).all(is_closed)
            {
                let edges: Vec<Curve> =
                    island.outer.iter().chain(&island.holes).flatten().copied().collect();
                *list = self.labeled_excerpt(ClipShape::new(
                    &edges,
                    island.at_infinity,
                    self.magnitude,
                ));
            }
        }
        lists
    }
}
