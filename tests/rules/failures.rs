//! No failure is silent (rule 15).

use carve2d::prelude::*;
use carve2d::{Ball, Ending, Error, Path, Touch, Touches, nalgebra::Vector2};
use std::panic::{AssertUnwindSafe, catch_unwind};

const DT: f32 = 1.0 / 60.0;

fn disc(radius: f32) -> Circle {
    Circle::from_radius(radius).unwrap()
}

fn floor() -> Rect {
    Rect::from_corners([-50.0, -4.0], [50.0, 0.0]).unwrap()
}

#[track_caller]
fn assert_panics<Value>(cause: &str, call: impl FnOnce() -> Value) {
    let said = catch_unwind(AssertUnwindSafe(call)).err().unwrap().downcast::<String>().unwrap();
    assert!(said.contains(cause), "{said}");
}

#[test]
fn a_move_with_bad_input_gives_it_back_and_says_so() {
    let ball = disc(1.0).into();
    let lost = floor().slide(&ball, [f32::NAN, 5.0], [1.0, 2.0], DT);
    assert!(lost.position.x.is_nan() && lost.position.y == 5.0 && lost.is_stuck());
    assert_eq!((lost.ending(), lost.time_left()), (Ending::BadInput, DT));
    let backward = floor().slide(&ball, [0.0, 5.0], [1.0, 2.0], -1.0);
    assert_eq!((backward.ending(), backward.position.to()), (Ending::BadInput, [0.0, 5.0]));
    assert!(
        !floor().is_clear([f32::NAN, 5.0], [0.0, 5.0])
            && !floor().is_clear([0.0, 5.0], [f32::NAN, 5.0])
    );
}

#[test]
fn a_move_says_why_it_ended() {
    let room = !Rect::from_size([4.0; 2]).unwrap();
    let ball = disc(1.0).into();
    let ending = |speed: f32, response| {
        room.advance(&ball, [0.0; 2], [speed, 0.0], 1.0, |_| response).ending()
    };
    assert_eq!(ending(9.0, Response::Slide), Ending::Done);
    assert_eq!(ending(9.0, Response::Stop), Ending::Stopped);
    assert_eq!(ending(900.0, Response::Bounce(1.0)), Ending::OutOfContacts);
    for bad in [Response::Bounce(f32::NAN), Response::Bounce(-1.0), Response::Slide.friction(-1.0)]
    {
        assert_eq!(ending(9.0, bad), Ending::BadInput);
    }
    assert_eq!(room.slide(&disc(3.0).into(), [0.0; 2], [0.0; 2], DT).ending(), Ending::Stuck);
}

#[test]
fn a_ball_says_when_its_bounces_become_elastic() {
    let mut balls = [Ball::new([0.0; 2], 1.0, 1.0).unwrap().with_velocity([900.0, 0.0])];
    let hits = (!Rect::from_size([4.0; 2]).unwrap()).bounce_balls(&mut balls, 0.1, 0.99).unwrap();
    assert_eq!([hits[15].restitution, hits[16].restitution], [0.99, 1.0]);
}

#[test]
fn a_sweep_of_any_turn_meets_a_wall() {
    let blade = Segment::new([0.0; 2], [4.0, 0.0]).unwrap();
    let wall = HalfPlane::new([14.0, 0.0], [-1.0, 0.0]).unwrap();
    let mover = Mover::from(blade);
    let shape = Shape::from(blade);
    for turn in [999.0_f32, 1001.0, -1e9] {
        for path in [mover.path([0.0; 2], [20.0, 0.0]), shape.path([0.0; 2], [20.0, 0.0])] {
            assert!((0.499..0.51).contains(&wall.sweep(path.turning(turn)).unwrap().time()));
        }
    }
    assert_eq!(wall.sweep(mover.path([0.0; 2], [0.0; 2]).turning(1e9)), None);
}

#[test]
fn an_endless_shape_has_no_path() {
    assert_eq!((!disc(1.0)).try_path([0.0; 2], [1.0; 2]).err(), Some(Error::Endless));
    assert_panics("endless", || _ = (!disc(1.0)).path([0.0; 2], [1.0; 2]));
}

