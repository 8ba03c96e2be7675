#![doc = include_str!("../docs/guide.md")]
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// Each module uses only those before it.
mod error;
mod math;

mod history;

mod ray;

mod edge;

mod index;

mod trace;

mod arrangement;

mod boundary;

mod primitive;

mod csg;

mod terrain;

mod collide;

mod path;

mod shaping;

mod scene;

mod world;

mod motion;
mod optics;

mod query;
#[cfg(feature = "serde")]
mod store;

pub use approx;
pub use boundary::{Boundary, Island, Loop, Mesh};
pub use collide::{Mover, Sweep};
pub use csg::{Order, Shape};
pub use edge::{ArcInfo, Edge};
pub use error::Error;
pub use math::{Bounds, Pose, Scalar, To, VectorExt, predicates};
pub use motion::{
    Ball, BallHit, Crowd, Ending, Moved, Response, Walked, Walker, WalkerSettings, bounce_apart,
};
pub use nalgebra;
pub use optics::{Medium, Sides, Sight, Visibility};
pub use path::Path;
pub use primitive::{Capsule, Circle, HalfPlane, Polygon, Rect, Segment};
pub use query::{
    Beam, Billiards, ChangedEdges, Contact, EdgeWatch, FindBodies, Geometry, Pairs, PlacedEdge,
    Shoved, TimedTouch, Touches, Waypoint,
};
pub use ray::{BodyId, BodyKey, Hit, Ray, Span, Spans, Tag};
pub use scene::{Body, Scene, SceneSnapshot, View};
pub use shaping::{Cap, FillRule, Join};
pub use terrain::{Change, Chunk, Dug, Grid, Terrain, TerrainSnapshot, TerrainView, Tile};
pub use world::Touch;

/// The traits, and the types that most games name: `use carve2d::prelude::*`.
///
/// Where an engine's prelude has a `Circle`, a `Rect` or a `Scene` too, import the one that you
/// mean by name, which wins over both.
pub mod prelude {
    pub use crate::{
        Body, BodyId, Bounds, Capsule, Chunk, Circle, Geometry, Grid, HalfPlane, Hit, Moved, Mover,
        Polygon, Pose, Ray, Rect, Response, Scene, Segment, Shape, Sight, Tag, Terrain, Tile, To,
        VectorExt, Walked, Walker,
    };
    // Without names, so that they clash with none of the game's.
    pub use crate::{Billiards as _, FindBodies as _};
}

#[cfg(doctest)]
#[doc = include_str!("../docs/recipes.md")]
struct Recipes;
