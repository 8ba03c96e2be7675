//! One-way platforms: surfaces that only feet land on.

use super::settings::Settings;
use crate::math::Xy;
use crate::ray::{BodyId, Tag};
use crate::scene::Placed;
use crate::world::{CastHit, OneWay};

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
}

impl OneWay for OneWayRules<'_> {
    fn covers(&self, layers: u32, tag: Option<Tag>) -> bool {
        self.settings.is_one_way(layers, tag)
    }

    fn stops(&self, body: &Placed<'_>, hit: &CastHit) -> bool {
        let is_gate = body.one_way.is_some_and(|side| !self.settings.is_walkable(side));
        let is_level = |drop: Drop| {
            drop.normal.dot(hit.contact.arrival.position() - drop.point).abs() <= drop.thickness
        };
        is_gate || self.settings.is_walkable(hit.normal()) && !self.drop.is_some_and(is_level)
    }
}
