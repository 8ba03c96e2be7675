//! Finding the pivots that a point or another pivot has a clear tangent to.
//!
//! The search goes outward through the tree of obstacles. Each obstacle casts a shadow once the search is
//! past it, and whatever lies wholly in shadow is skipped. Shadows err on the small side, and each tangent
//! that is left is tested exactly, so the result does not depend on the tree.

use super::pivots::{PivotId, Pivots};
use crate::curve::{Curve, is_far};
use crate::math::{Aabb, FAR, Vec2, from_quarter_turns, quarter_turns};
use crate::obstacles::{Obstacle, ObstacleId, Obstacles};
use crate::pivot::Pivot;
use crate::queue::Queue;
use crate::shadows::{OpenRays, Rays, Wedge};
use crate::tangent::{Circle, Tangent, Turn};
use crate::tree::{Content, NodeId};
use alloc::vec::Vec;

/// An obstacle casts its shadow in pieces, each no more than this many times as far at one end as at the other.
/// Otherwise the search would spread behind a long wall until it was past all of it.
const PIECE_DEPTH: f64 = 3.0;

/// The most times that an obstacle is cut which is too near to the eye to cast a shadow whole.
const MAX_NEAR_CUTS: u8 = 2;

/// The share of such an obstacle that is first left out.
const TRIM: f64 = 1.0 / 64.0;

/// Two pivots are in line if their headings differ by no more than this, and one is this many times as far.
/// The way from the nearer to the further then turns back by less than [`LEEWAY`](super::LEEWAY).
const IN_LINE: f64 = 1e-11;
const WELL_PAST: f64 = 1.02;

/// The widest range of headings that counts as grazing a pivot.
const MAX_GRAZING: f64 = 1e-3;

#[derive(Clone, Copy)]
pub enum Eye<'a> {
    Point { point: Vec2, depth: f64 },
    Pivot(&'a Pivot),
}

#[derive(Clone, Copy)]
pub struct Sighting {
    /// How the way leaves the eye.
    pub turn: Turn,
    pub pivot: PivotId,
    pub pivot_turn: Turn,
    pub tangent: Tangent,
}

#[derive(Clone)]
pub struct View {
    pub sightings: Vec<Sighting>,
    /// For each turn. A point has only the first.
    pub wedges: [Vec<Wedge>; 2],
    /// Holds all that is seen.
    pub area: Aabb,
}

#[derive(Clone, Copy)]
struct Piece {
    curve: Curve,
    obstacle: ObstacleId,
    near_cuts: u8,
}

/// At equal distances, they are dealt with in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Node(NodeId),
    Candidate(u32),
    Cut(u32),
    Shadow(u32),
    /// The search is past the pivot of a sighting.
    Passed(u32),
}

/// The buffers of the search.
#[derive(Clone)]
pub struct Sight {
    /// By the square of the distance along a ray.
    events: Queue<Event>,
    pieces: Vec<Piece>,
    candidates: Vec<Sighting>,
    open: [OpenRays; 2],
    view: View,
    pub looks: u64,
}

impl Default for Sight {
    fn default() -> Self {
        let view = View { sightings: Vec::new(), wedges: Default::default(), area: Aabb::EMPTY };
        Self {
            events: Queue::default(),
            pieces: Vec::new(),
            candidates: Vec::new(),
            open: Default::default(),
            view,
            looks: 0,
        }
    }
}

/// One search under way.
struct Look<'a> {
    eye: Eye<'a>,
    circle: Circle,
    turns: &'static [Turn],
    depth: f64,
    obstacles: &'a Obstacles,
    pivots: &'a mut Pivots,
    sight: &'a mut Sight,
}

impl Sight {
    /// What an eye sees within a distance.
    pub fn look(
        &mut self,
        eye: Eye<'_>,
        limit: f64,
        obstacles: &Obstacles,
        pivots: &mut Pivots,
    ) -> &View {
        self.looks += 1;
        self.events.clear();
        self.pieces.clear();
        self.candidates.clear();
        self.view.sightings.clear();
        self.view.wedges.iter_mut().for_each(Vec::clear);
        let (circle, turns, depth): (Circle, &[Turn], f64) = match eye {
            Eye::Point { point, depth } => {
                self.open[0].reset([0.0, 4.0]);
                self.open[1].clear();
                self.view.area = Aabb::around(point, 0.0);
                (Circle::point(point), &[Turn::Left], depth)
            }
            Eye::Pivot(pivot) => {
                for turn in Turn::BOTH {
                    let heading_at =
                        |place: f64| quarter_turns(turn.heading(pivot.normal_at(place)));
                    let headings = match [0.0, pivot.span].map(heading_at) {
                        _ if pivot.is_whole() => [0.0, 4.0],
                        [low, high] if high < low => [low, high + 4.0],
                        headings => headings,
                    };
                    self.open[turn as usize].reset(headings);
                }
                self.view.area = pivot.bounds();
                (pivot.circle, &Turn::BOTH, 0.0)
            }
        };
        Look { eye, circle, turns, depth, obstacles, pivots, sight: self }
            .run(limit.min(0.1 * FAR));
        &self.view
    }
}

