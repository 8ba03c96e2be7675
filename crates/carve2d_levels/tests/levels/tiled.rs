use crate::common::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use carve2d::{Geometry, Tag, Tile};
use carve2d_levels::{ErrorKind, Level, Options, Tiles, Unsupported, Value, YAxis};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use std::f64::consts::PI;
use std::io::Read;

pub fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut packed = Vec::new();
    match compression {
        "zlib" => {
            _ = ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed).unwrap()
        }
        "gzip" => _ = GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed).unwrap(),
        "zstd" => packed = compress_to_vec(bytes, CompressionLevel::Fastest),
        _ => packed = bytes.to_vec(),
    }
    let text = BASE64_STANDARD.encode(packed);
    format!("<data encoding=\"base64\" compression=\"{compression}\">\n  {text}\n </data>")
}

fn objects(objects: &str) -> Level<f64> {
    let layer = format!(r#"<objectgroup name="Things">{objects}</objectgroup>"#);
    load_map(&layer, &Options::new()).unwrap()
}

fn extent_of(level: &Level<f64>, name: &str) -> [f64; 4] {
    let object = level.object(name).unwrap();
    extent(object.shape().unwrap().placed(object.pose()).bounds())
}

#[test]
fn every_encoding_gives_one_seamless_terrain() {
    let bytes = [1u32, 0, 1, 1].map(u32::to_le_bytes).concat();
    let plain = [
        r#"<data encoding="csv">1,0,1,1</data>"#.to_owned(),
        r#"<data><tile gid="1"/><tile/><tile gid="1"/><tile gid="1"/></data>"#.to_owned(),
    ];
    for data in ["", "zlib", "gzip", "zstd"].map(|it| packed(it, &bytes)).iter().chain(&plain) {
        let layer = format!(r#"<layer width="2" height="2">{data}</layer>"#);
        let level = load_map(&layer, &Options::new()).unwrap();
        assert_eq!((area(&level), level.terrain().edge_count()), (300.0, 6), "{data}");
        assert!(!level.terrain().contains([15.0, 5.0]));
    }
}

#[test]
fn flips_apply_diagonal_then_horizontal_then_vertical() {
    let extents = [
        [0.0, 0.0, 6.0, 2.0],
        [0.0, 0.0, 2.0, 6.0],
        [0.0, 8.0, 6.0, 10.0],
        [0.0, 4.0, 2.0, 10.0],
        [4.0, 0.0, 10.0, 2.0],
        [8.0, 0.0, 10.0, 6.0],
        [4.0, 8.0, 10.0, 10.0],
        [8.0, 4.0, 10.0, 10.0],
    ];
    for flags in 0..16u32 {
        let layer = tile_layer("A", &format!("{},0,0,0", flags << 28 | 2));
        let level = load_map(&layer, &Options::new()).unwrap();
        assert_eq!(extent(level.terrain().bounds()), extents[flags as usize / 2], "{flags:04b}");
    }
}

#[test]
fn tiles_are_whole_or_their_shapes() {
    let area_as =
        |tiles| area(&load_map(&tile_layer("A", "1,2,3,0"), &Options::new().tiles(tiles)).unwrap());
    assert_eq!([Tiles::Auto, Tiles::Shapes, Tiles::Whole].map(area_as), [106.0, 106.0, 300.0]);
}

#[test]
fn boxes_that_overhang_their_tiles_are_united() {
    let tileset =
        TILES.replace(r#"width="10" height="10"/></o"#, r#"x="-0.5" width="11" height="3"/></o"#);
    let body = format!(r#"<tileset firstgid="1" {tileset}{}"#, tile_layer("A", "1,1,0,1"));
    let level = load_files(&[("a.tmx", map("", &body))], &Options::new()).unwrap();
    assert_eq!((area(&level), level.terrain().edge_count()), (96.0, 8));
    assert_eq!(extent(level.terrain().bounds()), [-0.5, 0.0, 20.5, 13.0]);
}

#[test]
fn classes_and_layers_tag() {
    let options = Options::new().tiles(Tiles::Whole).tag("ice", Tag(1));
    let level = load_map(&tile_layer("A", "2,3,1,1"), &options).unwrap();
    assert_eq!(tag_from_above(&level, 5.0), Tag(1));
    assert_eq!(Some(tag_from_above(&level, 15.0)), level.tag("A"));
    assert_eq!(level.tags().filter(|&(_, tag)| tag == Tag(1)).count(), 1);
}

#[test]
fn a_group_selects_its_layers_and_offsets_add() {
    let inner = tile_layer("A", "1,0,0,0").replace("<layer", r#"<layer offsetx="0.5" visible="0""#);
    let other = tile_layer("B", "1,1,1,1");
    let layers = format!(r#"<group name="G" offsetx="3" offsety="-7">{inner}</group>{other}"#);
    let level = load_map(&layers, &Options::new().layers(["G"])).unwrap();
    assert_eq!(extent(level.terrain().bounds()), [3.5, -7.0, 13.5, 3.0]);
    let misspelt = load_map(&layers, &Options::new().layers(["g"]));
    assert_refused(misspelt, ErrorKind::Options, &["a.tmx", r#""g""#, r#""G", "A", "B""#]);
}

#[test]
fn an_infinite_map_may_have_far_and_negative_chunks() {
    let chunk = |x| format!(r#"<chunk x="{x}" y="-16" width="2" height="1">0,1</chunk>"#);
    let (near, far) = (chunk(-16), chunk(1_600_000));
    let layer =
        format!(r#"<layer width="2" height="2"><data encoding="csv">{near}{far}</data></layer>"#);
    let text = map(r#"infinite="1""#, &format!(r#"<tileset firstgid="1" {TILES}{layer}"#));
    let level = load_files(&[("a.tmx", text)], &Options::new()).unwrap();
    assert_eq!(extent(level.terrain().bounds()), [-150.0, -160.0, 16_000_020.0, -150.0]);
    assert_eq!((area(&level), level.bounds()), (200.0, None));
}

#[test]
fn y_up_and_scale_apply_to_terrain_grid_and_objects() {
    let door = r#"<objectgroup><object name="door" x="10" y="20" width="4" height="2" rotation="90"/></objectgroup>"#;
    let options = Options::new().y_axis(YAxis::Up).scale(0.5);
    let level = load_map(&(tile_layer("A", "1,1,1,0") + door), &options).unwrap();
    assert_eq!(extent_of(&level, "door"), [4.0, -12.0, 5.0, -10.0]);
    assert_eq!(extent(level.bounds()), [0.0, -10.0, 10.0, 0.0]);
    let (grid, mut terrain) = (level.grid().unwrap(), level.into_terrain());
    terrain.set_tile(grid, [0, 0], Tile::Empty).unwrap();
    assert_eq!(extent(terrain.bounds()), [0.0, -5.0, 10.0, 0.0]);
}

#[test]
fn objects_of_every_kind() {
    let level = objects(
        r#"<object name="ball" x="5" y="5" width="8" height="8"><ellipse/></object>
        <object name="egg" width="8" height="4"><ellipse/></object>
        <object name="bow"><polygon points="0,0 4,2 4,0 0,2"/></object>
        <object name="route" x="1" y="1"><polyline points="0,0 5,0 5,5"/></object>
        <object name="spawn" x="7" y="9"><point/></object>
        <object name="shard" gid="2" x="100" y="100" width="20" height="50" rotation="90"/>"#,
    );
    let named = |name| level.object(name).unwrap();
    let area = |name| named(name).area().unwrap().boundary().unwrap().area();
    assert_exact(area("ball"), 16.0 * PI);
    // The outline is 19.4 long, and its arcs are within 1/10,000 of its size.
    assert!((area("egg") - 8.0 * PI).abs() < 19.4 * 8e-4);
    assert_eq!(area("bow"), 4.0);
    assert_eq!(extent_of(&level, "route"), [1.0, 1.0, 6.0, 6.0]);
    assert!(named("route").area().is_none() && named("route").points().len() == 3);
    assert!(named("spawn").body().is_none());
    assert_eq!(named("spawn").pose().position(), [7.0, 9.0].into());
    assert_eq!(extent_of(&level, "shard"), [140.0, 100.0, 150.0, 112.0]);
    assert_eq!(named("shard").class(), "ice");
    assert_eq!(named("shard").properties()["grip"], Value::Float(0.1));
}

#[test]
fn properties_keep_their_types() {
    let level = objects(
        r##"<object id="4" name="a &amp; b" class="Door"><properties>
            <property name="open" type="bool" value="true"/>
            <property name="key" type="object" value="7"/>
            <property name="tint" type="color" value="#80ff0000"/>
            <property name="glow" type="color" value=""/>
            <property name="sign">one&#10;&lt;two&gt;</property>
        </properties></object>"##,
    );
    let door = level.object("a & b").unwrap();
    assert_eq!([door.id(), door.class(), door.layer()], ["4", "Door", "Things"]);
    let expected = [
        ("open", Value::Bool(true)),
        ("key", Value::Object("7".into())),
        ("tint", Value::Color([255, 0, 0, 128])),
        ("glow", Value::Null),
        ("sign", Value::String("one\n<two>".into())),
    ];
    assert_eq!(*door.properties(), expected.map(|(name, it)| (name.to_owned(), it)).into());
}

#[test]
fn an_object_overrides_a_template_that_has_its_own_tileset() {
    let object = r#"<object template="../parts/shard.tx" x="0" y="10" width="20"/>"#;
    let template = r#"<template><tileset firstgid="5" source="cave.tsx"/>
        <object name="shard" gid="6" width="10" height="10"/></template>"#;
    let files = [
        ("maps/a.tmx", map("", &format!("<objectgroup>{object}</objectgroup>"))),
        ("parts/shard.tx", template.to_owned()),
        ("parts/cave.tsx", format!("<tileset {TILES}")),
    ];
    let level = load_files(&files, &Options::new()).unwrap();
    assert_eq!(extent_of(&level, "shard"), [0.0, 0.0, 12.0, 2.0]);
}

#[test]
fn faults_are_named() {
    let load = |csv| load_map(&tile_layer("A", csv), &Options::new());
    assert_refused(load("1,1,1"), ErrorKind::Malformed, &["a.tmx", "line", "only 3"]);
    assert_refused(load("1,1,1,9"), ErrorKind::Malformed, &[r#"layer "A""#, "no tile 8"]);
    let slanted = [("a.tmx", map("", "").replace("orthogonal", "isometric"))];
    assert_refused(load_files(&slanted, &Options::new()), ErrorKind::Unsupported, &["isometric"]);

    let lenient = Options::new().unsupported(Unsupported::Skip);
    let level = load_map(&tile_layer("A", "1,1,1,9"), &lenient).unwrap();
    assert_eq!((area(&level), level.skipped().count()), (300.0, 1));
}
