//! Box2D's dynamic tree, used as its own broad phase does: grown boxes that are enlarged when left, a
//! partial rebuild, and a search for those that changed. The last test is the grid's closed form, which
//! is quicker than a manifold.
//!
//! SAFETY, throughout: as in the other module for Box2D.

use super::{Finder, Pair};
use crate::workloads::swarm::{Blob, Swarm};
use boxdd_sys::ffi::*;
use std::ffi::c_void;

fn grown(blob: &Blob, margin: f32) -> b2AABB {
    let [min, max] = blob.bounds();
    let [lower, upper] =
        [min.add_scalar(-margin), max.add_scalar(margin)].map(|it| b2Vec2 { x: it.x, y: it.y });
    b2AABB { lowerBound: lower, upperBound: upper }
}

fn holds(outer: &b2AABB, inner: &b2AABB) -> bool {
    let is_below = |a: b2Vec2, b: b2Vec2| (a.x <= b.x) & (a.y <= b.y);
    is_below(outer.lowerBound, inner.lowerBound) & is_below(inner.upperBound, outer.upperBound)
}

unsafe extern "C" fn collect(_: i32, blob: u64, found: *mut c_void) -> bool {
    unsafe { &mut *found.cast::<Vec<u32>>() }.push(blob as u32);
    true
}

pub struct Box2d {
    /// For the blobs that move, and for the others.
    trees: [b2DynamicTree; 2],
    proxies: Vec<(i32, b2AABB)>,
    margin: f32,
    near: Vec<Pair>,
    has_changed: Vec<bool>,
}

impl Box2d {
    pub fn new(swarm: &Swarm, margin: f32) -> Self {
        let mut trees = [(); 2].map(|()| unsafe { b2DynamicTree_Create(swarm.blobs.len() as i32) });
        let proxy = |(at, blob): (usize, &Blob)| {
            let tree = &mut trees[usize::from(at >= swarm.moving())];
            let bounds = grown(blob, 0.0);
            (unsafe { b2DynamicTree_CreateProxy(tree, bounds, 1, at as u64) }, bounds)
        };
        let proxies = swarm.blobs.iter().enumerate().map(proxy).collect();
        trees.iter_mut().for_each(|tree| _ = unsafe { b2DynamicTree_Rebuild(tree, true) });
        Self {
            trees,
            proxies,
            margin,
            near: Vec::new(),
            has_changed: vec![false; swarm.blobs.len()],
        }
    }
}

impl Finder for Box2d {
    fn frame(&mut self, swarm: &Swarm, pairs: &mut Vec<Pair>) {
        let Self { trees, proxies, margin, near, has_changed } = self;
        for &at in &swarm.respawned {
            let (proxy, bounds) = &mut proxies[at as usize];
            *bounds = grown(&swarm.blobs[at as usize], *margin);
            unsafe { b2DynamicTree_DestroyProxy(&mut trees[0], *proxy) };
            *proxy = unsafe { b2DynamicTree_CreateProxy(&mut trees[0], *bounds, 1, at.into()) };
        }
        for (at, (proxy, bounds)) in proxies[..swarm.moving()].iter_mut().enumerate() {
            has_changed[at] = !holds(bounds, &grown(&swarm.blobs[at], 0.0));
            if has_changed[at] {
                *bounds = grown(&swarm.blobs[at], *margin);
                unsafe { b2DynamicTree_EnlargeProxy(&mut trees[0], *proxy, *bounds) };
            }
        }
        for &at in &swarm.respawned {
            has_changed[at as usize] = true;
        }
        unsafe { b2DynamicTree_Rebuild(&mut trees[0], false) };
        near.retain(|&[a, b]| !(has_changed[a as usize] | has_changed[b as usize]));
        let mut found = Vec::<u32>::new();
        for at in (0..swarm.moving() as u32).filter(|&at| has_changed[at as usize]) {
            for tree in &*trees {
                unsafe {
                    b2DynamicTree_QueryAll(
                        tree,
                        proxies[at as usize].1,
                        Some(collect),
                        (&raw mut found).cast(),
                    )
                };
            }
            near.extend(
                found
                    .drain(..)
                    .filter(|&other| other > at || !has_changed[other as usize])
                    .map(|other| [at, other]),
            );
        }
        pairs
            .extend(near.iter().filter(|&&[a, b]| {
                swarm.blobs[a as usize].overlaps(&swarm.blobs[b as usize], 0.0)
            }));
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        self.trees.iter_mut().for_each(|tree| unsafe { b2DynamicTree_Destroy(tree) });
    }
}
