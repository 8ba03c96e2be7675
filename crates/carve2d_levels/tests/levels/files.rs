//! What holds for the files of every format.

use crate::common::*;
use crate::ldtk;
use carve2d_levels::{ErrorKind, Level, Options, Tiles};
use serde_json::json;
use std::path::Path;

fn options() -> Options {
    Options::new().tiles(Tiles::Shapes)
}

/// Each has an area of 300. The last file of each holds or shapes the solid.
fn samples() -> [Vec<(&'static str, String)>; 5] {
    let tiles = tile_layer("A", "\n1,0,\n1,1\n");
    let room = ldtk::level("One", [0, 0], json!([ldtk::ground([1, 0, 1, 1])]));
    [
        vec![
            (
                "maps/a.tmx",
                map("", &format!(r#"<tileset firstgid="1" source="../b.tsx"/>{tiles}"#)),
            ),
            ("b.tsx", format!("<?xml version=\"1.0\"?>\n<tileset {TILES}")),
        ],
        vec![("a.ldtk", ldtk::split_project()), ("a/One.ldtkl", format!("{room:#}"))],
        vec![
            ("a.world", r#"{"maps": [{"fileName": "b.json", "x": 5, "y": 0}]}"#.to_owned()),
            (
                "b.json",
                format!(
                    "{:#}",
                    json!({
                        "tilewidth": 10, "tileheight": 10, "tilesets": [{"firstgid": 1, "source": "c.tsj"}],
                        "layers": [{"type": "tilelayer", "width": 2, "height": 2, "data": [1, 0, 1, 1]}],
                    })
                ),
            ),
            (
                "c.tsj",
                format!(
                    "{:#}",
                    json!({
                        "tilewidth": 10, "tileheight": 10,
                        "tiles": [{"id": 0, "objectgroup": {"objects": [{"width": 10, "height": 10}]}}],
                    })
                ),
            ),
        ],
        vec![("a.json", ldtk::split_project()), ("a/One.ldtkl", format!("{room:#}"))],
        vec![("a.SVG", "<svg>\n<path d=\"M0 0\nh30\nv10\nH0\"/>\n</svg>".to_owned())],
    ]
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let forms: [fn(String) -> Vec<u8>; 2] =
        [String::into_bytes, |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect()];
    for (files, encode) in samples().iter().flat_map(|it| forms.map(|form| (it, form))) {
        let save = |text: &str| encode(format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")));
        let saved: Vec<_> = files.iter().map(|(name, text)| (*name, save(text))).collect();
        assert_eq!(area(&load_files(&saved, &options()).unwrap()), 300.0);
    }
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_named() {
    for mut files in samples() {
        while let Some((name, text)) = files.pop() {
            for length in 0..text.len() {
                let cut = [&files[..], &[(name, text[..length].to_owned())]].concat();
                assert_refused(load_files(&cut, &options()), ErrorKind::Malformed, &[name]);
            }
        }
    }
}

#[test]
fn a_missing_file_is_named_with_the_one_that_needs_it() {
    for files in &samples()[..2] {
        let error = load_files(&files[..1], &options()).unwrap_err();
        assert_eq!(error.missing_file(), Some(Path::new(files[1].0)));
        assert!(error.to_string().contains(files[0].0), "{error}");
    }
}

#[test]
fn files_are_read_from_disk() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("from_disk");
    for files in samples() {
        for (name, text) in &files {
            std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
            std::fs::write(folder.join(name), text).unwrap();
        }
        let level: Level = Level::load(folder.join(files[0].0), &options()).unwrap();
        assert_eq!(level.terrain().boundary().area(), 300.0);
    }
    let missing = Level::load(folder.join("gone.tmx"), &options());
    assert_refused(missing, ErrorKind::MissingFile, &["gone.tmx"]);
}

#[test]
fn other_formats_and_encodings_are_refused() {
    let load = |name, bytes: &[u8]| load_files(&[(name, bytes)], &options());
    assert_refused(load("a.tmj", b"{}"), ErrorKind::Malformed, &["a.tmj", "not a Tiled map"]);
    assert_refused(load("a.png", b""), ErrorKind::Unsupported, &[".tmx", ".ldtk", ".svg"]);
    assert_refused(load("a.svg", b"<html/>"), ErrorKind::Malformed, &["<html>"]);
    assert_refused(load("a.svg", b"<svg id='\xe9'/>"), ErrorKind::Malformed, &["UTF-8"]);
}
