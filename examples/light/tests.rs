use crate::render::{Light, Settings, render};
use crate::{BUILT_IN, Options, check_output, color, file, picture};
use approx::assert_relative_eq;
use clap::Parser;
use color::Color;
use glam::Vec2;
use indicatif::ProgressBar;
use serde_json::{Value, json};
use std::f32::consts::PI;
use std::{fs, path::Path};

const SMALL: Settings = Settings { size: 40, samples: 64, seed: 1, threads: 1 };

fn light(text: &str, settings: Settings) -> Light {
    render(&file::parse(text).unwrap(), &settings, &ProgressBar::hidden())
}

/// Lights the square from -10 to 10, and lists each pixel with its centre.
fn survey(bodies: Value, beams: Value) -> Vec<(Vec2, Color)> {
    let text = json!({"view": [[-10, -10], [10, 10]], "bodies": bodies, "beams": beams});
    let Light { lens, pixels } = light(&text.to_string(), SMALL);
    let center = |index| Vec2::new((index % lens.width) as f32, (index / lens.width) as f32) + 0.5;
    pixels.into_iter().enumerate().map(|(index, it)| (lens.to_world(center(index)), it)).collect()
}

fn at(pixels: &[(Vec2, Color)], point: [f32; 2]) -> Color {
    pixels.iter().find(|(center, _)| *center == point.into()).expect("a pixel's centre").1
}

/// A white beam of brightness 1 along +x, which meets all that lies past x = 0.
fn beam_into(surface: Value) -> Vec<(Vec2, Color)> {
    let half = json!({"half_plane": {"point": [0, 0], "normal": [-1, 0]}});
    survey(
        json!([{"shape": half, "material": {"surface": surface}}]),
        json!([{"from": [-12, 0], "toward": [0, 0], "width": 4, "brightness": [1, 1, 1]}]),
    )
}

fn lamp(radius: f32) -> Value {
    json!({"shape": {"circle": {"center": [0, 0], "radius": radius}}, "material": {"emission": [1, 2, 4]}})
}

#[test]
fn a_disc_gives_the_share_of_the_horizon_that_it_fills() {
    for (center, color) in survey(json!([lamp(2.0)]), json!([])) {
        if center.length() > 3.0 {
            let expected = (2.0 / center.length()).asin() / PI;
            for share in (color / Color::new(1.0, 2.0, 4.0)).to_array() {
                assert_relative_eq!(share, expected, max_relative = 0.02);
            }
        }
    }
}

#[test]
fn glass_reflects_four_percent_and_absorbs_by_distance() {
    let pixels = beam_into(json!({"glass": {"index": 1.5, "absorption": [0, 0.1, 0.3]}}));
    assert_relative_eq!(at(&pixels, [-5.25, 0.25]).x, 1.04, max_relative = 0.002);
    let expected = [0.0_f32, 0.1, 0.3].map(|absorption| 0.96 * (-absorption * 5.25).exp());
    assert_relative_eq!(
        at(&pixels, [5.25, 0.25]).to_array()[..],
        expected[..],
        max_relative = 0.002
    );
}

#[test]
fn a_mirror_returns_its_share_and_passes_nothing() {
    let pixels = beam_into(json!({"mirror": [1, 0.5, 0]}));
    let before = at(&pixels, [-5.25, 0.25]).to_array();
    assert_relative_eq!(before[..], [2.0, 1.5, 1.0][..], max_relative = 0.002);
    assert_eq!(at(&pixels, [5.25, 0.25]), Color::ZERO);
}

#[test]
fn a_lit_matte_wall_glows_evenly_in_all_directions() {
    // The strip from y = -2 to 2 receives 2π, returns half, and so has a radiance of π/2.
    let angle = (6.25_f32 / 4.25).atan() - (2.25_f32 / 4.25).atan();
    let pixels = beam_into(json!({"matte": [0.5, 0.5, 0.5]}));
    assert_relative_eq!(at(&pixels, [-4.25, 4.25]).x, angle / 4.0, max_relative = 0.02);
}

#[test]
fn dispersion_bends_blue_more_than_red_and_adds_up_to_white() {
    let glass = json!({"glass": {"index": 1.5, "dispersion": 0.1}});
    let slope = json!({"half_plane": {"point": [-8, 0], "normal": [-1, 1]}});
    let pixels = survey(
        json!([{"shape": slope, "material": {"surface": glass}}]),
        json!([{"from": [-12, 0], "toward": [0, 0], "width": 0.5, "brightness": [1, 1, 1]}]),
    );
    let column = || pixels.iter().filter(|(center, _)| center.x == 5.25);
    let height = column().map(|&(center, it)| it * center.y).sum::<Color>()
        / column().map(|&(_, it)| it).sum::<Color>();
    assert!(height.z < height.y && height.y < height.x && height.x < 0.0, "{height}");

    let rainbow = (0..300).map(|it| color::of_wavelength(color::wavelength(it as f32 / 300.0)));
    assert!((rainbow.sum::<Color>() / 300.0).abs_diff_eq(Color::ONE, 0.01));
}

