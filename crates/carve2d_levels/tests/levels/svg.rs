use crate::common::*;
use carve2d::{Geometry, Ray, Tag};
use carve2d_levels::{ErrorKind, Level, Options, Paint, Unsupported, Value};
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
        (r#"<image href="a.png"/>"#, ErrorKind::Unsupported, "<image>"),
        (r##"<g mask="url(#m)"/>"##, ErrorKind::Unsupported, "mask"),
        (r##"<path d="M0 0h1" marker-end="url(#m)"/>"##, ErrorKind::Unsupported, "marker"),
        (r##"<use href="b.svg#a"/>"##, ErrorKind::Unsupported, "b.svg"),
        ("<style>@media print{rect{fill:none}}</style>", ErrorKind::Unsupported, "fill: none"),
        (r##"<use href="#gone"/>"##, ErrorKind::Malformed, "gone"),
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
