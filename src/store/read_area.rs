//! Stored areas, checked.

use super::document::{self, EdgeKind};
use super::read_parts::normal;
use super::refusal::{Refusal, require};
use crate::arrangement::Input;
use crate::boundary::{Outline, half_edges, is_closed, untangled};
use crate::edge::{Curve, Kind, LabeledCurve};
use crate::math::float::max;
use crate::math::tolerance::{FAR, MARGIN, MAX_MAGNITUDE, REL_TOL_F64, tolerance};
use crate::math::{Xy, check, xy};
use crate::ray::Tag;
use alloc::vec::Vec;

/// How many tolerances an end may be off its line or circle. Each edit may snap it by the margin.
const MAX_OFFSET: f64 = MARGIN * MARGIN;

pub(super) fn outline(
    area: &document::Area,
    materials: Option<&document::Materials>,
    rel_tol: f64,
) -> Result<Outline, Refusal> {
    let magnitude = magnitude_of(area)?;
    let curve = |edge: &document::Edge| {
        let curve = curve(edge)?;
        check_covered(&curve, magnitude, rel_tol).map(|()| curve)
    };
    let check = |curves: &[Curve], at_infinity: bool| {
        check_boundary(curves, at_infinity, magnitude, rel_tol)
    };
    let curves = area.edges.iter().map(curve).collect::<Result<Vec<_>, _>>()?;
    check(&curves, area.beyond)?;
    let Some(materials) = materials else {
        return Ok(Outline::new(curves, area.beyond, rel_tol, magnitude));
    };

    let mut labeled: Vec<_> = curves.into_iter().map(LabeledCurve::plain).collect();
    for &[place, material] in &materials.marked {
        let edge = labeled
            .get_mut(place as usize)
            .ok_or(Refusal::Unreadable("a marked edge is missing"))?;
        edge.left = Tag(material);
    }
    for (edge, right) in &materials.borders {
        require(edge.1 < *right, "a border's materials are out of order")?;
        labeled.push(LabeledCurve {
            curve: curve(edge)?,
            left: Tag(edge.1),
            right: Some(Tag(*right)),
        });
    }
    // The materials partition the area, so if each one's boundary is valid then no two overlap.
    let far = area.beyond.then_some(Tag(materials.far));
    let half_edges = half_edges(&labeled);
    for curves in half_edges.chunk_by(|p, q| p.tag == q.tag) {
        check(curves, far == Some(curves[0].tag))?;
    }
    let has_far =
        labeled.is_empty() || far.is_none_or(|far| half_edges.iter().any(|edge| edge.tag == far));
    require(has_far, "its far material has no boundary")?;
    let mut outline = Outline::of_labeled(labeled, far, rel_tol, magnitude);
    // Keep the store of borders even if only one material is left, so that edits behave as before the save.
    outline.borders_mut();
    Ok(outline)
}

fn magnitude_of(area: &document::Area) -> Result<f64, Refusal> {
    let magnitude = check::at_most("magnitude", area.magnitude.0, 4.0 * MAX_MAGNITUDE)?;
    require(magnitude >= 0.0, "an area's magnitude is negative")?;
    Ok(magnitude)
}

fn check_boundary(
    curves: &[Curve],
    at_infinity: bool,
    magnitude: f64,
    rel_tol: f64,
) -> Result<(), Refusal> {
    require(is_closed(curves), "a boundary does not close")?;
    let tol = tolerance(rel_tol, magnitude);
    let input = Input { at_infinity: at_infinity.into(), ..Input::of(curves, tol, rel_tol) };
    // An edit may leave edges that cross within the margin, where no query tells them apart.
    require(
        untangled(input, MARGIN * tol).is_ok(),
        "the loops of a boundary cross or run backwards",
    )
}

/// Brings an area of version 1 or 2 up to date.
pub(super) fn upgrade_area(area: &mut document::Area, rel_tol: f64) -> Result<(), Refusal> {
    /// The direction that those versions gave `beyond` for.
    const OLD_ASKEW: Xy = xy(0.932_327_345_606_034_5, 0.361_615_431_964_962);
    let stored = magnitude_of(area)?;
    let mut winding = i32::from(area.beyond);
    for edge in &area.edges {
        let curve = curve(edge)?;
        winding -= curve.far_winding_delta(OLD_ASKEW);
        // Those versions let an end be far off its line or circle, as edits across near twins could leave it.
        if check_covered(&curve, stored, rel_tol).is_err() {
            area.magnitude.0 = max(area.magnitude.0, curve.least_magnitude(rel_tol));
        }
    }
    area.beyond = winding > 0;
    Ok(())
}

fn curve(document::Edge(kind, tag, numbers): &document::Edge) -> Result<Curve, Refusal> {
    numbers.iter().try_for_each(|number| {
        check::at_most("number of an edge", number.0, 4.0 * FAR).map(drop)
    })?;
    let kind = match kind {
        EdgeKind::Line => Kind::Line,
        EdgeKind::MinorArc => Kind::MinorArc,
        EdgeKind::MajorArc => Kind::MajorArc,
    };
    let [ax, ay, bx, by, x, y, radius_or_offset] = numbers.map(|number| number.0);
    let curve = Curve {
        a: xy(ax, ay),
        b: xy(bx, by),
        center_or_normal: xy(x, y),
        radius_or_offset,
        kind,
        tag: Tag(*tag),
    };
    if curve.is_arc() {
        require(radius_or_offset != 0.0, "an arc has no radius")?;
        require(!curve.is_endless(), "an arc is endless")?;
    } else {
        normal(curve.normal())?;
    }
    Ok(curve)
}

/// Checks that an area's tolerance covers how coarsely a curve was rounded.
fn check_covered(curve: &Curve, magnitude: f64, rel_tol: f64) -> Result<(), Refusal> {
    let carrier = if curve.is_arc() { curve.magnitude() } else { curve.offset().abs() };
    require(
        carrier * (REL_TOL_F64 / rel_tol) <= 16.0 * magnitude,
        "an edge is out of proportion to its area",
    )?;
    let is_on = |end: Xy| {
        curve.height(end).abs() <= MAX_OFFSET * tolerance(rel_tol, max(magnitude, end.magnitude()))
    };
    require(is_on(curve.a) && is_on(curve.b), "an edge's ends are not on it")
}
