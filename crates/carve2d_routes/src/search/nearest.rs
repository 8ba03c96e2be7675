//! The nearest place to a goal that can be reached.
//!
//! It is on the rim of the free space: abreast of the goal on one grown obstacle, or where two of those cross.
//! Such places are gathered in ever wider rings round the goal, and tried from the nearest on.

use super::Footing;
use super::crossing::{Answer, Crossing, Question};
use super::frontier::Frontier;
use crate::graph::{End, Graph};
use crate::math::{Aabb, Vec2};
use crate::obstacles::{Obstacle, Obstacles};
use crate::queue::Queue;
use alloc::vec::Vec;

/// A place is first compared with this many of those that had no way.
const REMEMBERED: usize = 64;

#[derive(Clone)]
pub struct Nearest {
    goal: Vec2,
    /// The obstacles that come this near to the goal, when grown, have been gathered.
    radius: Option<f64>,
    unread: Vec<Obstacle>,
    places: Queue<[u64; 2]>,
    /// The place that is being tried.
    trial: Option<(Vec2, Crossing)>,
    rejected: Vec<Vec2>,
    /// Holds all that it has depended on, apart from the trial.
    area: Aabb,
}

impl Nearest {
    pub fn new(goal: Vec2, area: Aabb) -> Self {
        Self {
            goal,
            radius: None,
            unread: Vec::new(),
            places: Queue::default(),
            trial: None,
            rejected: Vec::new(),
            area,
        }
    }

    pub fn area(&self, frontier: &Frontier) -> Aabb {
        self.trial
            .as_ref()
            .map_or(self.area, |(_, crossing)| self.area.union(crossing.area(frontier)))
    }

    /// Takes one step.
    pub fn advance(
        &mut self,
        graph: &mut Graph,
        frontier: &mut Frontier,
        start: &End,
    ) -> Option<Vec2> {
        if let Some((place, crossing)) = &mut self.trial {
            let place = *place;
            let Answer::NoWay(area) = crossing.advance(graph, frontier, start)? else {
                return Some(place);
            };
            self.area = self.area.union(area);
            self.rejected.push(place);
            self.trial = None;
        } else if let Some(obstacle) = self.unread.pop() {
            self.add_places(&obstacle, &graph.obstacles);
        } else if self.places.least_key().is_some_and(|distance| Some(distance) <= self.radius) {
            let (_, place) = self.places.pop()?;
            return self.try_place(Vec2::from(place.map(f64::from_bits)), graph, frontier, start);
        } else if self.radius >= Some(self.goal.distance(start.point)) {
            return Some(start.point);
        } else {
            self.widen(graph, start);
        }
        None
    }

    fn widen(&mut self, graph: &Graph, start: &End) {
        let furthest = self.goal.distance(start.point);
        let inner = self.radius.unwrap_or(f64::NEG_INFINITY);
        let outer = (1.5 * inner).max(graph.disc.radius).max(furthest / 256.0).min(furthest);
        let ring = Aabb::around(self.goal, outer);
        self.area = self.area.union(ring);
        self.radius = Some(outer);
        let region = start.region(graph).unwrap_or(Aabb::EVERYTHING);
        graph.obstacles.tree.any(
            |bounds| bounds.meets(&ring) && bounds.meets(&region),
            |id| {
                let obstacle = graph.obstacles.get(id);
                let distance = obstacle.curve.distance(self.goal) - obstacle.reach - obstacle.give;
                if inner < distance && distance <= outer {
                    self.unread.push(*obstacle);
                }
                false
            },
        );
    }

    fn add_places(&mut self, obstacle: &Obstacle, obstacles: &Obstacles) {
        let touches = |other: &Obstacle, place: Vec2| {
            (other.curve.distance(place) - other.reach).abs() <= other.slop
        };
        let rims = obstacle.curve.offsets(obstacle.reach);
        let mut places = Vec::from_iter(
            rims.iter().map(|rim| rim.nearest(self.goal)).filter(|&place| touches(obstacle, place)),
        );
        obstacles.near(obstacle.grown_bounds(), |_, other| {
            if obstacle.key() < other.key() {
                for other_rim in other.curve.offsets(other.reach) {
                    let crossings =
                        rims.iter().filter_map(|rim| rim.crossings(&other_rim)).flatten();
                    places.extend(
                        crossings
                            .filter(|&place| touches(obstacle, place) && touches(other, place)),
                    );
                }
            }
        });
        places.dedup();
        for place in places.into_iter().filter(|&place| obstacles.is_clear(place, place, 0.0)) {
            self.places.push(place.distance(self.goal), place.to_array().map(f64::to_bits));
        }
    }

    fn try_place(
        &mut self,
        place: Vec2,
        graph: &mut Graph,
        frontier: &mut Frontier,
        start: &End,
    ) -> Option<Vec2> {
        if graph.obstacles.is_clear(start.point, place, start.depth) {
            return Some(place);
        }
        let recent = self.rejected.iter().rev().take(REMEMBERED);
        let neighbor =
            recent.min_by(|p, q| p.distance_squared(place).total_cmp(&q.distance_squared(place)));
        let is_outside =
            start.region(graph).is_some_and(|region| !region.meets(&Aabb::around(place, 0.0)));
        if is_outside
            || neighbor.is_some_and(|&neighbor| graph.obstacles.is_clear(neighbor, place, 0.0))
        {
            return None;
        }
        let end = Footing { point: place, depth: 0.0 };
        self.trial =
            Some((place, Crossing::new(graph, frontier, start, end, Question::IsThereAWay)));
        None
    }
}
