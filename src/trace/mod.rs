//! Rays at ties: through a vertex, along an edge, down a seam, or starting on a surface.
//!
//! Most rays are near no tie, and each solid answers those directly. The rest come here. The ray
//! is replaced by two *lanes*, a little to its left and right and clear of every vertex, so that
//! each crosses edges cleanly. Surfaces that coincide get the same place on a lane, the solid is
//! evaluated on each, and the two answers are united. Distances are those on the ray itself.

mod ends;
mod lane;
mod verdict;

pub(crate) use lane::{Bundle, Interval, Intervals, Mark, Pieces};
pub(crate) use verdict::Lanes;

use crate::index::Corridor;
use crate::math::Line;
use crate::math::float::{max, min, sqrt};
use crate::math::tolerance::RAY_BAND;
use crate::ray::{Probe, Stretches, Surface};

/// What the direct path made of a ray.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Direct {
    Miss,
    Hit(Surface),
    /// There is a tie at about this distance.
    Tie(f64),
}

/// A stretch of the ray's line. Only what lies in it is looked at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub from: f64,
    pub to: f64,
}

impl Window {
    pub const ALL: Self = Self { from: f64::NEG_INFINITY, to: f64::INFINITY };

    /// A window with room at each end for what ties with the stretch between two distances. A
    /// lane crosses a circle that is tangent to the ray as far off as the root of its offset.
    pub fn around(from: f64, to: f64, tol: f64, grain: f64) -> Self {
        let margin = RAY_BAND * tol / sqrt(grain);
        Self { from: from - margin, to: to + margin }
    }

    /// The corridor and its length that cover the window, for a solid of the given magnitude.
    pub fn corridor(&self, line: &Line, magnitude: f64, radius: f64) -> (Corridor, f64) {
        let from = max(self.from, -2.0 * (magnitude + line.origin.magnitude()) - radius);
        (Corridor::around(Line { origin: line.at(from), ..*line }, radius), self.to - from)
    }
}

/// A solid that can be evaluated on lanes.
pub(crate) trait Traced {
    /// The largest coordinate.
    fn magnitude(&self) -> f64;

    /// The solid on both lanes. It need be right only within the window.
    fn lanes(&self, probe: &Probe, window: Window, tol: f64, lanes: &mut Lanes);

    #[cold]
    fn stretches_by_lanes(&self, probe: &Probe, stretches: &mut Stretches) {
        let mut lanes = Lanes::default();
        self.lanes(probe, Window::ALL, probe.tol(self.magnitude()), &mut lanes);
        lanes.stretches(probe, stretches);
    }

    /// The first hit, looking as far as `hint` first, and further only while there is none.
    #[cold]
    fn cast_by_lanes(&self, probe: &Probe, hint: f64) -> Option<Surface> {
        let (tol, size) = (probe.tol(self.magnitude()), self.magnitude() + probe.magnitude);
        let margin = RAY_BAND * tol;
        let (mut reach, mut lanes) = (min(hint, probe.length), Lanes::default());
        loop {
            let is_last = reach >= probe.length;
            self.lanes(
                probe,
                Window::around(0.0, reach + margin, tol, probe.grain),
                tol,
                &mut lanes,
            );
            let hit = lanes.first_hit(probe);
            if is_last || hit.is_some_and(|hit| hit.distance <= reach + margin) {
                return hit;
            }
            reach = min(
                if reach > 2.0 * size { f64::INFINITY } else { 4.0 * reach + margin + size / 64.0 },
                probe.length,
            );
        }
    }
}
