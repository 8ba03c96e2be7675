//! Routes, beside polyanya. The peer's times leave out shrinking the ground, and finding the start's region.

use super::route_levels::{self, Ends, RouteLevel};
use super::{Contest, Outcome, Rival};
use crate::heap::bytes_kept;
use crate::peers::{navmesh, overlay};
use crate::race::{clock, each, race};
use crate::report::{Row, Target, duration};
use crate::workloads::{Vector, random::Random};
use carve2d::prelude::*;
use carve2d_routes::Router;
use i_overlay::core::solver::Solver;
use std::cell::RefCell;

/// Its chords close some gaps, and so it misses some routes and goes a long way round on others.
const POLYANYA: Rival = Rival::named("polyanya").erring(0.25);

fn agree(_: &Ends, ours: &Option<f32>, theirs: &Option<f32>) -> bool {
    ours.zip(*theirs).is_some_and(|(ours, theirs)| (0.99..1.05).contains(&(theirs / ours)))
}

fn router(level: &RouteLevel) -> Router {
    Router::new(level.radius).expect("the radius is in range")
}

fn length(router: &mut Router, scene: &Scene, [from, to]: Ends) -> Option<f32> {
    router.route(scene, from, to).ok().map(|route| route.length())
}

fn warm_router(level: &RouteLevel) -> Router {
    let mut router = router(level);
    for &ends in &level.reachable {
        length(&mut router, &level.scene, ends);
    }
    router
}

/// The peer's meshes, and for each query the one that has both its ends, if any.
fn meshes(level: &RouteLevel) -> (Vec<polyanya::Mesh>, Vec<(Ends, Option<usize>)>) {
    let regions = navmesh::shrunk(&level.open, level.radius.into());
    let region = |ends: &Ends| {
        let [from, to] = ends.map(|end| navmesh::region_at(&regions, end));
        (*ends, from.filter(|_| from == to))
    };
    (
        regions.iter().map(|region| navmesh::mesh(region)).collect(),
        level.reachable.iter().map(region).collect(),
    )
}

pub fn warm(level: &RouteLevel, target: f64) -> Outcome {
    let router = RefCell::new(warm_router(level));
    let (meshes, queries) = meshes(level);
    let theirs =
        |&([from, to], region): &(Ends, Option<usize>)| navmesh::length(&meshes[region?], from, to);
    let mut contest = Contest::of_queries(&level.reachable, |&ends| {
        length(&mut router.borrow_mut(), &level.scene, ends)
    })
    .passes(3);
    contest.edit(
        POLYANYA.beaten_by(target),
        agree,
        queries.iter().map(theirs).collect(),
        each(&queries, theirs),
    )?;
    contest.run()
}

/// Each time counts a carve and a route. The peer meshes the start's region again.
pub fn after_carve(level: &RouteLevel) -> Outcome {
    const EDITS: usize = 40;
    let mut random = Random::new(3);
    let craters = Vec::from_iter((0..EDITS).map(|_| {
        ([random.between(0.0, 2000.0), random.between(0.0, 1000.0)], random.between(8.0, 26.0))
    }));
    let queries = &level.reachable[..EDITS];
    let play = || {
        let mut scene = level.scene.clone();
        let (ground, _) = scene.iter().next().expect("there is a terrain");
        // The first edit of a clone copies its edges.
        scene.edit_terrain(ground, |land| land.snapshot()).expect("it is a terrain");
        let mut router = router(level);
        level.reachable.iter().for_each(|&ends| _ = length(&mut router, &scene, ends));
        let mut answers = Vec::new();
        let mut edit = |(&(center, radius), &ends): (&([f32; 2], f32), &Ends)| {
            scene
                .carve(ground, Circle::new(center, radius).expect("it is in range"))
                .expect("it can be carved");
            answers.push(length(&mut router, &scene, ends));
        };
        let times = Vec::from_iter(
            craters.iter().zip(queries).map(|pair| clock(|| edit(pair)) / EDITS as f64),
        );
        (answers, times)
    };

    let mut open = level.open.concat();
    let regions = Vec::from_iter(craters.iter().zip(queries).map(|(&(center, radius), ends)| {
        open.push(route_levels::cutter(center, radius));
        let mut regions =
            navmesh::shrunk(&overlay::union(&open, Solver::AUTO), level.radius.into());
        (*ends, navmesh::region_at(&regions, ends[0]).map(|region| regions.swap_remove(region)))
    }));
    let theirs = |([from, to], region): &(Ends, Option<Vec<overlay::Contour>>)| {
        navmesh::length(&navmesh::mesh(region.as_ref()?), *from, *to)
    };
    let mut contest = Contest::of_edits(queries, play().0, Box::new(|| play().1)).passes(2);
    contest.edit(
        POLYANYA.erring(0.4).beaten_by(75.0),
        agree,
        regions.iter().map(theirs).collect(),
        each(&regions, theirs),
    )?;
    contest.run()
}

/// Each time counts a new router and one route. The peer meshes all regions.
pub fn cold(level: &RouteLevel) -> Outcome {
    let queries = &level.reachable[..40];
    let regions = navmesh::shrunk(&level.open, level.radius.into());
    let starts =
        Vec::from_iter(queries.iter().map(|ends| (*ends, navmesh::region_at(&regions, ends[0]))));
    let theirs = |&([from, to], region): &(Ends, Option<usize>)| {
        let meshes = Vec::from_iter(regions.iter().map(|region| navmesh::mesh(region)));
        navmesh::length(&meshes[region?], from, to)
    };
    let mut contest =
        Contest::of_queries(queries, |&ends| length(&mut router(level), &level.scene, ends))
            .passes(3);
    contest.edit(
        POLYANYA.beaten_by(5.0),
        agree,
        starts.iter().map(theirs).collect(),
        each(&starts, theirs),
    )?;
    contest.run()
}

