//! Files whose checksum is right and whose content is not. The checksum is worked out here as
//! `docs/formats.md` gives it, so these also check that page.

use crate::calls::exercise::Exercise;
use crate::format::{Format, Stored, assert_refused};
use crate::samples::bytes;
use carve2d::Scalar;
use carve2d::prelude::*;
use serde_json::{Value, json};

const EDGE_KINDS: &str = "line minor_arc major_arc";
const TERM_KINDS: &str = "circle rect segment capsule half_plane area union intersection \
                          difference complement placed tagged terrain";

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn word(value: &Value) -> u64 {
    let Some(text) = value.as_str() else {
        return value.as_u64().or(value.as_bool().map(u64::from)).unwrap();
    };
    let place_in = |kinds: &str| kinds.split(' ').position(|kind| kind == text);
    let place = place_in(EDGE_KINDS).or(place_in(TERM_KINDS));
    place.map_or_else(|| text.parse::<f64>().unwrap().to_bits(), |place| place as u64)
}

fn array(values: &Value) -> Vec<u64> {
    items(values).iter().map(word).collect()
}

fn flat(value: &Value) -> Vec<u64> {
    value
        .as_array()
        .map_or_else(|| vec![word(value)], |items| items.iter().flat_map(flat).collect())
}

fn list(values: &Value, each: impl Fn(&Value) -> Vec<u64>) -> Vec<u64> {
    [items(values).len() as u64].into_iter().chain(items(values).iter().flat_map(each)).collect()
}

fn signed(mut document: Value) -> Value {
    let one = |value: &Value| vec![word(value)];
    let edge = |it: &Value| [one(&it[0]), one(&it[1]), array(&it[2])].concat();
    let area =
        |it: &Value| [one(&it["beyond"]), one(&it["magnitude"]), list(&it["edges"], edge)].concat();
    let term =
        |it: &Value| [one(&it[0]), one(&it[1]), list(&it[2], one), list(&it[3], one)].concat();
    let slot = |it: &Value| match &it["body"] {
        Value::Null => vec![word(&it["generation"]), 0],
        body => {
            let start =
                vec![word(&it["generation"]), 1, word(&body["term"]), word(&body["layers"])];
            [start, array(&body["pose"])].concat()
        }
    };
    let option = |it: &Value| if it.is_null() { vec![0] } else { [vec![1], flat(it)].concat() };
    let properties = |it: &Value| {
        [one(&it["slot"]), option(&it["group"]), option(&it["one_way"]), one(&it["is_walker"])]
            .concat()
    };
    let border = |it: &Value| [edge(&it[0]), one(&it[1])].concat();
    let materials = |it: &Value| {
        [
            one(&it["area"]),
            one(&it["far"]),
            list(&it["marked"], array),
            list(&it["borders"], border),
        ]
        .concat()
    };
    let words = [
        one(&document["version"]),
        one(&document["bits"]),
        list(&document["areas"], area),
        list(&document["terms"], term),
        list(&document["slots"], slot),
        list(&document["free"], one),
        list(&document["masks"], array),
        list(&document["properties"], properties),
        list(&document["velocities"], flat),
        array(&document["stamps"]),
        one(&document["last_step"]),
        list(&document["appearances"], array),
        list(&document["moves"], flat),
        list(&document["materials"], materials),
    ];
    let bytes = words.concat().into_iter().flat_map(u64::to_le_bytes);
    let hash = bytes
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    document["checksum"] = hash.into();
    document
}

fn sample(name: &str) -> Value {
    serde_json::from_slice(&bytes(name, Format::Json)).unwrap()
}

fn with(mut document: Value, path: &str, value: Value) -> Value {
    *document.pointer_mut(path).unwrap() = value;
    signed(document)
}

fn shape_of(terms: Value) -> Value {
    json!({"saved": with(sample("shape")["saved"].take(), "/terms", terms)})
}

#[test]
fn the_checksum_is_as_documented() {
    for document in [
        sample("shape")["saved"].take(),
        sample("terrain"),
        sample("scene")["geometry"].take(),
        sample("framed")["geometry"].take(),
    ] {
        assert_eq!(signed(document.clone()), document);
    }
}