#[test]
fn a_bad_setting_is_refused_where_it_is_set() {
    let walker = || Walker::new(disc(1.0));
    assert_panics("max_slope, in radians, is past the limit", || walker().max_slope(45.0));
    assert_panics("step is negative: -4", || walker().step(-4.0));
    assert_panics("snap is not finite", || walker().snap(f32::NAN));
    assert_panics("up is zero", || walker().up([0.0; 2]));
    let mut upright = walker().max_slope(std::f32::consts::FRAC_PI_2);
    let mut settings = upright.settings();
    settings.max_slope = 45.0;
    assert!(matches!(upright.set_settings(settings), Err(Error::PastLimit { .. })));
}

#[test]
fn a_scene_takes_no_body_that_is_past_the_limits() {
    let giant = || Body::new(disc(1e10)).with_pose(Pose::IDENTITY.with_scale(1e10).unwrap());
    let doubled = (0..30).fold(Shape::from(disc(1.0)), |it, _| it.clone() | it);
    let mut scene: Scene = Scene::new();
    assert_panics("past the limit", || scene.insert(giant(), ()));
    assert_panics("past the limit", || scene.insert(doubled, ()));
    assert_panics("past the limit", || Scene::from_iter([(giant(), ())]));
    assert!(scene.try_insert(giant(), ()).is_err() && scene.is_empty());
}

#[test]
fn a_walker_does_not_ride_a_body_of_another_scene() {
    let level = |x: f32| -> Scene {
        Scene::from_iter([(Body::new(floor()).with_position([x, 0.0]).unwrap(), ())])
    };
    let loaded = |scene: &Scene| -> Scene {
        serde_json::from_str(&serde_json::to_string(scene).unwrap()).unwrap()
    };
    let mut first = level(0.0);
    let mut walker = Walker::new(disc(1.0));
    assert!(walker.walk(&first, [0.0, 1.0], [0.0, -9.0], DT).ground().is_some());
    let end = |scene: &Scene| walker.clone().walk(scene, [0.0, 1.0], [0.0, -9.0], DT).position.x;
    assert_eq!([end(&level(20.0)), end(&loaded(&level(20.0)))], [0.0; 2]);

    first.set_position(first.bodies_at([0.0, -1.0])[0], [20.0, 0.0]).unwrap();
    assert_eq!([end(&first), end(&first.clone()), end(&loaded(&first))], [20.0; 3]);
}

#[test]
fn touches_end_with_their_scene() {
    let level = || -> Scene { Scene::from_iter([(disc(1.0), ()), (disc(2.0), ())]) };
    let first = level();
    let (a, b) = first.pairs()[0];
    let mut touches = Touches::new();
    assert_eq!(touches.update(&first), [Touch::Began(a, b)]);
    assert_eq!(touches.update(&first.clone()), []);
    assert_eq!(touches.update(&level()), [Touch::Ended(a, b), Touch::Began(a, b)]);
}

#[test]
fn a_restore_says_what_to_draw_again() {
    let mut scene: Scene = Scene::new();
    let [dug, other] = [(); 2].map(|()| scene.insert(Terrain::new(floor()).unwrap(), ()));
    let before = scene.snapshot();
    let dig = scene.carve(dug, Circle::new([0.0, -2.0], 1.0).unwrap()).unwrap();
    scene.set_position(other, [9.0; 2]).unwrap();
    assert_eq!(scene.restore_with_changes(&before), [(dug, dig)]);

    scene.remove(other);
    let changes = scene.restore_with_changes(&before);
    assert_eq!(
        (changes.len(), changes[0].0, changes[0].1.bounds().unwrap().size().x),
        (1, other, 100.0)
    );
}

#[test]
fn arithmetic_lets_nan_through() {
    let vector = Vector2::new(3.0_f32, -4.0);
    let answers =
        [vector.turned(f32::NAN), vector.reflected([0.0; 2]), vector.pushed_back([0.0, 1.0], -1.0)];
    assert!(answers.iter().all(|answer| answer.x.is_nan()));
    assert!(
        Pose::IDENTITY.with_scale(1e15).unwrap().transform_point([1e30_f32, 0.0]).x.is_infinite()
    );
}

#[test]
fn a_regular_polygon_has_three_sides_or_more() {
    assert!(matches!(Shape::regular_polygon([0.0_f32; 2], 1.0, 2), Err(Error::TooSmall { .. })));
}

