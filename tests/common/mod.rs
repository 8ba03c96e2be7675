//! What the tests share: a seeded generator, and a way to run a test for both scalars.
#![allow(dead_code, unused_macros)]

/// SplitMix64.
#[derive(Clone, Debug)]
pub struct Rng(pub u64);

impl Rng {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.range(0.0, 1.0) < share
    }

    pub fn pick<Item: Clone>(&mut self, items: &[Item]) -> Item {
        items[self.below(items.len())].clone()
    }
}

/// Compiles the items twice, in modules `single` and `double`, with `T` as `f32` and as `f64`.
macro_rules! both_scalars {
    ($($item:item)*) => {
        #[allow(clippy::unnecessary_cast, clippy::excessive_precision, clippy::useless_conversion)]
        mod single {
            #[allow(unused_imports)]
            use super::*;
            type T = f32;
            $($item)*
        }
        #[allow(clippy::unnecessary_cast, clippy::useless_conversion)]
        mod double {
            #[allow(unused_imports)]
            use super::*;
            type T = f64;
            $($item)*
        }
    };
}
