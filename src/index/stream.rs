//! Searches for many unrelated rays, interleaved: ray stream traversal.
//!
//! A lone ray spends most of its time waiting, for memory and after mispredicted branches. Here
//! each round takes one step of every ray under way, sorted by the kind of step. So the steps do not
//! wait for each other, and no branch depends on what a step finds.

use super::node::LEAF;
use super::walk::{Along, Search, Stack, visit_leaf};
use super::{Index, SweptBox};
use smallvec::SmallVec;

/// How many rays are under way at once.
const WIDTH: usize = 32;

/// Marks an entry of a stack as an item.
const ITEM: u32 = 1 << 30;

/// One ray under way.
struct Cursor {
    search: Along,
    ray: usize,
    limit: f32,
    /// The highest node that it has opened.
    top: u32,
    stack: Stack,
}

/// The steps of one kind in a round: each is a cursor, and what it has come to.
struct Steps<'a> {
    /// Borrowed, so that the length can stay in a register.
    steps: &'a mut [(u32, u32); WIDTH],
    len: usize,
}

impl Steps<'_> {
    /// Always writes, so that it takes no branch. A full list is never offered more.
    #[inline(always)]
    fn push_if(&mut self, is_due: bool, step: (u32, u32)) {
        self.steps[self.len % WIDTH] = step;
        self.len += usize::from(is_due);
    }

    #[inline(always)]
    fn drain(&mut self) -> &[(u32, u32)] {
        &self.steps[..core::mem::take(&mut self.len)]
    }
}

impl Index {
    /// As [`Self::along`] for each ray. A ray comes with a number, which `visit` is given too.
    #[inline(always)]
    pub fn along_each(
        &self,
        mut rays: impl Iterator<Item = (usize, SweptBox, f64)>,
        prefetch: impl Fn(u32),
        mut visit: impl FnMut(usize, u32) -> f64,
    ) {
        let mut cursors = SmallVec::<[Cursor; WIDTH]>::new();
        let mut lists = [[(0, 0); WIDTH]; 6];
        let [a, b, c, d, e, f] = &mut lists;
        let list = |steps| Steps { steps, len: 0 };
        let (mut live, mut idle, mut nodes, mut leaves, mut items) =
            (list(a), list(b), list(c), list(d), list(e));
        let mut climbs = list(f);
        loop {
            while live.len < WIDTH
                && let Some((ray, swept, limit)) = rays.next()
            {
                let limit = self.endless.iter().fold(limit, |_, &item| visit(ray, item)) as f32;
                let search = Along::new(&swept);
                let top = self.start_at(search.origin());
                let at = if idle.len > 0 {
                    idle.len -= 1;
                    let at = idle.steps[idle.len % WIDTH].0;
                    let cursor = &mut cursors[at as usize];
                    (cursor.search, cursor.ray, cursor.limit, cursor.top) =
                        (search, ray, limit, top);
                    at
                } else {
                    cursors.push(Cursor { search, ray, limit, top, stack: Stack::EMPTY });
                    cursors.len() as u32 - 1
                };
                live.push_if(true, (at, 0));
                nodes.push_if(!self.nodes.is_empty(), (at, top));
            }
            if live.len == 0 {
                return;
            }
            let cursors = &mut cursors[..];
            let (due_leaves, due_items) = (leaves.drain(), items.drain());
            due_items.iter().for_each(|&(_, item)| prefetch(item ^ ITEM));
            for &(_, leaf) in due_leaves {
                let leaf = &self.leaves[(leaf ^ LEAF) as usize];
                core::hint::black_box((leaf.numbers[0].x, leaf.items[0]));
            }
            for &(at, node) in nodes.drain() {
                let Cursor { search, ray, limit, stack, .. } = &mut cursors[at as usize];
                if stack.has_room() {
                    let node = &self.nodes[node as usize];
                    search.push(node, search.open(node, *limit), stack);
                } else {
                    *limit = self.descend(search, Some(node), *limit, &mut |leaf, limit| {
                        visit_leaf(search, leaf, limit, |item| visit(*ray, item))
                    });
                }
            }
            for &(at, leaf) in due_leaves {
                let Cursor { search, limit, stack, .. } = &mut cursors[at as usize];
                let leaf = &self.leaves[(leaf ^ LEAF) as usize];
                let (distances, mask) = search.sift(leaf, *limit);
                stack.push_each(distances.to_array(), leaf.items.map(|item| item | ITEM), mask);
            }
            for &(at, item) in due_items {
                let cursor = &mut cursors[at as usize];
                cursor.limit = visit(cursor.ray, item ^ ITEM) as f32;
            }
            for place in 0..core::mem::take(&mut live.len) {
                let at = live.steps[place % WIDTH].0;
                let Cursor { limit, stack, .. } = &mut cursors[at as usize];
                let (is_live, (distance, child)) = stack.pop_or_stale();
                let (is_due, step) = (is_live & (distance <= *limit), (at, child));
                live.push_if(is_live, step);
                climbs.push_if(!is_live, step);
                nodes.push_if(is_due & (child < ITEM), step);
                leaves.push_if(is_due & (child >= LEAF), step);
                items.push_if(is_due & (child & ITEM != 0), step);
            }
            for &step in climbs.drain() {
                let Cursor { search, limit, top, stack, .. } = &mut cursors[step.0 as usize];
                let is_live = self.climb(search, top, *limit, stack);
                if is_live { live.push_if(true, step) } else { idle.push_if(true, step) }
            }
        }
    }
}
