//! The boundary of a combined shape, with one arrangement for each run of an operator.

use super::Operator;
use super::program::{Branch, Piece, Program};
use crate::Error;
use crate::arrangement::{Region, Regions};
use crate::boundary::{Boolean, BooleanOp, ClipShape, Outline, area_and_centroid};
use crate::edge::Curve;
use crate::math::float::{max, min};
use crate::math::tolerance::MARGIN;
use crate::math::{Line, StableSort, Xy};
use crate::primitive::{Convex, Wall};
use crate::ray::{Ray64, Tag};
use crate::trace::{OffsetSpans, Traced, Window};
use alloc::{vec, vec::Vec};

/// An operand with this many times as many curves as all the others is edited in place. Otherwise a
/// long chain of cuts and fills would take quadratic time.
const IN_PLACE_RATIO: usize = 16;

/// A piece has lost its precision where the tolerance is this many times its own.
const COARSER: f64 = 16.0;

/// A boundary that has been worked out.
#[derive(Debug)]
pub struct CachedBoundary {
    /// The area, and what is left of the walls.
    pub outline: Outline,
    /// Why the outline is unreliable, if it is.
    pub error: Option<Error>,
}

impl CachedBoundary {
    pub fn checked(self) -> Result<Outline, Error> {
        self.error.map_or(Ok(self.outline), Err)
    }

    pub fn as_checked(&self) -> Result<&Outline, Error> {
        self.error.clone().map_or(Ok(&self.outline), Err)
    }
}

enum Task {
    /// Pushes a node's operands. A node that continues the given operator's run is flattened into that run.
    Visit(u32, Option<Operator>),
    /// Combines the operands from this stack index on.
    Combine(Operator, usize),
}

enum Operand {
    Plain(Region),
    Indexed(Outline),
}

impl Operand {
    fn len(&self) -> usize {
        match self {
            Self::Plain(region) => region.curves.len(),
            Self::Indexed(outline) => outline.curves().len(),
        }
    }

    fn into_region(self) -> Region {
        match self {
            Self::Plain(region) => region,
            Self::Indexed(outline) => outline.region(),
        }
    }

    fn into_outline(self, program: &Program) -> Outline {
        match self {
            Self::Plain(region) => Outline::of_region(region, program.rel_tol, program.magnitude),
            Self::Indexed(outline) => outline,
        }
    }
}

struct Fold<'a> {
    program: &'a Program,
    regions: Regions,
    error: Option<Error>,
}

impl Fold<'_> {
    fn combine(&mut self, operator: Operator, mut operands: Vec<Operand>) -> Operand {
        let total: usize = operands.iter().map(Operand::len).sum();
        let can_be_edited = |at: usize| at == 0 || operator != Operator::Difference;
        let is_dominant = |operand: &Operand| {
            operand.len() > IN_PLACE_RATIO * (total - operand.len() + IN_PLACE_RATIO)
        };
        let Some(at) = operands.iter().position(is_dominant).filter(|&at| can_be_edited(at)) else {
            return Operand::Plain(self.overlay(operator, operands));
        };
        let later = operands.split_off(at + 1);
        let largest = operands.swap_remove(at);
        let mut outline = largest.into_outline(self.program);
        for (others, clip_wins) in
            [(operands, true), (later, false)].into_iter().filter(|(group, _)| !group.is_empty())
        {
            let Region { curves, at_infinity } = self.overlay(operator, others);
            let clip = ClipShape::new(&curves, at_infinity > 0, self.program.magnitude);
            let patch = outline.plan(&Boolean { clip, op: operator.as_boolean(), clip_wins });
            outline.apply(&patch);
            self.error = self.error.take().or(patch.checked().err());
        }
        Operand::Indexed(outline)
    }

    /// Each operator is a union, by De Morgan's laws.
    fn overlay(&mut self, operator: Operator, operands: Vec<Operand>) -> Region {
        let flipped =
            |region: Region, flips: bool| if flips { region.complement() } else { region };
        let flips = |at: usize| {
            operator == Operator::Intersection || operator == Operator::Difference && at == 0
        };
        let parts = operands
            .into_iter()
            .enumerate()
            .map(|(at, operand)| flipped(operand.into_region(), flips(at)));
        flipped(self.regions.union(parts.collect()), operator != Operator::Union)
    }
}

