//! A finished envelope as a region: what it holds, and its outline.

use super::envelope::Envelope;
use crate::edge::{Curve, Kind};
use crate::math::Xy;
use crate::math::float::min;
use crate::math::tolerance::REL_TOL_F64;
use crate::ray::Tag;
use alloc::vec::Vec;

impl Envelope {
    pub fn sees(&self, point: Xy) -> bool {
        let angle = if point == self.eye { 0.0 } else { self.angle(point) };
        let sector = self.sectors.get(self.sectors.partition_point(|sector| sector.to < angle));
        let depth = |curve: u32| self.depth(&self.curves[curve as usize], self.direction(angle));
        point.is_in_range()
            && sector.is_some_and(|sector| point.is_within(depth(sector.curve), self.eye))
    }

    /// What is seen in each sector, counter-clockwise.
    pub fn seen(&self) -> impl Iterator<Item = Curve> {
        let starts = [0.0].into_iter().chain(self.sectors.iter().map(|sector| sector.to));
        self.sectors.iter().zip(starts).map(|(sector, from)| {
            let curve = &self.curves[sector.curve as usize];
            let point = |angle: f64| {
                let direction = self.direction(if angle < 4.0 { angle } else { 0.0 });
                self.eye + direction * min(self.depth(curve, direction), self.curves[0].radius())
            };
            let a = point(from);
            let b = point(sector.to);
            let middle = point(0.5 * (from + sector.to));
            // An arc is more than a semicircle if its centre and its midpoint are on the same side of the
            // chord.
            let is_major = if a == b {
                sector.to - from > 2.0
            } else {
                (b - a).cross(middle - a) * (b - a).cross(curve.center() - a) > 0.0
            };
            let part = curve.reversed().part(
                a,
                b,
                if is_major && curve.signed_radius() < 0.0 { 4.0 } else { 0.0 },
            );
            // A wall that is seen is a side of the region like any other.
            if part.is_wall() { Curve { kind: Kind::Line, ..part } } else { part }
        })
    }

    pub fn outline(&self) -> Vec<Curve> {
        let is_cone = self.sectors.last().is_some_and(|last| last.to < 4.0);
        let seen: Vec<_> = self.seen().collect();
        let mut outline = Vec::new();
        let noise = REL_TOL_F64 * self.curves[0].magnitude();
        let mut at = seen.last().filter(|_| !is_cone).map_or(self.eye, |last| last.b);
        for curve in seen {
            let is_joined = curve.a.is_within(noise, at);
            if !is_joined {
                outline.push(Curve::line(at, curve.a, Tag::default()));
            }
            outline.push(Curve { a: if is_joined { at } else { curve.a }, ..curve });
            at = curve.b;
        }
        if is_cone {
            outline.push(Curve::line(at, self.eye, Tag::default()));
        }
        outline
    }
}
