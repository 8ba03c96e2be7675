//! The smaller types. Each is stored as a struct that mirrors it, so that its own fields are free to change.

mod crowd;
mod pairs;
mod path;
mod primitives;
mod walker;

use super::buffer::readable_from_buffer;
use crate::ray::BodyId;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Implements serde's traits for a public type, given its mirror, which has `of` and `build`.
macro_rules! stored_as {
    ($($public:ident: $mirror:ident),*) => {$(
        $crate::store::buffer::readable_from_buffer!($mirror);

        impl<T: Scalar> serde::Serialize for $public<T> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&$mirror::of(self), serializer)
            }
        }

        impl<'de, T: Scalar> serde::Deserialize<'de> for $public<T> {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <$mirror as serde::Deserialize>::deserialize(deserializer)?
                    .build()
                    .map_err(serde::de::Error::custom)
            }
        }
    )*};
}
use stored_as;

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "BodyId")]
struct StoredId {
    slot: u32,
    generation: u32,
}

readable_from_buffer!(StoredId);

impl Serialize for BodyId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Serialize::serialize(&StoredId { slot: self.slot, generation: self.generation }, serializer)
    }
}

impl<'de> Deserialize<'de> for BodyId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredId { slot, generation } = Deserialize::deserialize(deserializer)?;
        Ok(Self { slot, generation })
    }
}
