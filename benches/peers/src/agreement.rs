//! Whether two libraries give the same answer.

use crate::workloads::{Shot, Vector};
use carve2d::Hit;

/// Where a ray or a mover was stopped.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub distance: f32,
    pub normal: Vector,
}

impl Contact {
    #[inline]
    pub fn of<B>(hit: Hit<B>) -> Self {
        Self { distance: hit.distance, normal: hit.normal }
    }
}

/// How far apart two contacts may be, and still be the same.
#[derive(Clone, Copy)]
pub struct Margin {
    /// Measured across the surface, since a glancing ray magnifies any error along itself.
    pub gap: f32,
    /// The angle between the normals, in radians.
    pub angle: f32,
}

impl Margin {
    /// For the rounding of `f32` coordinates up to a size, on solids about a unit across.
    pub fn rounding(size: f32) -> Self {
        Self { gap: 16.0 * f32::EPSILON * size, angle: 0.05 }
    }

    /// The test of whether a peer's contact is the same as ours.
    pub fn test(self) -> impl Fn(&Shot, &Option<Contact>, &Option<Contact>) -> bool + Copy {
        move |shot, ours, theirs| self.accepts(shot, ours, theirs)
    }

    pub fn accepts(&self, shot: &Shot, ours: &Option<Contact>, theirs: &Option<Contact>) -> bool {
        let (Some(ours), Some(theirs)) = (ours, theirs) else {
            return ours.is_none() && theirs.is_none();
        };
        let gap = (ours.distance - theirs.distance) * ours.normal.dot(&shot.direction);
        // A ray that is stopped where it starts, inside a solid, has no surface to be normal to.
        let has_normal = ours.distance > 0.0;
        gap.abs() <= self.gap && (!has_normal || (ours.normal - theirs.normal).norm() <= self.angle)
    }
}
