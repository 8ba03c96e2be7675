//! Moves among bodies that have a velocity, and responses with friction.

use approx::assert_abs_diff_eq;
use carve2d::Error;
use carve2d::prelude::*;

both_scalars!(
    const CLOSE: T = 4096.0 * T::EPSILON;

    fn ball() -> Mover<T> {
        Circle::from_radius(1.0).unwrap().into()
    }

    fn wall(scene: &mut Scene<(), T>, x: T, speed: T) -> BodyId {
        let id = scene.insert(Segment::new([x, -900.0], [x, 900.0]).unwrap(), ());
        scene.set_velocity(id, [speed, 0.0], 0.0).unwrap();
        id
    }

    #[test]
    fn a_paddle_pushes_a_resting_ball_at_any_speed() {
        for speed in [5.0, 100.0, 1e5] {
            let mut scene = Scene::new();
            wall(&mut scene, -4.0, speed);
            let moved = scene.slide(&ball(), [0.0; 2], [0.0, 2.0], 1.0);
            assert_abs_diff_eq!(moved.position, [speed - 3.0, 2.0].into(), epsilon = CLOSE * speed);
            assert_abs_diff_eq!(moved.contacts()[0].time(), 3.0 / speed, epsilon = CLOSE);
            assert_eq!(
                (moved.contacts().len(), moved.contacts()[0].velocity().y, moved.is_stuck()),
                (1, 2.0, false)
            );
        }
    }

    #[test]
    fn a_ball_is_not_stopped_by_a_wall_that_has_left() {
        let mut scene = Scene::new();
        wall(&mut scene, 3.0, 10.0);
        assert!(scene.slide(&ball(), [0.0; 2], [9.0, 0.0], 1.0).contacts().is_empty());
    }

    #[test]
    fn a_ball_between_closing_walls_is_crushed_where_it_is_caught() {
        for response in [Response::Slide, Response::Bounce(0.5), Response::Bounce(1.0)] {
            let mut scene = Scene::new();
            wall(&mut scene, -4.0, 50.0);
            wall(&mut scene, 6.0, 0.0);
            let moved = scene.advance(&ball(), [0.0; 2], [0.0; 2], 1.0, |_| response);
            assert!(
                moved.is_stuck() && moved.time_left() > 0.8 && moved.position.x <= 5.0,
                "{moved:?}"
            );
        }
    }

    #[test]
    fn a_ball_is_squeezed_out_along_a_slanting_wall() {
        let mut scene = Scene::new();
        wall(&mut scene, -4.0, 50.0);
        scene.insert(HalfPlane::new([5.0, 0.0], [-3.0, 4.0]).unwrap(), ());
        let moved = scene.slide(&ball(), [0.0; 2], [0.0; 2], 1.0);
        assert!(!moved.is_stuck());
        assert_abs_diff_eq!(moved.position, [47.0, 32.75].into(), epsilon = CLOSE);
        assert_abs_diff_eq!(moved.velocity, [50.0, 37.5].into(), epsilon = CLOSE);
    }

    #[test]
    fn a_bat_gives_a_ball_twice_the_speed_of_the_part_that_hits() {
        let mut scene = Scene::<(), T>::new();
        let bat = scene.insert(Segment::new([0.0; 2], [20.0, 0.0]).unwrap(), ());
        scene.set_velocity(bat, [0.0; 2], 10.0).unwrap();
        let moved = scene.bounce(&ball(), [-1.0, 12.0], [0.0; 2], 0.17, 1.0);
        assert_abs_diff_eq!(
            moved.contacts()[0].time(),
            std::f64::consts::PI as T / 20.0,
            epsilon = CLOSE
        );
        assert_abs_diff_eq!(moved.velocity, [-240.0, 0.0].into(), epsilon = 240.0 * CLOSE);
    }

    /// A bead on a turning rod goes out as the hyperbolic cosine of the angle.
    #[test]
    fn a_ball_slides_out_along_a_turning_bar() {
        let mut scene = Scene::<(), T>::new();
        let bar = scene.insert(Segment::new([0.0, -1.0], [90.0, -1.0]).unwrap(), ());
        scene.set_velocity(bar, [0.0; 2], 2.0).unwrap();
        let moved = scene.slide(&ball(), [10.0, 0.0], [0.0; 2], 1.0);
        assert_eq!((moved.contacts().len(), moved.time_left(), moved.is_stuck()), (1, 0.0, false));
        assert_abs_diff_eq!(moved.position.coords.norm(), 10.0 * (2.0 as T).cosh(), epsilon = 0.4);
        assert_abs_diff_eq!(moved.position.coords.heading(), 2.0, epsilon = 0.001);
    }

    #[test]
    fn friction_holds_on_a_gentle_slope_and_not_on_a_steep_one() {
        for (tangent, holds) in [(0.29, true), (0.31, false)] {
            let slope = HalfPlane::<T>::new([0.0; 2], [tangent, 1.0]).unwrap();
            let start = [0.0, (1.0 as T).hypot(tangent)];
            let moved =
                slope.advance(&ball(), start, [0.0, -10.0], 1.0, |_| Response::Slide.friction(0.3));
            assert_eq!(moved.position == start.into() && moved.velocity.norm() == 0.0, holds);
        }
    }

    #[test]
    fn friction_round_a_hollow_is_that_of_a_capstan() {
        let ring = Circle::<T>::from_radius(11.0).unwrap().complement();
        let moved = ring.advance(&ball(), [0.0, -10.0], [50.0, 0.0], 1.0, |_| {
            Response::bounce(0.0).friction(0.2)
        });
        assert_abs_diff_eq!(moved.velocity.norm(), 25.0, epsilon = CLOSE);
        assert_eq!(moved.time_left(), 0.0);
    }

    #[test]
    fn a_slow_ball_comes_to_rest_in_a_v() {
        let sides: Scene<(), T> = [[-100.0, 58.0], [100.0, 39.0]]
            .into_iter()
            .map(|end| (Segment::new([0.0; 2], end).unwrap(), ()))
            .collect();
        let mut position = [-20.0, 30.0];
        let mut velocity = [0.0; 2];
        for frame in 0..1200 {
            let moved = sides.advance(
                &ball(),
                position,
                [velocity[0], velocity[1] - 7.5],
                1.0 / 120.0,
                |_| Response::bounce(0.25).rest_below(40.0),
            );
            assert!(
                frame < 1000 || (moved.position.to(), moved.velocity.to()) == (position, [0.0; 2]),
                "{moved:?}"
            );
            (position, velocity) = (moved.position.to(), moved.velocity.to());
        }
    }

    #[test]
    fn a_conveyor_drags_only_what_has_friction() {
        let mut scene = Scene::<(), T>::new();
        let belt = scene.insert(HalfPlane::new([0.0; 2], [0.0, 1.0]).unwrap(), ());
        scene.set_surface_velocity(belt, [3.0, 0.0]).unwrap();
        let speed = |friction: T| {
            scene
                .advance(&ball(), [0.0, 1.0], [0.0, -10.0], 1.0, |_| {
                    Response::Slide.friction(friction)
                })
                .velocity
                .x
        };
        assert_eq!([0.0, 0.25, 1.0].map(speed), [0.0, 2.5, 3.0]);
    }

    #[test]
    fn an_endless_floor_that_slides_along_itself_holds_up_a_falling_box() {
        let square = Mover::from(Rect::from_corners([-1.0; 2], [1.0; 2]).unwrap());
        let fall = |floor_speed: T, own_speed: T| {
            let mut scene: Scene<(), T> = Scene::new();
            let floor = scene.insert(HalfPlane::new([0.0, 0.0], [0.0, 1.0]).unwrap(), ());
            scene.set_velocity(floor, [floor_speed, 0.0], 0.0).unwrap();
            scene.slide(&square, [4.0, 1.0], [own_speed, -4.58], 3.95).position.y
        };
        assert_eq!([1e3, 1e8, 1e12].map(|speed| fall(speed, -4.58)), [1.0; 3]);
        // So far out, an `f32` box is thinner than the tolerance, and is grown.
        assert!(fall(1.0, 1e12) >= 1.0);
    }

    #[test]
    fn bad_velocities_and_steps_change_nothing() {
        let mut scene = Scene::new();
        let [slow, fast] = [1.0, 1e15].map(|speed| wall(&mut scene, 0.0, speed));
        assert!(
            scene.set_velocity(slow, [T::NAN, 0.0], 0.0).is_err()
                && scene.set_velocity(slow, [0.0; 2], T::INFINITY).is_err()
        );
        assert!(scene.set_surface_velocity(slow, [1e30, 0.0]).is_err());
        assert!([-1.0, T::NAN, 2.0].into_iter().all(|time| scene.step(time).is_err()));
        assert_eq!(
            (scene.pose(slow), scene.velocity(slow)),
            (Some(Pose::IDENTITY), Some(([1.0, 0.0].into(), 0.0)))
        );
        scene.remove(fast);
        assert_eq!(scene.set_velocity(fast, [0.0; 2], 0.0), Err(Error::NoSuchBody));
        let reused = scene.insert(Circle::from_radius(1.0).unwrap(), ());
        assert_eq!(scene.velocity(reused), Some(([0.0; 2].into(), 0.0)));
        let stopped = scene.advance(&ball(), [-5.0, 9.0], [9.0, 0.0], 1.0, |_| {
            Response::bounce(1.0).friction(T::NAN)
        });
        assert_eq!(stopped.velocity.norm(), 0.0);
    }
);

