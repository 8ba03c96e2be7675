//! After any edits, a router that has kept its work gives the bits that a new one does.

use crate::worlds::*;
use carve2d::{Scalar, prelude::*};
use carve2d_routes::{Router, Search};
use std::task::Poll;

for_all_seeds!(
    a_warm_router_agrees_with_a_cold_one_in_a_scene,
    a_warm_router_agrees_with_a_cold_one_on_a_terrain
);

fn a_warm_router_agrees_with_a_cold_one_in_a_scene<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let mut scene = dice.scene::<T>();
    let land = scene.insert(Terrain::new(dice.area()).unwrap(), ());
    let radius = dice.radius();
    let mut warm = Router::new(radius).unwrap();
    let mut saved = scene.snapshot();
    let mut ends =
        Vec::from_iter((0..4).map(|_| [dice.resting_place(&scene, radius), dice.point()]));
    let mut search = Search::new(ends[0][0], ends[0][1]);
    let mut field = warm.field(&scene, [ends[0][0]]).unwrap();
    for _ in 0..30 {
        let ids = Vec::from_iter(scene.iter().map(|(id, _)| id));
        let any = ids[dice.rng.usize(..ids.len())];
        let ground = if scene.terrain(ids[0]).is_some() { ids[0] } else { land };
        match dice.rng.u8(..12) {
            0..3 => _ = scene.carve(ground, dice.area()).unwrap(),
            3 => _ = scene.fill(ground, dice.area()).unwrap(),
            4 => _ = scene.insert(dice.body(), ()),
            5 if any != land => _ = scene.remove(any),
            6 => scene
                .set_pose(
                    any,
                    Pose::new([dice.number(-3.0, 3.0); 2], dice.number(0.0, 0.002)).unwrap(),
                )
                .unwrap(),
            7 => scene.set_layers(any, dice.rng.u32(1..3)).unwrap(),
            8 => saved = scene.snapshot(),
            9 => scene.restore(&saved),
            10 => scene = scene.clone(),
            _ => ends[dice.rng.usize(1..4)] = [dice.resting_place(&scene, radius), dice.point()],
        }
        let walls = scene.layers(1);
        let mut cold = Router::new(radius).unwrap();
        for &[from, to] in &ends {
            assert_eq!(warm.route(&walls, from, to), cold.route(&walls, from, to), "seed {seed}");
        }
        if let Poll::Ready(outcome) = warm.resume(&walls, &mut search, 8) {
            assert_eq!(outcome, cold.route(&walls, ends[0][0], ends[0][1]), "seed {seed}");
        }
        warm.update_field(&walls, &mut field).unwrap();
        let fresh = cold.field(&walls, [ends[0][0]]).unwrap();
        for point in (0..20).map(|_| dice.point()) {
            assert_eq!(field.sample(point), fresh.sample(point), "seed {seed}");
        }
    }
}

fn a_warm_router_agrees_with_a_cold_one_on_a_terrain<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let mut land = dice.cave::<T>();
    let radius = dice.radius();
    let [mut warm, mut swimmer] = [(); 2].map(|()| Router::new(radius).unwrap());
    let saved = land.snapshot();
    for _ in 0..25 {
        match dice.rng.u8(..9) {
            0..4 => land.carve(dice.area()),
            4 => land.fill(dice.area()),
            5 => land.fill_empty(dice.area().tagged(1)),
            6 | 7 => land.paint(dice.area().tagged(dice.rng.u32(..2))),
            _ => Ok(land.restore(&saved)),
        }
        .unwrap();
        let [from, to] = [dice.resting_place(&land, radius), dice.point()];
        assert_eq!(
            warm.route(&land, from, to),
            Router::new(radius).unwrap().route(&land, from, to),
            "seed {seed}"
        );
        let dry = land.without_tags([1]);
        assert_eq!(
            swimmer.route(&dry, from, to),
            Router::new(radius).unwrap().route(&dry, from, to),
            "seed {seed}"
        );
    }
}

#[test]
fn a_change_that_nothing_has_seen_leaves_a_search_and_a_field_as_they_are() {
    let mut land: Terrain =
        Terrain::new(Rect::from_corners([-10.0, -20.0], [500.0, 20.0]).unwrap()).unwrap();
    for index in 0..30 {
        let x = 10.0 * index as f32;
        land.carve(Circle::new([x, if index % 2 == 0 { 4.0 } else { -4.0 }], 7.5).unwrap())
            .unwrap();
    }
    let from = [0.0, 4.0];
    let to = [290.0, -4.0];
    let mut router = Router::new(1.0).unwrap();
    let mut field = router.field(&land, [to]).unwrap();
    let mut search = Search::new(from, to);
    let mut calls = 0;
    while router.resume(&land, &mut search, 2).is_pending() {
        calls += 1;
        land.carve(Circle::new([400.0 + 0.1 * calls as f32, 0.0], 3.0).unwrap()).unwrap();
        assert!(calls < 200 && !router.update_field(&land, &mut field).unwrap());
    }
    assert!(calls > 5);
    land.fill(Circle::new([150.0, 0.0], 14.0).unwrap()).unwrap();
    assert!(router.update_field(&land, &mut field).unwrap() && field.sample(from).is_none());
}

/// The same edge reaches the cold router twice.
#[test]
fn an_edge_that_is_listed_twice_does_not_change_a_route() {
    a_warm_router_agrees_with_a_cold_one_on_a_terrain::<f64>(298);
}
