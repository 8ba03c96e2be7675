//! SVG drawings. `usvg` would turn circles and arcs into cubics, so this builds on its parsers.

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
use crate::error::{Cause, Error};
use crate::files::Files;
use crate::limits::Budget;
use crate::xml;
use draw::Drawer;
use glam::DVec2;
use sheet::Sheet;
use std::path::Path;

/// What CSS gives an image that has no size of its own.
const DEFAULT_VIEWPORT: DVec2 = DVec2::new(300.0, 150.0);

pub fn read(path: &Path, text: &str, files: &mut Files, draft: &mut Draft) -> Result<(), Error> {
    add_drawing(text, &mut files.bytes, draft).map_err(|cause| cause.in_file(path))
}

fn add_drawing(text: &str, bytes: &mut Budget, draft: &mut Draft) -> Result<(), Cause> {
    let document = xml::parse(text, "svg", bytes)?;
    let root = document.root_element();
    let styles = sheet::texts(&document, draft)?;
    let mut sheet = Sheet::new(&styles, draft)?;
    let frame = transforms::frame(&sheet.declared(root, DEFAULT_VIEWPORT)?);
    let frame = frame.map_err(|cause| cause.at(xml::place(root)))?;
    draft.corners = frame.map(|(min, size)| [min, min + size]);
    draft.properties = elements::data(root);
    let viewport = frame.map_or(DEFAULT_VIEWPORT, |(_, size)| size);
    select::add_all(root, viewport, Drawer::new(&document, sheet, bytes), draft)
}
