//! Loading from inside the types that serde reads through its buffer. Each format and type is much code
//! to compile, so one value holds all the types.

use crate::kept::Kept;
use crate::samples::{shape, terrain};
use carve2d::prelude::*;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Fields {
    shape: Shape<f64>,
    terrain: Terrain,
    scene: Scene<u32>,
    walker: Walker,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged {
    Fields(Box<Fields>),
    Shape(Shape<f64>),
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(u32),
    Shape(Shape<f64>),
    Terrain(Terrain),
}

#[derive(Serialize, Deserialize)]
struct Flattened {
    #[serde(flatten)]
    field: Field,
}

#[derive(Serialize, Deserialize)]
struct Field {
    shape: Shape<f64>,
}

type All = (Vec<Tagged>, Vec<Untagged>, Flattened, Terrain);

#[track_caller]
fn assert_copies(copy: impl Fn(&All) -> All) {
    let (shape, terrain) = (|| shape().unwrap(), || terrain().unwrap());
    let Kept { scene, walkers: [(walker, _), _], .. } = Kept::new().unwrap();
    let fields = Box::new(Fields { shape: shape(), terrain: terrain(), scene, walker });
    let all = (
        vec![Tagged::Fields(fields), Tagged::Shape(shape())],
        vec![Untagged::Number(1), Untagged::Shape(shape()), Untagged::Terrain(terrain())],
        Flattened { field: Field { shape: shape() } },
        terrain(),
    );
    assert!(serde_json::to_string(&copy(&all)).unwrap() == serde_json::to_string(&all).unwrap());
}

#[test]
fn from_cbor() {
    assert_copies(|all| {
        let mut bytes = Vec::new();
        ciborium::into_writer(all, &mut bytes).unwrap();
        ciborium::from_reader(&bytes[..]).unwrap()
    });
}

#[test]
fn from_message_pack() {
    for save in [rmp_serde::to_vec::<All>, rmp_serde::to_vec_named] {
        assert_copies(|all| rmp_serde::from_slice(&save(all).unwrap()).unwrap());
    }
}

#[test]
fn from_ron() {
    for has_names in [false, true] {
        let config = || PrettyConfig::new().struct_names(has_names);
        assert_copies(|all| {
            ron::from_str(&ron::ser::to_string_pretty(all, config()).unwrap()).unwrap()
        });
    }
}
