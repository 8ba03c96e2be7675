//! A stored number.

use crate::math::{Scalar, Xy, xy};
use core::fmt;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// An `f64` that human-readable formats store as a string. A JSON reader may round a bare number differently
/// in the last bit, as serde_json does by default, and loading must be exact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Number(pub f64);

impl Number {
    pub fn of<T: Scalar>(number: T) -> Self {
        Self(number.widen())
    }

    pub fn narrow<T: Scalar>(self) -> T {
        T::narrow(self.0)
    }
}

impl Serialize for Xy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_array().map(Number).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Xy {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [Number(x), Number(y)] = Deserialize::deserialize(deserializer)?;
        Ok(xy(x, y))
    }
}

/// Stores an `f64` field as a [`Number`].
pub(super) mod exact {
    use super::{Deserialize, Deserializer, Number, Serialize, Serializer};

    pub fn serialize<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        Number(*number).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        Ok(Number::deserialize(deserializer)?.0)
    }
}

/// The same for an `Option<f64>`.
pub(super) mod exact_if_some {
    use super::{Deserialize, Deserializer, Number, Serialize, Serializer};

    pub fn serialize<S: Serializer>(
        number: &Option<f64>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        number.map(Number).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<f64>, D::Error> {
        Ok(Option::<Number>::deserialize(deserializer)?.map(|number| number.0))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{:?}", self.0))
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// A bare number is read too. People type them, and serde's buffer for tagged, untagged and flattened
/// types calls itself human-readable even when it holds what a binary format wrote.
impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(TextOrBare)
        } else {
            f64::deserialize(deserializer).map(Self)
        }
    }
}

struct TextOrBare;

impl de::Visitor<'_> for TextOrBare {
    type Value = Number;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Number, E> {
        text.parse().map(Number).map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Number, E> {
        Ok(Number(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Number, E> {
        Ok(Number(number as f64))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Number, E> {
        Ok(Number(number as f64))
    }
}