impl Program {
    pub fn fold(&self) -> CachedBoundary {
        let CachedBoundary { outline, error } = self.fold_area(self.nodes.len() as u32 - 1);
        let mut walls = self.walls(&outline);
        if walls.is_empty() {
            return CachedBoundary { outline, error };
        }
        walls.extend(outline.curves());
        CachedBoundary {
            outline: Outline::new(walls, outline.at_infinity, self.rel_tol, self.magnitude),
            error,
        }
    }

    /// The area of one node.
    pub(super) fn fold_area(&self, root: u32) -> CachedBoundary {
        let mut fold = Fold {
            program: self,
            regions: Regions::new(self.tol(), self.rel_tol),
            error: self.error.clone(),
        };
        let mut tasks = vec![Task::Visit(root, None)];
        let mut operands = Vec::new();
        while let Some(task) = tasks.pop() {
            let operand = match task {
                Task::Combine(operator, first) => fold.combine(operator, operands.split_off(first)),
                Task::Visit(at, run) => match self.nodes[at as usize].branch {
                    Branch::Constant => Operand::Plain(Region {
                        curves: Vec::new(),
                        at_infinity: self.nodes[at as usize].is_solid.into(),
                    }),
                    Branch::Piece(piece) => {
                        let piece = &self.pieces[piece as usize].0;
                        fold.error =
                            fold.error.take().or_else(|| self.check_thickness(piece).err());
                        Operand::Plain(self.region(piece))
                    }
                    Branch::Pair(operator, left, right) => {
                        if run != Some(operator) {
                            tasks.push(Task::Combine(operator, operands.len()));
                        }
                        let run =
                            Some(operator).filter(|&operator| operator != Operator::Difference);
                        tasks.extend([Task::Visit(right, run), Task::Visit(left, run)]);
                        continue;
                    }
                },
            };
            operands.push(operand);
        }
        let outline = operands.swap_remove(0).into_outline(self);
        CachedBoundary { outline, error: fold.error.or(fold.regions.check().err()) }
    }

    /// Checks that a long, thin area, valid at its own tolerance, does not collapse at the whole shape's
    /// tolerance.
    fn check_thickness(&self, piece: &Piece) -> Result<(), Error> {
        let Piece::Area(outline, transform, _) = piece else { return Ok(()) };
        let tol = self.tol() / transform.scale();
        if tol < COARSER * outline.tol() || !outline.bounds().is_finite() {
            return Ok(());
        }
        let curves = outline.sorted_curves();
        let perimeter: f64 = curves.iter().map(Curve::length).sum();
        let thickness = 2.0 * area_and_centroid(curves.iter()).0 / perimeter;
        if thickness < 2.0 * tol && perimeter > COARSER * MARGIN * tol {
            return Err(Error::TooThin { near: transform.point(curves[0].a).to_array() });
        }
        Ok(())
    }

    fn region(&self, piece: &Piece) -> Region {
        match piece {
            Piece::Primitive(primitive, tag) => primitive.as_clip(*tag, self.tol(), |clip| {
                Region { curves: clip.curves.to_vec(), at_infinity: clip.at_infinity.into() }
            }),
            Piece::Area(outline, transform, tag) => outline.placed_region(transform, *tag),
        }
    }

    /// What is left of the segments, in order.
    fn walls(&self, area: &Outline) -> Vec<Curve> {
        let mut walls = Vec::new();
        for (piece, _) in &self.pieces {
            if let &Piece::Primitive(primitive, tag) = piece
                && let Some(wall) = primitive.as_wall(self.tol())
            {
                self.clip(wall, tag, area, &mut walls);
            }
        }
        walls.stable_sort_by(Curve::order);
        walls
    }

    /// Adds the parts of a wall that the tables keep, and that the area does not bury.
    fn clip(&self, Wall { a, b }: Wall, tag: Tag, area: &Outline, walls: &mut Vec<Curve>) {
        let line = Line { origin: a, direction: (b - a).unit_or(Xy::X) };
        let tol = self.tol();
        let ray = Ray64::measuring(line, self.rel_tol);
        let length = line.along(b);
        let window = Window::around(0.0, length, tol, self.rel_tol);
        let mut whole = OffsetSpans::default();
        let mut solid = OffsetSpans::default();
        self.trace(&ray, window, tol, &mut whole);
        area.trace(&ray, window, tol, &mut solid);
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
        for [from, to] in whole.touched(&ray) {
            let mut from = max(from, 0.0);
            let to = min(to, length);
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
    fn as_boolean(self) -> BooleanOp {
        match self {
            Self::Union => BooleanOp::Union,
            Self::Intersection => BooleanOp::Intersection,
            Self::Difference => BooleanOp::Difference,
        }
    }
}
