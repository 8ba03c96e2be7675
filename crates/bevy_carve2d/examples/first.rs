//! A hero walks over a coin and into a pit that has been dug, with no window.

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_carve2d::{carve2d, prelude::*};

fn main() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, Carve2dPlugin::default()))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .add_systems(Startup, spawn)
        .add_systems(FixedUpdate, walk_right);
    for _ in 0..256 {
        app.update();
    }
    let world = app.world_mut();
    for hero in world.query_filtered::<&Transform, With<Character>>().iter(world) {
        println!("the hero is at {:.0}", hero.translation.xy());
    }
}

fn spawn(mut commands: Commands) -> Result {
    let ground =
        carve2d::Terrain::new(carve2d::Rect::from_corners([-50.0, -100.0], [400.0, 0.0])?)?;
    commands.spawn(Collider::from(ground)).carve(Rectangle::new(100.0, 80.0), vec2(200.0, 0.0));

    let hero = Character::default().gravity(vec2(0.0, -900.0));
    commands.spawn((hero, Collider::capsule(8.0, 16.0), Transform::from_xyz(0.0, 30.0, 0.0)));

    let coin = (Collider::circle(6.0), Sensor, Transform::from_xyz(80.0, 16.0, 0.0));
    commands.spawn(coin).observe(|touch: On<TouchBegan>, mut commands: Commands| {
        println!("the hero takes the coin");
        commands.entity(touch.entity).despawn();
    });
    Ok(())
}

fn walk_right(mut hero: Single<&mut Character>) {
    hero.velocity.x = 120.0;
}
