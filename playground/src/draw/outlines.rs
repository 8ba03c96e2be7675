//! The picture of the Outlines mode.

use super::painter::Painter;
use super::panel::{Keys, Panel, number};
use super::theme::{self, faded};
use crate::model::outlines::{Layer, Outlines, SLIDER};
use carve2d::{Error, Pose};
use macroquad::prelude::*;

const KEYS: Keys = &[
    ("drag", "a new loop, or the slider"),
    ("[ ]", "offset inward, outward"),
    ("C", "non-zero or even-odd"),
    ("Tab", "next join"),
];

pub fn draw(painter: &Painter, outlines: &Outlines, panel: &mut Panel) -> Keys {
    let Outlines { points, fill, offset, .. } = outlines;
    if let Ok(fill) = fill {
        painter.fill(&fill.figure, Pose::IDENTITY, theme::SOLID);
    }
    if let Some(Ok(offset)) = offset {
        painter.fill(&offset.figure, Pose::IDENTITY, faded(theme::ENTRY, 0.1));
        painter.stroke(&offset.figure, Pose::IDENTITY, 2.0, theme::ENTRY);
    }
    for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
        painter.line([from, to], 1.5, theme::RAIL);
    }

    painter.line(SLIDER, 4.0, theme::RULE);
    painter.line([SLIDER[0].midpoint(SLIDER[1]), outlines.knob()], 4.0, theme::ACCENT);
    painter.dot(outlines.knob(), 8.0, theme::ACCENT);
    painter.label("inward", SLIDER[0], vec2(-42.0, 0.0), theme::MUTED);
    painter.label("outward", SLIDER[1], vec2(46.0, 0.0), theme::MUTED);

    panel.heading(format!("Fill of {} points, {:?}", points.len(), outlines.rule));
    report(fill, panel);
    panel.heading(format!("Offset by {:.1}, {:?}", outlines.distance, outlines.join));
    match offset {
        Some(offset) => report(offset, panel),
        None => panel.colored("none: there is no fill", theme::MUTED),
    }
    KEYS
}

fn report(layer: &Result<Layer, Error>, panel: &mut Panel) {
    match layer {
        Ok(layer) => {
            panel.line(format!("area {}, islands: {}", number(layer.area), layer.islands));
            panel.line(format!(
                "{} edges in {:.3} ms",
                layer.edges,
                layer.time.as_secs_f64() * 1e3
            ));
        }
        Err(error) => panel.wrapped(&format!("Error: {error}"), theme::EXIT),
    }
}
