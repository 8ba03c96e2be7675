//! Loads a Tiled map, and drops a ray on it from the hero.

use carve2d_levels::carve2d::prelude::*;
use carve2d_levels::{Level, Options};
use std::io::ErrorKind::NotFound;

const MAP: &str = r#"
<map orientation="orthogonal" width="4" height="3" tilewidth="16" tileheight="16">
  <tileset firstgid="1" name="cave" tilewidth="16" tileheight="16" tilecount="2">
    <tile id="0" type="rock"/>
    <tile id="1" type="ice"/>
  </tileset>
  <layer name="Ground" width="4" height="3">
    <data encoding="csv">1,0,0,1, 1,0,0,1, 1,2,2,1</data>
  </layer>
  <objectgroup name="Things">
    <object id="1" name="hero" x="24" y="8"><point/></object>
  </objectgroup>
</map>"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // For a file on disk, this is `Level::load("cave.tmx", &options)`.
    let options = Options::new().layers(["Ground"]).objects(["Things"]);
    let level: Level = Level::from_bytes("cave.tmx", MAP, &options, |_| Err(NotFound.into()))?;

    let hero = level.object("hero").ok_or("the map has no hero")?.pose().position();
    let floor = level.scene().cast(Ray::new(hero, [0.0, 1.0])).ok_or("there is no floor")?;
    let surface = if Some(floor.tag) == level.tag("ice") { "ice" } else { "rock" };
    println!("The hero is {} pixels above {surface}.", floor.distance);
    Ok(())
}
