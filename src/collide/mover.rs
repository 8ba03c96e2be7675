//! The public mover.

use super::ConvexShape;
use crate::Error;
use crate::boundary::Outline;
use crate::csg::{Form, Shape};
use crate::index::Proxy;
use crate::math::float::max;
use crate::math::{Bounds, Pose, Scalar, Xy, check, wide_xy};
use crate::primitive::{Capsule, Circle, Convex, Polygon, Rect, Segment};
use crate::scene::Placed;
use alloc::{sync::Arc, vec::Vec};
use core::{fmt, marker::PhantomData};
use nalgebra::Point2;

/// The most corners of a mover.
pub(crate) const MAX_CORNERS: usize = 256;

/// A convex thing that moves: a circle, a capsule, a box at any angle or a convex polygon,
/// perhaps [rounded](Self::rounded). It is given about its own origin, and positions are those of that origin.
///
/// For a mover, touching is free:
///
/// ```
/// use carve2d::prelude::*;
///
/// let floor: Shape = Rect::from_corners([0.0, -1.0], [4.0, 0.0])? | Rect::from_corners([4.0, -1.0], [8.0, 0.0])?;
/// let ball = Mover::from(Circle::from_radius(0.5)?);
/// assert!(floor.sweep(ball.path([1.0, 0.5], [6.0, 0.0])).is_none());
/// assert_eq!(floor.sweep(ball.path([1.0, 2.5], [0.0, -6.0])).unwrap().distance, 2.0);
/// assert!(floor.sweep(ball.path([1.0, 0.25], [6.0, 0.0])).unwrap().inside);
/// # Ok::<(), carve2d::Error>(())
/// ```
#[doc(alias("ConvexShape", "KinematicBody"))]
#[derive(Clone, PartialEq)]
pub struct Mover<T: Scalar = f32> {
    pub(crate) shape: ConvexShape,
    pub(crate) scalar: PhantomData<T>,
}

impl<T: Scalar> Mover<T> {
    /// A mover with no size. Like every mover thinner than four tolerances, it keeps that far from
    /// surfaces, so that it stays on its side of a segment.
    pub fn point() -> Self {
        Self::of_corners(&[Xy::ZERO])
    }

