//! Two circles against each other: when they meet, and how they part.

use crate::math::float::{half_chord, max};
use crate::math::tolerance::tolerance;
use crate::math::{Line, Scalar, VectorExt, Xy, wide_xy};
use crate::primitive::{Circle, Convex};
use nalgebra::{Point2, Vector2};

/// How a circle touches or overlaps another. See [`Circle::contact`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CircleContact<T: Scalar = f32> {
    /// The point of the other circle's rim on the line of centres.
    pub position: Point2<T>,
    /// The unit direction from the other centre to this one, or +x if they are the same.
    pub normal: Vector2<T>,
    /// The shortest move of this circle that leaves the two touching.
    pub separation: Vector2<T>,
}

impl<T: Scalar> CircleContact<T> {
    /// This circle's velocity after the contact, if the other is fixed. It changes only while
    /// approaching. For two that move, push back their relative velocity.
    pub fn pushed_back(&self, velocity: impl Into<[T; 2]>, restitution: T) -> Vector2<T> {
        Vector2::from(velocity.into()).pushed_back(self.normal, restitution)
    }
}

impl<T: Scalar> Circle<T> {
    /// The contact with another circle, if they touch or overlap.
    ///
    /// ```
    /// use carve2d::{Circle, nalgebra::Vector2};
    ///
    /// let (ball, post) = (Circle::new([0.0, 1.5], 1.0)?, Circle::new([0.0, 0.0], 1.0)?);
    /// let contact = ball.contact(&post).unwrap();
    /// assert_eq!(contact.separation, Vector2::new(0.0, 0.5));
    /// assert_eq!(contact.pushed_back([1.0, -2.0], 1.0), Vector2::new(1.0, 2.0));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn contact(&self, other: &Self) -> Option<CircleContact<T>> {
        let (away, reach, tol) = self.relative_to(other);
        let normal = away.unit_or(Xy::X);
        let depth = reach - away.length();
        (depth >= -tol).then(|| CircleContact {
            position: T::narrow_point(other.convex.center + normal * other.convex.radius),
            normal: T::narrow_vector(normal),
            separation: T::narrow_vector(normal * max(depth, 0.0)),
        })
    }

    /// The time at which two moving circles first touch, if they would go on to overlap. It is
    /// zero if they overlap already.
    ///
    /// ```
    /// use carve2d::Circle;
    ///
    /// let (a, b) = (Circle::new([0.0, 0.0], 1.0)?, Circle::new([10.0, 0.0], 1.0)?);
    /// assert_eq!(a.time_of_impact([3.0, 0.0], &b, [-1.0, 0.0]), Some(2.0));
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    pub fn time_of_impact(
        &self,
        velocity: impl Into<[T; 2]>,
        other: &Self,
        other_velocity: impl Into<[T; 2]>,
    ) -> Option<T> {
        let (away, reach, tol) = self.relative_to(other);
        let closing = wide_xy(velocity) - wide_xy(other_velocity);
        if closing.is_finite() && away.length() < reach - tol {
            return Some(T::default());
        }
        let line = Line { origin: away, direction: closing.unit()? };
        let along = line.along(Xy::ZERO);
        let beside = line.beside(Xy::ZERO);
        let time =
            T::narrow(max(along - half_chord(reach, beside), 0.0) / closing.dot(line.direction));
        (along > 0.0 && beside.abs() < reach - tol && time.widen().is_finite()).then_some(time)
    }

    /// The way from the other centre to this one, the sum of the radii, and the tolerance.
    fn relative_to(&self, other: &Self) -> (Xy, f64, f64) {
        let ours = self.convex;
        let theirs = other.convex;
        let tol = tolerance(T::REL_TOL, max(ours.magnitude(), theirs.magnitude()));
        (ours.center - theirs.center, ours.radius + theirs.radius, tol)
    }
}
