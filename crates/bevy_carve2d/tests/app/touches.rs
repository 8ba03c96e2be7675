//! Touches begin and end, for readers and observers.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::{Velocity, prelude::*};

type Pairs = Vec<(Entity, Entity)>;

/// A game with a sensor from x = 90 to 110.
fn game() -> (Game, Entity) {
    let mut game = Game::new();
    game.record::<TouchBegan>();
    game.record::<TouchEnded>();
    let zone = game.spawn((Collider::rectangle(20.0, 20.0), at(100.0, 0.0), Sensor));
    (game, zone)
}

/// What begins and ends in some frames.
fn run(game: &mut Game, frames: usize) -> (Pairs, Pairs) {
    game.run(frames);
    let began = game.take::<TouchBegan>().iter().map(|it| (it.entity, it.other)).collect();
    (began, game.take::<TouchEnded>().iter().map(|it| (it.entity, it.other)).collect())
}

#[test]
fn a_ball_that_crosses_a_sensor_begins_and_ends_once() {
    let (mut game, zone) = game();
    let ball = game.spawn((Collider::circle(4.5), at(0.0, 0.0)));
    game.animate(ball, |ball| ball.translation.x += 1.0);
    assert_eq!(run(&mut game, 85), (vec![], vec![]));
    assert_eq!(run(&mut game, 1), (vec![(zone, ball)], vec![]));
    assert_eq!(game.ask(move |query| query.touching(ball).collect::<Vec<_>>()), [zone]);
    assert_eq!(run(&mut game, 28), (vec![], vec![]));
    assert_eq!(run(&mut game, 1), (vec![], vec![(zone, ball)]));
}

#[test]
fn a_touch_ends_however_it_is_broken() {
    let ways: [fn(&mut Game, Entity, Entity); 6] = [
        |game, _, ball| game.despawn(ball),
        |game, zone, _| game.despawn(zone),
        |game, _, ball| game.remove::<Collider>(ball),
        |game, zone, _| game.remove::<Sensor>(zone),
        |game, _, ball| game.insert(ball, CollisionLayers::new(1, 0)),
        |game, _, ball| game.insert(ball, at(f32::NAN, 0.0)),
    ];
    for part in ways {
        let (mut game, zone) = game();
        let ball = game.spawn((Collider::circle(5.0), at(100.0, 0.0), Teleport));
        assert_eq!(run(&mut game, 3), (vec![(zone, ball)], vec![]));
        part(&mut game, zone, ball);
        assert_eq!(run(&mut game, 3), (vec![], vec![(zone, ball)]));
    }
}

#[test]
fn a_touch_begins_when_layers_or_a_component_allow_it() {
    let (mut game, zone) = game();
    let ball = game.spawn((Collider::circle(5.0), at(100.0, 0.0), CollisionLayers::new(2, 2)));
    game.insert(ball, Velocity::default());
    assert_eq!(run(&mut game, 3), (vec![], vec![]));
    game.remove::<CollisionLayers>(ball);
    assert_eq!(run(&mut game, 3), (vec![(zone, ball)], vec![]));
    game.insert(ball, TouchEvents);
    assert_eq!(run(&mut game, 3), (vec![(ball, zone)], vec![]));
}

#[test]
fn a_touch_outlasts_a_change_of_shape() {
    let (mut game, zone) = game();
    let ground = game.spawn((slab(), Teleport));
    assert_eq!(run(&mut game, 3), (vec![(zone, ground)], vec![]));
    for collider in [slab(), Collider::circle(100.0)] {
        game.insert(ground, collider);
        assert_eq!(run(&mut game, 3), (vec![], vec![]));
    }
}

#[test]
fn a_bullet_touches_a_sensor_that_it_crosses_in_its_first_step() {
    let (mut game, zone) = game();
    let bullet = game.spawn((Projectile::new(vec2(3e4, 0.0)), Collider::circle(1.0)));
    assert_eq!(run(&mut game, 3), (vec![(zone, bullet)], vec![(zone, bullet)]));
}

#[test]
fn a_continuous_collider_touches_what_it_jumps_unless_teleported() {
    let (mut game, zone) = game();
    let ball = game.spawn((Collider::circle(1.0), ContinuousTouches));
    game.run(1);
    game.insert(ball, at(200.0, 0.0));
    assert_eq!(run(&mut game, 2), (vec![(zone, ball)], vec![(zone, ball)]));
    game.insert(ball, (at(0.0, 0.0), Teleport));
    assert_eq!(run(&mut game, 2), (vec![], vec![]));
}

#[test]
fn a_respawned_character_touches_nothing_on_the_way() {
    let (mut game, _) = game();
    let hero = game.spawn((Character::default(), Collider::circle(1.0)));
    game.run(2);
    game.insert(hero, at(200.0, 0.0));
    assert_eq!(run(&mut game, 3), (vec![], vec![]));
    assert_eq!(game.position(hero), vec2(200.0, 0.0));
}

#[test]
fn observers_collect_a_row_of_coins() {
    let mut game = Game::new();
    game.spawn_floor();
    let collect =
        |touch: On<TouchBegan>, mut commands: Commands| commands.entity(touch.entity).despawn();
    let coins = [30.0, 60.0, 90.0, 400.0].map(|x| {
        game.world().spawn((Collider::circle(3.0), at(x, 8.0), Sensor)).observe(collect).id()
    });
    let hero =
        game.spawn((Character::default().gravity(GRAVITY), Collider::circle(8.0), at(0.0, 8.0)));
    game.character(hero).velocity.x = 100.0;
    game.run(128);
    assert_eq!(
        coins.map(|coin| game.world().get_entity(coin).is_ok()),
        [false, false, false, true]
    );
}
