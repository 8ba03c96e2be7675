//! Inputs that the property tests and soak runs have found hard, each in its smallest form.

use approx::assert_abs_diff_eq;
use carve2d::prelude::*;

#[test]
fn a_speck_is_not_cut_finer_than_the_tolerance() {
    for (x, radius) in [(0.0, 1e-28), (1.0, 1e-13)] {
        let speck = Shape::<f64>::from(Circle::new([x, 0.0], radius).unwrap()).boundary().unwrap();
        assert!((3..16).contains(&speck.triangles(0.0).unwrap().vertices.len()));
    }
}

#[test]
fn many_arcs_cut_at_their_finest_are_covered() {
    let quarter = |at: u8| {
        let [x, y] = [at % 6, at / 6].map(f64::from);
        Circle::new([x, y + 1.0], 1.0).unwrap()
            & Rect::from_corners([x, y], [x + 1.0, y + 1.0]).unwrap()
    };
    let mesh = Shape::union((0..29).map(quarter)).boundary().unwrap().triangles(0.0).unwrap();
    let area: f64 = mesh.iter().map(|[a, b, c]| 0.5 * (b - a).perp(&(c - a))).sum();
    // A chord across the angle θ cuts off θ²/6 of its sector, and θ is π/8192.
    assert_abs_diff_eq!(area / (29.0 * std::f64::consts::FRAC_PI_4), 1.0, epsilon = 2.5e-8);
}

#[test]
fn reflectance_is_a_share_at_the_largest_index() {
    // Head on, with a cosine that rounds to more than 1.
    let ray = Ray::new([0.0; 2], [-0.010000000000000005, 1.0]);
    let mut hit = Circle::from_radius(1.0).unwrap().cast(ray).unwrap();
    hit.normal = ray.direction();
    assert_eq!(hit.reflectance(f64::MAX, 1.0), 1.0);
}

#[test]
fn rounding_turns_no_thin_triangle_over() {
    let hole =
        |at: u16| Rect::new([at % 20, at / 20].map(|it| 3.0 * f32::from(it)), [1.0; 2]).unwrap();
    let plate =
        Rect::from_corners([-2.0; 2], [60.0; 2]).unwrap() - Shape::union((0..400).map(hole));
    let mesh =
        plate.placed(Pose::new([0.0; 2], 0.3).unwrap()).boundary().unwrap().triangles(0.1).unwrap();
    for [a, b, c] in mesh.iter().map(|corners| corners.map(|corner| corner.cast::<f64>())) {
        assert!((b - a).perp(&(c - a)) > 0.0, "{a} {b} {c}");
    }
}

#[test]
fn a_glide_round_a_large_dome_meets_a_floor_with_a_finer_tolerance() {
    let turn = |angle: f64| Pose::new([0.0; 2], angle).unwrap();
    let corners = [[-0.5, -0.5], [0.5, -0.5], [0.0, 0.5]];
    for step in 0..4000 {
        let pose = turn(f64::from(step));
        let depth = f64::from(step % 40) * 5e-16;
        let mover = Mover::try_from(
            Polygon::new(corners.map(|corner| pose.transform_point(corner))).unwrap(),
        )
        .unwrap();
        let dome = Circle::new([0.0, -3.3], 3.8).unwrap().complement();
        let floor = Shape::from(HalfPlane::new([0.0, depth - 0.5], [0.0, 1.0]).unwrap());
        let walls: Scene<(), f64> =
            [dome, floor].map(|wall| (Body::new(wall).with_pose(pose), ())).into_iter().collect();
        if walls.sweep(mover.path([0.0; 2], [0.0; 2])).is_none() {
            let moved =
                walls.bounce(&mover, [0.0; 2], pose.transform_vector([-0.5, 1.0]), 1.0, 0.5);
            assert!(moved.position.coords.norm() < 1e-3, "{step} {moved:?}");
        }
    }
}

