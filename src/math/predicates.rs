//! Small tests on points, segments and circles, each within the [tolerance](crate#tolerance).
//!
//! Given NaN, infinity or a coordinate past the [limit](crate#limits), each answers `false` or
//! "nothing".

use super::float::{clamp, max, min};
use super::{Line, Scalar, Xy, tolerance, wide_xy, xy};
use core::cmp::Ordering;
use nalgebra::Point2;

/// The tolerance of geometry whose largest coordinate is `magnitude`.
///
/// ```
/// assert_eq!(carve2d::predicates::tolerance(1000.0_f32), 4000.0 * f32::EPSILON);
/// assert_eq!(carve2d::predicates::tolerance(1.0_f64), 64.0 * f64::EPSILON);
/// ```
pub fn tolerance<T: Scalar>(magnitude: T) -> T {
    T::narrow(tolerance::tolerance(T::REL_TOL, magnitude.widen().abs()))
}

/// Orders two numbers, as equal if they are within the tolerance of the larger.
pub fn compare<T: Scalar>(a: T, b: T) -> Option<Ordering> {
    let a = a.widen();
    let b = b.widen();
    let tol = tolerance_of::<T>(&[xy(a, b)])?;
    Some(if (a - b).abs() <= tol { Ordering::Equal } else { a.total_cmp(&b) })
}

/// Whether two points are the same but for rounding.
pub fn points_coincide<T: Scalar>(a: impl Into<[T; 2]>, b: impl Into<[T; 2]>) -> bool {
    let a = wide_xy(a);
    let b = wide_xy(b);
    tolerance_of::<T>(&[a, b]).is_some_and(|tol| a.is_within(tol, b))
}

/// Whether a point is on the segment between two ends, the ends included.
pub fn point_on_segment<T: Scalar>(point: impl Into<[T; 2]>, ends: [impl Into<[T; 2]>; 2]) -> bool {
    let point = wide_xy(point);
    let [a, b] = ends.map(wide_xy);
    tolerance_of::<T>(&[point, a, b]).is_some_and(|tol| on_segment(point, [a, b], tol))
}

/// Whether a point is strictly inside a circle. One on the rim is not.
pub fn point_strictly_inside_circle<T: Scalar>(
    point: impl Into<[T; 2]>,
    center: impl Into<[T; 2]>,
    radius: T,
) -> bool {
    let point = wide_xy(point);
    let center = wide_xy(center);
    let radius = radius.widen();
    tolerance_of::<T>(&[point, center, Xy::splat(radius)])
        .is_some_and(|tol| (point - center).length() < radius - tol)
}

/// Whether two discs overlap or touch.
pub fn circles_meet<T: Scalar>(
    center_a: impl Into<[T; 2]>,
    radius_a: T,
    center_b: impl Into<[T; 2]>,
    radius_b: T,
) -> bool {
    let a = wide_xy(center_a);
    let b = wide_xy(center_b);
    let radii = wide_xy([radius_a, radius_b]);
    min(radii.x, radii.y) >= 0.0
        && tolerance_of::<T>(&[a, b, radii])
            .is_some_and(|tol| a.is_within(radii.x + radii.y + tol, b))
}

/// What two segments have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SegmentIntersection<T: Scalar = f32> {
    /// Nothing.
    None,
    /// One point, where they cross or touch.
    Point(Point2<T>),
    /// The stretch between two points, in the order of the first segment.
    Overlap(Point2<T>, Point2<T>),
}

/// What two segments, each given by its ends, have in common.
///
/// ```
/// use carve2d::predicates::{SegmentIntersection, segment_intersection};
///
/// let found = segment_intersection([[0.0, 0.0], [4.0, 0.0]], [[6.0, 0.0], [3.0, 0.0]]);
/// assert_eq!(found, SegmentIntersection::Overlap([3.0, 0.0].into(), [4.0, 0.0].into()));
/// ```
pub fn segment_intersection<T: Scalar>(
    first: [impl Into<[T; 2]>; 2],
    second: [impl Into<[T; 2]>; 2],
) -> SegmentIntersection<T> {
    let [a, b] = first.map(wide_xy);
    let [c, d] = second.map(wide_xy);
    let Some(tol) = tolerance_of::<T>(&[a, b, c, d]) else { return SegmentIntersection::None };
    let line = through([a, b]);
    let ends = [(a, [c, d]), (b, [c, d]), (c, [a, b]), (d, [a, b])];
    let shared =
        ends.into_iter().filter(|&(end, other)| on_segment(end, other, tol)).map(|pair| pair.0);
    let in_order = |p: &Xy, q: &Xy| line.along(*p).total_cmp(&line.along(*q));
    if let Some((from, to)) = shared.clone().min_by(in_order).zip(shared.max_by(in_order)) {
        return if from.is_within(tol, to) {
            SegmentIntersection::Point(T::narrow_point(from))
        } else {
            SegmentIntersection::Overlap(T::narrow_point(from), T::narrow_point(to))
        };
    }
    let from = line.beside(c);
    let to = line.beside(d);
    let crossing = c + (d - c) * (from / (from - to));
    if from * to < 0.0 && on_segment(crossing, [a, b], tol) {
        SegmentIntersection::Point(T::narrow_point(crossing))
    } else {
        SegmentIntersection::None
    }
}

fn tolerance_of<T: Scalar>(points: &[Xy]) -> Option<f64> {
    let magnitude = points.iter().map(|point| point.magnitude()).fold(0.0, max);
    points
        .iter()
        .all(|point| point.is_in_range())
        .then(|| tolerance::tolerance(T::REL_TOL, magnitude))
}

fn through([a, b]: [Xy; 2]) -> Line {
    Line { origin: a, direction: (b - a).unit_or(Xy::X) }
}

fn on_segment(point: Xy, ends: [Xy; 2], tol: f64) -> bool {
    let line = through(ends);
    point.is_within(tol, line.at(clamp(line.along(point), 0.0, line.along(ends[1]))))
}
