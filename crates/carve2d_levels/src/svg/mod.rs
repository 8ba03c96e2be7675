//! SVG drawings.
//!
//! This builds on the parsers of `usvg`, and not on its tree, which in version 0.51 is in `f32`: two boxes that meet at
//! x = 1000.3 come out 10⁻⁵ apart. It also drops hidden and empty elements, labels and classes, and goes on in
//! silence past a CSS transform with units, a custom property and a broken path.

mod css;
mod declared;
mod draw;
mod elements;
mod paint;
mod path_data;
mod scope;
mod select;
mod shapes;
mod sheet;
mod transforms;

use crate::draft::Draft;
use crate::error::Cause;
use crate::files::Files;
use crate::{limits, xml};
use draw::Drawer;
use flate2::read::GzDecoder;
use glam::DVec2;
use sheet::Sheet;
use std::io::Read;

/// What CSS gives an image that has no size of its own.
const DEFAULT_VIEWPORT: DVec2 = DVec2::new(300.0, 150.0);

/// Stops one byte past the limit.
pub fn unpacked(packed: &[u8]) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    let read = GzDecoder::new(packed).take(limits::BYTES.most + 1).read_to_end(&mut bytes);
    read.map_err(|error| Cause::malformed(format_args!("the file is not valid gzip: {error}")))?;
    Ok(bytes)
}

pub fn read(bytes: &[u8], files: &mut Files, draft: &mut Draft) -> Result<(), Cause> {
    let text = files.decode(bytes)?;
    let document = xml::parse(&text, "svg", &mut files.bytes)?;
    let root = document.root_element();
    let styles = sheet::texts(&document, draft)?;
    let mut sheet = Sheet::new(&styles, draft)?;
    let frame = transforms::frame(&sheet.declared(root, DEFAULT_VIEWPORT)?);
    let frame = frame.map_err(|cause| cause.at(xml::place(root)))?;
    draft.corners = frame.map(|(min, size)| [min, min + size]);
    draft.properties = elements::data(root);
    let viewport = frame.map_or(DEFAULT_VIEWPORT, |(_, size)| size);
    select::add_all(root, viewport, Drawer::new(&document, sheet, &mut files.bytes), draft)
}
