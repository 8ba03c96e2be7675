//! Small files that ask for endless time or memory.

use crate::common::*;
use crate::tiled::packed;
use carve2d_levels::{ErrorKind, Options, Unsupported};
use flate2::{Compression, read::GzEncoder};
use std::io::Read;

#[track_caller]
fn assert_svg_past_limit(body: &str, words: &str) {
    let lenient = Options::new().unsupported(Unsupported::Skip);
    assert_refused(load_svg(body, &lenient), ErrorKind::PastLimit, &["a.svg", words]);
}

#[test]
fn a_layer_is_held_to_its_size() {
    let huge = tile_layer("A", "1").replace(r#""2""#, r#""100000""#);
    assert_refused(load_map(&huge, &Options::new()), ErrorKind::PastLimit, &["cells"]);
    for compression in ["zlib", "gzip", "zstd"] {
        let bomb = format!(
            r#"<layer width="2" height="2">{}</layer>"#,
            packed(compression, &[0; 1 << 16])
        );
        assert_refused(load_map(&bomb, &Options::new()), ErrorKind::Malformed, &["there are more"]);
    }
}

#[test]
fn json_and_compressed_files_are_held_to_the_limits() {
    let load = |layer: &str| {
        let text = format!(r#"{{"tilewidth": 8, "tileheight": 8, "layers": [{layer}]}}"#);
        load_files(&[("a.tmj", text)], &Options::new())
    };
    let huge = r#"{"type": "tilelayer", "width": 100000, "height": 100000, "data": [1]}"#;
    assert_refused(load(huge), ErrorKind::PastLimit, &["cells"]);
    let groups = r#"{"type": "group", "layers": ["#.repeat(1000) + &"]}".repeat(1000);
    assert_refused(load(&groups), ErrorKind::PastLimit, &["nesting"]);

    let mut bomb = Vec::new();
    let spaces = std::io::repeat(b' ').take((1 << 28) + 1);
    GzEncoder::new(spaces, Compression::fast()).read_to_end(&mut bomb).unwrap();
    assert_refused(
        load_files(&[("a.svgz", bomb)], &Options::new()),
        ErrorKind::PastLimit,
        &["bytes"],
    );
}

#[test]
fn a_template_cannot_name_itself() {
    let object = r#"<object template="a.tx"/>"#;
    let files = [
        ("a.tmx", map("", &format!("<objectgroup>{object}</objectgroup>"))),
        ("a.tx", format!("<template>{object}</template>")),
    ];
    assert_refused(load_files(&files, &Options::new()), ErrorKind::Malformed, &["a.tx", "cycle"]);
}

#[test]
fn nesting_is_limited() {
    let nested =
        |name, depth| format!("<{name}>").repeat(depth) + &format!("</{name}>").repeat(depth);
    assert!(load_svg(&nested("g", 127), &Options::new()).is_ok());
    assert_svg_past_limit(&nested("g", 100_000), "nesting");
    assert!(load_map(&nested("group", 127), &Options::new()).is_ok());
    let groups = load_map(&nested("group", 100_000), &Options::new());
    assert_refused(groups, ErrorKind::PastLimit, &["nesting"]);
    let link = |at| format!(r##"<use id="u{at}" href="#u{}"/>"##, at + 1);
    assert_svg_past_limit(&(0..1000).map(link).collect::<String>(), "nesting");
}

#[test]
fn copies_of_copies_are_limited() {
    let pair =
        |at: u32| format!(r##"<g id="g{}"><use href="#g{at}"/><use href="#g{at}"/></g>"##, at + 1);
    let groups: String = (0..40).map(pair).collect();
    assert_svg_past_limit(&format!(r#"<circle id="g0" r="1"/>{groups}"#), "elements");
}

#[test]
fn entities_are_limited() {
    let long = "a".repeat(1 << 16);
    let uses = "&a;".repeat(1 << 16);
    let text = format!(r#"<!DOCTYPE svg [<!ENTITY a "{long}">]><svg>{uses}</svg>"#);
    assert_refused(
        load_files(&[("a.svg", text)], &Options::new()),
        ErrorKind::PastLimit,
        &["bytes"],
    );
}

#[test]
fn a_selector_that_backtracks_is_limited() {
    let style = format!("<style>a {}{{fill:red}}</style>", "g ".repeat(30));
    assert_svg_past_limit(&(style + &"<g>".repeat(90) + &"</g>".repeat(90)), "selectors");
}

#[test]
fn a_shape_that_is_out_of_range_is_named() {
    let far = load_svg(r#"<circle id="sun" r="1e300"/>"#, &Options::new());
    assert_refused(far, ErrorKind::Geometry, &["a.svg", "sun"]);
}

#[test]
fn copies_of_a_tile_s_properties_are_limited() {
    let note = "a".repeat(1 << 16);
    let objects = r#"<object gid="9"/>"#.repeat(5000);
    let layers = format!(
        r#"<tileset firstgid="9" tilewidth="1" tileheight="1">
        <tile id="0"><properties><property name="note" value="{note}"/></properties></tile>
        </tileset><objectgroup>{objects}</objectgroup>"#
    );
    assert_refused(load_map(&layers, &Options::new()), ErrorKind::PastLimit, &["bytes"]);
}
