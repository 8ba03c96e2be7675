//! What the fuzz targets do with their bytes. The checks on each answer are in `calls`.

#[path = "../../tests/determinism/calls/mod.rs"]
mod calls;
#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../../tests/stored/kept.rs"]
#[allow(dead_code, reason = "the tests make one, and this only loads one")]
mod kept;

use calls::exercise::Exercise;
use calls::{Calls, Input};
use carve2d::{Scalar, Scene, Shape, Terrain};
use serde::{Serialize, de::DeserializeOwned};

/// Few enough that a slow input means a slow call.
const MAX_STEPS: usize = 48;

/// The first byte picks the scalar, and the rest are calls.
pub fn calls(bytes: &[u8]) {
    match bytes {
        [] => {}
        [first, rest @ ..] if first % 2 == 0 => play::<f32>(*first, rest.to_vec()),
        [first, rest @ ..] => play::<f64>(*first, rest.to_vec()),
    }
}

/// The bytes that the steps leave go to moving bodies and paths, so many games must be short.
fn play<T: Scalar>(first: u8, bytes: Vec<u8>) {
    let steps = MAX_STEPS.min(usize::from(first / 2));
    let solids = Calls::<T>::new(Input::new(bytes.into_iter()).wild()).play(steps);
    reload(&solids.shape);
    reload(&solids.terrain);
    reload(&solids.scene);
}

pub fn load_shape(bytes: &[u8]) {
    load::<f32, Shape<f32>>(bytes);
    load::<f64, Shape<f64>>(bytes);
}

pub fn load_terrain(bytes: &[u8]) {
    load::<f32, Terrain<f32>>(bytes);
    load::<f64, Terrain<f64>>(bytes);
}

pub fn load_scene(bytes: &[u8]) {
    load::<f32, Scene<u32, f32>>(bytes);
    load::<f64, Scene<u32, f64>>(bytes);
    read(bytes).as_mut().map(kept::Kept::play);
}

/// Reads the bytes in both formats, so any saved file is a seed as it is.
fn read<Value: DeserializeOwned>(bytes: &[u8]) -> Option<Value> {
    postcard::from_bytes(bytes).ok().or_else(|| serde_json::from_slice(bytes).ok())
}

fn load<T: Scalar, Solid: Exercise<T> + DeserializeOwned>(bytes: &[u8]) {
    if let Some::<Solid>(mut solid) = read(bytes) {
        // The length is the seed, so that a change to one number meets the same calls.
        solid.exercise(bytes.len() as u64, 3, 6);
    }
}

/// Whatever can be saved must load.
fn reload<Solid: Serialize + DeserializeOwned>(solid: &Solid) {
    if let Ok(text) = serde_json::to_string(solid)
        && let Err(error) = serde_json::from_str::<Solid>(&text)
    {
        panic!("what was saved does not load: {error}");
    }
}
