//! Where light starts: glowing edges and beams.

use crate::Fallible;
use crate::color::Color;
use crate::material::{Ranged, Rgb};
use carve2d::{Boundary, Edge, prelude::*};
use glam::Vec2;
use serde::Deserialize;
use std::f64::consts::TAU;

/// Light that leaves a slit, which is no body.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Beam {
    from: [f32; 2],
    toward: [f32; 2],
    width: Ranged<0, 1_000_000>,
    /// The largest angle between a ray and the axis, in radians.
    #[serde(default)]
    spread: Ranged<0, 3>,
    /// The colour that the picture has just in front of the slit.
    brightness: Rgb,
}

enum Emitter {
    /// An edge that glows outward if the side is 1, and inward if it is -1.
    Edge {
        edge: Edge,
        side: f32,
    },
    Slit {
        center: Vec2,
        axis: Vec2,
        width: f32,
        spread: f32,
    },
}

struct Source {
    emitter: Emitter,
    /// The colour, with channels that add up to 1.
    tint: Color,
    /// The source's stretch of the running total of power.
    power: [f64; 2],
}

#[derive(Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    /// The power of all sources, added over the channels.
    pub fn power(&self) -> f64 {
        self.0.last().map_or(0.0, |source| source.power[1])
    }

    pub fn add_glow(&mut self, boundary: &Boundary, radiance: Color) -> Fallible<()> {
        let outsides = boundary.loops().flat_map(|it| it.edges()).map(|&edge| (edge, 1.0));
        let walls = boundary.walls().iter().flat_map(|&edge| [(edge, 1.0), (edge, -1.0)]);
        for (edge, side) in outsides.chain(walls) {
            if edge.is_endless() && radiance != Color::ZERO {
                return Err("an endless edge cannot glow".into());
            }
            // The cosine integrates to 2 over the directions that leave a surface.
            self.add(Emitter::Edge { edge, side }, radiance, 2.0 * f64::from(edge.length()));
        }
        Ok(())
    }

    pub fn add_beam(&mut self, beam: &Beam) -> Fallible<()> {
        Segment::new(beam.from, beam.toward)?;
        let center = Vec2::from(beam.from);
        let width = beam.width.0;
        let spread = beam.spread.0;
        let axis = (Vec2::from(beam.toward) - center).try_normalize();
        let axis = axis.ok_or("`from` and `toward` are the same point")?;
        let slit = Emitter::Slit { center, axis, width, spread };
        self.add(slit, beam.brightness.0, TAU * f64::from(width));
        Ok(())
    }

    fn add(&mut self, emitter: Emitter, color: Color, extent: f64) {
        let before = self.power();
        let sum = color.element_sum();
        let after = before + extent * f64::from(sum);
        if after > before {
            self.0.push(Source { emitter, tint: color / sum, power: [before, after] });
        }
    }

    /// The ray and the tint for two numbers below 1. The first picks a source by its power and a
    /// point on it, and the second a direction.
    pub fn emit(&self, place: f64, turn: f32) -> (Ray, Color) {
        let power = place * self.power();
        let found = self.0.partition_point(|source| source.power[1] < power);
        let Source { emitter, tint, power: [before, after] } = &self.0[found];
        let along = ((power - before) / (after - before)) as f32;
        let ray = match *emitter {
            Emitter::Edge { ref edge, side } => {
                let point = point_along(edge, along);
                Ray::new(point, scattered(side * edge.normal_at(point).to::<Vec2>(), turn))
            }
            Emitter::Slit { center, axis, width, spread } => Ray::new(
                center + axis.perp() * width * (along - 0.5),
                Vec2::from_angle(spread * (2.0 * turn - 1.0)).rotate(axis),
            ),
        };
        (ray, *tint)
    }
}

/// A direction by Lambert's law, under which the sine of the angle to the normal is uniform.
pub fn scattered(normal: Vec2, turn: f32) -> Vec2 {
    let sine = 2.0 * turn - 1.0;
    normal.rotate(Vec2::new((1.0 - sine * sine).sqrt(), sine))
}

fn point_along(edge: &Edge, share: f32) -> Vec2 {
    match edge.arc() {
        Some(arc) => (arc.center + (edge.start() - arc.center).turned(share * arc.angle)).to(),
        None => edge.start().lerp(&edge.end(), share).to(),
    }
}
