//! Telling a shape's stored form from the one that people write, and saying what is wrong with its keys.
//!
//! A shape may come as a map with one key, as a variant with a name, or from serde's buffer as the bare document
//! that a binary format put there. So the format is asked for whatever it has.

use super::buffer::Peeked;
use super::document::Document;
use super::written::{ONE_KEY, Written};
use crate::math::Scalar;
use core::fmt;
use serde::de::value::{EnumAccessDeserializer, MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeSeed, EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

pub(super) fn read<'de, T: Scalar, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Written<T>, D::Error> {
    if !deserializer.is_human_readable() {
        // Binary formats set no limit on nesting, so they get the flat form only.
        return <Document as Deserialize>::deserialize(deserializer).map(Written::Saved);
    }
    let mut shape = None;
    Untagged::deserialize(Aside { inner: deserializer, shape: &mut shape })?;
    shape.ok_or_else(|| Error::custom(ONE_KEY))
}

/// RON gives a variant's name only to the visitor of an untagged enum. This type exists to supply that
/// visitor.
#[derive(Deserialize)]
#[serde(untagged)]
enum Untagged {
    Nothing(()),
}

/// Wraps a deserializer, and then its visitor. The visitor stores the shape in `shape`, and passes on a unit.
struct Aside<'a, Inner, T: Scalar> {
    inner: Inner,
    shape: &'a mut Option<Written<T>>,
}

impl<'de, D: Deserializer<'de>, T: Scalar> Deserializer<'de> for Aside<'_, D, T> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_any(Aside { inner: visitor, shape: self.shape })
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>, T: Scalar> Visitor<'de> for Aside<'_, V, T> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a shape: {ONE_KEY}")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        let document = <Document as Deserialize>::deserialize(SeqAccessDeserializer::new(items))?;
        *self.shape = Some(Written::Saved(document));
        self.inner.visit_unit()
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<V::Value, A::Error> {
        *self.shape = Some(Written::deserialize(EnumAccessDeserializer::new(variant))?);
        self.inner.visit_unit()
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        let mut map = Peeked::new(map)?;
        match map.key.as_deref() {
            None => {}
            Some(key) if Document::FIELDS.contains(&key) => {
                let document =
                    <Document as Deserialize>::deserialize(MapAccessDeserializer::new(map))?;
                *self.shape = Some(Written::Saved(document));
            }
            Some(_) => {
                let written =
                    Written::deserialize(MapAccessDeserializer::new(AsItComes(&mut map)))?;
                if map.next_key::<IgnoredAny>()?.is_some() {
                    return Err(Error::custom(ONE_KEY));
                }
                *self.shape = Some(written);
            }
        }
        self.inner.visit_unit()
    }
}

/// Wraps a map, a seed or a deserializer to read a variant's value by `deserialize_any`, since RON brackets
/// it.
struct AsItComes<Inner>(Inner);

impl<'de, A: MapAccess<'de>> MapAccess<'de> for AsItComes<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        self.0.next_key_seed(seed)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.0.next_value_seed(AsItComes(seed))
    }
}

impl<'de, V: DeserializeSeed<'de>> DeserializeSeed<'de> for AsItComes<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        self.0.deserialize(AsItComes(deserializer))
    }
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for AsItComes<D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
