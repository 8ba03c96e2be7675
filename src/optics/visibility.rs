//! The region that is seen from a point.

use super::{envelope::Envelope, look::look};
use crate::Error;
use crate::boundary::{Mesh, area_and_centroid};
use crate::csg::Shape;
use crate::edge::Edge;
use crate::math::{Scalar, Xy, wide_xy};
use crate::world::World;
use alloc::{vec, vec::Vec};
use core::f64::consts::PI;
use core::{fmt, marker::PhantomData};
use nalgebra::Point2;

/// An eye, how far it sees, and perhaps a cone, for [`Geometry::visibility`](crate::Geometry::visibility).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight<T: Scalar = f32> {
    eye: Xy,
    radius: f64,
    /// The direction and the half angle.
    cone: (Xy, f64),
    scalar: PhantomData<T>,
}

impl<T: Scalar> Sight<T> {
    /// Sight all round, as far as a radius. With a number that is not finite, it sees nothing.
    pub fn new(eye: impl Into<[T; 2]>, radius: T) -> Self {
        Self { eye: wide_xy(eye), radius: radius.widen(), cone: (-Xy::X, PI), scalar: PhantomData }
    }

    /// Only within `half_angle` radians to each side of a direction.
    #[must_use]
    pub fn cone(self, direction: impl Into<[T; 2]>, half_angle: T) -> Self {
        Self { cone: (wide_xy(direction), half_angle.widen()), ..self }
    }
}

/// The exact region that an eye sees: for fields of view, and for 2D shadows.
///
/// ```
/// use carve2d::prelude::*;
///
/// let pillar: Circle = Circle::new([5.0, 0.0], 1.0)?;
/// let seen = pillar.visibility(Sight::new([0.0, 0.0], 20.0));
/// assert!(seen.contains([10.0, 3.0]) && !seen.contains([10.0, 1.0]));
/// let light = seen.triangles(0.1); // A fan about the eye.
/// # Ok::<(), carve2d::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct Visibility<T: Scalar = f32> {
    envelope: Envelope,
    scalar: PhantomData<T>,
}

impl<T: Scalar> Visibility<T> {
    pub(crate) fn new(world: &World<'_>, sight: &Sight<T>) -> Self {
        Self { envelope: look(world, sight.eye, sight.radius, sight.cone), scalar: PhantomData }
    }

    /// The eye. One that was put on the surface of a solid has been lifted just off it, so
    /// one on a corner where several solids meet sees from one side of that corner.
    pub fn eye(&self) -> Point2<T> {
        T::narrow_point(self.envelope.eye)
    }

    /// Whether nothing is seen, as from inside a solid.
    pub fn is_empty(&self) -> bool {
        self.envelope.sectors.is_empty()
    }

    /// Whether a point is seen.
    pub fn contains(&self, point: impl Into<[T; 2]>) -> bool {
        self.envelope.sees(wide_xy(point))
    }

    /// The area that is seen.
    pub fn area(&self) -> T {
        T::narrow(area_and_centroid(self.envelope.outline().iter()).0)
    }

    /// The closed outline of the region, from +x toward +y about the eye: the surfaces that are
    /// seen, with their tags, and the sides of shadows and arcs of the radius, with tag 0.
    pub fn edges(&self) -> Vec<Edge<T>> {
        self.envelope.outline().into_iter().map(Edge::wrap).collect()
    }

    /// A fan of triangles whose first vertex is the eye, and whose sides stay within `accuracy` of
    /// the arcs.
    pub fn triangles(&self, accuracy: T) -> Mesh<T> {
        let mut mesh = Mesh { vertices: vec![self.eye()], indices: Vec::new() };
        for curve in self.envelope.seen() {
            let first = mesh.vertices.len() as u32;
            mesh.vertices
                .extend(curve.flattened(accuracy.widen()).chain([curve.b]).map(T::narrow_point));
            mesh.indices
                .extend((first + 1..mesh.vertices.len() as u32).flat_map(|at| [0, at - 1, at]));
        }
        mesh
    }
}

/// The region that is seen, to combine with other shapes, as for fog of war. Its edges have the tags of
/// [`Visibility::edges`].
impl<T: Scalar> TryFrom<&Visibility<T>> for Shape<T> {
    type Error = Error;

    fn try_from(seen: &Visibility<T>) -> Result<Self, Error> {
        let curves = if seen.is_empty() { Vec::new() } else { seen.envelope.outline() };
        Self::inside(curves)
    }
}

impl<T: Scalar> fmt::Debug for Visibility<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Visibility")
            .field("eye", &self.eye())
            .field("edges", &self.edges())
            .finish()
    }
}
