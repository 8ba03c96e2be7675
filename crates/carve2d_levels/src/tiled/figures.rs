//! Tiled's kinds of shape.

use super::properties::point;
use crate::draft::{Figure, Outline};
use glam::{DAffine2, DVec2};
use tiled::ObjectShape;

/// The figure, and where it is from the object's position. Points and text have none.
pub fn figure(shape: &ObjectShape) -> Option<(Figure, DAffine2)> {
    let (sized, size): (fn(DVec2) -> Figure, _) = match *shape {
        ObjectShape::Rect { width, height } => (Figure::Rect, point(width, height)),
        ObjectShape::Ellipse { width, height } => (Figure::Ellipse, point(width, height)),
        ObjectShape::Capsule { width, height } => (Figure::Capsule, point(width, height)),
        ObjectShape::Polygon { .. } => {
            return Some((Figure::Polygon(points(shape)), DAffine2::IDENTITY));
        }
        ObjectShape::Polyline { .. } => {
            return Some((Figure::Walls(Outline::through(points(shape))), DAffine2::IDENTITY));
        }
        ObjectShape::Point(..) | ObjectShape::Text { .. } => return None,
    };
    let figure = match size.to_array() {
        // A click without a drag, which is how points were made before Tiled had them.
        [0.0, 0.0] => return None,
        [0.0, _] | [_, 0.0] => Figure::Walls(Outline::through([DVec2::ZERO, size.abs()])),
        _ => sized(size.abs()),
    };
    Some((figure, DAffine2::from_translation(size.min(DVec2::ZERO))))
}

pub fn points(shape: &ObjectShape) -> Vec<DVec2> {
    match shape {
        ObjectShape::Polygon { points } | ObjectShape::Polyline { points } => {
            points.iter().map(|&(x, y)| point(x, y)).collect()
        }
        _ => Vec::new(),
    }
}
