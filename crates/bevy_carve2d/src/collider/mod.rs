//! The component that gives an entity a solid.

mod layers;
mod options;
mod primitives;
mod revision;
#[cfg(feature = "serialize")]
mod serialize;

pub use layers::{CollisionLayers, LayerMask};
pub use options::{
    ColliderDisabled, ContinuousTouches, OneWay, Sensor, SurfaceVelocity, Teleport, TouchEvents,
};
pub(crate) use revision::{Revision, Version};

use crate::placement::Placement;
use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use carve2d::{Change, Error, Geometry, Mover, Pose, Shape, Tag, Terrain, To};
use std::sync::{Arc, OnceLock};

/// A solid that follows its entity's `Transform`, through parents, rotation, uneven scale and mirroring.
///
/// Make one `from` a Bevy primitive, or from a carve2d primitive, [`Shape`] or [`Terrain`]. Clones are
/// cheap. Queries see a new or changed collider from the next fixed step, and cease to see it as soon
/// as it is removed or its entity is despawned, or that or an ancestor is disabled.
///
/// While its shape or its transform is bad, as with a negative radius, NaN or a scale of zero, it
/// collides with nothing. A warning is logged.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::{carve2d, prelude::*};
///
/// let crate_box = Collider::from(Rectangle::new(16.0, 16.0));
/// let bowl = carve2d::Rect::from_size([40.0, 20.0])? - carve2d::Circle::new([0.0, 10.0], 15.0)?;
/// let diggable = Collider::from(carve2d::Terrain::new(bowl)?);
/// assert!(diggable.terrain().is_some() && crate_box.terrain().is_none());
/// # Ok::<(), carve2d::Error>(())
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Component, Default, Clone, Debug)]
#[cfg_attr(feature = "serialize", reflect(Serialize, Deserialize))]
#[require(Transform)]
pub struct Collider {
    solid: Result<Solid, Error>,
    revision: Revision,
    hull: Arc<OnceLock<Result<Mover, Error>>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Solid {
    Shape(Shape),
    Terrain(Terrain),
}

impl Collider {
    /// The same solid with a tag on every piece, which hits report. A terrain becomes a shape.
    #[must_use]
    pub fn tagged(&self, tag: impl Into<Tag>) -> Self {
        Self::of_shape(self.shape().map(|shape| shape.tagged(tag)))
    }

    /// The solid in the entity's own space. A terrain is copied as it is now.
    ///
    /// # Errors
    /// If the collider was made from a bad primitive or shape.
    pub fn shape(&self) -> Result<Shape, Error> {
        Ok(match self.solid()? {
            Solid::Shape(shape) => shape.clone(),
            Solid::Terrain(terrain) => Shape::from(terrain),
        })
    }

    /// The terrain in the entity's own space, if this is one. [`TerrainCommands`](crate::TerrainCommands)
    /// edits it.
    pub fn terrain(&self) -> Option<&Terrain> {
        match &self.solid {
            Ok(Solid::Terrain(terrain)) => Some(terrain),
            _ => None,
        }
    }

    pub(crate) fn solid(&self) -> Result<&Solid, Error> {
        self.solid.as_ref().map_err(Error::clone)
    }

    pub(crate) fn revision(&self) -> &Revision {
        &self.revision
    }

    /// Tells most solids apart, in the same way in every game.
    pub(crate) fn sort_key(&self) -> Option<[u32; 2]> {
        let bounds = match self.solid.as_ref().ok()? {
            Solid::Shape(shape) => shape.bounds(),
            Solid::Terrain(terrain) => terrain.bounds(),
        };
        Some(bounds?.size().to::<[f32; 2]>().map(f32::to_bits))
    }

    /// The hull as it is in the world, but about its own origin.
    pub(crate) fn mover(&self, placement: &Placement) -> Result<Mover, Error> {
        let pose = placement.pose.with_position(Vec2::ZERO)?;
        if placement.stretch.is_some() {
            return Mover::hull_of(placement.stretched(self.shape()?)?)?.placed(pose);
        }
        let hull = self.hull.get_or_init(|| Mover::hull_of(self.shape()?));
        hull.as_ref().map_err(Error::clone)?.placed(pose)
    }

    pub(crate) fn shape_at(&self, place: Isometry2d) -> Result<Shape, Error> {
        Ok(self.shape()?.placed(Pose::new(place.translation, place.rotation.as_radians())?))
    }

    /// The hull, turned as in a place but still about its own origin.
    pub(crate) fn mover_at(&self, place: Isometry2d) -> Result<Mover, Error> {
        let pose = Pose::IDENTITY.with_angle(place.rotation.as_radians())?;
        self.mover(&Placement { stretch: None, pose })
    }

    pub(crate) fn edit_terrain(
        &mut self,
        edit: impl FnOnce(&mut Terrain) -> Result<Change, Error>,
    ) -> Result<Change, Error> {
        let Ok(Solid::Terrain(terrain)) = &mut self.solid else { return Err(Error::NotTerrain) };
        let outcome = edit(terrain);
        match outcome {
            Ok(change) => self.revision.advance(change),
            // A closure may have changed anything before it failed.
            Err(_) => self.revision = Revision::new(),
        }
        self.hull = Arc::default();
        outcome
    }

    fn of(solid: Result<Solid, Error>) -> Self {
        Self { solid, revision: Revision::new(), hull: Arc::default() }
    }

    fn of_shape(shape: Result<impl Into<Shape>, Error>) -> Self {
        Self::of(
            shape.map(Into::into).and_then(|shape| shape.validate().map(|()| Solid::Shape(shape))),
        )
    }
}

/// A circle whose diameter is 1.
impl Default for Collider {
    fn default() -> Self {
        Self::circle(0.5)
    }
}

impl From<Terrain> for Collider {
    fn from(terrain: Terrain) -> Self {
        Self::of(Ok(Solid::Terrain(terrain)))
    }
}

impl From<&Self> for Collider {
    fn from(collider: &Self) -> Self {
        collider.clone()
    }
}
