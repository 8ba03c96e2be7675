//! A game that is rolled back goes as one that is not, whatever its entities and archetypes are.

use crate::harness::*;
use bevy::{platform::collections::HashMap, prelude::*, time::TimeUpdateStrategy};
use bevy_carve2d::carve2d::{Response, Terrain};
use bevy_carve2d::{AngularVelocity, Velocity, prelude::*};
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount, prelude::*};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

type Config = GgrsConfig<u8>;

/// `CARVE2D_SOAK=full` gives the long run, which takes minutes since Bevy is not optimised here.
fn frames() -> i32 {
    if std::env::var("CARVE2D_SOAK").is_ok_and(|length| length == "full") { 10_000 } else { 1000 }
}

/// What the game calls an entity, since the ids of entities differ after a rollback.
#[derive(Component, Clone, Copy, Hash)]
struct Serial(i32);

#[derive(Component, Clone, Copy)]
struct Player(usize);

#[derive(Component, Clone, Copy)]
struct Lift;

#[derive(Component, Clone, Copy)]
struct Shot {
    expires: i32,
}

#[derive(Component, Clone, Copy)]
struct Unrelated;

/// A hash of all the events in their order, and of all the places at each frame; and counts of each kind of event.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Hash)]
struct Diary {
    hash: u64,
    began: u32,
    ended: u32,
    impacts: u32,
    digs: u32,
}

impl Diary {
    fn note(&mut self, what: impl Hash) {
        let mut hasher = DefaultHasher::new();
        (self.hash, what).hash(&mut hasher);
        self.hash = hasher.finish();
    }
}

#[derive(Resource, Default)]
struct Diaries(HashMap<i32, Diary>);

fn bits(point: Vec2) -> [u32; 2] {
    point.to_array().map(f32::to_bits)
}

/// `is_shuffled` spawns the same things in the other order, and puts some in other archetypes.
fn spawn_arena(world: &mut World, is_shuffled: bool) {
    type Spawner = Box<dyn Fn(&mut EntityWorldMut)>;
    let mut spawners: Vec<Spawner> = Vec::new();
    let ground = Terrain::new(block([-300.0, -80.0], [300.0, 0.0])).unwrap();
    spawners.push(Box::new(move |it| _ = it.insert(Collider::from(ground.clone()))));
    let walls = block([-400.0, -200.0], [400.0, 400.0]) - block([-300.0, -80.0], [300.0, 300.0]);
    spawners.push(Box::new(move |it| _ = it.insert(Collider::from(walls.clone()))));
    spawners.push(Box::new(|it| {
        _ = it.insert((Collider::rectangle(90.0, 4.0), AngularVelocity(1.5), at(0.0, 150.0)))
    }));
    for (index, x) in [-150.0, 130.0].into_iter().enumerate() {
        spawners.push(Box::new(move |it| {
            let character = Character::default().gravity(GRAVITY).step(4.0).snap(4.0);
            it.insert((
                Player(index),
                character,
                Collider::capsule(6.0, 10.0),
                TouchEvents,
                at(x, 60.0),
            ));
            it.with_child((
                Sensor,
                Collider::rectangle(6.0, 4.0),
                at(0.0, -11.0),
                Serial(-1),
                Rollback,
            ));
        }));
        spawners.push(Box::new(move |it| {
            _ = it.insert((Lift, Collider::rectangle(80.0, 6.0), Velocity::default(), at(x, 20.0)))
        }));
        spawners.push(Box::new(move |it| {
            _ = it.insert((Sensor, Collider::circle(30.0), at(1.5 * x, 10.0)))
        }));
        spawners.push(Box::new(move |it| {
            it.insert((
                Pushable,
                Character::default().gravity(GRAVITY),
                Collider::rectangle(14.0, 14.0),
                at(0.3 * x, 7.0),
            ));
        }));
        for y in [100.0, 200.0] {
            spawners.push(Box::new(move |it| {
                let ball = Projectile::new(vec2(x, y))
                    .response(Response::Bounce(0.9))
                    .gravity(GRAVITY / 9.0);
                it.insert((ball, Collider::circle(4.0), at(x, y)));
            }));
        }
    }
    let mut spawners = Vec::from_iter((0..).zip(spawners));
    if is_shuffled {
        spawners.reverse();
    }
    for (serial, spawn) in spawners {
        let mut entity = world.spawn((Serial(serial), Rollback));
        spawn(&mut entity);
        if is_shuffled && serial % 2 == 1 {
            entity.insert(Unrelated);
        }
    }
}

fn read_inputs(players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>, mut commands: Commands) {
    let keys = |player: usize| {
        let mut diary = Diary::default();
        diary.note((player, frame.0 / 23));
        (player, diary.hash as u8)
    };
    commands.insert_resource(LocalInputs::<Config>(players.0.iter().copied().map(keys).collect()));
}

