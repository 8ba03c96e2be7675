//! What lies on each side of a surface.

use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, Scalar, Xy};
use crate::ray::{BodyId, BodyKey, Hit, Tag};
use crate::world::{World, overlap_at};

/// A solid that light is passing through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Medium<B = ()> {
    /// The body, in a scene.
    pub body: B,
    /// The tag of that body's nearest surface.
    pub tag: Tag,
}

/// The solids on the two sides of a surface. See [`Geometry::sides`](crate::Geometry::sides).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sides<B = ()> {
    /// What the ray came through, or `None` for empty space.
    pub from: Option<Medium<B>>,
    /// What it would go on into.
    pub into: Option<Medium<B>>,
}

impl<B: BodyKey> Sides<B> {
    pub(crate) fn of<T: Scalar>(world: &World<'_>, hit: &Hit<B, T>) -> Self {
        let incidence = hit.incidence();
        let position = hit.arrival.position();
        let step = incidence.facing * (MARGIN * hit.arrival.tol);
        let medium = |point| {
            innermost(world, point)
                .map(|Medium { body, tag }| Medium { body: B::from_id(body), tag })
        };
        Self { from: medium(position + step), into: medium(position - step) }
    }
}

/// Of the bodies that hold a point, the one with the smallest box.
fn innermost(world: &World<'_>, point: Xy) -> Option<Medium<BodyId>> {
    let mut best = None::<(f64, Medium<BodyId>)>;
    world.within(Aabb::between(point, point), |body| {
        if body.holds(point) {
            let half = body.solid.bounds().half()
                * body.transform.map_or(1.0, |transform| transform.scale());
            if best.is_none_or(|(girth, best)| (half.x + half.y, body.id) < (girth, best.body))
                && let contact = overlap_at(body, point)
                && world.admits(|| contact)
            {
                best = Some((half.x + half.y, Medium { body: body.id, tag: contact.surface.tag }));
            }
        }
    });
    best.map(|(_, medium)| medium)
}
