#![doc = include_str!("../README.md")]
// A query names its components in its type.
#![allow(clippy::type_complexity)]

// Each module uses only those before it.
mod placement;
mod warning;

mod collider;
mod interpolation;

#[cfg(feature = "mesh")]
mod mesh;
mod space;

mod hit;
mod terrain;
mod touch;

mod motion;

mod query;

#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "levels")]
mod level;

mod plugin;

pub use carve2d;
#[cfg(feature = "levels")]
pub use carve2d_levels;
pub use collider::{
    Collider, CollisionLayers, ContinuousTouches, OneWay, Sensor, SurfaceVelocity, Teleport,
    TouchEvents,
};
#[cfg(feature = "gizmos")]
pub use gizmos::{ColliderGizmos, ColliderGizmosPlugin};
pub use hit::ColliderHit;
pub use interpolation::Interpolated;
#[cfg(feature = "levels")]
pub use level::{
    Carve2dLevelPlugin, LevelAsset, LevelObject, LevelRoot, LevelSpawned, LevelTerrain, LevelWalls,
};
#[cfg(feature = "mesh")]
pub use mesh::ColliderMesh;
pub use motion::{Character, Impact, Projectile};
pub use plugin::{Carve2dPlugin, Carve2dSystems};
pub use query::{ColliderContact, ColliderMove, ColliderSpan, SpatialFilter, SpatialQuery};
pub use terrain::{TerrainChanged, TerrainCommands};
pub use touch::{TouchBegan, TouchEnded};

/// What most games name. None of it clashes with `bevy::prelude::*`.
pub mod prelude {
    #[cfg(feature = "mesh")]
    pub use crate::ColliderMesh;
    #[cfg(feature = "levels")]
    pub use crate::{
        Carve2dLevelPlugin, LevelAsset, LevelObject, LevelRoot, LevelSpawned, LevelTerrain,
        LevelWalls,
    };
    pub use crate::{
        Carve2dPlugin, Carve2dSystems, Character, Collider, ColliderHit, CollisionLayers,
        ContinuousTouches, Impact, Interpolated, OneWay, Projectile, Sensor, SpatialFilter,
        SpatialQuery, SurfaceVelocity, Teleport, TerrainChanged, TerrainCommands, TouchBegan,
        TouchEnded, TouchEvents,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::{ColliderGizmos, ColliderGizmosPlugin};
    pub use carve2d::Ray;
}
