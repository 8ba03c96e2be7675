//! Contacts between two solids, and sweeps that turn or are concave.

use approx::assert_abs_diff_eq;
use carve2d::prelude::*;

both_scalars!(
    const CLOSE: T = 64.0 * T::EPSILON;
    const PI: T = std::f64::consts::PI as T;

    fn block(min: [T; 2], max: [T; 2]) -> Rect<T> {
        Rect::from_corners(min, max).unwrap()
    }

    #[test]
    fn a_wall_beside_a_sharp_tip_is_not_measured_from_the_far_side() {
        let tip = block([-1.0, -1.0], [0.0, 1.0]) - Circle::new([-1.0, -1.0], 1.0).unwrap();
        for steps in 0..64 {
            let top = -1.0 + steps as T * carve2d::predicates::tolerance::<T>(1.0);
            let wall = Segment::new([-0.25, -3.0], [-0.25, top]).unwrap();
            let contact = tip.contact_with(&wall, 1.0).unwrap();
            assert_abs_diff_eq!(contact.distance, 0.25, epsilon = 1e-3);
        }
    }

    #[test]
    fn a_contact_is_symmetric_for_two_solids_with_the_same_bounds() {
        let square = block([0.0, 0.0], [4.0, 4.0]);
        let first = square - block([1.0, 1.0], [9.0, 9.0]);
        let second = square - block([-9.0, -9.0], [3.0, 3.0]);
        let ours = first.contact_with(&second, 0.0).unwrap();
        let theirs = second.contact_with(&first, 0.0).unwrap();
        assert_eq!((ours.distance, ours.normal), (theirs.distance, -theirs.normal));
        assert_eq!(ours.position, theirs.other_position);
    }

    /// Each straight side of an arch is tangent to its circle.
    #[test]
    fn an_arch_keeps_its_square_corners() {
        let arch = block([-2.0, -2.0], [2.0, 0.0]) | Circle::from_radius(2.0).unwrap();
        let step = block([1.5, -9.0], [9.0, -3.0]);
        let hit = step.sweep(arch.path([0.0, 0.0], [0.0, -5.0])).unwrap();
        assert_abs_diff_eq!(hit.distance, 1.0, epsilon = CLOSE);
        let sunk = arch.moved([0.0, -1.25]).unwrap();
        assert_abs_diff_eq!(
            step.contact_with(&sunk, 0.0).unwrap().distance,
            -0.25,
            epsilon = CLOSE
        );
        assert!(Mover::hull_of(&arch).unwrap().reach() > 2.8);
    }

    #[test]
    fn flat_sides_give_both_ends_of_their_stretch() {
        let floor =
            block([0.0, -1.0], [4.0, 0.0]).tagged(1) | block([4.0, -1.0], [8.0, 0.0]).tagged(2);
        for height in [0.5, 0.0, -0.25] {
            let contact = floor.contact_with(&block([3.0, height], [9.0, 2.0]), 1.0).unwrap();
            assert_eq!((contact.distance, contact.normal), (height, [0.0, 1.0].into()));
            assert_eq!(contact.manifold(), Some([[8.0, 0.0].into(), [3.0, 0.0].into()]));
        }
        assert_eq!(
            floor.contact_with(&Circle::new([2.0, 1.0], 1.0).unwrap(), 0.0).unwrap().manifold(),
            None
        );
    }

    #[test]
    fn a_contact_needs_a_margin_that_reaches() {
        let a = block([0.0; 2], [1.0; 2]);
        let b = block([4.0, 5.0], [6.0; 2]);
        assert_eq!(a.contact_with(&b, T::INFINITY).unwrap().distance, 5.0);
        for margin in [4.9, -1.0, T::NAN] {
            assert_eq!(a.contact_with(&b, margin), None);
        }
        assert_eq!(a.contact_with(&Shape::empty(), T::INFINITY), None);
    }

    #[test]
    fn solids_that_no_move_parts_are_endlessly_deep() {
        let [a, b] =
            [[0.0, 1.0], [1.0, 0.0]].map(|normal| HalfPlane::<T>::new([0.0; 2], normal).unwrap());
        assert_eq!(a.contact_with(&b, 0.0).unwrap().distance, T::NEG_INFINITY);
    }

    #[test]
    fn a_stale_id_has_no_contact() {
        let mut scene = Scene::<(), T>::new();
        let [a, b] = [(); 2].map(|()| scene.insert(block([0.0; 2], [1.0; 2]), ()));
        assert_eq!(scene.contact_between(a, b, 0.0).unwrap().distance, -1.0);
        scene.remove(b);
        scene.insert(block([0.0; 2], [1.0; 2]), ());
        assert_eq!(
            (scene.contact_between(a, b, 0.0), scene.contact_between(a, a, 0.0)),
            (None, None)
        );
    }

    #[test]
    fn a_blade_that_spins_many_times_meets_a_thin_post() {
        let blade = Mover::from(Segment::<T>::new([0.0; 2], [4.0, 0.0]).unwrap());
        let post = Circle::new([-3.0, 0.0], 0.01).unwrap();
        let hit = post.sweep(blade.path([0.0; 2], [0.0; 2]).turning(100.0 * PI)).unwrap();
        assert_abs_diff_eq!(hit.time() * 100.0 * PI, PI - (0.01 as T / 3.0).asin(), epsilon = 1e-4);
        assert!(hit.normal.y > 0.99 && hit.velocity().y < -900.0);
        for bad in [T::NAN, T::INFINITY] {
            assert_eq!(post.sweep(blade.path([0.0; 2], [0.0; 2]).turning(bad)), None);
        }
    }

    #[test]
    fn a_wheel_rolls_along_a_floor_and_a_box_cannot() {
        let floor = block([-9.0, -1.0], [9.0, 0.0]);
        let [wheel, square] = [
            Mover::from(Circle::<T>::from_radius(1.0).unwrap()),
            block([-1.0; 2], [1.0; 2]).into(),
        ];
        assert_eq!(floor.sweep(wheel.path([0.0, 1.0], [5.0, 0.0]).turning(-5.0)), None);
        assert_eq!(
            floor.sweep(square.path([0.0, 1.0], [5.0, 0.0]).turning(-5.0)).unwrap().time(),
            0.0
        );
        assert_eq!(
            floor.sweep(square.path([0.0, 1.0], [0.0; 2]).turning_about([1.0, -1.0], -1.5)),
            None
        );
    }

    #[test]
    fn a_concave_shape_falls_over_a_peg_and_slides_along_a_floor() {
        let arch = block([-3.0, 0.0], [3.0, 4.0]) - block([-1.0, -1.0], [1.0, 3.0]);
        let peg = block([-1.0, -5.0], [1.0, 0.0]);
        assert_abs_diff_eq!(
            peg.sweep(arch.path([0.0, 2.0], [0.0, -9.0])).unwrap().distance,
            5.0,
            epsilon = CLOSE
        );
        assert_eq!(peg.sweep(arch.path([-9.0, 0.0], [18.0, 0.0])), None);
        assert!(peg.sweep(arch.path([1.0, -1.0], [0.0, 9.0])).unwrap().inside);
    }

    #[test]
    fn a_rounded_mover_has_round_corners() {
        let triangle = Polygon::<T>::new([[0.0, 0.0], [-2.0, 1.0], [-2.0, -1.0]]).unwrap();
        for core in [Mover::try_from(triangle).unwrap(), block([-2.0; 2], [0.0; 2]).into()] {
            let mover = core.rounded(1.0).unwrap();
            let post = Circle::new([8.0, 6.0], 1.0).unwrap();
            assert_abs_diff_eq!(
                post.sweep(mover.path([0.0; 2], [8.0, 6.0])).unwrap().distance,
                8.0,
                epsilon = CLOSE
            );
            assert_abs_diff_eq!(
                post.contact_with(&mover.shape_at([0.0; 2]).unwrap(), 9.0).unwrap().distance,
                8.0,
                epsilon = CLOSE
            );
            assert!(core.rounded(-1.0).is_err() && core.rounded(T::NAN).is_err());
        }
    }
);

