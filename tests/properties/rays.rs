//! Rays and points on shapes.

use crate::real::*;
use crate::recipes::*;
use carve2d::nalgebra::Vector2;
use carve2d::prelude::*;
use proptest::prelude::*;

properties!(
    fn spans_agree_with_contains(
        #[strategy(area())] recipe: _,
        #[strategy(setting())] setting: _,
        #[strategy(line())] line: _,
    ) {
        let shape = setting.shape::<T>(&recipe);
        let ray = setting.ray::<T>(line);
        prop_assume!(!setting.grazes(&shape, ray));
        let spans = extents(&shape, ray);
        for step in 0..40 {
            let distance = 0.013 + 0.377 * f64::from(step);
            if spans.as_flattened().iter().all(|end| (end - distance).abs() > slack::<T>()) {
                let is_in_span = spans.iter().any(|&[min, max]| min < distance && distance < max);
                prop_assert_eq!(
                    shape.contains(ray.at(real(distance))),
                    is_in_span,
                    "at {} of {:?}",
                    distance,
                    spans
                );
            }
        }
    }

    fn spans_are_ordered_and_disjoint(
        #[strategy(walled())] recipe: _,
        #[strategy(any_setting())] setting: _,
        #[strategy(line())] line: _,
    ) {
        let spans = extents(&setting.shape::<T>(&recipe), setting.ray::<T>(line));
        prop_assert!(spans.iter().all(|&[min, max]| min <= max && max >= 0.0), "{spans:?}");
        prop_assert!(spans.windows(2).all(|pair| pair[0][1] < pair[1][0]), "{spans:?}");
    }

    fn cast_is_the_first_of_the_hits(
        #[strategy(walled())] recipe: _,
        #[strategy(setting())] setting: _,
        #[strategy(line())] line: _,
    ) {
        let shape = setting.shape::<T>(&recipe);
        let ray = setting.ray::<T>(line);
        prop_assume!(is_clear_of(&shape, ray.origin()) && !setting.grazes(&shape, ray));
        let cast = shape.cast(ray);
        let first = shape.cast_all(ray).first().copied();
        let brief =
            |hit: Option<Hit<(), T>>| hit.map(|hit| [wide(hit.distance), f64::from(hit.inside)]);
        prop_assert!(
            agree::<T>(brief(cast).as_slice(), brief(first).as_slice()),
            "{cast:?} {first:?}"
        );
    }

    fn normals_are_unit_and_point_outward(
        #[strategy(area())] recipe: _,
        #[strategy(general())] setting: _,
        #[strategy(line())] line: _,
    ) {
        let shape = setting.shape::<T>(&recipe);
        for hit in shape.cast_all(setting.ray(line)).into_iter().filter(|hit| hit.distance < 20.0) {
            prop_assert!((wide(hit.normal.norm()) - 1.0).abs() <= tol::<T>(1.0));
            let step = hit.normal * real::<T>(8.0 * tol::<T>(SIZE));
            let outside = shape.nearest(hit.position + step).unwrap();
            let inside = shape.nearest(hit.position - step).unwrap();
            // Next to a corner, the other side is nearer.
            if outside.normal.dot(&hit.normal) > 0.999 && inside.normal.dot(&hit.normal) > 0.999 {
                prop_assert!(
                    !shape.contains(hit.position + step) && shape.contains(hit.position - step)
                );
            } else {
                prop_assert!(
                    wide(outside.distance.abs().min(inside.distance.abs())) < 7.9 * tol::<T>(SIZE),
                    "{hit:?} {outside:?}"
                );
            }
        }
    }

    fn set_laws_hold(
        #[strategy(area())] a: _,
        #[strategy(area())] b: _,
        #[strategy(setting())] setting: _,
        #[strategy(line())] line: _,
    ) {
        let a = setting.shape::<T>(&a);
        let b = setting.shape::<T>(&b);
        let ray = setting.ray::<T>(line);
        prop_assume!(is_clear_of(&a, ray.origin()) && is_clear_of(&b, ray.origin()));
        for (law, left, right) in [
            ("union commutes", &a | &b, &b | &a),
            ("intersection commutes", &a & &b, &b & &a),
            ("De Morgan for union", !(&a | &b), !&a & !&b),
            ("De Morgan for intersection", !(&a & &b), !&a | !&b),
            ("difference", &a - &b, &a & !&b),
            ("A - A", &a - &a, Shape::empty()),
            ("A | A", &a | &a, a.clone()),
            ("A & A", &a & &a, a.clone()),
        ] {
            prop_assume!(!setting.grazes(&left, ray) && !setting.grazes(&right, ray));
            let left = extents(&left, ray);
            let right = extents(&right, ray);
            prop_assert!(agree::<T>(&left, &right), "{law}: {left:?} {right:?}");
        }
    }

    fn answers_follow_a_pose(
        #[strategy(walled())] recipe: _,
        #[strategy(general())] setting: _,
        #[strategy(line())] line: _,
        #[strategy((spot(9.0), -3.0..3.0, -12..12, any::<bool>()))]
        (shift, angle, power, is_mirrored): _,
    ) {
        let shape = setting.shape::<T>(&recipe);
        let ray = setting.ray::<T>(line);
        prop_assume!(is_clear_of(&shape, ray.origin()) && !setting.grazes(&shape, ray));
        let scale = 1.7_f64.powi(power);
        let pose = Pose::new(pair::<T>(Vector::from(shift) * scale), real(angle))
            .unwrap()
            .with_scale(real(scale))
            .unwrap();
        let pose = if is_mirrored { pose.mirrored() } else { pose };
        let placed = shape.placed(pose);
        let moved =
            Ray::new(pose.transform_point(ray.origin()), pose.transform_vector(ray.direction()));
        let near = |spans: Vec<[f64; 2]>, scale: f64| {
            spans
                .iter()
                .map(|span| span.map(|end| (end / scale).clamp(-50.0, 50.0)))
                .filter(|span| span[0] < 50.0)
                .collect::<Vec<_>>()
        };
        let before = near(extents(&shape, ray), 1.0);
        let after = near(extents(&placed, moved), scale);
        prop_assert!(agree::<T>(&before, &after), "{before:?} {after:?}");
        if let Some((before, after)) = shape.cast(ray).zip(placed.cast(moved)) {
            prop_assert!(
                wide((pose.transform_vector(before.normal).normalize() - after.normal).norm())
                    < slack::<T>()
            );
        }
        if let Some(nearest) = shape.nearest(ray.origin()) {
            let distance = wide(placed.nearest(moved.origin()).unwrap().distance) / scale;
            prop_assert!((distance - wide(nearest.distance)).abs() < slack::<T>());
        }
    }

    fn a_large_union_agrees_with_its_boundary(
        #[strategy(prop::collection::vec((solid(), spot(9.0), any::<bool>()), 13..40))] parts: _,
        #[strategy(setting())] setting: _,
        #[strategy(line())] line: _,
    ) {
        let mut shape = Shape::<T>::empty();
        for (recipe, offset, is_added) in &parts {
            let part =
                Setting { shift: setting.point(*offset).into(), ..setting }.shape::<T>(recipe);
            shape = if *is_added { shape | part } else { shape - part };
        }
        let terrain = Terrain::new(&shape).unwrap();
        let ray = setting.ray::<T>(line);
        prop_assume!(is_clear_of(&shape, ray.origin()));
        prop_assume!(!setting.grazes(&shape, ray) && !setting.grazes(&terrain, ray));
        prop_assert!(
            agree::<T>(&extents(&shape, ray), &extents(&terrain, ray)),
            "{:?} {:?}",
            extents(&shape, ray),
            extents(&terrain, ray)
        );
        let brief =
            |hit: Option<Hit<(), T>>| hit.map(|hit| [wide(hit.distance), f64::from(hit.inside)]);
        prop_assert!(
            agree::<T>(brief(shape.cast(ray)).as_slice(), brief(terrain.cast(ray)).as_slice()),
            "{:?} {:?}",
            shape.cast(ray),
            terrain.cast(ray)
        );
    }

    fn push_back_keeps_speed(
        #[strategy(spot(50.0))] velocity: _,
        #[strategy(-3.2..3.2_f64)] angle: _,
    ) {
        let velocity = Vector2::from(pair::<T>(velocity));
        let normal = Vector2::from(pair::<T>(heading(angle)));
        let bounced = velocity.pushed_back(normal, 1.0);
        let slid = velocity.pushed_back(normal, 0.0);
        let error = tol::<T>(wide(velocity.norm()));
        prop_assert!(wide(bounced.norm() - velocity.norm()).abs() <= error);
        prop_assert!(wide(bounced.dot(&normal) - velocity.dot(&normal).abs()).abs() <= error);
        prop_assert!(wide(slid.dot(&normal) - velocity.dot(&normal).max(0.0)).abs() <= error);
    }
);
