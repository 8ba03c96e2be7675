//! The hashes of the determinism test's run, as functions that a wasm host can call too.

#[path = "../../../tests/determinism/calls/mod.rs"]
mod calls;
#[path = "../../../tests/common/mod.rs"]
mod common;
#[path = "../../../tests/determinism/run.rs"]
mod run;

#[unsafe(no_mangle)]
pub extern "C" fn hash_f32() -> u64 {
    run::run::<f32>().hash
}

#[unsafe(no_mangle)]
pub extern "C" fn hash_f64() -> u64 {
    run::run::<f64>().hash
}
