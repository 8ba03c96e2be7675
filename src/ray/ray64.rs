//! The internal `f64` form of a ray, and the rules for its two ends.

use super::{Surface, Tag};
use crate::math::float::{max, min, sqrt};
use crate::math::tolerance::{MARGIN, NOISE, tolerance};
use crate::math::{Line, Transform, Xy};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray64 {
    pub line: Line,
    /// Negative for a ray that meets nothing.
    pub length: f64,
    /// For a ray made from a hit, the offset from its origin to a point that is on the ray's side of every
    /// surface there. Otherwise zero.
    pub anchor: Xy,
    pub rel_tol: f64,
    /// The largest coordinate that the ray's numbers were computed from, which sets its tolerance.
    pub magnitude: f64,
    pub stops_inside: bool,
    /// False for a line that only measures, to which the rules for a start do not apply.
    pub has_start: bool,
}

/// Where a crossing of the ray's line lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Behind,
    Ahead,
    Beyond,
    /// So near an end of the ray that the offset rays must decide.
    Unsure,
}

impl Ray64 {
    const NOTHING: f64 = -1.0;

    #[inline]
    pub fn new(origin: Xy, direction: Xy, rel_tol: f64) -> Self {
        Self::with_rough_direction(origin, direction, rel_tol).0
    }

    /// The ray, and its direction before it was made an exact unit.
    // Inlined into a debug build, it would be compiled there without optimisation.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn with_rough_direction(origin: Xy, direction: Xy, rel_tol: f64) -> (Self, Xy) {
        let (line, length, rough) = if origin.is_in_range() & direction.is_nearly_unit() {
            (Line { origin, direction: direction.renormalized() }, f64::INFINITY, direction)
        } else {
            let (line, length) = Self::line_and_length(origin, direction);
            (line, length, line.direction)
        };
        (Self { length, ..Self::along(line, rel_tol) }, rough)
    }

    fn line_and_length(origin: Xy, direction: Xy) -> (Line, f64) {
        let (origin, direction, length) = match direction.unit() {
            _ if !(origin.is_in_range() && direction.is_finite()) => {
                (Xy::ZERO, Xy::X, Self::NOTHING)
            }
            Some(direction) => (origin, direction, f64::INFINITY),
            None => (origin, Xy::X, 0.0),
        };
        (Line { origin, direction }, length)
    }

    pub fn between(from: Xy, to: Xy, rel_tol: f64) -> Self {
        let mut ray = Self::new(from, to - from, rel_tol);
        ray.shorten(ray.line.along(to));
        ray
    }

    pub fn measuring(line: Line, rel_tol: f64) -> Self {
        Self { has_start: false, ..Self::along(line, rel_tol) }
    }

    #[inline(always)]
    fn along(line: Line, rel_tol: f64) -> Self {
        let magnitude = line.origin.magnitude();
        Self {
            line,
            length: f64::INFINITY,
            anchor: Xy::ZERO,
            rel_tol,
            magnitude,
            stops_inside: false,
            has_start: true,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn shorten(&mut self, length: f64) {
        self.length = if length >= 0.0 { min(self.length, length) } else { Self::NOTHING };
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        self.length >= 0.0
    }

    #[inline(always)]
    pub fn is_anchored(&self) -> bool {
        self.anchor != Xy::ZERO
    }

    /// The tolerance between this ray and a solid of the given magnitude.
    #[inline(always)]
    pub fn tol(&self, magnitude: f64) -> f64 {
        tolerance(self.rel_tol, max(self.magnitude, magnitude))
    }

    /// The same ray in the own space of a placed solid, whose magnitude is given in that space.
    pub fn local(&self, transform: &Transform, magnitude: f64) -> Self {
        Self {
            line: transform.local_line(&self.line),
            length: self.length / transform.scale(),
            anchor: transform.local_direction(self.anchor) / transform.scale(),
            magnitude: max(self.magnitude, transform.magnitude(magnitude)) / transform.scale(),
            ..*self
        }
    }

    /// Whether the ray has yet to cross a surface that passes through its origin. A ray made from a hit
    /// decides by its anchor. Any other is taken to be outside a solid, and past a wall.
    ///
    /// `point` is the offset from the origin to a point of the surface, and `normal` is the normal there.
    #[inline]
    pub(crate) fn has_yet_to_cross(
        &self,
        point: Xy,
        normal: Xy,
        enters: bool,
        is_wall: bool,
    ) -> bool {
        if !self.is_anchored() {
            return enters && !is_wall;
        }
        let height = normal.dot(self.anchor - point);
        if enters { height > 0.0 } else { height < 0.0 }
    }

    /// The same ray, with its anchor so near that an arc of this curvature is straight to within rounding
    /// there.
    pub(crate) fn anchored_for(&self, curvature: f64, tol: f64) -> Self {
        let reach = sqrt(NOISE * tol / curvature.abs());
        let length = self.anchor.length();
        Self {
            anchor: if reach < length { self.anchor * (reach / length) } else { self.anchor },
            ..*self
        }
    }

    /// Whether an entry is [`Place::Ahead`], without a branch.
    #[inline(always)]
    pub(crate) fn is_plainly_ahead(&self, distance: f64, normal: Xy, tol: f64) -> bool {
        (distance * normal.dot(self.line.direction).abs() > MARGIN * tol)
            & (distance <= self.length)
    }

    /// Classifies a crossing that is clear of every vertex and of every other crossing.
    #[inline(always)]
    pub(crate) fn place(&self, distance: f64, normal: Xy, is_wall: bool, tol: f64) -> Place {
        // Nearness is measured across the surface, so it reaches further along a shallow ray.
        let rate = normal.dot(self.line.direction);
        let slant = rate.abs();
        let band = MARGIN * tol;
        if distance.abs() * slant <= band {
            let point = self.line.direction * distance;
            let leaving =
                distance.abs() <= tol && !self.has_yet_to_cross(point, normal, rate < 0.0, is_wall);
            if leaving { Place::Behind } else { Place::Unsure }
        } else if distance < 0.0 {
            Place::Behind
        } else if distance <= self.length {
            Place::Ahead
        } else if (distance - self.length) * slant <= band {
            Place::Unsure
        } else {
            Place::Beyond
        }
    }

    /// The hit of a ray that stops inside.
    #[inline]
    pub fn stopped(&self, tag: Tag, tol: f64) -> Surface {
        Surface::new(0.0, -self.line.direction, tag, tol).inside(true)
    }
}
