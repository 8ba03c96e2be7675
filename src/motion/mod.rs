//! One move loop, the two things that steer it (a game's responses, and the character controller), and
//! movers that push each other.

mod advance;
mod balls;
mod billiards;
mod concave_arc;
mod contacts;
mod crates;
mod crowd;
mod move_loop;
mod moved;
mod planes;
mod response;
mod trail;
mod two_bodies;
pub(crate) mod walker;

pub(crate) use balls::bounce_balls;
pub use balls::{Ball, BallHit};
pub(crate) use crates::shove;
pub use crowd::Crowd;
pub(crate) use move_loop::MoveState;
pub use moved::{Ending, Moved};
pub use response::Response;
pub use two_bodies::bounce_apart;
pub use walker::{Walked, Walker, WalkerSettings};
