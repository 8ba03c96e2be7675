//! Fitting a smooth curve with biarcs: pairs of arcs that have its tangent at both ends, and share one
//! where they meet (Bolton, 1975).

use crate::Error;
use crate::edge::{Curve, Kind};
use crate::math::float::{atan2, cbrt, clamp, max, min};
use crate::math::tolerance::{MAX_MAGNITUDE, NOISE, REL_TOL_F64, tolerance};
use crate::math::{Aabb, Xy, check};
use crate::ray::Tag;
use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};

/// The accuracy when none is given, and the finest, as shares of the size of what is fitted.
const DEFAULT_ACCURACY: f64 = 1e-4;
const FINEST_ACCURACY: f64 = 1e-9;

/// How many points of a curve each biarc is checked against, and the share of the accuracy allowed at those
/// points. The rest is a margin for the error between samples.
const CHECKED_POINTS: u32 = 24;
const ACCURACY_SHARE: f64 = 0.95;

/// The most radians between a biarc's chord and its tangent at either end.
const MAX_CHORD_ANGLE: f64 = 1.0;

/// A fitted arc that is this many times wider than the coordinates is made straight, since its own
/// rounding would coarsen the tolerance.
const MAX_RADIUS: f64 = 4096.0;

/// An arc of the image of a circle: `center + axes[0] cos θ + axes[1] sin θ`.
#[derive(Clone, Copy)]
pub(crate) struct Ellipse {
    pub center: Xy,
    pub axes: [Xy; 2],
    pub start: f64,
    pub sweep: f64,
}

impl Ellipse {
    pub fn checked(
        center: Xy,
        radii: Xy,
        rotation: f64,
        [from, to]: [f64; 2],
    ) -> Result<Self, Error> {
        let axis = Xy::from_angle(check::finite("rotation", rotation)?);
        let start = check::coordinate("angle", from)?;
        let axes =
            [axis * check::size("radius", radii.x)?, axis.left() * check::size("radius", radii.y)?];
        let sweep = check::coordinate("angle", to)? - start;
        // A whole turn that was rounded to `f32` may fall just short.
        let sweep = if sweep.abs() >= TAU * (1.0 - f64::from(f32::EPSILON)) {
            TAU.copysign(sweep)
        } else {
            sweep
        };
        Ok(Self { center: check::point("center", center)?, axes, start, sweep })
    }

    /// The point and the derivative at a share of the way.
    fn at(&self, share: f64) -> [Xy; 2] {
        let Xy { x: cos, y: sin } = Xy::from_angle(self.start + share * self.sweep);
        let [u, v] = self.axes;
        [self.center + u * cos + v * sin, (v * cos - u * sin) * self.sweep]
    }

    pub fn ends(&self) -> [Xy; 2] {
        [0.0, if self.sweep.abs() == TAU { 0.0 } else { 1.0 }].map(|share| self.at(share)[0])
    }

    pub fn size(&self) -> f64 {
        max(self.axes[0].length(), self.axes[1].length())
    }

    /// Two corners of a box that holds it.
    pub fn corners(&self) -> [Xy; 2] {
        [self.center - Xy::splat(self.size()), self.center + Xy::splat(self.size())]
    }

    /// If it is a circle, its radius, negative if it runs clockwise.
    fn signed_radius(&self) -> Option<f64> {
        let [u, v] = self.axes;
        let is_round = |turned: Xy| turned.is_within(REL_TOL_F64 * u.length(), v);
        (is_round(u.left()) || is_round(u.right()))
            .then(|| u.length().copysign(u.cross(v) * self.sweep))
    }
}

pub(crate) struct Fitter {
    pub accuracy: f64,
    wanted: Option<f64>,
    rel_tol: f64,
    tol: f64,
    magnitude: f64,
}

pub(super) fn line(from: Xy, to: Xy, curves: &mut Vec<Curve>) {
    if from != to {
        curves.push(Curve::line(from, to, Tag::default()));
    }
}

