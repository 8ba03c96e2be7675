//! Puts the light, the bodies and their outlines together in a PNG.

use crate::Fallible;
use crate::color::{self, Color};
use crate::film::{Film, Lens};
use crate::render::Light;
use crate::stage::Stage;
use carve2d::{Edge, prelude::*};
use glam::Vec2;

/// The rays that scan each row of pixels for bodies.
const SCANS: usize = 8;

/// What metering makes of the median lit pixel.
const MIDDLE: f32 = 0.3;

pub fn png(stage: &Stage, light: &Light) -> Fallible<Vec<u8>> {
    let lens = light.lens;
    let exposure = if stage.is_metered { meter(&light.pixels) } else { 1.0 };
    let mut pixels: Vec<_> =
        light.pixels.iter().map(|&it| it * exposure + stage.background).collect();
    for (y, row) in pixels.chunks_mut(lens.width).enumerate() {
        fill_bodies(stage, lens, exposure, y, row);
    }
    let mut outlines = Film::new(lens);
    for (edge, color) in &stage.outlines {
        for line in lines(edge, lens, outlines.diagonal()) {
            outlines.draw(line, *color, Color::ZERO);
        }
    }
    let colors = pixels.iter().zip(outlines.pixels()).map(|(pixel, outline)| pixel + outline);
    encode(lens, &colors.flat_map(color::to_screen).collect::<Vec<_>>())
}

fn meter(pixels: &[Color]) -> f32 {
    let mut lit: Vec<_> = pixels.iter().map(|it| it.max_element()).filter(|&it| it > 0.0).collect();
    lit.sort_unstable_by(f32::total_cmp);
    lit.get(lit.len() / 2).map_or(1.0, |median| MIDDLE / median)
}

/// Spans give the exact share of each pixel that a body covers along a scan.
fn fill_bodies(stage: &Stage, lens: Lens, exposure: f32, y: usize, row: &mut [Color]) {
    let width = lens.width as f32;
    for scan in 0..SCANS {
        let left = lens.to_world(Vec2::new(0.0, y as f32 + (scan as f32 + 0.5) / SCANS as f32));
        for span in stage.scene.spans(Ray::new(left, Vec2::X).within(width * lens.pixel)) {
            let material = &stage.scene[span.body];
            let color = (material.fill.0 + material.emission.0 * exposure) / SCANS as f32;
            let [from, to] = [(span.min, 0.0), (span.max, width)].map(|(end, endless)| {
                end.map_or(endless, |hit| hit.distance / lens.pixel).clamp(0.0, width)
            });
            for (x, pixel) in
                row.iter_mut().enumerate().take(to.ceil() as usize).skip(from as usize)
            {
                *pixel += color * (to.min(x as f32 + 1.0) - from.max(x as f32));
            }
        }
    }
}

fn lines(edge: &Edge, lens: Lens, diagonal: f32) -> Vec<Ray> {
    let corners = if edge.is_endless() {
        // Its far ends are too coarse to draw from, so take the stretch that passes the picture.
        let corner = lens.to_world(Vec2::ZERO);
        let along = edge.normal_at(corner).to::<Vec2>().perp() * diagonal;
        vec![edge.nearest_point(corner - along), edge.nearest_point(corner + along)]
    } else {
        edge.polyline(0.05 * lens.pixel)
    };
    corners.windows(2).map(|pair| Ray::between(pair[0], pair[1])).collect()
}

fn encode(lens: Lens, rgb: &[u8]) -> Fallible<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, lens.width as u32, lens.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    writer.finish()?;
    Ok(bytes)
}
