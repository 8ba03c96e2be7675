//! Meshes follow their colliders.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;
use bevy_mesh::{Mesh, Mesh2d};
use std::f32::consts::PI;

#[derive(Component, Clone)]
struct Paint;

fn game_with(collider: Collider) -> (Game, Entity) {
    let mut game =
        Game::with(|app| _ = app.add_plugins(AssetPlugin::default()).init_asset::<Mesh>());
    game.record::<AssetEvent<Mesh>>();
    let entity = game.spawn((collider, ColliderMesh::new(Paint).accuracy(1e-4)));
    game.run(2);
    game.take::<AssetEvent<Mesh>>();
    (game, entity)
}

/// The area of each mesh. Triangles that face away count against it.
fn areas(game: &mut Game) -> Vec<f32> {
    let world = game.world();
    let mut drawn = world.query_filtered::<&Mesh2d, (With<Paint>, With<ChildOf>)>();
    let area = |it: Triangle3d| {
        let [a, b, c] = it.vertices.map(|corner| corner.xy().as_dvec2());
        (b - a).perp_dot(c - a) / 2.0
    };
    let meshes = world.resource::<Assets<Mesh>>();
    let triangles = drawn.iter(world).map(|it| meshes.get(&it.0).unwrap().triangles().unwrap());
    triangles.map(|mesh| mesh.map(area).sum::<f64>() as f32).collect()
}

#[test]
fn a_crater_redraws_only_its_chunk_in_the_same_frame() {
    let (mut game, ground) = game_with(slab());
    assert_eq!(areas(&mut game), [2500.0; 16]);
    game.command(ground, |it| _ = it.carve(Circle::new(10.0), vec2(25.0, -25.0)));
    game.run(1);
    assert_close(areas(&mut game).iter().map(|area| 2500.0 - area).sum(), 100.0 * PI);
    game.run(5);
    assert!(matches!(game.take::<AssetEvent<Mesh>>()[..], [AssetEvent::Modified { .. }]));
}

#[test]
fn chunks_come_and_go_with_the_ground() {
    let (mut game, ground) = game_with(slab());
    game.command(ground, |it| _ = it.carve(Rectangle::new(400.0, 400.0), vec2(200.0, 0.0)));
    game.run(1);
    assert_eq!(areas(&mut game), [2500.0; 8]);
    game.command(ground, |it| _ = it.fill(Rectangle::new(50.0, 50.0), vec2(425.0, 25.0)));
    game.run(1);
    assert_eq!(areas(&mut game), [2500.0; 9]);
}

#[test]
fn a_new_collider_replaces_the_meshes_and_no_collider_has_none() {
    let (mut game, entity) = game_with(slab());
    game.insert(entity, Collider::rectangle(3.0, 5.0));
    game.run(1);
    assert_eq!(areas(&mut game), [15.0]);
    game.remove::<Collider>(entity);
    game.run(3);
    assert!(areas(&mut game).is_empty() && game.world().resource::<Assets<Mesh>>().is_empty());
}
