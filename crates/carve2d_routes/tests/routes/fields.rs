//! A field agrees with routes, and leads a horde home.

use crate::worlds::*;
use carve2d::nalgebra::convert;
use carve2d::{Scalar, prelude::*};
use carve2d_routes::Router;

for_all_seeds!(
    a_field_has_the_length_of_the_route_to_the_nearest_goal,
    a_unit_that_follows_a_field_arrives
);

fn a_field_has_the_length_of_the_route_to_the_nearest_goal<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let scene = dice.scene::<T>();
    let radius = dice.radius();
    let mut router = Router::new(radius).unwrap();
    let goals =
        Vec::from_iter((0..dice.rng.usize(1..4)).map(|_| dice.resting_place(&scene, radius)));
    let field = router.field(&scene, goals.clone()).unwrap();
    let near_field = router.field_within(&scene, goals.clone(), convert(30.5)).unwrap();
    let margin = 16.0 * dice.tolerance::<T>();
    for _ in 0..150 {
        let point = dice.resting_place(&scene, radius);
        let lengths =
            Vec::from_iter(goals.iter().map(|&goal| {
                router.route(&scene, point, goal).map_or(1e9, |it| wide(it.length()))
            }));
        let least = lengths.iter().copied().fold(1e9, f64::min);
        let sample = field.sample(point);
        let [distance, to_goal] =
            sample.map_or([1e9; 2], |sample| [wide(sample.distance), lengths[sample.goal]]);
        assert!(
            (distance - least).abs() <= margin && to_goal - least <= margin,
            "seed {seed}: {distance} for {least} at {point}"
        );
        assert_eq!(
            near_field.distance(point),
            field.distance(point).filter(|&it| wide(it) <= 30.5),
            "seed {seed}: {point}"
        );
    }
}

fn a_unit_that_follows_a_field_arrives<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let scene = dice.scene::<T>();
    let radius = dice.number(1.0, 3.0);
    let mover = disc(radius);
    let goal = dice.resting_place(&scene, radius);
    let field = Router::new(radius).unwrap().field(&scene, [goal]).unwrap();
    let stride: T = convert(0.25);
    for _ in 0..8 {
        let mut position = dice.resting_place(&scene, radius);
        let Some(distance) = field.distance(position) else { continue };
        for _ in 0..(wide(distance / stride) * 1.1) as usize + 8 {
            let sample =
                field.sample(position).unwrap_or_else(|| panic!("seed {seed}: lost at {position}"));
            position = scene
                .slide(&mover, position, sample.direction * stride.min(sample.distance), T::one())
                .position;
        }
        assert!(
            wide((position - goal).norm()) <= 8.0 * dice.tolerance::<T>(),
            "seed {seed}: {position} for {goal}"
        );
    }
}

#[test]
fn a_field_is_empty_in_a_wall_and_with_no_goal() {
    let post: Circle = Circle::from_radius(5.0).unwrap();
    let mut router = Router::new(1.0).unwrap();
    let field = router.field(&post, [[0.0, 0.0], [9.0, 0.0]]).unwrap();
    assert_eq!(
        [field.distance([1.0, 0.0]), field.distance([5.5, 0.0]), field.distance([9.0, 1e6])],
        [None, None, Some(1e6)]
    );
    assert_eq!(field.sample([9.0, 0.0]).map(|it| (it.goal, it.direction.norm())), Some((1, 0.0)));
    assert_eq!(router.field(&post, [[0.0; 2]; 0]).unwrap().sample([9.0, 0.0]), None);
}

/// A start that is wedged between a corner and a wall, and a point that is just sunk in a flat arc.
#[test]
fn a_field_and_a_route_agree_at_places_that_are_sunk_in_a_surface() {
    a_field_has_the_length_of_the_route_to_the_nearest_goal::<f64>(37);
    a_field_has_the_length_of_the_route_to_the_nearest_goal::<f32>(89);
}

/// A start that is squeezed in a gap has no route, and sees one that has.
#[test]
fn a_miss_from_a_squeezed_start_is_not_recalled_for_a_free_one() {
    a_field_has_the_length_of_the_route_to_the_nearest_goal::<f32>(317);
}
