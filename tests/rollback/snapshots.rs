//! What is restored has the future that it had, and checksums tell states apart.

use crate::calls::{Calls, exercise::Exercise};
use crate::common::Rng;
use carve2d::prelude::*;
use carve2d::{Error, Pairs};

/// Goes back and forth among the states of one solid, with edits in between.
macro_rules! assert_restores {
    ($solid:expr, $seed:expr) => {{
        let mut solid = $solid;
        let mut rng = Rng($seed);
        let mut states = Vec::new();
        for _ in 0..12 {
            states.push((solid.snapshot(), solid.clone()));
            solid.exercise(rng.bits(), 3, 1);
            if rng.chance(0.5) {
                let (snapshot, mut twin) = rng.pick(&states);
                solid.restore(&snapshot);
                let seed = rng.bits();
                assert_eq!(solid.checksum(), twin.checksum());
                assert_eq!(solid.exercise(seed, 3, 4), twin.exercise(seed, 3, 4), "seed {}", $seed);
            }
            solid.audit();
            let copy = postcard::from_bytes(&postcard::to_allocvec(&solid).unwrap()).unwrap();
            assert_eq!(solid.checksum(), [copy, solid.clone()][0].checksum(), "seed {}", $seed);
        }
    }};
}

both_scalars!(
    #[test]
    fn a_solid_with_any_history_is_restored_exactly() {
        for seed in 0..30 {
            let solids = Calls::<T>::seeded(seed).play(100);

            assert_restores!(solids.terrain, seed);
            assert_restores!(solids.scene, seed);
        }
    }
);

#[test]
fn a_snapshot_fits_another_scene_and_pairs_follow_it() -> Result<(), Error> {
    let disc = |x: u32| Circle::new([x as f32, 0.0], 0.75).unwrap();
    let [mut few, mut many] =
        [3, 300].map(|count| (0..count).map(|x| (disc(x), x)).collect::<Scene<u32>>());
    few.insert(Terrain::new(disc(1000))?, 1000);
    let states = [(few.snapshot(), few), (many.snapshot(), many)];
    let mut scene = Scene::new();
    let mut pairs = Pairs::new();
    for (snapshot, twin) in states.iter().cycle().take(4) {
        scene.restore(snapshot);
        assert!(scene.iter().eq(twin.iter()));
        assert_eq!(pairs.update(&scene), twin.pairs());
        assert_eq!(scene.contains([1000.0, 0.0]), twin.len() == 4);
    }
    Ok(())
}

#[test]
fn each_difference_changes_the_checksum() -> Result<(), Error> {
    let (mut scene, grid): (Scene, _) = (Scene::new(), Grid::new([0.0; 2], [1.0; 2])?);
    let disc = Circle::from_radius(1.0)?;
    let map = Terrain::from_tiles(grid, [3, 3], |_| Tag(1))?;
    let [ball, land] = [scene.insert(disc, ()), scene.insert(map, ())];
    type Edit<'a> = &'a dyn Fn(&mut Scene) -> Result<(), Error>;
    let edits: [Edit; 10] = [
        &|_| Ok(()),
        &|scene| scene.set_position(ball, [f32::MIN_POSITIVE, 0.0]),
        &|scene| scene.set_layers(ball, 2),
        &|scene| scene.set_shape(ball, disc.tagged(1)),
        &|scene| scene.set_shape(ball, !disc),
        &|scene| scene.set_velocity(ball, [0.0; 2], 1.0),
        &|scene| scene.set_surface_velocity(land, [1.0, 0.0]),
        &|scene| scene.carve(land, disc).map(drop),
        // No edge shows the tag of a buried tile, until its neighbour is dug.
        &|scene| scene.edit_terrain(land, |it| it.set_tile(grid, [1, 1], Tag(2)))?.map(drop),
        &|scene| {
            let id = scene.insert(disc, ());
            scene.remove(id).ok_or(Error::NoSuchBody)
        },
    ];
    let start = scene.snapshot();
    let mut sums = std::collections::BTreeSet::new();
    for (at, edit) in edits.into_iter().enumerate() {
        scene.restore(&start);
        edit(&mut scene)?;
        assert!(sums.insert(scene.checksum()), "edit {at}");
    }
    Ok(())
}

#[test]
fn the_order_of_edits_does_not_change_the_checksum() {
    let sums = [[-4.0, 0.0, 4.0], [4.0, -4.0, 0.0]].map(|places| {
        let mut land: Terrain = Terrain::new(Rect::from_size([20.0; 2]).unwrap()).unwrap();
        places.iter().for_each(|&x| _ = land.carve(Circle::new([x, 0.0], 1.0).unwrap()).unwrap());
        land.checksum()
    });
    assert_eq!(sums[0], sums[1]);
}
