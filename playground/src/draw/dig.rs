//! The picture of the Dig mode.

use super::painter::Painter;
use super::panel::{Keys, Panel, point};
use super::theme::{self, faded};
use crate::model::dig::{Dig, Patches};
use carve2d::Pose;
use macroquad::math::vec2;

const KEYS: Keys = &[
    ("left, right", "mouse buttons: carve, fill"),
    ("A D, arrows", "walk"),
    ("W, Up, Space", "jump"),
    ("[ ], Tab", "brush size, round or square"),
    ("C", "show the chunks"),
];

pub fn draw(painter: &Painter, dig: &Dig, panel: &mut Panel) -> Keys {
    for patches in dig.chunks.values() {
        fill(painter, patches, Pose::IDENTITY);
    }
    for piece in &dig.pieces {
        fill(painter, &piece.patches, Pose::at(piece.offset).expect("a piece is in the pen"));
    }
    for &chunk in dig.chunks.keys().filter(|_| dig.shows_chunks) {
        painter.frame(dig.corners(chunk), faded(theme::TEXT, 0.12));
    }
    for ends in dig.outline() {
        painter.line(ends, 2.0, theme::CRUST);
    }
    painter.stroke(&dig.walls, Pose::IDENTITY, 1.5, theme::MUTED);

    let scale = painter.camera.scale;
    for (ball, &color) in dig.balls.all.iter().zip(theme::BALLS.iter().cycle()) {
        painter.dot(ball.position, (dig.balls.radius * scale).max(1.5), color);
    }
    let hero = &dig.hero;
    painter.block(hero.position, hero.size, theme::ACCENT);
    let visor = hero.position + hero.size * vec2(0.15 * hero.facing, 0.25);
    painter.block(visor, hero.size * vec2(0.55, 0.15), theme::BACKGROUND);

    let brush = &dig.brush;
    let ink = faded(theme::TEXT, 0.6);
    if brush.is_square {
        painter.frame([brush.position - brush.radius, brush.position + brush.radius], ink);
    } else {
        painter.ring(brush.position, brush.radius, ink);
    }
    report(dig, panel);
    KEYS
}

fn fill(painter: &Painter, patches: &Patches, pose: Pose) {
    for (tag, figure) in patches {
        painter.fill(figure, pose, theme::MATERIALS[tag.0 as usize % theme::MATERIALS.len()]);
    }
}

fn report(dig: &Dig, panel: &mut Panel) {
    panel.heading("Time");
    let times = &dig.times;
    let balls = format!("{} balls", dig.balls.all.len());
    for (job, time) in [
        ("last edit", times.edit),
        ("its meshes", times.mesh),
        (balls.as_str(), times.balls),
        ("walker", times.walker),
    ] {
        panel.line(format!("{job:<12}{:8.3} ms", time.as_secs_f64() * 1e3));
    }
    panel.heading("Terrain");
    let triangles: usize =
        dig.chunks.values().flatten().map(|(_, figure)| figure.triangles.len()).sum();
    panel.line(format!("{} edges", dig.terrain().edge_count()));
    panel.line(format!("{triangles} triangles in {} chunks", dig.chunks.len()));
    panel.line(format!("{:.0} of ore dug", dig.ore));
    let buried = dig.buried_balls();
    let color = if buried == 0 { theme::TEXT } else { theme::EXIT };
    panel.colored(format!("{buried} balls inside a solid"), color);
    panel.heading("Walker");
    let footing = if dig.hero.is_grounded { "on the ground" } else { "in the air" };
    panel.line(format!("{footing} at {}", point(dig.hero.position)));
}