both_scalars!(
    #[test]
    fn a_point_stays_on_an_endless_floor_as_it_leaves_the_origin() {
        let floor = HalfPlane::<T>::new([0.0; 2], [0.0, 1.0]).unwrap();
        let roof = HalfPlane::new([1000.0, 0.0], [-1.0, -1.0]).unwrap();
        let walls: Scene<(), T> = [(floor, ()), (roof, ())].into_iter().collect();
        let point = Mover::from(Circle::from_radius(0.0).unwrap());
        let rest = floor.slide(&point, [0.0, 1.0], [0.0, -2.0], 1.0).position;
        for restitution in [0.0, 1.0] {
            assert!(walls.bounce(&point, rest, [2000.0, 0.0], 1.0, restitution).position.y > 0.0);
        }
        assert!(Walker::new(point).walk(&floor, rest, [20.0, -5.0], 1.0).position.y > 0.0);
    }

    #[test]
    fn a_move_keeps_its_tolerance_as_it_nears_the_origin() {
        let floor = Rect::<T>::from_corners([-2.0, -2.0], [2.0, 0.0]).unwrap();
        let roof = Segment::new([-2.0, 0.0], [2.0, 4.0]).unwrap();
        let walls: Scene<(), T> =
            [Shape::from(floor), roof.into()].map(|wall| (wall, ())).into_iter().collect();
        let ball = Mover::from(Circle::from_radius(1.0).unwrap());
        // It grazes the floor, and the roof then turns it straight down.
        let from = [4096.0, 1.0 - 0.5 * carve2d::predicates::tolerance::<T>(4096.0)];
        let moved = walls.bounce(&ball, from, [-4100.0, 0.0], 1.0, 1.0);
        assert!(moved.velocity.x > 4000.0 && moved.contacts().len() == 2, "{moved:?}");
        let walked = Walker::new(ball).walk(&floor, from, [-4096.0, 0.0], 1.0);
        assert!(walked.position == [0.0, 1.0].into() && walked.ground().is_some(), "{walked:?}");
    }

    #[test]
    fn a_long_move_that_grazes_a_small_body_ends_on_its_surface() {
        let block = Rect::<T>::from_size([2.0; 2]).unwrap();
        let ball = Mover::from(Circle::from_radius(1.0).unwrap());
        let depth = 0.5 * carve2d::predicates::tolerance::<T>(4096.0);
        let end = block.slide(&ball, [4096.0, 2.0 - depth], [-4096.0, 0.0], 1.0).position;
        assert_eq!(end, [0.0, 2.0].into());
    }

    #[test]
    fn a_mover_stays_free_in_a_slot_that_it_only_just_got_into() {
        let tol = carve2d::predicates::tolerance::<T>(64.0);
        let movers = [
            Mover::from(Circle::<T>::from_radius(1.0).unwrap()),
            Rect::from_size([2.0; 2]).unwrap().into(),
        ];
        let mut entered = 0;
        for (mover, step) in
            movers.iter().flat_map(|mover| (0..=192_u8).map(move |step| (mover, step)))
        {
            // One wall is flush with the mover, and the other begins further on, a little too near.
            let near = Segment::new([-64.0, -1.0], [64.0, -1.0]).unwrap();
            let far = Segment::new([0.0, 0.0], [32.0, 0.0]).unwrap();
            let short = tol * (1.5 + T::from(step) / 256.0);
            let slot = near | Shape::from(far).moved([0.0, 1.0 - short]).unwrap();
            let end = slot.slide(mover, [-8.0, 0.0], [16.0, 0.0], 1.0).position;
            entered += usize::from(end.x > 7.0);
            for nudge in [-0.125, 0.0, 0.125] {
                assert_eq!(
                    slot.sweep(mover.path([end.x, end.y + nudge * tol], [0.0; 2])),
                    None,
                    "{step}"
                );
            }
        }
        assert!(entered > 200, "{entered}");
    }

    #[test]
    fn a_mover_that_is_pressed_into_a_thin_wedge_stays_free() {
        let tol = carve2d::predicates::tolerance::<T>(7.0);
        let mover =
            Mover::try_from(Polygon::<T>::new([[-0.5, -0.5], [0.5, -0.5], [0.0, 0.5]]).unwrap())
                .unwrap();
        for step in -20..=20_i8 {
            // The room is as wide as the mover at one height, and narrows ever so slowly from there.
            let width = 1.0 + T::from(step) * tol / 10.0;
            let room = Circle::new([-2.0, -1.0], 2.0).unwrap()
                & Rect::from_corners([-width, -7.0], [1.0, 0.0]).unwrap();
            let walls = room.complement();
            let mut position = [-0.5, -0.5];
            for velocity in
                [[0.0, -3.0], [4.0, 0.0], [-1.0, -1.0], [0.0, -0.001], [1.0, 0.0]].repeat(8)
            {
                position = walls.bounce(&mover, position, velocity, 2.0, 0.5).position.to();
                assert_eq!(walls.sweep(mover.path(position, [0.0; 2])), None, "{step}");
            }
        }
    }

    #[test]
    fn a_mover_that_glides_under_a_dome_does_not_go_through_the_floor() {
        let tol = carve2d::predicates::tolerance::<T>(7.0);
        let triangle = Polygon::<T>::new([[-0.5, -0.5], [0.5, -0.5], [0.0, 0.5]]).unwrap();
        for mover in [Mover::try_from(triangle).unwrap(), Circle::from_radius(0.5).unwrap().into()]
        {
            for [squeeze, share] in (0..=32_u8)
                .flat_map(|squeeze| (0..=8).map(move |share| [squeeze, share].map(T::from)))
            {
                // The room is a little too low, and the mover starts with a share of that in the floor.
                let short = squeeze * tol / 8.0;
                let room = Circle::from_radius(2.0).unwrap()
                    & Rect::from_corners([-7.0, 1.0 + short], [7.0; 2]).unwrap();
                let walls = room.complement();
                let start = [0.0, 1.5 + short * share / 8.0];
                let is_free = |position| walls.sweep(mover.path(position, [0.0; 2])).is_none();
                for velocity in
                    [[5.0, 3.0], [1.0, 0.0], [-1.0, 0.001]].into_iter().filter(|_| is_free(start))
                {
                    let end = walls.bounce(&mover, start, velocity, 2.0, 0.0).position;
                    assert!(
                        is_free(end.to()) && end.x.abs() < 0.1,
                        "{squeeze} {share} {velocity:?} {end}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_ball_either_falls_down_a_tight_slot_or_rests_on_its_mouth() {
        let tol = carve2d::predicates::tolerance::<T>(64.0);
        let ball = Mover::from(Circle::<T>::from_radius(1.0).unwrap());
        for step in 0..=60_u8 {
            let x = 1.0 - T::from(step) * tol / 20.0;
            let walls = Rect::from_corners([x, 0.0], [64.0, -50.0]).unwrap()
                | Rect::from_corners([-x, 0.0], [-64.0, -50.0]).unwrap();
            let moved = walls.slide(&ball, [0.0, 10.0], [0.0, -15.0], 1.0);
            let rests = moved.position.y.abs() < 0.1 && !moved.contacts().is_empty();
            assert!(moved.position.y == -5.0 || rests, "{step} {moved:?}");
        }
    }

    #[test]
    fn a_sharp_mover_slides_over_a_tip_that_it_is_flush_with() {
        for (width, fall) in [0.5, 2.0, 8.0]
            .into_iter()
            .flat_map(|width| [0.25, 0.5, 1.0, 2.0, 4.0].map(|fall| (width, fall)))
        {
            let tip = Polygon::<T>::new([[0.0, 0.0], [0.0, -fall], [1.5, -fall]]).unwrap();
            let mover =
                Mover::try_from(Polygon::new([[-width, 0.0], [width, 0.0], [0.0, 1.0]]).unwrap())
                    .unwrap();
            assert_eq!(tip.sweep(mover.path([20.0, 0.0], [-40.0, 0.0])), None, "{width} {fall}");
        }
    }

    #[test]
    fn a_box_whose_diagonal_is_on_a_ramp_overlaps_it() {
        for turn in
            (0..400_u16).map(|step| Pose::<T>::new([5.75, 0.0], T::from(step) * 0.0173).unwrap())
        {
            let ramp = Polygon::new(
                [[0.0, 0.0], [4.0, 0.0], [4.0, 4.0]].map(|corner| turn.transform_point(corner)),
            )
            .unwrap();
            let mover =
                Mover::from(Rect::from_size([1.0; 2]).unwrap().with_angle(turn.angle()).unwrap());
            for place in [0.5, 1.5, 2.5, 3.5].map(|at| turn.transform_point([at; 2])) {
                assert!(
                    ramp.sweep(mover.path(place, [0.0; 2])).is_some_and(|hit| hit.inside),
                    "{turn:?} {place}"
                );
            }
        }
    }

    #[test]
    fn a_hole_that_just_reaches_a_chunk_has_a_vertex_in_both() {
        let tip = [1.0, 2.0 + 0.5 * carve2d::predicates::tolerance::<T>(4.0)];
        let hole = Polygon::new([tip, [1.5, 3.0], [0.5, 3.0]]).unwrap();
        let land = Terrain::<T>::new(Rect::from_corners([0.0; 2], [2.0, 4.0]).unwrap() - hole)
            .unwrap()
            .with_chunk_size(2.0)
            .unwrap();
        for y in [0, 1] {
            assert!(land.triangles(Chunk { x: 0, y }, 0.1).vertices.contains(&tip.into()), "{y}");
        }
    }

    #[test]
    fn a_tied_ray_square_to_a_slanted_half_plane() {
        let shape =
            HalfPlane::<T>::new([0.0; 2], [-1.0, 1.0]).unwrap() | Circle::from_radius(1.0).unwrap();
        let span = (&shape | &shape).spans(Ray::new([4.0, -1.0], [1.0, -1.0])).next().unwrap();
        assert_abs_diff_eq!(span.min.unwrap().distance, -(12.5 as T).sqrt(), epsilon = 1e-5);
    }

    #[test]
    fn a_ray_inside_a_terrain_grazes_a_hole() {
        let land = Terrain::<T>::new(
            Rect::from_size([20.0; 2]).unwrap() - Circle::new([0.0, 1.0], 1.0).unwrap(),
        )
        .unwrap();
        let depth = 0.25 * carve2d::predicates::tolerance::<T>(10.0);
        assert_eq!(land.cast(Ray::new([-4.0, depth], [1.0, 0.0])).unwrap().distance, 14.0);
    }

    #[test]
    fn a_ray_along_a_buried_wall_stays_inside() {
        let shape = Segment::<T>::new([1.0, 3.0], [-1.0, -1.0]).unwrap()
            | Rect::new([-2.0, 0.0], [2.0; 2]).unwrap().complement();
        assert_eq!(shape.cast(Ray::new([0.0, 1.0], [-1.0, -2.0])), None);
    }

    #[test]
    fn a_ray_leaves_a_sharp_tip_close_beside_it() {
        let wedge = Polygon::<T>::new([[4.0, -1.0], [3.0, -2.0], [-1.0, 1.0]]).unwrap();
        assert_eq!(wedge.cast(Ray::between([-1.0, 1.0], [-0.36, 0.78])), None);
    }

    #[test]
    fn an_endless_edge_that_ends_at_the_origin() {
        let ground = Circle::<T>::new([0.0, 1.0], 1.0).unwrap()
            | HalfPlane::new([0.0; 2], [-1.0, 1.0]).unwrap();
        let mut land = Terrain::new(
            ground | Circle::new([0.0, 2.0], 1.0).unwrap() | Circle::from_radius(1.0).unwrap(),
        )
        .unwrap();
        land.carve(Circle::from_radius(1.0).unwrap()).unwrap();
        assert!(land.contains([9.0, 0.0]) && !land.contains([0.0; 2]));
    }

    #[test]
    fn a_crescent_whose_chords_cross_at_its_tips() {
        let horn =
            Circle::<T>::new([0.0, -1.0], 3.0).unwrap() - Circle::new([0.0, -2.0], 2.0).unwrap();
        let mesh = horn.boundary().unwrap().triangles(0.05).unwrap();
        let area: T = mesh.iter().map(|[a, b, c]| 0.5 * (b - a).perp(&(c - a)).abs()).sum();
        assert_abs_diff_eq!(
            area,
            5.0 * std::f64::consts::PI as T,
            epsilon = 0.05 * 6.0 * std::f64::consts::PI as T
        );
    }

    #[test]
    fn a_crater_on_its_near_twin_makes_one_hole() {
        let tol = carve2d::predicates::tolerance::<T>(64.0);
        for (step, turn, growth) in (0..16_u8).flat_map(|step| {
            (0..7_u8).flat_map(move |turn| [0.0, 0.5, -1.0].map(|growth| (step, turn, growth)))
        }) {
            let mut land = Terrain::new(
                Rect::from_size([128.0; 2]).unwrap() - Circle::from_radius(4.0).unwrap(),
            )
            .unwrap();
            let center = carve2d::nalgebra::Vector2::from_heading(T::from(turn))
                * (0.2 * T::from(step) * tol);
            land.carve(Circle::new(center, 4.0 + growth * tol).unwrap()).unwrap();
            assert_abs_diff_eq!(
                land.boundary().area(),
                16_384.0 - 16.0 * std::f64::consts::PI as T,
                epsilon = 0.01
            );
        }
    }

    #[test]
    fn thousands_of_corners_on_one_circle() {
        let mesh = Shape::from(Circle::<T>::from_radius(3.0).unwrap())
            .boundary()
            .unwrap()
            .triangles(0.0)
            .unwrap();
        assert_eq!((mesh.vertices.len(), mesh.iter().count()), (4096, 4094));
    }

    #[test]
    fn the_shorter_of_two_push_outs_is_only_nearly_free() {
        // The mover's side and the wall are 0.0008 rad from parallel, and each has its own way out.
        let wall = Segment::<T>::new([-0.2, 0.0], [3.0, 0.0]).unwrap();
        let block = Mover::from(Rect::from_size([2.0; 2]).unwrap().with_angle(0.0008).unwrap());
        let offset = wall.push_out(&block, [0.0, 0.9], 1.0).unwrap();
        assert_abs_diff_eq!(offset.x / offset.y, -0.0008, epsilon = 1e-5);
    }
);

#[test]
fn a_reflected_ray_skims_the_end_of_the_next_wall() {
    let corner = |at: u32| (f64::from(at % 64) * std::f64::consts::TAU / 64.0).sin_cos();
    let point = |at: u32| {
        [40_000.0 + 100.0 * corner(at).1, -30_000.0 + 100.0 * corner(at).0]
            .map(|value| value as f32)
    };
    let room: Scene =
        (0..64).map(|at| (Segment::new(point(at), point(at + 1)).unwrap(), ())).collect();
    // Each ray meets a wall a few tolerances before its end, and leaves nearly along the next.
    for (at, step) in (0..64).flat_map(|at| (0..40).map(move |step| (at, step as f32))) {
        let [x, y] = point(at + 3);
        let [u, v] = point(at + 2);
        let aim = [x + (u - x) * step / 2500.0, y + (v - y) * step / 2500.0];
        let ray = Ray::new(point(at), [aim[0] - point(at)[0], aim[1] - point(at)[1]]);
        let hits: Vec<_> = room.beam(ray).take(8).collect();
        assert_eq!(hits.len(), 8, "{ray:?} {hits:?}");
    }
}

#[test]
fn a_walker_that_falls_square_onto_a_crack_takes_no_way_along_it() -> Result<(), carve2d::Error> {
    let moon = Circle::from_radius(2.0)? - Circle::new([1.0, 0.0], 1.5)?;
    let level: Shape<f64> = moon | Capsule::new([4.0, 0.0], [2.0, 1.166e-321], 1.0)?;
    let walker = Walker::new(Rect::from_size([2.4408392290802636; 2])?);
    let mut walker = walker.up([-4.0, -3.562499999999879]).max_slope(0.0);
    let walked = walker.walk(&level, [3.0, 7.172237131007563], [0.0, -3.0], 2.0);
    approx::assert_relative_eq!(walked.position.y, 1.0 + 0.5 * 2.4408392290802636, epsilon = 1e-12);
    Ok(())
}

/// The ray's line goes from the disc into the box just where they touch.
#[test]
fn a_span_starts_at_the_same_place_wherever_the_ray_does() {
    let shape: Shape = Circle::new([-3.0, 0.0], 3.0).unwrap()
        | Rect::from_corners([0.0, -1.0], [6.0, 5.0]).unwrap();
    for start in [-9.0, -1.0, 2.0] {
        let span = shape.spans(Ray::new([start; 2], [1.0; 2])).next().unwrap();
        assert_abs_diff_eq!(span.min.unwrap().position, [-3.0; 2].into(), epsilon = 1e-5);
    }
}
