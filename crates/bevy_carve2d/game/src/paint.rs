//! Flat shapes, which all the art is made of.

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_carve2d::prelude::*;

pub const INK: Color = rgb(0x2a1b33);
pub const CREAM: Color = rgb(0xfff3dc);
pub const GOLD: Color = rgb(0xffd447);
pub const FLAME: Color = rgb(0xff7b3d);

pub const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color::srgb_u8(red, green, blue)
}

/// A number from 0 to 1 that looks random, and is the same for the same seed and purpose.
pub fn noise(seed: f32, purpose: u8) -> f32 {
    ((seed * 12.9898 + f32::from(purpose) * 78.233).sin() * 4375.85).rem_euclid(1.0)
}

pub type Painted = (Mesh2d, MeshMaterial2d<ColorMaterial>, Transform);

#[derive(SystemParam)]
pub struct Paint<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

impl Paint<'_> {
    pub fn shape(&mut self, shape: impl Into<Mesh>, color: Color, at: Vec3) -> Painted {
        (Mesh2d(self.meshes.add(shape)), self.material(color), Transform::from_translation(at))
    }

    /// Draws whatever collider the entity has.
    pub fn collider(&mut self, color: Color) -> ColliderMesh {
        ColliderMesh::new(self.material(color))
    }

    pub fn material(&mut self, color: Color) -> MeshMaterial2d<ColorMaterial> {
        MeshMaterial2d(self.materials.add(color))
    }
}
