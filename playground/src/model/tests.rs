//! The modes, played by made-up input.

use super::inspect::{Operator, Row};
use super::light::Material;
use super::*;
use carve2d::Order;
use carve2d::prelude::*;
use macroquad::math::vec2;
use macroquad::rand::RandGenerator;
use serde_json::{Value, json};

const DISC: &str = r#"{"circle": {"center": [0, 0], "radius": 100}}"#;

fn built_in(mode: Mode) -> Playground {
    let mut playground = Playground::new(None).unwrap();
    playground.mode = mode;
    playground
}

fn opened(text: &str, mode: Mode) -> Playground {
    let mut playground = Playground::new(Some(Stage::parse(text).unwrap())).unwrap();
    playground.mode = mode;
    playground
}

fn at(cursor: Vec2) -> Input {
    Input { cursor, time: 1.0 / 60.0, reach: 1.0, ..Input::default() }
}

fn drag(playground: &mut Playground, from: Vec2, to: Vec2) {
    playground.update(&Input { press: true, primary: true, ..at(from) }).unwrap();
    playground.update(&Input { primary: true, ..at(to) }).unwrap();
    playground.update(&at(to)).unwrap();
}

fn hold(playground: &mut Playground, input: Input, frames: usize) {
    (0..frames).for_each(|_| playground.update(&input).unwrap());
}

