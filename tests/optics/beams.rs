//! A ray's path between mirrors.

use approx::assert_abs_diff_eq;
use carve2d::nalgebra::Vector2;
use carve2d::prelude::*;

both_scalars!(
    #[test]
    fn a_periscope_is_two_hits_and_then_the_open() {
        let mirror = |y: T| (Segment::new([-1.0, y - 1.0], [1.0, y + 1.0]).unwrap(), ());
        let periscope: Scene<(), T> = [mirror(0.0), mirror(8.0)].into_iter().collect();
        let hits: Vec<_> = periscope.beam(Ray::new([-5.0, 0.0], [1.0, 0.0])).collect();
        let [first, second] = hits[..] else { panic!("{hits:?}") };
        let close = 64.0 * T::EPSILON;
        assert_abs_diff_eq!([first.distance, second.distance][..], [5.0, 8.0], epsilon = close);
        assert_abs_diff_eq!(second.reflected().direction(), Vector2::x(), epsilon = close);
    }

    #[test]
    fn a_beam_ends_when_it_has_gone_its_length() {
        let room = !Rect::<T>::from_size([10.0, 10.0]).unwrap();
        let count = |length| room.beam(Ray::new([0.0, 0.0], [1.0, 0.0]).within(length)).count();
        assert_eq!([4.0, 5.0, 34.0, 35.0, 36.0].map(count), [0, 1, 3, 4, 4]);
    }

    #[test]
    fn the_last_leg_has_the_length_that_was_left() {
        let room = !Rect::<T>::from_size([10.0, 10.0]).unwrap();
        let mut beam = room.beam(Ray::new([0.0, 0.0], [1.0, 0.0]).within(18.0));
        assert_eq!(beam.by_ref().count(), 2);
        assert_eq!(beam.ray().at(beam.ray().length()), [-2.0, 0.0].into());
    }

    #[test]
    fn every_chord_of_a_round_room_is_as_long() {
        let room = !Circle::<T>::from_radius(5.0).unwrap();
        let chords: Vec<_> =
            room.beam(Ray::new([0.0, 3.0], [1.0, 0.0])).skip(1).take(1000).collect();
        assert_eq!(chords.len(), 1000);
        for hit in chords {
            assert_abs_diff_eq!(hit.distance, 8.0, epsilon = 4e3 * T::EPSILON);
        }
    }

    #[test]
    fn a_wedge_of_a_straight_angle_over_n_turns_a_beam_back_in_n_hits() {
        for n in [2, 3, 4, 10, 60] {
            let half = std::f64::consts::FRAC_PI_2 as T / n as T;
            let side =
                |angle| Segment::new([0.0, 0.0], Vector2::from_heading(angle) * 100.0).unwrap();
            let wedge: Shape<T> = side(half) | side(-half);
            for height in [0.1, 0.0] {
                let hits: Vec<_> =
                    wedge.beam(Ray::new([50.0, height], [-1.0, 0.0])).take(999).collect();
                assert!(hits.len() == n || height == 0.0, "{n}: {}", hits.len());
                let out = hits.last().unwrap().reflected().direction();
                assert!(out.heading().abs() <= half * 1.001, "{n}, {height}: {out:?}");
            }
        }
    }

    #[test]
    fn a_beam_of_nan_is_empty() {
        let room = !Circle::<T>::from_radius(5.0).unwrap();
        assert_eq!(room.beam(Ray::new([T::NAN, 0.0], [1.0, 0.0])).next(), None);
    }
);
