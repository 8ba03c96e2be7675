//! A primitive as one row of numbers, as a scene packs it and a file stores it.

use super::{Block, Disc, Pill, Plane, Primitive, Wall};
use crate::math::{Xy, xy};

/// Which primitive a row of numbers stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Disc,
    Block,
    Wall,
    Pill,
    Plane,
}

impl Sort {
    /// The radius in a row of numbers, or zero for a sort that has none. Unlike unpacking the
    /// primitive, this takes no branch.
    #[inline(always)]
    pub fn radius_in(self, numbers: &[f32; 6]) -> f32 {
        let (at, has_radius) =
            (if self == Self::Disc { 2 } else { 4 }, matches!(self, Self::Disc | Self::Pill));
        numbers[at] * f32::from(has_radius)
    }
}

impl Primitive {
    /// The primitive as one row of numbers, padded with zeros.
    pub fn numbers(&self) -> (Sort, [f64; 6]) {
        let (sort, [a, b, c]) = match *self {
            Self::Disc(Disc { center, radius }) => {
                (Sort::Disc, [center, xy(radius, 0.0), Xy::ZERO])
            }
            Self::Block(Block { center, axis, half }) => (Sort::Block, [center, axis, half]),
            Self::Wall(Wall { a, b }) => (Sort::Wall, [a, b, Xy::ZERO]),
            Self::Pill(Pill { spine, radius }) => (Sort::Pill, [spine.a, spine.b, xy(radius, 0.0)]),
            Self::Plane(Plane { point, normal }) => (Sort::Plane, [point, normal, Xy::ZERO]),
        };
        (sort, [a.x, a.y, b.x, b.y, c.x, c.y])
    }

    #[inline(always)]
    pub fn from_numbers(sort: Sort, numbers: [f64; 6]) -> Self {
        let (a, b, c) =
            (xy(numbers[0], numbers[1]), xy(numbers[2], numbers[3]), xy(numbers[4], numbers[5]));
        match sort {
            Sort::Disc => Self::Disc(Disc { center: a, radius: b.x }),
            Sort::Block => Self::Block(Block { center: a, axis: b, half: c }),
            Sort::Wall => Self::Wall(Wall { a, b }),
            Sort::Pill => Self::Pill(Pill { spine: Wall { a, b }, radius: c.x }),
            Sort::Plane => Self::Plane(Plane { point: a, normal: b }),
        }
    }
}
