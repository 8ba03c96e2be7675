//! The layers and masks under each child of a node, so that a search can skip what it would refuse.

use super::node::{LEAF, Leaf, Node};
use super::{ABSENT, Index, NodeLink};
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
    /// Whether the whole tree was rebuilt. If not, `outdated` lists the changed links (node times 8 plus
    /// slot), each with the item added below it, or [`ABSENT`] for any other change.
    are_all_outdated: bool,
    outdated: Vec<(u32, u32)>,
}

/// What the filters are worked out from.
struct FilterSource<'a, F> {
    nodes: &'a [Node],
    node_links: &'a [NodeLink],
    leaves: &'a [Leaf],
    filter_of: F,
}

impl Index {
    /// The index, made to prune by its items' filters. After any edits, call [`Self::update_filters`].
    pub fn with_filters(mut self, filter_of: impl Fn(u32) -> CollisionFilter) -> Self {
        self.filters = Some(Filters {
            of_children: Vec::new(),
            of_root: CollisionFilter::NONE,
            are_all_outdated: true,
            outdated: Vec::new(),
        });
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
        self.widen_filter(link, ABSENT);
    }

    #[inline(always)]
    pub(super) fn widen_filter(&mut self, link: u32, item: u32) {
        if let Some(filters) = &mut self.filters
            && !filters.are_all_outdated
        {
            filters.outdated.push((link, item));
        }
    }

    pub(super) fn outdate_all_filters(&mut self) {
        if let Some(filters) = &mut self.filters {
            filters.are_all_outdated = true;
            filters.outdated.clear();
        }
    }

    /// Works out the filters that edits have outdated.
    #[inline(always)]
    pub fn update_filters(&mut self, filter_of: impl Fn(u32) -> CollisionFilter) {
        let Self { nodes, node_links, leaves, filters, .. } = self;
        if let Some(filters) = filters.as_mut().filter(|filters| !filters.is_current()) {
            filters.update(&FilterSource { nodes, node_links, leaves, filter_of });
        }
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

    /// The subset of the mask `slots` whose children may hold a wanted item.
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
        !self.are_all_outdated && self.outdated.is_empty()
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
    fn of_node(&self, nodes: &[Node], node: u32) -> CollisionFilter {
        let children = nodes[node as usize].children;
        let filters = children.into_iter().zip(self.of_children[node as usize]);
        filters
            .map(|(child, filter)| if child == ABSENT { CollisionFilter::NONE } else { filter })
            .fold(CollisionFilter::NONE, CollisionFilter::union)
    }

    #[inline]
    fn of_child(
        &self,
        tree: &FilterSource<'_, impl Fn(u32) -> CollisionFilter>,
        child: u32,
    ) -> CollisionFilter {
        if child == ABSENT {
            return CollisionFilter::NONE;
        }
        if child & LEAF == 0 {
            return self.of_node(tree.nodes, child);
        }
        let items = tree.leaves[(child ^ LEAF) as usize].items;
        // An occupied lane's item stands in for a vacant lane, which saves a branch.
        let least = items.into_iter().fold(ABSENT, u32::min);
        let held = items.into_iter().map(|item| if item == ABSENT { least } else { item });
        held.map(&tree.filter_of).fold(CollisionFilter::NONE, CollisionFilter::union)
    }

    #[inline(never)]
    fn update(&mut self, tree: &FilterSource<'_, impl Fn(u32) -> CollisionFilter>) {
        self.of_children.resize(tree.nodes.len(), [CollisionFilter::NONE; 8]);
        if core::mem::take(&mut self.are_all_outdated) && !tree.nodes.is_empty() {
            self.update_subtree(tree, 0);
            self.of_root = self.of_node(tree.nodes, 0);
        }
        for at in 0..self.outdated.len() {
            let (link, item) = self.outdated[at];
            self.update_link(tree, link, item);
        }
        self.outdated.clear();
    }

    fn update_subtree(
        &mut self,
        tree: &FilterSource<'_, impl Fn(u32) -> CollisionFilter>,
        node: u32,
    ) {
        for (slot, child) in tree.nodes[node as usize].children.into_iter().enumerate() {
            if child & LEAF == 0 {
                self.update_subtree(tree, child);
            }
            self.of_children[node as usize][slot] = self.of_child(tree, child);
        }
    }

    /// Updates one child's filter, and those above it for as long as they change.
    fn update_link(
        &mut self,
        tree: &FilterSource<'_, impl Fn(u32) -> CollisionFilter>,
        mut link: u32,
        added: u32,
    ) {
        // A new child's filter may equal the slot's stale one, so the first level never stops early.
        let mut may_be_new = added == ABSENT;
        // A node that has been freed since, or moved, has no parent.
        while let Some(above) = tree.node_links.get(link as usize / 8)
            && (above.parent != ABSENT || link < 8)
        {
            let before = self.of_children[link as usize / 8][link as usize % 8];
            let filter = match added {
                ABSENT => {
                    self.of_child(tree, tree.nodes[link as usize / 8].children[link as usize % 8])
                }
                item => before.union((tree.filter_of)(item)),
            };
            if filter == before && !may_be_new {
                return;
            }
            self.of_children[link as usize / 8][link as usize % 8] = filter;
            if link < 8 {
                self.of_root = self.of_node(tree.nodes, 0);
            }
            may_be_new = false;
            link = above.parent;
        }
    }
}
