//! An area with some of its materials left out, whose borders with the rest are then surfaces.

use crate::boundary::Outline;
use crate::boundary::rays::{Scan, first_hit};
use crate::edge::{Curve, LabeledCurve, Material};
use crate::index::SweptBox;
use crate::math::tolerance::MARGIN;
use crate::math::{Aabb, StableSort, Xy};
use crate::ray::{Ray64, Surface, Tag};
use crate::trace::{Intervals, NearbyCurves, OffsetSpans, Traced, Window};
use smallvec::SmallVec;

/// What a query makes of some materials.
#[derive(Clone, Debug, Default)]
pub struct TagFilter {
    /// These are open space.
    pub hidden: SmallVec<[Tag; 4]>,
    /// These are open space too, but keep their surfaces toward open space, for a walker to land on.
    pub one_way: SmallVec<[Tag; 4]>,
}

/// Where two materials meet, the firmer has a surface.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Firmness {
    Open,
    OneWay,
    Solid,
}

impl TagFilter {
    #[inline]
    fn firmness(&self, material: Material) -> Firmness {
        match material {
            Some(tag) if self.hidden.contains(&tag) => Firmness::Open,
            Some(tag) if self.one_way.contains(&tag) => Firmness::OneWay,
            Some(_) => Firmness::Solid,
            None => Firmness::Open,
        }
    }

    /// The surface that a curve is, if any.
    #[inline]
    fn surface(&self, labeled: &LabeledCurve) -> Option<Curve> {
        let LabeledCurve { curve, left, right } = *labeled;
        let [ours, theirs] = labeled.sides().map(|side| self.firmness(side));
        if ours == theirs {
            return None;
        }
        if ours < theirs {
            return right.map(|tag| Curve { tag, ..curve.reversed() });
        }
        // A walker tells a one-way surface by its tag, so a scorch mark must not change that.
        let is_plain = ours == Firmness::Solid && !self.one_way.contains(&curve.tag);
        Some(if is_plain { curve } else { Curve { tag: left, ..curve } })
    }
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    /// The outline's materials must be known.
    pub outline: &'a Outline,
    pub filter: &'a TagFilter,
}

impl Part<'_> {
    /// Searches the edges and then the borders. `search` gets each store, and a map from an index in it to
    /// the surface there, if any.
    #[inline(always)]
    fn each_store(&self, mut search: impl FnMut(&Outline, &dyn Fn(u32) -> Option<Curve>)) {
        search(self.outline, &|at| self.filter.surface(&self.outline.edge(at)));
        if let Some(borders) = self.outline.borders() {
            search(borders, &|at| self.filter.surface(&borders.border(at)));
        }
    }

    /// See [`Outline::along`].
    pub fn along(&self, swept: &SweptBox, mut limit: f64, visit: &mut dyn FnMut(&Curve) -> f64) {
        self.each_store(|store, surface| {
            if limit >= 0.0 {
                store.along_dyn(swept, limit, &mut |at, _| {
                    limit = surface(at).map_or(limit, |curve| visit(&curve));
                    limit
                });
            }
        });
    }

    /// See [`Outline::any_within`].
    pub fn any_within(&self, bounds: Aabb, test: &mut dyn FnMut(&Curve) -> bool) -> bool {
        let mut is_found = false;
        self.each_store(|store, surface| {
            is_found = is_found
                || store
                    .any_within(bounds, &mut |at, _| surface(at).is_some_and(|curve| test(&curve)));
        });
        is_found
    }

    /// See [`Outline::near`].
    pub fn near(&self, point: Xy, mut limit: f64, visit: &mut dyn FnMut(&Curve) -> f64) {
        self.each_store(|store, surface| {
            store.near(point, limit, |at, _| {
                limit = surface(at).map_or(limit, |curve| visit(&curve));
                limit
            });
        });
    }

    pub fn holds(&self, point: Xy) -> bool {
        self.filter.firmness(self.outline.material_at(point)) == Firmness::Solid
    }

    /// Whether a point is in the solid, or within `tol` of it.
    pub fn contains(&self, point: Xy, tol: f64) -> bool {
        let around = Aabb::between(point, point).grown(tol);
        self.any_within(around, &mut |curve| curve.is_within(tol, point)) || self.holds(point)
    }

    pub fn cast(&self, ray: &Ray64) -> Option<Surface> {
        let tol = ray.tol(self.outline.magnitude);
        let mut scan = Scan::new(ray, tol);
        self.along(&SweptBox::around(ray.line, MARGIN * tol), ray.length, &mut |curve| {
            scan.meet(curve)
        });
        first_hit(self, scan.decision(), ray, tol, |point| self.holds(point))
    }

    /// The filtered solid as an outline of its own. This visits every curve.
    pub fn to_outline(self) -> Outline {
        let Outline { rel_tol, magnitude, .. } = *self.outline;
        let curves =
            self.outline.labeled().into_iter().filter_map(|labeled| self.filter.surface(&labeled));
        let at_infinity = self.filter.firmness(self.outline.far()) == Firmness::Solid;
        Outline::new(curves.collect(), at_infinity, rel_tol, magnitude)
    }
}

impl Traced for Part<'_> {
    fn magnitude(&self) -> f64 {
        self.outline.magnitude
    }

    fn trace(&self, ray: &Ray64, window: Window, tol: f64, traced: &mut OffsetSpans) {
        let mut nearby = NearbyCurves::new(ray, tol);
        let mut walls = SmallVec::<[Curve; 4]>::new();
        let (swept, length) = self.outline.band(&ray.line, window, MARGIN * tol);
        self.along(&swept, length, &mut |curve| {
            if !curve.is_wall() {
                nearby.push(*curve);
            } else if !walls.contains(curve) {
                walls.push(*curve);
            }
            length
        });
        nearby.close_piece(0, None, window);
        // A wall is a piece to itself. None is buried, so the intervals need only be put in order.
        for (&wall, piece) in walls.iter().zip(1..) {
            nearby.push(wall);
            nearby.close_piece(piece, None, Window::ALL);
        }
        let unite = |_: &_, intervals: &mut Intervals| {
            intervals.stable_sort_by(|p, q| p.min.key.total_cmp(&q.min.key));
        };
        nearby.trace(ray, &|piece, point| piece == 0 && self.holds(point), &unite, traced);
    }
}
