//! Queries about rays, points, areas and light.

use super::Calls;
use carve2d::Scalar;
use carve2d::prelude::*;
use std::fmt::Debug;

impl<T: Scalar> Calls<T> {
    pub fn ask_shape(&mut self, shape: &Shape<T>) {
        if !self.input.one_in(8) {
            self.ask(shape);
        } else if let Some(boundary) = call!(self, shape = shape => shape.boundary().ok()) {
            self.boundary(&boundary);
        }
    }

    pub fn ask_terrain(&mut self, terrain: &Terrain<T>) {
        match self.input.below(12) {
            9 => self.ask_shape(&terrain.into()),
            10 => self.boundary(&call!(self, terrain = terrain => terrain.boundary())),
            11 => self.chunks(terrain),
            _ => self.ask(terrain),
        }
    }

    pub fn ask_scene(&mut self, scene: &Scene<u32, T>) {
        let Some(id) = self.body_of(scene).filter(|_| self.input.one_in(3)) else {
            return self.ask_bodies(scene);
        };
        let view = call!(self, layers = self.layers(), id = id => scene.layers(layers).except(id));
        self.ask_bodies(&view.filter(|data, _| data % 4 != 0));
    }

    fn ask_bodies(&mut self, scene: &impl Geometry<T, Body = BodyId>) {
        if self.input.one_in(6) { self.bodies(scene) } else { self.ask(scene) }
    }

    /// Primitives have their own code for rays.
    pub(super) fn ask_primitive(&mut self) {
        let asked = match self.input.below(6) {
            0 => self.circle().map(|it| self.rays(&it)),
            1 => self.rect().map(|it| self.rays(&it)),
            2 => self.segment().map(|it| self.rays(&it)),
            3 => self.capsule().map(|it| self.rays(&it)),
            4 => self.half_plane().map(|it| self.rays(&it)),
            _ => self.polygon().map(|it| self.rays(&it)),
        };
        self.record.outcome(asked);
    }

    fn ask(&mut self, solid: &impl Geometry<T>) {
        let kind = self.input.below(8);
        match call!(self, kind = kind, solid_is = std::any::type_name_of_val(solid) => kind) {
            0 => self.rays(solid),
            1 => self.points(solid),
            2 => self.areas(solid),
            3 => self.optics(solid),
            4 => self.sight(solid),
            5 => self.contacts(solid),
            6 => self.advance(solid),
            _ => self.walk(solid),
        }
    }

    pub(super) fn hits<B: Debug>(&mut self, hits: impl IntoIterator<Item = Hit<B, T>>) {
        for hit in hits {
            self.record.hit(&hit);
            self.input.remember(hit.position);
        }
        self.record.fact(());
    }

    fn ray(&mut self) -> Ray<T> {
        let from = self.input.point();
        match self.input.below(4) {
            0 => call!(self, from = from, to = self.input.point() => Ray::between(from, to)),
            1 => call!(self, from = from, by = self.input.vector() => Ray::new(from, by)),
            2 => {
                call!(self, from = from, by = self.input.vector() => Ray::new(from, by).stop_inside())
            }
            _ => call!(self, from = from, by = self.input.vector(), length = self.input.size()
                => Ray::new(from, by).within(length)),
        }
    }

    fn rays(&mut self, solid: &impl Geometry<T>) {
        let ray = self.ray();
        self.hits(call!(self, ray = ray => solid.cast(ray)));
        self.hits(call!(self, ray = ray => solid.cast_all(ray)));
        for span in call!(self, ray = ray => solid.spans(ray)) {
            self.record.number(span.length());
            self.record.fact((span.starts_inside(), span.body));
            self.hits(span.min);
            self.hits(span.max);
        }
        let from = self.input.point();
        let to = self.input.point();
        self.record.fact(call!(self, from = from, to = to => solid.is_clear(from, to)));
    }

    fn points(&mut self, solid: &impl Geometry<T>) {
        let point = self.input.point();
        self.record.fact(call!(self, point = point => solid.contains(point)));
        self.hits(call!(self, point = point => solid.nearest(point)));
    }

    fn areas(&mut self, solid: &impl Geometry<T>) {
        self.record.bounds(solid.bounds());
        let shape = self.shape();
        self.record.fact(call!(self, shape = &shape => solid.overlaps(shape)));
    }

    fn bodies(&mut self, scene: &impl Geometry<T, Body = BodyId>) {
        let point = self.input.point();
        self.record.fact(call!(self, point = point => scene.bodies_at(point)));
        if let Ok(bounds) = Bounds::from_corners(point, self.input.point()) {
            self.record.fact(call!(self, bounds = bounds => scene.bodies_in(bounds)));
        }
        let shape = self.shape();
        self.record.fact(call!(self, shape = &shape => scene.bodies_overlapping(shape)));
    }

    fn optics(&mut self, solid: &impl Geometry<T>) {
        let ray = self.ray();
        self.hits(call!(self, ray = ray => solid.beam(ray).take(12)));
        let from = self.input.size();
        let into = self.input.size();
        let mut next = solid.cast(ray);
        for _ in 0..3 {
            let Some(hit) = next else { return };
            let sides = solid.sides(&hit);
            self.record
                .fact([sides.from, sides.into].map(|side| side.map(|it| (it.body, it.tag.0))));
            self.record.number(
                call!(self, hit = hit, from = from, into = into => hit.reflectance(from, into)),
            );
            let onward = hit.refracted(from, into).unwrap_or(hit.reflected());
            self.record.unit(onward.direction());
            self.hits(solid.cast(hit.passed()));
            next = solid.cast(onward);
            self.hits(next);
        }
    }

    fn sight(&mut self, solid: &impl Geometry<T>) {
        let mut sight = Sight::new(self.input.point(), self.input.size());
        if self.input.one_in(2) {
            sight = sight.cone(self.input.vector(), self.input.angle());
        }
        let seen = call!(self, sight = sight => solid.visibility(sight));
        self.record.number(seen.area());
        self.record.fact(call!(self, point = self.input.point() => seen.contains(point)));
        if !seen.is_empty() {
            self.record.pair(seen.eye());
        }
        self.edges(&seen.edges());
        let mesh = call!(self, error = self.input.chord_error() => seen.triangles(error));
        self.mesh(&mesh);
    }
}
