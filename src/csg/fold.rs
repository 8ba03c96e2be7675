//! The boundary of a combined shape, made by painting its pieces one after another.

use super::Operator;
use super::program::{Branch, Piece, Program};
use crate::Error;
use crate::boundary::{Brush, Outline, Paint, Stroke};
use crate::edge::Curve;
use crate::math::float::{max, min};
use crate::math::{Arrange, Line, Xy};
use crate::primitive::{Convex, Wall};
use crate::ray::{Probe, Tag};
use crate::trace::{Lanes, Traced, Window};
use alloc::{vec, vec::Vec};

/// A boundary that has been worked out.
#[derive(Debug)]
pub struct Folded {
    /// The area, and what is left of the walls.
    pub outline: Outline,
    /// Why it cannot be relied on to close.
    pub error: Option<Error>,
}

enum Task {
    /// Starts a new outline, and makes it that of a node.
    Build(u32),
    /// Paints the newest outline with a node.
    Paint(u32, Paint),
    /// Paints the outline before the newest with the newest.
    Merge(Paint),
}

impl Program {
    pub fn fold(&self) -> Folded {
        let (mut tasks, mut outlines, mut error) =
            (vec![Task::Build(self.nodes.len() as u32 - 1)], Vec::new(), self.error.clone());
        let mut current = Outline::empty(self.grain);
        let mut draw = |outline: &mut Outline, brush: Brush<'_>, paint: Paint, brush_wins: bool| {
            let patch = outline.plan(&Stroke { brush, paint, brush_wins });
            outline.apply(&patch);
            error = error.take().or(patch.closed().err());
        };
        while let Some(task) = tasks.pop() {
            match task {
                Task::Build(at) => {
                    let node = &self.nodes[at as usize];
                    if let Branch::Pair(operator, left, right) = node.branch {
                        tasks.extend([Task::Paint(right, operator.paint()), Task::Build(left)]);
                        continue;
                    }
                    let blank = Outline::new(Vec::new(), node.is_solid, self.grain, self.magnitude);
                    outlines.push(core::mem::replace(&mut current, blank));
                    tasks.extend(
                        matches!(node.branch, Branch::Piece(_))
                            .then_some(Task::Paint(at, Paint::Fill)),
                    );
                }
                Task::Paint(at, paint) => match self.nodes[at as usize].branch {
                    Branch::Piece(piece) => match &self.pieces[piece as usize].0 {
                        Piece::Primitive(primitive, tag) => {
                            primitive.as_brush(*tag, self.tol(), |brush| {
                                draw(&mut current, brush, paint, false)
                            });
                        }
                        Piece::Area(outline, frame, tag) => {
                            outline
                                .placed(frame, *tag)
                                .as_brush(|brush| draw(&mut current, brush, paint, false));
                        }
                    },
                    // Painting with a union is painting with each part, as is cropping to an intersection.
                    Branch::Pair(operator, left, right)
                        if operator
                            == if paint == Paint::Crop {
                                Operator::Intersection
                            } else {
                                Operator::Union
                            } =>
                    {
                        tasks.extend([Task::Paint(right, paint), Task::Paint(left, paint)]);
                    }
                    _ => tasks.extend([Task::Merge(paint), Task::Build(at)]),
                },
                Task::Merge(paint) => {
                    let Some(mut other) = outlines.pop() else { continue };
                    // The smaller is the brush where the order does not matter, or a chain that
                    // grows on the right would take quadratic time.
                    let is_swapped =
                        paint != Paint::Carve && other.curves().len() < current.curves().len();
                    if !is_swapped {
                        core::mem::swap(&mut current, &mut other);
                    }
                    other.as_brush(|brush| draw(&mut current, brush, paint, is_swapped));
                }
            }
        }
        Folded { outline: self.with_walls(current), error }
    }

    fn with_walls(&self, area: Outline) -> Outline {
        let mut walls = Vec::new();
        for (piece, _) in &self.pieces {
            if let &Piece::Primitive(primitive, tag) = piece
                && let Some(wall) = primitive.as_wall(self.tol())
            {
                self.clip(wall, tag, &area, &mut walls);
            }
        }
        if walls.is_empty() {
            return area;
        }
        walls.arrange_by(Curve::order);
        walls.extend(area.curves());
        Outline::new(walls, area.beyond, self.grain, self.magnitude)
    }

    /// Adds the parts of a wall that the tables keep, and that the area does not bury.
    fn clip(&self, Wall { a, b }: Wall, tag: Tag, area: &Outline, walls: &mut Vec<Curve>) {
        let (line, tol) = (Line { origin: a, direction: (b - a).unit_or(Xy::X) }, self.tol());
        let (probe, length) = (Probe::measuring(line, self.grain), line.along(b));
        let (window, mut whole, mut solid) =
            (Window::around(0.0, length, tol, self.grain), Lanes::default(), Lanes::default());
        self.lanes(&probe, window, tol, &mut whole);
        area.lanes(&probe, window, tol, &mut solid);
        // An end that is not cut stays as it is, since the next wall may share it.
        let point = |distance: f64| {
            if distance <= tol {
                a
            } else if distance >= length - tol {
                b
            } else {
                line.at(distance)
            }
        };
        for [from, to] in whole.touched(&probe) {
            let (mut from, to) = (max(from, 0.0), min(to, length));
            for [start, end] in solid.buried().chain([[f64::INFINITY; 2]]) {
                let kept = min(start, to) - from;
                if kept > tol || kept >= length {
                    walls.push(Curve::wall(
                        point(from),
                        if length <= tol { b } else { point(from + kept) },
                        tag,
                    ));
                }
                from = max(from, end);
            }
        }
    }
}

impl Operator {
    fn paint(self) -> Paint {
        match self {
            Self::Union => Paint::Fill,
            Self::Intersection => Paint::Crop,
            Self::Difference => Paint::Carve,
        }
    }
}
