//! Things are drawn smoothly between steps, and that changes nothing else.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::{carve2d::Response, prelude::*};

#[test]
fn a_projectile_is_drawn_at_an_even_pace_at_144_hz() {
    let mut game = Game::new();
    let ball = game.spawn((Projectile::new(vec2(144.0, 0.0)), Collider::circle(1.0)));
    game.set_frame_time(1.0 / 144.0);
    game.run(5);
    for _ in 0..200 {
        let before = game.position(ball);
        game.run(1);
        assert_near(game.position(ball) - before, Vec2::X);
    }
}

#[test]
fn a_wheel_is_drawn_turning_evenly() {
    let mut game = Game::new();
    let wheel = game.spawn(Interpolated::default());
    game.animate(wheel, |wheel| wheel.rotate_z(0.4));
    game.set_frame_time(STEP / 4.0);
    game.run(5);
    for _ in 0..40 {
        let before = game.get::<Transform>(wheel).rotation;
        game.run(1);
        assert_close(game.get::<Transform>(wheel).rotation.angle_between(before), 0.1);
    }
}

#[test]
fn the_steps_have_the_same_bits_at_any_frame_rate() {
    #[derive(Resource, Default)]
    struct Trail(Vec<Vec3>);

    let trail_at = |frame_time: f32| {
        let mut game = Game::new();
        let note = |ball: Single<&Transform, With<Projectile>>, mut trail: ResMut<Trail>| {
            trail.0.push(ball.translation);
        };
        game.0.init_resource::<Trail>().add_systems(FixedUpdate, note);
        game.spawn(Collider::from(Annulus::new(50.0, 60.0)));
        let ball =
            Projectile::new(vec2(310.0, 70.0)).gravity(GRAVITY).response(Response::Bounce(0.95));
        game.spawn((ball, Collider::circle(3.0)));
        game.set_frame_time(frame_time);
        game.run((3.0 / frame_time) as usize);
        game.world().resource::<Trail>().0[..180].to_vec()
    };
    assert_eq!(trail_at(1.0 / 240.0), trail_at(STEP));
    assert_eq!(trail_at(1.0 / 23.0), trail_at(STEP));
}

#[test]
fn a_position_that_is_set_between_steps_is_jumped_to() {
    let mut game = Game::new();
    let ball = game.spawn((Projectile::new(vec2(64.0, 0.0)), Collider::circle(1.0)));
    game.set_frame_time(STEP / 4.0);
    game.run(9);
    game.insert(ball, at(500.0, 0.0));
    for _ in 0..10 {
        game.run(1);
        assert!((500.0..503.0).contains(&game.position(ball).x));
    }
    assert!(game.position(ball).x > 501.0);
}

#[test]
fn a_hero_that_an_observer_respawns_is_not_drawn_on_the_way() {
    let mut game = Game::at_hz(144.0);
    let hero = game.spawn_hero(1000.0, 30.0);
    let lava = game.spawn((Sensor, Collider::rectangle(100.0, 20.0), at(1000.0, 0.0)));
    game.entity(lava).observe(|touch: On<TouchBegan>, mut commands: Commands| {
        commands.entity(touch.other).insert((at(0.0, 0.0), Teleport));
    });
    let mut between = Vec::new();
    for _ in 0..60 {
        game.run(1);
        let x = game.get::<GlobalTransform>(hero).translation().x;
        between.extend((x > 1.0 && x < 999.0).then_some(x));
    }
    assert_eq!(between, [0.0; 0], "it was drawn at these x");
}

#[test]
fn a_nudge_along_x_in_update_does_not_slow_a_fall() {
    let fall = |hz: f32, wind: f32| {
        let mut game = Game::at_hz(hz);
        let hero = game.spawn_hero(0.0, 0.0);
        game.0.add_systems(Update, move |mut it: Single<&mut Transform>, time: Res<Time>| {
            it.translation.x += wind * time.delta_secs();
        });
        game.run(hz as usize);
        -game.true_position(hero).y
    };
    let falls = [60.0, 144.0, 240.0].map(|hz| [fall(hz, 0.0), fall(hz, 10.0)]);
    assert!(falls.iter().all(|[a, b]| (a - b).abs() < 20.0), "[still, windy] by rate: {falls:?}");
}
