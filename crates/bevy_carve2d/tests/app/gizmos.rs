//! Debug outlines lie on their colliders.

use crate::harness::*;
use bevy::prelude::*;
use bevy_carve2d::prelude::*;
use bevy_gizmos::{GizmoAsset, GizmoPlugin, config::GizmoConfigStore};

#[test]
fn outlines_keep_to_their_arcs_and_to_the_chosen_layers() {
    let mut game = Game::with(|app| {
        app.add_plugins((AssetPlugin::default(), GizmoPlugin, ColliderGizmosPlugin::default()));
        // Bevy's own gizmos read these when it is built with meshes.
        #[cfg(feature = "mesh")]
        app.add_plugins(bevy_mesh::MeshPlugin);
    });
    let center = vec2(30.0, 40.0);
    game.spawn((Collider::circle(5.0), at(center.x, center.y).with_scale(Vec3::splat(4.0))));
    game.spawn((Collider::circle(5.0), CollisionLayers::new(2, 2)));
    game.world().resource_mut::<GizmoConfigStore>().config_mut::<ColliderGizmos>().1.layers = 1;
    game.run(2);
    let (_, drawn) = game.world().resource::<Assets<GizmoAsset>>().iter().next().unwrap();
    // NaN parts one strip from the next.
    let chords = drawn.buffer().strip_positions.windows(2).map(|it| [it[0].xy(), it[1].xy()]);
    let mut length = 0.0;
    for [from, to] in chords.filter(|[from, to]| from.is_finite() && to.is_finite()) {
        assert_close(from.midpoint(to).distance(center), 20.0);
        length += from.distance(to);
    }
    assert_close(length / std::f32::consts::TAU, 20.0);
}
