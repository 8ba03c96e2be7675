//! Saving and loading with serde. `docs/formats.md` describes the forms.

mod buffer;
mod document;
mod mirror;
mod number;
mod read;
mod read_area;
mod read_details;
mod read_parts;
mod refusal;
mod shape_form;
mod tile_tags;
mod version_2;
mod write;
mod written;

use crate::csg::Shape;
use crate::math::Scalar;
use crate::scene::Scene;
use crate::terrain::Terrain;
use alloc::vec::Vec;
use buffer::readable_from_buffer;
use document::Document;
use read::Reader;
use refusal::Refusal;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use write::Writer;

/// Writes the flat stored form, under the key `saved` in formats that people read.
impl<T: Scalar> Serialize for Shape<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        document::check_shapes([&self.form].into_iter()).map_err(ser::Error::custom)?;
        let document = Writer::shape::<T>(&self.form);
        if serializer.is_human_readable() {
            // YAML would write a variant as a tag, which serde's buffer cannot hold.
            serializer.collect_map([("saved", &document)])
        } else {
            document.serialize(serializer)
        }
    }
}

/// Reads the stored form, and in formats that people read also the nested form that they write.
///
/// ```
/// use carve2d::prelude::*;
///
/// let moon: Shape = serde_json::from_str(r#"{"difference": [
///     {"circle": {"center": [0, 0], "radius": 2}},
///     {"circle": {"center": [1, 0], "radius": 1.5, "tag": 7}}
/// ]}"#)?;
/// let again: Shape = serde_json::from_str(&serde_json::to_string(&moon)?)?;
/// assert_eq!(again.cast(Ray::new([1.0, 0.0], [-1.0, 0.0])).unwrap().tag, Tag(7));
/// # Ok::<(), serde_json::Error>(())
/// ```
impl<'de, T: Scalar> Deserialize<'de> for Shape<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        shape_form::read(deserializer)?.build().map_err(de::Error::custom)
    }
}

impl<T: Scalar> Serialize for Terrain<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Writer::terrain::<T>(&self.data).serialize(serializer)
    }
}

impl<'de, T: Scalar> Deserialize<'de> for Terrain<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader::new::<T>(Deserialize::deserialize(deserializer)?)
            .and_then(Reader::into_terrain)
            .map_err(de::Error::custom)
    }
}

/// Each body's data comes with its slot, in order. So every item takes room in the input, and a
/// forged length cannot make a long loop of items that take none.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Scene", deny_unknown_fields)]
struct StoredScene<Data> {
    geometry: Document,
    data: Vec<(u32, Data)>,
}

readable_from_buffer!(StoredScene<Data>);

impl<Data: Serialize, T: Scalar> Serialize for Scene<Data, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let geometry = Writer::scene::<T>(&self.bodies).map_err(ser::Error::custom)?;
        StoredScene { geometry, data: self.iter().map(|(id, data)| (id.slot, data)).collect() }
            .serialize(serializer)
    }
}

impl<'de, Data: Deserialize<'de>, T: Scalar> Deserialize<'de> for Scene<Data, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredScene { geometry, data } = Deserialize::deserialize(deserializer)?;
        let bodies = Reader::new::<T>(geometry)
            .and_then(Reader::into_bodies::<T>)
            .map_err(de::Error::custom)?;
        let taken = (0..).zip(&bodies.slots).filter(|(_, slot)| !slot.is_vacant());
        if !data.iter().map(|(slot, _)| *slot).eq(taken.map(|(at, _)| at)) {
            return Err(de::Error::custom(Refusal::Unreadable(
                "there is not one item of data for each body",
            )));
        }
        let mut data = data.into_iter().map(|(_, data)| data);
        let data = bodies
            .slots
            .iter()
            .map(|slot| if slot.is_vacant() { None } else { data.next() })
            .collect();
        Ok(Self::wrap(bodies, data))
    }
}