#[test]
fn a_terrain_refuses_a_segment_that_it_would_lose() {
    let wall = Segment::new([0.0, -2.0], [0.0, 9.0]).unwrap();
    assert!(matches!(Terrain::new(wall), Err(Error::TooThin { .. })));
    assert!(matches!(Terrain::new(floor() | wall), Err(Error::TooThin { .. })));
    let mut scene: Scene = Scene::new();
    let land = scene.insert(Terrain::new(floor()).unwrap(), ());
    let before = scene.checksum();
    assert!(matches!(scene.fill(land, wall), Err(Error::TooThin { .. })));
    assert!(matches!(scene.fill(land, disc(3.0) | wall), Err(Error::TooThin { .. })));
    assert!(scene.carve(land, wall).unwrap().is_empty());
    assert!(scene.fill(land, disc(0.0)).unwrap().is_empty());
    assert_eq!(scene.checksum(), before);
    assert!(Terrain::new(disc(20.0) | wall).is_ok());
}

#[test]
fn a_curved_wall_is_not_lost_in_a_huge_union() {
    let rail: Shape = Path::start([0.0, 9.0]).arc_to([5.0, 14.0], [10.0, 9.0]).walls().unwrap();
    for width in [1e2, 1e3, 1e4, 1e5, 1e6] {
        let both = &rail | Rect::from_corners([-width, -4.0], [width, 0.0]).unwrap();
        match both.boundary() {
            Ok(boundary) => assert_eq!(boundary.islands().len(), 2, "{width}"),
            Err(error) => assert!(matches!(error, Error::TooThin { .. }) && width > 1e3),
        }
    }
}

#[test]
fn no_way_is_free_through_a_shape_that_is_past_the_limits() {
    let huge = Shape::from(disc(1e15)).scaled(1e15).unwrap();
    assert!(!huge.is_clear([0.0; 2], [1.0, 0.0]));
    let moved = huge.slide(&disc(1.0).into(), [0.0; 2], [1.0, 0.0], DT);
    assert_eq!(moved.ending(), Ending::BadInput);
    let walked = Walker::new(disc(1.0)).walk(&huge, [0.0; 2], [1.0, 0.0], DT);
    assert_eq!(walked.ending(), Ending::BadInput);
}

#[test]
fn bad_waypoints_are_refused() {
    let mut scene: Scene = Scene::new();
    scene.insert(floor(), ());
    let shot = scene.insert(Body::new(disc(1.0)).with_position([0.0, 9.0]).unwrap(), ());
    let way = [[0.0, -9.0], [f32::NAN, 0.0]];
    let mut touches = Touches::new();
    assert!(touches.try_add_waypoints(shot, way).is_err());
    assert_eq!(touches.update(&scene), []);
    assert_panics("waypoint", || touches.add_waypoints(shot, way));
    let moved = scene.slide(&disc(1.0).into(), way[1], [0.0; 2], DT);
    assert_eq!(moved.waypoints().count(), 0);
}

#[test]
fn a_shove_with_bad_input_has_a_cause() {
    let scene: Scene = Scene::new();
    let shoved = scene.layers(3).shove(&disc(1.0).into(), [0.0; 2], [f32::NAN, 0.0], 1, 2);
    assert!(matches!(shoved, Err(Error::NotFinite { .. })));
}

#[test]
fn a_mesh_is_as_fine_as_was_asked_or_is_refused() {
    let boundary = Shape::<f64>::from(Circle::from_radius(1.0).unwrap()).boundary().unwrap();
    assert!(boundary.triangles(1e-6).is_ok());
    assert!(matches!(boundary.triangles(1e-9), Err(Error::PastLimit { .. })));
    assert!(matches!(boundary.triangles(f64::NAN), Err(Error::NotFinite { .. })));
}

#[test]
fn a_miter_that_would_pass_the_limit_is_refused() {
    let hairpin = carve2d::Path::<f64>::from_points([[0.0, 0.0], [1e14, 0.0], [0.0, 1e8]]);
    let stroke = hairpin.stroke_with(1e14, carve2d::Join::Miter(1e15), carve2d::Cap::Butt);
    assert!(matches!(stroke, Err(Error::PastLimit { .. })), "{stroke:?}");
}