#[test]
fn a_half_buried_lamp_does_not_light_the_ground() {
    let ground = json!({"shape": {"half_plane": {"point": [0, 0], "normal": [0, 1]}}});
    for (center, color) in survey(json!([lamp(1.0), ground]), json!([])) {
        assert!(center.y > -0.5 || color == Color::ZERO, "{center}");
        assert!(center.y < 2.0 || color.x > 0.0, "{center}");
    }
}

#[test]
fn a_level_is_lit_inside_its_walls_only() {
    let corners = [[0, 0], [100, 0], [0, 100], [0, 0]];
    let walls: Vec<_> =
        corners.windows(2).map(|it| json!({"segment": {"a": it[0], "b": it[1]}})).collect();
    let Light { lens, pixels } =
        light(&json!({"scene": walls, "spawns": [[20, 20]]}).to_string(), SMALL);
    assert!(pixels[25 * lens.width + 10].x > 0.0);
    assert_eq!(pixels[10 * lens.width + 25], Color::ZERO);
}

#[test]
fn the_picture_follows_the_seed_and_not_the_threads() {
    let settings = Settings { samples: 128, ..SMALL };
    let pixels = |seed, threads| light(BUILT_IN, Settings { seed, threads, ..settings }).pixels;
    let alone = pixels(1, 1);
    assert!(alone == pixels(1, 3));
    assert!(alone != pixels(2, 3));
}

#[test]
fn every_gallery_scene_makes_a_png_with_light_in_it() {
    let gallery = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/gallery");
    let files: Vec<_> = fs::read_dir(gallery).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty());
    for path in files {
        let text = fs::read_to_string(&path).unwrap();
        let light = light(&text, Settings { samples: 1, ..SMALL });
        assert!(light.pixels.iter().any(|it| it.max_element() > 0.3), "{path:?}");
        let bytes = picture::png(&file::parse(&text).unwrap(), &light).unwrap();
        let reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
        assert_eq!(reader.info().size(), (40, 23));
    }
}

#[test]
fn a_byte_order_mark_crlf_and_blank_lines_change_nothing() {
    let windows = format!("\u{feff}\r\n{}", BUILT_IN.replace('\n', "\r\n\r\n"));
    let settings = Settings { samples: 1, ..SMALL };
    assert!(light(&windows, settings).pixels == light(BUILT_IN, settings).pixels);
}

#[test]
fn a_bad_file_gives_the_place_and_the_cause() {
    let body = |shape: &str, material: &str| {
        format!("{{\"bodies\": [\n{{\"shape\": {shape},\n\"material\": {material}}}]}}")
    };
    let disc = r#"{"circle": {"center": [0, 0], "radius": 1}}"#;
    let glow = r#"{"emission": [1, 1, 1]}"#;
    let floor = r#"{"half_plane": {"point": [0, 0], "normal": [0, 1]}}"#;
    let beam = r#"{"from": [0, 0], "toward": [0, 0], "width": 1, "brightness": [1, 1, 1]}"#;
    let flat = body(disc, glow).replacen('{', r#"{"view": [[0, 0], [1, 0]],"#, 1);
    for (text, expected) in [
        (String::new(), "EOF while parsing a value at line 1"),
        ("{}".into(), "a scene needs `bodies`"),
        (body(&disc.replace('1', "-1"), glow), "radius is negative: -1 at line 2"),
        (body(disc, r#"{"emision": 1}"#), "unknown field `emision`"),
        (body(disc, r#"{"surface": {"mirror": [1, 2, 1]}}"#), "from 0 to 1, found 2.0 at line 3"),
        (
            body(disc, r#"{"surface": {"glass": {"index": 0}}}"#),
            "from 1 to 10, found 0.0 at line 3",
        ),
        (body(disc, "{}"), "nothing gives light"),
        (body(floor, glow), "bodies[0]: an endless edge cannot glow"),
        (format!(r#"{{"bodies": [], "beams": [{beam}]}}"#), "beams[0]: `from` and `toward` are"),
        (flat, "view: the width and the height"),
        (r#"{"scene": [], "spawns": [[0, 0]]}"#.into(), "a level needs walls"),
        (format!(r#"{{"scene": [{disc}], "spawns": [[1e30, 0]]}}"#), "spawns[0]: "),
    ] {
        let error = file::parse(&text).err().expect(expected).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn sizes_and_counts_past_the_limits_are_refused() {
    for (flag, least, most) in [("--size", 8, 4096), ("--samples", 1, 4096), ("--threads", 1, 1024)]
    {
        let accepts = |it: u32| Options::try_parse_from(["light", flag, &it.to_string()]).is_ok();
        assert_eq!([least - 1, least, most, most + 1].map(accepts), [false, true, true, false]);
    }
}

#[test]
fn an_output_that_cannot_work_is_refused() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let scene = root.join("examples/gallery/prism.json");
    for output in [root, &root.join("no-such-folder/light.png"), &scene] {
        assert!(check_output(output, Some(&scene)).is_err(), "{output:?}");
    }
    assert!(check_output(Path::new("light.png"), Some(&scene)).is_ok());
}
