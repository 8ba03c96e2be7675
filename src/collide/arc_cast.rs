//! A shape cast along an arc, as when a ball follows a pinball lane or a half-pipe.

use super::{Impact, Inset, MinkowskiEdge};
use crate::edge::Curve;
use crate::math::float::{atan2, max};
use crate::math::tolerance::{MARGIN, NOISE, REL_TOL_F64, tolerance};
use crate::math::{Aabb, Line, Xy};
use core::f64::consts::{PI, TAU};

/// The way of a shape's origin round a concave Minkowski edge. Distances are along the arc.
#[derive(Clone, Copy)]
pub struct ArcPath {
    /// Its signed radius is positive if the path runs counter-clockwise.
    circle: Curve,
    /// The direction from the centre to the start.
    spoke: Xy,
    /// How far it is to the end of the edge.
    pub length: f64,
}

impl ArcPath {
    /// The path along an edge from the start of a line, if the edge is a concave arc with room to run round.
    /// The path keeps the shape's current depth, since exactly on the edge it could be too deep in something
    /// else.
    pub fn along(edge: &MinkowskiEdge, heading: &Line, slop: f64) -> Option<Self> {
        let arc = &edge.curve;
        let real = edge.real();
        if !arc.is_arc() || real.signed_radius() >= -MARGIN * slop {
            return None;
        }
        let spoke = heading.origin - real.center();
        let signed_radius = spoke.length().copysign(spoke.cross(heading.direction));
        let circle = Curve::circle(real.center(), signed_radius, arc.tag);
        let path = Self { circle, spoke: spoke.unit()?, length: f64::INFINITY };
        // A concave arc runs clockwise from `a` to `b`.
        let end = if signed_radius > 0.0 { arc.a } else { arc.b } - arc.center();
        Some(if arc.a == arc.b { path } else { Self { length: path.distance_to(end), ..path } })
    }

    pub fn radius(&self) -> f64 {
        self.circle.radius()
    }

    /// Whether a direction leads from the start into the concave arc's wall.
    pub fn heads_out(&self, direction: Xy) -> bool {
        direction.dot(self.spoke) > 0.0
    }

    /// The distance to the point that lies in a direction from the centre, up to a whole turn.
    pub fn distance_to(&self, spoke: Xy) -> f64 {
        let sine = self.spoke.cross(spoke) * 1f64.copysign(self.circle.signed_radius());
        let angle = atan2(sine, self.spoke.dot(spoke));
        self.radius() * if angle < 0.0 { angle + TAU } else { angle }
    }

    /// The position and the heading after a distance.
    pub fn at(&self, distance: f64) -> Line {
        let spoke = self.spoke.turned(Xy::from_angle(distance / self.circle.signed_radius()));
        let direction = spoke.left() * 1f64.copysign(self.circle.signed_radius());
        Line { origin: self.circle.center() + spoke * self.radius(), direction }
    }

    /// The centre, and the angle that the path turns through in a distance.
    pub fn turn(&self, distance: f64) -> (Xy, f64) {
        (self.circle.center(), distance / self.circle.signed_radius())
    }

    /// A box round the path up to a distance.
    pub fn bounds(&self, distance: f64) -> Aabb {
        if distance >= PI * self.radius() {
            return self.circle.bounds();
        }
        self.circle.part(self.start(), self.at(distance).origin, 0.0).bounds()
    }

    fn start(&self) -> Xy {
        self.circle.center() + self.spoke * self.radius()
    }

    /// The distance at which the path enters a carrier (a curve's whole line or circle) at a point that
    /// `counts`.
    fn entry(&self, carrier: &Curve, counts: impl Fn(Xy) -> bool) -> Option<f64> {
        let Curve { center_or_normal: center, radius_or_offset: signed_radius, .. } = self.circle;
        let enters =
            |point: Xy| carrier.normal_at(point).dot((point - center).left()) * signed_radius < 0.0;
        let mut points = self.circle.meet(carrier, 0.0, 0.0).points();
        points.find(|&point| enters(point) && counts(point)).map(|at| self.distance_to(at - center))
    }
}

impl Inset<'_> {
    /// Where an edge stops the shape within a length of an arc. See [`Self::cast`].
    pub fn cast_arc(
        &self,
        edge: &MinkowskiEdge,
        path: &ArcPath,
        length: f64,
        touching: f64,
    ) -> Option<Impact> {
        // The path may be a far larger circle than the edge's body, and so be rounded more.
        let noise = NOISE * max(self.slop, tolerance(REL_TOL_F64, path.circle.magnitude()));
        // If the start is on the edge or just past it, shift the edge so that the start is just outside.
        let height = edge.curve.height(path.start());
        let is_on = (-self.leeway(edge) - noise..noise).contains(&height);
        let shift = if is_on { noise - height } else { 0.0 };
        let carrier = Curve { radius_or_offset: edge.curve.radius_or_offset - shift, ..edge.curve };
        let too_deep = path.entry(&carrier, |point| edge.reaches(point, noise + shift))?;

        // A touch that comes later than being too deep is one that is already behind.
        let real = edge.real();
        let gap = edge.real().height(path.start());
        let distance = match path.entry(&real, |_| true).filter(|&touch| touch <= too_deep) {
            Some(touch) if gap > touching || touch > MARGIN * self.slop => touch,
            None if too_deep > length => return None,
            _ if gap <= self.slop => 0.0,
            _ => too_deep,
        };
        let normal = || edge.curve.normal_at(path.at(distance).origin);
        (distance < length).then(|| Impact { too_deep, distance, normal: normal() })
    }
}