/// The best of three times for each item, in order of those.
fn sorted_times<Q, R>(items: &[Q], mut work: impl FnMut(&Q) -> R) -> Vec<f64> {
    let mut times = vec![f64::INFINITY; items.len()];
    for _ in 0..3 {
        for (item, time) in items.iter().zip(&mut times) {
            *time = time.min(clock(|| work(item)));
        }
    }
    times.sort_by(f64::total_cmp);
    times
}

/// The slowest routes, memory, goals that cannot be reached, and fields.
pub fn tails(level: &RouteLevel) -> Outcome {
    let time =
        |nanoseconds: f64, note: &'static str| Row::Note { figure: duration(nanoseconds), note };
    let memory = |bytes: usize, note: &'static str| Row::Note {
        figure: format!("{:.2} MB", bytes as f64 / 1e6),
        note,
    };
    let percentile = |times: Vec<f64>, share: usize| times[(times.len() - 1) * share / 100];
    let (our_bytes, mut router) = bytes_kept(|| warm_router(level));
    let (their_bytes, (meshes, queries)) = bytes_kept(|| meshes(level));
    let ours = percentile(
        sorted_times(&level.reachable, |&ends| length(&mut router, &level.scene, ends)),
        99,
    );
    let theirs = percentile(
        sorted_times(&queries, |&([from, to], region)| navmesh::length(&meshes[region?], from, to)),
        99,
    );

    let mut first = Vec::from_iter(
        level.unreachable.iter().map(|&ends| clock(|| length(&mut router, &level.scene, ends))),
    );
    first.sort_by(f64::total_cmp);
    let again = sorted_times(&level.unreachable, |&ends| length(&mut router, &level.scene, ends));

    let goal = level.reachable[0][1];
    let mut make_field = || router.field(&level.scene, [goal]).expect("the goal is in range");
    let making = best_time(&mut make_field);
    let field = make_field();
    let points = level.reachable.as_flattened();
    let first_samples = clock(|| points.iter().filter_map(|&point| field.sample(point)).count())
        / points.len() as f64;
    let points =
        Vec::from_iter(points.iter().copied().filter(|&point| field.sample(point).is_some()));
    let sample = race(&[&each(&points, |&point| field.sample(point))], 9)[0];
    Ok(vec![
        Row::Time {
            ours,
            rival: "polyanya".into(),
            theirs,
            target: Target::None,
            note: "99th percentile".into(),
        },
        memory(our_bytes, "a warm router"),
        memory(their_bytes, "polyanya's meshes"),
        time(percentile(first.clone(), 50), "no route, the first time: median"),
        time(percentile(first, 100), "no route, the first time: worst"),
        Row::Budget {
            ours: percentile(again, 100),
            limit: 10e3,
            note: "no route, asked again: worst",
        },
        time(making, "a field, from a warm router"),
        time(first_samples, "its first samples"),
        Row::Budget { ours: sample, limit: 2e3, note: "a sample" },
    ])
}

/// A level of craters, and one that is ten times as long and starts with the same.
pub fn growth() -> Outcome {
    let mut random = Random::new(5);
    let mut crater = |index: usize| {
        let left = 2000.0 * (index / 3000) as f32;
        (
            [random.between(left, left + 2000.0), random.between(0.0, 1000.0)],
            random.between(8.0, 26.0),
        )
    };
    let craters = Vec::from_iter((0..30_000).map(&mut crater));
    let near = |&(center, _): &([f32; 2], f32)| {
        (300.0..1700.0).contains(&center[0]) && (300.0..700.0).contains(&center[1])
    };
    let starts =
        Vec::from_iter(craters.iter().filter(|crater| near(crater)).map(|crater| crater.0));
    let is_short = |[from, to]: &Ends| {
        (60.0..80.0).contains(&(Vector::from(*from) - Vector::from(*to)).norm())
    };
    let pairs =
        starts.iter().flat_map(|&from| starts.iter().map(move |&to| [from, to])).filter(is_short);

    let figures = [1, 10].map(|size| {
        let land =
            route_levels::dug(Vector::new(2000.0 * size as f32, 1000.0), &craters[..3000 * size]);
        let scene: Scene = [(land, ())].into_iter().collect();
        let explored = || {
            let mut router = Router::new(4.0).expect("it is in range");
            router.field(&scene, [[-50.0; 2]]).expect("it is in range");
            router
        };
        let whole = best_time(explored);
        let (bytes, mut router) = bytes_kept(explored);
        let is_near =
            |ends: &Ends| length(&mut router, &scene, *ends).is_some_and(|length| length < 200.0);
        let short = Vec::from_iter(pairs.clone().filter(is_near).take(500));
        let short = sorted_times(&short, |&ends| length(&mut router, &scene, ends));
        [whole, bytes as f64, short.iter().sum::<f64>() / short.len() as f64]
    });
    let row = |index: usize, most: f64, note: &str| Row::Time {
        ours: figures[1][index],
        rival: "a tenth of it".into(),
        theirs: figures[0][index],
        target: Target::Within(most),
        note: note.into(),
    };
    // For these sizes, n log n grows 12.6 times.
    let memory = Row::Note {
        figure: format!("{:.1}×", figures[1][1] / figures[0][1]),
        note: "the memory of a tenth of it",
    };
    Ok(vec![row(0, 12.6, "a cold field over all of it"), memory, row(2, 1.2, "a short route")])
}

fn best_time<R>(mut work: impl FnMut() -> R) -> f64 {
    sorted_times(&[()], |()| work())[0]
}
