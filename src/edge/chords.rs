//! A curve as straight chords, for drawing.

use super::Curve;
use crate::math::Xy;
use crate::math::float::{acos, ceil, clamp};

/// The most chords that one arc is drawn with.
const MAX_CHORDS: f64 = 4096.0;

impl Curve {
    /// The corners of chords that stay within `error` of the curve: `a` first, and without `b`.
    pub fn flattened(&self, error: f64) -> impl Iterator<Item = Xy> + use<> {
        let (curve, mut chords, mut step) = (*self, 1.0, 0.0);
        if self.is_arc() {
            // A chord across the angle θ misses its arc by r(1 − cos θ/2). A third of a circle
            // at most, so that a whole one keeps an area.
            let widest = 2.0 * acos(clamp(1.0 - error / self.radius(), 0.5, 1.0));
            chords = clamp(ceil(self.sweep() / widest), 1.0, MAX_CHORDS);
            step = (self.sweep() / chords).copysign(self.level);
        }
        (0..chords as u32).map(move |i| match i {
            0 => curve.a,
            _ => {
                curve.pole
                    + (curve.foot(curve.a) - curve.pole).turned(Xy::from_angle(step * f64::from(i)))
            }
        })
    }
}
