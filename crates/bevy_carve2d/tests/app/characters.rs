//! Characters walk, ride and crouch.

use crate::harness::*;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;

/// A hero 10 wide and 20 tall.
fn spawn_hero(game: &mut Game, place: Transform) -> Entity {
    let character = Character::default().gravity(GRAVITY).step(4.0).snap(4.0);
    game.spawn((character, Collider::rectangle(10.0, 20.0), place))
}

fn walk(game: &mut Game, hero: Entity, speed: f32, frames: usize) {
    for _ in 0..frames {
        game.character(hero).velocity.x = speed;
        game.run(1);
    }
}

fn ground(game: &Game, hero: Entity) -> Option<Entity> {
    game.get::<Character>(hero).ground().map(|hit| hit.entity)
}

#[test]
fn a_hero_climbs_a_slope_and_a_step_and_stops_at_a_wall() {
    let mut game = Game::new();
    game.spawn_floor();
    let hill = [vec2(50.0, 0.0), vec2(300.0, 0.0), vec2(300.0, 50.0), vec2(150.0, 50.0)];
    game.spawn(Collider::from(Polygon::new(hill)));
    let step = game.spawn((Collider::rectangle(100.0, 6.0), at(250.0, 50.0)));
    let wall = game.spawn((Collider::rectangle(20.0, 400.0), at(290.0, 0.0)));
    let hero = spawn_hero(&mut game, at(0.0, 40.0));
    game.run(30);
    for _ in 0..300 {
        walk(&mut game, hero, 100.0, 1);
        assert!(ground(&game, hero).is_some());
    }
    assert_near(game.position(hero), vec2(275.0, 63.0));
    assert_eq!(ground(&game, hero), Some(step));
    assert_eq!(game.get::<Character>(hero).wall().unwrap().entity, wall);
}

#[test]
fn a_hero_at_rest_leaves_its_transform_unchanged() {
    let mut game = Game::new();
    game.spawn_floor();
    let hero = spawn_hero(&mut game, at(0.3, 40.0));
    game.run(60);
    let changed =
        |game: &mut Game| game.world().entity(hero).get_ref::<Transform>().unwrap().last_changed();
    let before = changed(&mut game);
    game.run(60);
    assert_eq!(changed(&mut game), before);
}

#[test]
fn a_hero_rides_a_lift_through_its_parent_at_any_frame_rate() {
    for frame_time in [STEP, STEP / 2.3, STEP * 3.1] {
        let mut game = Game::new();
        let rig = game.spawn((at(0.0, 0.0), Interpolated::default()));
        let lift = game.spawn((Collider::rectangle(60.0, 10.0), at(0.0, -5.0), ChildOf(rig)));
        let hero = spawn_hero(&mut game, at(7.0, 10.0));
        game.run(3);
        game.set_frame_time(frame_time);
        game.animate(rig, |rig| {
            rig.translation.x += 1.0;
            rig.translation.y = 60.0 * (rig.translation.x / 15.0).sin();
        });
        for _ in 0..150 {
            game.run(1);
            assert_near(game.position(hero) - game.position(rig), vec2(7.0, 10.0));
            assert_eq!(ground(&game, hero), Some(lift));
        }
        assert_close(game.get::<Character>(hero).ground_velocity().x, 1.0 / STEP);
    }
}

#[test]
fn a_teleported_platform_leaves_its_rider_behind() {
    let mut game = Game::new();
    let platform = game.spawn_floor();
    let hero = spawn_hero(&mut game, at(0.0, 10.0));
    game.run(3);
    game.insert(platform, (at(300.0, -10.0), Teleport));
    game.run(3);
    assert_near(game.position(hero), vec2(0.0, 10.0));
    game.insert(platform, at(310.0, -10.0));
    game.run(3);
    assert_near(game.position(hero), vec2(10.0, 10.0));
}

#[test]
fn a_conveyor_carries_a_hero() {
    let mut game = Game::new();
    let belt = game.spawn_floor();
    let hero = spawn_hero(&mut game, at(0.0, 10.0));
    game.insert(belt, SurfaceVelocity(vec2(32.0, 0.0)));
    game.run(4);
    let before = game.position(hero);
    game.run(64);
    assert_near(game.position(hero) - before, vec2(32.0, 0.0));
}

