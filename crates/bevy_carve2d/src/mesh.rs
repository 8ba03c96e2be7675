//! Meshes that follow a collider.

use crate::collider::{Collider, Revision, Solid};
use crate::warning::Fault;
use bevy_app::prelude::*;
use bevy_asset::{AssetEventSystems, RenderAssetUsages, prelude::*};
use bevy_camera::visibility::{Visibility, VisibilitySystems};
use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam};
use bevy_mesh::{Indices, Mesh, Mesh2d, PrimitiveTopology};
use bevy_transform::TransformSystems;
use carve2d::{Change, Chunk, Error, Geometry, Shape, Tag, Terrain};
use std::collections::{BTreeMap, BTreeSet};
use std::{fmt, sync::Arc};

/// The most chunks of one terrain. Each costs time, even if it is empty.
const MAX_CHUNKS: usize = 1 << 18;

/// The default accuracy, as a share of the width of a chunk or a shape.
const ACCURACY: f32 = 1.0 / 2048.0;

/// A terrain of more chunks than this is drawn whole, while it has no more edges and vertices than the next.
const FEW_CHUNKS: usize = 32;
const FEW_EDGES: usize = 256;
const FEW_VERTICES: usize = 4096;

/// Draws an entity's [`Collider`], with children that each have a `Mesh2d`.
///
/// A shape has one mesh, and so has a plain terrain of many chunks, such as a crate. Any other has a mesh for each
/// [chunk](carve2d::Terrain::chunk_size) with anything in it, and an edit or a rollback redraws only those that it
/// changed, in the same frame. A vertex's UV is its position with y negated, so a texture that repeats has no
/// seams. An endless shape logs a warning.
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
pub struct ColliderMesh(Arc<Style>);

type Dress = Arc<dyn Fn(&mut EntityCommands) + Send + Sync>;

#[derive(Clone)]
struct Style {
    dress: Dress,
    materials: BTreeMap<Tag, Dress>,
    accuracy: Option<f32>,
}

fn dress(bundle: impl Bundle + Clone) -> Dress {
    Arc::new(move |child| _ = child.insert(bundle.clone()))
}

impl ColliderMesh {
    /// Gives each mesh a clone of a bundle: a `MeshMaterial2d`, and whatever else it needs.
    pub fn new(bundle: impl Bundle + Clone) -> Self {
        Self(Arc::new(Style { dress: dress(bundle), materials: BTreeMap::new(), accuracy: None }))
    }

    /// Gives the meshes of one [material](carve2d#materials) another bundle. With any of these, each
    /// material has meshes of its own.
    #[must_use]
    pub fn material(mut self, tag: impl Into<Tag>, bundle: impl Bundle + Clone) -> Self {
        Arc::make_mut(&mut self.0).materials.insert(tag.into(), dress(bundle));
        self
    }

    /// Sets how far a triangle's side may stray from an arc, in the entity's own space. By default that
    /// is 1/2,048 of the width of a chunk or a shape. A distance that is not positive is ignored.
    #[must_use]
    pub fn accuracy(mut self, distance: f32) -> Self {
        if distance > 0.0 {
            Arc::make_mut(&mut self.0).accuracy = Some(distance);
        }
        self
    }
}

/// Meshes with nothing else on them.
impl Default for ColliderMesh {
    fn default() -> Self {
        Self::new(())
    }
}

impl fmt::Debug for ColliderMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ColliderMesh").field("accuracy", &self.0.accuracy).finish_non_exhaustive()
    }
}

/// Triangles for each material, or for all under the tag 0 if the style tells none apart.
type Triangles = Vec<(Tag, carve2d::Mesh)>;

impl Style {
    fn accuracy(&self, width: f32) -> f32 {
        self.accuracy.unwrap_or(ACCURACY * width)
    }

    fn of_chunk(&self, terrain: &Terrain, chunk: Chunk) -> Triangles {
        let accuracy = self.accuracy(terrain.chunk_size());
        if self.materials.is_empty() {
            vec![(Tag::default(), terrain.triangles(chunk, accuracy))]
        } else {
            terrain.triangles_by_material(chunk, accuracy)
        }
    }

    fn of_whole(&self, solid: &Solid) -> Result<Triangles, Error> {
        let of_materials = |terrain: &Terrain| {
            Vec::from_iter(
                terrain.materials().into_iter().map(|(tag, _)| (tag, terrain.shape_of(tag))),
            )
        };
        let (width, areas) = match solid {
            Solid::Terrain(terrain) if self.materials.is_empty() => {
                (terrain.chunk_size(), vec![(Tag::default(), Shape::from(terrain))])
            }
            Solid::Terrain(terrain) => (terrain.chunk_size(), of_materials(terrain)),
            Solid::Shape(shape) => {
                let width = shape.bounds().map_or(0.0, |bounds| bounds.size().max());
                if self.materials.is_empty() {
                    (width, vec![(Tag::default(), shape.clone())])
                } else {
                    (width, of_materials(&Terrain::new(shape)?))
                }
            }
        };
        let triangles = |(tag, area): (Tag, Shape)| {
            Ok((tag, area.boundary()?.triangles(self.accuracy(width))?))
        };
        areas.into_iter().map(triangles).collect()
    }
}

/// Marks a child that has one of the meshes.
#[derive(Component, Clone)]
struct MeshPart;

#[derive(Component, Default)]
struct Drawn {
    /// The collider and the style that the meshes show.
    source: Option<(Revision, Arc<Style>)>,
    is_in_chunks: bool,
    /// By chunk, or under `None` for the whole.
    children: BTreeMap<Option<Chunk>, BTreeMap<Tag, (Entity, Handle<Mesh>)>>,
}

