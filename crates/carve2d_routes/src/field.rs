//! The distance and the direction to the nearest goal, from everywhere.
//!
//! Dijkstra's algorithm from the goals gives the distance on each pivot. The last leg to any point leaves a goal
//! or a pivot, so a sample takes the best of the tangents that are clear. A grid lists those that may be.

use crate::curve::Way;
use crate::graph::Graph;
use crate::math::{
    Aabb, Vec2, angle_between, narrow, narrow_vector, quarter_turns, sqrt, turned, widen_pair,
    wrapped,
};
use crate::obstacles::Obstacles;
use crate::pivot::Pivot;
use crate::router::Stamp;
use crate::search::Footing;
use crate::search::frontier::{Frontier, Label, Origin};
use crate::shadows::{Headings, Horizon, Rays, overlap, unwrapped};
use crate::tangent::{Circle, Tangent, Turn};
use crate::tree::Tree;
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use carve2d::Scalar;
use carve2d::nalgebra::{Point2, Vector2};
use core::f64::consts::TAU;
use core::fmt;
use once_cell::race::OnceBox;
use smallvec::SmallVec;

/// The grid has about this many cells for each source.
const CELLS_PER_SOURCE: f64 = 8.0;

/// A source's headings are widened by this, so that no point falls between two that meet.
const SEAM: f64 = 1e-9;

/// The shortest ways to some goals from everywhere, for a horde. See [`Router::field`](crate::Router::field).
///
/// It borrows nothing, and threads can share it. It shows the geometry as it was, until it is
/// [updated](crate::Router::update_field). The first sample near a place costs about fifteen of the later ones.
#[doc(alias("FlowField", "DijkstraMap"))]
pub struct Field<T: Scalar = f32> {
    pub(crate) goals: Vec<Point2<T>>,
    pub(crate) max_distance: f64,
    pub(crate) stamp: Stamp,
    /// Holds all that it depends on.
    pub(crate) area: Aabb,
    obstacles: Arc<Obstacles>,
    sources: Vec<Source>,
    /// The areas of the sources.
    tree: Tree,
    grid: Grid,
}

/// What a [`Field`] says of one point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample<T: Scalar = f32> {
    /// The length of the shortest route to a goal.
    pub distance: T,
    /// The unit direction in which that sets out, or zero at the goal.
    pub direction: Vector2<T>,
    /// The number of that goal, in the order given.
    pub goal: usize,
}

/// A goal, or a part of a pivot that one way from a goal is the shortest to.
struct Source {
    /// `None` for a goal.
    pivot: Option<Pivot>,
    circle: Circle,
    turn: Turn,
    /// Where the way comes onto the pivot, and the angle that it goes on for.
    first: Vec2,
    span: f64,
    distance: f64,
    /// How deep a goal is in the obstacles.
    depth: f64,
    goal: u32,
    horizon: Arc<Horizon>,
    /// Those of the rays that leave it.
    headings: Headings,
}

struct Grid {
    origin: Vec2,
    cell_size: f64,
    counts: [usize; 2],
    /// Each is worked out when it is first sampled.
    cells: Vec<OnceBox<Candidates>>,
}

/// The numbers of the sources that may reach a box, each after the least distance that it can give there, in order.
type Candidates = Vec<(f64, u32)>;

impl<T: Scalar> Field<T> {
    /// The distance and the direction at a point. `None` if the disc overlaps something there, or has no way to
    /// a goal within the field's distance.
    pub fn sample(&self, point: impl Into<[T; 2]>) -> Option<Sample<T>> {
        let (distance, direction, goal) = self.shortest(widen_pair(point))?;
        Some(Sample {
            distance: narrow(distance),
            direction: narrow_vector(direction),
            goal: goal as usize,
        })
    }

    /// The goals, in the order given.
    pub fn goals(&self) -> &[Point2<T>] {
        &self.goals
    }

    /// The distance of a [sample](Self::sample).
    pub fn distance(&self, point: impl Into<[T; 2]>) -> Option<T> {
        self.sample(point).map(|sample| sample.distance)
    }

    /// The direction of a [sample](Self::sample), or zero if there is none.
    pub fn direction(&self, point: impl Into<[T; 2]>) -> Vector2<T> {
        self.sample(point).map_or(narrow_vector(Vec2::ZERO), |sample| sample.direction)
    }

