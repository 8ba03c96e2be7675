//! The look of the ground: coats of soil, pebbles and turf. Each is a terrain that bombs dig too.

use crate::bombs::Diggable;
use crate::layers::Layer;
use crate::paint::{INK, Paint, noise, rgb};
use bevy::prelude::*;
use bevy_carve2d::carve2d::{self, Boundary, Error, Shape, Terrain, To};
use bevy_carve2d::prelude::*;

/// The width of the dark line round the ground, and round each crater.
const OUTLINE: f32 = 3.5;

pub fn plugin(app: &mut App) {
    app.add_observer(dress);
}

fn dress(
    added: On<Add, LevelTerrain>,
    colliders: Query<&Collider>,
    mut paint: Paint,
    mut commands: Commands,
) -> Result {
    let land = colliders.get(added.entity)?.shape()?;
    let boundary = land.boundary()?;
    let soil = land.offset(-OUTLINE)?;
    let filled = without_caves(&boundary)?;
    let below = |depth: f32| filled.moved([0.0, -depth]);
    let mut ground = commands.entity(added.entity);
    ground.insert((
        paint.collider(INK),
        Diggable { margin: 0.0 },
        Transform::from_xyz(0.0, 0.0, -2.0),
    ));

    let back_wall = Collider::from(filled.offset(-OUTLINE)?);
    let behind = Transform::from_xyz(0.0, 0.0, -2.0);
    ground.with_child((back_wall, Layer::Scenery.rules(), paint.collider(rgb(0x3f2740)), behind));

    let coats = [
        (soil.clone(), 0xb06f4f, OUTLINE),
        (&soil & below(46.0)?, 0x965a4a, OUTLINE),
        (&soil & below(46.0)? & below(112.0)?, 0x7c4947, OUTLINE),
        (&soil & pebbles(&boundary, 0)?, 0x653c45, OUTLINE),
        (&soil & pebbles(&boundary, 10)?, 0xc08560, OUTLINE),
        (&land & turf(&boundary, 9.0, 8.0)?, 0x2c7a5b, 0.0),
        (turf(&boundary, 4.0, 6.5)?, 0x55b863, 0.0),
        (turf(&boundary, 0.5, 3.5)?, 0xb4e36e, 0.0),
    ];
    for (index, (shape, color, margin)) in coats.into_iter().enumerate() {
        let coat =
            (Collider::from(Terrain::new(shape)?), Layer::Scenery.rules(), Diggable { margin });
        let depth = Transform::from_xyz(0.0, 0.0, 0.1 * (index + 1) as f32);
        ground.with_child((coat, paint.collider(rgb(color)).accuracy(0.15), depth));
    }
    Ok(())
}

fn without_caves(land: &Boundary) -> Result<Shape, Error> {
    let coasts = land.islands().iter().filter_map(|island| island.outer());
    let areas = coasts.map(|coast| carve2d::Polygon::new(coast.polyline(1.0)));
    Ok(Shape::union(areas.collect::<Result<Vec<_>, _>>()?))
}

/// Overlapping tufts, at a depth below each surface that faces up.
fn turf(land: &Boundary, depth: f32, radius: f32) -> Result<Shape, Error> {
    let mut tufts = Vec::new();
    for edge in land.edges() {
        let start = edge.start();
        let normal = edge.normal_at(edge.start()).to::<Vec2>();
        let count = if normal.y > 0.5 { (edge.length() / radius).ceil() } else { 0.0 };
        for index in 0..count as usize {
            let spot = start.to::<Vec2>().lerp(edge.end().to(), (index as f32 + 0.5) / count);
            let size = radius * (0.8 + 0.35 * noise(spot.x, 0));
            tufts.push(carve2d::Circle::new(spot - normal * depth, size)?);
        }
    }
    Ok(Shape::union(tufts))
}

fn pebbles(land: &Boundary, variety: u8) -> Result<Shape, Error> {
    const AREA_FOR_EACH: f32 = 5000.0;
    let mut pebbles = Vec::new();
    for bounds in land.islands().iter().map(|island| island.bounds()) {
        let corner: Vec2 = bounds.min().to();
        let size: Vec2 = bounds.size().to();
        for index in 0..(size.element_product() / AREA_FOR_EACH) as usize {
            let [x, y, length, radius] =
                [0, 1, 2, 3].map(|offset| noise(index as f32, variety + offset));
            let start = corner + size * vec2(x, y);
            pebbles.push(carve2d::Capsule::new(
                start,
                start + Vec2::X * 9.0 * length,
                1.5 + 2.5 * radius,
            )?);
        }
    }
    Ok(Shape::union(pebbles))
}
