//! What touching and overlapping mean, as depths in units of the slop.
//!
//! The slop is Box2D's linear slop, but it follows the coordinates: it is the tolerance where the
//! mover is. Every test asks whether the mover, shrunk by one of these depths, meets a curve.

use crate::math::tolerance::ROUNDING;

/// A face stops a mover that would sink this deep into it.
pub(crate) const FACE_DEPTH: f64 = 1.0;

/// A corner stops a mover only at this depth. So at a seam, the face that it slides on always
/// answers before the corner of the next tile can.
pub(crate) const CORNER_DEPTH: f64 = 2.0 * FACE_DEPTH;

/// A deeper mover overlaps, and any other at most touches. A cast may leave it at
/// [`CORNER_DEPTH`], and its position is then settled and rounded.
pub(crate) const OVERLAP_DEPTH: f64 = CORNER_DEPTH + 2.0 * ROUNDING;

/// The same against a body that moves, whose pose is rounded anew at each time.
pub(crate) const MOVING_OVERLAP_DEPTH: f64 = 1.5 * OVERLAP_DEPTH;
