//! An entity and the colliders of its descendants are one body.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::{AngularVelocity, Velocity, carve2d::Response, prelude::*};

#[test]
fn a_foot_sensor_does_not_touch_the_character_that_it_is_part_of() {
    let mut game = Game::new();
    let hero = game.spawn_hero(0.0, 500.0);
    let feet = game.spawn((Sensor, Collider::rectangle(8.0, 4.0), at(0.0, -8.0), ChildOf(hero)));
    game.run(3);
    let touching = game.ask(move |query| query.touching(feet).collect::<Vec<_>>());
    assert_eq!(touching, [], "it is in mid-air, and the hero is {hero}");
}

#[test]
fn a_shield_that_a_character_carries_bats_a_ball_as_any_moving_collider_does() {
    let speed = |is_carried: bool| {
        let mut game = Game::new();
        let holder = game.spawn((Collider::circle(2.0), at(0.0, 0.0)));
        game.spawn((Collider::rectangle(4.0, 40.0), at(20.0, 0.0), ChildOf(holder)));
        let ball = Projectile::new(Vec2::ZERO).response(Response::Bounce(1.0));
        let ball = game.spawn((ball, Collider::circle(2.0), at(61.0, 10.0)));
        if is_carried {
            game.entity(holder).insert(Character::top_down());
            game.get_mut::<Character>(holder).velocity.x = 320.0;
        }
        for _ in 0..20 {
            game.run(1);
            if !is_carried {
                game.get_mut::<Transform>(holder).translation.x += 5.0;
            }
        }
        (
            game.get::<Projectile>(ball).velocity.x,
            game.true_position(ball).x - game.true_position(holder).x,
        )
    };
    assert_eq!(speed(false).0, 640.0);
    let (speed, ahead) = speed(true);
    assert_eq!(speed, 640.0, "the ball is {ahead} ahead of the holder, and the shield 20");
}

#[test]
fn a_hero_keeps_its_place_in_a_level_whose_root_moves() {
    let mut game = Game::new();
    let root = game.spawn(at(0.0, 0.0));
    let floor = game.spawn_floor();
    let hero = game.spawn_hero(0.0, 8.0);
    game.entity(root).add_children(&[floor, hero]);
    game.run(5);
    for _ in 0..100 {
        game.get_mut::<Transform>(root).translation.x += 1.0;
        game.run(1);
    }
    let drift = game.true_position(hero).x - game.true_position(floor).x;
    assert!(drift.abs() < 0.1, "it stood still, and slid {drift} along the floor");
}

#[test]
fn events_and_hits_name_the_owner() {
    let mut game = Game::new();
    game.record::<TouchBegan>();
    let enemy = game.spawn((Character::top_down(), Collider::circle(3.0), at(50.0, 0.0)));
    let arm = game.spawn((at(0.0, 10.0), ChildOf(enemy)));
    let hurt_box = game.spawn((Collider::circle(3.0), at(0.0, 10.0), ChildOf(arm)));
    let shot =
        game.spawn((Sensor, Collider::circle(1.0), Velocity(vec2(640.0, 0.0)), at(0.0, 20.0)));
    game.run(10);
    let [touch] = game.take::<TouchBegan>()[..] else { panic!("there should be one touch") };
    assert_eq!(
        [touch.entity, touch.owner, touch.other, touch.other_owner],
        [shot, shot, hurt_box, enemy]
    );
    assert_eq!(game.cast(vec2(50.0, 90.0), Vec2::NEG_Y).unwrap().owner, enemy);
    let ray = Ray::new(vec2(50.0, 90.0), Vec2::NEG_Y);
    assert_eq!(
        game.ask(move |query| query.cast(ray, &SpatialFilter::default().except(enemy))),
        None
    );
}

#[test]
fn a_plough_that_a_character_carries_pushes_another_whichever_came_first() {
    for side in [-1.0, 1.0] {
        let mut game = Game::new();
        let driver = game.spawn((Character::top_down(), Collider::circle(2.0)));
        game.spawn((Collider::rectangle(1.0, 40.0), at(20.0 * side, 0.0), ChildOf(driver)));
        let victim =
            game.spawn((Character::top_down(), Collider::circle(2.0), at(61.0 * side, 10.0)));
        for _ in 0..20 {
            game.character(driver).velocity.x = 640.0 * side;
            game.character(victim).velocity = Vec2::ZERO;
            game.run(1);
        }
        assert_near(game.true_position(victim), vec2(222.5 * side, 10.0));
    }
}

#[test]
fn a_rider_on_a_carried_deck_does_not_lag() {
    let mut game = Game::new();
    let rider = game.spawn_hero(-3.0, 30.0);
    let ship = game.spawn((Character::top_down(), Collider::circle(2.0)));
    game.spawn((Collider::rectangle(80.0, 4.0), at(0.0, 20.0), ChildOf(ship)));
    game.run(5);
    game.character(ship).velocity = vec2(100.0, 64.0);
    for _ in 0..50 {
        game.run(1);
        assert_near(game.true_position(rider) - game.true_position(ship), vec2(-3.0, 30.0));
    }
}

