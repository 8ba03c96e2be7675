//! One record of a body's motion: every mover feels it, once, and no query changes it.

use approx::assert_abs_diff_eq;
use carve2d::prelude::*;
use carve2d::{Ball, Crowd, Path, Touches};

const DT: f32 = 1.0 / 60.0;

fn disc(radius: f32) -> Circle {
    Circle::from_radius(radius).unwrap()
}

fn square(side: f32) -> Mover {
    Rect::from_size([side; 2]).unwrap().into()
}

fn at(solid: impl Into<Body>, position: [f32; 2]) -> Body {
    solid.into().with_position(position).unwrap()
}

fn gate() -> Segment {
    Segment::new([0.0, -30.0], [0.0, 30.0]).unwrap()
}

/// Where a slide, a bounce, a ball and a walker end, each of radius 2 and at rest at the origin.
fn ends(scene: &Scene, walker: &mut Walker) -> [f32; 4] {
    let mut balls = [Ball::new([0.0; 2], 2.0, 1.0).unwrap()];
    scene.bounce_balls(&mut balls, DT, 0.0).unwrap();
    [
        scene.slide(walker.mover(), [0.0; 2], [0.0; 2], DT).position.x,
        scene.bounce(walker.mover(), [0.0; 2], [0.0; 2], DT, 0.0).position.x,
        balls[0].position.x,
        walker.walk(scene, [0.0; 2], [0.0; 2], DT).position.x,
    ]
}

#[test]
fn a_paddle_whose_pose_is_set_pushes_every_mover_once() {
    let ways: [fn(&mut Scene, BodyId); 4] = [
        |scene, id| scene.set_position(id, [50.0, 0.0]).unwrap(),
        |scene, id| scene.set_pose(id, Pose::at([50.0, 0.0]).unwrap()).unwrap(),
        |scene, id| scene.set_positions([(id, [-300.0, 0.0]), (id, [50.0, 0.0])]).unwrap(),
        |scene, id| {
            [9.0, 10.0, 50.0].into_iter().for_each(|x| scene.set_position(id, [x, 0.0]).unwrap())
        },
    ];
    for set in ways {
        let mut scene = Scene::new();
        let mut walker = Walker::new(disc(2.0));
        let paddle = scene.insert(at(gate(), [-200.0, 0.0]), ());
        scene.step(DT).unwrap();
        assert_eq!(ends(&scene, &mut walker), [0.0; 4]);
        set(&mut scene, paddle);
        assert_eq!(ends(&scene, &mut walker.clone()), [52.0; 4]);
        let snapshot = scene.snapshot();
        let checksum = scene.checksum();
        scene.step(DT).unwrap();
        assert_eq!(ends(&scene, &mut walker.clone()), [0.0, 0.0, 0.0, 52.0]);
        assert_ne!(scene.checksum(), checksum);
        scene.restore(&snapshot);
        assert_eq!(ends(&scene, &mut walker), [52.0; 4]);
    }
}

#[test]
fn a_scene_that_is_never_stepped_has_no_ghosts() {
    let mut scene = Scene::new();
    let mut walker = Walker::new(disc(2.0));
    let paddle = scene.insert(at(gate(), [-200.0, 0.0]), ());
    ends(&scene, &mut walker);
    scene.set_position(paddle, [1.0, 0.0]).unwrap();
    scene.set_position(paddle, [-9.0, 0.0]).unwrap();
    ends(&scene, &mut walker);
    for _ in 0..3 {
        assert_eq!(ends(&scene, &mut walker), [0.0; 4]);
    }
}

#[test]
fn a_teleport_or_a_new_body_pushes_nothing() {
    let mut scene = Scene::new();
    let mut walker = Walker::new(disc(2.0));
    let old = scene.insert(at(gate(), [-200.0, 0.0]), ());
    scene.step(DT).unwrap();
    ends(&scene, &mut walker);
    let new = scene.insert(at(gate(), [-200.0, 0.0]), ());
    scene.teleport(old, Pose::at([-20.0, 0.0]).unwrap()).unwrap();
    scene.set_positions([(old, [50.0, 0.0]), (new, [50.0, 0.0])]).unwrap();
    assert_eq!(ends(&scene, &mut walker), [0.0; 4]);
}

