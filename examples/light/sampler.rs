//! The numbers that steer each ray. They depend on nothing but the seed and the ray's number.

/// From one ray to the next, choice k moves on by the k-th of these, modulo 1. Irrational steps
/// spread the rays far more evenly than chance does. These are the fractional parts of the golden
/// ratio and of the roots of 2, 3, 7, 11, 13, 17 and 19.
const STEPS: [u64; 8] = [
    0x9e37_79b9_7f4a_7c15,
    0x6a09_e667_f3bc_c908,
    0xbb67_ae85_84ca_a73b,
    0xa54f_f53a_5f1d_36f1,
    0x510e_527f_ade6_82d1,
    0x9b05_688c_2b3e_6c1f,
    0x1f83_d9ab_fb41_bd6b,
    0x5be0_cd19_137e_2179,
];

pub struct Sampler {
    seed: u64,
    ray: u64,
    choices: usize,
}

impl Sampler {
    pub fn new(seed: u64, ray: u64) -> Self {
        Self { seed: scramble(seed), ray, choices: 0 }
    }

    /// The ray's next number, between 0 and 1.
    pub fn draw(&mut self) -> f32 {
        let start = scramble(self.seed.wrapping_add(self.choices as u64));
        let bits = match STEPS.get(self.choices) {
            Some(step) => start.wrapping_add(step.wrapping_mul(self.ray)),
            None => scramble(start ^ self.ray),
        };
        self.choices += 1;
        ((bits >> 41) as f32 + 0.5) / (1 << 23) as f32
    }
}

fn scramble(bits: u64) -> u64 {
    STEPS[..3].iter().fold(!bits, |bits, step| (bits ^ (bits >> 31)).wrapping_mul(step | 1))
}
