//! Levels load from real files, and follow them as they change.

use crate::harness::*;
use bevy::{asset::LoadState, prelude::*};
use bevy_carve2d::{carve2d_levels::Options, prelude::*};
use std::time::{Duration, Instant};
use std::{fs, path::PathBuf, thread};

/// Two tiles of ground, whose tops are at y = -16 if they are whole, a coin and a starting point.
fn map(tileset: &str, coin_x: f32) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
          <tileset firstgid="1" source="{tileset}"/>
          <layer name="Ground" width="2" height="2"><data encoding="csv">0,0,1,1</data></layer>
          <objectgroup name="Things">
            <object id="1" type="Coin" x="{coin_x}" y="0" width="4" height="4"><ellipse/></object>
            <object id="2" name="start" x="8" y="4"><point/></object>
          </objectgroup>
        </map>"#
    )
}

/// A tile that is solid from some way down.
fn tileset(gap: f32) -> String {
    format!(
        r#"<tileset tilewidth="16" tileheight="16" tilecount="1" columns="1"><tile id="0">
          <objectgroup><object id="1" x="0" y="{gap}" width="16" height="8"/></objectgroup>
        </tile></tileset>"#
    )
}

/// A game that watches a folder of its own, with `maps/cave.tmx` and `rock.tsx` in it.
fn game(name: &str) -> (Game, PathBuf) {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::create_dir_all(folder.join("maps")).unwrap();
    fs::write(folder.join("maps/cave.tmx"), map("../rock.tsx", 20.0)).unwrap();
    fs::write(folder.join("rock.tsx"), tileset(0.0)).unwrap();
    let file_path = folder.to_str().unwrap().to_owned();
    let assets = AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() };
    let mut game = Game::with(|app| _ = app.add_plugins((assets, Carve2dLevelPlugin::default())));
    game.record::<LevelSpawned>();
    game.0.add_observer(
        |added: On<Add, LevelObject>, all: Query<&LevelObject>, mut commands: Commands| {
            if all.get(added.entity).unwrap().class() == "Coin" {
                commands.entity(added.entity).insert(CollisionLayers::default());
            }
        },
    );
    (game, folder)
}

fn assets(game: &Game) -> &AssetServer {
    game.0.world().resource()
}

#[track_caller]
fn run_until(game: &mut Game, mut is_done: impl FnMut(&mut Game) -> bool) {
    let start = Instant::now();
    while !is_done(game) {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        thread::sleep(Duration::from_millis(5));
        game.run(1);
    }
}

fn spawn_level(game: &mut Game, level: Handle<LevelAsset>) -> Entity {
    let root = game.spawn(LevelRoot(level));
    run_until(game, |game| !game.take::<LevelSpawned>().is_empty());
    root
}

fn spawn_cave(game: &mut Game) -> Entity {
    spawn_level(game, assets(game).load("maps/cave.tmx"))
}

fn failure(game: &mut Game, path: &'static str) -> String {
    let level: Handle<LevelAsset> = assets(game).load(path);
    run_until(game, |game| assets(game).load_state(&level).is_failed());
    let LoadState::Failed(error) = assets(game).load_state(&level) else { unreachable!() };
    error.to_string()
}

fn part_names(game: &Game, root: Entity) -> Vec<&str> {
    game.get::<Children>(root).iter().map(|part| game.get::<Name>(part).as_str()).collect()
}

#[test]
fn a_level_spawns_once_with_y_up_and_an_observer_furnishes_it() {
    let (mut game, _) = game("furnished");
    game.0.add_observer(
        |added: On<Add, LevelObject>, all: Query<&LevelObject>, mut commands: Commands| {
            if all.get(added.entity).unwrap().name() == "start" {
                let hero = (Character::default().gravity(GRAVITY), Collider::circle(2.0));
                commands.entity(added.entity).insert(hero);
            }
        },
    );
    let root = spawn_cave(&mut game);
    game.run(64);
    assert_eq!(game.take::<LevelSpawned>(), []);
    assert_eq!(part_names(&game, root), ["terrain", "object 1", "start"]);
    assert_near(game.position(game.get::<Children>(root)[2]), vec2(8.0, -14.0));
    let coin = game.entities_at(vec2(22.0, -2.0))[0];
    assert_eq!(game.get::<LevelObject>(coin).class(), "Coin");
}