#[test]
fn other_moves_and_other_queries_change_no_push() {
    for (is_teleport, expected) in [(true, 0.0), (false, 202.0)] {
        let mut scene = Scene::new();
        let mut walker = Walker::new(disc(2.0));
        let wall = scene.insert(at(gate(), [-200.0, 0.0]), ());
        let bullets: Vec<_> =
            (0..100).map(|_| scene.insert(at(disc(1.0), [0.0, 500.0]), ())).collect();
        let _ = walker.walk(&scene, [0.0; 2], [0.0; 2], DT);
        let move_to = if is_teleport { Scene::teleport } else { Scene::set_pose };
        move_to(&mut scene, wall, Pose::at([200.0, 0.0]).unwrap()).unwrap();
        for step in 1..50 {
            let _ = Walker::new(disc(0.1)).walk(&scene, [500.0, 900.0], [0.0; 2], DT);
            Touches::new().continuous(1).update(&scene);
            scene
                .set_positions(bullets.iter().map(|&id| (id, [10.0 * step as f32, 500.0])))
                .unwrap();
        }
        assert_eq!(walker.walk(&scene, [0.0; 2], [0.0; 2], DT).position.x, expected);
    }
}

#[test]
fn a_door_pushes_a_crowd_that_stands_still() {
    let mut scene: Scene = Scene::new();
    let door = scene.insert(at(gate(), [-9.0, 0.0]).with_layers(2), ());
    let [near, far] = [0.0, 90.0].map(|x| scene.insert(at(disc(2.0), [x, 0.0]), ()));
    scene.step(DT).unwrap();
    scene.set_position(door, [40.0, 0.0]).unwrap();
    for _ in 0..2 {
        Crowd::new(1).walls(2).separate(&mut scene);
        assert_eq!([near, far].map(|id| scene.position(id).unwrap().x), [42.0, 90.0]);
    }
}

#[test]
fn a_turning_bat_lifts_a_box_and_a_sharp_tip() {
    let tip =
        Mover::try_from(Polygon::new([[0.0, -4.0], [4.0, 4.0], [-4.0, 4.0]]).unwrap()).unwrap();
    let thin = Shape::from(Segment::new([-150.0, 0.0], [150.0, 0.0]).unwrap());
    for (bat, mover, y) in
        [(thin, square(8.0), 4.0), (Rect::from_size([300.0, 2.0]).unwrap().into(), tip, 5.0)]
    {
        let mut scene: Scene = Scene::new();
        let id = scene.insert(bat, ());
        scene.set_velocity(id, [0.0; 2], 3.0).unwrap();
        let moved = scene.slide(&mover, [110.0, y], [100.0, 0.0], DT);
        assert!(!moved.is_stuck() && moved.contacts().iter().all(|hit| hit.normal.y > 0.9));
        assert_abs_diff_eq!(moved.position.y - y, 5.7, epsilon = 0.2);
    }
}

#[test]
fn a_turning_sweep_has_the_normal_of_its_own_side() {
    let floor: Segment = Segment::new([19947.0, -12067.0], [19967.0, -12067.0]).unwrap();
    let block = Shape::from(Rect::from_size([22.0, 16.0]).unwrap());
    for shape in [&block - Circle::new([0.0, 8.0], 3.0).unwrap(), block] {
        let hit = floor.sweep(shape.path([19964.0, -12059.0], [0.0; 2]).turning(-2.5)).unwrap();
        assert!(hit.normal.y > 0.0, "{hit:?}");
    }
}

#[test]
fn a_corner_that_turns_carries_a_box() {
    let corners = [[-100.0, -100.0], [100.0, -100.0], [100.0, 100.0], [-100.0, 100.0]];
    let mut scene: Scene<(), f64> = Scene::new();
    let room = scene.insert(Path::from_points(corners).close().walls().unwrap(), ());
    scene.set_velocity(room, [0.0; 2], 0.5).unwrap();
    let mover = Mover::from(Rect::from_size([12.0, 24.0]).unwrap());
    let moved = scene.bounce(&mover, [94.0, -88.0], [0.0; 2], 1.0 / 60.0, 0.0);
    scene.step(1.0 / 60.0).unwrap();
    assert!(!moved.is_stuck() && !scene.overlaps(mover.shape_at(moved.position).unwrap()));
}

