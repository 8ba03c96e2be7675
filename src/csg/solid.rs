//! One borrowed solid of any kind, on which every query is written.

use super::{Form, Tree};
use crate::Error;
use crate::boundary::{ClipShape, Crossings, Edit, Layers, Operation, Outline, Part, TagFilter};
use crate::edge::Curve;
use crate::index::SweptBox;
use crate::math::float::max;
use crate::math::tolerance::tolerance;
use crate::math::{Aabb, Xy};
use crate::primitive::{Convex, Margins, Primitive};
use crate::ray::{BodyId, Ray64, Span64, SpanList, Surface, Tag};
use crate::trace::Traced;

#[derive(Clone, Copy)]
pub enum Solid<'a> {
    Primitive(Primitive, Tag),
    Area(&'a Outline),
    Tree(&'a Tree),
    Part(Part<'a>),
}

/// Where a solid keeps its curves.
enum Edges<'a> {
    Primitive(&'a Primitive, Tag),
    Outline(&'a Outline),
    Part(Part<'a>),
}

impl Form {
    #[inline(always)]
    pub fn solid(&self) -> Solid<'_> {
        match self {
            Self::Primitive(primitive, tag) => Solid::Primitive(*primitive, *tag),
            Self::Area(outline) => Solid::Area(outline),
            Self::Tree(tree) => Solid::Tree(tree),
        }
    }
}

impl<'a> Solid<'a> {
    /// Its area and its materials, unless it is a primitive.
    pub fn with_materials(&self) -> Option<&'a Outline> {
        match *self {
            Self::Primitive(..) => None,
            Self::Area(outline) => Some(outline.with_materials()),
            Self::Tree(tree) => Some(tree.with_materials().outline.with_materials()),
            Self::Part(part) => Some(part.outline),
        }
    }

    /// The solid without the materials that a filter hides. A primitive is kept whole, or gives `None`.
    pub fn filtered(self, filter: &'a TagFilter) -> Option<Self> {
        match self {
            Self::Primitive(_, tag) => (!filter.hidden.contains(&tag)).then_some(self),
            _ => self.with_materials().map(|outline| Self::Part(Part { outline, filter })),
        }
    }

    /// The largest coordinate.
    #[inline(always)]
    pub fn magnitude(&self) -> f64 {
        match self {
            Self::Primitive(primitive, _) => primitive.magnitude(),
            Self::Area(outline) | Self::Part(Part { outline, .. }) => outline.magnitude,
            Self::Tree(tree) => tree.program().magnitude,
        }
    }

    /// A bounding box. It is tight, except for a `Tree` or a `Part`.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Primitive(primitive, _) => primitive.bounds(),
            Self::Area(outline) | Self::Part(Part { outline, .. }) => outline.bounds(),
            Self::Tree(tree) => match tree.program().bounds {
                bounds if bounds.is_finite() || bounds.is_empty() => bounds,
                // Half-planes may close each other off.
                _ => tree.cached_boundary().outline.bounds(),
            },
        }
    }

    /// Whether a point, which was rounded to the given magnitude, is in the solid or on it.
    #[inline]
    pub fn contains(&self, point: Xy, rel_tol: f64, magnitude: f64) -> bool {
        let tol = || tolerance(rel_tol, max(magnitude, self.magnitude()));
        match self {
            Self::Primitive(primitive, _) => primitive.height(point) <= tol(),
            Self::Area(outline) => outline.contains(point, tol()),
            Self::Tree(tree) => tree.program().contains(point, magnitude),
            Self::Part(part) => part.contains(point, tol()),
        }
    }

    #[inline(always)]
    pub fn cast(&self, ray: &Ray64) -> Option<Surface> {
        match self {
            Self::Primitive(primitive, tag) => primitive.cast(*tag, ray),
            Self::Area(outline) => outline.cast(ray),
            Self::Tree(tree) => tree.program().cast(ray),
            Self::Part(part) => part.cast(ray),
        }
    }

    #[inline(always)]
    pub fn spans(&self, ray: &Ray64, spans: &mut SpanList) {
        match self {
            Self::Primitive(primitive, tag) => primitive.spans(*tag, ray, spans),
            Self::Area(outline) => area_spans(outline, ray, spans),
            Self::Tree(tree) => tree.program().spans(ray, spans),
            Self::Part(part) => part.spans_by_offset_rays(ray, spans),
        }
    }

    #[inline(always)]
    fn edges(&self) -> Edges<'_> {
        match self {
            Self::Primitive(primitive, tag) => Edges::Primitive(primitive, *tag),
            Self::Area(outline) => Edges::Outline(outline),
            Self::Tree(tree) => Edges::Outline(&tree.cached_boundary().outline),
            Self::Part(part) => Edges::Part(*part),
        }
    }

    /// Whether a point is inside the boundary, with no tolerance.
    #[inline]
    pub fn holds(&self, point: Xy) -> bool {
        match self.edges() {
            Edges::Primitive(primitive, _) => primitive.height(point) < 0.0,
            Edges::Outline(outline) => outline.holds(point),
            Edges::Part(part) => part.holds(point),
        }
    }

    /// Visits the curves that may lie in a swept box. `visit` returns the limit from then on.
    #[inline(always)]
    pub fn curves_along(
        &self,
        swept: &SweptBox,
        limit: f64,
        rel_tol: f64,
        mut visit: impl FnMut(&Curve) -> f64,
    ) {
        match self.edges() {
            Edges::Primitive(primitive, tag) => {
                primitive
                    .curves(tag, rel_tol * primitive.magnitude(), &mut |curve| _ = visit(curve))
            }
            Edges::Outline(outline) => outline.along::<true>(swept, limit, |_, curve| visit(curve)),
            Edges::Part(part) => part.along(swept, limit, &mut visit),
        }
    }

    /// Whether any curve that may meet a box passes a test.
    pub fn any_curve_within(
        &self,
        bounds: Aabb,
        rel_tol: f64,
        test: &mut dyn FnMut(&Curve) -> bool,
    ) -> bool {
        match self.edges() {
            Edges::Primitive(primitive, tag) => {
                let mut is_found = false;
                primitive.curves(tag, rel_tol * primitive.magnitude(), &mut |curve| {
                    is_found = is_found || test(curve)
                });
                is_found
            }
            Edges::Outline(outline) => outline.any_within(bounds, &mut |_, curve| test(curve)),
            Edges::Part(part) => part.any_within(bounds, test),
        }
    }

    /// Visits the curves that may be within `limit` of a point. `visit` returns the limit from then on.
    #[inline(always)]
    pub fn curves_near(
        &self,
        point: Xy,
        limit: f64,
        rel_tol: f64,
        mut visit: impl FnMut(&Curve) -> f64,
    ) {
        match self.edges() {
            Edges::Primitive(primitive, tag) => {
                primitive
                    .curves(tag, rel_tol * primitive.magnitude(), &mut |curve| _ = visit(curve))
            }
            Edges::Outline(outline) => outline.near(point, limit, |_, curve| visit(curve)),
            Edges::Part(part) => part.near(point, limit, &mut visit),
        }
    }

    /// False for a shape that is past the limits. It does not work out the boundary.
    #[inline]
    pub fn is_within_limits(&self) -> bool {
        !matches!(self, Self::Tree(tree) if tree.program().error.is_some())
    }

    /// False for a shape that is past the limits, or whose boundary did not close.
    pub fn has_boundary(&self) -> bool {
        !matches!(self, Self::Tree(tree) if tree.cached_boundary().error.is_some())
    }

    /// How many curves the boundary has, or 0 for a primitive.
    pub fn curve_count(&self) -> usize {
        match self.edges() {
            Edges::Primitive(..) => 0,
            Edges::Outline(outline) => outline.curves().len(),
            Edges::Part(part) => part.outline.curve_count(),
        }
    }

    /// Lends out the whole boundary.
    pub fn with_outline<R>(
        &self,
        rel_tol: f64,
        read: impl FnOnce(&Outline) -> R,
    ) -> Result<R, Error> {
        if let Self::Tree(tree) = self {
            tree.cached_boundary().as_checked()?;
        }
        Ok(match self.edges() {
            Edges::Outline(outline) => read(outline),
            Edges::Part(part) => read(&part.to_outline()),
            Edges::Primitive(primitive, tag) => {
                let mut curves = alloc::vec::Vec::new();
                primitive
                    .curves(tag, rel_tol * primitive.magnitude(), &mut |curve| curves.push(*curve));
                read(&Outline::new(
                    curves,
                    primitive.is_solid_at_infinity(),
                    rel_tol,
                    primitive.magnitude(),
                ))
            }
        })
    }

    /// Checks that it has no wall with a length, which an area would lose.
    fn check_is_area(&self, rel_tol: f64) -> Result<(), Error> {
        let tol = tolerance(rel_tol, self.magnitude());
        let is_lost = |curve: &&Curve| curve.is_wall() && !curve.a.is_within(tol, curve.b);
        let wall = match self.edges() {
            Edges::Primitive(primitive, tag) => {
                let wall = primitive.as_wall(tol).map(|wall| Curve::wall(wall.a, wall.b, tag));
                wall.iter().find(is_lost).copied()
            }
            Edges::Outline(outline) | Edges::Part(Part { outline, .. }) => {
                outline.curves().iter().find(is_lost).copied()
            }
        };
        match wall {
            Some(wall) => Err(Error::TooThin { near: wall.midpoint().to_array() }),
            None => Ok(()),
        }
    }

    /// Calls `read` with the area and its materials. Fails if the solid has a wall, which an area cannot
    /// keep.
    pub(crate) fn with_area<R>(
        &self,
        rel_tol: f64,
        read: impl FnOnce(&Outline) -> R,
    ) -> Result<R, Error> {
        self.check_is_area(rel_tol)?;
        match self {
            Self::Tree(tree) => {
                tree.with_materials().as_checked().map(|cached| read(cached.with_materials()))
            }
            _ => self.with_outline(rel_tol, |outline| read(outline.with_materials())),
        }
    }

    /// Works out an edit of an area, with this as the brush.
    #[inline]
    pub(crate) fn plan_on(&self, area: &Outline, operation: Operation<'_>) -> Result<Edit, Error> {
        let rel_tol = area.rel_tol;
        let own = self.magnitude();
        let magnitude = area.magnitude_with(own, operation.as_boolean());
        let tol = tolerance(rel_tol, magnitude);
        let plan = |clip: ClipShape<'_>, material: Tag| area.plan_brush(operation, clip, material);
        let mut planned = match *self {
            _ if operation.is_cut() => {
                self.as_clip(rel_tol, tol, |clip| plan(clip, Tag::default()))?
            }
            Self::Primitive(primitive, tag) => {
                self.check_is_area(rel_tol)?;
                primitive.as_clip(tag, tol, |clip| plan(clip, tag))
            }
            _ => self.with_area(rel_tol, |brush| match brush.single_material() {
                Some(tag) => brush.as_clip(|clip| plan(clip, tag)),
                None => area.plan_layers(operation, &Layers::of(brush)),
            })?,
        };
        // The brush's corners were snapped at its own tolerance, which may be far coarser than the edit's.
        if magnitude < own
            && let Ok(edit) = &mut planned
        {
            edit.cover_added_curves(rel_tol);
        }
        planned
    }

    /// Lends out the area as a clip shape, for a boolean whose tolerance is `tol`.
    pub(crate) fn as_clip<R>(
        &self,
        rel_tol: f64,
        tol: f64,
        op: impl FnOnce(ClipShape<'_>) -> R,
    ) -> Result<R, Error> {
        match self {
            Self::Primitive(primitive, tag) => Ok(primitive.as_clip(*tag, tol, op)),
            _ => self.with_outline(rel_tol, |outline| outline.as_clip(op)),
        }
    }
}