#[test]
fn a_hero_jumps_up_through_a_one_way_platform_and_drops_back() {
    let mut game = Game::new();
    let floor = game.spawn_floor();
    let plank = game.spawn((Collider::rectangle(80.0, 4.0), at(0.0, 40.0), OneWay));
    let hero = spawn_hero(&mut game, at(0.0, 10.0));
    game.character(hero).velocity.y = 350.0;
    game.run(64);
    assert_eq!(ground(&game, hero), Some(plank));
    game.character(hero).drop_through();
    game.run(64);
    assert_eq!(ground(&game, hero), Some(floor));
}

#[test]
fn a_hero_crouches_into_a_tunnel_where_it_cannot_stand() {
    let mut game = Game::new();
    game.spawn_floor();
    game.spawn((Collider::rectangle(100.0, 20.0), at(100.0, 22.0)));
    let hero = spawn_hero(&mut game, at(0.0, 10.0));
    let can_stand = |game: &mut Game| {
        let ask = move |query: SpatialQuery, character: Single<&Character>| {
            query.fits(hero, &character, &Collider::rectangle(10.0, 20.0))
        };
        game.world().run_system_once(ask).unwrap()
    };
    game.run(3);
    game.insert(hero, Collider::rectangle(10.0, 10.0));
    game.run(2);
    assert_near(game.position(hero), vec2(0.0, 5.0));
    assert!(can_stand(&mut game));
    walk(&mut game, hero, 100.0, 64);
    assert!(game.position(hero).x > 90.0 && !can_stand(&mut game));
}

#[test]
fn a_hero_passes_sensors_other_layers_and_its_own_children() {
    let mut game = Game::new();
    game.spawn_floor();
    let block = Collider::rectangle(10.0, 100.0);
    game.spawn((block.clone(), at(40.0, 0.0), Sensor));
    game.spawn((block.clone(), at(80.0, 0.0), CollisionLayers::new(1, 2)));
    game.spawn((block, at(120.0, 0.0)));
    let hero = spawn_hero(&mut game, at(0.0, 10.0));
    let shield = game.spawn((Collider::circle(4.0), at(-6.0, 0.0), ChildOf(hero)));
    walk(&mut game, hero, 64.0, 10);
    // The child is where its parent has just gone, and not a step behind.
    assert_eq!(game.entities_at(vec2(0.5, 10.0)), [shield]);
    assert_eq!(game.entities_at(vec2(-0.5, 10.0)), []);
    walk(&mut game, hero, 64.0, 200);
    assert_near(game.position(hero), vec2(110.0, 10.0));
}

#[test]
fn a_hero_under_a_turned_and_stretched_parent_moves_in_the_world() {
    let mut game = Game::new();
    game.spawn_floor();
    let quarter = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let parent = game.spawn(at(5.0, 50.0).with_rotation(quarter).with_scale(vec3(3.0, 2.0, 1.0)));
    let hero = spawn_hero(&mut game, at(0.0, 0.0));
    game.insert(hero, ChildOf(parent));
    game.run(64);
    walk(&mut game, hero, 64.0, 64);
    walk(&mut game, hero, 0.0, 2);
    assert_near(game.position(hero), vec2(69.0, 15.0));
}

#[test]
fn a_press_crushes_a_hero_but_never_puts_it_through_the_floor() {
    let mut game = Game::new();
    game.spawn_floor();
    let press = game.spawn((Collider::rectangle(200.0, 20.0), at(0.0, 60.0)));
    let hero = spawn_hero(&mut game, at(0.0, 10.0));
    game.animate(press, |press| press.translation.y = (press.translation.y - 1.0).max(24.0));
    game.run(25);
    assert!(!game.get::<Character>(hero).is_crushed());
    game.run(40);
    assert!(game.get::<Character>(hero).is_crushed() && game.position(hero).y > 0.0);
}