#[test]
fn balls_that_overlap_a_little_are_not_moved_by_a_wall_that_is_far() {
    let mut scene: Scene = Scene::new();
    let wall = scene.insert(Rect::new([-20.0, 0.0], [4.0, 100.0]).unwrap(), ());
    scene.set_velocity(wall, [100.0, 0.0], 0.0).unwrap();
    let mut balls = [0.0, 9.99].map(|y| Ball::new([0.0, y], 5.0, 1.0).unwrap());
    assert_eq!(scene.bounce_balls(&mut balls, DT, 0.5).unwrap(), []);
    assert_eq!(balls.map(|ball| ball.position.x), [0.0; 2]);
}

#[test]
fn a_smooth_drum_that_spins_leaves_its_contents_still() {
    for (spin, mover) in
        [1.0, 20.0].into_iter().flat_map(|it| [(it, square(16.0)), (it, disc(8.0).into())])
    {
        let mut scene: Scene = Scene::new();
        let drum = scene.insert(Shape::ring([0.0; 2], 100.0, 110.0).unwrap(), ());
        let start = scene.slide(&mover, [0.0; 2], [0.0, -200.0], 1.0).position;
        scene.set_velocity(drum, [0.0; 2], spin).unwrap();
        let mut position = start;
        let mut velocity = [0.0_f32; 2];
        for _ in 0..120 {
            let moved = scene.slide(&mover, position, [velocity[0], velocity[1] - 15.0], DT);
            scene.step(DT).unwrap();
            (position, velocity) = (moved.position, moved.velocity.into());
            assert_abs_diff_eq!(position, start, epsilon = 0.01);
        }
    }
}

#[test]
fn every_mover_passes_a_one_way_body_from_one_side_only() {
    let solids = [Body::new(gate()), Body::new(Rect::from_size([3.0, 60.0]).unwrap())];
    for (solid, spin) in solids.iter().flat_map(|solid| [(solid, 0.0), (solid, 0.01)]) {
        let mut scene: Scene = Scene::new();
        let turned_round = Pose::IDENTITY.mirrored();
        let id = scene
            .insert(solid.clone().with_one_way([-1.0, 0.0]).unwrap().with_pose(turned_round), ());
        scene.set_velocity(id, [0.0; 2], spin).unwrap();
        let mover = Mover::from(disc(2.0));
        for x in [-20.0, 20.0] {
            let velocity = [-2.0 * x, 0.0];
            let mut balls = [Ball::new([x, 0.0], 2.0, 1.0).unwrap().with_velocity(velocity)];
            scene.bounce_balls(&mut balls, 1.0, 0.0).unwrap();
            let ends = [
                scene.slide(&mover, [x, 0.0], velocity, 1.0).position.x,
                Walker::new(mover.clone()).walk(&scene, [x, 0.0], velocity, 1.0).position.x,
                balls[0].position.x,
            ];
            assert!(ends.iter().all(|&end| end > 1.9 && (end < 4.0) == (x > 0.0)), "{ends:?}");
            for turn in [0.0, 1.0] {
                assert_eq!(
                    scene.sweep(square(2.0).path([x, 0.0], velocity).turning(turn)).is_some(),
                    x > 0.0
                );
            }
            assert!(!scene.is_clear([x, 0.0], [-x, 0.0]));
        }
        scene.set_one_way(id, None).unwrap();
        assert!(scene.slide(&mover, [-20.0, 0.0], [40.0, 0.0], 1.0).position.x < 0.0);
    }
    assert!(Body::new(gate()).with_one_way([0.0; 2]).is_err());
}

#[test]
fn a_mover_stays_on_a_one_way_slope_that_rocks_or_stands() {
    for (spin, mover) in
        [0.0, 0.3].into_iter().flat_map(|it| [(it, square(8.0)), (it, disc(4.0).into())])
    {
        let mut scene: Scene = Scene::new();
        let plank =
            Body::new(Segment::new([-900.0, 0.0], [900.0, 0.0]).unwrap()).with_one_way([0.0, 1.0]);
        let id =
            scene.insert(plank.unwrap().with_pose(Pose::new([20_000.0, 0.0], 0.2).unwrap()), ());
        let mut position = [20_000.0, 9.0].into();
        for frame in 0..4000 {
            let way = if (frame + 20) / 40 % 2 == 0 { 1.0 } else { -1.0 };
            scene.set_velocity(id, [0.0; 2], spin * way).unwrap();
            let moved = scene.slide(&mover, position, [17.0 + 90.0 * way, -90.0], DT);
            scene.step(DT).unwrap();
            position = moved.position;
            assert!(scene.pose(id).unwrap().inverse_transform_point(position).y > 3.9, "{frame}");
        }
    }
}

