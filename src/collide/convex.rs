//! A convex shape to and from its boundary, and against another convex shape.

use super::ConvexShape;
use crate::edge::{Curve, Kind};
use crate::index::Proxy;
use crate::math::float::ceil;
use crate::math::{Transform, Xy, xy};
use crate::ray::Tag;
use alloc::vec::Vec;
use core::f64::consts::TAU;
use smallvec::{SmallVec, smallvec};

impl ConvexShape {
    pub fn of_rounded_box(proxy: Proxy) -> Self {
        Self::hull(&proxy.corners(), proxy.radius, Some(proxy))
    }

    /// The shape that a whole boundary encloses, if that is a convex polygon grown by a radius.
    pub fn of_curves(curves: &[Curve], tol: f64) -> Option<Self> {
        let arcs = curves.iter().filter(|curve| curve.is_arc());
        let radius =
            arcs.clone().map(|arc| arc.signed_radius()).max_by(f64::total_cmp).unwrap_or(0.0);
        let core: SmallVec<[Xy; 8]> = match radius {
            0.0 => curves.iter().flat_map(|curve| [curve.a, curve.b]).collect(),
            0.0.. => arcs.map(|arc| arc.center()).collect(),
            _ => return None,
        };
        if core.is_empty() || curves.len() > 1 && curves.iter().any(Curve::is_wall) {
            return None;
        }
        let shape = Self::hull(&core, radius, None);
        let is_on_hull = |curve: &Curve| {
            [curve.a, curve.midpoint(), curve.b].into_iter().all(|point| {
                let normal = curve.normal_at(point);
                (shape.support(normal) - normal.dot(point)).abs() <= tol
            })
        };
        if !curves.iter().all(is_on_hull) {
            return None;
        }
        // Sides that are all tangent to the hull may still meet in a sharp corner outside it, as an arch's do.
        let is_sharp = |curve: &Curve| {
            let corner = Self::hull(&[curve.a], 0.0, None);
            shape.separation(&corner, Xy::ZERO, Xy::X).0 > 2.0 * tol
        };
        let has_sharp_corner = radius > 0.0 && curves.iter().any(is_sharp);
        (!has_sharp_corner).then_some(shape)
    }

    /// The boundary at a position, with the core grown by a radius.
    pub fn curves(&self, position: Xy, radius: f64) -> SmallVec<[Curve; 8]> {
        let all = &self.vertices[..];
        let tag = Tag::default();
        let mut curves = SmallVec::new();
        if let [point] = all {
            return smallvec![Curve::circle(position + point.at, radius, tag)];
        }
        for (at, vertex) in all.iter().enumerate() {
            let before = &all[(at + all.len() - 1) % all.len()];
            let next = &all[(at + 1) % all.len()];
            let center = position + vertex.at;
            let out = vertex.normal * radius;
            let a = center + before.normal * radius;
            let b = center + out;
            if a != b {
                curves.push(Curve {
                    a,
                    b,
                    center_or_normal: center,
                    radius_or_offset: radius,
                    kind: Kind::MinorArc,
                    tag,
                });
            }
            curves.push(Curve::facing(b, position + next.at + out, vertex.normal, tag));
        }
        curves
    }

    /// The shape under a transform.
    pub fn placed(&self, transform: &Transform) -> Self {
        let core: SmallVec<[Xy; 8]> =
            self.vertices.iter().map(|vertex| transform.point(vertex.at)).collect();
        Self::hull(
            &core,
            self.radius * transform.scale(),
            self.rounded_box.map(|proxy| proxy.placed(transform)),
        )
    }

    /// A polygon that holds some curves, of which there is at least one. It is exact for straight ones,
    /// unless that would take more than `most` corners.
    pub fn around(curves: &[Curve], most: usize) -> Self {
        let direction = |at: usize| Xy::from_angle(TAU * at as f64 / most as f64);
        let mut points: Vec<_> = curves.iter().flat_map(|curve| [curve.a, curve.b]).collect();
        // Where two tangents meet, each given by its normal and its distance from a point.
        let corner = |[(p, first), (q, second)]: [(Xy, f64); 2]| {
            (q.right() * first + p.left() * second) / p.cross(q)
        };
        for arc in curves.iter().filter(|curve| curve.curvature() > 0.0) {
            let start = arc.normal_at(arc.a);
            let angle = arc.length() / arc.signed_radius();
            let parts = ceil(0.5 * most as f64 * angle / TAU);
            let tangent = |at: u32| {
                (start.turned(Xy::from_angle(angle * f64::from(at) / parts)), arc.signed_radius())
            };
            points.extend(
                (0..parts as u32).map(|at| arc.center() + corner([tangent(at), tangent(at + 1)])),
            );
        }
        let hull = Self::hull(&points, 0.0, None);
        if hull.vertices.len() <= most {
            return hull;
        }
        let reach = |at: usize| {
            (direction(at), hull.support(direction(at)) - direction(at).dot(hull.center))
        };
        let corners: Vec<_> =
            (0..most).map(|at| hull.center + corner([reach(at), reach(at + 1)])).collect();
        Self::hull(&corners, 0.0, None)
    }

    /// The signed distance to another shape at an offset, and the direction to it, by the separating axis
    /// test. The axes are the side normals and the line through the two nearest vertices, or `tie` if those
    /// coincide.
    pub fn separation(&self, other: &Self, offset: Xy, tie: Xy) -> (f64, Xy) {
        let mut nearest = xy(f64::INFINITY, 0.0);
        for (ours, theirs) in
            self.vertices.iter().flat_map(|p| other.vertices.iter().map(move |q| (p, q)))
        {
            let way = theirs.at + offset - ours.at;
            if way.length_squared() < nearest.length_squared() {
                nearest = way;
            }
        }
        let gap = |axis: Xy| (offset.dot(axis) - self.support(axis) - other.support(-axis), axis);
        let normals = (self.vertices.iter().map(|vertex| vertex.normal))
            .chain(other.vertices.iter().map(|vertex| -vertex.normal))
            .filter(|&normal| normal != Xy::ZERO);
        normals.map(gap).fold(gap(nearest.unit_or(tie)), |best, other| {
            if other.0 > best.0 { other } else { best }
        })
    }
}
