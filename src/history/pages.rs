//! Copies of a list that share what they have in common: a persistent vector.

use super::{Bookmark, Changes};
use crate::math::StableSort;
use alloc::{sync::Arc, vec::Vec};

/// A page has 16 items, or 16 smaller pages.
const BITS: u32 = 4;

/// The top page spans all the places that a `u32` can name.
const TOP_SPAN: u64 = 1 << u32::BITS;

/// A list that never changes.
pub struct Pages<Item> {
    top: Page<Item>,
    len: usize,
}

enum Page<Item> {
    Items(Arc<[Item]>),
    Pages(Arc<[Self]>),
}

/// The latest copy of a list that is being edited, if one has been made.
pub struct LastCopy<Item>(Option<(Pages<Item>, Bookmark)>);

impl<Item> LastCopy<Item> {
    /// A copy of the list as it is now. `item` is asked only for the pages that have changed.
    pub fn update(
        &mut self,
        changes: &Changes,
        len: usize,
        item: &mut dyn FnMut(usize) -> Item,
    ) -> Pages<Item> {
        let known = self.0.as_ref().and_then(|(old, since)| Some((old, changes.since(since)?)));
        let mut changed = Vec::new();
        let old = known.map(|(old, since)| {
            changed.extend(since.places());
            // The pages at the end of the shorter list have grown or shrunk.
            if old.len != len {
                changed.push(old.len.min(len) as u32);
            }
            &old.top
        });
        changed.stable_sort();
        let new = Pages { top: Page::copy(old, [0, TOP_SPAN], len as u64, &changed, item), len };
        self.set(&new, changes);
        new
    }

    /// Notes that the list is now the same as a copy.
    pub fn set(&mut self, copy: &Pages<Item>, changes: &Changes) {
        self.0 = Some((copy.clone(), changes.bookmark()));
    }
}

impl<Item> Pages<Item> {
    pub fn len(&self) -> usize {
        self.len
    }

    /// Visits, in order, the items of the pages that another copy does not share.
    pub fn unshared(&self, other: &Self, visit: &mut dyn FnMut(u32, &Item)) {
        self.top.unshared(Some(&other.top), [0, TOP_SPAN], visit);
    }
}

impl<Item> Page<Item> {
    /// The page for a span of places. `changed` holds those in the span that have changed since `old`.
    fn copy(
        old: Option<&Self>,
        [start, span]: [u64; 2],
        len: u64,
        mut changed: &[u32],
        item: &mut dyn FnMut(usize) -> Item,
    ) -> Self {
        let step = span >> BITS;
        let count = (len.saturating_sub(start).min(span)).div_ceil(step);
        match old {
            Some(old) if changed.is_empty() => old.clone(),
            _ if step == 1 => {
                Self::Items((0..count).map(|at| item((start + at) as usize)).collect())
            }
            _ => Self::Pages(
                (0..count)
                    .map(|at| {
                        let start = start + at * step;
                        let inside =
                            changed.partition_point(|&place| u64::from(place) < start + step);
                        let inside = changed.split_off(..inside).unwrap_or_default();
                        Self::copy(
                            old.and_then(|old| old.page(at)),
                            [start, step],
                            len,
                            inside,
                            item,
                        )
                    })
                    .collect(),
            ),
        }
    }

    fn page(&self, at: u64) -> Option<&Self> {
        if let Self::Pages(pages) = self { pages.get(at as usize) } else { None }
    }

    fn unshared(
        &self,
        other: Option<&Self>,
        [start, span]: [u64; 2],
        visit: &mut dyn FnMut(u32, &Item),
    ) {
        match (self, other) {
            (Self::Items(ours), Some(Self::Items(theirs))) if Arc::ptr_eq(ours, theirs) => {}
            (Self::Pages(ours), Some(Self::Pages(theirs))) if Arc::ptr_eq(ours, theirs) => {}
            (Self::Items(items), _) => {
                items.iter().zip(start..).for_each(|(item, at)| visit(at as u32, item));
            }
            (Self::Pages(pages), _) => {
                let step = span >> BITS;
                for (page, at) in pages.iter().zip(0..) {
                    page.unshared(
                        other.and_then(|other| other.page(at)),
                        [start + at * step, step],
                        visit,
                    );
                }
            }
        }
    }
}

impl<Item> Clone for Page<Item> {
    fn clone(&self) -> Self {
        match self {
            Self::Items(items) => Self::Items(items.clone()),
            Self::Pages(pages) => Self::Pages(pages.clone()),
        }
    }
}

impl<Item> Clone for Pages<Item> {
    fn clone(&self) -> Self {
        Self { top: self.top.clone(), len: self.len }
    }
}

impl<Item> Default for LastCopy<Item> {
    fn default() -> Self {
        Self(None)
    }
}

/// A clone of the list has [`Changes`] of its own, and so starts again.
impl<Item> Clone for LastCopy<Item> {
    fn clone(&self) -> Self {
        Self(None)
    }
}
