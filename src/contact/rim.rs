//! The rims of a curve: where a mover's origin is when the mover touches it.
//!
//! Each pairs a corner or a side of the mover with the face or an end of the curve, and is a
//! segment or an arc. So a sweep is a ray against rims, and a push-out is their nearest free point.

use super::Fit;
use crate::edge::{Curve, Kind};
use crate::math::float::{half_chord, max, min};
use crate::math::tolerance::{
    ANGLE_NOISE, CORNER_DEPTH, FACE_DEPTH, NOISE, OVERLAP_DEPTH, TOUCHING,
};
use crate::math::{Line, Xy};

#[derive(Clone, Copy, Debug)]
pub struct Rim {
    /// For the shrunk mover. The mover is too deep on its solid side.
    pub curve: Curve,
    /// The rim of the real mover is this one moved by `shift`, and then out by `give`.
    shift: Xy,
    give: f64,
    /// Whether this is a straight face of the curve.
    is_face: bool,
    pub touch: Touch,
}

/// The point that touches, where one is known beforehand.
#[derive(Clone, Copy, Debug)]
pub enum Touch {
    OnCurve(Xy),
    /// A corner of the mover's core.
    Corner(Xy),
}

/// Where a rim stops a mover that travels along a line.
#[derive(Clone, Copy, Debug)]
pub struct Stop {
    /// The distance at which the mover would be too deep.
    pub sunk: f64,
    /// The distance at which it touches.
    pub distance: f64,
    pub normal: Xy,
}

