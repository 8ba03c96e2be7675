//! Bullets, balls and grenades.

use super::{Moving, Step};
use crate::hit::ColliderHit;
use crate::interpolation::Interpolated;
use crate::space::{Families, Space, role};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use carve2d::{BodyId, Geometry, Hit, Response, To};

/// A contact goes on from the last step if its normal has turned by less than the angle with this cosine.
const SAME_CONTACT: f32 = 0.9;

/// Moves its entity by a velocity on each fixed step, and never through a wall, however fast.
///
/// It moves as the convex hull of the entity's [`Collider`](crate::Collider), and sends an [`Impact`]
/// for each collider that it strikes. Those that the game moves bat it and carry it. It is no obstacle
/// to characters or to other projectiles. Setting its `Transform` teleports it. On an entity with both, a
/// [`Character`](crate::Character) waits until this is removed, as for a knockback.
///
/// ```
/// use bevy::prelude::*;
/// use bevy_carve2d::{carve2d::Response, prelude::*};
///
/// fn throw(thrower: Single<(Entity, &Transform), With<Character>>, mut commands: Commands) {
///     let (thrower, &from) = *thrower;
///     let grenade = Projectile::new(Vec2::new(200.0, 150.0))
///         .gravity(Vec2::NEG_Y * 900.0)
///         .response(Response::bounce(0.4).friction(0.3).rest_below(20.0))
///         .ignoring(thrower);
///     commands.spawn((grenade, Collider::from(Circle::new(4.0)), from));
/// }
/// # App::new().add_systems(Update, throw);
/// ```
#[derive(Component, Clone, Debug)]
#[require(Interpolated)]
pub struct Projectile {
    /// The velocity in the world. Each step adds gravity, and each impact changes it.
    pub velocity: Vec2,
    gravity: Vec2,
    response: Response,
    ignored: Vec<Entity>,
    /// What it met in the last step, and the normal there.
    contacts: Vec<(Entity, Vec2)>,
}

/// A [`Projectile`] has struck a collider. It is sent to observers and as a message, and is not
/// repeated while the projectile rests or slides on the same surface.
#[derive(EntityEvent, Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// The projectile.
    pub entity: Entity,
    /// What it struck, and where.
    pub hit: ColliderHit,
    /// Its velocity just before.
    pub velocity: Vec2,
}

impl Projectile {
    /// A projectile with no gravity, which stops at whatever it strikes.
    pub fn new(velocity: Vec2) -> Self {
        let (ignored, contacts) = Default::default();
        Self { velocity, gravity: Vec2::ZERO, response: Response::Stop, ignored, contacts }
    }

    /// Sets the acceleration. It lands on [`OneWay`](crate::OneWay) platforms from the side that this
    /// pulls it from, or from +y if there is none.
    #[must_use]
    pub fn gravity(self, gravity: Vec2) -> Self {
        Self { gravity, ..self }
    }

    /// Sets what it does at each impact: stop, bounce, slide or pass through.
    #[must_use]
    pub fn response(self, response: Response) -> Self {
        Self { response, ..self }
    }

    /// Lets it pass through one more entity and its descendants, such as whoever fired it.
    #[must_use]
    pub fn ignoring(mut self, entity: Entity) -> Self {
        self.ignored.push(entity);
        self
    }

    /// Whether a hit is on a one-way platform, from a side that lets it through.
    fn slips_through(&self, space: &Space, hit: &Hit<BodyId>) -> bool {
        let up = (-self.gravity).normalize_or(Vec2::Y);
        space.has_role(hit.body, role::ONE_WAY) && (hit.inside || up.dot(hit.normal.to()) <= 0.0)
    }
}

pub(super) fn fly(
    mut projectiles: Query<(&mut Projectile, Moving)>,
    mut families: Families,
    mut impacts: MessageWriter<Impact>,
    mut step: Step,
) {
    let time = step.time.delta_secs();
    for (mut projectile, mut it) in &mut projectiles {
        let Some(start) = step.begin(&it, projectile.velocity, projectile.gravity) else {
            continue;
        };
        let (space, entity) = (&*step.space, it.entity);
        let ignored = families.of(projectile.ignored.iter().copied().chain([entity]));
        let respond = |hit: &Hit<BodyId>| {
            if projectile.slips_through(space, hit) { Response::Pass } else { projectile.response }
        };
        let obstacles = space.obstacles(start.id, ignored);
        let moved = obstacles.advance(&start.mover, start.position, start.velocity, time, respond);
        drop(obstacles);

        let mut contacts: Vec<(Entity, Vec2)> = Vec::new();
        for &exact in moved.contacts().iter().filter(|hit| !projectile.slips_through(space, hit)) {
            let hit = space.hit(exact);
            let goes_on = |&(other, normal): &(Entity, Vec2)| {
                other == hit.entity && (hit.inside || normal.dot(hit.normal) > SAME_CONTACT)
            };
            if !projectile.contacts.iter().chain(&contacts).any(goes_on) {
                let impact = Impact { entity, hit, velocity: exact.velocity().to() };
                impacts.write(impact);
                step.commands.trigger(impact);
            }
            contacts.push((hit.entity, hit.normal));
        }
        (projectile.velocity, projectile.contacts) = (moved.velocity.to(), contacts);
        step.finish(&mut it, moved.position.to(), moved.waypoints());
    }
}
