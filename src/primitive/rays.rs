//! Rays at any primitive: the plain case at once, and ties by lanes.

use super::{Convex, Margins, Pierce, Primitive, each};
use crate::ray::{BodyId, Place, Probe, Stretch, Stretches, Surface, Tag};
use crate::trace::{Bundle, Lanes, Traced, Window};

impl Primitive {
    /// The first hit.
    #[inline(always)]
    pub fn cast(&self, tag: Tag, probe: &Probe) -> Option<Surface> {
        each!(self, it => cast(it, tag, probe))
    }

    #[inline(always)]
    pub fn stretches(&self, tag: Tag, probe: &Probe, stretches: &mut Stretches) {
        let (tol, is_wall) = (probe.tol(self.magnitude()), matches!(self, Self::Wall(_)));
        match self.pierce(&probe.line, Margins::new(probe, tol)) {
            Pierce::Miss => return,
            Pierce::Through(ends) => {
                let [min, max] =
                    ends.map(|(distance, normal)| Surface::new(distance, normal, tag, tol));
                let stretch =
                    Stretch { min, max: Surface { inside: !is_wall, ..max }, body: BodyId::SOLE };
                if let Some(is_met) = stretch.is_met(probe) {
                    return stretches.extend(is_met.then_some(stretch));
                }
            }
            Pierce::Tie => {}
        }
        Tagged(*self, tag).stretches_by_lanes(probe, stretches);
    }
}

/// The first hit. All but the plain cases are left to one call, which keeps this small enough to
/// be inlined.
#[inline(always)]
pub(crate) fn cast<C: Convex + Into<Primitive>>(
    convex: &C,
    tag: Tag,
    probe: &Probe,
) -> Option<Surface> {
    let tol = probe.tol(convex.magnitude());
    match convex.pierce(&probe.line, Margins::new(probe, tol)) {
        Pierce::Miss => return None,
        Pierce::Through([(distance, normal), _])
            if probe.is_plainly_ahead(distance, normal, tol) =>
        {
            return Some(Surface::new(distance, normal, tag, tol));
        }
        _ => {}
    }
    Tagged((*convex).into(), tag).cast(*probe)
}

#[derive(Clone, Copy)]
struct Tagged(Primitive, Tag);

impl Tagged {
    #[inline(never)]
    fn cast(self, probe: Probe) -> Option<Surface> {
        let (Self(primitive, tag), tol) = (self, probe.tol(self.0.magnitude()));
        let Pierce::Through([entry, exit]) =
            primitive.pierce(&probe.line, Margins::new(&probe, tol))
        else {
            return self.cast_by_lanes(&probe, f64::INFINITY);
        };
        let place = |(distance, normal)| {
            probe.place(distance, normal, matches!(primitive, Primitive::Wall(_)), tol)
        };
        let surface = |(distance, normal), inside| {
            Some(Surface::new(distance, normal, tag, tol).inside(inside))
        };
        match (place(entry), place(exit)) {
            (Place::Ahead, _) => surface(entry, false),
            (Place::Beyond, _) | (Place::Behind, Place::Behind) => None,
            (Place::Unsure, _) | (_, Place::Unsure) => self.cast_by_lanes(&probe, f64::INFINITY),
            _ if probe.stops_inside => Some(probe.stopped(tag, tol)),
            (_, Place::Ahead) if exit.0.is_finite() => surface(exit, true),
            _ => None,
        }
    }
}

impl Traced for Tagged {
    fn magnitude(&self) -> f64 {
        self.0.magnitude()
    }

    fn lanes(&self, probe: &Probe, _: Window, tol: f64, lanes: &mut Lanes) {
        let mut bundle = Bundle::new(probe, tol);
        self.0.curves(self.1, probe.grain * self.0.magnitude(), &mut |curve| bundle.push(*curve));
        bundle.close_piece(0, None, Window::ALL);
        bundle.lanes(probe, &|_, point| self.0.height(point) < 0.0, &|_, _| {}, lanes);
    }
}
