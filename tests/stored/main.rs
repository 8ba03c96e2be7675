//! Saving and loading, and shapes written by hand. `docs/formats.md` describes the forms.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
#[path = "../determinism/calls/mod.rs"]
mod calls;

mod by_hand;
mod damaged;
mod forged;
mod format;
mod inside;
mod kept;
mod released;
mod round_trips;
mod samples;
mod turning_points;
