//! Taking in changed edges, and forgetting what depended on them.

use super::{Graph, Neighborhood};
use crate::math::Aabb;
use crate::obstacles::{Obstacle, ObstacleId, Obstacles};
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use carve2d::ChangedEdges;

/// A search or a field that is behind by more changes than this starts again.
const MAX_CHANGES: usize = 4096;

impl Graph {
    pub fn take_in(&mut self, change: &ChangedEdges) {
        let bounds = Aabb::from(change.bounds);
        let mut gone: Vec<ObstacleId> = Vec::new();
        self.obstacles.near(bounds, |id, obstacle| {
            if bounds.holds(&obstacle.bounds) {
                gone.push(id);
            }
        });
        let mut come =
            Vec::from_iter(change.edges.iter().map(|edge| Obstacle::new(edge, self.disc)));
        if !gone.is_empty() {
            come.sort_unstable_by_key(Obstacle::key);
            come.dedup_by_key(|obstacle| obstacle.key());
            let mut is_new = alloc::vec![true; come.len()];
            gone.retain(|&id| {
                let found = come.binary_search_by_key(&self.obstacles.get(id).key(), Obstacle::key);
                found.map(|index| is_new[index] = false).is_err()
            });
            come = come
                .into_iter()
                .zip(is_new)
                .filter(|&(_, is_new)| is_new)
                .map(|(obstacle, _)| obstacle)
                .collect();
        }
        if gone.len() + come.len() > self.obstacles.len() / 2 + 64 {
            self.start_again(gone, come);
        } else {
            self.exchange(&gone, &come);
        }
    }

    /// Whether anything in an area may have changed since a revision.
    pub fn has_changed(&self, area: Aabb, since: u64) -> bool {
        let count = (self.revision - since) as usize;
        count > self.changes.len()
            || self.changes.iter().rev().take(count).any(|change| change.meets(&area))
    }

    fn start_again(&mut self, mut gone: Vec<ObstacleId>, mut all: Vec<Obstacle>) {
        gone.sort_unstable();
        self.obstacles.near(Aabb::EVERYTHING, |id, obstacle| {
            if gone.binary_search(&id).is_err() {
                all.push(*obstacle);
            }
        });
        let obstacles = Arc::new(Obstacles::of(all));
        *self = Self { obstacles, revision: self.revision + 1, ..Self::new(self.disc) };
    }

    fn exchange(&mut self, gone: &[ObstacleId], come: &[Obstacle]) {
        for &id in gone {
            self.outdate(self.obstacles.get(id).grown_bounds());
            self.pivots.forget(id, &self.obstacles);
            Arc::make_mut(&mut self.obstacles).remove(id);
        }
        for obstacle in come {
            self.outdate(obstacle.grown_bounds());
            let id = Arc::make_mut(&mut self.obstacles).insert(*obstacle);
            self.pivots.forget(id, &self.obstacles);
        }
    }

    /// Forgets all that was worked out from a box.
    fn outdate(&mut self, bounds: Aabb) {
        // A corner's pivot may be larger than that of each of its edges.
        let mut reach: f64 = 0.0;
        self.obstacles
            .near(bounds, |_, obstacle| reach = reach.max(obstacle.reach + obstacle.give));
        let bounds = bounds.grown((reach - self.disc.radius).max(0.0));

        let mut near = Vec::new();
        self.areas.within(bounds, |item| near.push(item));
        for item in near {
            let slot = self.pivots.slot_mut(item / 2);
            let is_outdated = |known: &mut Box<Neighborhood>| {
                known.horizon.may_reach(&bounds, [0.0, 4.0])
                    || slot.pivot.surroundings().meets(&bounds)
            };
            if let Some(outdated) = slot.neighborhoods[item as usize % 2].take_if(is_outdated) {
                self.areas.remove(outdated.leaf);
            }
        }
        self.components.retain(|_, area| !area.meets(&bounds));
        self.revision += 1;
        self.changes.push_back(bounds);
        if self.changes.len() > MAX_CHANGES {
            self.changes.pop_front();
        }
    }
}
