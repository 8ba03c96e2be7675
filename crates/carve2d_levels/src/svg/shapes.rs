//! The outlines of SVG's shapes.

use super::declared::{Declared, invalid};
use super::path_data;
use crate::draft::{Figure, Outline};
use crate::error::Cause;
use glam::DVec2;
use svgtypes::NumberListParser;

#[derive(Default)]
pub struct Shape {
    pub outline: Outline,
    /// A simpler figure for its inside, and that figure's smallest corner.
    pub primitive: Option<(Figure, DVec2)>,
    /// Where it is, if it has no size.
    pub place: Option<DVec2>,
}

impl Shape {
    fn at(place: DVec2) -> Self {
        Self { place: Some(place), ..Self::default() }
    }

    fn new(outline: Outline, primitive: Option<(Figure, DVec2)>) -> Self {
        Self { outline, primitive, place: None }
    }
}

pub fn read(element: &str, declared: &Declared) -> Result<Shape, Cause> {
    let outline = match element {
        "rect" => return rect(declared),
        "circle" => return ellipse(declared, DVec2::splat(declared.length("r")?.unwrap_or(0.0))),
        "ellipse" => return ellipse(declared, radii(declared)?),
        "line" => Outline::through([declared.point(["x1", "y1"])?, declared.point(["x2", "y2"])?]),
        "polyline" | "polygon" => match points(declared)? {
            // A stroke would make a dot of a lone point.
            points if points.len() == 1 => return Ok(Shape::at(points[0])),
            points if element == "polygon" => Outline::around(points),
            points => Outline::through(points),
        },
        _ => match path_data::outline(declared.unless_none("d").unwrap_or_default())? {
            (outline, Some(pen)) if outline.step_count() == 0 => return Ok(Shape::at(pen)),
            (outline, _) => outline,
        },
    };
    Ok(Shape::new(outline, None))
}

fn rect(declared: &Declared) -> Result<Shape, Cause> {
    let min = declared.point(["x", "y"])?;
    let size = declared.point(["width", "height"])?;
    if !has_area(size)? {
        return Ok(Shape::at(min + size / 2.0));
    }
    let max = min + size;
    let radii = radii(declared)?.min(size / 2.0);
    if radii.min_element() > 0.0 {
        return Ok(Shape::new(Outline::rounded_rect(min, size, radii), None));
    }
    let outline = Outline::around([min, min.with_x(max.x), max, min.with_y(max.y)]);
    Ok(Shape::new(outline, Some((Figure::Rect(size), min))))
}

fn ellipse(declared: &Declared, radii: DVec2) -> Result<Shape, Cause> {
    let min = declared.point(["cx", "cy"])? - radii;
    let size = 2.0 * radii;
    if !has_area(size)? {
        return Ok(Shape::at(min + size / 2.0));
    }
    let outline = Outline::rounded_rect(min, size, radii);
    Ok(Shape::new(outline, Some((Figure::Ellipse(size), min))))
}

/// One that is missing or negative is as the other.
fn radii(declared: &Declared) -> Result<DVec2, Cause> {
    let [x, y] =
        declared.lengths(["rx", "ry"])?.map(|length| length.filter(|&radius| radius >= 0.0));
    Ok([x.or(y), y.or(x)].map(Option::unwrap_or_default).into())
}

fn has_area(size: DVec2) -> Result<bool, Cause> {
    match size.min_element() {
        ..0.0 => Err(Cause::malformed("its size is negative")),
        least => Ok(least > 0.0),
    }
}

/// `svgtypes` has a parser for points, but it ends without a word at a fault.
fn points(declared: &Declared) -> Result<Vec<DVec2>, Cause> {
    let text = declared.get("points").unwrap_or_default();
    let numbers: Result<Vec<_>, _> = NumberListParser::from(text).collect();
    match numbers.map_err(|error| invalid("points", text, error))?.as_chunks() {
        (pairs, []) => Ok(pairs.iter().copied().map(DVec2::from).collect()),
        _ => Err(invalid("points", text, "the last has no y")),
    }
}
