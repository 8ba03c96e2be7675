//! What holds what.

use crate::common::Rng;
use crate::materials::{BEDROCK, DIRT, GOLD, block, disc};
use approx::assert_abs_diff_eq;
use carve2d::Island;
use carve2d::prelude::*;

#[test]
fn a_piece_comes_out_with_its_materials_and_is_put_back() {
    let ground = block([0.0; 2], [100.0, 10.0], DIRT) | block([0.0; 2], [5.0, 10.0], BEDROCK);
    let mut land = Terrain::new(ground | block([60.0, 2.0], [70.0, 10.0], GOLD)).unwrap();
    let dug = land.carve_only(block([10.0, -1.0], [20.0, 11.0], Tag(0)), [DIRT]).unwrap();
    let [piece] = &land.unsupported(&dug, [BEDROCK])[..] else { panic!() };
    assert_eq!(piece.materials(), [(DIRT, 720.0), (GOLD, 80.0)]);
    assert_eq!(land.unsupported(&dug, [BEDROCK, GOLD]), []);
    land.remove_island(piece).unwrap();
    assert_eq!(land.materials(), [(DIRT, 50.0), (BEDROCK, 50.0)]);

    let pose = Pose::new([0.0, 50.0], 1.0).unwrap().mirrored();
    land.fill_empty(Shape::from(piece).placed(pose)).unwrap();
    assert_eq!(land.tag_at(pose.transform_point([65.0, 5.0])), Some(GOLD));
    assert_abs_diff_eq!(land.materials()[0].1, 770.0, epsilon = 1e-3);
}

#[test]
fn ground_whose_last_anchor_goes_is_unsupported() {
    let mut land =
        Terrain::new(block([0.0; 2], [100.0; 2], DIRT) | disc([50.0; 2], 5.0).tagged(BEDROCK))
            .unwrap();
    let change = land.paint(disc([50.0; 2], 3.0).tagged(DIRT)).unwrap();
    assert_eq!(land.unsupported(&change, [BEDROCK]).len(), 0);
    let change = land.paint(disc([50.0; 2], 6.0).tagged(DIRT)).unwrap();
    assert_eq!(land.unsupported(&change, [BEDROCK]).len(), 1);
}

/// The terrain has enough edges for most answers to be found without working out all the islands.
#[test]
fn the_unsupported_pieces_are_the_islands_near_an_edit_that_have_no_anchor() {
    let mut land = Terrain::new(
        block([0.0; 2], [600.0, 200.0], DIRT) | block([0.0; 2], [300.0, 5.0], BEDROCK),
    )
    .unwrap();
    let region = Rect::from_corners([0.0, -9.0], [300.0, 5.0]).unwrap();
    let mut rng = Rng(1);
    let mut found = 0;
    for at in 0..2500 {
        let brush = disc(
            [rng.range(0.0, 600.0) as f32, rng.range(0.0, 200.0) as f32],
            rng.range(2.0, 7.0) as f32,
        );
        if at % 5 == 0 {
            land.paint(brush.tagged(GOLD)).unwrap();
            continue;
        }
        let dug = land.carve_only(brush, [DIRT, GOLD]).unwrap();
        let Some(bounds) = dug.bounds().filter(|_| at > 1500 && at % 3 == 0) else { continue };
        let window = Rect::from_corners(bounds.min(), bounds.max()).unwrap();
        let is_loose = |island: &Island| island.materials().iter().all(|&(tag, _)| tag != BEDROCK);
        let mut loose = land.islands();
        loose.retain(|island| island.bounds().meets(&bounds) && is_loose(island));
        let is_same = |p: &Island, q: &Island| {
            p.bounds() == q.bounds() && p.materials().len() == q.materials().len()
        };
        for pieces in
            [land.unsupported(&dug, [BEDROCK]), land.unsupported_outside(&dug, region).unwrap()]
        {
            assert!(
                pieces.iter().all(|piece| loose.iter().any(|it| is_same(it, piece))),
                "edit {at}"
            );
            for island in loose.iter().filter(|&island| Shape::from(island).overlaps(window)) {
                assert!(pieces.iter().any(|piece| is_same(island, piece)), "edit {at}");
            }
            found += pieces.len();
        }
    }
    assert!(found > 100, "{found}");
}
