//! Projectiles fly, strike and rest.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::{carve2d::Response, prelude::*};

fn game() -> Game {
    let mut game = Game::new();
    game.record::<Impact>();
    game
}

fn spawn_ball(game: &mut Game, projectile: Projectile, place: Transform) -> Entity {
    game.spawn((projectile, Collider::circle(2.0), place))
}

#[test]
fn a_fast_bullet_leaves_its_shooter_and_stops_at_a_thin_wall() {
    let mut game = game();
    let shooter = game.spawn(Collider::circle(10.0));
    game.spawn((Collider::circle(3.0), at(15.0, 0.0), ChildOf(shooter)));
    let wall = game.spawn(Collider::from(Segment2d::new(vec2(300.0, -9.0), vec2(300.0, 9.0))));
    let bullet =
        spawn_ball(&mut game, Projectile::new(vec2(1e5, 0.0)).ignoring(shooter), at(0.0, 0.0));
    game.run(10);
    let [impact] = game.take::<Impact>()[..] else { panic!("there should be one impact") };
    assert_eq!((impact.entity, impact.hit.entity, impact.velocity), (bullet, wall, vec2(1e5, 0.0)));
    assert_near(game.position(bullet), vec2(298.0, 0.0));
}

#[test]
fn a_ball_stays_in_a_ring_and_keeps_its_speed() {
    let mut game = game();
    game.spawn(Collider::from(Annulus::new(100.0, 101.0)));
    let projectile = Projectile::new(vec2(3000.0, 4000.0)).response(Response::Bounce(1.0));
    let ball = spawn_ball(&mut game, projectile, at(30.0, 0.0));
    for _ in 0..500 {
        game.run(1);
        assert!(game.position(ball).length() < 98.01);
    }
    assert_close(game.get::<Projectile>(ball).velocity.length() / 5000.0, 1.0);
    // No chord is longer than the ring is wide.
    assert!(game.take::<Impact>().len() as f32 > 5000.0 * 500.0 * STEP / 196.0);
}

#[test]
fn a_grenade_comes_to_rest_and_then_sends_no_impacts() {
    let mut game = game();
    game.spawn_floor();
    let thud = Response::bounce(0.5).friction(0.4).rest_below(30.0);
    let projectile = Projectile::new(vec2(80.0, 0.0)).gravity(GRAVITY).response(thud);
    let grenade = spawn_ball(&mut game, projectile, at(0.0, 100.0));
    game.run(200);
    assert!(game.take::<Impact>().len() > 2);
    let rest = game.position(grenade);
    assert_close(rest.y, 2.0);
    game.run(50);
    assert_eq!((game.position(grenade), game.take::<Impact>().len()), (rest, 0));
}

#[test]
fn a_paddle_that_the_game_moves_bats_a_ball() {
    let mut game = game();
    let paddle = game.spawn((Collider::rectangle(2.0, 40.0), at(-50.0, 0.0)));
    let ball = spawn_ball(
        &mut game,
        Projectile::new(Vec2::ZERO).response(Response::Bounce(1.0)),
        at(0.0, 0.0),
    );
    game.animate(paddle, |paddle| paddle.translation.x += 15.0);
    game.run(10);
    assert_near(game.get::<Projectile>(ball).velocity, vec2(30.0 / STEP, 0.0));
    assert_eq!(game.entities_at(vec2(100.0, 0.0)), [paddle]);
}

#[test]
fn a_ball_rises_through_a_one_way_platform_and_lands_on_it() {
    let mut game = game();
    game.spawn((Collider::rectangle(100.0, 20.0), at(0.0, 30.0), OneWay));
    let ball =
        spawn_ball(&mut game, Projectile::new(vec2(0.0, 400.0)).gravity(GRAVITY), at(0.0, 0.0));
    game.run(100);
    assert_near(game.position(ball), vec2(0.0, 42.0));
    assert_eq!(game.take::<Impact>().len(), 1);
}

