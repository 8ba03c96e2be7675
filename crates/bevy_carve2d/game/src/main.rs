//! Collect the coins, and dig for those that are buried. Edit `assets/island.tmx` in Tiled as it runs.

mod paint;
mod sparks;

mod bombs;
mod coins;
mod ground;
mod hero;
mod lifts;
mod plants;

mod camera;
mod level;
mod sky;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_carve2d::prelude::*;

const TITLE: &str = "Arrows: run    Space: jump    X: bomb    R: restart    G: colliders";
const GRAVITY: Vec2 = vec2(0.0, -1400.0);

const HERO_LAYER: u32 = 1 << 1;
const SCENERY_LAYER: u32 = 1 << 2;
/// For sensors that only the hero sets off.
const MEETS_HERO: CollisionLayers = CollisionLayers::new(1, HERO_LAYER);
/// For what is drawn or blown up, but never bumped into.
const SCENERY: CollisionLayers = CollisionLayers::new(SCENERY_LAYER, 0);

fn main() -> AppExit {
    let window = Window { title: TITLE.into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((
            Carve2dPlugin::default(),
            Carve2dLevelPlugin::default(),
            ColliderGizmosPlugin::default(),
        ))
        .add_plugins((sparks::plugin, bombs::plugin, coins::plugin, ground::plugin, hero::plugin))
        .add_plugins((lifts::plugin, camera::plugin, level::plugin, sky::plugin))
        .add_systems(Startup, toggle_outlines)
        .add_systems(Update, toggle_outlines.run_if(input_just_pressed(KeyCode::KeyG)))
        .run()
}

fn toggle_outlines(mut store: ResMut<GizmoConfigStore>) {
    let (config, outlines) = store.config_mut::<ColliderGizmos>();
    (config.enabled, outlines.layers) = (!config.enabled, !SCENERY_LAYER);
}
