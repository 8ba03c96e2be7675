//! Terrains from pictures of several materials.

use crate::common::Rng;
use approx::assert_abs_diff_eq;
use carve2d::prelude::*;

const SIZE: [usize; 2] = [40, 30];

type Picture = Vec<Option<Tag>>;

/// Blobs of four materials and of open space, with some noise.
fn picture(rng: &mut Rng, has_space: bool) -> Picture {
    let material =
        |rng: &mut Rng| Some(Tag(rng.below(5) as u32)).filter(|tag| tag.0 < 4 || !has_space);
    let sites: Vec<_> =
        (0..12).map(|_| ([rng.below(SIZE[0]), rng.below(SIZE[1])], material(rng))).collect();
    let noise = rng.pick(&[0.0, 0.05, 1.0]);
    let pixel = |at: usize| {
        let squared =
            |[x, y]: [usize; 2]| x.abs_diff(at % SIZE[0]).pow(2) + y.abs_diff(at / SIZE[0]).pow(2);
        if rng.chance(noise) {
            material(rng)
        } else {
            sites.iter().min_by_key(|site| squared(site.0)).unwrap().1
        }
    };
    (0..SIZE[0] * SIZE[1]).map(pixel).collect()
}

fn grid() -> Grid {
    Grid::new([0.0; 2], [2.0; 2]).unwrap()
}

#[track_caller]
fn assert_shows(land: &Terrain, picture: &Picture) {
    for (at, &material) in picture.iter().enumerate() {
        let center = [at % SIZE[0], at / SIZE[0]].map(|it| 2.0 * it as f32 + 1.0);
        assert_eq!(land.tag_at(center), material, "{center:?}");
    }
}

/// Loading checks that each material's boundary closes and does not cross.
#[track_caller]
fn assert_sound(land: &Terrain) {
    postcard::from_bytes::<Terrain>(&postcard::to_allocvec(land).unwrap()).unwrap();
    let total: f32 = land.materials().iter().map(|&(_, area)| area).sum();
    assert_abs_diff_eq!(total, land.boundary().area(), epsilon = 0.01);
}

#[test]
fn every_pixel_keeps_its_material_and_borders_leave_no_gap() {
    let mut rng = Rng(1);
    for case in 0..60 {
        let has_space = case % 2 == 0;
        let picture = picture(&mut rng, has_space);
        let pixel = |[x, y]: [usize; 2]| picture[y * SIZE[0] + x];
        let land = Terrain::from_materials(grid(), SIZE, pixel).unwrap();
        assert_shows(&land, &picture);
        let smooth = Terrain::from_materials_within(grid(), SIZE, 4.0, pixel).unwrap();
        assert_eq!(smooth.materials().len(), land.materials().len());
        for land in [&land, &smooth] {
            assert_sound(land);
            assert!(has_space || land.boundary().loops().count() == 1);
        }
    }
}

#[test]
fn a_box_of_pixels_is_replaced() {
    let mut rng = Rng(2);
    for case in 0..20 {
        let has_space = case % 2 == 0;
        let mut shown = picture(&mut rng, has_space);
        let mut land =
            Terrain::from_materials(grid(), SIZE, |[x, y]| shown[y * SIZE[0] + x]).unwrap();
        for _ in 0..10 {
            let next = picture(&mut rng, has_space);
            let first = [1 + rng.below(20), 1 + rng.below(15)];
            let size = [rng.below(18), rng.below(13)];
            let pixel = |[x, y]: [usize; 2]| {
                let at = (first[1] + y) * SIZE[0] + first[0] + x;
                shown[at] = next[at];
                next[at]
            };
            land.set_pixels(grid(), first.map(|it| it as i32), size, pixel).unwrap();
            assert_shows(&land, &shown);
        }
        assert_sound(&land);
        assert!(has_space || land.boundary().loops().count() == 1);
    }
}
