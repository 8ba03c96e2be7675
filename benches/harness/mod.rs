//! What the criterion benchmarks have in common.

// Each benchmark uses its own part.
#![allow(dead_code)]

use crate::workloads::level::Level;
use criterion::{Bencher, Criterion};
use std::{hint::black_box, path::Path, process, time::Duration};

/// Runs benchmarks for about a second each, unless the command line asks for longer.
pub fn run(benchmarks: &[fn(&mut Criterion)]) {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(10)
        .configure_from_args();
    benchmarks.iter().for_each(|benchmark| benchmark(&mut criterion));
    criterion.final_summary();
}

/// Times one query, taking each in turn so that the branch predictor cannot learn them.
pub fn cycle<Q, R>(bencher: &mut Bencher<'_>, queries: &[Q], mut answer: impl FnMut(&Q) -> R) {
    let mut queries = queries.iter().cycle();
    bencher.iter(|| black_box(queries.next()).map(&mut answer));
}

/// The level, or `None` if it is absent.
pub fn map12() -> Option<Level> {
    Level::map12(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap_or_else(|cause| {
        eprintln!("{cause}");
        process::exit(1)
    })
}
