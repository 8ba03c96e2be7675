//! When two moving circles meet.

use crate::math::float::{half_chord, max};
use crate::math::tolerance::tolerance;
use crate::math::{Line, Scalar, Xy, wide_xy};
use crate::primitive::{Circle, Convex};

/// The straight path of one circle's centre, as seen from that of another.
pub(crate) struct Approach {
    pub direction: Xy,
    /// How far ahead the centres are closest, and how far apart they are there.
    pub ahead: f64,
    pub miss: f64,
    /// How far ahead the circles touch, if they do.
    pub distance: f64,
}

impl Approach {
    /// `reach` is the sum of the radii. `None` if the circles do not move against each other.
    pub fn new(offset: Xy, velocity: Xy, reach: f64) -> Option<Self> {
        let line = Line { origin: offset, direction: velocity.unit()? };
        let ahead = line.along(Xy::ZERO);
        let beside = line.beside(Xy::ZERO);
        let distance = max(ahead - half_chord(reach, beside), 0.0);
        Some(Self { direction: line.direction, ahead, miss: beside.abs(), distance })
    }
}

impl<T: Scalar> Circle<T> {
    /// The time at which two moving circles first touch, if they would go on to overlap. It is
    /// zero if they overlap already.
    ///
    /// ```
    /// use carve2d::Circle;
    ///
    /// let a = Circle::new([0.0, 0.0], 1.0)?;
    /// let b = Circle::new([10.0, 0.0], 1.0)?;
    /// assert_eq!(a.time_of_impact([3.0, 0.0], &b, [-1.0, 0.0]), Some(2.0));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn time_of_impact(
        &self,
        velocity: impl Into<[T; 2]>,
        other: &Self,
        other_velocity: impl Into<[T; 2]>,
    ) -> Option<T> {
        let away = self.convex.center - other.convex.center;
        let reach = self.convex.radius + other.convex.radius;
        let tol = tolerance(T::REL_TOL, max(self.convex.magnitude(), other.convex.magnitude()));
        let closing = wide_xy(velocity) - wide_xy(other_velocity);
        if closing.is_finite() && away.length() < reach - tol {
            return Some(T::default());
        }
        let approach = Approach::new(away, closing, reach)?;
        let time = T::narrow(approach.distance / closing.dot(approach.direction));
        let is_met = approach.ahead > 0.0 && approach.miss < reach - tol;
        (is_met && time.widen().is_finite()).then_some(time)
    }
}
