//! Why a load was refused. It reaches the game as the message of a serde error.

use crate::Error;
use core::fmt;

pub(super) enum Refusal {
    /// What a constructor would refuse too.
    Invalid(Error),
    /// The data is damaged, or was not written by this version or an earlier one.
    Unreadable(&'static str),
    /// A shape that was written by hand makes no sense.
    Miswritten(&'static str),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Invalid(error)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Invalid(error) => error.fmt(f),
            Self::Miswritten(reason) => f.write_str(reason),
            Self::Unreadable(reason) => write!(f, "stored data is unreadable: {reason}"),
        }
    }
}

pub(super) fn require(holds: bool, reason: &'static str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(Refusal::Unreadable(reason)) }
}
