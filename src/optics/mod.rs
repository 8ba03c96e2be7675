//! Light and sight: rays that go on from a hit, what lies on each side of it, and the seen region.

mod envelope;
mod look;
mod onward;
mod region;
mod sides;
mod visibility;

pub use sides::{Medium, Sides};
pub use visibility::{Sight, Visibility};
