//! Seeded property tests, each for both scalars. `PROPTEST_CASES=25000` runs more of each, and
//! `PROPTEST_RNG_SEED=1` runs others. Each must hold for any seed, so it leaves out the chance
//! [grazes](recipes::Setting::grazes) for which either answer is right.

#[path = "../common/real.rs"]
mod real;
mod recipes;

/// Declares tests whose bodies are run with `T` as `f32` and as `f64`. Its input is plain Rust in round
/// brackets, so that rustfmt formats it.
macro_rules! properties {
    ($(fn $name:ident($(#[strategy($strategy:expr)] $argument:tt: _),+ $(,)?) $body:block)*) => {
        properties!(@scalar single f32 $(fn $name($($argument in $strategy),+) $body)*);
        properties!(@scalar double f64 $(fn $name($($argument in $strategy),+) $body)*);
    };
    (@scalar $module:ident $scalar:ident $(fn $name:ident($($argument:pat in $strategy:expr),+) $body:block)*) => {
        mod $module {
            use super::*;
            type T = $scalar;
            proptest::proptest! {
                #![proptest_config(crate::config())]
                $(#[test] fn $name($($argument in $strategy),+) $body)*
            }
        }
    };
}

mod boundaries;
mod meetings;
mod motion;
mod outlines;
mod passages;
mod primitives;
mod rays;
mod scenes;

use proptest::test_runner::RngSeed;

fn config() -> proptest::test_runner::Config {
    let default = proptest::test_runner::Config::default();
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { default.cases } else { 600 };
    let rng_seed = match default.rng_seed {
        RngSeed::Random => RngSeed::Fixed(2026),
        given => given,
    };
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_global_rejects: u32::MAX,
        max_local_rejects: u32::MAX,
        max_shrink_iters: 3000,
        ..default
    }
}
