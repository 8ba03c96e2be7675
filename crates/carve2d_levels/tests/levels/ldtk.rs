use crate::common::*;
use carve2d::{Geometry, Tag};
use carve2d_levels::{ErrorKind, Options, Tiles, Value, YAxis};
use serde_json::{Value as Json, json};
use std::f64::consts::PI;

fn with(mut object: Json, more: Json) -> Json {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

fn layer(name: &str, kind: &str, more: Json) -> Json {
    let plain = json!({
        "__identifier": name, "__type": kind, "__cWid": 2, "__cHei": 2, "__gridSize": 10,
        "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0, "__tilesetDefUid": 1,
        "intGridCsv": [], "gridTiles": [], "autoLayerTiles": [], "entityInstances": [],
    });
    with(plain, more)
}

pub fn ground(cells: [u32; 4]) -> Json {
    layer("Ground", "IntGrid", json!({ "intGridCsv": cells }))
}

pub fn level(name: &str, [x, y]: [i32; 2], layers: Json) -> Json {
    json!({ "identifier": name, "worldX": x, "worldY": y, "pxWid": 20, "pxHei": 20, "layerInstances": layers })
}

/// A project whose one level is in `a/One.ldtkl`.
pub fn split_project() -> String {
    let stub = with(level("One", [0, 0], Json::Null), json!({ "externalRelPath": "a/One.ldtkl" }));
    project(json!({ "levels": [stub] }))
}

fn project(more: Json) -> String {
    let defs = json!({
        "layers": [
            { "identifier": "Things", "__type": "Entities" },
            { "identifier": "Ground", "__type": "IntGrid",
              "intGridValuesGroups": [{ "uid": 1, "identifier": "slippery" }],
              "intGridValues": [
                { "value": 1, "identifier": "rock", "groupUid": 0 },
                { "value": 2, "identifier": "ice", "groupUid": 1 },
                { "value": 7, "identifier": null, "groupUid": 1 },
              ] },
            { "identifier": "Liquid", "__type": "IntGrid",
              "intGridValues": [{ "value": 1, "identifier": "lava" }, { "value": 3, "identifier": "mud" }] },
            { "identifier": "Decor", "__type": "Tiles" },
        ],
        "entities": [{ "identifier": "Orb", "renderMode": "Ellipse" }],
        "tilesets": [{ "uid": 2, "tileGridSize": 20 }, { "uid": 1, "enumTags": [{ "enumValueId": "Wood", "tileIds": [3] }] }],
    });
    let plain = json!({ "defs": defs, "defaultGridSize": 10, "worldLayout": "Free", "levels": [] });
    format!("{:#}", with(plain, more))
}

fn all() -> Options {
    Options::new().layers(["Ground", "Liquid"])
}

fn load(more: Json, options: &Options) -> Loaded {
    load_files(&[("a.ldtk", project(more))], options)
}

fn load_layers(layers: Json, options: &Options) -> Loaded {
    load(json!({ "levels": [level("One", [0, 0], layers)] }), options)
}

#[test]
fn values_become_tags() {
    let level = load_layers(json!([ground([2, 7, 1, 1])]), &all()).unwrap();
    assert_eq!([5.0, 15.0].map(|x| tag_from_above(&level, x)), [Tag(2), Tag(7)]);
    assert_eq!([level.tag("rock"), level.tag("ice")], [Some(Tag(1)), Some(Tag(2))]);
    assert_eq!(level.tag("lava"), Some(Tag(4)), "its own number is rock's");
    assert_eq!(level.tag("mud"), Some(Tag(3)));
}

#[test]
fn values_are_picked_by_name_group_or_number() {
    let load = |name| load_layers(json!([ground([2, 7, 7, 0])]), &Options::new().values([name]));
    assert_eq!(["ice", "7", "slippery"].map(|it| area(&load(it).unwrap())), [100.0, 200.0, 300.0]);
    assert_refused(load("snow"), ErrorKind::Options, &["a.ldtk", "snow", r#""rock", "1", "ice""#]);
}

#[test]
fn each_layer_has_its_own_grid_and_offset() {
    let moved = json!({ "__gridSize": 4, "__pxTotalOffsetX": 6, "__pxTotalOffsetY": -4, "intGridCsv": [0, 1, 0, 1] });
    let layers = json!([ground([1, 0, 0, 0]), layer("Liquid", "IntGrid", moved)]);
    let level = load_layers(layers, &all()).unwrap();
    assert_eq!(extent(level.terrain().bounds()), [0.0, -4.0, 14.0, 10.0]);
    assert_eq!((area(&level), level.terrain().islands().len()), (132.0, 1));
}

#[test]
fn tiles_beside_an_int_grid_are_solid_only_when_asked_for() {
    let tiles = json!([{ "px": [10, 10], "t": 3 }]);
    let auto = with(ground([1, 1, 0, 0]), json!({ "autoLayerTiles": [{ "px": [0, 30], "t": 0 }] }));
    let load = |options| {
        let decor = layer("Decor", "Tiles", json!({ "gridTiles": tiles }));
        load_layers(json!([auto, decor]), &options).unwrap()
    };
    assert_eq!(area(&load(Options::new().values(["rock"]))), 200.0);
    let decor = load(Options::new().layers(["Decor"]));
    assert_eq!(Some(tag_from_above(&decor, 15.0)), decor.tag("Wood"));
    let whole = load(Options::new().tiles(Tiles::Whole));
    assert_eq!(extent(whole.terrain().bounds()), [0.0, 10.0, 20.0, 40.0]);
}

#[test]
fn levels_join_at_their_places_or_stand_alone() {
    let pair = |places: [[i32; 2]; 2]| {
        [("One", places[0]), ("Two", places[1])]
            .map(|(name, at)| level(name, at, json!([ground([1; 4])])))
    };
    let worlds = json!({ "worlds": [
        { "identifier": "Map", "worldLayout": "GridVania", "levels": pair([[100, 0], [120, 0]]) },
        { "identifier": "Tower", "worldLayout": "LinearVertical", "levels": pair([[-1, -1]; 2]) },
    ] });
    let load = |options| load(worlds.clone(), &options);
    let map = load(all().world("Map")).unwrap();
    assert_eq!((extent(map.bounds()), map.terrain().edge_count()), ([100.0, 0.0, 140.0, 20.0], 4));
    let tower = load(all().world("Tower")).unwrap();
    assert_eq!(extent(Some(tower.rooms()[1].bounds())), [0.0, 20.0, 20.0, 40.0]);
    let alone = load(all().world("Map").level("Two")).unwrap();
    assert_eq!(extent(alone.terrain().bounds()), [0.0, 0.0, 20.0, 20.0]);

    assert_refused(load(Options::new().level("Two")), ErrorKind::Options, &[r#""Map", "Tower""#]);
    assert_refused(load(Options::new().level("Six")), ErrorKind::Options, &[r#""One", "Two""#]);
}

#[test]
fn entities_come_with_their_fields() {
    let fields = [
        ("Int", json!(3), Value::Int(3)),
        ("Float", json!(2), Value::Float(2.0)),
        ("String", Json::Null, Value::Null),
        ("LocalEnum.Item", json!("Key"), Value::String("Key".into())),
        ("Color", json!("#FF8000"), Value::Color([255, 128, 0, 255])),
        ("EntityRef", json!({ "entityIid": "b" }), Value::Object("b".into())),
        (
            "Array<Point>",
            json!([{ "cx": 1, "cy": 2 }]),
            Value::List(vec![Value::Point([18.0, -25.0])]),
        ),
    ];
    let saved = fields
        .each_ref()
        .map(|(kind, it, _)| json!({ "__identifier": kind, "__type": kind, "__value": it }));
    let orb = json!({
        "__identifier": "Orb", "iid": "a", "__pivot": [0.5, 1], "px": [5, 20], "width": 8, "height": 8,
        "fieldInstances": saved,
    });
    let things =
        layer("Things", "Entities", json!({ "__pxTotalOffsetX": 3, "entityInstances": [orb] }));
    let level = load_layers(json!([things]), &Options::new().y_axis(YAxis::Up)).unwrap();
    let orb = level.object("Orb").unwrap();
    assert_eq!(*orb.properties(), fields.map(|(kind, _, it)| (kind.to_owned(), it)).into());
    let shape = orb.shape().unwrap().placed(orb.pose());
    assert_exact(shape.boundary().unwrap().area(), 16.0 * PI);
    assert!(shape.contains([8.0, -12.1]) && !shape.contains([8.0, -20.1]));
}

#[test]
fn faults_are_named() {
    let load = |layer| load_layers(json!([layer]), &all());
    let short = with(ground([0; 4]), json!({ "intGridCsv": [1] }));
    assert_refused(load(short), ErrorKind::Malformed, &["a.ldtk", "One", "Ground", "2 × 2"]);
    assert_refused(load(ground([1, 1, 1, 9])), ErrorKind::Malformed, &["value 9"]);
}

#[test]
fn several_values_must_be_picked_and_stay_apart_as_materials() {
    let load = |options| load_layers(json!([ground([2, 2, 1, 1])]), &options);
    assert_refused(load(Options::new()), ErrorKind::Options, &["values", r#""rock", "ice", "7""#]);
    let level = load(all()).unwrap();
    assert_eq!(level.terrain().materials(), [(Tag(1), 200.0), (Tag(2), 200.0)]);
}

#[test]
fn a_hidden_layer_and_tiles_alone_are_not_taken_in_silence() {
    let hidden = with(ground([1; 4]), json!({ "visible": false }));
    let decor = layer("Decor", "Tiles", json!({ "gridTiles": [{ "px": [0, 0], "t": 0 }] }));
    for layer in [&hidden, &decor] {
        let loaded = load_layers(json!([layer]), &Options::new());
        assert_refused(loaded, ErrorKind::Options, &["layers", "Ground", "Decor"]);
    }
    assert_eq!(area(&load_layers(json!([hidden]), &all()).unwrap()), 400.0);
}

#[test]
fn levels_of_different_depths_are_not_merged() {
    let hall = level("Hall", [0, 0], json!([ground([1, 0, 0, 0])]));
    let attic =
        with(level("Attic", [0, 0], json!([ground([0, 1, 1, 0])])), json!({ "worldDepth": 1 }));
    let load = |options| load(json!({ "levels": [hall, attic] }), &options);
    assert_refused(load(all()), ErrorKind::Options, &["depth", r#""0", "1""#]);
    assert_eq!([0, 1].map(|depth| area(&load(all().depth(depth)).unwrap())), [100.0, 200.0]);
    assert_refused(load(all().depth(2)), ErrorKind::Options, &["depth"]);
}

#[test]
fn a_tile_has_the_size_of_its_tileset() {
    let tiles = json!({ "__tilesetDefUid": 2, "gridTiles": [{ "px": [10, 0], "t": 0 }] });
    let layers = json!([layer("Decor", "Tiles", tiles)]);
    let level = load_layers(layers, &Options::new().layers(["Decor"])).unwrap();
    assert_eq!(extent(level.terrain().bounds()), [10.0, 0.0, 30.0, 20.0]);
}
