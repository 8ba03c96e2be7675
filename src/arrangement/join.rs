//! Making one curve of two that follow each other on one carrier.

use super::order::are_parallel_askew;
use crate::edge::{Curve, Kind, Meeting};
use crate::math::Xy;

/// Extends `first` to the end of `second`, which must have the same carrier.
#[inline]
pub(super) fn lengthened(first: &Curve, second: &Curve) -> Curve {
    let whole = Curve { b: second.b, ..*first };
    if !first.is_arc() {
        return whole;
    }
    // Quarter turns add up only roughly, but well enough to tell a sliver from a circle.
    let turns = first.progress_range()[1] + second.progress_range()[1];
    let kind = if turns > 2.0 { Kind::MajorArc } else { Kind::MinorArc };
    first.part(whole.a, whole.b, Curve { kind, ..whole }.progress_range()[1])
}

/// Joins two consecutive curves, if they have the same tag and their carriers agree within `tol`.
pub(crate) fn joined(first: &Curve, second: &Curve, tol: f64, rel_tol: f64) -> Option<Curve> {
    if first.tag != second.tag || first.is_arc() != second.is_arc() {
        return None;
    }
    if first.is_arc() {
        let is_same = first.center().is_within(tol, second.center())
            && first.meet(second, tol, 0.0) == Meeting::Same;
        return (is_same && first.signed_radius() * second.signed_radius() > 0.0)
            .then(|| lengthened(first, second));
    }
    let a = first.a;
    let b = second.b;
    let extent = |curve: &Curve| (curve.b - curve.a).length_squared();
    let (long, short) =
        if extent(first) >= extent(second) { (first, second) } else { (second, first) };
    let is_on = |end: Xy| {
        if end.is_far() {
            are_parallel_askew(long.normal(), short.normal(), rel_tol)
        } else {
            long.height(end).abs() <= tol
        }
    };
    (first.normal().dot(second.normal()) > 0.0 && is_on(short.a) && is_on(short.b))
        .then_some(Curve { a, b, ..*long })
}