#[derive(SystemParam)]
struct Canvas<'w, 's> {
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    parts: Query<'w, 's, (), (With<MeshPart>, Allow<Disabled>)>,
    commands: Commands<'w, 's>,
}

impl Canvas<'_, '_> {
    /// It goes by the children's marks, since a clone has meshes that it has not drawn.
    fn clear(&mut self, entity: Entity, drawn: &mut Drawn) {
        for &child in self.children.get(entity).into_iter().flatten() {
            if self.parts.contains(child) {
                self.commands.entity(child).try_despawn();
            }
        }
        *drawn = Drawn::default();
    }
}

pub(crate) fn plugin(app: &mut App) {
    // A headless server may share its features with the game, and has no meshes.
    let redraw = redraw.run_if(resource_exists::<Assets<Mesh>>);
    let redraw = redraw.before(TransformSystems::Propagate).before(AssetEventSystems);
    app.add_systems(PostUpdate, redraw.before(VisibilitySystems::CalculateBounds));
    app.add_observer(erase);
}

fn erase(
    event: On<Remove, (Collider, ColliderMesh)>,
    mut all: Query<&mut Drawn, Allow<Disabled>>,
    mut canvas: Canvas,
) {
    if let Ok(mut drawn) = all.get_mut(event.entity) {
        canvas.clear(event.entity, &mut drawn);
    }
}

/// It compares versions, since change detection misses what happens to a disabled entity.
fn redraw(
    mut colliders: Query<(Entity, &Collider, &ColliderMesh, &mut Drawn)>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut canvas: Canvas,
) {
    for (entity, collider, ColliderMesh(style), mut drawn) in &mut colliders {
        let shown = drawn.source.as_ref().filter(|(_, shown)| Arc::ptr_eq(shown, style));
        if shown.is_some_and(|(revision, _)| revision.version == collider.revision().version) {
            continue;
        }
        let changes = shown.and_then(|(revision, _)| revision.differences(collider.revision()));
        if changes.is_none() {
            canvas.clear(entity, &mut drawn);
        }
        drawn.source = Some((collider.revision().clone(), style.clone()));
        // A bad shape has had its warning as a collider.
        let Ok(solid) = collider.solid() else { continue };
        let outcome = stale_parts(style, solid, changes.as_deref(), &mut drawn).map(|parts| {
            for (chunk, triangles) in parts {
                let children = drawn.children.entry(chunk).or_default();
                replace(children, triangles, entity, style, &mut meshes, &mut canvas.commands);
            }
        });
        canvas
            .commands
            .queue(move |world: &mut World| _ = Fault::Mesh.report(world, entity, outcome));
    }
}

/// The new triangles of each part that some changes have outdated, or else of all.
fn stale_parts(
    style: &Style,
    solid: &Solid,
    changes: Option<&[Change]>,
    drawn: &mut Drawn,
) -> Result<Vec<(Option<Chunk>, Triangles)>, String> {
    let Solid::Terrain(terrain) = solid else {
        return Ok(vec![(None, style.of_whole(solid).map_err(|error| error.to_string())?)]);
    };
    let is_small = |whole: &Triangles| {
        whole.iter().map(|(_, mesh)| mesh.vertices.len()).sum::<usize>() <= FEW_VERTICES
    };
    if !drawn.is_in_chunks
        && terrain.edge_count() <= FEW_EDGES
        && terrain.chunks().nth(FEW_CHUNKS).is_some()
        && let Some(whole) = style.of_whole(solid).ok().filter(is_small)
    {
        return Ok(vec![(None, whole)]);
    }
    let chunks: BTreeSet<Chunk> = match changes.filter(|_| drawn.is_in_chunks) {
        Some(changes) => {
            changes.iter().flat_map(|change| change.chunks().take(MAX_CHUNKS + 1)).collect()
        }
        None => terrain.chunks().take(MAX_CHUNKS + 1).collect(),
    };
    if chunks.len() > MAX_CHUNKS {
        return Err(format!("its terrain has over {MAX_CHUNKS} chunks; make them larger"));
    }
    drawn.is_in_chunks = true;
    let parts = chunks.into_iter().map(|chunk| (Some(chunk), style.of_chunk(terrain, chunk)));
    Ok(parts.chain([(None, Vec::new())]).collect())
}

/// Makes the children of one part show some triangles.
fn replace(
    children: &mut BTreeMap<Tag, (Entity, Handle<Mesh>)>,
    mut triangles: Triangles,
    parent: Entity,
    style: &Style,
    meshes: &mut Assets<Mesh>,
    commands: &mut Commands,
) {
    triangles.retain(|(_, mesh)| !mesh.indices.is_empty());
    let is_gone = |tag: &Tag, _: &mut _| triangles.iter().all(|(other, _)| other != tag);
    for (_, (child, _)) in children.extract_if(.., is_gone) {
        commands.entity(child).try_despawn();
    }
    for (tag, mesh) in triangles {
        if let Some(mut old) = children.get(&tag).and_then(|(_, handle)| meshes.get_mut(handle)) {
            *old = mesh_of(mesh);
            continue;
        }
        let handle = meshes.add(mesh_of(mesh));
        let mut child = commands.spawn((MeshPart, Mesh2d(handle.clone()), ChildOf(parent)));
        style.materials.get(&tag).unwrap_or(&style.dress)(&mut child);
        children.insert(tag, (child.id(), handle));
    }
}

fn mesh_of(triangles: carve2d::Mesh) -> Mesh {
    let positions: Vec<_> =
        triangles.vertices.iter().map(|vertex| [vertex.x, vertex.y, 0.0]).collect();
    let uvs: Vec<_> = triangles.vertices.iter().map(|vertex| [vertex.x, -vertex.y]).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U32(triangles.indices))
}
