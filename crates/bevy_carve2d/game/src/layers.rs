//! What meets what.

use bevy_carve2d::prelude::*;

collision_layers! {
    pub enum Layer {
        /// The first, and so that of every collider that names none.
        Ground,
        Hero,
        Enemy,
        /// The part of an enemy that hurts and is hurt.
        HurtBox,
        Shot,
        Bomb,
        Coin,
        Water,
        Scenery,
    }
}

impl Layer {
    /// The layers of a collider that is on this one. Two meet only if each lists the other.
    pub fn rules(self) -> CollisionLayers {
        use Layer::*;
        match self {
            Ground => CollisionLayers::default(),
            Hero => CollisionLayers::of(self, [Ground, HurtBox, Coin, Water]),
            Enemy => CollisionLayers::of(self, [Ground, Bomb, Water]),
            HurtBox => CollisionLayers::of(self, [Hero, Shot]),
            Shot => CollisionLayers::of(self, [Ground, HurtBox]),
            Bomb => CollisionLayers::of(self, [Ground, Enemy]),
            Coin => CollisionLayers::of(self, Hero),
            Water => CollisionLayers::of(self, [Hero, Enemy]),
            // It is drawn or blown up, but never bumped into.
            Scenery => CollisionLayers::of(self, 0),
        }
    }
}
