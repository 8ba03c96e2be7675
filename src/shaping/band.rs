//! The band that lies within a distance to the right of closed rings of curves.
//!
//! Each curve sweeps a strip along its normals, and each convex corner a wedge. All their outlines run
//! one way round, so their union is where the sum of their windings is positive. In that sum the sides
//! between neighbours cancel, which leaves the raw offset curve (Chen and McMains, 2005).

use super::magnitude;
use crate::Error;
use crate::arrangement::{Region, Regions};
use crate::edge::{Curve, Kind};
use crate::math::float::{max, min};
use crate::math::tolerance::{MARGIN, tolerance};
use crate::math::{Scalar, Xy, check};
use alloc::vec::Vec;
use core::ops::Range;

/// The form of the outer side of a corner, in an [offset](crate::Shape::offset_with) or a
/// [stroke](crate::Path::stroke_with).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Join<T: Scalar = f32> {
    /// An arc about the corner.
    #[default]
    Round,
    /// A straight cut.
    Bevel,
    /// A point, unless that is more than this many times as far from the corner as the sides are. It is
    /// then a bevel. SVG's default is 4.
    #[doc(alias = "mitre")]
    Miter(T),
}

/// The form of the ends of a [stroke](crate::Path::stroke_with).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cap {
    /// Half a disc.
    #[default]
    Round,
    /// Cut off at the end.
    Butt,
    /// Cut off half the width past the end.
    Square,
}

/// A join or a cap.
#[derive(Clone, Copy)]
pub(super) enum Corner {
    Round,
    /// A miter with its limit. A limit of zero gives a bevel.
    Miter(f64),
    Square,
}

impl<T: Scalar> Join<T> {
    pub(super) fn corner(self) -> Result<Corner, Error> {
        Ok(match self {
            Self::Round => Corner::Round,
            Self::Bevel => Corner::Miter(0.0),
            Self::Miter(limit) => Corner::Miter(check::size("miter limit", limit.widen())?),
        })
    }
}

impl Cap {
    pub(super) fn corner(self) -> Corner {
        match self {
            Self::Round => Corner::Round,
            Self::Butt => Corner::Miter(0.0),
            Self::Square => Corner::Square,
        }
    }
}

/// The sine of the angle by which a corner may miss half a turn, and still count as one.
const U_TURN: f64 = 0.25;

/// One curve's strip, with the corner after it.
struct Strip {
    base: Curve,
    /// The strip's range in the raw offset curve, and the two ends of that part.
    raw: Range<usize>,
    ends: [Xy; 2],
}

pub(super) struct Band {
    width: f64,
    /// The rings' largest coordinate, plus the width.
    magnitude: f64,
    rel_tol: f64,
    strips: Vec<Strip>,
    raw: Vec<Curve>,
    /// The largest coordinate of a miter's tip. Among the curves, a very far one would pass for an endless end.
    miter_magnitude: f64,
}

impl Band {
    pub fn new(width: f64, magnitude: f64, rel_tol: f64) -> Self {
        Self {
            width,
            magnitude: magnitude + width,
            rel_tol,
            strips: Vec::new(),
            raw: Vec::new(),
            miter_magnitude: 0.0,
        }
    }

    fn tol(&self) -> f64 {
        tolerance(self.rel_tol, self.magnitude)
    }

    /// Adds a ring. `corner(i)` gives the form of the corner after curve `i`.
    pub fn add_ring(&mut self, ring: &[Curve], corner: impl Fn(usize) -> Corner) {
        let Some(last) = ring.last() else { return };
        // The normals of a ring that is only some tolerances across say nothing about its corners.
        let length: f64 = ring.iter().map(Curve::length).sum();
        let is_speck = length * U_TURN <= 2.0 * MARGIN * self.tol();
        let mut from = self.ends_at(last, &ring[0])[1];
        for (at, base) in ring.iter().enumerate() {
            let next = &ring[(at + 1) % ring.len()];
            let first = self.raw.len();
            let [to, onward] = self.ends_at(base, next);
            self.add_side(base, from, to);
            if to != onward && !base.b.is_far() {
                self.add_corner(base, next, [to, onward], corner(at), is_speck);
            }
            let end = if base.b.is_far() { to } else { onward };
            self.strips.push(Strip { base: *base, raw: first..self.raw.len(), ends: [from, end] });
            from = onward;
        }
    }

