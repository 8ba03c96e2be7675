//! No angle is special, not even that of the ray by which the crate tells whether a point is inside.

use carve2d::nalgebra::{Rotation2, Vector2};
use carve2d::prelude::*;
use std::f64::consts::FRAC_PI_2;

const RAY_ANGLE: f64 = 0.370_144_936_123_456_7;

fn turned(angle: f64, x: f64, y: f64) -> [f64; 2] {
    (Rotation2::new(angle) * Vector2::new(x, y)).into()
}

#[test]
fn a_half_plane_at_any_angle_is_dug() {
    for (angle, quarters) in
        [0.37, RAY_ANGLE].into_iter().flat_map(|it| (0..4).map(move |q| (it, q)))
    {
        let at = |x, y| turned(angle + f64::from(quarters) * FRAC_PI_2, x, y);
        let ground = HalfPlane::new([0.0; 2], at(0.0, 1.0)).unwrap();
        let mut land =
            Terrain::<f64>::new(ground | Circle::new(at(9.0, 0.0), 1.0).unwrap()).unwrap();
        land.carve(Circle::new([0.0; 2], 1.0).unwrap()).unwrap();
        let island = Shape::from(&land.islands()[0]);
        for (y, is_solid) in [(-3.0, true), (-0.5, false), (3.0, false)] {
            assert_eq!(land.contains(at(0.0, y)), is_solid, "{angle} {quarters} {y}");
            assert_eq!(island.contains(at(0.0, y)), is_solid, "{angle} {quarters} {y}");
        }
    }
}

/// The lens's arc ends where it is tangent to the x axis, and the points are on that axis just past it.
#[test]
fn a_point_just_past_the_tip_of_a_lens_is_outside() {
    for step in 0..200 {
        let at =
            |x: f64, y: f64| turned(RAY_ANGLE, x + f64::from(step % 20), y + f64::from(step / 20));
        let disc = |center| Circle::new(center, 2.0).unwrap();
        let lens = disc(at(0.0, 2.0)) & disc(at(-2.0, 0.0));
        let land = Terrain::<f64>::new(lens | disc(at(0.0, 9.0)) | disc(at(9.0, -9.0))).unwrap();
        assert!(!land.contains(at(1e-10, 0.0)), "{step}");
    }
}

/// The cave's furthest point along the ray is where it touches the cliff.
#[test]
fn a_cave_that_touches_a_cliff_stays_with_its_island() {
    for step in 0..200 {
        let at =
            |x: f64, y: f64| turned(RAY_ANGLE, x + f64::from(step % 20), y + f64::from(step / 20));
        let slab = |from: f64, to: f64| {
            Polygon::new([at(from, -4.0), at(to, -4.0), at(to, 4.0), at(from, 4.0)]).unwrap()
        };
        let mut land = Terrain::<f64>::new(slab(-5.0, 15.0)).unwrap();
        land.carve(Circle::new(at(0.0, 0.0), 2.0).unwrap()).unwrap();
        land.carve(slab(2.0, 3.0)).unwrap();
        // This joins the cave's arcs again, so that it has no vertex on the cliff.
        let nook = [at(-2.0, 0.0), at(0.0, 0.0), at(0.0, 2.0), at(-2.0, 2.0)];
        land.carve(Polygon::new(nook).unwrap()).unwrap();
        let far = land.islands().into_iter().find(|island| island.area() > 50.0).unwrap();
        assert!((far.area() - 96.0).abs() < 1e-9, "{step}: {}", far.area());
    }
}

/// The cusp is thinner than the tolerance for a while before it is out of the wall.
#[test]
fn a_cusp_is_as_deep_in_a_wall_at_every_angle() {
    for angle in (0..300).map(|step| f64::from(step) * 0.01) {
        let at = |x, y| turned(angle, x, y).map(|it| it as f32);
        let disc = |center| Circle::new(center, 3.0).unwrap();
        let wall = Segment::new(at(-3.0, 3.0), at(0.0, 7.0)).unwrap() | disc(at(0.0, 0.0));
        let slab = Rect::new(at(-3.0, 3.0), [4.0, 4.0]).unwrap().with_angle(angle as f32).unwrap();
        let contact = wall.contact_with(&(slab - disc(at(-1.0, 2.0))), 0.0).unwrap();
        assert!((contact.distance + 0.4).abs() < 1e-4, "{angle}: {contact:?}");
    }
}

/// The way out is along the line of the ground's two endless sides.
#[test]
fn an_endless_side_is_not_in_the_way_past_its_end() {
    let pit = Rect::from_corners([-50.0, -5.0], [50.0, 5.0]).unwrap();
    let post = Rect::from_corners([-1.0, -4.0], [0.25, 4.0]).unwrap();
    let level: Shape<f64> = (HalfPlane::new([0.0; 2], [0.0, 1.0]).unwrap() - pit) | post;
    let ball = Mover::from(Circle::from_radius(0.5).unwrap());
    let moved = level.slide(&ball, [0.5, 0.0], [0.0; 2], 0.0);
    assert!((moved.position.coords - Vector2::new(0.75, 0.0)).norm() < 1e-9, "{moved:?}");
}

/// The sides are parallel only within rounding, so very far off they have changed places.
#[test]
fn an_endless_strip_is_turned_by_any_angle() {
    let top = HalfPlane::new([0.0, 1.0], [1e-7, 1.0]).unwrap();
    let strip: Terrain =
        Terrain::new(top & HalfPlane::new([0.0; 2], [0.0, -1.0]).unwrap()).unwrap();
    for angle in (0..63).map(|step| f64::from(step) * 0.1) {
        let land = Terrain::new(Shape::from(&strip).turned(angle as f32).unwrap()).unwrap();
        let holds = |y: f64| land.contains(turned(angle, 0.0, y).map(|it| it as f32));
        assert_eq!([-3.0, 0.5, 3.0].map(holds), [false, true, false], "{angle}");
    }
}

/// The two sides are parallel within rounding, and head to either side of the ray, or very near it.
#[test]
fn half_planes_along_the_ray_make_a_strip_or_everything() {
    for (step, tilt) in (-40..=40).flat_map(|step| [-1.2e-7, 1.2e-7].map(|tilt| (step, tilt))) {
        let angle = RAY_ANGLE + f64::from(step) * 2e-8;
        let up = |angle, y| turned(angle, 0.0, y).map(|it| it as f32);
        let below = |y| HalfPlane::new(up(angle, y), up(angle, 1.0)).unwrap();
        let above = HalfPlane::new([0.0; 2], up(angle + tilt, -1.0)).unwrap();
        for (shape, is_strip) in [(below(1.0) & above, true), (below(0.0) | above, false)] {
            let mut land: Terrain = Terrain::new(shape).unwrap();
            land.carve(Circle::new([50.0, 0.0], 1.0).unwrap()).unwrap();
            let holds = [-3.0, 0.5, 3.0].map(|y| land.contains(up(angle, y)));
            assert_eq!(holds, [!is_strip, true, !is_strip], "{step} {tilt}");
        }
    }
}
