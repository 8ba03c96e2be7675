//! Rays that carve2d casts in batches, and the peers one at a time. Times are for one ray.

use super::scenes::{Targets, against_single_rays};
use super::{Contest, Outcome};
use crate::agreement::Contact;
use crate::race::in_blocks;
use crate::workloads::scenes::{self, Field, REACH};
use crate::workloads::{Shot, heading};
use carve2d::{Geometry, Scene};
use std::hint::black_box;

const BATCH: usize = 360;

/// Rays that have nothing in common, like bullets.
pub fn scattered() -> Outcome {
    let field = Field::even(10_000);
    let scene = scenes::collected(&field.pieces);
    contest(&field, &scene, &field.shots(&scene), Targets { stock: 5.0, tuned: Some(3.5) })
}

/// A ray for each degree round a point, like a lidar. Each fan is one batch.
pub fn fans() -> Outcome {
    let field = Field::even(10_000);
    let scene = scenes::collected(&field.pieces);
    let fan = |&Shot { origin, .. }: &Shot| {
        (0..BATCH).map(move |step| Shot { origin, direction: heading((step as f32).to_radians()) })
    };
    let shots: Vec<_> = field.shots(&scene)[..300].iter().flat_map(fan).collect();
    contest(&field, &scene, &shots, Targets { stock: 5.0, tuned: Some(3.0) })
}

fn contest(field: &Field, scene: &Scene, shots: &[Shot], targets: Targets) -> Outcome {
    let cast = |batch: &[Shot], hits: &mut Vec<_>| {
        scene.cast_batch(batch.iter().map(|shot| shot.ray(REACH)), hits);
    };
    let mut hits = Vec::new();
    let mut answers = Vec::new();
    for batch in shots.chunks(BATCH) {
        cast(batch, &mut hits);
        if !hits.iter().copied().eq(batch.iter().map(|shot| scene.cast(shot.ray(REACH)))) {
            return Err(format!("the batch from {:?} differs from its single rays", batch[0]));
        }
        answers.extend(hits.iter().map(|hit| hit.map(Contact::of)));
    }

    let runner = || {
        let mut hits = Vec::with_capacity(BATCH);
        in_blocks(shots, BATCH, |batch| {
            cast(black_box(batch), &mut hits);
            black_box(&hits);
        })
    };
    let contest = Contest::of_edits(shots, answers, Box::new(runner));
    against_single_rays(contest, &field.pieces, REACH, targets)
}
