//! Which scene an id belongs to.

use alloc::sync::Arc;

/// Tells a scene, with its clones and its snapshots, from every other. It is not saved.
#[derive(Clone, Debug, Default)]
pub struct Lineage {
    identity: Arc<()>,
    /// A scene that was loaded may be any earlier one.
    pub is_loaded: bool,
}

impl Lineage {
    /// Makes this the lineage that a reader knows. Returns whether the ids that the reader has kept are of
    /// another scene. For a scene that was loaded, `fits` is asked whether all that it has kept could be true.
    #[inline]
    pub fn replaces(&self, known: &mut Option<Self>, fits: impl FnOnce() -> bool) -> bool {
        if known.as_ref().is_some_and(|known| Arc::ptr_eq(&known.identity, &self.identity)) {
            return false;
        }
        known.replace(self.clone()).is_some() && !(self.is_loaded && fits())
    }
}
