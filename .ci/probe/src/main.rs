//! Prints the hashes as `tests/determinism/hashes.txt` has them.

fn main() {
    println!("f32 {:016x}\nf64 {:016x}", probe::hash_f32(), probe::hash_f64());
}
