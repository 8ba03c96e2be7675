//! Tilesets, and the solid part of a tile, flipped and scaled as Tiled draws it.

use super::library::{Library, Scope};
use super::node::Node;
use super::object::Object;
use super::projection::{Orientation, Projection};
use super::properties;
use crate::draft::{Figure, Piece, rotation};
use crate::error::Cause;
use crate::{Properties, Value};
use carve2d::Tag;
use glam::{DAffine2, DMat2, DVec2};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

pub struct Tileset {
    name: String,
    tile_size: DVec2,
    offset: DVec2,
    /// The cell that collision shapes are drawn in, if that is isometric.
    diamond: Option<DVec2>,
    keeps_aspect: bool,
    pub fills_cell: bool,
    pub alignment: String,
    tiles: BTreeMap<u32, Rc<Tile>>,
    /// Whether each tile has an image of its own.
    is_collection: bool,
}

#[derive(Clone, Default)]
pub struct Tile {
    pub class: String,
    pub properties: Properties,
    pub shapes: Vec<Object>,
    /// About the bytes of its properties, which each object of it copies.
    pub weight: u64,
    size: DVec2,
}

impl Tileset {
    pub fn read(node: &Node, path: &Path, library: &mut Library) -> Result<Self, Cause> {
        const SIZE: [&str; 2] = ["width", "height"];
        let pair = |parent: &Node, child, names| {
            parent.child(child)?.map_or(Ok(DVec2::ZERO), |node| node.point(names, DVec2::ZERO))
        };
        let mut tiles = BTreeMap::<u32, Rc<Tile>>::new();
        let mut is_collection = false;
        for (id, tile) in numbered_tiles(node)? {
            let image = match tile {
                Node::Xml(_) => pair(&tile, "image", SIZE)?,
                Node::Json(..) => tile.point(["imagewidth", "imageheight"], DVec2::ZERO)?,
            };
            is_collection |= tile.has("image");
            let group = tile.child("objectgroup")?;
            let shapes =
                group.map_or(Ok(Vec::new()), |group| group.list("objects", &["object"]))?;
            let shapes = shapes.iter().map(|shape| library.object(shape, &Scope::new(path)));
            let properties = properties::read(&tile)?;
            let tile = Tile {
                weight: format!("{properties:?}").len() as u64,
                class: tile.class().unwrap_or_default(),
                properties,
                shapes: shapes.collect::<Result<_, _>>()?,
                size: tile.point(SIZE, image)?,
            };
            tiles.insert(id, tile.into());
        }
        // Before Tiled 1.2.
        for (id, members) in properties::untyped(node, "tileproperties")? {
            if let (Ok(id), Value::Map(members)) = (id.parse(), members) {
                Rc::make_mut(tiles.entry(id).or_default()).properties = members;
            }
        }
        let is_isometric =
            node.child("grid")?.is_some_and(|grid| grid.is("orientation", "isometric"));
        Ok(Self {
            name: node.text("name").unwrap_or_default().into_owned(),
            tile_size: node.point(["tilewidth", "tileheight"], DVec2::ZERO)?,
            offset: pair(node, "tileoffset", ["x", "y"])?,
            diamond: Some(pair(node, "grid", SIZE)?).filter(|_| is_isometric),
            keeps_aspect: node.is("fillmode", "preserve-aspect-fit"),
            fills_cell: node.is("tilerendersize", "grid"),
            alignment: node.text("objectalignment").unwrap_or_default().into_owned(),
            tiles,
            is_collection: is_collection && !node.has("image"),
        })
    }
}

