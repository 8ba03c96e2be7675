//! Calls that follow from a seed.

use super::{Calls, Input};
use crate::common::Rng;
use carve2d::Scalar;

impl<T: Scalar> Calls<T> {
    /// Endless calls, with numbers such as a game has.
    pub fn seeded(seed: u64) -> Self {
        let mut rng = Rng(seed);
        Self::new(Input::new(std::iter::repeat_with(move || rng.bits() as u8)))
    }
}
