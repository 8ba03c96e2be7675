//! A shape cast along a line, as a ray against one Minkowski edge.
//!
//! The shrunk shape's edge decides whether it is stopped, and the real shape's edge says where.

use super::minkowski::Feature;
use super::slop::CORNER_DEPTH;
use super::{Impact, Inset, MinkowskiEdge};
use crate::math::Line;
use crate::math::float::{clamp, half_chord, max, min};
use crate::math::tolerance::{ANGLE_NOISE, MARGIN, NOISE, ROUNDING};

impl Inset<'_> {
    /// Where an edge stops the shape, however far along the line that is. A gap of `touching` or less is not
    /// closed, so a shape pressed on a surface keeps its exact position. A face stops the shape at
    /// `face_depth` slops, if that is sooner.
    #[inline(always)]
    pub fn cast(
        &self,
        edge: &MinkowskiEdge,
        line: &Line,
        touching: f64,
        face_depth: f64,
    ) -> Option<Impact> {
        if edge.curve.is_arc() {
            self.cast_at_arc(edge, line, touching)
        } else {
            self.cast_at_segment(edge, line, touching, face_depth)
        }
    }

    #[inline(always)]
    fn cast_at_segment(
        &self,
        edge: &MinkowskiEdge,
        line: &Line,
        touching: f64,
        face_depth: f64,
    ) -> Option<Impact> {
        let curve = &edge.curve;
        let normal = edge.curve.normal();
        let slop = self.slop;
        let rate = -normal.dot(line.direction);
        let height = normal.dot(line.origin) - curve.offset();
        if rate <= 4.0 * ANGLE_NOISE || height < 0.0 && height < -self.leeway(edge) {
            return None;
        }
        let slide = normal.cross(line.direction);
        let slack = NOISE * slop;
        let before = normal.cross(curve.a - line.origin) - slack;
        let after = normal.cross(curve.b - line.origin) + slack;
        let inverse = 1.0 / rate;
        let gap = height - edge.offset - normal.dot(edge.shift);
        let too_deep = max(height, 0.0) * inverse;
        // A face stops a vertex at `face_depth`, sooner than a corner would. This is the distance at which the vertex
        // is that deep and over the face. It must be over the face when shrunk by either depth, or a sharp vertex
        // would snag on an end that it is flush with.
        let face_impact = || {
            let unshrunk = max(1.0 - face_depth * slop / normal.dot(edge.shift).abs(), 0.0);
            let aside = unshrunk * normal.cross(edge.shift);
            let from = max(before, before + aside);
            let to = min(after, after + aside);
            let sunk = max(gap + face_depth * slop, 0.0) * inverse;
            let along = clamp(sunk * slide, from, to);
            let distance = if along == sunk * slide { sunk } else { along / slide };
            let latest = max((gap + CORNER_DEPTH * slop) * inverse, sunk);
            (from <= to && (sunk..=latest).contains(&distance)).then_some(distance)
        };
        let on_face = if matches!(edge.feature, Feature::Face(_)) { face_impact() } else { None };
        let too_deep = match on_face {
            Some(distance) => distance,
            None if (before..=after).contains(&(too_deep * slide)) => too_deep,
            None => return None,
        };
        let mut distance = if gap <= touching { 0.0 } else { min(gap * inverse, too_deep) };
        // At a grazing angle, the shape may be level with the edge's line before it has reached the edge.
        let margin = height - gap;
        if !(before - margin..=after + margin).contains(&(distance * slide)) {
            let end = if slide > 0.0 { before - margin } else { after + margin };
            distance = min(end / slide, too_deep);
        }
        Some(Impact { too_deep, distance: max(distance, 0.0), normal })
    }

    /// Works from the line's closest approach to the centre, which does not cancel as the
    /// discriminant does (Haines et al., *Precision Improvements for Ray/Sphere Intersection*).
    #[inline(always)]
    fn cast_at_arc(&self, edge: &MinkowskiEdge, line: &Line, touching: f64) -> Option<Impact> {
        let arc = &edge.curve;
        let slop = self.slop;
        let sign = 1f64.copysign(edge.curve.signed_radius());
        let along = line.along(arc.center());
        let beside = line.beside(arc.center());
        let is_in_leeway = || arc.height(line.origin) >= -self.leeway(edge);
        // From just past a concave arc, a line that misses it leads deeper.
        if beside.abs() >= arc.radius() && !(sign < 0.0 && is_in_leeway()) {
            return None;
        }
        let too_deep = along - sign * half_chord(arc.radius(), beside);
        if too_deep < 0.0 && !(along * sign > 0.0 && is_in_leeway())
            || arc.a != arc.b && !edge.reaches(line.at(max(too_deep, 0.0)), NOISE * slop)
        {
            return None;
        }
        let real = edge.real();
        let too_deep = max(too_deep, 0.0);
        let along = line.along(real.center());
        let beside = line.beside(real.center());
        // A path that is tangent to a concave arc but for rounding touches it where it is nearest.
        let is_tangent = sign < 0.0 && real.radius() - beside.abs() <= 2.0 * ROUNDING * slop;
        let half = if is_tangent { 0.0 } else { half_chord(real.radius(), beside) };
        let is_touching = along * sign > 0.0 && real.height(line.origin) <= touching;
        let distance = if is_touching { 0.0 } else { min(max(along - sign * half, 0.0), too_deep) };
        let spoke = if real.radius() > 2.0 * MARGIN * slop {
            line.at(distance) - real.center()
        } else {
            line.at(too_deep) - arc.center()
        };
        Some(Impact { too_deep, distance, normal: spoke.unit_or(-line.direction * sign) * sign })
    }
}
