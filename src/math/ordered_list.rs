//! The status of a sweep line: the edges that it cuts, from the bottom up.
//!
//! It is a linked list, with a treap over it for finding the place of a point (Seidel and Aragon, 1996). No item
//! is ever looked for by comparing, so an order that rounding has made odd cannot lose one.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// The two ways along the list, and the two children in the tree.
pub(crate) const BELOW: usize = 0;
pub(crate) const ABOVE: usize = 1;

/// No node: what lies past either end of the list.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node<T> {
    item: T,
    next: [u32; 2],
    children: [u32; 2],
    parent: u32,
}

/// Items in the order in which the caller places them. A node keeps its number until it is removed.
pub(crate) struct OrderedList<T> {
    nodes: Vec<Node<T>>,
    root: u32,
    /// The head of the free list, which is linked through `parent`.
    free: u32,
}

impl<T: Copy> OrderedList<T> {
    pub fn new() -> Self {
        Self { nodes: Vec::with_capacity(16), root: NONE, free: NONE }
    }

    /// The item of a node, unless that is [`NONE`].
    #[inline(always)]
    pub fn get(&self, node: u32) -> Option<T> {
        self.nodes.get(node as usize).map(|node| node.item)
    }

    /// The node next to one, [`BELOW`] or [`ABOVE`] it.
    #[inline(always)]
    pub fn next(&self, node: u32, way: usize) -> u32 {
        self.nodes[node as usize].next[way]
    }

    /// The node above one, or the lowest if that is [`NONE`].
    #[inline(always)]
    pub fn above(&self, node: u32) -> u32 {
        if node == NONE { self.find(|_| false)[ABOVE] } else { self.next(node, ABOVE) }
    }

    /// The items from the bottom up.
    pub fn iter(&self) -> impl Iterator<Item = T> {
        let mut node = self.above(NONE);
        core::iter::from_fn(move || {
            let item = self.get(node)?;
            node = self.next(node, ABOVE);
            Some(item)
        })
    }

    /// The nodes just below and above a place. `is_above` tells whether the place is above an item.
    #[inline]
    pub fn find(&self, is_above: impl Fn(T) -> bool) -> [u32; 2] {
        let mut at = self.root;
        let mut around = [NONE; 2];
        while let Some(node) = self.nodes.get(at as usize) {
            let way = usize::from(is_above(node.item));
            around[1 - way] = at;
            at = node.children[way];
        }
        around
    }

    /// Replaces all that lies between two nodes. The old nodes are used again, which spares the tree.
    #[inline]
    pub fn splice(&mut self, around: [u32; 2], items: impl IntoIterator<Item = T>) {
        let mut last = around[BELOW];
        let mut old = self.above(last);
        for item in items {
            if old == around[ABOVE] {
                last = self.insert([last, old], item);
            } else {
                self[old] = item;
                last = old;
                old = self.next(old, ABOVE);
            }
        }
        while old != around[ABOVE] {
            let next = self.next(old, ABOVE);
            self.remove(old);
            old = next;
        }
    }

    /// Adds a node between two neighbours.
    pub fn insert(&mut self, next: [u32; 2], item: T) -> u32 {
        // Of two neighbours, just one has no child on the side of the other.
        let below = self.nodes.get(next[BELOW] as usize);
        let has_room = below.is_some_and(|node| node.children[ABOVE] == NONE);
        let (parent, side) = if has_room { (next[BELOW], ABOVE) } else { (next[ABOVE], BELOW) };
        let node = Node { item, next, children: [NONE; 2], parent };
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
        self.adopt(parent, self.side_of(at), children[BELOW].min(children[ABOVE]));
        self.link(next, [next[ABOVE], next[BELOW]]);
        self.nodes[at as usize].parent = self.free;
        self.free = at;
    }

    /// Makes the node below point up to one node, and the node above point down to another.
    fn link(&mut self, around: [u32; 2], to: [u32; 2]) {
        for way in [BELOW, ABOVE] {
            if let Some(node) = self.nodes.get_mut(around[way] as usize) {
                node.next[1 - way] = to[way];
            }
        }
    }

    /// Which child of its parent a node is.
    fn side_of(&self, at: u32) -> usize {
        let parent = self.nodes.get(self.nodes[at as usize].parent as usize);
        usize::from(parent.is_some_and(|parent| parent.children[ABOVE] == at))
    }

    fn adopt(&mut self, parent: u32, side: usize, child: u32) {
        match self.nodes.get_mut(parent as usize) {
            Some(parent) => parent.children[side] = child,
            None => self.root = child,
        }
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

impl<T> Index<u32> for OrderedList<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, node: u32) -> &T {
        &self.nodes[node as usize].item
    }
}

impl<T> IndexMut<u32> for OrderedList<T> {
    #[inline(always)]
    fn index_mut(&mut self, node: u32) -> &mut T {
        &mut self.nodes[node as usize].item
    }
}

/// A hash that stands in for a random number.
#[inline(always)]
fn priority(node: u32) -> u32 {
    let mixed = node.wrapping_mul(0x9e37_79b9);
    (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splices_steps_and_searches_agree_with_a_vec() {
        let mut state = 1_u64;
        let mut draw = |count: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % count
        };
        let mut list = OrderedList::<u32>::new();
        let mut model = Vec::<u32>::new();
        let mut fresh = 0_u32..;
        for case in 0..3000 {
            let reach = [3, 30, 300][draw(3)];
            let start = [0, model.len(), draw(model.len() + 1), draw(model.len() + 1)][draw(4)];
            let end = model.len().min(start + draw(reach));
            let range = if case % 100 == 99 { 0..model.len() } else { start..end };
            let items: Vec<u32> = fresh.by_ref().take(draw(reach)).collect();

            let around = |index: usize| list.find(|item| model[..index].contains(&item));
            let [below, first] = around(range.start);
            let [_, above] = around(range.end);
            assert_eq!(list.get(below), model[..range.start].last().copied());
            assert_eq!(list.get(first), model.get(range.start).copied());
            assert!(first == NONE || list.next(first, BELOW) == below);

            list.splice([below, above], items.iter().copied());
            model.splice(range, items);
            assert_eq!(Vec::from_iter(list.iter()), model);
        }
    }
}
