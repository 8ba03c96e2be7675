//! Convex polygons: detecting one, and ray casts that classify all its corners against the ray at once with
//! SIMD.

use crate::edge::{Curve, Kind};
use crate::math::Xy;
use crate::math::tolerance::{INDEX_ROUNDING, MARGIN};
use crate::ray::{Place, Ray64, Surface};
use crate::trace::Direct;
use glam::Vec4;
use smallvec::SmallVec;

/// As a brush, a polygon with more sides is quicker by the sweep.
const MAX_BRUSH_SIDES: usize = 32;

/// The lanes of the filter for rays.
const CORNER_LANES: usize = 8;

/// The places of an outline's curves in order round it, if it is a convex polygon with few sides.
pub(super) fn convex_order(curves: &[Curve]) -> Option<SmallVec<[u8; MAX_BRUSH_SIDES]>> {
    let is_outermost = |side: &Curve| {
        let is_within = |other: &Curve| (side.b - side.a).cross(other.a - side.a) >= 0.0;
        side.kind == Kind::Line && curves.iter().all(is_within)
    };
    if !(3..=MAX_BRUSH_SIDES).contains(&curves.len()) || !curves.iter().all(is_outermost) {
        return None;
    }
    let mut order = SmallVec::new();
    let mut side = 0;
    for _ in curves {
        order.push(side as u8);
        side = curves.iter().position(|next| next.a == curves[side].b)?;
    }
    Some(order)
}

/// The corners in order, as an `f32` filter. The last is repeated to fill the lanes.
#[derive(Clone, Debug)]
pub(super) struct Corners {
    xs: [Vec4; 2],
    ys: [Vec4; 2],
    /// The index of the curve that starts at each corner.
    sides: [u8; CORNER_LANES],
    /// The origin of `xs` and `ys`.
    origin: Xy,
    rounding: f64,
    /// A line with corners this many tolerances to both sides of it has a chord longer than the margin.
    clearance: f64,
}

impl Corners {
    /// `None` unless the curves are the sides of one small convex polygon.
    pub fn of(curves: &[Curve]) -> Option<Self> {
        let order = convex_order(curves).filter(|order| order.len() <= CORNER_LANES)?;
        let sides: [u8; CORNER_LANES] = core::array::from_fn(|at| order[at.min(order.len() - 1)]);
        let origin = curves[0].a;
        let area: f64 =
            curves.iter().map(|curve| 0.5 * (curve.a - origin).cross(curve.b - origin)).sum();
        let diameter = 2.0 * Curve::bounds_of(curves).half().length();
        let corners = sides.map(|side| curves[usize::from(side)].a - origin);
        let lanes =
            |numbers: [f32; CORNER_LANES]| [0, 4].map(|at| Vec4::from_slice(&numbers[at..]));
        (area > 0.0).then(|| Self {
            xs: lanes(corners.map(|corner| corner.x as f32)),
            ys: lanes(corners.map(|corner| corner.y as f32)),
            sides,
            origin,
            rounding: INDEX_ROUNDING * diameter,
            // The length of a chord is a concave function of its offset.
            clearance: MARGIN * diameter * diameter / area,
        })
    }

    /// A miss, or an entry, that is clear of every corner and of both ends of the ray. Else a tie.
    #[inline(always)]
    pub fn cast(&self, curves: &[Curve], ray: &Ray64, tol: f64) -> Direct {
        let line = &ray.line;
        let offset = Vec4::splat(line.beside(self.origin) as f32);
        let margin = Vec4::splat((self.clearance * tol + self.rounding) as f32);
        let [dx, dy] = line.direction.to_array().map(|part| part as f32);
        let [low, high] = [0, 1].map(|half| self.ys[half] * dx - self.xs[half] * dy + offset);
        let left = low.cmpgt(margin).bitmask() | high.cmpgt(margin).bitmask() << 4;
        let right = low.cmplt(-margin).bitmask() | high.cmplt(-margin).bitmask() << 4;
        if left.max(right) == 0xff {
            return Direct::Miss;
        }
        let crossing = |from: u32, to: u32| {
            let corner = (from as u8 & (to as u8).rotate_right(1)).trailing_zeros() as usize;
            let side = &curves[usize::from(self.sides[corner % CORNER_LANES])];
            let distance = side.interpolate(line, [line.beside(side.a), line.beside(side.b)]);
            Surface::new(distance, side.normal(), side.tag, tol)
        };
        if left | right != 0xff {
            return Direct::Tie(0.0);
        }
        let entry = crossing(left, right);
        if ray.is_plainly_ahead(entry.distance, entry.normal, tol) {
            return Direct::Hit(entry);
        }
        let place = |end: Surface| ray.place(end.distance, end.normal, false, tol);
        match place(entry) {
            Place::Beyond => Direct::Miss,
            Place::Behind if !ray.stops_inside && place(crossing(right, left)) == Place::Behind => {
                Direct::Miss
            }
            _ => Direct::Tie(0.0),
        }
    }
}
