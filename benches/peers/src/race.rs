//! The timer.
//!
//! Runners take turns to make a whole pass over a workload, and time it block by block. A block
//! counts with its best pass, so other work on the machine drops out, yet no block finds the caches
//! warmed by a run of itself.

use cpu_time::ThreadTime;
use std::hint::black_box;

/// Runs a workload once, and gives each block's share of the nanoseconds for one operation.
pub type Runner<'a> = Box<dyn Fn() -> Vec<f64> + 'a>;

pub const PASSES: usize = 9;
const BLOCKS: usize = 50;

/// The nanoseconds of this thread's CPU time that some work takes.
pub fn clock<R>(work: impl FnOnce() -> R) -> f64 {
    let start = ThreadTime::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e9
}

/// Does some work on each batch of items, and gives each block's share of the time for one item.
pub fn in_blocks<Q>(items: &[Q], batch: usize, mut work: impl FnMut(&[Q])) -> Vec<f64> {
    let blocks = items.chunks(items.len().div_ceil(BLOCKS).next_multiple_of(batch));
    let time = |block: &[Q]| clock(|| block.chunks(batch).for_each(&mut work)) / items.len() as f64;
    blocks.map(time).collect()
}

/// A runner that answers each query.
pub fn each<'a, Q, R>(queries: &'a [Q], answer: impl Fn(&Q) -> R + 'a) -> Runner<'a> {
    Box::new(move || {
        let run = |block: &[Q]| {
            for query in block {
                black_box(answer(black_box(query)));
            }
        };
        let blocks = queries.chunks(queries.len().div_ceil(BLOCKS));
        blocks.map(|block| clock(|| run(block)) / queries.len() as f64).collect()
    })
}

/// Each runner's nanoseconds for one operation.
pub fn race(runners: &[&Runner<'_>], passes: usize) -> Vec<f64> {
    let mut bests: Vec<_> = runners.iter().map(|run| run()).collect();
    for _ in 1..passes {
        for (run, best) in runners.iter().zip(&mut bests) {
            best.iter_mut().zip(run()).for_each(|(best, time)| *best = best.min(time));
        }
    }
    bests.iter().map(|blocks| blocks.iter().sum()).collect()
}
