//! Between the world, where y points up, and the screen, where it points down.

use super::Frame;
use macroquad::math::Vec2;

const FLIP: Vec2 = Vec2::new(1.0, -1.0);

pub struct Camera {
    /// The size of the view, in pixels.
    pub size: Vec2,
    /// Pixels to one world unit.
    pub scale: f32,
    center: Vec2,
    /// The scale at which the whole frame shows.
    fitted: f32,
}

impl Camera {
    pub fn framing(frame: Frame, size: Vec2) -> Self {
        let scale = (size / frame.size).min_element();
        Self { size, scale, center: frame.center, fitted: scale }
    }

    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        (point - self.center) * FLIP * self.scale + self.size / 2.0
    }

    pub fn to_world(&self, pixel: Vec2) -> Vec2 {
        (pixel - self.size / 2.0) * FLIP / self.scale + self.center
    }

    pub fn pan(&mut self, pixels: Vec2) {
        self.center -= pixels * FLIP / self.scale;
    }

    /// Zooms so that what is at `pixel` stays there.
    pub fn zoom(&mut self, pixel: Vec2, factor: f32) {
        let anchor = self.to_world(pixel);
        self.scale = (self.scale * factor).clamp(self.fitted / 4.0, self.fitted * 1000.0);
        self.center += anchor - self.to_world(pixel);
    }
}
