//! Levels as assets, and the entities that are made from them.

mod asset;
mod selection;
mod spawn;

pub use asset::LevelAsset;
pub use selection::LoadLevel;
pub use spawn::{LevelObject, LevelRoot, LevelSpawned, LevelTerrain, LevelWalls};

use bevy_app::prelude::*;
use bevy_asset::{AssetApp, AssetTrackingSystems};
use bevy_ecs::prelude::*;

/// Loads [`LevelAsset`]s, and spawns one under each [`LevelRoot`], in `PreUpdate`.
///
/// Add it after Bevy's `AssetPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Carve2dLevelPlugin;

impl Plugin for Carve2dLevelPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<LevelAsset>()
            .register_asset_loader(asset::LevelLoader)
            .add_plugins(selection::plugin)
            .add_message::<LevelSpawned>()
            .register_type::<LevelRoot>()
            .add_observer(spawn::claim)
            .add_observer(spawn::despawn_level)
            .add_systems(PreUpdate, spawn::spawn_levels.after(AssetTrackingSystems));
    }
}
