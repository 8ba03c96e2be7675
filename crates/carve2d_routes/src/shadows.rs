//! The headings in which a ray that leaves a circle along its tangent has not yet been stopped.
//!
//! Headings are pseudo-angles. A range of them runs to the left from its first number, and may pass 0 or 4.

use crate::curve::{Curve, Form};
use crate::math::{Aabb, Vec2, from_quarter_turns, quarter_turns, sqrt};
use crate::obstacles::ObstacleId;
use crate::tangent::{Circle, Turn};
use alloc::{boxed::Box, vec::Vec};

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
    /// What stops them, if any obstacle does.
    pub obstacle: Option<ObstacleId>,
}

/// How far the rays of one family get: wedges in order, which do not overlap.
#[derive(Clone)]
pub struct Horizon {
    pub rays: Rays,
    wedges: Box<[Wedge]>,
}

impl Horizon {
    pub fn new(rays: Rays, wedges: &[Wedge]) -> Self {
        let mut wedges: Box<[Wedge]> = wedges.into();
        wedges.sort_unstable_by(|p, q| p.headings[0].total_cmp(&q.headings[0]));
        Self { rays, wedges }
    }

    /// The wedges that meet a range from 0 to 4.
    #[inline]
    pub fn within(&self, [low, high]: Headings) -> impl Iterator<Item = &Wedge> {
        let first = self.wedges.partition_point(|wedge| wedge.headings[1] < low);
        self.wedges[first..].iter().take_while(move |wedge| wedge.headings[0] <= high)
    }

    /// Whether any ray among some headings may get into a box.
    pub fn may_reach(&self, bounds: &Aabb, among: Headings) -> bool {
        let toward = self.rays.meeting(bounds).unwrap_or([0.0, 4.0]);
        let nearest = bounds.distance_squared(self.rays.center) - self.rays.aside * self.rays.aside;
        let both = unwrapped(toward).into_iter().flat_map(|[low, high]| {
            unwrapped(among).map(|[least, most]| [low.max(least), high.min(most)])
        });
        both.filter(|[low, high]| low <= high)
            .any(|range| self.within(range).any(|wedge| wedge.depth_squared >= nearest))
    }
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

/// Some rays that span no more than a quarter turn.
#[derive(Clone, Copy)]
struct Fan {
    headings: Headings,
    /// The unit directions of the first and the last.
    sides: [Vec2; 2],
}

/// The rays of one family that are still open, in order from 0 to 4.
#[derive(Clone, Default)]
pub struct OpenRays(Vec<Fan>);

impl OpenRays {
    pub fn reset(&mut self, [low, high]: Headings) {
        let [upper, lower] = if high - low >= 4.0 {
            [[0.0, 4.0], [0.0, -1.0]]
        } else {
            unwrapped([low - NOISE, high + NOISE])
        };
        self.0.clear();
        for [low, high] in [lower, upper] {
            let quadrants =
                [0.0, 1.0, 2.0, 3.0].map(|first: f64| [low.max(first), high.min(first + 1.0)]);
            let fans = quadrants.into_iter().filter(|[low, high]| low < high);
            self.0.extend(
                fans.map(|headings| Fan { headings, sides: headings.map(from_quarter_turns) }),
            );
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn headings(&self) -> impl Iterator<Item = Headings> {
        self.0.iter().map(|fan| fan.headings)
    }

    /// Whether any may meet a box.
    #[inline]
    pub fn may_meet(&self, rays: Rays, bounds: &Aabb) -> bool {
        let center = bounds.center() - rays.center;
        let half = 0.5 * bounds.size()
            + NOISE * (center.abs() + bounds.size() + rays.aside.abs()).element_sum();
        // Each ray starts on the circle, which curves away from the others. A radius further on, all the rays of
        // a quadrant are between its first and its last.
        let gap = (center.abs() - half).max(Vec2::ZERO);
        let is_near = gap.length_squared() <= 2.0 * rays.aside * rays.aside;
        let most_bulge = if is_near { rays.aside.abs() } else { 0.0 };
        self.0.iter().any(|&Fan { sides: [first, last], .. }| {
            let bulge = most_bulge * (1.0 - first.dot(last));
            let reach = |axis: Vec2| half.dot(axis.abs());
            let middle = first + last;
            (first.perp_dot(center) + rays.aside + reach(first.perp()) >= -bulge)
                & (last.perp_dot(center) + rays.aside - reach(last.perp()) <= bulge)
                & (middle.dot(center) + reach(middle) >= -2.0 * rays.aside.abs())
        })
    }

    #[inline]
    pub fn has(&self, heading: Vec2) -> bool {
        let turns = quarter_turns(heading);
        let [upper, lower] = unwrapped([turns - NOISE, turns + NOISE]);
        self.headings().any(|range| overlap(range, upper) | overlap(range, lower))
    }

    /// Closes some headings, and visits those of them that were open.
    #[inline]
    pub fn close(&mut self, headings: Headings, mut visit: impl FnMut(Headings)) {
        for [low, high] in unwrapped(headings).into_iter().filter(|[low, high]| low < high) {
            let mut index = self.0.partition_point(|fan| fan.headings[1] <= low);
            while let Some(&Fan { headings: [start, end], sides }) =
                self.0.get(index).filter(|fan| fan.headings[0] < high)
            {
                visit([start.max(low), end.min(high)]);
                let before =
                    || Fan { headings: [start, low], sides: [sides[0], from_quarter_turns(low)] };
                let after =
                    || Fan { headings: [high, end], sides: [from_quarter_turns(high), sides[1]] };
                match (start < low, high < end) {
                    (true, true) => {
                        self.0[index] = before();
                        self.0.insert(index + 1, after());
                    }
                    (true, false) => self.0[index] = before(),
                    (false, true) => self.0[index] = after(),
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
