//! Terrain: carving it, casting at it, meshing it, building it, cloning it and rolling it back.
//!
//! Each build and clone is also run at a quarter of the area. Where the cost grows linearly, the
//! two show the same throughput.

mod harness;
mod workloads;

use carve2d::{Circle, Geometry, Grid, Scene, Terrain};
use criterion::{BatchSize, Criterion, SamplingMode, Throughput};
use std::{cell::LazyCell, time::Duration};
use workloads::caves::Caves;
use workloads::ground::{Crater, Ground, REACH};

fn main() {
    harness::run(&[carves, rays, triangles, tile_maps, masks, rollback]);
}

/// The last 200 of 10,000 craters, and all of them, so with every rebuild of the index. The
/// throughput is carves a second.
fn carves(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("carve");
    for (name, ground) in [("dig", Ground::dug(10_000)), ("scatter", Ground::scattered(10_000))] {
        let [first, warm_up, timed] = ground.stages(200);
        let start = ground.terrain(first);
        let carve = |terrain: &mut Terrain, craters: &[Crater]| {
            craters.iter().for_each(|crater| crater.carve(terrain));
        };
        let prepare = || {
            let mut terrain = start.clone();
            carve(&mut terrain, warm_up);
            terrain
        };
        group.throughput(Throughput::Elements(timed.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter_batched_ref(
                prepare,
                |terrain| carve(terrain, timed),
                BatchSize::PerIteration,
            );
        });
        group.throughput(Throughput::Elements(ground.craters.len() as u64));
        group.bench_function(format!("{name}/all"), |bencher| {
            bencher.iter(|| ground.terrain(&ground.craters));
        });
    }
}

fn rays(criterion: &mut Criterion) {
    let ground = Ground::scattered(10_000);
    let terrain = ground.terrain(&ground.craters);
    let shots = ground.shots();
    criterion.bench_function("cast/scatter", |bencher| {
        harness::cycle(bencher, &shots, |shot| terrain.cast(shot.ray(REACH)));
    });
}

/// The whole boundary, coarsely and finely cut. The throughput is vertices a second.
fn triangles(criterion: &mut Criterion) {
    let ground = Ground::scattered(10_000);
    let boundary = ground.terrain(&ground.craters).boundary();
    let mut group = criterion.benchmark_group("triangles");
    group.sampling_mode(SamplingMode::Flat);
    for error in [0.25, 0.001] {
        let mesh = || boundary.triangles(error).unwrap();
        group.throughput(Throughput::Elements(mesh().vertices.len() as u64));
        group.bench_function(error.to_string(), |bencher| bencher.iter(mesh));
    }
}

fn tile_maps(criterion: &mut Criterion) {
    bitmaps(criterion, "tiles", [1000, 1000], 10.0, |grid, caves| {
        Terrain::from_tiles(grid, caves.size, |cell| caves.is_solid(cell)).unwrap()
    });
}

/// A snapshot of a scene with a large tile map, a crater on a wall, and a restore. The target is 50 µs.
fn rollback(criterion: &mut Criterion) {
    let mut world = LazyCell::new(|| {
        let grid = Grid::new([0.0; 2], [1.0; 2]).unwrap();
        let caves = Caves::new([1000; 2], 10.0);
        let land = Terrain::from_tiles(grid, caves.size, |cell| caves.is_solid(cell)).unwrap();
        let wall = |at: u16| land.nearest([at * 37 % 1000, at * 61 % 997].map(f32::from)).unwrap();
        let craters: Vec<_> =
            (0..1000).map(|at| Circle::new(wall(at).position, 2.5).unwrap()).collect();
        let mut scene: Scene = Scene::new();
        let id = scene.insert(land, ());
        scene.snapshot();
        (scene, id, craters)
    });
    criterion.bench_function("rollback/1000x1000", |bencher| {
        let (scene, id, craters) = &mut *world;
        harness::cycle(bencher, craters, |crater| {
            let before = scene.snapshot();
            scene.carve(*id, *crater).unwrap();
            scene.restore(&before);
        });
    });
}

fn masks(criterion: &mut Criterion) {
    bitmaps(criterion, "mask", [4096, 2048], 80.0, |grid, caves| {
        Terrain::from_mask(grid, caves.size, 1.0, |pixel| caves.is_solid(pixel)).unwrap()
    });
}

/// The first build of a bitmap of caves, and a clone of it, whose throughputs are cells a second.
fn bitmaps(
    criterion: &mut Criterion,
    name: &str,
    full: [usize; 2],
    span: f32,
    build: fn(Grid, &Caves) -> Terrain,
) {
    let grid = Grid::new([0.0, 0.0], [1.0, 1.0]).unwrap();
    let mut group = criterion.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat).measurement_time(Duration::from_secs(2));
    for size @ [columns, rows] in [full.map(|side| side / 2), full] {
        // Made only if the command line's filter lets a benchmark ask for them.
        let caves = LazyCell::new(|| Caves::new(size, span));
        let terrain = LazyCell::new(|| build(grid, &caves));
        group.throughput(Throughput::Elements((columns * rows) as u64));
        group.bench_function(format!("build/{columns}x{rows}"), |bencher| {
            let caves = &*caves;
            bencher.iter(|| build(grid, caves));
        });
        group.bench_function(format!("clone/{columns}x{rows}"), |bencher| {
            let terrain = &*terrain;
            bencher.iter(|| terrain.clone());
        });
    }
}
