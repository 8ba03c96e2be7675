//! Puts a solid that came from elsewhere, such as a file, through queries and edits.

use super::{Calls, Record};
use carve2d::Scalar;
use carve2d::prelude::*;

pub trait Exercise<T: Scalar> {
    fn ask(&self, calls: &mut Calls<T>);
    fn edit(&mut self, calls: &mut Calls<T>);

    /// Rounds of some queries and then an edit.
    fn exercise(&mut self, seed: u64, rounds: usize, queries: usize) -> Record {
        let mut calls = Calls::seeded(seed);
        for _ in 0..rounds {
            (0..queries).for_each(|_| self.ask(&mut calls));
            self.edit(&mut calls);
        }
        calls.record
    }
}

macro_rules! exercise {
    ($($solid:ty: $ask:ident, $edit:ident;)*) => {$(
        impl<T: Scalar> Exercise<T> for $solid {
            fn ask(&self, calls: &mut Calls<T>) {
                calls.$ask(self);
            }

            fn edit(&mut self, calls: &mut Calls<T>) {
                calls.$edit(self);
            }
        }
    )*};
}

exercise! {
    Shape<T>: ask_shape, edit_shape;
    Terrain<T>: ask_terrain, edit_terrain;
    Scene<u32, T>: ask_scene, edit_scene;
}
