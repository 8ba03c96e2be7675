//! A disc that asks for its route in every frame, and slides along it.

use carve2d::Error;
use carve2d::prelude::*;
use carve2d_routes::{Route, Router};
use macroquad::math::Vec2;

pub const SPEED: f32 = 70.0;
/// A unit has arrived when it is this near the goal.
const ARRIVAL: f32 = 0.5;

pub struct Unit {
    pub home: Vec2,
    pub position: Vec2,
    pub heading: Vec2,
    /// To the goal, or else to the nearest place. `None` while the unit is in a solid.
    pub route: Option<Route>,
    /// Whether the route ends short of the goal.
    pub is_cut_off: bool,
    pub arrivals: u32,
}

/// The units of one size, which share a router.
pub struct Squad {
    pub units: Vec<Unit>,
    pub router: Router,
    mover: Mover,
}

impl Squad {
    pub fn new(radius: f32, homes: &[Vec2]) -> Result<Self, Error> {
        let unit = |&home: &Vec2| Unit {
            home,
            position: home,
            heading: Vec2::X,
            route: None,
            is_cut_off: false,
            arrivals: 0,
        };
        Ok(Self {
            units: homes.iter().map(unit).collect(),
            router: Router::new(radius)?,
            mover: Circle::from_radius(radius)?.into(),
        })
    }

    pub fn radius(&self) -> f32 {
        self.router.radius()
    }

    pub fn plan(&mut self, scene: &Scene, goal: Vec2) {
        for unit in &mut self.units {
            let outcome = self.router.route(scene, unit.position, goal);
            unit.is_cut_off = outcome.is_err();
            unit.route = match outcome {
                Ok(route) => Some(route),
                Err(reason) => reason
                    .nearest()
                    .and_then(|nearest| self.router.route(scene, unit.position, nearest).ok()),
            };
        }
    }

    /// One that has arrived sets out from home again, so there is always something to watch.
    pub fn walk(&mut self, scene: &Scene, goal: Vec2, time: f32) {
        for unit in &mut self.units {
            // One with no route slides on the spot, which frees it from a door.
            let mut stride = Vec2::ZERO;
            if let Some(route) = &unit.route {
                stride = route.point_at(SPEED * time).to::<Vec2>() - unit.position;
            }
            if stride.length() > SPEED * time / 2.0 {
                unit.heading = stride.normalize();
            }
            unit.position = scene.slide(&self.mover, unit.position, stride, 1.0).position.to();
            if unit.position.distance(goal) < ARRIVAL {
                unit.arrivals += 1;
                unit.position = unit.home;
            }
        }
    }
}
