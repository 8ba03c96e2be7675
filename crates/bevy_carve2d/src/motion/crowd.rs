//! Keeping a crowd apart.

use super::{Family, Step};
use carve2d::To;

impl Step<'_> {
    pub(super) fn separate(&mut self, members: &[Family]) {
        if members.is_empty() {
            return;
        }
        self.space.crowd.separate(&mut self.space.scene);
        for member in members {
            if let Some(position) = self.space.scene.position(member.id) {
                self.place(member, position.to());
            }
        }
        self.space.flush();
    }
}
