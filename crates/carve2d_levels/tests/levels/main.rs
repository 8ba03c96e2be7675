//! Loads small files, whose answers can be worked out by hand.

mod common;

mod files;
mod ldtk;
mod limits;
mod svg;
mod tiled;
