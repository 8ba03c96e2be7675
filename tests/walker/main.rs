//! The character controller, one behaviour at a time: as a box, a capsule and a ball, with y up
//! and with y down.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod assists;
mod bad_input;
mod contacts;
mod curves;
mod frame_rates;
mod one_way;
mod platforms;
mod riders;
mod roaming;
mod slopes;
mod stage;
mod steps;
