//! Scenes in which every body moves.
//!
//! parry's docs advise a refit on every frame, and an optimisation every 5 to 10. Each workload
//! takes the end of that range that suits parry best.

use super::scenes::{margin, parry_errors};
use super::{Contest, Outcome, PARRY, PARRY_TUNED};
use crate::agreement::Contact;
use crate::peers::parry;
use crate::race::clock;
use crate::workloads::drift::{Drift, FRAMES, Movable};
use crate::workloads::scenes::{Piece, REACH};
use crate::workloads::{Shot, random::Random};
use carve2d::Geometry;

const BODIES: usize = 10_000;

pub fn churned_rays() -> Outcome {
    let mut drift = Drift::new(BODIES);
    let mut ours = Movable::new(&drift.field.pieces);
    let mut parries = parry::Scene::each_build(&drift.field.pieces);
    for _ in 0..FRAMES {
        drift.step();
        ours.follow(&drift.field.pieces);
        parries.iter_mut().for_each(|parry| parry.follow(&drift.field.pieces, 5));
    }

    let (shots, agree) = (drift.field.shots(&ours.scene), margin(&drift.field.pieces).test());
    let [stock, tuned] =
        [PARRY.beaten_by(3.0), PARRY_TUNED].map(|it| it.erring(parry_errors(&drift.field.pieces)));
    let mut contest =
        Contest::of_queries(&shots, |shot| ours.scene.cast(shot.ray(REACH)).map(Contact::of));
    for parry in &parries {
        contest.query(stock, agree, |shot| parry.cast(shot, REACH))?;
        contest.query(tuned, agree, |shot| parry.cast_tuned(shot, REACH))?;
    }
    contest.run()
}

/// Plays the drift with one shot a frame. Gives each frame's answer, and its share of the mean time.
fn play(
    shots: &[Shot],
    mut frame: impl FnMut(&[Piece], &Shot) -> Option<Contact>,
) -> (Vec<Option<Contact>>, Vec<f64>) {
    let (mut drift, mut answers) = (Drift::new(BODIES), Vec::with_capacity(shots.len()));
    let time = |shot| {
        drift.step();
        clock(|| answers.push(frame(&drift.field.pieces, shot))) / shots.len() as f64
    };
    let times = shots.iter().map(time).collect();
    (answers, times)
}

pub fn frames() -> Outcome {
    let (start, mut random) = (Drift::new(BODIES).field, Random::new(9));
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
            scene.follow(pieces, 10);
            scene.cast(shot, REACH)
        })
    };

    let mut contest = Contest::of_edits(&shots, ours().0, Box::new(|| ours().1)).passes(3);
    let rival = PARRY.beaten_by(1.0).erring(parry_errors(&start.pieces));
    contest.edit(rival, margin(&start.pieces).test(), theirs().0, Box::new(|| theirs().1))?;
    contest.run()
}
