//! When there is no route, the reason is right, and so is the nearest place.

use crate::worlds::*;
use carve2d::nalgebra::convert;
use carve2d::{Scalar, prelude::*};
use carve2d_routes::{NoRoute, Router, Search};
use std::task::Poll;

for_all_seeds!(
    no_place_that_can_be_reached_is_nearer_than_the_nearest,
    a_bounded_search_agrees_with_a_route
);

fn no_place_that_can_be_reached_is_nearer_than_the_nearest<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let scene = dice.scene::<T>();
    let radius = dice.radius();
    let mut router = Router::new(radius).unwrap();
    let from = dice.resting_place(&scene, radius);
    let field = router.field(&scene, [from]).unwrap();
    let mut reached = Vec::from_iter((0..600).map(|_| dice.resting_place(&scene, radius)));
    // One that is sunk in a wedge is further in than any free place.
    let fatter = disc(radius + convert(4.0 * dice.tolerance::<T>()));
    reached.retain(|&place| {
        field.sample(place).is_some() && scene.sweep(fatter.path(place, [T::zero(); 2])).is_none()
    });
    for _ in 0..20 {
        let to = dice.point();
        let Err(reason) = router.route(&scene, from, to) else { continue };
        let is_blocked = scene.sweep(disc(radius).path(to, [T::zero(); 2])).is_some();
        assert_eq!(matches!(reason, NoRoute::GoalBlocked { .. }), is_blocked, "seed {seed}: {to}");
        let nearest = reason.nearest().unwrap();
        assert!(router.route(&scene, from, nearest).is_ok(), "seed {seed}: {nearest} for {to}");
        let least = wide((nearest - to).norm()) - 8.0 * dice.tolerance::<T>();
        let nearer = reached.iter().find(|&&place| wide((place - to).norm()) < least);
        assert_eq!(nearer, None, "seed {seed}: {nearest} for {to}");
    }
}

fn a_bounded_search_agrees_with_a_route<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let scene = dice.scene::<T>();
    let radius = dice.radius();
    let mut router = Router::new(radius).unwrap();
    let mut searches = Vec::new();
    for _ in 0..12 {
        let [from, to] = [dice.resting_place(&scene, radius), dice.point()];
        let expected = Router::new(radius).unwrap().route(&scene, from, to);
        if let Ok(route) = &expected {
            for (share, outcome) in [(0.99, Err(NoRoute::TooLong)), (1.01, expected.clone())] {
                searches
                    .push((Search::new(from, to).within(route.length() * convert(share)), outcome));
            }
        }
        searches.push((Search::new(from, to), expected));
    }
    // They take turns on one router.
    while !searches.is_empty() {
        searches.retain_mut(|(search, expected)| {
            let Poll::Ready(outcome) = router.resume(&scene, search, 3) else { return true };
            assert_eq!(outcome, *expected, "seed {seed}");
            false
        });
    }
}

#[test]
fn the_nearest_place_is_on_the_side_of_the_start() {
    let pen = Shape::ring([0.0, 0.0], 10.0, 10.5).unwrap();
    let mut router = Router::new(1.0).unwrap();
    let mut nearest = |from: [f64; 2], to| router.route(&pen, from, to).unwrap_err();
    assert_eq!(
        nearest([0.0, 0.0], [0.0, 12.0]),
        NoRoute::Unreachable { nearest: [0.0, 9.0].into() }
    );
    assert_eq!(
        nearest([0.0, 0.0], [0.0, 11.25]),
        NoRoute::GoalBlocked { nearest: [0.0, 9.0].into() }
    );
    assert_eq!(
        nearest([0.0, -20.0], [0.0, 9.25]),
        NoRoute::GoalBlocked { nearest: [0.0, 11.5].into() }
    );
    assert_eq!(nearest([0.0, 9.25], [0.0, 0.0]), NoRoute::StartBlocked);
}

#[test]
fn bad_input_is_named() {
    assert_eq!(Router::new(-1.0).unwrap_err().to_string(), "radius is negative: -1");
    assert!(Router::new(f32::NAN).is_err());
    let post: Circle = Circle::from_radius(1.0).unwrap();
    let mut router = Router::new(1.0).unwrap();
    let free = [5.0, 0.0];
    for bad in [[f32::NAN, 0.0], [0.0, f32::INFINITY], [1e30, 0.0]] {
        assert!(matches!(router.route(&post, bad, free), Err(NoRoute::BadInput(_))));
        assert!(matches!(router.route(&post, free, bad), Err(NoRoute::BadInput(_))));
        assert!(router.field(&post, [free, bad]).is_err());
        assert_eq!(router.field(&post, [free]).unwrap().sample(bad), None);
    }
    for length in [-1.0, f32::NAN] {
        let outcome = router.resume(&post, &mut Search::new(free, free).within(length), 1);
        assert!(matches!(outcome, Poll::Ready(Err(NoRoute::BadInput(_)))));
        assert!(router.field_within(&post, [free], length).is_err());
    }
}
