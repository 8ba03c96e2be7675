//! A body that is a circle, a box, a segment or a capsule, in the one form that covers them all.

use crate::index::Proxy;
use crate::primitive::Convex;
use crate::ray::{BodyId, Tag};

/// What the closed-form tests need of a body. It is small enough to stay in registers.
#[derive(Clone, Copy)]
pub struct RoundedBody {
    /// In the world, and exact.
    pub proxy: Proxy,
    pub magnitude: f64,
    pub tag: Tag,
    pub id: BodyId,
    pub layers: u32,
}

impl RoundedBody {
    /// `None` for a half-plane.
    #[inline(always)]
    pub fn new(convex: &impl Convex, tag: Tag, id: BodyId, layers: u32) -> Option<Self> {
        let proxy = convex.proxy();
        let magnitude = convex.magnitude();
        (!proxy.is_endless()).then_some(Self { proxy, magnitude, tag, id, layers })
    }
}
