//! Draws things that are given in the world, with widths that are given in pixels.

use super::theme::{self, faded};
use crate::model::{Arrow, Camera, Figure};
use carve2d::{Pose, To};
use macroquad::prelude::*;

const FALLOFF_SIZE: u16 = 256;
/// macroquad drops what does not fit in one draw call.
const TRIANGLES_PER_MESH: usize = 1000;

pub struct Painter {
    pub camera: Camera,
    /// White that fades from the centre to the rim.
    falloff: Texture2D,
}

impl Painter {
    pub fn new(camera: Camera) -> Self {
        let mut image = Image::gen_image_color(FALLOFF_SIZE, FALLOFF_SIZE, WHITE);
        let size = u32::from(FALLOFF_SIZE);
        for (x, y) in (0..size * size).map(|index| (index % size, index / size)) {
            let distance = (vec2(x as f32, y as f32) * 2.0 / size as f32 - 1.0).length().min(1.0);
            image.set_pixel(x, y, faded(WHITE, 0.07 + 0.5 * (1.0 - distance).powi(2)));
        }
        Self { camera, falloff: Texture2D::from_image(&image) }
    }

    pub fn line(&self, ends: [Vec2; 2], width: f32, color: Color) {
        let [a, b] = ends.map(|end| self.camera.to_screen(end));
        draw_line(a.x, a.y, b.x, b.y, width, color);
    }

    pub fn dot(&self, center: Vec2, radius: f32, color: Color) {
        let center = self.camera.to_screen(center);
        draw_circle(center.x, center.y, radius, color);
    }

    /// A circle whose radius is in the world.
    pub fn disc(&self, center: Vec2, radius: f32, color: Color) {
        let center: Vec2 = self.camera.to_screen(center);
        draw_poly(center.x, center.y, 32, radius * self.camera.scale, 0.0, color);
    }

    /// The outline of a circle whose radius is in the world.
    pub fn ring(&self, center: Vec2, radius: f32, color: Color) {
        let center = self.camera.to_screen(center);
        draw_poly_lines(center.x, center.y, 64, radius * self.camera.scale, 0.0, 1.0, color);
    }

    pub fn block(&self, center: Vec2, size: Vec2, color: Color) {
        let size = size * self.camera.scale;
        let corner = self.camera.to_screen(center) - size / 2.0;
        draw_rectangle(corner.x, corner.y, size.x, size.y, color);
    }

    /// The outline of the box between two corners.
    pub fn frame(&self, [min, max]: [Vec2; 2], color: Color) {
        for corner in [vec2(min.x, max.y), vec2(max.x, min.y)] {
            self.line([min, corner], 1.0, color);
            self.line([corner, max], 1.0, color);
        }
    }

    pub fn fill(&self, figure: &Figure, pose: Pose, color: Color) {
        for corners in &figure.triangles {
            let [a, b, c] = corners.map(|it| self.camera.to_screen(pose.transform_point(it).to()));
            draw_triangle(a, b, c, color);
        }
    }

    pub fn stroke(&self, figure: &Figure, pose: Pose, width: f32, color: Color) {
        for ends in &figure.lines {
            self.line(ends.map(|end| pose.transform_point(end).to()), width, color);
        }
    }

    /// Fills a figure with light that fades with the distance from a lamp.
    pub fn glow(&self, figure: &Figure, lamp: Vec2, radius: f32, color: Color) {
        for triangles in figure.triangles.chunks(TRIANGLES_PER_MESH) {
            let vertex = |&corner: &Vec2| {
                let pixel = self.camera.to_screen(corner);
                let uv = (corner - lamp) / radius / 2.0 + 0.5;
                Vertex::new(pixel.x, pixel.y, 0.0, uv.x, uv.y, color)
            };
            let vertices: Vec<Vertex> = triangles.iter().flatten().map(vertex).collect();
            let indices = (0..vertices.len() as u16).collect();
            draw_mesh(&Mesh { vertices, indices, texture: Some(self.falloff.clone()) });
        }
    }

    /// An arrow along a unit direction, with its length in pixels.
    pub fn pointer(&self, from: Vec2, direction: Vec2, length: f32, color: Color) {
        let step = direction / self.camera.scale;
        let neck = from + step * (length - 9.0);
        self.line([from, neck], 2.0, color);
        let head = [from + step * length, neck + step.perp() * 4.5, neck - step.perp() * 4.5];
        let [a, b, c] = head.map(|corner| self.camera.to_screen(corner));
        draw_triangle(a, b, c, color);
    }

    /// The two handles of a ray.
    pub fn handles(&self, arrow: Arrow, color: Color) {
        self.dot(arrow.from, 7.0, color);
        self.dot(arrow.to, 7.0, color);
        self.dot(arrow.to, 4.5, theme::BACKGROUND);
    }

    /// Text on a plate, centred at an offset in pixels from a point.
    pub fn label(&self, words: &str, point: Vec2, offset: Vec2, color: Color) {
        let width = text_width(words);
        let start = self.camera.to_screen(point) + offset + vec2(-width / 2.0, 4.0);
        draw_rectangle(
            start.x - 4.0,
            start.y - 13.0,
            width + 8.0,
            18.0,
            faded(theme::BACKGROUND, 0.8),
        );
        text(words, start, color);
    }
}

/// The size at which the built-in font is sharp.
const FONT_SIZE: u16 = 16;

pub fn text(words: &str, start: Vec2, color: Color) {
    draw_text(words, start.x.round(), start.y.round(), FONT_SIZE.into(), color);
}

pub fn text_width(words: &str) -> f32 {
    measure_text(words, None, FONT_SIZE, 1.0).width
}
