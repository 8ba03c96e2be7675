//! Terrain is dug and filled by commands.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::{carve2d, prelude::*};

#[test]
fn edits_are_given_in_the_world_and_seen_at_once() {
    let mut game = Game::new();
    game.record::<TerrainChanged>();
    let parent = game.spawn(at(40.0, 7.0).with_scale(vec3(-2.0, 2.0, 1.0)));
    let ground = game.spawn((slab(), ChildOf(parent)));
    game.run(1);
    game.command(ground, |it| _ = it.carve(Circle::new(20.0), vec2(100.0, 7.0)));
    assert_close(game.height_at(100.0).unwrap(), -13.0);
    game.command(ground, |it| _ = it.fill(Circle::new(5.0), vec2(0.0, 7.0)));
    game.command(ground, |it| _ = it.carve(Circle::new(5.0), vec2(0.0, 300.0)));
    game.run(2);
    assert_close(game.height_at(0.0).unwrap(), 12.0);
    assert_eq!(game.take::<TerrainChanged>().len(), 2, "the last edit changed nothing");
}

#[test]
fn a_hole_in_stretched_ground_is_round() {
    let mut game = Game::new();
    let ground = game.spawn((slab(), Transform::from_scale(vec3(2.0, 0.5, 1.0))));
    game.command(ground, |it| _ = it.carve(Circle::new(10.0), Vec2::ZERO));
    game.run(1);
    assert_close(game.height_at(6.0).unwrap(), -8.0);
}

#[test]
fn digging_one_clone_leaves_the_other_whole() {
    let mut game = Game::new();
    let shared = slab();
    let [dug, _] = [0.0, 500.0].map(|x| game.spawn((shared.clone(), at(x, 0.0))));
    game.run(1);
    game.command(dug, |it| {
        it.edit_terrain(|terrain| terrain.carve(carve2d::Circle::from_radius(9.0)?));
    });
    game.run(1);
    assert_eq!([game.height_at(0.0), game.height_at(500.0)], [Some(-9.0), Some(0.0)]);
}

#[test]
fn shells_dig_a_shaft_that_a_hero_falls_down() {
    let mut game = Game::new();
    game.spawn(slab());
    game.0.add_observer(|impact: On<Impact>, mut commands: Commands| {
        commands.entity(impact.hit.entity).carve(Circle::new(15.0), impact.hit.position);
        commands.entity(impact.entity).despawn();
    });
    let hero =
        game.spawn((Character::default().gravity(GRAVITY), Collider::circle(4.0), at(0.0, 4.0)));
    for _ in 0..4 {
        let shell = Projectile::new(vec2(0.0, -600.0)).ignoring(hero);
        game.spawn((shell, Collider::circle(1.0), at(0.0, 50.0)));
        game.run(40);
    }
    assert_near(game.position(hero), vec2(0.0, -56.0));
}

#[test]
fn materials_are_painted_dug_counted_and_passed_through() {
    const GOLD: u32 = 1;
    const WATER: u32 = 2;
    let mut game = Game::new();
    game.record::<TerrainDug>();
    let ground = game.spawn((slab(), at(1000.0, 0.0)));
    let patch = |tag| Collider::rectangle(20.0, 20.0).tagged(tag);
    game.command(ground, |it| {
        _ = it.paint(patch(GOLD), vec2(1000.0, 0.0)).fill_empty(patch(WATER), vec2(1100.0, 0.0))
    });
    let swimmer = Character::default().gravity(GRAVITY).without_tags([WATER]);
    let swimmer = game.spawn((swimmer, Collider::circle(2.0), at(1100.0, 30.0)));
    game.run(40);
    assert_near(game.position(swimmer), vec2(1100.0, 2.0));
    assert_eq!(game.ask(move |query| query.tag_at(ground, vec2(1100.0, 2.0))), Some(WATER.into()));
    game.command(ground, |it| _ = it.carve_only(Circle::new(50.0), vec2(1000.0, 0.0), [GOLD]));
    game.run(1);
    assert_eq!(game.take::<TerrainDug>()[0].dug.area_of(GOLD), 200.0);
    assert_eq!([game.height_at(1000.0), game.height_at(1020.0)], [Some(-10.0), Some(0.0)]);
}
