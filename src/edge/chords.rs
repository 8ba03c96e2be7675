//! A curve as straight chords, for drawing.

use super::Curve;
use crate::math::Xy;
use crate::math::float::{acos, ceil, clamp};

/// The most chords that one arc is drawn with.
pub(crate) const MAX_CHORDS: f64 = 4096.0;

impl Curve {
    /// How many chords are needed to stay within `accuracy` of the curve. For an arc it is infinite unless
    /// `accuracy` is positive.
    pub fn chord_count(&self, accuracy: f64) -> f64 {
        if !self.is_arc() {
            return 1.0;
        }
        // A chord across the angle θ misses its arc by r(1 − cos θ/2). A third of a circle
        // at most, so that a whole one keeps an area.
        let widest = 2.0 * acos(clamp(1.0 - accuracy / self.radius(), 0.5, 1.0));
        if accuracy > 0.0 { ceil(self.sweep() / widest) } else { f64::INFINITY }
    }

    /// The corners of those chords, up to [`MAX_CHORDS`]: `a` first, and without `b`.
    pub fn flattened(&self, accuracy: f64) -> impl Iterator<Item = Xy> + use<> {
        let curve = *self;
        let chords = clamp(self.chord_count(accuracy), 1.0, MAX_CHORDS);
        let step = if self.is_arc() {
            (self.sweep() / chords).copysign(self.signed_radius())
        } else {
            0.0
        };
        (0..chords as u32).map(move |i| match i {
            0 => curve.a,
            _ => {
                curve.center()
                    + (curve.foot(curve.a) - curve.center())
                        .turned(Xy::from_angle(step * f64::from(i)))
            }
        })
    }
}
