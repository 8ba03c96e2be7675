//! No call carries a mover through a wall (rule 11).

use approx::assert_abs_diff_eq;
use carve2d::prelude::*;

both_scalars!(
    const DT: T = 1.0 / 60.0;

    fn ball(radius: T) -> Mover<T> {
        Circle::from_radius(radius).unwrap().into()
    }

    fn corridor(half_length: T, heights: [T; 2]) -> Scene<(), T> {
        heights
            .map(|y| (Segment::new([-half_length, y], [half_length, y]).unwrap(), ()))
            .into_iter()
            .collect()
    }

    #[test]
    fn a_tank_that_turns_in_a_corridor_stays_in_it() {
        let walls = corridor(500.0, [0.0, 64.0]);
        let mut position = [0.0, 30.0];
        let mut stuck = 0;
        for frame in 1..=200_u8 {
            let hull =
                Rect::from_size([60.0, 32.0]).unwrap().with_angle(0.05 * T::from(frame)).unwrap();
            let moved = walls.slide(&hull.into(), position, [30.0, 0.0], DT);
            (position, stuck) = (moved.position.to(), stuck + usize::from(moved.is_stuck()));
            assert!((15.9..48.1).contains(&position[1]), "{frame} {position:?}");
        }
        assert!((20..180).contains(&stuck), "{stuck}");
        assert_abs_diff_eq!(position[0], 100.0, epsilon = 0.01);
    }

    #[test]
    fn a_paddle_does_not_squeeze_a_ball_through_a_wall() {
        let mut scene = Scene::<(), T>::new();
        scene.insert(Rect::from_corners([100.0, -200.0], [104.0, 200.0]).unwrap(), ());
        let paddle = scene.insert(Rect::from_size([10.0, 60.0]).unwrap(), ());
        let mut position = [90.0, 0.0];
        for x in (78..=90_u8).map(T::from) {
            scene.set_position(paddle, [x, 0.0]).unwrap();
            let moved = scene.slide(&ball(5.0), position, [0.0; 2], DT);
            position = moved.position.to();
            assert_eq!(moved.is_stuck(), x > 85.0);
            let expected = if x > 85.0 { (x + 105.0) / 2.0 } else { T::max(x + 10.0, 90.0) };
            assert_abs_diff_eq!(&position[..], &[expected, 0.0][..], epsilon = 5.0 / 1024.0);
        }
    }

    #[test]
    fn a_ball_in_a_slot_that_is_too_narrow_rests_in_the_middle_and_can_leave_along_it() {
        let walls = corridor(10.0, [-0.9, 0.9]);
        let squeezed = walls.slide(&ball(1.0), [0.0, 0.5], [0.0; 2], DT);
        assert!(squeezed.is_stuck() && squeezed.position.y.abs() <= 1.0 / 1024.0, "{squeezed:?}");
        assert_eq!(
            walls.slide(&ball(1.0), squeezed.position, [0.0; 2], DT).position,
            squeezed.position
        );
        assert_abs_diff_eq!(
            walls.push_out(&ball(1.0), [0.0, 0.5], 9.0).unwrap(),
            [0.0, 1.4].into(),
            epsilon = 1e-6
        );
        for restitution in [0.0, 1.0] {
            let left = walls.bounce(&ball(1.0), squeezed.position, [12.0, 5.0], 1.0, restitution);
            assert!(
                !left.is_stuck() && left.position.x > 11.9 && left.position.y.abs() < 0.01,
                "{left:?}"
            );
        }
    }

    #[test]
    fn a_ball_is_not_squeezed_through_a_grating() {
        let bar = |y: i8| {
            Shape::from(
                Segment::new([5.0, T::from(4 * y) + 1.0], [5.0, T::from(4 * y) + 3.0]).unwrap(),
            )
        };
        let walls =
            Shape::union((-20..20).map(bar)) | HalfPlane::new([-3.0, 0.0], [1.0, 0.0]).unwrap();
        let moved = walls.slide(&ball(5.0), [0.0; 2], [60.0, 0.0], DT);
        assert!(moved.is_stuck() && moved.position.x < 2.0, "{moved:?}");
    }

    #[test]
    fn a_mover_deep_in_a_solid_leaves_by_the_nearest_way_that_crosses_no_wall() {
        let mut scene = Scene::<(), T>::new();
        scene.insert(Rect::from_corners([-300.0, -400.0], [200.0, 400.0]).unwrap(), ());
        assert_eq!(scene.slide(&ball(1.0), [0.0; 2], [0.0; 2], DT).position, [201.0, 0.0].into());
        scene.insert(Segment::new([100.0, -900.0], [100.0, 900.0]).unwrap(), ());
        let moved = scene.slide(&ball(1.0), [0.0; 2], [0.0; 2], DT);
        assert!(moved.position == [-301.0, 0.0].into() && !moved.is_stuck(), "{moved:?}");
    }

    #[test]
    fn a_mover_leaves_a_floor_from_a_seam_and_a_terrain_past_a_small_hole() {
        let tile = |x: T| (Rect::from_corners([x, -16.0], [x + 16.0, 0.0]).unwrap(), ());
        let floor: Scene<(), T> = [-32.0, -16.0, 0.0, 16.0].map(tile).into_iter().collect();
        assert_eq!(floor.slide(&ball(6.0), [0.0, -1.0], [0.0; 2], DT).position, [0.0, 6.0].into());
        let land = Rect::from_corners([-99.0, -99.0], [99.0, 0.0]).unwrap()
            - Circle::new([0.0, -15.0], 2.0).unwrap();
        assert_eq!(land.slide(&ball(6.0), [0.0, -30.0], [0.0; 2], DT).position, [0.0, 6.0].into());
    }

    #[test]
    fn a_point_stays_on_its_side_as_the_slop_grows_under_it() {
        // It rests on a small floor, and is then turned down into it by a far larger body.
        let floor = Shape::from(Segment::<T>::new([-1.0, 0.0], [1.0, 0.0]).unwrap());
        let roof = HalfPlane::new([9000.5, -9000.0], [-1.0, -1.0]).unwrap();
        let scene: Scene<(), T> = [(floor.clone(), ()), (roof.into(), ())].into_iter().collect();
        let rest = floor.slide(&Mover::point(), [0.0, 0.5], [0.0, -1.0], 1.0).position;
        for restitution in [0.0, 0.5, 1.0] {
            assert!(
                scene.bounce(&Mover::point(), rest, [1.0, 0.0], 1.0, restitution).position.y > 0.0
            );
        }
    }
);
