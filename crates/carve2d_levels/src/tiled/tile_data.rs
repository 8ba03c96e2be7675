//! A layer's tiles in any encoding, decompressed no further than the layer's size.

use super::rewrite::number;
use crate::error::Cause;
use crate::xml;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use roxmltree::Node;
use ruzstd::decoding::StreamingDecoder;
use std::io::{self, Read};

pub const GID_BITS: u32 = (1 << 28) - 1;

/// It means nothing on an orthogonal map, but `tiled` would take it for part of the number.
pub const HEX_ROTATION_BIT: u32 = 1 << 28;

/// Keeps the far side of a chunk within `i32`.
const FARTHEST_CHUNK: u32 = 1 << 30;

/// Whether an element is the `<data>` of a finite layer, or a `<chunk>` of an infinite one.
pub fn holds_tiles(node: Node) -> bool {
    let is_infinite = || node.document().root_element().attribute("infinite") == Some("1");
    let is_in_layer = || node.parent().is_some_and(|it| it.has_tag_name("layer"));
    match node.tag_name().name() {
        "chunk" => true,
        // Tiles outside chunks in an infinite map would be dropped, so they are read and refused.
        "data" if is_in_layer() => !is_infinite() || !xml::text(node).trim().is_empty(),
        _ => false,
    }
}

/// The cells that `tiled` allocates for an element. It keeps an infinite layer in whole squares.
pub fn stored_cells(node: Node) -> Result<u64, Cause> {
    if !holds_tiles(node) {
        return Ok(0);
    }
    let step = if node.has_tag_name("chunk") { tiled::ChunkData::WIDTH.into() } else { 1 };
    let [columns, rows] = size(node)?.map(|it| it.next_multiple_of(step));
    Ok(columns.saturating_mul(rows))
}

pub fn check_gid(bits: u32, first_gid: u32) -> Result<(), Cause> {
    match bits & GID_BITS {
        gid if gid == 0 || gid >= first_gid => Ok(()),
        gid => Err(Cause::malformed(format_args!("tile {gid} is in no tileset"))),
    }
}

/// Writes the tiles of an element that [holds them](holds_tiles), uncompressed.
pub fn write_base64(node: Node, first_gid: u32, text: &mut String) -> Result<(), Cause> {
    check_placing(node)?;
    let [columns, rows] = size(node)?;
    let length = 4 * columns * rows;
    let mut bytes = decode(node, length)?;
    if bytes.len() as u64 != length {
        let found = match bytes.len() as u64 {
            found if found < length => format!("only {}", found / 4),
            _ => "more".to_owned(),
        };
        let message = format!("there should be {columns} × {rows} tiles, and there are {found}");
        return Err(Cause::malformed(message));
    }
    for cell in bytes.as_chunks_mut().0 {
        let bits = u32::from_le_bytes(*cell);
        check_gid(bits, first_gid)?;
        *cell = (bits & !HEX_ROTATION_BIT).to_le_bytes();
    }
    BASE64_STANDARD.encode_string(bytes, text);
    Ok(())
}

fn check_placing(node: Node) -> Result<(), Cause> {
    let is_infinite = node.document().root_element().attribute("infinite") == Some("1");
    if is_infinite != node.has_tag_name("chunk") {
        return Err(Cause::malformed("tiles are in chunks if and only if the map is infinite"));
    }
    for name in ["x", "y"] {
        if number::<i32>(node, name)?.is_some_and(|it| it.unsigned_abs() > FARTHEST_CHUNK) {
            return Err(Cause::malformed("the chunk is too far from the origin"));
        }
    }
    Ok(())
}

/// The columns and rows.
fn size(node: Node) -> Result<[u64; 2], Cause> {
    let owner = node.parent_element().filter(|_| node.has_tag_name("data")).unwrap_or(node);
    let side = |name| match number::<u32>(owner, name)? {
        None | Some(0) => Err(Cause::malformed(format_args!("`{name}` is missing or zero"))),
        Some(side) => Ok(u64::from(side)),
    };
    Ok([side("width")?, side("height")?])
}

/// Four bytes for each tile. There should be `length` in all.
fn decode(node: Node, length: u64) -> Result<Vec<u8>, Cause> {
    let data = node.ancestors().find(|it| it.has_tag_name("data")).unwrap_or(node);
    let compression = data.attribute("compression").unwrap_or_default();
    match (data.attribute("encoding"), compression) {
        (None, "") => {
            from_numbers(xml::elements(node).map(|it| it.attribute("gid").unwrap_or("0")))
        }
        (Some("csv"), "") => from_numbers(xml::text(node).trim().split_terminator(',')),
        (Some("base64"), "" | "zlib" | "gzip" | "zstd") => {
            let text: String = xml::text(node).split_ascii_whitespace().collect();
            let packed = BASE64_STANDARD.decode(text).map_err(|error| {
                Cause::malformed(format_args!("the tiles are not valid base64: {error}"))
            })?;
            decompress(&packed, compression, length).map_err(|error| {
                Cause::malformed(format_args!("the tiles are not valid {compression}: {error}"))
            })
        }
        (encoding, _) => Err(Cause::unsupported(format_args!(
            "encoding {:?} with compression {compression:?} is not supported",
            encoding.unwrap_or_default()
        ))),
    }
}

fn from_numbers<'a>(numbers: impl Iterator<Item = &'a str>) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    for text in numbers.map(str::trim) {
        let refused = |_| Cause::malformed(format_args!("\"{text:.20}\" is not a tile's number"));
        bytes.extend(text.parse::<u32>().map_err(refused)?.to_le_bytes());
    }
    Ok(bytes)
}

/// Stops one byte after `length`, which is enough to tell that there are too many.
fn decompress(packed: &[u8], compression: &str, length: u64) -> io::Result<Vec<u8>> {
    let decoder: Box<dyn Read> = match compression {
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
        _ => Box::new(packed),
    };
    let mut bytes = Vec::new();
    decoder.take(length + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
