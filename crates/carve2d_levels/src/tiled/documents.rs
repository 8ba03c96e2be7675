//! Gathers a map's files, and hands them to the `tiled` crate.
//!
//! That crate trusts its input: it follows cycles, decompresses without end and allocates what a
//! file declares. So it sees only [rewritten](super::rewrite) copies, which are within the limits.

use super::rewrite::{self, number};
use super::tile_data;
use crate::error::{Cause, Error};
use crate::files::{self, Files};
use crate::limits::{self, Budget};
use crate::xml;
use roxmltree::Node;
use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use tiled::{Loader, Map, ResourceCache};

struct Documents<'a, 'b> {
    files: &'a mut Files<'b>,
    /// Each comes after those that it names, and `tiled` knows it by its index.
    finished: Vec<(PathBuf, Rc<[u8]>)>,
    indices: HashMap<(PathBuf, &'static str), usize>,
    /// The files that are being read, each named by the one before.
    open: Vec<PathBuf>,
    cells: Budget,
    tileset_tiles: Budget,
}

pub fn load_map(path: &Path, text: &str, files: &mut Files) -> Result<Map, Error> {
    let mut documents = Documents {
        files,
        finished: Vec::new(),
        indices: HashMap::new(),
        open: Vec::new(),
        cells: Budget::new(limits::CELLS),
        tileset_tiles: Budget::new(limits::TILESET_TILES),
    };
    let map = documents.add(path, text, "map")?;
    let (finished, opened) = (documents.finished, RefCell::new(Vec::new()));
    let mut loader = Loader::with_reader(|name: &Path| {
        let index = name.to_string_lossy().parse::<usize>().map_err(io::Error::other)?;
        let (_, text) = finished.get(index).ok_or(io::ErrorKind::NotFound)?;
        opened.borrow_mut().push(index);
        io::Result::Ok(Cursor::new(text.clone()))
    });
    loader.load_tmx_map(map.to_string()).map_err(|error| {
        // Its errors name no file. The one at fault is the last that it opened and did not cache.
        let is_unfinished = |index: &usize| {
            let (cache, name) = (loader.cache(), index.to_string());
            cache.get_tileset(&name).is_none() && cache.get_template(&name).is_none()
        };
        let at_fault = opened.take().into_iter().rfind(is_unfinished).unwrap_or(map);
        Cause::malformed(error).in_file(&finished[at_fault].0)
    })
}

impl Documents<'_, '_> {
    /// Adds a file and all that it names. Returns its index.
    fn add(&mut self, path: &Path, text: &str, root: &'static str) -> Result<usize, Error> {
        let here = |cause: Cause| cause.in_file(path);
        if text.trim_start().starts_with('{') {
            let message = format!("Tiled's JSON format is not supported; save the {root} as XML");
            return Err(here(Cause::unsupported(message)));
        }
        let document = xml::parse(text, root, &mut self.files.bytes).map_err(here)?;
        self.open.push(path.to_owned());
        let mut references = HashMap::new();
        for node in document.descendants().filter(Node::is_element) {
            self.spend(node).map_err(|cause| here(cause.at(xml::place(node))))?;
            if let Some((reference, root)) = rewrite::reference(node) {
                references.insert(node.id(), self.follow(path, reference, root)?);
            }
        }
        self.open.pop();
        let mut finish = |root, references: &_| {
            let rewritten = rewrite::document(root, references).map_err(here)?;
            self.finished.push((path.to_owned(), rewritten.into()));
            Ok(self.finished.len() - 1)
        };
        // `tiled` reports any fault of an embedded tileset as a missing `source`, so each is split off.
        for node in xml::elements(document.root_element()) {
            if node.has_tag_name("tileset") && !references.contains_key(&node.id()) {
                references.insert(node.id(), finish(node, &references)?);
            }
        }
        finish(document.root_element(), &references)
    }

    /// Counts what an element declares, before anything is allocated for it.
    fn spend(&mut self, node: Node) -> Result<(), Cause> {
        match node.tag_name().name() {
            "tileset" => self.tileset_tiles.spend(number(node, "tilecount")?.unwrap_or(0)),
            "data" | "chunk" => self.cells.spend(tile_data::stored_cells(node)?),
            _ => Ok(()),
        }
    }

    fn follow(&mut self, from: &Path, reference: &str, root: &'static str) -> Result<usize, Error> {
        let key = (files::beside(from, reference), root);
        let (path, here) = (&key.0, |cause: Cause| cause.in_file(from));
        if let Some(&index) = self.indices.get(&key) {
            // Each use of a template copies it.
            self.files.bytes.spend(self.finished[index].1.len() as u64).map_err(here)?;
            return Ok(index);
        }
        if self.open.contains(path) {
            let message = format!("its {root} {reference:?} leads back to it, in a cycle");
            return Err(here(Cause::malformed(message)));
        }
        limits::FILE_NESTING.check(self.open.len() as u64).map_err(here)?;
        let text = self.files.read(path, from)?;
        let index = self.add(path, &text, root)?;
        self.indices.insert(key, index);
        Ok(index)
    }
}
