//! Hashes answers, and checks that none is NaN and that each normal is of unit length.

use super::input::widen;
use carve2d::prelude::*;
use carve2d::{Error, Scalar};
use std::fmt::Debug;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    pub hash: u64,
    /// How many hits were recorded, which shows that the queries met something.
    pub hits: usize,
}

impl Record {
    fn word(&mut self, word: u64) {
        self.hash = (self.hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ 1;
    }

    /// For flags, counts, tags and ids, whose text is the same whatever the width of `usize`.
    pub fn fact(&mut self, fact: impl Debug) {
        format!("{fact:?}").bytes().for_each(|byte| self.word(byte.into()));
    }

    #[track_caller]
    pub fn number<T: Scalar>(&mut self, number: T) {
        assert!(!widen(number).is_nan(), "an answer is NaN");
        self.word(widen(number).to_bits());
    }

    #[track_caller]
    pub fn pair<T: Scalar>(&mut self, pair: impl Into<[T; 2]>) {
        let [x, y] = pair.into();
        self.number(x);
        self.number(y);
    }

    /// For an answer that may hand back what was given, even if that was NaN.
    #[track_caller]
    pub fn pair_unless_given_nan<T: Scalar>(&mut self, given: [T; 2], pair: impl Into<[T; 2]>) {
        if !given.iter().any(|&number| widen(number).is_nan()) {
            self.pair(pair);
        }
    }

    /// For arithmetic, in which bad input gives NaN. The bits of that differ between platforms.
    pub fn pair_or_nan<T: Scalar>(&mut self, pair: impl Into<[T; 2]>) {
        let pair = pair.into();
        self.pair_unless_given_nan(pair, pair);
    }

    #[track_caller]
    pub fn unit<T: Scalar>(&mut self, vector: impl Into<[T; 2]>) {
        let vector = vector.into();
        let [x, y] = vector.map(widen);
        let error = (x * x + y * y - 1.0).abs();
        let allowed = 2.0 * widen(carve2d::predicates::tolerance(T::one()));
        assert!(error <= allowed, "{vector:?} is not of unit length");
        self.pair(vector);
    }

    #[track_caller]
    pub fn hit<T: Scalar, B: Debug>(&mut self, hit: &Hit<B, T>) {
        assert!(hit.distance.is_finite(), "{hit:?} is not at a finite distance");
        self.hits += 1;
        self.number(hit.distance);
        self.pair(hit.position);
        self.unit(hit.normal);
        self.fact((hit.inside, hit.tag.0, &hit.body));
    }

    #[track_caller]
    pub fn bounds<T: Scalar>(&mut self, bounds: Option<Bounds<T>>) {
        self.fact(bounds.is_some());
        if let Some(bounds) = bounds {
            self.pair(bounds.min());
            self.pair(bounds.max());
        }
    }

    /// Notes whether a call was refused. The wording of the error is free to change.
    pub fn outcome<Value>(&mut self, result: Result<Value, Error>) -> Option<Value> {
        self.fact(result.is_ok());
        result.ok()
    }
}
