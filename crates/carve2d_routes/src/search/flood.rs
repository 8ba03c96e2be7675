//! Finding the components of the graph that an end sees, which tells that there is no way without a search.

use crate::graph::{Arrival, End, Graph, PivotId};
use crate::math::Aabb;
use crate::tangent::Turn;
use alloc::{collections::BTreeSet, vec::Vec};

#[derive(Clone)]
pub struct Flood {
    /// The arrivals whose components are yet to be looked at.
    seeds: Vec<Arrival>,
    /// The component under way: what is still to be followed, and the stretches that have been.
    pending: Vec<Arrival>,
    stretches: BTreeSet<(PivotId, u32)>,
    /// Holds all that it has depended on.
    pub area: Aabb,
}

impl Flood {
    pub fn new(end: &End) -> Self {
        Self {
            seeds: end.arrivals.clone(),
            pending: Vec::new(),
            stretches: BTreeSet::new(),
            area: end.area,
        }
    }

    /// Follows one more stretch. Returns false once the graph knows all the components.
    pub fn advance(&mut self, graph: &mut Graph) -> bool {
        loop {
            if let Some(arrival) = self.pending.pop() {
                if self.follow(graph, &arrival) {
                    return true;
                }
                continue;
            }
            if !self.stretches.is_empty() {
                graph.add_component(core::mem::take(&mut self.stretches));
            }
            let Some(seed) = self.seeds.pop() else { return false };
            match graph.component(&seed) {
                Some((_, area)) => self.area = self.area.union(area),
                None => self.pending.push(seed),
            }
        }
    }

    /// Returns whether the stretch is new.
    fn follow(&mut self, graph: &mut Graph, arrival: &Arrival) -> bool {
        let (pivot, neighborhood) = graph.explore(arrival.pivot, arrival.turn);
        let stretch = neighborhood.survey.stretch(pivot, arrival.place);
        if !self.stretches.insert((arrival.pivot, stretch)) {
            return false;
        }
        for turn in Turn::BOTH {
            let (pivot, neighborhood) = graph.explore(arrival.pivot, turn);
            let links = neighborhood
                .links
                .iter()
                .filter(|link| neighborhood.survey.stretch(pivot, link.place) == stretch);
            self.pending.extend(links.map(|link| link.arrival));
            self.area = self.area.union(neighborhood.area);
        }
        true
    }
}

impl End {
    /// A box round all that can be reached from it, if the graph knows all its components.
    pub fn region(&self, graph: &Graph) -> Option<Aabb> {
        self.arrivals
            .iter()
            .try_fold(self.area, |region, arrival| Some(region.union(graph.component(arrival)?.1)))
    }

    /// The area of a component that the graph knows, and that both see.
    pub fn shared_component(&self, other: &Self, graph: &Graph) -> Option<Aabb> {
        let mut ours = Vec::from_iter(
            self.arrivals.iter().filter_map(|arrival| Some(graph.component(arrival)?.0)),
        );
        ours.dedup();
        let mut theirs = other.arrivals.iter().filter_map(|arrival| graph.component(arrival));
        theirs.find(|(id, _)| ours.contains(id)).map(|(_, area)| area)
    }
}
