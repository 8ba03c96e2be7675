//! Bursts of specks that fly out and shrink away.

use crate::paint::{Paint, noise};
use bevy::prelude::*;
use bevy_carve2d::Velocity;
use std::f32::consts::TAU;

const LIFETIME: f32 = 0.7;
const SPARKS_IN_A_BURST: u8 = 14;

#[derive(Event)]
pub struct Burst {
    pub at: Vec2,
    pub color: Color,
    pub radius: f32,
    pub speed: f32,
}

#[derive(Component)]
struct Spark;

pub fn plugin(app: &mut App) {
    app.add_observer(burst).add_systems(FixedUpdate, fade);
}

fn burst(burst: On<Burst>, mut paint: Paint, mut commands: Commands) {
    // The smaller, the further in front.
    let at = burst.at.extend(50.0 - burst.radius);
    let speck = paint.shape(Circle::new(burst.radius), burst.color, at);
    for index in 0..SPARKS_IN_A_BURST {
        let direction = Vec2::from_angle(TAU * noise(at.x + at.z, index));
        let velocity = direction * burst.speed * (0.3 + 0.7 * noise(at.y + at.z, index));
        commands.spawn((speck.clone(), Spark, Velocity(velocity)));
    }
}

fn fade(
    mut sparks: Query<(Entity, &mut Velocity, &mut Transform), With<Spark>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut velocity, mut transform) in &mut sparks {
        let size = transform.scale.x - time.delta_secs() / LIFETIME;
        // It slows as it shrinks.
        velocity.0 *= size / transform.scale.x;
        transform.scale = vec3(size, size, 1.0);
        if size <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
