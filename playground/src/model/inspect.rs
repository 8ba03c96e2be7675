//! Inspect: two shapes, an operator, and all that a ray finds in the result.

use super::handles::{Hand, under_cursor};
use super::request::{Query, Request, Subject};
use super::{Arrow, Figure, Frame, Input, Stage};
use carve2d::prelude::*;
use carve2d::{Error, Order, Span};
use macroquad::math::vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Union,
    Intersection,
    Difference,
    /// B is left out, to show a file as it is.
    OnlyA,
}

impl Operator {
    pub fn formula(self) -> &'static str {
        match self {
            Self::Union => "A | B",
            Self::Intersection => "A & B",
            Self::Difference => "A - B",
            Self::OnlyA => "A",
        }
    }

    fn next(self) -> Self {
        match self {
            Self::Union => Self::Intersection,
            Self::Intersection => Self::Difference,
            Self::Difference => Self::OnlyA,
            Self::OnlyA => Self::Union,
        }
    }

    fn apply(self, a: Shape, b: Shape) -> Shape {
        match self {
            Self::Union => a | b,
            Self::Intersection => a & b,
            Self::Difference => a - b,
            Self::OnlyA => a,
        }
    }
}

pub struct Operand {
    shape: Shape,
    pub pose: Pose,
    /// In the shape's own space.
    pub figure: Figure,
}

impl Operand {
    fn new(shape: Shape, pose: Pose, frame: Frame) -> Result<Self, Error> {
        Ok(Self { figure: Figure::of(&shape, frame)?, shape, pose })
    }

    fn placed(&self) -> Shape {
        self.shape.placed(self.pose)
    }
}

/// A row of the case tables, and the spans of A and B that it merged, by their indices.
#[derive(Debug, PartialEq)]
pub struct Row {
    pub order: Order,
    pub a: usize,
    pub b: usize,
}

/// All that the ray finds.
#[derive(Default)]
pub struct Reading {
    pub first: Option<Hit>,
    pub spans: Vec<Span>,
    /// The spans of A and of B.
    pub operands: [Vec<Span>; 2],
    pub rows: Vec<Row>,
}

pub struct Inspect {
    operands: [Operand; 2],
    pub operator: Operator,
    pub arrow: Arrow,
    pub figure: Figure,
    pub reading: Reading,
    result: Shape,
    hand: Hand<usize>,
    frame: Frame,
}

impl Inspect {
    pub fn new(stage: Option<&Stage>) -> Result<Self, Error> {
        let (a, operator, arrow, frame) = match stage {
            Some(stage) => (stage.solid.clone(), Operator::OnlyA, stage.arrow, stage.frame),
            None => (
                Circle::new([-10.0, 60.0], 240.0)? - Circle::new([-100.0, 40.0], 80.0)?,
                Operator::Difference,
                Arrow { from: vec2(-400.0, -80.0), to: vec2(-320.0, -63.0) },
                Frame::BUILT_IN,
            ),
        };
        let b = Rect::from_size(vec2(0.12, 0.5) * frame.size.min_element())?;
        let operands = [
            Operand::new(a, Pose::IDENTITY, frame)?,
            Operand::new(b.into(), Pose::new(frame.at(0.13, 0.17), -0.35)?, frame)?,
        ];
        let (figure, reading, result) = Default::default();
        let hand = Hand::new(frame.center);
        let mut inspect = Self { operands, operator, arrow, figure, reading, result, hand, frame };
        inspect.combine()?;
        inspect.read();
        Ok(inspect)
    }

    /// The operands that take part.
    pub fn operands(&self) -> &[Operand] {
        &self.operands[..if self.operator == Operator::OnlyA { 1 } else { 2 }]
    }

    pub fn update(&mut self, input: &Input) -> Result<(), Error> {
        let hovered = self.operands().iter().rposition(|operand| {
            let cursor = operand.pose.inverse_transform_point(input.cursor).to();
            under_cursor(&operand.shape, &Input { cursor, ..*input }).is_some()
        });
        let nudge = self.hand.update(input, &mut self.arrow, hovered);
        if let Some(nudge) = &nudge {
            let pose = &mut self.operands[nudge.piece].pose;
            *pose = nudge.apply(*pose)?;
        }
        if input.cycle {
            self.operator = self.operator.next();
        }
        if input.cycle || nudge.is_some() {
            self.combine()?;
        }
        self.read();
        Ok(())
    }

    fn combine(&mut self) -> Result<(), Error> {
        let [a, b] = self.operands.each_ref().map(Operand::placed);
        self.result = self.operator.apply(a, b);
        self.figure = Figure::of(&self.result, self.frame)?;
        Ok(())
    }

    fn read(&mut self) {
        let ray = self.arrow.ray();
        let operands = [0, 1].map(|index| match self.operands().get(index) {
            Some(operand) => operand.placed().spans(ray).collect(),
            None => Vec::new(),
        });
        self.reading = Reading {
            first: self.result.cast(ray),
            spans: self.result.spans(ray).collect(),
            rows: rows(&operands),
            operands,
        };
    }

    pub fn request(&self) -> Request {
        Request { subject: Subject::Shape(self.result.clone()), queries: Query::along(self.arrow) }
    }
}

/// Two lists of spans are merged pair by pair, and the span that ends first is done with.
fn rows([of_a, of_b]: &[Vec<Span>; 2]) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut a = 0;
    let mut b = 0;
    while a < of_a.len() && b < of_b.len() {
        let order = Order::of(&of_a[a], &of_b[b]);
        rows.push(Row { order, a, b });
        match order {
            Order::AABB | Order::ABAB | Order::BAAB => a += 1,
            Order::ABBA | Order::BABA | Order::BBAA => b += 1,
        }
    }
    rows
}
