//! Change tracking: logs of changed items, records of body motion, persistent copies, and checksums.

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