#[test]
fn the_bodies_of_a_group_do_not_meet() {
    let part = Body::new(disc(2.0)).with_group(7);
    let mut scene: Scene = [(part.clone(), ()), (at(part, [1.0, 0.0]), ())].into_iter().collect();
    let [hero, shield] = [0, 1].map(|at| scene.iter().nth(at).unwrap().0);
    let before = scene.snapshot();
    let mut touches = Touches::new();
    assert_eq!(
        (scene.pairs().len(), touches.update(&scene).len(), scene.separate(1, 0)),
        (0, 0, 0.0)
    );
    assert!(scene.met_by(hero).unwrap().is_clear([-9.0, 0.0], [9.0, 0.0]));

    scene.set_group(shield, Some(8)).unwrap();
    assert_eq!((scene.pairs().len(), touches.update(&scene).len()), (1, 1));
    assert!(!scene.met_by(hero).unwrap().is_clear([-9.0, 0.0], [9.0, 0.0]));
    scene.restore(&before);
    assert_eq!((scene.group_of(shield), touches.update(&scene).len()), (Some(7), 1));
    scene.remove(shield);
    let next = scene.insert(disc(1.0), ());
    assert_eq!(scene.group_of(next), None);
}

#[test]
fn a_top_down_mover_rides_a_floor_that_turns() {
    let mut scene: Scene = Scene::new();
    let floor = scene.insert(Body::new(disc(90.0)).with_layers(2), ());
    let mut position = [50.0, 0.0].into();
    for frame in 1..=100 {
        scene.step(DT).unwrap();
        scene
            .set_pose(floor, Pose::new([frame as f32, 0.0], 0.05 * frame as f32).unwrap())
            .unwrap();
        let ride = scene.velocity_at(floor, position, DT).unwrap();
        position = scene.layers(1).slide(&square(4.0), position, ride, DT).position;
    }
    let seen = scene.pose(floor).unwrap().inverse_transform_point(position);
    assert_abs_diff_eq!(seen, [50.0, 0.0].into(), epsilon = 0.01);
    assert!(scene.velocity_at(floor, position, 0.0).is_err());
}

#[test]
fn a_door_may_push_a_body_as_far_as_a_wall() {
    let mut scene: Scene = Scene::new();
    let door = scene.insert(at(gate(), [-10.0, 0.0]), ());
    scene.insert(Body::new(disc(2.0)).with_layers(2), ());
    let open = Pose::at([30.0, 0.0]).unwrap();
    assert_eq!(scene.room_to_move(door, open, 2), Ok(1.0));
    scene.insert(at(gate(), [14.0, 0.0]), ());
    assert_eq!([2, 4].map(|layers| scene.room_to_move(door, open, layers)), [Ok(0.5), Ok(1.0)]);

    // A lid that swings down on a ball in a corner.
    let mut scene: Scene = Scene::new();
    scene.insert(!Rect::from_corners([-50.0, 0.0], [22.0, 99.0]).unwrap(), ());
    scene.insert(at(disc(2.0), [20.0, 2.0]).with_layers(2), ());
    let lid = Body::new(Segment::new([0.0; 2], [40.0, 0.0]).unwrap());
    let lid = scene.insert(lid.with_pose(Pose::new([0.0; 2], 1.0).unwrap()), ());
    let share = scene.room_to_move(lid, Pose::IDENTITY, 2).unwrap();
    assert_abs_diff_eq!(1.0 - share, 2.0 * 0.1_f32.atan(), epsilon = 1e-3);
}

