//! Shares the rays among threads, and adds up what they draw.

use crate::color::Color;
use crate::film::{Film, Lens};
use crate::sampler::Sampler;
use crate::stage::Stage;
use crate::trace::Tracer;
use glam::U64Vec3;
use indicatif::ProgressBar;
use std::f64::consts::TAU;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

/// The rays that are drawn on one film. It is few enough for `f32` sums.
const BATCH: u64 = 1 << 15;

/// The rays that are traced together. It is few enough for their legs to stay in the cache.
const WAVE: usize = 256;

/// Films are added up as whole numbers of this unit, so their order cannot change the sum.
const UNIT: f32 = 1.0 / (1 << 20) as f32;

/// Each thread has a film. Fewer threads run if the films would take more bytes than this.
const FILM_MEMORY: usize = 1 << 31;

#[derive(Clone, Copy)]
pub struct Settings {
    pub size: u32,
    pub samples: u32,
    pub seed: u64,
    pub threads: usize,
}

/// The radiance at each pixel, averaged over all directions.
pub struct Light {
    pub lens: Lens,
    pub pixels: Vec<Color>,
}

pub fn render(stage: &Stage, settings: &Settings, progress: &ProgressBar) -> Light {
    let lens = Lens::new(stage.view, settings.size);
    let rays = lens.pixels() as u64 * u64::from(settings.samples);
    progress.set_length(rays);

    let next = AtomicU64::new(0);
    let sums = Mutex::new(vec![U64Vec3::ZERO; lens.pixels()]);
    let work = || {
        let mut tracer = Tracer::new(&stage.scene, Film::new(lens));
        while let first = next.fetch_add(BATCH, Ordering::Relaxed)
            && first < rays
        {
            let end = rays.min(first + BATCH);
            tracer.film.clear();
            for wave in (first..end).step_by(WAVE) {
                for number in (wave..end).take(WAVE) {
                    // Rays that follow each other start side by side, and touch the same memory.
                    let mut sampler = Sampler::new(settings.seed, number);
                    let place = (number as f64 + 0.5) / rays as f64;
                    let (ray, tint) = stage.sources.emit(place, sampler.draw());
                    tracer.emit(ray, tint, sampler);
                }
                tracer.shine();
            }
            let mut sums = sums.lock().expect("no thread panics");
            for (sum, color) in sums.iter_mut().zip(tracer.film.pixels()) {
                *sum = sum.saturating_add((color / UNIT + 0.5).as_u64vec3());
            }
            progress.inc(end - first);
        }
    };
    let threads = settings.threads.min(FILM_MEMORY / (lens.pixels() * size_of::<Color>()));
    thread::scope(|scope| {
        for _ in 0..threads.min(rays.div_ceil(BATCH) as usize) {
            scope.spawn(work);
        }
    });

    // Power × length ÷ area is the radiance added over all directions, of which there are 2π.
    let ray_power = stage.sources.power() / rays as f64;
    let scale = (f64::from(UNIT) * ray_power / (f64::from(lens.pixel) * TAU)) as f32;
    let sums = sums.into_inner().expect("no thread panics");
    Light { lens, pixels: sums.iter().map(|sum| sum.as_vec3a() * scale).collect() }
}
