//! A shape made ready for queries: its pieces in the world, and a binary tree over them.
//! Runs of one operator are balanced, so a long chain of cuts makes a shallow tree.

use super::{Expression, Operator, Term};
use crate::Error;
use crate::boundary::Outline;
use crate::index::{Index, Proxy};
use crate::math::float::max;
use crate::math::tolerance::{MAX_MAGNITUDE, tolerance};
use crate::math::{Aabb, Transform, check};
use crate::primitive::{Convex, Primitive};
use crate::ray::Tag;
use alloc::{collections::BTreeSet, sync::Arc, vec, vec::Vec};

/// The most terms in a shape, with a shared one counted at each use.
pub(crate) const MAX_TERMS: usize = 1 << 23;

/// Up to this many pieces, trying each is quicker than an index.
const MAX_UNINDEXED_PIECES: usize = 12;

/// An operand with more terms than this is checked for duplicates within its run of one operator.
const LARGE: usize = 16;

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) enum Piece {
    Primitive(Primitive, Tag),
    /// An outline, its transform, and a tag that overrides its own, if any.
    Area(Arc<Outline>, Transform, Option<Tag>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Branch {
    Constant,
    Piece(u32),
    Pair(Operator, u32, u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub branch: Branch,
    pub parent: u32,
    /// One more than the number of the last piece below.
    pub end: u32,
    /// Whether the node is solid where none of its pieces is.
    pub is_solid: bool,
}

#[derive(Debug)]
pub struct Program {
    /// In the order written, each with its node.
    pub(super) pieces: Vec<(Piece, u32)>,
    /// The root is last.
    pub(super) nodes: Vec<Node>,
    pub(super) index: Option<Index>,
    /// A bounding box, which may be loose.
    pub bounds: Aabb,
    pub magnitude: f64,
    pub rel_tol: f64,
    /// Why the program is empty, if the shape was past a limit.
    pub error: Option<Error>,
}

/// What the terms above pass down to a term.
#[derive(Clone, Copy)]
struct Context {
    transform: Transform,
    tag: Option<Tag>,
    is_subtracted: bool,
    /// The operator whose run the term continues, if it is the same.
    run: Option<Operator>,
    /// Equal for the operands of one run that have the same pose and tag.
    group: usize,
}

enum Task<'a> {
    Visit(&'a Expression, Context),
    /// Combines the operands from this stack index on.
    Close(Operator, usize),
}

/// A finished subtree, with a box round its solid and one round its void.
#[derive(Clone, Copy)]
struct Operand {
    node: u32,
    solid: Aabb,
    void: Aabb,
}

impl Program {
    pub fn new(root: &Expression, rel_tol: f64) -> Self {
        let empty = || Self {
            pieces: vec![],
            nodes: vec![],
            index: None,
            bounds: Aabb::EMPTY,
            magnitude: 0.0,
            rel_tol,
            error: None,
        };
        let mut program = empty();
        if let Err(error) = program.compile(root) {
            program = Self { error: Some(error), ..empty() };
            program.constant(false);
        }
        program
    }

    fn compile(&mut self, root: &Expression) -> Result<(), Error> {
        check::count("number of terms in a shape", root.size, MAX_TERMS)?;
        let context = Context {
            transform: Transform::IDENTITY,
            tag: None,
            is_subtracted: false,
            run: None,
            group: 0,
        };
        let mut tasks = vec![Task::Visit(root, context)];
        let mut operands = Vec::new();
        let mut seen = BTreeSet::new();
        let mut groups = 0;
        while let Some(task) = tasks.pop() {
            let (expression, mut context) = match task {
                Task::Visit(expression, context) => (expression, context),
                Task::Close(operator, first) => {
                    self.close(operator, first, &mut operands);
                    continue;
                }
            };
            // `A ∪ A` and `A ∩ A` are `A`. The first operand of a difference has a group to itself.
            if expression.size > LARGE
                && !seen.insert((context.group, core::ptr::from_ref(expression)))
            {
                continue;
            }
            let goes_on = matches!(expression.term, Term::Combined(operator) if context.run == Some(operator) && operator != Operator::Difference);
            if !goes_on {
                groups += 2;
                context.group = groups;
            }
            let mut later = None;
            match &expression.term {
                Term::Primitive(primitive, tag) => {
                    self.include(&context.transform, primitive.magnitude())?;
                    operands.push(self.primitive(
                        primitive.placed(&context.transform),
                        context.tag.unwrap_or(*tag),
                        &context,
                    ));
                }
                Term::Area(outline) => {
                    self.include(&context.transform, outline.magnitude)?;
                    let bounds = context.transform.bounds(outline.bounds());
                    operands.push(self.piece(
                        Piece::Area(outline.clone(), context.transform, context.tag),
                        bounds,
                    ));
                }
                Term::Placed(pose) => {
                    context.transform = context.transform.after(&pose.transform())
                }
                Term::Tagged(tag) => context.tag = context.tag.or(Some(*tag)),
                Term::Complement => {
                    tasks.push(Task::Close(Operator::Difference, operands.len()));
                    operands.push(self.constant(true));
                    context =
                        Context { is_subtracted: true, run: Some(Operator::Union), ..context };
                }
                &Term::Combined(operator) if expression.operands.is_empty() => {
                    operands.push(self.constant(operator == Operator::Intersection));
                }
                &Term::Combined(operator) => {
                    if context.run != Some(operator) {
                        tasks.push(Task::Close(operator, operands.len()));
                    }
                    context.run = Some(operator);
                    let run = Some(Operator::Union);
                    let group = context.group + 1;
                    let subtracted = Context { is_subtracted: true, run, group, ..context };
                    later = (operator == Operator::Difference).then_some(subtracted);
                }
            }
            let context_of = |at: usize| later.filter(|_| at > 0).unwrap_or(context);
            tasks.extend(
                expression
                    .operands
                    .iter()
                    .enumerate()
                    .rev()
                    .map(|(at, operand)| Task::Visit(operand, context_of(at))),
            );
        }
        self.bounds = operands[0].solid;
        if self.pieces.len() > MAX_UNINDEXED_PIECES {
            let proxies =
                (0..).zip(&self.pieces).filter_map(|(at, (piece, _))| Some((at, piece.proxy()?)));
            self.index = Some(Index::new(proxies).with_grid());
        }
        Ok(())
    }

    fn include(&mut self, transform: &Transform, magnitude: f64) -> Result<(), Error> {
        check::positive("scale", transform.scale())?;
        let magnitude =
            check::at_most("largest coordinate", transform.magnitude(magnitude), MAX_MAGNITUDE)?;
        self.magnitude = max(self.magnitude, magnitude);
        Ok(())
    }

    fn node(&mut self, branch: Branch, end: u32, is_solid: bool) -> u32 {
        self.nodes.push(Node { branch, parent: NONE, end, is_solid });
        self.nodes.len() as u32 - 1
    }

    fn constant(&mut self, is_solid: bool) -> Operand {
        let [solid, void] = if is_solid {
            [Aabb::EVERYTHING, Aabb::EMPTY]
        } else {
            [Aabb::EMPTY, Aabb::EVERYTHING]
        };
        Operand {
            node: self.node(Branch::Constant, self.pieces.len() as u32, is_solid),
            solid,
            void,
        }
    }

    fn primitive(&mut self, primitive: Primitive, tag: Tag, context: &Context) -> Operand {
        match primitive.as_wall(self.rel_tol * primitive.magnitude()) {
            Some(_) if context.is_subtracted => self.constant(false),
            wall => self.piece(
                Piece::Primitive(wall.map_or(primitive, Primitive::Wall), tag),
                primitive.bounds(),
            ),
        }
    }

    fn piece(&mut self, piece: Piece, solid: Aabb) -> Operand {
        let at = self.pieces.len() as u32;
        let node = self.node(Branch::Piece(at), at + 1, false);
        self.pieces.push((piece, node));
        Operand { node, solid, void: Aabb::EVERYTHING }
    }

    /// Leaves one operand in place of those from `first` on. `A − B − C` becomes `A − (B ∪ C)`.
    fn close(&mut self, operator: Operator, first: usize, operands: &mut Vec<Operand>) {
        if operator == Operator::Difference {
            self.close(Operator::Union, first + 1, operands);
        }
        while operands.len() > first + 1 {
            let count = operands.len() - first;
            for at in 0..count.div_ceil(2) {
                let pair = &operands[first + 2 * at..];
                operands[first + at] =
                    pair.get(1).map_or(pair[0], |&right| self.pair(operator, pair[0], right));
            }
            operands.truncate(first + count.div_ceil(2));
        }
    }

    fn pair(&mut self, operator: Operator, a: Operand, b: Operand) -> Operand {
        let left = self.nodes[a.node as usize];
        let right = self.nodes[b.node as usize];
        let node = self.node(
            Branch::Pair(operator, a.node, b.node),
            right.end,
            operator.apply(left.is_solid, right.is_solid),
        );
        self.nodes[a.node as usize].parent = node;
        self.nodes[b.node as usize].parent = node;
        // A wall may lie along a side of the other operand, on either side of it by rounding.
        let tol = self.tol();
        let (solid, void) = match operator {
            Operator::Union => (a.solid.union(b.solid), a.void.intersection(b.void)),
            Operator::Intersection => {
                (a.solid.grown(tol).intersection(b.solid.grown(tol)), a.void.union(b.void))
            }
            Operator::Difference => {
                (a.solid.intersection(b.void.grown(tol)), a.void.union(b.solid))
            }
        };
        Operand { node, solid, void }
    }

    pub fn tol(&self) -> f64 {
        tolerance(self.rel_tol, self.magnitude)
    }
}

impl Piece {
    fn proxy(&self) -> Option<Proxy> {
        match self {
            Self::Primitive(primitive, _) => Some(primitive.proxy()),
            Self::Area(outline, transform, _) => {
                Proxy::of_bounds(outline.bounds()).map(|proxy| proxy.placed(transform))
            }
        }
    }
}
