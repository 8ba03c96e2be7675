//! One convex shape against all bodies, for the length of one move: its slop, and what it overlaps.

use super::{CastHit, Clock, Hit64, World, overlap_at};
use crate::collide::slop::OVERLAP_DEPTH;
use crate::collide::{ConvexShape, Inset, capsule_meets};
use crate::csg::Solid;
use crate::edge::Curve;
use crate::math::float::{max, min};
use crate::math::tolerance::{MARGIN, REL_TOL_F64, noise, tolerance};
use crate::math::{Aabb, StableSort, Xy};
use crate::primitive::Convex;
use crate::ray::{BodyId, Tag};
use crate::scene::Placed;
use smallvec::SmallVec;

/// However huge a body is, its slop is no more than this share of the mover's inner radius.
pub(super) const MAX_SLOP_SHARE: f64 = 1.0 / 32.0;

/// A one-way body's surface blocks if the cosine between its normal and the body's one-way direction is over
/// this. A perpendicular surface must not block, however its corners were rounded.
pub(super) const MIN_FACING: f64 = 1e-3;

/// A walker's own one-way surfaces, and its rules for those and for one-way bodies.
pub(crate) trait OneWay {
    /// With no tag, whether all of a body on these layers is one-way.
    fn covers(&self, layers: u32, tag: Option<Tag>) -> bool;
    /// Whether a one-way surface that is met from outside stops a cast.
    fn stops(&self, body: &Placed<'_>, hit: &CastHit) -> bool;
}

#[derive(Clone)]
pub(crate) struct ShapeQuery<'a> {
    pub world: World<'a>,
    pub shape: &'a ConvexShape,
    /// The tolerance of the places where the shape has been, and of the surfaces that it has
    /// touched. It never shrinks, or the shape could find itself inside what it had only grazed.
    pub slop: f64,
    pub ignored: SmallVec<[BodyId; 4]>,
    pub one_way: Option<&'a dyn OneWay>,
    /// `None` if all bodies stand still.
    pub clock: Option<Clock<'a>>,
}

impl<'a> ShapeQuery<'a> {
    #[inline(always)]
    pub fn new(world: &World<'a>, shape: &'a ConvexShape, position: Xy) -> Self {
        let slop = tolerance(world.rel_tol, shape.magnitude(position));
        Self { world: *world, shape, slop, ignored: SmallVec::new(), one_way: None, clock: None }
    }

    /// The same shape against one body where it stands, with no filter.
    pub fn alone<'b>(&self, body: &'b Placed<'b>) -> ShapeQuery<'b>
    where
        'a: 'b,
    {
        ShapeQuery {
            slop: self.slop,
            ..ShapeQuery::new(&World::of_body(body), self.shape, Xy::ZERO)
        }
    }

    /// The slop against a body with the given largest coordinate. It always covers our own rounding.
    #[inline(always)]
    pub(super) fn slop_against(&self, magnitude: f64) -> f64 {
        let own = tolerance(self.world.rel_tol, magnitude);
        let shape = self.shape;
        let most = if shape.is_thin(self.slop) { own } else { MAX_SLOP_SHARE * shape.inner_radius };
        max(self.slop, max(min(own, most), REL_TOL_F64 * magnitude))
    }

