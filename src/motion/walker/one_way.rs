//! One-way platforms: surfaces that only feet land on.

use super::settings::Settings;
use crate::edge::{Curve, Kind};
use crate::math::float::min;
use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, Xy};
use crate::ray::{BodyId, Ray64, Tag};
use crate::scene::Placed;
use crate::world::{CastHit, OneWay, World};
use smallvec::SmallVec;

/// The plane of a platform that the walker is dropping through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Drop {
    pub body: BodyId,
    pub point: Xy,
    pub normal: Xy,
    /// Surfaces this near the plane are level with the platform, whichever body they belong to.
    pub thickness: f64,
}

pub(super) struct OneWayRules<'a> {
    pub settings: &'a Settings,
    pub drop: Option<Drop>,
    pub inner_walls: SmallVec<[(BodyId, Curve); 4]>,
}

impl OneWay for OneWayRules<'_> {
    fn covers(&self, layers: u32, tag: Tag) -> bool {
        self.settings.is_one_way(layers, tag)
    }

    fn stops(&self, body: &Placed<'_>, hit: &CastHit) -> bool {
        let is_gate = body.one_way.is_some_and(|side| !self.settings.is_walkable(side));
        let is_level = |drop: Drop| {
            drop.normal.dot(hit.contact.arrival.position() - drop.point).abs() <= drop.thickness
        };
        is_gate || self.settings.is_walkable(hit.normal()) && !self.drop.is_some_and(is_level)
    }

    fn inner_walls(&self) -> &[(BodyId, Curve)] {
        &self.inner_walls
    }
}

impl OneWayRules<'_> {
    /// Finds the walls between one-way tiles and solid ones within a box. Each starts where a one-way
    /// edge joins a solid edge, and runs square to the first, through the body.
    pub fn find_inner_walls(&mut self, world: &World<'_>, bounds: Aabb) {
        world.within(bounds, &mut |body| {
            let (settings, inset) = (self.settings, MARGIN * body.tol(0.0));
            let is_one_way = |curve: &Curve| settings.is_one_way(body.layers, curve.tag);
            body.curves_within(bounds, |platform| {
                if !is_one_way(platform) || platform.is_wall() {
                    return;
                }
                for (end, side) in [(platform.a, 1.0), (platform.b, -1.0)] {
                    body.curves_within(Aabb::between(end, end).grown(inset), |next| {
                        if !is_one_way(next) && (next.a == end || next.b == end) {
                            let inward = -platform.normal_at(end);
                            let start = end + (inward + inward.right() * side) * inset;
                            let exit = body.cast(&Ray64::new(start, inward, world.rel_tol));
                            let most = 4.0 * bounds.half().length();
                            let depth = exit.map_or(most, |exit| min(exit.distance + inset, most));
                            let wall =
                                Curve::facing(end, end + inward * depth, inward.right(), next.tag);
                            self.inner_walls.push((body.id, Curve { kind: Kind::Wall, ..wall }));
                        }
                    });
                }
            });
            true
        });
    }
}
