//! Movers that push each other.

use crate::common::Rng;
use approx::assert_abs_diff_eq;
use carve2d::nalgebra::Vector2;
use carve2d::prelude::*;
use carve2d::{Ball, bounce_apart};

#[test]
fn a_bounce_keeps_momentum_and_if_elastic_energy() {
    let mut rng = Rng(1);
    for _ in 0..1000 {
        let [normal, a, b] =
            [(); 3].map(|()| Vector2::from([(); 2].map(|()| rng.range(-9.0, 9.0))));
        let masses = [(); 2].map(|()| rng.range(-6.0, 6.0).exp());
        let restitution = rng.pick(&[0.0, 0.5, 1.0]);
        let after = bounce_apart(normal, [a, b], masses, restitution).unwrap();
        let momentum = |[a, b]: [Vector2<f64>; 2]| a * masses[0] + b * masses[1];
        let energy =
            |[a, b]: [Vector2<f64>; 2]| a.norm_squared() * masses[0] + b.norm_squared() * masses[1];
        assert_abs_diff_eq!(momentum(after), momentum([a, b]), epsilon = 1e-10);
        assert!(restitution < 1.0 || (energy(after) / energy([a, b]) - 1.0).abs() < 1e-12);
        let closing = normal.dot(&(a - b));
        assert_abs_diff_eq!(
            normal.dot(&(after[1] - after[0])),
            (restitution * closing).max(-closing),
            epsilon = 1e-10
        );
    }
}

#[test]
fn bad_masses_and_steps_are_refused_and_change_nothing() {
    for mass in [0.0, -1.0, f32::NAN] {
        assert!(bounce_apart([1.0, 0.0], [[0.0; 2]; 2], [1.0, mass], 1.0).is_err());
        assert!(Ball::new([0.0; 2], 1.0, mass).is_err() && Ball::new([0.0; 2], mass, 1.0).is_err());
    }
    let good = Ball::new([0.0; 2], 1.0, 1.0).unwrap().with_velocity([1.0, 0.0]);
    for (speed, time, restitution) in
        [(f32::NAN, 1.0, 1.0), (0.0, -1.0, 1.0), (0.0, 1.0, 1.5), (0.0, 1.0, -0.5)]
    {
        let mut balls = [good, good.with_velocity([speed, 0.0])];
        assert!(Shape::empty().bounce_balls(&mut balls, time, restitution).is_err());
        assert_eq!(balls[0], good);
    }
}

#[test]
fn a_blow_goes_through_a_row_of_touching_balls() {
    let mut balls = [-5.0, 0.0, 2.0, 4.0, 6.0].map(|x| Ball::new([x, 0.0], 1.0, 1.0).unwrap());
    balls[0].velocity.x = 3.0_f32;
    assert_eq!(Shape::empty().bounce_balls(&mut balls, 2.0, 1.0).unwrap().len(), 4);
    assert_eq!(balls.map(|it| it.position.x), [-2.0, 0.0, 2.0, 4.0, 9.0]);
}

/// Galperin's billiard: with masses of 10,000 to 1, the bounces count out the digits of π.
#[test]
fn a_light_ball_between_a_heavy_one_and_a_wall_bounces_314_times() {
    let wall = HalfPlane::new([0.0; 2], [1.0, 0.0]).unwrap();
    let mut balls =
        [(5.0, 1.0), (10.0, 10_000.0)].map(|(x, mass)| Ball::new([x, 0.0], 1.0, mass).unwrap());
    balls[1].velocity.x = -1.0_f64;
    assert_eq!(wall.bounce_balls(&mut balls, 1e4, 1.0).unwrap().len(), 314);
}

#[test]
fn a_ball_of_a_step_is_hit_by_a_moving_body_and_coasts_round_a_hollow() {
    let mut scene: Scene = Scene::new();
    scene.insert(Circle::from_radius(101.0).unwrap().complement(), ());
    let paddle = scene.insert(Segment::new([-9.0, -3.0], [-9.0, 3.0]).unwrap(), ());
    scene.set_velocity(paddle, [16.0, 0.0], 0.0).unwrap();
    let mut balls = [[0.0; 2], [0.0, -100.0]].map(|at| Ball::new(at, 1.0, 1.0).unwrap());
    balls[1].velocity.x = 300.0;
    scene.bounce_balls(&mut balls, 1.0, 1.0).unwrap();
    assert_eq!((balls[0].position.x, balls[1].is_stuck()), (16.0, false));
    assert_abs_diff_eq!(
        balls[1].position.coords,
        Vector2::new(0.0, -100.0).turned(3.0),
        epsilon = 0.01
    );
}

