#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

// Each module uses only those before it.
mod math;
mod queue;

mod curve;
mod tangent;
mod tree;

mod obstacles;

mod pivot;
mod shadows;

mod graph;

mod route;

mod search;

mod field;
mod rope;

mod router;

pub use field::{Field, Sample};
pub use rope::Rope;
pub use route::{Leg, NoRoute, Route};
pub use router::Router;
pub use search::Search;
