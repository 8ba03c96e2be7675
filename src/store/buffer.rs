//! Loading from inside a type that has serde's `tag`, `untagged` or `flatten`.
//!
//! serde reads such a type into a buffer first. The buffer calls itself human-readable whatever filled
//! it, and RON puts a struct that has a name there as a map with that name for its one key.

use alloc::string::String;
use core::fmt;
use serde::de::{DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

/// Implements serde's traits for structs that derive them with `remote = "Self"`, or for a struct that another
/// names as its `remote`. Load them through the trait: `Name::deserialize` is the derived code alone.
macro_rules! readable_from_buffer {
    ($($name:ident by $fields:ident),+) => {$(
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $fields::serialize(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $fields::deserialize($crate::store::buffer::Structs(deserializer))
            }
        }
    )+};
    ($($name:ident $(<$item:ident>)?),*) => {$(
        impl<$($item: serde::Serialize)?> serde::Serialize for $name<$($item)?> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de, $($item: serde::Deserialize<'de>)?> serde::Deserialize<'de> for $name<$($item)?> {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::deserialize($crate::store::buffer::Structs(deserializer))
            }
        }
    )*};
}
pub(super) use readable_from_buffer;

/// Reads a struct with or without the map that names it.
pub(super) struct Structs<D>(pub D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Structs<D> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        if self.0.is_human_readable() {
            self.0.deserialize_any(Named { name, visitor })
        } else {
            self.0.deserialize_struct(name, fields, visitor)
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        if self.0.is_human_readable() {
            self.0.deserialize_any(Named { name, visitor })
        } else {
            self.0.deserialize_tuple_struct(name, len, visitor)
        }
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple map enum identifier ignored_any
    }
}

struct Named<V> {
    name: &'static str,
    visitor: V,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Named<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visitor.expecting(f)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.visitor.visit_seq(items)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        let mut map = Peeked::new(map)?;
        if map.key.as_deref() == Some(self.name) {
            map.next_value_seed(self)
        } else {
            self.visitor.visit_map(map)
        }
    }
}

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Named<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_any(self.visitor)
    }
}

/// A map whose first key has been looked at.
pub(super) struct Peeked<A> {
    pub key: Option<String>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> Peeked<A> {
    pub fn new(mut map: A) -> Result<Self, A::Error> {
        Ok(Self { key: map.next_key()?, rest: map })
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Peeked<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        match self.key.take() {
            Some(key) => seed.deserialize(key.into_deserializer()).map(Some),
            None => self.rest.next_key_seed(seed),
        }
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.rest.next_value_seed(seed)
    }
}
