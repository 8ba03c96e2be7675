//! A character controller's settings.

use crate::Error;
use crate::boundary::TagFilter;
use crate::collide::ConvexShape;
use crate::math::float::{cos, min};
use crate::math::{Xy, check, xy};
use crate::ray::Tag;
use crate::world::{PushLimits, World};
use alloc::vec::Vec;
use core::f64::consts::FRAC_PI_2;
use smallvec::SmallVec;

/// Radians by which a slope may pass the limit: a ramp that is built to the limit must count,
/// however its corners were rounded.
pub(super) const SLOPE_LEEWAY: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub up: Xy,
    /// The steepest ground as an angle, and the cosine of that with its leeway.
    pub max_slope: f64,
    pub min_cos: f64,
    pub step: f64,
    pub snap: f64,
    pub corner_correction: f64,
    pub catch_ledges: f64,
    pub detect_walls: Option<f64>,
    pub crush_distance: Option<f64>,
    pub one_way_layers: u32,
    pub one_way_tags: Vec<Tag>,
}

impl Settings {
    pub fn new() -> Self {
        Self { up: xy(0.0, 1.0), ..Self::default() }
    }

    /// The settings with `min_cos` worked out, if all the lengths and the slope are sound.
    pub fn checked(mut self) -> Result<Self, Error> {
        check::size("step", self.step)?;
        check::size("snap", self.snap)?;
        check::size("corner_correction", self.corner_correction)?;
        check::size("catch_ledges", self.catch_ledges)?;
        check::size("detect_walls", self.detect_walls.unwrap_or(0.0))?;
        check::size("crush_distance", self.crush_distance.unwrap_or(0.0))?;
        self.set_slope(checked_slope(self.max_slope)?);
        Ok(self)
    }

    pub fn set_slope(&mut self, angle: f64) {
        self.max_slope = min(angle, FRAC_PI_2 - 2.0 * SLOPE_LEEWAY);
        self.min_cos = cos(self.max_slope + SLOPE_LEEWAY);
    }

    pub fn is_walkable(&self, normal: Xy) -> bool {
        normal.dot(self.up) >= self.min_cos
    }

    pub fn is_ceiling(&self, normal: Xy) -> bool {
        self.is_walkable(-normal)
    }

    pub fn is_wall(&self, normal: Xy) -> bool {
        normal.dot(self.up).abs() < self.min_cos
    }

    pub fn is_one_way(&self, layers: u32, tag: Option<Tag>) -> bool {
        layers & self.one_way_layers != 0 || tag.is_some_and(|tag| self.one_way_tags.contains(&tag))
    }

    /// The materials of a world as the walker sees them, unless it has none that are one-way.
    pub fn tag_filter(&self, world: &World<'_>) -> Option<TagFilter> {
        let filter = || TagFilter {
            one_way: SmallVec::from_slice(&self.one_way_tags),
            ..world.tags.cloned().unwrap_or_default()
        };
        (!self.one_way_tags.is_empty()).then(filter)
    }

    pub fn push_limits(&self, shape: &ConvexShape) -> PushLimits {
        let [squeezed, buried] =
            [1.0, 2.0].map(|radii| self.crush_distance.unwrap_or(radii * shape.outer_radius));
        PushLimits { squeezed, buried }
    }
}

/// An angle past upright was most likely meant as degrees.
pub(super) fn checked_slope(angle: f64) -> Result<f64, Error> {
    const NAME: &str = "max_slope, in radians,";
    // In `f32`, a right angle is rounded up.
    check::at_most(NAME, check::size(NAME, angle)?, (FRAC_PI_2 as f32).into())
}
