//! What lies on the lines of a grid, traced cell by cell.

use crate::edge::{Curve, LabeledCurve, Material};
use crate::math::Xy;
use crate::math::float::min;
use crate::ray::Tag;
use alloc::vec::Vec;
use smallvec::SmallVec;

/// A stretch of a cell's side that is solid.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub range: [f64; 2],
    pub material: Tag,
    /// The surface tag, used if the stretch faces open space.
    pub surface: Tag,
}

/// The stretches of one side, in order and apart.
pub(super) type Side = SmallVec<[Stretch; 1]>;

/// One line between rows or columns. Each straight run between the same two materials becomes one curve.
#[derive(Clone, Copy)]
pub(super) struct GridLine {
    /// The point where the line crosses a coordinate axis, and the line's direction.
    origin: Xy,
    direction: Xy,
    /// Where the present run started, the materials on its left and its right, and its tag.
    start: f64,
    run: ([Material; 2], Tag),
}

impl GridLine {
    pub fn new(origin: Xy, direction: Xy) -> Self {
        Self { origin, direction, start: 0.0, run: Default::default() }
    }

    /// Advances along the side between two cells, given the solid stretches on the line's left and right.
    #[inline]
    pub fn pass(
        &mut self,
        [from, to]: [f64; 2],
        mut sides: [&[Stretch]; 2],
        curves: &mut Vec<LabeledCurve>,
    ) {
        let mut at = from;
        while at < to {
            let mut end = to;
            let here = sides.each_mut().map(|side| {
                while let [first, rest @ ..] = side
                    && first.range[1] <= at
                {
                    *side = rest;
                }
                let first = side.first()?;
                let has_begun = first.range[0] <= at;
                end = min(end, first.range[usize::from(has_begun)]);
                has_begun.then_some(first)
            });
            self.begin(at, here, curves);
            at = end;
        }
    }

    /// Ends the present run at `at` and starts another, unless the materials and the tag stay the same.
    #[inline]
    pub fn begin(
        &mut self,
        at: f64,
        stretches: [Option<&Stretch>; 2],
        curves: &mut Vec<LabeledCurve>,
    ) {
        let materials = stretches.map(|stretch| stretch.map(|stretch| stretch.material));
        let run = match stretches {
            _ if materials[0] == materials[1] => Default::default(),
            [Some(open), None] | [None, Some(open)] => (materials, open.surface),
            _ => (materials, Tag::default()),
        };
        if run == self.run {
            return;
        }
        let (materials, tag) = core::mem::replace(&mut self.run, run);
        let [a, b] = [self.start, at].map(|along| self.origin + self.direction * along);
        let curve = Curve::facing(a, b, self.direction.right() + Xy::ZERO, tag);
        curves.extend(LabeledCurve::between(curve, materials).map(|edge| edge.marked(tag)));
        self.start = at;
    }
}
