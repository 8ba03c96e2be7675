//! A convex shape against one curve or one rounded box, knowing nothing of scenes.

mod arc_cast;
mod circles;
mod convex;
mod feature;
mod line_cast;
mod minkowski;
mod mover;
mod rounded_box;
mod shape;
pub(crate) mod slop;
mod sweep;

pub(crate) use arc_cast::ArcPath;
pub(crate) use circles::Approach;
pub(crate) use feature::{FeaturePair, Touching};
pub(crate) use minkowski::{Impact, MinkowskiEdge};
#[cfg(feature = "serde")]
pub(crate) use mover::MAX_CORNERS;
pub use mover::Mover;
pub(crate) use rounded_box::{BoxCast, cast_rounded_box};
pub(crate) use shape::{ConvexShape, Inset, capsule_meets};
pub use sweep::Sweep;
pub(crate) use sweep::Swept;
