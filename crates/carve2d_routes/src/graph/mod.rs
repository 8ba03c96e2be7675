//! The tangent graph. A pivot's links are found when a search first needs them, and kept until an edit
//! meets the area that they were found in.

mod edits;
mod pivots;
mod sight;

pub use pivots::PivotId;
pub use sight::{Sighting, View};

use crate::math::{Aabb, Vec2, order, wrapped};
use crate::obstacles::{Disc, Obstacles};
use crate::pivot::{Pivot, Survey};
use crate::shadows::Wedge;
use crate::tangent::Turn;
use crate::tree::{NodeId, Tree};
use alloc::{boxed::Box, collections::BTreeMap, collections::VecDeque, sync::Arc, vec::Vec};
use core::f64::consts::TAU;
use pivots::Pivots;
use sight::{Eye, Sight};
use smallvec::SmallVec;

/// A way comes onto a pivot this angle early, so that rounding cannot put one that goes straight on behind it.
pub const LEEWAY: f64 = 2e-9;

/// Where a straight way comes onto a pivot.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub pivot: PivotId,
    pub turn: Turn,
    pub place: f64,
    pub point: Vec2,
    /// That of the straight way.
    pub length: f64,
}

/// A straight way from one pivot to another.
#[derive(Clone, Copy)]
pub struct Link {
    /// Where it leaves the first.
    pub place: f64,
    pub arrival: Arrival,
}

/// All that is known of a pivot's surroundings.
#[derive(Clone)]
pub struct Neighborhood {
    pub survey: Survey,
    /// For each turn, in the order in which a route passes them.
    pub links: [Box<[Link]>; 2],
    /// For each turn, how far the rays that leave the pivot get.
    pub wedges: [Box<[Wedge]>; 2],
    /// No change outside this box matters to it.
    pub area: Aabb,
    leaf: NodeId,
    /// The stretches whose component is known, and which that is.
    components: SmallVec<[(u32, ComponentId); 1]>,
}

/// Names a set of stretches of pivots that links join, all of which are known.
pub type ComponentId = u64;

/// The start or the goal of a route, and the pivots that it sees.
#[derive(Clone)]
pub struct End {
    pub point: Vec2,
    /// How deep it is in the obstacles.
    pub depth: f64,
    /// In an order that follows from their geometry.
    pub arrivals: Vec<Arrival>,
    pub area: Aabb,
}

#[derive(Clone)]
pub struct Graph {
    pub disc: Disc,
    /// Shared with the fields that were made from it.
    pub obstacles: Arc<Obstacles>,
    pivots: Pivots,
    /// The areas of the neighbourhoods.
    areas: Tree,
    /// The area of each component.
    components: BTreeMap<ComponentId, Aabb>,
    next_component: ComponentId,
    /// Boxes round the latest changes, and how many there have ever been.
    changes: VecDeque<Aabb>,
    pub revision: u64,
    sight: Sight,
}

impl Graph {
    pub fn new(disc: Disc) -> Self {
        Self {
            disc,
            obstacles: Arc::default(),
            pivots: Pivots::default(),
            areas: Tree::default(),
            components: BTreeMap::new(),
            next_component: 0,
            changes: VecDeque::new(),
            revision: 0,
            sight: Sight::default(),
        }
    }

    #[inline]
    pub fn pivot(&self, id: PivotId) -> &Pivot {
        &self.pivots.slot(id).pivot
    }

    /// Grows with each search round a pivot or an end, which is what takes time.
    pub fn looks(&self) -> u64 {
        self.sight.looks
    }

    /// The pivots that may meet a box, some perhaps twice.
    pub fn pivots_near(&mut self, bounds: Aabb) -> Vec<Pivot> {
        let mut ids = Vec::new();
        self.obstacles
            .near(bounds, |id, _| ids.extend(self.pivots.of_obstacle(id, &self.obstacles)));
        ids.into_iter().map(|id| *self.pivot(id)).collect()
    }

    /// A pivot and its neighbourhood, which is worked out if it is not known.
    #[inline]
    pub fn explore(&mut self, id: PivotId) -> (&Pivot, &Neighborhood) {
        if self.pivots.slot(id).neighborhood.is_none() {
            let neighborhood = self.find_neighborhood(id);
            self.pivots.slot_mut(id).neighborhood = Some(neighborhood);
        }
        let slot = self.pivots.slot(id);
        (&slot.pivot, slot.neighborhood.as_deref().expect("it has just been found"))
    }

