//! The Outlines mode: a loop that is drawn with the pointer, filled and offset.

#[cfg(test)]
mod tests;

use super::request::{Query, Request, Subject};
use super::timing::timed;
use super::{Figure, Frame, Input};
use carve2d::{Error, FillRule, Join, Path, Shape};
use macroquad::math::{Vec2, vec2};
use std::time::Duration;

/// The slider's ends, from the furthest inward to the furthest outward.
pub const SLIDER: [Vec2; 2] = [vec2(-300.0, -325.0), vec2(300.0, -325.0)];
pub const FURTHEST: f32 = 60.0;
pub const JOINS: [Join; 3] = [Join::Round, Join::Bevel, Join::Miter(4.0)];
/// How far the keys move the offset in a second.
const KEY_SPEED: f32 = 30.0;
/// A star, so that the rules differ and there are corners for the joins.
const FIRST_LOOP: [[f32; 2]; 5] =
    [[20.0, 270.0], [200.0, -200.0], [-310.0, 90.0], [310.0, 120.0], [-190.0, -210.0]];

/// A shape, and what is shown of it.
pub struct Layer {
    pub shape: Shape,
    pub figure: Figure,
    pub area: f32,
    pub islands: usize,
    pub edges: usize,
    /// How long the shape took to make.
    pub time: Duration,
}

impl Layer {
    fn new(make: impl FnOnce() -> Result<Shape, Error>) -> Result<Self, Error> {
        let mut time = Duration::ZERO;
        let shape: Shape = timed(&mut time, make)?;
        let boundary = shape.boundary()?;
        Ok(Self {
            figure: Figure::of(&shape, Frame::BUILT_IN)?,
            area: boundary.area(),
            islands: boundary.islands().len(),
            edges: boundary.edges().count(),
            shape,
            time,
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Pen,
    Slider,
}

pub struct Outlines {
    pub points: Vec<Vec2>,
    pub rule: FillRule,
    pub join: Join,
    /// Outward, or inward if it is negative.
    pub distance: f32,
    /// An error takes the place of its layer, so it is shown for as long as its cause lasts.
    pub fill: Result<Layer, Error>,
    /// `None` if there is no fill to offset.
    pub offset: Option<Result<Layer, Error>>,
    grip: Option<Grip>,
    cursor: Vec2,
}

impl Outlines {
    pub fn new() -> Self {
        let points = FIRST_LOOP.map(Vec2::from).to_vec();
        let rule = FillRule::EvenOdd;
        let mut outlines = Self {
            fill: filled(&points, rule),
            points,
            rule,
            join: Join::Round,
            distance: 24.0,
            offset: None,
            grip: None,
            cursor: Vec2::ZERO,
        };
        outlines.make_offset();
        outlines
    }

    pub fn update(&mut self, input: &Input) {
        let before: (f32, Join) = (self.distance, self.join);
        self.cursor = input.cursor;
        let has_drawn: bool = self.drag(input);
        self.distance = (self.distance + input.grow * KEY_SPEED).clamp(-FURTHEST, FURTHEST);
        if input.cycle {
            let mut rest = JOINS.into_iter().skip_while(|&join| join != self.join);
            self.join = rest.nth(1).unwrap_or(JOINS[0]);
        }
        if input.toggle {
            self.rule = match self.rule {
                FillRule::NonZero => FillRule::EvenOdd,
                _ => FillRule::NonZero,
            };
        }
        let needs_fill: bool = has_drawn || input.toggle;
        if needs_fill {
            self.fill = filled(&self.points, self.rule);
        }
        if needs_fill || before != (self.distance, self.join) {
            self.make_offset();
        }
    }

    /// Moves the pen or the slider. Returns whether the loop has changed.
    fn drag(&mut self, input: &Input) -> bool {
        let [left, right] = SLIDER;
        if input.press {
            let is_on_slider = input.cursor.distance(input.cursor.clamp(left, right)) < input.reach;
            self.grip = Some(if is_on_slider { Grip::Slider } else { Grip::Pen });
            if !is_on_slider {
                self.points.clear();
            }
        } else if !input.primary {
            self.grip = None;
        }
        if self.grip == Some(Grip::Slider) {
            let share: f32 = ((input.cursor.x - left.x) / (right.x - left.x)).clamp(0.0, 1.0);
            self.distance = ((2.0 * share - 1.0) * FURTHEST).round();
        }
        // Points at every pixel would make a staircase.
        let is_crowded = |last: &Vec2| last.distance(input.cursor) < input.reach / 2.0;
        let draws = self.grip == Some(Grip::Pen) && !self.points.last().is_some_and(is_crowded);
        if draws {
            self.points.push(input.cursor);
        }
        draws
    }

    fn make_offset(&mut self) {
        let offset = |fill: &Layer| Layer::new(|| fill.shape.offset_with(self.distance, self.join));
        self.offset = self.fill.as_ref().ok().map(offset);
    }

    /// Where the slider's knob is.
    pub fn knob(&self) -> Vec2 {
        SLIDER[0].lerp(SLIDER[1], (self.distance / FURTHEST + 1.0) / 2.0)
    }

    /// The fill and its offset, and what is nearest the cursor.
    pub fn request(&self) -> Request {
        let layers = self.fill.iter().chain(self.offset.iter().flatten());
        Request {
            subject: Subject::Scene(layers.map(|layer| layer.shape.clone()).collect()),
            queries: vec![Query::Nearest(self.cursor.into())],
        }
    }
}

fn filled(points: &[Vec2], rule: FillRule) -> Result<Layer, Error> {
    Layer::new(|| Path::from_points(points.iter().copied()).fill(rule))
}
