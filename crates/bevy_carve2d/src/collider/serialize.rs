//! A collider in a saved scene is its solid, in carve2d's own format.

use super::{Collider, Solid};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::Error};

impl Serialize for Collider {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.solid().map_err(S::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Collider {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::of(Ok(Solid::deserialize(deserializer)?)))
    }
}
