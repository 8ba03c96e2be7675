//! A binary heap that needs no allocation while it is small.
//!
//! With `BinaryHeap`, a move that settles in a corner would allocate, which `tests/rules/allocation.rs` forbids.

use smallvec::SmallVec;

/// Gives the least item first.
pub(crate) struct Heap<T>(SmallVec<[T; 64]>);

impl<T> Default for Heap<T> {
    fn default() -> Self {
        Self(SmallVec::new())
    }
}

impl<T: PartialOrd> Heap<T> {
    pub fn push(&mut self, item: T) {
        let mut at = self.0.len();
        self.0.push(item);
        let items = &mut self.0[..];
        while at > 0 && items[at] < items[(at - 1) / 2] {
            items.swap(at, (at - 1) / 2);
            at = (at - 1) / 2;
        }
    }

    /// Takes the least item if it passes a test.
    #[inline(always)]
    pub fn pop_if(&mut self, passes: impl FnOnce(&T) -> bool) -> Option<T> {
        if passes(self.0.first()?) { self.pop() } else { None }
    }

    pub fn pop(&mut self) -> Option<T> {
        if self.0.is_empty() {
            return None;
        }
        let least = self.0.swap_remove(0);
        let items = &mut self.0[..];
        let mut at = 0;
        loop {
            let children = (2 * at + 1..items.len()).take(2);
            let next = children
                .fold(at, |best, child| if items[child] < items[best] { child } else { best });
            if next == at {
                return Some(least);
            }
            items.swap(at, next);
            at = next;
        }
    }
}
