//! Shapes that are made from paths and from other shapes: fills, strokes, offsets, stretches and hulls.

mod band;
mod fill;
mod hull;
mod offset;
mod ready_made;
mod stretch;
mod stroke;

pub use band::{Cap, Join};
pub use fill::FillRule;

use crate::Error;
use crate::arrangement::{Region, Regions, Rule};
use crate::boundary::Outline;
use crate::csg::{Form, Shape};
use crate::edge::Curve;
use crate::math::float::max;
use crate::math::tolerance::{MAX_MAGNITUDE, tolerance};
use crate::math::{Scalar, check};
use crate::primitive::{Primitive, Wall};
use alloc::{sync::Arc, vec::Vec};

/// The largest coordinate of some curves, or `least`.
fn magnitude(curves: &[Curve], least: f64, rel_tol: f64) -> Result<f64, Error> {
    check::at_most(
        "largest coordinate",
        max(Curve::magnitude_of(curves, rel_tol), least),
        MAX_MAGNITUDE,
    )
}

/// The area where a rule holds for closed curves, which were rounded at a magnitude of at least `least`.
fn filled(region: &Region, rule: Rule, least: f64, rel_tol: f64) -> Result<Outline, Error> {
    let magnitude = magnitude(&region.curves, least, rel_tol)?;
    let region = Regions::new(tolerance(rel_tol, magnitude), rel_tol).fill(region, rule)?;
    Ok(Outline::of_region(region, rel_tol, magnitude))
}

impl<T: Scalar> Shape<T> {
    /// The area that closed curves go round counter-clockwise.
    pub(crate) fn inside(curves: Vec<Curve>) -> Result<Self, Error> {
        filled(&Region { curves, at_infinity: 0 }, Rule::Positive, 0.0, T::REL_TOL)
            .map(Self::of_outline)
    }

    fn of_outline(outline: Outline) -> Self {
        Self::wrap(Form::Area(Arc::new(outline)))
    }

    /// The wall along a straight curve.
    fn of_wall(&Curve { a, b, tag, .. }: &Curve) -> Self {
        Self::wrap(Form::Primitive(Primitive::Wall(Wall { a, b }), tag))
    }
}
