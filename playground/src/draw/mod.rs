//! Shows the model, and changes nothing in it.

mod crowd;
mod dig;
mod inspect;
mod light;
mod outlines;
mod painter;
mod panel;
mod pinball;
mod routes;
mod theme;

pub use painter::Painter;

use crate::model::{Mode, Playground};
use macroquad::prelude::*;
use panel::Panel;

/// The window without the panel.
pub fn view_size() -> Vec2 {
    vec2(screen_width() - panel::WIDTH, screen_height()).max(Vec2::ONE)
}

pub fn everything(painter: &Painter, playground: &Playground, notice: &str, scroll: &mut usize) {
    clear_background(theme::BACKGROUND);
    let mut panel = Panel::default();
    let keys = match playground.mode {
        Mode::Inspect => inspect::draw(painter, &playground.inspect, &mut panel),
        Mode::Dig => dig::draw(painter, &playground.dig, &mut panel),
        Mode::Light => light::draw(painter, &playground.light, &mut panel),
        Mode::Pinball => pinball::draw(painter, &playground.pinball, &mut panel),
        Mode::Crowd => crowd::draw(painter, &playground.crowd, &mut panel),
        Mode::Outlines => outlines::draw(painter, &playground.outlines, &mut panel),
        Mode::Routes => routes::draw(painter, &playground.routes, &mut panel),
    };
    panel.draw(playground.mode, keys, scroll);
    painter::text(notice, vec2(20.0, 30.0), theme::ACCENT);
}
