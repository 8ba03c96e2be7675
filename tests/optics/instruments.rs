//! Several surfaces in turn: a lens, a prism, a raindrop and a fibre.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use carve2d::nalgebra::Vector2;
use carve2d::prelude::*;

both_scalars!(
    /// The ray that leaves a solid in air, after some reflections inside it.
    fn through(solid: &impl Geometry<T>, index: T, ray: Ray<T>, reflections: usize) -> Ray<T> {
        let inward = solid.cast(ray).unwrap().refracted(1.0, index).unwrap();
        let exit = solid.beam(inward).nth(reflections).unwrap();
        assert!(exit.inside);
        let outward = exit.refracted(index, 1.0).unwrap();
        assert_eq!(solid.cast(outward), None);
        outward
    }

    #[test]
    fn a_thick_lens_obeys_the_lensmakers_equation() {
        let (index, thickness): (T, T) = (1.5, 4.0);
        // Biconvex, biconcave, and a meniscus. A radius is positive if its centre is to the right.
        for [front, back] in [[20.0 as T, -30.0], [-20.0, 30.0], [12.0, 40.0]] {
            let right_of = |vertex: T, radius: T| {
                let disc = Shape::from(Circle::new([vertex + radius, 0.0], radius.abs()).unwrap());
                if radius > 0.0 { disc } else { !disc }
            };
            let blank = Rect::from_corners([-2.0, -3.0], [6.0, 3.0]).unwrap();
            let lens = (blank & right_of(0.0, front)) - right_of(thickness, back);
            let bulge = (index - 1.0) * thickness / (index * front * back);
            let focal_length = 1.0 / ((index - 1.0) * (1.0 / front - 1.0 / back + bulge));

            // Spherical aberration grows as the square of the height over the radius.
            let height = 0.05;
            let out = through(&lens, index, Ray::new([-9.0, height], [1.0, 0.0]), 0).direction();
            assert_relative_eq!(-height * out.x / out.y, focal_length, max_relative = 1e-4);
        }
    }

    #[test]
    fn a_prism_deviates_least_when_the_path_is_symmetric() {
        let index = 1.52;
        let half_apex = T::to_radians(30.0);
        let foot = 10.0 * half_apex.tan();
        let prism = Polygon::<T>::new([[-foot, 0.0], [foot, 0.0], [0.0, 10.0]]).unwrap();
        let deviation = |rise: T| {
            let direction = Vector2::from_heading(rise);
            let ray = Ray::new(Vector2::new(-foot / 4.0, 7.5) - direction * 20.0, direction);
            rise - through(&prism, index, ray, 0).direction().heading()
        };
        let least = 2.0 * ((index * half_apex.sin()).asin() - half_apex);
        assert_abs_diff_eq!(deviation(least / 2.0), least, epsilon = 32.0 * T::EPSILON);
        for off in [-0.2, -0.02, 0.02, 0.2] {
            assert!(deviation(least / 2.0 + off) > least);
        }
    }

    #[test]
    fn the_bows_of_a_raindrop_are_at_42_and_51_degrees() {
        let drop = Circle::<T>::from_radius(1.0).unwrap();
        let angles = |reflections| {
            (1..2000).map(move |at| {
                let ray = Ray::new([-3.0, at as T / 2000.0], [1.0, 0.0]);
                (-through(&drop, 1.333, ray, reflections).direction()).heading().abs().to_degrees()
            })
        };
        assert_abs_diff_eq!(angles(1).fold(0.0, T::max), 42.08, epsilon = 0.01);
        assert_abs_diff_eq!(angles(2).fold(180.0, T::min), 50.89, epsilon = 0.01);
    }

    #[test]
    fn a_fibre_guides_light_to_its_far_end() {
        let fibre = Rect::<T>::from_corners([0.0, -0.5], [500.0, 0.5]).unwrap();
        let ray = Ray::new([-1.0, -0.7], [1.0, 0.7]);
        let inward = fibre.cast(ray).unwrap().refracted(1.0, 1.5).unwrap();
        let (exit, out) =
            fibre.beam(inward).find_map(|hit| Some((hit, hit.refracted(1.5, 1.0)?))).unwrap();
        assert_eq!(exit.normal, Vector2::x());
        assert_abs_diff_eq!(out.direction().x, ray.direction().x, epsilon = 32.0 * T::EPSILON);
    }
);
