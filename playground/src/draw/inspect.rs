//! The picture of the Inspect mode.

use super::painter::{Painter, text};
use super::panel::{Keys, Panel, number, point};
use super::theme::{self, faded};
use crate::model::inspect::{Inspect, Reading};
use carve2d::{Hit, Pose, Span, To};
use macroquad::prelude::*;

const KEYS: Keys = &[
    ("drag", "a shape, a handle, or a new ray"),
    ("Q E", "turn the shape under the cursor"),
    ("Tab", "next operator"),
];
const NAMES: [&str; 2] = ["A", "B"];
/// With more spans than this, the labels would hide the picture.
const MOST_LABELLED: usize = 6;

pub fn draw(painter: &Painter, inspect: &Inspect, panel: &mut Panel) -> Keys {
    painter.fill(&inspect.figure, Pose::IDENTITY, theme::SOLID);
    for (operand, color) in inspect.operands().iter().zip(theme::OPERANDS) {
        painter.fill(&operand.figure, operand.pose, faded(color, 0.06));
        painter.stroke(&operand.figure, operand.pose, 1.0, faded(color, 0.8));
    }
    painter.stroke(&inspect.figure, Pose::IDENTITY, 2.0, theme::TEXT);
    ray(painter, inspect);
    timeline(painter.camera.size, inspect);
    report(inspect, panel);
    KEYS
}

/// The distances of a span's ends. A missing end is put `far` away.
fn distances(span: &Span, far: f32) -> [f32; 2] {
    [span.min.map_or(-far, |hit| hit.distance), span.max.map_or(far, |hit| hit.distance)]
}

fn ends(span: &Span) -> [(&'static str, Option<Hit>, Color); 2] {
    [("min", span.min, theme::ENTRY), ("max", span.max, theme::EXIT)]
}

fn ray(painter: &Painter, Inspect { arrow, reading, .. }: &Inspect) {
    let ray = arrow.ray();
    let camera = &painter.camera;
    let far =
        arrow.from.distance(camera.to_world(Vec2::ZERO)) + camera.size.length() / camera.scale;
    painter.line([arrow.from, ray.at(far).to()], 1.5, faded(theme::ACCENT, 0.6));
    for span in &reading.spans {
        painter.line(distances(span, far).map(|it| ray.at(it).to()), 4.0, theme::ACCENT);
    }
    if let Some(first) = reading.first {
        painter.dot(first.position.to(), 11.0, faded(theme::TEXT, 0.3));
    }
    // Entries are labelled on one side of the ray, and exits on the other.
    let aside = ray.direction().to::<Vec2>().perp() * vec2(48.0, -30.0);
    for span in &reading.spans {
        for ((name, hit, color), side) in ends(span).into_iter().zip([1.0, -1.0]) {
            let Some(hit) = hit else { continue };
            painter.pointer(hit.position.to(), hit.normal.to(), 34.0, color);
            painter.dot(hit.position.to(), 4.5, color);
            if reading.spans.len() <= MOST_LABELLED {
                let words = format!("{name} {}", number(hit.distance));
                painter.label(&words, hit.position.to(), aside * side, color);
            }
        }
    }
    painter.handles(*arrow, theme::ACCENT);
}

/// The spans of A, B and the result as bars over one axis of distance, as in the case tables.
fn timeline(view: Vec2, Inspect { reading, operator, .. }: &Inspect) {
    let Reading { operands: [a, b], spans, .. } = reading;
    let all = || a.iter().chain(b).flat_map(|span| distances(span, 0.0));
    let least = all().fold(0.0, f32::min);
    let most = all().fold(f32::MIN_POSITIVE, f32::max);
    let left = 90.0;
    let right = view.x - 36.0;
    let top = view.y - 96.0;
    let place = |distance: f32| {
        let share = 0.03 + 0.94 * (distance - least) / (most - least);
        left + (right - left) * share.clamp(0.0, 1.0)
    };
    draw_rectangle(16.0, top, view.x - 32.0, 80.0, faded(theme::PANEL, 0.92));
    let lanes = [
        (NAMES[0], a, theme::OPERANDS[0]),
        (NAMES[1], b, theme::OPERANDS[1]),
        (operator.formula(), spans, theme::ACCENT),
    ];
    for (index, (name, spans, color)) in lanes.into_iter().enumerate() {
        let y = top + 18.0 + 22.0 * index as f32;
        text(name, vec2(32.0, y + 4.0), color);
        draw_rectangle(left, y, right - left, 1.0, theme::RULE);
        for span in spans {
            let [min, max] = distances(span, f32::INFINITY).map(place);
            draw_rectangle(min, y - 5.0, (max - min).max(2.0), 11.0, color);
        }
    }
    draw_rectangle(place(0.0), top + 8.0, 1.0, 64.0, theme::TEXT);
}

fn report(Inspect { reading, operator, arrow, .. }: &Inspect, panel: &mut Panel) {
    panel.heading(format!("{}, from {}", operator.formula(), point(arrow.from)));
    panel.line(match reading.first {
        Some(hit) => format!("cast: distance {}, inside: {}", number(hit.distance), hit.inside),
        None => "cast: no hit".to_owned(),
    });
    panel.heading("Table rows");
    for row in &reading.rows {
        panel.line(format!("{}  span {} of A, span {} of B", row.order, row.a + 1, row.b + 1));
    }
    if reading.rows.is_empty() {
        panel.colored("none: the ray must meet both A and B", theme::MUTED);
    }
    for (index, span) in reading.spans.iter().enumerate() {
        panel.heading(format!("Span {}, length {}", index + 1, number(span.length())));
        for (name, hit, color) in ends(span) {
            let Some(hit) = hit else {
                panel.colored(format!("{name} endless"), color);
                continue;
            };
            let distance = number(hit.distance);
            let normal = hit.normal;
            panel.colored(format!("{name} {distance} at {}", point(hit.position.to())), color);
            panel.line(format!(
                "    normal ({:.2}, {:.2}), inside: {}",
                normal.x, normal.y, hit.inside
            ));
        }
    }
}
