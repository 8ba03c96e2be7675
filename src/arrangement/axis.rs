//! The direction of the sweep.
//!
//! An edge parallel to the sweep line is passed in an instant, so its neighbours cannot be ordered against
//! it. The direction is therefore chosen to suit the curves.

use super::{Counts, Input, Labels};
use crate::edge::Curve;
use crate::math::float::{clamp, max, min, sqrt};
use crate::math::tolerance::{DISTINCT, MARGIN};
use crate::math::{Xy, xy};

/// Sweep directions that avoid round angles and simple slopes. Each is less than a half turn
/// counter-clockwise from the left perpendicular of [`Xy::ASKEW`].
const CHOICES: [Xy; 4] = [
    xy(-0.410_091_337_558_200_8, 0.912_044_458_817_510_6),
    xy(-0.671_116_609_340_054_6, 0.741_351_803_577_699_9),
    xy(-0.877_424_089_970_412_3, 0.479_715_505_627_652),
    xy(-0.987_040_527_685_841, 0.160_471_170_948_729_92),
];

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub along: Xy,
}

impl Axis {
    /// The first direction in which no edge is steep, or else the one that minimises the greatest steepness.
    pub fn for_curves(input: &Input<'_>) -> Self {
        let curves = input.old.iter().chain(input.new);
        // A circle stays within the snap distance of its tangent over this angle. It is capped, so that one
        // tiny arc does not make every edge steep.
        let radii = curves.clone().filter(|curve| curve.is_arc()).map(Curve::radius);
        let squared = 2.0 * input.snap / radii.fold(f64::INFINITY, min);
        let grazing = sqrt(clamp(squared, input.rel_tol, DISTINCT * input.rel_tol));
        let mut best = (f64::INFINITY, CHOICES[0]);
        for along in CHOICES {
            let of_curve = |curve: &Curve| steepness(curve, along, input.snap, grazing);
            let steepest = curves.clone().map(of_curve).fold(0.0, max);
            if steepest < best.0 {
                best = (steepest, along);
            }
            if steepest <= MARGIN {
                break;
            }
        }
        Self { along: best.1 }
    }

    pub fn others(self) -> impl Iterator<Item = Self> {
        CHOICES.into_iter().filter(move |&along| along != self.along).map(|along| Self { along })
    }

    /// When the sweep reaches a point.
    #[inline(always)]
    pub fn key(self, point: Xy) -> f64 {
        point.dot(self.along)
    }

    #[inline(always)]
    pub fn up(self) -> Xy {
        self.along.left()
    }

    /// The winding number of the new curves at the bottom of the sweep line. It differs from the number in
    /// the direction [`Xy::ASKEW`] only by the endless curves between the two directions.
    pub fn lowest_winding(self, input: &Input<'_>) -> i32 {
        input.at_infinity + input.new.iter().map(|curve| self.step_to_lowest(curve)).sum::<i32>()
    }

    /// The same for each material.
    pub fn lowest_counts(self, curves: &[Curve], labels: &Labels<'_>) -> Counts {
        let mut counts = labels.at_infinity.clone();
        for (curve, &label) in curves.iter().zip(labels.new) {
            counts.cross(label, self.step_to_lowest(curve));
        }
        counts
    }

    #[inline(always)]
    fn step_to_lowest(self, curve: &Curve) -> i32 {
        curve.far_winding_delta(-self.up())
    }
}

/// How steep an edge of a curve is, if the sweep would pass it within a few snap distances, or if it is within the
/// angle `grazing` of the sweep line.
#[inline(always)]
fn steepness(curve: &Curve, along: Xy, snap: f64, grazing: f64) -> f64 {
    let slope = |length: f64, time: f64| {
        let is_brief = time < max(4.0 * MARGIN * snap, length * grazing);
        if is_brief { length / (time + snap) } else { 0.0 }
    };
    if curve.is_arc() {
        // Measured from each end of the arc to the circle's extreme along the sweep.
        let across = [curve.a, curve.b].map(|end| along.cross(end - curve.center()).abs());
        return across
            .into_iter()
            .map(|offset| slope(offset, offset * offset / (2.0 * curve.radius())))
            .fold(0.0, max);
    }
    let length = (curve.b - curve.a).magnitude();
    slope(length, length * curve.normal().cross(along).abs())
}
