//! Lists of a scene's bodies.

use super::Geometry;
use crate::collide::Mover;
use crate::csg::Shape;
use crate::math::{Bounds, Scalar, sort_ids, wide_xy};
use crate::ray::BodyId;
use alloc::vec::Vec;

/// Lists the bodies of a [`Scene`](crate::Scene), or of a [`View`](crate::View) of one. It is in the prelude.
pub trait FindBodies<T: Scalar = f32>: Geometry<T, Body = BodyId> {
    /// The bodies that contain a point, in the order of their ids.
    fn bodies_at(&self, point: impl Into<[T; 2]>) -> Vec<BodyId> {
        listed(|bodies| self.bodies_at_into(point, bodies))
    }

    /// [`bodies_at`](Self::bodies_at), in place of a buffer's contents. Once that has grown, it allocates nothing.
    fn bodies_at_into(&self, point: impl Into<[T; 2]>, bodies: &mut Vec<BodyId>) {
        refill(bodies, |add| self.world().bodies_at(wide_xy(point), add));
    }

    /// The bodies whose solid overlaps or touches a box, in the order of their ids.
    fn bodies_in(&self, bounds: Bounds<T>) -> Vec<BodyId> {
        listed(|bodies| self.bodies_in_into(bounds, bodies))
    }

    /// [`bodies_in`](Self::bodies_in), in place of a buffer's contents.
    fn bodies_in_into(&self, bounds: Bounds<T>, bodies: &mut Vec<BodyId>) {
        refill(bodies, |add| self.world().bodies_in(bounds.aabb(), add));
    }

    /// The bodies that a shape overlaps by more than a touch, in the order of their ids.
    fn bodies_overlapping(&self, shape: impl Into<Shape<T>>) -> Vec<BodyId> {
        listed(|bodies| self.bodies_overlapping_into(shape, bodies))
    }

    /// [`bodies_overlapping`](Self::bodies_overlapping), in place of a buffer's contents.
    fn bodies_overlapping_into(&self, shape: impl Into<Shape<T>>, bodies: &mut Vec<BodyId>) {
        refill(bodies, |add| self.world().bodies_overlapping(shape.into().form.solid(), add));
    }

    /// The bodies that a mover overlaps anywhere on the way through some points, such as
    /// [`Moved::waypoints`](crate::Moved::waypoints), in the order of their ids. Nothing stops it.
    fn bodies_along(
        &self,
        mover: &Mover<T>,
        points: impl IntoIterator<Item = impl Into<[T; 2]>>,
    ) -> Vec<BodyId> {
        listed(|bodies| self.bodies_along_into(mover, points, bodies))
    }

    /// [`bodies_along`](Self::bodies_along), in place of a buffer's contents.
    fn bodies_along_into(
        &self,
        mover: &Mover<T>,
        points: impl IntoIterator<Item = impl Into<[T; 2]>>,
        bodies: &mut Vec<BodyId>,
    ) {
        let world = self.world();
        let mut last = None;
        refill(bodies, |add| {
            for to in points.into_iter().map(wide_xy) {
                let from = last.replace(to).unwrap_or(to);
                world.crossed(&mover.shape, from, to - from, add);
            }
        });
    }
}

impl<T: Scalar, G: Geometry<T, Body = BodyId> + ?Sized> FindBodies<T> for G {}

fn listed(fill: impl FnOnce(&mut Vec<BodyId>)) -> Vec<BodyId> {
    let mut bodies = Vec::new();
    fill(&mut bodies);
    bodies
}

/// Replaces a buffer's contents with the bodies that a search finds, each once and in order.
fn refill(bodies: &mut Vec<BodyId>, search: impl FnOnce(&mut dyn FnMut(BodyId))) {
    bodies.clear();
    search(&mut |id| bodies.push(id));
    sort_ids(bodies);
}
