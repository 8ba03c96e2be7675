//! Moves, turns, mirrors and uniform scales.

use super::float::atan2;
use super::{Aabb, Line, Scalar, Xy, approx_by_numbers, check, wide_xy, xy};
use crate::Error;
use core::{fmt, marker::PhantomData};
use nalgebra::{Point2, Vector2};

/// Where a shape or a body stands. It is mirrored and scaled first, then turned, then moved.
///
/// Angles are radians from +x toward +y, whichever way y points on the screen.
///
/// ```
/// use carve2d::{Pose, nalgebra::Point2};
///
/// let pose: Pose = Pose::new([10.0, 0.0], 0.0)?.with_scale(2.0)?.mirrored();
/// assert_eq!(pose.transform_point([1.0, 1.0]), Point2::new(8.0, 2.0));
/// # Ok::<(), carve2d::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq)]
pub struct Pose<T: Scalar = f32> {
    pub(crate) wide: Pose64,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Pose<T> {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self::wrap(Pose64::IDENTITY);

    /// Turned by `angle`, then moved to `position`.
    ///
    /// # Errors
    /// If a number is not finite, or the position is past the [limit](crate#limits).
    pub fn new(position: impl Into<[T; 2]>, angle: T) -> Result<Self, Error> {
        Self::at(position)?.with_angle(angle)
    }

    /// Moved to `position`, and not turned.
    ///
    /// # Errors
    /// As for [`Pose::new`].
    pub fn at(position: impl Into<[T; 2]>) -> Result<Self, Error> {
        Self::IDENTITY.with_position(position)
    }

    /// The same pose at another position.
    ///
    /// # Errors
    /// As for [`Pose::new`].
    pub fn with_position(self, position: impl Into<[T; 2]>) -> Result<Self, Error> {
        let translation = check::point("position", wide_xy(position))?;
        Ok(Self::wrap(Pose64 { translation, ..self.wide }))
    }

    /// The same pose at another angle.
    ///
    /// # Errors
    /// If the angle is not finite.
    pub fn with_angle(self, angle: T) -> Result<Self, Error> {
        let rotation = T::round_pair(Xy::from_angle(check::finite("angle", angle.widen())?));
        Ok(Self::wrap(Pose64 { rotation, ..self.wide }))
    }

    /// The same pose at another scale.
    ///
    /// # Errors
    /// Unless the scale is between 10⁻¹⁵ and 10¹⁵.
    pub fn with_scale(self, scale: T) -> Result<Self, Error> {
        let scale = check::positive("scale", scale.widen())?.copysign(self.wide.scale);
        Ok(Self::wrap(Pose64 { scale, ..self.wide }))
    }

    /// The same pose with the shape's own x negated first, as when a sprite faces the other way.
    #[must_use]
    pub fn mirrored(self) -> Self {
        Self::wrap(Pose64 { scale: -self.wide.scale, ..self.wide })
    }

    /// Where the shape's own origin ends up.
    pub fn position(&self) -> Point2<T> {
        T::narrow_point(self.wide.translation)
    }

    /// The angle, from −π to π.
    pub fn angle(&self) -> T {
        T::narrow(atan2(self.wide.rotation.y, self.wide.rotation.x))
    }

    /// The scale, which is positive.
    pub fn scale(&self) -> T {
        T::narrow(self.wide.scale.abs())
    }

    /// Whether the pose mirrors.
    pub fn is_mirrored(&self) -> bool {
        self.wide.scale < 0.0
    }

    /// Takes a point from the shape's own space to the world.
    pub fn transform_point(&self, point: impl Into<[T; 2]>) -> Point2<T> {
        self.apply(point.into(), Transform::point).into()
    }

    /// Takes a vector from the shape's own space to the world, scale included.
    pub fn transform_vector(&self, vector: impl Into<[T; 2]>) -> Vector2<T> {
        self.apply(vector.into(), |transform, vector| {
            transform.direction(vector) * transform.scale()
        })
    }

    /// Takes a point from the world to the shape's own space.
    pub fn inverse_transform_point(&self, point: impl Into<[T; 2]>) -> Point2<T> {
        self.apply(point.into(), Transform::local_point).into()
    }

    /// Takes a vector from the world to the shape's own space, scale included.
    pub fn inverse_transform_vector(&self, vector: impl Into<[T; 2]>) -> Vector2<T> {
        self.apply(vector.into(), |transform, vector| {
            transform.local_direction(vector) / transform.scale()
        })
    }

    fn apply(&self, pair: [T; 2], transform: impl Fn(&Transform, Xy) -> Xy) -> Vector2<T> {
        T::narrow_vector(transform(&self.wide.transform(), wide_xy(pair)))
    }

    pub(crate) const fn wrap(wide: Pose64) -> Self {
        Self { wide, scalar: PhantomData }
    }
}

impl<T: Scalar> Default for Pose<T> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<T: Scalar> fmt::Debug for Pose<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pose")
            .field("position", &self.position())
            .field("angle", &self.angle())
            .field("scale", &self.scale())
            .field("mirrored", &self.is_mirrored())
            .finish()
    }
}

