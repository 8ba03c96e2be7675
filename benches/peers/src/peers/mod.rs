//! Each peer, set up as a game that cares for speed would set it up.

pub mod box2d;
pub mod cavalier;
pub mod crowd;
pub mod navmesh;
pub mod overlay;
pub mod pairs;
pub mod parry;
mod tiles;
