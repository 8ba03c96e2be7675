//! A walker's settings, as a game reads and changes them.

use super::Walker;
use super::settings::Settings;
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
            max_slope: T::narrow(settings.max_slope),
            step: T::narrow(settings.step),
            snap: T::narrow(settings.snap),
            one_way: settings.one_way_layers,
            one_way_tags: settings.one_way_tags.clone(),
            corner_correction: T::narrow(settings.corner_correction),
            catch_ledges: T::narrow(settings.catch_ledges),
            detect_walls: settings.detect_walls.map(T::narrow),
            crush_distance: settings.crush_distance.map(T::narrow),
        }
    }

    /// Changes them all, between any two walks. The walker keeps its ground.
    ///
    /// # Errors
    /// If one is NaN, infinite or negative, `up` is zero, or `max_slope` is past upright. None has then changed.
    pub fn set_settings(&mut self, new: WalkerSettings<T>) -> Result<(), Error> {
        let settings = Settings {
            up: check::direction("up", wide_xy(new.up))?,
            max_slope: new.max_slope.widen(),
            step: new.step.widen(),
            snap: new.snap.widen(),
            one_way_layers: new.one_way,
            one_way_tags: new.one_way_tags,
            corner_correction: new.corner_correction.widen(),
            catch_ledges: new.catch_ledges.widen(),
            detect_walls: new.detect_walls.map(T::widen),
            crush_distance: new.crush_distance.map(T::widen),
            ..Settings::new()
        };
        self.controller.settings = settings.checked()?;
        Ok(())
    }
}
