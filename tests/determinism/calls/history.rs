//! Snapshots and checksums.

use super::{Calls, Solids};
use carve2d::Scalar;

impl<T: Scalar> Calls<T> {
    /// Edits, and goes back.
    pub(super) fn roll_back(&mut self, Solids { terrain, scene, .. }: &mut Solids<T>) {
        let snapshots = (terrain.snapshot(), scene.snapshot());
        let sums = [terrain.checksum(), scene.checksum()];
        for _ in 0..=self.input.below(3) {
            self.edit_terrain(terrain);
            self.edit_scene(scene);
        }
        self.record.fact([terrain.checksum(), scene.checksum()]);
        call!(self, to = &snapshots => (terrain.restore(&to.0), scene.restore(&to.1)));
        assert_eq!([terrain.checksum(), scene.checksum()], sums);
        self.ask_terrain(terrain);
        self.ask_scene(scene);
    }
}
