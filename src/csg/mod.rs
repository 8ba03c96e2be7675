//! Constructive solid geometry: the case tables, and [`Shape`].

mod evaluate;
mod expression;
mod fold;
mod materials;
mod operators;
mod program;
mod rays;
mod shape;
mod solid;
mod tables;

pub(crate) use expression::{Expression, Term};
pub(crate) use operators::from_each_shape;
pub use shape::Shape;
pub(crate) use shape::{Form, Tree};
pub(crate) use solid::Solid;
pub(crate) use tables::Operator;
pub use tables::Order;
