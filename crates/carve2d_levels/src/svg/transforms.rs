//! Transforms and viewports.

use super::declared::{Declared, invalid, user_units};
use crate::draft::rotation;
use crate::error::Cause;
use glam::{DAffine2, DMat2, DVec2};
use svgtypes::{Align, AspectRatio, Length, LengthUnit, TransformOrigin, ViewBox};
use svgtypes::{TransformListParser, TransformListToken as Token};

/// An element's `transform`, about its origin.
pub fn own(declared: &Declared) -> Result<DAffine2, Cause> {
    let Some(text) = declared.unless_none("transform") else { return Ok(DAffine2::IDENTITY) };
    if let Some(kind) = declared.get("transform-box").filter(|&it| it != "view-box") {
        return Err(Cause::unsupported(format_args!("`transform-box: {kind}` is not supported")));
    }
    let origin = match declared.parsed("transform-origin")? {
        Some(TransformOrigin { x_offset, y_offset, .. }) => DVec2::new(
            user_units(x_offset, declared.viewport.x)?,
            user_units(y_offset, declared.viewport.y)?,
        ),
        None => DVec2::ZERO,
    };
    let mut transform = DAffine2::from_translation(origin);
    for token in TransformListParser::from(text) {
        transform *= matrix(token.map_err(|error| invalid("transform", text, error))?);
    }
    Ok(transform * DAffine2::from_translation(-origin))
}

/// `svgtypes` can do this too, but its quarter turns are not exact.
fn matrix(token: Token) -> DAffine2 {
    let slope = |degrees: f64| libm::tan(degrees.to_radians());
    let linear = |columns| DAffine2::from_mat2(DMat2::from_cols_array(&columns));
    match token {
        Token::Matrix { a, b, c, d, e, f } => DAffine2::from_cols_array(&[a, b, c, d, e, f]),
        Token::Translate { tx, ty } => DAffine2::from_translation(DVec2::new(tx, ty)),
        Token::Scale { sx, sy } => linear([sx, 0.0, 0.0, sy]),
        Token::Rotate { angle } => DAffine2::from_mat2(rotation(angle)),
        Token::SkewX { angle } => linear([1.0, 0.0, slope(angle), 1.0]),
        Token::SkewY { angle } => linear([1.0, slope(angle), 0.0, 1.0]),
    }
}

/// The smallest corner and the size of the root, in user units, if it has a size.
pub fn frame(root: &Declared) -> Result<Option<(DVec2, DVec2)>, Cause> {
    if let Some(view_box) = view_box(root)? {
        return Ok(Some(view_box));
    }
    let side = |name| match root.parsed::<Length>(name)? {
        Some(length) if length.unit != LengthUnit::Percent => user_units(length, 0.0).map(Some),
        _ => Ok(None),
    };
    Ok(side("width")?.zip(side("height")?).map(|size| (DVec2::ZERO, size.into())))
}

fn view_box(declared: &Declared) -> Result<Option<(DVec2, DVec2)>, Cause> {
    let view_box = declared.parsed::<ViewBox>("viewBox")?;
    Ok(view_box.map(|it| (DVec2::new(it.x, it.y), DVec2::new(it.w, it.h))))
}

/// For a nested `<svg>` or a `<symbol>`: the transform of its contents, and what their percentages
/// are of. `given` is the width and the height that a `<use>` sets.
pub fn viewport(declared: &Declared, given: [Option<f64>; 2]) -> Result<(DAffine2, DVec2), Cause> {
    let (corner, own) = (declared.point(["x", "y"])?, declared.lengths(["width", "height"])?);
    let size = DVec2::from([0, 1].map(|at| given[at].or(own[at]).unwrap_or(declared.viewport[at])));
    let Some((min, shown)) = view_box(declared)? else {
        return Ok((DAffine2::from_translation(corner), size));
    };
    let ratio: AspectRatio = declared.parsed("preserveAspectRatio")?.unwrap_or_default();
    let scale = match (ratio.align, size / shown) {
        (Align::None, fit) => fit,
        (_, fit) if ratio.slice => DVec2::splat(fit.max_element()),
        (_, fit) => DVec2::splat(fit.min_element()),
    };
    let shift = corner + (size - shown * scale) * share_before(ratio.align) - min * scale;
    Ok((DAffine2::from_mat2_translation(DMat2::from_diagonal(scale), shift), shown))
}

/// How much of the spare room goes before the contents.
fn share_before(align: Align) -> DVec2 {
    let x = match align {
        Align::XMidYMin | Align::XMidYMid | Align::XMidYMax => 0.5,
        Align::XMaxYMin | Align::XMaxYMid | Align::XMaxYMax => 1.0,
        _ => 0.0,
    };
    let y = match align {
        Align::XMinYMid | Align::XMidYMid | Align::XMaxYMid => 0.5,
        Align::XMinYMax | Align::XMidYMax | Align::XMaxYMax => 1.0,
        _ => 0.0,
    };
    DVec2::new(x, y)
}