#[test]
fn a_crowd_with_no_room_stays_in_its_cell() {
    let corners = [[-3.0, -3.0], [3.0, -3.0], [3.0, 3.0], [-3.0, 3.0]];
    let wall = |at: usize| {
        Body::new(Segment::new(corners[at], corners[(at + 1) % 4]).unwrap()).with_layers(2)
    };
    let mut scene: Scene<bool> = (0..4).map(|at| (wall(at), false)).collect();
    for at in 0..40 {
        let shape: Shape = if at % 2 == 0 {
            Circle::from_radius(1.0).unwrap().into()
        } else {
            Rect::from_size([2.0; 2]).unwrap().into()
        };
        scene.insert(shape, true);
    }
    for _ in 0..50 {
        assert!(scene.separate(1, 2) > 0.0);
        assert!(
            scene
                .iter()
                .all(|(id, _)| scene.pose(id).unwrap().position().coords.amax() <= 2.0 + 1e-5)
        );
    }
}

#[test]
fn crates_beside_a_blocked_one_stay_and_bad_numbers_move_nothing() {
    let square = |x: f32, y: f32| {
        Body::new(Rect::from_size([2.0; 2]).unwrap()).with_position([x, y]).unwrap()
    };
    let mut scene: Scene = Scene::new();
    let crates =
        [square(2.0, 1.0), square(2.0, -1.0), square(-2.0, 0.0)].map(|it| scene.insert(it, ()));
    scene.insert(square(5.0, 1.0).with_layers(2), ());
    let mover = Mover::from(Rect::from_size([2.0; 2]).unwrap());
    assert_eq!(scene.shove(&mover, [0.0; 2], [f32::NAN, 0.0], 1, 2), Vector2::zeros());
    assert_eq!(scene.shove(&mover, [0.0; 2], [4.0, 0.0], 1, 2), Vector2::new(1.0, 0.0));
    assert_eq!(crates.map(|id| scene.pose(id).unwrap().position().x), [3.0, 3.0, -2.0]);
}

#[test]
fn a_slanting_shove_takes_along_a_crate_that_is_overlapped_and_slides_along_such_a_wall() {
    let square = Rect::from_size([2.0, 2.0]).unwrap();
    let hand = Circle::from_radius(0.5).unwrap();
    for (layers, goes) in [(1, [1.0, 0.4]), (2, [1.16, 0.0])] {
        let mut hall: Scene = Scene::new();
        let first = hall.insert(square, ());
        let other = Body::new(square).with_layers(layers).with_position([0.0, 2.0 - 1e-4]).unwrap();
        let other = hall.insert(other, ());
        let free = hall.shove(&hand.into(), [-1.5, 0.0], [1.0, 0.4], 1, u32::MAX);
        approx::assert_abs_diff_eq!(free, [1.0, 0.4].into(), epsilon = 1e-4);
        approx::assert_abs_diff_eq!(hall.position(first).unwrap(), goes.into(), epsilon = 1e-4);
        assert!(hall.contact_between(first, other, 1.0).unwrap().distance > -2e-4);
    }
}

/// Where it starts it only touches the floor, but by the tolerance near the origin it is deep in it.
#[test]
fn a_ball_that_rolls_in_from_far_away_is_not_knocked_through_the_floor() {
    let floor = HalfPlane::new([0.0, 0.0], [0.0, 1.0]).unwrap();
    let sunk = 0.1 * carve2d::predicates::tolerance(1000.0_f32);
    let rolling = Ball::new([1000.0, 1.0 - sunk], 1.0, 1.0).unwrap().with_velocity([-1000.0, 0.0]);
    let falling = Ball::new([0.0, 1003.0], 1.0, 9.0).unwrap().with_velocity([0.0, -1001.0]);
    let mut balls = [rolling, falling];
    let hits = floor.bounce_balls(&mut balls, 2.0, 1.0).unwrap();
    assert_eq!(hits[0].other, Some(1));
    assert!(balls.iter().all(|ball| ball.position.y > 0.99), "{balls:?}");
}
