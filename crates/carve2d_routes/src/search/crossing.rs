//! The search between two ends that do not see each other.

use super::flood::Flood;
use super::frontier::{Frontier, LabelId};
use crate::graph::{Arrival, End, Graph};
use crate::math::Aabb;
use crate::route::Bend;
use alloc::vec::Vec;

/// A search that has taken this many steps may be in vain. It then also floods from the goal, on every so
/// many steps, so that a goal in a small pocket does not cost the whole level.
const STEPS_BEFORE_FLOOD: u32 = 256;
const STEPS_PER_FLOOD: u32 = 16;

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
    /// Its arrivals are sorted by pivot.
    goal: End,
    /// The shortest way so far: its length, its last label, and the angle after that.
    best: Option<(f64, LabelId, f64)>,
    steps: u32,
    flood: Option<Flood>,
    has_way: Option<bool>,
    /// Whether the search is over, and the flood is now from the start.
    is_exhausted: bool,
}

impl Crossing {
    pub fn new(
        graph: &Graph,
        frontier: &mut Frontier,
        start: &End,
        mut goal: End,
        question: Question,
    ) -> Self {
        frontier.reset(Some(goal.point));
        frontier.add_start(start, 0);
        goal.arrivals.sort_by_key(|arrival| arrival.pivot);
        let mut crossing = Self {
            question,
            goal,
            best: None,
            steps: 0,
            flood: None,
            has_way: None,
            is_exhausted: false,
        };
        crossing.consult_components(graph, start);
        crossing
    }

    /// Holds all that it has depended on.
    pub fn area(&self, frontier: &Frontier) -> Aabb {
        let areas = [frontier.area, self.flood.as_ref().map(|flood| flood.area)];
        areas.into_iter().flatten().fold(self.goal.area, Aabb::union)
    }

    fn consult_components(&mut self, graph: &Graph, start: &End) {
        // The ends of a bounded search have not looked all the way.
        if matches!(self.question, Question::ShortestWithin(_)) {
            return;
        }
        if let Some(area) = start.shared_component(&self.goal, graph) {
            self.goal.area = self.goal.area.union(area);
            self.has_way = Some(true);
        } else if start.region(graph).or_else(|| self.goal.region(graph)).is_some() {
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
            Some(false) => return Some(self.no_way(graph, frontier, start)),
            Some(true) if self.question == Question::IsThereAWay => {
                return Some(Answer::Way(Vec::new()));
            }
            _ if self.is_exhausted => {
                let is_done = !self.flood.get_or_insert_with(|| Flood::new(start)).advance(graph);
                return is_done.then(|| self.no_way(graph, frontier, start));
            }
            _ => {}
        }
        let limit =
            if let Question::ShortestWithin(limit) = self.question { limit } else { f64::INFINITY };
        let Some((label, room)) =
            frontier.advance(graph, self.best.map_or(limit, |(length, ..)| length))
        else {
            return self.finish(graph, frontier, limit);
        };
        self.try_goal(graph, frontier, label, room);

        self.steps += 1;
        let may_be_in_vain =
            self.steps > STEPS_BEFORE_FLOOD && limit == f64::INFINITY && self.has_way.is_none();
        if may_be_in_vain && self.steps.is_multiple_of(STEPS_PER_FLOOD) {
            let flood = self.flood.get_or_insert_with(|| Flood::new(&self.goal));
            if !flood.advance(graph) {
                self.consult_components(graph, start);
            }
        }
        None
    }

    /// Goes on from a label to the goal, if that sees its pivot.
    #[inline]
    fn try_goal(&mut self, graph: &Graph, frontier: &Frontier, id: LabelId, room: f64) {
        let label = &frontier.labels[id as usize];
        let Arrival { pivot, turn, place, .. } = label.arrival;
        let first = self.goal.arrivals.partition_point(|exit| exit.pivot < pivot);
        let exits = self.goal.arrivals[first..].iter().take_while(|exit| exit.pivot == pivot);
        for exit in exits.filter(|exit| exit.turn == turn.reversed()) {
            let pivot = graph.pivot(pivot);
            let angle = pivot.angle(turn, place, exit.place);
            let length = label.distance + pivot.circle.radius * angle + exit.length;
            if (0.0..=room).contains(&angle) && self.best.is_none_or(|(least, ..)| length < least) {
                self.best = Some((length, id, angle));
                self.has_way = Some(true);
            }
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

    fn no_way(&self, graph: &Graph, frontier: &Frontier, start: &End) -> Answer {
        let regions = [start, &self.goal].into_iter().filter_map(|end| end.region(graph));
        Answer::NoWay(regions.fold(self.area(frontier), Aabb::union))
    }
}
