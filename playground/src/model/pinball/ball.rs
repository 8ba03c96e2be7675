//! The ball, and how each part of the table answers it.

use super::plunger;
use super::table::{self, HALF_WIDTH, Kind, SOLIDS, Table};
use carve2d::Error;
use carve2d::prelude::*;
use macroquad::math::Vec2;

pub const RADIUS: f32 = 9.0;
const GRAVITY: f32 = 900.0;
/// A slower ball does not bounce, so that it can roll and rest.
const REST_SPEED: f32 = 40.0;
/// The speed at which bumpers and slingshots throw the ball off.
const KICK: f32 = 430.0;
const START: Vec2 = Vec2::new(plunger::REST.x, plunger::REST.y + 60.0);

pub struct Ball {
    /// Its body, which is there only for the sensors to feel.
    pub id: BodyId,
    pub position: Vec2,
    pub velocity: Vec2,
    mover: Mover,
}

impl Ball {
    pub fn new(table: &mut Table) -> Result<Self, Error> {
        let circle: Circle = Circle::from_radius(RADIUS)?;
        let id: BodyId = table::add(table, Kind::Ball, circle, START)?;
        Ok(Self { id, position: START, velocity: Vec2::ZERO, mover: circle.into() })
    }

    /// Drops it into the plunger's lane. A teleport, so that it lights nothing on the way there.
    pub fn serve(&mut self, table: &mut Table) -> Result<(), Error> {
        self.position = START;
        self.velocity = Vec2::ZERO;
        table.teleport(self.id, Pose::at(START)?)
    }

    pub fn awaits_launch(&self) -> bool {
        self.position.x > HALF_WIDTH && self.position.y < START.y && self.velocity.y < REST_SPEED
    }

    pub fn roll(&mut self, table: &mut Table, time: f32) -> Result<Moved<BodyId>, Error> {
        self.velocity.y -= GRAVITY * time;
        let moved: Moved<BodyId> =
            table.layers(SOLIDS).advance(&self.mover, self.position, self.velocity, time, |hit| {
                response(table[hit.body].kind, hit)
            });
        self.position = moved.position.to();
        self.velocity = moved.velocity.to();
        table.set_position(self.id, self.position)?;
        Ok(moved)
    }
}

fn response(kind: Kind, hit: &Hit<BodyId>) -> Response {
    let velocity: Vec2 = hit.velocity().to();
    let normal: Vec2 = hit.normal.to();
    match kind {
        // A pass lasts for one move, so the next may begin half-way through the gate.
        Kind::Gate if hit.inside || normal.y < 0.0 => Response::Pass,
        Kind::Bumper | Kind::Slingshot => {
            Response::redirect(velocity.reject_from_normalized(normal) + normal * KICK)
        }
        Kind::Plunger => Response::bounce(0.0),
        Kind::Flipper => Response::bounce(0.25).friction(0.1).rest_below(REST_SPEED),
        _ => Response::bounce(0.45).rest_below(REST_SPEED),
    }
}
