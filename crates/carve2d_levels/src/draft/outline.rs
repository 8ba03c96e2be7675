//! A path that any affine transform leaves exact, because its arcs are kept as arcs of ellipses.

use super::numbers::{even_scale, narrow_point};
use carve2d::{Path, Scalar};
use glam::{DAffine2, DMat2, DVec2};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

#[derive(Clone, Default)]
pub struct Outline {
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Step {
    Move(DVec2),
    Line(DVec2),
    Cubic([DVec2; 3]),
    Arc(Arc),
    Close,
}

/// A part of the unit circle, under a transform.
#[derive(Clone, Copy)]
pub struct Arc {
    pub ellipse: DAffine2,
    pub start: f64,
    pub sweep: f64,
    /// Given, and not worked out, so that the outline closes exactly.
    pub end: DVec2,
}

impl Outline {
    pub fn through(points: impl IntoIterator<Item = DVec2>) -> Self {
        let step = |(at, point)| if at == 0 { Step::Move(point) } else { Step::Line(point) };
        Self { steps: points.into_iter().enumerate().map(step).collect() }
    }

    /// The same, closed.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let mut outline = Self::through(points);
        if outline.step_count() > 0 {
            outline.close();
        }
        outline
    }

    /// A box with elliptical corners. The radii are at most half its size.
    pub fn rounded_rect(min: DVec2, size: DVec2, radii: DVec2) -> Self {
        let mut outline = Self::default();
        let inner = size / 2.0 - radii;
        let mut way = DVec2::NEG_Y;
        for quarter in [-1.0, 0.0, 1.0, 2.0] {
            let center = min + size / 2.0 + (way + way.perp()) * inner;
            let start = center + way * radii;
            if outline.steps.is_empty() {
                outline.move_to(start)
            } else {
                outline.line_to(start)
            }
            way = way.perp();
            let ellipse = DAffine2::from_mat2_translation(DMat2::from_diagonal(radii), center);
            let end = center + way * radii;
            outline.arc(Arc { ellipse, start: quarter * FRAC_PI_2, sweep: FRAC_PI_2, end });
        }
        outline.close();
        outline
    }

    pub fn move_to(&mut self, point: DVec2) {
        self.steps.push(Step::Move(point));
    }

    pub fn line_to(&mut self, end: DVec2) {
        self.steps.push(Step::Line(end));
    }

    pub fn cubic_to(&mut self, points: [DVec2; 3]) {
        self.steps.push(Step::Cubic(points));
    }

    pub fn arc(&mut self, arc: Arc) {
        self.steps.push(Step::Arc(arc));
    }

    pub fn close(&mut self) {
        self.steps.push(Step::Close);
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    /// The points that it passes through, without control points.
    pub fn nodes(&self) -> impl Iterator<Item = DVec2> {
        self.steps.iter().filter_map(|step| match *step {
            Step::Move(end) | Step::Line(end) | Step::Cubic([.., end]) => Some(end),
            Step::Arc(arc) => Some(arc.end),
            Step::Close => None,
        })
    }

    pub fn to_path<T: Scalar>(&self, transform: DAffine2) -> Path<T> {
        let place = |point| narrow_point::<T>(transform.transform_point2(point));
        self.steps.iter().fold(Path::new(), |path, step| match *step {
            Step::Move(point) => path.move_to(place(point)),
            Step::Line(end) => path.line_to(place(end)),
            Step::Cubic([first, second, end]) => {
                path.cubic_to(place(first), place(second), place(end))
            }
            Step::Arc(arc) => {
                let end = transform.transform_point2(arc.end);
                Arc { ellipse: transform * arc.ellipse, end, ..arc }.extend(path)
            }
            Step::Close => path.close(),
        })
    }
}

impl Arc {
    /// The point at an angle, and the derivative there.
    fn at(&self, angle: f64) -> (DVec2, DVec2) {
        let (sin, cos) = libm::sincos(angle);
        let spoke = DVec2::new(cos, sin);
        (self.ellipse.transform_point2(spoke), self.ellipse.transform_vector2(spoke.perp()))
    }

    /// `Path::elliptical_arc` works out its own ends, and the rounding of those would put a tiny
    /// line, with joins of its own, into a stroke. So an ellipse goes in as cubics, which at an
    /// eighth of a turn each are 25 times as accurate as the arcs that are then fitted to them.
    fn extend<T: Scalar>(&self, mut path: Path<T>) -> Path<T> {
        let is_circle = even_scale(self.ellipse.matrix2).is_some();
        // Three points fix a circle badly when the first and the last are close.
        let longest = if is_circle { 3.0 * FRAC_PI_2 } else { FRAC_PI_4 };
        let count = (self.sweep.abs() / longest).ceil().max(1.0) as u32;
        let sweep = self.sweep / f64::from(count);
        for part in 0..count {
            let angle = self.start + sweep * f64::from(part);
            let (start, leaving) = self.at(angle);
            let (end, arriving) = self.at(angle + sweep);
            let end = if part + 1 == count { self.end } else { end };
            path = if is_circle {
                path.arc_to(narrow_point(self.at(angle + sweep / 2.0).0), narrow_point(end))
            } else {
                let handle = 4.0 / 3.0 * libm::tan(sweep / 4.0);
                let [first, second, end] =
                    [start + leaving * handle, end - arriving * handle, end].map(narrow_point);
                path.cubic_to(first, second, end)
            };
        }
        path
    }
}
