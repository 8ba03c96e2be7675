//! What an entity has from its ancestors. `GlobalTransform` will not do, being a frame old in the fixed schedule.

use super::record::Drive;
use crate::collider::{Collider, ColliderDisabled, Teleport};
use crate::components::{Character, CrowdMember, Projectile, Pushable, Velocity};
use crate::interpolation::Interpolated;
use bevy_ecs::{entity::EntityHashSet, entity_disabling::DefaultQueryFilters, prelude::*};
use bevy_math::Affine3A;
use bevy_transform::prelude::*;

/// More ancestors than this can only be a cycle, which Bevy lets a game make.
const MAX_DEPTH: usize = 4096;

/// The entity and then its ancestors, as far as they have transforms.
fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = (EntityRef<'_>, Transform)> {
    let first = world.get_entity(entity).ok();
    let parent = |child: &EntityRef| world.get_entity(child.get::<ChildOf>()?.parent()).ok();
    std::iter::successors(first, parent).map_while(|node| Some((node, true_transform(node)?)))
}

fn true_transform(entity: EntityRef) -> Option<Transform> {
    let transform = entity.get::<Transform>()?;
    Some(entity.get::<Interpolated>().map_or(*transform, |eased| eased.true_transform(transform)))
}

/// Where an entity stands in its hierarchy.
pub(crate) struct Ancestry {
    pub local: Transform,
    /// What its ancestors do to it.
    pub parent: Affine3A,
    pub depth: usize,
    pub owner: Entity,
    /// That of the owner, or else of one in between.
    pub drive: Option<Drive>,
    /// Whether it or an ancestor has [`Teleport`].
    pub is_teleported: bool,
    /// Its highest ancestor, or itself.
    pub root: Entity,
    /// Whether Bevy has disabled it or an ancestor.
    pub is_disabled: bool,
}

impl Ancestry {
    /// `None` if the entity has no transform, or its ancestors form a cycle.
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let mut found = Self {
            local: lineage(world, entity).next()?.1,
            parent: Affine3A::IDENTITY,
            depth: 0,
            owner: entity,
            drive: None,
            is_teleported: false,
            root: entity,
            is_disabled: false,
        };
        let filters = world.resource::<DefaultQueryFilters>();
        for (depth, (node, transform)) in lineage(world, entity).enumerate() {
            if depth == MAX_DEPTH {
                return None;
            }
            if depth > 0 {
                found.parent = transform.compute_affine() * found.parent;
            }
            found.depth = depth;
            found.root = node.id();
            found.is_disabled |= filters.disabling_ids().any(|id| node.contains_id(id));
            found.is_teleported |= node.contains::<Teleport>();
            // A character or a projectile owns itself, though another may carry it.
            if !found.drive.is_some_and(Drive::is_mover) {
                let drive = drive_of(node);
                let has_collider =
                    node.contains::<Collider>() && !node.contains::<ColliderDisabled>();
                if drive.is_some() || has_collider {
                    found.owner = node.id();
                    found.drive = drive.or(found.drive);
                }
            }
        }
        Some(found)
    }
}

fn drive_of(entity: EntityRef) -> Option<Drive> {
    if entity.contains::<Projectile>() {
        return Some(Drive::Projectile);
    }
    if let Some(character) = entity.get::<Character>() {
        return Some(if character.is_top_down { Drive::TopDown } else { Drive::Walker });
    }
    let is_kinematic = entity.contains::<Velocity>()
        || entity.contains::<Pushable>()
        || entity.contains::<CrowdMember>();
    is_kinematic.then_some(Drive::Kinematic)
}

/// The transform of a descendant in the space of an ancestor.
pub(crate) fn transform_within(world: &World, entity: Entity, ancestor: Entity) -> Affine3A {
    let below =
        lineage(world, entity).take(MAX_DEPTH).take_while(|(node, _)| node.id() != ancestor);
    below.fold(Affine3A::IDENTITY, |inner, (_, transform)| transform.compute_affine() * inner)
}

/// The descendants of an entity, each after its parent.
pub(crate) fn descendants(world: &World, entity: Entity) -> Vec<Entity> {
    let mut found = Vec::new();
    let mut parent = Some(entity);
    let mut next = 0;
    while let Some(current) = parent {
        // An entity has one parent, so only a cycle through the first can repeat.
        let children = world.get::<Children>(current).into_iter().flatten();
        found.extend(children.filter(|&&child| child != entity));
        parent = found.get(next).copied();
        next += 1;
    }
    found
}

/// Some entities and all their descendants, each once, as a list and as a set.
pub(crate) fn families(world: &World, mut members: Vec<Entity>) -> (Vec<Entity>, EntityHashSet) {
    let mut seen = EntityHashSet::new();
    members.retain(|&root| seen.insert(root));
    let mut next = 0;
    while let Some(&parent) = members.get(next) {
        let children = world.get::<Children>(parent).into_iter().flatten();
        members.extend(children.filter(|&&child| seen.insert(child)));
        next += 1;
    }
    (members, seen)
}
