//! `|`, `&`, `-` and `!` on shapes and primitives, and the conversions that they need.

use super::{Form, Operator, Shape};
use crate::math::Scalar;
use crate::primitive::{Capsule, Circle, HalfPlane, Polygon, Rect, Segment};
use crate::ray::Tag;
use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not, Sub, SubAssign};

macro_rules! operators {
    ($($operand:ty),*) => {$(
        operators!(@binary $operand, BitOr, bitor, Union);
        operators!(@binary $operand, BitAnd, bitand, Intersection);
        operators!(@binary $operand, Sub, sub, Difference);

        impl<T: Scalar> Not for $operand {
            type Output = Shape<T>;
            fn not(self) -> Shape<T> {
                Shape::from(self).complement()
            }
        }
    )*};
    (@binary $operand:ty, $trait:ident, $method:ident, $operator:ident) => {
        impl<T: Scalar, Other: Into<Shape<T>>> $trait<Other> for $operand {
            type Output = Shape<T>;
            fn $method(self, other: Other) -> Shape<T> {
                Shape::combine(Operator::$operator, [Shape::from(self), other.into()])
            }
        }
    };
}
operators!(
    Shape<T>,
    &Shape<T>,
    Circle<T>,
    Rect<T>,
    Segment<T>,
    Capsule<T>,
    HalfPlane<T>,
    Polygon<T>,
    &Polygon<T>
);

macro_rules! assignments {
    ($($trait:ident $method:ident $sign:tt),*) => {$(
        impl<T: Scalar, Other: Into<Shape<T>>> $trait<Other> for Shape<T> {
            fn $method(&mut self, other: Other) {
                *self = &*self $sign other;
            }
        }
    )*};
}
assignments!(BitOrAssign bitor_assign |, BitAndAssign bitand_assign &, SubAssign sub_assign -);

macro_rules! primitives {
    ($($name:ident),* => |$source:ident| $form:expr) => {$(
        impl<T: Scalar> From<&$name<T>> for Shape<T> {
            #[inline]
            fn from($source: &$name<T>) -> Self {
                Self::wrap($form)
            }
        }

        impl<T: Scalar> From<$name<T>> for Shape<T> {
            #[inline]
            fn from(primitive: $name<T>) -> Self {
                Self::from(&primitive)
            }
        }

        impl<T: Scalar> $name<T> {
            /// This as a [`Shape`] with a tag, which hits on it report.
            pub fn tagged(&self, tag: impl Into<Tag>) -> Shape<T> {
                Shape::from(self).tagged(tag)
            }

            /// Everything outside this. See [`Shape::complement`].
            pub fn complement(&self) -> Shape<T> {
                Shape::from(self).complement()
            }
        }
    )*};
}
primitives!(Circle, Rect, Segment, Capsule, HalfPlane => |primitive| Form::Primitive(primitive.convex.into(), Tag::default()));
primitives!(Polygon => |polygon| Form::Area(polygon.outline.clone()));

/// Implements `From` for a type that wraps a shape, for everything that converts to one.
macro_rules! from_each_shape {
    ($target:ident, |$shape:ident| $wrapped:expr) => {
        from_each_shape!(@each $target, $shape, $wrapped, Shape Circle Rect Segment Capsule HalfPlane Polygon);
        from_each_shape!(@one $target, $shape, $wrapped, &$crate::boundary::Island<T>);
    };
    (@each $target:ident, $shape:ident, $wrapped:expr, $($source:ident)*) => {$(
        from_each_shape!(@one $target, $shape, $wrapped, $crate::$source<T>);
        from_each_shape!(@one $target, $shape, $wrapped, &$crate::$source<T>);
    )*};
    (@one $target:ident, $shape:ident, $wrapped:expr, $source:ty) => {
        impl<T: Scalar> From<$source> for $target<T> {
            fn from(source: $source) -> Self {
                let $shape = $crate::Shape::from(source);
                $wrapped
            }
        }
    };
}
pub(crate) use from_each_shape;
