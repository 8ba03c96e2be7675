//! What a search gives back.

use crate::math::{Vec2, narrow, narrow_point, narrow_vector, sqrt, turned, widen};
use crate::pivot::MAX_DETOUR;
use crate::tangent::Circle;
use alloc::vec::Vec;
use carve2d::nalgebra::{Point2, Vector2};
use carve2d::{Error, Scalar};
use core::{fmt, marker::PhantomData};

/// The least angle that one waypoint stands for. An `f32` cannot tell so short a tangent from its arc.
const LEAST_STEP: f64 = core::f64::consts::TAU / 4096.0;

/// The way of a disc's centre: segments and arcs, each of which goes on where the last ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Route<T: Scalar = f32> {
    start: Vec2,
    pieces: Vec<Piece>,
    /// The length of the step by which a start that is sunk in a corner comes onto its arc.
    lead_in: f64,
    scalar: PhantomData<T>,
}

#[derive(Clone, Debug, PartialEq)]
struct Piece {
    end: Vec2,
    /// The length of the route up to its end.
    distance: f64,
    bend: Option<Bend>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bend {
    pub circle: Circle,
    /// The normal where it starts.
    pub first: Vec2,
    /// Positive to the left.
    pub angle: f64,
    /// The angles from its start, without sign, at which something else comes near, in order.
    pub pinches: Vec<f64>,
    /// The radius of the disc here.
    pub reach: f64,
    /// How deep in it the start may be.
    pub give: f64,
}

/// One piece of a [`Route`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants explain their fields")]
pub enum Leg<T: Scalar = f32> {
    /// A straight way.
    Straight { start: Point2<T>, end: Point2<T> },
    /// A way round a centre, through an angle that is positive from +x toward +y.
    Arc { start: Point2<T>, end: Point2<T>, center: Point2<T>, angle: T },
}

/// Why there is no route.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoRoute<T: Scalar = f32> {
    /// The disc overlaps something at the start. A [slide](carve2d::Geometry::slide) frees it on its own side.
    StartBlocked,
    /// The disc would overlap something at the goal.
    GoalBlocked {
        /// Of all the places that have a route from the start, the nearest to the goal.
        nearest: Point2<T>,
    },
    /// The goal is free, but there is no way to it.
    Unreachable {
        /// Of all the places that have a route from the start, the nearest to the goal.
        nearest: Point2<T>,
    },
    /// There is no route within the [length](crate::Search::within) that was given.
    TooLong,
    /// A number is not finite or is past carve2d's limits, or a shape has no boundary.
    BadInput(Error),
}

impl<T: Scalar> Route<T> {
    /// Its length.
    pub fn length(&self) -> T {
        narrow(self.wide_length())
    }

    /// Where it starts.
    pub fn start(&self) -> Point2<T> {
        narrow_point(self.start)
    }

    /// Where it ends.
    pub fn end(&self) -> Point2<T> {
        narrow_point(self.wide_end())
    }

    /// Its pieces, in order. None is of no length.
    pub fn legs(&self) -> impl Iterator<Item = Leg<T>> {
        self.pieces.iter().enumerate().map(|(index, piece)| {
            let start = narrow_point(self.start_of(index).0);
            let end = narrow_point(piece.end);
            match &piece.bend {
                None => Leg::Straight { start, end },
                Some(bend) => Leg::Arc {
                    start,
                    end,
                    center: narrow_point(bend.circle.center),
                    angle: narrow(bend.angle),
                },
            }
        })
    }

    /// The point at a distance along it. Before the start that is the start, and past the end the end.
    pub fn point_at(&self, distance: T) -> Point2<T> {
        narrow_point(self.at(widen(distance)).0)
    }

    /// The unit direction at a distance along it, or zero if it has no length.
    pub fn heading_at(&self, distance: T) -> Vector2<T> {
        narrow_vector(self.at(widen(distance).clamp(self.lead_in, f64::INFINITY)).1)
    }

    /// Points from the start to the end, the straight ways between which stay within an accuracy of the route.
    ///
    /// They go round the outside of each arc, and touch it wherever something else comes near, so a mover that
    /// follows them is not stopped by a corner or in a gap. A whole turn gets at most 4,096, as it does unless
    /// the accuracy is above zero.
    pub fn waypoints(&self, accuracy: T) -> Vec<Point2<T>> {
        self.wide_waypoints(widen(accuracy)).into_iter().map(narrow_point).collect()
    }

