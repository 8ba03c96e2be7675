//! What an eye sees in a real level: the exact region, beside a fan of rays.

mod harness;
mod workloads;

use carve2d::{Geometry, Sight};
use criterion::Criterion;
use workloads::{level, scenes};

fn main() {
    harness::run(&[from_spawns]);
}

fn from_spawns(criterion: &mut Criterion) {
    let Some(level) = harness::map12() else { return };
    let scene = scenes::collected(&level.walls);
    let directions = level::fan_directions();
    // In random order, since neighbouring spawns cost alike and would skew a short sample.
    let eyes: Vec<_> = level.shots(10_000).iter().map(|shot| shot.origin).collect();
    for radius in [256.0, 512.0, 1024.0] {
        criterion.bench_function(&format!("visibility/{radius}"), |bencher| {
            harness::cycle(bencher, &eyes, |&eye| scene.visibility(Sight::new(eye, radius)).area());
        });
        criterion.bench_function(&format!("fan/{radius}"), |bencher| {
            harness::cycle(bencher, &eyes, |&eye| {
                level::fan_area(&scene, eye, radius, &directions)
            });
        });
    }
}
