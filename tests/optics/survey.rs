//! Checks one seen region against lines of sight, and against itself.

use crate::common::Rng;
use carve2d::Visibility;
use carve2d::prelude::*;
use glam::Vec2;
use std::f32::consts::{PI, TAU};

#[derive(Clone, Copy, Debug)]
pub struct Lookout {
    pub eye: Vec2,
    pub radius: f32,
    /// The heading and the half angle.
    pub cone: Option<(f32, f32)>,
}

pub fn any_direction(rng: &mut Rng) -> Vec2 {
    Vec2::from_angle(rng.range(0.0, TAU.into()) as f32)
}

impl Lookout {
    pub fn new(eye: impl Into<[f32; 2]>, radius: f32) -> Self {
        Self { eye: eye.into().into(), radius, cone: None }
    }

    /// Returns the first disagreement, or else how many of the points were seen.
    pub fn survey(self, solid: &impl Geometry, rng: &mut Rng) -> Result<usize, String> {
        let sight = Sight::new(self.eye, self.radius);
        let narrowed = |(heading, half)| sight.cone(Vec2::from_angle(heading), half);
        let region = solid.visibility(self.cone.map_or(sight, narrowed));
        let checks = self.check_outline(&region).and_then(|()| self.check_area(&region));
        checks
            .and_then(|()| self.check_points(solid, &region, rng))
            .map_err(|fault| format!("{fault}, from {self:?}"))
    }

    fn check_points(
        self,
        solid: &impl Geometry,
        region: &Visibility,
        rng: &mut Rng,
    ) -> Result<usize, String> {
        let (heading, half) = self.cone.unwrap_or((0.0, PI));
        let is_in_sight = |point: Vec2| {
            point.distance(self.eye) <= self.radius
                && Vec2::from_angle(heading).angle_to(point - self.eye).abs() <= half
                && solid.is_clear(self.eye, point)
        };
        // A ray that passes within the tolerance may hit, and a near corner magnifies that.
        let blur = 1e-4 * self.radius;
        let fan = region.triangles(blur / 4.0);
        let mut seen = 0;
        for _ in 0..100 {
            let point = self.eye + any_direction(rng) * self.radius * rng.range(0.01, 1.1) as f32;
            let expected = is_in_sight(point);
            let is_lit = fan.iter().any(|corners| covers(corners.map(To::to), point));
            let is_borderline = || {
                let around = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y];
                around.iter().any(|&way| is_in_sight(point + way * blur) != expected)
                    // An eye on a surface is lifted off it, and so sees a little past its horizon.
                    || (!expected && region.eye().to::<Vec2>() != self.eye && {
                        let lift = (region.eye().to::<Vec2>() - self.eye) * 2.0;
                        !solid.is_clear(self.eye, point) && solid.is_clear(self.eye + lift, point)
                    })
            };
            let answers = [region.contains(point), is_lit];
            if answers != [expected; 2] && !is_borderline() {
                let hit = solid.cast(Ray::between(self.eye, point));
                return Err(format!(
                    "{point} in the region and its fan: {answers:?}; ray: {hit:?}"
                ));
            }
            seen += usize::from(expected);
        }
        Ok(seen)
    }

    fn check_outline(self, region: &Visibility) -> Result<(), String> {
        let edges = region.edges();
        let mut joints = edges.iter().zip(edges.iter().cycle().skip(1));
        match joints.find(|(edge, next)| edge.end() != next.start()) {
            Some(joint) => Err(format!("the outline is open at {joint:?}")),
            None => Ok(()),
        }
    }

    fn check_area(self, region: &Visibility) -> Result<(), String> {
        let error = 1e-4 * self.radius;
        let area_of = |[a, b, c]: [Vec2; 3]| f64::from((b - a).perp_dot(c - a)).abs() / 2.0;
        let fan: f64 = region.triangles(error).iter().map(|it| area_of(it.map(To::to))).sum();
        let perimeter: f32 = region.edges().iter().map(|edge| edge.length()).sum();
        let is_close = (fan as f32 - region.area()).abs() <= error * perimeter;
        is_close.then_some(()).ok_or(format!("area {}, but {fan} in triangles", region.area()))
    }
}

fn covers(corners: [Vec2; 3], point: Vec2) -> bool {
    let [a, b, c] = corners.map(|corner| corner.as_dvec2() - point.as_dvec2());
    let turns = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
    turns.iter().all(|&turn| turn >= 0.0) && turns != [0.0; 3]
}
