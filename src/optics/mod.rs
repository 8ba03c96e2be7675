//! Light and sight: rays that go on from a hit, what lies on each side of it, and the seen region.

mod beam;
mod envelope;
mod onward;
mod sides;
mod visibility;

pub use beam::Beam;
pub use sides::{Medium, Sides};
pub use visibility::{Sight, Visibility};
