//! Casters follow their entities, and pass their own bodies.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;

#[test]
fn casters_turn_with_their_entity_and_see_the_same_step() {
    let mut game = Game::new();
    let floor = game.spawn_floor();
    let facing_down =
        at(0.0, 100.0).with_rotation(Quat::from_rotation_z(-std::f32::consts::FRAC_PI_2));
    let hero = game.spawn((Character::top_down(), Collider::circle(8.0), facing_down));
    let ray = RayCaster::new(Vec2::ZERO, Vec2::X).within(90.5);
    let shape = ShapeCaster::new(Collider::rectangle(10.0, 2.0), Vec2::ZERO, vec2(200.0, 0.0));
    let eye = game.spawn((ray, shape, ChildOf(hero)));
    game.character(hero).velocity.y = -64.0;
    for step in 1..20 {
        game.run(1);
        let height = 100.0 - step as f32;
        assert_eq!(
            game.get::<RayCaster>(eye).hit().map(|hit| hit.entity),
            (height < 90.5).then_some(floor)
        );
        assert_close(game.get::<ShapeCaster>(eye).hit().unwrap().distance, height - 5.0);
    }
}
