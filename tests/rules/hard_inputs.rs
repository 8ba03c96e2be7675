//! Inputs on which an answer was once wrong with no sign of it, or took a search of the level.

use approx::assert_abs_diff_eq;
use carve2d::prelude::*;
use carve2d::{FillRule, Path};

fn ball(radius: f32) -> Mover {
    Circle::from_radius(radius).unwrap().into()
}

fn block(low: [f32; 2], high: [f32; 2]) -> Rect {
    Rect::from_corners(low, high).unwrap()
}

#[test]
fn a_view_of_segments_becomes_a_shape() {
    let [a, b, c, d] = [[0.0, 0.0], [256.0, 0.0], [256.0, 128.0], [0.0, 128.0]];
    for walls in [&[[b, c]][..], &[[a, b], [b, c], [c, d], [d, a]]] {
        let scene: Scene = walls.iter().map(|&[a, b]| (Segment::new(a, b).unwrap(), ())).collect();
        let seen = scene.visibility(Sight::new([40.0, 50.0], 400.0));
        let area = Shape::try_from(&seen).unwrap().boundary().unwrap().area();
        assert_abs_diff_eq!(area / seen.area(), 1.0, epsilon = 1e-4);
    }
}

#[test]
fn a_shared_cubic_leaves_no_seam() {
    let p = [30.0, 20.0];
    let q = [30.0, 70.0];
    let left = Path::start([0.0, 0.0])
        .cubic_to(p, q, [0.0, 100.0])
        .line_to([-60.0, 100.0])
        .line_to([-60.0, 0.0]);
    let right = Path::start([0.0, 100.0])
        .cubic_to(q, p, [0.0, 0.0])
        .line_to([300.0, 0.0])
        .line_to([300.0, 100.0]);
    let whole =
        Shape::<f64>::union([left, right].map(|half| half.fill(FillRule::NonZero).unwrap()));
    let boundary = whole.boundary().unwrap();
    assert_eq!((boundary.loops().count(), boundary.perimeter().round()), (1, 920.0));
}

#[test]
fn a_carve_after_its_near_twins_is_not_dropped() {
    let mut land: Terrain<f64> = Terrain::new(Rect::from_size([64.0, 64.0]).unwrap()).unwrap();
    let center = [-16.478872185422517, -18.375677837043195];
    land.carve(Circle::new(center, 2.880789365355619).unwrap()).unwrap();
    land.fill(Circle::new([-16.478872185425235, -18.375677837036367], 2.8807893653486354).unwrap())
        .unwrap();
    land.carve(Circle::new([-16.47887218542268, -18.375677837043227], 2.8807893653556604).unwrap())
        .unwrap();
    assert!(!land.contains(center));
}

#[test]
fn a_covered_ball_leaves_by_a_shaft_at_any_angle() {
    for angle in [0.0_f32, 0.2, 1.0, 4.0] {
        let rock = block([-200.0, -100.0], [200.0, 80.0]) - block([-4.0, -3.0], [4.0, 90.0]);
        let mut scene: Scene = Scene::new();
        scene.insert(rock.turned(angle).unwrap(), ());
        scene.insert(Circle::new([-4.0, 0.0], 50.0).unwrap(), ());
        let moved = scene.slide(&ball(3.0), [0.0; 2], [0.0; 2], 0.0);
        assert!(!moved.is_stuck() && moved.position.coords.norm() < 58.0, "{angle}: {moved:?}");
        assert!(!scene.overlaps(ball(3.0).shape_at(moved.position).unwrap()));
    }
}

#[test]
fn a_ball_leaves_a_floor_of_tile_bodies_but_crosses_no_wall() {
    let tile = |at: i32| {
        let low = [at % 21, at / 21].map(|it| 16.0 * it as f32);
        (block(low, low.map(|it| it + 16.0)), ())
    };
    let mut scene: Scene = (0..21 * 8).map(tile).collect();
    for start in [[166.0, 90.0], [160.0, 96.0]] {
        let moved = scene.slide(&ball(3.0), start, [0.0; 2], 0.0);
        assert!(!moved.is_stuck());
        assert_abs_diff_eq!(moved.position.y, 131.0, epsilon = 0.01);
    }
    scene.insert(Segment::new([0.0, 112.0], [336.0, 112.0]).unwrap(), ());
    assert_abs_diff_eq!(
        scene.slide(&ball(3.0), [166.0, 90.0], [0.0; 2], 0.0).position.y,
        -3.0,
        epsilon = 0.01
    );
}