fn area_spans(outline: &Outline, ray: &Ray64, spans: &mut SpanList) {
    let tol = ray.tol(outline.magnitude);
    let start = spans.len();
    let mut crossings = Crossings::new();
    let is_clean = outline
        .intersect_line(&ray.line, Margins::new(ray, tol).near, &mut crossings)
        .is_some_and(|starts_solid| {
            let end = |distance, normal, tag, inside| {
                Surface::new(distance, normal, tag, tol).inside(inside)
            };
            let endless = |distance: f64| end(distance, Xy::ZERO, Tag::default(), distance > 0.0);
            let ends = crossings.iter().map(|&(crossing, normal, tag)| {
                end(crossing.distance, normal, tag, !crossing.enters)
            });
            let mut ends = starts_solid.then(|| endless(f64::NEG_INFINITY)).into_iter().chain(ends);
            while let Some(min) = ends.next() {
                let span = Span64 {
                    min,
                    max: ends.next().unwrap_or(endless(f64::INFINITY)),
                    body: BodyId::SINGLE,
                };
                let Some(is_met) = span.is_met(ray) else { return false };
                if is_met {
                    spans.push(span);
                }
            }
            true
        });
    if !is_clean {
        spans.truncate(start);
        outline.spans_by_offset_rays(ray, spans);
    }
}
