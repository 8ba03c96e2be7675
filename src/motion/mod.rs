//! One move loop, and the two things that steer it: a game's responses, and the character controller.

mod advance;
mod hollow;
mod move_loop;
mod moved;
mod planes;
mod response;
mod trail;
mod walker;

pub(crate) use move_loop::MoveState;
pub use moved::Moved;
pub use response::Response;
pub use walker::{Walked, Walker};
