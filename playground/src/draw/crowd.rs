//! The picture of the Crowd mode.

use super::painter::Painter;
use super::panel::{Keys, Panel};
use super::theme::{self, blend, faded};
use crate::model::crowd::Crowd;
use carve2d::Pose;
use macroquad::color::Color;

const KEYS: Keys = &[("pointer", "lead the guards")];

pub fn draw(painter: &Painter, crowd: &Crowd, panel: &mut Panel) -> Keys {
    painter.fill(&crowd.walls, Pose::IDENTITY, theme::SOLID);
    painter.stroke(&crowd.walls, Pose::IDENTITY, 1.5, theme::RAIL);
    for guard in &crowd.guards {
        let color: Color = blend(theme::BUMPER, theme::OPERANDS[0], guard.pace());
        // A dark rim tells neighbours apart in a jam.
        painter.disc(guard.position, guard.radius, blend(color, theme::BACKGROUND, 0.6));
        painter.disc(guard.position, guard.radius - 1.2, color);
        painter.disc(
            guard.position + guard.heading * guard.radius * 0.4,
            guard.radius * 0.22,
            theme::BACKGROUND,
        );
    }
    painter.dot(crowd.goal, 12.0, faded(theme::ACCENT, 0.35));
    painter.dot(crowd.goal, 5.0, theme::ACCENT);
    report(crowd, panel);
    KEYS
}

fn report(crowd: &Crowd, panel: &mut Panel) {
    panel.heading("Time for one step");
    for (job, time) in [("slide", crowd.slide_time), ("separate", crowd.separate_time)] {
        panel.line(format!("{job:<12}{:8.3} ms", time.as_secs_f64() * 1e3));
    }
    panel.heading(format!("{} guards", crowd.guards.len()));
    let left: usize = crowd.guards.iter().filter(|guard| guard.position.x < 0.0).count();
    panel.line(format!("{left} in the left room, {} in the right", crowd.guards.len() - left));
    panel.line(format!("deepest overlap {:.2}", crowd.overlap));
    let buried: usize = crowd.guards_in_walls();
    panel.colored(
        format!("{buried} in a wall"),
        if buried == 0 { theme::TEXT } else { theme::EXIT },
    );
    panel.heading("Colours");
    panel.colored("walking", theme::OPERANDS[0]);
    panel.colored("held up", theme::BUMPER);
}