#[test]
fn a_piercing_shot_strikes_each_target_once() {
    let mut game = game();
    let targets = [50.0, 100.0, 150.0].map(|x| game.spawn((Collider::circle(15.0), at(x, 1.0))));
    spawn_ball(&mut game, Projectile::new(vec2(200.0, 0.0)).response(Response::Pass), at(0.0, 0.0));
    game.run(100);
    assert!(game.take::<Impact>().iter().map(|impact| impact.hit.entity).eq(targets));
}

#[test]
fn an_observer_of_an_impact_can_respawn_a_running_character() {
    let mut game = game();
    game.0.add_observer(|impact: On<Impact>, mut commands: Commands| {
        commands.entity(impact.hit.entity).insert(at(0.0, 300.0));
        commands.entity(impact.entity).despawn();
    });
    let hero = game.spawn((Character::default(), Collider::circle(8.0), at(50.0, 0.0)));
    game.character(hero).velocity.x = 10.0;
    spawn_ball(&mut game, Projectile::new(vec2(400.0, 0.0)), at(0.0, 0.0));
    game.run(20);
    assert_close(game.position(hero).y, 300.0);
}

#[test]
fn an_arrow_stays_in_a_wall_that_moves_until_that_is_dug_away() {
    let mut game = game();
    let wall = game.spawn((slab(), at(300.0, 50.0)));
    let arrow =
        spawn_ball(&mut game, Projectile::new(vec2(640.0, 0.0)).gravity(GRAVITY), at(0.0, 0.0));
    game.run(20);
    let stuck = game.true_position(arrow);
    assert_close(stuck.x, 98.0);
    game.animate(wall, |wall| wall.translation += vec3(1.0, 0.5, 0.0));
    game.run(64);
    let carried = stuck + vec2(64.0, 32.0);
    assert_near(game.true_position(arrow), carried);
    assert_eq!(game.take::<Impact>().len(), 1);
    game.command(wall, |it| _ = it.carve(Circle::new(200.0), carried));
    game.run(20);
    assert!(game.true_position(arrow).y < carried.y - 40.0);
}

#[test]
fn a_hero_collects_a_dropped_coin_without_kicking_it() {
    let mut game = game();
    game.spawn_floor();
    let dropped = Projectile::new(Vec2::ZERO).gravity(GRAVITY).response(Response::Slide);
    let coin = game.spawn((dropped, Sensor, Collider::circle(1.0), at(30.0, 1.0)));
    let hero = game.spawn_hero(0.0, 8.0);
    game.character(hero).velocity.x = 100.0;
    game.run(64);
    assert_near(game.position(coin), vec2(30.0, 1.0));
    assert!(game.seen().began.contains(&(coin, hero)));
}

#[test]
fn a_ball_that_has_settled_on_a_lift_or_in_a_v_sends_no_more_impacts() {
    for is_lift in [true, false] {
        let mut game = game();
        let plank = Collider::rectangle(400.0, 20.0);
        if is_lift {
            game.spawn((plank, bevy_carve2d::Velocity(vec2(0.0, -100.0)), at(0.0, -10.0)));
        } else {
            for angle in [-0.6, 0.6] {
                game.spawn((
                    plank.clone(),
                    at(0.0, -20.0).with_rotation(Quat::from_rotation_z(angle)),
                ));
            }
        }
        spawn_ball(
            &mut game,
            Projectile::new(Vec2::ZERO).gravity(GRAVITY).response(Response::Bounce(0.5)),
            at(3.0, 12.0),
        );
        game.run(192);
        assert!(!game.take::<Impact>().is_empty());
        game.run(64);
        assert_eq!(game.take::<Impact>().len(), 0);
    }
}

#[test]
fn an_arrow_is_left_behind_by_a_target_that_is_teleported() {
    let mut game = game();
    let target = game.spawn((Collider::rectangle(10.0, 40.0), at(30.0, 0.0)));
    let arrow = spawn_ball(&mut game, Projectile::new(vec2(600.0, 0.0)), at(0.0, 0.0));
    game.run(10);
    game.insert(target, (at(1000.0, 0.0), Teleport));
    game.run(3);
    assert_near(game.position(arrow), vec2(23.0, 0.0));
}
