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
use crate::shadows::{Horizon, Rays};
use crate::tangent::Turn;
use crate::tree::{NodeId, Tree};
use alloc::{boxed::Box, collections::BTreeMap, collections::VecDeque, sync::Arc, vec::Vec};
use core::f64::consts::TAU;
use pivots::Pivots;
use sight::{Eye, Sight};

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

/// All that is known of the ways that leave a pivot with one turn.
#[derive(Clone)]
pub struct Neighborhood {
    pub survey: Survey,
    /// In the order in which a route passes them.
    pub links: Box<[Link]>,
    /// Shared with the fields that were made from it.
    pub horizon: Arc<Horizon>,
    /// No change outside this box matters to it.
    pub area: Aabb,
    leaf: NodeId,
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
    /// The areas of the neighbourhoods, each under twice its pivot's id plus its turn.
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

    /// A pivot and its neighbourhood for a turn, which is worked out if it is not known.
    #[inline]
    pub fn explore(&mut self, id: PivotId, turn: Turn) -> (&Pivot, &Neighborhood) {
        if self.pivots.slot(id).neighborhoods[turn as usize].is_none() {
            let neighborhood = self.find_neighborhood(id, turn);
            self.pivots.slot_mut(id).neighborhoods[turn as usize] = Some(neighborhood);
        }
        let slot = self.pivots.slot(id);
        (&slot.pivot, slot.neighborhoods[turn as usize].as_deref().expect("it has just been found"))
    }

    #[cold]
    fn find_neighborhood(&mut self, id: PivotId, turn: Turn) -> Box<Neighborhood> {
        let pivot = *self.pivot(id);
        let view = self.sight.look(
            Eye::Pivot(&pivot, turn),
            f64::INFINITY,
            &self.obstacles,
            &mut self.pivots,
        );
        let link = |seen: &Sighting| Link {
            place: pivot.place_of(turn.normal(seen.tangent.heading)),
            arrival: self.pivots.arrival(seen),
        };
        let mut links: Box<[Link]> = view.sightings.iter().map(link).collect();
        links.sort_unstable_by(|p, q| {
            (turn.sign() * p.place)
                .total_cmp(&(turn.sign() * q.place))
                .then_with(|| self.pivots.order(&p.arrival, &q.arrival))
        });
        let area = view.area.union(pivot.surroundings());
        let known = self.pivots.slot(id).survey().cloned();
        Box::new(Neighborhood {
            survey: known.unwrap_or_else(|| Survey::of(&pivot, &self.obstacles)),
            links,
            horizon: Arc::new(Horizon::new(Rays::new(&pivot.circle, turn), &view.wedges)),
            area,
            leaf: self.areas.insert(2 * id + turn as u32, area),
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
        let stretch = slot.survey()?.stretch(&slot.pivot, arrival.place);
        let &(_, id) = slot.components.iter().find(|&&(known, _)| known == stretch)?;
        Some((id, *self.components.get(&id)?))
    }

    /// Notes that some stretches of explored pivots are a whole component.
    pub fn add_component(&mut self, stretches: impl IntoIterator<Item = (PivotId, u32)>) {
        let id = self.next_component;
        self.next_component += 1;
        let mut area = Aabb::EMPTY;
        for (pivot, stretch) in stretches {
            let slot = self.pivots.slot_mut(pivot);
            slot.components.retain(|&mut (known, _)| known != stretch);
            slot.components.push((stretch, id));
            area = slot
                .neighborhoods
                .iter()
                .flatten()
                .fold(area, |area, known| area.union(known.area));
        }
        self.components.insert(id, area);
    }
}

impl Pivots {
    fn arrival(&self, seen: &Sighting) -> Arrival {
        let Sighting { pivot: id, turn, tangent } = *seen;
        let pivot = &self.slot(id).pivot;
        let early = f64::min(LEEWAY, 0.5 * tangent.length / pivot.circle.radius);
        let normal = turn.normal(tangent.heading);
        let place = pivot.place_of(normal) - turn.sign() * early;
        let place = if pivot.is_whole() { wrapped(place) % TAU } else { place };
        Arrival {
            pivot: id,
            turn,
            place,
            point: tangent.end,
            length: pivot.length_to(tangent.start, normal, tangent.length)
                - early * pivot.circle.radius,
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
