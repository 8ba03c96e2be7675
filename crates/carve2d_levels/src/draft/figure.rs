//! The shapes that editors draw, and the core's shapes that they become.

use super::numbers::{even_scale, is_upright, narrow, narrow_point};
use super::outline::Outline;
use carve2d::{Cap, Capsule, Circle, Error, FillRule, Join, Polygon, Rect, Scalar, Shape, Tag};
use glam::{DAffine2, DVec2};
use std::rc::Rc;

/// Those with a size have their smallest corner at the origin.
#[derive(Clone)]
pub enum Figure {
    Rect(DVec2),
    Ellipse(DVec2),
    Capsule(DVec2),
    Polygon(Vec<DVec2>),
    Fill(Outline, FillRule),
    Stroke(Outline, Stroke),
    Walls(Outline),
}

#[derive(Clone, Copy)]
pub struct Stroke {
    pub width: f64,
    pub join: Join<f64>,
    pub cap: Cap,
}

/// A figure in its place.
#[derive(Clone)]
pub struct Piece {
    pub figure: Figure,
    pub transform: DAffine2,
    pub tag: Tag,
    /// It is cut down to the union of each of these, which `transform` does not move.
    pub clips: Vec<Rc<[Piece]>>,
}

impl Piece {
    pub fn new(figure: Figure, transform: DAffine2, tag: Tag) -> Self {
        Self { figure, transform, tag, clips: Vec::new() }
    }

    pub fn placed(&self, outer: DAffine2) -> Self {
        let placed_clip =
            |clip: &Rc<[Self]>| clip.iter().map(|figure| figure.placed(outer)).collect();
        let clips = self.clips.iter().map(placed_clip).collect();
        Self { transform: outer * self.transform, clips, ..self.clone() }
    }

    pub fn is_walls(&self) -> bool {
        matches!(self.figure, Figure::Walls(_))
    }

    pub fn count_points(pieces: &[Self]) -> u64 {
        let count = |piece: &Self| {
            let clips: u64 = piece.clips.iter().map(|clip| Self::count_points(clip)).sum();
            clips + piece.figure.point_count() as u64
        };
        pieces.iter().map(count).sum()
    }

    pub fn to_shape<T: Scalar>(&self, outer: DAffine2) -> Result<Shape<T>, Error> {
        let mut shape = self.figure.to_shape(outer * self.transform)?;
        for clip in &self.clips {
            let parts = clip.iter().map(|piece| piece.to_shape::<T>(outer));
            shape &= Shape::union(parts.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(if self.tag == Tag::default() { shape } else { shape.tagged(self.tag) })
    }
}

impl Figure {
    fn point_count(&self) -> usize {
        match self {
            Self::Rect(_) | Self::Ellipse(_) | Self::Capsule(_) => 4,
            Self::Polygon(points) => points.len(),
            Self::Fill(outline, _) | Self::Stroke(outline, _) | Self::Walls(outline) => {
                outline.step_count()
            }
        }
    }

    /// A primitive wherever the transform leaves one, since those are the quickest to query.
    fn to_shape<T: Scalar>(&self, transform: DAffine2) -> Result<Shape<T>, Error> {
        let place = |point| narrow_point::<T>(transform.transform_point2(point));
        let fill = |outline: &Outline, rule| outline.to_path(transform).fill(rule);
        let rounded =
            |size, radii| fill(&Outline::rounded_rect(DVec2::ZERO, size, radii), FillRule::NonZero);
        match (self, even_scale(transform.matrix2)) {
            (&Self::Rect(size), _) if is_upright(transform.matrix2) => {
                Ok(Rect::from_corners(place(DVec2::ZERO), place(size))?.into())
            }
            (&Self::Rect(size), _) => {
                let corners = vec![DVec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
                Self::Polygon(corners).to_shape(transform)
            }
            (&Self::Ellipse(size), Some(scale)) if size.x == size.y => {
                Ok(Circle::new(place(size / 2.0), narrow(scale * size.x / 2.0))?.into())
            }
            (&Self::Ellipse(size), _) => rounded(size, size / 2.0),
            (&Self::Capsule(size), Some(scale)) => {
                let radius = size.min_element() / 2.0;
                let [a, b] = [DVec2::splat(radius), size - radius].map(place);
                Ok(Capsule::new(a, b, narrow(scale * radius))?.into())
            }
            (&Self::Capsule(size), None) => rounded(size, DVec2::splat(size.min_element() / 2.0)),
            (Self::Polygon(points), _) => match Polygon::new(points.iter().copied().map(place)) {
                // Tiled fills one that crosses itself by this rule.
                Err(Error::SelfCrossing { .. } | Error::NoPoints) => {
                    fill(&Outline::through(points.iter().copied()), FillRule::EvenOdd)
                }
                polygon => Ok(polygon?.into()),
            },
            (Self::Fill(outline, rule), _) => fill(outline, *rule),
            (Self::Stroke(outline, stroke), Some(scale)) => stroke.along(outline, transform, scale),
            (Self::Stroke(outline, stroke), None) => {
                // The pen is stretched too, so the stroke is made first.
                let [x_axis, y_axis] =
                    transform.matrix2.to_cols_array_2d().map(|column| column.map(narrow));
                stroke
                    .along::<T>(outline, DAffine2::IDENTITY, 1.0)?
                    .transformed(x_axis, y_axis)?
                    .moved(narrow_point(transform.translation))
            }
            (Self::Walls(outline), _) => outline.to_path(transform).walls(),
        }
    }
}

impl Stroke {
    fn along<T: Scalar>(
        &self,
        outline: &Outline,
        transform: DAffine2,
        scale: f64,
    ) -> Result<Shape<T>, Error> {
        let join = match self.join {
            Join::Miter(limit) => Join::Miter(narrow(limit)),
            Join::Bevel => Join::Bevel,
            _ => Join::Round,
        };
        outline.to_path(transform).stroke_with(narrow(self.width * scale), join, self.cap)
    }
}
