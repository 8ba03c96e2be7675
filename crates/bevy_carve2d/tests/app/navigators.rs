//! Navigators find their way as the ground changes.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;

#[test]
fn a_navigator_waits_at_the_nearest_place_until_a_tunnel_is_dug() {
    for collider in [Collider::circle(5.0), Collider::rectangle(6.0, 8.0)] {
        let mut game = Game::new();
        let ground = game.spawn(slab());
        for x in [-100.0, 100.0] {
            game.command(ground, |it| _ = it.carve(Circle::new(30.0), vec2(x, -50.0)));
        }
        let goal = vec2(100.0, -50.0);
        let miner = game.spawn((collider, Navigator::new(128.0).to(goal), at(-100.0, -50.0)));
        game.run(40);
        assert!(game.get::<Navigator>(miner).is_cut_off());
        assert_near(game.true_position(miner), vec2(-75.0, -50.0));
        game.command(ground, |it| _ = it.carve(Rectangle::new(200.0, 10.0), vec2(0.0, -70.0)));
        game.run(1);
        let length = game.get::<Navigator>(miner).route().unwrap().length();
        game.run((length / 2.0) as usize + 2);
        assert!(!game.get::<Navigator>(miner).is_cut_off());
        assert_near(game.true_position(miner), goal);
    }
}

#[test]
fn navigators_go_round_a_door_that_shuts_and_not_round_each_other() {
    let mut game = Game::new();
    let door = game.spawn((Collider::rectangle(4.0, 100.0), at(0.0, 300.0)));
    let guards = [-100.0, -130.0].map(|x| {
        game.spawn((
            Collider::circle(5.0),
            Navigator::new(64.0).to(vec2(x + 230.0, 0.0)),
            at(x, 0.0),
        ))
    });
    game.run(1);
    assert_eq!(
        guards.map(|guard| game.get::<Navigator>(guard).route().unwrap().length()),
        [230.0; 2]
    );
    game.insert(door, (at(0.0, 10.0), Teleport));
    game.run(1);
    assert!(game.get::<Navigator>(guards[0]).route().unwrap().length() > 245.0);
    game.run(300);
    assert_near(game.true_position(guards[0]), vec2(130.0, 0.0));
    assert_near(game.true_position(guards[1]), vec2(100.0, 0.0));
}
