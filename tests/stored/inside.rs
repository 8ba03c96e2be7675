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
    Terrain(Box<Terrain>),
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
    let shape = || shape().unwrap();
    let terrain = || terrain().unwrap();
    let Kept { scene, walkers: [(walker, _), _], .. } = Kept::new().unwrap();
    let fields = Box::new(Fields { shape: shape(), terrain: terrain(), scene, walker });
    let all = (
        vec![Tagged::Fields(fields), Tagged::Shape(shape())],
        vec![Untagged::Number(1), Untagged::Shape(shape()), Untagged::Terrain(terrain().into())],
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

#[test]
fn from_yaml() {
    assert_copies(|all| serde_norway::from_str(&serde_norway::to_string(all).unwrap()).unwrap());
}

#[test]
fn a_shape_loads_as_the_variant_that_earlier_releases_wrote() {
    #[derive(Serialize)]
    #[serde(rename_all = "snake_case")]
    enum Earlier {
        Saved(serde_json::Value),
    }
    let saved = serde_json::to_value(shape().unwrap()).unwrap();
    let yaml = serde_norway::to_string(&Earlier::Saved(saved["saved"].clone())).unwrap();
    assert!(yaml.starts_with("!saved"));
    let map = ron::to_string(&shape().unwrap()).unwrap();
    let document = map.strip_prefix(r#"{"saved":"#).unwrap().strip_suffix('}').unwrap();
    let loaded: [Shape<f64>; 2] = [
        serde_norway::from_str(&yaml).unwrap(),
        ron::from_str(&format!("saved({document})")).unwrap(),
    ];
    assert!(loaded.iter().all(|it| serde_json::to_value(it).unwrap() == saved));
}

#[test]
fn a_shape_is_written_by_hand_with_the_variants_of_ron_or_yaml() {
    let ron = "union([circle(center: (0, 0), radius: 1), complement(circle(center: (0, 0), radius: 5, tag: Some(3)))])";
    let yaml = "!union [!circle {center: [0, 0], radius: 1}, complement: {circle: {center: [0, 0], radius: 5, tag: 3}}]";
    for shape in [ron::from_str::<Shape>(ron).unwrap(), serde_norway::from_str(yaml).unwrap()] {
        let hit = shape.cast(Ray::new([2.0, 0.0], [1.0, 0.0])).unwrap();
        assert_eq!((hit.distance, hit.tag, shape.contains([0.0; 2])), (3.0, Tag(3), true));
    }
}
