//! One search for a route, which may take several calls.

mod crossing;
mod flood;
pub(crate) mod frontier;
mod misses;
mod nearest;

pub(crate) use misses::Misses;

use crate::graph::{End, Graph};
use crate::math::{Aabb, Vec2, narrow_point, widen, widen_pair};
use crate::route::{NoRoute, Route};
use carve2d::Scalar;
use carve2d::nalgebra::Point2;
use core::fmt;
use crossing::{Answer, Crossing, Question};
use frontier::Frontier;
use nearest::Nearest;

/// A search for a route that is bounded by length, or that goes on over several frames. See [`Router::resume`](crate::Router::resume).
#[derive(Clone)]
pub struct Search<T: Scalar = f32> {
    pub(crate) from: Point2<T>,
    pub(crate) to: Point2<T>,
    pub(crate) max_length: Option<T>,
    pub(crate) progress: Option<Progress>,
    pub(crate) frontier: Frontier,
}

/// A free place, at or within a few tolerances of a point that was given.
#[derive(Clone, Copy)]
pub(crate) struct Footing {
    pub point: Vec2,
    /// How deep it is in the obstacles.
    pub depth: f64,
}

#[derive(Clone)]
pub(crate) struct Progress {
    start: End,
    /// `None` if it is blocked.
    goal: Option<Vec2>,
    stage: Stage,
    /// The router that it is of, and its graph's revision at the last step.
    pub stamp: crate::router::Stamp,
}

#[derive(Clone)]
enum Stage {
    Crossing(Crossing),
    Nearest(Nearest),
}

pub(crate) type Outcome<T> = Result<Route<T>, NoRoute<T>>;

impl<T: Scalar> Search<T> {
    /// A search that has not begun.
    pub fn new(from: impl Into<[T; 2]>, to: impl Into<[T; 2]>) -> Self {
        Self {
            from: from.into().into(),
            to: to.into().into(),
            max_length: None,
            progress: None,
            frontier: Frontier::default(),
        }
    }

    /// Looks for no route that is longer than this, and so looks no further away.
    #[must_use]
    pub fn within(self, max_length: T) -> Self {
        Self { max_length: Some(max_length), progress: None, ..self }
    }

    /// Holds all that its progress has depended on.
    pub(crate) fn area(&self) -> Option<Aabb> {
        let Progress { start, stage, .. } = self.progress.as_ref()?;
        let area = match stage {
            Stage::Crossing(crossing) => crossing.area(&self.frontier),
            Stage::Nearest(nearest) => nearest.area(&self.frontier),
        };
        Some(area.union(start.area))
    }

    /// Begins the search, unless the answer is plain. `goal` is `None` if that is blocked.
    pub(crate) fn begin(
        &mut self,
        graph: &mut Graph,
        misses: &mut Misses,
        (start, goal): (Footing, Option<Footing>),
        stamp: crate::router::Stamp,
    ) -> Option<Outcome<T>> {
        let to = widen_pair(self.to);
        let limit = self.max_length.map_or(f64::INFINITY, widen);
        if widen_pair(self.from).distance(to) > limit {
            return Some(Err(NoRoute::TooLong));
        }
        if let Some(goal) = goal
            && graph.obstacles.is_clear(start.point, goal.point, start.depth.max(goal.depth))
        {
            return Some(Ok(self.route(start.point, [], goal.point)));
        }
        let question = if goal.is_some() && limit < f64::INFINITY {
            Question::ShortestWithin(limit)
        } else {
            Question::Shortest
        };
        if question == Question::Shortest
            && let Some(nearest) = misses.recall(graph, start.point, to)
        {
            return Some(Err(no_route(goal.is_some(), nearest)));
        }

        let sight = if goal.is_some() { limit } else { f64::INFINITY };
        let (start, _) = graph.end(start.point, start.depth, sight);
        let stage = match goal {
            Some(goal) => {
                Stage::Crossing(Crossing::new(graph, &mut self.frontier, &start, goal, question))
            }
            None => Stage::Nearest(Nearest::new(to, Aabb::around(to, 0.0))),
        };
        self.progress = Some(Progress { start, goal: goal.map(|goal| goal.point), stage, stamp });
        None
    }

    /// Takes some steps of a search that has begun.
    pub(crate) fn advance(
        &mut self,
        graph: &mut Graph,
        misses: &mut Misses,
        steps: usize,
    ) -> Option<Outcome<T>> {
        let mut progress = self.progress.take()?;
        let to = widen_pair(self.to);
        for _ in 0..steps {
            let Progress { start, goal, stage, .. } = &mut progress;
            match stage {
                Stage::Crossing(crossing) => {
                    match crossing.advance(graph, &mut self.frontier, start) {
                        None => {}
                        Some(Answer::Way(bends)) => {
                            return Some(Ok(self.route(start.point, bends, goal.unwrap_or(to))));
                        }
                        Some(Answer::NoWay(_))
                            if self.max_length.is_some_and(|length| length.is_finite()) =>
                        {
                            return Some(Err(NoRoute::TooLong));
                        }
                        Some(Answer::NoWay(area)) => {
                            *stage = Stage::Nearest(Nearest::new(to, area))
                        }
                    }
                }
                Stage::Nearest(nearest) => {
                    if let Some(place) = nearest.advance(graph, &mut self.frontier, start) {
                        misses.note(graph, start, to, place, nearest.area(&self.frontier));
                        return Some(Err(no_route(goal.is_some(), place)));
                    }
                }
            }
        }
        self.progress = Some(progress);
        None
    }

    fn route(
        &self,
        start: Vec2,
        bends: impl IntoIterator<Item = crate::route::Bend>,
        goal: Vec2,
    ) -> Route<T> {
        let mut route = Route::new(widen_pair(self.from));
        if self.from != self.to {
            route.go_to(start);
            bends.into_iter().for_each(|bend| route.go_round(bend));
            route.go_to(goal);
            route.go_to(widen_pair(self.to));
        }
        route
    }
}

fn no_route<T: Scalar>(is_goal_free: bool, nearest: Vec2) -> NoRoute<T> {
    let nearest = narrow_point(nearest);
    if is_goal_free { NoRoute::Unreachable { nearest } } else { NoRoute::GoalBlocked { nearest } }
}

impl<T: Scalar> fmt::Debug for Search<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search")
            .field("from", &self.from)
            .field("to", &self.to)
            .finish_non_exhaustive()
    }
}
