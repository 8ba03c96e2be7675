//! The plugin, and the order of its systems.

use crate::space::{Space, sync};
use crate::touch::TouchTracker;
use crate::{Impact, TerrainChanged, TouchBegan, TouchEnded, interpolation, motion, touch};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;

/// Keeps colliders in step with their entities, moves characters and projectiles, and reports touches.
///
/// It needs Bevy's `TimePlugin`, which `MinimalPlugins` and `DefaultPlugins` have.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Carve2dPlugin;

/// The parts of a step. They run in this order in `FixedPostUpdate`, so a game that steers and moves
/// things in `FixedUpdate` needs no ordering.
#[doc(alias = "PhysicsSystems")]
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Carve2dSystems {
    /// Takes in the colliders and transforms that have changed.
    Sync,
    /// Moves projectiles and then characters, and sends [`Impact`].
    Move,
    /// Sends [`TouchBegan`] and [`TouchEnded`].
    Touch,
}

impl Plugin for Carve2dPlugin {
    fn build(&self, app: &mut App) {
        use Carve2dSystems::{Move, Sync, Touch};
        use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};

        let sync = || (sync::find_changes, sync::update_bodies, sync::finish_teleports).chain();
        app.init_resource::<Space>()
            .init_resource::<TouchTracker>()
            .add_message::<Impact>()
            .add_message::<TerrainChanged>()
            .add_message::<TouchBegan>()
            .add_message::<TouchEnded>()
            .add_plugins((sync::observe, motion::observe))
            .configure_sets(FixedPostUpdate, (Sync, Move, Touch).chain())
            .add_systems(PostStartup, (sync(), motion::end_frame).chain().in_set(Sync))
            .add_systems(FixedFirst, interpolation::begin_step)
            .add_systems(
                FixedPostUpdate,
                (sync().in_set(Sync), motion::systems().in_set(Move), touch::report.in_set(Touch)),
            )
            .add_systems(
                RunFixedMainLoop,
                (
                    interpolation::restore.in_set(BeforeFixedMainLoop),
                    interpolation::ease.in_set(AfterFixedMainLoop),
                ),
            );
        #[cfg(feature = "mesh")]
        app.add_plugins(crate::mesh::plugin);
    }
}
