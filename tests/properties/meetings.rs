//! Contacts, pairs, events and turning sweeps, against plainer ways to the same answers.

use crate::real::*;
use crate::recipes::*;
use carve2d::prelude::*;
use carve2d::{Pairs, Scalar, Touch, Touches};
use proptest::prelude::*;
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
enum Edit {
    Insert(Recipe, [f64; 2], u32),
    InsertTerrain(Recipe, [f64; 2]),
    /// Enough discs and boxes at once for the sweep of all bodies to be used.
    InsertMany(u64),
    Remove(usize),
    Move(usize, [f64; 2], f64),
    ShiftMany(usize, [f64; 2]),
    Relayer(usize, u32),
    Reshape(usize, Recipe),
    Carve(usize, Recipe),
    Look,
}

fn edit() -> impl Strategy<Value = Edit> {
    let long = (spot(3.0), spot(60.0)).prop_map(|(a, by)| Recipe::Segment(a, by));
    let body =
        prop_oneof![12 => solid(), 4 => wall(), 2 => long, 2 => bounded(), 1 => area()].boxed();
    prop_oneof![
        12 => (body.clone(), spot(12.0), 1..4_u32).prop_map(|(recipe, at, layers)| Edit::Insert(recipe, at, layers)),
        2 => (bounded(), spot(12.0)).prop_map(|(recipe, at)| Edit::InsertTerrain(recipe, at)),
        1 => any::<u64>().prop_map(Edit::InsertMany),
        4 => any::<usize>().prop_map(Edit::Remove),
        6 => (any::<usize>(), spot(12.0), -3.0..3.0).prop_map(|(which, at, angle)| Edit::Move(which, at, angle)),
        3 => (1..6_usize, spot(0.5)).prop_map(|(every, by)| Edit::ShiftMany(every, by)),
        2 => (any::<usize>(), 0..4_u32).prop_map(|(which, layers)| Edit::Relayer(which, layers)),
        2 => (any::<usize>(), body).prop_map(|(which, recipe)| Edit::Reshape(which, recipe)),
        2 => (any::<usize>(), solid()).prop_map(|(which, recipe)| Edit::Carve(which, recipe)),
        6 => Just(Edit::Look),
    ]
}

fn apply<T: Scalar>(scene: &mut Scene<(), T>, setting: &Setting, edit: &Edit) {
    let ids: Vec<_> = scene.iter().map(|(id, ())| id).collect();
    let id = |which: usize| ids[which % ids.len()];
    let at = |at: [f64; 2]| Pose::at(pair::<T>(setting.point(at))).unwrap();
    match *edit {
        Edit::Insert(ref recipe, place, layers) => {
            _ = scene.insert(
                Body::new(setting.shape::<T>(recipe)).with_pose(at(place)).with_layers(layers),
                (),
            )
        }
        Edit::InsertTerrain(ref recipe, place) => {
            _ = scene.insert(
                Body::new(Terrain::new(setting.shape::<T>(recipe)).unwrap()).with_pose(at(place)),
                (),
            )
        }
        Edit::InsertMany(seed) if ids.len() < 100 => {
            for step in (1..140).map(|it: u64| {
                (seed | 1).wrapping_mul(it * it).to_be_bytes().map(|it| f64::from(it) / 256.0)
            }) {
                let recipe = if step[0] < 0.5 {
                    Recipe::Circle([0.0; 2], 0.6 + step[1])
                } else {
                    Recipe::Rect([0.0; 2], [0.6 + step[1], 0.7], 0.0)
                };
                scene.insert(
                    Body::new(setting.shape::<T>(&recipe))
                        .with_pose(at([50.0 * step[2] - 25.0, 50.0 * step[3] - 25.0])),
                    (),
                );
            }
        }
        _ if ids.is_empty() => {}
        Edit::Remove(which) => scene.remove(id(which)).unwrap(),
        Edit::Move(which, place, angle) => {
            scene.set_pose(id(which), at(place).with_angle(real(angle)).unwrap()).unwrap()
        }
        Edit::ShiftMany(every, by) => {
            let to = |at: usize| {
                pair::<T>(
                    vector(scene.pose(ids[at]).unwrap().position())
                        + setting.direction(by) * (at % 3) as f64,
                )
            };
            let moves: Vec<_> = (0..ids.len()).step_by(every).map(|at| (ids[at], to(at))).collect();
            scene.set_positions(moves).unwrap();
        }
        Edit::Relayer(which, layers) => scene.set_layers(id(which), layers).unwrap(),
        Edit::Reshape(which, ref recipe) => {
            scene.set_shape(id(which), setting.shape::<T>(recipe)).unwrap()
        }
        Edit::Carve(which, ref recipe) => {
            let carved =
                scene.edit_terrain(id(which), |it| it.carve(setting.shape::<T>(recipe)).unwrap());
            assert_eq!(carved.is_ok(), scene.terrain(id(which)).is_some());
        }
        Edit::InsertMany(_) | Edit::Look => {}
    }
}

