//! The convex hull of points and arcs.
//!
//! The hull's support function is the upper envelope of those of discs, where a point is a disc with no
//! radius and an arc counts only over its own normals. The envelopes are merged in pairs.

use super::filled;
use crate::Error;
use crate::arrangement::{Region, Rule};
use crate::boundary::Outline;
use crate::collide::ConvexShape;
use crate::csg::Shape;
use crate::edge::{Curve, Kind};
use crate::math::float::{acos, atan2, max, min};
use crate::math::{Scalar, Xy, check, wide_xy};
use crate::ray::Tag;
use alloc::{vec, vec::Vec};
use core::f64::consts::{PI, TAU};

#[derive(Clone, Copy, PartialEq)]
struct HullDisc {
    center: Xy,
    radius: f64,
    tag: Tag,
}

/// Intervals of angle from −π to π: where each ends, and the disc that reaches furthest in it.
type Envelope = Vec<(f64, Option<HullDisc>)>;

impl<T: Scalar> Shape<T> {
    /// The smallest convex shape that holds some points. If they are in line, that is a segment.
    ///
    /// # Errors
    /// If a coordinate is not finite or is past the [limit](crate#limits).
    pub fn convex_hull_of(
        points: impl IntoIterator<Item = impl Into<[T; 2]>>,
    ) -> Result<Self, Error> {
        let points = points.into_iter().map(|point| check::point("point", wide_xy(point)));
        Self::hull_round(&points.collect::<Result<Vec<_>, _>>()?, &[], 0.0)
    }

    /// The smallest convex shape that holds this one. Its arcs stay exact, and keep their tags.
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// let pulleys: Shape<f64> = Circle::new([0.0, 0.0], 1.0)? | Circle::new([5.0, 0.0], 1.0)?;
    /// approx::assert_relative_eq!(pulleys.convex_hull()?.boundary()?.perimeter(), 10.0 + std::f64::consts::TAU);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shape is endless, or as for [`Shape::boundary`].
    pub fn convex_hull(&self) -> Result<Self, Error> {
        let parts =
            |outline: &Outline| (outline.sorted_curves(), outline.at_infinity, outline.magnitude);
        let (mut curves, at_infinity, magnitude) =
            self.form.solid().with_outline(T::REL_TOL, parts)?;
        if at_infinity || curves.iter().any(Curve::is_endless) {
            return Err(Error::Endless);
        }
        let points: Vec<_> = curves
            .iter()
            .filter(|curve| !curve.is_whole_circle())
            .flat_map(|curve| [curve.a, curve.b])
            .collect();
        curves.retain(|curve| curve.curvature() > 0.0);
        Self::hull_round(&points, &curves, magnitude)
    }

    fn hull_round(points: &[Xy], arcs: &[Curve], magnitude: f64) -> Result<Self, Error> {
        let hull = (!points.is_empty()).then(|| ConvexShape::hull(points, 0.0, None).vertices);
        let corners: Vec<Xy> = hull.iter().flatten().map(|vertex| vertex.at).collect();
        let curves = if arcs.is_empty() {
            Curve::ring(&corners).collect()
        } else {
            outline(&envelope(&corners, arcs))
        };
        let area =
            filled(&Region { curves, at_infinity: 0 }, Rule::Positive, magnitude, T::REL_TOL)?;
        let furthest = |from: Xy| {
            corners
                .iter()
                .copied()
                .max_by(|p, q| (*p - from).length().total_cmp(&(*q - from).length()))
        };
        let ends = furthest(Xy::ZERO)
            .and_then(|a| Some([a, furthest(a)?]))
            .filter(|_| area.curves().is_empty());
        Ok(ends.map_or_else(
            || Self::of_outline(area),
            |[a, b]| Self::of_wall(&Curve::wall(a, b, Tag::default())),
        ))
    }
}

fn envelope(corners: &[Xy], arcs: &[Curve]) -> Envelope {
    let of_corner =
        |&center: &Xy| vec![(PI, Some(HullDisc { center, radius: 0.0, tag: Tag::default() }))];
    let of_arc = |arc: &Curve| {
        let disc =
            Some(HullDisc { center: arc.center(), radius: arc.signed_radius(), tag: arc.tag });
        let spoke = arc.a - arc.center();
        match (atan2(spoke.y, spoke.x), arc.sweep()) {
            _ if arc.is_whole_circle() => vec![(PI, disc)],
            (from, sweep) if from + sweep <= PI => {
                vec![(from, None), (from + sweep, disc), (PI, None)]
            }
            (from, sweep) => vec![(min(from + sweep - TAU, from), disc), (from, None), (PI, disc)],
        }
    };
    let mut envelopes: Vec<Envelope> =
        corners.iter().map(of_corner).chain(arcs.iter().map(of_arc)).collect();
    while envelopes.len() > 1 {
        envelopes =
            envelopes.chunks(2).map(|pair| merged(&pair[0], &pair[pair.len() - 1])).collect();
    }
    envelopes.pop().unwrap_or_default()
}

fn merged(
    mut first: &[(f64, Option<HullDisc>)],
    mut second: &[(f64, Option<HullDisc>)],
) -> Envelope {
    let mut envelope = Envelope::new();
    let mut from = -PI;
    while let ([(our_end, ours), ..], [(their_end, theirs), ..]) = (first, second) {
        let end = min(*our_end, *their_end);
        let [early, late] = ours.zip(*theirs).map_or([-PI; 2], |(p, q)| ties(&p, &q));
        for to in [min(early, late), max(early, late), end] {
            if from < to && to <= end {
                let way = Xy::from_angle(from.midpoint(to));
                let reach = |disc: &Option<HullDisc>| {
                    disc.map_or(f64::NEG_INFINITY, |disc| disc.center.dot(way) + disc.radius)
                };
                let leader = if reach(theirs) > reach(ours) { *theirs } else { *ours };
                envelope.pop_if(|last| last.1 == leader);
                envelope.push((to, leader));
                from = to;
            }
        }
        first = &first[usize::from(*our_end == end)..];
        second = &second[usize::from(*their_end == end)..];
    }
    envelope
}

/// The directions in which two discs reach equally far. If one holds the other, both are that in which they come
/// nearest to it, so that no interval is judged there.
fn ties(first: &HullDisc, second: &HullDisc) -> [f64; 2] {
    let between = first.center - second.center;
    let middle = atan2(between.y, between.x);
    let half = acos(((second.radius - first.radius) / between.length()).clamp(-1.0, 1.0));
    [middle - half, middle + half]
        .map(|angle| if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle })
}

/// Each disc's arc, and the lines between them.
fn outline(envelope: &Envelope) -> Vec<Curve> {
    let starts = [-PI].into_iter().chain(envelope.iter().map(|stretch| stretch.0));
    let arcs: Vec<Curve> = (envelope.iter().zip(starts))
        .filter_map(|(&(to, disc), from)| {
            let HullDisc { center, radius, tag } = disc?;
            let [a, b] = [from, to].map(|angle| {
                center + Xy::from_angle(if angle == PI { -PI } else { angle }) * radius
            });
            let kind = if to - from > PI && radius > 0.0 { Kind::MajorArc } else { Kind::MinorArc };
            Some(Curve { a, b, center_or_normal: center, radius_or_offset: radius, kind, tag })
        })
        .collect();
    let lines = arcs
        .iter()
        .zip(arcs.iter().cycle().skip(1))
        .map(|(p, q)| Curve::line(p.b, q.a, Tag::default()));
    arcs.iter()
        .copied()
        .chain(lines)
        .filter(|curve| curve.a != curve.b || curve.kind == Kind::MajorArc)
        .collect()
}
