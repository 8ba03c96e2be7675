//! Paths, strokes, offsets and ready-made shapes, case by case.

use approx::assert_relative_eq;
use carve2d::prelude::*;
use carve2d::{Cap, Error, FillRule, Join, Path};

both_scalars!(
    const PI: T = std::f64::consts::PI as T;
    const CLOSE: T = 256.0 * T::EPSILON;

    #[track_caller]
    fn assert_area(shape: Result<Shape<T>, Error>, area: T) {
        assert_relative_eq!(shape.unwrap().boundary().unwrap().area(), area, max_relative = CLOSE);
    }

    #[test]
    fn ready_made_shapes_have_their_areas() {
        let center = [3.0, -2.0];
        assert_area(Shape::ellipse(center, [2.0, 2.0]), 4.0 * PI);
        assert_area(Shape::rounded_rect(center, [6.0, 4.0], 1.0), 20.0 + PI);
        assert_area(Shape::rounded_rect(center, [6.0, 4.0], 9.0), 8.0 + 4.0 * PI);
        assert_area(Shape::rounded_rect(center, [6.0, 4.0], 0.0), 24.0);
        assert_area(Shape::rounded_rect(center, [0.0, 0.0], 1.0), 0.0);
        assert_area(Shape::ring(center, 2.0, 1.0), 3.0 * PI);
        assert_area(Shape::sector(center, 2.0, 1.0..-4.0), 10.0);
        assert_area(Shape::sector(center, 2.0, 0.0..2.0 * PI), 4.0 * PI);
        assert_area(Shape::regular_polygon(center, 2.0, 12), 12.0);
        assert_area(Shape::convex_hull_of([[0.0, 0.0], [4.0, 0.0], [1.0, 1.0], [0.0, 4.0]]), 8.0);
        assert_eq!(
            Shape::<T>::convex_hull_of([[0.0, 0.0], [4.0, 0.0], [1.0, 0.0]])
                .unwrap()
                .boundary()
                .unwrap()
                .walls()[0]
                .length(),
            4.0
        );
    }

    #[test]
    fn an_ellipse_takes_few_arcs_that_join_smoothly() {
        let ellipse =
            Path::new().elliptical_arc([0.0; 2], [100.0, 50.0], 0.0, 0.0..2.0 * PI).accuracy(0.01);
        let boundary = ellipse.fill(FillRule::NonZero).unwrap().boundary().unwrap();
        let edges = boundary.islands()[0].outer().unwrap().edges();
        assert!(edges.len() <= 48, "{}", edges.len());
        for (edge, next) in edges.iter().zip(edges.iter().cycle().skip(1)) {
            assert!((edge.normal_at(edge.end()) - next.normal_at(next.start())).norm() < CLOSE);
        }
    }

    #[test]
    fn an_arc_through_three_points_is_exact() {
        let shape = |through: [T; 2], end: [T; 2]| {
            Path::start([5.0, 0.0]).arc_to(through, end).fill(FillRule::NonZero)
        };
        assert_area(shape([3.0, 4.0], [-5.0, 0.0]), 12.5 * PI);
        assert_area(shape([-3.0, -4.0], [0.0, 5.0]), 18.75 * PI + 12.5);
        assert_area(shape([-5.0, 0.0], [5.0, 0.0]), 25.0 * PI);
        assert_area(shape([9.0, 0.0], [7.0, 0.0]), 0.0);
    }

    #[test]
    fn joins_and_caps_have_their_areas() {
        let elbow = Path::<T>::from_points([[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]]);
        for (join, corner) in [
            (Join::Round, PI / 4.0),
            (Join::Bevel, 0.5),
            (Join::Miter(1.5), 1.0),
            (Join::Miter(1.4), 0.5),
        ] {
            for (cap, ends) in [(Cap::Round, PI), (Cap::Butt, 0.0), (Cap::Square, 4.0)] {
                assert_area(elbow.stroke_with(2.0, join, cap), 39.0 + corner + ends);
                assert_area(Path::start([3.0, 4.0]).stroke_with(2.0, join, cap), ends);
            }
            let square = Shape::from(Rect::<T>::from_size([4.0, 4.0]).unwrap());
            assert_area(square.offset_with(1.0, join), 32.0 + 4.0 * corner);
            assert_area(
                (Rect::from_size([20.0, 20.0]).unwrap() - square).offset_with(-1.0, join),
                292.0 - 4.0 * corner,
            );
        }
    }

    #[test]
    fn an_offset_closes_holes_splits_parts_and_keeps_tags() {
        let disc = |x: T, radius: T| Circle::new([x, 0.0], radius).unwrap();
        assert_area((disc(0.0, 3.0) - disc(0.0, 1.0)).offset(1.0), 16.0 * PI);
        assert_area(Shape::from(disc(0.0, 3.0)).offset(-3.0), 0.0);
        assert_area(
            Shape::from(Segment::new([0.0, 0.0], [3.0, 4.0]).unwrap()).offset(1.0),
            10.0 + PI,
        );
        let dumbbell = disc(-5.0, 3.0).tagged(1)
            | disc(5.0, 3.0).tagged(2)
            | Rect::from_size([10.0, 1.0]).unwrap();
        let shrunk = Terrain::new(dumbbell).unwrap().offset(-1.0).unwrap();
        let hit = shrunk.cast(Ray::new([20.0, 0.0], [-1.0, 0.0])).unwrap();
        assert_eq!(
            (shrunk.boundary().unwrap().islands().len(), hit.distance, hit.tag),
            (2, 13.0, Tag(2))
        );
    }

    #[test]
    fn a_wide_offset_of_a_fine_hollow_is_done_in_groups() {
        let cave = Shape::<T>::regular_polygon([0.0; 2], 100.0, 3000).unwrap().complement();
        assert_relative_eq!(
            cave.offset(90.0).unwrap().nearest([0.0; 2]).unwrap().distance,
            10.0,
            epsilon = 1e-3
        );
        assert!(cave.offset(150.0).unwrap().boundary().unwrap().loops().next().is_none());
    }

    #[test]
    fn walls_block_from_both_sides_and_a_ball_coasts_round_them() {
        let straight =
            Path::<T>::from_points([[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]]).walls().unwrap();
        assert_eq!(
            (straight.boundary().unwrap().walls().len(), straight.boundary().unwrap().area()),
            (2, 0.0)
        );
        let lane = Path::start([-20.0, -10.0])
            .line_to([0.0, -10.0])
            .arc_to([10.0, 0.0], [0.0, 10.0])
            .walls()
            .unwrap();
        assert!(!lane.is_clear([5.0, 0.0], [15.0, 0.0]) && !lane.is_clear([15.0, 0.0], [5.0, 0.0]));
        let ball = Mover::from(Circle::from_radius(1.0).unwrap());
        let start = [-10.0, -8.0];
        let moved = lane.bounce(&ball, start, [20.0, -4.0], 2.5, 0.0);
        assert_relative_eq!(moved.velocity, [-20.0, 0.0].into(), epsilon = 1e-3);
    }

    #[test]
    fn bad_paths_get_errors_that_name_the_cause() {
        let says = |result: Result<Shape<T>, Error>, cause: &str| {
            assert!(result.unwrap_err().to_string().contains(cause), "{cause}")
        };
        let path = Path::<T>::start([0.0; 2]).quadratic_to([1.0, 2.0], [2.0, 0.0]);
        let disc = Shape::from(Circle::<T>::from_radius(1.0).unwrap());
        says(
            path.clone().line_to([T::NAN, 0.0]).line_to([1.0, 1.0]).fill(FillRule::NonZero),
            "point is not finite",
        );
        says(
            path.clone().elliptical_arc([0.0; 2], [-1.0, 1.0], 0.0, 0.0..1.0).walls(),
            "radius is negative",
        );
        says(path.clone().accuracy(0.0).fill(FillRule::NonZero), "accuracy is zero");
        says(path.clone().accuracy(-1.0).stroke(1.0), "accuracy is negative");
        says(path.stroke(0.0), "width is zero");
        says(path.stroke_with(1.0, Join::Miter(T::NAN), Cap::Butt), "miter limit");
        says(disc.offset(T::INFINITY), "distance is not finite");
        says(disc.transformed([1.0, 2.0], [2.0, 4.0]), "determinant");
        says(disc.complement().convex_hull(), "endless");
        says(
            Shape::enclosed_by([Segment::new([0.0; 2], [1.0; 2]).unwrap()]),
            "does not close near",
        );
        says(
            Polygon::new([[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]]).map(Shape::from),
            "Path::fill",
        );
        let wiggles =
            (0..100_000).fold(path, |path, _| path.cubic_to([9.0, 0.0], [0.0, 9.0], [0.0, 0.0]));
        says(wiggles.fill(FillRule::NonZero), "number of arcs");
        assert_area(Path::new().fill(FillRule::EvenOdd), 0.0);
        assert_area(Path::new().close().stroke(1.0), 0.0);
    }
);

#[test]
fn a_scribble_with_too_many_crossings_is_refused() {
    let mut rng = crate::common::Rng(1);
    let scribble = Path::from_points((0..20_000).map(|_| [(); 2].map(|()| rng.range(0.0, 1.0))));
    assert!(
        scribble.fill(FillRule::NonZero).unwrap_err().to_string().contains("number of crossings")
    );
}

#[test]
fn what_is_seen_becomes_a_shape() {
    let seen = Circle::new([5.0, 0.0], 1.0).unwrap().visibility(Sight::new([0.0, 0.0], 20.0_f64));
    assert_relative_eq!(
        Shape::try_from(&seen).unwrap().boundary().unwrap().area(),
        seen.area(),
        max_relative = 1e-12
    );
    let blind = Circle::from_radius(1.0).unwrap().visibility(Sight::new([0.0, 0.0], 20.0_f64));
    assert_eq!(Shape::try_from(&blind).unwrap().bounds(), None);
}
