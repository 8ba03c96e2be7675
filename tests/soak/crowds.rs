//! Guards that crowd a doorway of a real level.

use crate::levels::Level;
use crate::{FRAME, count};
use carve2d::nalgebra::{Point2, Vector2};
use carve2d::prelude::*;

const WALLS: u32 = 1;
const GUARDS: u32 = 2;
const RADIUS: f32 = 8.0;

/// Up to 500 free places, on a grid, that a spawn can see.
fn places_round(level: &Level, spawn: [f32; 2]) -> Vec<Point2<f32>> {
    let steps =
        (-20..=20_i8).flat_map(|x| (-20..=20_i8).map(move |y| Vector2::new(x, y).map(f32::from)));
    let is_free = |at: &Point2<f32>| {
        level.scene.is_clear(spawn, *at) && level.scene.nearest(*at).unwrap().distance > RADIUS
    };
    steps.map(|step| Point2::from(spawn) + step * 2.5 * RADIUS).filter(is_free).take(500).collect()
}

/// A place that a spawn can see, between two walls that are two to five guards apart.
fn door_near(level: &Level, spawn: [f32; 2]) -> Option<Point2<f32>> {
    let ways = (0..720_u16).map(|step| Vector2::from_heading(f32::from(step).to_radians() / 2.0));
    let mut places = (1..60_u8).flat_map(|step| {
        ways.clone().map(move |way| (Point2::from(spawn) + way * 10.0 * f32::from(step), way))
    });
    let is_door = |&(at, way): &(Point2<f32>, Vector2<f32>)| {
        let is_jamb = |side: f32| {
            level
                .scene
                .cast(Ray::new(at, way.perpendicular() * side))
                .is_some_and(|it| (2.0 * RADIUS..5.0 * RADIUS).contains(&it.distance))
        };
        level.scene.is_clear(spawn, at + way * 12.0 * RADIUS) && is_jamb(1.0) && is_jamb(-1.0)
    };
    places.find(is_door).map(|(at, way)| at + way * 12.0 * RADIUS)
}

#[test]
#[ignore = "needs the real levels; `.ci/run levels` runs it"]
fn guards_that_crowd_a_door_of_a_real_level_stay_in_it_and_come_to_rest() {
    for level in Level::at_both_places("map11") {
        let roomy = level
            .spawns
            .iter()
            .map(|&spawn| (spawn, places_round(&level, spawn)))
            .filter(|it| it.1.len() == 500);
        let (goal, places) = roomy
            .filter_map(|(spawn, places)| Some((door_near(&level, spawn)?, places)))
            .next()
            .unwrap();
        let mut scene = level.scene.clone();
        let disc = Circle::from_radius(RADIUS).unwrap();
        let ids: Vec<_> = places
            .iter()
            .map(|&at| {
                scene.insert(Body::new(disc).with_layers(GUARDS).with_position(at).unwrap(), ())
            })
            .collect();
        let positions = |scene: &Scene| {
            ids.iter().map(|&id| scene.pose(id).unwrap().position()).collect::<Vec<_>>()
        };
        let mover = Mover::from(disc);
        let mut deepest = 0.0_f32;
        let mut frames = 0;
        for frame in 0..count(5000).max(500) {
            let step = |at: Point2<f32>| {
                level
                    .scene
                    .slide(&mover, at, (goal - at).cap_magnitude(1.0) / FRAME, FRAME)
                    .position
            };
            let moves: Vec<_> = positions(&scene).into_iter().map(step).collect();
            scene.set_positions(ids.iter().copied().zip(moves.iter().copied())).unwrap();
            deepest = deepest.max(scene.separate(GUARDS, WALLS));
            assert_eq!(scene.pairs_between(GUARDS, WALLS), [], "frame {frame}");
            assert!(
                frame % 50 != 0 || positions(&scene).iter().all(|at| level.holds(at.to())),
                "frame {frame}"
            );
        }
        while scene.separate(GUARDS, WALLS) > 0.0 {
            frames += 1;
            assert!(frames < 300, "they do not come to rest");
        }
        let rest = positions(&scene);
        assert_eq!((scene.separate(GUARDS, WALLS), positions(&scene)), (0.0, rest.clone()));
        assert!(
            rest.iter().all(|at| level.holds(at.to())) && scene.layers(GUARDS).pairs().is_empty()
        );
        assert!(deepest > 0.0 && rest.iter().any(|at| (goal - at).norm() < 2.0 * RADIUS));
        println!(
            "crowd: deepest overlap {deepest} of a width of {}, at rest {frames} frames after they stop",
            2.0 * RADIUS
        );
    }
}
