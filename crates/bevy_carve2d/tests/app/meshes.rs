//! Meshes follow their colliders.

use crate::harness::*;
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_carve2d::{carve2d::Terrain, prelude::*};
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

#[test]
fn a_crate_is_one_mesh_until_it_has_many_edges() {
    let (mut game, entity) =
        game_with(Terrain::new(block([0.0, 0.0], [16.0, 16.0])).unwrap().into());
    assert_eq!(areas(&mut game), [256.0]);
    for hole in 0..100 {
        let place = vec2((hole % 10) as f32, (hole / 10) as f32) * 1.5 + 1.0;
        game.command(entity, |it| _ = it.carve(Rectangle::new(0.5, 0.5), place));
        game.run(1);
        assert_close(areas(&mut game).iter().sum(), 255.75 - 0.25 * hole as f32);
    }
    assert_eq!(areas(&mut game).len(), 256);
}

#[test]
fn each_material_has_its_own_meshes() {
    #[derive(Component, Clone)]
    struct Gold;
    for collider in [slab(), Terrain::new(block([-200.0, -100.0], [200.0, 0.0])).unwrap().into()] {
        let (mut game, ground) = game_with(collider);
        game.insert(ground, ColliderMesh::new(Gold).material(1, Paint));
        game.run(1);
        game.command(ground, |it| {
            _ = it.paint(Collider::rectangle(20.0, 30.0).tagged(1), vec2(0.0, -50.0))
        });
        game.run(1);
        assert_eq!(areas(&mut game).iter().sum::<f32>(), 600.0);
        assert!(game.world().query::<&Gold>().iter(game.0.world()).count() > 0);
    }
}

#[test]
fn what_happens_while_it_is_disabled_is_drawn_afterward() {
    let (mut game, ground) = game_with(slab());
    game.insert(ground, Disabled);
    let pooled = game.spawn((Collider::rectangle(2.0, 3.0), ColliderMesh::new(Paint), Disabled));
    game.command(ground, |it| _ = it.carve(Circle::new(500.0), Vec2::ZERO));
    game.run(3);
    game.remove::<Disabled>(ground);
    game.remove::<Disabled>(pooled);
    game.run(1);
    assert_eq!(areas(&mut game), [6.0]);
}

#[test]
fn a_deep_clone_has_as_many_meshes_as_its_source() {
    let (mut game, ground) = game_with(slab());
    game.entity(ground).clone_and_spawn_with_opt_out(|how| _ = how.linked_cloning(true));
    game.run(2);
    assert_eq!(areas(&mut game), [2500.0; 32]);
}

#[test]
fn a_rollback_redraws_only_what_it_undoes() {
    let (mut game, ground) = game_with(slab());
    let saved = game.get::<Collider>(ground).clone();
    game.command(ground, |it| _ = it.carve(Circle::new(10.0), vec2(25.0, -25.0)));
    game.run(3);
    game.take::<AssetEvent<Mesh>>();
    game.insert(ground, saved);
    game.command(ground, |it| _ = it.carve(Rectangle::new(10.0, 10.0), vec2(125.0, -25.0)));
    game.run(3);
    assert_eq!(areas(&mut game).iter().sum::<f32>(), 39_900.0);
    assert_eq!(game.take::<AssetEvent<Mesh>>().len(), 2);
}
