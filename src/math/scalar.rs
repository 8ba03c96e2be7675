//! The two number types, and the way in and out of the `f64` core.

use super::tolerance::{REL_TOL_F32, REL_TOL_F64};
use super::{Xy, xy};
use nalgebra::{Point2, RealField, Vector2};

/// `f32` or `f64`. It sets the type of arguments and results, and the [tolerance](crate#tolerance).
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Scalar: Convert + RealField + Copy + Default {}

/// Seals [`Scalar`]. Its methods are not generic, so they are compiled here, with this crate's
/// optimisation, and not in the game's debug build.
pub(crate) trait Convert: Sized + nalgebra::Scalar {
    const REL_TOL: f64;
    fn widen(self) -> f64;
    fn widen_pair(pair: [Self; 2]) -> Xy;
    fn narrow(value: f64) -> Self;
    fn narrow_point(point: Xy) -> Point2<Self>;
    fn narrow_vector(vector: Xy) -> Vector2<Self>;
    fn round_pair(pair: Xy) -> Xy;
}

macro_rules! scalar {
    ($type:ty, $rel_tol:expr) => {
        impl Scalar for $type {}

        impl Convert for $type {
            const REL_TOL: f64 = $rel_tol;
            fn widen(self) -> f64 {
                self as f64
            }
            fn widen_pair([x, y]: [Self; 2]) -> Xy {
                xy(x as f64, y as f64)
            }
            fn narrow(value: f64) -> Self {
                // Adding zero turns −0 into 0, since which of the two a minimum returns depends on the
                // platform.
                (value + 0.0) as Self
            }
            fn narrow_point(point: Xy) -> Point2<Self> {
                Point2::new(Self::narrow(point.x), Self::narrow(point.y))
            }
            fn narrow_vector(vector: Xy) -> Vector2<Self> {
                Vector2::new(Self::narrow(vector.x), Self::narrow(vector.y))
            }
            fn round_pair(pair: Xy) -> Xy {
                xy(pair.x as Self as f64, pair.y as Self as f64)
            }
        }
    };
}
scalar!(f32, REL_TOL_F32);
scalar!(f64, REL_TOL_F64);

/// Converts the caller's vector, from any library, to `Xy`.
#[inline(always)]
pub(crate) fn wide_xy<T: Scalar>(pair: impl Into<[T; 2]>) -> Xy {
    T::widen_pair(pair.into())
}
