//! What a layer's contents take from the layer, its groups and the map.

use crate::Tiles;
use glam::DVec2;

#[derive(Clone)]
pub struct Context<'a> {
    /// The layer's name, and then those of its groups from the inside out.
    pub names: Vec<&'a str>,
    pub offset: DVec2,
    pub cell_size: DVec2,
    /// Never `Auto`.
    pub solid: Tiles,
}
