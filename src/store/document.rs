//! The stored form. Nothing here may change, and whatever is added needs a new version.

use super::Refusal;
use super::buffer::{Structs, readable_from_buffer};
use super::number::Number;
use crate::Error;
use crate::csg::Form;
use crate::math::check;
use alloc::vec::Vec;
use core::fmt;
use serde::de::{self, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The most terms that the distinct shapes of one scene may expand to.
const MAX_SCENE_TERMS: usize = 1 << 25;

/// Checks the distinct shapes of a scene. Their terms are counted before any is expanded.
pub(super) fn check_shapes<'a>(
    shapes: impl Iterator<Item = &'a Form> + Clone,
) -> Result<(), Error> {
    let size = shapes.clone().map(|form| form.expression().size).fold(0, usize::saturating_add);
    check::count("number of terms in a scene", size, MAX_SCENE_TERMS)?;
    shapes
        .into_iter()
        .try_for_each(|form| if let Form::Tree(tree) = form { tree.check() } else { Ok(()) })
}

readable_from_buffer!(Area, Edge, Term, Slot, Body, Properties, Materials);

#[derive(Serialize, Deserialize, Default)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Document {
    pub version: Version,
    /// The width of the scalar: 32 or 64.
    pub bits: u32,
    pub areas: Vec<Area>,
    /// Operands come before the terms that use them. The last term is the shape or the terrain.
    pub terms: Vec<Term>,
    pub slots: Vec<Slot>,
    pub free: Vec<u32>,
    pub checksum: u32,
    /// From version 3: the slot and the mask of each body whose mask is not full, in order.
    #[serde(default)]
    pub masks: Vec<[u32; 2]>,
    #[serde(default)]
    pub properties: Vec<Properties>,
    /// A slot, and the velocity, the spin and the surface velocity of its body.
    #[serde(default)]
    pub velocities: Vec<(u32, [Number; 5])>,
    /// The stamps of the last edit, and of the last step.
    #[serde(default)]
    pub stamps: [u64; 2],
    /// The time of that step.
    #[serde(default)]
    pub last_step: Number,
    /// A slot, and the stamp at which its body appeared.
    #[serde(default)]
    pub appearances: Vec<(u32, u64)>,
    /// A slot, the stamp at which its body set out, the position that it left, and its turn since.
    #[serde(default)]
    pub moves: Vec<(u32, u64, [Number; 3])>,
    /// For each area whose material is not simply its edges' one tag, in order.
    #[serde(default)]
    pub materials: Vec<Materials>,
}

impl Serialize for Document {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Structs(deserializer).deserialize_struct("Document", &Self::FIELDS, DocumentVisitor)
    }
}

/// In a format that does not name its fields, only the version tells how many there are.
struct DocumentVisitor;

impl<'de> Visitor<'de> for DocumentVisitor {
    type Value = Document;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved shape, terrain or scene")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Document, A::Error> {
        Document::deserialize(MapAccessDeserializer::new(map))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Document, A::Error> {
        fn next<'de, A: SeqAccess<'de>, Field: Deserialize<'de>>(
            fields: &mut A,
        ) -> Result<Field, A::Error> {
            let missing = || de::Error::custom(Refusal::Unreadable("it has too few fields"));
            fields.next_element()?.ok_or_else(missing)
        }
        let mut document = Document {
            version: next(&mut fields)?,
            bits: next(&mut fields)?,
            areas: next(&mut fields)?,
            terms: next(&mut fields)?,
            slots: next(&mut fields)?,
            free: next(&mut fields)?,
            checksum: next(&mut fields)?,
            ..Document::default()
        };
        if document.version >= Version::Three {
            document.masks = next(&mut fields)?;
            document.properties = next(&mut fields)?;
            document.velocities = next(&mut fields)?;
            document.stamps = next(&mut fields)?;
            document.last_step = next(&mut fields)?;
            document.appearances = next(&mut fields)?;
            document.moves = next(&mut fields)?;
            document.materials = next(&mut fields)?;
        }
        Ok(document)
    }
}

/// Read first, so that a newer file is refused for being newer.
#[derive(Serialize, Deserialize, Default, Clone, Copy, PartialEq, PartialOrd)]
#[serde(try_from = "u32", into = "u32")]
pub(super) enum Version {
    One = 1,
    /// Adds the kinds from [`TermKind::Moving`] on, and the tags of a terrain's tiles.
    Two = 2,
    /// Adds the fields after the checksum, which replace version 2's additions. Documents are always written
    /// in this version.
    #[default]
    Three = 3,
}

impl From<Version> for u32 {
    fn from(version: Version) -> Self {
        version as Self
    }
}

impl TryFrom<u32> for Version {
    type Error = Refusal;

