//! Rays at one solid: each primitive, and a tree of four.

mod harness;
mod workloads;

use carve2d::Geometry;
use criterion::Criterion;
use workloads::solids::{self, REACH, Target};

fn main() {
    harness::run(&[primitives, tree]);
}

fn queries(criterion: &mut Criterion, name: &str, Target { solid, shots }: Target<impl Geometry>) {
    criterion.bench_function(&format!("cast/{name}"), |bencher| {
        harness::cycle(bencher, &shots, |shot| solid.cast(shot.ray(REACH)));
    });
    criterion.bench_function(&format!("spans/{name}"), |bencher| {
        harness::cycle(bencher, &shots, |shot| solid.spans(shot.ray(REACH)));
    });
}

fn primitives(criterion: &mut Criterion) {
    queries(criterion, "circle", solids::circle());
    queries(criterion, "box", solids::rect());
    queries(criterion, "segment", solids::segment());
    queries(criterion, "capsule", solids::capsule());
    queries(criterion, "octagon", solids::octagon());
}

fn tree(criterion: &mut Criterion) {
    let Target { solid: parts, shots } = solids::parts();
    queries(criterion, "csg-4", Target { solid: parts.tree(), shots });
}
