//! The public contact between two solids.

use crate::math::Scalar;
use crate::ray::{BodyId, BodyKey, Tag};
use crate::scene::Scene;
use crate::world::{Contact64, contact};
use nalgebra::{Point2, Vector2};

/// How far apart two solids are, or how to part them, and where. See
/// [`Geometry::contact_with`](super::Geometry::contact_with).
///
/// Asked the other way round, it has the same distance, the opposite normal and the points swapped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<B = (), T: Scalar = f32> {
    /// The gap, or minus the depth. Moving the other solid by `-distance * normal` leaves them touching.
    ///
    /// If either is a convex polygon, perhaps rounded, as every [`Mover`](crate::Mover) is, no shorter
    /// move parts them. For two other solids that overlap, one in another direction may. If no move does,
    /// as for two half-planes that cross, it is minus infinity. None of this holds if the contact
    /// [is local](Self::is_local).
    pub distance: T,
    /// The unit direction from this solid toward the other.
    pub normal: Vector2<T>,
    /// The point on this solid.
    pub position: Point2<T>,
    /// The point on the other, which is `distance` from it along the normal.
    pub other_position: Point2<T>,
    /// The tag of this solid's piece.
    pub tag: Tag,
    /// The tag of the other's piece.
    pub other_tag: Tag,
    /// The body that this solid is, in a scene.
    pub body: B,
    manifold: Option<[Point2<T>; 2]>,
    is_local: bool,
}

impl<B, T: Scalar> Contact<B, T> {
    /// Where two flat sides meet, the two ends of their contact on this solid.
    pub fn manifold(&self) -> Option<[Point2<T>; 2]> {
        self.manifold
    }

    /// Whether the depth is only that of the deepest point of either boundary in the other solid, so that moving
    /// by it may not part them. That is so where the way out would take a long search, as for a box that is
    /// wedged in a maze; see the [limits](crate#limits). [`push_out`](super::Geometry::push_out) makes that search.
    pub fn is_local(&self) -> bool {
        self.is_local
    }
}

impl<B: BodyKey, T: Scalar> Contact<B, T> {
    pub(super) fn new(contact: &Contact64, body: BodyId) -> Self {
        Self {
            distance: T::narrow(contact.distance),
            normal: T::narrow_vector(contact.normal),
            position: T::narrow_point(contact.points[0]),
            other_position: T::narrow_point(contact.points[1]),
            tag: contact.tags[0],
            other_tag: contact.tags[1],
            body: B::from_id(body),
            manifold: contact.manifold.map(|ends| ends.map(T::narrow_point)),
            is_local: contact.is_local,
        }
    }
}

impl<D, T: Scalar> Scene<D, T> {
    /// The contact of one body with another, if both are there and they touch, overlap or are within
    /// a margin. A pair that [begins](crate::Touch::Began) to touch may be a hair apart, so give it a margin,
    /// which may be infinite.
    pub fn contact_between(
        &self,
        id: BodyId,
        other: BodyId,
        margin: T,
    ) -> Option<Contact<BodyId, T>> {
        let body = |id: BodyId| self.bodies.slot(id).ok().and_then(|_| self.bodies.solid(id.slot));
        let is_valid = id != other && margin.widen() >= 0.0;
        if !is_valid {
            return None;
        }
        Some(Contact::new(&contact(&body(id)?, &body(other)?, margin.widen())?, id))
    }
}
