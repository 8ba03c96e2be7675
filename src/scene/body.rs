//! A body on its way into a scene.

use super::Properties;
use crate::Error;
use crate::csg::{Form, Solid, from_each_shape};
use crate::index::CollisionFilter;
use crate::math::tolerance::MAX_MAGNITUDE;
use crate::math::{Pose, Pose64, Scalar, Transform, check};
use crate::primitive::Convex;
use crate::terrain::{Terrain, TerrainData};
use alloc::boxed::Box;
use core::{any::Any, fmt, marker::PhantomData};

/// A shape or a terrain with a pose, layers and a mask, for [`Scene::insert`](crate::Scene::insert).
#[derive(Clone)]
pub struct Body<T: Scalar = f32> {
    pub(crate) collider: Collider,
    pub(crate) filter: CollisionFilter,
    pub(super) properties: Properties,
    scalar: PhantomData<T>,
}

#[derive(Clone)]
pub struct Collider {
    pub geometry: ColliderGeometry,
    pub pose: Pose64,
}

pub enum ColliderGeometry {
    Shape(Form),
    Terrain(Box<dyn AnyTerrain>),
}

/// A `Terrain<T>`, for code that does not know `T`.
pub trait AnyTerrain: Any + Send + Sync {
    fn data(&self) -> &TerrainData;
    fn data_mut(&mut self) -> &mut TerrainData;
    fn boxed_clone(&self) -> Box<dyn AnyTerrain>;
}

impl<T: Scalar> AnyTerrain for Terrain<T> {
    fn data(&self) -> &TerrainData {
        &self.data
    }

    fn data_mut(&mut self) -> &mut TerrainData {
        Terrain::data_mut(self)
    }

    fn boxed_clone(&self) -> Box<dyn AnyTerrain> {
        Box::new(self.clone())
    }
}

impl Collider {
    /// Whether it is within the limits.
    pub fn check(&self) -> Result<(), Error> {
        if let ColliderGeometry::Shape(form) = &self.geometry {
            form.validate()?;
        }
        check_scaled(|| self.geometry.solid().magnitude(), self.pose.scale)
    }

    /// The solid, and the transform that it still needs, if any. A primitive is placed at once.
    pub fn in_the_world(&self) -> (Solid<'_>, Option<Transform>) {
        match (
            self.geometry.solid(),
            (self.pose != Pose64::IDENTITY).then(|| self.pose.transform()),
        ) {
            (Solid::Primitive(primitive, tag), Some(transform)) => {
                (Solid::Primitive(primitive.placed(&transform), tag), None)
            }
            unplaced => unplaced,
        }
    }
}

/// Checks that something would stay in range at a scale.
#[inline(always)]
pub fn check_scaled(magnitude: impl FnOnce() -> f64, scale: f64) -> Result<(), Error> {
    if scale.abs() <= 1.0 {
        return Ok(());
    }
    check::at_most("largest coordinate when scaled", magnitude() * scale.abs(), MAX_MAGNITUDE)
        .map(drop)
}

impl ColliderGeometry {
    #[inline]
    pub fn solid(&self) -> Solid<'_> {
        match self {
            Self::Shape(form) => form.solid(),
            Self::Terrain(terrain) => Solid::Area(&terrain.data().outline),
        }
    }
}

impl Clone for ColliderGeometry {
    fn clone(&self) -> Self {
        match self {
            Self::Shape(form) => Self::Shape(form.clone()),
            Self::Terrain(terrain) => Self::Terrain(terrain.boxed_clone()),
        }
    }
}

impl<T: Scalar> Body<T> {
    /// A primitive, a shape or a terrain, as it stands, on the layer with mask 1. It meets all bodies.
    pub fn new(solid: impl Into<Self>) -> Self {
        solid.into()
    }

    /// The body in a pose.
    #[must_use]
    pub fn with_pose(mut self, pose: Pose<T>) -> Self {
        self.collider.pose = pose.wide;
        self
    }

    /// The body at a position.
    ///
    /// # Errors
    /// As for [`Pose::at`].
    pub fn with_position(self, position: impl Into<[T; 2]>) -> Result<Self, Error> {
        let pose = Pose::wrap(self.collider.pose).with_position(position)?;
        Ok(self.with_pose(pose))
    }

    /// The body on the layers of a mask, which has one bit for each.
    #[must_use]
    pub fn with_layers(mut self, layers: u32) -> Self {
        self.filter.layers = layers;
        self
    }

    /// The body, meeting only those on the layers of a mask. Two bodies meet if each has a layer of
    /// the other in its mask. The full mask, `u32::MAX`, also takes in bodies that are on no layer.
    ///
    /// Masks decide [`Pairs`](crate::Pairs), [`Touches`](crate::Touches), crowds and crates, and bodies that
    /// cannot meet cost those nothing. A ray or a mover is no body; give it [`Scene::met_by`](crate::Scene::met_by).
    ///
    /// ```
    /// use carve2d::prelude::*;
    ///
    /// const ENEMIES: u32 = 1;
    /// const SHOTS: u32 = 2;
    /// let shot = Body::new(Circle::from_radius(1.0)?).with_layers(SHOTS).with_mask(ENEMIES);
    /// let mut scene: Scene = (0..1000).map(|_| (shot.clone(), ())).collect();
    /// assert_eq!(scene.pairs().len(), 0);
    /// scene.insert(Body::new(Circle::from_radius(5.0)?).with_layers(ENEMIES), ());
    /// assert_eq!(scene.pairs().len(), 1000);
    /// # Ok::<(), carve2d::Error>(())
    /// ```
    #[doc(alias("collision_mask", "maskBits", "InteractionGroups"))]
    #[must_use]
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.filter.mask = mask;
        self
    }

    fn of(geometry: ColliderGeometry) -> Self {
        Self {
            collider: Collider { geometry, pose: Pose64::IDENTITY },
            filter: CollisionFilter::DEFAULT,
            properties: Properties::default(),
            scalar: PhantomData,
        }
    }
}

impl<T: Scalar> From<Terrain<T>> for Body<T> {
    fn from(terrain: Terrain<T>) -> Self {
        Self::of(ColliderGeometry::Terrain(Box::new(terrain)))
    }
}

from_each_shape!(Body, |shape| Self::of(ColliderGeometry::Shape(shape.form)));

impl<T: Scalar> fmt::Debug for Body<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pose = Pose::<T>::wrap(self.collider.pose);
        f.debug_struct("Body")
            .field("pose", &pose)
            .field("layers", &self.filter.layers)
            .field("mask", &self.filter.mask)
            .finish_non_exhaustive()
    }
}
