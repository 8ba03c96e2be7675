//! The nested form in which people write shapes by hand.

use super::Refusal;
use super::document::{Document, check_shapes};
use super::number::Number;
use super::read::Reader;
use crate::csg::{Operator, Shape};
use crate::math::{Pose, Scalar};
use crate::path::Path;
use crate::primitive::{Capsule, Circle, HalfPlane, Polygon, Rect, Segment};
use crate::ray::Tag;
use crate::shaping::FillRule;
use alloc::vec::Vec;
use core::f64::consts::TAU;
use serde::{Deserialize, de::IgnoredAny};

type Pair = [f64; 2];

pub(super) const ONE_KEY: &str =
    r#"a shape has one key, and its tag goes inside, as in {"circle": {"tag": 3, ...}}"#;

/// Some tools write every number with a decimal point.
#[derive(Deserialize)]
#[serde(try_from = "Number")]
pub(super) struct WrittenTag(Tag);

impl TryFrom<Number> for WrittenTag {
    type Error = &'static str;

    fn try_from(Number(number): Number) -> Result<Self, Self::Error> {
        let tag = Some(number as u32).filter(|&tag| f64::from(tag) == number);
        tag.map(|tag| Self(Tag(tag))).ok_or("a tag must be a whole number from 0 to 4294967295")
    }
}

#[derive(Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields, bound = "")]
pub(super) enum Written<T: Scalar> {
    Saved(Document),
    Circle {
        center: Pair,
        radius: f64,
        tag: Option<WrittenTag>,
    },
    Rect {
        center: Pair,
        half_extents: Pair,
        angle: Option<f64>,
        tag: Option<WrittenTag>,
    },
    Segment {
        a: Pair,
        b: Pair,
        tag: Option<WrittenTag>,
    },
    Capsule {
        a: Pair,
        b: Pair,
        radius: f64,
        tag: Option<WrittenTag>,
    },
    Polygon {
        points: Vec<Pair>,
        tag: Option<WrittenTag>,
    },
    HalfPlane {
        point: Pair,
        normal: Pair,
        tag: Option<WrittenTag>,
    },
    Union(Vec<Shape<T>>),
    Intersection(Vec<Shape<T>>),
    Difference(Vec<Shape<T>>),
    Complement(Shape<T>),
    Placed {
        shape: Shape<T>,
        translation: Option<Pair>,
        angle: Option<f64>,
        scale: Option<f64>,
        mirror: Option<bool>,
        tag: Option<WrittenTag>,
    },
    Path {
        rings: Vec<Vec<WrittenStep>>,
        fill: Option<FillRule>,
        accuracy: Option<f64>,
        tag: Option<WrittenTag>,
    },
    Stroke {
        line: Vec<WrittenStep>,
        width: f64,
        accuracy: Option<f64>,
        tag: Option<WrittenTag>,
    },
    Ellipse {
        center: Pair,
        radii: Pair,
        angle: Option<f64>,
        accuracy: Option<f64>,
        tag: Option<WrittenTag>,
    },
    Stretched {
        shape: Shape<T>,
        matrix: [Pair; 2],
        accuracy: Option<f64>,
    },
    Offset {
        shape: Shape<T>,
        distance: f64,
    },
    Hull(Shape<T>),
    /// A mistake, which is named here so that its error can say where a tag goes.
    Tag(IgnoredAny),
}

