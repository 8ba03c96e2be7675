//! The same calls give the same bits. `.ci/platforms` holds other builds to the same hashes.
//!
//! After a change that is meant to alter results, rewrite `hashes.txt` with
//! `CARVE2D_REWRITE=1 cargo test --test determinism`.

mod calls;
#[path = "../common/mod.rs"]
mod common;
mod run;

use calls::{Calls, Input};
use carve2d::Scalar;
use std::{env, fs, iter, panic};

const HASHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/determinism/hashes.txt");

#[test]
fn a_long_mixed_run_gives_the_recorded_hashes() {
    let single = run::run::<f32>();
    let double = run::run::<f64>();
    assert!(single.hits > 10_000 && double.hits > 10_000, "too few hits: {single:?}, {double:?}");
    let hashes = format!("f32 {:016x}\nf64 {:016x}\n", single.hash, double.hash);
    if env::var_os("CARVE2D_REWRITE").is_some() {
        fs::write(HASHES, &hashes).unwrap();
    }
    let recorded = fs::read_to_string(HASHES).unwrap().replace('\r', "");
    assert_eq!(hashes, recorded, "if results were meant to change, run with CARVE2D_REWRITE=1");
}

/// A short, fixed form of the `calls` fuzz target.
#[test]
fn arbitrary_floats_give_no_panic_or_nan_and_the_same_bits_twice() {
    fn holds<T: Scalar>(seed: u64) -> bool {
        let play = || {
            let mut rng = common::Rng(seed);
            let bytes = iter::repeat_with(move || rng.bits() as u8);
            let mut calls = Calls::<T>::new(Input::new(bytes).wild());
            calls.play(40);
            calls.record
        };
        panic::catch_unwind(|| assert_eq!(play(), play())).is_ok()
    }
    let fails = |&seed: &u64| !if seed % 2 == 0 { holds::<f32>(seed) } else { holds::<f64>(seed) };
    assert_eq!((0..400).filter(fails).collect::<Vec<_>>(), [0_u64; 0], "these seeds failed");
}
