//! Spiny beetles, which patrol between walls and ledges.

use crate::GRAVITY;
use crate::bombs::Fragile;
use crate::hero::Deadly;
use crate::layers::Layer;
use crate::paint::{CREAM, GOLD, INK, Paint, rgb};
use crate::sparks::Burst;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;

const RADIUS: f32 = 13.0;
const WALK_SPEED: f32 = 55.0;
/// In radians. The level's gentle slopes are ground, and its steep ones are walls.
const MAX_SLOPE: f32 = 0.6;
/// How far ahead it feels for the ground.
const FEELER_AHEAD: f32 = 16.0;
/// Enough to find a gentle slope that falls away, and not a steep one.
const FEELER_LENGTH: f32 = 27.0;
const SHELL: Color = rgb(0xd6336c);

#[derive(Component)]
struct Enemy {
    facing: f32,
}

/// The picture of an enemy, which turns and waddles while the colliders stay as they are.
#[derive(Component)]
struct Figure;

/// Destroys an entity, if it is an enemy.
#[derive(EntityEvent)]
pub struct Defeat(pub Entity);

pub fn plugin(app: &mut App) {
    app.add_observer(drown)
        .add_observer(defeat)
        .add_systems(FixedUpdate, patrol)
        .add_systems(Update, waddle);
}

pub fn enemy(paint: &mut Paint) -> impl Bundle + use<> {
    let feeler = RayCaster::new(Vec2::NEG_X * FEELER_AHEAD, Vec2::NEG_Y);
    let hurt_box = (Collider::circle(RADIUS + 2.0), Sensor, Layer::HurtBox.rules(), Deadly);
    (
        Enemy { facing: -1.0 },
        Character::default().gravity(GRAVITY).max_slope(MAX_SLOPE).snap(8.0),
        Collider::circle(RADIUS),
        Layer::Enemy.rules(),
        feeler.within(FEELER_LENGTH).layers(Layer::Ground),
        Fragile,
        children![hurt_box, figure(paint)],
    )
}

fn figure(paint: &mut Paint) -> impl Bundle + use<> {
    let dome = |radius: f32| CircularSector::from_turns(radius, 0.5);
    let mut parts = vec![
        paint.shape(dome(19.0), INK, vec3(-2.0, -7.0, 0.2)),
        paint.shape(dome(16.5), SHELL, vec3(-2.0, -7.0, 0.3)),
        paint.shape(Rectangle::new(38.0, 3.0), INK, vec3(-2.0, -7.0, 0.4)),
        paint.shape(Circle::new(3.0), rgb(0xff8fa8), vec3(-5.0, 3.0, 0.4)),
        paint.shape(Circle::new(2.0), rgb(0xff8fa8), vec3(-12.0, -1.5, 0.4)),
        paint.shape(Circle::new(8.5), INK, vec3(12.0, -2.0, 0.5)),
        paint.shape(Circle::new(4.0), GOLD, vec3(14.0, -1.0, 0.6)),
        paint.shape(Ellipse::new(1.3, 2.4), INK, vec3(15.2, -1.2, 0.7)),
        paint.shape(
            Triangle2d::new(vec2(-5.0, 1.5), vec2(5.0, -2.0), Vec2::Y * 3.0),
            INK,
            vec3(14.0, 2.0, 0.7),
        ),
    ];
    for x in [-13.0, -3.0, 7.0] {
        parts.push(paint.shape(Ellipse::new(3.5, 4.0), INK, vec3(x, -10.0, 0.0)));
    }
    for degrees in [70.0_f32, 105.0, 140.0] {
        let outward = Vec2::from_angle(degrees.to_radians());
        let across = outward.perp();
        for (height, width, color, depth) in [(30.0, 7.0, INK, 0.0), (25.5, 4.0, CREAM, 0.1)] {
            let base = outward * 15.0;
            let spine =
                Triangle2d::new(outward * height, base + across * width, base - across * width);
            parts.push(paint.shape(spine, color, vec3(-2.0, -7.0, depth)));
        }
    }
    let parts = Children::spawn(SpawnIter(parts.into_iter()));
    (Figure, Transform::from_xyz(0.0, 0.0, 1.0), Visibility::default(), parts)
}

fn patrol(mut enemies: Query<(&mut Enemy, &mut Character, &mut RayCaster)>) {
    for (mut enemy, mut character, mut feeler) in &mut enemies {
        let is_at_ledge = character.ground().is_some() && feeler.hit().is_none();
        let is_at_wall = character.wall().is_some_and(|wall| wall.normal.x * enemy.facing < 0.0);
        if is_at_ledge || is_at_wall {
            enemy.facing = -enemy.facing;
            feeler.origin.x = enemy.facing * FEELER_AHEAD;
        }
        character.velocity.x = enemy.facing * WALK_SPEED;
    }
}

/// A bomb may dig the ground from under an enemy. Water is the only deadly thing that an enemy meets.
fn drown(touch: On<TouchBegan>, deadly: Query<(), With<Deadly>>, mut commands: Commands) {
    if deadly.contains(touch.entity) {
        commands.trigger(Defeat(touch.other_owner));
    }
}

fn defeat(defeat: On<Defeat>, enemies: Query<&Transform, With<Enemy>>, mut commands: Commands) {
    if let Ok(transform) = enemies.get(defeat.0) {
        let at = transform.translation.xy();
        commands.trigger(Burst { at, color: SHELL, radius: 7.0, speed: 170.0 });
        commands.trigger(Burst { at, color: INK, radius: 3.0, speed: 240.0 });
        commands.entity(defeat.0).despawn();
    }
}

fn waddle(
    mut figures: Query<(&ChildOf, &mut Transform), With<Figure>>,
    enemies: Query<(&Enemy, &Character)>,
    time: Res<Time>,
) -> Result {
    let sway = (12.0 * time.elapsed_secs()).sin();
    for (child_of, mut figure) in &mut figures {
        let (enemy, character) = enemies.get(child_of.parent())?;
        let up = character.ground().map_or(Vec2::Y, |ground| ground.normal);
        let lean = Quat::from_rotation_z(Vec2::Y.angle_to(up) + 0.12 * sway);
        figure.rotation.smooth_nudge(&lean, 15.0, time.delta_secs());
        figure.scale = vec3(enemy.facing, 1.0 + 0.04 * sway, 1.0);
    }
    Ok(())
}
