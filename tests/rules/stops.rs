//! No false stops, and a tolerance that is local (rules 6 and 14).

use approx::assert_abs_diff_eq;
use carve2d::prelude::*;

both_scalars!(
    fn block(a: [T; 2], b: [T; 2]) -> (Rect<T>, ()) {
        (Rect::from_corners(a, b).unwrap(), ())
    }

    #[test]
    fn a_box_slides_from_a_deep_body_onto_a_small_one() {
        let mover = Mover::from(Rect::from_size([1.0; 2]).unwrap());
        for depth in [1e3, 3e3, 1e4, 7e4] {
            let floor: Scene<(), T> =
                [block([-10.0, -depth], [0.0, 0.1]), block([0.0, -1.0], [1.0, 0.1])]
                    .into_iter()
                    .collect();
            let dropped = floor.slide(&mover, [-2.0, 3.0], [0.0, -9.0], 1.0).position;
            assert_eq!(floor.sweep(mover.path(dropped, [3.0, 0.0])), None);
            assert_eq!(floor.slide(&mover, dropped, [3.0, 0.0], 1.0).position.x, 1.0);
            assert_abs_diff_eq!(
                floor.slide(&mover, [-2.0, 0.7], [3.0, -1.0], 1.0).position.x,
                1.0,
                epsilon = 1e-6
            );
        }
    }

    #[test]
    fn a_huge_floor_neither_lifts_a_ball_nor_hides_a_kerb() {
        let scene: Scene<(), T> =
            [block([-1e6, -10.0], [1e6, 0.0]), block([2.0, 0.0], [3.0, 0.001])]
                .into_iter()
                .collect();
        for mover in [
            Mover::from(Circle::from_radius(0.5).unwrap()),
            Rect::from_size([1.0; 2]).unwrap().into(),
        ] {
            let rest = scene.slide(&mover, [0.0, 3.0], [0.0, -9.0], 1.0).position;
            assert_eq!(rest, [0.0, 0.5].into());
            let moved = scene.slide(&mover, rest, [9.0, -1.0], 1.0);
            assert!(moved.contacts().iter().any(|hit| hit.position.x == 2.0), "{moved:?}");
        }
    }

    #[test]
    fn a_digger_goes_back_down_its_own_tunnel() {
        let way = [
            [1194.6124, 469.83817],
            [1195.6123, 469.8241],
            [1196.6119, 469.79562],
            [1197.6115, 469.76584],
        ];
        let mut land = Terrain::<T>::new(block([0.0; 2], [2048.0, 1024.0]).0).unwrap();
        for [from, to] in way.array_windows() {
            land.carve(Capsule::new(*from, *to, 5.0).unwrap()).unwrap();
        }
        let digger = Mover::from(Circle::from_radius(5.0).unwrap());
        for [to, from] in way.array_windows() {
            let moved = land.slide(&digger, *from, [to[0] - from[0], to[1] - from[1]], 1.0);
            assert_abs_diff_eq!(moved.position, (*to).into(), epsilon = 0.01);
        }
    }

    #[test]
    fn a_ball_that_skims_round_a_hole_spends_its_frame() {
        let hole = Circle::<T>::from_radius(10.0).unwrap().complement();
        let ball = Mover::from(Circle::from_radius(1.0).unwrap());
        for (angle, restitution) in [0.003, 0.0001, 0.03]
            .into_iter()
            .flat_map(|angle: T| [1.0, 0.99, 0.5].map(|it| (angle, it)))
        {
            let moved = hole.bounce(
                &ball,
                [0.0, -9.0],
                [600.0 * angle.cos(), 600.0 * angle.sin()],
                1.0 / 60.0,
                restitution,
            );
            assert_eq!(moved.time_left(), 0.0);
            assert_abs_diff_eq!(
                moved.velocity.norm(),
                600.0,
                epsilon = if restitution == 1.0 { 1e-3 } else { 0.3 }
            );
            assert_abs_diff_eq!(
                moved.position.x.atan2(-moved.position.y),
                10.0 / 9.0,
                epsilon = 1e-3
            );
        }
    }

    #[test]
    fn passing_through_bodies_does_not_use_up_the_contacts() {
        let coins: Scene<(), T> =
            (1..=200_u8).map(|x| (Circle::new([T::from(x), 0.0], 0.25).unwrap(), ())).collect();
        let moved = coins.advance(
            &Circle::from_radius(0.25).unwrap().into(),
            [0.0; 2],
            [300.0, 0.0],
            1.0,
            |_| Response::Pass,
        );
        assert_eq!((moved.contacts().len(), moved.time_left()), (200, 0.0));
    }
);

#[test]
fn many_low_hops_end_where_they_would_one_by_one() {
    let hole = !Circle::from_radius(10.0).unwrap();
    let ball = Circle::from_radius(1.0).unwrap();
    let start = ([0.0, -9.0], [600.0 * 0.01_f64.cos(), 600.0 * 0.01_f64.sin()]);
    let fly = |(position, velocity), time| {
        let moved = hole.bounce(&ball.into(), position, velocity, time, 1.0);
        (moved.position.to::<[f64; 2]>(), moved.velocity.to::<[f64; 2]>())
    };
    let at_once = fly(start, 1.0);
    let in_parts = (0..1000).fold(start, |it, _| fly(it, 0.001));
    assert_abs_diff_eq!(&at_once.0[..], &in_parts.0[..], epsilon = 1e-8);
    assert_abs_diff_eq!(&at_once.1[..], &in_parts.1[..], epsilon = 1e-6);
}

/// The notch is far below the box's tolerance, so its corner snaps to a point that is 6 from both sides.
#[test]
fn a_small_ball_does_not_slip_in_at_a_snapped_corner() {
    let notch = Polygon::new([[-6.0, -6.0], [0.0, 0.0], [-4.0, 0.0]]).unwrap();
    let huge: Shape = Rect::from_corners([-1e11; 2], [0.0; 2]).unwrap() - notch;
    let ball = Mover::from(Circle::from_radius(1.0).unwrap());
    for (from, by) in [([2.0, -2.8], [-190.0, -131.0]), ([-3.0, 2.0], [1.0, -200.0])] {
        let hit = huge.sweep(ball.path(from, by));
        assert!(hit.is_some_and(|hit| hit.distance < 12.0), "{hit:?}");
    }
}
