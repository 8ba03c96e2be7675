//! Bad input logs one warning that names the entity, and the game goes on.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;
use std::sync::{Mutex, Once};

/// What all the tests have logged. Each finds its own by the names of its entities.
static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Recorder;

impl log::Log for Recorder {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        if record.target().starts_with("bevy_carve2d") {
            WARNINGS.lock().unwrap().push(record.args().to_string());
        }
    }

    fn flush(&self) {}
}

fn game() -> Game {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        log::set_logger(&Recorder).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
    });
    Game::new()
}

#[track_caller]
fn assert_warned_once(game: &Game, entity: Entity, words: &str) {
    let subject = format!("entity {entity} ({})", game.get::<Name>(entity));
    let all = WARNINGS.lock().unwrap().clone();
    let own: Vec<_> = all.iter().filter(|it| it.starts_with(&subject)).collect();
    assert!(matches!(own[..], [only] if only.contains(words)), "{subject} has {own:?}");
}

#[test]
fn a_bad_transform_collides_with_nothing_until_it_is_mended() {
    let bad = [
        at(f32::NAN, 0.0),
        at(0.0, f32::INFINITY),
        at(1e30, 0.0),
        Transform::from_scale(Vec3::ZERO),
        Transform::from_scale(vec3(1.0, 0.0, 1.0)),
        Transform::from_scale(Vec3::splat(1e30)),
        Transform::from_rotation(Quat::NAN),
    ];
    for (index, transform) in bad.into_iter().enumerate() {
        let mut game = game();
        let name = Name::new(format!("misplaced {index}"));
        let hero = game.spawn((Character::default(), Collider::circle(5.0), name));
        game.run(1);
        for _ in 0..5 {
            game.insert(hero, transform);
            game.run(1);
        }
        assert_eq!(game.height_at(0.0), None);
        assert_warned_once(&game, hero, "collides with nothing");
        game.insert(hero, at(0.0, 0.0));
        game.run(1);
        assert_eq!(game.height_at(0.0), Some(5.0));
    }
}

#[test]
fn a_bad_shape_is_named_with_its_cause() {
    let mut game = game();
    let ball = game.spawn((Collider::circle(-2.0), Name::new("inside out")));
    game.animate(ball, |ball| ball.translation.x += 1.0);
    game.run(10);
    assert_warned_once(&game, ball, "radius is negative: -2");
}

#[test]
fn a_mover_that_cannot_move_stays_where_it_is() {
    let mut game = game();
    let falling = || Character::default().gravity(GRAVITY);
    let bare = game.spawn((falling(), Name::new("bare")));
    let endless = game.spawn((falling(), Collider::from(Plane2d::default()), Name::new("endless")));
    let wild = game.spawn((Projectile::new(Vec2::NAN), Collider::circle(1.0), Name::new("wild")));
    game.run(10);
    for (entity, cause) in [(bare, "no `Collider`"), (endless, "is endless"), (wild, "velocity")] {
        assert_warned_once(&game, entity, cause);
        assert_eq!(game.position(entity), Vec2::ZERO);
    }
}

#[test]
fn a_bad_edit_changes_nothing() {
    let mut game = game();
    let ground = game.spawn((slab(), Name::new("badly dug")));
    let rock = game.spawn((Collider::circle(5.0), at(300.0, 0.0), Name::new("rock")));
    for _ in 0..3 {
        game.command(ground, |it| _ = it.carve(Circle::new(9.0), Vec2::NAN));
        game.command(rock, |it| _ = it.carve(Circle::new(9.0), vec2(300.0, 0.0)));
        game.run(1);
    }
    assert_warned_once(&game, ground, "not finite");
    assert_warned_once(&game, rock, "not a terrain");
    assert_eq!([game.height_at(0.0), game.height_at(300.0)], [Some(0.0), Some(5.0)]);
}

#[test]
fn a_query_with_a_bad_shape_or_place_meets_nothing() {
    let mut game = game();
    game.spawn_floor();
    game.run(1);
    game.ask(|query| {
        for (shape, at) in
            [(Collider::circle(-1.0), Vec2::ZERO), (Collider::circle(1.0), Vec2::NAN)]
        {
            assert!(!query.overlaps(&shape, at, &default()));
            assert_eq!(query.sweep(&shape, at, Vec2::NEG_Y, &default()), None);
        }
    });
}

#[test]
fn a_cycle_of_parents_does_not_hang() {
    let mut game = game();
    let first = game.spawn(at(0.0, 0.0));
    let second = game.spawn((Collider::circle(5.0), ChildOf(first), Name::new("own ancestor")));
    game.insert(first, ChildOf(second));
    game.run(3);
    assert_warned_once(&game, second, "cycle");
}

#[test]
#[should_panic = "step is negative: -4"]
fn a_bad_setting_is_named_where_it_is_set() {
    let _ = Character::default().step(-4.0);
}

#[test]
fn a_fault_that_comes_back_is_warned_of_again() {
    let mut game = game();
    let ball = game.spawn((Collider::circle(1.0), Name::new("relapsing")));
    for radius in [-1.0, -2.0, 1.0, -3.0] {
        game.insert(ball, Collider::circle(radius));
        game.run(2);
    }
    assert_eq!(WARNINGS.lock().unwrap().iter().filter(|it| it.contains("relapsing")).count(), 2);
}
