//! The contact between two solids: how far apart they are, or how to part them, and where.

use super::nearest_free::GaveUp;
use super::overlap::{distance_of_primitives, overlap, tolerance_between};
use super::parting::{local_contact, way_out};
use super::{Hit64, World, overlap_at};
use crate::csg::Solid;
use crate::edge::Curve;
use crate::index::Proxy;
use crate::math::float::{max, min};
use crate::math::tolerance::MARGIN;
use crate::math::{Motion, Xy};
use crate::primitive::Convex;
use crate::ray::{BodyId, Surface, Tag};
use crate::scene::Placed;

#[derive(Clone, Copy, Debug)]
pub struct Contact64 {
    pub distance: f64,
    /// From the first solid toward the second.
    pub normal: Xy,
    /// The point of each, and its tag.
    pub points: [Xy; 2],
    pub tags: [Tag; 2],
    /// Where two flat sides meet, the ends of the contact segment on the first solid.
    pub manifold: Option<[Xy; 2]>,
    /// Whether this is only the deepest point, and not a way to part the two.
    pub is_local: bool,
}

impl Contact64 {
    pub(super) fn flipped(self) -> Self {
        let [p, q] = self.points;
        let [ours, theirs] = self.tags;
        let manifold = self.manifold.map(|[a, b]| [b, a].map(|end| end + (q - p)));
        Self { normal: -self.normal, points: [q, p], tags: [theirs, ours], manifold, ..self }
    }
}

impl World<'_> {
    /// The contact with the body whose signed distance to a solid is least, if that is within a margin.
    pub fn contact(&self, solid: Solid<'_>, margin: f64) -> Option<(Contact64, BodyId)> {
        let other = Placed::single(solid, self.rel_tol);
        let proxy = other.proxy()?;
        let can_answer = margin >= 0.0 && solid.has_boundary();
        if !can_answer {
            return None;
        }
        let mut best = None::<(Contact64, BodyId)>;
        // The nearest body to any one point bounds the search, unless a filter refuses it later.
        let hint = other.some_curve().filter(|_| self.is_scene() && self.filter.is_none());
        let bound = hint.and_then(|curve| self.nearest(curve.closest(proxy.center)));
        let reach = bound.map_or(margin, |bound| min(margin, max(bound.surface.distance, 0.0)));
        self.meeting(&proxy.grown(reach + MARGIN * other.tol(reach)), |body| {
            if let Some(found) = contact(body, &other, margin)
                && best.is_none_or(|(best, id)| (found.distance, body.id) < (best.distance, id))
                && self.admits(|| {
                    let surface = Surface::new(0.0, found.normal, found.tags[0], body.tol(0.0));
                    Hit64::at(found.points[0], -found.normal, surface.inside(true), body)
                })
            {
                best = Some((found, body.id));
            }
        });
        best
    }

    /// Whether any body touches or overlaps a solid.
    pub fn touches(&self, solid: Solid<'_>) -> bool {
        let other = Placed::single(solid, self.rel_tol);
        let Some(proxy) = other.proxy().filter(|_| solid.has_boundary()) else { return false };
        self.any_meeting(&proxy.grown(MARGIN * other.tol(0.0)), &mut |body| {
            let tol = tolerance_between(body, &other);
            is_nearer(body, &other, tol, tol) && self.admits(|| overlap_at(body, proxy.center))
        })
    }
}

/// The contact between two solids, if they touch or are within a margin. The result is symmetric, because the
/// solids are first put in a canonical order, larger first.
pub(crate) fn contact(first: &Placed<'_>, second: &Placed<'_>, margin: f64) -> Option<Contact64> {
    let rank = |proxy: Proxy| {
        (-proxy.bounding_radius(), proxy.center.to_array(), proxy.axis.to_array(), proxy.radius)
    };
    let ours = rank(first.proxy()?);
    let theirs = rank(second.proxy()?);
    let ends = |body: &Placed<'_>| {
        body.all_curves().into_iter().map(|curve| [curve.a, curve.b].map(Xy::to_array))
    };
    if theirs < ours || theirs == ours && ends(second).lt(ends(first)) {
        ordered_contact(second, first, margin).map(Contact64::flipped)
    } else {
        ordered_contact(first, second, margin)
    }
}