fn play(
    mut players: Query<(Entity, &Player, &mut Character, &Transform)>,
    mut lifts: Query<&mut Velocity, With<Lift>>,
    shots: Query<(Entity, &Shot)>,
    colliders: Query<(Entity, &Collider)>,
    inputs: Res<PlayerInputs<Config>>,
    frame: Res<RollbackFrameCount>,
    mut commands: Commands,
) {
    for (entity, player, mut character, transform) in &mut players {
        let keys = inputs[player.0].0;
        let facing = if keys & 1 == 0 { -1.0 } else { 1.0 };
        character.velocity.x = 150.0 * facing;
        if keys & 6 == 0 && character.ground().is_some() {
            character.velocity.y = 450.0;
        }
        if frame.0 % 9 == 0 {
            let velocity = vec2(900.0 * facing, f32::from(keys) * 2.0 - 400.0);
            let serial = Serial(100 + 2 * frame.0 + player.0 as i32);
            let shot = (
                Shot { expires: frame.0 + 30 },
                serial,
                Collider::circle(1.5),
                *transform,
                Rollback,
            );
            if keys & 8 == 0 {
                commands.spawn((shot, Projectile::new(velocity).ignoring(entity)));
            } else {
                commands.spawn((shot, Sensor, Velocity(velocity)));
            }
        }
    }
    for mut lift in &mut lifts {
        lift.0 = vec2(20.0, 60.0) * if frame.0 / 100 % 2 == 0 { 1.0 } else { -1.0 };
    }
    for (entity, _) in shots.iter().filter(|(_, shot)| shot.expires == frame.0) {
        commands.entity(entity).despawn();
    }
    for (ground, _) in
        colliders.iter().filter(|(_, it)| frame.0 % 60 == 0 && it.terrain().is_some())
    {
        commands.entity(ground).fill(Circle::new(25.0), vec2((frame.0 % 540 - 270) as f32, -50.0));
    }
}

fn note_places(
    things: Query<(&Serial, &Transform)>,
    frame: Res<RollbackFrameCount>,
    mut diary: ResMut<Diary>,
    mut diaries: ResMut<Diaries>,
) {
    let mut places = Vec::from_iter(
        things.iter().map(|(serial, place)| (serial.0, bits(place.translation.xy()))),
    );
    places.sort_unstable();
    diary.note(places);
    let first = diaries.0.insert(frame.0, *diary);
    assert!(first.is_none_or(|first| first == *diary), "frame {} went differently", frame.0);
}

fn explode(
    impact: On<Impact>,
    things: Query<(&Serial, &Collider, Has<Shot>)>,
    mut diary: ResMut<Diary>,
    mut commands: Commands,
) {
    let (serial, _, is_shot) = things.get(impact.entity).unwrap();
    let (other, collider, _) = things.get(impact.hit.entity).unwrap();
    diary.impacts += 1;
    diary.note((serial, other, bits(impact.hit.position), impact.time.to_bits()));
    if is_shot {
        commands.entity(impact.entity).despawn();
        if collider.terrain().is_some() {
            diary.digs += 1;
            commands.entity(impact.hit.entity).carve(Circle::new(7.0), impact.hit.position);
        }
    }
}

/// The diary at the last frame, with bevy_ggrs going back some frames on every frame.
fn sync_test(distance: usize, is_shuffled: bool) -> Diary {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        GgrsPlugin::<Config>::default(),
        Carve2dPlugin::in_schedule(GgrsSchedule),
    ))
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 60.0)))
    .init_resource::<Diary>()
    .init_resource::<Diaries>()
    .rollback_resource_with_clone::<Carve2dState>()
    .update_resource_with_map_entities::<Carve2dState>()
    .checksum_resource_with_hash::<Carve2dState>()
    .rollback_resource_with_copy::<Diary>()
    .checksum_resource_with_hash::<Diary>()
    .rollback_component_with_copy::<Transform>()
    .rollback_component_with_clone::<Collider>()
    .rollback_component_with_clone::<Character>()
    .update_component_with_map_entities::<Character>()
    .rollback_component_with_clone::<Projectile>()
    .update_component_with_map_entities::<Projectile>()
    .rollback_component_with_copy::<Velocity>()
    .rollback_component_with_copy::<Sensor>()
    .rollback_component_with_copy::<Serial>()
    .rollback_component_with_copy::<Shot>()
    .add_systems(ReadInputs, read_inputs)
    .add_systems(
        GgrsSchedule,
        (play.before(Carve2dSystems::Sync), note_places.after(Carve2dSystems::Touch)),
    )
    .add_observer(explode)
    .add_observer(|touch: On<TouchBegan>, serials: Query<&Serial>, mut diary: ResMut<Diary>| {
        diary.began += 1;
        let serials = serials.get_many([touch.entity, touch.other_owner]).unwrap();
        diary.note((serials, bits(touch.position), touch.time.to_bits()));
    })
    .add_observer(|touch: On<TouchEnded>, mut diary: ResMut<Diary>| {
        diary.ended += 1;
        diary.note((bits(touch.position), touch.time.to_bits()));
    })
    .add_observer(|mismatch: On<SyncTestMismatch>| panic!("{:?}", mismatch.event()));
    let mut session =
        SessionBuilder::<Config>::new().with_num_players(2).unwrap().with_check_distance(distance);
    for player in 0..2 {
        session = session.add_player(PlayerType::Local, player).unwrap();
    }
    app.insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()));
    spawn_arena(app.world_mut(), is_shuffled);
    for _ in 0..frames() + 5 {
        app.update();
    }
    app.world().resource::<Diaries>().0[&frames()]
}

