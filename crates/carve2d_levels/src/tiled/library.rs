//! The tilesets and templates that a map names. Each is read once, and only if it is used.

use super::node::{Document, Node};
use super::object::Object;
use super::tileset::{Cell, Tileset};
use crate::error::Cause;
use crate::files::{self, Files};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The other bits of a global id are flags.
const ID_BITS: u32 = (1 << 28) - 1;

#[derive(Clone)]
enum Source {
    Embedded(Rc<Tileset>),
    /// The file, and the one that names it.
    File(Rc<[PathBuf; 2]>),
}

/// A tile whose tileset may not have been read.
#[derive(Clone)]
pub struct Gid {
    source: Source,
    id: u32,
    flags: u32,
}

/// A file, and its tilesets by their first global ids.
pub struct Scope<'a> {
    path: &'a Path,
    tilesets: BTreeMap<u32, Source>,
}

impl<'a> Scope<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, tilesets: BTreeMap::new() }
    }

    /// `None` for no tile.
    pub fn gid(&self, bits: u32) -> Result<Option<Gid>, Cause> {
        let global = bits & ID_BITS;
        match self.tilesets.range(..=global).next_back() {
            _ if global == 0 => Ok(None),
            Some((first, source)) => {
                Ok(Some(Gid { source: source.clone(), id: global - first, flags: bits >> 28 }))
            }
            None => Err(Cause::malformed(format_args!("tile {global} is in no tileset"))),
        }
    }
}

pub struct Library<'a, 'b> {
    pub files: &'a mut Files<'b>,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    /// Each with the length of its text. It is `None` while it is being read.
    templates: HashMap<PathBuf, Option<(Object, u64)>>,
}

impl<'a, 'b> Library<'a, 'b> {
    pub fn new(files: &'a mut Files<'b>) -> Self {
        Self { files, tilesets: HashMap::new(), templates: HashMap::new() }
    }

    pub fn scope<'c>(&mut self, path: &'c Path, tilesets: &[Node]) -> Result<Scope<'c>, Cause> {
        let mut scope = Scope::new(path);
        for node in tilesets {
            let source = match node.text("source") {
                Some(name) => Source::File([files::beside(path, &name), path.to_owned()].into()),
                None => Source::Embedded(Tileset::read(node, path, self)?.into()),
            };
            let first =
                node.number("firstgid")?.ok_or_else(|| node.fault("`firstgid` is missing"))?;
            scope.tilesets.insert(first, source);
        }
        Ok(scope)
    }

    pub fn cell(&mut self, Gid { source, id, flags }: &Gid) -> Result<Cell, Cause> {
        let tileset = match source {
            Source::Embedded(tileset) => tileset.clone(),
            Source::File(paths) => {
                let [path, named_by] = &**paths;
                if !self.tilesets.contains_key(path) {
                    let text = self.files.read(path, named_by)?;
                    let tileset = Document::parse(&text, "tileset", &mut self.files.bytes)
                        .and_then(|document| Tileset::read(&document.root()?, path, self));
                    self.tilesets
                        .insert(path.clone(), tileset.map_err(|error| error.in_file(path))?.into());
                }
                self.tilesets[path].clone()
            }
        };
        Cell::new(tileset, *id, *flags)
    }

    pub fn object(&mut self, node: &Node, scope: &Scope) -> Result<Object, Cause> {
        let template = match node.text("template") {
            Some(name) => self.template(&files::beside(scope.path, &name), scope.path)?,
            None => Object::default(),
        };
        let mut object = template.overridden(node)?;
        if let Some(bits) = node.number("gid")? {
            object.gid = scope.gid(bits)?;
        }
        Ok(object)
    }

    fn template(&mut self, path: &Path, named_by: &Path) -> Result<Object, Cause> {
        if let Some(None) = self.templates.get(named_by) {
            return Err(Cause::malformed("a template cannot name another, or itself in a cycle"));
        }
        if !self.templates.contains_key(path) {
            let text = self.files.read(path, named_by)?;
            self.templates.insert(path.to_owned(), None);
            let object = self.read_template(path, &text).map_err(|cause| cause.in_file(path))?;
            self.templates.insert(path.to_owned(), Some((object, text.len() as u64)));
        }
        let (object, length) = self.templates[path].clone().unwrap_or_default();
        self.files.bytes.spend(length)?;
        Ok(object)
    }

    fn read_template(&mut self, path: &Path, text: &str) -> Result<Object, Cause> {
        let document = Document::parse(text, "template", &mut self.files.bytes)?;
        let root = document.root()?;
        let scope = self.scope(path, root.child("tileset")?.as_slice())?;
        self.object(&root.child("object")?.ok_or_else(|| root.fault("it has no object"))?, &scope)
    }
}