/// The signed distance of every pair that is within a margin.
fn brute_force<T: Scalar>(scene: &Scene<(), T>, margin: f64) -> Vec<((BodyId, BodyId), f64)> {
    let ids: Vec<_> = scene.iter().map(|(id, ())| id).collect();
    let all =
        ids.iter().enumerate().flat_map(|(at, &a)| ids[at + 1..].iter().map(move |&b| (a, b)));
    all.filter_map(|(a, b)| {
        Some(((a, b), wide(scene.contact_between(a, b, real(margin))?.distance)))
    })
    .collect()
}

properties!(
    fn pairs_equal_brute_force_and_events_replay_to_them(
        #[strategy(prop::collection::vec(edit(), 1..24))] edits: _,
        #[strategy(setting())] setting: _,
        #[strategy(prop_oneof![Just(0.0), 0.1..1.0])] margin: _,
    ) {
        let mut scene = Scene::<(), T>::new();
        let mut touches = Touches::new().continuous(2);
        let mut replayed = BTreeSet::new();
        let [mut all, mut between] =
            [Pairs::new(), Pairs::between(2, 1)].map(|it| it.within(real(margin)).unwrap());
        for edit in edits.iter().chain([&Edit::Look]) {
            apply(&mut scene, &setting, edit);
            if !matches!(edit, Edit::Look) {
                continue;
            }
            let found = all.update(&scene).to_vec();
            let near = brute_force(&scene, margin + 0.1);
            let slack = 32.0 * tol::<T>(4.0 * SIZE);
            prop_assert!(
                found.is_sorted()
                    && found
                        .iter()
                        .all(|pair| near.iter().any(|it| it.0 == *pair && it.1 < margin + slack))
            );
            prop_assert!(
                near.iter()
                    .all(|(pair, distance)| *distance > margin - slack || found.contains(pair)),
                "{found:?} {near:?}"
            );
            prop_assert_eq!(
                &found[..],
                Pairs::new().within(real(margin)).unwrap().update(&scene).to_vec()
            );

            let is_on = |id: BodyId, mask: u32| scene.layers_of(id).unwrap() & mask != 0;
            let ordered = found.iter().filter_map(|&(a, b)| {
                [(a, b), (b, a)].into_iter().find(|&(a, b)| is_on(a, 2) && is_on(b, 1))
            });
            prop_assert_eq!(between.update(&scene), Vec::from_iter(BTreeSet::from_iter(ordered)));

            for &event in touches.update(&scene) {
                prop_assert!(
                    match event {
                        Touch::Began(a, b) => replayed.insert((a, b)),
                        Touch::Ended(a, b) => replayed.remove(&(a, b)),
                    },
                    "{:?}",
                    event
                );
            }
            prop_assert!(replayed.iter().eq(touches.pairs()));
            prop_assert!(
                near.iter().all(|(pair, distance)| *distance > 0.0 || replayed.contains(pair))
            );
            prop_assert!(
                replayed.iter().all(|pair| near.iter().any(|it| it.0 == *pair && it.1 < slack))
            );
        }
    }

    fn a_contact_is_the_same_from_either_side_and_parts_the_solids(
        #[strategy(walled())] first: _,
        #[strategy(bounded())] second: _,
        #[strategy(spot(5.0))] shift: _,
        #[strategy(setting())] setting: _,
    ) {
        let offset = pair::<T>(setting.direction(shift));
        let first = setting.shape::<T>(&first);
        let second = setting.shape::<T>(&second).moved(offset).unwrap();
        let ours = first.contact_with(&second, T::INFINITY);
        let theirs = second.contact_with(&first, T::INFINITY);
        prop_assert_eq!(ours.is_some(), theirs.is_some());
        let Some((ours, theirs)) = ours.zip(theirs) else { return Ok(()) };
        prop_assert_eq!(
            (ours.distance, ours.normal, ours.position),
            (theirs.distance, -theirs.normal, theirs.other_position)
        );
        let distance = wide(ours.distance);
        let slack = 32.0 * tol::<T>(SIZE);
        prop_assert!(
            distance.abs() < slack || first.overlaps(&second) == (distance < 0.0),
            "{ours:?}"
        );
        if distance.is_finite() {
            for (solid, point) in [(&first, ours.position), (&second, ours.other_position)] {
                prop_assert!(
                    wide(solid.nearest(point).unwrap().distance).abs() < slack,
                    "{ours:?}"
                );
            }
            let parted = second.moved(ours.normal * -ours.distance).unwrap();
            prop_assert!(
                ours.is_local()
                    || wide(first.contact_with(&parted, T::INFINITY).unwrap().distance).abs()
                        < slack,
                "{ours:?}"
            );
        }
    }

    fn the_depth_of_a_convex_mover_is_its_shortest_push_out(
        #[strategy(area())] level: _,
        #[strategy(movers())] mover_kind: _,
        #[strategy(spot(4.0))] at: _,
        #[strategy(general())] setting: _,
    ) {
        let level = setting.shape::<T>(&level);
        let (mover, shape) = mover::<T>(&setting, mover_kind);
        let at = pair::<T>(at);
        let depth =
            level.contact_with(&shape.moved(at).unwrap(), 0.0).map_or(0.0, |it| -wide(it.distance));
        let push =
            level.push_out(&mover, at, T::INFINITY).map_or(f64::INFINITY, |it| vector(it).norm());
        prop_assert!(
            depth == push || (depth - push).abs() < 32.0 * tol::<T>(SIZE),
            "{depth} {push}"
        );
    }

    fn a_turning_sweep_is_free_up_to_its_hit_and_touches_there(
        #[strategy(walled())] level: _,
        #[strategy(prop_oneof![solid(), bounded(), wall()])] debris: _,
        #[strategy(spot(12.0))] from: _,
        #[strategy(spot(6.0))] to: _,
        #[strategy(prop_oneof![Just(0.0), -8.0..8.0])] turn: _,
        #[strategy(setting())] setting: _,
    ) {
        let level = setting.shape::<T>(&level);
        let debris = Setting { shift: [0.0; 2], ..setting }.shape::<T>(&debris);
        let from = setting.point(from);
        let by = setting.point(to) - from;
        let slack = 32.0 * tol::<T>(SIZE);
        let hit = level.sweep(debris.path(pair::<T>(from), pair::<T>(by)).turning(real(turn)));
        let gap = |time: f64| {
            let pose = Pose::new(pair::<T>(from + by * time), real(turn * time)).unwrap();
            level.contact_with(&debris.placed(pose), 0.5).map_or(0.5, |it| wide(it.distance))
        };
        if hit.is_some_and(|hit| hit.inside) {
            prop_assert!(gap(0.0) < slack);
            return Ok(());
        }
        let end = hit.map_or(1.0, |hit| wide(hit.time()));
        prop_assert!((0..=24).all(|step| gap(end * f64::from(step) / 24.0) > -slack), "{hit:?}");
        prop_assert!(hit.is_none() || gap(end) < slack, "{hit:?}");
    }
);