#[test]
fn the_sync_test_of_bevy_ggrs_passes_and_agrees_with_a_game_that_never_goes_back() {
    let rolled_back = sync_test(4, false);
    assert_eq!(rolled_back, sync_test(0, true));
    let Diary { began, ended, impacts, digs, .. } = rolled_back;
    let enough = frames() / 10;
    assert!(
        began.min(impacts).min(10 * digs) as i32 > enough && began - ended < 20,
        "{rolled_back:?}"
    );
}

#[test]
fn an_unrelated_component_does_not_change_where_characters_go() {
    #[derive(Component)]
    struct LocalPlayer;
    let end = |local: usize| {
        let mut game = Game::new();
        let both = [-20.0, 20.0].map(|x| {
            let hero = game.spawn((Character::top_down(), Collider::circle(8.0), at(x, 0.0)));
            game.get_mut::<Character>(hero).velocity.x = -16.0 * x;
            hero
        });
        game.entity(both[local]).insert(LocalPlayer);
        game.run(10);
        both.map(|it| game.true_position(it).x)
    };
    assert_eq!(end(0), end(1), "the same game on two peers");
}

#[test]
fn a_touch_that_is_rolled_back_begins_again() {
    let mut game = Game::new();
    game.spawn((Sensor, Collider::circle(8.0), at(18.0, 0.0)));
    let hero = game.spawn((Character::top_down(), Collider::circle(8.0), at(0.0, 0.0)));
    game.get_mut::<Character>(hero).velocity.x = 256.0;
    let saved = (*game.get::<Transform>(hero), game.get::<Character>(hero).clone());
    game.step_by_hand();
    assert_eq!(game.seen().began.len(), 1);
    game.entity(hero).insert(saved);
    game.step_by_hand();
    assert_eq!(game.seen().began.len(), 2, "the same step, from every public component as it was");
}

#[test]
fn a_step_that_is_rolled_back_bats_a_ball_in_the_same_way() {
    let mut game = Game::new();
    let paddle = game.spawn((Collider::rectangle(4.0, 40.0), at(0.0, 0.0)));
    let ball = Projectile::new(Vec2::ZERO).response(Response::Bounce(1.0));
    let ball = game.spawn((ball, Collider::circle(2.0), at(6.0, 0.0)));
    game.step_by_hand();
    let saved = (*game.get::<Transform>(ball), game.get::<Projectile>(ball).clone());
    let state = game.0.world().resource::<Carve2dState>().clone();
    let mut play = || {
        game.0.insert_resource(state.clone());
        game.entity(ball).insert(saved.clone());
        for frame in 1..=4 {
            game.entity(paddle).insert(at(5.0 * frame as f32, 0.0));
            game.step_by_hand();
        }
        (game.get::<Projectile>(ball).velocity.x, game.true_position(ball).x)
    };
    assert_eq!(play(), play(), "(speed, x), first and when played again");
}

#[test]
fn putting_back_what_disables_a_collider_changes_nothing() {
    fn check(disabling: impl Component + Clone) {
        let mut game = Game::new();
        let door = game.spawn((Collider::circle(5.0), disabling.clone()));
        game.spawn((Collider::circle(5.0), at(50.0, 0.0)));
        game.run(3);
        let saved = game.world().resource::<Carve2dState>().clone();
        let checksums = [(); 2].map(|()| {
            game.world().insert_resource(saved.clone());
            game.insert(door, disabling.clone());
            game.step_by_hand();
            game.remove::<(ColliderDisabled, bevy::ecs::entity_disabling::Disabled)>(door);
            game.step_by_hand();
            game.world().resource::<Carve2dState>().checksum()
        });
        assert_eq!(checksums[0], checksums[1]);
    }
    check(ColliderDisabled);
    check(bevy::ecs::entity_disabling::Disabled);
}
