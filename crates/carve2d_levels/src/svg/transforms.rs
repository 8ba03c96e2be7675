//! Transforms and viewports.

use super::declared::{Declared, invalid, user_units};
use crate::draft::rotation;
use crate::error::Cause;
use glam::{DAffine2, DMat2, DVec2};
use svgtypes::{Align, AspectRatio, Length, LengthUnit, TransformOrigin, ViewBox};
use svgtypes::{Angle, NumberListParser};

/// An element's `transform`, about its origin.
pub fn own(declared: &Declared) -> Result<DAffine2, Cause> {
    let Some(text) = declared.unless_none("transform") else { return Ok(DAffine2::IDENTITY) };
    if let Some(kind) = declared.get("transform-box").filter(|&kind| kind != "view-box") {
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
    for call in text.split_inclusive(')') {
        let matrix =
            matrix(call.trim_start_matches([',', ' ', '\t', '\r', '\n']), declared.viewport);
        transform *= matrix.ok_or_else(|| invalid("transform", call, "that is no 2D transform"))?;
    }
    Ok(transform * DAffine2::from_translation(-origin))
}

/// `svgtypes` can do this too, but it lacks the units of CSS, and its quarter turns are not exact.
fn matrix(call: &str, viewport: DVec2) -> Option<DAffine2> {
    let (name, arguments) = call.strip_suffix(')')?.split_once('(')?;
    let name = name.trim_end();
    let with_unit = |(at, text): (usize, &str)| {
        if !name.starts_with("translate") {
            return Some(text.parse::<Angle>().ok()?.to_degrees());
        }
        user_units(
            text.parse().ok()?,
            if at == 1 || name == "translateY" { viewport.y } else { viewport.x },
        )
        .ok()
    };
    let bare: Result<Vec<f64>, _> = NumberListParser::from(arguments).collect();
    let numbers = bare
        .ok()
        .or_else(|| arguments.split(',').map(str::trim).enumerate().map(with_unit).collect())?;
    let slope = |degrees: f64| libm::tan(degrees.to_radians());
    let shift = |x, y| DAffine2::from_translation(DVec2::new(x, y));
    let linear = |columns| DAffine2::from_mat2(DMat2::from_cols_array(&columns));
    Some(match (name, &numbers[..]) {
        ("matrix", &[a, b, c, d, e, f]) => DAffine2::from_cols_array(&[a, b, c, d, e, f]),
        ("translate" | "translateX", &[x]) => shift(x, 0.0),
        ("translateY", &[y]) => shift(0.0, y),
        ("translate", &[x, y]) => shift(x, y),
        ("scale", &[both]) => linear([both, 0.0, 0.0, both]),
        ("scaleX", &[x]) => linear([x, 0.0, 0.0, 1.0]),
        ("scaleY", &[y]) => linear([1.0, 0.0, 0.0, y]),
        ("scale", &[x, y]) => linear([x, 0.0, 0.0, y]),
        ("rotate", &[angle]) => DAffine2::from_mat2(rotation(angle)),
        ("rotate", &[angle, x, y]) => {
            shift(x, y) * DAffine2::from_mat2(rotation(angle)) * shift(-x, -y)
        }
        ("skewX", &[angle]) => linear([1.0, 0.0, slope(angle), 1.0]),
        ("skewY", &[angle]) => linear([1.0, slope(angle), 0.0, 1.0]),
        _ => return None,
    })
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
    Ok(view_box.map(|view| (DVec2::new(view.x, view.y), DVec2::new(view.w, view.h))))
}

/// For a nested `<svg>` or a `<symbol>` of some size: the transform of its contents, and what their
/// percentages are of.
pub fn viewport(declared: &Declared, size: DVec2) -> Result<(DAffine2, DVec2), Cause> {
    let Some((min, shown)) = view_box(declared)? else { return Ok((DAffine2::IDENTITY, size)) };
    let ratio: AspectRatio = declared.parsed("preserveAspectRatio")?.unwrap_or_default();
    let scale = match (ratio.align, size / shown) {
        (Align::None, fit) => fit,
        (_, fit) if ratio.slice => DVec2::splat(fit.max_element()),
        (_, fit) => DVec2::splat(fit.min_element()),
    };
    let shift = (size - shown * scale) * share_before(ratio.align) - min * scale;
    Ok((DAffine2::from_mat2_translation(DMat2::from_diagonal(scale), shift), shown))
}

/// How much of the spare room goes before the contents.
fn share_before(align: Align) -> DVec2 {
    use Align::*;
    let rows = [
        [XMinYMin, XMidYMin, XMaxYMin],
        [XMinYMid, XMidYMid, XMaxYMid],
        [XMinYMax, XMidYMax, XMaxYMax],
    ];
    let index = rows.as_flattened().iter().position(|&name| name == align).unwrap_or(0);
    DVec2::new((index % 3) as f64, (index / 3) as f64) / 2.0
}