/// Appends the curves from `fit` in reverse, so that a curve is always fitted from the same end.
fn backward(curves: &mut Vec<Curve>, fit: impl FnOnce(&mut Vec<Curve>)) {
    let first = curves.len();
    fit(curves);
    curves[first..].reverse();
    curves[first..].iter_mut().for_each(|curve| *curve = curve.reversed());
}

impl Fitter {
    /// For curves within a box.
    pub fn new(bounds: Aabb, accuracy: Option<f64>, rel_tol: f64) -> Result<Self, Error> {
        let wanted = accuracy.map(|accuracy| check::positive("accuracy", accuracy)).transpose()?;
        Ok(Self::within(bounds, wanted, rel_tol))
    }

    fn within(bounds: Aabb, wanted: Option<f64>, rel_tol: f64) -> Self {
        let size = if bounds.is_empty() { 0.0 } else { 2.0 * bounds.half().magnitude() };
        let magnitude = if bounds.is_empty() { 0.0 } else { bounds.magnitude() };
        let tol = tolerance(rel_tol, magnitude);
        let accuracy =
            max(wanted.unwrap_or(DEFAULT_ACCURACY * size), max(tol, FINEST_ACCURACY * size));
        Self { accuracy, wanted, rel_tol, tol, magnitude }
    }

    /// A fitter for the one curve that these points enclose, so that the curve gives the same arcs in any
    /// path.
    pub fn for_curve(&self, points: &[Xy]) -> Self {
        Self::within(
            points.iter().copied().fold(Aabb::EMPTY, Aabb::with),
            self.wanted,
            self.rel_tol,
        )
    }

    /// The arc through three points. If they are in line, the lines through them.
    pub fn arc_through(&self, [a, through, b]: [Xy; 3], curves: &mut Vec<Curve>) {
        let first = through - a;
        let second = b - through;
        if a == b && a != through {
            let circle = Curve::circle((a + through) * 0.5, 0.5 * first.length(), Tag::default());
            return curves.push(Curve { a, b, ..circle });
        }
        // Tangent-chord angle: the start tangent is to the first chord as the whole chord is to the second.
        let tangent = first.turned((b - a).seen_from(second.unit_or(Xy::X))).unit();
        match tangent.and_then(|tangent| self.arc(a, tangent, b, MAX_MAGNITUDE)) {
            Some(arc) => curves.push(arc),
            None => [[a, through], [through, b]]
                .into_iter()
                .for_each(|[from, to]| line(from, to, curves)),
        }
    }

    /// The arc that leaves a point in a direction and ends at another, unless it is as good as straight.
    fn arc(&self, a: Xy, tangent: Xy, b: Xy, max_radius: f64) -> Option<Curve> {
        let chord = (b - a).seen_from(tangent);
        let signed_radius = 0.5 * chord.length_squared() / chord.y;
        let bulge = 0.25 * chord.y.abs();
        let kind = if chord.x < 0.0 { Kind::MajorArc } else { Kind::MinorArc };
        let is_bent = signed_radius.abs() <= max_radius
            && bulge > max(NOISE * self.tol, REL_TOL_F64 * signed_radius.abs());
        is_bent.then(|| Curve {
            a,
            b,
            center_or_normal: a + tangent.left() * signed_radius,
            radius_or_offset: signed_radius,
            kind,
            tag: Tag::default(),
        })
    }

    pub fn cubic(&self, [a, b, c, d]: [Xy; 4], curves: &mut Vec<Curve>) {
        if d.order(a).then(c.order(b)).is_lt() {
            return backward(curves, |curves| self.cubic([d, c, b, a], curves));
        }
        let at = |t: f64| {
            let mix = |p: Xy, q: Xy| p + (q - p) * t;
            let [early, late] = [mix(mix(a, b), mix(b, c)), mix(mix(b, c), mix(c, d))];
            [mix(early, late), (late - early) * 3.0]
        };
        self.fit(&at, [a, d], curves);
    }

