//! Bombs bounce, and then dig.

use crate::GRAVITY;
use crate::layers::Layer;
use crate::paint::{CREAM, FLAME, GOLD, INK, Paint, rgb};
use crate::sparks::Burst;
use bevy::prelude::*;
use bevy_carve2d::{carve2d::Response, prelude::*};

const RADIUS: f32 = 8.0;
const FUSE_SECONDS: f32 = 1.2;
const BLAST_RADIUS: f32 = 54.0;

/// A terrain that bombs dig, by this much more than their blast.
#[derive(Component)]
pub struct Diggable {
    pub margin: f32,
}

/// Something that a blast destroys.
#[derive(Component)]
pub struct Fragile;

#[derive(Component)]
struct Fuse(Timer);

pub fn plugin(app: &mut App) {
    app.add_observer(strike_wall).add_systems(FixedUpdate, explode);
}

pub fn bomb(from: Vec2, velocity: Vec2, paint: &mut Paint) -> impl Bundle + use<> {
    let thud = Response::bounce(0.3).friction(0.8).rest_below(60.0);
    (
        Projectile::new(velocity).gravity(GRAVITY).response(thud),
        Collider::circle(RADIUS),
        Layer::Bomb.rules(),
        Fuse(Timer::from_seconds(FUSE_SECONDS, TimerMode::Once)),
        paint.shape(Circle::new(RADIUS), INK, from.extend(3.0)),
        children![
            paint.shape(Circle::new(2.2), rgb(0x9d93c4), vec3(-2.8, 2.8, 0.1)),
            paint.shape(Rectangle::new(2.5, 6.0), CREAM, vec3(1.0, 10.0, -0.1)),
            paint.shape(Rhombus::new(9.0, 9.0), GOLD, vec3(1.0, 15.0, 0.1)),
        ],
    )
}

/// A bomb that goes off where it strikes a wall digs a tunnel, and not a pit at the wall's foot.
/// The side of an enemy counts as a wall.
fn strike_wall(impact: On<Impact>, mut fuses: Query<&mut Fuse>) {
    if let Ok(mut fuse) = fuses.get_mut(impact.entity)
        && impact.hit.normal.y < 0.5
    {
        fuse.0.finish();
    }
}

fn explode(
    mut bombs: Query<(Entity, &mut Fuse, &Transform)>,
    terrains: Query<(Entity, &Diggable)>,
    fragile: Query<(), With<Fragile>>,
    colliders: SpatialQuery,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (bomb, mut fuse, transform) in &mut bombs {
        if !fuse.0.tick(time.delta()).is_finished() {
            continue;
        }
        let at = transform.translation.xy();
        for (terrain, diggable) in &terrains {
            commands.entity(terrain).carve(Circle::new(BLAST_RADIUS + diggable.margin), at);
        }
        let filter = SpatialFilter::default().matching(|entity| fragile.contains(entity));
        for victim in colliders.entities_overlapping(&Collider::circle(BLAST_RADIUS), at, &filter) {
            commands.entity(victim).try_despawn();
        }
        let flames =
            [(FLAME, 24.0, 230.0), (GOLD, 17.0, 160.0), (CREAM, 11.0, 90.0), (INK, 4.0, 520.0)];
        for (color, radius, speed) in flames {
            commands.trigger(Burst { at, color, radius, speed });
        }
        commands.entity(bomb).despawn();
    }
}
