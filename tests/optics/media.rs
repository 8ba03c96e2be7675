//! What lies on each side of a surface, and rays that go on through it.

use crate::common::Rng;
use approx::assert_abs_diff_eq;
use carve2d::nalgebra::Vector2;
use carve2d::prelude::*;

both_scalars!(
    /// The indices on the two sides of each surface that a ray is bent by, and the last ray.
    fn follow(scene: &Scene<T, T>, mut ray: Ray<T>) -> (Vec<[T; 2]>, Ray<T>) {
        let mut crossings = Vec::new();
        while let Some(hit) = scene.cast(ray) {
            let sides = scene.sides(&hit);
            let [from, into] =
                [sides.from, sides.into].map(|it| it.map_or(1.0, |it| scene[it.body]));
            crossings.push([from, into]);
            assert!(crossings.len() < 20, "{crossings:?}");
            ray = hit.refracted(from, into).unwrap();
        }
        (crossings, ray)
    }

    fn poses() -> impl Iterator<Item = Pose<T>> {
        let mut rng = Rng(1);
        let mut any = move |reach: f64| rng.range(-reach, reach) as T;
        let turned = (0..300).map(move |_| Pose::new([any(500.0), any(500.0)], any(3.2)).unwrap());
        [Pose::at([0.0, 0.0]).unwrap()].into_iter().chain(turned)
    }

    /// Follows one ray through some solids with their indices, in many poses.
    fn assert_crossings(solids: &[(Shape<T>, T)], slant: T, indices: &[T]) {
        for pose in poses() {
            let bodies =
                solids.iter().map(|(solid, index)| (Body::new(solid).with_pose(pose), *index));
            let ray =
                Ray::new(pose.transform_point([-12.0, 0.5]), pose.transform_vector([1.0, slant]));
            let (crossings, _) = follow(&bodies.collect(), ray);
            assert_eq!(crossings, indices.windows(2).collect::<Vec<_>>(), "{pose:?}");
        }
    }

    fn slab(left: T, right: T, height: T) -> Shape<T> {
        Rect::from_corners([left, -height], [right, height]).unwrap().into()
    }

    fn disc(x: T, radius: T) -> Shape<T> {
        Circle::new([x, 0.0], radius).unwrap().into()
    }

    #[test]
    fn a_bubble_in_glass_in_water_in_either_order() {
        let mut solids =
            [(slab(-9.0, 9.0, 9.0), 1.333), (disc(0.0, 5.0), 1.5), (disc(0.0, 2.0), 1.01)];
        for _ in 0..2 {
            assert_crossings(&solids, 0.02, &[1.0, 1.333, 1.5, 1.01, 1.5, 1.333, 1.0]);
            solids.reverse();
        }
    }

    #[test]
    fn glass_flush_with_the_side_of_its_tank() {
        let solids = [(slab(-9.0, 9.0, 9.0), 1.333), (slab(-9.0, 0.0, 6.0), 1.5)];
        assert_crossings(&solids, 0.2, &[1.0, 1.5, 1.333, 1.0]);
    }

    #[test]
    fn glass_in_an_endless_sea() {
        let sea = HalfPlane::new([-9.0, 0.0], [-1.0, 0.0]).unwrap();
        assert_crossings(
            &[(sea.into(), 1.333), (disc(0.0, 5.0), 1.5)],
            0.0,
            &[1.0, 1.333, 1.5, 1.333],
        );
    }

    #[test]
    fn a_cemented_doublet_has_no_air_in_it() {
        let crown = disc(8.0, 10.0) & disc(-8.0, 10.0);
        let flint = slab(0.0, 4.0, 5.0) - disc(-8.0, 10.0);
        for slant in [0.0, 0.1, -0.2] {
            assert_crossings(
                &[(crown.clone(), 1.52), (flint.clone(), 1.62)],
                slant,
                &[1.0, 1.52, 1.62, 1.0],
            );
        }
    }

    #[test]
    fn a_stack_of_plates_leaves_the_direction_as_it_was() {
        let plate = |at: T| (slab(at, at + 1.0, 50.0).turned(0.3).unwrap(), 1.3 + at / 10.0);
        let stack: Scene<T, T> = [0.0, 1.0, 2.0, 3.0].map(plate).into_iter().collect();
        for slant in -10..=10 {
            let ray = Ray::new([-3.0, 0.0], Vector2::from_heading(0.3 + slant as T * 0.14));
            let (crossings, out) = follow(&stack, ray);
            assert_eq!(crossings.len(), 5, "{slant}: {crossings:?}");
            assert_abs_diff_eq!(out.direction(), ray.direction(), epsilon = 64.0 * T::EPSILON);
        }
    }

    #[test]
    fn a_shape_is_told_by_its_tags_and_a_segment_is_no_medium() {
        let shape = disc(0.0, 2.0).tagged(7) | Segment::new([5.0, -1.0], [5.0, 1.0]).unwrap();
        let hits = shape.cast_all(Ray::new([-5.0, 0.0], [1.0, 0.0]));
        let tags = |hit| [shape.sides(hit).from, shape.sides(hit).into].map(|it| Some(it?.tag.0));
        assert_eq!(
            hits[..3].iter().map(tags).collect::<Vec<_>>(),
            [[None, Some(7)], [Some(7), None], [None; 2]]
        );
    }

    #[test]
    fn passing_each_surface_in_turn_meets_them_all_once() {
        let wall = Segment::new([7.0, -20.0], [8.0, 20.0]).unwrap();
        let shape = (disc(0.0, 5.0) - slab(-2.0, 1.0, 2.0)) | slab(-9.0, -7.0, 4.0) | wall;
        let mut rng = Rng(2);
        for pose in poses() {
            let shape = shape.placed(pose);
            let aim = pose.transform_vector([1.0, rng.range(-0.5, 0.5) as T]);
            let ray = Ray::new(pose.transform_point([-12.0, 0.0]), aim);
            let passed = std::iter::successors(shape.cast(ray), |hit| shape.cast(hit.passed()));
            let passed = passed.take(20).collect::<Vec<_>>();
            let all = shape.cast_all(ray);
            assert_eq!(passed.len(), all.len(), "{passed:?} against {all:?}");
            for (one, other) in passed.iter().zip(&all) {
                assert_eq!(one.inside, other.inside);
                let across = (one.position - other.position).dot(&other.normal);
                assert_abs_diff_eq!(across, 0.0, epsilon = 4e3 * T::EPSILON);
            }
        }
    }
);
