//! Drives a real `App` with no window. The tests are one program, since each links Bevy.

mod harness;

mod characters;
mod colliders;
mod faults;
#[cfg(feature = "gizmos")]
mod gizmos;
mod interpolation;
#[cfg(feature = "tiled")]
mod levels;
#[cfg(feature = "mesh")]
mod meshes;
mod projectiles;
mod queries;
mod terrain;
mod touches;