    #[cold]
    fn find_neighborhood(&mut self, id: PivotId) -> Box<Neighborhood> {
        let pivot = *self.pivot(id);
        let view =
            self.sight.look(Eye::Pivot(&pivot), f64::INFINITY, &self.obstacles, &mut self.pivots);
        let links = Turn::BOTH.map(|turn| {
            let link = |seen: &Sighting| Link {
                place: pivot.place_of(turn.normal(seen.tangent.heading)),
                arrival: self.pivots.arrival(seen),
            };
            let mut links =
                Vec::from_iter(view.sightings.iter().filter(|seen| seen.turn == turn).map(link));
            links.sort_unstable_by(|p, q| {
                (turn.sign() * p.place)
                    .total_cmp(&(turn.sign() * q.place))
                    .then_with(|| self.pivots.order(&p.arrival, &q.arrival))
            });
            links.into_boxed_slice()
        });
        let area = view.area.union(pivot.bounds().grown(pivot.reach));
        Box::new(Neighborhood {
            survey: Survey::of(&pivot, &self.obstacles),
            links,
            wedges: view.wedges.each_ref().map(|wedges| wedges[..].into()),
            area,
            leaf: self.areas.insert(id, area),
            components: SmallVec::new(),
        })
    }

    /// What a point at a depth sees, up to a distance.
    pub fn end(&mut self, point: Vec2, depth: f64, limit: f64) -> (End, &View) {
        let view =
            self.sight.look(Eye::Point { point, depth }, limit, &self.obstacles, &mut self.pivots);
        let mut arrivals =
            Vec::from_iter(view.sightings.iter().map(|seen| self.pivots.arrival(seen)));
        arrivals.sort_unstable_by(|p, q| self.pivots.order(p, q));
        (End { point, depth, arrivals, area: view.area }, view)
    }

    /// The component that a way comes onto and its area, if that is known.
    pub fn component(&self, arrival: &Arrival) -> Option<(ComponentId, Aabb)> {
        let slot = self.pivots.slot(arrival.pivot);
        let neighborhood =
            slot.neighborhood.as_ref().filter(|known| !known.components.is_empty())?;
        let stretch = neighborhood.survey.stretch(&slot.pivot, arrival.place);
        let &(_, id) = neighborhood.components.iter().find(|&&(known, _)| known == stretch)?;
        Some((id, *self.components.get(&id)?))
    }

    /// Notes that some stretches of explored pivots are a whole component.
    pub fn add_component(&mut self, stretches: impl IntoIterator<Item = (PivotId, u32)>) {
        let id = self.next_component;
        self.next_component += 1;
        let mut area = Aabb::EMPTY;
        for (pivot, stretch) in stretches {
            let neighborhood =
                self.pivots.slot_mut(pivot).neighborhood.as_mut().expect("it has been explored");
            neighborhood.components.retain(|&mut (known, _)| known != stretch);
            neighborhood.components.push((stretch, id));
            area = area.union(neighborhood.area);
        }
        self.components.insert(id, area);
    }
}

impl Pivots {
    fn arrival(&self, seen: &Sighting) -> Arrival {
        let Sighting { pivot: id, pivot_turn: turn, tangent, .. } = *seen;
        let pivot = &self.slot(id).pivot;
        let early = f64::min(LEEWAY, 0.5 * tangent.length / pivot.circle.radius);
        let place = pivot.place_of(turn.normal(tangent.heading)) - turn.sign() * early;
        let place = if pivot.is_whole() { wrapped(place) % TAU } else { place };
        Arrival {
            pivot: id,
            turn,
            place,
            point: tangent.end,
            length: tangent.length - early * pivot.circle.radius,
        }
    }

    /// An order that does not depend on ids, and so not on what was cached.
    fn order(&self, first: &Arrival, second: &Arrival) -> core::cmp::Ordering {
        first.length.total_cmp(&second.length).then_with(|| {
            let [ours, theirs] = [first, second].map(|arrival| &self.slot(arrival.pivot).pivot);
            order(ours.circle.center, theirs.circle.center)
                .then(ours.circle.radius.total_cmp(&theirs.circle.radius))
                .then(order(ours.first, theirs.first))
                .then(ours.span.total_cmp(&theirs.span))
                .then(first.turn.cmp(&second.turn))
        })
    }
}
