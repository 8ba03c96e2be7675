//! What a game puts on the entities that the plugin moves, and the events that it gets back.

mod character;
mod events;
mod kinematic;
mod projectile;
mod response;

pub(crate) use character::Outcome;
pub use character::{Character, CharacterSettings};
pub use events::{Impact, Struck, TouchBegan, TouchEnded, Touching};
pub use kinematic::{AngularVelocity, CrowdMember, Pushable, Velocity};
pub(crate) use projectile::Anchor;
pub use projectile::Projectile;
