//! Rest is rest (rule 12).

use approx::assert_abs_diff_eq;
use carve2d::prelude::*;

both_scalars!(
    /// Pushes a disc for two seconds, and checks that it then keeps its bits.
    fn rest(walls: &Shape<T>, radius: T, mut position: [T; 2], velocity: [T; 2]) -> [T; 2] {
        let disc = Mover::from(Circle::from_radius(radius).unwrap());
        for frame in 0..240 {
            let moved = walls.slide(&disc, position, velocity, 1.0 / 60.0);
            assert!(
                moved.velocity.x * velocity[0] + moved.velocity.y * velocity[1] >= 0.0,
                "{moved:?}"
            );
            assert!(
                frame < 120 || moved.position == position.into() && moved.velocity.norm() == 0.0,
                "{moved:?}"
            );
            position = moved.position.to();
        }
        position
    }

    #[test]
    fn a_disc_rests_in_a_blunt_corner() {
        let corner =
            Shape::union([-100.0, 100.0].map(|y| Segment::new([-41.42, y], [0.0; 2]).unwrap()));
        let [x, y] = rest(&corner, 16.0, [-60.0, 5.0], [300.0, 0.0]);
        assert_abs_diff_eq!(
            &[x, y][..],
            &[-16.0 * T::hypot(100.0, 41.42) / 100.0, 0.0][..],
            epsilon = 1e-4
        );
    }

    #[test]
    fn a_disc_rests_in_a_round_hole() {
        let end =
            rest(&Circle::from_radius(8.0).unwrap().complement(), 7.0, [0.0, 0.2], [150.0, 0.0]);
        assert_abs_diff_eq!(&end[..], &[1.0, 0.0][..], epsilon = 1e-5);
    }

    #[test]
    fn a_slide_stops_at_the_side_of_a_half_pipe_where_a_bounce_coasts_on() {
        let pipe = Circle::<T>::from_radius(10.0).unwrap().complement();
        let ball = Mover::from(Circle::from_radius(2.0).unwrap());
        let time = 2.0 * std::f64::consts::PI as T;
        assert_abs_diff_eq!(
            pipe.slide(&ball, [0.0, -8.0], [4.0, 0.0], time).position,
            [8.0, 0.0].into(),
            epsilon = 1e-5
        );
        assert_abs_diff_eq!(
            pipe.bounce(&ball, [0.0, -8.0], [4.0, 0.0], time, 0.0).position,
            [0.0, 8.0].into(),
            epsilon = 1e-5
        );
    }
);
