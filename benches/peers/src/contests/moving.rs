//! A scene in which every body moves, and next to nothing is asked.

use super::scenes::{margin, parry_errors};
use super::{Contest, Outcome, PARRY};
use crate::agreement::Contact;
use crate::peers::parry::{self, Upkeep};
use crate::race::clock;
use crate::workloads::drift::{Drift, FRAMES, Movable};
use crate::workloads::scenes::{Piece, REACH};
use crate::workloads::{Shot, random::Random};
use carve2d::Geometry;

const BODIES: usize = 10_000;
/// parry's docs advise an optimisation every 5 to 10 frames. With one ray a frame, rarer is better.
const UPKEEP: Upkeep = Upkeep::Optimise(10);

/// Plays the drift with one shot a frame. Gives each frame's answer, and its share of the mean time.
fn play(
    shots: &[Shot],
    mut frame: impl FnMut(&[Piece], &Shot) -> Option<Contact>,
) -> (Vec<Option<Contact>>, Vec<f64>) {
    let mut drift = Drift::new(BODIES);
    let mut answers = Vec::with_capacity(shots.len());
    let time = |shot| {
        drift.step();
        clock(|| answers.push(frame(&drift.field.pieces, shot))) / shots.len() as f64
    };
    let times = shots.iter().map(time).collect();
    (answers, times)
}

pub fn frames() -> Outcome {
    let start = Drift::new(BODIES).field;
    let mut random = Random::new(9);
    let shots: Vec<_> = (0..FRAMES).map(|_| random.shot(start.size)).collect();
    let ours = || {
        let mut bodies = Movable::new(&start.pieces);
        play(&shots, |pieces, shot| {
            bodies.follow(pieces);
            bodies.scene.cast(shot.ray(REACH).stop_inside()).map(Contact::of)
        })
    };
    let theirs = || {
        let mut scene = parry::Scene::new(&start.pieces, Default::default());
        play(&shots, |pieces, shot| {
            scene.follow(pieces, UPKEEP);
            scene.cast(shot, REACH)
        })
    };

    let mut contest = Contest::of_edits(&shots, ours().0, Box::new(|| ours().1));
    let rival = PARRY.beaten_by(2.5).erring(parry_errors(&start.pieces));
    contest.edit(rival, margin(&start.pieces).test(), theirs().0, Box::new(|| theirs().1))?;
    contest.run()
}