#[test]
fn bad_details_of_bodies_are_refused() {
    let framed = sample("framed");
    for (path, value, cause) in [
        ("/properties/0/slot", json!(99), "out of order"),
        ("/properties/0/one_way", json!(["0", "2"]), "unit length"),
        ("/velocities/0/0", json!(99), "missing"),
        ("/stamps/0", json!(1), "stamps"),
        ("/stamps/0", json!(u64::MAX), "stamps"),
        ("/last_step", json!("-1"), "negative"),
        ("/moves/0/2/0", json!("NaN"), "not finite"),
        ("/moves/0/2/2", json!("inf"), "not finite"),
        ("/materials/0/area", json!(99), "out of order"),
        ("/materials/0/marked", json!([[99999, 1]]), "missing"),
        ("/materials/0/marked", json!([[0, 77]]), "does not close"),
        ("/materials/0/borders/0/1", json!(77), "does not close"),
        ("/materials/0/borders/0/1", json!(0), "out of order"),
        ("/terms/0/2", json!(["64", "0", "0", "1", "1"]), "version"),
    ] {
        let geometry = with(framed["geometry"].clone(), path, value);
        assert_refused::<Scene<u32>>(json!({"geometry": geometry, "data": framed["data"]}), cause);
    }
}

#[test]
fn bad_terms_are_refused() {
    let circle = json!(["circle", 0, ["0", "0", "1"], []]);
    for (term, cause) in [
        (json!(["circle", 0, ["0", "0", "-1"], []]), "radius is negative"),
        (json!(["circle", 0, ["NaN", "0", "1"], []]), "not finite"),
        (json!(["circle", 0, ["1e30", "0", "1"], []]), "past the limit"),
        (json!(["circle", 0, ["0", "0"], []]), "wrong count"),
        (json!(["half_plane", 0, ["0", "0", "0", "2"], []]), "unit length"),
        (json!(["half_plane", 0, ["0", "0", "0", "1.000000001"], []]), "unit length"),
        (json!(["complement", 0, [], [0, 0]]), "wrong count"),
        (json!(["union", 0, [], [0, 1]]), "missing"),
        (json!(["area", 0, [], [7]]), "missing"),
        (json!(["placed", 0, ["0", "0", "1", "0", "0"], [0]]), "scale is zero"),
    ] {
        assert_refused::<Shape<f64>>(shape_of(json!([circle, term])), cause);
    }
    assert_refused::<Shape<f64>>(shape_of(json!([])), "missing");
}

#[test]
fn a_small_file_that_expands_past_the_limit_is_refused() {
    let doublings = (0..200).map(|at| json!(["union", 0, [], [at, at]]));
    let terms = [json!(["circle", 0, ["0", "0", "1"], []])].into_iter().chain(doublings);
    let shape = shape_of(terms.collect());
    assert_refused::<Shape<f64>>(&shape, "past the limit");

    let geometry =
        with(sample("scene")["geometry"].take(), "/terms", shape["saved"]["terms"].clone());
    let geometry = with(geometry, "/slots/0/body/term", json!(200));
    assert_refused::<Scene<u32>>(
        json!({"geometry": geometry, "data": [[0, 0], [2, 0]]}),
        "past the limit",
    );
}

#[test]
fn a_terrain_that_would_leak_is_refused() {
    let edges = sample("terrain")["areas"][0]["edges"].take();
    for gap in (0..items(&edges).len()).filter(|&at| edges[at][0] != "major_arc") {
        let mut open = items(&edges).to_vec();
        open.remove(gap);
        assert_refused::<Terrain>(
            with(sample("terrain"), "/areas/0/edges", open.into()),
            "does not close",
        );
    }
    for (path, value, cause) in [
        ("/areas/0/edges/0/2/6", "3", "not on it"),
        ("/areas/0/edges/0/2/5", "-1.0000005", "unit length"),
        ("/areas/0/edges/0/2/0", "inf", "not finite"),
        ("/areas/0/magnitude", "-1", "negative"),
        ("/terms/0/2/0", "0", "chunk size is zero"),
    ] {
        assert_refused::<Terrain>(with(sample("terrain"), path, value.into()), cause);
    }
}

#[test]
fn bad_slots_are_refused() {
    for (path, value, cause) in [
        ("/free", json!([0]), "free slots"),
        ("/free", json!([1, 1]), "free slots"),
        ("/free", json!([9]), "free slots"),
        ("/slots/0/body/term", json!(9), "missing"),
        (
            "/slots/0/body/term",
            sample("scene")["geometry"]["slots"][2]["body"]["term"].take(),
            "missing",
        ),
        ("/slots/0/body/pose/2", json!("0.5"), "unit length"),
    ] {
        let geometry = with(sample("scene")["geometry"].take(), path, value);
        assert_refused::<Scene<u32>>(
            json!({"geometry": geometry, "data": [[0, 0], [2, 0]]}),
            cause,
        );
    }
}

/// The path of each number in a document.
fn numbers(value: &Value, path: String) -> Vec<String> {
    let within = |key: &dyn ToString, item| numbers(item, format!("{path}/{}", key.to_string()));
    match value {
        Value::Array(items) => items.iter().zip(0..).flat_map(|(it, at)| within(&at, it)).collect(),
        Value::Object(fields) => fields.iter().flat_map(|(key, it)| within(key, it)).collect(),
        Value::String(text) if text.parse::<f64>().is_ok() => vec![path],
        _ => Vec::new(),
    }
}

