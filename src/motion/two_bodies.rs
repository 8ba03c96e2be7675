//! The bounce of two bodies that both have a mass.

use crate::Error;
use crate::math::float::min;
use crate::math::{Scalar, Xy, check, wide_xy};
use nalgebra::Vector2;

/// The velocities of two bodies after they meet, given the normal that points out of the first. For a
/// [`Contact`](crate::Contact) or a [`Hit`](crate::Hit), the first is the solid that was asked.
///
/// Momentum is kept, and with a restitution of 1 so is energy. Bodies that are parting keep their
/// velocities, and so does one of infinite mass. Nothing spins.
///
/// ```
/// use carve2d::{To, bounce_apart};
///
/// let [cue, ball] = bounce_apart([1.0, 0.0], [[4.0, 1.0], [0.0, 0.0]], [3.0, 1.0], 1.0)?;
/// assert_eq!((cue.to(), ball.to()), ([2.0, 1.0], [6.0, 0.0]));
/// # Ok::<(), carve2d::Error>(())
/// ```
///
/// # Errors
/// If the normal is zero, a mass is not positive, the restitution is negative, or any other number
/// is not finite or is past the [limit](crate#limits).
#[doc(alias("impulse", "elastic_collision"))]
pub fn bounce_apart<T: Scalar>(
    normal: impl Into<[T; 2]>,
    velocities: [impl Into<[T; 2]>; 2],
    masses: [T; 2],
    restitution: T,
) -> Result<[Vector2<T>; 2], Error> {
    let [first, second] = velocities.map(|velocity| check::point("velocity", wide_xy(velocity)));
    let inverse_mass = [inverse_mass(masses[0].widen())?, inverse_mass(masses[1].widen())?];
    let normal = check::direction("normal", wide_xy(normal))?;
    let restitution = check::size("restitution", restitution.widen())?;
    Ok(bounced(normal, [first?, second?], inverse_mass, restitution).map(T::narrow_vector))
}

pub(super) fn inverse_mass(mass: f64) -> Result<f64, Error> {
    if mass == f64::INFINITY { Ok(0.0) } else { Ok(1.0 / check::positive("mass", mass)?) }
}

pub(super) fn bounced(
    normal: Xy,
    [first, second]: [Xy; 2],
    inverse_masses: [f64; 2],
    restitution: f64,
) -> [Xy; 2] {
    let change = (1.0 + restitution) * min(normal.dot(second - first), 0.0);
    let sum = inverse_masses[0] + inverse_masses[1];
    let [ours, theirs] = inverse_masses
        .map(|inverse_mass| if sum > 0.0 { change * (inverse_mass / sum) } else { 0.0 });
    [first + normal * ours, second - normal * theirs]
}
