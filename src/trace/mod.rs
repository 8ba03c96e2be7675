//! Rays at ties: through a vertex, along an edge, down a seam, or starting on a surface.
//!
//! Most rays are near no tie, and each solid answers those directly. The rest come here. The ray
//! is replaced by two *offset rays*, a little to its left and right and clear of every vertex, so that
//! each crosses edges cleanly. Surfaces that coincide get the same place on an offset ray, the solid is
//! evaluated on each, and the two answers are united. Distances are those on the ray itself.

mod ends;
mod offset_ray;
mod unite;

pub(crate) use offset_ray::{Interval, IntervalEnd, Intervals, NearbyCurves, Pieces};
pub(crate) use unite::OffsetSpans;

use crate::index::SweptBox;
use crate::math::Line;
use crate::math::float::{max, min, sqrt};
use crate::math::tolerance::MARGIN;
use crate::ray::{Ray64, SpanList, Surface};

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

    /// The range `from..to`, padded to take in ties. An offset ray crosses a circle tangent to the ray at a
    /// distance from the tangent point that grows as the square root of the offset.
    pub fn around(from: f64, to: f64, tol: f64, rel_tol: f64) -> Self {
        let margin = MARGIN * tol / sqrt(rel_tol);
        Self { from: from - margin, to: to + margin }
    }

    /// The swept box and its length that cover the window, for an index of the given magnitude. The solid's own
    /// would not do: half-planes that are nearly parallel meet far outside their own coordinates.
    pub fn swept(&self, line: &Line, magnitude: f64, radius: f64) -> (SweptBox, f64) {
        let from = max(self.from, -2.0 * (magnitude + line.origin.magnitude()) - radius);
        (SweptBox::around(Line { origin: line.at(from), ..*line }, radius), self.to - from)
    }
}

/// A solid that can be evaluated on offset rays.
pub(crate) trait Traced {
    /// The largest coordinate.
    fn magnitude(&self) -> f64;

    /// The solid on both offset rays. It need be right only within the window.
    fn trace(&self, ray: &Ray64, window: Window, tol: f64, traced: &mut OffsetSpans);

    #[cold]
    fn spans_by_offset_rays(&self, ray: &Ray64, spans: &mut SpanList) {
        let mut traced = OffsetSpans::default();
        self.trace(ray, Window::ALL, ray.tol(self.magnitude()), &mut traced);
        traced.spans(ray, spans);
    }

    /// The first hit, looking as far as `hint` first, and further only while there is none.
    #[cold]
    fn cast_by_offset_rays(&self, ray: &Ray64, hint: f64) -> Option<Surface> {
        let tol = ray.tol(self.magnitude());
        let size = self.magnitude() + ray.magnitude;
        let margin = MARGIN * tol;
        let mut reach = min(hint, ray.length);
        let mut traced = OffsetSpans::default();
        loop {
            let is_last = reach >= ray.length;
            self.trace(
                ray,
                Window::around(0.0, reach + margin, tol, ray.rel_tol),
                tol,
                &mut traced,
            );
            let hit = traced.first_hit(ray);
            if is_last || hit.is_some_and(|hit| hit.distance <= reach + margin) {
                return hit;
            }
            reach = min(
                if reach > 2.0 * size { f64::INFINITY } else { 4.0 * reach + margin + size / 64.0 },
                ray.length,
            );
        }
    }
}