#[test]
fn a_ball_in_a_bowl_goes_on_up_a_rising_ramp() {
    let mut scene: Scene = Scene::new();
    scene.insert(Circle::new([0.0, 100.0], 100.0).unwrap().complement(), ());
    let ramp = scene.insert(HalfPlane::new([10.0, 0.0], [-0.5, 1.0]).unwrap(), ());
    scene.set_velocity(ramp, [0.0, 50.0], 0.0).unwrap();
    let ball = Mover::from(Circle::from_radius(8.0).unwrap());
    let moved = scene.slide(&ball, [0.0, 8.0], [600.0, 0.0], 0.05);
    assert!(!moved.is_stuck() && moved.time_left() == 0.0 && moved.position.x > 20.0, "{moved:?}");
}

#[test]
fn a_spinning_disc_of_subnormal_size_is_met_as_a_point() {
    let square = Mover::from(Rect::new([0.0, 0.0], [2.0, 2.0]).unwrap());
    for radius in [0.0, 1e-300, 1e-313] {
        let mut scene: Scene<(), f64> = Scene::new();
        let speck = scene.insert(Circle::from_radius(radius).unwrap(), ());
        scene.set_velocity(speck, [2.0, 2.0], 4.7).unwrap();
        let moved = scene.slide(&square, [4.0, 4.5], [-1.0, -1.0], 2.0);
        assert_abs_diff_eq!(moved.position, [2.0, 5.0].into(), epsilon = 1e-12);
    }
}

/// The box gets out into a cave that is far off, and would then go along with it to 10²².
#[test]
fn a_move_that_keeps_pace_with_a_body_stops_at_the_limit_of_coordinates() {
    let mut scene: Scene = Scene::new();
    let cave = scene.insert(Circle::new([-3.3, 7.1], 25.0).unwrap().complement(), ());
    scene.set_velocity(cave, [-1e11; 2], 0.0).unwrap();
    scene.step(18.0).unwrap();
    let square = Mover::from(Rect::new([0.0, 0.0], [6.0, 6.0]).unwrap());
    let moved = scene.slide(&square, [-6.0, -6.0], [-1e11; 2], 1e11);
    assert!(moved.time_left() > 0.0 && moved.position.x > -2e12, "{moved:?}");
}
