//! Collect the coins, shoot the beetles, and dig for the coins that are buried.
//! Edit `assets/island.tmx` in Tiled as it runs.

mod layers;
mod paint;
mod sparks;

mod bombs;
mod coins;
mod enemies;
mod ground;
mod hero;
mod lifts;
mod plants;
mod shots;

mod camera;
mod level;
mod sky;

use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_carve2d::prelude::*;
use layers::Layer;

const TITLE: &str =
    "Arrows: run    Space: jump    Z: shoot    X: bomb    R: restart    G: colliders";
const GRAVITY: Vec2 = vec2(0.0, -1400.0);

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
        .add_plugins((enemies::plugin, shots::plugin, lifts::plugin))
        .add_plugins((camera::plugin, level::plugin, sky::plugin))
        .add_systems(Startup, toggle_outlines)
        .add_systems(Update, toggle_outlines.run_if(input_just_pressed(KeyCode::KeyG)))
        .run()
}

fn toggle_outlines(mut store: ResMut<GizmoConfigStore>) {
    let (config, outlines) = store.config_mut::<ColliderGizmos>();
    config.enabled = !config.enabled;
    outlines.layers = !Layer::Scenery.mask();
}
