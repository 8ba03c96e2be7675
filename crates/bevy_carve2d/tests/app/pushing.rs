//! Crates and crowds.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;

#[test]
fn either_kind_of_character_pushes_a_row_of_crates_up_to_a_wall() {
    for character in [Character::top_down(), Character::default().gravity(GRAVITY)] {
        let mut game = Game::new();
        game.spawn_floor();
        game.spawn((Collider::rectangle(20.0, 200.0), at(210.0, 0.0)));
        let crates = [40.0, 80.0]
            .map(|x| game.spawn((Pushable, Collider::rectangle(20.0, 20.0), at(x, 10.0))));
        let hero = game.spawn((character, Collider::rectangle(10.0, 16.0), at(0.0, 8.0)));
        for step in 1..200 {
            game.character(hero).velocity.x = 128.0;
            game.run(1);
            assert_close(game.true_position(hero).x, f32::min(2.0 * step as f32, 155.0));
        }
        assert_near(game.position(crates[0]), vec2(170.0, 10.0));
        assert_near(game.position(crates[1]), vec2(190.0, 10.0));
    }
}

#[test]
fn a_crate_with_gravity_falls_off_a_ledge() {
    let mut game = Game::new();
    game.spawn_floor();
    game.spawn((Collider::rectangle(120.0, 100.0), at(0.0, 50.0)));
    let falling = Character::default().gravity(GRAVITY);
    let block = game.spawn((Pushable, falling, Collider::rectangle(20.0, 20.0), at(40.0, 110.0)));
    let hero = game.spawn_hero(0.0, 108.0);
    for step in 0..128 {
        game.character(hero).velocity.x = if step < 56 { 64.0 } else { 0.0 };
        game.run(1);
    }
    assert!(game.position(block).x >= 70.0);
    assert_close(game.position(block).y, 10.0);
}

#[test]
fn a_horde_keeps_apart_and_within_its_pen() {
    let mut game = Game::new();
    game.spawn(Collider::from(Annulus::new(60.0, 61.0)));
    let horde = Vec::from_iter((0..60).map(|index| {
        let place = Vec2::from_angle(index as f32) * index as f32 * 0.1;
        game.spawn((
            CrowdMember::default(),
            Character::top_down(),
            Collider::circle(4.0),
            at(place.x, place.y),
        ))
    }));
    for step in 0..200 {
        for &member in &horde {
            game.character(member).velocity = if step < 120 { vec2(60.0, 0.0) } else { Vec2::ZERO };
        }
        game.run(1);
        assert!(horde.iter().all(|&member| game.position(member).length() < 56.01));
    }
    let places = Vec::from_iter(horde.iter().map(|&member| game.position(member)));
    for (index, place) in places.iter().enumerate() {
        assert!(
            place.x > -20.0 && places[..index].iter().all(|other| other.distance(*place) > 7.99)
        );
    }
}
