#![doc = include_str!("../README.md")]
#![warn(missing_docs)]
// Each format uses only some of what they share.
#![cfg_attr(not(all(feature = "tiled", feature = "ldtk", feature = "svg")), allow(unused))]

mod error;
mod limits;
mod options;
mod value;

mod files;
#[cfg(any(feature = "tiled", feature = "ldtk"))]
mod json;
mod names;
mod tags;
#[cfg(any(feature = "tiled", feature = "svg"))]
mod xml;

mod level;
mod object;

mod draft;

#[cfg(feature = "ldtk")]
mod ldtk;
#[cfg(feature = "svg")]
mod svg;
#[cfg(feature = "tiled")]
mod tiled;

mod load;

pub use carve2d;
pub use error::{Error, ErrorKind};
pub use level::{LayerTile, Level, Part, Room};
pub use object::Object;
pub use options::{Options, Paint, Tiles, Unsupported, YAxis};
pub use value::{Properties, Value};
