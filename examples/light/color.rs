//! Linear red, green and blue: from wavelengths, and to the screen.

use std::f32::consts::TAU;

pub type Color = glam::Vec3A;

/// The visible band, in micrometres.
const VIOLET: f32 = 0.39;
const RED: f32 = 0.69;

/// In the plane, light fades only as 1/d, which looks flat unless it is raised to a power.
const CONTRAST: f32 = 1.4;

/// The wavelength that lies a share of the way through the visible band.
pub fn wavelength(share: f32) -> f32 {
    VIOLET + share * (RED - VIOLET)
}

/// The colour of one wavelength. Each channel is made of bell curves with a mean of 1 over the
/// band, so the whole rainbow adds up to white.
pub fn of_wavelength(wavelength: f32) -> Color {
    let bell = |peak: f32, width: f32| {
        let offset = (wavelength - peak) / width;
        (-0.5 * offset * offset).exp() * (RED - VIOLET) / (width * TAU.sqrt())
    };
    let red = 0.9 * bell(0.615, 0.028) + 0.1 * bell(0.425, 0.013);
    Color::new(red, bell(0.54, 0.03), bell(0.458, 0.025))
}

/// Deepens shadows and rolls highlights off toward white, as film does, and encodes the result as sRGB.
pub fn to_screen(color: Color) -> [u8; 3] {
    let color = color.powf(CONTRAST);
    let spill = 0.03 * color.element_sum();
    (Color::ONE - (-color - spill).exp()).to_array().map(|it| {
        let encoded =
            if it < 0.003_130_8 { 12.92 * it } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 };
        (255.0 * encoded).round() as u8
    })
}
