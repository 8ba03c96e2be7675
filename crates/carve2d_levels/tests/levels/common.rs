//! Loading from memory, and the frames of the files.

use carve2d::{Geometry, Ray, Tag};
use carve2d_levels::{Error, ErrorKind, Level, Options};
use std::io::ErrorKind::NotFound;
use std::path::Path;

pub type Loaded = Result<Level<f64>, Error>;

/// The first file is the level.
pub fn load_files(files: &[(&str, impl AsRef<[u8]>)], options: &Options) -> Loaded {
    Level::from_bytes(files[0].0, &files[0].1, options, |path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, bytes)| bytes.as_ref().to_vec()).ok_or(NotFound.into())
    })
}

pub fn load_svg(body: &str, options: &Options) -> Loaded {
    let text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
            xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
            width="50mm" height="25mm" viewBox="-100 -50 200 100">{body}</svg>"#
    );
    load_files(&[("a.svg", text)], options)
}

/// Tile 1 is whole, tile 2 is a triangle in the top left corner, and tile 3 has no shapes.
pub const TILES: &str = r#"name="cave" tilewidth="10" tileheight="10" tilecount="3">
    <image source="cave.png" width="30" height="10"/>
    <tile id="0" type="rock"><objectgroup><object width="10" height="10"/></objectgroup></tile>
    <tile id="1" type="ice">
        <properties><property name="grip" type="float" value="0.1"/></properties>
        <objectgroup><object><polygon points="0,0 6,0 0,2"/></object></objectgroup>
    </tile>
</tileset>"#;

pub fn map(attributes: &str, body: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="10" tileheight="10" {attributes}>
        {body}</map>"#
    )
}

pub fn load_map(layers: &str, options: &Options) -> Loaded {
    let text = map("", &format!(r#"<tileset firstgid="1" {TILES}{layers}"#));
    load_files(&[("a.tmx", text)], options)
}

pub fn tile_layer(name: &str, csv: &str) -> String {
    format!(
        r#"<layer name="{name}" width="2" height="2"><data encoding="csv">{csv}</data></layer>"#
    )
}

pub fn area(level: &Level<f64>) -> f64 {
    level.terrain().boundary().area()
}

/// The smallest x and y of a solid, and then the largest.
pub fn extent(bounds: Option<carve2d::Bounds<f64>>) -> [f64; 4] {
    let bounds = bounds.expect("there is a solid");
    [bounds.min().x, bounds.min().y, bounds.max().x, bounds.max().y]
        .map(|it| (it * 1e6).round() / 1e6)
}

/// The tag of the first surface that is met going down at `x`.
pub fn tag_from_above(level: &Level<f64>, x: f64) -> Tag {
    level.terrain().cast(Ray::new([x, -1000.0], [0.0, 1.0])).expect("there is ground").tag
}

/// Checks a value that only rounding can have changed.
#[track_caller]
pub fn assert_exact(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected.abs(), "{found} is not {expected}");
}

#[track_caller]
pub fn assert_refused(loaded: Loaded, kind: ErrorKind, words: &[&str]) {
    let error = loaded.expect_err("it is refused");
    assert_eq!(error.kind(), kind, "{error}");
    assert!(
        words.iter().all(|it| error.to_string().contains(it)),
        "{error} lacks one of {words:?}"
    );
}
