//! The picture of the Routes mode.

use super::painter::Painter;
use super::panel::{Keys, Panel};
use super::theme::{self, blend, faded};
use crate::model::routes::{Routes, Unit};
use carve2d::{Pose, To};
use carve2d_routes::{Leg, Route};
use macroquad::color::Color;
use macroquad::math::Vec2;

const KEYS: Keys = &[
    ("left, right", "mouse buttons: dig, fill"),
    ("drag, Q E", "the goal or a door, turn a door"),
    ("[ ], Tab", "brush size, next field"),
];

const NAMES: [&str; 3] = ["small", "medium", "large"];
const COLORS: [Color; 3] = [theme::ENTRY, theme::OPERANDS[0], theme::OPERANDS[1]];
/// The most radians of an arc that one chord stands for.
const ARC_STEP: f32 = 0.05;
/// The distance from the goal at which the field's arrows are faintest.
const FAR: f32 = 900.0;

pub fn draw(painter: &Painter, routes: &Routes, panel: &mut Panel) -> Keys {
    for (squad, color) in routes.squads.iter().zip(COLORS).rev() {
        for route in squad.units.iter().filter_map(|unit| unit.route.as_ref()) {
            band(painter, route, squad.radius(), blend(color, theme::BACKGROUND, 0.84));
        }
    }
    field(painter, routes);
    painter.fill(&routes.ground, Pose::IDENTITY, theme::SOLID);
    painter.stroke(&routes.ground, Pose::IDENTITY, 1.5, theme::RAIL);
    for pose in routes.door_poses() {
        painter.fill(&routes.door, pose, theme::MATERIALS[1]);
        painter.stroke(&routes.door, pose, 1.5, theme::CRUST);
    }
    for (squad, color) in routes.squads.iter().zip(COLORS) {
        for unit in &squad.units {
            way(painter, unit, squad.radius(), routes.goal, color);
        }
    }
    // The small go on top, where they can be seen.
    for (squad, color) in routes.squads.iter().zip(COLORS).rev() {
        for unit in &squad.units {
            body(painter, unit, squad.radius(), color);
        }
    }
    painter.dot(routes.goal, 13.0, faded(theme::ACCENT, 0.35));
    painter.dot(routes.goal, 6.0, theme::ACCENT);
    if !routes.is_grabbing {
        painter.ring(routes.cursor, routes.brush_radius, faded(theme::TEXT, 0.6));
    }
    report(routes, panel);
    KEYS
}

/// All that a disc covers on its route, which shows where it touches the walls.
fn band(painter: &Painter, route: &Route, radius: f32, color: Color) {
    let points = route.waypoints(0.2);
    for ends in points.windows(2) {
        painter.line([ends[0].to(), ends[1].to()], 2.0 * radius * painter.camera.scale, color);
        painter.disc(ends[1].to(), radius, color);
    }
}

fn field(painter: &Painter, routes: &Routes) {
    for (point, sample) in &routes.samples {
        let farness = (sample.distance / FAR).min(1.0);
        let color = blend(COLORS[routes.shown], theme::BACKGROUND, 0.35 + 0.25 * farness);
        let direction: Vec2 = sample.direction.to();
        let tip = *point + direction * 4.5;
        painter.line([*point - direction * 4.5, tip], 1.0, color);
        for side in [-2.2, 2.2] {
            painter.line([tip, tip - direction * 3.5 + direction.perp() * side], 1.0, color);
        }
    }
}

fn way(painter: &Painter, unit: &Unit, radius: f32, goal: Vec2, color: Color) {
    let Some(route) = &unit.route else { return };
    trace(painter, route, 2.0, color);
    if unit.is_cut_off {
        let end: Vec2 = route.end().to();
        painter.line([end, goal], 1.0, faded(theme::EXIT, 0.6));
        painter.disc(end, radius + 3.0, faded(theme::EXIT, 0.15));
        painter.ring(end, radius + 3.0, theme::EXIT);
    }
}

/// Draws the arcs twice as wide as the straight legs.
fn trace(painter: &Painter, route: &Route, width: f32, color: Color) {
    for leg in route.legs() {
        match leg {
            Leg::Straight { start, end } => painter.line([start.to(), end.to()], width, color),
            Leg::Arc { start, center, angle, .. } => {
                let center: Vec2 = center.to();
                let arm = start.to::<Vec2>() - center;
                let chords = (angle.abs() / ARC_STEP).ceil();
                let point = |step: u16| {
                    center + Vec2::from_angle(angle * f32::from(step) / chords).rotate(arm)
                };
                for step in 0..chords as u16 {
                    painter.line([point(step), point(step + 1)], 2.0 * width, color);
                }
            }
        }
    }
}

fn body(painter: &Painter, unit: &Unit, radius: f32, color: Color) {
    painter.disc(unit.position, radius, blend(color, theme::BACKGROUND, 0.6));
    painter.disc(unit.position, radius - 1.2, color);
    painter.disc(unit.position + unit.heading * radius * 0.45, radius * 0.22, theme::BACKGROUND);
}

fn report(routes: &Routes, panel: &mut Panel) {
    panel.heading("Time");
    let times = &routes.times;
    for (job, time) in [
        ("last edit", times.edit),
        ("all routes", times.routes),
        ("after a change", times.reroutes),
        ("last field", times.field),
        ("its samples", times.samples),
        ("slide", times.slide),
    ] {
        panel.line(format!("{job:<16}{:8.3} ms", time.as_secs_f64() * 1e3));
    }
    panel.heading("Way left to go");
    for ((squad, name), color) in routes.squads.iter().zip(NAMES).zip(COLORS) {
        let ways: String = squad.units.iter().map(|unit| format!("{:>10}", status(unit))).collect();
        panel.colored(format!("{name:<7} radius {:2}{ways}", squad.radius()), color);
    }
    panel.heading("Also shown");
    panel.colored(format!("the field for {} units", NAMES[routes.shown]), COLORS[routes.shown]);
    panel.colored("the nearest place, if there is no way", theme::EXIT);
    panel.heading("Terrain");
    panel.line(format!("{} edges", routes.terrain().edge_count()));
}

fn status(unit: &Unit) -> String {
    match &unit.route {
        None => "stuck".to_owned(),
        Some(_) if unit.is_cut_off => "no way".to_owned(),
        Some(route) => format!("{:.0}", route.length()),
    }
}
