//! A layer's tiles in any encoding, decompressed no further than the layer's size.

use super::node::Node;
use crate::error::Cause;
use crate::limits::Budget;
use crate::xml;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use glam::DVec2;
use ruzstd::decoding::StreamingDecoder;
use std::collections::BTreeMap;
use std::io::{self, Read};

/// The column and row of each use of each global id, with its flags.
pub fn read(layer: &Node, cells: &mut Budget) -> Result<BTreeMap<u32, Vec<DVec2>>, Cause> {
    let data = match layer {
        Node::Xml(_) => layer.child("data")?.unwrap_or(layer.clone()),
        Node::Json(..) => layer.clone(),
    };
    let shift = layer.point(["x", "y"], DVec2::ZERO)?;
    let chunks = data.list("chunks", &["chunk"])?;
    let mut blocks: Vec<[&Node; 2]> = chunks.iter().map(|chunk| [chunk, chunk]).collect();
    if chunks.is_empty() {
        blocks.push([layer, &data]);
    }
    let mut uses = BTreeMap::<u32, Vec<DVec2>>::new();
    for [frame, tiles] in blocks {
        let first =
            if chunks.is_empty() { shift } else { frame.point(["x", "y"], DVec2::ZERO)? + shift };
        let columns: u32 = frame.number("width")?.unwrap_or(0);
        let rows: u32 = frame.number("height")?.unwrap_or(0);
        let count = u64::from(columns) * u64::from(rows);
        cells.spend(count)?;
        let ids = decode(&data, tiles, count as usize).map_err(|message| tiles.fault(message))?;
        for (id, index) in ids.into_iter().zip(0u32..).filter(|&(id, _)| id != 0) {
            let cell = DVec2::new((index % columns).into(), (index / columns).into());
            uses.entry(id).or_default().push(first + cell);
        }
    }
    Ok(uses)
}

fn decode(data: &Node, tiles: &Node, count: usize) -> Result<Vec<u32>, String> {
    let text = match tiles {
        Node::Xml(node) => xml::text(*node).into(),
        Node::Json(..) => tiles.text("data").unwrap_or_default(),
    };
    let text = text.trim().trim_matches(['[', ']']).trim();
    let compression = data.text("compression").unwrap_or_default();
    let ids = match (tiles, data.text("encoding").as_deref()) {
        // Tiled leaves out the empty cells at the end of these.
        (Node::Xml(node), _) if text.is_empty() => {
            let ids = xml::elements(*node).filter(|child| child.has_tag_name("tile"));
            let mut ids = numbers(ids.map(|tile| tile.attribute("gid").unwrap_or("0")), count)?;
            ids.resize(ids.len().max(count), 0);
            ids
        }
        _ if text.is_empty() => return Ok(Vec::new()),
        (_, None | Some("csv")) => numbers(text.split_terminator(','), count)?,
        (_, Some("base64")) => {
            let packed = BASE64_STANDARD.decode(text.split_ascii_whitespace().collect::<String>());
            let packed =
                packed.map_err(|error| format!("the tiles are not valid base64: {error}"))?;
            let bytes = decompress(&packed, &compression, count)
                .map_err(|error| format!("the tiles cannot be read as {compression}: {error}"))?;
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
        (_, Some(encoding)) => return Err(format!("Tiled has no encoding \"{encoding:.20}\"")),
    };
    match ids.len() {
        found if found < count => {
            Err(format!("there should be {count} tiles, and there are only {found}"))
        }
        found if found > count => Err(format!("there should be {count} tiles, and there are more")),
        _ => Ok(ids),
    }
}

/// Like `decompress`, it stops one tile after `count`, which is enough to tell that there are too many.
fn numbers<'a>(texts: impl Iterator<Item = &'a str>, count: usize) -> Result<Vec<u32>, String> {
    let parse =
        |text: &str| text.parse().map_err(|_| format!("\"{text:.20}\" is not a tile's number"));
    texts.take(count + 1).map(str::trim).map(parse).collect()
}

fn decompress(packed: &[u8], compression: &str, count: usize) -> io::Result<Vec<u8>> {
    let decoder: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
        _ => return Err(io::Error::other("Tiled has no such compression")),
    };
    let mut bytes = Vec::new();
    decoder.take(4 * (count as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}
