//! Events for when colliders begin and cease to touch.

use crate::space::{Space, role};
use bevy_ecs::{entity::EntityHashSet, prelude::*};
use carve2d::{BodyId, Touch, Touches};
use std::collections::BTreeMap;

/// A collider has come to touch or overlap another.
///
/// It is sent for each of the two that is a [`Sensor`](crate::Sensor) or has
/// [`TouchEvents`](crate::TouchEvents), both to observers and as a message. Something that crosses a
/// collider within one step begins and ends its touch in that step.
#[doc(alias = "CollisionStart")]
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TouchBegan {
    /// The entity that the event is for.
    pub entity: Entity,
    /// The entity that it touches.
    pub other: Entity,
}

/// A touch is over. Each [`TouchBegan`] is followed by one of these, also when either entity has been
/// despawned, has lost its collider or has changed its layers.
#[doc(alias = "CollisionEnd")]
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TouchEnded {
    /// The entity that the event is for. It may be gone.
    pub entity: Entity,
    /// The entity that it touched. It may be gone.
    pub other: Entity,
}

#[derive(Resource)]
pub(crate) struct TouchTracker {
    /// It knows nothing of the game's layers, and a body's id changes with its terrain.
    pub bodies: Touches,
    /// The pairs that touch, each both ways round, and whether the first has been told.
    pairs: BTreeMap<(u64, u64), bool>,
}

impl Default for TouchTracker {
    fn default() -> Self {
        let bodies = Touches::between(role::LISTENER, u32::MAX).continuous(role::CONTINUOUS);
        Self { bodies, pairs: BTreeMap::new() }
    }
}

impl TouchTracker {
    pub fn touching(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let own = entity.to_bits();
        self.pairs.range((own, 0)..=(own, u64::MAX)).map(|(pair, _)| Entity::from_bits(pair.1))
    }

    /// The pairs for which something may have changed, each both ways round, and whether they have
    /// come together during this step.
    fn candidates(&mut self, space: &mut Space) -> BTreeMap<(Entity, Entity), bool> {
        let regrouped: EntityHashSet = space.regrouped.drain(..).collect();
        let entities = |a, b| Some((space.scene.get(a)?.entity, space.scene.get(b)?.entity));
        let mut candidates = BTreeMap::new();
        let mut add = |(a, b): (Entity, Entity), has_met: bool| {
            for pair in [(a, b), (b, a)] {
                *candidates.entry(pair).or_default() |= has_met;
            }
        };
        for &touch in self.bodies.update(&space.scene) {
            let (Touch::Began(a, b) | Touch::Ended(a, b)) = touch;
            entities(a, b).inspect(|&pair| add(pair, matches!(touch, Touch::Began(..))));
        }
        for &entity in &regrouped {
            self.touching(entity).for_each(|other| add((entity, other), false));
        }
        // Other layers may let in a pair whose bodies have touched all along.
        if regrouped.iter().any(|&entity| space.id(entity).is_some()) {
            let pairs = self.bodies.pairs().iter().filter_map(|&(a, b)| entities(a, b));
            pairs
                .filter(|(a, b)| regrouped.contains(a) || regrouped.contains(b))
                .for_each(|pair| add(pair, false));
        }
        candidates
    }

    fn bodies_touch(&self, a: BodyId, b: BodyId) -> bool {
        [(a, b), (b, a)].iter().any(|pair| self.bodies.pairs().binary_search(pair).is_ok())
    }
}

pub(crate) fn report(
    mut tracker: ResMut<TouchTracker>,
    mut space: ResMut<Space>,
    mut beginnings: MessageWriter<TouchBegan>,
    mut endings: MessageWriter<TouchEnded>,
    mut commands: Commands,
) {
    let mut ended = Vec::new();
    for ((entity, other), has_met) in tracker.candidates(&mut space) {
        let bodies = space.id(entity).zip(space.id(other));
        let bodies =
            bodies.filter(|&(a, b)| space.scene[a].layers.interacts_with(space.scene[b].layers));
        let listens = bodies.is_some_and(|(own, _)| space.has_role(own, role::LISTENER));
        let touches = bodies.is_some_and(|(a, b)| tracker.bodies_touch(a, b));

        let key = (entity.to_bits(), other.to_bits());
        let before =
            if touches { tracker.pairs.insert(key, listens) } else { tracker.pairs.remove(&key) };
        let was_told = before == Some(true);
        let begins = !was_told && listens && (touches || has_met);
        if begins {
            beginnings.write(TouchBegan { entity, other });
            commands.trigger(TouchBegan { entity, other });
        }
        if (was_told || begins) && !(touches && listens) {
            ended.push(TouchEnded { entity, other });
        }
    }
    // Last, so that one who counts what is in a zone never sees it empty as one body replaces another.
    for event in ended {
        endings.write(event);
        commands.trigger(event);
    }
}
