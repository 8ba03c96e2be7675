//! What is loaded gives the same bits as what was saved, for every query and later edit.

use crate::calls::{Calls, exercise::Exercise};
use crate::format::{FORMATS, Format, Stored};
use carve2d::prelude::*;
use carve2d::{Path, Scalar};

/// Returns the number of hits that were compared.
#[track_caller]
fn assert_same_future<T: Scalar>(solid: &(impl Exercise<T> + Stored + Clone), seed: u64) -> usize {
    let mut original = solid.clone();
    let record = original.exercise(seed, 8, 6);
    for format in FORMATS {
        let mut copy = format.copy(solid);
        assert!(format.save(&copy) == format.save(solid), "{format:?}, seed {seed}: saved again");
        assert_eq!(copy.exercise(seed, 8, 6), record, "{format:?}, seed {seed}");
        assert!(format.save(&copy) == format.save(&original), "{format:?}, seed {seed}: edited");
    }
    record.hits
}

both_scalars!(
    #[test]
    fn solids_with_any_history_load_exactly() {
        let mut hits = [0; 3];
        for seed in 0..20 {
            let solids = Calls::<T>::seeded(seed).play(150);
            hits[0] += assert_same_future(&solids.shape, seed);
            hits[1] += assert_same_future(&solids.terrain, seed);
            hits[2] += assert_same_future(&solids.scene, seed);
        }
        assert!(hits.iter().all(|&count| count > 300), "too few hits were compared: {hits:?}");
    }

    #[test]
    fn drawn_shapes_and_the_tags_of_buried_tiles_load() {
        let path = carve2d::Path::<T>::start([0.0; 2])
            .cubic_to([9.0, 9.0], [-3.0, 7.0], [6.0, -1.0])
            .quadratic_to([3.0, -0.9999], [0.0, -1.0]);
        let blob = path.fill(carve2d::FillRule::EvenOdd).unwrap();
        let made = [
            path.stroke(0.5),
            path.walls(),
            blob.offset(1.0),
            blob.convex_hull(),
            blob.transformed([1.0, 0.0], [2.0, -1.0]),
        ];
        made.into_iter()
            .map(Result::unwrap)
            .chain([blob])
            .for_each(|shape| assert!(assert_same_future(&shape, 0) > 0));

        let grid = Grid::<T>::new([0.0; 2], [1.0; 2]).unwrap();
        let map = Terrain::from_tiles(grid, [4, 4], |[x, y]| Tag((x * y) as u32)).unwrap();
        for mut copy in FORMATS.map(|format| format.copy(&map)) {
            copy.set_tile(grid, [1, 2], Tile::Empty).unwrap();
            assert_eq!(copy.cast(Ray::new([1.5, 2.5], [1.0, 0.0])).unwrap().tag, Tag(4));
        }
    }

    #[test]
    fn maps_of_the_largest_cells_load() {
        let grid = Grid::<T>::new([0.0; 2], [4e14; 2]).unwrap();
        assert_same_future(&Terrain::from_tiles(grid, [2, 1], |_| true).unwrap(), 0);
        assert_same_future(&Terrain::from_mask(grid, [2, 1], 0.0, |_| true).unwrap(), 0);
    }

    #[test]
    fn an_island_that_was_turned_many_times_loads() {
        let mut shape = Shape::<T>::from(Rect::from_size([2.0; 2]).unwrap());
        for _ in 0..3000 {
            shape = (&shape.turned(0.3).unwrap().boundary().unwrap().islands()[0]).into();
        }
        assert_same_future(&shape, 0);
    }

    #[test]
    fn empty_and_endless_solids_load_exactly() {
        let ground = HalfPlane::<T>::new([0.0, 1.0], [0.3, 1.0]).unwrap();
        let hole = Circle::new([0.0, 1.0], 2.0).unwrap();
        for (seed, shape) in (0..).zip([Shape::empty(), !Shape::empty(), ground - hole, !hole]) {
            assert_same_future(&shape, seed);
            assert_same_future(&Terrain::new(shape).unwrap(), seed);
        }
        assert_same_future(&Scene::<u32, T>::new(), 0);
    }

    #[test]
    fn an_index_that_grew_by_edits_answers_like_one_built_at_once() {
        let mut rng = crate::common::Rng(5);
        let mut land = Terrain::<T>::new(Rect::from_size([64.0, 64.0]).unwrap()).unwrap();
        let mut scene = Scene::<u32, T>::new();
        for number in 0..400 {
            let center = [(); 2].map(|()| rng.range(-32.0, 32.0) as T);
            let crater = Circle::new(center, 1.25).unwrap().tagged(number);
            land.carve(&crater).unwrap();
            scene.insert(crater, number);
        }
        scene.retain(|_, number| *number % 3 != 0);
        assert_same_future(&land, 0);
        assert_same_future(&scene, 0);
    }

    #[test]
    fn ids_layers_data_and_free_slots_survive() {
        let disc = |x: T| Circle::new([x, 0.0], 0.25).unwrap().tagged(x as u32);
        let mut scene = Scene::<String, T>::new();
        let ids: Vec<_> = (0..6)
            .map(|n| scene.insert(Body::new(disc(n as T)).with_layers(1 << n), format!("\"{n}\"")))
            .collect();
        for at in [4, 0, 2] {
            scene.remove(ids[at]);
        }
        for format in FORMATS {
            let mut copy = format.copy(&scene);
            let mut original = scene.clone();
            assert_eq!(format.copy(&ids), ids);
            assert!(copy.iter().eq(scene.iter()));
            assert_eq!(copy.layers_of(ids[3]), Some(8));
            let hit = copy.layers(8).cast(Ray::new([-1.0, 0.0], [1.0, 0.0])).unwrap();
            assert_eq!((hit.body, hit.tag), (ids[3], Tag(3)));
            for _ in 0..4 {
                let id = copy.insert(disc(9.0), String::new());
                assert_eq!(id, original.insert(disc(9.0), String::new()));
                assert!(!ids.contains(&id));
            }
        }
    }

    #[test]
    fn a_shape_100_000_deep_loads_on_a_small_stack() {
        let work = || {
            let mut shape =
                Shape::<T>::from(Rect::from_corners([0.0, -1.0], [100_001.0, 1.0]).unwrap());
            for number in 1..=100_000 {
                shape -= Circle::new([number as T, 0.0], 0.25).unwrap().tagged(number);
            }
            let ray = Ray::new([77_777.0, 0.0], [0.0, 1.0]);
            let hit = shape.cast(ray);
            assert_eq!(hit.unwrap().tag, Tag(77_777));
            for format in FORMATS {
                assert_eq!(format.copy(&shape).cast(ray), hit);
            }
        };
        std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
    }

    #[test]
    fn a_shared_operand_is_stored_once() {
        let mut row = Shape::<T>::from(Circle::from_radius(0.25).unwrap());
        for doubling in 0..12 {
            row = &row | row.moved([(1 << doubling) as T, 0.0]).unwrap();
        }
        assert!(Format::Postcard.save(&row).len() < 1000);
        for format in FORMATS {
            assert_eq!(format.copy(&row).spans(Ray::new([-1.0, 0.0], [1.0, 0.0])).count(), 4096);
        }
    }

    #[test]
    fn a_shape_that_bodies_share_is_stored_once() {
        let moon = Circle::<T>::from_radius(2.0).unwrap() - Circle::new([1.0, 0.0], 1.5).unwrap();
        let scene: Scene<(), T> = (0..50).map(|_| (&moon, ())).collect();
        for scene in [&scene, &Format::Postcard.copy(&scene)] {
            let stored = serde_json::to_value(scene).unwrap();
            assert_eq!(stored["geometry"]["terms"].as_array().unwrap().len(), 3);
        }
    }
);

