//! Each bulk operation at its usual size and at ten times that. Linear work takes 10 times as long,
//! n log n about 13, and quadratic 100. Outgrowing a cache adds to each.
//!
//! ```sh
//! cargo bench -p benchmarks --bench growth [FILTER]
//! ```

mod plain;
mod workloads;

use carve2d::{FillRule, Grid, Path, Sight, prelude::*};
use std::hint::black_box;
use std::time::{Duration, Instant};
use workloads::awkward::{self, Lane, STAR_RADIUS};
use workloads::caves::Caves;
use workloads::drift::{Drift, Movable};
use workloads::ground::Ground;
use workloads::scenes::{self, Field, REACH};
use workloads::{Vector, random::Random};

/// The usual size, what it counts, and what gives the time at a size.
type Case = (usize, &'static str, fn(usize) -> Duration);

const CASES: &[(&str, Case)] = &[
    ("collect", (10_000, "bodies", |count| scene_build(count, scenes::collected))),
    ("insert", (10_000, "bodies", |count| scene_build(count, scenes::inserted))),
    ("set_positions", (10_000, "bodies", set_positions)),
    ("cast_batch", (10_000, "rays", cast_batch)),
    ("tiles", (100_000, "tiles", tiles)),
    ("mask", (1_000_000, "pixels", mask)),
    ("clone", (10_000, "edges", |count| on_terrain(count, Terrain::clone))),
    ("islands", (10_000, "edges", |count| on_terrain(count, Terrain::islands))),
    ("polygon/wavy", (20_000, "points", |count| polygon(&awkward::wavy(count)))),
    ("polygon/star", (20_000, "points", |count| polygon(&awkward::star(count)))),
    ("fill/star", (20_000, "points", star_fill)),
    ("boundary/rings", (200, "rings", |count| union_boundary(|| awkward::rings(count), 2 * count))),
    ("boundary/discs", (1_000, "discs", |count| union_boundary(|| awkward::discs(count), 1))),
    ("triangles/stripes", (20_000, "stripes", stripes)),
    ("visibility/star", (20_000, "points", star_visibility)),
    ("long-body/ray", (10_000, "bodies", |count| along_lane(count, is_hit))),
    ("long-body/overlap", (10_000, "bodies", |count| along_lane(count, is_overlapped))),
];

fn main() {
    let cases = plain::chosen(CASES);
    if !cases.is_empty() {
        println!("{:<20}{:>16}{:>12}{:>12}{:>8}", "operation", "size", "time", "at 10×", "ratio");
    }
    for (name, (size, unit, time)) in cases {
        let [usual, large] = [*size, 10 * size].map(time);
        let ratio = large.div_duration_f64(usual);
        println!("{name:<20}{size:>8} {unit:<7}{usual:>12.2?}{large:>12.2?}{ratio:>8.1}");
    }
}

/// The time that some work takes, without that of dropping its result.
fn clock<R>(work: impl FnOnce() -> R) -> Duration {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed()
}

/// The best of seven times, or of fewer once a second has gone.
fn best<R>(mut work: impl FnMut() -> R) -> Duration {
    let start = Instant::now();
    let first = clock(&mut work);
    let more = (1..7).take_while(|_| start.elapsed() < Duration::from_secs(1));
    more.map(|_| clock(&mut work)).fold(first, Duration::min)
}

fn scene_build(count: usize, build: fn(&[scenes::Piece]) -> Scene) -> Duration {
    let pieces = Field::even(count).pieces;
    best(|| build(&pieces))
}

/// The mean of many frames, since the upkeep falls on only some.
fn set_positions(count: usize) -> Duration {
    const FRAMES: u32 = 100;
    let mut drift = Drift::new(count);
    let mut bodies = Movable::new(&drift.field.pieces);
    let frame = |_| {
        drift.step();
        clock(|| bodies.follow(&drift.field.pieces))
    };
    (0..FRAMES).map(frame).sum::<Duration>() / FRAMES
}

/// One batch, with as many rays as there are bodies.
fn cast_batch(count: usize) -> Duration {
    let field = Field::even(count);
    let scene = scenes::collected(&field.pieces);
    let mut hits = Vec::new();
    let shots = field.some_shots(&scene, count, &mut Random::new(2));
    best(|| scene.cast_batch(shots.iter().map(|shot| shot.ray(REACH)), black_box(&mut hits)))
}

/// A square of about this many cells.
fn caves(cells: usize, span: f32) -> (Grid, Caves) {
    (Grid::new([0.0, 0.0], [1.0, 1.0]).unwrap(), Caves::new([cells.isqrt(); 2], span))
}

fn tiles(count: usize) -> Duration {
    let (grid, caves) = caves(count, 10.0);
    best(|| Terrain::from_tiles(grid, caves.size, |cell| caves.is_solid(cell)).unwrap())
}

fn mask(count: usize) -> Duration {
    let (grid, caves) = caves(count, 80.0);
    best(|| Terrain::from_mask(grid, caves.size, 1.0, |pixel| caves.is_solid(pixel)).unwrap())
}

fn on_terrain<R>(edges: usize, work: fn(&Terrain) -> R) -> Duration {
    let ground = Ground::with_edges(edges);
    let terrain = ground.terrain(&ground.craters);
    best(|| work(&terrain))
}

fn polygon(points: &[[f64; 2]]) -> Duration {
    best(|| Polygon::new(points.iter().copied()).unwrap())
}

fn star_fill(count: usize) -> Duration {
    let path = Path::from_points(awkward::star(count));
    best(|| path.fill(FillRule::NonZero).unwrap())
}

/// A shape keeps its boundary, so each run makes the union anew, from parts that are made anew.
fn union_boundary(parts: impl Fn() -> Vec<Shape<f64>>, loops: usize) -> Duration {
    best(|| {
        let boundary = Shape::union(parts()).boundary().unwrap();
        assert_eq!(boundary.loops().count(), loops, "the union has the wrong loops");
        boundary
    })
}

fn stripes(count: usize) -> Duration {
    let boundary = awkward::stripes(count);
    assert_eq!(boundary.islands().len(), count, "the stripes have merged");
    best(|| boundary.triangles(0.25).unwrap())
}

fn star_visibility(count: usize) -> Duration {
    let room = Polygon::new(awkward::star(count)).unwrap().complement();
    best(|| room.visibility(Sight::new([0.0, 0.0], 2.0 * STAR_RADIUS)))
}

/// The mean time of a query. The lane grows with the side of the field, so by 3.2 times.
fn along_lane(count: usize, query: fn(&Scene, [Vector; 2]) -> bool) -> Duration {
    let lane = Lane::new(count);
    let tracks = lane.tracks(10);
    let run = || assert!(!tracks.iter().any(|&it| query(&lane.scene, it)), "the lane is blocked");
    best(run) / tracks.len() as u32
}

fn is_hit(scene: &Scene, [from, to]: [Vector; 2]) -> bool {
    scene.cast(Ray::new(from, to - from)).is_some()
}

fn is_overlapped(scene: &Scene, [from, to]: [Vector; 2]) -> bool {
    scene.overlaps(Capsule::new(from, to, 0.1).unwrap())
}
