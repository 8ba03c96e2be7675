//! The path that a mover has taken.

use crate::collide::ArcPath;
use crate::edge::Curve;
use crate::math::Xy;
use crate::math::float::{ceil, max, min, sqrt};
use crate::ray::Tag;
use core::f64::consts::TAU;
use smallvec::{SmallVec, smallvec};

/// How far the straight lines may be from the true way, in radii of the mover.
const ACCURACY: f64 = 1.0 / 16.0;

/// The most lines for one radian of an arc, however small the mover is.
const MAX_LINES: f64 = 64.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Trail(SmallVec<[TrailPoint; 6]>);

/// A waypoint, and the arc that leads on from it, as `turns` rotations by `turn` radians about `center`.
#[derive(Clone, Copy, Debug, PartialEq)]
struct TrailPoint {
    at: Xy,
    center: Xy,
    turn: f32,
    turns: u32,
}

impl TrailPoint {
    fn plain(at: Xy) -> Self {
        Self { at, center: at, turn: 0.0, turns: 0 }
    }
}

impl Trail {
    pub fn new(start: Xy) -> Self {
        // An out-of-range start gives an empty trail.
        Self(if start.is_in_range() {
            smallvec![TrailPoint::plain(start)]
        } else {
            SmallVec::new()
        })
    }

    /// Goes on straight to a point. A corner that hardly bends the way is dropped.
    pub fn go_to(&mut self, point: Xy, radius: f64) {
        if let [.., before, last] = self.0[..]
            && before.turns == 0
            && Curve::line(before.at, point, Tag::default())
                .is_within(0.25 * ACCURACY * radius, last.at)
        {
            self.0.pop();
        }
        if self.0.last().is_none_or(|last| last.at != point || last.turns > 0) {
            self.0.push(TrailPoint::plain(point));
        }
    }

    /// Goes round an arc from the last point. Whole turns after the first are left out.
    pub fn go_round(&mut self, arc: &ArcPath, length: f64, radius: f64) {
        let (center, angle) = arc.turn(length);
        let angle = if angle.abs() > TAU { angle % TAU + TAU.copysign(angle) } else { angle };
        // A chord that subtends an angle θ has a sagitta of about Rθ²/8.
        let lines = min(sqrt(arc.radius() / (8.0 * ACCURACY * radius)), MAX_LINES);
        let turns = max(ceil(lines * angle.abs()), 1.0);
        if let Some(last) = self.0.last_mut() {
            *last = TrailPoint {
                center,
                turn: (angle / turns) as f32,
                turns: turns as u32 - 1,
                ..*last
            };
        }
    }

    pub fn ended(&self, end: Xy) -> Self {
        let mut trail = Self(SmallVec::from_slice(&self.0));
        if !trail.0.is_empty() {
            trail.go_to(end, 0.0);
        }
        trail
    }

    pub fn points(&self) -> impl Iterator<Item = Xy> {
        self.0.iter().flat_map(|&TrailPoint { at, center, turn, turns }| {
            let turned = move |step: u32| {
                (at - center).turned(Xy::from_angle(f64::from(turn) * f64::from(step)))
            };
            [at].into_iter().chain((1..=turns).map(move |step| center + turned(step)))
        })
    }
}
