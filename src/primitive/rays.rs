//! Rays at any primitive: the plain case at once, and ties by offset rays.

use super::{Convex, LineHit, Margins, Primitive, each};
use crate::ray::{BodyId, Place, Ray64, Span64, SpanList, Surface, Tag};
use crate::trace::{Direct, NearbyCurves, OffsetSpans, Traced, Window};

impl Primitive {
    /// The first hit.
    #[inline(always)]
    pub fn cast(&self, tag: Tag, ray: &Ray64) -> Option<Surface> {
        each!(self, kind => cast(kind, tag, ray))
    }

    #[inline(always)]
    pub fn spans(&self, tag: Tag, ray: &Ray64, spans: &mut SpanList) {
        let tol = ray.tol(self.magnitude());
        let is_wall = matches!(self, Self::Wall(_));
        match self.intersect_line(&ray.line, Margins::new(ray, tol)) {
            LineHit::Miss => return,
            LineHit::Through(ends) => {
                let [min, max] =
                    ends.map(|(distance, normal)| Surface::new(distance, normal, tag, tol));
                let span =
                    Span64 { min, max: Surface { inside: !is_wall, ..max }, body: BodyId::SINGLE };
                if let Some(is_met) = span.is_met(ray) {
                    if is_met {
                        spans.push(span);
                    }
                    return;
                }
            }
            LineHit::Tie => {}
        }
        Tagged(*self, tag).spans_by_offset_rays(ray, spans);
    }
}

/// The first hit. All but the plain cases are left to one call, which keeps this small enough to
/// be inlined.
#[inline(always)]
pub(crate) fn cast<C: Convex + Into<Primitive>>(
    convex: &C,
    tag: Tag,
    ray: &Ray64,
) -> Option<Surface> {
    match cast_plain(convex, tag, ray) {
        Direct::Miss => None,
        Direct::Hit(surface) => Some(surface),
        Direct::Tie(_) => Tagged((*convex).into(), tag).cast(*ray),
    }
}

/// A miss, or an entry that is clear of every corner and of both ends of the ray. Else it is a tie.
#[inline(always)]
pub(crate) fn cast_plain(convex: &impl Convex, tag: Tag, ray: &Ray64) -> Direct {
    let tol = ray.tol(convex.magnitude());
    match convex.intersect_line(&ray.line, Margins::new(ray, tol)) {
        LineHit::Miss => Direct::Miss,
        LineHit::Through([(distance, normal), _])
            if ray.is_plainly_ahead(distance, normal, tol) =>
        {
            Direct::Hit(Surface::new(distance, normal, tag, tol))
        }
        _ => Direct::Tie(0.0),
    }
}

#[derive(Clone, Copy)]
struct Tagged(Primitive, Tag);

impl Tagged {
    #[inline(never)]
    fn cast(self, ray: Ray64) -> Option<Surface> {
        let Self(primitive, tag) = self;
        let tol = ray.tol(self.0.magnitude());
        let LineHit::Through([entry, exit]) =
            primitive.intersect_line(&ray.line, Margins::new(&ray, tol))
        else {
            return self.cast_by_offset_rays(&ray, f64::INFINITY);
        };
        let place = |(distance, normal)| {
            ray.place(distance, normal, matches!(primitive, Primitive::Wall(_)), tol)
        };
        let surface = |(distance, normal), inside| {
            Some(Surface::new(distance, normal, tag, tol).inside(inside))
        };
        match (place(entry), place(exit)) {
            (Place::Ahead, _) => surface(entry, false),
            (Place::Beyond, _) | (Place::Behind, Place::Behind) => None,
            (Place::Unsure, _) | (_, Place::Unsure) => {
                self.cast_by_offset_rays(&ray, f64::INFINITY)
            }
            _ if ray.stops_inside => Some(ray.stopped(tag, tol)),
            (_, Place::Ahead) if exit.0.is_finite() => surface(exit, true),
            _ => None,
        }
    }
}

impl Traced for Tagged {
    fn magnitude(&self) -> f64 {
        self.0.magnitude()
    }

    fn trace(&self, ray: &Ray64, _: Window, tol: f64, traced: &mut OffsetSpans) {
        let mut nearby = NearbyCurves::new(ray, tol);
        self.0.curves(self.1, ray.rel_tol * self.0.magnitude(), &mut |curve| nearby.push(*curve));
        nearby.close_piece(0, None, Window::ALL);
        nearby.trace(ray, &|_, point| self.0.height(point) < 0.0, &|_, _| {}, traced);
    }
}
