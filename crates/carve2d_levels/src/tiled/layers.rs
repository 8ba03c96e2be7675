//! Walks a map's layers and groups, and takes their tiles and objects.

use super::library::{Library, Scope};
use super::node::Node;
use super::object::Object;
use super::projection::{Orientation, Projection};
use super::tileset::{Cell, Tile};
use super::{properties, tile_data};
use crate::draft::{Draft, Lattice, ObjectDraft, Piece, Stamp};
use crate::error::Cause;
use crate::limits::Budget;
use crate::object::About;
use crate::options::Role;
use crate::{LayerTile, Tiles, names};
use carve2d::Tag;
use glam::{DAffine2, DVec2};

pub struct Layers<'a, 'b, 'c> {
    pub library: Library<'a, 'b>,
    pub draft: &'a mut Draft<'c>,
    pub cells: Budget,
    /// Whether any map has had tiles and no collision shapes.
    pub is_undecided: bool,
    /// Whether any tile layer of this map has tiles or is left out, and whether any that is taken has collision shapes.
    pub has_tiles: bool,
    pub has_shapes: bool,
    /// The classes and properties of the tiles of those that are taken.
    pub tile_names: Vec<String>,
}

/// What a layer's contents take from the layer, its groups and the map.
#[derive(Clone)]
pub struct Context<'a> {
    pub scope: &'a Scope<'a>,
    pub projection: Projection,
    pub offset: DVec2,
    /// The layer's name, and then those of its groups from the inside out.
    pub names: Vec<&'a str>,
    /// Their classes.
    pub classes: Vec<&'a str>,
    pub is_hidden: bool,
}

