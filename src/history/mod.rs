//! What has become of a list: which items have changed, how bodies have moved, copies that share the
//! rest, and a checksum.

mod changes;
mod checksum;
mod lineage;
mod motions;
mod pages;

pub(crate) use changes::{Bookmark, Changed, Changes};
pub(crate) use checksum::Checksum;
pub(crate) use lineage::Lineage;
pub(crate) use motions::{Motions, Record, Stamp, Timeline};
pub(crate) use pages::{LastCopy, Pages};
