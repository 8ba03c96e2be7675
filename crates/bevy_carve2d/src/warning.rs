//! Warnings that name their entity, and are not repeated on every step.

use bevy_ecs::prelude::*;
use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// What a fault has cost an entity.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fault {
    Collider,
    Motion,
    Push,
    TerrainEdit,
    #[cfg(feature = "routes")]
    Route,
    #[cfg(feature = "mesh")]
    Mesh,
    #[cfg(feature = "gizmos")]
    Outline,
}

/// The cause of each fault that has been logged and not yet mended.
#[derive(Resource, Default)]
pub(crate) struct Warnings(Mutex<HashMap<(Entity, Fault), String>>);

fn logged(world: &World) -> Option<MutexGuard<'_, HashMap<(Entity, Fault), String>>> {
    Some(world.get_resource::<Warnings>()?.0.lock().unwrap_or_else(PoisonError::into_inner))
}

impl Fault {
    /// Logs a warning, unless it is the last that the entity had and that has not been mended.
    pub fn warn(self, world: &World, entity: Entity, cause: &dyn Display) {
        let Ok(culprit) = world.get_entity(entity) else { return };
        let cause = cause.to_string();
        if let Some(mut logged) = logged(world) {
            // The numbers in a cause may change on every step.
            let words: String = cause.chars().filter(|letter| letter.is_alphabetic()).collect();
            if logged.insert((entity, self), words.clone()) == Some(words) {
                return;
            }
            if logged.len().is_power_of_two() {
                logged.retain(|&(entity, _), _| world.get_entity(entity).is_ok());
            }
        }
        let name = culprit.get::<Name>().map(|name| format!(" ({name})")).unwrap_or_default();
        log::warn!("entity {entity}{name} {}: {cause}", self.cost());
    }

    /// Warns of an error, or else notes that the fault is mended.
    pub fn report<T>(
        self,
        world: &World,
        entity: Entity,
        outcome: Result<T, impl Display>,
    ) -> Option<T> {
        match &outcome {
            Err(cause) => self.warn(world, entity, cause),
            Ok(_) => {
                if let Some(mut logged) = logged(world).filter(|logged| !logged.is_empty()) {
                    logged.remove(&(entity, self));
                }
            }
        }
        outcome.ok()
    }

    fn cost(self) -> &'static str {
        match self {
            Self::Collider => "collides with nothing",
            Self::Motion => "cannot move",
            Self::Push => "cannot be pushed",
            Self::TerrainEdit => "was not edited",
            #[cfg(feature = "routes")]
            Self::Route => "has no route",
            #[cfg(feature = "mesh")]
            Self::Mesh => "has no mesh",
            #[cfg(feature = "gizmos")]
            Self::Outline => "has no outline",
        }
    }
}
