//! The nearest free place for a shape, by an active-set method.
//!
//! That place lies on a Minkowski edge: at the edge's point nearest the start, or where two edges cross. A
//! circle grows from the start and tries these candidates in turn, as a sweep line would. Only bodies that
//! have ruled out a candidate contribute edges, so most of a pile or a terrain is never visited. A large body
//! contributes only the blocking curve, unless the search must pass through its interior.

use super::shape_query::MAX_SLOP_SHARE;
use super::{ShapeQuery, World};
use crate::collide::slop::{FACE_DEPTH, OVERLAP_DEPTH};
use crate::collide::{ConvexShape, MinkowskiEdge};
use crate::edge::Curve;
use crate::math::float::{max, min};
use crate::math::tolerance::{ANGLE_NOISE, MARGIN, MAX_COORDINATE, REL_TOL_F64, ROUNDING, noise};
use crate::math::{Aabb, Heap, Xy, xy};
use crate::ray::BodyId;
use crate::scene::Placed;
use core::mem::replace;
use smallvec::SmallVec;

impl World<'_> {
    /// The shortest free offset within `reach`, which is zero for a shape that only touches.
    pub fn push_out(&self, shape: &ConvexShape, position: Xy, reach: f64) -> Option<Xy> {
        if !(position.is_in_range() && reach >= 0.0) {
            return None;
        }
        let goal = Goal::free_within(reach);
        self.way_out(shape, position, goal).expect("the search has no bound")
    }

    /// As `push_out`, for any goal. The result may be beyond a wall.
    pub(super) fn way_out(
        &self,
        shape: &ConvexShape,
        position: Xy,
        goal: Goal,
    ) -> Result<Option<Xy>, GaveUp> {
        let mut query = ShapeQuery::new(self, shape, position);
        if query.is_free(position, OVERLAP_DEPTH) || query.begin(position).is_empty() {
            return Ok(Some(Xy::ZERO));
        }
        let place = query.search(position, Goal { may_cross: true, ..goal })?;
        Ok(place.map(|place| place - position))
    }
}

/// A search among more curves than this could cover the whole level, so it tries at most `MAX_PLACES`
/// candidates (guide, rule 16).
pub(super) const MAX_CURVES: usize = 64;
pub(super) const MAX_PLACES: usize = 128;

/// A body with no more curves than this adds them all to the search at once.
const FEW_CURVES: usize = 8;

/// The size of the cache of curves that recently ruled out a place, which are tested first.
const RECENT_CURVES: usize = 16;

/// A search has tried as many places as it may.
#[derive(Debug)]
pub(super) struct GaveUp;

/// The place that is looked for.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub reach: f64,
    /// How many slops deep the shape rests in one surface, and the most that it may be in any other.
    pub depths: [f64; 2],
    /// Whether the place may be beyond a wall.
    pub may_cross: bool,
    pub max_places: usize,
}

impl Goal {
    pub fn free_within(reach: f64) -> Self {
        Self { reach, depths: [0.0, FACE_DEPTH], may_cross: false, max_places: usize::MAX }
    }
}

/// The greater of a number of a body's slops, and a distance.
#[derive(Clone, Copy)]
struct Depth {
    slops: f64,
    distance: f64,
}

impl Depth {
    fn of_slops(slops: f64) -> Self {
        Self { slops, distance: 0.0 }
    }

    fn in_slops(self, slop: f64) -> f64 {
        max(self.slops, self.distance / slop)
    }

    /// The same in the slops of a query against a body.
    fn against(self, query: &ShapeQuery<'_>, body: &Placed<'_>) -> f64 {
        self.in_slops(query.slop_against(body.magnitude()))
    }
}

/// What happens when the circle has grown to a radius.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Candidate {
    /// More curves must be fetched from the active bodies.
    Widen,
    /// The circle reaches this edge.
    Edge(u32),
    Crossing,
}

