#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| carve2d_fuzz::load_terrain(bytes));
