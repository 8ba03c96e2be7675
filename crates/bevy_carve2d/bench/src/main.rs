//! Times whole steps of the plugin beside those of avian2d, on one thread. It fails if a ratio misses its floor.

use avian2d::prelude as avian;
use bevy::ecs::system::RunSystemOnce;
use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_carve2d::{Velocity, prelude::*};
use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

const COUNT: usize = 10_000;
const WIDTH: f32 = 3000.0;
const RADIUS: f32 = 5.0;
const WARM_UP: usize = 30;
const ROUNDS: usize = 201;

/// What one side of a workload has found, so that the two can be seen to do the same job.
#[derive(Resource, Default)]
struct Tally(usize);

struct Side {
    name: &'static str,
    app: App,
}

fn main() -> ExitCode {
    let results = [
        compare(
            "10,000 moving sensors",
            [their_sensors(), our_sensors()],
            step,
            2.0..f64::INFINITY,
        ),
        compare("10,000 rays", [their_rays(), our_rays()], step, 2.0..f64::INFINITY),
        compare(
            "1,000 bullets",
            [bullets("from one point", 0.0), bullets("scattered", 50.0)],
            restart,
            0.0..2.0,
        ),
        compare(
            "10,000 moved colliders",
            [moved("and a projectile", true), moved("alone", false)],
            step,
            0.0..1.1,
        ),
    ];
    if results.contains(&false) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// The two sides take turns, so that both have the same noise. Returns whether the ratio of the medians is in range.
fn compare(
    workload: &str,
    mut sides: [Side; 2],
    round: fn(&mut App) -> Duration,
    range: std::ops::Range<f64>,
) -> bool {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..WARM_UP + ROUNDS {
        for (side, times) in sides.iter_mut().zip(&mut times) {
            times.push(round(&mut side.app));
        }
    }
    let medians = times.map(|mut times| {
        times[WARM_UP..].sort_unstable();
        times[WARM_UP + ROUNDS / 2].as_secs_f64() * 1e3
    });
    let ratio = medians[0] / medians[1];
    println!(
        "{workload}: {ratio:.2}{}",
        if range.contains(&ratio) { "" } else { ", which misses its floor" }
    );
    for (side, median) in sides.iter().zip(medians) {
        println!(
            "    {:<18}{median:>8.3} ms, tally {}",
            side.name,
            side.app.world().resource::<Tally>().0
        );
    }
    range.contains(&ratio)
}

fn step(app: &mut App) -> Duration {
    let start = Instant::now();
    app.update();
    start.elapsed()
}

fn side(name: &'static str, plugins: impl FnOnce(&mut App)) -> Side {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .init_resource::<Tally>();
    plugins(&mut app);
    app.finish();
    app.cleanup();
    Side { name, app }
}

fn ours(name: &'static str) -> Side {
    side(name, |app| _ = app.add_plugins(Carve2dPlugin::default()))
}

/// With one substep, since nothing here needs the solver.
fn theirs() -> Side {
    side("avian2d", |app| {
        _ = app
            .add_plugins(avian::PhysicsPlugins::default())
            .insert_resource(avian::SubstepCount(1))
    })
}

/// The same scattered places on every run, each with a unit direction.
fn scatter(seed: u64) -> impl Iterator<Item = (Transform, Vec2)> {
    let mut state = seed;
    let mut random = move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 40) as f32 / (1 << 24) as f32
    };
    (0..COUNT).map(move |_| {
        let place = Transform::from_xyz(WIDTH * random(), WIDTH * random(), 0.0);
        (place, Vec2::from_angle(std::f32::consts::TAU * random()))
    })
}

fn our_sensors() -> Side {
    let mut side = ours("carve2d");
    side.app.add_observer(|_: On<TouchBegan>, mut tally: ResMut<Tally>| tally.0 += 1);
    for (place, direction) in scatter(1) {
        side.app.world_mut().spawn((
            Collider::circle(RADIUS),
            Sensor,
            Velocity(100.0 * direction),
            place,
        ));
    }
    side
}

