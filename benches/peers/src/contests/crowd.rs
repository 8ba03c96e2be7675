//! Whole frames of a horde: move every disc, and then push them apart in two rounds.

use super::{Contest, GRID, Outcome};
use crate::peers::crowd::Grid;
use crate::race::clock;
use crate::workloads::Vector;
use crate::workloads::horde::{Horde, RADIUS};
use carve2d::{Body, BodyId, Circle, Crowd, Scene};

const COUNT: usize = 10_000;
const ROUNDS: u32 = 2;
/// In the first frames, which are not timed, they come out of their random overlaps.
const WARM_UP: usize = 32;
const FRAMES: usize = 64;

/// Where the discs end, and each frame's share of the mean time.
type Played = (Vec<Vector>, Vec<f64>);

fn play(mut frame: impl FnMut()) -> Vec<f64> {
    let times = (0..WARM_UP + FRAMES).map(|_| clock(&mut frame) / FRAMES as f64);
    times.skip(WARM_UP).collect()
}

fn scene_of(positions: &[Vector]) -> Scene {
    let disc = Body::new(Circle::from_radius(RADIUS).unwrap());
    positions.iter().map(|&at| (disc.clone().with_position(at).unwrap(), ())).collect()
}

fn ours(horde: &Horde) -> Played {
    let mut scene = scene_of(&horde.starts);
    let ids: Vec<BodyId> = scene.iter().map(|(id, ())| id).collect();
    let mut positions = horde.starts.clone();
    let mut crowd = Crowd::new(1).rounds(ROUNDS);
    let times = play(|| {
        let moves = ids.iter().zip(&positions).map(|(&id, &at)| (id, horde.step(at)));
        scene.set_positions(moves).unwrap();
        crowd.separate(&mut scene);
        for (position, &id) in positions.iter_mut().zip(&ids) {
            *position = scene.position(id).unwrap().coords;
        }
    });
    (positions, times)
}

fn theirs(horde: &Horde, cell: f32) -> Played {
    let mut positions = horde.starts.clone();
    let mut grid = Grid::new(horde.side, cell);
    let times = play(|| {
        positions.iter_mut().for_each(|position| *position = horde.step(*position));
        grid.separate(&mut positions, ROUNDS);
    });
    (positions, times)
}

/// The summed depth of all overlaps, for each disc and in widths of one.
fn overlap(positions: &[Vector]) -> f32 {
    let distance = |(a, b): (usize, usize)| (positions[a] - positions[b]).norm();
    let pairs = (0..positions.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let depths = pairs.map(|pair| (1.0 - distance(pair) / (2.0 * RADIUS)).max(0.0));
    depths.sum::<f32>() / positions.len() as f32
}

pub fn frames() -> Outcome {
    let horde = &Horde::new(COUNT);
    let answer = |played: Played| vec![overlap(&played.0)];
    let mut contest = Contest::of_edits(
        &["the overlap at the end"],
        answer(ours(horde)),
        Box::new(|| ours(horde).1),
    );
    // The pairs are taken in another order, so only the firmness of the two crowds can agree.
    let agree = |_: &&str, ours: &f32, theirs: &f32| (ours / theirs - 1.0).abs() < 0.25;
    for cell in [2.0 * RADIUS, 2.5 * RADIUS, 3.0 * RADIUS] {
        let runner = Box::new(move || theirs(horde, cell).1);
        contest.edit(GRID.beaten_by(2.0), agree, answer(theirs(horde, cell)), runner)?;
    }
    contest.run()
}