/// The radius, the negated place, and the event. Negating breaks ties toward the greater coordinates.
type Task = (f64, [f64; 2], Candidate);

struct FreeSearch<'a> {
    query: &'a ShapeQuery<'a>,
    start: Xy,
    goal: Goal,
    /// No place within this distance is free.
    radius: f64,
    /// The active set. With `Some(distance)`, all of the body's curves within that distance have been added. With
    /// `None`, its curves are added one by one, as they block.
    bodies: SmallVec<[(Placed<'a>, Option<f64>); 4]>,
    /// The curves that have been added one by one.
    curves: SmallVec<[Curve; 8]>,
    /// See [`RECENT_CURVES`]. Each has its slop.
    recent: SmallVec<[(Curve, f64); 8]>,
    edges: SmallVec<[(MinkowskiEdge, f64); 32]>,
    /// The edges that the circle currently cuts: each one's index, box, and greatest distance from the start.
    cut: SmallVec<[(u32, Aabb, f64); 32]>,
    tasks: Heap<Task>,
}

impl ShapeQuery<'_> {
    /// `None` if there is no such place, or the search gives up.
    pub(super) fn nearest_free(&self, start: Xy, goal: Goal) -> Option<Xy> {
        self.search(start, goal).unwrap_or(None)
    }

    fn search(&self, start: Xy, goal: Goal) -> Result<Option<Xy>, GaveUp> {
        let mut search = FreeSearch::new(self, start, goal);
        if search.is_free(start, Depth::of_slops(goal.depths[1])) {
            return Ok(Some(start));
        }
        let mut found = None;
        let exact = Depth::of_slops(goal.depths[0] + noise(1.0, self.world.rel_tol));
        let mut last = start;
        let mut places = 0;
        let mut furthest = (0.0, [0.0; 2]);
        while let Some((distance, [x, y], event)) =
            search.tasks.pop().filter(|task| task.0 <= search.goal.reach)
        {
            // A newly active body has edges inside the circle. They are not candidates, but their crossings
            // are.
            let place = -xy(x, y);
            let is_ahead = event == Candidate::Crossing || distance >= search.radius - self.slop;
            search.radius = max(search.radius, distance);
            let is_new =
                event != Candidate::Widen && is_ahead && replace(&mut last, place) != place;
            // The index may give a curve twice, which must not change where the search gives up.
            if event != Candidate::Widen && (distance, [x, y]) > furthest {
                furthest = (distance, [x, y]);
                places += 1;
            }
            if places > search.goal.max_places {
                return found.map(Some).ok_or(GaveUp);
            }
            let depth = if found.is_some() { exact } else { search.allowed_depth(place) };
            if event == Candidate::Widen {
                search.widen();
            } else if is_new && search.is_free(place, depth) {
                // Of places that are equally near but for rounding, one that is not deep at all wins.
                if found.is_some() || search.is_free(place, exact) {
                    return Ok(Some(place));
                }
                search.goal.reach =
                    distance + depth.slops * search.edges.iter().map(|edge| edge.1).fold(0.0, max);
                search.goal.max_places = places + MAX_PLACES;
                found = Some(place);
            }
            if let Candidate::Edge(edge) = event {
                search.add_crossings(edge);
            }
        }
        Ok(found)
    }
}

impl<'a> FreeSearch<'a> {
    fn new(query: &'a ShapeQuery<'a>, start: Xy, goal: Goal) -> Self {
        Self {
            query,
            start,
            goal: Goal { reach: min(goal.reach, MAX_COORDINATE), ..goal },
            radius: 0.0,
            bodies: SmallVec::new(),
            curves: SmallVec::new(),
            recent: SmallVec::new(),
            edges: SmallVec::new(),
            cut: SmallVec::new(),
            tasks: Heap::default(),
        }
    }

