//! Taking in changed edges, and forgetting what depended on them.

use super::Graph;
use crate::math::Aabb;
use crate::obstacles::{Obstacle, ObstacleId, Obstacles};
use alloc::{sync::Arc, vec::Vec};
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
        let all = Vec::from_iter(change.edges.iter().map(|edge| Obstacle::new(edge, self.disc)));
        let mut keys = Vec::from_iter(all.iter().map(Obstacle::key).zip(0..));
        keys.sort_unstable();
        keys.dedup_by_key(|(key, _)| *key);

        let mut is_new = alloc::vec![true; keys.len()];
        gone.retain(|&id| {
            let key = self.obstacles.get(id).key();
            let found = keys.binary_search_by(|(other, _)| other.cmp(&key));
            found.map(|index| is_new[index] = false).is_err()
        });
        let new = keys.iter().zip(is_new).filter(|&(_, is_new)| is_new);
        let come = Vec::from_iter(new.map(|(&(_, index), _): (&(_, usize), _)| all[index]));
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

        let mut outdated = Vec::new();
        self.areas.within(bounds, |pivot| outdated.push(pivot));
        for pivot in outdated {
            let neighborhood =
                self.pivots.slot_mut(pivot).neighborhood.take().expect("each area is of one");
            self.areas.remove(neighborhood.leaf);
        }
        self.components.retain(|_, area| !area.meets(&bounds));
        self.revision += 1;
        self.changes.push_back(bounds);
        if self.changes.len() > MAX_CHANGES {
            self.changes.pop_front();
        }
    }
}
