//! The picture of the Light mode.

use super::painter::Painter;
use super::panel::{Keys, Panel, number, point};
use super::theme::{self, faded};
use crate::model::light::{Light, Material};
use carve2d::To;
use macroquad::prelude::*;
use std::time::Instant;

const KEYS: Keys = &[
    ("drag", "a body, a handle, or a new laser"),
    ("Q E", "turn the body under the cursor"),
    ("Tab", "change its material"),
    ("[ ], C", "range of sight, cone of sight"),
];

/// The colours of the inside and of the outline.
fn colors(material: Material) -> (Color, Color) {
    match material {
        Material::Glass => (faded(theme::GLASS, 0.16), theme::GLASS),
        Material::Mirror => (theme::MUTED, theme::TEXT),
        Material::Stone => (theme::EARTH, theme::CRUST),
    }
}

pub fn draw(painter: &Painter, light: &Light, panel: &mut Panel) -> Keys {
    let start = Instant::now();
    let legs = light.legs();
    let traced = start.elapsed();
    let view = light.view();
    let seen = start.elapsed() - traced;

    let eye = view.eye().to();
    painter.glow(&light.figure_of(&view), eye, light.sight_radius, theme::LAMP);
    for (id, prop) in light.scene.iter() {
        let pose = light.scene.pose(id).unwrap_or_default();
        let (inside, outline) = colors(prop.material);
        painter.fill(&prop.figure, pose, inside);
        painter.stroke(&prop.figure, pose, 1.5, outline);
    }
    for leg in &legs {
        // The root keeps faint reflections visible.
        let brightness = leg.power.sqrt();
        for (width, alpha) in [(9.0, 0.1), (4.5, 0.2), (1.8, 1.0)] {
            painter.line([leg.from, leg.to], width, faded(theme::LASER, alpha * brightness));
        }
    }
    painter.handles(light.laser, theme::LASER);
    painter.dot(eye, 4.0, theme::LAMP);

    panel.heading(format!("Laser, from {}", point(light.laser.from)));
    panel.line(format!("legs: {}, in {:.3} ms", legs.len(), traced.as_secs_f64() * 1e3));
    panel.heading(format!("Field of view, from {}", point(eye)));
    panel.line(format!("{} edges in {:.3} ms", view.edges().len(), seen.as_secs_f64() * 1e3));
    panel.line(format!("area {} within {}", number(view.area()), number(light.sight_radius)));
    panel.heading("Materials");
    for (material, words) in [
        (Material::Glass, "glass   bends light, and hides nothing"),
        (Material::Mirror, "mirror  reflects light"),
        (Material::Stone, "stone   stops light"),
    ] {
        panel.colored(words, colors(material).1);
    }
    KEYS
}
