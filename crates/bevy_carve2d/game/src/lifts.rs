//! Platforms that go to and fro along a line of the level.

use crate::paint::{CREAM, GOLD, INK, Paint, rgb};
use bevy::prelude::*;
use bevy_carve2d::{carve2d::To, prelude::*};

const SIZE: Vec2 = vec2(76.0, 14.0);
const SECONDS_EACH_WAY: f32 = 3.0;

#[derive(Component)]
struct Lift {
    end: Vec2,
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, travel);
}

/// A track from an object's origin to its last point, and a lift on it.
pub fn track(route: &LevelObject, paint: &mut Paint) -> impl Bundle + use<> {
    let end: Vec2 = route.points().last().map_or(Vec2::ZERO, |point| point.to());
    let lamp = paint.shape(Circle::new(2.5), GOLD, Vec3::ZERO);
    let lamp_at = |x| (lamp.0.clone(), lamp.1.clone(), Transform::from_xyz(x, -1.0, 0.3));
    let lift = (
        Lift { end },
        Collider::rectangle(SIZE.x, SIZE.y),
        Interpolated::default(),
        paint.collider(INK),
        children![
            paint.shape(Rectangle::from_size(SIZE - 4.0), rgb(0x3fa9b8), vec3(0.0, 0.0, 0.1)),
            paint.shape(Rectangle::new(SIZE.x - 4.0, 2.0), rgb(0xa6f0e6), vec3(0.0, 4.0, 0.2)),
            lamp_at(-26.0),
            lamp_at(0.0),
            lamp_at(26.0),
        ],
    );
    let dots = (end.length() / 16.0).ceil();
    let (mesh, material, _) = paint.shape(Circle::new(2.0), CREAM.with_alpha(0.5), Vec3::ZERO);
    let dot = move |index| {
        let at = Transform::from_translation((end * index as f32 / dots).extend(-1.0));
        (mesh.clone(), material.clone(), at)
    };
    Children::spawn((Spawn(lift), SpawnIter((0..dots as u32).map(dot))))
}

fn travel(mut lifts: Query<(&Lift, &mut Transform)>, time: Res<Time>) {
    // The clamp makes it wait at each end.
    let phase = std::f32::consts::PI * time.elapsed_secs() / SECONDS_EACH_WAY;
    let share = (0.5 - 0.6 * phase.cos()).clamp(0.0, 1.0);
    for (lift, mut transform) in &mut lifts {
        transform.translation = (lift.end * share).extend(0.0);
    }
}