fn their_sensors() -> Side {
    let mut side = theirs();
    side.app.add_observer(|_: On<avian::CollisionStart>, mut tally: ResMut<Tally>| tally.0 += 1);
    for (place, direction) in scatter(1) {
        let body = (avian::RigidBody::Kinematic, avian::LinearVelocity(100.0 * direction), place);
        side.app.world_mut().spawn((
            body,
            avian::Collider::circle(RADIUS),
            avian::Sensor,
            avian::CollisionEventsEnabled,
        ));
    }
    side
}

fn our_rays() -> Side {
    let mut side = ours("carve2d");
    for (place, _) in scatter(1) {
        side.app.world_mut().spawn((Collider::circle(RADIUS), place));
    }
    let rays = Vec::from_iter(scatter(2));
    side.app.add_systems(FixedUpdate, move |query: SpatialQuery, mut tally: ResMut<Tally>| {
        let filter = SpatialFilter::default();
        let cast = |(from, direction): &(Transform, Vec2)| {
            query.cast(Ray::new(from.translation.xy(), *direction), &filter)
        };
        tally.0 = rays.iter().filter_map(cast).map(black_box).count();
    });
    side
}

fn their_rays() -> Side {
    let mut side = theirs();
    for (place, _) in scatter(1) {
        side.app.world_mut().spawn((
            avian::RigidBody::Static,
            avian::Collider::circle(RADIUS),
            place,
        ));
    }
    let rays = Vec::from_iter(scatter(2));
    side.app.add_systems(
        FixedUpdate,
        move |query: avian::SpatialQuery, mut tally: ResMut<Tally>| {
            let filter = avian::SpatialQueryFilter::default();
            let cast = |(from, direction): &(Transform, Vec2)| {
                query.cast_ray(
                    from.translation.xy(),
                    Dir2::new_unchecked(*direction),
                    f32::MAX,
                    false,
                    &filter,
                )
            };
            tally.0 = rays.iter().filter_map(cast).map(black_box).count();
        },
    );
    side
}

#[derive(Component)]
struct Muzzle(Transform);

fn bullets(name: &'static str, spacing: f32) -> Side {
    let mut side = ours(name);
    for index in 0..1000 {
        let place =
            Transform::from_xyz(spacing * (index % 32) as f32, spacing * (index / 32) as f32, 0.0);
        let shot =
            (Projectile::new(120.0 * Vec2::from_angle(index as f32)), CollisionLayers::new(2, 1));
        side.app.world_mut().spawn((shot, Collider::circle(4.0), Sensor, place, Muzzle(place)));
    }
    side
}

/// The second step of the bullets from their muzzles, while a burst still overlaps.
fn restart(app: &mut App) -> Duration {
    let reload = |mut bullets: Query<(&mut Transform, &Muzzle)>, mut tally: ResMut<Tally>| {
        bullets.iter_mut().for_each(|(mut place, muzzle)| *place = muzzle.0);
        tally.0 = bullets.iter().len();
    };
    app.world_mut().run_system_once(reload).expect("its parameters are there");
    app.update();
    step(app)
}

#[derive(Component)]
struct Heading(Vec2);

fn moved(name: &'static str, has_projectile: bool) -> Side {
    let mut side = ours(name);
    for (place, direction) in scatter(1) {
        side.app.world_mut().spawn((Collider::circle(RADIUS), Heading(direction), place));
    }
    if has_projectile {
        let far = Transform::from_xyz(-WIDTH, 0.0, 0.0);
        side.app.world_mut().spawn((Projectile::new(Vec2::NEG_X), Collider::circle(1.0), far));
    }
    side.app.add_systems(
        FixedUpdate,
        |mut all: Query<(&mut Transform, &Heading)>, mut tally: ResMut<Tally>| {
            all.iter_mut()
                .for_each(|(mut place, heading)| place.translation += heading.0.extend(0.0));
            tally.0 = all.iter().len();
        },
    );
    side
}