    /// Each goal has its footing, unless it is blocked.
    pub(crate) fn new(
        graph: &mut Graph,
        goals: Vec<Point2<T>>,
        footings: &[Option<Footing>],
        max_distance: f64,
        stamp: Stamp,
    ) -> Self {
        let mut sources = Vec::new();
        let mut frontier = Frontier::default();
        frontier.reset(None);
        for (goal, footing) in (0..).zip(footings) {
            let Some(Footing { point, depth }) = *footing else { continue };
            let (end, view) = graph.end(point, depth, max_distance);
            let circle = Circle::point(point);
            let turn = Turn::Left;
            let horizon = Arc::new(Horizon::new(Rays::new(&circle, turn), &view.wedges));
            let headings = [0.0, 4.0];
            let source = Source {
                pivot: None,
                circle,
                turn,
                first: Vec2::X,
                span: TAU,
                distance: 0.0,
                depth,
                goal,
                horizon,
                headings,
            };
            sources.push((source, end.area));
            frontier.add_start(&end, goal);
        }
        add_pivots(graph, &mut frontier, max_distance, &mut sources);

        let (sources, areas): (Vec<Source>, Vec<Aabb>) = sources.into_iter().unzip();
        let at_goals = goals.iter().map(|&goal| Aabb::around(widen_pair(goal), 0.0));
        let area = at_goals.chain(frontier.area).fold(Aabb::EMPTY, Aabb::union);
        let grid = Grid::new(&sources, area);
        Self {
            goals,
            max_distance,
            stamp,
            area,
            obstacles: graph.obstacles.clone(),
            sources,
            tree: Tree::of(areas),
            grid,
        }
    }

    /// The distance, the direction and the goal.
    fn shortest(&self, point: Vec2) -> Option<(f64, Vec2, u32)> {
        let depth = self.obstacles.depth_at(point).filter(|_| point.is_finite())?;
        let outside;
        let candidates = match self.grid.cell_at(point) {
            Some((cell, bounds)) => cell.get_or_init(|| Box::new(self.sources_reaching(bounds))),
            None => {
                outside = self.sources_reaching(Aabb::around(point, 0.0));
                &outside
            }
        };
        // The best of the ways that look open is nearly always so, and only that is tested in full.
        let mut blocked: SmallVec<[u32; 4]> = SmallVec::new();
        loop {
            let mut best: Option<(f64, u32, Tangent)> = None;
            for &(least, number) in candidates {
                if least > best.map_or(self.max_distance, |(distance, ..)| distance) {
                    break;
                }
                if let Some((distance, tangent)) =
                    self.way_from(&self.sources[number as usize], point, depth)
                    && best.is_none_or(|(least, first, _)| (distance, number) < (least, first))
                    && !blocked.contains(&number)
                {
                    best = Some((distance, number, tangent));
                }
            }
            let (distance, number, tangent) =
                best.filter(|&(distance, ..)| distance <= self.max_distance)?;
            let source = &self.sources[number as usize];
            if self.obstacles.is_clear(tangent.start, point, depth.max(source.depth)) {
                return Some((distance, -tangent.heading, source.goal));
            }
            blocked.push(number);
        }
    }

    /// The length of the way through a source and its last leg, unless that is plainly blocked.
    #[inline]
    fn way_from(&self, source: &Source, point: Vec2, depth: f64) -> Option<(f64, Tangent)> {
        if source.pivot.is_none() && point == source.circle.center {
            return Some((
                0.0,
                Tangent { start: point, end: point, heading: Vec2::ZERO, length: 0.0 },
            ));
        }
        let give = source.pivot.as_ref().map_or(0.0, |pivot| pivot.give);
        let tangent =
            source.circle.tangent(source.turn, &Circle::point(point), Turn::Left, give)?;
        let normal = source.turn.normal(tangent.heading);
        let heading = quarter_turns(tangent.heading);
        let is_among =
            unwrapped(source.headings).into_iter().any(|range| overlap(range, [heading; 2]));
        let wedge = if is_among { source.horizon.within([heading; 2]).next() } else { None };
        if let Some(wedge) = wedge {
            let is_stopped = |id: u32| {
                self.obstacles.blocks(id, &Way::new(tangent.start, point), depth.max(source.depth))
            };
            if tangent.length * tangent.length > wedge.depth_squared
                || wedge.obstacle.is_some_and(is_stopped)
            {
                return None;
            }
        }
        let Some(pivot) = &source.pivot else { return Some((tangent.length, tangent)) };
        let mut angle = 0.0;
        let mut length = tangent.length;
        if wedge.is_some() {
            angle = wrapped(source.turn.sign() * angle_between(source.first, normal));
            if angle > 0.5 * (source.span + TAU) {
                angle = 0.0;
            }
        } else if depth > 0.0 && !pivot.has(normal) && pivot.nearly_has(normal, tangent.length) {
            angle = pivot.angle(source.turn, pivot.place_of(source.first), pivot.place_of(normal));
            length = pivot.length_to(point, normal, length);
        }
        let is_on_source = wedge.is_some() || angle > 0.0 && angle <= source.span + SEAM;
        is_on_source.then_some((source.distance + source.circle.radius * angle + length, tangent))
    }

    fn sources_reaching(&self, bounds: Aabb) -> Candidates {
        let mut candidates = Vec::new();
        self.tree.within(bounds, |number| {
            let source = &self.sources[number as usize];
            // A point that is sunk in a wall may be just outside the rays along that.
            let bounds = bounds.grown(source.pivot.as_ref().map_or(0.0, |pivot| 2.0 * pivot.give));
            if source.horizon.may_reach(&bounds, source.headings) {
                let straight = sqrt(bounds.distance_squared(source.circle.at(source.first)));
                candidates.push(((source.distance + straight) * (1.0 - SEAM), number));
            }
        });
        candidates.sort_unstable_by(|p, q| p.0.total_cmp(&q.0));
        candidates.shrink_to_fit();
        candidates
    }
}