#[test]
fn a_level_follows_its_file_and_its_tileset() {
    let (mut game, folder) = game("edited");
    let root = spawn_cave(&mut game);
    game.spawn((Name::new("the game's own"), ChildOf(root)));
    assert_eq!([game.height_at(2.0), game.height_at(22.0)], [Some(-16.0), Some(0.0)]);

    fs::write(folder.join("maps/cave.tmx"), map("../rock.tsx", 50.0)).unwrap();
    run_until(&mut game, |game| game.height_at(52.0) == Some(0.0));
    assert_eq!(game.height_at(22.0), Some(-16.0));

    fs::write(folder.join("rock.tsx"), tileset(8.0)).unwrap();
    run_until(&mut game, |game| game.height_at(2.0) == Some(-24.0));
    assert_eq!(part_names(&game, root), ["the game's own", "terrain", "object 1", "start"]);
}

#[test]
fn a_broken_save_keeps_the_old_level_until_a_good_one() {
    let (mut game, folder) = game("broken");
    let root = spawn_cave(&mut game);
    let level = game.get::<LevelRoot>(root).0.clone();
    fs::write(folder.join("maps/cave.tmx"), "<map").unwrap();
    run_until(&mut game, |game| assets(game).load_state(&level).is_failed());
    game.run(2);
    assert_eq!(game.height_at(22.0), Some(0.0));
    fs::write(folder.join("maps/cave.tmx"), map("../rock.tsx", 50.0)).unwrap();
    run_until(&mut game, |game| game.height_at(52.0) == Some(0.0));
}

#[test]
fn inserting_the_root_again_restarts_and_removing_it_clears() {
    let (mut game, _) = game("restarted");
    let root = spawn_cave(&mut game);
    let ground = game.get::<Children>(root)[0];
    game.command(ground, |it| _ = it.carve(Circle::new(4.0), vec2(8.0, -16.0)));
    assert_eq!(game.height_at(8.0), Some(-20.0));
    game.insert(root, game.get::<LevelRoot>(root).clone());
    game.run(1);
    assert_eq!(game.height_at(8.0), Some(-16.0));
    game.remove::<LevelRoot>(root);
    assert_eq!(game.height_at(8.0), None);
}

#[test]
fn the_settings_are_the_options_of_the_import() {
    let (mut game, _) = game("chosen");
    let settings = |options: &mut Options| *options = Options::new().layers(["Ground"]).scale(2.0);
    let level = assets(&game).load_builder().with_settings(settings).load("maps/cave.tmx");
    let root = spawn_level(&mut game, level);
    assert_eq!(part_names(&game, root), ["terrain"]);
    assert_eq!(game.height_at(44.0), Some(-32.0));
}

#[test]
fn a_tileset_that_is_missing_or_outside_the_assets_is_named() {
    let (mut game, folder) = game("lacking");
    fs::write(folder.join("lost.tmx"), map("sand.tsx", 0.0)).unwrap();
    fs::write(folder.join("astray.tmx"), map("../lacking/rock.tsx", 0.0)).unwrap();
    assert!(failure(&mut game, "lost.tmx").contains("sand.tsx"));
    assert!(failure(&mut game, "astray.tmx").contains("rock.tsx is outside the folder of assets"));
}

#[cfg(feature = "svg")]
#[test]
fn a_drawing_has_exact_arcs_and_walls() {
    let (mut game, folder) = game("drawn");
    let drawing = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
      <circle cx="20" cy="50" r="10"/><path d="M 60 30 H 90" fill="none" stroke="red"/></svg>"#;
    fs::write(folder.join("hill.svg"), drawing).unwrap();
    let level = assets(&game).load("hill.svg");
    let root = spawn_level(&mut game, level);
    assert_eq!(part_names(&game, root), ["terrain", "walls"]);
    assert_eq!([game.height_at(26.0), game.height_at(70.0)], [Some(-42.0), Some(-30.0)]);
}

