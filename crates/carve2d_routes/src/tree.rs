//! A tree of boxes. A part that edits have made lopsided is built anew, as in a scapegoat tree.

use crate::math::Aabb;
use alloc::vec::Vec;
use smallvec::{SmallVec, smallvec};

pub type NodeId = u32;

const NONE: NodeId = NodeId::MAX;

#[derive(Clone, Copy)]
pub struct Node {
    pub bounds: Aabb,
    pub content: Content,
    parent: NodeId,
    leaves: u32,
}

#[derive(Clone, Copy)]
pub enum Content {
    Item(u32),
    Children([NodeId; 2]),
}

/// A leaf keeps its id for as long as it is in the tree.
#[derive(Clone, Default)]
pub struct Tree {
    nodes: Vec<Node>,
    vacant: Vec<NodeId>,
    root: Option<NodeId>,
}

impl Tree {
    /// The leaf of each item has the item's number as its id.
    pub fn of(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        let leaf = |(item, bounds): (u32, Aabb)| Node {
            bounds,
            content: Content::Item(item),
            parent: NONE,
            leaves: 1,
        };
        let mut tree = Self { nodes: (0..).zip(boxes).map(leaf).collect(), ..Self::default() };
        let leaves = Vec::from_iter(0..tree.nodes.len() as NodeId);
        tree.nodes.reserve_exact(leaves.len());
        tree.root = (!leaves.is_empty()).then(|| tree.build(&leaves));
        tree
    }

    pub fn root(&self) -> Option<NodeId> {
        self.root
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    /// Whether `test` holds for any item whose box, like those above it, passes `may_hold`.
    #[inline]
    pub fn any(&self, may_hold: impl Fn(&Aabb) -> bool, mut test: impl FnMut(u32) -> bool) -> bool {
        let Some(root) = self.root.filter(|&root| may_hold(&self.node(root).bounds)) else {
            return false;
        };
        let mut stack: SmallVec<[NodeId; 64]> = smallvec![root];
        while let Some(id) = stack.pop() {
            match self.node(id).content {
                Content::Item(item) if test(item) => return true,
                Content::Item(_) => {}
                Content::Children(children) => {
                    for child in children {
                        if may_hold(&self.node(child).bounds) {
                            stack.push(child);
                        }
                    }
                }
            }
        }
        false
    }

    /// Visits the items whose boxes meet one.
    #[inline]
    pub fn within(&self, bounds: Aabb, mut visit: impl FnMut(u32)) {
        self.any(
            |other| other.meets(&bounds),
            |item| {
                visit(item);
                false
            },
        );
    }

    pub fn insert(&mut self, item: u32, bounds: Aabb) -> NodeId {
        let leaf = self.add(Node { bounds, content: Content::Item(item), parent: NONE, leaves: 1 });
        let Some(mut sibling) = self.root else { return *self.root.insert(leaf) };
        while let Content::Children([first, second]) = self.node(sibling).content {
            let growth = |id: NodeId| {
                let old = self.node(id).bounds;
                old.union(bounds).size().element_sum() - old.size().element_sum()
            };
            let cost = |id: NodeId| (growth(id), self.node(id).leaves);
            sibling = if cost(first) <= cost(second) { first } else { second };
        }
        let parent = self.node(sibling).parent;
        let pair = self.join([sibling, leaf]);
        self.replace_child(parent, sibling, pair);
        self.mend(parent);
        leaf
    }

    pub fn remove(&mut self, leaf: NodeId) {
        let parent = self.node(leaf).parent;
        self.vacant.push(leaf);
        if parent == NONE {
            self.root = None;
            return;
        }
        let [first, second] = self.children(parent);
        let grandparent = self.node(parent).parent;
        self.vacant.push(parent);
        self.replace_child(grandparent, parent, if first == leaf { second } else { first });
        self.mend(grandparent);
    }

    fn children(&self, id: NodeId) -> [NodeId; 2] {
        match self.node(id).content {
            Content::Children(children) => children,
            Content::Item(_) => unreachable!("a leaf is no parent"),
        }
    }

    fn add(&mut self, node: Node) -> NodeId {
        if let Some(id) = self.vacant.pop() {
            self.nodes[id as usize] = node;
            return id;
        }
        self.nodes.push(node);
        self.nodes.len() as NodeId - 1
    }

    fn parent_of(&self, children: [NodeId; 2], parent: NodeId) -> Node {
        let [first, second] = children.map(|child| self.node(child));
        let bounds = first.bounds.union(second.bounds);
        Node {
            bounds,
            content: Content::Children(children),
            parent,
            leaves: first.leaves + second.leaves,
        }
    }

    fn join(&mut self, children: [NodeId; 2]) -> NodeId {
        let id = self.add(self.parent_of(children, NONE));
        for child in children {
            self.nodes[child as usize].parent = id;
        }
        id
    }

    fn replace_child(&mut self, parent: NodeId, old: NodeId, new: NodeId) {
        self.nodes[new as usize].parent = parent;
        if parent == NONE {
            self.root = Some(new);
        } else {
            let children =
                self.children(parent).map(|child| if child == old { new } else { child });
            self.nodes[parent as usize].content = Content::Children(children);
        }
    }

    /// Refits a node and those above it, and builds the highest that is lopsided anew.
    fn mend(&mut self, mut id: NodeId) {
        let mut lopsided = None;
        while id != NONE {
            let children = self.children(id);
            let node = self.parent_of(children, self.node(id).parent);
            self.nodes[id as usize] = node;
            if children.iter().any(|&child| 8 * self.node(child).leaves > 7 * node.leaves) {
                lopsided = Some(id);
            }
            id = node.parent;
        }
        let Some(old) = lopsided else { return };
        let parent = self.node(old).parent;
        let mut leaves = Vec::new();
        let mut stack = alloc::vec![old];
        while let Some(id) = stack.pop() {
            if let Content::Children(children) = self.node(id).content {
                stack.extend(children);
                self.vacant.push(id);
            } else {
                leaves.push(id);
            }
        }
        let new = self.build(&leaves);
        self.replace_child(parent, old, new);
    }

    fn build(&mut self, leaves: &[NodeId]) -> NodeId {
        let center = |&id: &NodeId| (self.node(id).bounds.center().as_vec2().to_array(), id);
        self.build_part(&mut Vec::from_iter(leaves.iter().map(center)))
    }

    /// Splits leaves, each with its centre, at the median of the axis on which those spread most.
    fn build_part(&mut self, leaves: &mut [([f32; 2], NodeId)]) -> NodeId {
        if let [(_, only)] = leaves {
            return *only;
        }
        let centers = || leaves.iter().map(|&(center, _)| glam::Vec2::from(center));
        let spread = centers().fold(glam::Vec2::MIN, glam::Vec2::max)
            - centers().fold(glam::Vec2::MAX, glam::Vec2::min);
        let axis = usize::from(spread.y > spread.x);
        let half = leaves.len() / 2;
        leaves.select_nth_unstable_by(half, |p, q| p.0[axis].total_cmp(&q.0[axis]));
        let (low, high) = leaves.split_at_mut(half);
        let children = [self.build_part(low), self.build_part(high)];
        self.join(children)
    }
}
