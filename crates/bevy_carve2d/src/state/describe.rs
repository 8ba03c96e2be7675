//! Reading what an entity's body should be, and making it so.

use super::Space;
use super::hierarchy::Ancestry;
use super::record::{Drive, Traits, role};
use super::relocate::Cause;
use crate::collider::{
    Collider, ColliderDisabled, CollisionLayers, ContinuousTouches, OneWay, Sensor,
    SurfaceVelocity, TouchEvents,
};
use crate::components::{Character, CrowdMember, Projectile, Pushable, Touching, Velocity};
use crate::placement::in_the_world;
use crate::warning::Fault;
use bevy_ecs::{entity::EntityHashMap, prelude::*, query::QueryData};
use bevy_math::Vec2;
use bevy_transform::prelude::*;
use carve2d::{BodyId, Error};

/// The entities that have bodies. A mover may have its colliders on its children.
pub(super) type HasBody =
    (With<Transform>, Or<(With<Collider>, With<Character>, With<Projectile>)>);

#[derive(QueryData)]
pub(crate) struct Components {
    entity: Entity,
    collider: Option<&'static Collider>,
    layers: Option<&'static CollisionLayers>,
    surface_velocity: Option<&'static SurfaceVelocity>,
    crowd_member: Option<&'static CrowdMember>,
    is_pushable: Has<Pushable>,
    is_sensor: Has<Sensor>,
    is_one_way: Has<OneWay>,
    is_continuous: Has<ContinuousTouches>,
    is_disabled: Has<ColliderDisabled>,
    wants_touches: Has<TouchEvents>,
    lists_touches: Has<Touching>,
}

pub(super) struct Description<'w, 's> {
    pub components: ComponentsItem<'w, 's>,
    pub ancestry: Ancestry,
}

impl Description<'_, '_> {
    pub fn entity(&self) -> Entity {
        self.components.entity
    }

    fn traits(&self) -> Traits {
        let Self { components, ancestry } = self;
        let solid_role = if components.is_sensor {
            0
        } else if ancestry.drive == Some(Drive::Projectile) {
            role::PROJECTILE
        } else if components.crowd_member.is_some() {
            role::CROWD
        } else if components.is_pushable {
            role::CRATE
        } else if ancestry.drive.is_some_and(Drive::is_character) {
            role::CHARACTER
        } else {
            role::WALL
        };
        let listens = components.is_sensor || components.wants_touches;
        let traits = Traits {
            owner: ancestry.owner,
            layers: components.layers.copied().unwrap_or_default(),
            roles: if listens { solid_role | role::LISTENER } else { solid_role },
            drive: ancestry.drive,
            is_one_way: components.is_one_way,
            is_continuous: components.is_continuous,
            is_disabled: components.is_disabled,
        };
        if components.is_disabled {
            Traits { layers: CollisionLayers::new(0, 0), roles: 0, ..traits }
        } else {
            traits
        }
    }

    /// Orders new bodies by what they are, so that their ids do not depend on the order of entities.
    pub fn sort_key(&self, world: &World) -> impl Ord + use<> {
        let traits = self.traits();
        let transform = in_the_world(&self.ancestry.parent, &self.ancestry.local);
        let owner = world.entity(traits.owner);
        let velocity = (owner.get::<Projectile>().map(|projectile| projectile.velocity))
            .or(owner.get::<Character>().map(|character| character.velocity))
            .or(owner.get::<Velocity>().map(|velocity| velocity.0));
        (
            transform.to_cols_array().map(f32::to_bits),
            velocity.unwrap_or(Vec2::ZERO).to_array().map(f32::to_bits),
            [traits.layers.memberships, traits.layers.filters, traits.roles],
            traits.drive,
            self.components.collider.map(Collider::sort_key),
        )
    }
}

impl Space {
    /// Brings an entity's body up to date. That of its owner must be so already.
    pub(super) fn apply(&mut self, world: &World, description: &Description) -> Result<(), Error> {
        let Description { components, ancestry } = description;
        let known = self.id(components.entity);
        let id = known.unwrap_or_else(|| self.insert(components.entity));
        self.set_traits(id, description.traits())?;

        let cause = if known.is_some() { self.cause(id, ancestry) } else { Cause::Teleport };
        self.try_relocate(world, id, ancestry.parent, ancestry.local, cause)?;
        let step = self.step;
        let record = &mut self.scene[id];
        if known.is_none() && !ancestry.is_teleported {
            // To appear is not to move.
            record.teleported_at = 0;
            record.moved_at = 0;
        }
        if record.version != components.collider.map(|collider| collider.revision().version) {
            record.reshaped_at = if known.is_some() { step } else { 0 };
            self.reshape(id, components.collider)?;
        }

        if components.collider.is_none()
            && (components.is_pushable || components.crowd_member.is_some())
        {
            Fault::Push.warn(world, components.entity, &"it has no `Collider` of its own");
        }
        if components.lists_touches {
            self.relisted.push(components.entity);
        }
        if let Some(member) = components.crowd_member {
            self.crowd.set_weight(id, member.weight)?;
        }
        self.scene
            .set_surface_velocity(id, components.surface_velocity.copied().unwrap_or_default().0)
    }

    /// What one ancestor has shifted moves together or jumps together, whatever the size of each part.
    pub(super) fn spread_jumps(&self, descriptions: &mut [Description]) {
        let carried_shift = |description: &Description| {
            let Ancestry { parent, local, .. } = &description.ancestry;
            let record =
                self.record(description.entity()).filter(|record| record.local == *local)?;
            let shift = in_the_world(parent, local).translation - record.position();
            (shift != Vec2::ZERO).then_some((record, shift))
        };
        let mut jumps = EntityHashMap::new();
        for description in descriptions.iter() {
            if let Some((record, shift)) = carried_shift(description)
                && self
                    .record(record.traits.owner)
                    .is_none_or(|owner| owner.entity == record.entity)
                && record.is_jump(shift, false, self.step)
            {
                let least = jumps.entry(description.ancestry.root).or_insert(f32::INFINITY);
                *least = shift.length().min(*least);
            }
        }
        for description in descriptions {
            if let Some(least) = jumps.get(&description.ancestry.root)
                && carried_shift(description).is_some_and(|(_, shift)| shift.length() > 0.5 * least)
            {
                description.ancestry.is_teleported = true;
            }
        }
    }

    fn cause(&self, id: BodyId, ancestry: &Ancestry) -> Cause {
        let record = &self.scene[id];
        let owner = self.record(ancestry.owner).filter(|owner| owner.entity != record.entity);
        let is_carried = record.local.translation == ancestry.local.translation;
        match owner {
            _ if ancestry.is_teleported => Cause::Teleport,
            Some(owner) if owner.teleported_at == self.step => Cause::Teleport,
            Some(_) if is_carried => Cause::Motion,
            _ => Cause::Game,
        }
    }
}
