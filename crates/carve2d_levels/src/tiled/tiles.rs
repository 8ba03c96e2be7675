//! The solid part of a tile, flipped and scaled as Tiled draws it.

use super::figures::figure;
use super::properties::{as_written, point};
use crate::Tiles;
use crate::draft::{Figure, Piece, rotation};
use crate::error::Cause;
use crate::tags::Tags;
use glam::{DAffine2, DMat2, DVec2};
use tiled::{FillMode, Map, Tileset};

/// A use of a tile.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub tileset: &'a Tileset,
    pub id: u32,
    pub flips: Flips,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flips {
    pub diagonal: bool,
    pub horizontal: bool,
    pub vertical: bool,
}

pub fn cell_size(map: &Map) -> DVec2 {
    DVec2::new(map.tile_width.into(), map.tile_height.into())
}

pub fn has_collision_shapes(tileset: &Tileset) -> bool {
    tileset.tiles().any(|(_, tile)| tile.collision.iter().any(|it| !it.object_data().is_empty()))
}

impl Cell<'_> {
    pub fn label(&self) -> String {
        format!("tile {} of tileset {:?}", self.id, self.tileset.name)
    }

    /// The size of its image, unless the tileset lacks the tile.
    pub fn size(&self) -> Result<DVec2, Cause> {
        let (tileset, tile) = (self.tileset, self.tileset.get_tile(self.id));
        // Old files do not count their tiles.
        if tile.is_none() && (tileset.tilecount > 0 || tileset.image.is_none()) {
            return Err(Cause::malformed(format_args!("there is no {}", self.label())));
        }
        let own = tile.and_then(|tile| tile.image_rect).filter(|it| it.width > 0 && it.height > 0);
        Ok(match own {
            Some(rect) => DVec2::new(rect.width.into(), rect.height.into()),
            None => DVec2::new(tileset.tile_width.into(), tileset.tile_height.into()),
        })
    }

    /// Its shapes, when it is drawn at a size with its bottom left corner at the origin.
    /// `names` are those of what it is a part of.
    pub fn pieces(
        &self,
        drawn: DVec2,
        solid: Tiles,
        names: &[&str],
        tags: &mut Tags,
    ) -> Result<Vec<Piece>, Cause> {
        let (size, tile) = (self.size()?, self.tileset.get_tile(self.id));
        let transform = self.transform(size, drawn);
        let class = tile.as_ref().map_or("", |tile| &tile.user_type);
        let mut tag = |own: &str| tags.of(&[&[own, class], names].concat());
        if solid == Tiles::Whole {
            return Ok(vec![Piece::new(Figure::Rect(size), transform, tag(""))]);
        }
        let shapes = tile.iter().flat_map(|tile| &tile.collision).flat_map(|it| it.object_data());
        let pieces = shapes.filter_map(|shape| {
            let turn = rotation(as_written(shape.rotation));
            let pose = DAffine2::from_mat2_translation(turn, point(shape.x, shape.y));
            let (figure, corner) = figure(&shape.shape)?;
            Some(Piece::new(figure, transform * pose * corner, tag(&shape.user_type)))
        });
        Ok(pieces.collect())
    }

    /// From the pixels of its image.
    fn transform(&self, size: DVec2, drawn: DVec2) -> DAffine2 {
        let scale = match self.tileset.fill_mode {
            FillMode::PreserveAspectFit => DVec2::splat((drawn / size).min_element()),
            FillMode::Stretch => drawn / size,
        };
        let Flips { diagonal, horizontal, vertical } = self.flips;
        let (swap, drawn) = match diagonal {
            true => (DMat2::from_cols(DVec2::Y, DVec2::X), DVec2::new(drawn.y, drawn.x)),
            false => (DMat2::IDENTITY, drawn),
        };
        let mirror = [horizontal, vertical].map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
        let matrix = DMat2::from_diagonal(mirror.into()) * swap * DMat2::from_diagonal(scale);
        let offset = DVec2::new(self.tileset.offset_x.into(), self.tileset.offset_y.into());
        let center = offset * scale + drawn * DVec2::new(0.5, -0.5);
        DAffine2::from_mat2_translation(matrix, center) * DAffine2::from_translation(-size / 2.0)
    }
}
