//! Each query of the system parameter, on a ball and a box.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::carve2d::{Response, Sight, Tag};
use bevy_carve2d::prelude::*;
use std::f32::consts::{FRAC_PI_2, PI};

/// On the x axis: a sensor from 15 to 25, a ball from 40 to 60 and a box from 90 to 110.
fn game() -> (Game, [Entity; 3]) {
    let mut game = Game::new();
    let entities = [
        game.spawn((Collider::circle(5.0), at(20.0, 0.0), Sensor)),
        game.spawn((Collider::circle(10.0).tagged(Tag(7)), at(50.0, 0.0))),
        game.spawn((Collider::rectangle(20.0, 20.0), at(100.0, 0.0), CollisionLayers::new(2, 0))),
    ];
    game.run(1);
    (game, entities)
}

fn ray() -> Ray {
    Ray::new(Vec2::ZERO, Vec2::X)
}

#[test]
fn filters_choose_what_is_met() {
    let (mut game, [sensor, ball, block]) = game();
    game.ask(move |query| {
        let first = |filter: SpatialFilter| query.cast(ray(), &filter).map(|hit| hit.entity);
        let all = SpatialFilter::default;
        assert_eq!(first(all()), Some(ball));
        assert_eq!(first(all().with_sensors()), Some(sensor));
        assert_eq!(first(all().layers(2)), Some(block));
        assert_eq!(first(all().except(ball)), Some(block));
        assert_eq!(first(all().matching(|it| it == block)), Some(block));
        assert_eq!(first(all().layers(1).except(ball)), None);
    });
}

#[test]
fn rays() {
    let (mut game, [_, ball, block]) = game();
    game.ask(move |query| {
        let all = &default();
        let hit = query.cast(ray(), all).unwrap();
        assert_eq!((hit.position, hit.normal, hit.tag), (vec2(40.0, 0.0), Vec2::NEG_X, Tag(7)));
        assert_eq!(query.sides(&hit, all), [None, Some(ball)]);
        assert_eq!(query.cast(hit.passed(), all).unwrap().position, vec2(60.0, 0.0));
        assert_eq!(query.cast_batch([ray(), hit.reflected()], all), [Some(hit), None]);
        assert!(
            query.cast_all(ray(), all).iter().map(|it| it.distance).eq([40.0, 60.0, 90.0, 110.0])
        );
        let spans = query.spans(ray(), all);
        assert!(spans.iter().map(|it| (it.entity, it.length)).eq([(ball, 20.0), (block, 20.0)]));
        assert!(query.is_clear(Vec2::ZERO, vec2(39.0, 0.0), all));
        assert!(!query.is_clear(Vec2::ZERO, vec2(41.0, 0.0), all));
        let beam = query.beam(Ray::new([70.0, 0.0], Vec2::X), 3, all);
        assert!(beam.iter().map(|it| it.entity).eq([block, ball, block]));
        let seen = query.visibility(Sight::new(Vec2::ZERO, 200.0), all);
        assert!(seen.contains([70.0, 30.0]) && !seen.contains([70.0, 0.0]));
    });
}

#[test]
fn overlaps() {
    let (mut game, [_, ball, block]) = game();
    let twin = game.spawn((Collider::circle(10.0), at(100.0, 15.0)));
    game.run(1);
    game.ask(move |query| {
        let all = &default();
        let rod = Collider::rectangle(34.0, 2.0);
        assert!(query.contains(vec2(45.0, 0.0), all) && !query.contains(vec2(20.0, 0.0), all));
        assert_eq!(query.nearest(vec2(50.0, 30.0), all).unwrap().position, vec2(50.0, 10.0));
        assert_eq!(query.entities_in(Rect::new(0.0, -1.0, 70.0, 1.0), all), [ball]);
        let overlapped = query.entities_overlapping(&rod, vec2(75.0, 0.0), all);
        assert!(overlapped == [ball, block] || overlapped == [block, ball]);
        assert!(!query.overlaps(&rod, Isometry2d::new(vec2(75.0, 0.0), Rot2::FRAC_PI_2), all));
        let contact = query.contact_with(&rod, vec2(20.0, 0.0), 10.0, all).unwrap();
        assert_eq!((contact.entity, contact.distance, contact.normal), (ball, 3.0, Vec2::NEG_X));
        assert_eq!(query.contact_between(ball, block, 50.0).unwrap().distance, 30.0);
        assert_eq!(query.pairs(all), [(block, twin)]);
        assert_near(query.bounds(block).unwrap().max, vec2(110.0, 10.0));
    });
}

#[test]
fn moves() {
    let (mut game, [_, ball, block]) = game();
    game.ask(move |query| {
        let all = &default();
        let pea = Collider::circle(2.0);
        assert_close(query.sweep(&pea, Vec2::ZERO, vec2(99.0, 0.0), all).unwrap().distance, 38.0);
        let sword = Collider::capsule(1.0, 60.0);
        let raised = vec2(15.0, 0.0);
        assert_eq!(
            query.sweep_turning(&sword, raised, Vec2::ZERO, -FRAC_PI_2, all).unwrap().entity,
            ball
        );
        assert_eq!(query.sweep_turning(&sword, Vec2::ZERO, Vec2::ZERO, PI, all), None);
        assert_eq!(
            query.entities_along(&pea, [vec2(100.0, 50.0), vec2(100.0, -50.0)], all),
            [block]
        );
        assert_near(query.push_out(&pea, vec2(91.0, 0.0), 9.0, all).unwrap(), vec2(-3.0, 0.0));
        let bounce = |_: &ColliderHit| Response::Bounce(1.0);
        let moved = query.advance(&pea, Vec2::ZERO, vec2(50.0, 0.0), 1.0, all, bounce).unwrap();
        assert_near(moved.position, vec2(26.0, 0.0));
        assert_eq!((moved.velocity, moved.contacts[0].entity), (vec2(-50.0, 0.0), ball));
    });
}
