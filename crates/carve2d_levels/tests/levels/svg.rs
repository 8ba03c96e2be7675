use crate::common::*;
use carve2d::{Geometry, Ray, Tag};
use carve2d_levels::{ErrorKind, Level, Options, Paint, Part, Unsupported, Value};
use std::f64::consts::PI;

const SQUARE: &str = r#"width="10" height="10""#;

fn filled(body: &str) -> Level<f64> {
    load_svg(body, &Options::new()).unwrap()
}

fn stroked(body: &str) -> Level<f64> {
    let body = format!(r#"<g fill="none" stroke="red" stroke-width="2">{body}</g>"#);
    load_svg(&body, &Options::new().paint(Paint::FillAndStroke)).unwrap()
}

fn extent_of(body: &str) -> [f64; 4] {
    extent(filled(body).terrain().bounds())
}

#[test]
fn coordinates_are_those_of_the_view_box() {
    let level = filled(r#"<rect x="1in" y="10%" width="50%" height="3pt"/>"#);
    assert_eq!(extent(level.terrain().bounds()), [96.0, 10.0, 196.0, 14.0]);
    assert_eq!(extent(level.bounds()), [-100.0, -50.0, 100.0, 50.0]);
}

#[test]
fn fills_follow_their_rule_and_have_no_seams() {
    let nested =
        |rule| area(&filled(&format!(r#"<path fill-rule="{rule}" d="M0 0h9v9H0zm3 3h3v3H3"/>"#)));
    assert_eq!(["nonzero", "evenodd"].map(nested), [81.0, 72.0]);
    let pair =
        filled(r#"<rect x=".1" width=".2" height="1"/><polygon points=".3,0 1,0 1,1 .3,1"/>"#);
    assert_eq!(pair.terrain().islands().len(), 1);
}

#[test]
fn circles_and_arcs_stay_exact() {
    let cases = [
        (r#"<circle r="2" transform="rotate(33) scale(-3 3)"/>"#, 36.0 * PI),
        (r#"<path d="M2 0A2 2 0 0 1 0 2V0"/>"#, PI),
        (r#"<path d="M2 0A2 2 0 1 0 0 2V0"/>"#, 3.0 * PI),
        (r#"<path d="M2 0A2 2 0 0 0 0 2V0"/>"#, 4.0 - PI),
        (r#"<path d="M0 0a1 1 0 0 0 8 0"/>"#, 8.0 * PI),
        (r#"<rect width="10" height="4" rx="2"/>"#, 24.0 + 4.0 * PI),
        (r#"<ellipse rx="1" ry="2" transform="scale(2 1)"/>"#, 4.0 * PI),
    ];
    for (body, expected) in cases {
        assert_exact(area(&filled(body)), expected);
    }
}

#[test]
fn smooth_curves_mirror_the_last_handle() {
    let same = |short, long| {
        let [short, long] =
            [short, long].map(|it| area(&filled(&format!(r#"<path d="{it}V20H0"/>"#))));
        assert_exact(short, long);
    };
    same("M0 0q3 6 6 0t9 0", "M0 0Q3 6 6 0Q9 -6 15 0");
    same("M0 0c1 4 4 4 6 0s4 -2 9 0", "M0 0C1 4 4 4 6 0C8 -4 10 -2 15 0");
    same("M0 0q3 6 6 0s4 -2 9 0", "M0 0Q3 6 6 0C6 0 10 -2 15 0");
}

#[test]
fn strokes_have_their_caps_and_joins() {
    let cases = [
        (r#"d="M0 0h10M5 5""#, 20.0),
        (r#"d="M0 0h10M5 5" stroke-linecap="round""#, 20.0 + PI),
        (r#"d="M0 0h10" stroke-linecap="square""#, 24.0),
        (r#"d="M0 0h10v10""#, 40.0),
        (r#"d="M0 0h10v10" stroke-miterlimit="1.4""#, 39.5),
        (r#"d="M0 0h10v10" stroke-linejoin="round""#, 39.0 + PI / 4.0),
        (r#"d="M0 0h10v10" transform="scale(3 1) skewX(20)""#, 120.0),
        (r#"d="M.1 .1h10.1v10.1h-10.1v-10.1z""#, 80.8),
    ];
    for (attributes, expected) in cases {
        assert_exact(area(&stroked(&format!("<path {attributes}/>"))), expected);
    }
}

#[test]
fn a_stroke_without_a_fill_is_a_wall() {
    let level =
        filled(r#"<line x2="9" stroke="red"/><path d="M0 5h9v9" fill="none" stroke="red"/>"#);
    let hit = |y| level.walls().unwrap().cast(Ray::new([4.0, y], [0.0, 1.0])).unwrap().distance;
    assert_eq!([hit(-1.0), hit(1.0), area(&level)], [1.0, 4.0, 0.0]);
}

#[test]
fn transforms_uses_and_viewports_nest() {
    let nested = format!(
        r#"<g transform="translate(5) scale(2 3)"><rect {SQUARE} transform="rotate(90)"/></g>"#
    );
    assert_eq!(extent_of(&nested), [-15.0, 0.0, 5.0, 30.0]);
    let turned = format!(r#"<rect {SQUARE} transform="rotate(180)" transform-origin="10 0"/>"#);
    assert_eq!(extent_of(&turned), [10.0, -10.0, 20.0, 0.0]);
    let used = format!(
        r##"<defs><rect id="a" {SQUARE}/></defs><use xlink:href="#a" x="5" transform="scale(2)"/>"##
    );
    assert_eq!(extent_of(&used), [10.0, 0.0, 30.0, 20.0]);
    let symbol = format!(
        r##"<symbol id="a" viewBox="0 0 10 10"><rect {SQUARE}/></symbol><use href="#a" width="40" height="20"/>"##
    );
    assert_eq!(extent_of(&symbol), [10.0, 0.0, 30.0, 20.0]);
}

#[test]
fn styles_cascade() {
    let is_solid = |css: &str, attributes: &str| {
        area(&filled(&format!(
            r#"<style>{css}</style><g fill="none"><rect {SQUARE} {attributes}/></g>"#
        ))) > 0.0
    };
    assert!(!is_solid("", r#"fill="null""#));
    assert!(is_solid(".st0{fill:#FFF;}", r#"class="a st0" fill="none""#));
    assert!(!is_solid("#a{fill:none} g rect{fill:red}", r#"id="a""#));
    assert!(is_solid("rect{fill:red!important}", r#"style="fill:none""#));
    assert!(!is_solid("", r#"fill="none" style="fill:null""#));
    assert!(is_solid("", r#"style="fill:gray; /* stroke:red; fill:none; */""#));
    assert!(is_solid(
        "/* a{fill:none} */ b, rect{--a:1; font:9px/1 'a;}'; fill: /**/ red /*;*/}",
        ""
    ));
    assert!(is_solid("@media screen{rect{fill:red}} @media print{rect{fill:none}}", ""));
    assert!(!is_solid(
        "@keyframes k{to{fill:red}} @media (prefers-color-scheme: dark){rect{fill:red}}",
        ""
    ));
    assert!(is_solid("", r#"style="--a:1;font:9px/2 serif;fill:color(display-p3 1 0 0)""#));
}

#[test]
fn clip_paths_cut_areas_and_walls() {
    let level = filled(&format!(
        r##"<g clip-path="url(#frame)" transform="translate(1)">
            <circle r="4"/><path d="M-20 8h40" fill="none" stroke="red"/>
        </g><defs><clipPath id="frame"><rect {SQUARE} fill="none"/></clipPath></defs>"##
    ));
    assert_exact(area(&level), 4.0 * PI);
    let is_blocked = |x| level.walls().unwrap().cast(Ray::new([x, 0.0], [0.0, 1.0])).is_some();
    assert_eq!([0.5, 1.5, 10.5, 11.5].map(is_blocked), [false, true, true, false]);
}

#[test]
fn illustrator_s_entities_and_switch_are_read() {
    let text = format!(
        r#"<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg"><!ENTITY st0 "fill:red">]>
        <svg xmlns="&ns;"><switch><foreignObject requiredExtensions="ai"/>
            <g fill="none" data-name="Layer 1"><rect style="&st0;" {SQUARE}/></g><circle r="99"/>
        </switch></svg>"#
    );
    let level = load_files(&[("a.svg", text)], &Options::new()).unwrap();
    assert_eq!((area(&level), level.layers().collect()), (100.0, vec!["Layer 1"]));
}

#[test]
fn ids_and_labels_select_and_tag() {
    let body = format!(
        r##"<g id="layer1" inkscape:label="Ground"><rect id="pond" {SQUARE}/><rect x="20" {SQUARE}/></g>
        <g id="secret" style="display:none"><use href="#pond" x="40"/><text>note</text></g>"##
    );
    let load = |options| load_svg(&body, &options);
    let level = load(Options::new().tag("pond", Tag(9))).unwrap();
    assert_eq!((area(&level), tag_from_above(&level, 5.0)), (200.0, Tag(9)));
    assert_eq!(Some(tag_from_above(&level, 25.0)), level.tag("Ground"));
    assert_eq!(area(&load(Options::new().layers(["pond"])).unwrap()), 100.0);
    let secret = load(Options::new().layers(["secret"]).unsupported(Unsupported::Skip)).unwrap();
    assert_eq!(extent(secret.terrain().bounds()), [40.0, 0.0, 50.0, 10.0]);
    assert_refused(load(Options::new().layers(["ground"])), ErrorKind::Options, &[r#""Ground""#]);
}

#[test]
fn shapes_become_objects_when_asked() {
    let body =
        r#"<g id="coins"><circle id="c1" class="gold" cx="30" cy="8" r="2" data-worth="5"/></g>"#;
    let level = load_svg(body, &Options::new().objects(["coins"])).unwrap();
    let coin = level.object("c1").unwrap();
    assert_eq!((area(&level), coin.class(), coin.layer()), (0.0, "gold", "coins"));
    assert_eq!(coin.pose().position(), [30.0, 8.0].into());
    assert_eq!(extent(coin.area().unwrap().bounds()), [-2.0, -2.0, 2.0, 2.0]);
    assert_eq!(coin.properties()["worth"], Value::String("5".into()));
}

#[test]
fn what_cannot_be_read_is_refused_or_listed() {
    let cases = [
        ("<text>Exit</text>", ErrorKind::Unsupported, "line 3, <text>"),
        (
            r##"<mask id="m"/><g mask="url(#m)"><circle r="1"/></g>"##,
            ErrorKind::Unsupported,
            "mask",
        ),
        (r##"<use href="b.svg#a"/>"##, ErrorKind::Unsupported, "b.svg"),
        ("<style>@import 'b.css';</style>", ErrorKind::Unsupported, "@import"),
        ("<style>rect:not(.a){fill:none}</style>", ErrorKind::Unsupported, "rect:not"),
        (r#"<g transform="rotateX(9deg)"/>"#, ErrorKind::Malformed, "`transform`"),
        (r##"<g id="a"><use href="#a"/></g>"##, ErrorKind::Malformed, "cycle"),
        (r#"<path d="M0 0L5"/>"#, ErrorKind::Malformed, "`d`"),
        (r#"<polygon points="0,0 5,0 5"/>"#, ErrorKind::Malformed, "`points`"),
        (r#"<circle r="-1"/>"#, ErrorKind::Malformed, "negative"),
    ];
    for (element, kind, words) in cases {
        let body = format!("{element}<rect {SQUARE}/>");
        assert_refused(load_svg(&body, &Options::new()), kind, &["a.svg", words]);
        let level = load_svg(&body, &Options::new().unsupported(Unsupported::Skip)).unwrap();
        assert_eq!((area(&level), level.skipped().count()), (100.0, 1), "{element}");
    }
}

#[test]
fn decoration_and_dangling_references_have_no_effect() {
    let level = filled(
        r##"<image href="a.png" width="99" height="99"/><use href="#gone"/>
        <mask id="m"/><image mask="url(#m)"/><g mask="url(#m)"/><rect width="1" height="1" mask="url(#gone)"/>
        <path d="M0 0h10v10H0" marker-end="url(#m)" clip-path="url(#gone)"/>"##,
    );
    assert_eq!(area(&level), 100.0);
}

#[test]
fn paint_that_draws_nothing_counts_only_when_named() {
    let clear = [
        "fill:transparent",
        "fill:#0000",
        "fill-opacity:0",
        "opacity:0",
        "fill:url(#gone)",
        "fill:url(#gone) none",
    ];
    for style in clear.into_iter().chain(["fill:url(#clear)"]) {
        let body = format!(
            r#"<linearGradient id="clear"><stop style="stop-opacity:0"/></linearGradient>
            <g id="all"><g id="unseen"><rect id="ghost" {SQUARE} style="{style}"/></g><rect x="20" width="1" height="1"/></g>"#
        );
        let named = |name| area(&load_svg(&body, &Options::new().layers([name])).unwrap());
        assert_eq!([area(&filled(&body)), named("all")], [1.0; 2], "{style}");
        assert_eq!([named("unseen"), named("ghost")], [100.0; 2], "{style}");
    }
    let shaded = format!(
        r##"<linearGradient id="Sky"><stop/></linearGradient><rect {SQUARE} fill="url(#Sky)"/>"##
    );
    assert_eq!(area(&filled(&shaded)), 100.0);
    let trigger = format!(r#"<g id="zones"><rect {SQUARE} fill="none"/></g>"#);
    let level = load_svg(&trigger, &Options::new().objects(["zones"])).unwrap();
    assert_eq!(level.objects()[0].area().unwrap().boundary().unwrap().area(), 100.0);
}

#[test]
fn colours_pick_and_tag() {
    let body =
        format!(r##"<rect width="99" height="99" fill="#cde"/><rect {SQUARE} fill="#555"/>"##);
    let load = |color| load_svg(&body, &Options::new().colors([color]).tag("#555555", Tag(4)));
    assert_eq!(load("rgb(85, 85, 85)").unwrap().terrain().materials(), [(Tag(4), 100.0)]);
    assert_refused(load("red"), ErrorKind::Options, &["#ff0000", "#555555", "#ccddee"]);
}

#[test]
fn a_named_shape_with_no_size_is_a_point() {
    for shape in [r#"circle cx="20" cy="50""#, r#"rect x="20" y="50""#, r#"path d="M20 50""#] {
        for options in [Options::new(), Options::new().objects(["spawn"])] {
            let level = load_svg(&format!(r#"<{shape} id="spawn"/>"#), &options).unwrap();
            assert_eq!(level.object("spawn").unwrap().pose().position(), [20.0, 50.0].into());
        }
    }
}

#[test]
fn inner_viewports_clip_and_groups_in_a_clip_path_do_not_count() {
    let inner = |more| {
        extent_of(&format!(r#"<svg x="1" width="4" height="3" {more}><rect {SQUARE}/></svg>"#))
    };
    assert_eq!(inner(""), [1.0, 0.0, 5.0, 3.0]);
    assert_eq!(inner(r#"overflow="visible""#), [1.0, 0.0, 11.0, 10.0]);
    let clipped = format!(
        r##"<clipPath id="c"><rect width="2" height="10"/><g><rect {SQUARE}/></g></clipPath>
        <rect {SQUARE} clip-path="url(#c)"/>"##
    );
    assert_eq!(area(&filled(&clipped)), 20.0);
}

#[test]
fn css_transforms_have_units() {
    let style = "transform: translate(5px, -10%) rotate(0.25turn) scaleX(2)";
    assert_eq!(
        extent_of(&format!(r#"<rect {SQUARE} style="{style}"/>"#)),
        [-5.0, -10.0, 5.0, 10.0]
    );
}

#[test]
fn the_scene_has_the_walls() {
    let level = filled(&format!(r#"<rect {SQUARE}/><line y1="20" x2="9" y2="20" stroke="red"/>"#));
    let scene = level.scene();
    let part = |y| scene[scene.cast(Ray::new([4.0, y], [0.0, 1.0])).unwrap().body];
    assert_eq!([part(-1.0), part(15.0)], [Part::Terrain, Part::Walls]);
}
