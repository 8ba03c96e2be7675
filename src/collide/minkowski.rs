//! The edges of the Minkowski difference of a curve and a shape: where the shape's origin is when
//! the two touch (Ericson, *Real-Time Collision Detection*, 3.11).
//!
//! Each edge pairs a vertex or a side of the shape with the face or an end of the curve, and is a
//! segment or an arc. So a shape cast is a ray against these edges, the distance to the curve is
//! that to the nearest of them, and a push-out is their nearest free point.

use super::Inset;
use super::slop::{CORNER_DEPTH, OVERLAP_DEPTH};
use crate::edge::{Curve, Kind};
use crate::math::float::{max, min};
use crate::math::tolerance::{NOISE, ROUNDING};
use crate::math::{Line, Xy};

#[derive(Clone, Copy, Debug)]
pub struct MinkowskiEdge {
    /// The edge for the shrunk shape. A position on its solid side is too deep.
    pub curve: Curve,
    /// The edge of the real shape is this one moved by `shift`, and then out by `offset`.
    pub(super) shift: Xy,
    pub(super) offset: f64,
    pub(super) feature: Feature,
}

/// What touches along an edge.
#[derive(Clone, Copy, Debug)]
pub(super) enum Feature {
    /// This point of the curve.
    Point(Xy),
    /// This vertex of the shape's core, and a straight curve.
    Face(Xy),
    /// This vertex of the shape's core, and an arc.
    Arc(Xy),
}

/// Where a shape that travels along a path is stopped.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// The distance at which it would be too deep. Impacts are compared by this, so a face wins
    /// over a corner that is level with it.
    pub too_deep: f64,
    /// The distance at which it touches.
    pub distance: f64,
    pub normal: Xy,
}

