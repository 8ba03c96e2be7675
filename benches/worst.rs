//! Ordinary calls on the inputs that are worst for them, which a game would feel as a stall (rule 16).
//!
//! ```sh
//! cargo bench -p benchmarks --bench worst [FILTER]
//! ```

mod plain;

use carve2d::prelude::*;
use carve2d::{Path, Tile};
use cpu_time::ThreadTime;
use std::{f32::consts::TAU, hint::black_box, time::Duration};

const DT: f32 = 1.0 / 60.0;
const RUNS: usize = 3;

/// The time of the slowest call, and its target in microseconds.
type Case = (fn() -> Duration, u64);

const CASES: &[(&str, Case)] = &[
    ("contact/maze-2500", (|| maze(50), 500)),
    ("contact/maze-250000", (|| maze(500), 500)),
    ("contact/stone-80", (|| stone_off_its_bed(80), 1000)),
    ("contact/stone-240", (|| stone_off_its_bed(240), 2000)),
    ("slide/covered", (covered, 500)),
    ("slide/buried", (buried, 500)),
    ("slide/squeezed", (squeezed, 500)),
    ("slide/huge-terrain", (huge_terrain, 10_000)),
    ("slide/huge-mover", (huge_mover, 10_000)),
    ("slide/huge-spin", (huge_spin, 10_000)),
    ("sweep/leaning", (leaning, 300)),
    ("stroke/6000", (scribble, 2_000_000)),
    ("carve/rings-10", (|| rings(10), 100)),
    ("carve/rings-1000", (|| rings(1000), 100)),
];

fn main() {
    for (name, (case, target)) in plain::chosen(CASES) {
        let time = case();
        let target = Duration::from_micros(*target);
        let verdict = if time < target { "met" } else { "SHORT" };
        println!("{name:<22}{time:>10.2?}  < {target:?} {verdict}");
    }
}

/// The slowest of some calls, each at its best of a few runs.
fn slowest<Input: Copy, Output>(
    inputs: impl IntoIterator<Item = Input>,
    mut call: impl FnMut(Input) -> Output,
) -> Duration {
    let mut once = |input: Input| {
        let start = ThreadTime::now();
        black_box(call(input));
        start.elapsed()
    };
    inputs.into_iter().map(|input| (0..RUNS).map(|_| once(input)).min().unwrap()).max().unwrap()
}

/// Numbers from 0 to 1.
fn random(mut state: u32) -> impl FnMut() -> f32 {
    move || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 8) as f32 / 16_777_216.0
    }
}

fn ball(radius: f32) -> Mover {
    Circle::from_radius(radius).unwrap().into()
}

fn block(size: [f32; 2]) -> Terrain {
    Terrain::new(Rect::from_corners([0.0; 2], size).unwrap()).unwrap()
}

/// A box of 17 in corridors of 16.
fn maze(side: usize) -> Duration {
    let mut next = random(1);
    let is_wall: Vec<_> = (0..side * side)
        .map(|at| match (at % side % 2, at / side % 2) {
            (0, 0) => true,
            (1, 1) => false,
            _ => next() < 0.5,
        })
        .collect();
    let grid = Grid::new([0.0; 2], [16.0; 2]).unwrap();
    let tile =
        |[x, y]: [usize; 2]| if is_wall[y * side + x] { Tile::Full(Tag(0)) } else { Tile::Empty };
    let maze = Terrain::from_tiles(grid, [side; 2], tile).unwrap();
    slowest(0..8, |at| {
        let corner = 16.0 * ((side / 2) | 1) as f32 + 32.0 * at as f32 - 128.5;
        let crate_ = Rect::from_corners([corner; 2], [corner + 17.0; 2]).unwrap();
        maze.contact_with(&crate_, 0.0).unwrap()
    })
}

fn stone(center: [f32; 2], corners: usize) -> Shape {
    let corner = |at: usize| {
        let angle = at as f32 / corners as f32 * TAU;
        let radius = 100.0 + 15.0 * (5.0 * angle).sin() + 5.0 * (11.0 * angle).cos();
        [center[0] + radius * angle.cos(), center[1] + radius * angle.sin()]
    };
    Polygon::new((0..corners).map(corner)).unwrap().into()
}

fn stone_off_its_bed(corners: usize) -> Duration {
    let mut dirt = block([1000.0; 2]);
    dirt.carve(stone([500.0; 2], corners)).unwrap();
    let stone = stone([501.0, 500.0], corners);
    slowest([()], |()| dirt.contact_with(&stone, 0.0).unwrap())
}

fn craters(radii: [f32; 2]) -> Terrain {
    let mut dirt = block([4000.0, 1000.0]);
    let mut next = random(2);
    for _ in 0..3000 {
        let center = [4000.0 * next(), 1000.0 * next()];
        dirt.carve(Circle::new(center, radii[0] + (radii[1] - radii[0]) * next()).unwrap())
            .unwrap();
    }
    dirt
}

/// A ball in a pit of rock, under a heap that is part of a large terrain.
fn covered() -> Duration {
    let mut dirt = craters([10.0; 2]);
    dirt.fill(Circle::new([1996.0, 1200.0], 50.0).unwrap()).unwrap();
    let rock = Rect::from_corners([1800.0, 1100.0], [2200.0, 1207.0]).unwrap()
        - Rect::from_corners([1995.0, 1197.0], [2005.0, 1300.0]).unwrap();
    let mut scene: Scene = Scene::new();
    scene.insert(dirt, ());
    scene.insert(rock, ());
    let ball = ball(3.0);
    slowest([()], |()| assert!(!scene.slide(&ball, [2000.0, 1200.0], [0.0, -10.0], DT).is_stuck()))
}