impl Look<'_> {
    fn run(mut self, limit: f64) {
        if let Some(root) = self.obstacles.tree.root() {
            self.visit(root, 0.0);
        }
        while let Some((distance_squared, event)) = self.sight.events.pop() {
            if distance_squared > limit * limit
                || self.sight.open.iter().all(|open| open.is_empty())
            {
                break;
            }
            match event {
                Event::Node(id) => self.visit(id, distance_squared),
                Event::Candidate(index) => self.test(self.sight.candidates[index as usize]),
                Event::Passed(index) => {
                    self.pass(self.sight.view.sightings[index as usize], distance_squared)
                }
                Event::Cut(index) => self.cut(self.sight.pieces[index as usize]),
                Event::Shadow(index) => {
                    self.cast_shadow(self.sight.pieces[index as usize], distance_squared)
                }
            }
        }
        self.add_open_wedges(limit);
    }

    fn rays(&self, turn: Turn) -> Rays {
        Rays::new(&self.circle, turn)
    }

    #[inline]
    fn may_see(&self, bounds: &Aabb) -> bool {
        self.turns
            .iter()
            .any(|&turn| self.sight.open[turn as usize].may_meet(self.rays(turn), bounds))
    }

    /// Opens a node that the search has come to.
    fn visit(&mut self, id: NodeId, reached: f64) {
        let node = self.obstacles.tree.node(id);
        if reached > 0.0 && !self.may_see(&node.bounds) {
            return;
        }
        match node.content {
            Content::Item(obstacle) => {
                self.add_candidates(obstacle);
                self.add_piece(Piece {
                    curve: self.obstacles.get(obstacle).curve,
                    obstacle,
                    near_cuts: 0,
                });
            }
            Content::Children(children) => {
                for child in children {
                    let bounds = &self.obstacles.tree.node(child).bounds;
                    let squared = bounds.distance_squared(self.circle.center)
                        - self.circle.radius * self.circle.radius;
                    if squared <= reached {
                        self.visit(child, reached);
                    } else if self.may_see(bounds) {
                        self.sight.events.push(squared, Event::Node(child));
                    }
                }
            }
        }
    }

    fn add_candidates(&mut self, obstacle: ObstacleId) {
        for id in self.pivots.of_obstacle(obstacle, self.obstacles) {
            let slot = self.pivots.slot_mut(id);
            if core::mem::replace(&mut slot.last_look, self.sight.looks) == self.sight.looks {
                continue;
            }
            let pivot = &slot.pivot;
            for (&turn, pivot_turn) in
                self.turns.iter().flat_map(|turn| Turn::BOTH.map(|other| (turn, other)))
            {
                let margin = match self.eye {
                    Eye::Point { .. } => pivot.give,
                    Eye::Pivot(own) => pivot.give.max(own.give),
                };
                let Some(tangent) = self.circle.tangent(turn, &pivot.circle, pivot_turn, margin)
                else {
                    continue;
                };
                let normal = pivot_turn.normal(tangent.heading);
                let is_on_both = match self.eye {
                    Eye::Point { .. } => pivot.nearly_has(normal, tangent.length),
                    Eye::Pivot(own) => pivot.has(normal) && own.has(turn.normal(tangent.heading)),
                };
                if is_on_both {
                    let index = self.sight.candidates.len() as u32;
                    self.sight.candidates.push(Sighting { turn, pivot: id, pivot_turn, tangent });
                    self.sight
                        .events
                        .push(tangent.length * tangent.length, Event::Candidate(index));
                }
            }
        }
    }

    fn test(&mut self, candidate: Sighting) {
        let Tangent { start, end, heading, .. } = candidate.tangent;
        if !self.sight.open[candidate.turn as usize].has(heading) {
            return;
        }
        if self.obstacles.is_clear(start, end, self.depth) {
            // The heading of a very short tangent is rounded too coarsely to tell what is in line.
            let length = candidate.tangent.length;
            let radius = self.pivots.slot(candidate.pivot).pivot.circle.radius;
            if length * IN_LINE
                > 16.0 * f64::EPSILON * (end.abs().max_element() + radius + self.circle.radius)
            {
                let beyond = WELL_PAST * length;
                self.sight
                    .events
                    .push(beyond * beyond, Event::Passed(self.sight.view.sightings.len() as u32));
            }
            self.sight.view.sightings.push(candidate);
        }
    }

    /// Closes the rays that graze a pivot which has been seen. A way along one is no shorter than a way that stops at
    /// the pivot, so each corner of a straight row is linked only to the next.
    fn pass(&mut self, seen: Sighting, depth_squared: f64) {
        let Tangent { heading, length, end, .. } = seen.tangent;
        let pivot = &self.pivots.slot(seen.pivot).pivot;
        let grazing = f64::min(2.0 * pivot.give / length, MAX_GRAZING);
        let turns = quarter_turns(heading);
        let headings = match seen.pivot_turn {
            Turn::Left => [turns - IN_LINE, turns + grazing],
            Turn::Right => [turns - grazing, turns + IN_LINE],
        };
        let Sight { open, view, .. } = &mut *self.sight;
        let wedges = &mut view.wedges[seen.turn as usize];
        open[seen.turn as usize].close(headings, |headings| {
            wedges.push(Wedge { headings, depth_squared, obstacle: None })
        });
        view.area = view.area.union(Aabb::around(end, WELL_PAST * length - length + pivot.reach));
    }

    /// Schedules the shadow of a piece, or else its cutting.
    fn add_piece(&mut self, mut piece: Piece) {
        let obstacle = self.obstacles.get(piece.obstacle);
        // No ray passes the obstacle's core nearer to the centre than this.
        let inner = (self.circle.radius - obstacle.core()).max(0.0);
        let mut nearest = piece.curve.distance(self.circle.center);
        // An edge of the eye's own corner is too near only at its very end.
        if nearest <= inner + obstacle.slop && !piece.curve.ends.into_iter().any(is_far) {
            let rest = piece.curve.trimmed(self.circle.center, TRIM);
            if rest.distance(self.circle.center) > inner + obstacle.slop {
                piece.curve = rest;
                nearest = rest.distance(self.circle.center);
            }
        }
        let is_too_near = nearest <= inner + obstacle.slop;
        let furthest_squared = piece.curve.furthest_squared(self.circle.center);
        let deepest = PIECE_DEPTH * (nearest + grain(obstacle));
        let index = self.sight.pieces.len() as u32;
        self.sight
            .pieces
            .push(Piece { near_cuts: piece.near_cuts + u8::from(is_too_near), ..piece });
        if is_too_near && piece.near_cuts == MAX_NEAR_CUTS {
            return;
        }
        if is_too_near || furthest_squared > deepest * deepest {
            self.sight.events.push(nearest * nearest, Event::Cut(index));
        } else {
            self.sight.events.push(furthest_squared - inner * inner, Event::Shadow(index));
        }
    }

    fn cut(&mut self, piece: Piece) {
        let obstacle = self.obstacles.get(piece.obstacle);
        if !self.may_see(&piece.curve.bounds().grown(obstacle.reach)) {
            return;
        }
        let step =
            (PIECE_DEPTH - 1.0) * (piece.curve.distance(self.circle.center) + grain(obstacle));
        for curve in piece.curve.split(self.circle.center, step) {
            self.add_piece(Piece { curve, ..piece });
        }
    }

    fn cast_shadow(&mut self, piece: Piece, depth_squared: f64) {
        let obstacle = self.obstacles.get(piece.obstacle);
        let mut is_seen = false;
        for &turn in self.turns {
            let rays = self.rays(turn);
            let Sight { open, view, .. } = &mut *self.sight;
            if open[turn as usize].is_empty() {
                continue;
            }
            open[turn as usize].close(rays.stopped_by(&piece.curve, obstacle.core()), |headings| {
                view.wedges[turn as usize].push(Wedge {
                    headings,
                    depth_squared,
                    obstacle: Some(piece.obstacle),
                });
                is_seen = true;
            });
        }
        if is_seen {
            self.sight.view.area =
                self.sight.view.area.union(piece.curve.bounds().grown(obstacle.reach));
        }
    }

    /// Takes in the rays that nothing has stopped.
    fn add_open_wedges(&mut self, limit: f64) {
        let Sight { open, view, .. } = self.sight;
        let near = view.area;
        for (open, wedges) in open.iter().zip(&mut view.wedges) {
            for headings @ [low, high] in open.headings() {
                wedges.push(Wedge { headings, depth_squared: f64::INFINITY, obstacle: None });
                for offset in [low, high].map(|turns| from_quarter_turns(turns) * limit) {
                    view.area =
                        view.area.union(Aabb { min: near.min + offset, max: near.max + offset });
                }
            }
        }
    }
}

/// A length below which it does not pay to cut an obstacle.
fn grain(obstacle: &Obstacle) -> f64 {
    let size = obstacle.bounds.size().max_element();
    obstacle.reach + if size < FAR { size / 64.0 } else { 0.0 }
}