#[test]
fn a_sweep_goes_on_to_the_next_surface_that_a_filter_admits() {
    let mut scene: Scene = Scene::new();
    scene.insert(
        block([10.0, -9.0], [12.0, 9.0]).tagged(1) | block([20.0, -9.0], [22.0, 9.0]).tagged(2),
        (),
    );
    let view = scene.filter(|_, hit| hit.tag == Tag(2));
    let notched = Shape::from(
        Polygon::new([[-1.0, -1.0], [1.0, -1.0], [0.0, 0.0], [1.0, 1.0], [-1.0, 1.0]]).unwrap(),
    );
    let ball = ball(1.0);
    for x in [0.0, 11.0] {
        for path in
            [ball.path([x, 0.0], [30.0, 0.0]).turning(1.0), notched.path([x, 0.0], [30.0, 0.0])]
        {
            assert_abs_diff_eq!(view.sweep(path).unwrap().distance, 19.0 - x, epsilon = 1e-3);
        }
    }
}

#[test]
fn a_contact_in_a_maze_is_local_and_says_so() {
    let grid = Grid::new([0.0; 2], [16.0; 2]).unwrap();
    let tile = |[x, y]: [usize; 2]| {
        if y % 2 == 0 || (x + y) % 4 == 0 { Tile::Full(Tag(0)) } else { Tile::Empty }
    };
    let maze: Terrain = Terrain::from_tiles(grid, [101; 2], tile).unwrap();
    let wedged = block([810.0, 815.75], [827.0, 832.75]);
    let contact = maze.contact_with(&wedged, 0.0).unwrap();
    assert_eq!(
        (contact.is_local(), contact.distance, contact.normal.to()),
        (true, -0.75, [0.0, -1.0])
    );
    assert_eq!(wedged.contact_with(&maze, 0.0).unwrap().normal, -contact.normal);
    let outside = maze.contact_with(&block([790.0, -15.0], [807.0, 2.0]), 0.0).unwrap();
    assert_eq!((outside.is_local(), outside.distance), (false, -2.0));

    let touches = |top: f32| maze.touches(&block([790.0, -15.0], [807.0, top]));
    assert_eq!([2.0, 0.0, -0.1].map(touches), [true, true, false]);
}

#[test]
fn a_light_among_far_arcs_does_not_go_out() {
    let rocks: Shape = Circle::new([20016.0, -11976.0], 16.0).unwrap()
        | Circle::new([20008.0, -11984.0], 8.0).unwrap();
    let seen = rocks.visibility(Sight::new([19961.07, -11976.433], 60.0));
    assert!(seen.contains([19940.0, -11976.0]) && seen.area() > 10_000.0);
}

#[test]
fn a_contact_takes_no_corner_for_a_side() {
    let ground = block([19900.0, -50.0], [20000.0, 0.0]);
    let stone = Polygon::new([[19999.98, 20.0], [20009.98, 16.0], [20010.0, 40.0]]).unwrap();
    let contact = ground.contact_with(&stone, 100.0).unwrap();
    assert_abs_diff_eq!(contact.distance, 18.562, epsilon = 0.01);
}

#[test]
fn a_point_on_a_cutter_outside_the_solid_is_not_contained() {
    let bitten: Shape = Rect::new([20000.0, -12050.0], [100.0; 2]).unwrap()
        - Circle::new([19990.33, -12006.713], 20.0).unwrap();
    assert!(!bitten.contains([20009.0, -11999.541]));
}

/// The tolerance is 0.01 here, and the cusp ends at the middle of the box's side.
#[test]
fn a_point_is_not_contained_for_being_near_the_tip_of_a_cusp() {
    let top = block([20000.0, 0.0], [20001.0, 1.0]);
    let cutter = Capsule::new([20000.0, 0.0], [20000.0, -9.0], 1.0).unwrap();
    for turn in 0..60 {
        let pose = Pose::new([0.0; 2], 0.1 * turn as f32).unwrap();
        let cusp = ((top | block([20000.0, -5.0], [20001.0, 0.0])) - cutter).placed(pose);
        assert!(cusp.contains(pose.transform_point([20000.9, 0.9])));
        assert!(!cusp.contains(pose.transform_point([20000.996, -0.028])), "{turn}");
    }
}

#[test]
fn a_mover_that_covers_the_level_is_stuck() {
    let mut land = Terrain::new(block([0.0; 2], [400.0, 200.0])).unwrap();
    for at in 0..60 {
        land.carve(Circle::new([20.0 + 6.0 * at as f32, 100.0], 14.0).unwrap()).unwrap();
    }
    for radius in [6000.0, 1e9] {
        assert!(land.slide(&ball(radius), [200.0, 100.0], [60.0, 0.0], 0.1).is_stuck());
    }
}
