//! The first thing that stops a mover on a straight path.

use super::points::overlap_at;
use super::{Met, World};
use crate::contact::{Fit, Hull, Rim, Stop, Touch};
use crate::csg::Solid;
use crate::edge::Curve;
use crate::math::float::{max, min};
use crate::math::tolerance::{
    BODY_MARGIN, MIN_MOVER_RADIUS, OVERLAP_DEPTH, TOUCHING, parallel, tolerance,
};
use crate::math::{Line, Xy};
use crate::primitive::Convex;
use crate::ray::Surface;
use crate::scene::Placed;

/// What stops a mover.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub met: Met,
    pub rim: Rim,
    /// The distance at which the mover would have been too deep. Blocks are compared by this, so
    /// a face wins over a corner that is level with it.
    pub sunk: f64,
    pub curve: Curve,
}

/// How far a sweep looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// A surface counts if the mover would be too deep in it by this distance.
    Exactly(f64),
    /// A surface counts if the mover touches it before this distance, and is heading on into it.
    /// So a mover that presses on the ground meets it, however short its step.
    Pressing(f64),
}

impl Block {
    #[inline(always)]
    pub(crate) fn new(
        body: &Placed<'_>,
        fit: &Fit<'_>,
        curve: &Curve,
        rim: &Rim,
        stop: Stop,
        line: &Line,
    ) -> Self {
        let position = match rim.touch {
            Touch::OnCurve(point) => point,
            Touch::Corner(corner) => {
                curve.closest(line.origin + corner - stop.normal * (fit.radius + fit.give))
            }
        };
        let surface = Surface::new(stop.distance, stop.normal, curve.tag, fit.tol);
        Self {
            met: Met::at(position, line.direction, surface, body),
            rim: *rim,
            sunk: stop.sunk,
            curve: *curve,
        }
    }

    /// Whether something that is too deep at `sunk` comes before this.
    #[inline(always)]
    pub(crate) fn yields_to(&self, sunk: f64, body: &Placed<'_>, curve: &Curve) -> bool {
        sunk < self.sunk
            || sunk == self.sunk
                && body.id.cmp(&self.met.body).then_with(|| curve.order(&self.curve)).is_lt()
    }
}

