//! The pixel grid, and the drawing of rays on it.

use crate::color::Color;
use carve2d::prelude::*;
use glam::{DVec2, Vec2};

/// Maps the world, with y up, to square pixels, with y down.
#[derive(Clone, Copy)]
pub struct Lens {
    pub width: usize,
    pub height: usize,
    /// The side of a pixel, in world units.
    pub pixel: f32,
    center: Vec2,
}

impl Lens {
    pub fn new(view: Bounds, longer_side: u32) -> Self {
        let size = view.size().to::<Vec2>();
        let pixel = view.size().max() / longer_side as f32;
        let [width, height] = (size / pixel).to_array().map(|side| side.round().max(1.0) as usize);
        Self { width, height, pixel, center: view.min().to::<Vec2>() + 0.5 * size }
    }

    pub fn pixels(&self) -> usize {
        self.width * self.height
    }

    pub fn to_world(self, place: Vec2) -> Vec2 {
        self.center + (place - 0.5 * self.size().as_vec2()) * Vec2::new(self.pixel, -self.pixel)
    }

    fn to_pixels(self, point: Vec2) -> DVec2 {
        let offset = (point.as_dvec2() - self.center.as_dvec2()) / f64::from(self.pixel);
        0.5 * self.size() + offset * DVec2::new(1.0, -1.0)
    }

    fn size(&self) -> DVec2 {
        DVec2::new(self.width as f64, self.height as f64)
    }
}

/// Cells round the picture, which take what lines spill over its sides.
const BORDER: usize = 3;

/// Holds, for each pixel, the sum of colour × length over the lines that cross it.
pub struct Film {
    lens: Lens,
    cells: Vec<Color>,
}

impl Film {
    pub fn new(lens: Lens) -> Self {
        let count = (lens.width + 2 * BORDER) * (lens.height + 2 * BORDER);
        Self { lens, cells: vec![Color::ZERO; count] }
    }

    /// The length of the picture's diagonal, in world units.
    pub fn diagonal(&self) -> f32 {
        self.lens.size().length() as f32 * self.lens.pixel
    }

    pub fn clear(&mut self) {
        self.cells.fill(Color::ZERO);
    }

    /// The pixels, row by row from the top.
    pub fn pixels(&self) -> impl Iterator<Item = Color> {
        let Lens { width, height, .. } = self.lens;
        let rows = self.cells.chunks(width + 2 * BORDER).skip(BORDER).take(height);
        rows.flat_map(move |row| &row[BORDER..][..width]).copied()
    }

    /// Draws a ray as far as it reaches, fading by Beer and Lambert's law.
    pub fn draw(&mut self, ray: Ray, color: Color, absorption: Color) {
        let pixel = self.lens.pixel;
        let origin = self.lens.to_pixels(ray.origin().to());
        let direction = ray.direction().to::<Vec2>().as_dvec2() * DVec2::new(1.0, -1.0);

        // Clip beyond the picture, where a cut step can no longer tint its edge.
        let least = DVec2::splat(-1.5);
        let most = self.lens.size() + 1.5;
        let [low, high] = [least, most].map(|it| (it - origin) / direction);
        let enter = low.min(high).max_element().max(0.0);
        let leave = low.max(high).min_element().min(f64::from(ray.length() / pixel));
        if enter >= leave {
            return;
        }
        let [from, to] = [enter, leave].map(|distance| {
            let place = (origin + direction * distance).clamp(least, most);
            (place + BORDER as f64).as_vec2()
        });
        let color = color * (-absorption * (enter as f32 * pixel)).exp();
        self.draw_line(from, to, color, absorption * pixel);
    }

    /// Steps cell by cell along the longer axis, and shares each step between the two cells
    /// nearest the line.
    fn draw_line(&mut self, from: Vec2, to: Vec2, color: Color, absorption: Color) {
        let row = self.lens.width + 2 * BORDER;
        let by = to - from;
        let (major, minor, strides) =
            if by.x.abs() >= by.y.abs() { (0, 1, [1, row]) } else { (1, 0, [row, 1]) };
        if by[major] == 0.0 {
            return;
        }
        let slope = by[minor] / by[major];
        let way = by[major].signum();
        let step_length = (1.0 + slope * slope).sqrt();
        let first = from[major] as i32;
        let last = to[major] as i32;
        let mut deposit = |cell: i32, middle: f32, color: Color| {
            let across = from[minor] - 0.5 + slope * (middle - from[major]);
            let index = cell as usize * strides[0] + across as i32 as usize * strides[1];
            let upper = color * (across - across as i32 as f32);
            self.cells[index] += color - upper;
            self.cells[index + strides[1]] += upper;
        };
        let faded = |at: f32| {
            color * step_length * (-absorption * step_length * (at - from[major]).abs()).exp()
        };

        // The cells at the two ends are crossed only in part.
        for cell in [first, last].into_iter().take(1 + usize::from(first != last)) {
            let [a, b] = [from, to].map(|end| end[major].clamp(cell as f32, cell as f32 + 1.0));
            deposit(cell, 0.5 * (a + b), faded(0.5 * (a + b)) * (a - b).abs());
        }
        let mut color = faded(first as f32 + 0.5 + way);
        let fade = (-absorption * step_length).exp();
        for step in 1..(last - first).abs() {
            let cell = first + step * way as i32;
            deposit(cell, cell as f32 + 0.5, color);
            color *= fade;
        }
    }
}
