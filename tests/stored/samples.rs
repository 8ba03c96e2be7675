//! Files as each version of the stored form has them. Every later release must load them, so once
//! released they stay. `CARVE2D_WRITE_SAMPLES=1 cargo test --test stored samples_are` writes them.

use crate::format::{FORMATS, Format, Stored};
use crate::kept::Kept;
use carve2d::prelude::*;
use carve2d::{Crowd, Error};
use std::f32::consts::PI;

/// The version that is written, and the older one that each name also has.
const VERSION: u32 = 3;
const RELEASED: [(&str, u32); 6] =
    [("shape", 1), ("terrain", 1), ("scene", 1), ("moving", 2), ("kept", 2), ("tiles", 2)];

fn path(name: &str, version: u32, format: Format) -> String {
    let extension = format!("{format:?}").to_lowercase();
    format!("{}/tests/stored/samples/{name}-{version}.{extension}", env!("CARGO_MANIFEST_DIR"))
}

/// A sample as this version writes it.
pub fn bytes(name: &str, format: Format) -> Vec<u8> {
    std::fs::read(path(name, VERSION, format)).unwrap()
}

/// A sample of each version, in each format.
fn loaded<Value: Stored>(name: &str) -> Vec<Value> {
    let older = RELEASED.iter().filter(|it| it.0 == name).map(|it| it.1);
    let load = |version| {
        FORMATS.map(|format| {
            format.load(&std::fs::read(path(name, version, format)).unwrap()).unwrap()
        })
    };
    older.chain([VERSION]).flat_map(load).collect()
}

/// Has every kind of term, in `f64`.
pub fn shape() -> Result<Shape<f64>, Error> {
    let moon = Circle::from_radius(2.0)?.tagged(1) - Circle::new([1.0, 0.0], 1.5)?.tagged(2);
    let dome =
        Capsule::new([4.0, 0.0], [6.0, 0.0], 1.0)? & !HalfPlane::new([0.0, -0.5], [0.0, 1.0])?;
    let ramp = Polygon::new([[8.0, -1.0], [10.0, -1.0], [10.0, 1.0]])?;
    let block = Shape::from(Rect::new([1.0, 0.0], [1.0, 1.0])?)
        .placed(Pose::at([16.0, 0.0])?.with_scale(2.0)?.mirrored());
    Ok(moon | dome.tagged(3) | ramp | block | Segment::new([20.0, -1.0], [20.0, 1.0])?)
}

/// Has every kind of edge.
pub fn terrain() -> Result<Terrain, Error> {
    let mut land = Terrain::new(Rect::from_corners([-8.0, -8.0], [8.0, 0.0])?.tagged(1))?;
    land.carve(Circle::new([8.0, 0.0], 2.0)?.tagged(2))?;
    land.carve(Circle::new([0.0, -4.0], 1.0)?.tagged(3))?;
    land.with_chunk_size(4.0)
}

/// Has a reused slot, a free slot, a pose and a terrain.
fn scene() -> Result<Scene<u32>, Error> {
    let mut scene = Scene::new();
    let ball = Circle::from_radius(1.0)?;
    let [first, second] = [0, 0].map(|data| scene.insert(ball, data));
    scene.insert(Body::new(terrain()?).with_layers(2), 20);
    scene.remove(second);
    scene.remove(first);
    scene.insert(Body::new(ball.tagged(9)).with_pose(Pose::at([0.0, 5.0])?).with_layers(1), 10);
    Ok(scene)
}

/// Has a terrain that is a conveyor, and a ball that moves and spins.
fn moving() -> Result<Scene<u32>, Error> {
    let mut scene = scene()?;
    let ids: Vec<_> = scene.iter().map(|(id, _)| id).collect();
    scene.set_velocity(ids[0], [3.0, 0.0], 0.5)?;
    scene.set_surface_velocity(ids[1], [-2.0, 0.0])?;
    Ok(scene)
}

