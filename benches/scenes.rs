//! Scenes: building them, querying them, and moving their bodies.

mod harness;
mod workloads;

use carve2d::Geometry;
use criterion::Criterion;
use std::time::{Duration, Instant};
use workloads::drift::{Drift, Movable};
use workloads::level;
use workloads::scenes::{self, Field, REACH};

fn main() {
    harness::run(&[builds, rays, other_queries, moves]);
}

fn builds(criterion: &mut Criterion) {
    let pieces = Field::even(10_000).pieces;
    criterion
        .bench_function("collect/10000", |bencher| bencher.iter(|| scenes::collected(&pieces)));
    criterion.bench_function("insert/10000", |bencher| bencher.iter(|| scenes::inserted(&pieces)));
}

fn rays(criterion: &mut Criterion) {
    let fields = [
        ("100", Field::even(100)),
        ("10000", Field::even(10_000)),
        ("clustered", Field::clustered()),
    ];
    let fields = fields.into_iter().map(|(name, field)| {
        let scene = scenes::collected(&field.pieces);
        (name, field.shots(&scene), scene, REACH)
    });
    let level = harness::map12().map(|level| {
        ("map12", level.shots(100_000), scenes::collected(&level.walls), level::REACH)
    });
    for (name, shots, scene, reach) in fields.chain(level) {
        criterion.bench_function(&format!("cast/{name}"), |bencher| {
            harness::cycle(bencher, &shots, |shot| scene.cast(shot.ray(reach)));
        });
    }
}

fn other_queries(criterion: &mut Criterion) {
    let field = Field::even(10_000);
    let scene = scenes::collected(&field.pieces);
    let shots = field.shots(&scene);
    criterion.bench_function("is_clear/10000", |bencher| {
        harness::cycle(bencher, &shots, |shot| {
            scene.is_clear(shot.origin, shot.origin + shot.direction * REACH)
        });
    });
    criterion.bench_function("nearest/10000", |bencher| {
        harness::cycle(bencher, &shots, |shot| scene.nearest(shot.origin));
    });
    for (name, mover) in
        [("sweep-circle/10000", scenes::ball()), ("sweep-box/10000", scenes::square())]
    {
        criterion.bench_function(name, |bencher| {
            harness::cycle(bencher, &shots, |shot| {
                scene.sweep(mover.path(shot.origin, shot.direction * REACH))
            });
        });
    }
}

/// One frame in which every body is given a new position.
fn moves(criterion: &mut Criterion) {
    let mut drift = Drift::new(10_000);
    let mut bodies = Movable::new(&drift.field.pieces);
    let mut frame = |_| {
        drift.step();
        let start = Instant::now();
        bodies.follow(&drift.field.pieces);
        start.elapsed()
    };
    criterion.bench_function("move/10000", |bencher| {
        bencher.iter_custom(|frames| (0..frames).map(&mut frame).sum::<Duration>());
    });
}