fn ordered_contact(large: &Placed<'_>, small: &Placed<'_>, margin: f64) -> Option<Contact64> {
    let tol = tolerance_between(large, small);
    let of_disc = disc_contact(large, small, tol)
        .or_else(|| Some(disc_contact(small, large, tol)?.flipped()));
    if of_disc.is_some() {
        return of_disc.filter(|contact| contact.distance <= margin + tol);
    }
    if !overlap(large, small, tol) {
        return nearest_contact(large, small, margin + tol, tol);
    }
    let offset = match way_out(large, small, tol) {
        Ok(Some(offset)) => offset,
        Ok(None) => {
            return Some(Contact64 {
                distance: f64::NEG_INFINITY,
                normal: Xy::X,
                points: [small.proxy()?.center; 2],
                tags: Default::default(),
                manifold: None,
                is_local: false,
            });
        }
        Err(GaveUp) => {
            // Boundaries may cross although no sampled point is inside the other solid.
            let crossing = || nearest_contact(large, small, f64::INFINITY, tol);
            return local_contact(large, small)
                .or_else(crossing)
                .map(|contact| Contact64 { is_local: true, ..contact });
        }
    };
    // Once separated the solids touch, which gives the contact points.
    let parted = small.moved(&Motion::straight(offset).transform(1.0));
    let touch = nearest_contact(large, &parted, f64::INFINITY, tol)?;
    let Some(normal) = offset.unit() else { return Some(touch) };
    let points = [touch.points[0], touch.points[0] - offset];
    let is_along = touch.normal.dot(normal) > 0.999;
    Some(Contact64 {
        distance: -offset.length(),
        normal,
        points,
        manifold: touch.manifold.filter(|_| is_along),
        ..touch
    })
}

/// The fast path: a rounded box, and a disc whose centre is outside the box at its core.
fn disc_contact(body: &Placed<'_>, disc: &Placed<'_>, tol: f64) -> Option<Contact64> {
    let (Solid::Primitive(ours, our_tag), Solid::Primitive(theirs, their_tag)) =
        (body.solid, disc.solid)
    else {
        return None;
    };
    let body = ours.proxy();
    let disc = theirs.proxy();
    if disc.half != Xy::ZERO || body.is_endless() || disc.is_endless() {
        return None;
    }
    let (point, normal, height) = body.nearest(disc.center, tol)?;
    let points = [point, disc.center - normal * disc.radius];
    let tags = [our_tag, their_tag];
    Some(Contact64 {
        distance: height - disc.radius,
        normal,
        points,
        tags,
        manifold: None,
        is_local: false,
    })
}

/// Whether two solids overlap, or are nearer than a distance.
pub(super) fn is_nearer(first: &Placed<'_>, second: &Placed<'_>, distance: f64, tol: f64) -> bool {
    distance_of_primitives(first, second).map_or_else(
        || {
            least_gap(first, second, distance).is_some_and(|gap| gap < distance)
                || overlap(first, second, tol)
        },
        |gap| gap < distance,
    )
}

