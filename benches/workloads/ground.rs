//! A block of ground, and the craters that are carved out of it.

use super::{Shot, Vector, random::Random};
use carve2d::prelude::*;
use std::f32::consts::TAU;

const SIZE: Vector = Vector::new(1000.0, 500.0);
/// Longer than any way across the ground.
pub const REACH: f32 = 2000.0;
pub const MAX_RADIUS: f32 = 8.0;

#[derive(Clone, Copy)]
pub struct Crater {
    pub center: Vector,
    pub radius: f32,
}

impl Crater {
    pub fn random(size: Vector, random: &mut Random) -> Self {
        Self { center: random.point(size), radius: random.between(2.0, MAX_RADIUS) }
    }

    pub fn carve(&self, terrain: &mut Terrain) {
        terrain.carve(Circle::new(self.center, self.radius).unwrap()).unwrap();
    }

    pub fn fill(&self, terrain: &mut Terrain) {
        terrain.fill(Circle::new(self.center, self.radius).unwrap()).unwrap();
    }
}

/// The box from the origin to `size`, and its craters in the order in which they are carved.
pub struct Ground {
    pub size: Vector,
    pub craters: Vec<Crater>,
}

impl Ground {
    /// Craters spread evenly, which leave many small islands.
    pub fn scattered(count: usize) -> Self {
        Self::scattered_over(SIZE, count)
    }

    /// Scattered craters at a fixed density, on a square that ends with about this many edges.
    pub fn with_edges(edges: usize) -> Self {
        // With a crater for every 100 square units, each leaves 1.5 edges.
        let count = edges * 2 / 3;
        Self::scattered_over(Vector::repeat(10.0 * (count as f32).sqrt()), count)
    }

    fn scattered_over(size: Vector, count: usize) -> Self {
        let mut random = Random::new(4);
        Self { size, craters: (0..count).map(|_| Crater::random(size, &mut random)).collect() }
    }

    /// Craters centred where shots from above land, which leave one long ragged surface.
    pub fn dug(count: usize) -> Self {
        let mut ground = Self { size: SIZE, craters: Vec::new() };
        let mut random = Random::new(4);
        let mut terrain = ground.terrain(&[]);
        while ground.craters.len() < count {
            let mut crater = Crater::random(SIZE, &mut random);
            if let Some(hit) = terrain.cast(Ray::new([crater.center.x, SIZE.y + 1.0], [0.0, -1.0]))
            {
                crater.center = hit.position.coords;
                crater.carve(&mut terrain);
                ground.craters.push(crater);
            }
        }
        ground
    }

    /// The ground after some of its craters.
    pub fn terrain(&self, craters: &[Crater]) -> Terrain {
        let mut terrain = Terrain::new(Rect::from_corners([0.0; 2], self.size).unwrap()).unwrap();
        craters.iter().for_each(|crater| crater.carve(&mut terrain));
        terrain
    }

    /// The whole ground, with winding veins of seven more materials. Each is 200 long and 12 wide.
    pub fn veined(&self, veins: u32) -> Terrain {
        let mut terrain = self.terrain(&[]);
        let mut random = Random::new(6);
        for vein in 0..veins {
            let mut from = random.point(self.size);
            let mut angle = random.between(0.0, TAU);
            for _ in 0..5 {
                let to = from + 40.0 * Vector::new(angle.cos(), angle.sin());
                terrain.paint(Capsule::new(from, to, 6.0).unwrap().tagged(1 + vein % 7)).unwrap();
                from = to;
                angle += random.between(-0.5, 0.5);
            }
        }
        terrain
    }

    /// The craters in three runs: those carved once beforehand, those that let a clone regain its
    /// spare capacity, and the last ones, which are timed.
    pub fn stages(&self, timed: usize) -> [&[Crater]; 3] {
        let (earlier, last) = self.craters.split_at(self.craters.len() - timed);
        let (first, warm_up) = earlier.split_at(earlier.len() - 200);
        [first, warm_up, last]
    }

    /// Incoherent rays, from solid and from open ground alike.
    pub fn shots(&self) -> Vec<Shot> {
        let mut random = Random::new(5);
        (0..100_000).map(|_| random.shot(self.size)).collect()
    }
}
