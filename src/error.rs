//! The crate's one error type.

use core::fmt;

/// Why a constructor or an edit was refused. Nothing has changed when one is returned.
///
/// The messages, and the names in them, are for people to read, and may change.
///
/// ```
/// let error = carve2d::Circle::new([0.0, 0.0], -2.0).unwrap_err();
/// assert_eq!(error.to_string(), "radius is negative: -2");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[non_exhaustive]
    NotFinite {
        /// What the number stands for.
        name: &'static str,
        /// The number.
        value: f64,
    },
    /// A size is below zero.
    #[non_exhaustive]
    Negative {
        /// What the number stands for.
        name: &'static str,
        /// The number.
        value: f64,
    },
    /// A direction, a scale or a step is zero, or too small to use.
    #[non_exhaustive]
    TooSmall {
        /// What the number stands for.
        name: &'static str,
        /// The number.
        value: f64,
    },
    /// A number or a count is past one of the [limits](crate#limits).
    #[non_exhaustive]
    PastLimit {
        /// What the number stands for.
        name: &'static str,
        /// The number.
        value: f64,
        /// The largest magnitude allowed.
        limit: f64,
    },
    /// A polygon's outline crosses itself. [`Path::fill`](crate::Path::fill) takes one that does.
    #[non_exhaustive]
    SelfCrossing {
        /// A point at or near the crossing.
        near: [f64; 2],
    },
    /// A polygon that is not convex was offered as a mover.
    NotConvex,
    /// A polygon has no points.
    NoPoints,
    /// The solid is endless, and the request needs one that ends.
    Endless,
    /// The scene has no body with this id, as when it was removed.
    NoSuchBody,
    /// The body is a shape, and the request needs a terrain.
    NotTerrain,
    /// A wall would be lost: a segment in a terrain, which holds only area, or a thin area among shapes whose
    /// [tolerance](crate#tolerance) is more than its thickness.
    #[non_exhaustive]
    TooThin {
        /// A point of the wall.
        near: [f64; 2],
    },
    /// Edges that should enclose an area do not: walls with a gap in them, or a terrain that was damaged.
    #[non_exhaustive]
    Unresolved {
        /// A point at which the boundary stayed open.
        near: [f64; 2],
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotFinite { name, value } => write!(f, "{name} is not finite: {value}"),
            Self::Negative { name, value } => write!(f, "{name} is negative: {value}"),
            Self::TooSmall { name, value: 0.0 } => write!(f, "{name} is zero"),
            Self::TooSmall { name, value } => write!(f, "{name} is too small: {value:e}"),
            Self::PastLimit { name, value, limit } if value.abs() < 1e9 => {
                write!(f, "{name} is past the limit of {limit}: {value}")
            }
            Self::PastLimit { name, value, limit } => {
                write!(f, "{name} is past the limit of {limit:e}: {value:e}")
            }
            Self::SelfCrossing { near } => {
                let [x, y] = near.map(|coordinate| coordinate as f32);
                write!(f, "polygon crosses itself near ({x}, {y}); `Path::fill` takes any outline")
            }
            Self::NotConvex => f.write_str("a mover must be convex, and this polygon is not"),
            Self::NoPoints => f.write_str("polygon has no points"),
            Self::Endless => f.write_str("the solid is endless"),
            Self::NoSuchBody => f.write_str("the scene has no body with this id"),
            Self::NotTerrain => f.write_str("the body is not a terrain"),
            Self::TooThin { near: [x, y] } => {
                write!(
                    f,
                    "the wall at ({x}, {y}) is too thin to be kept; make it a body of its own"
                )
            }
            Self::Unresolved { near: [x, y] } => {
                write!(f, "the boundary does not close near ({x}, {y})")
            }
        }
    }
}

impl core::error::Error for Error {}

/// For a call that cannot return an error, and whose input is then the programmer's mistake (guide, rule 15).
pub(crate) trait OrPanic<Value> {
    fn or_panic(self) -> Value;
}

impl<Value> OrPanic<Value> for Result<Value, Error> {
    #[track_caller]
    #[inline]
    fn or_panic(self) -> Value {
        match self {
            Ok(value) => value,
            Err(error) => panic!("{error}"),
        }
    }
}
