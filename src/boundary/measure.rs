//! Area and centroid, by Green's theorem.

use crate::edge::Curve;
use crate::math::Xy;
use crate::math::float::sincos;

/// The signed area inside closed curves, and its centroid if that area is not zero.
pub(crate) fn area_and_centroid<'a>(curves: impl Iterator<Item = &'a Curve>) -> (f64, Option<Xy>) {
    let mut area = 0.0;
    let mut moment = Xy::ZERO;
    let mut origin = None;
    for curve in curves {
        if curve.is_endless() {
            return (f64::INFINITY, None);
        }
        // Measuring from a point on the boundary keeps the terms small.
        let origin = *origin.get_or_insert(curve.a);
        let a = curve.a - origin;
        let b = curve.b - origin;
        let triangle = 0.5 * a.cross(b);
        area += triangle;
        moment += (a + b) * (triangle / 3.0);
        if curve.is_arc() {
            // The cap between the chord and the arc. Its moment about the centre is chord³ / 12.
            let cap = 0.5 * curve.signed_radius() * curve.radius() * angle_less_sine(curve.sweep());
            area += cap;
            moment += (curve.center() - origin) * cap
                + (b - a).right() * ((b - a).length_squared() / 12.0);
        }
    }
    (area, origin.map(|origin| origin + moment / area).filter(|centroid| centroid.is_finite()))
}

/// θ − sin θ, by its series where the difference would cancel.
fn angle_less_sine(angle: f64) -> f64 {
    let square = angle * angle;
    if angle < 0.01 {
        angle * square / 6.0 * (1.0 - square / 20.0 * (1.0 - square / 42.0))
    } else {
        angle - sincos(angle).0
    }
}
