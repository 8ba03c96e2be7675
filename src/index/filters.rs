//! The layers and masks under each child of a node, so that a search can skip what it would refuse.

use super::node::LEAF;
use super::{ABSENT, Index};
use alloc::vec::Vec;

/// What a body is, and what it meets. For a subtree, each is the union over its bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CollisionFilter {
    pub layers: u32,
    pub mask: u32,
}

impl CollisionFilter {
    pub const DEFAULT: Self = Self { layers: 1, mask: u32::MAX };
    pub const NONE: Self = Self { layers: 0, mask: 0 };

    /// Whether each has a layer of the other in its mask.
    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        self.accepts(other.layers) & other.accepts(self.layers)
    }

    /// A full mask leaves nothing out, not even a body that is on no layer.
    #[inline(always)]
    fn accepts(self, layers: u32) -> bool {
        (self.mask & layers != 0) | (self.mask == u32::MAX)
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self { layers: self.layers | other.layers, mask: self.mask | other.mask }
    }
}

/// Tells which items a search wants.
pub trait Selector {
    /// More bits must never make this false, since it is asked about unions too.
    fn selects(&self, filter: CollisionFilter) -> bool;
}

impl<F: Fn(CollisionFilter) -> bool> Selector for F {
    fn selects(&self, filter: CollisionFilter) -> bool {
        self(filter)
    }
}

/// `None` wants all items. A search may report some that are not wanted.
pub type Wanted<'a> = Option<&'a dyn Selector>;

#[derive(Clone, Debug)]
pub(super) struct Filters {
    /// For each node, the filter of each child.
    of_children: Vec<[CollisionFilter; 8]>,
    of_root: CollisionFilter,
    /// The links, as a node times 8 plus a slot, whose children have changed. `None` if all may have.
    outdated: Option<Vec<u32>>,
}

impl Index {
    /// The index, made to prune by its items' filters. After any edits, call [`Self::update_filters`].
    pub fn with_filters(mut self, filter_of: impl Fn(u32) -> CollisionFilter) -> Self {
        let of_root = CollisionFilter::NONE;
        self.filters = Some(Filters { of_children: Vec::new(), of_root, outdated: None });
        self.update_filters(filter_of);
        self
    }

    /// Notes that an item's filter has changed.
    pub fn outdate_filter_of(&mut self, item: u32) {
        let leaves = self.long.get(&item).map(|long| long.leaves.clone());
        for &leaf in leaves.as_deref().unwrap_or(&[self.leaf_of(item)]) {
            if let Some(link) = self.leaf_links.get(leaf as usize) {
                self.outdate_filter(link.parent);
            }
        }
    }

    #[inline(always)]
    pub(super) fn outdate_filter(&mut self, link: u32) {
        if let Some(Filters { outdated: Some(links), .. }) = &mut self.filters {
            links.push(link);
        }
    }

    pub(super) fn outdate_all_filters(&mut self) {
        if let Some(filters) = &mut self.filters {
            filters.outdated = None;
        }
    }

    /// Works out the filters that edits have outdated.
    #[inline(always)]
    pub fn update_filters(&mut self, filter_of: impl Fn(u32) -> CollisionFilter) {
        if self.filters.as_ref().is_some_and(|filters| !filters.is_current()) {
            self.update_outdated_filters(filter_of);
        }
    }

    #[inline(never)]
    fn update_outdated_filters(&mut self, filter_of: impl Fn(u32) -> CollisionFilter) {
        let Some(mut filters) = self.filters.take() else { return };
        filters.of_children.resize(self.nodes.len(), [CollisionFilter::NONE; 8]);
        let mut links = match filters.outdated.take() {
            Some(links) => links,
            None if self.nodes.is_empty() => Vec::new(),
            None => {
                filters.update_subtree(self, 0, &filter_of);
                filters.of_root = filters.of_node(self, 0);
                Vec::new()
            }
        };
        for link in links.drain(..) {
            filters.update_link(self, link, &filter_of);
        }
        filters.outdated = Some(links);
        self.filters = Some(filters);
    }

