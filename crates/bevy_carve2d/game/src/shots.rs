//! Carrots, which fly straight and are spent on the first thing that they touch.

use crate::enemies::Defeat;
use crate::layers::Layer;
use crate::paint::{CREAM, FLAME, INK, Paint, rgb};
use crate::sparks::Burst;
use bevy::prelude::*;
use bevy_carve2d::{Velocity, prelude::*};

const RADIUS: f32 = 7.0;
const SPEED: f32 = 620.0;
/// A shot that hits nothing goes about as far as the player can see.
const FLIGHT_SECONDS: f32 = 0.8;

#[derive(Component)]
struct Shot(Timer);

pub fn plugin(app: &mut App) {
    app.add_observer(strike).add_systems(FixedUpdate, expire);
}

pub fn shot(from: Vec2, facing: f32, paint: &mut Paint) -> impl Bundle + use<> {
    let cone = |length: f32, radius: f32| {
        Triangle2d::new(Vec2::X * length, Vec2::Y * radius, Vec2::NEG_Y * radius)
    };
    let leaf = |y: f32| Triangle2d::new(Vec2::ZERO, vec2(-12.0, y + 2.5), vec2(-12.0, y - 2.5));
    (
        Shot(Timer::from_seconds(FLIGHT_SECONDS, TimerMode::Once)),
        Velocity(Vec2::X * facing * SPEED),
        Collider::circle(RADIUS),
        Sensor,
        Layer::Shot.rules(),
        Transform::from_translation(from.extend(1.5)).with_scale(vec3(facing, 1.0, 1.0)),
        Visibility::default(),
        children![
            paint.shape(leaf(4.0), rgb(0x55b863), vec3(-13.0, 0.0, 0.0)),
            paint.shape(leaf(-4.0), rgb(0xb4e36e), vec3(-13.0, 0.0, 0.0)),
            paint.shape(Circle::new(5.8), INK, vec3(-10.0, 0.0, 0.1)),
            paint.shape(cone(23.0, 5.8), INK, vec3(-10.0, 0.0, 0.1)),
            paint.shape(Circle::new(4.0), FLAME, vec3(-10.0, 0.0, 0.2)),
            paint.shape(cone(16.0, 4.0), FLAME, vec3(-10.0, 0.0, 0.2)),
        ],
    )
}

/// Touches come in the order of their times, so a shot that is despawned at its first has no second.
fn strike(touch: On<TouchBegan>, shots: Query<(), With<Shot>>, mut commands: Commands) {
    if shots.contains(touch.entity) {
        commands.entity(touch.entity).despawn();
        commands.trigger(Burst { at: touch.position, color: FLAME, radius: 3.5, speed: 130.0 });
        commands.trigger(Burst { at: touch.position, color: CREAM, radius: 2.0, speed: 200.0 });
        // The shot touches a hurt box, whose owner is the enemy.
        commands.trigger(Defeat(touch.other_owner));
    }
}

fn expire(mut shots: Query<(Entity, &mut Shot)>, time: Res<Time>, mut commands: Commands) {
    for (entity, mut shot) in &mut shots {
        if shot.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}