    /// How deep the shape may be at a place. Endless sides may cross so far off that the place is rounded by more than
    /// any slop.
    fn allowed_depth(&self, place: Xy) -> Depth {
        let rounding = ROUNDING * REL_TOL_F64 * place.magnitude();
        let most = MAX_SLOP_SHARE * self.query.shape.inner_radius;
        Depth { slops: self.goal.depths[1], distance: min(rounding, most) }
    }

    /// Whether no body rules out a place. A body that does joins the active set.
    fn is_free(&mut self, place: Xy, depth: Depth) -> bool {
        let query = self.query;
        let meets = |(curve, slop): &(Curve, f64)| {
            query.shape.inset(*slop, depth.in_slops(*slop)).meets(place, curve)
        };
        if let Some(at) = self.recent.iter().position(meets) {
            self.recent[..=at].rotate_right(1);
            return false;
        }
        for at in 0..self.bodies.len() {
            if self.rules_out(at, place, depth) {
                self.bodies[..=at].rotate_right(1);
                return false;
            }
        }
        let Some(body) = self.obstacle(place, depth) else { return true };
        let is_by_curve =
            is_large(&body) && !self.goal.may_cross && !query.is_buried(&body, self.start);
        self.bodies.insert(0, (body, None));
        if is_by_curve {
            self.rules_out(0, place, depth);
        } else {
            self.take_all_curves(0);
        }
        false
    }

    /// Whether an active body rules out a place. If so, adds the curves responsible.
    fn rules_out(&mut self, at: usize, place: Xy, depth: Depth) -> bool {
        let query = self.query;
        let (body, given) = self.bodies[at];
        let depth = depth.against(query, &body);
        if !is_large(&body) {
            return query.overlaps(&body, place, depth) || self.is_hidden(&body, place);
        }
        // Test the path first, so that nothing behind a blocking curve is visited.
        if given.is_none()
            && place != self.start
            && let Some(curve) = query.first_in_the_way(&body, self.start, place)
        {
            self.take_curve(&body, &curve);
            return true;
        }
        if query.admits(&body, place) {
            if let Some(curve) = self.deepest(&body, place, depth) {
                if given.is_none() {
                    self.take_curve(&body, &curve);
                }
                return true;
            }
            if query.is_buried(&body, place) {
                if given.is_none() {
                    self.take_all_curves(at);
                }
                return true;
            }
        }
        given.is_some() && self.is_hidden(&body, place)
    }

    fn take_all_curves(&mut self, at: usize) {
        // Negative, so that `widen` also adds the curves at distance zero.
        self.bodies[at].1 = Some(-1.0);
        self.widen();
    }

    /// The curve of a body that is deepest in the shape at a place. It is noted as recent.
    fn deepest(&mut self, body: &Placed<'_>, place: Xy, depth: f64) -> Option<Curve> {
        let inset = self.query.inset(body, depth);
        let curve = self.query.deepest_curve(body, &inset, place)?;
        self.recent.truncate(RECENT_CURVES - 1);
        self.recent.insert(0, (curve, inset.slop));
        Some(curve)
    }

    fn take_curve(&mut self, body: &Placed<'_>, curve: &Curve) {
        if !self.curves.contains(curve) {
            self.curves.push(*curve);
            let inset = self.query.inset(body, self.goal.depths[0]);
            inset.outer_edges(curve, &mut |edge| self.add_edge(edge, inset.slop));
        }
    }

    fn add_edge(&mut self, edge: &MinkowskiEdge, slop: f64) {
        let event = Candidate::Edge(self.edges.len() as u32);
        if self.add(edge.curve.closest(self.start), event) {
            self.edges.push((*edge, slop));
        }
    }

    fn is_hidden(&self, body: &Placed<'_>, place: Xy) -> bool {
        !self.goal.may_cross
            && place != self.start
            && self.query.is_in_the_way(body, self.start, place)
    }

