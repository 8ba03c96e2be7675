//! Ways to list the pairs of a swarm that overlap, and of which at least one moves.

mod box2d;
mod grid;
mod parry;

pub use {box2d::Box2d, grid::Grid, parry::GrownBoxes, parry::TightBoxes};

use crate::workloads::swarm::Swarm;

pub type Pair = [u32; 2];

pub trait Finder {
    /// Takes in the swarm's new positions, and adds its pairs to a list, in any order.
    fn frame(&mut self, swarm: &Swarm, pairs: &mut Vec<Pair>);
}