#[test]
fn a_short_side_that_is_tilted_is_not_flat_against_a_far_one() {
    let floor: Shape = Rect::from_corners([-9.0, -1.0], [0.0, 0.0]).unwrap().into();
    let splinter = Segment::new([-0.002, 8.004], [0.002, 8.0]).unwrap();
    let contact = floor.contact_with(&splinter, 9.0).unwrap();
    assert_eq!((contact.position, contact.manifold()), ([0.0, 0.0].into(), None));
    assert_eq!(contact.other_position, [0.002, 8.0].into());
    approx::assert_relative_eq!(contact.normal.x, 0.002 / 8.0);
}

#[test]
fn the_way_out_of_a_long_thin_wedge_is_found_however_far_off() {
    let ball = Circle::new([0.3, 0.1], 0.2).unwrap();
    for step in 1..200 {
        let tilt = 1e-2 / f64::from(step * step);
        let [lower, upper] = [0.7 + tilt, 0.7 + std::f64::consts::PI - tilt]
            .map(|angle: f64| HalfPlane::new([0.0, 0.0], [angle.cos(), angle.sin()]).unwrap());
        let wedge: Shape<f64> = lower | upper;
        let depth = -wedge.contact_with(&ball, 0.0).unwrap().distance;
        let push = wedge.push_out(&ball.into(), [0.0, 0.0], f64::INFINITY).map(|push| push.norm());
        approx::assert_abs_diff_eq!(depth, 0.2 / tilt.sin(), epsilon = 0.4);
        assert_eq!(push, Some(depth), "{tilt}");
    }
}

#[test]
fn a_short_side_of_the_larger_solid_does_not_tilt_a_contact() {
    let corners = [[0.0, 1.0], [0.005, 1.0003], [1000.0, 1000.0], [-1000.0, 1000.0]];
    let roof: Shape = Polygon::new(corners).unwrap().into();
    let floor = Rect::from_corners([-600.0, -1.0], [600.0, 0.0]).unwrap();
    let contact = roof.contact_with(&floor, 2.0).unwrap();
    assert_eq!((contact.distance, contact.normal), (1.0, [0.0, -1.0].into()));
}

#[test]
fn a_far_slot_that_is_a_little_too_narrow_is_no_way_out() {
    let mut scene: Scene<(), f64> = Scene::new();
    scene.insert(Rect::from_corners([-2e6, -2e6], [2e6, 1e6]).unwrap(), ());
    scene.insert(Rect::from_corners([-2e6, 1e6 + 1.999], [2e6, 3e6]).unwrap(), ());
    let ball = Mover::from(Circle::from_radius(1.0).unwrap());
    assert_eq!(scene.push_out(&ball, [0.0, 0.0], f64::INFINITY).unwrap().norm(), 2e6 + 1.0);
}