#[test]
fn a_top_down_character_slides_along_a_wall_into_a_corner() {
    let mut game = Game::new();
    game.spawn_floor();
    game.spawn((Collider::rectangle(20.0, 400.0), at(110.0, 0.0)));
    let hero = game.spawn((Character::top_down(), Collider::circle(5.0), at(0.0, 30.0)));
    for _ in 0..100 {
        game.character(hero).velocity = vec2(100.0, -100.0);
        game.run(1);
    }
    assert_near(game.position(hero), vec2(95.0, 5.0));
    assert_eq!(game.get::<Character>(hero).contacts().len(), 2);
}

#[test]
fn a_thin_fast_wall_sweeps_either_kind_of_character_along() {
    for character in [Character::top_down(), Character::default()] {
        let mut game = Game::new();
        let wall = game.spawn((Collider::rectangle(2.0, 100.0), at(-45.0, 0.0)));
        let hero = game.spawn((character, Collider::circle(5.0)));
        game.run(2);
        game.animate(wall, |wall| wall.translation.x = (wall.translation.x + 30.0).min(105.0));
        for _ in 0..10 {
            game.character(hero).velocity = Vec2::ZERO;
            game.run(1);
        }
        assert_near(game.position(hero), vec2(111.0, 0.0));
    }
}

#[test]
fn a_rider_stays_put_when_its_mount_turns_round_by_its_scale() {
    let mut game = Game::new();
    let turtle = game.spawn((Collider::rectangle(120.0, 20.0), at(0.0, -10.0)));
    let hero = game.spawn_hero(45.0, 8.0);
    game.run(5);
    game.get_mut::<Transform>(turtle).scale.x = -1.0;
    game.run(2);
    assert_eq!(game.true_position(hero), vec2(45.0, 8.0));
}

#[test]
fn a_character_in_a_knockback_has_no_ground() {
    let mut game = Game::new();
    game.spawn_floor();
    let hero = game.spawn_hero(0.0, 8.0);
    game.run(5);
    game.entity(hero).insert(Projectile::new(vec2(0.0, 300.0)));
    game.run(20);
    let height = game.true_position(hero).y;
    assert!(game.get::<Character>(hero).ground().is_none(), "it is grounded at y = {height}");
}

#[test]
fn a_hero_keeps_to_the_ground_over_a_crest_by_default() {
    let mut game = Game::new();
    game.spawn(Collider::triangle(vec2(-300.0, -97.0), vec2(300.0, -97.0), Vec2::ZERO));
    let hero = game.spawn_hero(-100.0, 0.0);
    game.run(30);
    for _ in 0..60 {
        walk(&mut game, hero, 250.0, 1);
        assert!(ground(&game, hero).is_some());
    }
    assert!(game.position(hero).x > 100.0);
}

#[test]
fn up_is_against_gravity() {
    let mut game = Game::new();
    let ceiling = game.spawn_floor();
    let hero = game.spawn_hero(0.0, -60.0);
    game.character(hero).set_gravity(-GRAVITY);
    game.run(64);
    assert_eq!(ground(&game, hero), Some(ceiling));
}

#[test]
fn a_one_way_collider_that_is_turned_is_a_door_for_characters_and_rays() {
    for character in [Character::top_down(), Character::default().gravity(GRAVITY)] {
        let mut game = Game::new();
        game.spawn_floor();
        let facing_right =
            at(50.0, 0.0).with_rotation(Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2));
        let door = game.spawn((Collider::rectangle(200.0, 4.0), OneWay, facing_right));
        let hero = game.spawn((character, Collider::rectangle(10.0, 20.0), at(0.0, 10.0)));
        walk(&mut game, hero, 100.0, 64);
        walk(&mut game, hero, -100.0, 64);
        assert_near(game.position(hero), vec2(57.0, 10.0));
        assert_eq!(game.cast(vec2(0.0, 50.0), Vec2::X), None);
        assert_eq!(game.cast(vec2(90.0, 50.0), Vec2::NEG_X).unwrap().entity, door);
        let is_clear = |from, to| {
            move |query: &SpatialQuery| query.is_clear(vec2(from, 50.0), vec2(to, 50.0), &default())
        };
        assert_eq!([game.ask(is_clear(0.0, 90.0)), game.ask(is_clear(90.0, 0.0))], [true, false]);
    }
}
