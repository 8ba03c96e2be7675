//! Drives a real `App` with no window. The tests are one program, since each links Bevy.

mod harness;

mod bodies;
mod casters;
mod characters;
mod colliders;
mod events;
mod faults;
#[cfg(feature = "gizmos")]
mod gizmos;
mod interpolation;
#[cfg(feature = "tiled")]
mod levels;
#[cfg(feature = "mesh")]
mod meshes;
#[cfg(feature = "routes")]
mod navigators;
mod projectiles;
mod pushing;
mod queries;
mod reflection;
mod rollback;
mod terrain;
mod touches;
