//! A primitive as one row of numbers, as a scene packs it and a file stores it.

use super::{Capsule64, Disc, Obb, Plane, Primitive, Wall};
use crate::math::{Xy, xy};

/// Which primitive a row of numbers stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PrimitiveKind {
    Disc,
    Obb,
    Wall,
    Capsule64,
    Plane,
}

impl Primitive {
    /// The primitive as one row of numbers, padded with zeros.
    pub fn numbers(&self) -> (PrimitiveKind, [f64; 6]) {
        let (kind, [a, b, c]) = match *self {
            Self::Disc(Disc { center, radius }) => {
                (PrimitiveKind::Disc, [center, xy(radius, 0.0), Xy::ZERO])
            }
            Self::Obb(Obb { center, axis, half }) => (PrimitiveKind::Obb, [center, axis, half]),
            Self::Wall(Wall { a, b }) => (PrimitiveKind::Wall, [a, b, Xy::ZERO]),
            Self::Capsule64(Capsule64 { spine, radius }) => {
                (PrimitiveKind::Capsule64, [spine.a, spine.b, xy(radius, 0.0)])
            }
            Self::Plane(Plane { point, normal }) => {
                (PrimitiveKind::Plane, [point, normal, Xy::ZERO])
            }
        };
        (kind, [a.x, a.y, b.x, b.y, c.x, c.y])
    }

    #[inline(always)]
    pub fn from_numbers(kind: PrimitiveKind, numbers: [f64; 6]) -> Self {
        let a = xy(numbers[0], numbers[1]);
        let b = xy(numbers[2], numbers[3]);
        let c = xy(numbers[4], numbers[5]);
        match kind {
            PrimitiveKind::Disc => Self::Disc(Disc { center: a, radius: b.x }),
            PrimitiveKind::Obb => Self::Obb(Obb { center: a, axis: b, half: c }),
            PrimitiveKind::Wall => Self::Wall(Wall { a, b }),
            PrimitiveKind::Capsule64 => {
                Self::Capsule64(Capsule64 { spine: Wall { a, b }, radius: c.x })
            }
            PrimitiveKind::Plane => Self::Plane(Plane { point: a, normal: b }),
        }
    }
}
