//! What rollback needs of any list: which items have changed, copies that share the rest, and a checksum.

mod changes;
mod checksum;
mod pages;

pub(crate) use changes::{Bookmark, Changed, Changes};
pub(crate) use checksum::Checksum;
pub(crate) use pages::{LastCopy, Pages};
