//! Rays among bodies that have drifted far, and still do.
//!
//! A frame moves every body and then casts its rays, so a library pays both for the upkeep of its
//! index and for any lack of it. Times are for one ray, with its share of the upkeep.

use super::scenes::{margin, parry_errors};
use super::{Contest, Outcome, PARRY, PARRY_TUNED};
use crate::agreement::Contact;
use crate::peers::parry::{self, Upkeep};
use crate::race::{Runner, clock};
use crate::workloads::drift::{Drift, FRAMES, Movable};
use crate::workloads::scenes::{self, Piece, REACH};
use crate::workloads::{Shot, random::Random};
use carve2d::Geometry;

const BODIES: usize = 10_000;
const RAYS_A_FRAME: usize = 10_000;
/// They follow the whole drift, and span several rounds of each schedule.
const TIMED_FRAMES: usize = 40;

struct Frame {
    pieces: Vec<Piece>,
    shots: Vec<Shot>,
}

/// The answer to every shot, and a runner. Each plays the frames on a clone of `start`.
fn entry<'a, S: Clone + 'a>(
    frames: &'a [Frame],
    start: S,
    follow: impl Fn(&mut S, &[Piece]) + 'a,
    cast: impl Fn(&S, &Shot) -> Option<Contact> + 'a,
) -> (Vec<Option<Contact>>, Runner<'a>) {
    let play = move || {
        let rays = frames.len() * RAYS_A_FRAME;
        // Filled beforehand, so that no frame pays for fresh pages.
        let mut state = start.clone();
        let mut answers = vec![None; rays];
        let time = |(frame, answers): (&Frame, &mut [Option<Contact>])| {
            let work = || {
                follow(&mut state, &frame.pieces);
                for (answer, shot) in answers.iter_mut().zip(&frame.shots) {
                    *answer = cast(&state, shot);
                }
            };
            clock(work) / rays as f64
        };
        let times = frames.iter().zip(answers.chunks_mut(RAYS_A_FRAME)).map(time).collect();
        (answers, times)
    };
    (play().0, Box::new(move || std::hint::black_box(play()).1))
}

pub fn rays() -> Outcome {
    let mut drift = Drift::new(BODIES);
    let mut random = Random::new(2);
    let mut ours = Movable::new(&drift.field.pieces);
    let mut parries = Vec::from([1, 5].map(|period| {
        (Upkeep::Optimise(period), parry::Scene::new(&drift.field.pieces, Default::default()))
    }));
    for _ in 0..FRAMES {
        drift.step();
        ours.follow(&drift.field.pieces);
        parries.iter_mut().for_each(|(upkeep, scene)| scene.follow(&drift.field.pieces, *upkeep));
    }
    // A tree that is rebuilt has no past, so it need not live through the drift.
    let rebuilt = |build| (Upkeep::Rebuild(build), parry::Scene::new(&drift.field.pieces, build));
    parries.extend(parry::BUILDS.map(rebuilt));

    let frame = |_| {
        drift.step();
        let field = &drift.field;
        let scene = scenes::collected(&drift.field.pieces);
        let shots = field.some_shots(&scene, RAYS_A_FRAME, &mut random);
        Frame { pieces: field.pieces.clone(), shots }
    };
    let frames: Vec<_> = (0..TIMED_FRAMES).map(frame).collect();
    let shots: Vec<_> = frames.iter().flat_map(|frame| frame.shots.iter().copied()).collect();

    let (answers, runner) = entry(&frames, ours, Movable::follow, |ours, shot| {
        ours.scene.cast(shot.ray(REACH)).map(Contact::of)
    });
    let mut contest = Contest::of_edits(&shots, answers, runner).passes(5);
    let agree = margin(&drift.field.pieces).test();
    let errors = parry_errors(&drift.field.pieces);
    for (upkeep, scene) in parries {
        let follow = move |scene: &mut parry::Scene, pieces: &[Piece]| scene.follow(pieces, upkeep);
        let (answers, runner) =
            entry(&frames, scene.clone(), follow, |it, shot| it.cast(shot, REACH));
        contest.edit(PARRY.beaten_by(3.0).erring(errors), agree, answers, runner)?;
        let (answers, runner) =
            entry(&frames, scene, follow, |it, shot| it.cast_tuned(shot, REACH));
        contest.edit(PARRY_TUNED.erring(errors), agree, answers, runner)?;
    }
    contest.run()
}
