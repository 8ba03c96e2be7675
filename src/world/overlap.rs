//! Whether two solids overlap by more than a touch.

use super::World;
use super::points::overlap_at;
use super::shape_query::MAX_SLOP_SHARE;
use crate::csg::Solid;
use crate::edge::Curve;
use crate::index::Proxy;
use crate::math::float::{clamp, max, min};
use crate::math::tolerance::{ANGLE_NOISE, MARGIN, REL_TOL_F64, ROUNDING, parallel};
use crate::math::{Aabb, StableSort, Xy};
use crate::primitive::{Convex, Primitive};
use crate::ray::BodyId;
use crate::scene::Placed;
use smallvec::SmallVec;

impl World<'_> {
    /// Visits the bodies that a solid overlaps, some perhaps twice.
    pub fn bodies_overlapping(&self, solid: Solid<'_>, visit: &mut dyn FnMut(BodyId)) {
        self.any_overlapping(solid, &mut |id| {
            visit(id);
            false
        });
    }

    /// Whether any body that a solid overlaps passes a test.
    pub fn any_overlapping(&self, solid: Solid<'_>, test: &mut dyn FnMut(BodyId) -> bool) -> bool {
        let shape = Placed::single(solid, self.rel_tol);
        let Some(proxy) = shape.proxy().filter(|_| solid.has_boundary()) else { return false };
        self.any_meeting(&proxy, &mut |body| {
            overlap(body, &shape, tolerance_between(body, &shape))
                && self.admits(|| overlap_at(body, proxy.center))
                && test(body.id)
        })
    }
}

/// The larger of the tolerances of two solids, but small beside the thinner of them (guide, rule 14).
pub(super) fn tolerance_between(first: &Placed<'_>, second: &Placed<'_>) -> f64 {
    let [ours, theirs] = [first, second].map(|body| body.tol(0.0));
    let (fine, least, most) =
        if ours < theirs { (first, ours, theirs) } else { (second, theirs, ours) };
    if most <= 2.0 * least {
        return most;
    }
    let thickness =
        fine.proxy().map_or(0.0, |proxy| min(proxy.half.x, proxy.half.y) + proxy.radius);
    let cap = if thickness < MARGIN * least { most } else { MAX_SLOP_SHARE * thickness };
    clamp(cap, max(2.0 * least, most * (REL_TOL_F64 / first.rel_tol)), most)
}

/// The signed distance between two primitives, unless both are half-planes.
pub(super) fn distance_of_primitives(first: &Placed<'_>, second: &Placed<'_>) -> Option<f64> {
    let (Solid::Primitive(ours, _), Solid::Primitive(theirs, _)) = (first.solid, second.solid)
    else {
        return None;
    };
    match (ours, theirs) {
        (Primitive::Plane(_), Primitive::Plane(_)) => None,
        (plane @ Primitive::Plane(_), other) | (other, plane @ Primitive::Plane(_)) => {
            let heights = other.proxy().corners().map(|corner| plane.height(corner));
            Some(heights.into_iter().fold(f64::INFINITY, min) - other.proxy().radius)
        }
        _ => Some(ours.proxy().distance(&theirs.proxy())),
    }
}

/// Whether the boundary of one solid goes more than `depth` into the other, or they share a side and
/// lie on the same side of it, or their walls cross.
pub(super) fn overlap(first: &Placed<'_>, second: &Placed<'_>, depth: f64) -> bool {
    match distance_of_primitives(first, second) {
        Some(distance) if distance > -ROUNDING * depth => false,
        Some(distance) if distance < -MARGIN * depth => true,
        _ => {
            let is_everything =
                |body: &Placed<'_>| body.some_curve().is_none() && body.holds(Xy::ZERO);
            enters(first, second, depth)
                || enters(second, first, depth)
                || !first.bounds().is_finite() && is_everything(first) && is_everything(second)
        }
    }
}

/// Cuts each curve of a solid where it meets another solid, and tests each piece.
fn enters(solid: &Placed<'_>, other: &Placed<'_>, depth: f64) -> bool {
    let Some(proxy) = other.proxy() else { return false };
    let is_on_boundary = |point: Xy| {
        let around = Aabb::between(point, point).grown(depth);
        other.any_curve_within(around, &mut |curve| curve.is_within(depth, point))
    };
    let is_deep = |point: Xy| !is_on_boundary(point) && other.holds(point);
    let piece_enters = |piece: &Curve| {
        let middle = piece.inner_point(depth / solid.rel_tol);
        if !is_on_boundary(middle) {
            return other.holds(middle);
        }
        // The piece runs along the other solid's boundary, or is a clipped corner.
        let behind = middle - piece.normal_at(middle) * (2.0 * depth);
        !piece.a.is_far() && is_deep(piece.a)
            || !piece.is_wall()
                && piece.length() > MARGIN * depth
                && other.holds(behind)
                && solid.holds(behind)
    };
    solid.any_curve_meeting(&proxy.grown(depth), &mut |curve| {
        let mut cuts = SmallVec::<[(f64, Xy); 64]>::new();
        let [start, end] = curve.progress_range();
        let near = Proxy::of_curve(curve).grown(2.0 * depth);
        let crosses_wall = other.any_curve_meeting(&near, &mut |edge| {
            let sine = if curve.is_endless() && edge.is_endless() {
                parallel(solid.rel_tol)
            } else {
                ANGLE_NOISE
            };
            let crossings = curve
                .meet(edge, depth, sine)
                .points()
                .filter(|&point| edge.is_within(depth, point));
            for point in crossings.chain([edge.a, edge.b]).filter(|point| !point.is_far()) {
                if curve.spans(point) && curve.height(point).abs() <= depth {
                    cuts.push((curve.progress(point), curve.foot(point)));
                }
            }
            walls_cross(curve, edge, depth)
        });
        cuts.retain(|cut| start < cut.0 && cut.0 < end);
        cuts.stable_sort_by(|p, q| p.0.total_cmp(&q.0).then(p.1.order(q.1)));
        cuts.dedup_by_key(|cut| cut.0);
        let mut last = (start, curve.a);
        crosses_wall
            || cuts.into_iter().chain([(end, curve.b)]).any(|cut| {
                let (from, a) = core::mem::replace(&mut last, cut);
                piece_enters(&curve.part(a, cut.1, cut.0 - from))
            })
    })
}

/// Whether two curves are walls, and each has an end more than `depth` to either side of the other.
fn walls_cross(first: &Curve, second: &Curve, depth: f64) -> bool {
    let straddles = |wall: &Curve, other: &Curve| {
        let [a, b] = [wall.a, wall.b].map(|end| other.height(end));
        wall.is_wall() && min(a, b) < -depth && max(a, b) > depth
    };
    straddles(first, second) && straddles(second, first)
}
