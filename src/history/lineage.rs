//! Which scene an id belongs to.

use alloc::sync::Arc;

/// Tells a scene, with its clones and its snapshots, from every other. It is not saved.
#[derive(Clone, Debug, Default)]
pub struct Lineage {
    identity: Arc<()>,
    /// Whether the scene was deserialised, and so may be a copy of any earlier one.
    pub is_loaded: bool,
}

impl Lineage {
    /// Stores this lineage in a reader's `known`. Returns whether the reader's cached ids belong to another
    /// scene. A loaded scene counts as the same one if `fits` finds the cache consistent with it.
    #[inline]
    pub fn replaces(&self, known: &mut Option<Self>, fits: impl FnOnce() -> bool) -> bool {
        if known.as_ref().is_some_and(|known| Arc::ptr_eq(&known.identity, &self.identity)) {
            return false;
        }
        known.replace(self.clone()).is_some() && !(self.is_loaded && fits())
    }
}