    pub(crate) fn wide_waypoints(&self, accuracy: f64) -> Vec<Vec2> {
        let mut points = alloc::vec![self.start];
        for piece in &self.pieces {
            if let Some(bend) = &piece.bend {
                bend.add_corners(accuracy, &mut points);
            }
            points.push(piece.end);
        }
        points
    }

    pub(crate) fn new(start: Vec2) -> Self {
        Self { start, pieces: Vec::new(), lead_in: 0.0, scalar: PhantomData }
    }

    pub(crate) fn go_to(&mut self, end: Vec2) {
        self.add(end, self.wide_end().distance(end), None);
    }

    /// Goes straight to the start of a bend, and round it.
    pub(crate) fn go_round(&mut self, bend: Bend) {
        self.go_to(bend.circle.at(bend.first));
        if self.wide_length() <= 2.0 * bend.give {
            self.lead_in = self.wide_length();
        }
        let end = bend.circle.at(turned(bend.first, bend.angle));
        self.add(end, bend.circle.radius * bend.angle.abs(), Some(bend));
    }

    fn add(&mut self, end: Vec2, length: f64, bend: Option<Bend>) {
        if length > 0.0 {
            self.pieces.push(Piece { end, distance: self.wide_length() + length, bend });
        }
    }

    fn wide_length(&self) -> f64 {
        self.start_of(self.pieces.len()).1
    }

    fn wide_end(&self) -> Vec2 {
        self.start_of(self.pieces.len()).0
    }

    /// Where a piece starts, and the distance to there.
    fn start_of(&self, index: usize) -> (Vec2, f64) {
        self.pieces[..index]
            .last()
            .map_or((self.start, 0.0), |before| (before.end, before.distance))
    }

    /// The point and the heading.
    fn at(&self, distance: f64) -> (Vec2, Vec2) {
        let distance = distance.clamp(0.0, self.wide_length());
        let Some(last) = self.pieces.len().checked_sub(1) else { return (self.start, Vec2::ZERO) };
        let index = self.pieces.partition_point(|piece| piece.distance <= distance).min(last);
        let piece = &self.pieces[index];
        let (start, before) = self.start_of(index);
        let (point, heading) = match &piece.bend {
            None => {
                let heading = (piece.end - start).normalize_or_zero();
                (start + heading * (distance - before), heading)
            }
            Some(bend) => {
                let normal = turned(
                    bend.first,
                    ((distance - before) / bend.circle.radius).copysign(bend.angle),
                );
                (bend.circle.at(normal), normal.perp() * bend.angle.signum())
            }
        };
        (if distance == piece.distance { piece.end } else { point }, heading)
    }
}

impl Bend {
    /// Adds the corners of a polygon round the outside of the arc, which touches it at its ends and its pinches.
    fn add_corners(&self, accuracy: f64, points: &mut Vec<Vec2>) {
        let radius = self.circle.radius;
        let detour = accuracy.max(0.0).min(MAX_DETOUR * self.reach);
        let widest_step =
            f64::max(2.0 * libm::atan2(sqrt(detour * (2.0 * radius + detour)), radius), LEAST_STEP);
        let mut from = 0.0;
        for &to in self.pinches.iter().chain(&[self.angle.abs()]) {
            let count = libm::ceil((to - from) / widest_step);
            let step = (to - from) / count;
            for index in 0..count as u32 {
                let normal = turned(
                    self.first,
                    (from + step * (f64::from(index) + 0.5)).copysign(self.angle),
                );
                points.push(self.circle.center + normal * (radius / libm::cos(0.5 * step)));
            }
            from = to;
        }
    }
}

impl<T: Scalar> NoRoute<T> {
    /// The place to head for instead, if one was found.
    pub fn nearest(&self) -> Option<Point2<T>> {
        match self {
            Self::GoalBlocked { nearest } | Self::Unreachable { nearest } => Some(*nearest),
            _ => None,
        }
    }
}

impl<T: Scalar> From<Error> for NoRoute<T> {
    fn from(error: Error) -> Self {
        Self::BadInput(error)
    }
}

impl<T: Scalar> fmt::Display for NoRoute<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StartBlocked => f.write_str("the start is blocked"),
            Self::GoalBlocked { nearest } => {
                write!(f, "the goal is blocked; the nearest place is {nearest}")
            }
            Self::Unreachable { nearest } => {
                write!(f, "there is no way to the goal; the nearest place is {nearest}")
            }
            Self::TooLong => f.write_str("there is no route within the length"),
            Self::BadInput(error) => error.fmt(f),
        }
    }
}

impl<T: Scalar> core::error::Error for NoRoute<T> {}