#[test]
fn a_door_stops_on_the_head_of_a_hero_who_stands_in_water_among_coins() {
    const WALLS: u32 = 1;
    const HEROES: u32 = 2;
    const COINS: u32 = 4;
    const WATER: Tag = Tag(1);
    for depth in [3.0, 10.0, 20.0, 40.0] {
        let ground = Rect::from_corners([-99.0, -9.0], [99.0, 0.0]).unwrap();
        let water = Rect::from_corners([-99.0, 0.0], [99.0, depth]).unwrap().tagged(WATER);
        let mut scene: Scene = Scene::new();
        scene.insert(Terrain::new(ground | water).unwrap(), ());
        scene.insert(at(disc(2.0), [0.0, 20.0]).with_layers(COINS), ());
        let hero = Rect::new([0.0, 12.0], [12.0, 24.0]).unwrap();
        scene.insert(Body::new(hero).with_layers(HEROES), ());
        let door = scene.insert(Rect::from_corners([-4.0, 50.0], [4.0, 100.0]).unwrap(), ());
        let shut = Pose::at([0.0, -50.0]).unwrap();
        let share = scene.layers(WALLS).without_tags([WATER]).room_to_move(door, shut, HEROES);
        assert_abs_diff_eq!(share.unwrap(), 26.0 / 50.0, epsilon = 1e-5);
        assert_eq!(scene.layers(COINS).room_to_move(door, shut, HEROES), Ok(1.0));
    }
}

#[test]
fn a_row_of_crates_is_pushed_up_a_slope_and_not_up_a_steep_one() {
    for (rise, goes_up) in [(0.0001, true), (0.3, true), (1.0, true), (2.0, false)] {
        let ground =
            [[-99.0, -9.0], [400.0, -9.0], [400.0, 300.0 * rise], [100.0, 0.0], [-99.0, 0.0]];
        let mut scene: Scene = Scene::new();
        scene.insert(Body::new(Polygon::new(ground).unwrap()).with_layers(2), ());
        let block = Rect::from_size([16.0; 2]).unwrap();
        let [hero, _, far] = [0.0, 20.0, 40.0].map(|x| scene.insert(at(block, [x, 8.0]), ()));
        for _ in 0..100 {
            let position = scene.position(hero).unwrap();
            let shoved =
                scene.except(hero).shove(&block.into(), position, [2.0, 0.0], 1, 2).unwrap();
            scene.set_positions(shoved.moves).unwrap();
            scene.set_position(hero, position + shoved.offset).unwrap();
            assert_eq!(scene.pairs(), []);
        }
        let expected = if goes_up { [232.0, 8.0 + 140.0 * rise] } else { [92.0, 8.0] };
        assert_abs_diff_eq!(scene.position(far).unwrap(), expected.into(), epsilon = 0.01);
    }
}

#[test]
fn a_hull_holds_its_shape_in_any_pose() {
    let pose = Pose::new([3.0, -1.0], 0.7).unwrap().with_scale(1.5).unwrap().mirrored();
    for shape in [
        Shape::from(Rect::from_size([4.0, 2.0]).unwrap()),
        Segment::new([0.0; 2], [1.0, 2.0]).unwrap().into(),
        Shape::ellipse([1.0, 0.0], [9.0, 2.0]).unwrap(),
        Shape::regular_polygon([0.0; 2], 5.0, 1000).unwrap(),
        disc(3.0) - Circle::new([2.0, 0.0], 2.0).unwrap(),
        disc(3.0) | Circle::new([9.0, 0.0], 1.0).unwrap(),
    ] {
        let mover = Mover::hull_of(&shape).unwrap().placed(pose).unwrap();
        for angle in (0..40).map(|at| 0.157 * at as f32) {
            let normal = [angle.cos(), angle.sin()];
            let wall = HalfPlane::new(normal.map(|it| -40.0 * it), normal).unwrap();
            let way = normal.map(|it| -80.0 * it);
            let exact = wall.contact_with(&shape.placed(pose), 99.0).unwrap().distance;
            let short = exact - wall.sweep(mover.path([0.0; 2], way)).unwrap().distance;
            assert!((-1e-3..0.02).contains(&short), "{short} for {shape:?}");
        }
    }
    assert!(Mover::hull_of(!disc(1.0)).is_err() && Mover::hull_of(disc(1.0) - disc(2.0)).is_err());
}

