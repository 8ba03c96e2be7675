//! What to take from a file, and how.

use crate::names::is_picked;
use carve2d::Tag;
use glam::DVec2;
use std::collections::BTreeMap;

/// What to take from a file, and how. An option that is for another format is ignored, but a
/// layer, value, level or world that the file lacks is an error that lists those it has.
///
/// ```
/// use carve2d::Tag;
/// use carve2d_levels::{Options, YAxis};
///
/// const ICE: Tag = Tag(1);
/// let options = Options::new().layers(["Ground"]).objects(["Things"]).tag("ice", ICE).y_axis(YAxis::Up);
/// ```
///
/// With the `serde` feature it is a struct whose fields are all optional. They have the names of
/// these methods, and `tags` is a map from names to numbers.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[must_use]
pub struct Options {
    pub(crate) layers: Option<Vec<String>>,
    pub(crate) values: Option<Vec<String>>,
    pub(crate) tiles_with: Option<Vec<String>>,
    pub(crate) colors: Option<Vec<String>>,
    pub(crate) objects: Vec<String>,
    pub(crate) terrain_objects: Vec<String>,
    pub(crate) depth: Option<i32>,
    pub(crate) world: Option<String>,
    pub(crate) level: Option<String>,
    pub(crate) tags: BTreeMap<String, u32>,
    pub(crate) tiles: Tiles,
    pub(crate) paint: Paint,
    pub(crate) y_axis: YAxis,
    pub(crate) scale: f64,
    pub(crate) unsupported: Unsupported,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            layers: None,
            values: None,
            tiles_with: None,
            colors: None,
            objects: Vec::new(),
            terrain_objects: Vec::new(),
            depth: None,
            world: None,
            level: None,
            tags: BTreeMap::new(),
            tiles: Tiles::default(),
            paint: Paint::default(),
            y_axis: YAxis::default(),
            scale: 1.0,
            unsupported: Unsupported::default(),
        }
    }
}

impl Options {
    /// Takes what [the file says](crate#what-is-solid) is solid, and all objects, in the file's own coordinates.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes only these layers, as solid, even if they are hidden. A group's name takes all that is in it.
    /// In SVG a name is the `id` or the editor's label of any element, and what is hidden inside
    /// that stays out.
    pub fn layers(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { layers: Some(strings(names)), ..self }
    }

    /// LDtk: takes only these IntGrid values. Each is a value's name, the name of a group of
    /// values, or a number such as `"2"`.
    pub fn values(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { values: Some(strings(names)), ..self }
    }

    /// Tiled: takes only the tiles of tile layers that have any of these. Each is a class, the name of a property that is
    /// true, such as `"collides"`, or a property and its value, such as `"kind=wall"`.
    pub fn tiles_with(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { tiles_with: Some(strings(names)), ..self }
    }

    /// SVG: takes only paint of these colours into the terrain and the walls, such as `"#555"` or `"gray"`.
    pub fn colors(self, colors: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { colors: Some(strings(colors)), ..self }
    }

    /// Takes these layers of objects or entities, but not as [solid](crate::Object::is_solid). In SVG it makes
    /// objects of the shapes that have these names or are in groups that do.
    pub fn objects(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { objects: strings(names), ..self }
    }

    /// Tiled and LDtk: puts the shapes of these layers of objects into the terrain and its walls, with no
    /// seams. Points stay objects.
    pub fn terrain_objects(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { terrain_objects: strings(names), ..self }
    }

    /// LDtk: picks the levels at one depth, in a world that has several.
    pub fn depth(self, depth: i32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// LDtk: picks a world, in a project that has several.
    pub fn world(self, name: impl Into<String>) -> Self {
        Self { world: Some(name.into()), ..self }
    }

    /// Takes one level of an LDtk project or one map of a Tiled world, with its top left corner at the
    /// origin. Without this, all are taken, each at its place in the world.
    pub fn level(self, name: impl Into<String>) -> Self {
        Self { level: Some(name.into()), ..self }
    }

    /// Gives a [tag](crate#tags) to what has this name: a class, an IntGrid value, an id, a layer
    /// or a group. The file need not use the name, so one set of options can serve many levels.
    pub fn tag(mut self, name: impl Into<String>, tag: impl Into<Tag>) -> Self {
        self.tags.insert(name.into(), tag.into().0);
        self
    }

    /// Tiled and LDtk: sets which part of a tile is solid.
    pub fn tiles(self, tiles: Tiles) -> Self {
        Self { tiles, ..self }
    }

    /// SVG: sets which paint is solid.
    pub fn paint(self, paint: Paint) -> Self {
        Self { paint, ..self }
    }

    /// Sets which way y points.
    pub fn y_axis(self, y_axis: YAxis) -> Self {
        Self { y_axis, ..self }
    }

    /// Sets how many of the game's units one pixel or SVG user unit is. Loading fails unless it
    /// is positive and finite.
    pub fn scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Sets what happens to a part of the file that cannot be made into geometry.
    pub fn unsupported(self, unsupported: Unsupported) -> Self {
        Self { unsupported, ..self }
    }

    /// What becomes of a layer, given its name and those of its groups. `None` if it is left out.
    pub(crate) fn role(&self, names: &[&str], is_hidden: bool) -> Option<Role> {
        match &self.layers {
            _ if is_picked(Some(&self.terrain_objects), names) => Some(Role::Terrain),
            _ if is_picked(Some(&self.objects), names) => Some(Role::Objects),
            Some(layers) => is_picked(Some(layers), names).then_some(Role::Solid),
            None => (!is_hidden).then_some(Role::Unnamed),
        }
    }

    /// Whether the game has left it to the file to say what is solid.
    pub(crate) fn follows_file(&self) -> bool {
        self.layers.is_none() && self.terrain_objects.is_empty() && self.tiles == Tiles::Auto
    }

    /// What the file's coordinates are multiplied by to give the game's.
    pub(crate) fn axes(&self) -> DVec2 {
        DVec2::new(self.scale, if self.y_axis == YAxis::Up { -self.scale } else { self.scale })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Unnamed,
    Solid,
    Objects,
    Terrain,
}

fn strings(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<String> {
    names.into_iter().map(Into::into).collect()
}

/// Which part of a tile is solid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Tiles {
    /// As `Shapes`. But a named layer is whole if none of its tiles has a collision shape, and so is a tile
    /// without any that [`Options::tiles_with`] picks.
    #[default]
    Auto,
    /// In Tiled, a tile's collision shapes, and nothing of a tile without any. In LDtk, the cells
    /// with values of an IntGrid layer. The whole tiles of another layer count too if it is
    /// [named](Options::layers).
    Shapes,
    /// The whole rectangle of each tile. In LDtk that goes for an IntGrid layer's auto-tiles too,
    /// in place of its values.
    Whole,
}

/// Which paint of an SVG drawing is solid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Paint {
    /// Fills. A shape that has only a stroke becomes walls along its centre line.
    #[default]
    Fill,
    /// Fills, and strokes with their width, joins and caps.
    FillAndStroke,
}

/// Which way y points in the game. Either way, the level looks as it does in the editor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum YAxis {
    /// Down, as in the editors.
    #[default]
    Down,
    /// Up. Each y and each angle is negated, so a map hangs below the origin.
    Up,
}

/// What happens to a part of a file that cannot be made into geometry, such as text in SVG or a
/// tile that its collection lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Unsupported {
    /// Loading fails.
    #[default]
    Refuse,
    /// It is left out, and listed in [`Level::skipped`](crate::Level::skipped).
    Skip,
}
