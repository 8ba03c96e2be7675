//! An element's attributes and styles, as numbers and keywords.

use crate::error::Cause;
use glam::DVec2;
use std::f64::consts::SQRT_2;
use std::fmt::Display;
use std::str::FromStr;
use svgtypes::{Length, LengthUnit};

const PIXELS_TO_AN_INCH: f64 = 96.0;

#[derive(Clone, Default)]
pub struct Declared<'a> {
    /// The last of a name wins.
    values: Vec<(&'a str, &'a str)>,
    /// What percentages are of.
    pub viewport: DVec2,
}

impl<'a> Declared<'a> {
    pub fn new(values: impl Iterator<Item = (&'a str, &'a str)>, viewport: DVec2) -> Self {
        // As in a browser, a word that is not a paint says nothing: some editors write "null".
        // `svgtypes` does not know all of CSS's functions, such as `color()` and `var()`.
        let is_valid = |&(name, value): &(&str, &str)| {
            !["fill", "stroke"].contains(&name)
                || value.contains('(')
                || value.eq_ignore_ascii_case("currentcolor")
                || svgtypes::Paint::from_str(&value.to_ascii_lowercase()).is_ok()
        };
        Self { values: values.filter(is_valid).collect(), viewport }
    }

    pub fn set(&mut self, name: &'a str, value: &'a str) {
        self.values.retain(|&(key, _)| key != name);
        self.values.push((name, value));
    }

    pub fn byte_count(&self) -> u64 {
        self.values.iter().map(|(name, value)| (name.len() + value.len()) as u64).sum()
    }

    pub fn as_written(&self, name: &str) -> Option<&'a str> {
        Some(self.values.iter().rfind(|&&(key, _)| key == name)?.1.trim())
    }

    /// A value, unless it leaves the choice to the parent or the default.
    pub fn get(&self, name: &str) -> Option<&'a str> {
        self.as_written(name).filter(|value| !["", "inherit", "unset", "auto"].contains(value))
    }

    pub fn unless_none(&self, name: &str) -> Option<&'a str> {
        self.get(name).filter(|value| !value.eq_ignore_ascii_case("none"))
    }

    pub fn is(&self, name: &str, keyword: &str) -> bool {
        self.get(name).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
    }

    /// Whether an opacity lets nothing show.
    pub fn is_zero(&self, name: &str) -> bool {
        self.parsed::<Length>(name)
            .is_ok_and(|parsed| parsed.is_some_and(|length| length.number <= 0.0))
    }

    pub fn parsed<V: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<V>, Cause> {
        let parse = |text: &str| text.parse().map_err(|error| invalid(name, text, error));
        self.get(name).map(parse).transpose()
    }

    /// A length across and one down, either of which may be missing.
    pub fn lengths(&self, [x, y]: [&str; 2]) -> Result<[Option<f64>; 2], Cause> {
        Ok([self.length_of(x, self.viewport.x)?, self.length_of(y, self.viewport.y)?])
    }

    /// What is missing is zero.
    pub fn point(&self, names: [&str; 2]) -> Result<DVec2, Cause> {
        Ok(self.lengths(names)?.map(Option::unwrap_or_default).into())
    }

    /// A length that has no direction.
    pub fn length(&self, name: &str) -> Result<Option<f64>, Cause> {
        self.length_of(name, self.viewport.length() / SQRT_2)
    }

    fn length_of(&self, name: &str, whole: f64) -> Result<Option<f64>, Cause> {
        self.parsed(name)?.map(|length| user_units(length, whole)).transpose()
    }
}

pub fn user_units(Length { number, unit }: Length, whole: f64) -> Result<f64, Cause> {
    let to_an_inch = match unit {
        LengthUnit::None | LengthUnit::Px => return Ok(number),
        LengthUnit::Percent => return Ok(number * whole / 100.0),
        LengthUnit::Em | LengthUnit::Ex => {
            return Err(Cause::unsupported("lengths in `em` and `ex` are not supported"));
        }
        LengthUnit::In => 1.0,
        LengthUnit::Cm => 2.54,
        LengthUnit::Mm => 25.4,
        LengthUnit::Pt => 72.0,
        LengthUnit::Pc => 6.0,
    };
    Ok(number * PIXELS_TO_AN_INCH / to_an_inch)
}

pub fn invalid(name: &str, text: &str, error: impl Display) -> Cause {
    Cause::malformed(format_args!("`{name}` cannot be read from \"{text:.40}\": {error}"))
}
