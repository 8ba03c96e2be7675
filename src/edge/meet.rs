//! Where the carriers of two curves meet.

use super::Curve;
use crate::math::Xy;
use crate::math::float::{half_chord, min};
use crate::math::tolerance::NOISE;

/// How two lines or circles meet, when a gap or an overlap within the tolerance counts as none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meeting {
    Apart,
    /// The same circle.
    Same,
    Tangent(Xy),
    Once(Xy),
    Twice(Xy, Xy),
}

impl Meeting {
    pub fn points(self) -> impl Iterator<Item = Xy> {
        match self {
            Self::Apart | Self::Same => [None, None],
            Self::Tangent(point) | Self::Once(point) => [Some(point), None],
            Self::Twice(first, second) => [Some(first), Some(second)],
        }
        .into_iter()
        .flatten()
    }
}

impl Curve {
    /// Where the carriers meet. Two lines count as apart if the sine between them is at most `parallel`.
    #[inline]
    pub(crate) fn meet(&self, other: &Self, tol: f64, parallel: f64) -> Meeting {
        match (self.is_arc(), other.is_arc()) {
            (false, false) => line_and_line(self, other, parallel),
            (false, true) => line_and_circle(self, other, tol),
            (true, false) => line_and_circle(other, self, tol),
            // From the smaller circle, the chord is well conditioned.
            (true, true) if self.radius() <= other.radius() => circle_and_circle(self, other, tol),
            (true, true) => circle_and_circle(other, self, tol),
        }
    }

    /// Whether two curves through one point have the same carrier, within the tolerance over the shorter's
    /// length.
    pub(crate) fn shares_carrier(&self, other: &Self, tol: f64, rel_tol: f64) -> bool {
        match (self.is_arc(), other.is_arc()) {
            (true, true) => self.meet(other, tol, 0.0) == Meeting::Same,
            (false, false) => {
                let shorter = min(min(self.length(), other.length()), tol / rel_tol);
                self.normal().cross(other.normal()).abs() * shorter <= 2.0 * tol
            }
            _ => false,
        }
    }
}

fn line_and_line(first: &Curve, second: &Curve, parallel: f64) -> Meeting {
    let sine = first.normal().cross(second.normal());
    if sine.abs() <= parallel {
        return Meeting::Apart;
    }
    // Walking along one line keeps the point on both, however shallow the angle.
    let start = first.normal() * first.offset();
    Meeting::Once(start - first.normal().left() * (second.height(start) / sine))
}

fn line_and_circle(line: &Curve, circle: &Curve, tol: f64) -> Meeting {
    let height = line.height(circle.center());
    let foot = circle.center() - line.normal() * height;
    let gap = height.abs() - circle.radius();
    if gap > tol {
        Meeting::Apart
    } else if gap >= -tol {
        Meeting::Tangent(foot)
    } else {
        let half = line.normal().left() * half_chord(circle.radius(), height);
        Meeting::Twice(foot - half, foot + half)
    }
}

fn circle_and_circle(small: &Curve, large: &Curve, tol: f64) -> Meeting {
    let r = small.radius();
    let big = large.radius();
    let between = large.center() - small.center();
    let distance = between.length();
    let gap_outside = distance - (big + r);
    let gap_inside = (big - r) - distance;
    if distance + (big - r) <= tol {
        return Meeting::Same;
    }
    if gap_outside > tol || gap_inside > tol || distance == 0.0 {
        return Meeting::Apart;
    }
    let axis = between / distance;
    if gap_outside >= -tol {
        return Meeting::Tangent(small.center() + axis * r);
    }
    // Nearly equal circles stay within the tolerance of each other over a long arc, so use their true
    // crossings rather than a tangent point.
    if gap_inside >= -min(tol, NOISE * (distance + (big - r))) {
        return Meeting::Tangent(small.center() - axis * r);
    }
    // The chord's distance from the small centre, in a form that does not cancel for nearly equal circles.
    let along = -r - gap_inside * (distance + big + r) / (2.0 * distance);
    let middle = small.center() + axis * along;
    let half = axis.left() * half_chord(r, along);
    Meeting::Twice(middle - half, middle + half)
}
