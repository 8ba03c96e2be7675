//! Movers, and how one meets a single curve.

mod hull;
mod mover;
mod pair;
mod plain;
mod rim;
pub(crate) use plain::{Pass, pass};

pub(crate) use hull::{Fit, Hull};
pub use mover::{Mover, Sweep};
pub use pair::CircleContact;
pub(crate) use rim::{Rim, Stop, Touch};
