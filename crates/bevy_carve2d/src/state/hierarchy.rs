//! Transforms through parents. `GlobalTransform` will not do, being a frame old in the fixed schedule.

use bevy_ecs::{
    entity::EntityHashSet, entity_disabling::Disabled, prelude::*, system::SystemParam,
};
use bevy_math::Affine3A;
use bevy_transform::prelude::*;

/// More ancestors than this can only be a cycle, which Bevy lets a game make.
const MAX_DEPTH: usize = 4096;

#[derive(SystemParam)]
pub(crate) struct Ancestry<'w, 's> {
    nodes: Query<'w, 's, (&'static Transform, Option<&'static ChildOf>), Allow<Disabled>>,
}

impl Ancestry<'_, '_> {
    /// What an entity's ancestors do to it. `None` if they form a cycle.
    pub fn of(&self, child_of: Option<&ChildOf>) -> Option<Affine3A> {
        compose(child_of.map(ChildOf::parent), |entity| self.nodes.get(entity).ok())
    }
}

/// An entity's own transform and those of its ancestors. `None` if they form a cycle.
pub(crate) fn transform_in_the_world(world: &World, entity: Entity) -> Option<Affine3A> {
    compose(Some(entity), |entity| Some((world.get(entity)?, world.get(entity))))
}

fn compose<'a>(
    mut next: Option<Entity>,
    node: impl Fn(Entity) -> Option<(&'a Transform, Option<&'a ChildOf>)>,
) -> Option<Affine3A> {
    let mut product = Affine3A::IDENTITY;
    for _ in 0..MAX_DEPTH {
        let Some((transform, child_of)) = next.and_then(&node) else { return Some(product) };
        (product, next) = (transform.compute_affine() * product, child_of.map(ChildOf::parent));
    }
    None
}

#[derive(SystemParam)]
pub(crate) struct Families<'w, 's> {
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    seen: Local<'s, EntityHashSet>,
    members: Local<'s, Vec<Entity>>,
}

impl Families<'_, '_> {
    /// Some entities and all their descendants, each once.
    pub fn of(&mut self, roots: impl IntoIterator<Item = Entity>) -> &[Entity] {
        let Self { children, seen, members } = self;
        // Clearing the set would cost its capacity, which the largest family ever has set.
        members.drain(..).for_each(|member| _ = seen.remove(&member));
        members.extend(roots.into_iter().filter(|&root| seen.insert(root)));
        let mut next = 0;
        while let Some(&parent) = members.get(next) {
            let below = children.get(parent).into_iter().flatten();
            members.extend(below.filter(|&&child| seen.insert(child)));
            next += 1;
        }
        members
    }
}
