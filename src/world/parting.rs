//! How to separate two overlapping solids, with a local depth as the fallback where that would search the
//! level.

use super::nearest_free::{GaveUp, Goal, MAX_CURVES, MAX_PLACES};
use super::overlap::overlap;
use super::rigid_cast::RigidCast;
use super::{Contact64, World};
use crate::collide::ConvexShape;
use crate::index::Proxy;
use crate::math::float::min;
use crate::math::tolerance::ANGLE_NOISE;
use crate::math::{Motion, RelativeMotion, StableSort, Xy};
use crate::scene::Placed;
use alloc::vec::Vec;

/// How many of the normals where two concave solids cross are tried as ways to part them.
const MAX_WAYS: usize = 16;

/// A move of `small` that parts two solids, if any does. If either is convex, it is the shortest.
pub(super) fn way_out(
    large: &Placed<'_>,
    small: &Placed<'_>,
    tol: f64,
) -> Result<Option<Xy>, GaveUp> {
    let curves = large.solid.curve_count() + small.solid.curve_count();
    let max_places = if curves <= MAX_CURVES { usize::MAX } else { MAX_PLACES };
    let out_of = |body: &Placed<'_>, shape: &ConvexShape| {
        let goal = Goal { max_places, ..Goal::free_within(f64::INFINITY) };
        World::of_body(&body.all_solid()).way_out(shape, Xy::ZERO, goal)
    };
    match (large.convex(), small.convex()) {
        (Some(ours), Some(theirs)) => {
            let (distance, normal) = ours.separation(&theirs, Xy::ZERO, Xy::X);
            Ok(Some(normal * -min(distance, 0.0)))
        }
        (_, Some(shape)) => out_of(large, &shape),
        (Some(shape), _) => Ok(out_of(small, &shape)?.map(|way| -way)),
        _ if curves <= MAX_CURVES => Ok(concave_way_out(large, small, tol)),
        _ => Err(GaveUp),
    }
}

/// The contact at the point of either boundary that is deepest in the other solid. Each curve is tried at its
/// start, at its middle, and where it is nearest to the other's centre.
pub(super) fn local_contact(first: &Placed<'_>, second: &Placed<'_>) -> Option<Contact64> {
    let deepest_in = |holder: &Placed<'_>, solid: &Placed<'_>| {
        let proxy = holder.proxy()?;
        let mut deepest = None::<Contact64>;
        solid.curves_meeting(&proxy, |curve| {
            for point in [curve.a, curve.midpoint(), curve.closest(proxy.center)] {
                let nearest = if point.is_far() { None } else { holder.nearest(point, 0.0) };
                let Some((position, surface)) = nearest else { continue };
                let rank = |contact: &Contact64| {
                    (contact.distance, contact.points[1].to_array(), contact.tags)
                };
                let contact = Contact64 {
                    distance: surface.distance,
                    normal: surface.normal,
                    points: [position, point],
                    tags: [surface.tag, curve.tag],
                    manifold: None,
                    is_local: true,
                };
                if deepest.is_none_or(|deepest| rank(&contact) < rank(&deepest)) {
                    deepest = Some(contact);
                }
            }
        });
        deepest
    };
    let contacts = [deepest_in(first, second), deepest_in(second, first).map(Contact64::flipped)];
    contacts.into_iter().flatten().min_by(|p, q| p.distance.total_cmp(&q.distance))
}

/// The shortest of several separating translations: along the axes, and along the normals where curves cross.
fn concave_way_out(large: &Placed<'_>, small: &Placed<'_>, tol: f64) -> Option<Xy> {
    let curves = small.all_curves();
    let mut ways = Vec::new();
    for theirs in &curves {
        large.curves_meeting(&Proxy::of_curve(theirs).grown(tol), |ours| {
            let points = ours.meet(theirs, tol, ANGLE_NOISE).points();
            for point in
                points.filter(|&point| ours.is_within(tol, point) && theirs.is_within(tol, point))
            {
                let apart = (theirs.center() - ours.center())
                    .unit()
                    .filter(|_| ours.is_arc() && theirs.is_arc());
                for (curve, way) in
                    [(ours, ours.normal_at(point)), (theirs, -theirs.normal_at(point))]
                {
                    ways.push(way);
                    if curve.is_wall() {
                        ways.push(-way);
                    }
                }
                ways.extend(apart);
            }
        });
    }
    ways.stable_sort_by(|p, q| p.order(*q));
    ways.dedup();
    let nearest =
        large.nearest(small.proxy()?.center, f64::INFINITY).map(|(_, surface)| surface.normal);
    let axes = [Xy::X, Xy::X.left(), -Xy::X, Xy::X.right()];
    let ways = ways.iter().copied().step_by(ways.len() / MAX_WAYS + 1).chain(nearest).chain(axes);
    let mut shortest = 4.0 * (large.magnitude() + small.magnitude());
    let mut best = None;
    for way in ways {
        let cast = RigidCast {
            curves: &curves,
            body: large,
            motion: RelativeMotion::of(Motion::straight(way)),
            tol,
            is_on_our_side: &|_, _| true,
        };
        if let Some(length) = cast.first_clear(shortest, &|large| overlap(large, small, tol)) {
            shortest = length;
            best = Some(way * length);
        }
    }
    best
}
