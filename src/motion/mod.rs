//! Moves through any number of contacts, and the character controller on top of them.

mod advance;
mod gait;
mod glide;
mod moved;
mod spot;
mod stride;
mod walker;

pub(crate) use advance::{Answer, Journey};
pub use moved::{Moved, Response};
pub use walker::{Walked, Walker};
