//! A camera that follows the hero, and keeps within the level.

use crate::hero::Hero;
use bevy::{camera::ScalingMode, prelude::*};
use bevy_carve2d::{carve2d::To, prelude::*};

const VIEW_HEIGHT: f32 = 630.0;

pub fn plugin(app: &mut App) {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: VIEW_HEIGHT };
    let projection =
        OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    app.world_mut().spawn((Camera2d, Projection::from(projection)));
    app.add_systems(Update, follow);
}

pub fn follow(
    mut camera: Single<&mut Transform, (With<Camera>, Without<Hero>)>,
    hero: Single<&Transform, With<Hero>>,
    window: Single<&Window>,
    root: Single<&LevelRoot>,
    levels: Res<Assets<LevelAsset>>,
    time: Res<Time>,
) {
    let mut center = camera.translation.xy();
    center.smooth_nudge(&(hero.translation.xy() + vec2(0.0, 50.0)), 5.0, time.delta_secs());
    if let Some(bounds) = levels.get(&root.0).and_then(|level| level.bounds()) {
        let half = vec2(window.width() / window.height().max(1.0), 1.0) * VIEW_HEIGHT / 2.0;
        center = center.min(bounds.max().to::<Vec2>() - half).max(bounds.min().to::<Vec2>() + half);
    }
    camera.translation = center.extend(0.0);
}
