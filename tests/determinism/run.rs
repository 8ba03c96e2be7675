//! The long mixed run. `.ci/probe` makes it on other platforms.

use crate::calls::{Calls, Record};
use carve2d::Scalar;

const GAMES: usize = 120;
const STEPS: usize = 200;

pub fn run<T: Scalar>() -> Record {
    let mut calls = Calls::<T>::seeded(2);
    for _ in 0..GAMES {
        calls.play(STEPS);
    }
    calls.record
}
