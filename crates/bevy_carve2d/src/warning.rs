//! Warnings that name their entity, and are not repeated on every step.

use bevy_ecs::prelude::*;
use std::fmt::Display;

/// What a fault has cost an entity. It is warned once about each.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fault {
    Collider,
    Motion,
    TerrainEdit,
    #[cfg(feature = "mesh")]
    Mesh,
    #[cfg(feature = "gizmos")]
    Outline,
}

#[derive(Component, Default)]
struct Warned(Vec<Fault>);

impl Fault {
    /// A command that logs the warning, unless the entity has had it.
    pub fn warning(self, entity: Entity, cause: &dyn Display) -> impl FnOnce(&mut World) + use<> {
        let cause = cause.to_string();
        move |world| {
            let Ok(mut culprit) = world.get_entity_mut(entity) else { return };
            let name = culprit.get::<Name>().map(|name| format!(" ({name})")).unwrap_or_default();
            let mut warned = culprit.entry::<Warned>().or_default();
            let faults = &mut warned.get_mut().into_inner().0;
            if !faults.contains(&self) {
                faults.push(self);
                log::warn!("entity {entity}{name} {}: {cause}", self.cost());
            }
        }
    }

    fn cost(self) -> &'static str {
        match self {
            Self::Collider => "collides with nothing",
            Self::Motion => "cannot move",
            Self::TerrainEdit => "was not edited",
            #[cfg(feature = "mesh")]
            Self::Mesh => "has no mesh",
            #[cfg(feature = "gizmos")]
            Self::Outline => "has no outline",
        }
    }
}
