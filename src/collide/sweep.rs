//! The public path of a mover or a shape.

use super::Mover;
use crate::csg::Shape;
use crate::error::{Error, OrPanic};
use crate::math::{Motion, Scalar, Xy, wide_xy};

/// A mover or a shape with a start and a motion, for [`Geometry::sweep`](crate::Geometry::sweep).
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a, T: Scalar = f32> {
    pub(crate) swept: Swept<'a, T>,
    pub(crate) from: Xy,
    /// For one unit of time.
    pub(crate) motion: Motion,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Swept<'a, T: Scalar> {
    Mover(&'a Mover<T>),
    Shape(&'a Shape<T>),
}

impl<'a, T: Scalar> Sweep<'a, T> {
    #[inline]
    fn new(swept: Swept<'a, T>, from: Xy, by: Xy) -> Self {
        Self { swept, from, motion: Motion { pivot: from, velocity: by, spin: 0.0 } }
    }

    /// Also turns steadily by an angle about its own origin. The hit's [`time`](crate::Hit::time) is the
    /// fraction of both motions that was free. After 1,000 radians, it counts as the disc that it turns in.
    ///
    /// ```
    /// use carve2d::prelude::*;
    /// use std::f64::consts::PI;
    ///
    /// let sword = Mover::from(Segment::new([0.0, 0.0], [4.0, 0.0])?);
    /// let rope = Segment::new([0.0, 3.0], [0.0, 9.0])?;
    /// let cut = rope.sweep(sword.path([0.0, 0.0], [0.0, 0.0]).turning(PI)).unwrap();
    /// approx::assert_abs_diff_eq!(cut.time(), 0.5, epsilon = 1e-12);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias("rotating", "nonlinear"))]
    #[must_use]
    pub fn turning(self, angle: T) -> Self {
        self.turning_about([T::default(); 2], angle)
    }

    /// As `turning`, about a pivot in the shape's own space, such as a door's hinge. The pivot moves with it.
    #[must_use]
    pub fn turning_about(self, pivot: impl Into<[T; 2]>, angle: T) -> Self {
        let pivot = self.from + wide_xy(pivot);
        let spin = angle.widen();
        Self { motion: Motion { pivot, spin, ..self.motion }, ..self }
    }
}

impl<T: Scalar> Mover<T> {
    /// The straight path that starts at `from` and moves by `by`.
    #[inline]
    pub fn path(&self, from: impl Into<[T; 2]>, by: impl Into<[T; 2]>) -> Sweep<'_, T> {
        Sweep::new(Swept::Mover(self), wide_xy(from), wide_xy(by))
    }
}

impl<T: Scalar> Shape<T> {
    /// The straight path on which the shape's origin starts at `from` and moves by `by`. The shape may
    /// be concave, or in several pieces. A [`Mover`] is much quicker.
    ///
    /// # Panics
    /// Where [`try_path`](Self::try_path) gives an error.
    #[track_caller]
    pub fn path(&self, from: impl Into<[T; 2]>, by: impl Into<[T; 2]>) -> Sweep<'_, T> {
        self.try_path(from, by).or_panic()
    }

    /// As `path`, but returns an error for a shape that cannot be swept.
    ///
    /// # Errors
    /// If the shape is endless, or as for [`Shape::validate`].
    pub fn try_path(
        &self,
        from: impl Into<[T; 2]>,
        by: impl Into<[T; 2]>,
    ) -> Result<Sweep<'_, T>, Error> {
        self.validate()?;
        let bounds = self.form.solid().bounds();
        if !(bounds.is_empty() || bounds.is_finite()) {
            return Err(Error::Endless);
        }
        Ok(Sweep::new(Swept::Shape(self), wide_xy(from), wide_xy(by)))
    }
}
