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

mod hit;

mod components;

mod state;

mod events;
mod terrain;

mod motion;

mod query;

mod casters;
#[cfg(feature = "gizmos")]
mod gizmos;
#[cfg(feature = "levels")]
mod level;
#[cfg(feature = "routes")]
mod navigator;

mod plugin;

pub use carve2d;
#[cfg(feature = "levels")]
pub use carve2d_levels;
#[cfg(feature = "routes")]
pub use carve2d_routes;
pub use casters::{RayCaster, ShapeCaster};
pub use collider::{
    Collider, ColliderDisabled, CollisionLayers, ContinuousTouches, LayerMask, OneWay, Sensor,
    SurfaceVelocity, Teleport, TouchEvents,
};
pub use components::{
    AngularVelocity, Character, CharacterSettings, CrowdMember, Impact, Projectile, Pushable,
    Struck, TouchBegan, TouchEnded, Touching, Velocity,
};
#[cfg(feature = "gizmos")]
pub use gizmos::{ColliderGizmos, ColliderGizmosPlugin};
pub use hit::ColliderHit;
pub use interpolation::Interpolated;
#[cfg(feature = "levels")]
pub use level::{
    Carve2dLevelPlugin, LevelAsset, LevelObject, LevelRoot, LevelSpawned, LevelTerrain, LevelWalls,
    LoadLevel,
};
#[cfg(feature = "mesh")]
pub use mesh::ColliderMesh;
#[cfg(feature = "routes")]
pub use navigator::Navigator;
pub use plugin::{Carve2dPlugin, Carve2dSystems};
pub use query::{ColliderContact, ColliderMove, ColliderSpan, SpatialFilter, SpatialQuery};
pub use state::{Carve2dState, SyncColliders};
pub use terrain::{TerrainChanged, TerrainCommands, TerrainDug};

/// What most games name. None of it clashes with `bevy::prelude::*`. [`Velocity`] is left out, since many
/// games have their own.
pub mod prelude {
    #[cfg(feature = "mesh")]
    pub use crate::ColliderMesh;
    #[cfg(feature = "routes")]
    pub use crate::Navigator;
    #[cfg(feature = "levels")]
    pub use crate::{
        Carve2dLevelPlugin, LevelAsset, LevelObject, LevelRoot, LevelSpawned, LevelTerrain,
        LevelWalls, LoadLevel,
    };
    pub use crate::{
        Carve2dPlugin, Carve2dState, Carve2dSystems, Character, Collider, ColliderDisabled,
        ColliderHit, CollisionLayers, ContinuousTouches, CrowdMember, Impact, Interpolated, OneWay,
        Projectile, Pushable, RayCaster, Sensor, ShapeCaster, SpatialFilter, SpatialQuery, Struck,
        SurfaceVelocity, SyncColliders, Teleport, TerrainChanged, TerrainCommands, TerrainDug,
        TouchBegan, TouchEnded, TouchEvents, Touching, collision_layers,
    };
    #[cfg(feature = "gizmos")]
    pub use crate::{ColliderGizmos, ColliderGizmosPlugin};
    pub use carve2d::{Billiards as _, FindBodies as _, Geometry as _, Ray, To as _};
}
