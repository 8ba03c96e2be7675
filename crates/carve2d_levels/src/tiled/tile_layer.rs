//! The tiles of a tile layer.

use super::context::Context;
use super::tiles::{Cell, Flips};
use crate::draft::{Draft, Figure, Piece, Stamp};
use crate::error::Cause;
use glam::{DAffine2, DVec2};
use std::collections::BTreeMap;
use tiled::{ChunkData, LayerTile, TileLayer, TileRenderSize};

/// A box that is up to this many cells wide may go on a grid of its own size. Neighbouring cells
/// then use different grids, so wider ones would need too many.
const WIDEST_BLOCK: f64 = 4.0;

pub fn add(layer: &TileLayer, context: &Context, draft: &mut Draft) -> Result<(), Cause> {
    let cell_size = context.cell_size;
    // Each kind of cell, in the order met, with the bottom left corners of its uses.
    let (mut kinds, mut indices) = (Vec::<(Cell, Vec<DVec2>)>::new(), BTreeMap::new());
    for_each_tile(layer, |[column, row], tile| {
        let flips = Flips { diagonal: tile.flip_d, horizontal: tile.flip_h, vertical: tile.flip_v };
        let index = *indices.entry((tile.tileset_index(), tile.id(), flips)).or_insert_with(|| {
            kinds.push((Cell { tileset: tile.get_tileset(), id: tile.id(), flips }, Vec::new()));
            kinds.len() - 1
        });
        let corner = DVec2::new(column.into(), (row + 1).into()) * cell_size;
        kinds[index].1.push(context.offset + corner);
    });
    for (cell, places) in kinds {
        match pieces(cell, cell_size, context, draft) {
            Ok(pieces) => {
                add_stamp(Stamp { label: cell.label(), pieces, places }, cell_size, draft)?;
            }
            Err(cause) => draft.skip(cause)?,
        }
    }
    Ok(())
}

fn pieces(
    cell: Cell,
    cell_size: DVec2,
    context: &Context,
    draft: &mut Draft,
) -> Result<Vec<Piece>, Cause> {
    let drawn = match cell.tileset.tile_render_size {
        TileRenderSize::Grid => cell_size,
        TileRenderSize::Tile => cell.size()?,
    };
    cell.pieces(drawn, context.solid, &context.names, &mut draft.tags)
}

/// Takes out the boxes that line up from cell to cell, since those are much quicker together.
fn add_stamp(mut stamp: Stamp, cell_size: DVec2, draft: &mut Draft) -> Result<(), Cause> {
    let lines_up = |side: f64, cell: f64| {
        cell % side == 0.0 || (side > cell && side % cell == 0.0 && side <= WIDEST_BLOCK * cell)
    };
    for piece in std::mem::take(&mut stamp.pieces) {
        match piece.as_block() {
            Some((min, size)) if lines_up(size.x, cell_size.x) && lines_up(size.y, cell_size.y) => {
                for &place in &stamp.places {
                    draft.blocks.add(place + min, size, piece.tag)?;
                }
            }
            Some((min, size)) if size.x >= cell_size.x => {
                // Neighbours in a row overlap, as boxes that are drawn by hand do, and make one box.
                let is_next = |a: &DVec2, b: &DVec2| ((b - a) / cell_size).round() == DVec2::X;
                for run in stamp.places.chunk_by(is_next) {
                    let figure = Figure::Rect(size + (run[run.len() - 1] - run[0]));
                    let pieces =
                        vec![Piece::new(figure, DAffine2::from_translation(min), piece.tag)];
                    draft.add_stamp(Stamp {
                        label: stamp.label.clone(),
                        pieces,
                        places: vec![run[0]],
                    })?;
                }
            }
            _ => stamp.pieces.push(piece),
        }
    }
    draft.add_stamp(stamp)
}

fn for_each_tile<'a>(layer: &TileLayer<'a>, mut visit: impl FnMut([i32; 2], LayerTile<'a>)) {
    let cells = |columns: u32, rows: u32| {
        (0..rows as i32).flat_map(move |y| (0..columns as i32).map(move |x| [x, y]))
    };
    match layer {
        TileLayer::Finite(layer) => {
            for [x, y] in cells(layer.width(), layer.height()) {
                layer.get_tile(x, y).into_iter().for_each(|tile| visit([x, y], tile));
            }
        }
        TileLayer::Infinite(layer) => {
            // They come in a hash map's order, which would change the result's bits from run to run.
            let mut chunks: Vec<_> = layer.chunks().collect();
            chunks.sort_by_key(|&((x, y), _)| (y, x));
            for ((left, top), chunk) in chunks {
                let [left, top] = [left * ChunkData::WIDTH as i32, top * ChunkData::HEIGHT as i32];
                for [x, y] in cells(ChunkData::WIDTH, ChunkData::HEIGHT) {
                    chunk.get_tile(x, y).into_iter().for_each(|it| visit([left + x, top + y], it));
                }
            }
        }
    }
}
