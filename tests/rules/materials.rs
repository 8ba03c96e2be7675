//! Ground that is made of materials.

use crate::common::Rng;
use approx::assert_abs_diff_eq;
use carve2d::prelude::*;
use carve2d::{Mesh, Pairs};

pub const DIRT: Tag = Tag(1);
pub const GOLD: Tag = Tag(2);
pub const BEDROCK: Tag = Tag(3);
const WATER: Tag = Tag(4);
const SOOT: Tag = Tag(9);

pub fn block(low: [f32; 2], high: [f32; 2], tag: Tag) -> Shape {
    Rect::from_corners(low, high).unwrap().tagged(tag)
}

pub fn disc(center: [f32; 2], radius: f32) -> Circle {
    Circle::new(center, radius).unwrap()
}

/// Dirt down to -20 with a nugget in it, and bedrock below.
fn strata() -> Terrain {
    let dirt = block([0.0, -30.0], [100.0, 0.0], DIRT);
    Terrain::new(
        dirt | block([0.0, -30.0], [100.0, -20.0], BEDROCK) | disc([50.0, -10.0], 3.0).tagged(GOLD),
    )
    .unwrap()
}

fn down(x: f32) -> Ray {
    Ray::new([x, 50.0], [0.0, -1.0])
}

#[track_caller]
fn assert_areas(found: &[(Tag, f32)], expected: &[(Tag, f32)]) {
    assert_eq!(found.len(), expected.len(), "{found:?}");
    for (found, expected) in found.iter().zip(expected) {
        assert_eq!(found.0, expected.0);
        assert_abs_diff_eq!(found.1, expected.1, epsilon = 1e-3);
    }
}

const NUGGET: f32 = 9.0 * std::f32::consts::PI;

#[test]
fn the_operands_of_a_union_are_laid_in_turn() {
    let land = strata();
    assert_areas(&land.materials(), &[(DIRT, 2000.0 - NUGGET), (GOLD, NUGGET), (BEDROCK, 1000.0)]);
    let tags = [5.0, 0.0, -5.0, -10.0, -25.0, -31.0].map(|y| land.tag_at([50.0, y]));
    assert_eq!(tags, [None, Some(DIRT), Some(DIRT), Some(GOLD), Some(BEDROCK), None]);
    assert_eq!(land.cast(Ray::new([-5.0, -25.0], [1.0, 0.0])).unwrap().tag, BEDROCK);
    assert_eq!((land.edge_count(), land.tag_at([f32::NAN, 0.0])), (6, None));

    let pond = block([0.0, -9.0], [9.0, 0.0], WATER)
        | (block([0.0, -9.0], [9.0, 0.0], DIRT) - disc([4.0, 0.0], 2.0));
    let pond = Terrain::new(pond).unwrap();
    assert_eq!([-1.0, -3.0].map(|y| pond.tag_at([4.0, y])), [Some(WATER), Some(DIRT)]);
}

#[test]
fn many_shapes_that_overlap_are_laid_as_one_by_one() {
    let mut rng = Rng(1);
    for (count, side) in [(300, 200.0), (300, 10.0)] {
        let mut shape = |at: u32| {
            let center = [(); 2].map(|()| rng.range(0.0, side) as f32);
            disc(center, rng.range(2.0, 9.0) as f32).tagged(at % 5)
        };
        let shapes: Vec<Shape> = (0..count).map(&mut shape).collect();
        let mut land = Terrain::default();
        shapes.iter().for_each(|shape| _ = land.fill(shape).unwrap());
        assert_areas(&Terrain::new(Shape::union(&shapes)).unwrap().materials(), &land.materials());
    }
}

#[test]
fn a_carve_bares_the_ground_unless_it_scorches() {
    let mut land = strata();
    land.carve(disc([20.0, 0.0], 5.0)).unwrap();
    land.carve(disc([50.0, 0.0], 9.0)).unwrap();
    land.carve(disc([80.0, 0.0], 22.0).tagged(SOOT)).unwrap();
    assert_eq!([20.0, 50.0, 80.0].map(|x| land.cast(down(x)).unwrap().tag), [DIRT, GOLD, SOOT]);
    assert_eq!([-22.0, -23.0].map(|y| land.tag_at([80.0, y])), [Some(BEDROCK); 2]);
    land.carve(disc([80.0, -22.0], 1.0)).unwrap();
    assert_eq!([80.0, 83.0].map(|x| land.cast(down(x)).unwrap().tag), [BEDROCK, SOOT]);

    let mut plain = Terrain::new(block([0.0, -30.0], [100.0, 0.0], DIRT)).unwrap();
    plain.carve(disc([20.0, 0.0], 5.0)).unwrap();
    assert_eq!(plain.cast(down(20.0)).unwrap().tag, DIRT);
}

