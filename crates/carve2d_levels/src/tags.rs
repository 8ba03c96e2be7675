//! Turns a file's names into tags.

use crate::Options;
use carve2d::Tag;
use std::collections::{BTreeMap, BTreeSet};

pub struct Tags<'a> {
    chosen: &'a BTreeMap<String, u32>,
    pub by_name: BTreeMap<String, Tag>,
    taken: BTreeSet<u32>,
    last_fresh: u32,
}

impl<'a> Tags<'a> {
    pub fn new(options: &'a Options) -> Self {
        let chosen = &options.tags;
        let by_name = chosen.iter().map(|(name, &tag)| (name.clone(), Tag(tag))).collect();
        Self { chosen, by_name, taken: chosen.values().copied().collect(), last_fresh: 0 }
    }

    /// The tag of something with these names, the most specific first.
    pub fn of(&mut self, names: &[&str]) -> Tag {
        self.numbered(names, 1)
    }

    /// The same, unless the options give a tag to one of a longer list, whose other names never get a free one.
    pub fn of_any(&mut self, all: &[&str], names: &[&str]) -> Tag {
        self.chosen(all).unwrap_or_else(|| self.of(names))
    }

    /// The tag that the options give to the first of these names that has one.
    fn chosen(&self, names: &[&str]) -> Option<Tag> {
        names.iter().find_map(|&name| self.chosen.get(name)).copied().map(Tag)
    }

    /// As [`of`](Self::of), but a new name gets this number, unless another name has it.
    pub fn numbered(&mut self, names: &[&str], number: u32) -> Tag {
        let first = names.iter().find(|name| !name.is_empty());
        self.chosen(names)
            .or_else(|| first.map(|name| self.named(name, number)))
            .unwrap_or_default()
    }

    fn named(&mut self, name: &str, mut number: u32) -> Tag {
        if let Some(&tag) = self.by_name.get(name) {
            return tag;
        }
        while !self.taken.insert(number) {
            self.last_fresh += 1;
            number = self.last_fresh;
        }
        self.by_name.insert(name.to_owned(), Tag(number));
        Tag(number)
    }
}
