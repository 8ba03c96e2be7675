//! The hero, and the keys that move it.

use crate::layers::Layer;
use crate::paint::{CREAM, INK, Paint, rgb};
use crate::sparks::Burst;
use crate::{GRAVITY, bombs, shots};
use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_carve2d::prelude::*;

const RUN_SPEED: f32 = 220.0;
const ACCELERATION: f32 = 2000.0;
const JUMP_SPEED: f32 = 500.0;
/// How long before a landing, or after a ledge, a jump still counts.
const GRACE_SECONDS: f32 = 0.1;

#[derive(Component)]
pub struct Hero {
    start: Vec2,
    facing: f32,
    since_ground: f32,
    since_jump_key: f32,
}

/// The picture of the hero, which turns and stretches while the collider stays as it is.
#[derive(Component)]
struct Figure;

/// A sensor that sends the hero back to the start.
#[derive(Component)]
pub struct Deadly;

pub fn plugin(app: &mut App) {
    app.add_observer(respawn).add_systems(FixedUpdate, (run, jump)).add_systems(
        Update,
        (
            ask_to_jump.run_if(input_just_pressed(KeyCode::Space)),
            shoot.run_if(input_just_pressed(KeyCode::KeyZ)),
            throw.run_if(input_just_pressed(KeyCode::KeyX)),
            pose,
        ),
    );
}

pub fn hero(start: Vec2, paint: &mut Paint) -> impl Bundle + use<> {
    let scarf = rgb(0xf0455c);
    let scarf_end = Triangle2d::new(vec2(0.0, 0.0), vec2(-15.0, 4.0), vec2(-12.0, -5.0));
    let parts = children![
        paint.shape(Capsule2d::new(13.0, 10.0), INK, vec3(0.0, 0.0, 0.0)),
        paint.shape(Capsule2d::new(11.0, 10.0), CREAM, vec3(0.0, 0.0, 0.1)),
        paint.shape(Capsule2d::new(5.0, 10.0), INK, vec3(-5.0, 20.0, -0.1)),
        paint.shape(Capsule2d::new(3.0, 10.0), CREAM, vec3(-5.0, 20.0, 0.2)),
        paint.shape(Capsule2d::new(5.0, 10.0), INK, vec3(4.0, 21.0, -0.1)),
        paint.shape(Capsule2d::new(3.0, 10.0), CREAM, vec3(4.0, 21.0, 0.2)),
        paint.shape(Ellipse::new(1.6, 2.8), INK, vec3(1.0, 6.0, 0.3)),
        paint.shape(Ellipse::new(1.6, 2.8), INK, vec3(7.5, 6.0, 0.3)),
        paint.shape(Rectangle::new(23.0, 5.0), scarf, vec3(0.0, -3.0, 0.3)),
        paint.shape(scarf_end, scarf, vec3(-9.0, -3.0, 0.3)),
    ];
    (
        Hero { start, facing: 1.0, since_ground: f32::INFINITY, since_jump_key: f32::INFINITY },
        Character::default().step(8.0).snap(8.0).corner_correction(6.0),
        Collider::capsule(12.0, 12.0),
        Layer::Hero.rules(),
        children![(Figure, Transform::from_xyz(0.0, 0.0, 2.0), Visibility::default(), parts)],
    )
}

fn run(
    hero: Single<(&mut Hero, &mut Character)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut hero, mut character) = hero.into_inner();
    let held = |key| f32::from(keys.pressed(key));
    let direction = held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft);
    let most = ACCELERATION * time.delta_secs();
    character.velocity.x += (direction * RUN_SPEED - character.velocity.x).clamp(-most, most);
    if direction != 0.0 {
        hero.facing = direction;
    }
    if keys.pressed(KeyCode::ArrowDown) {
        character.drop_through();
    }
}

/// A key goes down in a frame, which may have no fixed step.
fn ask_to_jump(mut hero: Single<&mut Hero>) {
    hero.since_jump_key = 0.0;
}

fn jump(
    hero: Single<(&mut Hero, &mut Character)>,
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
) {
    let (mut hero, mut character) = hero.into_inner();
    if character.ground().is_some() {
        hero.since_ground = 0.0;
    }
    if hero.since_ground.max(hero.since_jump_key) < GRACE_SECONDS {
        character.velocity.y = JUMP_SPEED + character.ground_velocity().y.max(0.0);
        hero.since_ground = f32::INFINITY;
        hero.since_jump_key = f32::INFINITY;
    }
    hero.since_ground += time.delta_secs();
    hero.since_jump_key += time.delta_secs();

    let is_cut_short = character.velocity.y > 0.0 && !keys.pressed(KeyCode::Space);
    character.set_gravity(if is_cut_short { 2.5 * GRAVITY } else { GRAVITY });
}

fn shoot(hero: Single<(&Hero, &Transform)>, mut paint: Paint, mut commands: Commands) {
    let (hero, transform) = *hero;
    commands.spawn(shots::shot(transform.translation.xy(), hero.facing, &mut paint));
}

fn throw(
    hero: Single<(&Hero, &Transform)>,
    keys: Res<ButtonInput<KeyCode>>,
    mut paint: Paint,
    mut commands: Commands,
) {
    let (hero, transform) = *hero;
    let is_dropped = keys.pressed(KeyCode::ArrowDown);
    let velocity = if is_dropped { Vec2::ZERO } else { vec2(240.0 * hero.facing, 340.0) };
    commands.spawn(bombs::bomb(transform.translation.xy(), velocity, &mut paint));
}

fn respawn(
    touch: On<TouchBegan>,
    deadly: Query<(), With<Deadly>>,
    mut heroes: Query<(&Hero, &mut Character, &mut Transform)>,
    mut commands: Commands,
) {
    if deadly.contains(touch.entity)
        && let Ok((hero, mut character, mut transform)) = heroes.get_mut(touch.other)
    {
        commands.trigger(Burst { at: touch.position, color: CREAM, radius: 7.0, speed: 190.0 });
        character.velocity = Vec2::ZERO;
        transform.translation = hero.start.extend(0.0);
    }
}

fn pose(hero: Single<(&Hero, &Character)>, mut figure: Single<&mut Transform, With<Figure>>) {
    let (hero, character) = *hero;
    let stretch = 1.0 + (character.velocity.y.abs() / 3000.0).min(0.2);
    figure.scale = vec3(hero.facing / stretch, stretch, 1.0);
    figure.rotation = Quat::from_rotation_z(-0.15 * character.velocity.x / RUN_SPEED);
}
