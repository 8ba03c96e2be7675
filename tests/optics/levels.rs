//! Sight from every spawn of the levels in `../shared/levels`, or under `CARVE2D_SHARED`.

use crate::common::Rng;
use crate::survey::Lookout;
use carve2d::prelude::*;
use std::path::PathBuf;

#[derive(serde::Deserialize)]
struct Level {
    scene: Vec<Shape>,
    spawns: Vec<[f32; 2]>,
}

#[test]
#[ignore = "needs the real levels; `.ci/run levels` runs it"]
fn the_region_agrees_with_lines_of_sight_from_every_spawn_of_a_real_level() {
    let beside = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared");
    let shared = PathBuf::from(std::env::var_os("CARVE2D_SHARED").unwrap_or(beside.into()));
    for name in ["map01.json", "map11.json", "map12.json"] {
        let path = shared.join("levels").join(name);
        let text = std::fs::read_to_string(&path)
            .unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
        let level: Level = serde_json::from_str(&text).unwrap();
        let walls: Scene = level.scene.iter().map(|wall| (wall, ())).collect();
        let mut rng = Rng(5);
        for spawn in level.spawns {
            let seen = Lookout::new(spawn, 500.0).survey(&walls, &mut rng);
            seen.unwrap_or_else(|fault| panic!("{name}: {fault}"));

            // The walls are closed, so no arc of the radius shows through a crack.
            let region = walls.visibility(Sight::new(spawn, 20_000.0));
            assert!(!region.is_empty(), "{name}: blind at {spawn:?}");
            assert!(region.edges().iter().all(|edge| edge.is_straight()), "{name}: {spawn:?}");
        }
    }
}
