//! A shape as it was written: terms that share their operands.

use super::Operator;
use crate::boundary::Outline;
use crate::history::Checksum;
use crate::math::Pose64;
use crate::primitive::Primitive;
use crate::ray::Tag;
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use once_cell::race::OnceBox;
use smallvec::{SmallVec, smallvec};

#[derive(Clone, Debug)]
pub enum Term {
    Primitive(Primitive, Tag),
    Area(Arc<Outline>),
    /// Any number of operands. A difference is the first, less all the others.
    Combined(Operator),
    Complement,
    Placed(Pose64),
    Tagged(Tag),
}

pub struct Expression {
    pub term: Term,
    pub operands: Vec<Arc<Expression>>,
    /// The number of terms, with a shared one counted at each use.
    pub size: usize,
    checksum: OnceBox<u64>,
}

impl Term {
    pub fn checksum(&self) -> Checksum {
        match self {
            Self::Primitive(primitive, tag) => {
                let (kind, numbers) = primitive.numbers();
                Checksum::of(0).word(kind as u64).word(tag.0).numbers(&numbers)
            }
            Self::Area(outline) => Checksum::of(1).word(outline.checksum()),
            Self::Combined(operator) => Checksum::of(2).word(*operator as u64),
            Self::Complement => Checksum::of(3),
            Self::Placed(pose) => Checksum::of(4).numbers(&pose.numbers()),
            Self::Tagged(tag) => Checksum::of(5).word(tag.0),
        }
    }
}

impl Expression {
    pub fn new(term: Term, operands: Vec<Arc<Self>>) -> Arc<Self> {
        let size = operands.iter().map(|operand| operand.size).fold(1, usize::saturating_add);
        Arc::new(Self { term, operands, size, checksum: OnceBox::new() })
    }

    /// The cached checksum. Operands are hashed first, each once and without recursion.
    pub fn checksum(&self) -> u64 {
        let known = |expression: &Self| expression.checksum.get().copied();
        let mut pending: SmallVec<[&Self; 8]> = smallvec![self];
        let mut last = 0;
        while let Some(&top) = pending.last() {
            let operands = || top.operands.iter().map(|operand| &**operand);
            let of_all = || {
                operands()
                    .try_fold(top.term.checksum(), |sum, operand| Some(sum.word(known(operand)?)))
            };
            match known(top).or_else(|| Some(of_all()?.0)) {
                Some(sum) => {
                    last = *top.checksum.get_or_init(|| Box::new(sum));
                    pending.pop();
                }
                None => pending.extend(operands()),
            }
        }
        last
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
