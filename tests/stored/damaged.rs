//! A file that was cut short or changed, or is of another kind, gives an error.

use crate::format::{FORMATS, Format, Stored, assert_refused};
use crate::samples::bytes;
use carve2d::prelude::*;

/// Calls a generic function with the type and the name of each sample.
macro_rules! each_sample {
    ($check:ident) => {
        $check::<Shape<f64>>("shape");
        $check::<Terrain>("terrain");
        $check::<Scene<u32>>("scene");
    };
}

fn text(name: &str) -> String {
    String::from_utf8(bytes(name, Format::Json)).unwrap()
}

#[test]
fn every_truncation_is_refused() {
    fn check<Value: Stored>(name: &str) {
        for format in FORMATS {
            let whole = bytes(name, format);
            for length in 0..whole.len() {
                assert!(format.load::<Value>(&whole[..length]).is_err(), "{name} cut at {length}");
            }
        }
    }
    each_sample!(check);
}

#[test]
fn every_changed_bit_of_a_binary_file_is_refused() {
    fn check<Value: Stored>(name: &str) {
        let whole = bytes(name, Format::Postcard);
        // The checksum does not cover the game's own data. A scene ends with two slots and their data.
        let is_covered = |at: &usize| name != "scene" || ![1, 3].contains(&(whole.len() - at));
        for (at, bit) in
            (0..whole.len()).filter(is_covered).flat_map(|at| (0..8).map(move |bit| (at, bit)))
        {
            let mut changed = whole.clone();
            changed[at] ^= 1 << bit;
            assert!(Format::Postcard.load::<Value>(&changed).is_err(), "{name}, bit {bit} of {at}");
        }
    }
    each_sample!(check);
}

#[test]
fn every_changed_digit_of_json_is_refused() {
    fn check<Value: Stored>(name: &str) {
        let whole = text(name);
        let covered = whole.find("\"data\"").unwrap_or(whole.len());
        for (at, _) in whole[..covered].match_indices(|letter: char| letter.is_ascii_digit()) {
            let mut changed = whole.clone().into_bytes();
            changed[at] ^= 1;
            assert!(Format::Json.load::<Value>(&changed).is_err(), "{name}, digit at {at}");
        }
    }
    each_sample!(check);
}

#[test]
fn the_layout_of_json_does_not_matter() {
    fn check<Value: Stored>(name: &str) {
        let tree: serde_json::Value = serde_json::from_str(&text(name)).unwrap();
        let spread = format!("\r\n{tree:#}\n\n").replace('\n', "\r\n");
        let loaded: Value = Format::Json.load(spread.as_bytes()).unwrap();
        assert_eq!(Format::Json.save(&loaded), text(name).into_bytes());
    }
    each_sample!(check);
}

#[test]
fn an_edited_file_names_the_cause() {
    fn check<Value: Stored>(name: &str) {
        for (from, to, cause) in [
            (r#""version":3"#, r#""version":4,"curves":[]"#, "newer version"),
            (r#""version":3"#, r#""version":2"#, "checksum"),
            (r#""version":3"#, r#""version":0"#, "no version 0"),
            (r#""version":3,"#, "", "missing field `version`"),
            (r#""bits""#, r#""more":0,"bits""#, "unknown field `more`"),
            (r#""beyond":false"#, r#""beyond":true"#, "checksum"),
            (r#""0.0""#, r#""zero""#, "expected a number"),
            (r#""line""#, r#""spline""#, "unknown variant `spline`"),
        ] {
            assert_refused::<Value>(text(name).replacen(from, to, 1), cause);
        }
    }
    each_sample!(check);
}

#[test]
fn a_forged_count_of_empty_data_ends_with_the_input() {
    let mut forged = postcard::to_allocvec(&Scene::<()>::new()).unwrap();
    forged.pop();
    forged.extend([255, 255, 255, 255, 255, 255, 255, 255, 127]);
    assert!(postcard::from_bytes::<Scene>(&forged).is_err());
}

#[test]
fn a_scene_needs_data_for_each_body() {
    for data in ["[[0,10]]", "[[0,10],[1,20]]", "[[0,10],[2,20],[3,30]]"] {
        assert_refused::<Scene<u32>>(
            text("scene").replace("[[0,10],[2,20]]", data),
            "one item of data",
        );
    }
}

#[test]
fn the_other_scalar_is_refused() {
    assert_refused::<Shape<f32>>(text("shape"), "f64");
    assert_refused::<Terrain<f64>>(text("terrain"), "f32");
    assert_refused::<Scene<u32, f64>>(text("scene"), "f32");
    assert!(Format::Postcard.load::<Terrain<f64>>(&bytes("terrain", Format::Postcard)).is_err());
}

#[test]
fn another_type_is_refused() {
    for format in FORMATS {
        assert!(format.load::<Terrain<f64>>(&bytes("shape", format)).is_err());
        assert!(format.load::<Terrain>(&bytes("scene", format)).is_err());
        assert!(format.load::<Shape>(&bytes("terrain", format)).is_err());
        assert!(format.load::<Shape>(&bytes("scene", format)).is_err());
        assert!(format.load::<Scene<u32>>(&bytes("terrain", format)).is_err());
    }
}