/// Has a body with a mask, and a crowd in which that body cannot be pushed.
fn masked() -> Result<(Scene<u32>, Crowd), Error> {
    let mut scene = scene()?;
    let ghost = scene.insert(Body::new(Circle::new([0.5, 5.0], 1.0)?).with_mask(1), 30);
    let mut crowd = Crowd::new(1).walls(2).rounds(3);
    crowd.set_weight(ghost, f32::INFINITY)?;
    Ok((scene, crowd))
}

/// Has tile tags, a group, a one-way body and a velocity, and is in the middle of a frame.
fn framed() -> Result<Scene<u32>, Error> {
    let mut scene = Scene::new();
    scene.insert(Body::new(tiles()?).with_group(4).with_one_way([0.0, 1.0])?, 0);
    let paddle = scene.insert(Body::new(Segment::new([0.0, 5.0], [0.0, 15.0])?).of_walker(), 1);
    scene.set_surface_velocity(paddle, [0.0, 1.0])?;
    scene.step(1.0)?;
    scene.set_pose(paddle, Pose::new([9.0, 0.0], 0.01)?)?;
    Ok(scene)
}

/// Nine tiles, whose middle one has a tag that no edge shows.
fn tiles() -> Result<Terrain, Error> {
    let grid = Grid::new([0.0; 2], [1.0; 2])?;
    Terrain::from_tiles(grid, [3, 3], |cell| Tile::Full(Tag(u32::from(cell == [1, 1]))))
}

#[test]
fn a_frame_that_has_begun_goes_on() {
    let ball = Mover::from(Circle::from_radius(1.0).unwrap());
    for copy in loaded::<Scene<u32>>("framed") {
        let ground = copy.iter().next().unwrap().0;
        assert_eq!(
            (copy.group_of(ground), copy.one_way_of(ground)),
            (Some(4), Some([0.0, 1.0].into()))
        );
        assert!(copy.slide(&ball, [3.0, 10.0], [0.0; 2], 1.0).position.x > 9.0);
        assert_eq!(copy.checksum(), framed().unwrap().checksum());
    }
}

#[test]
fn the_tags_of_tiles_load() {
    for mut land in loaded::<Terrain>("tiles") {
        assert_eq!(land.materials(), [(Tag(0), 8.0), (Tag(1), 1.0)]);
        assert_eq!(land.tag_at([1.5, 1.5]), Some(Tag(1)));
        land.set_tile(Grid::new([0.0; 2], [1.0; 2]).unwrap(), [0, 1], Tile::Empty).unwrap();
        assert_eq!(land.cast(Ray::new([-1.0, 1.5], [1.0, 0.0])).unwrap().tag, Tag(1));
    }
}

#[test]
fn masks_and_a_crowd_load() {
    for (mut scene, mut crowd) in loaded::<(Scene<u32>, Crowd)>("masked") {
        let ids: Vec<_> = scene.iter().map(|(id, _)| id).collect();
        let masks: Vec<_> = ids.iter().map(|&id| scene.mask_of(id).unwrap()).collect();
        assert_eq!(masks, [u32::MAX, 1, u32::MAX]);
        assert_eq!(
            ids.iter().map(|&id| crowd.weight(id)).collect::<Vec<_>>(),
            [1.0, f32::INFINITY, 1.0]
        );
        let (mut original, mut its_crowd) = masked().unwrap();
        assert_eq!((crowd.separate(&mut scene), its_crowd.separate(&mut original)), (1.5, 1.5));
        assert_eq!(scene.checksum(), original.checksum());
    }
}

#[test]
fn the_moving_scene_loads() {
    for mut copy in loaded::<Scene<u32>>("moving") {
        let ids: Vec<_> = copy.iter().map(|(id, _)| id).collect();
        assert_eq!(copy.velocity(ids[0]), Some(([3.0, 0.0].into(), 0.5)));
        assert_eq!(copy.surface_velocity(ids[1]), Some([-2.0, 0.0].into()));
        let moved =
            copy.slide(&Circle::from_radius(1.0).unwrap().into(), [5.0, 5.0], [0.0; 2], 2.0);
        approx::assert_abs_diff_eq!(moved.contacts()[0].time(), 1.0, epsilon = 1e-6);
        copy.step(2.0).unwrap();
        assert_eq!(copy.pose(ids[0]).unwrap().position(), [6.0, 5.0].into());
    }
}

