//! What bodies are made of, and the checked numbers that describe it.

use crate::color::Color;
use serde::Deserialize;

/// A number from `MIN` to `MAX`. Checking it as it is read gives the error a line and a column.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Ranged<const MIN: u32, const MAX: u32>(pub f32);

impl<const MIN: u32, const MAX: u32> TryFrom<f64> for Ranged<MIN, MAX> {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_in_range = (f64::from(MIN)..=f64::from(MAX)).contains(&number);
        let error = || format!("expected a number from {MIN} to {MAX}, found {number:?}");
        is_in_range.then_some(Self(number as f32)).ok_or_else(error)
    }
}

/// A colour whose channels run from 0 to `MAX`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(from = "[Ranged<0, MAX>; 3]")]
pub struct Rgb<const MAX: u32 = 1_000_000>(pub Color);

impl<const MAX: u32> From<[Ranged<0, MAX>; 3]> for Rgb<MAX> {
    fn from(channels: [Ranged<0, MAX>; 3]) -> Self {
        Self(channels.map(|channel| channel.0).into())
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Material {
    pub surface: Surface,
    /// The radiance that the surface gives off.
    pub emission: Rgb,
    /// The colour drawn inside the body. It lights nothing.
    pub fill: Rgb,
    /// The colour drawn along the boundary. It lights nothing.
    pub outline: Rgb,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    /// Scatters this share of the light.
    Matte(Rgb<1>),
    /// Reflects this share of the light.
    Mirror(Rgb<1>),
    Glass(Glass),
}

impl Default for Surface {
    fn default() -> Self {
        Self::Matte(Rgb(Color::ZERO))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Glass {
    /// The refractive index for yellow light.
    index: Ranged<1, 10>,
    /// The B of Cauchy's n = A + B / λ², in square micrometres.
    #[serde(default)]
    dispersion: Ranged<0, 1>,
    /// The share of light that is left after a distance d is exp(-absorption × d).
    #[serde(default)]
    pub absorption: Rgb,
}

impl Glass {
    pub const AIR: Self =
        Self { index: Ranged(1.0), dispersion: Ranged(0.0), absorption: Rgb(Color::ZERO) };

    /// The sodium line, at which indices are quoted, in micrometres.
    const YELLOW: f32 = 0.5893;

    pub fn disperses(&self) -> bool {
        self.dispersion.0 > 0.0
    }

    pub fn index(&self, wavelength: Option<f32>) -> f32 {
        let wavelength = wavelength.unwrap_or(Self::YELLOW);
        self.index.0 + self.dispersion.0 * (wavelength.powi(-2) - Self::YELLOW.powi(-2))
    }
}
