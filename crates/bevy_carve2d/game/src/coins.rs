//! Coins, and the tally of them.

use crate::layers::Layer;
use crate::paint::{CREAM, FLAME, GOLD, INK, Paint, noise, rgb};
use crate::sparks::Burst;
use bevy::{prelude::*, time::common_conditions::on_timer};
use bevy_carve2d::prelude::*;
use std::time::Duration;

const RADIUS: f32 = 9.0;
const FIREWORK_INTERVAL: Duration = Duration::from_millis(200);

/// A dot of the row at the top of the view.
#[derive(Component)]
struct Tally;

/// It stays once it is taken, hidden and with no collider, so that the tally can count it.
#[derive(Component)]
struct Coin;

/// The picture of a coin, which spins while the collider stays as it is.
#[derive(Component)]
struct Face;

pub fn plugin(app: &mut App) {
    app.add_observer(collect)
        .add_systems(Update, (spin, draw_tally, celebrate.run_if(on_timer(FIREWORK_INTERVAL))));
}

pub fn coin(paint: &mut Paint) -> impl Bundle + use<> {
    let face = (
        Face,
        paint.shape(Circle::new(RADIUS), rgb(0xe0901f), Vec3::Z),
        children![
            paint.shape(Circle::new(RADIUS - 2.0), GOLD, vec3(0.0, 0.0, 0.1)),
            paint.shape(Capsule2d::new(1.3, 6.0), CREAM, vec3(0.0, 0.0, 0.2)),
        ],
    );
    let glow = paint.shape(Circle::new(RADIUS + 6.0), GOLD.with_alpha(0.1), vec3(0.0, 0.0, 0.5));
    (Coin, Collider::circle(RADIUS), Sensor, Layer::Coin.rules(), children![face, glow])
}

fn collect(touch: On<TouchBegan>, coins: Query<&Transform, With<Coin>>, mut commands: Commands) {
    if let Ok(coin) = coins.get(touch.entity) {
        commands.entity(touch.entity).remove::<Collider>().insert(Visibility::Hidden);
        commands.trigger(Burst {
            at: coin.translation.xy(),
            color: GOLD,
            radius: 3.0,
            speed: 150.0,
        });
    }
}

fn spin(mut faces: Query<(&mut Transform, &GlobalTransform), With<Face>>, time: Res<Time>) {
    for (mut face, place) in &mut faces {
        let phase = 3.0 * time.elapsed_secs() + place.translation().x / 60.0;
        face.scale.x = 0.3 + 0.7 * phase.cos().abs();
        face.translation.y = 2.0 * phase.sin();
    }
}

/// Lets off a firework, once every coin is taken.
fn celebrate(
    coins: Query<Has<Collider>, With<Coin>>,
    camera: Single<&Transform, With<Camera>>,
    time: Res<Time>,
    mut commands: Commands,
) {
    if coins.is_empty() || coins.iter().any(|is_there| is_there) {
        return;
    }
    let seed = time.elapsed_secs();
    let offset = vec2(800.0 * (noise(seed, 0) - 0.5), 80.0 + 160.0 * noise(seed, 1));
    let at = camera.translation.xy() + offset;
    for (color, radius, speed) in [(GOLD, 6.0, 260.0), (FLAME, 5.0, 180.0), (CREAM, 3.0, 320.0)] {
        commands.trigger(Burst { at, color, radius, speed });
    }
}

fn draw_tally(
    coins: Query<Has<Collider>, With<Coin>>,
    old_dots: Query<Entity, With<Tally>>,
    camera: Single<Entity, With<Camera>>,
    mut shown: Local<(usize, usize)>,
    mut paint: Paint,
    mut commands: Commands,
) {
    let taken = coins.iter().filter(|is_there| !is_there).count();
    let total = coins.count();
    if std::mem::replace(&mut *shown, (taken, total)) == (taken, total) {
        return;
    }
    old_dots.iter().for_each(|dot| commands.entity(dot).despawn());
    for index in 0..total {
        let at = vec3(18.0 * (index as f32 - (total - 1) as f32 / 2.0), 290.0, 100.0);
        let color = if index < taken { GOLD } else { INK.with_alpha(0.6) };
        commands.spawn((Tally, paint.shape(Circle::new(6.0), color, at), ChildOf(*camera)));
    }
}
