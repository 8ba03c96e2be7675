//! A winding number for each of many areas, most of which are zero.

use super::windings::Winding;
use crate::edge::Material;
use crate::ray::Tag;
use smallvec::SmallVec;

/// Names an area: its tag in the low half, and in the high half the layer that it is on.
pub(crate) type Key = u64;

/// The areas on the left and the right of a curve.
pub(crate) type Label = [Option<Key>; 2];

pub(crate) fn key_of(layer: u32, tag: Tag) -> Key {
    u64::from(layer) << 32 | u64::from(tag.0)
}

/// The numbers that are not zero, in the order of their keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Counts(SmallVec<[(Key, i32); 2]>);

impl Counts {
    /// The counts at a point that is in one material, or in none.
    pub fn of(material: Material) -> Self {
        Self(material.map(|tag| (key_of(0, tag), 1)).into_iter().collect())
    }

    pub fn add(&mut self, key: Key, count: i32) {
        match self.0.binary_search_by_key(&key, |entry| entry.0) {
            Ok(at) if self.0[at].1 == -count => _ = self.0.remove(at),
            Ok(at) => self.0[at].1 += count,
            Err(at) if count != 0 => self.0.insert(at, (key, count)),
            Err(_) => {}
        }
    }

    /// Crosses a curve from its right to its left, a number of times.
    pub fn cross(&mut self, [left, right]: Label, times: i32) {
        if let Some(key) = left {
            self.add(key, times);
        }
        if let Some(key) = right {
            self.add(key, -times);
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Tag, i32)> {
        self.0.iter().map(|&(key, count)| (Tag(key as u32), count))
    }

    /// The materials that wind round the place, from the top layer down.
    pub fn layers(&self) -> impl Iterator<Item = Tag> {
        self.iter().rev().filter(|&(_, count)| count > 0).map(|(tag, _)| tag)
    }
}

impl Winding for Counts {
    fn plus(&self, other: &Self, sign: i32) -> Self {
        let mut sum = self.clone();
        for &(key, count) in &other.0 {
            sum.add(key, sign * count);
        }
        sum
    }
}
