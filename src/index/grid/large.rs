//! The entries that would be in too many cells. Every search of the grid reads all of them.

use super::MAX_CHAIN;
use crate::index::ABSENT;
use crate::index::node::Leaf;
use crate::index::proxy::LeafEntry;
use crate::index::search::Search;
use crate::index::walk::Visitor;
use alloc::vec::Vec;

/// Overflow is permanent: the list is then no longer kept up to date.
#[derive(Clone, Debug, Default)]
pub(super) struct LargeEntries {
    leaves: Vec<Leaf>,
}

impl LargeEntries {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    #[inline(always)]
    pub fn has_overflowed(&self) -> bool {
        self.leaves.len() > MAX_CHAIN
    }

    pub fn contains(&self, entry: &LeafEntry, item: u32) -> bool {
        self.leaves.iter().flat_map(Leaf::entries).any(|held| held == (*entry, item))
    }

    /// A leaf that holds an item, and its lane there.
    fn find(&mut self, item: u32) -> Option<(&mut Leaf, usize)> {
        self.leaves.iter_mut().find_map(|leaf| {
            let lane = leaf.items.iter().position(|&held| held == item)?;
            Some((leaf, lane))
        })
    }

    pub fn add(&mut self, entry: &LeafEntry, item: u32) {
        if let Some((leaf, lane)) = self.find(ABSENT) {
            leaf.set(lane, entry, item);
        } else if !self.has_overflowed() {
            self.leaves.push(Leaf::new([(*entry, item)]));
        }
    }

    pub fn remove(&mut self, item: u32) {
        if let Some((leaf, lane)) = self.find(item) {
            leaf.clear(lane);
        }
        if !self.has_overflowed() {
            self.leaves.retain(|leaf| leaf.len() > 0);
        }
    }

    pub fn renumber(&mut self, from: u32, to: u32) {
        if let Some((leaf, lane)) = self.find(from) {
            leaf.items[lane] = to;
        }
    }

    /// The visitor is passed by value, so that the caller's can stay in registers.
    #[inline(never)]
    pub fn search<F: FnMut(u32) -> f64>(
        &self,
        search: &impl Search,
        mut visitor: Visitor<F>,
    ) -> Visitor<F> {
        for leaf in &self.leaves {
            if !visitor.has_ended() {
                visitor.visit_leaf(search, leaf);
            }
        }
        visitor
    }
}
