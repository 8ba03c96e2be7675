//! The latest goals that had no route, since a game asks for those again and again.

use crate::graph::{End, Graph};
use crate::math::{Aabb, Vec2};
use alloc::collections::VecDeque;

const MAX_MISSES: usize = 256;

#[derive(Clone)]
struct Miss {
    start: Vec2,
    goal: Vec2,
    nearest: Vec2,
    /// No change outside this box matters to it.
    area: Aabb,
    revision: u64,
}

#[derive(Clone, Default)]
pub struct Misses(VecDeque<Miss>);

impl Misses {
    /// The nearest place to a goal, if it was found from a start that this one sees.
    pub fn recall(&mut self, graph: &Graph, start: Vec2, goal: Vec2) -> Option<Vec2> {
        self.0.retain(|miss| miss.goal != goal || !graph.has_changed(miss.area, miss.revision));
        // A start that is sunk sees through gaps that no route passes, so the way between the two gets no depth.
        let is_alike = |miss: &&mut Miss| {
            miss.goal == goal
                && (miss.start == start || graph.obstacles.is_clear(miss.start, start, 0.0))
        };
        let miss = self
            .0
            .iter_mut()
            .find(is_alike)
            .filter(|miss| miss.nearest.distance(goal) < start.distance(goal))?;
        miss.area = miss.area.union(Aabb::between(miss.start, start));
        miss.start = start;
        miss.revision = graph.revision;
        Some(miss.nearest)
    }

    pub fn note(&mut self, graph: &Graph, start: &End, goal: Vec2, nearest: Vec2, area: Aabb) {
        if nearest != start.point {
            let area = area.union(start.area).union(start.region(graph).unwrap_or(Aabb::EMPTY));
            let start = start.point;
            self.0.push_front(Miss { start, goal, nearest, area, revision: graph.revision });
            self.0.truncate(MAX_MISSES);
        }
    }
}
