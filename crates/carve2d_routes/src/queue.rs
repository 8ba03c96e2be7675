//! A priority queue whose keys are numbers that are not negative.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

/// The least key comes first, and of equal keys the least item.
#[derive(Clone, Debug)]
pub struct Queue<Item>(BinaryHeap<Reverse<(u64, Item)>>);

impl<Item: Ord> Queue<Item> {
    #[inline]
    pub fn push(&mut self, key: f64, item: Item) {
        debug_assert!(key >= 0.0);
        // The bits of such numbers are in their order.
        self.0.push(Reverse((key.abs().to_bits(), item)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(f64, Item)> {
        self.0.pop().map(|Reverse((key, item))| (f64::from_bits(key), item))
    }

    pub fn least_key(&self) -> Option<f64> {
        self.0.peek().map(|Reverse((key, _))| f64::from_bits(*key))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<Item: Ord> Default for Queue<Item> {
    fn default() -> Self {
        Self(BinaryHeap::new())
    }
}
