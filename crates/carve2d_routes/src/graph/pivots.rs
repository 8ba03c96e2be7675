//! The store of pivots. Those of an obstacle are made when it is first seen.

use super::{ComponentId, Neighborhood};
use crate::curve::is_far;
use crate::math::{Aabb, Vec2};
use crate::obstacles::{ObstacleId, Obstacles};
use crate::pivot::{Pivot, Survey};
use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};
use smallvec::SmallVec;

pub type PivotId = u32;

#[derive(Clone)]
pub struct Slot {
    pub pivot: Pivot,
    /// For each turn.
    pub neighborhoods: [Option<Box<Neighborhood>>; 2],
    /// The stretches that a component was found for, and which that was.
    pub components: SmallVec<[(u32, ComponentId); 1]>,
    /// The number of the last look that came upon it.
    pub last_look: u64,
}

impl Slot {
    pub fn survey(&self) -> Option<&Survey> {
        self.neighborhoods.iter().flatten().next().map(|known| &known.survey)
    }
}

#[derive(Clone, Default)]
struct OfObstacle {
    arc: Option<PivotId>,
    /// That and the pivots of its corners, if they are known.
    all: Option<SmallVec<[PivotId; 4]>>,
}

#[derive(Clone, Default)]
pub struct Pivots {
    slots: Vec<Slot>,
    vacant: Vec<PivotId>,
    by_corner: BTreeMap<[u64; 2], SmallVec<[PivotId; 2]>>,
    by_obstacle: Vec<OfObstacle>,
}

fn key(corner: Vec2) -> [u64; 2] {
    corner.to_array().map(f64::to_bits)
}

impl Pivots {
    #[inline]
    pub fn slot(&self, id: PivotId) -> &Slot {
        &self.slots[id as usize]
    }

    #[inline]
    pub fn slot_mut(&mut self, id: PivotId) -> &mut Slot {
        &mut self.slots[id as usize]
    }

    #[inline]
    pub fn of_obstacle(&mut self, id: ObstacleId, obstacles: &Obstacles) -> SmallVec<[PivotId; 4]> {
        match self.by_obstacle.get(id as usize).and_then(|known| known.all.as_ref()) {
            Some(all) => SmallVec::from_slice(all),
            None => self.make(id, obstacles),
        }
    }

    #[cold]
    fn make(&mut self, id: ObstacleId, obstacles: &Obstacles) -> SmallVec<[PivotId; 4]> {
        if self.by_obstacle.len() <= id as usize {
            self.by_obstacle.resize(id as usize + 1, OfObstacle::default());
        }
        let obstacle = obstacles.get(id);
        let arc = self.by_obstacle[id as usize]
            .arc
            .or_else(|| Pivot::of_arc(obstacle).map(|pivot| self.add(pivot)));
        let mut all = SmallVec::from_iter(arc);
        for corner in obstacle.curve.ends.into_iter().filter(|&end| !is_far(end)) {
            if !self.by_corner.contains_key(&key(corner)) {
                let ids = Pivot::of_corner(corner, obstacles)
                    .into_iter()
                    .map(|pivot| self.add(pivot))
                    .collect();
                self.by_corner.insert(key(corner), ids);
            }
            all.extend_from_slice(&self.by_corner[&key(corner)]);
        }
        self.by_obstacle[id as usize] = OfObstacle { arc, all: Some(all.clone()) };
        all
    }

    fn add(&mut self, pivot: Pivot) -> PivotId {
        let slot =
            Slot { pivot, neighborhoods: [None, None], components: SmallVec::new(), last_look: 0 };
        if let Some(id) = self.vacant.pop() {
            self.slots[id as usize] = slot;
            return id;
        }
        self.slots.push(slot);
        self.slots.len() as PivotId - 1
    }

    /// Removes the pivots of an obstacle that has just come or is about to go. Its corners are made anew when
    /// they are next seen. No neighbourhood may still have any of them.
    pub fn forget(&mut self, id: ObstacleId, obstacles: &Obstacles) {
        if let Some(known) = self.by_obstacle.get_mut(id as usize) {
            self.vacant.extend(core::mem::take(known).arc);
        }
        for corner in obstacles.get(id).curve.ends {
            let Some(ids) = self.by_corner.remove(&key(corner)) else { continue };
            debug_assert!(ids.iter().all(|&id| self.slot(id).survey().is_none()));
            self.vacant.extend(ids);
            obstacles.near(Aabb::around(corner, 0.0), |other, _| {
                if let Some(known) = self.by_obstacle.get_mut(other as usize) {
                    known.all = None;
                }
            });
        }
    }
}
