//! The tags of a tile map's cells. The boundary has only those that face the open.

use crate::history::Checksum;
use crate::math::Xy;
use crate::ray::Tag;
use alloc::{collections::BTreeMap, sync::Arc};

/// A cell whose tag differs from that of the cell before it: its row and column, and its tag. A row
/// starts with 0.
pub type TagChange = ([i32; 2], Tag);

#[derive(Clone, Debug)]
pub struct TileTags {
    /// The grid's origin, and the size of a cell.
    pub grid: [Xy; 2],
    /// The changes, by row and then by column. Snapshots share the rows that have not been edited.
    rows: BTreeMap<i32, Arc<BTreeMap<i32, Tag>>>,
    /// The sum of their checksums.
    sum: u64,
}

impl TileTags {
    /// The changes must be in order.
    pub fn new(grid: [Xy; 2], changes: &[TagChange]) -> Self {
        let row = |changes: &[TagChange]| {
            (changes[0].0[0], Arc::new(changes.iter().map(|&([_, at], tag)| (at, tag)).collect()))
        };
        let rows = changes.chunk_by(|p, q| p.0[0] == q.0[0]).map(row).collect();
        Self { grid, rows, sum: changes.iter().copied().map(checksum).fold(0, u64::wrapping_add) }
    }

    #[cfg(feature = "serde")]
    pub fn changes(&self) -> impl Iterator<Item = TagChange> {
        (self.rows.iter())
            .flat_map(|(&row, changes)| changes.iter().map(move |(&at, &tag)| ([row, at], tag)))
    }

    pub fn get(&self, [column, row]: [i32; 2]) -> Tag {
        let change = self.rows.get(&row).and_then(|row| row.range(..=column).next_back());
        change.map_or(Tag::default(), |it| *it.1)
    }

    pub fn set(&mut self, [column, row]: [i32; 2], tag: Tag) {
        let next = column.checked_add(1).map(|column| (column, self.get([column, row])));
        let changes = Arc::make_mut(self.rows.entry(row).or_default());
        for (column, tag) in [(column, tag)].into_iter().chain(next) {
            if let Some(old) = changes.remove(&column) {
                self.sum = self.sum.wrapping_sub(checksum(([row, column], old)));
            }
            if changes.range(..column).next_back().map_or(Tag::default(), |it| *it.1) != tag {
                changes.insert(column, tag);
                self.sum = self.sum.wrapping_add(checksum(([row, column], tag)));
            }
        }
    }

    pub fn checksum(&self) -> u64 {
        Checksum::of(self.sum).numbers(self.grid.map(Xy::to_array).as_flattened()).0
    }
}

fn checksum(([row, column], tag): TagChange) -> u64 {
    Checksum::of(tag.0.into()).word(row as u32).word(column as u32).0
}