    /// The body that best rules out a place: the nearest that is in the way to it, and otherwise
    /// the deepest there.
    fn obstacle(&self, place: Xy, depth: Depth) -> Option<Placed<'a>> {
        type Rank = (bool, f64, BodyId);
        let query = self.query;
        let mut best = None::<(Rank, Placed<'a>)>;
        let from = if self.goal.may_cross { place } else { self.start };
        query.bodies(query.shape.bounds(place).union(query.shape.bounds(from)), |body| {
            let rank = |overlaps: bool, at: Xy| (overlaps, query.height_over(body, at), body.id);
            let is_better = |rank: &Rank| best.as_ref().is_none_or(|best| *rank < best.0);
            let hides = (from != place).then(|| rank(false, from));
            let hides = hides.filter(|rank| is_better(rank) && self.is_hidden(body, place));
            let overlaps = || {
                let depth = depth.against(query, body);
                Some(rank(true, place))
                    .filter(|rank| is_better(rank) && query.overlaps(body, place, depth))
            };
            if let Some(rank) = hides.or_else(overlaps) {
                best = Some((rank, *body));
            }
        });
        best.map(|(_, body)| body)
    }

    /// Takes in the curves of the active bodies whose edges the circle may soon reach.
    fn widen(&mut self) {
        let query = self.query;
        let center = self.start + self.query.shape.center;
        for at in 0..self.bodies.len() {
            let (body, Some(inner)) = self.bodies[at] else { continue };
            let inset = query.inset(&body, self.goal.depths[0]);
            let size = query.shape.outer_radius + 2.0 * MARGIN * inset.slop;
            if self.radius < inner - size {
                continue;
            }
            // Past the body's coordinates only endless sides are left, and one more ring covers those.
            let is_past = self.radius > 4.0 * (body.magnitude() + center.magnitude());
            let outer = if is_past { f64::INFINITY } else { 1.5 * self.radius + 1.125 * size };
            body.curves_within(Aabb::between(center, center).grown(outer), |curve| {
                let away = (curve.closest(center) - center).length();
                if inner < away && away <= outer && query.is_solid(&body, curve.tag) {
                    inset.outer_edges(curve, &mut |edge| self.add_edge(edge, inset.slop));
                }
            });
            self.bodies[at].1 = Some(outer);
            self.tasks.push((outer - size, [0.0; 2], Candidate::Widen));
        }
    }

    fn add_crossings(&mut self, at: u32) {
        let (edge, slop) = self.edges[at as usize];
        let radius = self.radius;
        let bounds = edge.curve.bounds().grown(slop);
        let furthest = (bounds.max - self.start).max(self.start - bounds.min).length();
        if furthest < radius {
            return;
        }
        self.cut.retain(|cut| cut.2 >= radius);
        for index in 0..self.cut.len() {
            if !self.cut[index].1.meets(&bounds) {
                continue;
            }
            let (other, other_slop) = self.edges[self.cut[index].0 as usize];
            // A canonical order, so that rounding does not depend on the order of the index.
            let [p, q] = [&edge.curve, &other.curve];
            let slop = max(slop, other_slop);
            let [p, q] = if p.order(q).is_le() { [p, q] } else { [q, p] };
            for point in p.meet(q, ROUNDING * slop, ANGLE_NOISE).points() {
                if !point.is_within(max(radius - slop, 0.0), self.start)
                    && edge.reaches(point, slop)
                    && other.reaches(point, slop)
                {
                    self.add(point, Candidate::Crossing);
                }
            }
        }
        self.cut.push((at, bounds, furthest));
    }

    /// Returns whether the place is within reach.
    fn add(&mut self, place: Xy, event: Candidate) -> bool {
        let distance = (place - self.start).length();
        if distance <= self.goal.reach {
            self.tasks.push((distance, (-place).to_array(), event));
        }
        distance <= self.goal.reach
    }
}

fn is_large(body: &Placed<'_>) -> bool {
    body.solid.curve_count() > FEW_CURVES
}