    fn try_from(version: u32) -> Result<Self, Refusal> {
        match version {
            0 => Err(Refusal::Unreadable("there is no version 0")),
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            3 => Ok(Self::Three),
            _ => Err(Refusal::Unreadable(
                "it is of a newer version than 3, the newest that this release reads",
            )),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Area {
    pub beyond: bool,
    pub magnitude: Number,
    pub edges: Vec<Edge>,
}

/// The kind, the tag, and the start, the end and the carrier.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Edge(pub EdgeKind, pub u32, pub [Number; 7]);

#[derive(Serialize, Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub(super) enum EdgeKind {
    Line,
    MinorArc,
    MajorArc,
}

/// The kind, the tag, the numbers, and the indices of the operands or of the area.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct Term(pub TermKind, pub u32, pub Vec<Number>, pub Vec<u32>);

#[derive(Serialize, Deserialize, Clone, Copy, PartialEq, PartialOrd)]
#[serde(rename_all = "snake_case")]
pub(super) enum TermKind {
    Circle,
    Rect,
    Segment,
    Capsule,
    HalfPlane,
    Area,
    Union,
    Intersection,
    Difference,
    Complement,
    Placed,
    Tagged,
    Terrain,
    Moving,
    Jumps,
    Jump,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Slot {
    pub generation: u32,
    pub body: Option<Body>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Body {
    pub term: u32,
    pub layers: u32,
    pub pose: [Number; 5],
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Properties {
    pub slot: u32,
    pub group: Option<u32>,
    pub one_way: Option<[Number; 2]>,
    pub is_walker: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub(super) struct Materials {
    /// The index of the area.
    pub area: u32,
    /// The material at infinity, if the area is endless.
    pub far: u32,
    /// The index and the material of each edge whose tag differs from its material, in order.
    pub marked: Vec<[u32; 2]>,
    /// Edges between two materials: the edge, tagged with the material on its left, and the material on its
    /// right.
    pub borders: Vec<(Edge, u32)>,
}

impl Document {
    pub const FIELDS: [&str; 15] = [
        "version",
        "bits",
        "areas",
        "terms",
        "slots",
        "free",
        "checksum",
        "masks",
        "properties",
        "velocities",
        "stamps",
        "last_step",
        "appearances",
        "moves",
        "materials",
    ];

    /// Whether it has only what its version has. The checksum covers no more.
    pub fn suits_its_version(&self) -> bool {
        if self.version >= Version::Three {
            let is_old = |Term(kind, _, numbers, _): &Term| {
                *kind > TermKind::Terrain || *kind == TermKind::Terrain && numbers.len() > 1
            };
            return !self.terms.iter().any(is_old);
        }
        let lists = [self.masks.len(), self.properties.len(), self.velocities.len()];
        let more = [self.appearances.len(), self.moves.len(), self.materials.len()];
        lists == [0; 3] && more == [0; 3] && self.stamps == [0; 2] && self.last_step.0 == 0.0
    }

    /// 32-bit FNV-1a of every other value in order, each as eight little-endian bytes, and each
    /// list after its length.
    pub fn digest(&self) -> u32 {
        let mut hash = Fnv(0x811c_9dc5);
        hash.words([self.version.into(), self.bits]);
        hash.list(&self.areas, |hash, area| {
            hash.words([area.beyond]);
            hash.numbers(&[area.magnitude]);
            hash.list(&area.edges, Fnv::edge);
        });
        hash.list(&self.terms, |hash, Term(kind, tag, numbers, operands)| {
            hash.words([*kind as u32, *tag]);
            hash.list(numbers, |hash, &number| hash.numbers(&[number]));
            hash.list(operands, |hash, &operand| hash.words([operand]));
        });
        hash.list(&self.slots, |hash, slot| {
            hash.words([slot.generation]);
            hash.list(slot.body.as_slice(), |hash, body| {
                hash.words([body.term, body.layers]);
                hash.numbers(&body.pose);
            });
        });
        hash.list(&self.free, |hash, &slot| hash.words([slot]));
        if self.version >= Version::Three {
            hash.list(&self.masks, |hash, &mask| hash.words(mask));
            hash.list(&self.properties, |hash, properties| {
                hash.words([properties.slot]);
                hash.list(properties.group.as_slice(), |hash, &group| hash.words([group]));
                hash.list(properties.one_way.as_slice(), |hash, side| hash.numbers(side));
                hash.words([properties.is_walker]);
            });
            hash.list(&self.velocities, |hash, (slot, numbers)| {
                hash.words([*slot]);
                hash.numbers(numbers);
            });
            hash.words(self.stamps);
            hash.numbers(&[self.last_step]);
            hash.list(&self.appearances, |hash, &(slot, stamp)| hash.words([slot.into(), stamp]));
            hash.list(&self.moves, |hash, &(slot, stamp, numbers)| {
                hash.words([slot.into(), stamp]);
                hash.numbers(&numbers);
            });
            hash.list(&self.materials, |hash, materials| {
                hash.words([materials.area, materials.far]);
                hash.list(&materials.marked, |hash, &marked| hash.words(marked));
                hash.list(&materials.borders, |hash, (edge, right)| {
                    hash.edge(edge);
                    hash.words([*right]);
                });
            });
        }
        hash.0
    }
}

struct Fnv(u32);

impl Fnv {
    fn words(&mut self, words: impl IntoIterator<Item = impl Into<u64>>) {
        for byte in words.into_iter().flat_map(|word| word.into().to_le_bytes()) {
            self.0 = (self.0 ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }

    fn numbers(&mut self, numbers: &[Number]) {
        self.words(numbers.iter().map(|number| number.0.to_bits()));
    }

    fn edge(&mut self, Edge(kind, tag, numbers): &Edge) {
        self.words([*kind as u32, *tag]);
        self.numbers(numbers);
    }

    fn list<Item>(&mut self, items: &[Item], each: impl Fn(&mut Self, &Item)) {
        self.words([items.len() as u64]);
        items.iter().for_each(|item| each(self, item));
    }
}
