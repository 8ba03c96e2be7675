//! The picture of the Pinball mode.

use super::painter::Painter;
use super::panel::{Keys, Panel};
use super::theme::{self, blend, faded};
use crate::model::pinball::table::{BOTTOM, BUMPER_RADIUS, Kind, Part, ROLLOVER_RADIUS};
use crate::model::pinball::{Pinball, ball};
use carve2d::{Pose, To};
use macroquad::prelude::*;

const KEYS: Keys = &[
    ("A, Left", "left flipper"),
    ("D, Right", "right flipper"),
    ("W, Up, Space", "hold, and let go to launch"),
];

/// From the bottom up.
const ORDER: [Kind; 7] = [
    Kind::Rollover,
    Kind::Gate,
    Kind::Plunger,
    Kind::Wall,
    Kind::Slingshot,
    Kind::Bumper,
    Kind::Flipper,
];

pub fn draw(painter: &Painter, game: &Pinball, panel: &mut Panel) -> Keys {
    painter.fill(&game.floor, Pose::IDENTITY, theme::FLOOR);
    painter.glow(&game.floor, vec2(0.0, 110.0), 420.0, faded(theme::OPERANDS[1], 0.4));
    for kind in ORDER {
        for (id, part) in game.table.iter().filter(|(_, part)| part.kind == kind) {
            draw_part(painter, part, game.table.pose(id).unwrap_or(Pose::IDENTITY));
        }
    }
    draw_ball(painter, game);
    report(game, panel);
    KEYS
}

fn draw_part(painter: &Painter, part: &Part, pose: Pose) {
    let at: Vec2 = pose.position().to();
    let flashing = |color: Color| -> Color { blend(color, WHITE, part.flash) };
    let solid = |fill: Color, rim: Color| {
        painter.fill(&part.figure, pose, fill);
        painter.stroke(&part.figure, pose, 1.5, rim);
    };
    match part.kind {
        Kind::Wall => solid(theme::SOLID, theme::RAIL),
        Kind::Gate => painter.stroke(&part.figure, pose, 2.5, theme::ACCENT),
        Kind::Slingshot => solid(flashing(theme::ENTRY), flashing(theme::ENTRY)),
        Kind::Flipper => {
            solid(theme::ACCENT, theme::TEXT);
            painter.disc(at, 3.5, theme::SOLID);
        }
        Kind::Plunger => {
            spring(painter, at);
            solid(theme::ACCENT, theme::ACCENT);
        }
        Kind::Bumper => {
            halo(painter, at, BUMPER_RADIUS, theme::BUMPER, 0.3 + part.flash);
            solid(flashing(theme::BUMPER), theme::TEXT);
            painter.disc(at, BUMPER_RADIUS * 0.7, theme::FLOOR);
            painter.disc(at, BUMPER_RADIUS * 0.45, flashing(theme::BUMPER));
        }
        Kind::Rollover => {
            let light: f32 = f32::from(part.is_lit);
            halo(painter, at, ROLLOVER_RADIUS, theme::LAMP, light + part.flash);
            solid(flashing(blend(theme::FLOOR, theme::LAMP, light)), faded(theme::LAMP, 0.6));
        }
        Kind::Drain | Kind::Ball => {}
    }
}

fn halo(painter: &Painter, center: Vec2, radius: f32, color: Color, strength: f32) {
    for ring in 1..=6_u8 {
        painter.disc(center, radius + 2.0 * f32::from(ring), faded(color, 0.06 * strength));
    }
}

fn spring(painter: &Painter, top: Vec2) {
    const BENDS: u8 = 12;
    let bend = |index: u8| -> Vec2 {
        let side: f32 = if index.is_multiple_of(2) { -7.0 } else { 7.0 };
        vec2(top.x + side, top.y + (BOTTOM - top.y) * f32::from(index) / f32::from(BENDS))
    };
    for index in 0..BENDS {
        painter.line([bend(index), bend(index + 1)], 1.5, theme::MUTED);
    }
}

fn draw_ball(painter: &Painter, game: &Pinball) {
    for (age, (&from, &to)) in game.trail.iter().zip(game.trail.iter().skip(1)).enumerate() {
        let life: f32 = 1.0 - age as f32 / game.trail.len() as f32;
        let width: f32 = 1.4 * ball::RADIUS * life * painter.camera.scale;
        painter.line([from, to], width, faded(theme::GLASS, 0.45 * life));
    }
    let at: Vec2 = game.ball.position;
    painter.disc(at, ball::RADIUS, theme::MUTED);
    painter.disc(at + vec2(-0.8, 0.8), ball::RADIUS - 1.6, theme::TEXT);
    painter.disc(at + vec2(-2.8, 2.8), 2.5, WHITE);
}

fn report(game: &Pinball, panel: &mut Panel) {
    panel.heading("Score");
    panel.line(format!("this ball {:8}", game.score));
    panel.line(format!("best      {:8}", game.best));
    panel.line(format!("balls lost{:8}", game.balls_lost));
    panel.heading("Rollovers");
    let lit: usize = game.rollovers().filter(|part| part.is_lit).count();
    panel.line(format!("{lit} of {} lit; light all for a bonus", game.rollovers().count()));
    panel.heading("Player");
    panel.line(match game.plays_itself() {
        true => "the table; flip or launch to take over",
        false => "you; R starts the table over",
    });
}