    /// Where the offset of one curve ends, and that of the next starts.
    fn ends_at(&self, first: &Curve, second: &Curve) -> [Xy; 2] {
        let before = first.normal_at(first.b);
        let after = second.normal_at(second.a);
        let ends @ [end, start] = [first.b + before * self.width, second.a + after * self.width];
        if first.b.is_far() {
            return ends;
        }
        if end.is_within(self.tol(), start) {
            return [end; 2];
        }
        // Two long lines overlap in a kite at a concave corner, and can be cut where they cross.
        let sine = -before.cross(after);
        let cosine = before.dot(after);
        let overlap = self.width * sine / min(1.0 + cosine, 1.0);
        let are_long = !first.is_arc()
            && !second.is_arc()
            && 2.0 * overlap <= min(first.length(), second.length());
        if sine > 0.0 && cosine > -0.99 && are_long {
            [first.b + (before + after) * (self.width / (1.0 + cosine)); 2]
        } else {
            ends
        }
    }

    fn add_side(&mut self, base: &Curve, a: Xy, b: Xy) {
        let grown = base.radius_or_offset + self.width;
        // The normals of a concave arc end at its centre: any point past that is nearer to one of its ends.
        if base.curvature() < 0.0 && grown > -self.tol() {
            self.add_lines(&[a, base.center(), b], base);
        } else {
            self.raw.push(Curve { a, b, radius_or_offset: grown, ..*base });
        }
    }

    fn add_corner(
        &mut self,
        first: &Curve,
        second: &Curve,
        [a, b]: [Xy; 2],
        corner: Corner,
        is_speck: bool,
    ) {
        let vertex = first.b;
        let before = first.normal_at(first.b);
        let after = second.normal_at(second.a);
        let sine = before.cross(after);
        let cosine = before.dot(after);
        // Beside a cusp, a curve may bend across its own tangent sooner than the turn there shows. A round
        // join lies within the width of the corner, so it is safe whichever way the corner seems to go.
        let is_round = matches!(corner, Corner::Round);
        let slack = if is_round { U_TURN } else { self.tol() / self.width };
        let is_u_turn = cosine < 0.0 && -sine <= slack;
        let is_convex = sine > 0.0 || is_u_turn || is_round && is_speck;
        let ahead = before.left() * self.width;
        match corner {
            _ if !is_convex => self.add_lines(&[a, vertex, b], first),
            Corner::Round => self.raw.push(Curve {
                a,
                b,
                center_or_normal: vertex,
                radius_or_offset: self.width,
                kind: if sine < 0.0 { Kind::MajorArc } else { Kind::MinorArc },
                tag: first.tag,
            }),
            Corner::Miter(limit) if limit * limit * (1.0 + cosine) >= 2.0 => {
                let tip = vertex + (before + after) * (self.width / (1.0 + cosine));
                self.miter_magnitude = max(self.miter_magnitude, tip.magnitude());
                self.add_lines(&[a, tip, b], first);
            }
            Corner::Miter(_) => self.add_lines(&[a, b], first),
            Corner::Square => self.add_lines(&[a, a + ahead, b + ahead, b], first),
        }
    }

    fn add_lines(&mut self, points: &[Xy], base: &Curve) {
        let sides = points.array_windows().filter(|[a, b]| a != b);
        self.raw.extend(sides.map(|&[a, b]| Curve::line(a, b, base.tag)));
    }

    /// The summed outlines of a range of strips. The index one past the last strip stands for `solid`.
    fn sum(&self, range: Range<usize>, solid: &Region) -> Region {
        if range.len() > self.strips.len() {
            return Region { curves: self.raw.clone(), at_infinity: solid.at_infinity };
        }
        let mut sum = if range.end > self.strips.len() { solid.clone() } else { Region::default() };
        let strips = &self.strips[range.start..range.end.min(self.strips.len())];
        for run in strips.chunk_by(|p, q| (p.base.b, p.ends[1]) == (q.base.a, q.ends[0])) {
            let first = &run[0];
            let last = &run[run.len() - 1];
            let sides = [[first.base.a, first.ends[0]], [last.ends[1], last.base.b]]
                .into_iter()
                .filter(|[a, _]| !a.is_far());
            sum.curves.extend(&self.raw[first.raw.start..last.raw.end]);
            sum.curves.extend(sides.map(|[a, b]| Curve::line(a, b, first.base.tag)));
            sum.curves.extend(run.iter().map(|part| part.base.reversed()));
        }
        sum
    }

    /// The union of the band and the solid to the left of its rings, and the magnitude of that.
    pub fn united(&self, solid: &Region) -> Result<(Region, f64), Error> {
        let magnitude =
            magnitude(&self.raw, max(self.magnitude, self.miter_magnitude), self.rel_tol)?;
        let regions = Regions::new(tolerance(self.rel_tol, magnitude), self.rel_tol);
        let mut regions = regions.limited();
        let region = regions.union_of(0..self.strips.len() + 1, &|range| self.sum(range, solid));
        regions.check().map(|()| (region, magnitude))
    }
}
