//! The outline of a tile map's full cells, traced row by row.

use crate::edge::Curve;
use crate::math::{Xy, xy};
use crate::ray::Tag;
use alloc::{vec, vec::Vec};

/// The sides of full cells that face the open, with each straight run as one edge.
pub(super) struct Runs {
    pub curves: Vec<Curve>,
    last_row: Vec<Option<Tag>>,
    /// The run that is open on each line between columns.
    upright: Vec<Run>,
}

#[derive(Clone, Copy, Default)]
struct Run {
    start: usize,
    /// The tag, and whether the solid is on the side with the higher number.
    side: Option<(Tag, bool)>,
}

impl Run {
    /// Goes on to the side between two cells at `at`. Returns the run that this ends, if any.
    fn step(
        &mut self,
        at: usize,
        low: Option<Tag>,
        high: Option<Tag>,
    ) -> Option<(usize, Tag, bool)> {
        let side = low.xor(high).map(|tag| (tag, high.is_some()));
        if side == self.side {
            return None;
        }
        let ended = core::mem::replace(self, Self { start: at, side });
        ended.side.map(|(tag, is_high)| (ended.start, tag, is_high))
    }
}

impl Runs {
    pub fn new(columns: usize) -> Self {
        Self {
            curves: Vec::new(),
            last_row: vec![None; columns],
            upright: vec![Run::default(); columns + 1],
        }
    }

    pub fn add_row(
        &mut self,
        row: usize,
        cells: &[Option<Tag>],
        corner: &dyn Fn(usize, usize) -> Xy,
    ) {
        let at = |cells: &[Option<Tag>], column: usize| cells.get(column).copied().flatten();
        let mut level = Run::default();
        for column in 0..=cells.len() {
            let here = at(cells, column);
            if let Some((start, tag, is_high)) =
                level.step(column, at(&self.last_row, column), here)
            {
                let curve =
                    Curve::facing(corner(start, row), corner(column, row), xy(0.0, -1.0), tag);
                self.curves.push(if is_high { curve } else { curve.reversed() });
            }
            if let Some((start, tag, is_high)) =
                self.upright[column].step(row, at(cells, column.wrapping_sub(1)), here)
            {
                let curve =
                    Curve::facing(corner(column, row), corner(column, start), xy(-1.0, 0.0), tag);
                self.curves.push(if is_high { curve } else { curve.reversed() });
            }
        }
        self.last_row.copy_from_slice(cells);
    }
}