impl Inset<'_> {
    /// Visits the Minkowski edges of a curve, skipping straight ones whose normal `faces` rejects.
    #[inline(always)]
    pub fn minkowski_edges(
        &self,
        curve: &Curve,
        faces: impl Fn(Xy) -> bool,
        mut visit: impl FnMut(&MinkowskiEdge),
    ) {
        // Project the ends onto the curve's line or circle, so that its edges meet each other exactly.
        let on_carrier =
            |end: Xy| if end.is_far() || curve.a == curve.b { end } else { curve.foot(end) };
        let curve = Curve { a: on_carrier(curve.a), b: on_carrier(curve.b), ..*curve };
        if curve.is_arc() {
            self.arc_edges(&curve, &mut visit);
        } else {
            if faces(curve.normal()) {
                visit(&self.face_edge(&curve));
            }
            if curve.is_wall() && faces(-curve.normal()) {
                visit(&self.face_edge(&curve.reversed()));
            }
        }
        let mut visit_point = |point: Xy, curve: Curve| {
            let offset = self.inset + self.lost_radius;
            let feature = Feature::Point(point);
            if !point.is_far() {
                visit(&MinkowskiEdge { curve, shift: Xy::ZERO, offset, feature });
            }
        };
        let is_whole_circle = curve.is_whole_circle();
        // A side that is flat on a face is part of that face's edge.
        let is_flat = |normal: Xy| !curve.is_arc() && normal == curve.normal();
        for (from, to, outward) in self.sides().filter(|side| faces(-side.2) && !is_flat(-side.2)) {
            let mut visit_side = |point: Xy| {
                let base = point - outward * self.radius;
                visit_point(point, Curve::facing(base - from, base - to, -outward, curve.tag));
            };
            if !curve.is_arc() {
                visit_side(curve.extreme(-outward));
                continue;
            }
            if !is_whole_circle {
                visit_side(curve.a);
                visit_side(curve.b);
            }
            if curve.signed_radius() > 0.0 && curve.covers(-outward) {
                visit_side(curve.center() - outward * curve.signed_radius());
            }
        }
        if self.radius > 0.0 && !is_whole_circle {
            for vertex in &self.shape.vertices {
                for end in [curve.a, curve.b] {
                    visit_point(end, Curve::circle(end - vertex.at, self.radius, curve.tag));
                }
            }
        }
    }

    /// Visits the Minkowski edges of a curve on which the shape may be free.
    pub fn outer_edges(&self, curve: &Curve, visit: &mut dyn FnMut(&MinkowskiEdge)) {
        let visit_outer = |edge: &MinkowskiEdge| {
            if self.may_be_free(curve, edge) {
                visit(edge);
            }
        };
        self.minkowski_edges(curve, |_| true, visit_outer);
    }

    #[inline(always)]
    fn face_edge(&self, face: &Curve) -> MinkowskiEdge {
        let normal = face.normal();
        let vertices = &self.shape.vertices[..];
        let lowest = vertices[1..].iter().fold(&vertices[0], |low, vertex| {
            if normal.dot(vertex.at - low.at) < 0.0 { vertex } else { low }
        });
        let at = self.vertex(lowest);
        let mut ends = [0.0_f64; 2];
        // A side that lies flat on the face lengthens the edge by its own length.
        for vertex in vertices
            .iter()
            .filter(|vertex| normal.dot(vertex.at - lowest.at) <= ROUNDING * self.slop)
        {
            let along = normal.cross(at - self.vertex(vertex));
            ends = [min(ends[0], along), max(ends[1], along)];
        }
        let away = normal * self.radius - at;
        let a = face.a + away + normal.left() * ends[0];
        let b = face.b + away + normal.left() * ends[1];
        let curve = Curve {
            a,
            b,
            radius_or_offset: face.offset() + normal.dot(away),
            kind: Kind::Line,
            ..*face
        };
        let shift = at - lowest.at;
        let feature = Feature::Face(lowest.at);
        MinkowskiEdge { curve, shift, offset: self.lost_radius, feature }
    }

    #[inline]
    fn arc_edges(&self, arc: &Curve, visit: &mut impl FnMut(&MinkowskiEdge)) {
        // A shape that is rounder than a concave arc touches only its ends. One that fits it exactly
        // has an edge that is a point.
        let radius = arc.signed_radius() + self.radius;
        if arc.signed_radius() < 0.0 && radius > self.slop {
            return;
        }
        let radius =
            if arc.signed_radius() < 0.0 { min(radius, -NOISE * self.slop) } else { radius };
        for vertex in &self.shape.vertices {
            let at = self.vertex(vertex);
            let scale = radius / arc.signed_radius();
            let end = |end: Xy| arc.center() - at + (end - arc.center()) * scale;
            let curve = Curve {
                a: end(arc.a),
                b: end(arc.b),
                center_or_normal: arc.center() - at,
                radius_or_offset: radius,
                ..*arc
            };
            let shift = at - vertex.at;
            let feature = Feature::Arc(vertex.at);
            visit(&MinkowskiEdge { curve, shift, offset: self.lost_radius, feature });
        }
    }

    /// False if the shape overlaps the solid all along an edge of one of its curves, because the
    /// edge's normals are outside the normal cone of the curve's end or of the shape's vertex.
    fn may_be_free(&self, curve: &Curve, edge: &MinkowskiEdge) -> bool {
        let shape = self.shape;
        let normal = edge.curve.normal();
        match edge.feature {
            Feature::Point(point) if !edge.curve.is_arc() && !curve.is_wall() => {
                let outward = curve.normal_at(point);
                let [a, b] = [curve.a, curve.b].map(|end| curve.foot(end) == point);
                // How far the curve rises as it leaves this end.
                let rise = outward.left().dot(normal) * (f64::from(a) - f64::from(b));
                // The cone at a cusp is half a turn, so its two bounds count.
                max(rise, -outward.dot(normal)) * min(shape.outer_radius, curve.length())
                    <= self.slop
            }
            Feature::Arc(vertex) => {
                let leads =
                    |way: Xy| shape.support(way) - shape.radius - vertex.dot(way) <= self.slop;
                let is_covered = |way: Xy| curve.covers(-way * curve.signed_radius()) && leads(way);
                [curve.a, curve.b].into_iter().any(|end| leads(-curve.normal_at(end)))
                    || shape.vertices.iter().any(|vertex| is_covered(vertex.normal))
            }
            _ => true,
        }
    }

    /// The point of a curve that the real shape touches, from a position on one of their edges.
    #[inline(always)]
    pub fn contact_point(&self, curve: &Curve, edge: &MinkowskiEdge, at: Xy, normal: Xy) -> Xy {
        match edge.feature {
            Feature::Point(point) => point,
            Feature::Face(vertex) | Feature::Arc(vertex) => {
                curve.closest(at + vertex - normal * (self.radius + self.lost_radius))
            }
        }
    }

    /// How far behind an edge a shape may start and still be stopped by it: enough for any start that is not
    /// an overlap. A thin shape is grown with the slop, and is stopped as long as its core is outside.
    #[inline(always)]
    pub(super) fn leeway(&self, edge: &MinkowskiEdge) -> f64 {
        if self.shape.is_thin(self.slop) {
            return self.radius;
        }
        let shrunk_by = edge.offset + edge.shift.x.abs() + edge.shift.y.abs();
        shrunk_by * (OVERLAP_DEPTH / CORNER_DEPTH - 1.0) + NOISE * self.slop
    }
}

impl MinkowskiEdge {
    /// The edge of the real shape. Only its carrier is moved, not its ends.
    #[inline(always)]
    pub fn real(&self) -> Curve {
        let curve = self.curve;
        let grown = self.curve.radius_or_offset + self.offset;
        if !curve.is_arc() {
            return Curve { radius_or_offset: grown + curve.normal().dot(self.shift), ..curve };
        }
        let grown = if curve.signed_radius() < 0.0 { min(grown, 0.0) } else { grown };
        Curve { center_or_normal: curve.center() + self.shift, radius_or_offset: grown, ..curve }
    }

    /// How far a line that runs along the edge goes until it has passed it, or the top of an arc.
    pub fn distance_to_end(&self, line: &Line) -> f64 {
        let Curve { a, b, center_or_normal, .. } = self.curve;
        max(
            if self.curve.is_arc() {
                line.along(center_or_normal)
            } else {
                max(line.along(a), line.along(b))
            },
            0.0,
        )
    }

    /// Whether a point of the carrier is on the edge, or within `slack` of its ends.
    #[inline(always)]
    pub fn reaches(&self, point: Xy, slack: f64) -> bool {
        self.curve.spans(point)
            || point.is_within(slack, self.curve.a)
            || point.is_within(slack, self.curve.b)
    }
}
