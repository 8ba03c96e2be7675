//! What a file becomes.

use crate::{Object, Properties};
use carve2d::{Bounds, Grid, Scalar, Scene, Shape, Tag, Terrain};
use std::collections::BTreeMap;

/// The geometry of a level: one terrain, its thin walls, and objects. `T` is `f32` or `f64`.
///
/// Get one with [`Level::load`] or [`Level::from_bytes`].
#[derive(Clone, Debug)]
pub struct Level<T: Scalar = f32> {
    pub(crate) terrain: Terrain<T>,
    pub(crate) walls: Option<Shape<T>>,
    pub(crate) objects: Vec<Object<T>>,
    pub(crate) grid: Option<Grid<T>>,
    pub(crate) bounds: Option<Bounds<T>>,
    pub(crate) properties: Properties,
    pub(crate) rooms: Vec<Room<T>>,
    pub(crate) layers: Vec<String>,
    pub(crate) layer_properties: BTreeMap<String, Properties>,
    pub(crate) tiles: Vec<LayerTile>,
    pub(crate) tags: BTreeMap<String, Tag>,
    pub(crate) skipped: Vec<String>,
}

impl<T: Scalar> Level<T> {
    /// All that is solid: the terrain, its walls, and the [solid](Object::is_solid) objects.
    pub fn scene(&self) -> Scene<Part, T> {
        let mut scene = Scene::new();
        scene.insert(self.terrain.clone(), Part::Terrain);
        if let Some(walls) = &self.walls {
            scene.insert(walls.clone(), Part::Walls);
        }
        for (index, object) in
            self.objects.iter().enumerate().filter(|(_, object)| object.is_solid())
        {
            if let Some(body) = object.body() {
                scene.insert(body, Part::Object(index));
            }
        }
        scene
    }

    /// The tiles, IntGrid cells or SVG shapes, as one area with no seams. Its materials are [tags](crate#tags).
    pub fn terrain(&self) -> &Terrain<T> {
        &self.terrain
    }

    /// The terrain, without the cost of a copy, and without its [walls](Self::walls).
    pub fn into_terrain(self) -> Terrain<T> {
        self.terrain
    }

    /// The lines that go with the terrain, which holds only area: polylines among tiles' collision
    /// shapes, and SVG shapes that have only a stroke. They are [walls](carve2d::Path::walls).
    pub fn walls(&self) -> Option<&Shape<T>> {
        self.walls.as_ref()
    }

    /// The objects or entities, in the order in which the editor draws their layers.
    pub fn objects(&self) -> &[Object<T>] {
        &self.objects
    }

    /// The first object with a name.
    pub fn object(&self, name: &str) -> Option<&Object<T>> {
        self.objects.iter().find(|object| object.name() == name)
    }

    /// The grid of an orthogonal map, for [`Terrain::set_tile`]. Cell `[0, 0]` is the smallest
    /// corner of the box round its solid cells. Of several grids, it is the one with the most area.
    pub fn grid(&self) -> Option<Grid<T>> {
        self.grid
    }

    /// The frame that the editor shows: the map, the LDtk levels, or the `viewBox`. Geometry may
    /// reach past it. An infinite map has none.
    pub fn bounds(&self) -> Option<Bounds<T>> {
        self.bounds
    }

    /// The properties of a Tiled map, the fields of the LDtk level that was
    /// [named](crate::Options::level), or the `data-` attributes of an SVG's root.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// The LDtk levels, or the maps of a Tiled world, that this was made from.
    pub fn rooms(&self) -> &[Room<T>] {
        &self.rooms
    }

    /// Every name in the file that [`Options::layers`](crate::Options::layers) accepts.
    pub fn layers(&self) -> impl Iterator<Item = &str> {
        self.layers.iter().map(String::as_str)
    }

    /// The properties of a Tiled layer or group.
    pub fn layer_properties(&self, name: &str) -> Option<&Properties> {
        self.layer_properties.get(name)
    }

    /// The tiles of the Tiled layers that were taken, solid or not.
    pub fn tiles(&self) -> &[LayerTile] {
        &self.tiles
    }

    /// The tag that stands for a name.
    pub fn tag(&self, name: &str) -> Option<Tag> {
        self.tags.get(name).copied()
    }

    /// The names that have tags, in alphabetical order. Several may share a tag.
    pub fn tags(&self) -> impl Iterator<Item = (&str, Tag)> {
        self.tags.iter().map(|(name, &tag)| (name.as_str(), tag))
    }

    /// A message for each part that [`Unsupported::Skip`](crate::Unsupported::Skip) left out, and for
    /// each named layer that [`Tiles::Shapes`](crate::Tiles::Shapes) left empty.
    pub fn skipped(&self) -> impl Iterator<Item = &str> {
        self.skipped.iter().map(String::as_str)
    }
}

/// What a body of a level's [scene](Level::scene) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Part {
    /// The [terrain](Level::terrain).
    Terrain,
    /// Its [walls](Level::walls).
    Walls,
    /// The [object](Level::objects) with this index.
    Object(usize),
}

/// The uses of one tile on one Tiled layer, all flipped the same way.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerTile {
    /// The name of the layer.
    pub layer: String,
    /// Its class, which may be empty.
    pub class: String,
    /// Its properties.
    pub properties: Properties,
    /// Those of each of its collision shapes.
    pub shape_properties: Vec<Properties>,
    /// The centre of each cell that has it.
    pub centers: Vec<[f64; 2]>,
}

/// One level of an LDtk world, or one map of a Tiled world.
#[derive(Clone, Debug)]
pub struct Room<T: Scalar = f32> {
    pub(crate) name: String,
    pub(crate) bounds: Bounds<T>,
    pub(crate) properties: Properties,
}

impl<T: Scalar> Room<T> {
    /// The level's identifier, or the name of the map's file without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it lies.
    pub fn bounds(&self) -> Bounds<T> {
        self.bounds
    }

    /// Its fields or properties.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }
}
