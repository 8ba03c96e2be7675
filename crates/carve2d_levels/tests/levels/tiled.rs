use crate::common::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use carve2d::{Geometry, Scalar, Tag, Tile};
use carve2d_levels::{ErrorKind, Level, Options, Tiles, Unsupported, Value, YAxis};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;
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
    let near = chunk(-16);
    let far = chunk(1_600_000);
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
    let grid = level.grid().unwrap();
    let mut terrain = level.into_terrain();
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
    let slanted = [("a.tmx", map("", "").replace("orthogonal", "oblique"))];
    assert_refused(load_files(&slanted, &Options::new()), ErrorKind::Unsupported, &["oblique"]);

    let collection =
        r#"<tileset firstgid="9"><tile id="0"><image width="4" height="4"/></tile></tileset>"#;
    let load =
        |options| load_map(&(collection.to_owned() + &tile_layer("A", "1,1,1,10")), &options);
    assert_refused(load(Options::new()), ErrorKind::Malformed, &[r#"layer "A""#, "no tile 1"]);
    let level = load(Options::new().unsupported(Unsupported::Skip)).unwrap();
    assert_eq!((area(&level), level.skipped().count()), (300.0, 1));
}

#[test]
fn a_map_that_does_not_say_what_is_solid_lists_its_layers() {
    let layers = tile_layer("Sky", "3,3,3,3") + &tile_layer("Ground", "0,0,3,3");
    assert_refused(load_map(&layers, &Options::new()), ErrorKind::Options, &[r#""Sky", "Ground""#]);
    // The tileset has collision shapes, but for other tiles.
    let ground = Options::new().layers(["Ground"]);
    assert_eq!(area(&load_map(&layers, &ground).unwrap()), 200.0);
    assert_eq!(load_map(&layers, &ground.tiles(Tiles::Shapes)).unwrap().skipped().count(), 1);
}

#[test]
fn hidden_and_parallax_layers_count_only_when_named() {
    for hidden in [r#"visible="0""#, r#"parallaxx="0.5""#, r#"opacity="0""#] {
        let far = format!("<group {hidden}>{}</group>", tile_layer("Far", "1,1,0,0"));
        let layers = far + &tile_layer("Near", "0,0,0,1");
        assert_eq!(area(&load_map(&layers, &Options::new()).unwrap()), 100.0);
        assert_eq!(area(&load_map(&layers, &Options::new().layers(["Far"])).unwrap()), 200.0);
    }
}

#[test]
fn properties_pick_and_tag_tiles() {
    let tileset = r#"<tileset firstgid="5" tilewidth="10" tileheight="10">
        <tile id="0"><properties><property name="collides" type="bool" value="true"/></properties></tile>
        <tile id="1"><properties><property name="collides" type="bool" value="false"/></properties></tile>
    </tileset>"#;
    let depth = r#"<properties><property name="depth" type="int" value="3"/></properties><data"#;
    let layers = tileset.to_owned() + &tile_layer("A", "5,6,2,5").replace("<data", depth);
    let load = |names: &[&str]| {
        load_map(&layers, &Options::new().tiles_with(names.to_vec()).tag("collides", Tag(7)))
    };
    let level = load(&["collides"]).unwrap();
    assert_eq!(level.terrain().materials(), [(Tag(7), 200.0)]);
    assert_eq!(area(&load(&["collides", "grip=0.1"]).unwrap()), 206.0);
    assert_refused(load(&["solid"]), ErrorKind::Options, &["solid", "collides", "ice"]);

    assert_eq!(level.layer_properties("A").unwrap()["depth"], Value::Int(3));
    let ice = level.tiles().iter().find(|tile| tile.class == "ice").unwrap();
    assert_eq!(
        (&ice.centers[..], &ice.properties["grip"]),
        (&[[5.0, 15.0]][..], &Value::Float(0.1))
    );
}

#[test]
fn objects_are_markers_or_solids_or_terrain() {
    let layers = tile_layer("Art", "3,3,3,3")
        + r#"<objectgroup name="Things">
            <object width="10" height="5"/><object x="15" width="5" height="5" rotation="90"/>
            <object name="spawn"><point/></object>
        </objectgroup>"#;
    let load = |options| load_map(&layers, &options).unwrap();
    assert_eq!(load(Options::new().layers(["Art"]).objects(["Things"])).scene().len(), 1);
    assert_eq!(load(Options::new().layers(["Things"])).scene().len(), 3);
    let merged = load(Options::new().terrain_objects(["Things"]));
    assert_eq!(
        (area(&merged), merged.terrain().edge_count(), merged.objects().len()),
        (75.0, 4, 1)
    );
}

#[test]
fn a_later_layer_lies_on_top() {
    let level =
        load_map(&(tile_layer("A", "1,1,0,0") + &tile_layer("B", "2,0,0,0")), &Options::new())
            .unwrap();
    let [rock, ice] = ["rock", "ice"].map(|name| level.tag(name).unwrap());
    assert_eq!(level.terrain().materials(), [(rock, 194.0), (ice, 6.0)]);
    assert_eq!(level.terrain().boundary().perimeter(), 60.0);
}

#[test]
fn what_tiled_opens_is_opened() {
    let level = load_map(
        r##"<tileset firstgid="9" source=":/automap-tiles.tsx"/>
        <properties>
            <property name="dark" type="bool" value="1"/><property name="none" type="int" value=""/>
            <property name="big" type="int" value="5000000000"/><property name="seed" type="float" value="16777217"/>
        </properties>
        <group name="All" tintcolor="#fff">
            <layer width="2" height="2"><data/></layer>
            <layer x="2" y="1" width="2" height="2"><data><tile gid="7"/></data></layer>
            <layer><data encoding="csv"><chunk x="3" y="1" width="1" height="1">3</chunk></data></layer>
            <objectgroup><object><polygon points=" 0,0  4,0 4,3 "/></object></objectgroup>
        </group>"##,
        &Options::new().layers(["All"]),
    )
    .unwrap();
    assert_eq!(extent(level.terrain().bounds()), [20.0, 10.0, 40.0, 20.0]);
    let values =
        [Value::Int(5_000_000_000), Value::Bool(true), Value::Null, Value::Float(16_777_217.0)];
    assert!(level.properties().values().eq(&values));
}

#[test]
fn json_has_all_that_xml_has() {
    let map = json!({
        "tilewidth": 10, "tileheight": 10,
        "tilesets": [{
            "firstgid": 1, "tilewidth": 10, "tileheight": 10,
            "tiles": { "0": { "type": "rock" } }, "tileproperties": { "0": { "collides": true } },
        }],
        "layers": [{ "type": "group", "offsetx": 3, "layers": [
            { "type": "tilelayer", "chunks": [{ "x": -1, "y": 0, "width": 2, "height": 1, "data": [1, 2] }] },
            { "type": "objectgroup", "objects": [{ "template": "door.tj", "x": 5, "y": 6, "properties": [
                { "name": "lock", "type": "class", "value": { "keys": 2 } },
                { "name": "sign", "type": "string", "value": "a\n\"b\"" },
            ] }] },
        ] }],
    });
    let points = json!([{ "x": 0, "y": 0 }, { "x": 4, "y": 0 }, { "x": 0, "y": 2 }]);
    let door = json!({ "object": { "name": "door", "ellipse": false, "polygon": points } });
    let files = [("a.tmj", map.to_string()), ("door.tj", door.to_string())];
    let level = load_files(&files, &Options::new().tiles_with(["collides"])).unwrap();
    assert_eq!(extent(level.terrain().bounds()), [-7.0, 0.0, 3.0, 10.0]);
    assert_eq!(Some(tag_from_above(&level, 0.0)), level.tag("rock"));
    assert_eq!(extent_of(&level, "door"), [8.0, 6.0, 12.0, 8.0]);
    let lock = Value::Map([("keys".to_owned(), Value::Int(2))].into());
    let properties = level.object("door").unwrap().properties();
    assert!(properties.values().eq(&[lock, Value::String("a\n\"b\"".to_owned())]));
}

#[test]
fn a_world_has_each_map_at_its_place() {
    let room = map("", &format!(r#"<tileset firstgid="1" {TILES}{}"#, tile_layer("A", "0,0,1,1")));
    let world = r#"{"maps": [{"fileName": "west.tmx", "x": -20, "y": 0}, {"fileName": "east.tmx", "x": 0, "y": 0}]}"#;
    let files = [("a.world", world), ("west.tmx", &room), ("east.tmx", &room)];
    let level = load_files(&files, &Options::new()).unwrap();
    assert_eq!(
        (extent(level.terrain().bounds()), level.terrain().edge_count()),
        ([-20.0, 10.0, 20.0, 20.0], 4)
    );
    assert_eq!(level.rooms()[1].name(), "east");
    let plain = room.replace("0,0,1,1", "0,0,3,3");
    let undecided = load_files(&[files[0], files[1], ("east.tmx", &plain)], &Options::new());
    assert_refused(undecided, ErrorKind::Options, &["layers"]);
    let west = load_files(&files, &Options::new().level("west")).unwrap();
    assert_eq!(extent(west.bounds()), [0.0, 0.0, 20.0, 20.0]);
}

/// A full map of 3 × 3 tiles, each of which is a polygon in a box of 28 × 16.
fn tiling<T: Scalar>(attributes: &str, points: &str, options: &Options) -> Level<T> {
    let text = format!(
        r#"<map {attributes} width="3" height="3" tilewidth="28" tileheight="16">
        <tileset firstgid="1" tilewidth="28" tileheight="16">
            <tile id="0"><objectgroup><object><polygon points="{points}"/></object></objectgroup></tile>
        </tileset>
        <layer width="3" height="3"><data encoding="csv">1,1,1,1,1,1,1,1,1</data></layer>
        <objectgroup><object name="box" x="16" width="16" height="16"/></objectgroup></map>"#
    );
    Level::from_bytes("a.tmx", text, options, |_| unreachable!()).unwrap()
}

#[test]
fn diamonds_and_hexagons_tile_with_no_seam() {
    let diamond = "14,0 28,8 14,16 0,8";
    let cases = [
        (r#"orientation="isometric""#, diamond, 224.0, [84.0, 48.0], 4),
        (r#"orientation="staggered" staggerindex="even""#, diamond, 224.0, [98.0, 32.0], 14),
        (
            r#"orientation="hexagonal" hexsidelength="8""#,
            "14,0 28,4 28,12 14,16 0,12 0,4",
            336.0,
            [98.0, 40.0],
            22,
        ),
        (
            r#"orientation="hexagonal" staggeraxis="x" hexsidelength="14""#,
            "7,0 21,0 28,8 21,16 7,16 0,8",
            336.0,
            [70.0, 56.0],
            22,
        ),
    ];
    for (attributes, points, tile, [width, height], edges) in cases {
        let level = tiling::<f64>(attributes, points, &Options::new());
        assert_exact(area(&level), 9.0 * tile);
        assert_eq!(extent(level.terrain().bounds()), [0.0, 0.0, width, height], "{attributes}");
        assert_eq!(extent(level.bounds()), [0.0, 0.0, width, height], "{attributes}");
        let scaled =
            tiling::<f32>(attributes, points, &Options::new().scale(0.013).y_axis(YAxis::Up));
        assert_eq!(
            [level.terrain().edge_count(), scaled.terrain().edge_count()],
            [edges; 2],
            "{attributes}"
        );
        assert!(level.grid().is_none());
    }
    let isometric = tiling(cases[0].0, diamond, &Options::new());
    assert_eq!(extent_of(&isometric, "box"), [42.0, 8.0, 70.0, 24.0]);
}
