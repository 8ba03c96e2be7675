//! Edits that nearly repeat each other, long brushes, loose pieces, and the tags of bared tiles.

use crate::common::Rng;
use carve2d::prelude::*;

fn square() -> Terrain {
    Terrain::new(Rect::from_size([64.0, 64.0]).unwrap()).unwrap()
}

fn block(min: [f32; 2], max: [f32; 2]) -> Rect {
    Rect::from_corners(min, max).unwrap()
}

#[test]
fn a_carve_is_not_lost_on_its_near_twins() {
    let mut land = square();
    land.carve(Circle::new([0.0, 0.0], 1.0).unwrap()).unwrap();
    land.fill(Circle::new([0.00001, 0.00002], 0.99999).unwrap()).unwrap();
    land.carve(Circle::new([0.00003, 0.00002], 0.99997).unwrap()).unwrap();
    assert!(!land.contains([0.0, 0.0]));
}

both_scalars!(
    #[test]
    fn every_one_of_a_series_of_near_twins_takes_effect() {
        let mut rng = Rng(1);
        let tol = carve2d::predicates::tolerance(32.0 as T);
        let full = std::env::var("CARVE2D_SOAK").is_ok_and(|length| length == "full");
        for case in 0..if full { 100_000 } else { 3000 } {
            let mut land = Terrain::<T>::new(Rect::from_size([64.0, 64.0]).unwrap()).unwrap();
            let angle = rng.range(0.0, 6.3) as T;
            for edit in 0..6 {
                let [x, y, more, lean] = [(); 4].map(|()| rng.range(-2.5, 2.5) as T * tol);
                let brush: Shape<T> = match case % 3 {
                    0 => Circle::new([x, y], 1.0 + more).unwrap().into(),
                    1 => Rect::new([x, y], [2.0 + more, 3.0])
                        .unwrap()
                        .with_angle(angle + lean)
                        .unwrap()
                        .into(),
                    _ => Capsule::new(
                        [x, y],
                        [2.0 * angle.cos() + lean, 2.0 * angle.sin()],
                        1.0 + more,
                    )
                    .unwrap()
                    .into(),
                };
                let change = if edit % 2 == 0 { land.carve(brush) } else { land.fill(brush) };
                assert!(
                    change.is_ok() && land.contains([0.0; 2]) == (edit % 2 == 1),
                    "case {case}, edit {edit}: {change:?}"
                );
                assert!(
                    land.contains([9.0, 0.0])
                        && (edit % 2 == 0
                            || (land.boundary().area() - 4096.0).abs() < 4096.0 * tol),
                    "case {case}, edit {edit}"
                );
            }
        }
    }
);

#[test]
fn a_long_brush_does_not_coarsen_a_small_terrain() {
    for radius in [0.25, 3.0] {
        let mut land = square();
        land.carve(Capsule::new([-500_000.0, 20.0], [500_000.0, 20.0], radius).unwrap()).unwrap();
        assert!(!land.contains([0.0, 20.0]));
        assert!(!land.carve(Circle::from_radius(0.05).unwrap()).unwrap().is_empty());
        let fall = land
            .sweep(Mover::from(Circle::from_radius(0.1).unwrap()).path([0.0, 40.0], [0.0, -20.0]));
        approx::assert_abs_diff_eq!(fall.unwrap().distance, 7.9, epsilon = 1e-5);
    }
}

#[test]
fn the_pieces_that_an_edit_cuts_loose_come_with_their_holes() {
    let mut land = square();
    let areas = |land: &mut Terrain, brush: Shape| {
        let change = land.carve(brush).unwrap();
        land.loose_islands(&change).iter().map(|it| it.area()).collect::<Vec<_>>()
    };
    assert_eq!(areas(&mut land, block([26.0, 0.0], [28.0, 2.0]).into()), [0.0; 0], "a crater");
    assert_eq!(areas(&mut land, block([20.0, -40.0], [22.0, 30.0]).into()), [0.0; 0], "a slot");
    assert_eq!(
        areas(&mut land, block([20.0, 29.0], [22.0, 40.0]).into()),
        [636.0],
        "the rest of the slot"
    );
    assert_eq!(
        areas(&mut land, block([-9.0; 2], [9.0; 2]) - block([-8.0; 2], [8.0; 2])),
        [256.0],
        "a moat"
    );
    assert_eq!(areas(&mut land, block([50.0; 2], [60.0; 2]).into()), [0.0; 0], "a miss");
}

