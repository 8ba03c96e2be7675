//! The search between two ends that do not see each other.

use super::Footing;
use super::flood::Flood;
use super::frontier::{Frontier, Label, LabelId};
use crate::graph::{Arrival, End, Graph};
use crate::math::Aabb;
use crate::route::Bend;
use crate::tangent::{Circle, Turn};
use alloc::vec::Vec;

/// A search that has done this much work may be in vain. It then also floods from the goal, with one part in so
/// many of its work, so that a goal in a small pocket does not cost the whole level.
const WORK_BEFORE_FLOOD: u64 = 2048;
const WORK_PER_FLOOD: u64 = 8;

/// Looking round from a pivot is as much work as this many steps.
const WORK_PER_LOOK: u64 = 16;

/// What the caller wants to know.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Shortest,
    /// The shortest, if it is no longer than this.
    ShortestWithin(f64),
    IsThereAWay,
}

pub enum Answer {
    /// The bends of the shortest way, if they were asked for.
    Way(Vec<Bend>),
    /// It is known from within this area.
    NoWay(Aabb),
}

#[derive(Clone)]
pub struct Crossing {
    question: Question,
    goal: Footing,
    /// What the goal sees, once that is needed.
    goal_end: Option<End>,
    /// The shortest way so far: its length, its last label, and the angle after that.
    best: Option<(f64, LabelId, f64)>,
    work: u64,
    /// The work at which the flood next has its turn.
    next_flood: u64,
    flood: Option<Flood>,
    has_way: Option<bool>,
    /// Whether the search is over, and the flood is now from the start.
    is_exhausted: bool,
    /// Holds what it has depended on, apart from the search and the flood.
    area: Aabb,
}

impl Crossing {
    pub fn new(
        graph: &mut Graph,
        frontier: &mut Frontier,
        start: &End,
        goal: Footing,
        question: Question,
    ) -> Self {
        frontier.reset(Some(goal.point));
        frontier.add_start(start, 0);
        let mut crossing = Self {
            question,
            goal,
            goal_end: None,
            best: None,
            work: 0,
            next_flood: WORK_BEFORE_FLOOD,
            flood: None,
            has_way: None,
            is_exhausted: false,
            area: Aabb::around(goal.point, 0.0),
        };
        if question == Question::IsThereAWay {
            crossing.next_flood = 0;
            crossing.consult_components(graph, start);
        }
        crossing
    }

    /// Holds all that it has depended on.
    pub fn area(&self, frontier: &Frontier) -> Aabb {
        let areas = [frontier.area, self.flood.as_ref().map(|flood| flood.area)];
        areas.into_iter().flatten().fold(self.area, Aabb::union)
    }

    fn consult_components(&mut self, graph: &mut Graph, start: &End) {
        let Footing { point, depth } = self.goal;
        let goal = self.goal_end.get_or_insert_with(|| graph.end(point, depth, f64::INFINITY).0);
        self.area = self.area.union(goal.area);
        if let Some(area) = start.shared_component(goal, graph) {
            self.area = self.area.union(area);
            self.has_way = Some(true);
        } else if let Some(region) = goal.region(graph).or_else(|| start.region(graph)) {
            self.area = self.area.union(region);
            self.has_way = Some(false);
        }
    }

    /// Takes one step.
    #[inline]
    pub fn advance(
        &mut self,
        graph: &mut Graph,
        frontier: &mut Frontier,
        start: &End,
    ) -> Option<Answer> {
        match self.has_way {
            Some(false) => return Some(Answer::NoWay(self.area(frontier))),
            Some(true) if self.question == Question::IsThereAWay => {
                return Some(Answer::Way(Vec::new()));
            }
            _ if self.is_exhausted => {
                let is_done = !self.flood.get_or_insert_with(|| Flood::new(start)).advance(graph);
                return is_done.then(|| Answer::NoWay(self.area(frontier)));
            }
            _ => {}
        }
        let limit =
            if let Question::ShortestWithin(limit) = self.question { limit } else { f64::INFINITY };
        let looks = graph.looks();
        let Some((label, room)) =
            frontier.advance(graph, self.best.map_or(limit, |(length, ..)| length))
        else {
            return self.finish(graph, frontier, limit);
        };
        self.try_goal(graph, frontier, label, room);

        self.work += 1 + WORK_PER_LOOK * (graph.looks() - looks);
        if self.work > self.next_flood && limit == f64::INFINITY && self.has_way.is_none() {
            let looks = graph.looks();
            let goes_on = self.goal_end.as_ref().is_some_and(|goal| {
                self.flood.get_or_insert_with(|| Flood::new(goal)).advance(graph)
            });
            if !goes_on {
                self.consult_components(graph, start);
            }
            self.next_flood =
                self.work + WORK_PER_FLOOD * (2 + WORK_PER_LOOK * (graph.looks() - looks));
        }
        None
    }

    /// Goes on from a label to the goal, if its pivot sees that.
    #[inline]
    fn try_goal(&mut self, graph: &mut Graph, frontier: &Frontier, id: LabelId, room: f64) {
        let Footing { point: goal, depth } = self.goal;
        let Label { arrival: Arrival { pivot, turn, place, .. }, distance, .. } =
            frontier.labels[id as usize];
        let (pivot, neighborhood) = graph.explore(pivot, turn);
        if !neighborhood.area.grown(pivot.give).meets(&Aabb::around(goal, 0.0)) {
            return;
        }
        let Some(exit) = pivot.circle.tangent(turn, &Circle::point(goal), Turn::Left, pivot.give)
        else {
            return;
        };
        let normal = turn.normal(exit.heading);
        if !pivot.nearly_has(normal, exit.length) {
            return;
        }
        let angle = pivot.angle(turn, place, pivot.place_of(normal));
        let length =
            distance + pivot.circle.radius * angle + pivot.length_to(goal, normal, exit.length);
        let is_shorter =
            (0.0..=room).contains(&angle) && self.best.is_none_or(|(least, ..)| length < least);
        if is_shorter && graph.obstacles.is_clear(exit.start, goal, depth) {
            self.best = Some((length, id, angle));
            self.has_way = Some(true);
        }
    }

    fn finish(&mut self, graph: &mut Graph, frontier: &Frontier, limit: f64) -> Option<Answer> {
        match self.best {
            Some((length, label, angle)) if length <= limit => {
                Some(Answer::Way(frontier.bends(graph, label, angle)))
            }
            _ if limit < f64::INFINITY => Some(Answer::NoWay(self.area(frontier))),
            // Knowing the start's components makes the next question from there quick.
            _ => {
                self.is_exhausted = true;
                self.flood = None;
                None
            }
        }
    }
}
