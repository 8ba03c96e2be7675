//! The objects of an object layer.

use super::context::Context;
use super::figures::{figure, points};
use super::properties::{self, as_written, point};
use super::tiles::{Cell, Flips};
use crate::Properties;
use crate::draft::{Draft, ObjectDraft, Piece};
use crate::error::Cause;
use crate::object::About;
use glam::{DAffine2, DVec2};
use tiled::{Object, ObjectAlignment, ObjectShape};

pub fn add(object: &Object, context: &Context, draft: &mut Draft) -> Result<(), Cause> {
    let tile = object.get_tile().and_then(|it| it.get_tile());
    let mut properties = Properties::new();
    let mut class = &object.user_type;
    if let Some(tile) = &tile {
        properties = properties::convert(&tile.properties);
        class = if class.is_empty() { &tile.user_type } else { class };
    }
    properties.extend(properties::convert(&object.properties));

    let names = [&[class.as_str()], &context.names[..]].concat();
    let pieces = match cell(object) {
        Some(cell) => match tile_pieces(object, cell, &names, context, draft) {
            Ok(pieces) => pieces,
            Err(cause) => return draft.skip(cause.at(format_args!("object {}", object.id()))),
        },
        None => Vec::from_iter(
            figure(&object.shape)
                .map(|(figure, corner)| Piece::new(figure, corner, draft.tags.of(&names))),
        ),
    };
    draft.add_object(ObjectDraft {
        about: About {
            id: object.id().to_string(),
            name: object.name.clone(),
            class: class.clone(),
            layer: context.names[0].to_owned(),
            properties,
        },
        position: context.offset + point(object.x, object.y),
        degrees: as_written(object.rotation),
        pieces,
        points: points(&object.shape),
    })
}

pub fn cell<'a>(object: &Object<'a>) -> Option<Cell<'a>> {
    let tile = object.get_tile()?;
    let flips = Flips { diagonal: tile.flip_d, horizontal: tile.flip_h, vertical: tile.flip_v };
    Some(Cell { tileset: tile.get_tileset(), id: tile.id(), flips })
}

fn tile_pieces(
    object: &Object,
    cell: Cell,
    names: &[&str],
    context: &Context,
    draft: &mut Draft,
) -> Result<Vec<Piece>, Cause> {
    let given = match object.shape {
        ObjectShape::Rect { width, height } => point(width, height),
        _ => DVec2::ZERO,
    };
    // Old files give no size, and mean the tile's.
    let size = DVec2::select(given.cmpeq(DVec2::ZERO), cell.size()?, given);
    let bottom_left = (DVec2::Y - anchor(cell.tileset.object_alignment)) * size;
    let mut pieces = cell.pieces(size, context.solid, names, &mut draft.tags)?;
    for piece in &mut pieces {
        piece.transform = DAffine2::from_translation(bottom_left) * piece.transform;
    }
    Ok(pieces)
}

/// Where a tile object's position is, as a share of its size from the top left.
fn anchor(alignment: ObjectAlignment) -> DVec2 {
    DVec2::from(match alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::BottomLeft | ObjectAlignment::Unspecified => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    })
}
