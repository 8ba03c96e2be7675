//! A walker's settings, and what it remembers of the last frame.

use crate::Error;
use crate::collide::Mover;
use crate::math::tolerance::FAR;
use crate::math::{Scalar, Transform, Xy, check};
use crate::motion::Walker;
use crate::motion::walker::controller::{Controller, Memory};
use crate::motion::walker::one_way::Drop;
use crate::motion::walker::platforms::{Ground, Seen};
use crate::motion::walker::settings::Settings;
use crate::ray::{BodyId, Tag};
use crate::store::buffer::readable_from_buffer;
use crate::store::document::Version;
use crate::store::number::{Number, exact, exact_if_some};
use crate::store::read_parts::{checked_pose, nearly_unit, normal};
use crate::store::refusal::{Refusal, require};
use alloc::vec::Vec;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

readable_from_buffer!(StoredWalker<M>, StoredMemory);
readable_from_buffer!(Settings by SettingsFields, Ground by GroundFields, Drop by DropFields);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Walker", deny_unknown_fields)]
struct StoredWalker<M> {
    version: Version,
    mover: M,
    settings: Settings,
    memory: StoredMemory,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Settings", rename = "Settings", deny_unknown_fields)]
struct SettingsFields {
    up: Xy,
    #[serde(with = "exact")]
    max_slope: f64,
    #[serde(skip)]
    min_cos: f64,
    #[serde(with = "exact")]
    step: f64,
    #[serde(with = "exact")]
    snap: f64,
    #[serde(with = "exact")]
    corner_correction: f64,
    #[serde(with = "exact")]
    catch_ledges: f64,
    #[serde(default, with = "exact_if_some")]
    detect_walls: Option<f64>,
    #[serde(default, with = "exact_if_some")]
    crush_distance: Option<f64>,
    #[serde(rename = "one_way")]
    one_way_layers: u32,
    one_way_tags: Vec<Tag>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Memory", deny_unknown_fields)]
struct StoredMemory {
    position: Xy,
    wants_to_drop: bool,
    ground: Option<Ground>,
    drop: Option<Drop>,
    near: Vec<(BodyId, [Number; 5])>,
    #[serde(alias = "jumps_seen")]
    stamp: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ground", rename = "Ground", deny_unknown_fields)]
struct GroundFields {
    body: BodyId,
    layers: u32,
    tag: Tag,
    foot: Xy,
    normal: Xy,
    #[serde(with = "exact")]
    depth: f64,
    #[serde(with = "exact", rename = "tolerance")]
    tol: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Drop", rename = "Drop", deny_unknown_fields)]
struct DropFields {
    body: BodyId,
    point: Xy,
    normal: Xy,
    #[serde(with = "exact")]
    thickness: f64,
}

impl<T: Scalar> Serialize for Walker<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredWalker {
            version: Version::default(),
            mover: self.mover(),
            settings: self.controller.settings.clone(),
            memory: StoredMemory::of(&self.controller.memory),
        };
        Serialize::serialize(&stored, serializer)
    }
}

impl<'de, T: Scalar> Deserialize<'de> for Walker<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored: StoredWalker<Mover<T>> = Deserialize::deserialize(deserializer)?;
        stored.build().map_err(de::Error::custom)
    }
}

impl<T: Scalar> StoredWalker<Mover<T>> {
    fn build(self) -> Result<Walker<T>, Refusal> {
        normal(self.settings.up)?;
        let mut walker = Walker::new(self.mover);
        walker.controller =
            Controller { settings: self.settings.checked()?, memory: self.memory.build()? };
        Ok(walker)
    }
}

impl StoredMemory {
    fn of(&Memory { wants_to_drop, position, ground, drop, ref seen }: &Memory) -> Self {
        let near = seen.near.iter().map(|(id, transform)| (*id, transform.0.numbers().map(Number)));
        Self { position, wants_to_drop, ground, drop, near: near.collect(), stamp: seen.stamp }
    }

    fn build(self) -> Result<Memory, Refusal> {
        let Self { position, wants_to_drop, ground, drop, near, stamp } = self;
        check_lengths(&position.to_array())?;
        if let Some(ground) = ground {
            nearly_unit(ground.normal)?;
            check_lengths(&[ground.foot.x, ground.foot.y, ground.depth, ground.tol])?;
        }
        if let Some(drop) = drop {
            nearly_unit(drop.normal)?;
            check_lengths(&[drop.point.x, drop.point.y, drop.thickness])?;
        }
        require(near.is_sorted_by(|p, q| p.0 < q.0), "its bodies are out of order")?;
        let near = near.iter().map(|(id, pose)| Ok((*id, Transform(checked_pose(pose)?))));
        let seen = Seen { near: near.collect::<Result<_, Refusal>>()?, stamp, lineage: None };
        Ok(Memory { wants_to_drop, position, ground, drop, seen })
    }
}

/// A walker's computed values may exceed the limit on its input, so they get a looser check.
fn check_lengths(numbers: &[f64]) -> Result<(), Error> {
    for &number in numbers {
        check::at_most("number that a walker remembers", number, FAR)?;
    }
    Ok(())
}
