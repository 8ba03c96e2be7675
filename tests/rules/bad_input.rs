//! Bad input is refused where it enters, and ordinary degenerate input is accepted.

use carve2d::prelude::*;
use carve2d::{Boundary, Change, Edge, Error, Island, Mesh, Span, Spans, Visibility};

#[test]
fn public_types_can_be_cloned_shown_and_shared() {
    fn check<Value: Clone + std::fmt::Debug + Send + Sync>() {}
    check::<(Circle, Rect, Segment, Capsule, Polygon, HalfPlane, Shape, Terrain, Scene, Body)>();
    check::<(Ray, Hit, Span, Spans, Pose, Bounds, Mover, Moved, Walker, Walked, Response)>();
    check::<(carve2d::Pairs, carve2d::Touches, carve2d::Contact, carve2d::Ball, carve2d::BallHit)>(
    );
    check::<(
        Boundary,
        Island,
        Edge,
        Mesh,
        Change,
        Grid,
        Tile,
        Sight,
        Visibility,
        Error,
        carve2d::View<'static>,
        carve2d::Beam<'static, Scene>,
    )>();
}

both_scalars!(
    const BAD: [T; 4] = [T::NAN, T::INFINITY, T::NEG_INFINITY, 1e30];

    #[test]
    fn errors_name_the_value_and_the_cause() {
        let said = |error: Error| error.to_string();
        assert_eq!(
            said(Circle::<T>::new([T::NAN, 0.0], 1.0).unwrap_err()),
            "center is not finite: NaN"
        );
        assert_eq!(said(Rect::<T>::from_size([1.0, -3.0]).unwrap_err()), "height is negative: -3");
        assert_eq!(said(HalfPlane::<T>::new([0.0; 2], [0.0; 2]).unwrap_err()), "normal is zero");
        assert_eq!(said(Pose::<T>::IDENTITY.with_scale(0.0).unwrap_err()), "scale is zero");
        assert!(
            said(Segment::<T>::new([0.0; 2], [0.0, 2e15]).unwrap_err())
                .starts_with("end b is past the limit of 1e15")
        );
        assert_eq!(Polygon::<T>::new([[0.0; 2]; 0]).unwrap_err(), Error::NoPoints);
        for bad in BAD {
            assert!(
                Circle::<T>::from_radius(bad).is_err()
                    && Rect::<T>::from_corners([0.0; 2], [bad, 0.0]).is_err()
            );
            assert!(
                Capsule::<T>::new([bad, 0.0], [0.0; 2], 1.0).is_err()
                    && Pose::<T>::at([0.0, bad]).is_err()
            );
            assert!(
                Polygon::<T>::new([[0.0, 0.0], [1.0, 0.0], [0.0, bad]]).is_err()
                    && Grid::<T>::new([0.0; 2], [bad; 2]).is_err()
            );
        }
    }

    #[test]
    fn polygons_may_touch_themselves_but_not_cross() {
        let area = |points: &[[i8; 2]]| {
            let polygon = Polygon::new(points.iter().map(|point| point.map(T::from)))?;
            Shape::from(polygon).boundary().map(|boundary| boundary.area())
        };
        assert_eq!(
            area(&[[0, 0], [0, 0], [0, 2], [1, 2], [2, 2], [2, 0], [0, 0]]),
            Ok(4.0),
            "repeated and collinear"
        );
        assert_eq!(
            area(&[[0, 0], [2, 0], [2, 2], [4, 2], [4, 4], [2, 4], [2, 2], [0, 2]]),
            Ok(8.0),
            "a pinch"
        );
        assert_eq!(area(&[[0, 0], [4, 0], [4, 4], [2, 0], [0, 4]]), Ok(8.0), "a vertex on a side");
        assert_eq!(area(&[[0, 0], [2, 0], [5, 0], [2, 0], [2, 2], [0, 2]]), Ok(4.0), "a spike");
        assert_eq!(
            area(&[[0, 0], [6, 0], [6, 6], [0, 6], [0, 0], [2, 2], [2, 4], [4, 4], [4, 2], [2, 2]]),
            Ok(32.0),
            "a keyhole"
        );
        assert_eq!(area(&[[0, 0], [1, 1], [2, 2]]), Ok(0.0), "flat");
        for crossing in [
            &[[0, 0], [3, 2], [3, 0], [0, 3]][..],
            &[[0, 0], [2, 2], [3, 3], [3, 1], [2, 2], [0, 4]],
            &[[0, 0], [2, 0], [0, 2], [0, 0], [2, 0], [0, 2]],
            &[[0, 0], [6, 0], [6, 6], [0, 6], [0, 0], [2, 2], [4, 2], [4, 4], [2, 4], [2, 2]],
        ] {
            assert!(matches!(area(crossing), Err(Error::SelfCrossing { .. })), "{crossing:?}");
        }
    }

    #[test]
    fn a_mover_must_be_convex() {
        let mover =
            |points: &[[T; 2]]| Mover::try_from(Polygon::new(points.iter().copied()).unwrap());
        assert_eq!(mover(&[[0.0, 0.0], [4.0, 0.0], [1.0, 1.0], [0.0, 4.0]]), Err(Error::NotConvex));
        assert!(mover(&[[0.0, 4.0], [2.0, 2.0], [4.0, 0.0], [0.0, 0.0], [0.0, 0.0]]).is_ok());
    }

    #[test]
    fn queries_on_bad_numbers_answer_nothing() {
        let scene: Scene<(), T> =
            [(Circle::from_radius(2.0).unwrap().complement(), ())].into_iter().collect();
        let ball = Mover::from(Circle::from_radius(0.5).unwrap());
        for bad in BAD.map(|bad| [bad, 0.0]) {
            assert!(
                !scene.contains(bad)
                    && scene.nearest(bad).is_none()
                    && scene.bodies_at(bad).is_empty()
            );
            assert!(
                scene.cast(Ray::new(bad, [1.0, 0.0])).is_none()
                    && scene.spans(Ray::new(bad, [1.0, 0.0])).len() == 0
            );
            assert!(
                scene.sweep(ball.path(bad, [1.0, 0.0])).is_none()
                    && scene.push_out(&ball, bad, 9.0).is_none()
            );
            assert!(scene.visibility(Sight::new(bad, 9.0)).is_empty());
            let moved = scene.slide(&ball, [1.0, 0.0], bad, 1.0);
            assert!(
                moved.position.to::<[T; 2]>() == [1.0, 0.0]
                    && moved.is_stuck()
                    && moved.contacts().is_empty()
            );
            assert_eq!(
                scene.slide(&ball, [1.0, 0.0], [1.0, 0.0], bad[0]).position.to::<[T; 2]>(),
                [1.0, 0.0]
            );
        }
        for bad in BAD[..3].iter().map(|&bad| [bad, 0.0]) {
            assert!(
                scene.cast(Ray::new([0.0; 2], bad)).is_none()
                    && scene.sweep(ball.path([0.0; 2], bad)).is_none()
            );
        }
    }

    #[test]
    fn things_of_no_size_are_accepted() {
        let dot = Circle::<T>::new([3.0, 0.0], 0.0).unwrap();
        let ball = Mover::from(Circle::from_radius(1.0).unwrap());
        assert_eq!(dot.cast(Ray::new([0.0; 2], [1.0, 0.0])).unwrap().distance, 3.0);
        assert_eq!(dot.sweep(ball.path([0.0; 2], [5.0, 0.0])).unwrap().distance, 2.0);
        assert!(dot.contains([3.0, 0.0]) && dot.cast(Ray::new([0.0; 2], [0.0; 2])).is_none());
        assert_eq!(dot.slide(&ball, [2.0, 0.0], [0.0; 2], 1.0).position.to::<[T; 2]>(), [2.0, 0.0]);
        let rock = Circle::<T>::from_radius(1.0).unwrap();
        assert!(!rock.is_clear([0.0; 2], [0.0; 2]) && rock.is_clear([2.0; 2], [2.0; 2]));
    }

    #[test]
    fn a_mover_that_fits_nowhere_stays_where_it_is_least_overlapped() {
        let cell = Circle::<T>::from_radius(1.0).unwrap().complement();
        let ball = Mover::from(Circle::from_radius(2.0).unwrap());
        assert_eq!(cell.push_out(&ball, [0.25, 0.0], T::INFINITY), None);
        let moved = cell.slide(&ball, [0.25, 0.0], [1.0, 0.0], 1.0);
        assert!(moved.is_stuck() && moved.position.coords.norm() <= 2.0 / 1024.0, "{moved:?}");
        let buried = cell.slide(&ball, [1.25, 0.0], [1.0, 0.0], 1.0);
        assert!(
            buried.is_stuck()
                && buried.position.to::<[T; 2]>() == [1.25, 0.0]
                && buried.time_left() == 1.0
        );
    }

    #[test]
    fn an_endless_ray_has_a_far_end_to_draw_to() {
        let ray = Ray::<T>::new([1.0, 2.0], [0.0, 1.0]);
        assert_eq!(
            [ray.length(), T::NAN].map(|distance| ray.at(distance).to::<[T; 2]>()),
            [[1.0, 1e18], [1.0, 2.0]]
        );
    }

    #[test]
    fn a_point_that_is_not_finite_is_in_no_cell() {
        let grid = Grid::<T>::new([0.0; 2], [1.0; 2]).unwrap();
        assert_eq!(
            [T::NAN, 3.5].map(|x| grid.cell_behind([x, 1.0], [0.0, 1.0])),
            [None, Some([3, 0])]
        );
    }

    #[test]
    fn a_stale_id_names_nothing() {
        let mut scene = Scene::<u8, T>::new();
        let circle = Circle::from_radius(1.0).unwrap();
        let old = scene.insert(circle, 1);
        assert_eq!((scene.remove(old), scene.remove(old)), (Some(1), None));
        let new = scene.insert(circle, 2);
        assert_eq!((scene.get(old), scene.get(new)), (None, Some(&2)));
        assert_eq!(scene.set_position(old, [1.0; 2]), Err(Error::NoSuchBody));
        assert_eq!(scene.carve(new, circle), Err(Error::NotTerrain));
        assert!(
            scene.set_position(new, [T::NAN; 2]).is_err()
                && scene.pose(new) == Some(Pose::IDENTITY)
        );
    }
);
