//! Probes round a walker: for a ledge to step onto, a way past a corner, and the ground underfoot.
//!
//! None depends on the length of the frame, so all find the same at any frame rate (guide, rule 13).

use super::settings::Settings;
use crate::collide::slop::CORNER_DEPTH;
use crate::edge::Curve;
use crate::math::Xy;
use crate::math::tolerance::{MARGIN, ROUNDING};
use crate::ray::Surface;
use crate::world::{CastHit, Hit64, ShapeQuery};

/// A ledge that can be stepped onto: go up by `rise`, forward by `run`, and down.
pub(super) struct Ledge {
    pub rise: f64,
    pub run: f64,
}

impl Settings {
    /// Looks for walkable ground just ahead, at most `height` above the feet. It goes up and across,
    /// and drops from there and from ever nearer places, so that a narrow tread is found too.
    pub(super) fn ledge(
        &self,
        query: &ShapeQuery<'_>,
        position: Xy,
        forward: Xy,
        height: f64,
    ) -> Option<Ledge> {
        let up = self.up;
        let shape = query.shape;
        if height <= 0.0 {
            return None;
        }
        let rise = query.cast(position, up, height);
        let across =
            query.cast(rise.end.origin, forward, shape.radius + height + 2.0 * MARGIN * query.slop);
        let is_landing = |hit: CastHit| {
            let Hit64 { surface, arrival, .. } = hit.contact;
            let above_feet = (arrival.position() - position).dot(up) + shape.support(-up);
            self.is_walkable(surface.normal) && above_feet <= height + CORNER_DEPTH * surface.tol
        };
        // A shorter run could be taken up by the slop, and come down where it started.
        let least = 2.0 * MARGIN * across.hit.map_or(0.0, |hit| hit.contact.surface.tol);
        let runs = [1.0, 0.5, 0.25, 0.125, 0.0625].map(|share| share * across.length);
        let run = runs.into_iter().take_while(|&run| run > least).find(|&run| {
            let drop = query.cast(rise.end.origin + forward * run, -up, rise.length + query.slop);
            drop.hit.is_some_and(is_landing)
        })?;
        Some(Ledge { rise: rise.length, run })
    }

    /// The shift to one side with which a rising walker clears the corner above it, if any.
    pub fn past_corner(&self, query: &ShapeQuery<'_>, position: Xy, side: Xy) -> Option<Xy> {
        if self.corner_correction <= 0.0 {
            return None;
        }
        let aside = query.cast(position, side, self.corner_correction);
        let up =
            query.cast(aside.end.origin, self.up, query.shape.inner_radius + MARGIN * query.slop);
        if up.hit.is_some() {
            return None;
        }
        let back = query.cast(up.end.origin, -side, aside.length);
        // Under a sloping ceiling there is room beside the walker too, but no corner.
        back.hit
            .filter(|hit| !self.is_ceiling(hit.normal()))
            .map(|_| side * (aside.length - back.length))
    }

    /// Of the surfaces that are level with a contact, the point nearest to the middle of the feet.
    /// Also returns how far the feet have sunk below it.
    pub fn underfoot(&self, query: &ShapeQuery<'_>, position: Xy, hit: &CastHit) -> (Hit64, f64) {
        let Hit64 { surface, arrival, .. } = hit.contact;
        let shape = query.shape;
        let normal = surface.normal;
        let slop = surface.tol;
        let depth = shape.support(-normal);
        let lowest = shape.vertices.iter().map(|vertex| vertex.at);
        let lowest = lowest.filter(|at| shape.radius - at.dot(normal) >= depth - ROUNDING * slop);
        let (sum, count) = lowest.fold((Xy::ZERO, 0.0), |(sum, count), at| (sum + at, count + 1.0));
        let foot = position + sum / count - normal * shape.radius;

        let level_point = |curve: &Curve| {
            let point = curve.closest(foot);
            let is_top = curve.is_wall() || curve.normal_at(point).dot(normal) >= self.min_cos;
            (is_top && normal.dot(point - arrival.position()).abs() <= CORNER_DEPTH * slop)
                .then_some(point)
        };
        let rank =
            |hit: &Hit64| ((hit.arrival.position() - foot).length(), hit.body, hit.surface.tag);
        let mut best = hit.contact;
        if let Some(point) = hit.edge.as_ref().and_then(|(curve, _)| level_point(curve)) {
            best.arrival.line.origin = point;
        }
        if rank(&best).0 > MARGIN * slop {
            let bounds = shape.bounds(position).grown(MARGIN * slop);
            query.bodies(bounds, |body| {
                body.curves_within(bounds, |curve| {
                    let Some(point) = level_point(curve) else { return };
                    let contact =
                        Hit64::at(point, -self.up, Surface { tag: curve.tag, ..surface }, body);
                    if rank(&contact) < rank(&best) && query.world.admits(|| contact) {
                        best = contact;
                    }
                });
            });
        }
        (best, normal.dot(best.arrival.position() - foot))
    }
}
