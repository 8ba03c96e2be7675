//! A rope stays tight and clear of everything, and comes off as it went on.

use crate::worlds::*;
use carve2d::nalgebra::convert;
use carve2d::{Scalar, prelude::*};
use carve2d_routes::{Leg, Rope, Router};
use std::f64::consts::{PI, TAU};

for_all_seeds!(
    a_rope_that_is_walked_about_stays_clear_and_unwraps_on_the_way_back,
    a_rope_along_a_shortest_route_is_that_route
);

fn a_rope_that_is_walked_about_stays_clear_and_unwraps_on_the_way_back<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let scene = dice.scene::<T>();
    let radius = dice.radius();
    let mut router = Router::new(radius).unwrap();
    let mut way = vec![dice.resting_place(&scene, radius)];
    for _ in 0..12 {
        let to = dice.resting_place(&scene, radius);
        way.extend(
            router
                .route(&scene, way[way.len() - 1], to)
                .iter()
                .flat_map(|route| route.waypoints(convert(0.05))),
        );
    }
    let mut rope = Rope::new(way[0]).unwrap();
    let thinner = disc((radius - convert(0.01)).max(T::zero()));
    for &end in way.iter().chain(way.iter().rev()) {
        router.swing(&scene, &mut rope, end).unwrap();
        for leg in rope.route().legs() {
            let Leg::Straight { start, end } = leg else { continue };
            // A place of rest may be sunk in a surface, and a point cannot be thinner, so a leg is shorter too.
            let Some(heading) = (end - start).try_normalize(convert(0.02)) else { continue };
            let inset = heading * convert::<f64, T>(0.01);
            let hit = scene.sweep(thinner.path(start + inset, end - start - inset - inset));
            // A point is swept as a disc of four tolerances, which a surface that the leg only ends on may stop.
            let ends_on = |hit: &Hit<BodyId, T>| {
                let depth = wide(hit.normal.dot(&(hit.position - end)));
                radius == T::zero() && !hit.inside && depth <= 4.0 * dice.tolerance::<T>()
            };
            assert!(
                hit.as_ref().is_none_or(ends_on),
                "seed {seed}: from {start} to {end}: {hit:?}"
            );
        }
    }
    assert!(wide(rope.route().length()) <= 16.0 * dice.tolerance::<T>(), "seed {seed}: {rope:?}");
}

fn a_rope_along_a_shortest_route_is_that_route<T: Scalar>(seed: u64) {
    let mut dice = Dice::new(seed);
    let scene = dice.scene::<T>();
    let radius = dice.radius();
    let mut router = Router::new(radius).unwrap();
    for _ in 0..10 {
        let [from, to] = [(); 2].map(|()| dice.resting_place(&scene, radius));
        let Ok(route) = router.route(&scene, from, to) else { continue };
        let mut rope = Rope::new(from).unwrap();
        for end in route.waypoints(convert(0.05)) {
            router.swing(&scene, &mut rope, end).unwrap();
        }
        let excess = wide(rope.route().length() - route.length());
        assert!(
            excess.abs() <= 16.0 * dice.tolerance::<T>(),
            "seed {seed}: {excess} from {from} to {to}"
        );
    }
}

/// Ends that lie on a curve or on a corner, and a circle that one move meets twice.
#[test]
fn a_rope_whose_end_grazes_what_it_wraps_stays_clear() {
    for seed in [1, 9, 11, 35, 41, 111, 299, 423, 558, 687, 852] {
        a_rope_that_is_walked_about_stays_clear_and_unwraps_on_the_way_back::<f32>(seed);
        a_rope_that_is_walked_about_stays_clear_and_unwraps_on_the_way_back::<f64>(seed);
    }
}

#[test]
fn a_rope_winds_round_a_post_many_times_and_comes_free_when_that_is_dug_away() {
    let mut post: Terrain<f64> = Terrain::new(Circle::from_radius(3.0).unwrap()).unwrap();
    let mut router = Router::new(0.0).unwrap();
    let mut rope = Rope::new([6.0, 0.0]).unwrap();
    for step in 1..=24 {
        let angle = f64::from(step) * TAU / 8.0;
        router.swing(&post, &mut rope, [6.0 * angle.cos(), 6.0 * angle.sin()]).unwrap();
    }
    assert!(
        (rope.route().length() - (2.0 * 27_f64.sqrt() + 3.0 * (3.0 * TAU - 2.0 * PI / 3.0))).abs()
            < 1e-9
    );
    post.carve(Circle::from_radius(4.0).unwrap()).unwrap();
    router.swing(&post, &mut rope, [6.0, 2.0]).unwrap();
    assert_eq!((rope.route().length(), rope.pivot()), (2.0, [6.0, 0.0].into()));
}

#[test]
fn a_rope_that_is_anchored_on_a_surface_wraps_round_its_corner() {
    let roof: Rect = Rect::from_corners([90.0, 100.0], [110.0, 110.0]).unwrap();
    let mut router = Router::new(0.0).unwrap();
    let mut rope =
        Rope::new(roof.cast(Ray::new([109.5, 50.0], [0.0, 1.0])).unwrap().position).unwrap();
    for end in [[109.5, 50.0], [150.0, 90.0], [113.0, 104.0]] {
        router.swing(&roof, &mut rope, end).unwrap();
    }
    assert!((rope.route().length() - 5.5).abs() < 0.002, "{rope:?}");
}

#[test]
fn a_rope_on_a_wide_arc_catches_nothing_on_the_rest_of_that_circle() {
    let lens: Shape = Circle::new([0.0, 44.0], 274.0).unwrap()
        & HalfPlane::new([0.0, -180.0], [0.0, 1.0]).unwrap();
    let cases = [
        ([-262.0, -110.0], 36.0, [-370.0, -5.0], [-300.0, -170.0]),
        ([-255.0, 75.0], 34.0, [-200.0, -50.0], [-200.0, -200.0]),
    ];
    for (center, radius, anchor, first) in cases {
        let shape = &lens | Circle::new(center, radius).unwrap();
        let mut router = Router::new(0.0).unwrap();
        let mut rope = Rope::new(anchor).unwrap();
        for end in [first, [-100.0, -250.0], [100.0, -260.0]] {
            router.swing(&shape, &mut rope, end).unwrap();
        }
        // No longer than the way that its end has gone.
        let way = router.route(&shape, anchor, first).unwrap().length() + 416.0;
        assert!(rope.length() < way, "{}", rope.length());
    }
}