#[test]
fn a_wall_pushes_a_walker_however_often_it_moves_between_walks() {
    fn nudge(scene: &mut Scene, id: BodyId) {
        scene.set_position(id, [scene.position(id).unwrap().x + 5.0, 0.0]).unwrap();
    }
    fn tilt(scene: &mut Scene, id: BodyId) {
        let pose = scene.pose(id).unwrap();
        scene.set_pose(id, pose.with_angle(pose.angle() + 0.001).unwrap()).unwrap();
    }
    fn step(scene: &mut Scene, _: BodyId) {
        scene.step(DT).unwrap();
    }
    type Edit = fn(&mut Scene, BodyId);
    let frames: [(f32, &[Edit]); 4] = [
        (0.0, &[nudge, tilt]),
        (300.0, &[step, tilt]),
        (0.0, &[nudge, step, nudge]),
        (300.0, &[step, step]),
    ];
    for (speed, edits) in frames {
        let mut scene: Scene = Scene::new();
        let wall = scene.insert(at(gate(), [-23.0, 0.0]), ());
        scene.set_velocity(wall, [speed, 0.0], 0.0).unwrap();
        let mut walker = Walker::new(disc(2.0));
        let mut position = walker.walk(&scene, [0.0; 2], [0.0; 2], DT).position;
        for _ in 0..20 {
            edits.iter().for_each(|edit| edit(&mut scene, wall));
            position = walker.walk(&scene, position, [0.0; 2], DT).position;
        }
        assert_abs_diff_eq!(position.x, scene.position(wall).unwrap().x + 2.0, epsilon = 0.1);
    }
}

fn room<T: carve2d::Scalar>(half: T) -> Shape<T> {
    let corners = [[-half, -half], [half, -half], [half, half], [-half, half]];
    Path::from_points(corners).close().walls().unwrap()
}

#[test]
fn a_room_that_shrinks_pushes_a_walker() {
    let mut scene: Scene = Scene::new();
    let walls = scene.insert(room(100.0), ());
    let mut walker = Walker::new(disc(2.0));
    let mut position = walker.walk(&scene, [88.0, 0.0], [0.0; 2], DT).position;
    for frame in 1..10 {
        scene
            .set_pose(walls, Pose::IDENTITY.with_scale(1.0 - 0.05 * frame as f32).unwrap())
            .unwrap();
        position = walker.walk(&scene, position, [0.0; 2], DT).position;
    }
    assert_abs_diff_eq!(position.x, 53.0, epsilon = 1e-3);
}

#[test]
fn a_point_stays_on_its_side_of_a_turning_wall() {
    for spin in [0.5, 3.0, 10.0] {
        for (x, velocity) in (2..10).flat_map(|x| [-100.0, 0.0, 100.0].map(|v| (x, [v, -100.0]))) {
            let mut scene: Scene<(), f64> = Scene::new();
            let wall = scene.insert(Segment::new([-100.0, 0.0], [100.0, 0.0]).unwrap(), ());
            scene.set_velocity(wall, [0.0; 2], spin).unwrap();
            let moved =
                scene.slide(&Mover::point(), [10.0 * f64::from(x), 1.0], velocity, 1.0 / 60.0);
            scene.step(1.0 / 60.0).unwrap();
            assert!(scene.pose(wall).unwrap().inverse_transform_point(moved.position).y >= 0.0);
        }
    }
}

/// Its end then travels with the corner, for which the search for contacts once took seconds.
#[test]
fn a_segment_is_carried_by_its_end_in_the_corner_of_a_spinning_room() {
    let mut scene: Scene<(), f64> = Scene::new();
    let walls = scene.insert(room(120.0), ());
    scene.teleport(walls, Pose::new([0.0; 2], -0.7649999999999992).unwrap()).unwrap();
    scene.set_velocity(walls, [0.0; 2], -0.8999999999999999).unwrap();
    let stick = Segment::new([-4.0, 0.0], [4.0, 0.0]).unwrap().into();
    let start = [-164.62927685892103, -4.460861429480604];
    let moved = scene.slide(&stick, start, [-232.06295898869269, 340.76457810940707], 1.0 / 60.0);
    assert!(!moved.is_stuck());
    assert_abs_diff_eq!(
        (moved.position.x - 4.0).hypot(moved.position.y),
        120.0_f64.hypot(120.0),
        epsilon = 1e-6
    );
}

