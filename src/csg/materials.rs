//! The materials of a combined shape: as if each operand of a union were filled in turn, and the later
//! operands of a difference or an intersection only cut.

use super::Operator;
use super::fold::CachedBoundary;
use super::program::{Branch, Piece, Program};
use crate::Error;
use crate::boundary::{Layers, Operation, Outline};
use crate::edge::LabeledCurve;
use crate::ray::Tag;
use alloc::{vec, vec::Vec};

/// The tags of the pieces below a node.
#[derive(Clone, Copy, PartialEq)]
enum Tags {
    None,
    One(Tag),
    Many,
}

enum Task {
    /// Pushes a node's operands. Nested unions are flattened into one.
    Visit { node: u32, is_in_union: bool },
    /// Unites the operands from this stack index on.
    Unite(usize),
    /// Cuts the last operand by a node.
    Cut(Operator, u32),
}

impl Program {
    /// The boundary with its materials, given the plain one. `None` if the plain one should be used, because
    /// there is only one material or it has an error.
    pub fn with_materials(&self, plain: &CachedBoundary) -> Option<CachedBoundary> {
        let tags = self.tags();
        if tags.last() != Some(&Tags::Many) || plain.error.is_some() {
            return None;
        }
        let area = match self.lay_materials(&tags) {
            Ok(area) => area,
            Err(error) => {
                return Some(CachedBoundary {
                    outline: plain.outline.with_materials().clone(),
                    error: Some(error),
                });
            }
        };
        let mut walls = plain.outline.curves().iter().filter(|curve| curve.is_wall()).peekable();
        if walls.peek().is_none() && area.magnitude == self.magnitude {
            return Some(CachedBoundary { outline: area, error: None });
        }
        let mut labeled = area.labeled();
        labeled.extend(walls.copied().map(LabeledCurve::plain));
        let outline = Outline::of_labeled(labeled, area.far(), self.rel_tol, self.magnitude);
        Some(CachedBoundary { outline, error: None })
    }

    fn tags(&self) -> Vec<Tags> {
        let mut all = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let tags = match node.branch {
                Branch::Constant => Tags::None,
                Branch::Piece(piece) => match &self.pieces[piece as usize].0 {
                    &Piece::Primitive(_, tag) | &Piece::Area(_, _, Some(tag)) => Tags::One(tag),
                    Piece::Area(outline, ..) => {
                        outline.single_material().map_or(Tags::Many, Tags::One)
                    }
                },
                Branch::Pair(_, left, right) => match [all[left as usize], all[right as usize]] {
                    [Tags::None, tags] | [tags, Tags::None] => tags,
                    [left, right] if left == right => left,
                    _ => Tags::Many,
                },
            };
            all.push(tags);
        }
        all
    }

    fn lay_materials(&self, tags: &[Tags]) -> Result<Outline, Error> {
        let mut tasks = vec![Task::Visit { node: self.nodes.len() as u32 - 1, is_in_union: false }];
        let mut operands = Vec::<Outline>::new();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Visit { node, is_in_union } => {
                    match (self.nodes[node as usize].branch, tags[node as usize]) {
                        (Branch::Pair(Operator::Union, left, right), Tags::Many) => {
                            if !is_in_union {
                                tasks.push(Task::Unite(operands.len()));
                            }
                            tasks.extend(
                                [right, left].map(|node| Task::Visit { node, is_in_union: true }),
                            );
                        }
                        (Branch::Pair(operator, left, right), Tags::Many) => {
                            tasks.push(Task::Cut(operator, right));
                            tasks.push(Task::Visit { node: left, is_in_union: false });
                        }
                        (_, tags) => operands.push(self.operand(node, tags)?),
                    }
                }
                Task::Unite(first) => {
                    let united = self.united(operands.split_off(first))?;
                    operands.push(united);
                }
                Task::Cut(operator, node) => {
                    let cutter = self.fold_area(node).checked()?;
                    let operation = if operator == Operator::Difference {
                        Operation::Carve
                    } else {
                        Operation::Clip
                    };
                    let area = operands.last_mut().expect("the first operand has been visited");
                    let edit =
                        cutter.as_clip(|clip| area.plan_brush(operation, clip, Tag::default()))?;
                    area.apply_edit(&edit);
                }
            }
        }
        Ok(operands.swap_remove(0))
    }

    /// The area of a node that is one piece, or has one tag.
    fn operand(&self, node: u32, tags: Tags) -> Result<Outline, Error> {
        if let (Branch::Piece(piece), Tags::Many) = (self.nodes[node as usize].branch, tags)
            && let Piece::Area(outline, transform, _) = &self.pieces[piece as usize].0
        {
            return Ok(outline.placed_with_materials(transform));
        }
        let mut area = self.fold_area(node).checked()?;
        area.set_far_tag(if let Tags::One(tag) = tags { tag } else { Tag::default() }, false);
        Ok(area)
    }

    /// Lays some areas over each other, the last on top.
    fn united(&self, mut areas: Vec<Outline>) -> Result<Outline, Error> {
        // The first is edited in place if it is the bulk, so that a long chain takes linear time.
        let is_first_the_bulk =
            2 * areas[0].curve_count() > areas.iter().map(Outline::curve_count).sum();
        if areas.len() > 2 && !is_first_the_bulk {
            let mut layers = Layers::default();
            areas.iter().for_each(|area| layers.push(area));
            if let Some(united) = Outline::of_layers(&layers, self.rel_tol)? {
                return Ok(united);
            }
        }
        if areas.len() == 1 {
            return Ok(areas.swap_remove(0));
        }
        let upper = areas.split_off(if is_first_the_bulk { 1 } else { areas.len() / 2 });
        let upper = self.united(upper)?;
        let mut lower = self.united(areas)?;
        let edit = lower.plan_layers(Operation::Fill, &Layers::of(&upper))?;
        lower.apply_edit(&edit);
        Ok(lower)
    }
}
