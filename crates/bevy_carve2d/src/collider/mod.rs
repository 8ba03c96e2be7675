//! The component that gives an entity a solid.

mod convex;
mod options;
mod primitives;

pub(crate) use convex::Convex;
pub use options::{
    CollisionLayers, ContinuousTouches, OneWay, Sensor, SurfaceVelocity, Teleport, TouchEvents,
};

use bevy_ecs::prelude::*;
use bevy_math::Isometry2d;
use bevy_transform::prelude::*;
use carve2d::{Change, Error, Mover, Pose, Shape, Tag, Terrain};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// A solid that follows its entity's `Transform`, through parents, rotation, uneven scale and mirroring.
///
/// Make one `from` a Bevy primitive, or from a carve2d primitive, [`Shape`] or [`Terrain`]. Clones are
/// cheap. Queries see a new or changed collider from the next fixed step, and cease to see it as soon
/// as it is removed or its entity is despawned or disabled.
///
/// While its shape or its transform is bad, as with a negative radius, NaN or a scale of zero, it
/// collides with nothing. One warning is logged.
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
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Collider {
    solid: Result<Solid, Error>,
    version: Version,
    hull: Arc<OnceLock<Result<Convex, Error>>>,
}

#[derive(Clone, Debug)]
pub(crate) enum Solid {
    Shape(Shape),
    Terrain(Arc<Terrain>),
}

/// Colliders of the same version have the same solid, so what was made from one serves the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version(u64);

impl Version {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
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
            Solid::Terrain(terrain) => Shape::from(&**terrain),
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

    pub(crate) fn version(&self) -> Version {
        self.version
    }

    pub(crate) fn hull(&self) -> Result<&Convex, Error> {
        self.hull.get_or_init(|| Convex::around(&self.shape()?)).as_ref().map_err(Error::clone)
    }

    pub(crate) fn shape_at(&self, place: Isometry2d) -> Result<Shape, Error> {
        Ok(self.shape()?.placed(Pose::new(place.translation, place.rotation.as_radians())?))
    }

    /// The hull, turned as in a place but still about its own origin.
    pub(crate) fn mover_at(&self, place: Isometry2d) -> Result<Mover, Error> {
        self.hull()?.mover(Pose::IDENTITY.with_angle(place.rotation.as_radians())?)
    }

    pub(crate) fn edit_terrain(
        &mut self,
        edit: impl FnOnce(&mut Terrain) -> Result<Change, Error>,
    ) -> Result<Change, Error> {
        let Ok(Solid::Terrain(terrain)) = &mut self.solid else { return Err(Error::NotTerrain) };
        // Even an edit that fails may have changed something first.
        (self.version, self.hull) = (Version::new(), Arc::default());
        edit(Arc::make_mut(terrain))
    }

    fn of(solid: Result<Solid, Error>) -> Self {
        Self { solid, version: Version::new(), hull: Arc::default() }
    }

    fn of_shape(shape: Result<impl Into<Shape>, Error>) -> Self {
        Self::of(shape.map(Into::into).and_then(|it| it.validate().map(|()| Solid::Shape(it))))
    }
}

impl From<Terrain> for Collider {
    fn from(terrain: Terrain) -> Self {
        Self::of(Ok(Solid::Terrain(Arc::new(terrain))))
    }
}

impl From<&Self> for Collider {
    fn from(collider: &Self) -> Self {
        collider.clone()
    }
}
