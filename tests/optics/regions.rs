//! Seen regions whose size is known.

use approx::assert_relative_eq;
use carve2d::prelude::*;
use std::f64::consts::PI;

#[track_caller]
fn assert_area(solid: impl Geometry<f64>, sight: Sight<f64>, area: f64) {
    assert_relative_eq!(solid.visibility(sight).area(), area, max_relative = 1e-11);
}

#[test]
fn the_open_is_a_disc_or_a_sector() {
    let sight = Sight::new([3.0, 4.0], 2.0);
    assert_area(Shape::empty(), sight, 4.0 * PI);
    for half_angle in [0.01, 1.0, PI / 2.0, 3.0, PI, 9.0] {
        let cone = sight.cone([-2.0, 5.0], half_angle);
        assert_area(Shape::empty(), cone, 4.0 * half_angle.min(PI));
    }
}

#[test]
fn a_convex_room_is_seen_whole_from_its_middle_its_wall_and_its_corner() {
    let square = !Rect::from_corners([0.0, 0.0], [6.0, 8.0]).unwrap();
    let round = !Circle::new([3.0, 4.0], 5.0).unwrap();
    for eye in [[3.0, 4.0], [1.0, 2.0], [6.0, 4.0], [0.0, 0.0], [6.0, 8.0]] {
        assert_area(&square, Sight::new(eye, 50.0), 48.0);
        assert_area(&round, Sight::new(eye, 50.0), 25.0 * PI);
    }
}

#[test]
fn a_block_hides_a_half_from_its_side_and_a_quarter_from_its_corner() {
    let block = Rect::from_size([20.0, 20.0]).unwrap();
    assert_area(block, Sight::new([10.0, 3.0], 2.0), 2.0 * PI);
    assert_area(block, Sight::new([10.0, -10.0], 2.0), 3.0 * PI);
}

#[test]
fn a_pillar_hides_what_is_behind_its_tangents() {
    // From twice its radius, it spans 60°. The kite to its centre is seen, less 120° of the pillar.
    let area = 100.0 * PI * 5.0 / 6.0 + 3_f64.sqrt() - PI / 3.0;
    for center in [[2.0, 0.0], [0.0, 2.0], [-1.2, -1.6]] {
        assert_area(Circle::new(center, 1.0).unwrap(), Sight::new([0.0, 0.0], 10.0), area);
    }
}

#[test]
fn seen_surfaces_keep_their_tags() {
    let pillar = |x: f64, tag: u32| Circle::new([x, 0.0], 1.0).unwrap().tagged(tag);
    let pillars = pillar(-3.0, 1) | pillar(3.0, 2) | pillar(6.0, 3);
    let edges = pillars.visibility(Sight::new([0.0, 0.0], 10.0)).edges();
    let tags: std::collections::BTreeSet<_> = edges.iter().map(|edge| edge.tag().0).collect();
    assert_eq!(tags, [0, 1, 2].into());
}

#[test]
fn nothing_is_seen_from_inside_or_with_bad_numbers() {
    let rock = Circle::from_radius(1.0).unwrap();
    let sight = Sight::new([5.0, 0.0], 3.0);
    let mut sights = vec![Sight::new([0.5, 0.0], 9.0), sight.cone([0.0, 0.0], 1.0)];
    sights.extend([0.0, -1.0].map(|size| Sight::new([5.0, 0.0], size)));
    sights.extend([0.0, -1.0].map(|size| sight.cone([1.0, 0.0], size)));
    for bad in [f64::NAN, f64::INFINITY] {
        sights.extend([Sight::new([bad, 0.0], 3.0), Sight::new([5.0, 0.0], bad)]);
        sights.extend([sight.cone([bad, 0.0], 1.0), sight.cone([1.0, 0.0], bad)]);
        assert!(!rock.visibility(sight).contains([bad, 0.0]));
    }
    for sight in sights {
        let region = rock.visibility(sight);
        assert!(region.is_empty() && !region.contains([5.5, 0.0]), "{sight:?}");
        let sizes = (region.area(), region.edges().len(), region.triangles(0.1).indices.len());
        assert_eq!(sizes, (0.0, 0, 0));
    }
}