#[test]
fn with_any_number_replaced_a_file_is_refused_or_answers_without_panic_or_nan() {
    fn failures<T: Scalar, Solid: Exercise<T> + Stored>(
        document: Value,
        file: fn(Value) -> Value,
    ) -> Vec<String> {
        let mut failures = Vec::new();
        let mut loaded = 0;
        for path in numbers(&document, String::new()) {
            for number in ["NaN", "0", "-1", "1e-300", "1e-15", "1e15", "-1e18", "4e15"] {
                let file = file(with(document.clone(), &path, number.into()));
                let Ok(mut solid) = serde_json::from_value::<Solid>(file) else { continue };
                loaded += 1;
                let exercise = std::panic::AssertUnwindSafe(|| solid.exercise(loaded, 2, 8));
                if std::panic::catch_unwind(exercise).is_err() {
                    failures.push(format!("{path} as {number}"));
                }
            }
        }
        assert!(loaded > 0, "nothing was exercised");
        failures
    }
    let failures = [
        failures::<f64, Shape<f64>>(sample("shape")["saved"].take(), |it| json!({"saved": it})),
        failures::<f32, Terrain>(sample("terrain"), |it| it),
        failures::<f32, Scene<u32>>(
            sample("scene")["geometry"].take(),
            |it| json!({"geometry": it, "data": [[0, 1], [2, 2]]}),
        ),
    ];
    assert!(failures.iter().all(Vec::is_empty), "{failures:#?}");
}

#[test]
fn loops_that_cross_or_run_backwards_are_refused() {
    let ring = |x: f64, radius: f64| {
        let numbers = [x + radius.abs(), 0.0, x + radius.abs(), 0.0, x, 0.0, radius];
        json!(["major_arc", 0, numbers.map(|it| it.to_string())])
    };
    let plain = with(sample("terrain"), "/materials", json!([]));
    let area = |edges: Value| with(plain.clone(), "/areas/0/edges", edges);
    let sound = area(json!([ring(0.0, 3.0), ring(0.0, -1.0)]));
    assert!(!serde_json::from_value::<Terrain>(sound).unwrap().contains([0.0, 0.0]));
    for edges in [
        json!([ring(0.0, -1.0)]),
        json!([ring(0.0, 1.0), ring(1.0, 1.0)]),
        json!([ring(0.0, 3.0), ring(0.0, 1.0)]),
        json!([ring(0.0, 1.0), ring(0.0, 1.0)]),
        json!([ring(0.0, 1.0), ring(5.0, -0.01)]),
    ] {
        assert_refused::<Terrain>(area(edges), "cross or run backwards");
    }
    assert_refused::<Terrain>(with(sample("terrain"), "/areas/0/beyond", json!(true)), "backwards");
}

/// A circle, and terms that each unite the last with itself.
fn doublings(count: usize) -> Vec<Value> {
    let doubled = (0..count).map(|at| json!(["union", 0, [], [at, at]]));
    [json!(["circle", 0, ["0", "0", "1"], []])].into_iter().chain(doubled).collect()
}

#[test]
fn an_operand_that_is_repeated_costs_once() {
    let shape: Shape<f64> = serde_json::from_value(shape_of(doublings(22).into())).unwrap();
    assert_eq!(shape.boundary().unwrap().area(), std::f64::consts::PI);
}

#[test]
fn the_terms_of_a_scene_are_counted_before_they_are_built() {
    let mut terms = doublings(21);
    terms.extend((0..9).map(|_| json!(["union", 0, [], [21, 0]])));
    let body = |term| json!({"generation": 0, "body": {"term": term, "layers": 1, "pose": ["0", "0", "1", "0", "1"]}});
    let mut geometry = sample("scene")["geometry"].take();
    (geometry["slots"], geometry["free"]) = ((22..31).map(body).collect(), json!([]));
    let scene = json!({"geometry": with(geometry, "/terms", terms.into()), "data": []});
    assert_refused::<Scene>(scene, "number of terms in a scene");
}

#[test]
fn an_arc_that_is_far_off_its_circle_is_refused() {
    let forged = with(sample("terrain"), "/areas/0/magnitude", json!("786432"));
    let edges = items(&forged["areas"][0]["edges"]);
    let hole = edges.iter().position(|edge| edge[0] == "major_arc").unwrap();
    let forged = with(forged, &format!("/areas/0/edges/{hole}/2/5"), json!("-16"));
    assert_refused::<Terrain>(forged, "ends are not on it");
}
