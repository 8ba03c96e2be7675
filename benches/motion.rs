//! Whole frames of motion, each carrying on from the one before.

mod harness;
mod workloads;

use carve2d::prelude::*;
use criterion::Criterion;
use workloads::{Vector, caves::Caves, random::Random, scenes};

const FRAME: f32 = 1.0 / 60.0;

fn main() {
    harness::run(&[balls, walkers, piles, tight_terrain]);
}

/// Times a frame, once five seconds of them have spread the movers out.
fn play(criterion: &mut Criterion, name: &str, mut frame: impl FnMut()) {
    let mut lead_in = 0..300;
    criterion.bench_function(name, |bencher| {
        lead_in.by_ref().for_each(|_| frame());
        bencher.iter(&mut frame);
    });
}

fn balls(criterion: &mut Criterion) {
    let Some(level) = harness::map12() else { return };
    let scene = scenes::collected(&level.walls);
    let ball = Circle::from_radius(8.0).unwrap().into();
    let mut balls: Vec<_> =
        level.shots(10_000).iter().map(|shot| (shot.origin, shot.direction * 600.0)).collect();
    play(criterion, "frame/10000 balls in map12", || {
        for (position, velocity) in &mut balls {
            let moved = scene.bounce(&ball, *position, *velocity, FRAME, 1.0);
            (*position, *velocity) = (moved.position.coords, moved.velocity);
        }
    });
}

/// Runs along, and now and then jumps. At a wall it turns round.
struct Runner {
    walker: Walker,
    position: Vector,
    velocity: Vector,
}

impl Runner {
    fn step(&mut self, terrain: &Terrain, random: &mut Random) {
        self.velocity.y -= 900.0 * FRAME;
        let walked = self.walker.walk(terrain, self.position, self.velocity, FRAME);
        self.position = walked.position.coords;
        if let Some(wall) = walked.wall() {
            self.velocity.x = self.velocity.x.copysign(wall.normal.x);
        }
        let jumps = walked.ground().is_some() && random.between(0.0, 1.0) < FRAME;
        self.velocity.y = if jumps { 320.0 } else { walked.velocity.y };
    }
}

fn walkers(criterion: &mut Criterion) {
    const TILE: f32 = 16.0;
    let caves = Caves::new([400, 200], 10.0);
    let grid = Grid::new([0.0; 2], [TILE; 2]).unwrap();
    let terrain = Terrain::from_tiles(grid, caves.size, |cell| caves.is_solid(cell)).unwrap();

    let body = Rect::from_size([12.0, 24.0]).unwrap();
    let mut random = Random::new(11);
    let size = Vector::from(caves.size.map(|cells| cells as f32 * TILE));
    let starts = std::iter::repeat_with(|| random.shot(size))
        .filter(|start| !terrain.overlaps(body.with_center(start.origin).unwrap()));
    let mut runners: Vec<_> = (starts.take(1_000))
        .map(|start| Runner {
            walker: Walker::new(body).up([0.0, 1.0]).step(TILE).snap(TILE),
            position: start.origin,
            velocity: Vector::new(120.0_f32.copysign(start.direction.x), 0.0),
        })
        .collect();
    play(criterion, "frame/1000 walkers on tiles", || {
        runners.iter_mut().for_each(|runner| runner.step(&terrain, &mut random));
    });
}

/// One slide that starts among many boxes that overlap. The target is under 0.2 ms among 200, and a
/// time that grows no faster than their number.
fn piles(criterion: &mut Criterion) {
    let figure = Rect::from_size([32.0; 2]).unwrap();
    for (count, spread) in [0.0, 8.0, 32.0, 96.0].into_iter().flat_map(|it| [(200, it), (2000, it)])
    {
        let mut random = Random::new(12);
        let mut place = || [0; 2].map(|_| random.between(-spread, spread));
        let pile: Scene = (0..count).map(|_| (figure.with_center(place()).unwrap(), ())).collect();
        let (starts, mover): (Vec<_>, _) = ((0..64).map(|_| place()).collect(), figure.into());
        criterion.bench_function(&format!("pile/{count} boxes within {spread}"), |bencher| {
            harness::cycle(bencher, &starts, |&start| pile.slide(&mover, start, [60.0, 0.0], FRAME))
        });
    }
}

/// A box that is too tall for a finely dug tunnel, and one that is buried among small craters.
fn tight_terrain(criterion: &mut Criterion) {
    let ground = Terrain::new(Rect::from_corners([0.0; 2], [2048.0, 1024.0]).unwrap()).unwrap();
    let mut tunnel = ground.clone();
    let mut craters = ground;
    let mut random = Random::new(13);
    for x in (500..800_u16).map(f32::from) {
        tunnel.carve(Circle::new([x, 500.0 + 20.0 * (x * 0.02).sin()], 10.0).unwrap()).unwrap();
    }
    for _ in 0..3000 {
        let center = random.point(Vector::new(2048.0, 1024.0));
        craters.carve(Circle::new(center, random.between(3.0, 9.0)).unwrap()).unwrap();
    }
    let mover = Rect::from_size([12.0, 24.0]).unwrap().into();
    for (name, land) in [("squeezed in a tunnel", tunnel), ("buried among craters", craters)] {
        criterion.bench_function(&format!("slide/{name}"), |bencher| {
            bencher.iter(|| land.slide(&mover, [628.0, 500.0], [50.0, 0.0], FRAME))
        });
    }
}