#[cfg(feature = "ldtk")]
#[test]
fn an_ldtk_project_finds_its_external_level() {
    let (mut game, folder) = game("external");
    let frame = r#""identifier": "Hall", "worldX": 0, "worldY": 0, "pxWid": 8, "pxHei": 16"#;
    let project = format!(
        r#"{{"defaultGridSize": 8, "levels": [{{{frame}, "externalRelPath": "maps/Hall.ldtkl"}}],
          "defs": {{"layers": [
            {{"identifier": "Rock", "__type": "IntGrid", "intGridValues": [{{"value": 1}}]}}]}}}}"#
    );
    let hall = format!(
        r#"{{{frame}, "layerInstances": [{{"__identifier": "Rock", "__type": "IntGrid",
          "__cWid": 1, "__cHei": 2, "__gridSize": 8, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0,
          "intGridCsv": [0, 1], "gridTiles": [], "autoLayerTiles": [], "entityInstances": []}}]}}"#
    );
    fs::write(folder.join("world.ldtk"), project).unwrap();
    fs::write(folder.join("maps/Hall.ldtkl"), hall).unwrap();
    let level = assets(&game).load("world.ldtk");
    spawn_level(&mut game, level);
    assert_eq!(game.height_at(4.0), Some(-8.0));
}

#[test]
fn an_object_is_solid_only_if_the_options_or_the_game_say_so() {
    let (mut game, folder) = game("labelled");
    fs::write(folder.join("label.tmx"), map("rock.tsx", 20.0).replace("Coin", "Label")).unwrap();
    let level = assets(&game).load("label.tmx");
    let root = spawn_level(&mut game, level);
    assert_eq!(game.height_at(22.0), Some(-16.0));
    let label = game.get::<Children>(root)[1];
    game.insert(label, OneWay);
    game.run(1);
    assert_eq!(game.height_at(22.0), Some(0.0));
    game.despawn(root);
    let level = assets(&game).load_level("label.tmx", Options::new().layers(["Ground", "Things"]));
    spawn_level(&mut game, level);
    assert_eq!(game.height_at(22.0), Some(0.0));
}

#[test]
fn two_parts_of_one_file_load_apart_and_both_follow_it() {
    let (mut game, folder) = game("parts");
    let roots = [1.0, 2.0].map(|scale| {
        let level = assets(&game)
            .load_level("maps/cave.tmx", Options::new().layers(["Ground"]).scale(scale));
        spawn_level(&mut game, level)
    });
    assert_eq!([game.height_at(2.0), game.height_at(44.0)], [Some(-16.0), Some(-32.0)]);
    fs::write(folder.join("rock.tsx"), tileset(8.0)).unwrap();
    run_until(&mut game, |game| {
        [game.height_at(2.0), game.height_at(44.0)] == [Some(-24.0), Some(-48.0)]
    });
    assert_eq!(roots.map(|root| part_names(&game, root)), [["terrain"]; 2]);
}

#[test]
fn there_is_ground_in_every_step_of_a_change_of_level() {
    #[derive(Resource, Default)]
    struct Heights(Vec<Option<f32>>);
    fn measure(query: SpatialQuery, mut heights: ResMut<Heights>) {
        heights.0.push(
            query.cast(Ray::new(vec2(2.0, 0.0), Vec2::NEG_Y), &default()).map(|hit| hit.position.y),
        );
    }
    let (mut game, _) = game("unbroken");
    game.0.init_resource::<Heights>();
    game.0.add_observer(|_: On<LevelSpawned>, query: SpatialQuery, heights: ResMut<Heights>| {
        measure(query, heights)
    });
    let root = spawn_cave(&mut game);
    game.0.add_systems(FixedUpdate, measure);
    game.get_mut::<LevelRoot>(root).set_changed();
    game.run(3);
    let missing = assets(&game).load_level("maps/cave.tmx", Options::new().layers(["Sky"]));
    game.insert(root, LevelRoot(missing.clone()));
    run_until(&mut game, |game| assets(game).load_state(&missing).is_failed());
    game.insert(
        root,
        LevelRoot(assets(&game).load_level("maps/cave.tmx", Options::new().scale(2.0))),
    );
    run_until(&mut game, |game| game.height_at(2.0) == Some(-32.0));
    let heights = &mut game.world().resource_mut::<Heights>().0;
    heights.dedup();
    assert_eq!(*heights, [Some(-16.0), Some(-32.0)]);
}

#[test]
fn a_clone_has_its_own_parts_and_a_part_that_is_taken_stays() {
    let (mut game, _) = game("cloned");
    let root = spawn_cave(&mut game);
    let clone = game.entity(root).clone_and_spawn_with_opt_out(|how| _ = how.linked_cloning(true));
    game.run(2);
    assert_eq!(part_names(&game, clone), part_names(&game, root));
    let hero = game.get::<Children>(root)[2];
    game.remove::<ChildOf>(hero);
    game.remove::<LevelRoot>(root);
    assert_eq!(game.get::<Name>(hero).as_str(), "start");
}
