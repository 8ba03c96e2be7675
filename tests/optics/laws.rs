//! One surface: Snell, Fresnel and Brewster.

use approx::assert_abs_diff_eq;
use carve2d::nalgebra::Vector2;
use carve2d::prelude::*;

both_scalars!(
    const GLASS: T = 1.5;
    const CLOSE: T = 32.0 * T::EPSILON;

    /// A hit at an angle from the normal, on a tilted surface: from outside, and from inside.
    /// Each comes with the way straight through.
    fn hits(angle: T) -> [(Hit<(), T>, Vector2<T>); 2] {
        let normal = Vector2::<T>::from_heading(0.7);
        let glass = HalfPlane::new([0.0, 0.0], normal).unwrap();
        [-normal, normal].map(|through| {
            let direction = through.turned(angle);
            (glass.cast(Ray::new(-direction * 3.0, direction)).unwrap(), through)
        })
    }

    fn degrees() -> impl Iterator<Item = T> {
        (-89..=89).map(|degrees| (degrees as T).to_radians())
    }

    #[test]
    fn a_mirror_keeps_the_angle() {
        for angle in degrees() {
            for (hit, through) in hits(angle) {
                let expected = -through.turned(-angle);
                assert_abs_diff_eq!(hit.reflected().direction(), expected, epsilon = CLOSE);
                assert_eq!(hit.reflected().origin(), hit.position);
            }
        }
    }

    #[test]
    fn snells_law_holds_from_either_side() {
        for angle in degrees() {
            for (hit, through) in hits(angle) {
                let bent = hit.refracted(1.2, GLASS).unwrap().direction();
                assert_abs_diff_eq!(
                    GLASS * through.perp(&bent),
                    1.2 * angle.sin(),
                    epsilon = CLOSE
                );
                assert!(bent.dot(&through) > 0.0);
            }
        }
    }

    #[test]
    fn past_the_critical_angle_all_is_reflected() {
        let critical = (1.0 / GLASS).asin();
        let [(before, through), (past, _)] = [-CLOSE, CLOSE].map(|by| hits(critical + by)[1]);
        assert!(before.refracted(GLASS, 1.0).unwrap().direction().dot(&through) < 0.01);
        assert!((0.95..1.0).contains(&before.reflectance(GLASS, 1.0)));
        assert_eq!((past.refracted(GLASS, 1.0), past.reflectance(GLASS, 1.0)), (None, 1.0));
    }

    #[test]
    fn glass_reflects_four_percent_head_on() {
        let [(entry, _), (exit, _)] = hits(0.0);
        assert_abs_diff_eq!(entry.reflectance(1.0, GLASS), 0.04, epsilon = CLOSE);
        assert_abs_diff_eq!(exit.reflectance(GLASS, 1.0), 0.04, epsilon = CLOSE);
    }

    #[test]
    fn at_brewsters_angle_the_rays_are_square_and_one_polarisation_is_left() {
        let (hit, _) = hits(GLASS.atan())[0];
        let bent = hit.refracted(1.0, GLASS).unwrap().direction();
        assert_abs_diff_eq!(bent.dot(&hit.reflected().direction()), 0.0, epsilon = CLOSE);
        let amplitude = (GLASS * GLASS - 1.0) / (GLASS * GLASS + 1.0);
        assert_abs_diff_eq!(hit.reflectance(1.0, GLASS), amplitude.powi(2) / 2.0, epsilon = CLOSE);
    }

    #[test]
    fn reflectance_follows_the_sine_and_tangent_laws() {
        for angle in degrees().filter(|&angle| angle != 0.0) {
            let bent = (angle.sin() / GLASS).asin();
            let less = angle - bent;
            let more = angle + bent;
            let share =
                ((less.sin() / more.sin()).powi(2) + (less.tan() / more.tan()).powi(2)) / 2.0;
            assert_abs_diff_eq!(hits(angle)[0].0.reflectance(1.0, GLASS), share, epsilon = CLOSE);
        }
    }

    #[test]
    fn an_index_that_is_no_positive_number_lets_nothing_through() {
        let (hit, _) = hits(0.3)[0];
        for bad in [T::NAN, T::INFINITY, 0.0, -1.5] {
            for (from, into) in [(bad, 1.0), (1.0, bad), (bad, bad)] {
                assert_eq!((hit.refracted(from, into), hit.reflectance(from, into)), (None, 1.0));
            }
        }
    }
);