    #[inline(always)]
    pub(super) fn inset(&self, body: &Placed<'_>, depth: f64) -> Inset<'a> {
        self.shape.inset(self.slop_against(body.magnitude()), depth)
    }

    /// Raises the slop to cover a new position, and the surface that the shape met there.
    pub fn arrive(&mut self, position: Xy, contact: Option<&Hit64>) {
        self.slop = max(self.slop, tolerance(self.world.rel_tol, self.shape.magnitude(position)));
        let coarse = contact.filter(|contact| contact.surface.tol > 2.0 * self.slop);
        let body = coarse.and_then(|contact| self.world.body_of(contact.body));
        self.slop = body.and_then(|body| self.coarser_slop(&body, position)).unwrap_or(self.slop);
    }

    /// The slop that a shape needs to slide from a body onto another that was meant to be flush with it, if
    /// that exceeds the current slop. A side's rounding error depends on its coordinates along its normal, so
    /// the top of a long floor is as exact as that of a short one.
    pub(super) fn coarser_slop(&self, body: &Placed<'_>, position: Xy) -> Option<f64> {
        let slop = self.slop_against(body.magnitude());
        if slop <= 2.0 * self.slop || !self.world.is_scene() {
            return None;
        }
        let Aabb { min: low, max: high } = body.bounds();
        let extent = low.abs().max(high.abs()).min(Xy::splat(body.magnitude()));
        let grown = self.shape.grown(2.0 * MARGIN * slop);
        let mut rounded = 0.0;
        body.curves_within(self.shape.bounds(position).grown(2.0 * MARGIN * slop), |curve| {
            let magnitude = extent.dot(curve.normal_at(position + self.shape.center).abs());
            if magnitude > rounded && grown.meets(position, curve) {
                rounded = magnitude;
            }
        });
        Some(min(0.5 * self.world.rel_tol * rounded, slop)).filter(|&lent| lent > self.slop)
    }

    /// Begins a move: takes in the slop of what the shape touches, and returns one surface of each
    /// body that it overlaps, in order.
    pub fn begin(&mut self, position: Xy) -> SmallVec<[Hit64; 2]> {
        let mut overlaps = SmallVec::<[Hit64; 2]>::new();
        let mut slop = self.slop;
        self.bodies(self.shape.bounds(position), |body| {
            slop = max(slop, self.coarser_slop(body, position).unwrap_or(0.0));
            if self.overlaps(body, position, OVERLAP_DEPTH) {
                overlaps.push(overlap_at(body, position + self.shape.center));
            }
        });
        if core::mem::replace(&mut self.slop, slop) < slop && !overlaps.is_empty() {
            return self.begin(position);
        }
        overlaps.stable_sort_by(|p, q| p.body.cmp(&q.body));
        overlaps.dedup_by_key(|contact| contact.body);
        overlaps
    }

    /// Visits the bodies that may touch a box.
    pub fn bodies(&self, bounds: Aabb, mut visit: impl FnMut(&Placed<'a>)) {
        self.any_body(bounds, &mut |body| {
            visit(body);
            false
        });
    }

    /// Whether any body that may touch a box passes a test.
    pub fn any_body(&self, bounds: Aabb, test: &mut dyn FnMut(&Placed<'a>) -> bool) -> bool {
        if self.clock.is_some() {
            return self.any_body_ahead(bounds, 0.0, test);
        }
        let bounds = self.world.with_margin(bounds.grown(MARGIN * self.slop));
        self.world.any_within(bounds, &mut |body| !self.ignored.contains(&body.id) && test(body))
    }

    /// Nothing overlaps a surface that is one-way.
    #[inline(always)]
    pub fn is_solid(&self, body: &Placed<'_>, tag: Tag) -> bool {
        body.one_way.is_none()
            && self.one_way.is_none_or(|one_way| !one_way.covers(body.layers, Some(tag)))
    }

    /// Whether a hit counts, by the filter and by the rules for one-way surfaces.
    pub(super) fn is_stopped(&self, body: &Placed<'_>, hit: &CastHit) -> bool {
        let Hit64 { surface, arrival, .. } = hit.contact;
        // The underside of a box has ends too, which could be met from within.
        let is_outside = |(curve, _): &(Curve, _)| {
            curve.is_wall() || curve.normal_at(arrival.position()).dot(surface.normal) > 0.0
        };
        let stops = || {
            !surface.inside
                && hit.edge.as_ref().is_none_or(is_outside)
                && body.one_way.is_none_or(|side| side.dot(surface.normal) > MIN_FACING)
                && self.one_way.is_none_or(|one_way| one_way.stops(body, hit))
        };
        (self.is_solid(body, surface.tag) || stops()) && self.world.admits(|| hit.contact)
    }

    /// Whether the filter accepts the shape's overlap with a body at a position.
    pub(super) fn admits(&self, body: &Placed<'_>, position: Xy) -> bool {
        self.world.admits(|| overlap_at(body, position + self.shape.center))
    }

    /// Whether the shape is more than `depth` slops into a body.
    #[inline]
    pub fn overlaps(&self, body: &Placed<'_>, position: Xy, depth: f64) -> bool {
        let is_inside = || self.is_buried(body, position);
        let meets = || self.met_curve(body, &self.inset(body, depth), position).is_some();
        // Cheaper test first: containment for a primitive, curves for any other body.
        let is_primitive = matches!(body.solid, Solid::Primitive(..));
        (is_primitive && is_inside() || meets() || !is_primitive && is_inside())
            && self.admits(body, position)
    }

    /// Whether the shape is no more than `depth` slops into any body.
    pub fn is_free(&self, position: Xy, depth: f64) -> bool {
        !self
            .any_body(self.shape.bounds(position), &mut |body| self.overlaps(body, position, depth))
    }

    /// The signed distance from the centre to a primitive. Any other body counts as the deepest.
    pub(super) fn height_over(&self, body: &Placed<'_>, position: Xy) -> f64 {
        match body.solid {
            Solid::Primitive(primitive, _) => primitive.height(position + self.shape.center),
            _ => f64::NEG_INFINITY,
        }
    }

    /// Whether the shape's centre is in a solid part of a body. On a seam it is in both tiles.
    pub(super) fn is_buried(&self, body: &Placed<'_>, position: Xy) -> bool {
        let center = position + self.shape.center;
        // A body that is not a primitive already has its one-way materials filtered out, so it needs no tag.
        let (holds, tag) = match body.solid {
            Solid::Primitive(primitive, tag) => {
                (primitive.height(center) <= 0.0 && primitive.as_wall(0.0).is_none(), Some(tag))
            }
            _ => (body.holds(center), None),
        };
        holds
            && body.one_way.is_none()
            && self.one_way.is_none_or(|one_way| !one_way.covers(body.layers, tag))
    }

    /// Whether a body blocks the straight path between two positions (guide, rule 11). A solid that contains the
    /// centre does not. Any other must keep half the inner radius away from the centre's path, so that the
    /// shape is not put through a grating, or half the centre's starting clearance if that is less.
    pub fn is_in_the_way(&self, body: &Placed<'_>, from: Xy, to: Xy) -> bool {
        self.curve_in_the_way(body, [from, to], None).is_some()
    }

    /// The curve that blocks the path and is nearest to its start.
    pub(super) fn first_in_the_way(&self, body: &Placed<'_>, from: Xy, to: Xy) -> Option<Curve> {
        self.curve_in_the_way(body, [from, to], Some(from + self.shape.center))
    }

    fn curve_in_the_way(
        &self,
        body: &Placed<'_>,
        [from, to]: [Xy; 2],
        nearest_to: Option<Xy>,
    ) -> Option<Curve> {
        let start = from + self.shape.center;
        let end = to + self.shape.center;
        let slop = self.slop_against(body.magnitude());
        let height = self.height_over(body, from);
        let core = 0.5 * max(self.shape.inner_radius, slop);
        if height.is_finite() && !(0.0..=(to - from).length() + core).contains(&height) {
            return None;
        }
        let path = Curve::line(start, end, Tag::default());
        let is_buried = self.is_buried(body, from);
        let blocks = |curve: &Curve| {
            // A centre that starts on a curve may leave to either side.
            let room = (curve.closest(start) - start).length();
            (curve.is_wall() || !is_buried)
                && room > noise(slop, self.world.rel_tol)
                && capsule_meets(&path, min(core, 0.5 * room), 0.0, curve)
        };
        let bounds = Aabb::between(start, end).grown(core);
        let found = match nearest_to {
            Some(point) => self.nearest_curve(body, bounds, point, &blocks),
            None => self.find_solid_curve(body, bounds, &blocks),
        };
        found.filter(|_| self.admits(body, from))
    }

    /// Whether any body blocks the straight path between two positions.
    pub fn is_any_in_the_way(&self, from: Xy, to: Xy) -> bool {
        let way = self.shape.bounds(from).union(self.shape.bounds(to));
        self.any_body(way, &mut |body| self.is_in_the_way(body, from, to))
    }

    /// Whether a solid curve of a body is between two points.
    pub(super) fn is_between(&self, body: &Placed<'_>, from: Xy, to: Xy) -> bool {
        let path = Curve::line(from, to, Tag::default());
        let crosses = |curve: &Curve| capsule_meets(&path, 0.0, 0.0, curve);
        from != to
            && self.find_solid_curve(body, Aabb::between(from, to), &crosses).is_some()
            && self.admits(body, to - self.shape.center)
    }

    /// A solid curve of a body that the shrunk shape meets.
    pub(super) fn met_curve(
        &self,
        body: &Placed<'_>,
        inset: &Inset<'_>,
        position: Xy,
    ) -> Option<Curve> {
        let margin = MARGIN * inset.slop;
        if self.height_over(body, position) > self.shape.outer_radius + margin {
            return None;
        }
        self.find_solid_curve(body, self.shape.bounds(position).grown(margin), &|curve| {
            inset.meets(position, curve)
        })
    }

    /// Of the solid curves that the shrunk shape meets, the nearest to its centre.
    pub(super) fn deepest_curve(
        &self,
        body: &Placed<'_>,
        inset: &Inset<'_>,
        position: Xy,
    ) -> Option<Curve> {
        let bounds = self.shape.bounds(position).grown(MARGIN * inset.slop);
        let center = position + self.shape.center;
        self.nearest_curve(body, bounds, center, &|curve| inset.meets(position, curve))
    }

    /// As [`Self::find_solid_curve`], but the nearest to a point, and so the same for any index.
    fn nearest_curve(
        &self,
        body: &Placed<'_>,
        bounds: Aabb,
        point: Xy,
        passes: &dyn Fn(&Curve) -> bool,
    ) -> Option<Curve> {
        let mut best = None::<(f64, Curve)>;
        body.curves_within(bounds, |curve| {
            let squared = (curve.closest(point) - point).length_squared();
            let is_better = best.as_ref().is_none_or(|(least, other)| {
                squared.total_cmp(least).then_with(|| curve.order(other)).is_lt()
            });
            if is_better && self.is_solid(body, curve.tag) && passes(curve) {
                best = Some((squared, *curve));
            }
        });
        best.map(|(_, curve)| curve)
    }

    /// Any solid curve of a body, near a box, that passes a test.
    fn find_solid_curve(
        &self,
        body: &Placed<'_>,
        bounds: Aabb,
        passes: &dyn Fn(&Curve) -> bool,
    ) -> Option<Curve> {
        body.find_curve(bounds, |curve| self.is_solid(body, curve.tag) && passes(curve))
    }
}