#[test]
fn a_character_whose_colliders_are_all_children_moves_as_their_hull() {
    let mut game = Game::new();
    game.spawn_floor();
    let cart = game.spawn((Character::default().gravity(GRAVITY), at(0.0, 50.0)));
    for x in [-10.0, 10.0] {
        game.spawn((Collider::circle(4.0), at(x, -6.0), ChildOf(cart)));
    }
    game.spawn((Sensor, Collider::circle(40.0), ChildOf(cart)));
    game.run(64);
    assert_near(game.true_position(cart), vec2(0.0, 10.0));
}

#[test]
fn movers_keep_their_places_in_a_level_whose_root_moves() {
    let mut game = Game::new();
    let root = game.spawn(at(0.0, 0.0));
    game.spawn((Collider::from(Annulus::new(50.0, 60.0)), ChildOf(root)));
    let hero =
        game.spawn((Character::top_down(), Collider::circle(5.0), at(-45.0, 0.0), ChildOf(root)));
    let ball = game.spawn((
        Projectile::new(Vec2::ZERO),
        Collider::circle(5.0),
        at(20.0, 0.0),
        ChildOf(root),
    ));
    game.run(2);
    game.animate(root, |root| root.translation.x += 3.0);
    game.run(100);
    assert_near(game.true_position(hero), vec2(255.0, 0.0));
    assert_near(game.true_position(ball), vec2(320.0, 0.0));
}

#[test]
fn a_recycled_obstacle_and_a_respawned_enemy_throw_nobody() {
    let mut game = Game::new();
    let hero = game.spawn((Character::top_down(), Collider::circle(8.0)));
    let obstacle = game.spawn((Collider::rectangle(30.0, 200.0), at(-480.0, 0.0)));
    let enemy = game.spawn((Character::top_down(), Collider::circle(2.0), at(0.0, -60.0)));
    game.spawn((Collider::rectangle(300.0, 4.0), ChildOf(enemy)));
    game.animate(obstacle, |it| {
        it.translation.x = if it.translation.x < -500.0 { 500.0 } else { it.translation.x - 3.0 }
    });
    game.run(20);
    game.insert(enemy, at(0.0, 60.0));
    game.run(2);
    assert_eq!(game.true_position(hero), Vec2::ZERO);
}

#[test]
fn a_velocity_turns_and_carries_a_whole_body() {
    let mut game = Game::new();
    let hub = game.spawn((Velocity(vec2(64.0, 0.0)), AngularVelocity(std::f32::consts::FRAC_PI_2)));
    let blade = game.spawn((Collider::circle(2.0), at(30.0, 0.0), ChildOf(hub)));
    let lift =
        game.spawn((Collider::rectangle(60.0, 4.0), Velocity(vec2(10.0, 20.0)), at(0.0, 198.0)));
    let hero = game.spawn_hero(0.0, 208.0);
    game.run(64);
    assert_near(game.true_position(blade), vec2(64.0, 30.0));
    assert_eq!(game.get::<Character>(hero).ground().unwrap().entity, lift);
    assert_close(game.true_position(hero).y, 228.0);
}

#[test]
fn a_level_whose_root_is_shifted_by_any_distance_stays_whole() {
    for shift in [10.0, 30.0, 50.0, 64.0, 70.0, 100.0] {
        let mut game = Game::new();
        let root = game.spawn(at(0.0, 0.0));
        game.spawn((Collider::rectangle(16.0, 16.0), at(0.0, -8.0), ChildOf(root)));
        let hero = game.spawn((
            Character::default().gravity(GRAVITY),
            Collider::rectangle(16.0, 32.0),
            at(0.0, 16.0),
            ChildOf(root),
        ));
        game.run(5);
        game.get_mut::<Transform>(root).translation.x += shift;
        game.run(10);
        assert_near(game.true_position(hero), vec2(shift, 16.0));
    }
}

#[test]
fn a_block_that_is_dragged_in_a_pause_throws_nobody() {
    let mut game = Game::new();
    game.spawn_floor();
    let hero = game.spawn_hero(0.0, 8.0);
    let block = game.spawn((Collider::rectangle(16.0, 16.0), at(-100.0, 8.0)));
    game.run(3);
    game.world().resource_mut::<Time<Virtual>>().pause();
    for _ in 0..100 {
        game.get_mut::<Transform>(block).translation.x += 3.0;
        game.run(1);
    }
    game.world().resource_mut::<Time<Virtual>>().unpause();
    game.run(2);
    assert_near(game.true_position(hero), vec2(0.0, 8.0));
}

#[test]
fn the_parts_of_a_disabled_entity_go_and_come_with_it() {
    use bevy::ecs::entity_disabling::Disabled;
    let mut game = Game::new();
    let parent = game.spawn(at(0.0, 0.0));
    let part = game.spawn((Collider::circle(4.0), ChildOf(parent)));
    game.run(2);
    game.insert(parent, (Disabled, at(100.0, 0.0)));
    assert_eq!(game.entities_at(Vec2::ZERO), []);
    game.run(2);
    assert_eq!(game.entities_at(vec2(100.0, 0.0)), []);
    game.remove::<Disabled>(parent);
    game.run(1);
    assert_eq!(game.entities_at(vec2(100.0, 0.0)), [part]);
}
