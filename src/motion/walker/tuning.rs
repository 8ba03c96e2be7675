//! A walker's settings, as a game reads and changes them.

use super::Walker;
use super::settings::{Settings, checked_slope};
use crate::Error;
use crate::math::{Scalar, check, wide_xy};
use crate::ray::Tag;
use alloc::vec::Vec;
use nalgebra::Vector2;

/// All of a [`Walker`]'s settings. Each is explained at its method of the same name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the walker's methods have them")]
pub struct WalkerSettings<T: Scalar = f32> {
    pub up: Vector2<T>,
    pub max_slope: T,
    pub step: T,
    pub snap: T,
    pub one_way: u32,
    pub one_way_tags: Vec<Tag>,
    pub corner_correction: T,
    pub catch_ledges: T,
    pub detect_walls: Option<T>,
    pub crush_distance: Option<T>,
}

impl<T: Scalar> Walker<T> {
    /// The walker's settings.
    pub fn settings(&self) -> WalkerSettings<T> {
        let settings = &self.controller.settings;
        WalkerSettings {
            up: T::narrow_vector(settings.up),
            max_slope: T::narrow(settings.slope),
            step: T::narrow(settings.step),
            snap: T::narrow(settings.snap),
            one_way: settings.one_way_layers,
            one_way_tags: settings.one_way_tags.to_vec(),
            corner_correction: T::narrow(settings.corner_slip),
            catch_ledges: T::narrow(settings.ledge_catch),
            detect_walls: settings.wall_reach.map(T::narrow),
            crush_distance: settings.crush_distance.map(T::narrow),
        }
    }

    /// Changes them all, between any two walks. The walker keeps its ground.
    ///
    /// # Errors
    /// If one is NaN, infinite or negative, `up` is zero, or `max_slope` is past upright. None has then changed.
    pub fn set_settings(&mut self, new: WalkerSettings<T>) -> Result<(), Error> {
        let size = |name: &'static str, setting: T| check::size(name, setting.widen());
        let mut settings = Settings {
            up: check::direction("up", wide_xy(new.up))?,
            step: size("step", new.step)?,
            snap: size("snap", new.snap)?,
            one_way_layers: new.one_way,
            one_way_tags: new.one_way_tags.into(),
            corner_slip: size("corner_correction", new.corner_correction)?,
            ledge_catch: size("catch_ledges", new.catch_ledges)?,
            wall_reach: new.detect_walls.map(|reach| size("detect_walls", reach)).transpose()?,
            crush_distance: new
                .crush_distance
                .map(|distance| size("crush_distance", distance))
                .transpose()?,
            ..Settings::new()
        };
        settings.set_slope(checked_slope(new.max_slope.widen())?);
        self.controller.settings = settings;
        Ok(())
    }
}