    /// The mover grown by a radius all round, which rounds its corners.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let tank: Mover = Mover::from(Rect::from_size([4.0, 2.0])?).rounded(0.5)?;
    /// assert_eq!(tank.bounds().max(), [2.5, 1.5].into());
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the radius is negative, not finite or past the [limit](crate#limits).
    pub fn rounded(&self, radius: T) -> Result<Self, Error> {
        let sum = self.shape.radius + check::size("radius", radius.widen())?;
        let radius = check::size("radius", sum)?;
        let core = self.shape.vertices.iter().map(|vertex| vertex.at);
        let whole = self.shape.rounded_box.map(|proxy| Proxy { radius, ..proxy });
        Ok(Self {
            shape: ConvexShape::hull(&core.collect::<Vec<_>>(), radius, whole),
            scalar: PhantomData,
        })
    }

    /// The convex hull of any shape, about that shape's origin. It is exact for a polygon, rounded or not.
    /// Any other hull, or one of over 256 corners, becomes a slightly larger polygon.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let dumbbell: Shape = Circle::new([-3.0, 0.0], 1.0)? | Circle::new([3.0, 0.0], 1.0)?;
    /// let upright = Mover::hull_of(dumbbell)?.placed(Pose::new([0.0, 0.0], 90_f32.to_radians())?)?;
    /// approx::assert_abs_diff_eq!(upright.bounds().max(), [1.0, 4.0].into(), epsilon = 1e-5);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shape is empty, or as for [`Shape::convex_hull`].
    pub fn hull_of(shape: impl Into<Shape<T>>) -> Result<Self, Error> {
        let shape: Shape<T> = shape.into();
        let hull =
            if matches!(shape.form, Form::Primitive(..)) { shape } else { shape.convex_hull()? };
        let hull = Placed::single(hull.form.solid(), T::REL_TOL);
        if hull.proxy().ok_or(Error::NoPoints)?.is_endless() {
            return Err(Error::Endless);
        }
        let exact = hull.convex().filter(|shape| shape.vertices.len() <= MAX_CORNERS);
        let shape = exact.unwrap_or_else(|| ConvexShape::around(&hull.all_curves(), MAX_CORNERS));
        Ok(Self { shape, scalar: PhantomData })
    }

    /// The mover turned, scaled, mirrored and shifted by a pose, about its own origin.
    ///
    /// # Errors
    /// If it would pass the [limit](crate#limits).
    pub fn placed(&self, pose: Pose<T>) -> Result<Self, Error> {
        let shape = self.shape.placed(&pose.wide.transform());
        check::size("size of a mover", shape.magnitude(Xy::ZERO))?;
        Ok(Self { shape, scalar: PhantomData })
    }

    /// The mover as a shape at a position, for asking what it overlaps.
    ///
    /// # Errors
    /// As for [`Shape::moved`].
    pub fn shape_at(&self, position: impl Into<[T; 2]>) -> Result<Shape<T>, Error> {
        let core = self.core();
        let radius = T::narrow(self.shape.radius);
        let shape: Shape<T> = match core[..] {
            [center] => Circle::new(center, radius)?.into(),
            [a, b] => Capsule::new(a, b, radius)?.into(),
            _ if self.shape.radius == 0.0 => Polygon::new(core)?.into(),
            _ => {
                let curves = self.shape.curves(Xy::ZERO, self.shape.radius).into_vec();
                let outline =
                    Outline::new(curves, false, T::REL_TOL, self.shape.magnitude(Xy::ZERO));
                Shape::wrap(Form::Area(Arc::new(outline)))
            }
        };
        shape.moved(position)
    }

    fn core(&self) -> Vec<Point2<T>> {
        self.shape.vertices.iter().map(|corner| T::narrow_point(corner.at)).collect()
    }

    /// How far its furthest point is from its own origin.
    pub fn reach(&self) -> T {
        let corners = self.shape.vertices.iter().map(|corner| corner.at.length());
        T::narrow(corners.fold(0.0, max) + self.shape.radius)
    }

    /// The box round the mover, about its own origin.
    pub fn bounds(&self) -> Bounds<T> {
        Bounds::rounded_out(self.shape.bounds(Xy::ZERO))
    }

    fn of_primitive(core: &[Xy], primitive: &impl Convex) -> Self {
        let whole = primitive.proxy();
        Self { shape: ConvexShape::hull(core, whole.radius, Some(whole)), scalar: PhantomData }
    }

    fn of_corners(points: &[Xy]) -> Self {
        Self { shape: ConvexShape::hull(points, 0.0, None), scalar: PhantomData }
    }
}

impl<T: Scalar> From<Circle<T>> for Mover<T> {
    fn from(circle: Circle<T>) -> Self {
        Self::of_primitive(&[circle.convex.center], &circle.convex)
    }
}

impl<T: Scalar> From<Capsule<T>> for Mover<T> {
    fn from(capsule: Capsule<T>) -> Self {
        Self::of_primitive(&[capsule.convex.spine.a, capsule.convex.spine.b], &capsule.convex)
    }
}

impl<T: Scalar> From<Segment<T>> for Mover<T> {
    fn from(segment: Segment<T>) -> Self {
        Self::of_primitive(&[segment.convex.a, segment.convex.b], &segment.convex)
    }
}

impl<T: Scalar> From<Rect<T>> for Mover<T> {
    fn from(rect: Rect<T>) -> Self {
        Self::of_primitive(&rect.convex.corners(), &rect.convex)
    }
}

/// Fails if the polygon is not convex, or has more than 256 corners.
impl<T: Scalar> TryFrom<&Polygon<T>> for Mover<T> {
    type Error = Error;

    fn try_from(polygon: &Polygon<T>) -> Result<Self, Error> {
        let outline = &polygon.outline;
        check::count("number of corners of a mover", outline.curves().len(), MAX_CORNERS)?;
        let points: Vec<_> = polygon.points().iter().map(|&point| wide_xy(point)).collect();
        let mover = Self::of_corners(&points);
        let corners = &mover.shape.vertices;
        // Every side of a convex polygon lies on its hull, but for rounding.
        let is_on_hull = |point: Xy| {
            corners.iter().any(|corner| corner.normal.dot(corner.at - point) <= outline.tol())
        };
        let is_convex =
            outline.curves().iter().all(|side| is_on_hull(side.a) && is_on_hull(side.midpoint()));
        if is_convex
            && (corners.len() < 3
                || !outline.curves().is_empty()
                || mover.shape.is_thin(outline.tol()))
        {
            Ok(mover)
        } else {
            Err(Error::NotConvex)
        }
    }
}

/// Fails if the polygon is not convex, or has more than 256 corners.
impl<T: Scalar> TryFrom<Polygon<T>> for Mover<T> {
    type Error = Error;

    fn try_from(polygon: Polygon<T>) -> Result<Self, Error> {
        Self::try_from(&polygon)
    }
}

impl<T: Scalar> fmt::Debug for Mover<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mover")
            .field("core", &self.core())
            .field("radius", &T::narrow(self.shape.radius))
            .finish()
    }
}