#[test]
fn a_fill_replaces_or_adds_or_paints() {
    let brush = block([10.0, -5.0], [20.0, 5.0], GOLD);
    let seen = |land: &Terrain| [2.0, -2.0].map(|y| land.tag_at([15.0, y]));
    let [mut replaced, mut added, mut painted] = [(); 3].map(|()| strata());
    replaced.fill(&brush).unwrap();
    added.fill_empty(&brush).unwrap();
    painted.paint(&brush).unwrap();
    assert_eq!(
        [&replaced, &added, &painted].map(seen),
        [[Some(GOLD); 2], [Some(GOLD), Some(DIRT)], [None, Some(GOLD)]]
    );
    assert_eq!(painted.cast(down(15.0)).unwrap().tag, GOLD);
    assert!(painted.paint(&brush).unwrap().is_empty());
    painted.paint(block([5.0, -6.0], [25.0, 5.0], DIRT)).unwrap();
    assert_eq!(painted.checksum(), strata().checksum());
    assert!(!painted.fill(disc([20.0, -10.0], 2.0).tagged(GOLD)).unwrap().is_empty());
}

#[test]
fn a_dig_of_some_materials_leaves_the_others_whole() {
    let mut land = strata();
    let blast = block([40.0, -25.0], [60.0, 9.0], Tag(0));
    let under = [(DIRT, 400.0 - NUGGET), (GOLD, NUGGET), (BEDROCK, 100.0)];
    assert_areas(&land.materials_under(&blast).unwrap(), &under);
    let dug = land.carve_only(&blast, [DIRT, GOLD]).unwrap();
    assert_areas(dug.materials(), &under[..2]);
    assert_eq!((dug.area_of(BEDROCK), land.edge_count()), (0.0, 10));
    assert!(land.carve_only(disc([50.0, -20.0], 5.0), [DIRT, GOLD]).unwrap().is_empty());
    for step in 0..40 {
        land.carve_if(disc([60.0 + step as f32, -20.0], 4.0), |tag| tag != BEDROCK).unwrap();
    }
    let ball = Mover::from(disc([0.0; 2], 1.0));
    assert!(land.slide(&ball, [45.0, -19.0], [50.0, 0.0], 1.0).contacts().is_empty());
    assert_eq!(land.materials().last(), Some(&(BEDROCK, 1000.0)));
}

#[test]
fn endless_strata_are_dug_as_any_others() {
    let below = |y: f32, tag: Tag| HalfPlane::new([0.0, y], [0.0, 1.0]).unwrap().tagged(tag);
    let mut land = Terrain::new(below(0.0, DIRT) | below(-20.0, BEDROCK)).unwrap();
    let dug = land.carve_only(block([0.0, -50.0], [10.0, 5.0], Tag(0)), [DIRT]).unwrap();
    assert_areas(dug.materials(), &[(DIRT, 200.0)]);
    assert_eq!([-5.0, -1e6].map(|y| land.tag_at([-1e6, y])), [Some(DIRT), Some(BEDROCK)]);
    assert_eq!(land.cast(down(5.0)).unwrap().tag, BEDROCK);
    let turned = Terrain::new(Shape::from(&land).turned(3.0).unwrap()).unwrap();
    assert_eq!([-1e3, 1e3].map(|y| turned.tag_at([0.0, y])), [None, Some(BEDROCK)]);

    let mut world = Terrain::new((!Shape::empty() - disc([0.0; 2], 1.0)).tagged(DIRT)).unwrap();
    world.fill(disc([0.0; 2], 2.0).tagged(GOLD)).unwrap();
    assert_eq!([0.0, 9.0].map(|x| world.tag_at([x, 0.0])), [Some(GOLD), Some(DIRT)]);
}

#[test]
fn rays_and_movers_meet_no_border() {
    let mut land = strata();
    (0..9).for_each(|at| {
        _ = land.paint(disc([10.0 * at as f32 + 9.0, 0.0], 3.0).tagged(GOLD)).unwrap()
    });
    assert_eq!(land.spans(down(50.0)).map(|span| span.length()).collect::<Vec<_>>(), [30.0]);
    let crate_ = Mover::from(Rect::from_size([2.0; 2]).unwrap());
    let moved = land.slide(&crate_, [2.0, 1.0], [90.0, -9.0], 1.0);
    assert_eq!((moved.position.x, moved.velocity.x), (92.0, 90.0));
}

