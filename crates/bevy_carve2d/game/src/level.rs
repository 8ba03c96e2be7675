//! Says what each class of the level's objects is.

use crate::layers::Layer;
use crate::paint::{INK, Paint, rgb};
use crate::{coins, enemies, hero, lifts, plants};
use bevy::{input::common_conditions::input_just_pressed, prelude::*};
use bevy_carve2d::carve2d::{Error, Shape, To};
use bevy_carve2d::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_observer(furnish)
        .add_systems(Startup, load)
        .add_systems(Update, restart.run_if(input_just_pressed(KeyCode::KeyR)));
}

fn load(assets: Res<AssetServer>, mut commands: Commands) {
    commands.spawn(LevelRoot(assets.load("island.tmx")));
}

fn restart(mut root: Single<&mut LevelRoot>) {
    root.set_changed();
}

fn furnish(
    added: On<Add, LevelObject>,
    objects: Query<&LevelObject>,
    mut paint: Paint,
    mut commands: Commands,
) -> Result {
    let object = objects.get(added.entity)?;
    let paint = &mut paint;
    let position: Vec2 = object.pose().position().to();
    let area = object.area().cloned().unwrap_or_else(Shape::empty);
    let mut entity = commands.entity(added.entity);
    entity.insert(Visibility::default());
    // An object's own shape collides only once it is given layers, `OneWay` or the like. So a lift's
    // track stops nothing.
    match object.class() {
        "Hero" => entity.insert(hero::hero(position, paint)),
        "Coin" => entity.insert(coins::coin(paint)),
        "Enemy" => entity.insert(enemies::enemy(paint)),
        "Lift" => entity.insert(lifts::track(object, paint)),
        "Tree" => entity.insert(plants::tree(position.x, paint)),
        "Flower" => entity.insert(plants::flower(position.x, paint)),
        "Plank" => entity.insert((OneWay, bevelled(&area, [0xc98a55, 0xf5c587], paint)?)),
        "Stone" => {
            entity.insert((Layer::Ground.rules(), bevelled(&area, [0x6c6485, 0x9a90ad], paint)?))
        }
        "Water" => {
            entity.insert((Sensor, Layer::Water.rules(), hero::Deadly, water(&area, paint)?))
        }
        "Fence" => entity.insert(Layer::Ground.rules()),
        _ => &mut entity,
    };
    Ok(())
}

fn coat(area: Shape, color: Color, depth: f32, paint: &mut Paint) -> impl Bundle + use<> {
    (
        Collider::from(area),
        Layer::Scenery.rules(),
        paint.collider(color),
        Transform::from_xyz(0.0, 0.0, depth),
    )
}

/// An outline, a face, and a top that catches the light.
fn bevelled(
    area: &Shape,
    [face, top]: [u32; 2],
    paint: &mut Paint,
) -> Result<impl Bundle + use<>, Error> {
    let inside = area.offset(-2.0)?;
    let lit = &inside - inside.moved([-1.0, -3.0])?;
    Ok((
        paint.collider(INK),
        children![coat(inside, rgb(face), 0.1, paint), coat(lit, rgb(top), 0.2, paint)],
    ))
}

fn water(area: &Shape, paint: &mut Paint) -> Result<impl Bundle + use<>, Error> {
    let foam = coat(area - area.moved([0.0, -3.0])?, rgb(0xcdeff0), 0.1, paint);
    Ok((paint.collider(rgb(0x2f5fa0).with_alpha(0.85)), children![foam]))
}
