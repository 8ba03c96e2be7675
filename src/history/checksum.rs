//! A quick 64-bit hash that is the same on every platform.

/// Hashes values in order. The checksum of a set is the wrapping sum of those of its members, which
/// needs no order, and can follow an edit.
#[derive(Clone, Copy)]
pub struct Checksum(pub u64);

impl Checksum {
    /// Starts with a number that tells one kind of thing from another.
    #[inline]
    pub fn of(kind: u64) -> Self {
        Self(0).word(kind)
    }

    /// The step of SplitMix64, in which each bit of the input changes half of the output.
    #[inline]
    pub fn word(self, word: impl Into<u64>) -> Self {
        let mixed = (self.0 ^ word.into()).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ mixed >> 31)
    }

    /// Zeros of either sign count as equal.
    #[inline]
    pub fn numbers(self, numbers: &[f64]) -> Self {
        numbers.iter().fold(self, |sum, number| sum.word((number + 0.0).to_bits()))
    }
}