/// One entry of a line.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a point, or a `quadratic`, a `cubic` or an `arc` with its points")]
pub(super) enum WrittenStep {
    Point(Pair),
    Curve(CurveStep),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum CurveStep {
    Quadratic([Pair; 2]),
    Cubic([Pair; 3]),
    Arc([Pair; 2]),
}

fn empty_path<T: Scalar>(accuracy: Option<f64>) -> Path<T> {
    accuracy.map_or(Path::new(), |accuracy| Path::new().accuracy(T::narrow(accuracy)))
}

/// Adds a line to a path, as a contour of its own.
fn with_line<T: Scalar>(path: Path<T>, line: &[WrittenStep]) -> Result<Path<T>, Refusal> {
    let pair = |pair: &Pair| pair.map(T::narrow);
    let go_on = |path: Path<T>, step: &WrittenStep| match step {
        WrittenStep::Point(end) => path.line_to(pair(end)),
        WrittenStep::Curve(CurveStep::Quadratic([control, end])) => {
            path.quadratic_to(pair(control), pair(end))
        }
        WrittenStep::Curve(CurveStep::Cubic([first, second, end])) => {
            path.cubic_to(pair(first), pair(second), pair(end))
        }
        WrittenStep::Curve(CurveStep::Arc([through, end])) => path.arc_to(pair(through), pair(end)),
    };
    match line {
        [] => Ok(path),
        [WrittenStep::Point(start), steps @ ..] => {
            Ok(steps.iter().fold(path.move_to(pair(start)), go_on))
        }
        _ => Err(Refusal::Miswritten("a line must start with a point")),
    }
}

impl<T: Scalar> Written<T> {
    pub fn build(self) -> Result<Shape<T>, Refusal> {
        let pair = |pair: Pair| pair.map(T::narrow);
        let or = |number: Option<f64>, default| T::narrow(number.unwrap_or(default));
        let (shape, tag): (Shape<T>, _) = match self {
            Self::Saved(document) => (Reader::new::<T>(document)?.into_shape()?, None),
            Self::Circle { center, radius, tag } => {
                (Circle::new(pair(center), T::narrow(radius))?.into(), tag)
            }
            Self::Rect { center, half_extents, angle, tag } => (
                Rect::from_half_size(pair(half_extents))?
                    .with_center(pair(center))?
                    .with_angle(or(angle, 0.0))?
                    .into(),
                tag,
            ),
            Self::Segment { a, b, tag } => (Segment::new(pair(a), pair(b))?.into(), tag),
            Self::Capsule { a, b, radius, tag } => {
                (Capsule::new(pair(a), pair(b), T::narrow(radius))?.into(), tag)
            }
            Self::Polygon { points, tag } => {
                (Polygon::new(points.into_iter().map(pair))?.into(), tag)
            }
            Self::HalfPlane { point, normal, tag } => {
                (HalfPlane::new(pair(point), pair(normal))?.into(), tag)
            }
            Self::Union(shapes) => (Shape::union(shapes), None),
            Self::Intersection(shapes) => (Shape::intersection(shapes), None),
            Self::Difference(shapes) => (Shape::combine(Operator::Difference, shapes), None),
            Self::Complement(shape) => (!shape, None),
            Self::Placed { shape, translation, angle, scale, mirror, tag } => {
                let pose = Pose::new(pair(translation.unwrap_or_default()), or(angle, 0.0))?
                    .with_scale(or(scale, 1.0))?;
                let placed =
                    shape.placed(if mirror == Some(true) { pose.mirrored() } else { pose });
                check_shapes([&placed.form].into_iter())?;
                (placed, tag)
            }
            Self::Path { rings, fill, accuracy, tag } => {
                let path = rings
                    .iter()
                    .try_fold(empty_path(accuracy), |path, ring| with_line(path, ring))?;
                (path.fill(fill.unwrap_or_default())?, tag)
            }
            Self::Stroke { line, width, accuracy, tag } => {
                (with_line(empty_path(accuracy), &line)?.stroke(T::narrow(width))?, tag)
            }
            Self::Ellipse { center, radii, angle, accuracy, tag } => {
                let whole = T::default()..T::narrow(TAU);
                (
                    empty_path(accuracy)
                        .elliptical_arc(pair(center), pair(radii), or(angle, 0.0), whole)
                        .fill(FillRule::NonZero)?,
                    tag,
                )
            }
            Self::Stretched { shape, matrix: [[a, b], [c, d]], accuracy } => {
                let x_axis = pair([a, c]);
                let y_axis = pair([b, d]);
                let stretched = match accuracy {
                    Some(accuracy) => {
                        shape.transformed_with_accuracy(x_axis, y_axis, T::narrow(accuracy))
                    }
                    None => shape.transformed(x_axis, y_axis),
                };
                (stretched?, None)
            }
            Self::Offset { shape, distance } => (shape.offset(T::narrow(distance))?, None),
            Self::Hull(shape) => (shape.convex_hull()?, None),
            Self::Tag(IgnoredAny) => return Err(Refusal::Miswritten(ONE_KEY)),
        };
        Ok(tag.map_or_else(|| shape.clone(), |WrittenTag(tag)| shape.tagged(tag)))
    }
}
