//! A route is the shortest, and can be walked.

use crate::worlds::*;
use carve2d::nalgebra::convert;
use carve2d::{Scalar, prelude::*};
use carve2d_routes::{Leg, NoRoute, Router};
use std::f64::consts::PI;

for_all_seeds!(
    a_route_is_as_long_backward_and_no_detour_is_shorter,
    a_mover_that_follows_a_route_is_never_stopped
);

fn a_route_is_as_long_backward_and_no_detour_is_shorter<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let scene = dice.scene::<T>();
    let radius = dice.radius();
    let mut router = Router::new(radius).unwrap();
    let places = Vec::from_iter((0..10).map(|_| dice.resting_place(&scene, radius)));
    let mut length = |from, to| match router.route(&scene, from, to) {
        Ok(route) => wide(route.length()),
        Err(NoRoute::Unreachable { .. }) => 1e9,
        Err(other) => panic!("seed {seed}: {other} from {from} to {to}"),
    };
    let table = Vec::from_iter(
        places.iter().map(|&from| Vec::from_iter(places.iter().map(|&to| length(from, to)))),
    );
    // An end may be sunk by a few tolerances.
    let margin = 16.0 * dice.tolerance::<T>();
    for (from, row) in table.iter().enumerate() {
        for (to, direct) in row.iter().enumerate() {
            assert!((direct - table[to][from]).abs() <= margin, "seed {seed}: {from} and {to}");
            assert!(
                (0..row.len()).all(|by| row[by] + table[by][to] >= direct - margin),
                "seed {seed}: {from} to {to}"
            );
        }
    }
}

fn a_mover_that_follows_a_route_is_never_stopped<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let scene = dice.scene::<T>();
    let radius = dice.radius();
    let mover = disc(radius);
    let mut router = Router::new(radius).unwrap();
    for _ in 0..20 {
        let [from, to] = [(); 2].map(|()| dice.resting_place(&scene, radius));
        let Ok(route) = router.route(&scene, from, to) else { continue };
        let waypoints = route.waypoints(convert(0.05));
        assert_eq!([waypoints[0], waypoints[waypoints.len() - 1]], [from, to]);
        let mut position = from;
        for waypoint in waypoints {
            position = scene.slide(&mover, position, waypoint - position, T::one()).position;
            let shortfall = wide((waypoint - position).norm());
            assert!(
                shortfall <= 8.0 * dice.tolerance::<T>(),
                "seed {seed}: {shortfall} short of {waypoint}, from {from} to {to}"
            );
        }
    }
}

#[test]
fn a_route_round_a_post_is_two_tangents_and_an_arc() {
    let post = Circle::from_radius(2.0).unwrap();
    let route = Router::new(1.0).unwrap().route(&post, [-6.0, 0.0], [6.0, 0.0]).unwrap();
    assert!((route.length() - (2.0 * 27_f64.sqrt() + PI)).abs() < 1e-12);
    let [Leg::Straight { .. }, Leg::Arc { center, angle, .. }, Leg::Straight { .. }] =
        Vec::from_iter(route.legs())[..]
    else {
        panic!("{route:?}");
    };
    assert!(center.coords.norm() == 0.0 && (angle.abs() - PI / 3.0).abs() < 1e-12);
    let half = route.length() / 2.0;
    assert!(route.point_at(half).x.abs() < 1e-12 && (route.heading_at(half).x - 1.0).abs() < 1e-12);
    assert_eq!([route.point_at(-1.0), route.point_at(99.0)], [route.start(), route.end()]);
    assert!(
        route
            .waypoints(0.01)
            .iter()
            .all(|point| point.x.abs() == 6.0 || (2.99999..=3.01).contains(&point.coords.norm()))
    );
}

#[test]
fn a_gap_of_just_the_width_is_passed_and_one_a_hair_narrower_is_not() {
    for (gap, passes) in [(2.0, true), (2.0 - 1e-9, false)] {
        let mut scene: Scene<(), f64> = Scene::new();
        scene.insert(Rect::from_corners([-50.0, -1.0], [0.0, 1.0]).unwrap(), ());
        scene.insert(Rect::from_corners([gap, -1.0], [50.0, 1.0]).unwrap(), ());
        let route = Router::new(1.0).unwrap().route(&scene, [-5.0, -5.0], [7.0, 5.0]).unwrap();
        assert_eq!(route.length() < 20.0, passes);
    }
}

#[test]
fn a_point_passes_no_joint_and_no_shared_corner() {
    let tiles: Shape = Rect::from_corners([-9.0, -9.0], [0.0, 0.0]).unwrap()
        | Rect::from_corners([0.0, 0.0], [9.0, 9.0]).unwrap();
    let walls: Shape = Segment::new([-9.0, -9.0], [0.0, 0.0]).unwrap()
        | Segment::new([0.0, 0.0], [9.0, 9.0]).unwrap();
    for shape in [tiles, walls] {
        assert!(
            Router::new(0.0).unwrap().route(&shape, [-1.0, 1.0], [1.0, -1.0]).unwrap().length()
                > 25.0
        );
    }
}

#[test]
fn a_view_leaves_out_bodies_and_materials() {
    let mut scene: Scene<bool> = Scene::new();
    let wall = Rect::from_size([2.0, 20.0]).unwrap();
    let door = scene.insert(Body::new(Terrain::new(wall.tagged(7)).unwrap()).with_layers(2), true);
    let mut router = Router::new(1.0).unwrap();
    let from = [-5.0, 0.0];
    let to = [5.0, 0.0];
    for _ in 0..2 {
        assert!(router.route(&scene, from, to).unwrap().length() > 20.0);
        assert_eq!(router.route(&scene.except(door), from, to).unwrap().length(), 10.0);
        assert!(router.route(&scene.layers(2), from, to).unwrap().length() > 20.0);
        assert_eq!(router.route(&scene.layers(1), from, to).unwrap().length(), 10.0);
        assert_eq!(router.route(&scene.without_tags([7]), from, to).unwrap().length(), 10.0);
        for is_shut in [true, false] {
            let length =
                router.route(&scene.filter(|&it, _| it == is_shut), from, to).unwrap().length();
            assert_eq!(length > 20.0, is_shut);
        }
    }
}
