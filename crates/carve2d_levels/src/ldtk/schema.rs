//! The part of LDtk's JSON that bears on geometry. What came after version 0.8 has a default.

use glam::DVec2;
use serde::Deserialize;
use std::num::NonZeroU32;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub defs: Defs,
    pub default_grid_size: u32,
    pub world_layout: Option<Layout>,
    /// Empty if there are `worlds`.
    pub levels: Vec<Level>,
    #[serde(default)]
    pub worlds: Vec<World>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct World {
    pub identifier: String,
    pub world_layout: Option<Layout>,
    pub levels: Vec<Level>,
}

#[derive(Clone, Copy, Deserialize)]
pub enum Layout {
    Free,
    GridVania,
    LinearHorizontal,
    LinearVertical,
}

#[derive(Deserialize)]
pub struct Defs {
    pub layers: Vec<LayerDef>,
    #[serde(default)]
    pub entities: Vec<EntityDef>,
    #[serde(default)]
    pub tilesets: Vec<TilesetDef>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerDef {
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: LayerKind,
    #[serde(default)]
    pub int_grid_values: Vec<ValueDef>,
    #[serde(default)]
    pub int_grid_values_groups: Vec<GroupDef>,
    #[serde(default)]
    pub tile_pivot_x: f64,
    #[serde(default)]
    pub tile_pivot_y: f64,
    #[serde(default)]
    pub parallax_factor_x: f64,
    #[serde(default)]
    pub parallax_factor_y: f64,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum LayerKind {
    IntGrid,
    Entities,
    Tiles,
    AutoLayer,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ValueDef {
    pub value: u32,
    pub identifier: Option<String>,
    pub group_uid: Option<i64>,
}

#[derive(Deserialize)]
pub struct GroupDef {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EntityDef {
    pub identifier: String,
    pub render_mode: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TilesetDef {
    pub uid: i64,
    pub tile_grid_size: Option<NonZeroU32>,
    #[serde(default)]
    pub enum_tags: Vec<EnumTag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    pub world_x: i32,
    pub world_y: i32,
    #[serde(default)]
    pub world_depth: i32,
    px_wid: u32,
    px_hei: u32,
    pub external_rel_path: Option<String>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    /// The topmost is first. It is null in a project that keeps the level in a file of its own.
    pub layer_instances: Option<Vec<Layer>>,
}

impl Level {
    pub fn size(&self) -> DVec2 {
        DVec2::new(self.px_wid.into(), self.px_hei.into())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: LayerKind,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: NonZeroU32,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    pub grid_tiles: Vec<Tile>,
    pub auto_layer_tiles: Vec<Tile>,
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub struct Tile {
    pub px: [f64; 2],
    #[serde(rename = "t")]
    pub id: i64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__pivot")]
    pub pivot: [f64; 2],
    #[serde(rename = "__tags", default)]
    pub tags: Vec<String>,
    #[serde(default)]
    pub iid: String,
    pub px: [f64; 2],
    pub width: u32,
    pub height: u32,
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__value")]
    pub value: serde_json::Value,
}
