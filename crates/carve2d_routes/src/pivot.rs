//! What a shortest route can bend round: a convex corner or a convex arc, grown by the disc's radius.

use crate::curve::Form;
use crate::math::{
    Aabb, Vec2, angle_between, from_quarter_turns, quarter_turns, seen_from, sqrt, turned, wrapped,
};
use crate::obstacles::{Obstacle, Obstacles};
use crate::tangent::{Circle, Turn};
use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_2, PI, TAU};
use smallvec::SmallVec;

/// A pivot goes on for this angle past each of its ends, so that rounding cannot lose a way along a wall.
const OVERHANG: f64 = 1e-3;

/// A corner that turns by less is straight but for rounding.
const STRAIGHT: f64 = 1e-15;

/// Waypoints stay within this share of the disc's radius of an arc.
pub const MAX_DETOUR: f64 = 0.25;

/// An arc of a circle. A place on it is an angle from its first normal, toward the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pivot {
    pub circle: Circle,
    pub first: Vec2,
    /// The angle that it spans, and the same as a pseudo-angle.
    pub span: f64,
    pub extent: f64,
    /// The radius of the disc here.
    pub reach: f64,
    /// How deep in it the end of a route may be.
    pub give: f64,
}

impl Pivot {
    fn new(circle: Circle, first: Vec2, span: f64, [reach, give]: [f64; 2]) -> Self {
        let span = span + 2.0 * OVERHANG;
        if span >= TAU {
            return Self { circle, first, span: TAU, extent: 4.0, reach, give };
        }
        Self {
            circle,
            first: turned(first, -OVERHANG),
            span,
            extent: quarter_turns(turned(Vec2::X, span)),
            reach,
            give,
        }
    }

    pub fn of_arc(obstacle: &Obstacle) -> Option<Self> {
        let Form::Round { circle, first, extent } = obstacle.curve.form else { return None };
        let span = if extent == 4.0 {
            TAU
        } else {
            wrapped(angle_between(Vec2::X, from_quarter_turns(extent)))
        };
        let circle = Circle { radius: circle.radius + obstacle.reach, ..circle };
        obstacle.is_convex.then(|| Self::new(circle, first, span, [obstacle.reach, obstacle.give]))
    }

    /// One for each gap of half a turn or more between the edges that meet at a point.
    pub fn of_corner(point: Vec2, obstacles: &Obstacles) -> SmallVec<[Self; 2]> {
        let mut edges: SmallVec<[Obstacle; 4]> = SmallVec::new();
        obstacles.near(Aabb::around(point, 0.0), |_, obstacle| {
            if obstacle.curve.ends.contains(&point) && !obstacle.curve.is_whole_circle() {
                edges.push(*obstacle);
            }
        });
        let largest = |measure: fn(&Obstacle) -> f64| edges.iter().map(measure).fold(0.0, f64::max);
        let sizes @ [reach, _] = [largest(|edge| edge.reach), largest(|edge| edge.give)];
        let circle = Circle { center: point, radius: reach + largest(|edge| edge.sunk) };

        let mut directions: SmallVec<[f64; 4]> = SmallVec::new();
        for edge in &edges {
            let leaving = (0..2)
                .filter(|&end| edge.curve.ends[end] == point)
                .filter_map(|end| edge.curve.leaving(end));
            directions.extend(leaving.map(|direction| angle_between(Vec2::X, direction)));
        }
        directions.sort_unstable_by(f64::total_cmp);
        let Some(&lowest) = directions.first() else {
            return edges
                .first()
                .map(|_| Self::new(circle, Vec2::X, TAU, sizes))
                .into_iter()
                .collect();
        };
        // A smooth joint is a pivot too, if the route must change there from one circle or radius to another.
        let is_joint = edges.iter().any(|edge| edge.is_convex || edge.reach != reach);
        let least_turn = if is_joint { -OVERHANG } else { STRAIGHT };
        let next = directions[1..].iter().copied().chain([lowest + TAU]);
        let gaps = directions.iter().zip(next).map(|(&from, to)| (from, to - from - PI));
        gaps.filter(|&(_, turn)| turn > least_turn)
            .map(|(from, turn)| {
                Self::new(circle, turned(Vec2::X, from + FRAC_PI_2), turn.max(0.0), sizes)
            })
            .collect()
    }

    pub fn is_whole(&self) -> bool {
        self.span == TAU
    }

    #[inline]
    pub fn has(&self, normal: Vec2) -> bool {
        quarter_turns(seen_from(self.first, normal)) <= self.extent
    }

    /// The same for the tangent from a point that may be sunk in an edge, which tilts it past the pivot's end.
    #[inline]
    pub fn nearly_has(&self, normal: Vec2, length: f64) -> bool {
        if self.has(normal) {
            return true;
        }
        if length * OVERHANG > 2.0 * self.give {
            return false;
        }
        let angle = wrapped(angle_between(self.first, normal));
        f64::min(angle - self.span, TAU - angle) <= self.tilt(length)
    }

