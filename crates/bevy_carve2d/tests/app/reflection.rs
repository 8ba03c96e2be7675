//! Components pass through Bevy's reflection, as in an inspector or a saved scene.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;

#[cfg(feature = "serialize")]
#[test]
fn entities_that_are_saved_and_loaded_play_the_same() {
    use bevy::reflect::serde::{ReflectDeserializer, ReflectSerializer};
    use bevy_carve2d::carve2d::Response;
    use serde::de::DeserializeSeed;

    let mut game = Game::new();
    let ball = Projectile::new(vec2(30.0, 0.0))
        .gravity(GRAVITY)
        .response(Response::bounce(0.6).friction(0.2));
    let originals = [
        game.spawn((slab(), CollisionLayers::new(3, 5))),
        game.spawn((ball, Collider::capsule(2.0, 3.0), at(-90.0, 50.0))),
        game.spawn((
            Character::default().gravity(GRAVITY).step(3.0),
            Collider::circle(4.0),
            at(0.0, 30.0),
        )),
    ];
    let registry = game.world().resource::<AppTypeRegistry>().clone();
    registry.write().register::<Transform>();
    let registry = registry.read();
    let mut loaded = Game::new();
    let copies = originals.map(|original| {
        let copy = loaded.spawn(());
        for (_, component) in registry.iter_with_data::<ReflectComponent>() {
            let Some(value) = component.reflect(game.0.world().entity(original)) else { continue };
            let text =
                ron::to_string(&ReflectSerializer::new(value.as_partial_reflect(), &registry))
                    .unwrap();
            let mut reader = ron::Deserializer::from_str(&text).unwrap();
            let value = ReflectDeserializer::new(&registry).deserialize(&mut reader).unwrap();
            component.insert(&mut loaded.entity(copy), &*value, &registry);
        }
        copy
    });
    game.run(100);
    loaded.run(100);
    assert_eq!(
        originals.map(|it| game.true_position(it)),
        copies.map(|it| loaded.true_position(it))
    );
    assert_near(loaded.true_position(copies[2]), vec2(0.0, 4.0));
}

#[test]
fn a_setting_that_an_inspector_changes_takes_effect() {
    let mut game = Game::new();
    game.spawn_floor();
    game.spawn((Collider::rectangle(400.0, 12.0), at(230.0, 0.0)));
    let hero = game.spawn_hero(0.0, 8.0);
    for (step, height) in [(0.0, 8.0), (7.0, 14.0)] {
        *game.character(hero).path_mut::<f32>("settings.step").unwrap() = step;
        for _ in 0..64 {
            game.character(hero).velocity.x = 64.0;
            game.run(1);
        }
        assert_close(game.position(hero).y, height);
    }
}