/// Among craters that are nearly all too small for the mover.
fn buried() -> Duration {
    let dirt = craters([4.0, 12.0]);
    let movers = [ball(14.0), Rect::from_size([16.0, 28.0]).unwrap().into()];
    let places =
        (0..40).map(|at| [300.0 + 80.0 * at as f32, 500.0]).filter(|&place| dirt.contains(place));
    let starts = places.flat_map(|place| movers.iter().map(move |mover| (mover, place)));
    slowest(starts, |(mover, place)| dirt.slide(mover, place, [0.0, -10.0], DT))
}

/// In a tunnel that was dug by a disc, one bite at a time, and is a little too narrow.
fn squeezed() -> Duration {
    let mut dirt = block([1000.0, 200.0]);
    let middle = |x: f32| [x, 100.0 + 20.0 * (x * 0.02).sin()];
    for bite in 50..450 {
        dirt.carve(Circle::new(middle(2.0 * bite as f32), 10.0).unwrap()).unwrap();
    }
    let movers = [ball(11.0), Rect::from_size([12.0, 22.0]).unwrap().into()];
    let starts = (0..20)
        .flat_map(|at| movers.iter().map(move |mover| (mover, middle(200.0 + 29.3 * at as f32))));
    slowest(starts, |(mover, place)| dirt.slide(mover, place, [60.0, 0.0], DT))
}

/// A terrain so far away that all its edges are within a tolerance of each other.
fn huge_terrain() -> Duration {
    let mut dirt = block([400.0, 200.0]);
    let mut next = random(3);
    for _ in 0..60 {
        dirt.carve(Circle::new([400.0 * next(), 200.0 * next()], 14.0).unwrap()).unwrap();
    }
    let mut scene: Scene = Scene::new();
    scene.insert(Body::new(dirt).with_position([9e14, 0.0]).unwrap(), ());
    let movers = [ball(8.0), Rect::from_size([12.0, 22.0]).unwrap().into()];
    slowest(&movers, |mover| scene.slide(mover, [9e14, 100.0], [60.0, -60.0], DT))
}

/// A mover that covers the whole level, from a crater and from the solid.
fn huge_mover() -> Duration {
    let mut dirt = block([400.0, 200.0]);
    let mut next = random(3);
    let craters: Vec<_> = (0..60).map(|_| [400.0 * next(), 200.0 * next()]).collect();
    for &center in &craters {
        dirt.carve(Circle::new(center, 14.0).unwrap()).unwrap();
    }
    let movers = [ball(6000.0), ball(1e9), Rect::from_size([1e9, 20.0]).unwrap().into()];
    let starts = movers.iter().flat_map(|mover| [(mover, craters[0]), (mover, [1.0, 1.0])]);
    slowest(starts, |(mover, place)| dirt.slide(mover, place, [60.0, -60.0], DT))
}

/// Beside a blade that spins at the limit: out of its reach, just past its tips, and in its way.
fn huge_spin() -> Duration {
    let mut scene: Scene = Scene::new();
    let blade = scene.insert(Shape::ellipse([0.0; 2], [30.0, 8.0]).unwrap(), ());
    scene.set_velocity(blade, [0.0; 2], 9e14).unwrap();
    let ball = ball(3.0);
    slowest([100.0, 33.5, 20.0], |y| scene.slide(&ball, [0.0, y], [60.0, -60.0], DT))
}

/// A concave chunk that tips over the point of a spike.
fn leaning() -> Duration {
    let spike = [
        [-200.0, -100.0],
        [200.0, -100.0],
        [200.0, -30.0],
        [30.0, -30.0],
        [0.0, 0.0],
        [-30.0, -30.0],
        [-200.0, -30.0],
    ];
    let land: Terrain = Terrain::new(Polygon::new(spike).unwrap()).unwrap();
    let chunk = [[-40.0, -20.0], [40.0, -20.0], [40.0, 20.0], [0.0, 5.0], [-40.0, 20.0]];
    let chunk = Shape::from(Polygon::new(chunk).unwrap()).turned(-1.2720858).unwrap();
    let path = chunk.path([-26.759018, 33.61346], [-0.50432444, 0.61139345]).turning(-0.04671136);
    slowest([()], |()| land.sweep(path).unwrap())
}

fn scribble() -> Duration {
    let mut next = random(4);
    let path: Path = Path::from_points((0..6000).map(|_| [1000.0 * next(), 1000.0 * next()]));
    slowest([()], |()| path.stroke(0.05))
}

/// A small bite out of one of many rings about one centre.
fn rings(count: usize) -> Duration {
    let ring =
        |at: usize| Shape::ring([0.0; 2], 10.0 + 8.0 * at as f32, 14.0 + 8.0 * at as f32).unwrap();
    let mut land: Terrain = Terrain::new(Shape::union((0..count).map(ring))).unwrap();
    let mut angle = 0.0_f32;
    slowest([1, count / 2, count - 1], |at| {
        angle += 0.6;
        let radius = 14.0 + 8.0 * at as f32;
        land.carve(Circle::new([radius * angle.cos(), radius * angle.sin()], 1.5).unwrap()).unwrap()
    })
}