    /// `ends` are within the tolerance of the arc's own.
    pub fn ellipse(&self, ellipse: &Ellipse, [a, b]: [Xy; 2], curves: &mut Vec<Curve>) {
        let Some(signed_radius) = ellipse.signed_radius() else {
            if ellipse.sweep < 0.0 {
                let forward = Ellipse {
                    start: ellipse.start + ellipse.sweep,
                    sweep: -ellipse.sweep,
                    ..*ellipse
                };
                return backward(curves, |curves| self.ellipse(&forward, [b, a], curves));
            }
            return self.fit(&|share| ellipse.at(share), [a, b], curves);
        };
        let kind = if ellipse.sweep.abs() > PI { Kind::MajorArc } else { Kind::MinorArc };
        let is_real = signed_radius != 0.0 && (a != b || kind == Kind::MajorArc);
        if is_real {
            curves.push(Curve {
                a,
                b,
                center_or_normal: ellipse.center,
                radius_or_offset: signed_radius,
                kind,
                tag: Tag::default(),
            });
        }
    }

    /// Fits a curve that gives its point and derivative from 0 to 1, in steps as long as will do.
    fn fit(&self, at: &dyn Fn(f64) -> [Xy; 2], [mut from, end]: [Xy; 2], curves: &mut Vec<Curve>) {
        // Where the derivative vanishes, estimate the tangent by a finite difference.
        let tangent = |t: f64, way: f64| {
            let [point, derivative] = at(t);
            let moves = derivative.length() > self.tol;
            if moves { derivative.unit() } else { ((at(t + way / 4096.0)[0] - point) * way).unit() }
        };
        let mut start = 0.0;
        let mut step = 1.0;
        let mut has_grown = false;
        let goal = ACCURACY_SHARE * self.accuracy;
        while start < 1.0 {
            let stop = min(start + step, 1.0);
            let to = if stop < 1.0 { at(stop)[0] } else { end };
            let smooth = tangent(start, 1.0)
                .zip(tangent(stop, -1.0))
                .and_then(|(p, q)| self.biarc([from, to], [p, q]));
            // At a cusp there is no biarc, and a line will do once it is short enough.
            let pair = smooth.unwrap_or([Curve::line(from, to, Tag::default()); 2]);
            let points = (1..CHECKED_POINTS).map(|sample| {
                at(start + (stop - start) * f64::from(sample) / f64::from(CHECKED_POINTS))[0]
            });
            let miss = |point: Xy| {
                pair.iter()
                    .map(|arc| (arc.closest(point) - point).length())
                    .fold(f64::INFINITY, min)
            };
            let error = points.map(miss).fold(0.0, max);
            // The error goes with the cube of the step. One that could be longer is tried again, once.
            let growth = clamp(0.99 * cbrt(goal / error), 0.25, 2.0);
            step = (stop - start) * growth;
            let is_timid = growth > 1.02 && stop < 1.0 && !core::mem::replace(&mut has_grown, true);
            if error <= goal && !is_timid {
                has_grown = false;
                curves.extend(
                    pair[..1 + usize::from(smooth.is_some())].iter().filter(|arc| arc.a != arc.b),
                );
                from = to;
                start = stop;
            }
        }
    }

    /// The biarc whose two chords are of one length.
    fn biarc(&self, [a, b]: [Xy; 2], tangents: [Xy; 2]) -> Option<[Curve; 2]> {
        let way = (b - a).unit()?;
        let [first, last] = tangents.map(|tangent| atan2(way.cross(tangent), way.dot(tangent)));
        let is_gentle = max(first.abs(), last.abs()) <= MAX_CHORD_ANGLE;
        if !is_gentle {
            return None;
        }
        let lean = Xy::from_angle(0.25 * (first - last));
        let joint = a + (b - a).turned(lean) / (2.0 * lean.x);
        let part = |from: Xy, tangent: Xy| {
            self.arc(from, tangent, joint, MAX_RADIUS * self.magnitude)
                .unwrap_or_else(|| Curve::line(from, joint, Tag::default()))
        };
        Some([part(a, tangents[0]), part(b, -tangents[1]).reversed()])
    }
}
