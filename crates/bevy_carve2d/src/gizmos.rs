//! Outlines of colliders, for debugging.

use crate::state::{Carve2dState, Space, role};
use crate::warning::Fault;
use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::Reflect;
use carve2d::{BodyId, Boundary, Edge, Error, To};

/// How far a drawn arc may stray from the true one, as a share of its radius. A circle that fills a
/// large screen is then out by a third of a pixel.
const ARC_ERROR: f32 = 1.0 / 4096.0;

/// How much of an endless edge is drawn, each way.
const ENDLESS_REACH: f32 = 1e5;

/// Draws the outline of each collider where queries see it, with its true arcs.
///
/// Add it after Bevy's own plugins and [`Carve2dPlugin`](crate::Carve2dPlugin). Switch it on and off in the `GizmoConfigStore`, by its group
/// [`ColliderGizmos`]. While it is on, each frame costs every edge.
#[doc(alias = "PhysicsDebugPlugin")]
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ColliderGizmosPlugin;

/// The gizmo group of [`ColliderGizmosPlugin`], with its settings.
#[derive(Reflect, GizmoConfigGroup, Clone, Debug)]
#[non_exhaustive]
pub struct ColliderGizmos {
    /// Only the colliders on a layer of this mask are drawn. By default that is every layer.
    pub layers: u32,
    /// The colour of sensors.
    pub sensor: Color,
    /// The colour of characters and projectiles.
    pub mover: Color,
    /// The colour of one-way platforms.
    pub one_way: Color,
    /// The colour of all other colliders.
    pub solid: Color,
}

impl Default for ColliderGizmos {
    fn default() -> Self {
        Self {
            layers: u32::MAX,
            sensor: Color::srgb(1.0, 0.9, 0.2),
            mover: Color::srgb(1.0, 0.35, 0.8),
            one_way: Color::srgb(0.3, 0.8, 1.0),
            solid: Color::srgb(0.3, 1.0, 0.45),
        }
    }
}

impl Plugin for ColliderGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<ColliderGizmos>().add_systems(PostUpdate, draw);
    }
}

fn draw(state: Res<Carve2dState>, mut gizmos: Gizmos<ColliderGizmos>, mut commands: Commands) {
    if !gizmos.config.enabled {
        return;
    }
    let ColliderGizmos { layers, sensor, mover, one_way, solid } = *gizmos.config_ext;
    let space = &state.space;
    for (id, record) in space.scene.iter() {
        if record.is_retired || record.traits.layers.memberships & layers == 0 {
            continue;
        }
        let color = if !record.has_role(role::SOLID) {
            sensor
        } else if record.is_mover() {
            mover
        } else if record.traits.is_one_way {
            one_way
        } else {
            solid
        };
        let boundary = match boundary_of(space, id) {
            Ok(boundary) => boundary,
            Err(error) => {
                let entity = record.entity;
                commands.queue(move |world: &mut World| Fault::Outline.warn(world, entity, &error));
                continue;
            }
        };
        let pose = record.placement.pose;
        for edge in boundary.edges().chain(boundary.walls()) {
            let points = points_of(edge).into_iter().map(|point| pose.transform_point(point).to());
            gizmos.linestrip_2d(points, color);
        }
    }
}

/// A body's solid in its own space, after any stretch.
fn boundary_of(space: &Space, id: BodyId) -> Result<Boundary, Error> {
    match space.scene.terrain(id) {
        Some(terrain) => Ok(terrain.boundary()),
        None => space.scene.shape(id).ok_or(Error::NoSuchBody)?.boundary(),
    }
}

fn points_of(edge: &Edge) -> Vec<Vec2> {
    if edge.is_endless() {
        let middle: Vec2 = edge.nearest_point(Vec2::ZERO).to();
        let along = edge.normal_at(middle).to::<Vec2>().perp() * ENDLESS_REACH;
        return [middle - along, middle + along].map(|end| edge.nearest_point(end).to()).into();
    }
    let error = edge.arc().map_or(0.0, |arc| ARC_ERROR * arc.radius);
    edge.polyline(error).into_iter().map(To::to).collect()
}
