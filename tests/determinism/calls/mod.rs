//! Turns bytes into calls to the whole public API, and checks and hashes what they answer.
//!
//! The determinism test feeds it seeded bytes, the tests of saving feed the same bytes to a solid
//! and its loaded copy, and the fuzz targets feed it anything. It uses no trigonometry of its own.

#![allow(dead_code, reason = "each program that includes this uses a part of it")]

/// Binds the arguments, prints the call if tracing is on, and makes it.
macro_rules! call {
    ($calls:ident, $($name:ident = $value:expr),+ => $call:expr) => {{
        $(#[allow(clippy::redundant_locals)] let $name = $value;)+
        if $calls.is_traced {
            $(eprint!("let {} = {:?}; ", stringify!($name), $name);)+
            eprintln!("{}", stringify!($call));
        }
        $call
    }};
}

mod edits;
pub mod exercise;
mod formulas;
mod history;
mod input;
mod meetings;
mod moves;
mod outlines;
mod paths;
mod queries;
mod record;
mod seeded;
mod solids;

pub use input::Input;
pub use record::Record;

use carve2d::Scalar;
use carve2d::prelude::*;

pub struct Calls<T: Scalar> {
    input: Input<T>,
    pub record: Record,
    is_traced: bool,
}

/// One of each solid that can be built up over many calls.
#[derive(Clone, Default)]
pub struct Solids<T: Scalar> {
    pub shape: Shape<T>,
    pub terrain: Terrain<T>,
    pub scene: Scene<u32, T>,
}

impl<T: Scalar> Calls<T> {
    /// With `CARVE2D_TRACE` set, each call is printed before it is made.
    pub fn new(input: Input<T>) -> Self {
        let is_traced = std::env::var_os("CARVE2D_TRACE").is_some();
        Self { input, record: Record::default(), is_traced }
    }

    /// Starts from nothing, and edits and asks until the steps or the input run out.
    pub fn play(&mut self, steps: usize) -> Solids<T> {
        let mut solids = Solids::default();
        for _ in 0..steps {
            if self.input.is_spent() {
                break;
            }
            match self.input.below(12) {
                0 => self.edit_shape(&mut solids.shape),
                1..=3 => self.edit_terrain(&mut solids.terrain),
                4..=5 => self.edit_scene(&mut solids.scene),
                6 => self.ask_shape(&solids.shape),
                7..=8 => self.ask_terrain(&solids.terrain),
                9 => self.ask_scene(&solids.scene),
                10 => self.ask_primitive(),
                _ => self.formulas(),
            }
        }
        if !self.input.is_spent() {
            self.meetings(solids.scene.clone());
            self.paths(&solids);
            self.roll_back(&mut solids);
        }
        solids
    }
}
