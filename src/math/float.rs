//! The float functions that give the same bits on every platform. `clippy.toml` bars the others.

pub(crate) use libm::{acos, atan2, cbrt, ceil, cos, expm1, floor, log1p, sincos};

#[inline(always)]
pub(crate) fn sqrt(x: f64) -> f64 {
    #[cfg(feature = "std")]
    return x.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrt(x);
}

/// One instruction, and it gives `b` for a NaN. Given both zeros it may give either.
#[inline(always)]
pub(crate) fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// See [`min`].
#[inline(always)]
pub(crate) fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// One of two numbers, without a branch, for a choice that cannot be predicted.
#[inline(always)]
pub(crate) fn pick(is_first: bool, first: f64, second: f64) -> f64 {
    f64::from_bits(core::hint::select_unpredictable(is_first, first.to_bits(), second.to_bits()))
}

/// Unlike `f64::clamp`, this does not panic when rounding has put `low` above `high`.
#[inline(always)]
pub(crate) fn clamp(x: f64, low: f64, high: f64) -> f64 {
    min(max(x, low), high)
}

/// Half the chord of a circle along a line `offset` from its centre, or zero if the line misses.
/// The product form does not cancel as `radius² − offset²` does.
#[inline(always)]
pub(crate) fn half_chord(radius: f64, offset: f64) -> f64 {
    sqrt(max((radius - offset) * (radius + offset), 0.0))
}
