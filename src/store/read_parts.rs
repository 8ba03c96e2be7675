//! Stored primitives, directions and poses, checked.

use super::document::TermKind;
use super::number::Number;
use super::refusal::{Refusal, require};
use super::write::PRIMITIVES;
use crate::math::tolerance::REL_TOL_F64;
use crate::math::{Pose64, Xy, check};
use crate::primitive::{Capsule64, Disc, Obb, Plane, Primitive, Wall};

pub(super) fn primitive(
    kind: TermKind,
    numbers: &[Number],
    operands: &[u32],
) -> Result<Primitive, Refusal> {
    let known = PRIMITIVES
        .iter()
        .find(|entry| (entry.1, entry.2) == (kind, numbers.len()) && operands.is_empty());
    let &(kind, ..) =
        known.ok_or(Refusal::Unreadable("a term has the wrong count of numbers or operands"))?;
    Ok(
        match Primitive::from_numbers(
            kind,
            core::array::from_fn(|at| numbers.get(at).map_or(0.0, |number| number.0)),
        ) {
            Primitive::Disc(Disc { center, radius }) => Disc::checked(center, radius)?.into(),
            Primitive::Obb(Obb { center, axis, half }) => {
                Obb::checked(center, nearly_unit(axis)?, half)?.into()
            }
            Primitive::Wall(Wall { a, b }) => Wall::checked(a, b)?.into(),
            Primitive::Capsule64(Capsule64 { spine, radius }) => {
                Capsule64::checked(spine.a, spine.b, radius)?.into()
            }
            Primitive::Plane(Plane { point, normal }) => {
                Plane { point: check::point("point", point)?, normal: self::normal(normal)? }.into()
            }
        },
    )
}

/// A rotation, or a walker's normal, is stored rounded to the scalar and renormalised at each use, so it need only
/// be nearly a unit.
pub(super) fn nearly_unit(vector: Xy) -> Result<Xy, Refusal> {
    require(vector.is_nearly_unit(), "a rotation or a normal is not of unit length")
        .map(|()| vector)
}

/// A normal is used without renormalising, so it must be a unit to `f64` precision.
pub(super) fn normal(vector: Xy) -> Result<Xy, Refusal> {
    let is_unit = (vector.length_squared() - 1.0).abs() <= REL_TOL_F64;
    require(is_unit, "a normal is not of unit length").map(|()| vector)
}

pub(super) fn checked_pose(numbers: &[Number]) -> Result<Pose64, Refusal> {
    let numbers: [Number; 5] =
        numbers.try_into().map_err(|_| Refusal::Unreadable("a pose does not have five numbers"))?;
    let pose = Pose64::from_numbers(numbers.map(|number| number.0));
    check::point("position", pose.translation)?;
    check::positive("scale", pose.scale.abs())?;
    nearly_unit(pose.rotation).map(|_| pose)
}