#[test]
fn an_emptied_terrain_and_its_loaded_copy_stay_the_same() {
    let grid = Grid::new([0.0; 2], [1.0; 2]).unwrap();
    let mut land: Terrain = Terrain::from_tiles(grid, [1, 1], |_| Tag(3)).unwrap();
    land.set_tile(grid, [0, 0], Tile::Empty).unwrap();
    let loaded = postcard::from_bytes(&postcard::to_allocvec(&land).unwrap()).unwrap();
    let [first, second] = [land, loaded].map(|mut land: Terrain| {
        land.set_tile(grid, [2, 0], Tag(3)).unwrap();
        postcard::to_allocvec(&land).unwrap()
    });
    assert_eq!(first, second);
}

#[test]
fn a_restore_brings_back_the_sign_of_each_zero() {
    let grid = Grid::new([0.0; 2], [1.0; 2]).unwrap();
    let mut land: Terrain = Terrain::from_tiles(grid, [3, 3], |cell| cell != [1, 1]).unwrap();
    let snapshot = land.snapshot();
    let saved = postcard::to_allocvec(&land).unwrap();
    land.set_tile(grid, [0, 1], Tile::Empty).unwrap();
    land.set_tile(grid, [0, 2], Tile::Empty).unwrap();
    land.restore(&snapshot);
    assert_eq!(postcard::to_allocvec(&land).unwrap(), saved);
}

