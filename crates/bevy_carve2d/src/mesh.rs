//! Meshes that follow a collider.

use crate::collider::{Collider, Solid, Version};
use crate::warning::Fault;
use bevy_app::prelude::*;
use bevy_asset::{AssetEventSystems, RenderAssetUsages, prelude::*};
use bevy_camera::visibility::{Visibility, VisibilitySystems};
use bevy_ecs::prelude::*;
use bevy_mesh::{Indices, Mesh, Mesh2d, PrimitiveTopology};
use bevy_transform::TransformSystems;
use carve2d::{Change, Chunk, Error, Geometry};
use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, sync::Arc};

/// The most chunks of one terrain. Each costs time, even if it is empty.
const MAX_CHUNKS: usize = 1 << 18;

/// The default accuracy, as a share of the width of a chunk or a shape.
const ACCURACY: f32 = 1.0 / 2048.0;

/// Where the one mesh of a shape is kept.
const WHOLE: Chunk = Chunk { x: 0, y: 0 };

/// Draws an entity's [`Collider`], with children that each have a `Mesh2d`.
///
/// A shape has one. A terrain has one for each [chunk](carve2d::Terrain::chunk_size) with anything in
/// it, and an edit redraws only those that it changed, in the same frame. A vertex's UV is its position
/// with y negated, so a texture that repeats has no seams. An endless shape logs one warning.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_carve2d::{carve2d::Terrain, prelude::*};
/// /// `material` is a `MeshMaterial2d`.
/// fn ground(terrain: Terrain, material: impl Bundle + Clone) -> impl Bundle {
///     (Collider::from(terrain), ColliderMesh::new(material))
/// }
/// ```
#[derive(Component, Clone)]
#[require(Drawn, Visibility)]
pub struct ColliderMesh {
    dress: Arc<dyn Fn(&mut EntityCommands) + Send + Sync>,
    accuracy: Option<f32>,
}

impl ColliderMesh {
    /// Gives each mesh a clone of a bundle: a `MeshMaterial2d`, and whatever else it needs.
    pub fn new(bundle: impl Bundle + Clone) -> Self {
        Self { dress: Arc::new(move |child| _ = child.insert(bundle.clone())), accuracy: None }
    }

    /// Sets how far a triangle's side may stray from an arc, in the entity's own space. By default that
    /// is 1/2,048 of the width of a chunk or a shape. A distance that is not positive is ignored.
    #[must_use]
    pub fn accuracy(self, distance: f32) -> Self {
        Self { accuracy: if distance > 0.0 { Some(distance) } else { self.accuracy }, ..self }
    }

    fn triangles(&self, solid: &Solid, chunk: Chunk) -> Result<carve2d::Mesh, Error> {
        let accuracy = |width: f32| self.accuracy.unwrap_or(ACCURACY * width);
        match solid {
            Solid::Terrain(it) => Ok(it.triangles(chunk, accuracy(it.chunk_size()))),
            Solid::Shape(it) => {
                it.boundary()?.triangles(accuracy(it.bounds().map_or(0.0, |it| it.size().max())))
            }
        }
    }
}

impl fmt::Debug for ColliderMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ColliderMesh").field("accuracy", &self.accuracy).finish_non_exhaustive()
    }
}

#[derive(Component, Default)]
struct Drawn {
    /// The collider that the meshes show, once the stale ones are redrawn.
    version: Option<Version>,
    stale: BTreeSet<Chunk>,
    children: BTreeMap<Chunk, (Entity, Handle<Mesh>)>,
}

impl Drawn {
    fn clear(&mut self, commands: &mut Commands) {
        for (child, _) in std::mem::take(self).children.into_values() {
            commands.entity(child).try_despawn();
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    // A headless server may share its features with the game, and has no meshes.
    let redraw = redraw.run_if(resource_exists::<Assets<Mesh>>);
    let redraw = redraw.before(TransformSystems::Propagate).before(AssetEventSystems);
    app.add_systems(PostUpdate, redraw.before(VisibilitySystems::CalculateBounds));
    app.add_observer(erase);
}

/// Marks the chunks of an edit. If an earlier change was missed, all will be redrawn anyway.
pub(crate) fn note_edit(
    world: &mut World,
    entity: Entity,
    change: &Change,
    [from, to]: [Version; 2],
) {
    if let Some(mut drawn) = world.get_mut::<Drawn>(entity).filter(|it| it.version == Some(from)) {
        drawn.version = Some(to);
        drawn.stale.extend(change.chunks().take(MAX_CHUNKS + 1));
    }
}

fn erase(
    event: On<Remove, (Collider, ColliderMesh)>,
    mut all: Query<&mut Drawn>,
    mut commands: Commands,
) {
    if let Ok(mut drawn) = all.get_mut(event.entity) {
        drawn.clear(&mut commands);
    }
}

fn redraw(
    mut colliders: Query<
        (Entity, &Collider, Ref<ColliderMesh>, &mut Drawn),
        Or<(Changed<Collider>, Changed<ColliderMesh>)>,
    >,
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    for (entity, collider, style, mut drawn) in &mut colliders {
        if style.is_changed() || drawn.version != Some(collider.version()) {
            drawn.clear(&mut commands);
            drawn.version = Some(collider.version());
            match collider.terrain() {
                Some(terrain) => drawn.stale.extend(terrain.chunks().take(MAX_CHUNKS + 1)),
                None => _ = drawn.stale.insert(WHOLE),
            }
        }
        let stale = std::mem::take(&mut drawn.stale);
        // A bad shape has had its warning as a collider.
        let Ok(solid) = collider.solid() else { continue };
        if stale.len() > MAX_CHUNKS {
            drawn.clear(&mut commands);
            let cause = format!("its terrain has over {MAX_CHUNKS} chunks; make them larger");
            commands.queue(Fault::Mesh.warning(entity, &cause));
            continue;
        }
        for chunk in stale {
            let triangles = style.triangles(solid, chunk).unwrap_or_else(|error| {
                commands.queue(Fault::Mesh.warning(entity, &error));
                carve2d::Mesh::default()
            });
            if triangles.indices.is_empty() {
                if let Some((child, _)) = drawn.children.remove(&chunk) {
                    commands.entity(child).try_despawn();
                }
            } else if let Some(mut old) =
                drawn.children.get(&chunk).and_then(|it| meshes.get_mut(&it.1))
            {
                *old = mesh_of(triangles);
            } else {
                let handle = meshes.add(mesh_of(triangles));
                let mut child = commands.spawn((Mesh2d(handle.clone()), ChildOf(entity)));
                (style.dress)(&mut child);
                drawn.children.insert(chunk, (child.id(), handle));
            }
        }
    }
}

fn mesh_of(triangles: carve2d::Mesh) -> Mesh {
    let positions: Vec<_> = triangles.vertices.iter().map(|it| [it.x, it.y, 0.0]).collect();
    let uvs: Vec<_> = triangles.vertices.iter().map(|it| [it.x, -it.y]).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U32(triangles.indices))
}
