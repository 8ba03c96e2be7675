//! Times the loading of maps of 1,000 × 1,000 tiles, from bytes to a finished terrain, and fails
//! if one takes two seconds. It counts processor time, so that a busy machine does not fail it.
//!
//!     cargo bench -p carve2d_levels

use base64::prelude::{BASE64_STANDARD, Engine};
use carve2d_levels::{Level, Options};
use cpu_time::ThreadTime;
use flate2::{Compression, write::ZlibEncoder};
use std::error::Error;
use std::io::{self, ErrorKind::NotFound, Write};
use std::time::Duration;

const SIDE: i32 = 1000;
const RUNS: usize = 7;
const MOST_TIME: Duration = Duration::from_secs(2);

const ROCK: u32 = 1;
const RAMP: u32 = 2;
const HAND_DRAWN: u32 = 3;
const PEBBLE: u32 = 4;
const FLIPPED: u32 = 1 << 31;

fn main() -> Result<(), Box<dyn Error>> {
    let caves = cells(|x, y| is_rock(x, y).into());
    let hand_drawn: Vec<_> = caves.iter().map(|it| it * HAND_DRAWN).collect();
    let maps = [
        ("Tiled, caves, CSV", "map.tmx", tiled(&csv_data(&caves))),
        ("Tiled, caves, zlib", "map.tmx", tiled(&zlib_data(&caves)?)),
        ("Tiled, caves with ramps", "map.tmx", tiled(&zlib_data(&cells(rock_or_ramp))?)),
        ("Tiled, hand-drawn boxes", "map.tmx", tiled(&zlib_data(&hand_drawn)?)),
        ("Tiled, noise", "map.tmx", tiled(&zlib_data(&cells(|x, y| (noise(x, y) < 0.5).into()))?)),
        ("Tiled, polygons", "map.tmx", tiled(&zlib_data(&cells(polygon))?)),
        ("LDtk, caves", "map.ldtk", ldtk(&caves)),
    ];
    let mut slowest = Duration::ZERO;
    for (name, file, text) in maps {
        let mut times = Vec::new();
        let mut edges = 0;
        for _ in 0..RUNS {
            let start = ThreadTime::now();
            let level: Level =
                Level::from_bytes(file, &text, &Options::new(), |_| Err(NotFound.into()))?;
            times.push(start.elapsed());
            edges = level.terrain().edge_count();
        }
        times.sort();
        let least = times[0];
        let median = times[RUNS / 2];
        println!("{name:<24} {edges:>8} edges   median {median:>9.2?}   least {least:>9.2?}");
        slowest = slowest.max(median);
    }
    if slowest < MOST_TIME { Ok(()) } else { Err(format!("a map took {slowest:.2?}").into()) }
}

fn cells(tile: impl Fn(i32, i32) -> u32) -> Vec<u32> {
    (0..SIDE * SIDE).map(|at| tile(at % SIDE, at / SIDE)).collect()
}

/// From 0 to 1, by the finaliser of SplitMix64.
fn noise(x: i32, y: i32) -> f64 {
    let mut bits = (x as u64) << 32 | y as u32 as u64;
    for (shift, factor) in [(30, 0xbf58476d1ce4e5b9), (27, 0x94d049bb133111eb)] {
        bits = (bits ^ bits >> shift).wrapping_mul(factor);
    }
    bits as f64 / u64::MAX as f64
}

/// Half of the map, in blobs about a dozen tiles across.
fn is_rock(x: i32, y: i32) -> bool {
    const BLOB: i32 = 12;
    let mix = |a: f64, b: f64, at: i32| a + (b - a) * f64::from(at % BLOB) / f64::from(BLOB);
    let along = |row| mix(noise(x / BLOB, row), noise(x / BLOB + 1, row), x);
    mix(along(y / BLOB), along(y / BLOB + 1), y) < 0.5
}

/// Every step of a floor has a ramp.
fn rock_or_ramp(x: i32, y: i32) -> u32 {
    match [(0, 0), (0, 1), (-1, 0), (1, 0)].map(|(right, down)| is_rock(x + right, y + down)) {
        [true, ..] => ROCK,
        [_, true, false, true] => RAMP,
        [_, true, true, false] => RAMP | FLIPPED,
        _ => 0,
    }
}

/// Every tile of the caves is a polygon, flipped at random.
fn polygon(x: i32, y: i32) -> u32 {
    let choice = (16.0 * noise(y, x)) as u32 % 16;
    if is_rock(x, y) { [RAMP, PEBBLE][choice as usize / 8] | (choice % 8) << 29 } else { 0 }
}

fn csv(cells: &[u32]) -> String {
    cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

fn csv_data(cells: &[u32]) -> String {
    format!(r#"<data encoding="csv">{}</data>"#, csv(cells))
}

fn zlib_data(cells: &[u32]) -> io::Result<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&cells.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>())?;
    let text = BASE64_STANDARD.encode(encoder.finish()?);
    Ok(format!(r#"<data encoding="base64" compression="zlib">{text}</data>"#))
}

fn tiled(data: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="{SIDE}" height="{SIDE}" tilewidth="16" tileheight="16">
          <tileset firstgid="1" name="cave" tilewidth="16" tileheight="16" tilecount="4">
            <tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>
            <tile id="1"><objectgroup><object><polygon points="0,16 16,0 16,16"/></object></objectgroup></tile>
            <tile id="2"><objectgroup><object x="-0.2" y="-0.1" width="16.3" height="16.2"/></objectgroup></tile>
            <tile id="3"><objectgroup><object><polygon points="2,2 14,3 12,13 4,11"/></object></objectgroup></tile>
          </tileset>
          <layer name="Ground" width="{SIDE}" height="{SIDE}">{data}</layer>
        </map>"#
    )
}

fn ldtk(cells: &[u32]) -> String {
    let cells = csv(cells);
    let pixels = 16 * SIDE;
    format!(
        r#"{{"defaultGridSize": 16,
          "defs": {{"layers": [{{"identifier": "Ground", "__type": "IntGrid", "intGridValues": [{{"value": 1}}]}}]}},
          "levels": [{{"identifier": "Cave", "worldX": 0, "worldY": 0, "pxWid": {pixels}, "pxHei": {pixels},
            "layerInstances": [{{"__identifier": "Ground", "__type": "IntGrid", "__gridSize": 16,
              "__cWid": {SIDE}, "__cHei": {SIDE}, "__pxTotalOffsetX": 0, "__pxTotalOffsetY": 0,
              "gridTiles": [], "autoLayerTiles": [], "entityInstances": [], "intGridCsv": [{cells}]}}]}}]}}"#
    )
}
