//! Light against the laws of physics, and the seen region against lines of sight.

#[macro_use]
#[path = "../common/mod.rs"]
mod common;

mod beams;
mod instruments;
mod laws;
mod levels;
mod media;
mod regions;
mod sight;
mod survey;