fn area(figure: &Figure) -> f32 {
    figure.triangles.iter().map(|&[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum()
}

fn random_point(random: &RandGenerator) -> Vec2 {
    Frame::BUILT_IN.at(random.gen_range(-0.5, 0.5), random.gen_range(-0.5, 0.5))
}

#[test]
fn zooming_keeps_the_point_under_the_pointer() {
    let mut camera = Camera::framing(Frame::BUILT_IN, vec2(450.0, 360.0));
    assert_eq!(camera.to_world(Vec2::ZERO), vec2(-450.0, 360.0));
    camera.zoom(Vec2::ZERO, 4.0);
    camera.pan(vec2(8.0, 6.0));
    assert_eq!(camera.to_screen(vec2(-449.0, 359.0)), vec2(10.0, 8.0));
}

#[test]
fn inspect_names_the_rows_and_switches_the_operator() {
    let mut playground = built_in(Mode::Inspect);
    let rows = [Row { order: Order::AABB, a: 0, b: 0 }, Row { order: Order::ABBA, a: 1, b: 0 }];
    assert_eq!(playground.inspect.reading.rows, rows);
    for (operator, spans) in [
        (Operator::OnlyA, 2),
        (Operator::Union, 2),
        (Operator::Intersection, 1),
        (Operator::Difference, 3),
    ] {
        playground.update(&Input { cycle: true, ..at(Vec2::ZERO) }).unwrap();
        let inspect = &playground.inspect;
        assert_eq!((inspect.operator, inspect.reading.spans.len()), (operator, spans));
    }
}

#[test]
fn the_ray_and_the_shapes_are_dragged_and_turned() {
    let mut playground = opened(DISC, Mode::Inspect);
    let first = |playground: &Playground| {
        playground.inspect.reading.first.map(|hit| (hit.distance.round(), hit.inside))
    };
    drag(&mut playground, vec2(-200.0, 0.0), vec2(-150.0, 0.0));
    assert_eq!(first(&playground), Some((100.0, false)));
    drag(&mut playground, vec2(-300.0, 0.0), vec2(-300.0, 0.0));
    assert_eq!(first(&playground), Some((200.0, false)));
    drag(&mut playground, vec2(-200.0, 0.0), vec2(-150.0, 0.0));
    drag(&mut playground, Vec2::ZERO, vec2(30.0, 0.0));
    assert_eq!(first(&playground), Some((130.0, false)));
    // Half a turn about x = 40 takes the centre from 30 to 50.
    playground.update(&Input { turn: std::f32::consts::PI, ..at(vec2(40.0, 0.0)) }).unwrap();
    assert_eq!(first(&playground), Some((150.0, false)));
    drag(&mut playground, vec2(-200.0, 0.0), Vec2::ZERO);
    assert_eq!(first(&playground), Some((50.0, true)));
    playground.reset().unwrap();
    assert_eq!(playground.inspect.operands()[0].pose, Pose::IDENTITY);
}

#[test]
fn a_fast_stroke_leaves_no_gap_and_can_be_filled_in() {
    for cycle in [false, true] {
        let mut playground = built_in(Mode::Dig);
        let from = vec2(-400.0, -300.0);
        let to = vec2(-100.0, -200.0);
        playground.update(&Input { cycle, ..at(from) }).unwrap();
        assert!(playground.dig.scene.contains(from));
        drag(&mut playground, from, to);
        for side in [-29.0, 29.0].map(|y| vec2(0.0, y)) {
            assert!(playground.dig.scene.is_clear(from + side, to + side));
        }
        playground.update(&Input { secondary: true, ..at(to) }).unwrap();
        assert!(playground.dig.scene.contains(to) && !playground.dig.scene.contains(from));
    }
}

#[test]
fn scribbling_buries_no_ball_and_keeps_the_meshes_current() {
    let mut playground = built_in(Mode::Dig);
    let random = RandGenerator::new();
    let mut input = at(Vec2::ZERO);
    for frame in 0..900 {
        if frame % 15 == 0 {
            let primary = random.gen_range(0, 5) < 3;
            input = Input { primary, secondary: !primary, ..at(random_point(&random)) };
            input.walk = random.gen_range(-1.0, 1.0);
        }
        input.cursor += random_point(&random) / 25.0;
        playground.update(&Input { cycle: frame % 100 == 0, ..input }).unwrap();
        let dig = &playground.dig;
        assert_eq!(dig.buried_balls(), 0, "in frame {frame}");
    }
    let dig = &playground.dig;
    let covered = |patches: &dig::Patches| patches.iter().map(|(_, it)| area(it)).sum::<f32>();
    for (&chunk, patches) in &dig.chunks {
        let fresh = covered(&dig::patches(dig.terrain(), chunk, Frame::BUILT_IN));
        // A chord strays by a twentieth, along less than a few widths of the chunk.
        assert!((covered(patches) - fresh).abs() < 10.0, "{chunk:?} is stale");
    }
    let drawn = dig.chunks.values().map(covered).sum::<f32>();
    let boundary = dig.terrain().boundary();
    assert!((drawn - boundary.area()).abs() < boundary.perimeter() * Frame::BUILT_IN.chord_error());
}

#[test]
fn what_is_cut_from_the_island_falls_and_lands_as_clay() {
    let mut playground = built_in(Mode::Dig);
    drag(&mut playground, vec2(-225.0, 200.0), vec2(-225.0, 80.0));
    assert_eq!(playground.dig.pieces.len(), 1);
    hold(&mut playground, at(Vec2::ZERO), 120);
    assert!(playground.dig.pieces.is_empty());
    let top = playground.dig.terrain().cast(Ray::new([-185.0, 300.0], [0.0, -1.0])).unwrap();
    assert!(top.tag == dig::CLAY && top.position.y < 0.0, "{top:?}");
    assert_eq!(playground.dig.terrain().tag_at([-255.0, 140.0]), Some(dig::BEDROCK));
}

#[test]
fn the_hero_lands_walks_jumps_and_falls_into_a_hole() {
    let mut playground = built_in(Mode::Dig);
    let idle = at(Vec2::ZERO);
    hold(&mut playground, idle, 120);
    let landed = playground.dig.hero.position;
    hold(&mut playground, Input { walk: 1.0, ..idle }, 90);
    let walked = playground.dig.hero.position;
    assert!(playground.dig.hero.is_grounded && walked.x > landed.x + 150.0);
    hold(&mut playground, Input { jump: true, ..idle }, 20);
    assert!(playground.dig.hero.position.y > walked.y + 50.0);
    drag(&mut playground, walked, walked - vec2(0.0, 60.0));
    hold(&mut playground, idle, 90);
    assert!(playground.dig.hero.is_grounded && playground.dig.hero.position.y < walked.y - 60.0);
}

#[test]
fn balls_stay_in_a_room_of_segments_or_of_solid() {
    let corners = [[0, 0], [8, 0], [4, 6], [0, 0]];
    let walls: Vec<Value> =
        corners.windows(2).map(|it| json!({"segment": {"a": it[0], "b": it[1]}})).collect();
    let level = json!({"scene": walls, "spawns": [[4, 2]]});
    let hollow = json!({"complement": {"polygon": {"points": corners}}});
    let room: Polygon = Polygon::new(corners.map(|corner| corner.map(|it| it as f32))).unwrap();
    for file in [level, hollow] {
        let mut playground = opened(&file.to_string(), Mode::Dig);
        hold(&mut playground, Input { walk: -1.0, jump: true, ..at(Vec2::ZERO) }, 240);
        assert!(playground.dig.balls.all.iter().all(|ball| room.contains(ball.position)));
        assert!(room.contains(playground.dig.hero.position));
    }
}

#[test]
fn each_material_treats_the_laser_and_the_eye_in_its_own_way() {
    let mut playground = opened(DISC, Mode::Light);
    let eye = vec2(-110.0, 0.0);
    drag(&mut playground, vec2(-200.0, 0.0), eye);
    for (material, powers) in [
        (Material::Glass, &[100, 96, 4, 92, 4, 4][..]),
        (Material::Mirror, &[100, 95]),
        (Material::Stone, &[100]),
    ] {
        playground.update(&at(eye)).unwrap();
        let light = &playground.light;
        let percent: Vec<i32> =
            light.legs().iter().map(|it| (it.power * 100.0).round() as i32).collect();
        assert_eq!(percent, powers, "{material:?}");
        assert_eq!(light.view().contains(Vec2::ZERO), material == Material::Glass);
        playground.update(&Input { cycle: true, ..at(Vec2::ZERO) }).unwrap();
    }
    assert!(playground.light.view().contains(vec2(0.0, 50.0)));
    playground.update(&Input { toggle: true, ..at(Vec2::ZERO) }).unwrap();
    let view = playground.light.view();
    assert!(view.contains(vec2(50.0, 0.0)) && !view.contains(vec2(0.0, 50.0)));
}

#[test]
fn no_shadow_leaks_on_the_bench() {
    let mut playground = built_in(Mode::Light);
    let random = RandGenerator::new();
    for _ in 0..300 {
        let eye = random_point(&random);
        playground.update(&Input { turn: 0.3, ..at(eye) }).unwrap();
        let light = &playground.light;
        let view = playground.light.view();
        let opaque = light.scene.filter(|prop, _| prop.material != Material::Glass);
        for point in (0..50).map(|_| random_point(&random)) {
            let is_seen = point.distance(eye) < light.sight_radius && opaque.is_clear(eye, point);
            assert_eq!(view.contains(point), is_seen, "{point} from {eye}");
        }
    }
}

#[test]
fn a_printed_request_opens_as_what_was_shown() {
    let mut playground = built_in(Mode::Inspect);
    drag(&mut playground, vec2(0.0, 200.0), vec2(13.7, 190.1));
    let line = playground.request().unwrap();
    assert!(!line.contains('\n'));
    assert_eq!(
        opened(&line, Mode::Inspect).inspect.reading.first,
        playground.inspect.reading.first
    );

    playground.mode = Mode::Light;
    drag(&mut playground, vec2(-200.0, 150.0), vec2(-180.0, 160.0));
    let again = opened(&playground.request().unwrap(), Mode::Light);
    assert_eq!(again.light.legs()[0].to, playground.light.legs()[0].to);

    playground.mode = Mode::Dig;
    let hole = vec2(-300.0, -250.0);
    drag(&mut playground, hole, hole);
    let again = Stage::parse(&playground.request().unwrap()).unwrap().solid;
    assert!(!again.contains(hole) && again.contains(hole + 40.0));
}

#[test]
fn pinball_and_crowd_ignore_a_file_and_print_their_own_walls() {
    for (mode, wall) in [(Mode::Pinball, vec2(-215.0, 0.0)), (Mode::Crowd, vec2(0.0, 200.0))] {
        let playground: Playground = opened(DISC, mode);
        assert!(playground.frame() == Frame::BUILT_IN);
        let printed: Shape = Stage::parse(&playground.request().unwrap()).unwrap().solid;
        assert!(printed.contains(wall) && !printed.contains(Vec2::ZERO), "{mode:?}");
    }
}

#[test]
fn files_open_in_every_form_and_at_any_scale() {
    for (text, shapes) in [
        (format!("\u{feff}\r\n{DISC}\r\n"), 1),
        (format!(r#"{{"shape": {DISC}}}"#), 1),
        (format!(r#"{{"scene": [{DISC}, {DISC}], "spawns": [[0, 0], [1e30, 0]]}}"#), 2),
        (r#"{"scene": []}"#.to_owned(), 0),
        (r#"{"half_plane": {"point": [0, 3], "normal": [0, 1]}}"#.to_owned(), 1),
        (r#"{"circle": {"center": [0, 0], "radius": 0}}"#.to_owned(), 1),
        (r#"{"circle": {"center": [0, 0], "radius": 1e-6}}"#.to_owned(), 1),
        (r#"{"circle": {"center": [5e8, 0], "radius": 1e8}}"#.to_owned(), 1),
    ] {
        assert_eq!(Stage::parse(&text).unwrap().shapes.len(), shapes);
        for mode in Mode::ALL {
            let mut playground = opened(&text, mode);
            let frame = playground.frame();
            drag(&mut playground, frame.at(-0.1, -0.1), frame.at(0.1, 0.0));
            assert_eq!(playground.dig.buried_balls(), 0, "{text}");
        }
    }
}

#[test]
fn a_bad_file_is_refused_with_the_place_and_the_cause() {
    for (text, cause) in [
        ("", "EOF"),
        (r#"{"blob": {}}"#, "unknown variant `blob`"),
        (r#"{"scene": [{"circle": {"center": [0, 0], "radius": -1}}]}"#, "radius"),
        (r#"{"scene": [], "spawns": [[1]]}"#, "invalid length"),
    ] {
        let error = Stage::parse(text).err().unwrap().to_string();
        assert!(error.contains(cause) && error.contains("line 1"), "{error}");
    }
}
