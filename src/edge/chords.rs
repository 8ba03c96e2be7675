//! A curve as straight chords, for drawing.

use super::Curve;
use crate::math::Xy;
use crate::math::float::{acos, ceil, clamp};

/// The most chords that one arc is drawn with.
pub(crate) const MAX_CHORDS: f64 = 4096.0;

impl Curve {
    /// How many chords stay within `error` of the curve. No number does unless that is positive.
    pub fn chord_count(&self, error: f64) -> f64 {
        if !self.is_arc() {
            return 1.0;
        }
        // A chord across the angle θ misses its arc by r(1 − cos θ/2). A third of a circle
        // at most, so that a whole one keeps an area.
        let widest = 2.0 * acos(clamp(1.0 - error / self.radius(), 0.5, 1.0));
        if error > 0.0 { ceil(self.sweep() / widest) } else { f64::INFINITY }
    }

    /// The corners of those chords, up to [`MAX_CHORDS`]: `a` first, and without `b`.
    pub fn flattened(&self, error: f64) -> impl Iterator<Item = Xy> + use<> {
        let curve = *self;
        let chords = clamp(self.chord_count(error), 1.0, MAX_CHORDS);
        let step = if self.is_arc() { (self.sweep() / chords).copysign(self.level) } else { 0.0 };
        (0..chords as u32).map(move |i| match i {
            0 => curve.a,
            _ => {
                curve.pole
                    + (curve.foot(curve.a) - curve.pole).turned(Xy::from_angle(step * f64::from(i)))
            }
        })
    }
}