#[test]
fn movers_that_have_bodies_do_not_crush_each_other() {
    for round in 0..12 {
        let mut scene: Scene = Scene::new();
        scene.insert(room(50.0), ());
        let place =
            |k: i32| [14.0 * k as f32 - 35.0, ((k + 1) * (round + 3) * 17 % 60 - 30) as f32];
        let ids = [0, 1, 2, 3, 4, 5]
            .map(|k| scene.insert(at(Rect::from_size([10.0; 2]).unwrap(), place(k)), ()));
        let goal = carve2d::nalgebra::Point2::new(80.0, 13.0 * round as f32 - 70.0);
        for _ in 0..120 {
            scene.step(DT).unwrap();
            for id in ids {
                let position = scene.position(id).unwrap();
                let velocity = (goal - position).normalize() * 120.0;
                let moved = scene.except(id).slide(&square(10.0), position, velocity, DT);
                assert!(!moved.is_stuck());
                scene.set_position(id, moved.position).unwrap();
            }
        }
    }
}

#[test]
fn a_ceiling_that_slides_over_a_walker_stops_its_jump() {
    let mut scene: Scene = Scene::new();
    scene.insert(Rect::from_corners([-99.0, -9.0], [99.0, 0.0]).unwrap(), ());
    let ceiling = scene.insert(Rect::from_corners([-50.0, 24.0], [50.0, 34.0]).unwrap(), ());
    let mut walker = Walker::new(square(24.0));
    for frame in 1..10 {
        scene.set_position(ceiling, [frame as f32, 0.0]).unwrap();
        let rise = if frame == 4 { 600.0 } else { -10.0 };
        assert_eq!(walker.walk(&scene, [0.0, 12.0], [0.0, rise], DT).position.y, 12.0);
        scene.step(DT).unwrap();
    }
}

#[test]
fn a_thin_wall_with_a_velocity_drives_a_crowd_before_it() {
    for (speed, spin) in [(900.0, 0.0), (0.0, 6.0)] {
        let mut scene: Scene = Scene::new();
        let wall = Segment::new([0.0, -3000.0], [0.0, 3000.0]).unwrap();
        let wall = scene.insert(Body::new(wall).with_layers(2), ());
        let unit = Body::new(Circle::from_radius(2.0).unwrap());
        let place = |at: u16| [30.0 + 4.0 * f32::from(at % 5), -100.0 - 4.0 * f32::from(at / 5)];
        let units: Vec<_> = (0..25)
            .map(|at| scene.insert(unit.clone().with_position(place(at)).unwrap(), ()))
            .collect();
        scene.set_velocity(wall, [speed, 0.0], spin).unwrap();
        for frame in 0..20 {
            scene.separate(1, 2);
            scene.step(1.0 / 60.0).unwrap();
            let pose = scene.pose(wall).unwrap();
            for &id in &units {
                let ahead = pose.inverse_transform_point(scene.position(id).unwrap()).x;
                assert!(ahead > 1.9, "{ahead} in frame {frame}, at {speed} and {spin}");
            }
        }
    }
}

#[test]
fn a_closing_wedge_shifts_a_mover_but_does_not_fling_it() {
    let mut scene: Scene = Scene::new();
    scene.insert(HalfPlane::new([0.0; 2], [0.0, 1.0]).unwrap(), ());
    let lid = scene.insert(HalfPlane::new([0.0, 2.01], [0.05, -1.0]).unwrap(), ());
    scene.set_velocity(lid, [0.0, -10.0], 0.0).unwrap();
    let ball = Circle::from_radius(1.0).unwrap().into();
    let moved = scene.slide(&ball, [0.0, 1.0], [0.0; 2], 0.1);
    assert!(!moved.is_stuck() && moved.position.x > 19.0, "{moved:?}");
    assert!(moved.velocity.norm() < 40.0, "{moved:?}");
}

#[test]
fn a_wall_does_not_turn_a_crate_into_the_mover() {
    let mut scene: Scene = Scene::new();
    scene.insert(Body::new(Circle::from_radius(120.0).unwrap().complement()).with_layers(2), ());
    let log = Capsule::new([0.0, -3.0], [0.0, 3.0], 2.5).unwrap();
    scene.insert(Body::new(log).with_position([113.6722, 26.27464]).unwrap(), ());
    let hero = Mover::from(Rect::from_size([8.0, 10.0]).unwrap());
    let start = carve2d::nalgebra::Point2::new(107.1722, 29.137999);
    let free = scene.shove(&hero, start, [0.36739552, 3.9830918], 1, 2);
    assert_eq!(scene.layers(1).push_out(&hero, start + free, 9.0), Some([0.0; 2].into()));
}
