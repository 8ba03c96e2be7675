//! The nested form in which people write shapes by hand.

use super::Refusal;
use super::document::Document;
use super::read::Reader;
use crate::csg::{Operator, Shape};
use crate::math::{Pose, Scalar};
use crate::primitive::{Capsule, Circle, HalfPlane, Polygon, Rect, Segment};
use crate::ray::Tag;
use alloc::vec::Vec;
use serde::Deserialize;

type Pair = [f64; 2];

#[derive(Deserialize)]
#[serde(rename = "Shape", rename_all = "snake_case", deny_unknown_fields, bound = "")]
pub(super) enum Written<T: Scalar> {
    Saved(Document),
    Circle {
        center: Pair,
        radius: f64,
        tag: Option<Tag>,
    },
    Rect {
        center: Pair,
        half_extents: Pair,
        angle: Option<f64>,
        tag: Option<Tag>,
    },
    Segment {
        a: Pair,
        b: Pair,
        tag: Option<Tag>,
    },
    Capsule {
        a: Pair,
        b: Pair,
        radius: f64,
        tag: Option<Tag>,
    },
    Polygon {
        points: Vec<Pair>,
        tag: Option<Tag>,
    },
    HalfPlane {
        point: Pair,
        normal: Pair,
        tag: Option<Tag>,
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
        tag: Option<Tag>,
    },
}

impl<T: Scalar> Written<T> {
    pub fn build(self) -> Result<Shape<T>, Refusal> {
        let (pair, or) = (
            |pair: Pair| pair.map(T::narrow),
            |number: Option<f64>, default| T::narrow(number.unwrap_or(default)),
        );
        let (shape, tag): (Shape<T>, _) = match self {
            Self::Saved(document) => (Reader::new::<T>(&document)?.into_shape()?, None),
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
                (placed.validate().map(|()| placed)?, tag)
            }
        };
        Ok(tag.map_or_else(|| shape.clone(), |tag| shape.tagged(tag)))
    }
}
