//! The same calls give the same bits. `.ci/platforms` holds other builds to the same hashes.
//!
//! After a change that is meant to alter results, rewrite `hashes.txt` with
//! `CARVE2D_REWRITE=1 cargo test --test determinism`.

mod calls;
#[path = "../common/mod.rs"]
mod common;
mod run;

use std::{env, fs};

const HASHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/determinism/hashes.txt");

#[test]
fn a_long_mixed_run_gives_the_recorded_hashes() {
    let (single, double) = (run::run::<f32>(), run::run::<f64>());
    assert!(single.hits > 10_000 && double.hits > 10_000, "too few hits: {single:?}, {double:?}");
    let hashes = format!("f32 {:016x}\nf64 {:016x}\n", single.hash, double.hash);
    if env::var_os("CARVE2D_REWRITE").is_some() {
        fs::write(HASHES, &hashes).unwrap();
    }
    let recorded = fs::read_to_string(HASHES).unwrap().replace('\r', "");
    assert_eq!(hashes, recorded, "if results were meant to change, run with CARVE2D_REWRITE=1");
}
