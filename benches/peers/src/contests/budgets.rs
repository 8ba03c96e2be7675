//! Calls that must stay cheap among many bodies that do not concern them, or that lie in a pile.

use super::Outcome;
use crate::race::{PASSES, Runner, clock, each, race};
use crate::report::Row;
use crate::workloads::scenes::{self, Field};
use crate::workloads::{Vector, random::Random, swarm::Swarm};
use carve2d::{Body, BodyId, Circle, Geometry, Pairs, Scene, Touches};

const COMMON: u32 = 1;
const RARE: u32 = 2;
const FRAMES: usize = 64;

fn budget(runner: Runner<'_>, microseconds: f64, note: &'static str) -> Outcome {
    Ok(vec![Row::Budget { ours: race(&[&runner], PASSES)[0], limit: 1e3 * microseconds, note }])
}

fn disc(at: Vector) -> Body {
    Body::new(Circle::from_radius(0.5).unwrap()).with_position(at).unwrap()
}

pub fn rare_layer() -> Outcome {
    let field = Field::even(10_000);
    let mut scene = scenes::inserted(&field.pieces);
    let mut random = Random::new(16);
    for _ in 0..3 {
        scene.insert(disc(random.point(field.size)).with_layers(RARE), ());
    }
    let shots = field.shots(&scene);
    let nearest = each(&shots, |shot| scene.layers(RARE).nearest(shot.origin).unwrap());
    budget(nearest, 20.0, "3 on its layer, among 10,000")
}

pub fn hero() -> Outcome {
    let frames = || {
        let mut swarm = Swarm::mixed(10_001, 0);
        let mut scene: Scene = swarm.blobs.iter().map(|blob| (blob.body(), ())).collect();
        let ids: Vec<BodyId> = scene.iter().map(|(id, ())| id).collect();
        scene.set_layers(ids[1], RARE).unwrap();
        let mut touches = Touches::between(RARE, COMMON);
        let frame = |_| {
            swarm.step();
            scene
                .set_positions(ids.iter().copied().zip(swarm.blobs.iter().map(|it| it.center)))
                .unwrap();
            clock(|| touches.update(&scene).len()) / FRAMES as f64
        };
        (0..=FRAMES).map(frame).skip(1).collect()
    };
    budget(Box::new(frames), 20.0, "one update, when 10,000 others have moved")
}

pub fn bullets() -> Outcome {
    let frames = || {
        let mut random = Random::new(17);
        let bullet = disc(Vector::zeros()).with_layers(RARE).with_mask(COMMON);
        let mut scene: Scene = (0..1000).map(|_| (bullet.clone(), ())).collect();
        let ids: Vec<BodyId> = scene.iter().map(|(id, ())| id).collect();
        scene.insert(disc(Vector::new(0.0, 1.2)), ());
        let mut pairs = Pairs::new();
        let frame = |_| {
            scene.set_positions(ids.iter().map(|&id| (id, random.direction() * 0.25))).unwrap();
            clock(|| assert!(pairs.update(&scene).len() < ids.len())) / FRAMES as f64
        };
        (0..=FRAMES).map(frame).skip(1).collect()
    };
    budget(Box::new(frames), 500.0, "1,000 that overlap, and ignore each other")
}

fn separation(places: Vec<Vector>) -> Runner<'static> {
    let scene: Scene = places.into_iter().map(|at| (disc(at), ())).collect();
    Box::new(move || {
        let mut scene = scene.clone();
        vec![clock(|| scene.separate(COMMON, RARE))]
    })
}

pub fn idle_crowd() -> Outcome {
    let place = |at: u16| Vector::new(f32::from(at % 100), f32::from(at / 100)) * 1.5;
    budget(separation((0..10_000).map(place).collect()), 1000.0, "10,000 that do not touch")
}

pub fn pile() -> Outcome {
    budget(separation(vec![Vector::repeat(100.0); 2000]), 5000.0, "2,000 on one point")
}
