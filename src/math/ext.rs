//! What a 2D game wants of points and vectors, and nalgebra lacks.

use super::float::atan2;
use super::{Scalar, Xy, wide_xy};
use nalgebra::{Point2, Vector2};

pub trait Sealed {}
impl<T: Scalar> Sealed for Point2<T> {}
impl<T: Scalar> Sealed for Vector2<T> {}

/// The way back from nalgebra to the game's own vector type.
///
/// ```
/// use carve2d::{To, nalgebra::Point2};
///
/// let position: glam::Vec2 = Point2::new(1.0, 2.0).to();
/// assert_eq!(position, glam::vec2(1.0, 2.0));
/// ```
pub trait To<T: Scalar>: Sealed + Into<[T; 2]> {
    /// Converts to any type that can be made from `[T; 2]`.
    fn to<V: From<[T; 2]>>(self) -> V {
        V::from(self.into())
    }
}

impl<T: Scalar> To<T> for Point2<T> {}
impl<T: Scalar> To<T> for Vector2<T> {}

/// Turning and bouncing vectors, with the same bits on every platform.
///
/// Angles are radians from +x toward +y. As in any arithmetic, NaN gives NaN, and so does a
/// normal of zero.
pub trait VectorExt<T: Scalar>: To<T> + Copy + From<[T; 2]> {
    /// The unit vector at an angle.
    fn from_heading(angle: T) -> Self {
        narrow::<T, Self>(Xy::X).turned(angle)
    }

    /// The angle of the vector, from −π to π.
    fn heading(self) -> T {
        let vector = wide_xy(self);
        T::narrow(atan2(vector.y, vector.x))
    }

    /// Turned by a quarter, from +x toward +y.
    #[must_use]
    fn perpendicular(self) -> Self {
        narrow(wide_xy(self).left())
    }

    /// Turned by an angle.
    #[must_use]
    fn turned(self, angle: T) -> Self {
        narrow(wide_xy(self).turned(Xy::from_angle(angle.widen())))
    }

    /// Mirrored in a surface, whichever way it is heading: `v − 2(v·n)n`.
    /// The normal may have any length.
    #[must_use]
    fn reflected(self, normal: impl Into<[T; 2]>) -> Self {
        let vector = wide_xy(self);
        let normal = wide_xy(normal).unit_or(NAN);
        narrow(vector - normal * (2.0 * vector.dot(normal)))
    }

    /// A velocity after meeting a surface. Restitution 1 bounces, 0 slides, and more than 1
    /// kicks. A velocity that is already leaving is kept. A negative restitution gives NaN.
    ///
    /// ```
    /// use carve2d::{VectorExt, nalgebra::Vector2};
    ///
    /// let falling = Vector2::new(3.0, -4.0);
    /// let up = [0.0, 1.0];
    /// assert_eq!(falling.pushed_back(up, 1.0), Vector2::new(3.0, 4.0));
    /// assert_eq!(falling.pushed_back(up, 0.0), Vector2::new(3.0, 0.0));
    /// assert_eq!((-falling).pushed_back(up, 1.0), -falling);
    /// ```
    #[must_use]
    fn pushed_back(self, normal: impl Into<[T; 2]>, restitution: T) -> Self {
        match wide_xy(normal).unit().filter(|_| restitution.widen() >= 0.0) {
            Some(normal) => narrow(wide_xy(self).pushed_back(normal, restitution.widen())),
            None => narrow(NAN),
        }
    }
}

impl<T: Scalar> VectorExt<T> for Vector2<T> {}

const NAN: Xy = super::xy(f64::NAN, f64::NAN);

fn narrow<T: Scalar, V: From<[T; 2]>>(vector: Xy) -> V {
    V::from(vector.to_array().map(T::narrow))
}
