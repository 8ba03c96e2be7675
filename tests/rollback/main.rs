//! Snapshots and checksums, and games that rely on them.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;
#[path = "../determinism/calls/mod.rs"]
mod calls;

mod game;
mod network;
mod snapshots;
