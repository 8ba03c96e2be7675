//! Movers, and how one meets a single curve or primitive.

mod hull;
mod mover;
mod pair;
mod plain;
mod rim;

pub(crate) use hull::{Fit, Hull};
pub use mover::{Mover, Sweep};
pub use pair::CircleContact;
pub(crate) use plain::{Pass, pass};
pub(crate) use rim::{Rim, Stop, Touch};
