//! Telling a shape's stored form from the one that people write, and saying what is wrong with its keys.

use super::buffer::{Peeked, is_buffer};
use super::document::Document;
use super::written::{ONE_KEY, Written};
use crate::math::Scalar;
use core::{cell::Cell, fmt, marker::PhantomData};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{EnumAccess, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

pub(super) fn read<'de, T: Scalar, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Written<T>, D::Error> {
    if is_buffer::<D>() {
        deserializer.deserialize_any(EitherForm(PhantomData))
    } else if deserializer.is_human_readable() {
        Written::deserialize(OneKey(deserializer))
    } else {
        // Binary formats set no limit on nesting, so they get the flat form only.
        <Document as Deserialize>::deserialize(deserializer).map(Written::Saved)
    }
}

struct EitherForm<T>(PhantomData<T>);

impl<'de, T: Scalar> Visitor<'de> for EitherForm<T> {
    type Value = Written<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a shape")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Written<T>, A::Error> {
        <Document as Deserialize>::deserialize(SeqAccessDeserializer::new(items))
            .map(Written::Saved)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Written<T>, A::Error> {
        let mut map = Peeked::new(map)?;
        if map.key.as_deref().is_some_and(|key| Document::FIELDS.contains(&key)) {
            return <Document as Deserialize>::deserialize(MapAccessDeserializer::new(map))
                .map(Written::Saved);
        }
        let written = Written::deserialize(MapAccessDeserializer::new(&mut map))?;
        map.next_key()?.map_or(Ok(written), |IgnoredAny| Err(Error::custom(ONE_KEY)))
    }
}

/// Explains the errors that a format finds round an enum's variant, rather than in it.
struct OneKey<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for OneKey<D> {
    type Error = D::Error;

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        let has_failed = &Cell::new(false);
        self.0.deserialize_enum(name, variants, Variant { visitor, has_failed }).map_err(|error| {
            if has_failed.get() { error } else { Error::custom(format_args!("{ONE_KEY}: {error}")) }
        })
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

struct Variant<'a, V> {
    visitor: V,
    has_failed: &'a Cell<bool>,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Variant<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a shape")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<V::Value, A::Error> {
        self.visitor.visit_enum(variant).inspect_err(|_| self.has_failed.set(true))
    }
}
