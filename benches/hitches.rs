//! The slowest single edits of a large world, which a game would feel as a dropped frame.
//!
//! ```sh
//! cargo bench -p benchmarks --bench hitches [FILTER]
//! ```

mod plain;
mod workloads;

use carve2d::prelude::*;
use cpu_time::ThreadTime;
use std::{hint::black_box, sync::LazyLock, time::Duration};
use workloads::drift::Movable;
use workloads::ground::{Crater, Ground};
use workloads::scenes::Field;
use workloads::{Vector, random::Random};

/// The number of edges, or of bodies.
const SIZE: usize = 1_000_000;
const CALLS: usize = 100_000;
/// A clone has no spare capacity, so its buffers double in the first calls, and then not again.
const WARM_UP: usize = 2_000;
const RUNS: usize = 3;
const TARGET: Duration = Duration::from_millis(1);

/// Gives the time of each call.
type Case = fn() -> Vec<Duration>;

const CASES: &[(&str, Case)] = &[
    ("carve", || craters(Crater::carve)),
    ("fill", || craters(Crater::fill)),
    ("insert", inserts),
    ("remove", removals),
    ("set_position/step", || moves(|from, _, random| from + random.direction() * 0.25)),
    ("set_position/jump", || moves(jump)),
];

// Each takes seconds to make, so the cases share them, and a filter may spare them.
static GROUND: LazyLock<(Vector, Terrain)> = LazyLock::new(|| {
    let ground = Ground::with_edges(SIZE);
    (ground.size, ground.terrain(&ground.craters))
});
static BODIES: LazyLock<(Field, Movable)> = LazyLock::new(|| {
    let field = Field::even(SIZE);
    let bodies = Movable::new(&field.pieces);
    (field, bodies)
});

fn main() {
    let cases = plain::chosen(CASES);
    if cases.is_empty() {
        return;
    }
    println!("{CALLS} calls among about {SIZE} edges or bodies, each at its best of {RUNS} runs.");
    println!("Buffers that double are left out: they do so in {WARM_UP} untimed calls beforehand.");
    let idle = sorted(best_times(&(), || (), |(), ()| ()))[CALLS / 2];
    println!("Times are thread CPU time, and include {idle:.2?} for reading the clock.\n");
    println!("{:<20}{:>10}{:>10}{:>10}  target", "call", "median", "99.9%", "worst");
    for (name, case) in cases {
        let times = sorted(case());
        let [median, rare, worst] = [500, 999, 1000].map(|it| times[CALLS * it / 1000 - 1]);
        let verdict = if worst < TARGET { "met" } else { "SHORT" };
        println!("{name:<20}{median:>10.2?}{rare:>10.2?}{worst:>10.2?}  < {TARGET:?} {verdict}");
    }
}

fn sorted(mut times: Vec<Duration>) -> Vec<Duration> {
    times.sort_unstable();
    times
}

/// Makes the same calls on several clones. A hitch of the library's own falls on the same call each
/// time, and one of the machine's does not.
fn best_times<S: Clone, I: Clone>(
    start: &S,
    input: impl FnMut() -> I,
    call: impl Fn(I, &mut S),
) -> Vec<Duration> {
    let inputs: Vec<_> = std::iter::repeat_with(input).take(WARM_UP + CALLS).collect();
    let mut bests = vec![Duration::MAX; inputs.len()];
    for _ in 0..RUNS {
        let mut state = start.clone();
        for (input, best) in inputs.iter().cloned().zip(&mut bests) {
            let clock = ThreadTime::now();
            call(input, black_box(&mut state));
            *best = clock.elapsed().min(*best);
        }
    }
    bests.split_off(WARM_UP)
}

fn craters(edit: fn(&Crater, &mut Terrain)) -> Vec<Duration> {
    let (size, terrain) = &*GROUND;
    let mut random = Random::new(11);
    best_times(terrain, || Crater::random(*size, &mut random), |it, terrain| edit(&it, terrain))
}

fn inserts() -> Vec<Duration> {
    let (field, bodies) = &*BODIES;
    let mut random = Random::new(12);
    let mut pieces = field.pieces.iter().copied();
    let body = || {
        let mut piece = pieces.next().unwrap();
        piece.center = random.point(field.size);
        piece.body()
    };
    best_times(&bodies.scene, body, |body, scene| {
        scene.insert(body, ());
    })
}

fn removals() -> Vec<Duration> {
    // The bodies were scattered at random, so their order is no help to the index.
    let (_, bodies) = &*BODIES;
    let mut ids = bodies.ids.iter().copied();
    best_times(&bodies.scene, || ids.next().unwrap(), |id, scene| scene.remove(id).unwrap())
}

fn jump(_: Vector, size: Vector, random: &mut Random) -> Vector {
    random.point(size)
}

/// `next` takes a body's position and the size of the field. Every other call moves one of a few
/// bodies, whose small steps add up, as a player's do.
fn moves(next: fn(Vector, Vector, &mut Random) -> Vector) -> Vec<Duration> {
    let (field, bodies) = &*BODIES;
    let mut random = Random::new(13);
    let mut positions: Vec<_> = field.pieces.iter().map(|piece| piece.center).collect();
    let mut calls = 0..;
    let step = || {
        let call: usize = calls.next().unwrap();
        let count = [SIZE, 100][call % 2];
        let index = random.between(0.0, count as f32) as usize % count;
        // Small steps would not make the buffers double until much later.
        let next = if call < WARM_UP { jump } else { next };
        positions[index] = next(positions[index], field.size, &mut random);
        (bodies.ids[index], positions[index])
    };
    best_times(&bodies.scene, step, |(id, to), scene| scene.set_position(id, to).unwrap())
}
