//! Loads `assets/map.ldtk` through bevy_ecs_ldtk, with no window.
//!
//! In Bevy's world, the level Home has its bottom left corner at (0, -64), and Cave at (96, -88). Each has
//! a layer of 16-pixel cells, and one of 8-pixel planks that is offset.

use bevy::{ecs::system::RunSystemOnce, prelude::*, time::TimeUpdateStrategy};
use bevy_carve2d::{carve2d::Tag, prelude::*};
use bevy_ecs_ldtk::prelude::*;
use std::time::{Duration, Instant};

const HOME: &str = "00000000-0000-0000-0000-000000000001";
const CAVE: &str = "00000000-0000-0000-0000-000000000004";

const ROCK: Tag = Tag(1);
const ICE: Tag = Tag(2);
const WATER: Tag = Tag(3);
const WOOD: Tag = Tag(4);

const TOLERANCE: f32 = 1e-3;

/// An app in which both levels have spawned. Each update is one fixed step.
fn load() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
        .init_asset::<Image>()
        .init_asset::<TextureAtlasLayout>()
        .add_plugins((LdtkPlugin, Carve2dPlugin::default(), ldtk_map::plugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(LdtkSettings {
            level_spawn_behavior: LevelSpawnBehavior::UseWorldTranslation {
                load_level_neighbors: false,
            },
            set_clear_color: SetClearColor::No,
            ..default()
        });
    let project: Handle<LdtkProject> = app.world().resource::<AssetServer>().load("map.ldtk");
    app.world_mut().spawn(LdtkWorldBundle {
        ldtk_handle: project.clone().into(),
        level_set: LevelSet::from_iids([HOME, CAVE]),
        ..default()
    });
    let deadline = Instant::now() + Duration::from_secs(30);
    while count::<LayerMetadata>(&mut app) < 4 {
        let state = app.world().resource::<AssetServer>().load_state(&project);
        assert!(!state.is_failed(), "{state:?}");
        assert!(Instant::now() < deadline, "the levels did not spawn");
        app.update();
    }
    app
}

fn count<C: Component>(app: &mut App) -> usize {
    app.world_mut().query::<&C>().iter(app.world()).count()
}

fn run(app: &mut App, steps: usize) {
    for _ in 0..steps {
        app.update();
    }
}

fn cast(app: &mut App, ray: Ray) -> Option<ColliderHit> {
    let system = move |query: SpatialQuery| query.cast(ray, &SpatialFilter::default());
    app.world_mut().run_system_once(system).unwrap()
}

/// The square and the material of each tile that bevy_ecs_ldtk has spawned.
fn tiles(app: &mut App) -> Vec<(Rect, Tag)> {
    let world = app.world_mut();
    let mut cells = world.query::<(&IntGridCell, &GlobalTransform, &ChildOf)>();
    let tiles = cells.iter(world).map(|(cell, transform, child_of)| {
        let layer: &LayerMetadata = world.get(child_of.parent()).unwrap();
        let size = Vec2::splat(layer.grid_size as f32);
        (Rect::from_center_size(transform.translation().xy(), size), Tag(cell.value as u32))
    });
    tiles.collect()
}

#[test]
fn each_layer_has_one_terrain_with_the_area_of_its_tiles() {
    let mut app = load();
    // Two auto-tiles overlap in Home, which splits its ground into two entities.
    assert_eq!(count::<LayerMetadata>(&mut app), 5);
    assert_eq!(count::<Collider>(&mut app), 4);

    let drawn: f32 = tiles(&mut app).iter().map(|(tile, _)| tile.size().element_product()).sum();
    let mut colliders = app.world_mut().query::<&Collider>();
    let islands =
        colliders.iter(app.world()).flat_map(|collider| collider.terrain().unwrap().islands());
    let solid: f32 = islands.map(|island| island.area()).sum();
    assert_eq!(solid, drawn);
}

#[test]
fn rays_meet_every_open_side_of_every_tile() {
    let mut app = load();
    let tiles = tiles(&mut app);
    assert_eq!(tiles.len(), 21);
    for &(tile, tag) in &tiles {
        for normal in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
            let side = tile.center() + normal * tile.half_size();
            let outside = side + normal;
            if tiles.iter().any(|(other, _)| other.contains(outside)) {
                continue;
            }
            let hit = cast(&mut app, Ray::new(outside, -normal)).expect("the side is solid");
            assert!(hit.position.abs_diff_eq(side, TOLERANCE), "{hit:?} is not at {side}");
            assert_eq!((hit.normal, hit.tag), (normal, tag), "at {side}");
        }
    }
}

#[test]
fn characters_land_on_the_tiles_of_both_levels() {
    const RADIUS: f32 = 3.0;
    let mut app = load();
    let falls: [(Vec2, f32, Tag); 5] = [
        (vec2(48.0, 20.0), -6.0, WOOD),
        (vec2(48.0, -25.0), -48.0, ICE),
        // Through the water.
        (vec2(80.0, 20.0), -48.0, ROCK),
        // In the second level.
        (vec2(108.0, 20.0), -46.0, WOOD),
        (vec2(136.0, 20.0), -72.0, ROCK),
    ];
    for (start, floor, tag) in falls {
        let character = Character::default().gravity(Vec2::NEG_Y * 900.0).without_tags([WATER]);
        let place = Transform::from_translation(start.extend(0.0));
        let entity = app.world_mut().spawn((character, Collider::circle(RADIUS), place)).id();
        run(&mut app, 64);

        let ground = app.world().get::<Character>(entity).unwrap().ground().expect("it landed");
        assert_eq!(ground.tag, tag, "from {start}");
        let end = app.world().get::<Transform>(entity).unwrap().translation.xy();
        assert!(end.abs_diff_eq(vec2(start.x, floor + RADIUS), 0.01), "from {start} to {end}");
        app.world_mut().despawn(entity);
    }
}

#[test]
fn the_collision_comes_and_goes_with_its_level() {
    let mut app = load();
    let into_cave = Ray::new(vec2(136.0, 0.0), Vec2::NEG_Y);
    for (levels, floor) in [(vec![HOME], None), (vec![HOME, CAVE], Some(-72.0))] {
        let mut sets = app.world_mut().query::<&mut LevelSet>();
        *sets.single_mut(app.world_mut()).unwrap() = LevelSet::from_iids(levels.clone());
        run(&mut app, 3);
        assert_eq!(count::<Collider>(&mut app), 2 * levels.len());
        assert_eq!(cast(&mut app, into_cave).map(|hit| hit.position.y), floor);
    }
}

#[test]
fn a_level_that_respawns_replaces_its_terrains() {
    let mut app = load();
    let into_cave = Ray::new(vec2(136.0, 0.0), Vec2::NEG_Y);
    let before = cast(&mut app, into_cave).unwrap();
    let level = app.world().get::<ChildOf>(before.entity).unwrap().parent();
    // bevy_ecs_ldtk loses a `Respawn` that is inserted between frames.
    let respawn = move |mut commands: Commands| {
        commands.entity(level).insert(Respawn);
    };
    app.add_systems(Update, respawn.run_if(run_once));
    run(&mut app, 3);

    let after = cast(&mut app, into_cave).unwrap();
    assert_ne!(after.entity, before.entity);
    assert_eq!(after.position, before.position);
    assert_eq!(count::<Collider>(&mut app), 4);
}
