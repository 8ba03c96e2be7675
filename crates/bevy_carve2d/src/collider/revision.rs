//! Which solid a collider has, and which edits led to it.

use carve2d::Change;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A reader who is behind by more edits than this starts again.
const MAX_EDITS: usize = 256;

/// Colliders of the same version have the same solid, so what was made from one serves the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version(u64);

impl Version {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Revision {
    pub version: Version,
    /// The latest edits, the newest first, each with the version before it.
    edits: Option<Arc<VecDeque<(Version, Change)>>>,
}

impl Revision {
    pub fn new() -> Self {
        Self { version: Version::new(), edits: None }
    }

    pub fn advance(&mut self, change: Change) {
        let edits = Arc::make_mut(self.edits.get_or_insert_default());
        edits.push_front((self.version, change));
        edits.truncate(MAX_EDITS);
        self.version = Version::new();
    }

    /// The edits that only one of the two has had, if they have a version in common. After a rollback,
    /// each may have some.
    #[cfg(feature = "mesh")]
    pub fn differences(&self, other: &Self) -> Option<Vec<Change>> {
        let edits = |revision: &Self| {
            Vec::from_iter(revision.edits.iter().flat_map(|list| list.iter().copied()))
        };
        let versions = |revision: &Self| {
            Vec::from_iter(
                [revision.version].into_iter().chain(edits(revision).iter().map(|edit| edit.0)),
            )
        };
        let theirs = versions(other);
        let (our_count, their_count) =
            versions(self).iter().enumerate().find_map(|(count, version)| {
                Some((count, theirs.iter().position(|candidate| candidate == version)?))
            })?;
        let both = edits(self)
            .into_iter()
            .take(our_count)
            .chain(edits(other).into_iter().take(their_count));
        Some(both.map(|(_, change)| change).collect())
    }
}
