//! Components that cast a ray or a shape on every step.

use crate::collider::{Collider, LayerMask};
use crate::hit::ColliderHit;
use crate::placement::{Placement, in_the_world};
use crate::query::SpatialFilter;
use crate::state::{Ancestry, Space};
use bevy_ecs::{component::Mutable, entity::MapEntities, prelude::*, query::QueryState};
use bevy_math::{Affine2, Vec2};
use bevy_reflect::prelude::*;
use bevy_transform::prelude::*;
use carve2d::{Geometry, Ray};

/// Casts a ray from its entity after the moves of each step. It passes sensors, and the
/// [body](crate#bodies) that the entity is part of.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::prelude::*;
///
/// fn guard() -> impl Bundle {
///     (Character::top_down(), Collider::circle(8.0), RayCaster::new(Vec2::ZERO, Vec2::X).within(200.0))
/// }
///
/// fn watch(eyes: Query<&RayCaster, Changed<RayCaster>>) {
///     for hit in eyes.iter().filter_map(RayCaster::hit) {
///         println!("a guard sees {}", hit.owner);
///     }
/// }
/// # App::new().add_systems(Update, watch);
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct RayCaster {
    /// Where it starts, in the entity's own space.
    pub origin: Vec2,
    /// Where it heads, in the entity's own space.
    pub direction: Vec2,
    /// How far it goes, in the world.
    pub max_distance: f32,
    /// The mask of the layers that it meets.
    pub layers: u32,
    #[reflect(ignore)]
    hit: Option<ColliderHit>,
}

/// The same as a [`RayCaster`], for the convex hull of a shape. It turns and scales with its entity.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
pub struct ShapeCaster {
    /// What is swept.
    pub shape: Collider,
    /// Where it starts, in the entity's own space.
    pub origin: Vec2,
    /// How far it goes and which way, in the entity's own space.
    pub offset: Vec2,
    /// The mask of the layers that it meets.
    pub layers: u32,
    #[reflect(ignore)]
    hit: Option<ColliderHit>,
}

impl RayCaster {
    /// An endless ray that meets every layer.
    pub fn new(origin: Vec2, direction: Vec2) -> Self {
        Self { origin, direction, max_distance: f32::INFINITY, layers: u32::MAX, hit: None }
    }

    /// Sets how far it goes.
    #[must_use]
    pub fn within(self, max_distance: f32) -> Self {
        Self { max_distance, ..self }
    }
}

impl ShapeCaster {
    /// A sweep that meets every layer.
    pub fn new(shape: Collider, origin: Vec2, offset: Vec2) -> Self {
        Self { shape, origin, offset, layers: u32::MAX, hit: None }
    }
}

impl Default for RayCaster {
    fn default() -> Self {
        Self::new(Vec2::ZERO, Vec2::X)
    }
}

impl Default for ShapeCaster {
    fn default() -> Self {
        Self::new(Collider::default(), Vec2::ZERO, Vec2::X)
    }
}

pub(crate) trait Caster: Component<Mutability = Mutable> {
    fn layers(&self) -> u32;
    fn hit_mut(&mut self) -> &mut Option<ColliderHit>;
}

macro_rules! casters {
    ($($caster:ident),*) => {$(
        impl $caster {
            /// Sets the layers that it meets.
            #[must_use]
            pub fn layers(self, layers: impl LayerMask) -> Self {
                Self { layers: layers.mask(), ..self }
            }

            /// What it met first in the last step. The component counts as changed only when this has.
            pub fn hit(&self) -> Option<ColliderHit> {
                self.hit
            }
        }

        impl Caster for $caster {
            fn layers(&self) -> u32 {
                self.layers
            }

            fn hit_mut(&mut self) -> &mut Option<ColliderHit> {
                &mut self.hit
            }
        }

        impl MapEntities for $caster {
            fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
                self.hit.map_entities(mapper);
            }
        }
    )*};
}
casters!(RayCaster, ShapeCaster);

pub(crate) fn cast(
    world: &mut World,
    rays: &mut QueryState<(Entity, &RayCaster)>,
    shapes: &mut QueryState<(Entity, &ShapeCaster)>,
) {
    cast_all(world, rays, |space, caster, transform, filter| {
        let ray = Ray::new(
            transform.transform_point2(caster.origin),
            transform.transform_vector2(caster.direction),
        );
        filter.cast(space, ray.within(caster.max_distance))
    });
    cast_all(world, shapes, |space, caster, transform, filter| {
        let mover = caster.shape.mover(&Placement::new(transform).ok()?).ok()?;
        let path = mover.path(
            transform.transform_point2(caster.origin),
            transform.transform_vector2(caster.offset),
        );
        filter.view(space).sweep(path).map(|hit| space.hit(hit))
    });
}

fn cast_all<C: Caster>(
    world: &mut World,
    casters: &mut QueryState<(Entity, &C)>,
    cast: impl Fn(&Space, &C, Affine2, &SpatialFilter) -> Option<ColliderHit>,
) {
    let space = &world.resource::<crate::Carve2dState>().space;
    let first_hit = |entity: Entity, caster: &C| {
        let ancestry = Ancestry::of(world, entity)?;
        let filter = SpatialFilter::default().layers(caster.layers()).except(ancestry.owner);
        cast(space, caster, in_the_world(&ancestry.parent, &ancestry.local), &filter)
    };
    let hits = Vec::from_iter(
        casters.iter(world).map(|(entity, caster)| (entity, first_hit(entity, caster))),
    );
    for (entity, hit) in hits {
        if let Some(caster) = world.get_mut::<C>(entity) {
            caster.map_unchanged(C::hit_mut).set_if_neq(hit);
        }
    }
}
