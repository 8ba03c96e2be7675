//! The tags of a tile map's cells. The boundary has only those that face the open.

use crate::math::Xy;
use crate::ray::Tag;
use alloc::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct TileTags {
    /// The grid's origin, and the size of a cell.
    pub grid: [Xy; 2],
    /// By row and column, each cell whose tag differs from that of the cell before it. A row starts with 0.
    pub changes: BTreeMap<[i32; 2], Tag>,
}

impl TileTags {
    pub fn get(&self, [column, row]: [i32; 2]) -> Tag {
        self.changes
            .range([row, i32::MIN]..=[row, column])
            .next_back()
            .map_or(Tag::default(), |it| *it.1)
    }

    pub fn set(&mut self, [column, row]: [i32; 2], tag: Tag) {
        let next = column.checked_add(1).map(|column| (column, self.get([column, row])));
        for (column, tag) in [(column, tag)].into_iter().chain(next) {
            self.changes.remove(&[row, column]);
            if self.get([column, row]) != tag {
                self.changes.insert([row, column], tag);
            }
        }
    }
}