fn numbered_tiles<'a>(tileset: &Node<'a>) -> Result<Vec<(u32, Node<'a>)>, Cause> {
    // Before Tiled 1.2, they were members whose names were their ids.
    if tileset.json("tiles").is_some_and(|text| text.starts_with('{'))
        && let Some(tiles @ Node::Json(members, _)) = &tileset.child("tiles")?
    {
        let ids = members.keys().filter_map(|name| Some((name.parse().ok()?, name)));
        return ids
            .filter_map(|(id, name)| Some(tiles.child(name).transpose()?.map(|tile| (id, tile))))
            .collect();
    }
    let tiles = tileset.list("tiles", &["tile"])?.into_iter();
    tiles.map(|tile| Ok((tile.number("id")?.unwrap_or(0), tile))).collect()
}

/// A use of a tile.
pub struct Cell {
    pub tileset: Rc<Tileset>,
    pub tile: Rc<Tile>,
    pub label: String,
    /// That of its image.
    pub size: DVec2,
    flags: u32,
}

impl Cell {
    /// Tiled counts the tiles of an image by its size today, so any id may be one of those.
    pub fn new(tileset: Rc<Tileset>, id: u32, flags: u32) -> Result<Self, Cause> {
        let label = format!("tile {id} of tileset {:?}", tileset.name);
        let tile = match tileset.tiles.get(&id) {
            None if tileset.is_collection => {
                return Err(Cause::malformed(format_args!("there is no {label}")));
            }
            tile => tile.cloned().unwrap_or_default(),
        };
        // Tiled exports no size for a tile whose image it cannot find.
        let size = if tile.size.min_element() > 0.0 { tile.size } else { tileset.tile_size };
        if size.min_element() <= 0.0 {
            return Err(Cause::malformed(format_args!("the file gives no size for {label}")));
        }
        Ok(Self { tileset, tile, label, size, flags })
    }

    pub fn has_shapes(&self) -> bool {
        self.tile.shapes.iter().any(|shape| shape.figure().is_some())
    }

    /// Its rectangle or its collision shapes, under a [transform](Self::transform). `tag` is given each shape.
    pub fn pieces(
        &self,
        transform: DAffine2,
        is_whole: bool,
        mut tag: impl FnMut(&Object) -> Tag,
    ) -> Vec<Piece> {
        if is_whole {
            return vec![Piece::new(Figure::Rect(self.size), transform, tag(&Object::default()))];
        }
        let inward = self.tileset.diamond.map_or(DAffine2::IDENTITY, |cell_size| {
            let cell =
                Projection { cell_size, cells: DVec2::ONE, orientation: Orientation::Isometric };
            DAffine2::from_translation(DVec2::Y * (self.size - cell_size)) * cell.of_objects()
        });
        let pieces = self.tile.shapes.iter().filter_map(|shape| {
            let (figure, corner) = shape.figure()?;
            let matrix = rotation(shape.degrees) * inward.matrix2;
            let pose =
                DAffine2::from_mat2_translation(matrix, inward.transform_point2(shape.position));
            Some(Piece::new(figure, transform * pose * corner, tag(shape)))
        });
        pieces.collect()
    }

    /// From the pixels of its image, when it is drawn at a size with its bottom left corner at the origin.
    pub fn transform(&self, mut drawn: DVec2, is_hexagonal: bool) -> DAffine2 {
        let mut scale = drawn / self.size;
        if self.tileset.keeps_aspect {
            scale = DVec2::splat(scale.min_element());
        }
        let [third, diagonal, vertical, horizontal] =
            [0, 1, 2, 3].map(|bit| f64::from(self.flags >> bit & 1));
        let mut matrix = DMat2::from_diagonal(1.0 - 2.0 * DVec2::new(horizontal, vertical));
        if is_hexagonal {
            matrix = rotation(60.0 * diagonal + 120.0 * third) * matrix;
        } else if diagonal == 1.0 {
            matrix *= DMat2::from_cols(DVec2::Y, DVec2::X);
            drawn = DVec2::new(drawn.y, drawn.x);
        }
        let center = self.tileset.offset * scale + drawn * DVec2::new(0.5, -0.5);
        DAffine2::from_mat2_translation(matrix * DMat2::from_diagonal(scale), center)
            * DAffine2::from_translation(-self.size / 2.0)
    }
}
