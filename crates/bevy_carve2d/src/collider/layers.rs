//! Which colliders meet which.

use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;

/// The layers that a collider is on, and those that it meets, as masks with one bit for each layer.
///
/// Two colliders block or touch each other only if each is on a layer that the other meets, and those that
/// cannot meet cost each other nothing. Without this component, a collider is on the layer with mask 1 and
/// meets all.
///
/// ```
/// use bevy_carve2d::prelude::*;
///
/// collision_layers! {
///     pub enum Layer { Wall, Hero, Enemy, Shot }
/// }
/// let shot = CollisionLayers::of(Layer::Shot, [Layer::Wall, Layer::Enemy]);
/// assert_eq!(shot, CollisionLayers::new(0b1000, 0b0101));
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[reflect(Component, Default, Clone)]
pub struct CollisionLayers {
    /// The layers that it is on.
    pub memberships: u32,
    /// The layers that it meets.
    pub filters: u32,
}

impl CollisionLayers {
    /// On the layers of one mask, and meeting those of another.
    pub const fn new(memberships: u32, filters: u32) -> Self {
        Self { memberships, filters }
    }

    /// The same from [named layers](crate::collision_layers), or arrays of them.
    pub fn of(memberships: impl LayerMask, filters: impl LayerMask) -> Self {
        Self::new(memberships.mask(), filters.mask())
    }

    /// Whether each is on a layer that the other meets.
    pub const fn interacts_with(self, other: Self) -> bool {
        self.memberships & other.filters != 0 && other.memberships & self.filters != 0
    }
}

impl Default for CollisionLayers {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

/// Some layers: a mask, a [named layer](crate::collision_layers), or an array of those.
#[doc(alias = "PhysicsLayer")]
pub trait LayerMask {
    /// One bit for each layer.
    fn mask(self) -> u32;
}

impl LayerMask for u32 {
    fn mask(self) -> u32 {
        self
    }
}

impl<L: LayerMask, const N: usize> LayerMask for [L; N] {
    fn mask(self) -> u32 {
        self.into_iter().fold(0, |all, layer| all | layer.mask())
    }
}

/// Declares an enum of up to 32 layers. A collider with no [`CollisionLayers`] is on the first.
#[macro_export]
macro_rules! collision_layers {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$inner:meta])* $layer:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $visibility enum $name { $($(#[$inner])* $layer),+ }

        const _: () = assert!([$($name::$layer),+].len() <= 32, "there are only 32 layers");

        impl $name {
            /// The mask of this layer alone.
            $visibility const fn mask(self) -> u32 {
                1 << self as u32
            }
        }

        impl $crate::LayerMask for $name {
            fn mask(self) -> u32 {
                Self::mask(self)
            }
        }
    };
}
