//! Where a line crosses a curve.
//!
//! Whether it does is decided by the sides on which the curve's ends lie. Neighbours share their
//! ends, so a line crosses every closed loop an even number of times, whatever the rounding.

use super::Curve;
use crate::math::float::{half_chord, max, min};
use crate::math::{Line, Xy};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub distance: f64,
    /// Whether the line goes into the solid here.
    pub enters: bool,
}

impl Crossing {
    /// What it adds to the winding number at the line's origin.
    #[inline(always)]
    pub fn winding_delta(&self) -> i32 {
        if self.enters { -1 } else { 1 }
    }
}

impl Curve {
    /// With this for `parallel`, a line crosses even an endless curve that is exactly parallel to it, far off.
    pub(crate) const NEVER_PARALLEL: f64 = -1.0;

    /// The signed distances of the two ends to the left of a line. An endless curve counts as parallel to the
    /// line if the sine between them is at most `parallel`; otherwise its far ends are at ±∞.
    #[inline(always)]
    pub(crate) fn sides(&self, line: &Line, parallel: f64) -> [f64; 2] {
        if self.is_endless() {
            return self.endless_sides(line, parallel);
        }
        [line.beside(self.a), line.beside(self.b)]
    }

    #[cold]
    fn endless_sides(&self, line: &Line, parallel: f64) -> [f64; 2] {
        let is_parallel = self.normal().dot(line.direction).abs() <= parallel;
        let rate = self.normal().perturbed_dot(line.direction);
        let finite = [self.a, self.b].into_iter().find(|end| !end.is_far());
        let beside = line.beside(finite.unwrap_or(self.foot(line.origin)));
        [(self.a, -rate), (self.b, rate)].map(|(end, heading)| {
            if end.is_far() && !is_parallel { f64::INFINITY.copysign(heading) } else { beside }
        })
    }

    /// What the curve's endless ends add to the winding number far off, on the way round from [`Xy::ASKEW`] to a
    /// direction. An end that heads exactly in either direction counts as on the left of it.
    #[inline(always)]
    pub(crate) fn far_winding_delta(&self, direction: Xy) -> i32 {
        let leftward = |from: Xy, to: Xy| {
            let is_between = |end: Xy, way: Xy| {
                i32::from(end.is_far() && from.cross(way) >= 0.0 && way.cross(to) > 0.0)
            };
            is_between(self.b, self.normal().left()) - is_between(self.a, self.normal().right())
        };
        if Xy::ASKEW.cross(direction) > 0.0 {
            leftward(Xy::ASKEW, direction)
        } else {
            -leftward(direction, Xy::ASKEW)
        }
    }

    /// Reports the crossings of the line that runs `offset` to the left of `line`, in order.
    #[inline(always)]
    pub(crate) fn cross(
        &self,
        line: &Line,
        sides: [f64; 2],
        offset: f64,
        mut report: impl FnMut(Crossing),
    ) {
        let a_is_left = sides[0] > offset;
        let b_is_left = sides[1] > offset;
        let mut cross =
            |enters| report(Crossing { distance: self.reach(line, sides, offset, enters), enters });
        if a_is_left != b_is_left {
            cross(a_is_left);
        } else if self.is_arc() {
            // Both ends are on one side, so the arc crosses twice if it bulges over to the other.
            let bulge = if a_is_left { line.direction.right() } else { line.direction.left() };
            if (line.beside(self.center()) - offset).abs() < self.radius() && self.covers(bulge) {
                cross(self.signed_radius() > 0.0);
                cross(self.signed_radius() < 0.0);
            }
        }
    }

    /// The distance to a crossing of the offset ray; or, if the curve stops short of the offset ray, to where
    /// it comes nearest.
    #[inline(always)]
    pub(crate) fn reach(&self, line: &Line, sides: [f64; 2], offset: f64, enters: bool) -> f64 {
        if self.is_arc() {
            // Working from the closest approach avoids the cancellation in the discriminant.
            let half = half_chord(self.radius(), line.beside(self.center()) - offset);
            return line.along(self.center())
                + if enters == (self.signed_radius() > 0.0) { -half } else { half };
        }
        let before = sides[0] - offset;
        let after = sides[1] - offset;
        if !self.is_endless() {
            return self.interpolate(line, [before, after]);
        }
        let height = self.height(line.origin + line.direction.left() * offset);
        let end = line.along(if self.a.is_far() { self.b } else { self.a });
        if (before > 0.0) != (after > 0.0) {
            -height / self.normal().perturbed_dot(line.direction)
        } else {
            end
        }
    }

    /// The distance at which a straight curve, whose ends are at the given offsets, has offset zero.
    #[inline(always)]
    pub(crate) fn interpolate(&self, line: &Line, [before, after]: [f64; 2]) -> f64 {
        let from = line.along(self.a);
        let to = line.along(self.b);
        min(max((from * after - to * before) / (after - before), min(from, to)), max(from, to))
    }

    /// The outward normal at a crossing. A wall's normal opposes the line's direction if `enters`.
    #[inline(always)]
    pub(crate) fn crossing_normal(&self, line: &Line, crossing: Crossing) -> Xy {
        let normal = if self.is_arc() {
            let spoke = line.direction * crossing.distance - (self.center() - line.origin);
            spoke.unit_or(-line.direction) * 1f64.copysign(self.signed_radius())
        } else {
            self.normal()
        };
        if self.is_wall() && (normal.dot(line.direction) < 0.0) != crossing.enters {
            -normal
        } else {
            normal
        }
    }

    /// Reports `(along, beside)` for each point at which a parallel ray would gain or lose a crossing: the
    /// ends, and where an arc is tangent to the line's direction.
    #[inline(always)]
    pub(crate) fn turning_points(
        &self,
        line: &Line,
        sides: [f64; 2],
        mut report: impl FnMut(f64, f64),
    ) {
        report(line.along(self.a), sides[0]);
        report(line.along(self.b), sides[1]);
        if self.is_arc() {
            let along = line.along(self.center());
            let beside = line.beside(self.center());
            for sign in [1.0, -1.0] {
                if self.covers(line.direction.left() * sign) {
                    report(along, beside + sign * self.radius());
                }
            }
        }
    }
}