    /// Whether the tree may hold a wanted item.
    #[inline(always)]
    pub(super) fn may_hold(&self, wanted: Wanted<'_>) -> bool {
        match (wanted, &self.filters) {
            (Some(selector), Some(filters)) => {
                self.entries > 0 && selector.selects(filters.of_root)
            }
            _ => self.entries > 0,
        }
    }

    /// Those of some slots of a node that may hold a wanted item.
    #[inline(always)]
    pub(super) fn wanted_slots(&self, node: u32, slots: u32, wanted: Wanted<'_>) -> u32 {
        match (wanted, &self.filters) {
            (Some(selector), Some(filters)) => filters.wanted_slots(node, slots, selector),
            _ => slots,
        }
    }
}

impl Filters {
    fn is_current(&self) -> bool {
        self.outdated.as_ref().is_some_and(Vec::is_empty)
    }

    #[inline(never)]
    fn wanted_slots(&self, node: u32, mut slots: u32, selector: &dyn Selector) -> u32 {
        debug_assert!(self.is_current());
        let children = &self.of_children[node as usize];
        let mut wanted = 0;
        while slots != 0 {
            let slot = slots.trailing_zeros();
            wanted |= u32::from(selector.selects(children[slot as usize % 8])) << slot;
            slots &= slots - 1;
        }
        wanted
    }

    #[inline]
    fn of_node(&self, index: &Index, node: u32) -> CollisionFilter {
        let children = index.nodes[node as usize].children;
        let filters = children.into_iter().zip(self.of_children[node as usize]);
        filters
            .map(|(child, filter)| if child == ABSENT { CollisionFilter::NONE } else { filter })
            .fold(CollisionFilter::NONE, CollisionFilter::union)
    }

    #[inline]
    fn of_child(
        &self,
        index: &Index,
        child: u32,
        filter_of: &impl Fn(u32) -> CollisionFilter,
    ) -> CollisionFilter {
        if child == ABSENT {
            return CollisionFilter::NONE;
        }
        if child & LEAF == 0 {
            return self.of_node(index, child);
        }
        let items = index.leaves[(child ^ LEAF) as usize].items;
        // One that is there stands in for a vacant lane, which spares a branch.
        let least = items.into_iter().fold(ABSENT, u32::min);
        let held = items.into_iter().map(|item| if item == ABSENT { least } else { item });
        held.map(filter_of).fold(CollisionFilter::NONE, CollisionFilter::union)
    }

    fn update_subtree(
        &mut self,
        index: &Index,
        node: u32,
        filter_of: &impl Fn(u32) -> CollisionFilter,
    ) {
        for (slot, child) in index.nodes[node as usize].children.into_iter().enumerate() {
            if child & LEAF == 0 {
                self.update_subtree(index, child, filter_of);
            }
            self.of_children[node as usize][slot] = self.of_child(index, child, filter_of);
        }
    }

    /// Updates one child's filter, and those above it for as long as they change.
    fn update_link(
        &mut self,
        index: &Index,
        mut link: u32,
        filter_of: &impl Fn(u32) -> CollisionFilter,
    ) {
        let mut is_first = true;
        // A node that has been freed since, or moved, has no parent.
        while let Some(above) = index.node_links.get(link as usize / 8)
            && (above.parent != ABSENT || link < 8)
        {
            let child = index.nodes[link as usize / 8].children[link as usize % 8];
            let filter = self.of_child(index, child, filter_of);
            let stored = &mut self.of_children[link as usize / 8][link as usize % 8];
            // The first may equal what an earlier child of that slot left.
            if core::mem::replace(stored, filter) == filter && !is_first {
                return;
            }
            if link < 8 {
                self.of_root = self.of_node(index, 0);
            }
            is_first = false;
            link = above.parent;
        }
    }
}