impl World<'_> {
    /// The first contact on a path, or the overlap at its start.
    pub fn sweep(&self, hull: &Hull, from: Xy, by: Xy) -> Option<Met> {
        if !(from.is_in_range() && by.is_finite()) {
            return None;
        }
        let mut line = Line { origin: from, direction: by.unit_or(Xy::X) };
        let (reach, mut overlap) = (Reach::Exactly(by.dot(line.direction)), None::<Met>);
        let mut block = self.block_on(hull, &line, reach, |body| {
            if overlap.is_none_or(|first| body.id < first.body)
                && self.sinks(body, hull, from, OVERLAP_DEPTH)
            {
                overlap = Some(overlap_at(body, from + hull.hub));
            }
        });
        if let Some(overlap) = overlap {
            let Some(offset) = self.lift_thin(hull, from, overlap.surface.tol) else {
                return Some(overlap);
            };
            line.origin += offset;
            block = self.block(hull, &line, reach);
        }
        block.filter(|_| by != Xy::ZERO).map(|block| block.met)
    }

    /// A thin mover that is put on a surface is within its least radius of it. This lifts it off.
    pub(crate) fn lift_thin(&self, hull: &Hull, position: Xy, tol: f64) -> Option<Xy> {
        let tol = max(tol, tolerance(self.grain, hull.magnitude(position)));
        if hull.is_thin(tol) {
            self.push_out(hull, position, 2.0 * MIN_MOVER_RADIUS * tol)
        } else {
            None
        }
    }

    /// Whether a mover is more than `depth` tolerances into a body that counts.
    #[inline]
    pub(crate) fn sinks(&self, body: &Placed<'_>, hull: &Hull, position: Xy, depth: f64) -> bool {
        let (tol, hub) = (body.tol(hull.magnitude(position)), position + hull.hub);
        if matches!(body.solid, Solid::Primitive(it, _) if it.height(hub) > hull.reach + MIN_MOVER_RADIUS * tol)
        {
            return false;
        }
        self.sunk_by(body, &hull.fit(tol, depth), position).is_some()
    }

    /// If a shrunk mover overlaps a body that counts: a curve that it meets, unless it is buried.
    pub(super) fn sunk_by(
        &self,
        body: &Placed<'_>,
        fit: &Fit<'_>,
        position: Xy,
    ) -> Option<Option<Curve>> {
        let (hub, mut met) = (position + fit.hull.hub, None);
        body.curves_while(fit.hull.bounds(position).grown(BODY_MARGIN * fit.tol), |curve| {
            met = fit.meets(position, curve).then_some(*curve);
            met.is_none()
        });
        ((met.is_some() || body.holds(hub)) && self.admits(|| overlap_at(body, hub))).then_some(met)
    }

    /// The first thing that stops a mover which starts free.
    pub(crate) fn block(&self, hull: &Hull, line: &Line, reach: Reach) -> Option<Block> {
        self.block_on(hull, line, reach, |_| {})
    }

    /// `inspect` is shown every body that may be at the start, and perhaps others.
    #[inline(always)]
    fn block_on(
        &self,
        hull: &Hull,
        line: &Line,
        reach: Reach,
        mut inspect: impl FnMut(&Placed<'_>),
    ) -> Option<Block> {
        let (Reach::Exactly(length) | Reach::Pressing(length), magnitude) =
            (reach, hull.magnitude(line.origin));
        let (mut first, mut limit) = (None, length);
        self.along(
            &hull.corridor(line, BODY_MARGIN * tolerance(self.grain, magnitude)),
            length,
            |body| {
                inspect(body);
                let fit = hull.fit(body.tol(magnitude), OVERLAP_DEPTH);
                let corridor = hull.corridor(line, BODY_MARGIN * fit.tol);
                let width = corridor.half.dot(line.direction.left().abs()) + corridor.radius;
                body.curves_along(&corridor, limit, |curve| {
                    let [a, b] = curve.sides(&corridor.line, 0.0);
                    // The ends of a side that faces away belong to other sides too.
                    let is_facing = curve.is_wall() | (curve.pole.dot(line.direction) <= 0.0);
                    if curve.is_arc() | is_facing & (min(a, b) <= width) & (max(a, b) >= -width) {
                        self.try_curve(body, &fit, curve, line, reach, &mut first);
                        limit =
                            first.as_ref().map_or(length, |first: &Block| min(first.sunk, length));
                    }
                    limit
                });
                limit
            },
        );
        first
    }

    #[inline(never)]
    fn try_curve(
        &self,
        body: &Placed<'_>,
        fit: &Fit<'_>,
        curve: &Curve,
        line: &Line,
        reach: Reach,
        first: &mut Option<Block>,
    ) {
        let least_rate = if curve.is_endless() { parallel(self.grain) } else { 0.0 };
        fit.rims(
            curve,
            |normal| normal.dot(line.direction) < -least_rate,
            |rim| {
                let Some(stop) = rim.stop(line, fit.tol) else { return };
                let counts = match reach {
                    Reach::Exactly(length) => stop.sunk <= length,
                    Reach::Pressing(length) => {
                        // Rounding a velocity tilts it, and that is not pressing.
                        let presses = rim.curve.is_arc()
                            || stop.normal.dot(line.direction) < -2.0 * self.grain;
                        stop.sunk <= length
                            || presses && stop.distance <= max(length - TOUCHING * fit.tol, 0.0)
                    }
                };
                if counts
                    && first.as_ref().is_none_or(|first| first.yields_to(stop.sunk, body, curve))
                {
                    let block = Block::new(
                        body,
                        fit,
                        curve,
                        rim,
                        stop,
                        &Line { origin: line.at(stop.distance), ..*line },
                    );
                    if self.admits(|| block.met) {
                        *first = Some(block);
                    }
                }
            },
        );
    }
}
