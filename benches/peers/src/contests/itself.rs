//! carve2d against itself: what a feature costs beside the plainer way, and how costs grow.

use super::scenes::{grazes, margin};
use super::{Contest, Outcome, Rival};
use crate::agreement::Contact;
use crate::heap;
use crate::race::{PASSES, Runner, in_blocks, race};
use crate::report::{Row, Target};
use crate::workloads::level::{self, Level};
use crate::workloads::scenes::{self, Field};
use crate::workloads::{Shot, Vector, ground::Crater, ground::Ground, solids};
use carve2d::{Geometry, Shape, Sight, Spans, Terrain};
use std::{hint::black_box, thread, time::Instant};

pub fn tree_rays() -> Outcome {
    let target = solids::parts();
    let (parts, tree) = black_box((&target.solid, target.solid.tree()));
    let mut contest = Contest::of_queries(&target.shots, |shot| {
        tree.cast(shot.ray(solids::REACH)).map(Contact::of)
    });

    // The tree's surface is made of its parts', so a hit is at an end of one of their spans.
    let agree = |_: &Shot, hit: &Option<Contact>, spans: &[Spans; 4]| {
        let mut ends =
            spans.iter().flat_map(Spans::clone).flat_map(|span| [span.min, span.max]).flatten();
        hit.is_none_or(|hit| ends.any(|end| (end.distance - hit.distance).abs() < 1e-4))
    };
    contest.query(Rival::named("its parts' spans").trailed_by(1.5), agree, |shot| {
        let ray = shot.ray(solids::REACH);
        [
            parts.disc.spans(ray),
            parts.block.spans(ray),
            parts.handle.spans(ray),
            parts.hole.spans(ray),
        ]
    })?;
    contest.run()
}

pub fn union_rays() -> Outcome {
    let field = Field::even(10_000);
    let scene = scenes::collected(&field.pieces);
    let union = Shape::union(field.pieces.iter().map(|piece| piece.shape()));
    let shots = field.shots(&scene);

    let mut contest =
        Contest::of_queries(&shots, |shot| union.cast(shot.ray(scenes::REACH)).map(Contact::of));
    // A shape's tolerance follows its largest coordinate, and a body's its own, so grazes differ.
    contest.query(
        Rival::named("the scene").erring(grazes(&field.pieces)),
        margin(&field.pieces).test(),
        |shot| scene.cast(shot.ray(scenes::REACH)).map(Contact::of),
    )?;
    contest.run()
}

/// A runner that carves the last two [stages](Ground::stages) out of a clone, and times the last.
fn carver<'a>(start: Terrain, [_, warm_up, timed]: [&'a [Crater]; 3]) -> Runner<'a> {
    Box::new(move || {
        let mut terrain = start.clone();
        warm_up.iter().for_each(|crater| crater.carve(&mut terrain));
        in_blocks(timed, 20, |craters| craters.iter().for_each(|it| it.carve(&mut terrain)))
    })
}

pub fn carve_growth() -> Outcome {
    let grounds = [1_000_000, 10_000].map(Ground::with_edges);
    let [(large_edges, large), (small_edges, small)] = grounds.each_ref().map(|ground| {
        let stages = ground.stages(1000);
        let terrain = ground.terrain(stages[0]);
        (terrain.edge_count(), carver(terrain, stages))
    });
    let times = race(&[&large, &small], PASSES);
    Ok(vec![Row::Time {
        ours: times[0],
        rival: "a small world".into(),
        theirs: times[1],
        target: Target::Within(3.0),
        note: format!("{large_edges} edges against {small_edges}"),
    }])
}

pub fn visibility(level: &Level) -> Outcome {
    let scene = scenes::collected(&level.walls);
    let directions = level::fan_directions();
    // The fan only samples the region, so its area is an estimate.
    let agree = |_: &Vector, exact: &f32, sampled: &f32| (exact - sampled).abs() <= 0.05 * exact;
    let mut rows = Vec::new();
    for (radius, name) in [(512.0, "a fan, radius 512"), (1024.0, "a fan, radius 1024")] {
        let scene = &scene;
        let directions = &directions;
        let mut contest = Contest::of_queries(&level.spawns, move |&eye| {
            scene.visibility(Sight::new(eye, radius)).area()
        });
        contest.query(Rival::named(name).beaten_by(1.0), agree, move |&eye| {
            level::fan_area(scene, eye, radius, directions)
        })?;
        rows.extend(contest.run()?);
    }
    Ok(rows)
}

/// Two threads that cast rays at one scene, against one.
pub fn threads() -> Outcome {
    let field = Field::even(10_000);
    let scene = &scenes::inserted(&field.pieces);
    let shots = &field.shots(scene);
    let cast = move || shots.iter().filter_map(|shot| scene.cast(shot.ray(scenes::REACH))).count();
    let runner = |threads: usize| -> Runner<'_> {
        Box::new(move || {
            let start = Instant::now();
            thread::scope(|scope| {
                (0..threads).for_each(|_| _ = scope.spawn(move || black_box(cast())))
            });
            vec![start.elapsed().as_secs_f64() * 1e9 / (threads * shots.len()) as f64]
        })
    };
    let times = race(&[&runner(2), &runner(1)], 5 * PASSES);
    Ok(vec![Row::Time {
        ours: times[0],
        rival: "one thread".into(),
        theirs: times[1],
        target: Target::Faster(1.8),
        note: "two threads, in wall time".into(),
    }])
}

pub fn memory() -> Outcome {
    let row = |bytes: usize, count: usize, each| Row::Memory {
        bytes: bytes as f64 / count as f64,
        each,
        limit: 200.0,
    };
    let mut rows = Vec::new();
    for count in [100, 10_000, 1_000_000] {
        let scene = scenes::inserted(&Field::even(count).pieces);
        rows.push(row(
            heap::bytes_of(scene),
            count,
            format!("for each of {count} inserted bodies"),
        ));
    }
    let ground = Ground::scattered(10_000);
    // A clone shares its edges. An edit that misses them makes the copy, which has no spare capacity.
    let dug = ground.terrain(&ground.craters);
    let mut terrain = dug.clone();
    terrain
        .carve(carve2d::Circle::new([-100.0; 2], 1.0).expect("it is in range"))
        .expect("a circle can be carved");
    let count = terrain.edge_count();
    rows.push(row(heap::bytes_of(terrain), count, format!("for each of {count} carved edges")));
    Ok(rows)
}
