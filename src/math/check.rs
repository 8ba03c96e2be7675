//! Checks on numbers where they enter. Each returns the value that it passed.

use super::Xy;
use super::tolerance::{MAX_COORDINATE, MIN_MAGNITUDE};
use crate::Error;

pub(crate) fn finite(name: &'static str, value: f64) -> Result<f64, Error> {
    if value.is_finite() { Ok(value) } else { Err(Error::NotFinite { name, value }) }
}

pub(crate) fn at_most(name: &'static str, value: f64, limit: f64) -> Result<f64, Error> {
    if finite(name, value)?.abs() <= limit {
        Ok(value)
    } else {
        Err(Error::PastLimit { name, value, limit })
    }
}

pub(crate) fn coordinate(name: &'static str, value: f64) -> Result<f64, Error> {
    at_most(name, value, MAX_COORDINATE)
}

#[inline]
pub(crate) fn point(name: &'static str, point: Xy) -> Result<Xy, Error> {
    if !point.is_in_range() {
        coordinate(name, point.x)?;
        coordinate(name, point.y)?;
    }
    Ok(point)
}

pub(crate) fn size(name: &'static str, value: f64) -> Result<f64, Error> {
    if coordinate(name, value)? < 0.0 {
        Err(Error::Negative { name, value })
    } else {
        Ok(value + 0.0)
    }
}

pub(crate) fn positive(name: &'static str, value: f64) -> Result<f64, Error> {
    if size(name, value)? < MIN_MAGNITUDE {
        Err(Error::TooSmall { name, value })
    } else {
        Ok(value)
    }
}

/// Returns the direction as a unit vector.
pub(crate) fn direction(name: &'static str, vector: Xy) -> Result<Xy, Error> {
    finite(name, vector.x)?;
    finite(name, vector.y)?;
    vector.unit().ok_or(Error::TooSmall { name, value: 0.0 })
}

pub(crate) fn count(name: &'static str, count: usize, limit: usize) -> Result<usize, Error> {
    at_most(name, count as f64, limit as f64).map(|_| count)
}