approx_by_numbers!(Pose, |pose| pose.wide.numbers().map(T::narrow));

/// A pose as stored. Its numbers are rounded to the caller's scalar, so `rotation` is only nearly a unit vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose64 {
    pub translation: Xy,
    pub rotation: Xy,
    /// Negative when mirrored.
    pub scale: f64,
}

impl Pose64 {
    pub const IDENTITY: Self = Self { translation: Xy::ZERO, rotation: Xy::X, scale: 1.0 };

    #[inline(always)]
    pub fn numbers(&self) -> [f64; 5] {
        [self.translation.x, self.translation.y, self.rotation.x, self.rotation.y, self.scale]
    }

    #[inline(always)]
    pub fn from_numbers([x, y, cos, sin, scale]: [f64; 5]) -> Self {
        Self { translation: xy(x, y), rotation: xy(cos, sin), scale }
    }

    /// The angle from this to another, the shorter way round.
    #[inline]
    pub fn angle_to(&self, other: &Self) -> f64 {
        if self.rotation == other.rotation {
            return 0.0;
        }
        atan2(self.rotation.cross(other.rotation), self.rotation.dot(other.rotation))
    }

    #[inline(always)]
    pub fn transform(&self) -> Transform {
        Transform(Self { rotation: self.rotation.renormalized(), ..*self })
    }
}

/// A pose ready for use: an exact similarity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform(pub Pose64);

impl Transform {
    pub const IDENTITY: Self = Self(Pose64::IDENTITY);

    #[inline(always)]
    pub fn scale(&self) -> f64 {
        self.0.scale.abs()
    }

    #[inline(always)]
    pub fn is_mirrored(&self) -> bool {
        self.0.scale < 0.0
    }

    #[inline(always)]
    fn mirror(&self, vector: Xy) -> Xy {
        xy(vector.x * 1f64.copysign(self.0.scale), vector.y)
    }

    #[inline(always)]
    pub fn direction(&self, local: Xy) -> Xy {
        self.mirror(local).turned(self.0.rotation)
    }

    #[inline(always)]
    pub fn point(&self, local: Xy) -> Xy {
        xy(local.x * self.0.scale, local.y * self.scale()).turned(self.0.rotation)
            + self.0.translation
    }

    #[inline(always)]
    pub fn local_direction(&self, world: Xy) -> Xy {
        self.mirror(world.seen_from(self.0.rotation))
    }

    #[inline(always)]
    pub fn local_point(&self, world: Xy) -> Xy {
        self.local_direction(world - self.0.translation) / self.scale()
    }

    #[inline(always)]
    pub fn local_line(&self, world: &Line) -> Line {
        Line {
            origin: self.local_point(world.origin),
            direction: self.local_direction(world.direction),
        }
    }

    /// The largest coordinate met while placing something of the given magnitude, to within √2.
    #[inline(always)]
    pub fn magnitude(&self, local: f64) -> f64 {
        local * self.scale() + self.0.translation.magnitude()
    }

    /// `inner` first, then this.
    pub fn after(&self, inner: &Self) -> Self {
        let rotation = if self.is_mirrored() {
            xy(inner.0.rotation.x, -inner.0.rotation.y)
        } else {
            inner.0.rotation
        };
        let translation = self.point(inner.0.translation);
        let scale = self.0.scale * inner.0.scale;
        Pose64 { translation, rotation: rotation.turned(self.0.rotation), scale }.transform()
    }

    pub fn inverse(&self) -> Self {
        let rotation = if self.is_mirrored() {
            self.0.rotation
        } else {
            xy(self.0.rotation.x, -self.0.rotation.y)
        };
        Self(Pose64 {
            translation: self.local_point(Xy::ZERO),
            rotation,
            scale: 1.0 / self.0.scale,
        })
    }

    /// A box around a placed box.
    pub fn bounds(&self, local: Aabb) -> Aabb {
        if local.is_empty() || *self == Self::IDENTITY {
            return local;
        }
        if !local.is_finite() {
            return Aabb::EVERYTHING;
        }
        let half = local.half() * self.scale();
        Aabb::around(self.point(local.center()), half.rotated_extents(self.0.rotation))
    }
}
