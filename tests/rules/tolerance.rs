//! The depths and the range that the guide states, each from both sides.

use carve2d::predicates::tolerance;
use carve2d::prelude::*;

both_scalars!(
    /// A ball and a box, each 2 wide.
    fn movers() -> [Mover<T>; 2] {
        [Circle::from_radius(1.0).unwrap().into(), Rect::from_size([2.0; 2]).unwrap().into()]
    }

    /// Its top is at 0, and its largest coordinate is 1,024.
    fn ledge() -> Rect<T> {
        Rect::from_corners([0.0, -8.0], [1024.0, 0.0]).unwrap()
    }

    #[test]
    fn a_mover_passes_a_corner_up_to_two_tolerances_deep() {
        for mover in movers() {
            let is_stopped = |depth: T| {
                ledge()
                    .sweep(mover.path([-8.0, 1.0 - depth * tolerance::<T>(1024.0)], [16.0, 0.0]))
                    .is_some()
            };
            assert_eq!([0.0, 0.75, 2.25].map(is_stopped), [false, false, true]);
        }
    }

    #[test]
    fn a_mover_overlaps_from_two_and_a_half_tolerances_deep() {
        for mover in movers() {
            let overlaps = |depth: T| {
                ledge()
                    .sweep(mover.path([8.0, 1.0 - depth * tolerance::<T>(1024.0)], [0.0; 2]))
                    .is_some()
            };
            assert_eq!([2.25, 2.75].map(overlaps), [false, true]);
        }
    }

    #[test]
    fn a_face_stops_a_mover_that_would_sink_by_one_tolerance() {
        for (mover, height) in movers().iter().flat_map(|mover| [(mover, 0.0), (mover, 4.0)]) {
            let stop = |depth: T| {
                let path = mover
                    .path([8.0, 1.0 + height], [0.0, -height - depth * tolerance::<T>(1024.0)]);
                ledge().sweep(path).map(|hit| hit.distance)
            };
            assert_eq!([0.75, 1.25].map(stop), [None, Some(height)]);
        }
    }

    #[test]
    fn a_centre_a_size_and_a_pose_may_each_be_at_the_limit() {
        let far =
            Shape::<T>::from(Circle::new([9e14, 0.0], 9e14).unwrap()).moved([9e14, 0.0]).unwrap();
        assert!(far.validate().is_ok() && far.contains([1e15, 0.0]));
        assert!(far.scaled(2.0).unwrap().validate().is_err());
    }
);
