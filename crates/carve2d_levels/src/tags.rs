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
        let first = names.iter().find(|name| !name.is_empty());
        self.chosen(names).or_else(|| first.map(|name| self.named(name))).unwrap_or_default()
    }

    /// The tag that the options give to the first of these names that has one.
    pub fn chosen(&self, names: &[&str]) -> Option<Tag> {
        names.iter().find_map(|&name| self.chosen.get(name)).copied().map(Tag)
    }

    /// Keeps a number that the file itself gives from being handed to another name.
    pub fn reserve(&mut self, name: Option<&str>, tag: Tag) {
        self.taken.insert(tag.0);
        if let Some(name) = name {
            self.by_name.entry(name.to_owned()).or_insert(tag);
        }
    }

    fn named(&mut self, name: &str) -> Tag {
        if let Some(&tag) = self.by_name.get(name) {
            return tag;
        }
        self.last_fresh += 1;
        while self.taken.contains(&self.last_fresh) {
            self.last_fresh += 1;
        }
        self.by_name.insert(name.to_owned(), Tag(self.last_fresh));
        Tag(self.last_fresh)
    }
}