/// Runs the search from the goals to its end, and adds the sources that it finds, each with its area.
fn add_pivots(
    graph: &mut Graph,
    frontier: &mut Frontier,
    max_distance: f64,
    sources: &mut Vec<(Source, Aabb)>,
) {
    let mut settled = Vec::new();
    while let Some((id, room)) = frontier.advance(graph, max_distance) {
        settled.push((id as usize, room));
    }
    let labels = &frontier.labels;
    let mut goals: Vec<u32> = Vec::with_capacity(labels.len());
    for label in labels {
        goals.push(match label.origin {
            Origin::Start(goal) => goal,
            Origin::After(before, _) => goals[before as usize],
        });
    }

    let side = |&(id, _): &(usize, f64)| (labels[id].arrival.pivot, labels[id].arrival.turn);
    settled.sort_by_key(side);
    let mut spans = Vec::new();
    for rivals in settled.chunk_by(|p, q| side(p) == side(q)) {
        let pivot = graph.pivot(side(&rivals[0]).0);
        spans.extend(rivals.iter().filter_map(|&(id, room)| {
            Some((id, winning_span(pivot, labels, (id, room), rivals)?))
        }));
    }
    // Equal ways go to the first source, so these must not be in the order of the pivots' ids.
    spans.sort_unstable_by_key(|&(id, _)| id);
    for (id, span) in spans {
        let Label { arrival, distance, .. } = labels[id];
        let (pivot, neighborhood) = graph.explore(arrival.pivot, arrival.turn);
        let turn = arrival.turn;
        let first = pivot.normal_at(arrival.place);
        let rightmost = turn.heading(if turn == Turn::Left { first } else { turned(first, -span) });
        let [low, high] = [-SEAM, span + SEAM].map(|angle| quarter_turns(turned(rightmost, angle)));
        let headings = if span + 2.0 * SEAM >= TAU {
            [0.0, 4.0]
        } else {
            [low, if high < low { high + 4.0 } else { high }]
        };
        let source = Source {
            pivot: Some(*pivot),
            circle: pivot.circle,
            turn,
            first,
            span,
            distance,
            depth: 0.0,
            goal: goals[id],
            horizon: neighborhood.horizon.clone(),
            headings,
        };
        sources.push((source, neighborhood.area));
    }
}

/// The angle round a pivot over which a label is the shortest way, among rivals that each have an angle of room.
fn winning_span(
    pivot: &Pivot,
    labels: &[Label],
    (id, room): (usize, f64),
    rivals: &[(usize, f64)],
) -> Option<f64> {
    // The angle from one label to another, if the first can go on to there, and by how much it is then longer.
    let excess = |from: usize, room: f64, to: usize| {
        let [from, to] = [&labels[from], &labels[to]];
        let angle = pivot.angle(from.arrival.turn, from.arrival.place, to.arrival.place);
        (0.0..=room)
            .contains(&angle)
            .then_some((angle, from.distance + pivot.circle.radius * angle - to.distance))
    };
    let mut span = room;
    for &(rival, rival_room) in rivals {
        if excess(rival, rival_room, id).is_some_and(|(_, excess)| excess < 0.0) {
            return None;
        }
        if let Some((angle, _)) = excess(id, room, rival).filter(|&(_, excess)| excess > 0.0) {
            span = span.min(angle);
        }
    }
    Some(span)
}

impl Grid {
    fn new(sources: &[Source], area: Aabb) -> Self {
        let around = sources
            .iter()
            .map(|source| Aabb::around(source.circle.center, 0.0))
            .fold(Aabb::EMPTY, Aabb::union);
        let bounds = around.grown(0.25 * around.size().max_element()).intersection(area);
        let size = bounds.size().max(Vec2::ZERO);
        let wanted = CELLS_PER_SOURCE * sources.len() as f64;
        let cell_size = sqrt(size.x * size.y / wanted).max(size.max_element() / wanted);
        let counts = size.to_array().map(|side| libm::ceil(side / cell_size) as usize);
        Self {
            origin: bounds.min,
            cell_size,
            counts,
            cells: (0..counts[0] * counts[1]).map(|_| OnceBox::new()).collect(),
        }
    }

    fn cell_at(&self, point: Vec2) -> Option<(&OnceBox<Candidates>, Aabb)> {
        let place = (point - self.origin) / self.cell_size;
        let [column, row] = place.to_array().map(|number| number as usize);
        if !(place.x >= 0.0 && place.y >= 0.0 && column < self.counts[0] && row < self.counts[1]) {
            return None;
        }
        let center = self.origin + (Vec2::new(column as f64, row as f64) + 0.5) * self.cell_size;
        Some((
            &self.cells[row * self.counts[0] + column],
            Aabb::around(center, 0.501 * self.cell_size),
        ))
    }
}

impl<T: Scalar> fmt::Debug for Field<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Field").field("goals", &self.goals).finish_non_exhaustive()
    }
}
