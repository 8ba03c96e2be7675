//! The headings in which a ray that leaves a circle along its tangent has not yet been stopped.
//!
//! Headings are pseudo-angles. A range of them runs to the left from its first number, and may pass 0 or 4.

use crate::curve::{Curve, Form};
use crate::math::{Aabb, Vec2, quarter_turns, sqrt};
use crate::obstacles::ObstacleId;
use crate::tangent::{Circle, Turn};
use alloc::vec::Vec;

pub type Headings = [f64; 2];

/// More than rounding changes a heading by.
const NOISE: f64 = 1e-14;

/// The rays that leave a circle with one turn. A point has only one such family.
#[derive(Clone, Copy, Debug)]
pub struct Rays {
    pub center: Vec2,
    /// How far to the left of each ray the centre is.
    pub aside: f64,
}

/// Some rays from 0 to 4, none of which gets further than a distance.
#[derive(Clone, Copy, Debug)]
pub struct Wedge {
    pub headings: Headings,
    pub depth_squared: f64,
    /// What stops them, unless they go on for ever.
    pub obstacle: Option<ObstacleId>,
}

/// The difference of two headings, from −2 to 2.
#[inline]
fn difference(to: f64, from: f64) -> f64 {
    match to - from {
        turns @ 2.0.. => turns - 4.0,
        turns @ ..-2.0 => turns + 4.0,
        turns => turns,
    }
}

impl Rays {
    pub fn new(circle: &Circle, turn: Turn) -> Self {
        Self { center: circle.center, aside: turn.sign() * circle.radius }
    }

    /// The direction of a point, and the headings of the rays that pass within a radius of it, from that.
    #[inline]
    fn toward(&self, point: Vec2, radius: f64) -> (f64, Headings) {
        let offset = point - self.center;
        let squared = offset.length_squared();
        let direction = quarter_turns(offset);
        let heading = |aside: f64| {
            let along = sqrt((squared - aside * aside).max(0.0));
            difference(quarter_turns(offset * along - offset.perp() * aside), direction)
        };
        (direction, [heading(radius - self.aside), heading(-radius - self.aside)])
    }

    /// The headings of all the rays that may meet a box. `None` if any may.
    #[inline]
    pub fn meeting(&self, bounds: &Aabb) -> Option<Headings> {
        let radius = 0.5 * bounds.size().length();
        let reach = radius + self.aside.abs();
        if bounds.center().distance_squared(self.center) <= reach * reach {
            return None;
        }
        let (direction, [low, high]) = self.toward(bounds.center(), radius);
        Some([direction + low - NOISE, direction + high + NOISE])
    }

    /// Headings of rays that all pass within a radius of a curve. Each point of that must be near enough to
    /// the circle's rim, or beyond it, for some ray to do so.
    #[inline]
    pub fn stopped_by(&self, curve: &Curve, radius: f64) -> Headings {
        let [mut first, mut second] = curve.ends;
        // The angle that the curve fills, where that may be over half a turn.
        let mut surrounding = None;
        match curve.form {
            Form::Round { circle, extent, .. }
                if circle.center.distance(self.center) < circle.radius =>
            {
                surrounding = Some(extent);
            }
            Form::Round { circle, extent: 4.0, .. } => {
                let (direction, [low, high]) = self.toward(circle.center, circle.radius + radius);
                return [direction + low, direction + high];
            }
            _ if (first - self.center).perp_dot(second - self.center) < 0.0 => {
                (first, second) = (second, first)
            }
            _ => {}
        }
        let (start, around_first) = self.toward(first, radius);
        let (end, around_second) = self.toward(second, radius);
        let filled = if end < start { end - start + 4.0 } else { end - start };
        // Rounding may put the second end a hair to the wrong side of the first.
        let end = match surrounding {
            Some(4.0) => start + 4.0,
            Some(1e-6..) => start + filled,
            _ if filled > 3.0 => start,
            _ => start + filled,
        };
        [
            f64::min(start + around_first[0], end + around_second[0]),
            f64::max(start + around_first[1], end + around_second[1]),
        ]
    }
}

/// A range of headings as up to two that lie from 0 to 4. The second may be empty.
#[inline]
pub fn unwrapped([low, high]: Headings) -> [Headings; 2] {
    let shift = if low < 0.0 {
        4.0
    } else if low >= 4.0 {
        -4.0
    } else {
        0.0
    };
    [[low + shift, (high + shift).min(4.0)], [0.0, (high + shift - 4.0).min(4.0)]]
}

#[inline]
pub fn overlap(range: Headings, other: Headings) -> bool {
    (range[0] <= other[1]) & (other[0] <= range[1])
}

/// The headings that are still open, as ranges in order from 0 to 4.
#[derive(Clone, Default)]
pub struct OpenHeadings(Vec<Headings>);

impl OpenHeadings {
    pub fn reset(&mut self, [low, high]: Headings) {
        let [upper, lower] = if high - low >= 4.0 {
            [[0.0, 4.0], [0.0, -1.0]]
        } else {
            unwrapped([low - NOISE, high + NOISE])
        };
        self.0.clear();
        self.0.extend([lower, upper].into_iter().filter(|range| range[0] < range[1]));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn ranges(&self) -> &[Headings] {
        &self.0
    }

    #[inline]
    pub fn meets(&self, headings: Headings) -> bool {
        let [upper, lower] = unwrapped(headings);
        self.0.iter().any(|&range| overlap(range, upper) | overlap(range, lower))
    }

    #[inline]
    pub fn has(&self, heading: Vec2) -> bool {
        let turns = quarter_turns(heading);
        self.meets([turns - NOISE, turns + NOISE])
    }

    /// Closes some headings, and visits those of them that were open.
    #[inline]
    pub fn close(&mut self, headings: Headings, mut visit: impl FnMut(Headings)) {
        for [low, high] in unwrapped(headings) {
            let mut index = self.0.partition_point(|range| range[1] <= low);
            while let Some(&[start, end]) =
                self.0.get(index).filter(|range| range[0] < high && low < high)
            {
                visit([start.max(low), end.min(high)]);
                match (start < low, high < end) {
                    (true, true) => {
                        self.0[index][1] = low;
                        self.0.insert(index + 1, [high, end]);
                    }
                    (true, false) => self.0[index][1] = low,
                    (false, true) => self.0[index][0] = high,
                    (false, false) => {
                        self.0.remove(index);
                        continue;
                    }
                }
                index += 1;
            }
        }
    }
}
