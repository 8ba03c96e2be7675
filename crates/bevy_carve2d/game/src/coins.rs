//! Coins, and the tally of them.

use crate::MEETS_HERO;
use crate::paint::{CREAM, GOLD, INK, Paint, rgb};
use crate::sparks::Burst;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;

const RADIUS: f32 = 9.0;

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
    app.add_observer(collect).add_systems(Update, (spin, draw_tally));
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
    (Coin, Collider::circle(RADIUS), Sensor, MEETS_HERO, children![face, glow])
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

fn draw_tally(
    coins: Query<Has<Collider>, With<Coin>>,
    old_dots: Query<Entity, With<Tally>>,
    camera: Single<Entity, With<Camera>>,
    mut shown: Local<(usize, usize)>,
    mut paint: Paint,
    mut commands: Commands,
) {
    let (taken, total) = (coins.iter().filter(|is_there| !is_there).count(), coins.count());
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
