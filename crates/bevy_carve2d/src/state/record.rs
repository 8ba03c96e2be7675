//! What the plugin keeps with each body of the scene.

use crate::collider::{CollisionLayers, Version};
use crate::placement::Placement;
use bevy_ecs::prelude::*;
use bevy_math::{Affine2, Affine3A, Vec2};
use bevy_transform::prelude::*;
use carve2d::{BodyId, Mover};
use std::{collections::BTreeMap, sync::Arc};

/// The scene's top six layers say what part a body plays. No mask has them, so they do not decide who meets.
pub(crate) mod role {
    /// Solid, and none of the next four.
    pub const WALL: u32 = 1 << 26;
    pub const CHARACTER: u32 = 1 << 27;
    pub const CRATE: u32 = 1 << 28;
    pub const CROWD: u32 = 1 << 29;
    pub const PROJECTILE: u32 = 1 << 30;
    /// Asks for touch events.
    pub const LISTENER: u32 = 1 << 31;

    /// What stops crates and crowds.
    pub const FIRM: u32 = WALL | CHARACTER;
    pub const OBSTACLE: u32 = FIRM | CRATE | CROWD;
    pub const SOLID: u32 = OBSTACLE | PROJECTILE;
}

/// The scene's mask for some of the game's layers. The last seven share a bit, so the index cannot tell those
/// apart, and what it finds is tested against the record.
pub(crate) fn scene_layers(mask: u32) -> u32 {
    const SHARED: u32 = role::WALL >> 1;
    if mask < SHARED { mask } else { SHARED | mask & (SHARED - 1) }
}

/// Counts the steps, from 1.
pub(crate) type StepCount = u64;

/// What moves an entity, if the plugin does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Drive {
    /// A velocity, a push or a crowd.
    Kinematic,
    Walker,
    TopDown,
    Projectile,
}

impl Drive {
    /// Whether obstacles stop it.
    pub fn is_mover(self) -> bool {
        self != Self::Kinematic
    }

    pub fn is_character(self) -> bool {
        matches!(self, Self::Walker | Self::TopDown)
    }
}

/// What an entity's components, and those of its owner, say of its body.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Traits {
    pub owner: Entity,
    pub layers: CollisionLayers,
    pub roles: u32,
    /// That of the owner, or else of one in between.
    pub drive: Option<Drive>,
    pub is_one_way: bool,
    pub is_continuous: bool,
    pub is_disabled: bool,
}

/// The fields that a hit reads come first, and then those that a move does, so each takes few cache lines.
#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Record {
    pub entity: Entity,
    pub traits: Traits,
    /// The width and the height of its solid, before its pose.
    pub size: Vec2,
    pub moved_at: StepCount,
    /// The length of its latest move.
    pub last_move: f32,
    /// Its entity or its collider has gone. It meets nothing, and stays only until its touches have ended.
    pub is_retired: bool,
    /// Whether its latest move was that of an ancestor alone.
    pub was_carried: bool,

    pub local: Transform,
    pub parent: Affine3A,
    pub transform: Affine2,
    pub placement: Placement,
    /// How far its ancestors have taken a mover since its last move.
    pub carried: Vec2,

    pub appeared_at: StepCount,
    pub reshaped_at: StepCount,
    pub teleported_at: StepCount,
    /// That of the collider which the body was made from. A mover whose parts have the colliders has none.
    pub version: Option<Version>,
    /// Worked out for the first move since the body was reshaped or turned.
    pub mover: Option<Arc<Mover>>,
    /// The bodies that it touches, as far as geometry tells.
    pub touches: BTreeMap<BodyId, TouchState>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TouchState {
    /// Whether it is a touch for the game too.
    pub counts: bool,
    /// Whether this side has been sent its beginning.
    pub is_told: bool,
}

impl Record {
    /// That of a body with no solid, at the origin and on no layer.
    pub fn new(entity: Entity, step: StepCount) -> Self {
        Self {
            entity,
            traits: Traits {
                owner: entity,
                layers: CollisionLayers::new(0, 0),
                roles: 0,
                drive: None,
                is_one_way: false,
                is_continuous: false,
                is_disabled: false,
            },
            is_retired: false,
            was_carried: false,
            version: None,
            size: Vec2::ZERO,
            mover: None,
            parent: Affine3A::IDENTITY,
            local: Transform::IDENTITY,
            transform: Affine2::IDENTITY,
            placement: Placement::IDENTITY,
            carried: Vec2::ZERO,
            appeared_at: step,
            reshaped_at: 0,
            teleported_at: 0,
            moved_at: 0,
            last_move: 0.0,
            touches: BTreeMap::new(),
        }
    }

    pub fn position(&self) -> Vec2 {
        self.transform.translation
    }

    pub fn has_role(&self, roles: u32) -> bool {
        self.traits.roles & roles != 0
    }

    /// Whether it is itself a character or a projectile.
    pub fn is_mover(&self) -> bool {
        self.traits.owner == self.entity && self.traits.drive.is_some_and(Drive::is_mover)
    }

    /// Whether it has come to its place in a step without crossing anything.
    pub fn has_arrived_in(&self, step: StepCount) -> bool {
        self.appeared_at == step || self.teleported_at == step
    }

    /// Whether it has only gone along with its parent in a step, which has just been given another collider.
    pub fn is_still_beside(&self, newcomer: &Self, step: StepCount) -> bool {
        let is_sibling = self.parent == newcomer.parent && newcomer.appeared_at == step;
        let is_carried = self.was_carried && self.moved_at == step && self.teleported_at != step;
        is_sibling && is_carried && self.traits.drive.is_none() && newcomer.is_still_in(step)
    }

    /// Whether nothing drives it, and nothing has moved or reshaped it in a step.
    pub fn is_still_in(&self, step: StepCount) -> bool {
        let changes = [self.moved_at, self.teleported_at, self.reshaped_at];
        self.traits.drive.is_none() && !changes.contains(&step)
    }
}