#[test]
fn spans_split_at_borders() {
    let mut scene: Scene = Scene::new();
    scene.insert(
        Body::new(strata()).with_pose(Pose::at([-50.0, 0.0]).unwrap().with_scale(2.0).unwrap()),
        (),
    );
    scene.insert(disc([50.0, 20.0], 1.0).tagged(WATER), ());
    let lengths = |ray: Ray| {
        scene
            .spans_by_material(ray)
            .iter()
            .map(|(tag, span)| (*tag, span.length()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        lengths(down(50.0)),
        [(WATER, 2.0), (DIRT, 14.0), (GOLD, 12.0), (DIRT, 14.0), (BEDROCK, 20.0)]
    );
    assert_eq!(lengths(Ray::between([50.0, -20.0], [50.0, -30.0])), [(GOLD, 12.0), (DIRT, 14.0)]);
    let (_, gold) = scene.spans_by_material(down(50.0))[2];
    assert_eq!((gold.min.unwrap().normal.y, gold.max.unwrap().normal.y), (1.0, -1.0));
}

#[test]
fn a_view_makes_surfaces_of_the_borders_with_what_it_leaves_out() {
    let mut land = strata();
    land.paint(block([10.0, -8.0], [30.0, 0.0], WATER)).unwrap();
    let mut carved = land.clone();
    carved.carve_only(block([0.0, -30.0], [100.0, 0.0], Tag(0)), [WATER, GOLD]).unwrap();
    let view = land.without_tags([WATER, GOLD]);
    let ball = Mover::from(disc([0.0; 2], 1.5));
    let mut rng = Rng(2);
    for _ in 0..2000 {
        let point = [rng.range(-5.0, 60.0), rng.range(-25.0, 5.0)]
            .map(|it| (it as f32 * 2.0).round() / 2.0);
        let way = [(); 2].map(|()| rng.range(-20.0, 20.0).round() as f32);
        let ray = Ray::new(point, way);
        assert_eq!(view.contains(point), carved.contains(point));
        approx::assert_relative_eq!(
            view.nearest(point).unwrap().distance,
            carved.nearest(point).unwrap().distance
        );
        assert_eq!(
            view.cast(ray).map(|hit| hit.tag),
            carved.cast(ray).map(|hit| hit.tag),
            "{ray:?}"
        );
        assert_eq!(view.spans(ray).len(), carved.spans(ray).len(), "{ray:?}");
        if !carved.overlaps(disc(point, 1.5)) {
            let ends = [
                view.slide(&ball, point, way, 1.0).position,
                carved.slide(&ball, point, way, 1.0).position,
            ];
            assert_abs_diff_eq!(ends[0], ends[1], epsilon = 1e-3);
        }
    }

    let mut scene: Scene = Scene::new();
    let ground = scene.insert(land, ());
    scene.insert(disc([20.0, -3.0], 1.0), ());
    scene.insert(disc([12.0, 9.0], 1.0).tagged(WATER), ());
    let dry = scene.without_tags([WATER]);
    let hit = dry.cast(down(12.0)).unwrap();
    assert_eq!((hit.body, hit.position.y, hit.tag), (ground, -8.0, DIRT));
    assert_eq!((scene.pairs().len(), Pairs::new().update(&dry).len()), (1, 0));
}

fn area(mesh: &Mesh) -> f32 {
    mesh.iter().map(|[a, b, c]| 0.5 * (b - a).perp(&(c - a))).sum()
}

#[test]
fn the_meshes_of_a_chunk_leave_no_crack() {
    let mut land = strata().with_chunk_size(16.0).unwrap();
    let mut rng = Rng(3);
    for at in 0..60 {
        let center = [rng.range(0.0, 100.0) as f32, rng.range(-30.0, 0.0) as f32];
        land.paint(disc(center, rng.range(1.0, 9.0) as f32).tagged(at % 6)).unwrap();
    }
    let meshes: Vec<_> =
        land.chunks().flat_map(|chunk| land.triangles_by_material(chunk, 0.02)).collect();
    assert_abs_diff_eq!(
        meshes.iter().map(|(_, mesh)| area(mesh)).sum::<f32>(),
        3000.0,
        epsilon = 0.05
    );
    for (tag, expected) in land.materials() {
        let drawn: f32 = meshes.iter().filter(|it| it.0 == tag).map(|it| area(&it.1)).sum();
        assert_abs_diff_eq!(drawn, expected, epsilon = 3.0);
    }
}

#[test]
fn snapshots_and_checksums_cover_materials() {
    let mut land = Terrain::new(block([0.0, -30.0], [100.0, 0.0], DIRT)).unwrap();
    let mut rng = Rng(4);
    let mut saved = vec![(land.snapshot(), land.checksum(), land.materials())];
    for at in 0..300 {
        let brush =
            disc([rng.range(0.0, 100.0) as f32, rng.range(-30.0, 0.0) as f32], 4.0).tagged(at % 5);
        let before = land.checksum();
        let change = if at % 3 == 0 { land.carve(brush) } else { land.paint(brush) }.unwrap();
        assert_eq!(change.is_empty(), land.checksum() == before);
        saved.push((land.snapshot(), land.checksum(), land.materials()));
        if rng.chance(0.2) {
            let before = land.checksum();
            let (snapshot, checksum, materials) =
                &saved[if at % 7 == 0 { 0 } else { rng.below(saved.len()) }];
            assert_eq!(land.restore(snapshot).is_empty(), before == *checksum);
            assert_eq!((land.checksum(), &land.materials()), (*checksum, materials));
            assert_eq!(Terrain::new(Shape::from(&land)).unwrap().materials(), *materials);
        }
    }
}

fn tiles(rows: &[&str]) -> Terrain {
    let ramp = Polygon::new([[0.0, 0.0], [16.0, 0.0], [0.0, 16.0]]).unwrap();
    let tile = |[x, y]: [usize; 2]| match rows[rows.len() - 1 - y].as_bytes()[x] {
        b'#' => Tile::Full(DIRT),
        b'=' => Tile::Full(GOLD),
        b'L' => ramp.tagged(DIRT).into(),
        _ => Tile::Empty,
    };
    Terrain::from_tiles(Grid::new([0.0; 2], [16.0; 2]).unwrap(), [rows[0].len(), rows.len()], tile)
        .unwrap()
}

fn hero() -> Walker {
    Walker::new(Rect::from_size([10.0, 14.0]).unwrap()).one_way_tags([GOLD])
}

#[test]
fn a_one_way_tile_of_any_depth_is_jumped_through_and_landed_on() {
    for rows in [
        &["..====..", ".#......"][..],
        &["#L====.."],
        &["##====##", "##====##"],
        &["..====..", "..====#."],
    ] {
        let mut land = tiles(rows);
        let top = 16.0 * rows.len() as f32;
        land.carve(disc([56.0, 0.0], 5.0).tagged(SOOT)).unwrap();
        assert_eq!(
            hero().walk(&land, [56.0, -20.0], [0.0, 100.0], 1.0).position.y,
            80.0,
            "{rows:?}"
        );
        assert_eq!(
            hero().walk(&land, [56.0, 80.0], [0.0, -100.0], 1.0).position.y,
            top + 7.0,
            "{rows:?}"
        );
    }
}

#[test]
fn a_sunken_plank_has_a_floor_and_walls() {
    let rows = ["##===##", "##===##", "#######"];
    let shape = Shape::union([
        block([0.0; 2], [112.0, 48.0], DIRT),
        block([32.0, 16.0], [80.0, 48.0], GOLD),
    ]);
    for body in [Body::new(tiles(&rows)), Body::new(shape)] {
        let scene: Scene = [(body, ())].into_iter().collect();
        let mut hero = hero();
        let mut position = hero.walk(&scene, [56.0, 60.0], [0.0, -100.0], 1.0).position;
        assert_eq!(position.y, 55.0);
        hero.drop_through();
        for _ in 0..60 {
            let walked = hero.walk(&scene, position, [0.0, -100.0], 0.02);
            assert!(!walked.is_crushed());
            position = walked.position;
        }
        assert_eq!(position.y, 23.0);
        let walked = hero.walk(&scene, position, [100.0, -100.0], 1.0);
        assert_eq!((walked.position.x, walked.ground().unwrap().tag), (75.0, DIRT));
    }
}

#[test]
fn a_tile_map_is_the_same_whether_built_at_once_or_tile_by_tile() {
    let grid = Grid::new([-3.3, 7.1], [10.0, 6.0]).unwrap();
    let shapes: [Shape; 6] = [
        Polygon::new([[0.0, 0.0], [10.0, 0.0], [10.0, 6.0]]).unwrap().into(),
        Polygon::new([[0.0, 0.0], [10.0, 0.0], [0.0, 3.0]]).unwrap().tagged(GOLD),
        block([0.0; 2], [10.0, 6.0], DIRT) | block([0.0, 4.0], [10.0, 6.0], GOLD),
        !disc([0.0, 6.0], 6.0).tagged(DIRT),
        HalfPlane::new([5.0, 3.0], [1.0, 1.0]).unwrap().tagged(DIRT),
        disc([5.0, 3.0], 3.0).into(),
    ];
    let mut rng = Rng(5);
    for _ in 0..20 {
        let mut tile = |_| match rng.below(10) {
            at @ 0..6 => Tile::Shape(shapes[at].clone()),
            6 => Tile::Empty,
            at => Tile::Full(Tag(at as u32 - 7)),
        };
        let tiles: Vec<Tile> = (0..144).map(&mut tile).collect();
        let whole =
            Terrain::from_tiles(grid, [12, 12], |[x, y]| tiles[12 * y + x].clone()).unwrap();
        let mut land = Terrain::default();
        for at in (0..144).map(|at| at * 35 % 144) {
            land.set_tile(grid, [at % 12, at / 12], tiles[at as usize].clone()).unwrap();
        }
        assert_areas(&whole.materials(), &land.materials());
        assert_abs_diff_eq!(
            whole.shape_of(GOLD).boundary().unwrap().area(),
            land.materials()[2].1,
            epsilon = 1e-3
        );
        assert_abs_diff_eq!(
            whole.boundary().perimeter(),
            land.boundary().perimeter(),
            epsilon = 0.05
        );
        let loaded: Terrain =
            postcard::from_bytes(&postcard::to_allocvec(&whole).unwrap()).unwrap();
        assert_eq!(loaded.checksum(), whole.checksum());
    }
}

fn digits(rows: &[&str]) -> Terrain {
    let grid = Grid::new([0.0; 2], [1.0; 2]).unwrap();
    let tile = |[x, y]: [usize; 2]| match char::from(rows[y].as_bytes()[x]).to_digit(10) {
        Some(digit) => Tile::Full(Tag(digit)),
        None => Tile::Empty,
    };
    Terrain::from_tiles(grid, [rows[0].len(), rows.len()], tile).unwrap()
}

fn materials_along(solid: &impl Geometry<f32>, ray: Ray) -> Vec<(u32, f32)> {
    let parts = solid.spans_by_material(ray);
    parts.iter().map(|(tag, span)| (tag.0, (100.0 * span.length()).round() / 100.0)).collect()
}

#[test]
fn a_span_splits_where_two_materials_share_only_a_corner() {
    let ray = Ray::new([-1.0, 3.0], [1.0, -1.0]);
    assert_eq!(materials_along(&digits(&[".2", "3."]), ray), [(3, 1.41), (2, 1.41)]);
}

#[test]
fn a_ray_along_a_border_is_not_in_the_material_that_is_left_out() {
    let land = digits(&["12"]);
    for (hidden, shown) in [(1, 2), (2, 1)] {
        let ray = Ray::new([1.0, 5.0], [0.0, -1.0]);
        assert_eq!(materials_along(&land.without_tags([Tag(hidden)]), ray), [(shown, 1.0)]);
    }
}

#[test]
fn a_short_ray_gets_the_whole_of_the_materials_at_its_ends() {
    let land = digits(&["1222222222222222233444444444444444444445"]);
    let ray = Ray::between([16.5, 0.5], [19.5, 0.5]);
    assert_eq!(materials_along(&land, ray), [(2, 16.0), (3, 2.0), (4, 20.0)]);
}

#[test]
fn an_offset_of_ground_that_is_mostly_craters_keeps_its_material() {
    let ground = Rect::from_corners([0.0, -20.0], [100.0, 0.0]).unwrap();
    let mut land: Terrain = Terrain::new(ground.tagged(Tag(1))).unwrap();
    for shaft in 1..12 {
        let x = 8.0 * shaft as f32;
        let shaft = Rect::from_corners([x, -15.0], [x + 2.0, 5.0]).unwrap();
        land.carve(shaft.tagged(Tag(2))).unwrap();
    }
    let grown = Terrain::new(land.offset(0.25).unwrap()).unwrap();
    assert_eq!(grown.tag_at([50.0, -18.0]), Some(Tag(1)));
}

#[test]
fn tiles_whose_corners_differ_by_rounding_make_one_slope() {
    let low = Polygon::new([[0.0, 0.0], [16.0, 0.0], [16.0, 8.000001]]).unwrap();
    let high = Polygon::new([[0.0, 0.0], [16.0, 0.0], [16.0, 16.0], [0.0, 8.0]]).unwrap();
    let grid = Grid::new([0.0; 2], [16.0; 2]).unwrap();
    let ramp: Terrain = Terrain::from_tiles(grid, [2, 1], |[x, _]| [&low, &high][x]).unwrap();
    assert_eq!(ramp.edge_count(), 3);
}
