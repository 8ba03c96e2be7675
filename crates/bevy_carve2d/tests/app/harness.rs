//! An app whose clock the test turns.

use bevy::ecs::{component::Mutable, system::RunSystemOnce};
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_carve2d::carve2d::{self, Terrain};
use bevy_carve2d::prelude::*;
use std::time::Duration;

/// Bevy's default fixed step, in seconds.
pub const STEP: f32 = 1.0 / 64.0;
pub const GRAVITY: Vec2 = vec2(0.0, -900.0);

/// Twenty of carve2d's tolerances at the largest coordinates of these tests.
const NEAR: f32 = 0.01;

pub struct Game(pub App);

#[derive(Resource)]
struct Inbox<M>(Vec<M>);

/// The touches and impacts that observers have seen, in order.
#[derive(Resource, Default)]
pub struct Seen {
    pub began: Vec<(Entity, Entity)>,
    pub impacts: Vec<(Entity, Entity)>,
}

impl Game {
    /// A game that makes one fixed step in each frame.
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(set_up: impl FnOnce(&mut App)) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, TransformPlugin, Carve2dPlugin::default()));
        app.init_resource::<Seen>();
        app.add_observer(|touch: On<TouchBegan>, mut seen: ResMut<Seen>| {
            seen.began.push((touch.entity, touch.other))
        });
        app.add_observer(|impact: On<Impact>, mut seen: ResMut<Seen>| {
            seen.impacts.push((impact.entity, impact.hit.entity))
        });
        set_up(&mut app);
        app.finish();
        let mut game = Self(app);
        game.set_frame_time(STEP);
        // No time passes in the first frame.
        game.run(1);
        game
    }

    pub fn at_hz(rate: f32) -> Self {
        let mut game = Self::new();
        game.set_frame_time(1.0 / rate);
        game
    }

    pub fn seen(&self) -> &Seen {
        self.0.world().resource()
    }

    /// One step with no frame round it, as a rollback library makes it.
    pub fn step_by_hand(&mut self) {
        self.world().resource_mut::<Time>().advance_by(Duration::from_secs_f32(STEP));
        self.world().run_schedule(FixedPostUpdate);
    }

    /// A square that is 16 wide, and falls.
    pub fn spawn_hero(&mut self, x: f32, y: f32) -> Entity {
        self.spawn((
            Character::default().gravity(GRAVITY),
            Collider::rectangle(16.0, 16.0),
            at(x, y),
        ))
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world().entity_mut(entity)
    }

    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    pub fn true_position(&mut self, entity: Entity) -> Vec2 {
        self.ask(move |query| query.position(entity).unwrap())
    }

    pub fn set_frame_time(&mut self, seconds: f32) {
        self.0
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds)));
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.0.update());
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world().spawn(bundle).id()
    }

    /// A floor whose top is y = 0.
    pub fn spawn_floor(&mut self) -> Entity {
        self.spawn((Collider::rectangle(2000.0, 20.0), at(0.0, -10.0)))
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world().entity_mut(entity).insert(bundle);
    }

    pub fn remove<B: Bundle>(&mut self, entity: Entity) {
        self.world().entity_mut(entity).remove::<B>();
    }

    pub fn despawn(&mut self, entity: Entity) {
        self.world().entity_mut(entity).despawn();
    }

    pub fn command(&mut self, entity: Entity, give: impl FnOnce(&mut EntityCommands)) {
        give(&mut self.world().commands().entity(entity));
        self.world().flush();
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    pub fn character(&mut self, entity: Entity) -> Mut<'_, Character> {
        self.world().get_mut(entity).unwrap()
    }

    /// Where an entity is drawn, which is a step behind if it is interpolated.
    pub fn position(&self, entity: Entity) -> Vec2 {
        self.get::<GlobalTransform>(entity).translation().xy()
    }

    /// Changes an entity's transform in each fixed step.
    pub fn animate(
        &mut self,
        entity: Entity,
        step: impl Fn(&mut Transform) + Send + Sync + 'static,
    ) {
        self.0.add_systems(FixedUpdate, move |mut all: Query<&mut Transform>| {
            step(&mut all.get_mut(entity).unwrap());
        });
    }

    pub fn ask<R: 'static>(
        &mut self,
        ask: impl Fn(&SpatialQuery) -> R + Send + Sync + 'static,
    ) -> R {
        self.world().run_system_once(move |query: SpatialQuery| ask(&query)).unwrap()
    }

    pub fn cast(&mut self, from: Vec2, direction: Vec2) -> Option<ColliderHit> {
        self.ask(move |query| query.cast(Ray::new(from, direction), &default()))
    }

    /// The height of the highest surface at an x.
    pub fn height_at(&mut self, x: f32) -> Option<f32> {
        self.cast(vec2(x, 500.0), Vec2::NEG_Y).map(|hit| hit.position.y)
    }

    pub fn entities_at(&mut self, point: Vec2) -> Vec<Entity> {
        self.ask(move |query| query.entities_at(point, &default()))
    }

    /// Reads a kind of message in each frame, for [`Self::take`].
    pub fn record<M: Message + Clone>(&mut self) {
        let read = |mut reader: MessageReader<M>, mut inbox: ResMut<Inbox<M>>| {
            inbox.0.extend(reader.read().cloned());
        };
        self.0.insert_resource(Inbox::<M>(Vec::new())).add_systems(Update, read);
    }

    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.world().resource_mut::<Inbox<M>>().0)
    }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

/// A terrain from -200 to 200 whose top is y = 0, 100 deep, in chunks of 50.
pub fn slab() -> Collider {
    let rect = carve2d::Rect::from_corners([-200.0, -100.0], [200.0, 0.0]).unwrap();
    Terrain::new(rect).unwrap().with_chunk_size(50.0).unwrap().into()
}

pub fn block(min: [f32; 2], max: [f32; 2]) -> carve2d::Shape {
    carve2d::Rect::from_corners(min, max).unwrap().into()
}

#[track_caller]
pub fn assert_near(found: Vec2, expected: Vec2) {
    assert!(found.distance(expected) < NEAR, "found {found}, and expected {expected}");
}

#[track_caller]
pub fn assert_close(found: f32, expected: f32) {
    assert!((found - expected).abs() < NEAR, "found {found}, and expected {expected}");
}