/// Rays still meet it, and the game may yet cut the huge part away.
#[test]
fn a_shape_that_has_no_boundary_loads_as_it_was_saved() {
    let rail: Shape = Path::start([0.0, 9.0]).arc_to([5.0, 14.0], [10.0, 9.0]).walls().unwrap();
    let both = rail | Rect::from_corners([-1e6, -4.0], [1e6, 0.0]).unwrap();
    assert!(both.validate().is_err());
    for format in FORMATS {
        assert!(format.save(&format.copy(&both)) == format.save(&both), "{format:?}");
    }
}

#[test]
fn a_tile_that_is_cut_from_a_huge_shape_loads() {
    let grid = Grid::new([0.0, 0.0], [4.0, 4.0]).unwrap();
    for miss in [-0.03, -0.01, 0.01, 0.03] {
        let wedge: Shape =
            Polygon::new([[-1e5, miss - 1e5], [1e5, -1e5], [1e5, miss + 1e5]]).unwrap().into();
        let built: Terrain =
            Terrain::from_tiles(grid, [2, 2], |_| Tile::Shape(wedge.clone())).unwrap();
        let mut set = Terrain::default();
        set.set_tile(grid, [0, 0], Tile::Shape(wedge)).unwrap();
        for format in FORMATS {
            for land in [&built, &set] {
                assert_eq!(format.copy(land).boundary(), land.boundary(), "{format:?}, {miss}");
            }
        }
    }
}

/// The brush's two circles nearly touch, and its boundary joins them at a tolerance of 0.5.
#[test]
fn a_terrain_that_is_cut_by_a_huge_brush_loads() {
    let huge = Circle::new([-1.8, 1e6], 1e6).unwrap();
    for miss in [-0.2, -0.01, 0.0, 0.01, 0.2] {
        let brush: Shape = huge | Circle::new([-5.0, -5.0], 5.0 + miss).unwrap();
        let plain: Terrain = Terrain::new(Circle::new([-4.5, 0.7], 4.5).unwrap()).unwrap();
        let mut layered = plain.clone();
        layered.paint(Circle::new([-5.0, 0.0], 2.0).unwrap().tagged(1)).unwrap();
        let mut lands = [plain, layered.clone(), layered];
        lands[0].carve(&brush).unwrap();
        lands[1].carve(!&brush).unwrap();
        lands[2].paint(brush.tagged(2)).unwrap();
        for format in FORMATS {
            for land in &lands {
                assert_eq!(format.copy(land).boundary(), land.boundary(), "{format:?}, {miss}");
            }
        }
    }
}

/// Its sides are parallel within rounding, and either meet or part toward the direction of `beyond`.
#[test]
fn a_strip_that_is_turned_along_the_far_direction_loads() {
    for (step, tilt) in (-8..=8).flat_map(|step| [(step, -1e-7), (step, 1e-7)]) {
        let top = HalfPlane::new([0.0, 1.0], [tilt, 1.0]).unwrap();
        let mut strip: Terrain =
            Terrain::new(top & HalfPlane::new([0.0; 2], [0.0, -1.0]).unwrap()).unwrap();
        let plain = Shape::from(&strip);
        strip.paint(Circle::new([9.0, 0.0], 0.5).unwrap().tagged(Tag(1))).unwrap();
        for shape in [plain, Shape::from(&strip)] {
            let land =
                Terrain::new(shape.turned(0.370_144_9 + step as f32 * 3e-8).unwrap()).unwrap();
            let loaded: Terrain =
                serde_json::from_str(&serde_json::to_string(&land).unwrap()).unwrap();
            let holds = [-3.0, 0.5, 3.0].map(|y| loaded.contains([0.0, y]));
            assert_eq!(holds, [false, true, false], "{step} {tilt}");
        }
    }
}
