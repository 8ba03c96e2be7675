//! parry2d's `Bvh`, and then its intersection test for each kind of pair.

use super::{Finder, Pair};
use crate::peers::parry::vector;
use crate::workloads::swarm::{Blob, Swarm};
use parry2d::bounding_volume::{Aabb, BoundingVolume};
use parry2d::math::Pose;
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhLeafUpdateStatus, BvhWorkspace};
use parry2d::query::details::{
    intersection_test_ball_ball, intersection_test_cuboid_cuboid,
    intersection_test_point_query_ball,
};
use parry2d::shape::{Ball, Cuboid};

#[inline]
fn bounds(blob: &Blob) -> Aabb {
    let [min, max] = blob.bounds().map(vector);
    Aabb::new(min, max)
}

fn tree(blobs: &[Blob]) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, blobs.iter().map(bounds).enumerate())
}

/// Takes out the blobs that are gone. Those in their places go in with the frame's other updates.
fn despawn(tree: &mut Bvh, swarm: &Swarm) {
    for &at in &swarm.respawned {
        tree.remove(at);
    }
}

#[inline]
fn intersects(swarm: &Swarm, pair: Pair) -> bool {
    let [a, b] = pair.map(|at| &swarm.blobs[at as usize]);
    let (a, b) = if a.radius > 0.0 { (b, a) } else { (a, b) };
    let offset = vector(b.center - a.center);
    let cuboid = |blob: &Blob| Cuboid::new(vector(blob.half));
    bounds(a).intersects(&bounds(b))
        && match (a.radius, b.radius) {
            (_, 0.0) => intersection_test_cuboid_cuboid(
                &Pose::from_translation(offset),
                &cuboid(a),
                &cuboid(b),
            ),
            (0.0, radius) => {
                intersection_test_point_query_ball(
                    &Pose::from_translation(offset),
                    &cuboid(a),
                    &Ball::new(radius),
                )
                .intersecting
            }
            (first, second) => {
                intersection_test_ball_ball(offset, &Ball::new(first), &Ball::new(second))
            }
        }
}

/// One tree that is refitted on every frame, and one for what never moves.
pub struct TightBoxes {
    trees: [Bvh; 2],
    workspace: BvhWorkspace,
    upkeep: fn(&mut Bvh, &mut BvhWorkspace),
    period: usize,
    frames: usize,
}

impl TightBoxes {
    /// Optimises the tree once in some frames.
    pub fn optimised(swarm: &Swarm, period: usize) -> Self {
        let trees = <[_; 2]>::from(swarm.blobs.split_at(swarm.moving())).map(tree);
        Self {
            trees,
            workspace: BvhWorkspace::default(),
            upkeep: Bvh::optimize_incremental,
            period,
            frames: 0,
        }
    }

    /// Builds it again in place of that.
    pub fn rebuilt(swarm: &Swarm, period: usize) -> Self {
        Self {
            upkeep: |tree, workspace| tree.rebuild(workspace, BvhBuildStrategy::Binned),
            ..Self::optimised(swarm, period)
        }
    }
}

impl Finder for TightBoxes {
    fn frame(&mut self, swarm: &Swarm, pairs: &mut Vec<Pair>) {
        let [tree, fixed] = &mut self.trees;
        let moving = swarm.moving() as u32;
        despawn(tree, swarm);
        for (at, blob) in (0..moving).zip(&swarm.blobs) {
            tree.insert_or_update_partially(bounds(blob), at, 0.0);
        }
        self.frames += 1;
        if self.frames.is_multiple_of(self.period) {
            (self.upkeep)(tree, &mut self.workspace);
        }
        tree.refit(&mut self.workspace);
        let mut test = |a: u32, b: u32| pairs.extend(intersects(swarm, [a, b]).then_some([a, b]));
        tree.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut test);
        if !fixed.is_empty() {
            tree.leaf_pairs(fixed, |a, b| a.intersects(b)).for_each(|(a, b)| test(a, moving + b));
        }
    }
}

/// As rapier does it: boxes with room to move in, and a list of those that meet. The tree is searched
/// only where a box has changed.
pub struct GrownBoxes {
    tree: Bvh,
    workspace: BvhWorkspace,
    margin: f32,
    near: Vec<Pair>,
    has_changed: Vec<bool>,
    frames: usize,
}

impl GrownBoxes {
    pub fn new(swarm: &Swarm, margin: f32) -> Self {
        let tree = tree(&swarm.blobs);
        let mut workspace = BvhWorkspace::default();
        let mut near = Vec::new();
        tree.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| near.push([a, b]));
        near.retain(|&[a, b]| a.min(b) < swarm.moving() as u32);
        Self {
            tree,
            workspace,
            margin,
            near,
            has_changed: vec![false; swarm.blobs.len()],
            frames: 0,
        }
    }
}

impl Finder for GrownBoxes {
    fn frame(&mut self, swarm: &Swarm, pairs: &mut Vec<Pair>) {
        let Self { tree, workspace, margin, near, has_changed, frames } = self;
        despawn(tree, swarm);
        for (at, blob) in (0..swarm.moving()).zip(&swarm.blobs) {
            let status = tree.insert_or_update_partially(bounds(blob), at as u32, *margin);
            has_changed[at] = !matches!(status, BvhLeafUpdateStatus::Unchanged);
        }
        *frames += 1;
        if frames.is_multiple_of(8) {
            tree.optimize_incremental(workspace);
        }
        tree.refit(workspace);
        let is_new = |a: u32, b: u32| has_changed[a as usize] | has_changed[b as usize];
        near.retain(|&[a, b]| !is_new(a, b));
        tree.traverse_bvtt_single_tree::<true>(workspace, &mut |a, b| {
            near.extend(is_new(a, b).then_some([a, b]))
        });
        pairs.extend(near.iter().filter(|&&pair| intersects(swarm, pair)));
    }
}