    /// The length of the straight way to a point whose tangent has a normal and a length. If that tangent is
    /// tilted past the pivot's end, the way is from the end.
    #[inline]
    pub fn length_to(&self, point: Vec2, normal: Vec2, length: f64) -> f64 {
        if self.has(normal) {
            return length;
        }
        self.circle.at(self.normal_at(self.place_of(normal))).distance(point)
    }

    /// The most that a tangent of a length is turned by, if its far end is sunk in an edge.
    pub fn tilt(&self, length: f64) -> f64 {
        f64::min(2.0 * self.give / length, 2.0 * sqrt(self.give / self.circle.radius))
    }

    /// The place that has a normal, or else the nearer end.
    pub fn place_of(&self, normal: Vec2) -> f64 {
        let angle = wrapped(angle_between(self.first, normal));
        if angle - self.span > TAU - angle { 0.0 } else { angle.min(self.span) }
    }

    /// The angle from a normal on to its true end, without the overhang.
    pub fn room(&self, turn: Turn, normal: Vec2) -> f64 {
        match turn {
            _ if self.is_whole() => f64::INFINITY,
            Turn::Left => self.span - OVERHANG - self.place_of(normal),
            Turn::Right => self.place_of(normal) - OVERHANG,
        }
    }

    pub fn normal_at(&self, place: f64) -> Vec2 {
        turned(self.first, place)
    }

    /// The angle from one place on to another. It is negative if that is behind, and there is no way round.
    #[inline]
    pub fn angle(&self, turn: Turn, from: f64, to: f64) -> f64 {
        let angle = turn.sign() * (to - from);
        if self.is_whole() { wrapped(angle) } else { angle }
    }

    /// Holds all the obstacles that its [`Survey`] depends on.
    pub fn surroundings(&self) -> Aabb {
        self.bounds().grown(MAX_DETOUR * self.reach)
    }

    pub fn bounds(&self) -> Aabb {
        let ends = [self.first, self.normal_at(self.span)].map(|normal| self.circle.at(normal));
        let form = Form::Round { circle: self.circle, first: self.first, extent: self.extent };
        crate::curve::Curve { ends, form }.bounds()
    }
}

/// What other obstacles do to a pivot.
#[derive(Clone, Default)]
pub struct Survey {
    /// A place in each stretch that is blocked, in order.
    blocked: Vec<f64>,
    /// The places at which something comes near, in order.
    pub pinches: Vec<f64>,
}

impl Survey {
    pub fn of(pivot: &Pivot, obstacles: &Obstacles) -> Self {
        let mut survey = Self::default();
        let detour = MAX_DETOUR * pivot.reach;
        obstacles.near(pivot.surroundings(), |_, obstacle| {
            survey.add_blocked(pivot, obstacle);
            let toward = obstacle.curve.nearest(pivot.circle.center) - pivot.circle.center;
            let gap = toward.length() - pivot.circle.radius;
            if gap > 0.0 && gap < obstacle.reach + detour && pivot.has(toward) {
                survey.pinches.push(pivot.place_of(toward));
            }
        });
        survey.blocked.sort_unstable_by(f64::total_cmp);
        survey.pinches.sort_unstable_by(f64::total_cmp);
        survey.pinches.dedup();
        survey
    }

    /// Cuts the pivot wherever it may enter or leave an obstacle, and tests the middle of each piece.
    fn add_blocked(&mut self, pivot: &Pivot, obstacle: &Obstacle) {
        let clearance = obstacle.clearance(0.0);
        let mut cuts: SmallVec<[f64; 10]> = SmallVec::from_slice(&[0.0, pivot.extent]);
        let carriers = obstacle.curve.offsets(clearance);
        for spoke in
            carriers.iter().filter_map(|carrier| carrier.spokes_on(&pivot.circle)).flatten()
        {
            cuts.push(quarter_turns(seen_from(pivot.first, spoke)).min(pivot.extent));
        }
        cuts.sort_unstable_by(f64::total_cmp);
        cuts.dedup();
        for piece in cuts.windows(2) {
            let normal = from_quarter_turns(0.5 * (piece[0] + piece[1])).rotate(pivot.first);
            if obstacle.curve.distance(pivot.circle.at(normal)) < clearance {
                self.blocked.push(pivot.place_of(normal));
            }
        }
    }

    /// The angle that a route can turn through from a place.
    #[inline]
    pub fn room(&self, pivot: &Pivot, turn: Turn, place: f64) -> f64 {
        let to_end = match turn {
            _ if pivot.is_whole() => TAU,
            Turn::Left => pivot.span - place,
            Turn::Right => place,
        };
        let angles = self.blocked.iter().map(|&blocked| pivot.angle(turn, place, blocked));
        angles.filter(|&angle| angle >= 0.0).fold(to_end, f64::min)
    }

    /// Numbers the free stretches. Two places are in the same if a route can go round from one to the other.
    pub fn stretch(&self, pivot: &Pivot, place: f64) -> u32 {
        let before = self.blocked.partition_point(|&blocked| blocked < place);
        if pivot.is_whole() && before == self.blocked.len() { 0 } else { before as u32 }
    }
}
