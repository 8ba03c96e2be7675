//! The sunset, and ridges that slide by more slowly the further off they are.

use crate::camera;
use crate::paint::{CREAM, Paint, noise, rgb};
use bevy::{asset::RenderAssetUsages, mesh::PrimitiveTopology, prelude::*};

/// How far the backdrop reaches to each side.
const REACH: f32 = 3000.0;

/// The share of the camera's motion that a layer of the backdrop follows.
#[derive(Component)]
#[require(Visibility)]
struct Parallax(Vec2);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, (spawn_sky, spawn_clouds, spawn_ridges))
        .add_systems(Update, slide.after(camera::follow));
}

fn spawn_sky(mut paint: Paint, mut commands: Commands) {
    let stops = [
        (320.0, 0x34306e),
        (190.0, 0x7a4f96),
        (70.0, 0xe07f92),
        (-60.0, 0xffc98f),
        (-320.0, 0xffc98f),
    ];
    let rows = stops.map(|(y, color)| [-REACH, REACH].map(|x| (vec2(x, y), rgb(color))));
    let sky = paint.shape(strip(rows.into_iter().flatten()), Color::WHITE, Vec3::NEG_Z * 100.0);
    commands.spawn((Parallax(Vec2::ONE), sky)).with_children(|sky| {
        for (radius, alpha) in [(52.0, 1.0), (74.0, 0.16), (104.0, 0.08)] {
            sky.spawn(paint.shape(
                Circle::new(radius).mesh().resolution(96),
                CREAM.with_alpha(alpha),
                vec3(-20.0, 60.0, 1.0),
            ));
        }
        let (mesh, material, _) = paint.shape(Rhombus::new(4.0, 4.0), CREAM, Vec3::ZERO);
        for seed in (0..50).map(|index| index as f32) {
            let at = vec3(1400.0 * (noise(seed, 0) - 0.5), 315.0 - 130.0 * noise(seed, 1), 1.0);
            let size = Vec3::splat(0.4 + 0.7 * noise(seed, 2));
            sky.spawn((
                mesh.clone(),
                material.clone(),
                Transform::from_translation(at).with_scale(size),
            ));
        }
    });
}

fn spawn_clouds(mut paint: Paint, mut commands: Commands) {
    let (mesh, material, _) = paint.shape(Capsule2d::new(9.0, 110.0), rgb(0xf5a9ab), Vec3::ZERO);
    let lying = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2);
    let layer =
        commands.spawn((Parallax(vec2(0.93, 1.0)), Transform::from_xyz(0.0, 0.0, -90.0))).id();
    for seed in (-3..5).map(|index| index as f32) {
        let center = vec2(270.0 * seed + 90.0 * noise(seed, 0), 95.0 + 110.0 * noise(seed, 1));
        for offset in [Vec2::ZERO, vec2(46.0, -13.0)] {
            let at =
                Transform::from_translation((center + offset).extend(0.0)).with_rotation(lying);
            commands.spawn((mesh.clone(), material.clone(), at, ChildOf(layer)));
        }
    }
}

fn spawn_ridges(mut paint: Paint, mut commands: Commands) {
    let ridges = [(0.88, -20.0, 0xd98b9c), (0.76, -85.0, 0xa56b98), (0.6, -160.0, 0x6d5089)];
    for (share, height, color) in ridges {
        let columns = (-REACH as i32..REACH as i32).step_by(12).flat_map(|x| {
            let x = x as f32;
            let phase = x / 130.0 + height;
            let top = height
                + 36.0 * phase.sin()
                + 17.0 * (2.3 * phase).sin()
                + 5.0 * (5.9 * phase).sin();
            [(vec2(x, top), rgb(color)), (vec2(x, -REACH), rgb(color))]
        });
        let ridge = paint.shape(strip(columns), Color::WHITE, Vec3::NEG_Z * 100.0 * share);
        commands.spawn((Parallax(vec2(share, 1.0)), ridge));
    }
}

fn strip(vertices: impl Iterator<Item = (Vec2, Color)>) -> Mesh {
    let (positions, colors): (Vec<_>, Vec<_>) =
        vertices.map(|(at, color)| (at.extend(0.0), color.to_linear().to_vec4())).unzip();
    Mesh::new(PrimitiveTopology::TriangleStrip, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colors)
}

fn slide(
    camera: Single<&Transform, (With<Camera>, Without<Parallax>)>,
    mut layers: Query<(&Parallax, &mut Transform)>,
) {
    for (parallax, mut layer) in &mut layers {
        layer.translation = (camera.translation.xy() * parallax.0).extend(layer.translation.z);
    }
}