impl Layers<'_, '_, '_> {
    pub fn add_children(&mut self, parent: &Node, outer: &Context) -> Result<(), Cause> {
        for layer in parent.list("layers", &["layer", "objectgroup", "group", "imagelayer"])? {
            let name = layer.text("name").unwrap_or_default();
            self.add(&layer, &name, outer)
                .map_err(|cause| cause.at(format_args!("layer {name:?}")))?;
        }
        Ok(())
    }

    fn add(&mut self, layer: &Node, name: &str, outer: &Context) -> Result<(), Cause> {
        self.draft.layers.push(name.to_owned());
        self.draft
            .layer_properties
            .entry(name.to_owned())
            .or_default()
            .extend(properties::read(layer)?);
        let class = layer.text("class").unwrap_or_default();
        let is_hidden = layer.flag("visible") == Some(false)
            || layer.number("opacity")? == Some(0.0)
            || layer.point(["parallaxx", "parallaxy"], DVec2::ONE)? != DVec2::ONE;
        let context = Context {
            names: [&[name], &outer.names[..]].concat(),
            classes: [&[&*class], &outer.classes[..]].concat(),
            offset: outer.offset + layer.point(["offsetx", "offsety"], DVec2::ZERO)?,
            is_hidden: outer.is_hidden || is_hidden,
            ..*outer
        };
        let kind = match layer {
            Node::Xml(node) => node.tag_name().name().into(),
            Node::Json(..) => layer.text("type").unwrap_or_default(),
        };
        match (&*kind, self.draft.options.role(&context.names, context.is_hidden)) {
            ("group", _) => self.add_children(layer, &context)?,
            ("objectgroup", Some(role)) => self.add_objects(layer, role, &context)?,
            ("layer" | "tilelayer", Some(role)) => self.add_tiles(layer, role, &context)?,
            ("layer" | "tilelayer", None) => self.has_tiles = true,
            _ => {}
        }
        Ok(())
    }

    /// A tile that its collection lacks is skipped.
    fn or_skip<V>(&mut self, result: Result<V, Cause>) -> Result<Option<V>, Cause> {
        result.map(Some).or_else(|cause| self.draft.skip(cause).map(|()| None))
    }

    fn add_tiles(&mut self, layer: &Node, role: Role, context: &Context) -> Result<(), Cause> {
        let options = self.draft.options;
        let projection = context.projection;
        let mut uses = Vec::new();
        for (bits, cells) in tile_data::read(layer, &mut self.cells)? {
            let cell = context
                .scope
                .gid(bits)
                .and_then(|gid| gid.map(|gid| self.library.cell(&gid)).transpose());
            let Some(cell) = self.or_skip(cell)?.flatten() else { continue };
            let corners: Vec<DVec2> =
                cells.into_iter().map(|cell| projection.corner(cell)).collect();
            let center =
                |&corner| (context.offset + projection.cell_size / 2.0 + corner) * options.axes();
            self.draft.tiles.push(LayerTile {
                layer: context.names[0].to_owned(),
                class: cell.tile.class.clone(),
                properties: cell.tile.properties.clone(),
                shape_properties: cell
                    .tile
                    .shapes
                    .iter()
                    .map(|shape| shape.properties.clone())
                    .collect(),
                centers: corners.iter().map(|corner: &DVec2| center(corner).to_array()).collect(),
            });
            let own = tile_names(&cell.tile);
            if role != Role::Objects && names::is_picked(options.tiles_with.as_deref(), &own) {
                uses.push((cell, corners));
            }
            self.has_tiles = true;
            self.tile_names.extend(own);
        }
        let has_shapes = uses.iter().any(|(cell, _)| cell.has_shapes());
        self.has_shapes |= has_shapes;
        if options.tiles == Tiles::Shapes
            && role != Role::Unnamed
            && !has_shapes
            && !uses.is_empty()
        {
            self.draft
                .skipped
                .push(format!("layer {:?} has no collision shapes", context.names[0]));
        }
        for (cell, places) in uses {
            let is_whole = match options.tiles {
                Tiles::Auto if options.tiles_with.is_some() => !cell.has_shapes(),
                Tiles::Auto => role != Role::Unnamed && !has_shapes,
                chosen => chosen == Tiles::Whole,
            };
            let drawn = if cell.tileset.fills_cell { projection.cell_size } else { cell.size };
            let transform = DAffine2::from_translation(DVec2::Y * projection.cell_size)
                * cell.transform(drawn, projection.is_hexagonal());
            let pieces =
                cell.pieces(transform, is_whole, |shape| self.tag(&[shape], &cell.tile, context));
            let lattice = Some(Lattice { origin: context.offset, cell_size: projection.pitch() });
            self.draft.add_stamp(Stamp { label: cell.label, pieces, places, lattice })?;
        }
        Ok(())
    }

    fn add_objects(&mut self, layer: &Node, role: Role, context: &Context) -> Result<(), Cause> {
        let mut objects = Vec::new();
        for node in layer.list("objects", &["object"])? {
            let object = self.library.object(&node, context.scope)?;
            if object.is_hidden && role == Role::Unnamed {
                continue;
            }
            let cell = object.gid.as_ref().map(|gid| self.library.cell(gid)).transpose();
            if let Some(cell) =
                self.or_skip(cell.map_err(|error| error.at(format_args!("object {}", object.id))))?
            {
                objects.push((object, cell));
            }
        }
        let is_whole = match self.draft.options.tiles {
            Tiles::Auto => {
                !objects.iter().filter_map(|(_, cell)| cell.as_ref()).any(Cell::has_shapes)
            }
            chosen => chosen == Tiles::Whole,
        };
        self.library
            .files
            .bytes
            .spend(objects.iter().flat_map(|(_, cell)| cell).map(|cell| cell.tile.weight).sum())?;
        for (object, cell) in objects {
            let object = self.draft_of(object, cell, is_whole, role, context);
            self.draft.add_object(object, role)?;
        }
        Ok(())
    }

    fn draft_of(
        &mut self,
        object: Object,
        cell: Option<Cell>,
        is_whole: bool,
        role: Role,
        context: &Context,
    ) -> ObjectDraft {
        let outward = context.projection.of_objects();
        let tile = cell.as_ref().map(|cell| cell.tile.clone()).unwrap_or_default();
        let pieces = match &cell {
            Some(cell) => {
                // Old files give no size, and mean the tile's.
                let size = DVec2::select(object.size.cmpeq(DVec2::ZERO), cell.size, object.size);
                let bottom_left =
                    (DVec2::Y - anchor(&cell.tileset.alignment, context.projection)) * size;
                let transform =
                    DAffine2::from_translation(bottom_left) * cell.transform(size, false);
                cell.pieces(transform, is_whole, |shape| {
                    self.tag(&[shape, &object], &tile, context)
                })
            }
            None => Vec::from_iter(object.figure().map(|(figure, corner)| {
                let transform = DAffine2::from_mat2(outward.matrix2) * corner;
                Piece::new(figure, transform, self.tag(&[&object], &tile, context))
            })),
        };
        let has_shapes = cell.is_some_and(|cell| cell.has_shapes());
        ObjectDraft {
            position: context.offset + outward.transform_point2(object.position),
            degrees: object.degrees,
            pieces,
            points: object.points.iter().map(|&point| outward.transform_vector2(point)).collect(),
            about: About {
                id: object.id,
                name: object.name,
                class: if object.class.is_empty() { tile.class.clone() } else { object.class },
                layer: context.names[0].to_owned(),
                properties: tile.properties.clone().into_iter().chain(object.properties).collect(),
                is_solid: role == Role::Solid || (role == Role::Unnamed && has_shapes),
            },
        }
    }

    /// The tag of a shape, given it and the object that it is a part of.
    fn tag(&mut self, owners: &[&Object], tile: &Tile, context: &Context) -> Tag {
        let classes: Vec<&str> =
            owners.iter().map(|owner| &*owner.class).chain([&*tile.class]).collect();
        let all = owners.iter().map(|owner| &owner.properties).chain([&tile.properties]);
        let marks: Vec<String> = all.flat_map(properties::names).collect();
        let marks: Vec<&str> = marks.iter().map(String::as_str).collect();
        let all = [&classes[..], &marks, &context.names, &context.classes].concat();
        self.draft.tags.of_any(&all, &[&classes[..], &context.names].concat())
    }
}

fn tile_names(tile: &Tile) -> Vec<String> {
    [vec![tile.class.clone()], properties::names(&tile.properties)].concat()
}

/// Where a tile object's position is, as a share of its size from the top left.
fn anchor(alignment: &str, projection: Projection) -> DVec2 {
    let alignment = match alignment {
        "" | "unspecified" if projection.orientation == Orientation::Isometric => "bottom",
        "" | "unspecified" => "bottomleft",
        given => given,
    };
    let has = |side: &str| f64::from(alignment.contains(side));
    DVec2::new(1.0 - has("left") + has("right"), 1.0 - has("top") + has("bottom")) / 2.0
}
