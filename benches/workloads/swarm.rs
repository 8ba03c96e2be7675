//! Circles and upright boxes that fly through each other.

use super::{Vector, random::Random};
use carve2d::prelude::*;

/// A circle or an upright box, as a rounded box.
#[derive(Clone, Copy)]
pub struct Blob {
    pub center: Vector,
    pub half: Vector,
    pub radius: f32,
}

impl Blob {
    /// The least and the greatest corner.
    #[inline(always)]
    pub fn bounds(&self) -> [Vector; 2] {
        let reach = self.half.add_scalar(self.radius);
        [self.center - reach, self.center + reach]
    }

    /// Whether it overlaps another, when one of them is grown by a margin.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self, margin: f32) -> bool {
        let gap = (self.center - other.center).abs() - self.half - other.half;
        let reach = self.radius + other.radius + margin;
        (gap.x.max(gap.y) < reach.min(0.0))
            | (reach > 0.0) & (gap.sup(&Vector::zeros()).norm_squared() < reach * reach)
    }

    pub fn body(&self) -> Body {
        let body = match self.radius {
            0.0 => Body::new(Rect::from_half_size(self.half).unwrap()),
            radius => Body::new(Circle::from_radius(radius).unwrap()),
        };
        body.with_position(self.center).unwrap()
    }
}

/// The share of a churning swarm that is replaced in each frame.
const CHURN: usize = 20;

/// There is one blob to five square units. Those that move come first.
#[derive(Clone)]
pub struct Swarm {
    pub blobs: Vec<Blob>,
    /// The places of the blobs that the last step despawned, and replaced by new ones.
    pub respawned: Vec<u32>,
    velocities: Vec<Vector>,
    pub side: f32,
    /// Only a churning swarm draws numbers as it goes.
    churn: Option<Random>,
}

impl Swarm {
    /// Most are 0.2 to 1.8 wide, and one in 199 is 8 to 24 wide. They go up to 0.1 a frame.
    pub fn mixed(moving: usize, fixed: usize) -> Self {
        Self::new(moving, fixed, 0.1, |at, random| match at % 199 {
            0 => random.between(4.0, 12.0),
            _ => 0.1 * random.between(0.0, 3.2).exp2(),
        })
    }

    /// All are 1 wide, and go up to that far a frame.
    pub fn fast(moving: usize) -> Self {
        Self::new(moving, 0, 1.0, |_, _| 0.5)
    }

    /// A mixed swarm on a random walk. In each frame 5% are despawned, and as many spawn elsewhere.
    pub fn churning(moving: usize) -> Self {
        Self { churn: Some(Random::new(14)), ..Self::mixed(moving, 0) }
    }

    fn new(
        moving: usize,
        fixed: usize,
        top_speed: f32,
        size: fn(usize, &mut Random) -> f32,
    ) -> Self {
        let mut random = Random::new(1);
        let side = (5.0 * (moving + fixed) as f32).sqrt();
        let blob = |at: usize| {
            let size = size(at, &mut random);
            let center = random.point(Vector::repeat(side));
            match at % 2 {
                0 => Blob { center, half: Vector::zeros(), radius: size },
                _ => Blob { center, half: Vector::new(size, 0.8 * size), radius: 0.0 },
            }
        };
        let blobs = (0..moving + fixed).map(blob).collect();
        let velocities =
            (0..moving).map(|_| random.direction() * random.between(0.2, 1.0) * top_speed);
        Self { blobs, respawned: Vec::new(), velocities: velocities.collect(), side, churn: None }
    }

    pub fn moving(&self) -> usize {
        self.velocities.len()
    }

    pub fn step(&mut self) {
        for (blob, velocity) in self.blobs.iter_mut().zip(&mut self.velocities) {
            blob.center += *velocity;
            *velocity = velocity.zip_map(&blob.center, |speed, at| {
                if (0.0..=self.side).contains(&at) { speed } else { -speed }
            });
        }
        let Some(random) = &mut self.churn else { return };
        for velocity in &mut self.velocities {
            *velocity = random.direction() * velocity.norm();
        }
        self.respawned.clear();
        for first in (0..self.velocities.len()).step_by(CHURN) {
            let at = first + random.between(0.0, CHURN as f32) as usize % CHURN;
            self.blobs[at].center = random.point(Vector::repeat(self.side));
            self.respawned.push(at as u32);
        }
    }
}