#[test]
fn all_that_a_game_keeps_loads() {
    for mut copy in loaded::<Kept>("kept") {
        let mut original = Kept::new().unwrap();
        assert!(copy.movers == original.movers && copy.primitives == original.primitives);
        let (walker, at) = copy.walkers[0].clone();
        assert_eq!(walker.clone().walk(&copy.scene, at, [0.0; 2], 0.1).carried().x, 3.0);
        assert_eq!(copy.play(), original.play());
    }
}

#[test]
fn the_shape_loads() {
    let ray = Ray::new([-10.0, 0.0], [1.0, 0.0]);
    let ends = |shape: &Shape<f64>| -> Vec<_> {
        let hits = shape.spans(ray).flat_map(|span| [span.min, span.max]).flatten();
        hits.map(|hit| ((hit.position.x * 1e9).round() / 1e9, hit.tag.0)).collect()
    };
    let places = [-2.0, -0.5, 3.0, 7.0, 9.0, 10.0, 13.0, 15.0, 20.0, 20.0];
    let expected: Vec<_> = places.into_iter().zip([1, 2, 3, 3, 0, 0, 0, 0, 0, 0]).collect();
    assert_eq!(ends(&shape().unwrap()), expected);
    for shape in loaded("shape") {
        assert_eq!(ends(&shape), expected);
    }
}

#[test]
fn the_terrain_loads() {
    for mut land in loaded::<Terrain>("terrain") {
        assert_eq!((land.edge_count(), land.chunk_size()), (6, 4.0));
        approx::assert_relative_eq!(land.boundary().area(), 128.0 - 2.0 * PI);
        let hits = land.cast_all(Ray::new([0.0, 1.0], [0.0, -1.0]));
        let hits: Vec<_> = hits.iter().map(|hit| (hit.distance, hit.tag.0)).collect();
        assert_eq!(hits, [(1.0, 1), (4.0, 3), (6.0, 3), (9.0, 1)]);
        land.fill(Circle::new([0.0, -4.0], 1.0).unwrap()).unwrap();
        assert_eq!(land.edge_count(), 5);
    }
}

#[test]
fn the_scene_loads() {
    let ray = Ray::new([0.0, 10.0], [0.0, -1.0]);
    let ball = Circle::from_radius(1.0).unwrap();
    for mut copy in loaded::<Scene<u32>>("scene") {
        let mut original = scene().unwrap();
        assert!(copy.iter().eq(original.iter()));
        let hit = copy.cast(ray).unwrap();
        assert_eq!((hit.distance, hit.tag, copy[hit.body]), (4.0, Tag(9), 10));
        let hit = copy.layers(2).cast(ray).unwrap();
        assert_eq!((hit.distance, hit.tag, copy[hit.body]), (10.0, Tag(1), 20));
        assert_eq!(copy.terrain(hit.body).unwrap().edge_count(), 6);
        assert_eq!(copy.insert(ball, 0), original.insert(ball, 0));
    }
}

#[test]
fn the_samples_are_what_this_version_writes() -> Result<(), Error> {
    for format in FORMATS {
        let saved = [
            format.save(&shape()?),
            format.save(&terrain()?),
            format.save(&scene()?),
            format.save(&moving()?),
            format.save(&Kept::new()?),
            format.save(&masked()?),
            format.save(&framed()?),
            format.save(&tiles()?),
        ];
        let names = ["shape", "terrain", "scene", "moving", "kept", "masked", "framed", "tiles"];
        for (name, saved) in names.into_iter().zip(saved) {
            if std::env::var_os("CARVE2D_WRITE_SAMPLES").is_some() {
                std::fs::write(path(name, VERSION, format), &saved).unwrap();
            }
            assert!(
                saved == bytes(name, format),
                "the {name} is written differently in {format:?}"
            );
        }
    }
    Ok(())
}
