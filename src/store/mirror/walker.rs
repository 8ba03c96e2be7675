//! A walker's settings, and what it remembers of the last frame.

use crate::Error;
use crate::collide::Mover;
use crate::math::tolerance::FAR;
use crate::math::{Scalar, Transform, Xy, check, xy};
use crate::motion::Walker;
use crate::motion::walker::controller::{Controller, Memory};
use crate::motion::walker::one_way::Drop;
use crate::motion::walker::platforms::{Ground, Seen};
use crate::motion::walker::settings::Settings;
use crate::ray::{BodyId, Tag};
use crate::store::buffer::readable_from_buffer;
use crate::store::document::Version;
use crate::store::number::{Number, Pair};
use crate::store::read_parts::{normal, placement, turn};
use crate::store::refusal::{Refusal, require};
use alloc::vec::Vec;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

readable_from_buffer!(StoredWalker<M>, StoredSettings, StoredMemory, StoredGround, StoredDrop);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Walker", deny_unknown_fields)]
struct StoredWalker<M> {
    version: Version,
    mover: M,
    settings: StoredSettings,
    memory: StoredMemory,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Settings", deny_unknown_fields)]
struct StoredSettings {
    up: Pair,
    max_slope: Number,
    step: Number,
    snap: Number,
    corner_correction: Number,
    catch_ledges: Number,
    detect_walls: Option<Number>,
    crush_distance: Option<Number>,
    one_way: u32,
    one_way_tags: Vec<Tag>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Memory", deny_unknown_fields)]
struct StoredMemory {
    position: Pair,
    wants_to_drop: bool,
    ground: Option<StoredGround>,
    drop: Option<StoredDrop>,
    near: Vec<(BodyId, [Number; 5])>,
    #[serde(alias = "jumps_seen")]
    stamp: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Ground", deny_unknown_fields)]
struct StoredGround {
    body: BodyId,
    layers: u32,
    tag: Tag,
    foot: Pair,
    normal: Pair,
    depth: Number,
    tolerance: Number,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", rename = "Drop", deny_unknown_fields)]
struct StoredDrop {
    body: BodyId,
    point: Pair,
    normal: Pair,
    thickness: Number,
}

impl<T: Scalar> Serialize for Walker<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Controller { settings, memory } = &self.controller;
        let settings = StoredSettings::of(settings);
        let memory = StoredMemory::of(memory);
        Serialize::serialize(
            &StoredWalker { version: Version::default(), mover: self.mover(), settings, memory },
            serializer,
        )
    }
}

impl<'de, T: Scalar> Deserialize<'de> for Walker<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let StoredWalker::<Mover<T>> { mover, settings, memory, .. } =
            Deserialize::deserialize(deserializer)?;
        let mut walker = Self::new(mover);
        walker.controller.settings = settings.build().map_err(de::Error::custom)?;
        walker.controller.memory = memory.build().map_err(de::Error::custom)?;
        Ok(walker)
    }
}

impl StoredSettings {
    fn of(settings: &Settings) -> Self {
        Self {
            up: settings.up.into(),
            max_slope: Number(settings.slope),
            step: Number(settings.step),
            snap: Number(settings.snap),
            corner_correction: Number(settings.corner_slip),
            catch_ledges: Number(settings.ledge_catch),
            detect_walls: settings.wall_reach.map(Number),
            crush_distance: settings.crush_distance.map(Number),
            one_way: settings.one_way_layers,
            one_way_tags: settings.one_way_tags.to_vec(),
        }
    }

    fn build(self) -> Result<Settings, Refusal> {
        let size = |Number(number)| check::size("setting of a walker", number);
        let mut settings = Settings {
            up: normal(self.up.xy())?,
            step: size(self.step)?,
            snap: size(self.snap)?,
            corner_slip: size(self.corner_correction)?,
            ledge_catch: size(self.catch_ledges)?,
            wall_reach: self.detect_walls.map(size).transpose()?,
            crush_distance: self.crush_distance.map(size).transpose()?,
            one_way_layers: self.one_way,
            one_way_tags: self.one_way_tags.into(),
            ..Settings::new()
        };
        settings.set_slope(size(self.max_slope)?);
        Ok(settings)
    }
}

impl StoredMemory {
    fn of(&Memory { wants_to_drop, position, ground, drop, ref seen }: &Memory) -> Self {
        let ground =
            ground.map(|Ground { body, layers, tag, foot, normal, depth, tol }| StoredGround {
                body,
                layers,
                tag,
                foot: foot.into(),
                normal: normal.into(),
                depth: Number(depth),
                tolerance: Number(tol),
            });
        let drop = drop.map(|Drop { body, point, normal, thickness }| StoredDrop {
            body,
            point: point.into(),
            normal: normal.into(),
            thickness: Number(thickness),
        });
        let near = seen
            .near
            .iter()
            .map(|(id, transform)| (*id, transform.0.numbers().map(Number)))
            .collect();
        Self { position: position.into(), wants_to_drop, ground, drop, near, stamp: seen.stamp }
    }

    fn build(self) -> Result<Memory, Refusal> {
        require(self.near.is_sorted_by(|p, q| p.0 < q.0), "its bodies are out of order")?;
        let transforms = self.near.iter().map(|(id, pose)| Ok((*id, Transform(placement(pose)?))));
        Ok(Memory {
            wants_to_drop: self.wants_to_drop,
            position: point(self.position)?,
            ground: self.ground.map(StoredGround::build).transpose()?,
            drop: self.drop.map(StoredDrop::build).transpose()?,
            seen: Seen {
                near: transforms.collect::<Result<_, Refusal>>()?,
                stamp: self.stamp,
                lineage: None,
            },
        })
    }
}

impl StoredGround {
    fn build(self) -> Result<Ground, Refusal> {
        let Self { body, layers, tag, foot, normal, depth, tolerance } = self;
        let foot = point(foot)?;
        let normal = turn(normal.xy())?;
        Ok(Ground {
            body,
            layers,
            tag,
            foot,
            normal,
            depth: length(depth.0)?,
            tol: length(tolerance.0)?,
        })
    }
}

impl StoredDrop {
    fn build(self) -> Result<Drop, Refusal> {
        let normal = turn(self.normal.xy())?;
        let thickness = length(self.thickness.0)?;
        Ok(Drop { body: self.body, point: point(self.point)?, normal, thickness })
    }
}

/// A walker's computed values may exceed the limit on its input, so they get a looser check.
fn length(number: f64) -> Result<f64, Error> {
    check::at_most("number that a walker remembers", number, FAR)
}

fn point(pair: Pair) -> Result<Xy, Error> {
    Ok(xy(length(pair.xy().x)?, length(pair.xy().y)?))
}
