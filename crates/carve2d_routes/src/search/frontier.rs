//! A* over the tangent graph, or Dijkstra's algorithm if there is no goal.
//!
//! Each label is one way of arriving on a pivot. Equal estimates are taken in the order in which their labels
//! were made, which follows from the geometry, so the result does not depend on what was cached.

use crate::graph::{Arrival, End, Graph, LEEWAY, Neighborhood};
use crate::math::{Aabb, Vec2};
use crate::queue::Queue;
use crate::route::Bend;
use alloc::vec::Vec;

pub type LabelId = u32;

#[derive(Clone, Copy)]
pub struct Label {
    pub arrival: Arrival,
    /// The length of the way up to the arrival.
    pub distance: f64,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub enum Origin {
    /// It comes straight from the start with this number.
    Start(u32),
    /// It has gone on from a label, and round that pivot by an angle.
    After(LabelId, f64),
}

#[derive(Clone, Default)]
pub struct Frontier {
    pub labels: Vec<Label>,
    queue: Queue<LabelId>,
    /// The least distance at which each link of each pivot that was reached is left.
    departures: Vec<f64>,
    /// By pivot and turn: the search that last reached it, and where its departures then began.
    offsets: Vec<(u64, u32)>,
    searches: u64,
    goal: Option<Vec2>,
    /// Holds all that the search has depended on.
    pub area: Option<Aabb>,
}

impl Frontier {
    pub fn reset(&mut self, goal: Option<Vec2>) {
        self.labels.clear();
        self.queue.clear();
        self.departures.clear();
        self.searches += 1;
        self.goal = goal;
        self.area = None;
    }

    pub fn add_start(&mut self, start: &End, number: u32) {
        for &arrival in &start.arrivals {
            self.push(Label { arrival, distance: arrival.length, origin: Origin::Start(number) });
        }
        self.cover(start.area);
    }

    fn cover(&mut self, area: Aabb) {
        self.area = Some(self.area.map_or(area, |old| old.union(area)));
    }

    #[inline]
    fn push(&mut self, label: Label) {
        let rest = self.goal.map_or(0.0, |goal| goal.distance(label.arrival.point));
        self.queue.push(label.distance + rest, self.labels.len() as LabelId);
        self.labels.push(label);
    }

    /// Takes the most promising label, unless no way through it is shorter than a bound, and goes on from it.
    /// Returns it with the angle that there is room to turn through.
    #[inline]
    pub fn advance(&mut self, graph: &mut Graph, bound: f64) -> Option<(LabelId, f64)> {
        self.queue.least_key().filter(|&estimate| estimate <= bound)?;
        let (_, id) = self.queue.pop()?;
        let Label { arrival, distance, .. } = self.labels[id as usize];
        let (pivot, neighborhood) = graph.explore(arrival.pivot, arrival.turn);
        let links = &neighborhood.links;
        let offset = self.offset(&arrival, neighborhood);
        let room = neighborhood.survey.room(pivot, arrival.turn, arrival.place);

        let next =
            links.partition_point(|link| arrival.turn.sign() * (link.place - arrival.place) < 0.0);
        let behind = if pivot.is_whole() { 0..next } else { 0..0 };
        for index in (next..links.len()).chain(behind) {
            let link = &links[index];
            let angle = pivot.angle(arrival.turn, arrival.place, link.place);
            let departure = distance + pivot.circle.radius * angle;
            // A way that is no better here is no better further round.
            if angle > room || departure >= self.departures[offset + index] {
                break;
            }
            self.departures[offset + index] = departure;
            self.push(Label {
                arrival: link.arrival,
                distance: departure + link.arrival.length,
                origin: Origin::After(id, angle),
            });
        }
        Some((id, room))
    }

    #[inline]
    fn offset(&mut self, arrival: &Arrival, neighborhood: &Neighborhood) -> usize {
        let index = 2 * arrival.pivot as usize + arrival.turn as usize;
        if self.offsets.len() <= index {
            self.offsets.resize(index + 1, (0, 0));
        }
        if self.offsets[index].0 != self.searches {
            self.offsets[index] = (self.searches, self.departures.len() as u32);
            self.departures.resize(self.departures.len() + neighborhood.links.len(), f64::INFINITY);
            self.cover(neighborhood.area);
        }
        self.offsets[index].1 as usize
    }

    /// The bends of the way that ends by going on from a label through an angle, in order.
    pub fn bends(&self, graph: &mut Graph, last: LabelId, angle: f64) -> Vec<Bend> {
        let mut bends = Vec::new();
        let mut origin = Origin::After(last, angle);
        while let Origin::After(id, angle) = origin {
            let label = self.labels[id as usize];
            let Arrival { turn, place, .. } = label.arrival;
            let early = angle.min(LEEWAY);
            let place = place + turn.sign() * early;
            let angle = angle - early;
            let (pivot, neighborhood) = graph.explore(label.arrival.pivot, turn);
            let pinches =
                neighborhood.survey.pinches.iter().map(|&pinch| pivot.angle(turn, place, pinch));
            let mut pinches = Vec::from_iter(pinches.filter(|pinch| (0.0..angle).contains(pinch)));
            pinches.sort_unstable_by(f64::total_cmp);
            let first = pivot.normal_at(place);
            bends.push(Bend {
                circle: pivot.circle,
                first,
                angle: turn.sign() * angle,
                pinches,
                reach: pivot.reach,
                give: pivot.give,
            });
            origin = label.origin;
        }
        bends.reverse();
        bends
    }
}
