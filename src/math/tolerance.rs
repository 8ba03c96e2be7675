//! The six numbers that every tolerance and numeric limit comes from.
//!
//! All geometry is computed in `f64`. The scalar type decides only how far the caller's numbers
//! can be trusted: its *relative tolerance* times the largest coordinate in play is *the
//! tolerance*, `tol`. A constant that one module needs is derived there, beside its reason.

use super::float::max;

/// A turned `f32` box is off by up to 2ε of its size, and two of them must still abut.
pub(crate) const REL_TOL_F32: f64 = 4.0 * f32::EPSILON as f64;

/// `f64` input has no wider type to be computed in, so this also covers our own rounding.
pub(crate) const REL_TOL_F64: f64 = 64.0 * f64::EPSILON;

/// The largest coordinate. Its square fits the `f32` of the index.
pub(crate) const MAX_COORDINATE: f64 = 1e15;

/// The most that our own rounding comes to, in tolerances.
pub(crate) const NOISE: f64 = 1.0 / 16.0;

/// The most that a point moves when it is rounded to the caller's scalar, in tolerances.
pub(crate) const ROUNDING: f64 = 1.0 / 4.0;

/// Nothing further than this many tolerances from a query can affect it. The index holds each body
/// with this to spare.
pub(crate) const MARGIN: f64 = 4.0;

/// A distance, in tolerances, that accumulated rounding cannot reach.
pub(crate) const DISTINCT: f64 = MARGIN / (NOISE * NOISE);

/// How far beside a ray its two offset rays may run, in tolerances: more than 1, within which surfaces
/// coincide, and less than the margin. The first that is clear of every vertex is used, or else the clearest.
pub(crate) const RAY_OFFSETS: [f64; 3] = [1.0 + ROUNDING, MARGIN / 2.0, MARGIN - 1.0];

/// The largest magnitude of a solid: a centre, a size and a pose, each within the limit.
pub(crate) const MAX_MAGNITUDE: f64 = 4.0 * MAX_COORDINATE;

/// The tolerance stops shrinking with the coordinates here, far above where squares underflow.
pub(crate) const MIN_MAGNITUDE: f64 = 1.0 / MAX_COORDINATE;

/// Where an endless edge is cut off: well outside anything that can be built or asked about.
pub(crate) const FAR: f64 = 1e3 * MAX_COORDINATE;

/// The index works in `f32`. This share of a coordinate covers the conversion of a box and a
/// ray, and the handful of operations in a test.
pub(crate) const INDEX_ROUNDING: f64 = 1.5 * REL_TOL_F32;

/// Two unit vectors computed from the same direction differ by less than this angle.
pub(crate) const ANGLE_NOISE: f64 = 2.0 * NOISE * REL_TOL_F64;

/// The tolerance for numbers of the given relative tolerance, up to the given magnitude.
#[inline(always)]
pub(crate) fn tolerance(rel_tol: f64, magnitude: f64) -> f64 {
    rel_tol * max(magnitude, MIN_MAGNITUDE)
}

/// Our own rounding where the tolerance is `tol`. For `f32` input it is far below the tolerance.
#[inline(always)]
pub(crate) fn noise(tol: f64, rel_tol: f64) -> f64 {
    tol * (NOISE * REL_TOL_F64 / rel_tol)
}

/// Endless lines whose directions differ by less than this sine count as parallel.
#[inline(always)]
pub(crate) fn parallel(rel_tol: f64) -> f64 {
    0.5 * rel_tol
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_own_rounding_does_not_depend_on_the_scalar() {
        for rel_tol in [REL_TOL_F32, REL_TOL_F64] {
            assert_eq!(noise(tolerance(rel_tol, 1024.0), rel_tol), 4096.0 * f64::EPSILON);
        }
    }
}