/// Visits the curves of two solids, and their nearest points, where those are within a limit.
/// `visit` returns the limit from then on.
fn each_gap(
    [first, second]: [&Placed<'_>; 2],
    mut limit: f64,
    visit: &mut dyn FnMut([&Curve; 2], [Xy; 2]) -> f64,
) {
    let Some(proxy) = first.proxy() else { return };
    second.curves_meeting(&proxy.grown(limit), |theirs| {
        first.curves_meeting(&Proxy::of_curve(theirs).grown(limit), |ours| {
            let points @ [p, q] = ours.nearest_pair(theirs);
            if (q - p).length() <= limit {
                limit = visit([ours, theirs], points);
            }
        });
    });
}

/// The distance between two boundaries that do not cross, if it is within a limit.
fn least_gap(first: &Placed<'_>, second: &Placed<'_>, limit: f64) -> Option<f64> {
    let proxy = second.proxy()?;
    let mut least = None::<f64>;
    // Tighten a large limit first, using the distance from one point of `second`.
    let limit = if limit > proxy.bounding_radius() || limit == f64::INFINITY {
        let point = second.some_curve()?.closest(proxy.center);
        let (_, surface) =
            first.nearest(point, limit + proxy.half.length() * 2.0 + proxy.radius * 2.0)?;
        min(limit, surface.distance.abs() + MARGIN * surface.tol)
    } else {
        limit
    };
    each_gap([first, second], limit, &mut |_, [p, q]| *least.insert((q - p).length()));
    least
}

/// The contact between two solids that do not overlap. Of places that are equally near, a flat stretch
/// comes first, then a face, and then the two curves that most squarely face each other.
fn nearest_contact(
    first: &Placed<'_>,
    second: &Placed<'_>,
    limit: f64,
    tol: f64,
) -> Option<Contact64> {
    let limit = least_gap(first, second, limit)? + tol;
    let mut best = None::<((u8, f64, [f64; 2], [f64; 2]), [Tag; 2], Contact64)>;
    each_gap([first, second], limit, &mut |curves, points| {
        let (rank, mut contact) = contact_of_curves(curves, points, limit, tol);
        let rank = (rank.0, rank.1, contact.normal.to_array(), points[0].to_array());
        if best.is_none_or(|best| (rank, contact.tags) < (best.0, best.1)) {
            contact.distance = (contact.points[1] - contact.points[0]).dot(contact.normal);
            best = Some((rank, contact.tags, contact));
        }
        limit
    });
    let mut contact = best?.2;
    let Some([mut start, mut end]) = contact.manifold else { return Some(contact) };
    // Other sides in the same line lengthen the manifold: the next tile, or a table's other leg.
    let along = contact.normal.left();
    let offset = contact.normal.dot(start);
    each_gap([first, second], limit, &mut |curves, points| {
        let flat = contact_of_curves(curves, points, limit, tol).1;
        let is_level = |end: &Xy| (contact.normal.dot(*end) - offset).abs() <= 2.0 * tol;
        if let Some([a, b]) = flat
            .manifold
            .filter(|ends| ends.iter().all(is_level) && flat.normal.dot(contact.normal) > 0.0)
        {
            let is_before =
                |p: Xy, q: Xy| along.dot(p).total_cmp(&along.dot(q)).then(p.order(q)).is_lt();
            if is_before(a, start) {
                start = a;
            }
            if is_before(end, b) {
                end = b;
            }
        }
        limit
    });
    contact.manifold = Some([start, end]);
    Some(contact)
}

/// The contact of two curves that are within `limit`, and its rank.
fn contact_of_curves(
    [ours, theirs]: [&Curve; 2],
    [p, q]: [Xy; 2],
    limit: f64,
    tol: f64,
) -> ((u8, f64), Contact64) {
    // A two-sided wall's normal faces the other curve. If the two coincide, it opposes the other's normal.
    let normal_of = |curve: &Curve, point: Xy, other: &Curve, facing: Xy| {
        let heights = [facing, other.midpoint()].map(|point| curve.height(point));
        let side = heights
            .into_iter()
            .find(|height| height.abs() > tol)
            .unwrap_or_else(|| -curve.normal().dot(other.normal_at(facing)));
        curve.normal_at(point) * if curve.is_wall() && side < 0.0 { -1.0 } else { 1.0 }
    };
    let out = normal_of(ours, p, theirs, q);
    let back = normal_of(theirs, q, ours, p);
    let gap = (q - p).length();
    let contact = |normal: Xy| Contact64 {
        distance: gap,
        normal,
        points: [p, q],
        tags: [ours.tag, theirs.tag],
        manifold: None,
        is_local: false,
    };
    let ends @ [a, b] = [theirs.a, theirs.b].map(|end| ours.closest(end));
    // The gap must lie along our normal, and their side must be near all along it. From afar, the near end of a short
    // side that is tilted is as near to all that is under that side.
    let cosine = out.dot(back).abs();
    let is_over = |end: Xy| {
        let between = theirs.closest(end) - end;
        between.is_within(limit, Xy::ZERO)
            && between.length() - between.dot(out).abs() <= 0.5 * tol
            && theirs.height(end).abs() <= (limit + MARGIN * tol) * cosine
    };
    // Near a sharp tip, the far side of a solid is as near as the near side.
    let do_we_face = (q - p).dot(out) >= -MARGIN * tol;
    let do_they_face = (p - q).dot(back) >= -MARGIN * tol;
    let is_flat = do_we_face
        && do_they_face
        && !ours.is_arc()
        && !theirs.is_arc()
        && !a.is_within(2.0 * tol, b)
        && ends.iter().all(|&end| !end.is_far() && is_over(end));
    if is_flat {
        let middle = (a + b) * 0.5;
        let manifold = Some(if out.cross(b - a) > 0.0 { [a, b] } else { [b, a] });
        (
            (0, -(b - a).length()),
            Contact64 { points: [middle, theirs.closest(middle)], manifold, ..contact(out) },
        )
    } else if do_we_face && ours.is_clear_of_ends(p, tol) {
        ((1, gap), contact(out))
    } else if do_they_face && theirs.is_clear_of_ends(q, tol) {
        ((1, gap), contact(-back))
    } else if gap > tol {
        ((1, gap), contact((q - p) / gap))
    } else {
        ((2, out.dot(back)), contact((out - back).unit_or(out)))
    }
}
