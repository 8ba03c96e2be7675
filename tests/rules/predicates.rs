//! The public predicates, the tolerance, and two circles against each other.

use approx::assert_relative_eq;
use carve2d::nalgebra::Vector2;
use carve2d::predicates::*;
use carve2d::prelude::*;
use std::cmp::Ordering;

both_scalars!(
    /// Just within and just outside the tolerance of a magnitude.
    fn within_and_past(magnitude: T) -> [T; 2] {
        [0.75, 1.25].map(|share| share * tolerance(magnitude))
    }

    #[test]
    fn the_tolerance_follows_the_largest_coordinate() {
        assert_eq!(
            tolerance::<T>(-1024.0),
            1024.0 * if size_of::<T>() == 4 { 4.0 } else { 64.0 } * T::EPSILON
        );
        assert_eq!(tolerance::<T>(0.0), tolerance::<T>(1e-20));
        for scale in [1.0 / 1024.0, 1.0, 65_536.0] {
            let [near, far] = within_and_past(scale);
            assert_eq!(
                [scale + near, scale + far, scale - far].map(|other| compare(scale, other)),
                [Ordering::Equal, Ordering::Less, Ordering::Greater].map(Some)
            );
            assert_eq!(
                [near, far].map(|y| points_coincide([scale, 0.0], [scale, y])),
                [true, false]
            );
            assert_eq!(
                [near, far].map(|y| point_on_segment([0.5 * scale, y], [[0.0; 2], [scale, 0.0]])),
                [true, false]
            );
            assert_eq!(
                [near, far].map(|x| point_on_segment([-x, 0.0], [[0.0; 2], [scale, 0.0]])),
                [true, false]
            );
            assert_eq!(
                [near, far].map(|x| point_strictly_inside_circle([x, 0.0], [scale, 0.0], scale)),
                [false, true]
            );
            assert!(!point_strictly_inside_circle([tolerance(scale), 0.0], [scale, 0.0], scale));
            assert_eq!(
                [near, far].map(|x| circles_meet(
                    [-x, 0.0],
                    0.25 * scale,
                    [scale, 0.0],
                    0.75 * scale
                )),
                [true, false]
            );
            assert_eq!(
                [near, far].map(|y| Rect::from_corners([0.0, -scale], [scale, 0.0])
                    .unwrap()
                    .contains([0.0, y])),
                [true, false]
            );
        }
        assert_eq!(compare(T::NAN, 0.0), None);
        assert!(
            !circles_meet([0.0; 2], -1.0, [0.0; 2], 2.0 as T)
                && !points_coincide([T::INFINITY; 2], [T::INFINITY; 2])
        );
    }

    #[test]
    fn a_sliver_vanishes_only_within_the_tolerance() {
        for (share, spans) in [(0.5, 0), (3.0, 1)] {
            let cutter =
                Rect::from_corners([-1.0; 2], [1.0 - share * tolerance::<T>(1.0), 1.0]).unwrap();
            let rest = Rect::from_size([2.0; 2]).unwrap() - cutter;
            assert_eq!(rest.spans(Ray::new([0.0, 0.5], [1.0, 0.0])).len(), spans);
            assert_eq!(rest.boundary().unwrap().islands().len(), spans);
        }
    }

    #[test]
    fn a_ray_is_parallel_to_a_half_plane_only_within_rounding() {
        let ground = HalfPlane::<T>::new([0.0; 2], [0.0, 1.0]).unwrap();
        let hits = |slope: T| {
            ground.cast(Ray::new([0.0, 1.0], [1.0, -slope * tolerance::<T>(1.0)])).is_some()
        };
        assert_eq!([0.4, 0.6].map(hits), [false, true]);
    }

    #[test]
    fn segments_share_nothing_a_point_or_a_stretch() {
        let meet = |second: [[T; 2]; 2]| segment_intersection([[0.0; 2], [4.0, 4.0]], second);
        let point = |x: T| SegmentIntersection::Point([x, x].into());
        assert_eq!(meet([[0.0, 4.0], [3.0, 1.0]]), point(2.0));
        assert_eq!(meet([[1.0, 1.0], [3.0, 0.0]]), point(1.0));
        assert_eq!(meet([[4.0, 4.0], [6.0, 6.0]]), point(4.0));
        assert_eq!(meet([[3.0, 3.0], [3.0, 3.0]]), point(3.0));
        assert_eq!(
            meet([[3.0, 3.0], [-1.0, -1.0]]),
            SegmentIntersection::Overlap([0.0; 2].into(), [3.0; 2].into())
        );
        for apart in [
            [[5.0, 5.0], [6.0, 6.0]],
            [[1.0, 0.0], [5.0, 4.0]],
            [[0.0, 4.0], [1.0, 3.0]],
            [[4.0, 6.0], [6.0, 4.0]],
            [[T::NAN; 2]; 2],
        ] {
            assert_eq!(meet(apart), SegmentIntersection::None);
        }
    }

    #[test]
    fn circles_push_back_along_the_line_of_centres() {
        let circle = |x: T, y: T, radius: T| Circle::new([x, y], radius).unwrap();
        let contact = circle(0.0, 0.0, 2.0).contact_with(&circle(3.0, 4.0, 4.0), 0.0).unwrap();
        assert_relative_eq!(contact.normal * -contact.distance, Vector2::new(0.6, 0.8));
        let pushed = |x: T, y: T, restitution: T| {
            Vector2::new(x, y).pushed_back(contact.normal, restitution)
        };
        assert_relative_eq!(
            pushed(-3.0, -4.0, 0.5),
            Vector2::new(1.5, 2.0),
            max_relative = 4.0 * T::EPSILON
        );
        assert_eq!(pushed(3.0, 0.0, 1.0), Vector2::new(3.0, 0.0));
        assert_eq!(
            circle(1.0, 1.0, 2.0).contact_with(&circle(1.0, 1.0, 1.0), 0.0).unwrap().distance,
            -3.0
        );
        let touches = |radius: T| {
            circle(0.0, 0.0, 2.0).contact_with(&circle(3.0, 4.0, radius), 0.0).is_some()
        };
        assert!(touches(3.0) && !touches(2.9));

        let impact = |y: T, speed: T| {
            circle(0.0, y, 3.0).time_of_impact([speed, 0.0], &circle(10.0, 0.0, 2.0), [-1.0, 0.0])
        };
        assert_eq!(
            [impact(3.0, 2.0), impact(5.0, 2.0), impact(0.0, -1.0), impact(0.0, -2.0)],
            [Some(2.0), None, None, None]
        );
    }

    #[test]
    fn values_compare_approximately() {
        let ray = |angle: T| Ray::new([-5.0, 0.0], Vector2::from_heading(angle));
        let shape = Circle::from_radius(1.0).unwrap();
        let other = Circle::from_radius(1.000_01).unwrap();
        assert_relative_eq!(
            shape.spans(ray(0.1)).next().unwrap(),
            other.spans(ray(0.1)).next().unwrap(),
            epsilon = 1e-4
        );
        assert_relative_eq!(shape, other, epsilon = 1e-4);
        approx::assert_relative_ne!(
            shape.cast(ray(0.1)).unwrap(),
            shape.cast(ray(0.11)).unwrap(),
            epsilon = 1e-4
        );
        approx::assert_abs_diff_ne!(
            shape.cast(ray(0.1)).unwrap(),
            shape.tagged(1).cast(ray(0.1)).unwrap()
        );
    }
);
