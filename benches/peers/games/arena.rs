//! What the two games share: an arena of posts and crates, the shots fired in it, and a stopwatch.

use std::{hint::black_box, time::Instant};

/// The arena is a square of this many cells a side, with an obstacle in each.
pub const CELLS: usize = 100;
pub const CELL: f32 = 10.0;
/// The radius of a post, and half the side of a crate.
pub const OBSTACLE: f32 = 1.5;
pub const BALL: f32 = 0.5;
/// How far a bullet flies, and how far a ball rolls in one move.
pub const RANGE: f32 = 200.0;
pub const ROLL: f32 = 10.0;

pub struct Obstacle {
    pub center: [f32; 2],
    pub is_post: bool,
}

pub struct Shot {
    pub from: [f32; 2],
    pub direction: [f32; 2],
}

/// Steps of the golden angle, which spread directions evenly.
fn direction(index: usize) -> [f32; 2] {
    let (sin, cos) = (index as f32 * 2.399_963).sin_cos();
    [cos, sin]
}

fn corner(cell: usize) -> [f32; 2] {
    [cell % CELLS, cell / CELLS].map(|count| count as f32 * CELL)
}

/// Each is off the middle of its cell, so that they do not stand in lines.
pub fn obstacles() -> impl Iterator<Item = Obstacle> {
    (0..CELLS * CELLS).map(|cell| Obstacle {
        center: [0, 1].map(|axis| corner(cell)[axis] + CELL / 2.0 + 2.5 * direction(cell)[axis]),
        is_post: cell % 2 == 0,
    })
}

/// One from each cell's corner, where there is room for the ball. A prime stride shuffles them.
pub fn shots() -> Vec<Shot> {
    let shot =
        |index| Shot { from: corner(index * 7_919 % (CELLS * CELLS)), direction: direction(index) };
    (0..CELLS * CELLS).map(shot).collect()
}

/// Prints the name of an action, its mean nanoseconds, and how many of the shots met something.
pub fn time(name: &str, shots: &[Shot], mut act: impl FnMut(&Shot) -> bool) {
    let start = Instant::now();
    let mut met = 0;
    for shot in shots {
        met += act(black_box(shot)) as usize;
    }
    println!("{name} {} {met}", start.elapsed().as_nanos() / shots.len() as u128);
}
