//! Keeping an outline's bounding box tight as it is edited. Query results depend on the box, so it must be
//! determined by the curves alone, not by their history.

use super::Outline;
use crate::edge::Curve;
use crate::index::{STOP, SweptBox};
use crate::math::float::max;
use crate::math::tolerance::DISTINCT;
use crate::math::{Aabb, Line, Xy, xy};

/// The outward normal of each side of a box.
const OUTWARD: [Xy; 4] = [xy(-1.0, 0.0), xy(0.0, -1.0), xy(1.0, 0.0), xy(0.0, 1.0)];

/// The box's extent along each outward normal.
fn sides(bounds: Aabb) -> [f64; 4] {
    [-bounds.min.x, -bounds.min.y, bounds.max.x, bounds.max.y]
}

impl Outline {
    /// The box round the curves, given the one before an edit, and those round what it removed and added.
    pub(super) fn tight_bounds(&self, before: Aabb, removed: Aabb, added: Aabb) -> Aabb {
        let outer = before.union(added);
        let is_lost = |side: usize| {
            sides(removed)[side] == sides(outer)[side] && sides(added)[side] < sides(outer)[side]
        };
        if !(0..4).any(is_lost) {
            outer
        } else if outer == Aabb::EVERYTHING {
            Curve::bounds_of(self.curves())
        } else {
            let [left, bottom, right, top] = core::array::from_fn(|side| {
                if is_lost(side) { self.outermost(outer, side) } else { sides(outer)[side] }
            });
            Aabb { min: xy(-left, -bottom), max: xy(right, top) }
        }
    }

    /// Sweeps one side of a box that holds the curves inward, until it meets one.
    fn outermost(&self, outer: Aabb, side: usize) -> f64 {
        let outward = OUTWARD[side];
        let start = sides(outer)[side];
        let mut best = f64::NEG_INFINITY;
        let line = Line {
            origin: outer.center() + outward * outer.half().dot(outward.abs()),
            direction: -outward,
        };
        let half = outward.left().abs() * outer.half().magnitude();
        let swept = SweptBox { line, half, radius: DISTINCT * self.tol() };
        self.along_dyn(&swept, f64::INFINITY, &mut |_, curve| {
            best = max(best, sides(curve.bounds())[side]);
            if best < start { start - best } else { STOP }
        });
        best
    }
}
