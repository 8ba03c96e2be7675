//! The plugin, and the order of its systems.

use crate::state::sync::{self, sync};
use crate::warning::Warnings;
use crate::*;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::{Time, Virtual};

/// Keeps colliders in step with their entities, moves characters and projectiles, and reports touches.
///
/// It needs Bevy's `TimePlugin`, which `MinimalPlugins` and `DefaultPlugins` have.
#[derive(Clone, Debug)]
pub struct Carve2dPlugin {
    schedule: InternedScheduleLabel,
}

impl Carve2dPlugin {
    /// The plugin with its steps in another schedule, such as one for [rollback](crate#rollback). Each lasts
    /// for the delta of `Time`. Transforms are [eased](Interpolated) only if it is one of Bevy's fixed schedules.
    pub fn in_schedule(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }

    fn is_fixed(&self) -> bool {
        let fixed = [
            FixedPreUpdate.intern(),
            FixedUpdate.intern(),
            FixedPostUpdate.intern(),
            FixedLast.intern(),
        ];
        fixed.contains(&self.schedule)
    }
}

/// The plugin with its steps in `FixedPostUpdate`.
impl Default for Carve2dPlugin {
    fn default() -> Self {
        Self::in_schedule(FixedPostUpdate)
    }
}

/// The parts of a step, in their order. By default they run in `FixedPostUpdate`, so a game that steers and
/// moves things in `FixedUpdate` needs no ordering.
#[doc(alias = "PhysicsSystems")]
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Carve2dSystems {
    /// Takes in the colliders and transforms that have changed.
    Sync,
    /// Moves what has a [`Velocity`], then characters and crowds, and then projectiles.
    Move,
    /// Casts the casters, and sends the [events](crate#events).
    Touch,
}

impl Plugin for Carve2dPlugin {
    fn build(&self, app: &mut App) {
        use Carve2dSystems::{Move, Sync, Touch};

        let touch = (casters::cast, events::report).chain();
        app.init_resource::<Carve2dState>()
            .init_resource::<Warnings>()
            .add_message::<Impact>()
            .add_message::<Struck>()
            .add_message::<TerrainChanged>()
            .add_message::<TerrainDug>()
            .add_message::<TouchBegan>()
            .add_message::<TouchEnded>()
            .add_plugins((sync::plugin, register_types))
            .add_systems(PostStartup, (sync, end_startup).chain().in_set(Sync))
            .configure_sets(self.schedule, (Sync, Move, Touch).chain())
            .add_systems(
                self.schedule,
                (sync.in_set(Sync), motion::step.in_set(Move), touch.in_set(Touch)),
            );
        if self.is_fixed() {
            app.add_plugins(between_fixed_steps);
        }
        #[cfg(feature = "mesh")]
        app.add_plugins(mesh::plugin);
        #[cfg(feature = "routes")]
        app.register_type::<Navigator>()
            .add_systems(self.schedule, navigator::steer.in_set(Move).before(motion::step));
    }
}

/// What was spawned at the start pushes and carries from the first step on.
fn end_startup(mut state: ResMut<Carve2dState>) -> Result {
    Ok(state.space.scene.step(0.0)?)
}

fn between_fixed_steps(app: &mut App) {
    use RunFixedMainLoopSystems::{AfterFixedMainLoop, BeforeFixedMainLoop};

    let is_paused = |time: Res<Time<Virtual>>| time.effective_speed() == 0.0;
    app.add_systems(FixedFirst, interpolation::begin_step).add_systems(
        RunFixedMainLoop,
        (
            interpolation::restore.in_set(BeforeFixedMainLoop),
            (sync.run_if(is_paused), interpolation::ease).chain().in_set(AfterFixedMainLoop),
        ),
    );
}

fn register_types(app: &mut App) {
    app.register_type::<(Collider, ColliderDisabled, CollisionLayers, ContinuousTouches, OneWay, Sensor)>()
        .register_type::<(SurfaceVelocity, Teleport, TouchEvents, Touching, Interpolated)>()
        .register_type::<(Character, Projectile, Velocity, AngularVelocity, Pushable, CrowdMember)>()
        .register_type::<(RayCaster, ShapeCaster)>();
}
