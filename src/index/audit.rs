//! The index's check of its own links.

use super::node::{Aabb32, LEAF};
use super::{ABSENT, ENDLESS, Index, LONG};

/// What a walk of the whole tree has met.
#[derive(Default)]
struct Totals {
    nodes: usize,
    leaves: usize,
    entries: usize,
}

impl Index {
    pub fn has_item(&self, item: u32) -> bool {
        self.location(item) != ABSENT
    }

    /// Panics unless the tree, its links, its free lists and the items' locations all agree.
    pub fn audit(&self) {
        let mut counts = Totals::default();
        if !self.nodes.is_empty() {
            self.audit_node(0, ABSENT, &mut counts);
        }
        assert_eq!(counts.entries, self.entries, "entries are miscounted");
        assert_eq!(counts.nodes + self.free_nodes.len(), self.nodes.len(), "a node is lost");
        assert_eq!(counts.leaves + self.free_leaves.len(), self.leaves.len(), "a leaf is lost");
        for (item, &location) in (0..).zip(&self.locations) {
            let is_in_leaf = |&leaf: &u32| self.leaves[leaf as usize].items.contains(&item);
            let is_there = match location {
                ABSENT => true,
                ENDLESS => self.endless.contains(&item),
                LONG => self.long[&item].leaves.iter().all(is_in_leaf),
                _ => self.leaves[location as usize / 4].items[location as usize % 4] == item,
            };
            assert!(is_there, "item {item} is not at its location");
        }
    }

    /// Returns the box round its children's boxes.
    fn audit_node(&self, node: u32, link: u32, counts: &mut Totals) -> Aabb32 {
        assert_eq!(self.node_links[node as usize].parent, link, "node {node} has a wrong parent");
        counts.nodes += 1;
        let stored = &self.nodes[node as usize];
        for (slot, &child) in stored.children.iter().enumerate() {
            let link = 8 * node + slot as u32;
            let below = match child {
                ABSENT => continue,
                _ if child & LEAF != 0 => self.audit_leaf(child ^ LEAF, link, counts),
                _ => self.audit_node(child, link, counts),
            };
            let extent = stored.extent(slot);
            assert_eq!(extent.union(below), extent, "a child of node {node} is outside its box");
        }
        stored.total_extent()
    }

    /// Returns the box round its entries.
    fn audit_leaf(&self, leaf: u32, link: u32, counts: &mut Totals) -> Aabb32 {
        assert_eq!(self.leaf_links[leaf as usize].parent, link, "leaf {leaf} has a wrong parent");
        let stored = &self.leaves[leaf as usize];
        counts.leaves += 1;
        counts.entries += stored.len();
        for (_, item) in stored.entries() {
            let is_expected = match self.location(item) {
                LONG => self.long[&item].leaves.contains(&leaf),
                location => location / 4 == leaf,
            };
            assert!(is_expected, "item {item} has a stray entry");
        }
        stored.extent()
    }
}
