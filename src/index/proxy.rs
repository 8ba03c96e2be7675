//! The rounded box that stands for an item.

use super::SweptBox;
use crate::edge::{Curve, Kind};
use crate::math::float::{ceil, max, min, sqrt};
use crate::math::tolerance::{FAR, INDEX_ROUNDING};
use crate::math::{Aabb, Line, Transform, Xy, xy};

/// The most pieces that a long item is entered as.
const MAX_PIECES: f64 = 64.0;

/// A turned box grown by a radius. It is exact for circles, boxes, segments and capsules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proxy {
    pub center: Xy,
    pub axis: Xy,
    pub half: Xy,
    pub radius: f64,
}

/// A proxy as a leaf holds it: centre, axis, half size and radius.
pub(super) type LeafEntry = [f32; 7];

impl Proxy {
    pub const ENDLESS: Self = Self::disc(Xy::ZERO, f64::INFINITY);

    #[inline(always)]
    pub const fn disc(center: Xy, radius: f64) -> Self {
        Self { center, axis: Xy::X, half: Xy::ZERO, radius }
    }

    #[inline(always)]
    pub fn capsule(a: Xy, b: Xy, radius: f64) -> Self {
        let axis = (b - a).unit_or(Xy::X);
        Self { center: (a + b) * 0.5, axis, half: xy(0.5 * axis.dot(b - a), 0.0), radius }
    }

    /// `None` for an empty box.
    pub fn of_bounds(bounds: Aabb) -> Option<Self> {
        let finite = || Self { half: bounds.half(), ..Self::disc(bounds.center(), 0.0) };
        (!bounds.is_empty()).then(|| if bounds.is_finite() { finite() } else { Self::ENDLESS })
    }

    /// Covers the curve to within the distance that its ends are off its carrier.
    #[inline]
    pub fn of_curve(curve: &Curve) -> Self {
        match curve.kind {
            Kind::MajorArc => Self::disc(curve.center(), curve.radius()),
            Kind::MinorArc => {
                let chord = Self::capsule(curve.a, curve.b, 0.0);
                // The top of the arc as seen from the chord. Only a very short arc leans.
                let top = (curve.midpoint() - chord.center).seen_from(chord.axis);
                let center = chord.center + chord.axis.left() * (0.5 * top.y);
                Self { center, half: xy(chord.half.x + top.x.abs(), 0.5 * top.y.abs()), ..chord }
            }
            _ if curve.is_endless() => Self::ENDLESS,
            _ => Self::capsule(curve.a, curve.b, 0.0),
        }
    }

    pub fn placed(&self, transform: &Transform) -> Self {
        let center = transform.point(self.center);
        let axis = transform.direction(self.axis);
        Self {
            center,
            axis,
            half: self.half * transform.scale(),
            radius: self.radius * transform.scale(),
        }
    }

    #[inline(always)]
    pub fn grown(self, by: f64) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    /// The distance from the centre to the furthest point.
    #[inline]
    pub fn bounding_radius(&self) -> f64 {
        self.half.length() + self.radius
    }

    #[inline(always)]
    pub fn is_endless(&self) -> bool {
        self.radius == f64::INFINITY
    }

    /// The nearest point of the outline, the normal there and the signed distance, unless the point
    /// is within `clearance` of the box at the core.
    #[inline(always)]
    pub fn nearest(&self, point: Xy, clearance: f64) -> Option<(Xy, Xy, f64)> {
        let seen = (point - self.center).seen_from(self.axis);
        let core = seen.max(-self.half).min(self.half);
        let gap = (seen - core).length();
        let normal = ((seen - core) / gap).turned(self.axis);
        let position = self.center + core.turned(self.axis) + normal * self.radius;
        (gap > clearance).then_some((position, normal, gap - self.radius))
    }

    /// The corners of the box at the core.
    pub fn corners(&self) -> [Xy; 4] {
        let along = self.axis * self.half.x;
        let across = self.axis.left() * self.half.y;
        [along + across, across - along, -along - across, along - across]
            .map(|offset| self.center + offset)
    }

    /// The signed distance to another proxy. Neither may be endless.
    pub fn distance(&self, other: &Self) -> f64 {
        let gaps = |own: &Self, other: &Self| {
            let seen = (other.center - own.center).seen_from(own.axis);
            seen.abs() - own.half - other.half.rotated_extents(other.axis.seen_from(own.axis))
        };
        let widest = gaps(self, other).max(gaps(other, self));
        // Cores that are apart are nearest at a corner of one.
        let to_corners = |own: &Self, other: &Self| {
            let gap = |corner: Xy| {
                ((corner - own.center).seen_from(own.axis).abs() - own.half).max(Xy::ZERO)
            };
            other
                .corners()
                .map(|corner| gap(corner).length_squared())
                .into_iter()
                .fold(f64::INFINITY, min)
        };
        let between_cores = match max(widest.x, widest.y) {
            depth if depth <= 0.0 => depth,
            _ => sqrt(min(to_corners(self, other), to_corners(other, self))),
        };
        between_cores - (self.radius + other.radius)
    }

    /// The same box, with its axis along its longer side.
    fn lengthwise(&self) -> Self {
        let turned = Self { axis: self.axis.left(), half: xy(self.half.y, self.half.x), ..*self };
        if self.half.x >= self.half.y { *self } else { turned }
    }

    /// A swept disc that covers it, and the length of the sweep. `None` if it covers everything.
    pub fn swept(&self) -> Option<(SweptBox, f64)> {
        let Self { center, axis, half, radius } = self.lengthwise();
        let line = Line { origin: center - axis * half.x, direction: axis };
        (radius < FAR).then(|| (SweptBox::around(line, half.y + radius), 2.0 * half.x))
    }

    /// Rounded outward.
    #[inline(always)]
    pub(super) fn entry(&self) -> LeafEntry {
        let Self { center, axis, half, radius } = *self;
        let pad = INDEX_ROUNDING * (center.magnitude() + half.x + half.y + radius);
        [center.x, center.y, axis.x, axis.y, half.x, half.y, radius + pad]
            .map(|number| number as f32)
    }

    pub(super) fn of_entry(entry: &LeafEntry) -> Self {
        let [x, y, cos, sin, half_x, half_y, radius] = entry.map(f64::from);
        Self { center: xy(x, y), axis: xy(cos, sin), half: xy(half_x, half_y), radius }
    }

    /// The proxy's length, and the length of the pieces to cut it into. Only thin proxies gain by being cut.
    #[inline(always)]
    fn lengths(&self, piece: f64) -> (f64, f64) {
        let long = max(self.half.x, self.half.y);
        let short = min(self.half.x, self.half.y);
        (2.0 * long, max(piece, 8.0 * (short + self.radius)))
    }

    #[inline(always)]
    pub(super) fn is_longer_than(&self, piece: f64) -> bool {
        let (whole, piece) = self.lengths(piece);
        whole > piece
    }

    /// How many pieces of about that length it makes.
    pub(super) fn piece_count(&self, piece: f64) -> usize {
        let (whole, piece) = self.lengths(piece);
        if whole > piece { min(ceil(whole / piece), MAX_PIECES) as usize } else { 1 }
    }

    pub(super) fn pieces(self, count: usize) -> impl Iterator<Item = Self> {
        let Self { axis, half, .. } = self.lengthwise();
        let step = half.x / count as f64;
        (0..count).map(move |i| Self {
            center: self.center + axis * ((2 * i + 1) as f64 * step - half.x),
            axis,
            half: xy(step, half.y),
            radius: self.radius,
        })
    }
}
