//! How long a job takes.

use std::time::{Duration, Instant};

pub fn timed<R>(time: &mut Duration, job: impl FnOnce() -> R) -> R {
    let start = Instant::now();
    let result = job();
    *time = start.elapsed();
    result
}
