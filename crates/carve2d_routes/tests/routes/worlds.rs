//! Seeded worlds, and the tests that run on each in both scalars.

use carve2d::nalgebra::{Point2, convert, convert_unchecked};
use carve2d::{Scalar, prelude::*};
use fastrand::Rng;

pub const SIZE: f64 = 100.0;

/// `CARVE2D_SEEDS` asks for more.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("CARVE2D_SEEDS").map_or(24, |count| count.parse().unwrap())
}

pub fn wide<T: Scalar>(number: T) -> f64 {
    convert_unchecked(number)
}

pub struct Dice {
    pub rng: Rng,
    /// Whole numbers make exact fits and shared tangents.
    is_lattice: bool,
    origin: f64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            is_lattice: seed.is_multiple_of(3),
            origin: if seed % 4 == 1 { 3000.0 } else { 0.0 },
        }
    }

    pub fn number<T: Scalar>(&mut self, low: f64, high: f64) -> T {
        let number = low + (high - low) * self.rng.f64();
        convert(if self.is_lattice { number.round() } else { number })
    }

    pub fn point<T: Scalar>(&mut self) -> Point2<T> {
        Point2::from([(); 2].map(|()| self.number(self.origin, self.origin + SIZE)))
    }

    pub fn radius<T: Scalar>(&mut self) -> T {
        if self.rng.u8(..6) == 0 { T::zero() } else { self.number(0.6, 3.0) }
    }

    /// The tolerance of these worlds.
    pub fn tolerance<T: Scalar>(&self) -> f64 {
        wide::<T>(carve2d::predicates::tolerance(convert(self.origin + 2.0 * SIZE)))
    }

    pub fn area<T: Scalar>(&mut self) -> Shape<T> {
        let center = self.point::<T>();
        let other = center
            + carve2d::nalgebra::Vector2::new(self.number(-15.0, 15.0), self.number(1.0, 15.0));
        let size = [self.number(2.0, 20.0), self.number(2.0, 12.0)];
        let angle = if self.is_lattice { T::zero() } else { self.number(0.0, 3.0) };
        match self.rng.u8(..7) {
            0 | 1 => Circle::new(center, self.number(2.0, 11.0)).unwrap().into(),
            2 => Capsule::new(center, other, self.number(1.0, 4.0)).unwrap().into(),
            3 => Shape::ellipse(center, [size[1], self.number(2.0, 5.0)]).unwrap(),
            _ => Rect::from_size(size)
                .unwrap()
                .with_center(center)
                .unwrap()
                .with_angle(angle)
                .unwrap()
                .into(),
        }
    }

    pub fn body<T: Scalar>(&mut self) -> Shape<T> {
        let center = self.point::<T>();
        let other = center
            + carve2d::nalgebra::Vector2::new(self.number(-30.0, 30.0), self.number(-30.0, 30.0));
        match self.rng.u8(..12) {
            0..3 => Segment::new(center, other).unwrap().into(),
            3 => {
                Shape::ring(center, self.number(5.0, 7.0), self.number(8.0, 10.0)).unwrap()
                    - self.area()
            }
            _ => self.area(),
        }
    }

    pub fn cave<T: Scalar>(&mut self) -> Terrain<T> {
        let corners = [self.origin, self.origin + SIZE].map(|corner| [convert(corner); 2]);
        let mut land = Terrain::new(Rect::from_corners(corners[0], corners[1]).unwrap()).unwrap();
        for _ in 0..self.rng.usize(30..90) {
            if self.rng.u8(..6) == 0 { land.fill(self.area()) } else { land.carve(self.area()) }
                .unwrap();
        }
        land
    }

    /// Loose bodies, perhaps on endless ground, or else a cave in some pose with a few.
    pub fn scene<T: Scalar>(&mut self) -> Scene<(), T> {
        let mut scene = Scene::new();
        let count = if self.rng.bool() {
            scene.insert(self.cave(), ());
            4
        } else {
            self.rng.usize(5..45)
        };
        for _ in 0..count {
            scene.insert(self.body(), ());
        }
        if self.rng.u8(..4) == 0 {
            let normal = [self.number(-1.0, 1.0), convert(4.0)];
            scene.insert(HalfPlane::new([convert(self.origin + 5.0); 2], normal).unwrap(), ());
        }
        scene
    }

    /// A place where a disc has come to rest after a slide, and so often touches something.
    pub fn resting_place<T: Scalar>(&mut self, scene: &impl Geometry<T>, radius: T) -> Point2<T> {
        let mover = disc(radius);
        loop {
            let start = self.point();
            let moved = scene.slide(
                &mover,
                start,
                [self.number(-9.0, 9.0), self.number(-9.0, 9.0)],
                T::one(),
            );
            if scene.sweep(mover.path(start, [T::zero(); 2])).is_none() && !moved.is_stuck() {
                return moved.position;
            }
        }
    }
}

pub fn disc<T: Scalar>(radius: T) -> Mover<T> {
    Circle::from_radius(radius).unwrap().into()
}

/// Runs a function of a seed for each seed, in both scalars.
macro_rules! for_all_seeds {
    ($($name:ident),*) => {$(
        mod $name {
            #[test]
            fn in_f32() {
                crate::worlds::seeds().for_each(super::$name::<f32>);
            }

            #[test]
            fn in_f64() {
                crate::worlds::seeds().for_each(super::$name::<f64>);
            }
        }
    )*};
}
pub(crate) use for_all_seeds;
