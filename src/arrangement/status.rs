//! The edges that the sweep line cuts, from the bottom up.
//!
//! It is a linked list, with a treap over it for finding the place of a point. No edge is ever looked
//! for by comparing, so an order that rounding has made odd cannot lose one.

use super::NONE;
use alloc::vec::Vec;

/// The two ways along the list, and the two children in the tree.
pub(super) const BELOW: usize = 0;
pub(super) const ABOVE: usize = 1;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub edge: u32,
    pub next: [u32; 2],
    children: [u32; 2],
    parent: u32,
}

pub(super) struct Status {
    pub nodes: Vec<Node>,
    root: u32,
    /// The head of the free list, which is linked through `parent`.
    free: u32,
}

impl Status {
    pub fn new() -> Self {
        Self { nodes: Vec::with_capacity(16), root: NONE, free: NONE }
    }

    /// The nodes just below and above a point. `is_above` tells whether the point is above an edge.
    #[inline]
    pub fn find(&self, is_above: impl Fn(u32) -> bool) -> [u32; 2] {
        let mut at = self.root;
        let mut around = [NONE; 2];
        while let Some(node) = self.nodes.get(at as usize) {
            let way = usize::from(is_above(node.edge));
            (around[1 - way], at) = (at, node.children[way]);
        }
        around
    }

    /// Adds a node between two neighbours.
    pub fn insert(&mut self, next: [u32; 2]) -> u32 {
        // Of two neighbours, just one has no child on the side of the other.
        let has_room =
            self.nodes.get(next[BELOW] as usize).is_some_and(|node| node.children[ABOVE] == NONE);
        let (parent, side) = if has_room { (next[BELOW], ABOVE) } else { (next[ABOVE], BELOW) };
        let node = Node { edge: NONE, next, children: [NONE; 2], parent };
        let at = self.free.min(self.nodes.len() as u32);
        match self.nodes.get_mut(at as usize) {
            Some(free) => self.free = core::mem::replace(free, node).parent,
            None => self.nodes.push(node),
        }
        self.link(next, [at; 2]);
        self.adopt(parent, side, at);
        while let parent = self.nodes[at as usize].parent
            && parent != NONE
            && priority(at) < priority(parent)
        {
            self.lift(at);
        }
        at
    }

    pub fn remove(&mut self, at: u32) {
        while let [low, high] = self.nodes[at as usize].children
            && low.max(high) != NONE
        {
            self.lift(if priority(low) < priority(high) { low } else { high });
        }
        let Node { next, children, parent, .. } = self.nodes[at as usize];
        self.adopt(parent, self.side_of(at), children[0].min(children[1]));
        self.link(next, [next[ABOVE], next[BELOW]]);
        (self.nodes[at as usize].parent, self.free) = (self.free, at);
    }

    /// Makes the node below point up to one node, and the node above point down to another.
    fn link(&mut self, around: [u32; 2], to: [u32; 2]) {
        for way in [BELOW, ABOVE] {
            if let Some(node) = self.nodes.get_mut(around[way] as usize) {
                node.next[1 - way] = to[way];
            }
        }
    }

    fn side_of(&self, at: u32) -> usize {
        usize::from(
            self.nodes
                .get(self.nodes[at as usize].parent as usize)
                .is_some_and(|node| node.children[ABOVE] == at),
        )
    }

    fn adopt(&mut self, parent: u32, side: usize, child: u32) {
        *self
            .nodes
            .get_mut(parent as usize)
            .map_or(&mut self.root, |node| &mut node.children[side]) = child;
        if let Some(child) = self.nodes.get_mut(child as usize) {
            child.parent = parent;
        }
    }

    /// Rotates a node into its parent's place.
    fn lift(&mut self, at: u32) {
        let Node { parent, children, .. } = self.nodes[at as usize];
        let side = self.side_of(at);
        self.adopt(self.nodes[parent as usize].parent, self.side_of(parent), at);
        self.adopt(parent, side, children[1 - side]);
        self.adopt(at, 1 - side, parent);
    }
}

/// A hash that stands in for a random number.
#[inline(always)]
fn priority(node: u32) -> u32 {
    let mixed = node.wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b)
}
