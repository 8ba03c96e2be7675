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
    Point {
        point: Vec2,
        depth: f64,
    },
    /// It looks along the ways that leave the pivot with a turn.
    Pivot(&'a Pivot, Turn),
}

#[derive(Clone, Copy)]
pub struct Sighting {
    pub pivot: PivotId,
    pub turn: Turn,
    pub tangent: Tangent,
}

#[derive(Clone)]
pub struct View {
    pub sightings: Vec<Sighting>,
    /// In no order.
    pub wedges: Vec<Wedge>,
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
    open: OpenRays,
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
    turn: Turn,
    rays: Rays,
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
        self.view.wedges.clear();
        let (circle, turn, depth) = match eye {
            Eye::Point { point, depth } => {
                self.open.reset([0.0, 4.0]);
                self.view.area = Aabb::around(point, 0.0);
                (Circle::point(point), Turn::Left, depth)
            }
            Eye::Pivot(pivot, turn) => {
                let first = quarter_turns(turn.heading(pivot.first));
                let last = quarter_turns(turn.heading(pivot.normal_at(pivot.span)));
                let last = if last < first { last + 4.0 } else { last };
                self.open.reset(if pivot.is_whole() { [0.0, 4.0] } else { [first, last] });
                self.view.area = pivot.bounds();
                (pivot.circle, turn, 0.0)
            }
        };
        let rays = Rays::new(&circle, turn);
        Look { eye, circle, turn, rays, depth, obstacles, pivots, sight: self }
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
            if distance_squared > limit * limit || self.sight.open.is_empty() {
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

    #[inline]
    fn may_see(&self, bounds: &Aabb) -> bool {
        self.sight.open.may_meet(self.rays, bounds)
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
            let margin = match self.eye {
                Eye::Point { .. } => pivot.give,
                Eye::Pivot(own, _) => pivot.give.max(own.give),
            };
            for turn in Turn::BOTH {
                let Some(tangent) = self.circle.tangent(self.turn, &pivot.circle, turn, margin)
                else {
                    continue;
                };
                let normal = turn.normal(tangent.heading);
                let is_on_both = match self.eye {
                    Eye::Point { .. } => pivot.nearly_has(normal, tangent.length),
                    Eye::Pivot(own, _) => {
                        pivot.has(normal) && own.has(self.turn.normal(tangent.heading))
                    }
                };
                if is_on_both && self.sight.open.has(tangent.heading) {
                    let index = self.sight.candidates.len() as u32;
                    self.sight.candidates.push(Sighting { pivot: id, turn, tangent });
                    self.sight
                        .events
                        .push(tangent.length * tangent.length, Event::Candidate(index));
                }
            }
        }
    }

    fn test(&mut self, candidate: Sighting) {
        let Tangent { start, end, heading, .. } = candidate.tangent;
        if !self.sight.open.has(heading) {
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
        let headings = match seen.turn {
            Turn::Left => [turns - IN_LINE, turns + grazing],
            Turn::Right => [turns - grazing, turns + IN_LINE],
        };
        let Sight { open, view, .. } = &mut *self.sight;
        open.close(headings, |headings| {
            view.wedges.push(Wedge { headings, depth_squared, obstacle: None })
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
        let Sight { open, view, .. } = &mut *self.sight;
        let known = view.wedges.len();
        open.close(self.rays.stopped_by(&piece.curve, obstacle.core()), |headings| {
            view.wedges.push(Wedge { headings, depth_squared, obstacle: Some(piece.obstacle) });
        });
        if view.wedges.len() > known {
            view.area = view.area.union(piece.curve.bounds().grown(obstacle.reach));
        }
    }

    /// Takes in the rays that nothing has stopped.
    fn add_open_wedges(&mut self, limit: f64) {
        let Sight { open, view, .. } = self.sight;
        let near = view.area;
        for headings in open.headings() {
            view.wedges.push(Wedge { headings, depth_squared: f64::INFINITY, obstacle: None });
            // A range has no axis within it, so its ends reach furthest.
            for offset in headings.map(|turns| from_quarter_turns(turns) * limit) {
                view.area =
                    view.area.union(Aabb { min: near.min + offset, max: near.max + offset });
            }
        }
    }
}

/// A length below which it does not pay to cut an obstacle.
fn grain(obstacle: &Obstacle) -> f64 {
    let size = obstacle.bounds.size().max_element();
    obstacle.reach + if size < FAR { size / 64.0 } else { 0.0 }
}
