//! A shape as it was written: terms that share their operands.

use super::Operator;
use crate::boundary::Outline;
use crate::math::Placement;
use crate::primitive::Primitive;
use crate::ray::Tag;
use alloc::{sync::Arc, vec::Vec};

#[derive(Clone, Debug)]
pub enum Term {
    Primitive(Primitive, Tag),
    Area(Arc<Outline>),
    /// Any number of operands. A difference is the first, less all the others.
    Combined(Operator),
    Complement,
    Placed(Placement),
    Tagged(Tag),
}

pub struct Expression {
    pub term: Term,
    pub operands: Vec<Arc<Expression>>,
    /// The number of terms, with a shared one counted at each use.
    pub size: usize,
}

impl Expression {
    pub fn new(term: Term, operands: Vec<Arc<Self>>) -> Arc<Self> {
        let size = operands.iter().map(|operand| operand.size).fold(1, usize::saturating_add);
        Arc::new(Self { term, operands, size })
    }
}

/// Takes a deep expression apart without recursion.
impl Drop for Expression {
    fn drop(&mut self) {
        let mut orphans = core::mem::take(&mut self.operands);
        while let Some(operand) = orphans.pop() {
            if let Some(mut last) = Arc::into_inner(operand) {
                orphans.append(&mut last.operands);
            }
        }
    }
}
