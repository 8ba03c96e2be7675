//! A sequence for binary searches and local edits, stored as a list of bounded chunks.
//!
//! With `n` items and chunks of about `B`, a search takes O(log n) and a step O(1). A splice shifts
//! O(B) items. It also shifts the list of chunks when one splits or empties, which happens O(n / B)
//! times in `n` insertions. So `n` edits take O(n log n + nB + (n / B)²), and the last term is
//! negligible up to millions of items. A short list is one chunk, and works as a `Vec` does.

use alloc::{vec, vec::Vec};
use core::ops::Range;

/// A chunk that reaches twice this length splits into chunks of at least this length.
const CHUNK_LEN: usize = 128;

/// Items in the order in which the caller places them, for orders that no key describes.
pub(crate) struct OrderedList<T> {
    /// There is at least one, and only the last may be empty.
    chunks: Vec<Vec<T>>,
}

/// The position of an item, or the end of the list. A splice invalidates all earlier cursors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cursor {
    chunk: usize,
    /// Less than the chunk's length, except at the end of the list.
    offset: usize,
}

impl<T> Default for OrderedList<T> {
    fn default() -> Self {
        Self { chunks: vec![Vec::new()] }
    }
}

impl<T: Copy> FromIterator<T> for OrderedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut list = Self::default();
        let start = Cursor { chunk: 0, offset: 0 };
        list.splice(start..start, items);
        list
    }
}

impl<T: Copy> OrderedList<T> {
    /// The first item that fails a test, given that all those that pass it come first.
    #[inline]
    pub fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> Cursor {
        let leading = &self.chunks[..self.chunks.len() - 1];
        let chunk = leading.partition_point(|items| items.last().is_some_and(&is_before));
        Cursor { chunk, offset: self.chunks[chunk].partition_point(is_before) }
    }

    /// The item at a cursor. `None` at the end.
    #[inline]
    pub fn get(&self, at: Cursor) -> Option<T> {
        self.chunks[at.chunk].get(at.offset).copied()
    }

    /// The item before a cursor. `None` at the start.
    #[inline]
    pub fn before(&self, at: Cursor) -> Option<T> {
        self.get(self.previous(at)?)
    }

    /// The position after an item.
    #[inline]
    pub fn next(&self, Cursor { chunk, offset }: Cursor) -> Cursor {
        if chunk + 1 < self.chunks.len() && offset + 1 == self.chunks[chunk].len() {
            Cursor { chunk: chunk + 1, offset: 0 }
        } else {
            Cursor { chunk, offset: offset + 1 }
        }
    }

    /// The position before a cursor. `None` at the start.
    #[inline]
    pub fn previous(&self, Cursor { chunk, offset }: Cursor) -> Option<Cursor> {
        if offset > 0 {
            return Some(Cursor { chunk, offset: offset - 1 });
        }
        let chunk = chunk.checked_sub(1)?;
        Some(Cursor { chunk, offset: self.chunks[chunk].len() - 1 })
    }

    /// Replaces a range with new items. Returns the position after them.
    #[inline]
    pub fn splice(&mut self, range: Range<Cursor>, items: impl IntoIterator<Item = T>) -> Cursor {
        let Range { mut start, end } = range;
        if start.chunk < end.chunk {
            // The new items go in the range's last chunk, which empties only if it ends the list.
            self.chunks[start.chunk].truncate(start.offset);
            start = Cursor { chunk: start.chunk + usize::from(start.offset > 0), offset: 0 };
            self.chunks.drain(start.chunk..end.chunk);
        }
        let chunk = &mut self.chunks[start.chunk];
        let following = chunk.len() - end.offset;
        chunk.splice(start.offset..end.offset, items);
        let after = Cursor { chunk: start.chunk, offset: chunk.len() - following };
        if chunk.len() < 2 * CHUNK_LEN { after } else { self.split(after) }
    }

    /// Splits the chunk that a cursor is in. Returns the same position among the pieces.
    #[cold]
    fn split(&mut self, Cursor { chunk, offset }: Cursor) -> Cursor {
        let items = &mut self.chunks[chunk];
        let last = items.len() / CHUNK_LEN - 1;
        let pieces: Vec<Vec<T>> =
            (1..=last).rev().map(|piece| items.split_off(piece * CHUNK_LEN)).collect();
        self.chunks.splice(chunk + 1..chunk + 1, pieces.into_iter().rev());
        let piece = last.min(offset / CHUNK_LEN);
        Cursor { chunk: chunk + piece, offset: offset - piece * CHUNK_LEN }
    }

    pub fn into_vec(self) -> Vec<T> {
        let mut chunks = self.chunks.into_iter();
        let mut items: Vec<T> = chunks.next().unwrap_or_default();
        chunks.for_each(|chunk| items.extend(chunk));
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cursor of every item, and then the end.
    fn cursors(list: &OrderedList<u32>) -> Vec<Cursor> {
        let step = |&at: &Cursor| list.get(at).map(|_| list.next(at));
        core::iter::successors(Some(list.partition_point(|_| false)), step).collect()
    }

    #[test]
    fn splices_steps_and_searches_agree_with_a_vec() {
        let mut state = 1_u64;
        let mut draw = |count: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % count
        };
        let mut list = OrderedList::<u32>::default();
        let mut model = Vec::<u32>::new();
        let mut fresh = 0_u32..;
        let mut most_chunks = 0;
        for case in 0..3000 {
            // Long edits span, empty and split several chunks at once.
            let reach = [3, CHUNK_LEN, 5 * CHUNK_LEN][draw(3)];
            let start = [0, model.len(), draw(model.len() + 1), draw(model.len() + 1)][draw(4)];
            let end = model.len().min(start + draw(reach));
            let range = if case % 100 == 99 { 0..model.len() } else { start..end };
            let items: Vec<u32> = fresh.by_ref().take(draw(reach)).collect();

            let old = cursors(&list);
            let after = list.splice(old[range.start]..old[range.end], items.iter().copied());
            model.splice(range.clone(), items.iter().copied());

            let new = cursors(&list);
            assert_eq!(new.len(), model.len() + 1);
            assert_eq!(after, new[range.start + items.len()]);
            for (index, &at) in new.iter().enumerate() {
                assert_eq!(list.get(at), model.get(index).copied());
                assert_eq!(list.previous(at), new[..index].last().copied());
                assert_eq!(list.before(at), model[..index].last().copied());
            }
            for index in [draw(new.len()), model.len()] {
                assert_eq!(list.partition_point(|item| model[..index].contains(item)), new[index]);
            }
            assert!(list.chunks.iter().all(|chunk| chunk.len() < 2 * CHUNK_LEN));
            most_chunks = most_chunks.max(list.chunks.len());
        }
        assert!(most_chunks > 10);
        assert_eq!(list.into_vec(), model);
    }
}
