//! Whole frames of a swarm: move every body, and list the pairs that overlap.
//!
//! carve2d also casts a ray in each frame, as a game would, so its index must be current.

use super::{BOX2D, Contest, GRID, Outcome, PARRY, Rival};
use crate::peers::pairs::{Box2d, Finder, Grid, GrownBoxes, Pair, TightBoxes};
use crate::race::clock;
use crate::workloads::{Vector, random::Random, scenes::REACH, swarm::Swarm};
use carve2d::{BodyId, Geometry, Pairs, Scene};
use std::collections::BTreeSet;

const FRAMES: usize = 64;
const MOVING: u32 = 1;
const FIXED: u32 = 2;
/// A pair that is this near to touching may be listed or not.
const DOUBT: f32 = 0.002;

/// Of a frame's pairs, those that surely overlap, and how many are surely apart or are listed twice.
#[derive(PartialEq)]
struct Answer(BTreeSet<Pair>, usize);

impl std::fmt::Debug for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} pairs and {} wrong ones", self.0.len(), self.1)
    }
}

impl Answer {
    fn new(swarm: &Swarm, pairs: impl ExactSizeIterator<Item = Pair>) -> Self {
        let overlaps = |[a, b]: Pair, margin: f32| {
            swarm.blobs[a as usize].overlaps(&swarm.blobs[b as usize], margin)
        };
        let count = pairs.len();
        let mut near: BTreeSet<_> =
            pairs.map(|[a, b]| [a.min(b), a.max(b)]).filter(|&it| overlaps(it, DOUBT)).collect();
        let wrong = count - near.len();
        near.retain(|&it| overlaps(it, -DOUBT));
        Self(near, wrong)
    }
}

/// Plays the frames after one that warms up. Gives each one's share of the mean time.
fn play(start: &Swarm, mut frame: impl FnMut(&Swarm) -> f64) -> Vec<f64> {
    let mut swarm = start.clone();
    let times = (0..=FRAMES).map(|_| {
        swarm.step();
        frame(&swarm) / FRAMES as f64
    });
    times.skip(1).collect()
}

fn scene_of(swarm: &Swarm) -> Scene<u32> {
    let layers = |at: u32| if (at as usize) < swarm.moving() { MOVING } else { FIXED };
    let blobs = swarm.blobs.iter().zip(0..);
    blobs.map(|(blob, at)| (blob.body().with_layers(layers(at)), at)).collect()
}

fn ours(start: &Swarm, mut answers: Option<&mut Vec<Answer>>) -> Vec<f64> {
    let mut scene = scene_of(start);
    let mut ids: Vec<BodyId> = scene.iter().map(|(id, _)| id).take(start.moving()).collect();
    let mut pairs =
        if ids.len() < scene.len() { Pairs::between(MOVING, MOVING | FIXED) } else { Pairs::new() };
    let mut random = Random::new(15);
    play(start, |swarm| {
        let shot = random.shot(Vector::repeat(swarm.side));
        let distance = |scene: &Scene<u32>| scene.cast(shot.ray(REACH)).map(|hit| hit.distance);
        let time = clock(|| {
            for &at in &swarm.respawned {
                scene.remove(ids[at as usize]);
                ids[at as usize] = scene.insert(swarm.blobs[at as usize].body(), at);
            }
            let positions = swarm.blobs.iter().map(|blob| blob.center);
            scene.set_positions(ids.iter().copied().zip(positions)).unwrap();
            (pairs.update(&scene).len(), distance(&scene))
        });
        if let Some(answers) = &mut answers {
            assert_eq!(distance(&scene), distance(&scene_of(swarm)), "the index is not current");
            let found = pairs.update(&scene).iter().map(|&(a, b)| [scene[a], scene[b]]);
            answers.push(Answer::new(swarm, found));
        }
        time
    })
}

fn theirs(
    start: &Swarm,
    mut finder: Box<dyn Finder>,
    mut answers: Option<&mut Vec<Answer>>,
) -> Vec<f64> {
    let mut pairs = Vec::new();
    play(start, |swarm| {
        pairs.clear();
        let time = clock(|| finder.frame(swarm, &mut pairs));
        answers.iter_mut().for_each(|it| it.push(Answer::new(swarm, pairs.iter().copied())));
        time
    })
}

fn answers(play: impl FnOnce(Option<&mut Vec<Answer>>) -> Vec<f64>) -> Vec<Answer> {
    let mut answers = Vec::new();
    play(Some(&mut answers));
    answers
}

/// The targets are the ratios to aim for against the two trees, and against the grid.
pub fn frames(start: &Swarm, [tree_target, grid_target]: [f64; 2]) -> Outcome {
    type SetUp = fn(&Swarm) -> Box<dyn Finder>;
    let parry = PARRY.beaten_by(tree_target);
    let box2d = BOX2D.beaten_by(tree_target);
    let grid = GRID.beaten_by(grid_target);
    let set_ups: [(Rival, SetUp); 13] = [
        (parry, |it| Box::new(TightBoxes::optimised(it, 2))),
        (parry, |it| Box::new(TightBoxes::optimised(it, 8))),
        (parry, |it| Box::new(TightBoxes::rebuilt(it, 4))),
        (parry, |it| Box::new(TightBoxes::rebuilt(it, 16))),
        (parry, |it| Box::new(GrownBoxes::new(it, 0.4))),
        (parry, |it| Box::new(GrownBoxes::new(it, 0.8))),
        (box2d, |it| Box::new(Box2d::new(it, 0.5))),
        (box2d, |it| Box::new(Box2d::new(it, 1.0))),
        (box2d, |it| Box::new(Box2d::new(it, 2.0))),
        (grid, |it| Box::new(Grid::new(it, 3.0))),
        (grid, |it| Box::new(Grid::new(it, 5.0))),
        (grid, |it| Box::new(Grid::new(it, 7.0))),
        (grid, |it| Box::new(Grid::new(it, 10.0))),
    ];
    let frames: Vec<_> = (0..=FRAMES).collect();
    let mut contest =
        Contest::of_edits(&frames, answers(|it| ours(start, it)), Box::new(|| ours(start, None)));
    for (rival, set_up) in set_ups {
        let found = answers(|it| theirs(start, set_up(start), it));
        contest.edit(
            rival,
            |_, ours, theirs| ours == theirs,
            found,
            Box::new(move || theirs(start, set_up(start), None)),
        )?;
    }
    contest.run()
}
