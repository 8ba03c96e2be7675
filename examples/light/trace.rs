//! Follows light from the sources through the scene, many rays at once and one bounce at a time.

use crate::color::{self, Color};
use crate::film::Film;
use crate::material::{Glass, Material, Surface};
use crate::sampler::Sampler;
use crate::source::scattered;
use carve2d::prelude::*;
use glam::Vec2;
use std::mem::{swap, take};

/// The most surfaces that light is followed through.
const MAX_DEPTH: u32 = 64;

/// Light with less than this share of its first power is ended at random, and what survives is
/// brightened to make up for it.
const FAINT: f32 = 0.25;

#[derive(Clone, Copy)]
struct Photon {
    color: Color,
    /// Chosen at the first glass that disperses. Until then, a photon stands for all wavelengths.
    wavelength: Option<f32>,
    depth: u32,
    /// The index of the sampler, which all that comes of one emitted ray shares.
    sampler: usize,
}

impl Photon {
    fn seen(&self) -> Color {
        self.color * self.wavelength.map_or(Color::ONE, color::of_wavelength)
    }
}

pub struct Tracer<'a> {
    pub film: Film,
    scene: &'a Scene<Material>,
    samplers: Vec<Sampler>,
    /// The legs that start at the next bounce.
    waiting: Vec<(Ray, Photon)>,
    /// The legs of this bounce and where they end, kept between waves for their memory.
    legs: Vec<(Ray, Photon)>,
    hits: Vec<Option<Hit<BodyId>>>,
}

impl<'a> Tracer<'a> {
    pub fn new(scene: &'a Scene<Material>, film: Film) -> Self {
        Self { film, scene, samplers: vec![], waiting: vec![], legs: vec![], hits: vec![] }
    }

    /// Adds a ray to the next wave.
    pub fn emit(&mut self, ray: Ray, color: Color, sampler: Sampler) {
        let photon = Photon { color, wavelength: None, depth: 0, sampler: self.samplers.len() };
        self.samplers.push(sampler);
        self.waiting.push((ray, photon));
    }

    /// Follows the wave until none of its light is left.
    pub fn shine(&mut self) {
        let mut legs = take(&mut self.legs);
        let mut hits = take(&mut self.hits);
        while !self.waiting.is_empty() {
            swap(&mut legs, &mut self.waiting);
            self.scene.cast_batch(legs.iter().map(|&(ray, _)| ray), &mut hits);
            for ((ray, photon), &hit) in legs.drain(..).zip(&hits) {
                self.follow(ray, photon, hit);
            }
        }
        self.legs = legs;
        self.hits = hits;
        self.samplers.clear();
    }

    /// Draws one leg, and queues those that go on from its end.
    fn follow(&mut self, ray: Ray, mut photon: Photon, hit: Option<Hit<BodyId>>) {
        let Some(hit) = hit else {
            // With no surface ahead, only an endless body can hold the ray.
            let holder = self.scene.bodies_at(ray.at(self.film.diagonal())).pop();
            if let Surface::Glass(medium) = self.surface(holder) {
                self.film.draw(ray, photon.seen(), medium.absorption.0);
            }
            return;
        };
        let sides = self.scene.sides(&hit);
        let [from, into] =
            [sides.from, sides.into].map(|side| self.surface(side.map(|it| it.body)));
        // The part of a lamp that is buried in an opaque body gives no light.
        let Surface::Glass(from) = from else { return };
        self.film.draw(ray.within(hit.distance), photon.seen(), from.absorption.0);
        photon.color *= (-from.absorption.0 * hit.distance).exp();

        // A wall without thickness lies on neither side of itself.
        let met = self.scene[hit.body].surface;
        match if matches!(met, Surface::Glass(_)) || hit.inside { into } else { met } {
            Surface::Glass(into) => self.split(&hit, [from, into], photon),
            Surface::Mirror(share) => self.go_on(photon, share.0, |_| hit.reflected()),
            Surface::Matte(share) => self.go_on(photon, share.0, |sampler| {
                let facing = if hit.inside { -hit.normal } else { hit.normal };
                Ray::new(hit.position, scattered(facing.to::<Vec2>(), sampler.draw()))
            }),
        }
    }

    /// Queues both the refracted and the reflected ray, each with its share by Fresnel.
    fn split(&mut self, hit: &Hit<BodyId>, media: [Glass; 2], mut photon: Photon) {
        if photon.wavelength.is_none() && media.iter().any(Glass::disperses) {
            photon.wavelength = Some(color::wavelength(self.samplers[photon.sampler].draw()));
        }
        let [from, into] = media.map(|medium| medium.index(photon.wavelength));
        let reflectance = hit.reflectance(from, into);
        if let Some(refracted) = hit.refracted(from, into) {
            self.go_on(photon, Color::splat(1.0 - reflectance), |_| refracted);
        }
        self.go_on(photon, Color::splat(reflectance), |_| hit.reflected());
    }

    fn go_on(&mut self, photon: Photon, share: Color, ray: impl FnOnce(&mut Sampler) -> Ray) {
        let color = photon.color * share;
        let survival = (color.element_sum() / FAINT).min(1.0);
        let sampler = &mut self.samplers[photon.sampler];
        if photon.depth < MAX_DEPTH && (survival == 1.0 || sampler.draw() < survival) {
            let photon = Photon { color: color / survival, depth: photon.depth + 1, ..photon };
            self.waiting.push((ray(sampler), photon));
        }
    }

    fn surface(&self, body: Option<BodyId>) -> Surface {
        body.map_or(Surface::Glass(Glass::AIR), |body| self.scene[body].surface)
    }
}