impl Fit<'_> {
    /// Visits the rims of a curve, but for straight ones whose normal `faces` refuses.
    #[inline(always)]
    pub fn rims(&self, curve: &Curve, faces: impl Fn(Xy) -> bool, mut visit: impl FnMut(&Rim)) {
        // On the carrier, so that the rims of one curve meet each other exactly.
        let on_carrier =
            |end: Xy| if end.is_far() || curve.a == curve.b { end } else { curve.foot(end) };
        let curve = Curve { a: on_carrier(curve.a), b: on_carrier(curve.b), ..*curve };
        if curve.is_arc() {
            self.arc_rims(&curve, &mut visit);
        } else {
            if faces(curve.pole) {
                visit(&self.face_rim(&curve));
            }
            if curve.is_wall() && faces(-curve.pole) {
                visit(&self.face_rim(&curve.reversed()));
            }
        }
        for (from, to, outward) in self.sides() {
            if faces(-outward) {
                let mut visit_at = |point: Xy| {
                    if !point.is_far() {
                        let base = point - outward * self.radius;
                        let rim = Curve::facing(base - from, base - to, -outward, curve.tag);
                        visit(&Rim {
                            curve: rim,
                            shift: Xy::ZERO,
                            give: self.inset + self.give,
                            is_face: false,
                            touch: Touch::OnCurve(point),
                        });
                    }
                };
                if !curve.is_arc() {
                    visit_at(curve.extreme(-outward));
                    continue;
                }
                visit_at(curve.a);
                visit_at(curve.b);
                if curve.level > 0.0 && curve.covers(-outward) {
                    visit_at(curve.pole - outward * curve.level);
                }
            }
        }
        if self.radius > 0.0 {
            for corner in &self.hull.corners {
                // A whole circle has no ends.
                let is_whole = curve.is_arc() && curve.a == curve.b;
                for end in [curve.a, curve.b] {
                    if !end.is_far() && !is_whole {
                        let rim = Curve::circle(end - corner.at, self.radius, curve.tag);
                        visit(&Rim {
                            curve: rim,
                            shift: Xy::ZERO,
                            give: self.give,
                            is_face: false,
                            touch: Touch::OnCurve(end),
                        });
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn face_rim(&self, face: &Curve) -> Rim {
        let (normal, corners) = (face.pole, &self.hull.corners[..]);
        let lowest = corners[1..].iter().fold(&corners[0], |low, corner| {
            if normal.dot(corner.at - low.at) < 0.0 { corner } else { low }
        });
        let (at, mut ends) = (self.corner(lowest), [0.0_f64; 2]);
        // A side that lies flat on the face lengthens the rim by its own length.
        for corner in
            corners.iter().filter(|corner| normal.dot(corner.at - lowest.at) <= TOUCHING * self.tol)
        {
            let along = normal.cross(at - self.corner(corner));
            ends = [min(ends[0], along), max(ends[1], along)];
        }
        let offset = normal * self.radius - at;
        let (a, b) =
            (face.a + offset + normal.left() * ends[0], face.b + offset + normal.left() * ends[1]);
        let curve =
            Curve { a, b, level: face.level + normal.dot(offset), kind: Kind::Line, ..*face };
        Rim {
            curve,
            shift: at - lowest.at,
            give: self.give,
            is_face: true,
            touch: Touch::Corner(lowest.at),
        }
    }

    #[inline]
    fn arc_rims(&self, arc: &Curve, visit: &mut impl FnMut(&Rim)) {
        // A mover that is rounder than a hollow touches only its ends. One that fits it exactly
        // has a rim that is a point.
        let level = arc.level + self.radius;
        if arc.level < 0.0 && level > self.tol {
            return;
        }
        let level = if arc.level < 0.0 { min(level, -NOISE * self.tol) } else { level };
        for corner in &self.hull.corners {
            let (at, scale) = (self.corner(corner), level / arc.level);
            let end = |end: Xy| arc.pole - at + (end - arc.pole) * scale;
            let curve = Curve { a: end(arc.a), b: end(arc.b), pole: arc.pole - at, level, ..*arc };
            visit(&Rim {
                curve,
                shift: at - corner.at,
                give: self.give,
                is_face: false,
                touch: Touch::Corner(corner.at),
            });
        }
    }
}

impl Rim {
    /// The carrier of the real mover's rim, as a centre and a signed radius, if this is an arc.
    pub fn real_circle(&self) -> (Xy, f64) {
        let level = self.curve.level + self.give;
        (self.curve.pole + self.shift, if self.curve.level < 0.0 { min(level, 0.0) } else { level })
    }

    /// The carrier of the real mover's rim.
    pub fn real(&self) -> Curve {
        if self.curve.is_arc() {
            let (pole, level) = self.real_circle();
            return Curve { pole, level, ..self.curve };
        }
        Curve {
            level: self.curve.level + self.give + self.curve.pole.dot(self.shift),
            ..self.curve
        }
    }

    /// Whether a point of the carrier is on the rim, or within `slack` of its ends.
    #[inline(always)]
    pub fn reaches(&self, point: Xy, slack: f64) -> bool {
        self.curve.spans(point)
            || point.is_within(slack, self.curve.a)
            || point.is_within(slack, self.curve.b)
    }

    /// How far past the rim a mover may start and not overlap. The rim still stops it from there.
    #[inline(always)]
    pub fn leeway(&self, tol: f64) -> f64 {
        let shrunk_by = self.give + self.shift.x.abs() + self.shift.y.abs();
        shrunk_by * (OVERLAP_DEPTH / CORNER_DEPTH - 1.0) + NOISE * tol
    }

    /// Where the rim stops a mover, however far along the line that is.
    #[inline(always)]
    pub fn stop(&self, line: &Line, tol: f64) -> Option<Stop> {
        if self.curve.is_arc() { self.round_stop(line, tol) } else { self.flat_stop(line, tol) }
    }

    #[inline(always)]
    fn flat_stop(&self, line: &Line, tol: f64) -> Option<Stop> {
        let (rim, normal) = (&self.curve, self.curve.pole);
        let (rate, height) = (-normal.dot(line.direction), normal.dot(line.origin) - rim.level);
        if rate <= 4.0 * ANGLE_NOISE || height < -self.leeway(tol) {
            return None;
        }
        let (slide, slack) = (normal.cross(line.direction), NOISE * tol);
        let (before, after) =
            (normal.cross(rim.a - line.origin) - slack, normal.cross(rim.b - line.origin) + slack);
        let (inverse, real) = (1.0 / rate, height - self.give - normal.dot(self.shift));
        let meets = |height: f64, aside: f64| {
            let is_on = |along: f64| (before..=after).contains(&along);
            Some(max(height, 0.0) * inverse)
                .filter(|distance| is_on(distance * slide) & is_on(distance * slide - aside))
        };
        // A face stops a corner sooner, when it has been shrunk less far along its miter. It must
        // be on the face there too, or a sharp one would snag on an end that it is flush with.
        let unshrunk = max(1.0 - FACE_DEPTH * tol / normal.dot(self.shift).abs(), 0.0);
        let sooner = || meets(real + FACE_DEPTH * tol, unshrunk * normal.cross(self.shift));
        let sunk = self.is_face.then(sooner).flatten().or_else(|| meets(height, 0.0))?;
        let mut distance = if real <= TOUCHING * tol { 0.0 } else { min(real * inverse, sunk) };
        // A mover that comes in flat may be level with the rim before it has reached it.
        let margin = height - real;
        if !(before - margin..=after + margin).contains(&(distance * slide)) {
            distance =
                min(if slide > 0.0 { before - margin } else { after + margin } / slide, sunk);
        }
        Some(Stop { sunk, distance: max(distance, 0.0), normal })
    }

    #[inline(always)]
    fn round_stop(&self, line: &Line, tol: f64) -> Option<Stop> {
        let rim = &self.curve;
        let (along, beside, sign) =
            (line.along(rim.pole), line.beside(rim.pole), 1f64.copysign(rim.level));
        let is_in_leeway = || rim.height(line.origin) >= -self.leeway(tol);
        // From just past a hollow, a line that misses it leads deeper.
        if beside.abs() >= rim.radius() && !(sign < 0.0 && is_in_leeway()) {
            return None;
        }
        let sunk = along - sign * half_chord(rim.radius(), beside);
        if sunk < 0.0 && !(along * sign > 0.0 && is_in_leeway())
            || rim.a != rim.b && !self.reaches(line.at(max(sunk, 0.0)), NOISE * tol)
        {
            return None;
        }
        let ((center, level), sunk) = (self.real_circle(), max(sunk, 0.0));
        let (along, beside) = (line.along(center), line.beside(center));
        // A path that is tangent to a hollow but for rounding touches it where it is nearest.
        let is_tangent = sign < 0.0 && level.abs() - beside.abs() <= 2.0 * TOUCHING * tol;
        let half = if is_tangent { 0.0 } else { half_chord(level.abs(), beside) };
        let distance = min(max(along - sign * half, 0.0), sunk);
        let spoke = if level.abs() > 8.0 * tol {
            line.at(distance) - center
        } else {
            line.at(sunk) - rim.pole
        };
        Some(Stop { sunk, distance, normal: spoke.unit_or(-line.direction * sign) * sign })
    }
}
