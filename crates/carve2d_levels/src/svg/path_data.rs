//! The `d` of a path, with its arcs kept as arcs.

use super::declared::invalid;
use crate::draft::{Arc, Outline, rotation};
use crate::error::Cause;
use crate::limits;
use glam::{DAffine2, DMat2, DVec2};
use std::f64::consts::TAU;
use svgtypes::{PathParser, PathSegment as Segment};

/// Relative steps that come back this near to the start, for their size, are off by rounding alone.
/// The tiny line that would close the gap has no true direction, and would spoil a stroke's join.
const ROUNDING: f64 = 1e-12;

#[derive(Default)]
struct Pen {
    outline: Outline,
    start: DVec2,
    at: DVec2,
    /// The largest coordinate so far.
    reach: f64,
    /// A move is held back until something is drawn, since a stroke would make a dot of it.
    is_down: bool,
    /// The way from the last control point to `at`, if the last step was of that kind.
    cubic_handle: DVec2,
    quadratic_handle: DVec2,
}

/// It comes with where the pen ends, unless the text is empty.
pub fn outline(text: &str) -> Result<(Outline, Option<DVec2>), Cause> {
    let mut pen = Pen::default();
    for segment in PathParser::from(text) {
        pen.follow(segment.map_err(|error| invalid("d", text, error))?);
        limits::POINTS.check(pen.outline.step_count() as u64)?;
    }
    Ok((pen.outline, (!text.is_empty()).then_some(pen.at)))
}

impl Pen {
    fn follow(&mut self, segment: Segment) {
        let from = self.at;
        let end = self.end_of(segment);
        let base = if segment.is_abs() { DVec2::ZERO } else { from };
        let point = |x, y| base + DVec2::new(x, y);
        let mirrored = [&mut self.cubic_handle, &mut self.quadratic_handle].map(std::mem::take);
        let [cubic_control, quadratic_control] = mirrored.map(|handle| from + handle);
        let was_down = self.is_down;
        self.is_down = !matches!(segment, Segment::MoveTo { .. });
        if self.is_down && !was_down {
            self.outline.move_to(from);
        }
        self.at = end;
        self.reach = self.reach.max(end.abs().max_element());
        match segment {
            Segment::MoveTo { .. } => self.start = end,
            Segment::LineTo { .. }
            | Segment::HorizontalLineTo { .. }
            | Segment::VerticalLineTo { .. } => self.outline.line_to(end),
            Segment::CurveTo { x1, y1, x2, y2, .. } => self.cubic(point(x1, y1), point(x2, y2)),
            Segment::SmoothCurveTo { x2, y2, .. } => self.cubic(cubic_control, point(x2, y2)),
            Segment::Quadratic { x1, y1, .. } => self.quadratic(from, point(x1, y1)),
            Segment::SmoothQuadratic { .. } => self.quadratic(from, quadratic_control),
            Segment::EllipticalArc { rx, ry, .. } if rx == 0.0 || ry == 0.0 || from == end => {
                self.outline.line_to(end);
            }
            Segment::EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, .. } => {
                let axes =
                    rotation(x_axis_rotation) * DMat2::from_diagonal([rx, ry].map(f64::abs).into());
                let [side, turn] =
                    [large_arc != sweep, sweep].map(|flag| if flag { 1.0 } else { -1.0 });
                self.outline.arc(arc([from, end], axes, side, turn));
            }
            Segment::ClosePath { .. } => self.outline.close(),
        }
    }

    fn end_of(&self, segment: Segment) -> DVec2 {
        let base = if segment.is_abs() { DVec2::ZERO } else { self.at };
        let end = match segment {
            Segment::MoveTo { x, y, .. }
            | Segment::LineTo { x, y, .. }
            | Segment::CurveTo { x, y, .. }
            | Segment::SmoothCurveTo { x, y, .. }
            | Segment::Quadratic { x, y, .. }
            | Segment::SmoothQuadratic { x, y, .. }
            | Segment::EllipticalArc { x, y, .. } => base + DVec2::new(x, y),
            Segment::HorizontalLineTo { x, .. } => self.at.with_x(base.x + x),
            Segment::VerticalLineTo { y, .. } => self.at.with_y(base.y + y),
            Segment::ClosePath { .. } => self.start,
        };
        if end.abs_diff_eq(self.start, ROUNDING * self.reach) { self.start } else { end }
    }

    fn cubic(&mut self, first: DVec2, second: DVec2) {
        self.outline.cubic_to([first, second, self.at]);
        self.cubic_handle = self.at - second;
    }

    fn quadratic(&mut self, from: DVec2, control: DVec2) {
        let [first, second] = [from, self.at].map(|end| end + (control - end) * 2.0 / 3.0);
        self.outline.cubic_to([first, second, self.at]);
        self.quadratic_handle = self.at - control;
    }
}

/// The arc between two points, worked out where the ellipse is the unit circle (SVG 2, B.2.4).
/// `side` is the side of the chord that the centre is on, and `turn` the sign of the sweep.
fn arc([from, end]: [DVec2; 2], axes: DMat2, side: f64, turn: f64) -> Arc {
    let half_chord = axes.inverse() * (end - from) / 2.0;
    // An ellipse that is too small to reach grows until it does.
    let growth = half_chord.length().max(1.0);
    let axes = axes * growth;
    let sine = half_chord.length() / growth;
    let cosine = (1.0 - sine * sine).sqrt();
    let center = half_chord.normalize().perp() * side * cosine;
    let spoke = -half_chord / growth - center;
    let short = 2.0 * libm::atan2(sine, cosine);
    Arc {
        ellipse: DAffine2::from_mat2_translation(axes, from.midpoint(end) + axes * center),
        start: libm::atan2(spoke.y, spoke.x),
        sweep: turn * if side == turn { short } else { TAU - short },
        end,
    }
}