#[test]
fn a_long_piece_in_a_cave_is_loose_and_endless_ground_is_not() {
    let comb = Shape::union(
        (0..10_u8).map(|at| block([f32::from(at) * 2.0, 0.0], [f32::from(at) * 2.0 + 1.0, 9.0])),
    ) | block([0.0, 8.0], [19.0, 9.0]);
    for ground in [
        block([-1.0, -1.0], [20.0, 12.0]).complement(),
        HalfPlane::new([0.0, 12.0], [0.0, -1.0]).unwrap().into(),
    ] {
        let mut land = Terrain::new(ground | &comb | block([9.0, 9.0], [10.0, 12.0])).unwrap();
        let change = land.carve(block([8.0, 9.0], [11.0, 12.0])).unwrap();
        assert_eq!(
            land.loose_islands(&change).iter().map(|it| it.area()).collect::<Vec<_>>(),
            [99.0]
        );
    }
}

#[test]
fn a_bared_side_has_the_tag_of_its_tile() {
    let grid = Grid::new([0.0; 2], [1.0; 2]).unwrap();
    let mut map: Terrain =
        Terrain::from_tiles(grid, [5, 5], |[x, y]| Tag((10 * x + y) as u32)).unwrap();
    let tags = |map: &Terrain| {
        [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]]
            .map(|way| map.cast(Ray::new([2.5, 2.5], way)).unwrap().tag.0)
    };
    map.set_tile(grid, [3, 2], Tag(7)).unwrap();
    map.set_tile(grid, [2, 2], Tile::Empty).unwrap();
    assert_eq!(tags(&map), [7, 23, 12, 21]);
    map.set_tile(grid, [3, 2], Tile::Empty).unwrap();
    assert_eq!(tags(&map)[0], 42);
}

#[test]
fn the_largest_island_stays_whatever_its_outline() {
    let rect = |from: [f32; 2], to: [f32; 2]| Rect::from_corners(from, to).unwrap();
    let loose = |ground: Shape, brush: Shape| {
        let mut land = Terrain::new(ground).unwrap();
        let change = land.carve(brush).unwrap();
        land.loose_islands(&change).iter().map(|it| it.area()).collect::<Vec<_>>()
    };
    let with_mast = rect([-50.0, -50.0], [50.0, 0.0]) | rect([-2.0, 0.0], [2.0, 250.0]);
    assert_eq!(loose(with_mast, rect([-5.0, 5.0], [5.0, 10.0]).into()), [960.0]);
    let hammer = rect([0.0, 0.0], [300.0, 10.0]) | rect([300.0, -45.0], [400.0, 55.0]);
    assert_eq!(loose(hammer, rect([280.0, -1.0], [290.0, 11.0]).into()), [2800.0]);

    // The wall of this cave is far longer than the outline of the ground.
    let galleries = (1..49).map(|at| rect([2.0, 2.0 * at as f32], [98.0, 2.0 * at as f32 + 1.0]));
    let cave = Shape::union(galleries) | rect([2.0, 2.0], [3.0, 97.0]);
    assert_eq!(
        loose(
            rect([0.0, 0.0], [100.0, 100.0]) - cave,
            rect([0.0, 50.0], [2.0, 50.5]) - rect([0.5, 49.0], [1.5, 51.0])
        ),
        [0.0; 0]
    );
}

#[test]
fn a_tunnel_far_from_the_origin_has_its_corners_on_its_arcs() {
    let way =
        [[-0.5117, -1.9336], [-0.2617, -0.9648], [0.0, 0.0], [0.4609, 0.8867], [0.8594, 1.8047]]
            .map(|[x, y]: [f32; 2]| [41_282.66 + x, y - 29_575.658]);
    let ground = Rect::from_corners([40_000.0, -30_000.0], [42_048.0, -28_976.0]).unwrap();
    let mut land = Terrain::new(ground).unwrap();
    for step in way.windows(2) {
        land.carve(Capsule::new(step[0], step[1], 5.0).unwrap()).unwrap();
    }
    for edge in land.boundary().edges() {
        if let Some(arc) = edge.arc() {
            let off = (edge.end() - arc.center).norm() - arc.radius;
            assert!(off.abs() < 0.03, "{edge:?}");
        }
    }
}

#[test]
fn a_cut_through_the_point_where_the_sweep_leaves_a_circle_is_straight() {
    for (quarters, nudge) in
        (0..4).flat_map(|it| [-2e-8, -7e-9, 0.0, 7e-9, 2e-8].map(|by| (it, by)))
    {
        let angle =
            0.422_554_205_881_634_6 + f64::from(quarters) * std::f64::consts::FRAC_PI_2 + nudge;
        let half = Circle::from_radius(1.0).unwrap()
            & Rect::from_corners([-1.0, -1.0], [0.0, 1.0]).unwrap();
        let area = half.placed(Pose::new([0.0, 0.0], angle).unwrap()).boundary().unwrap().area();
        assert!((area - std::f64::consts::FRAC_PI_2).abs() < 1e-12, "{angle}: {area}");
    }
}
