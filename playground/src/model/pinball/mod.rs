//! Pinball: a ball among moving bodies and sensors.

mod autopilot;
pub mod ball;
mod flipper;
mod plunger;
pub mod table;
#[cfg(test)]
mod tests;

use super::request::{PlacedMover, Query, Request, Subject};
use super::{Figure, Frame, Input};
use autopilot::Autopilot;
use ball::Ball;
use carve2d::prelude::*;
use carve2d::{Error, Touch, Touches};
use flipper::Flipper;
use macroquad::math::Vec2;
use plunger::Plunger;
use std::collections::VecDeque;
use table::{BALLS, Kind, Part, SENSORS, SOLIDS, Table};

/// A move is straight between contacts, so a slow frame is split to keep the ball's flight curved.
const LONGEST_STEP: f32 = 1.0 / 100.0;
/// Seconds that a flash takes to fade.
const FLASH_TIME: f32 = 0.35;
const TRAIL_POINTS: usize = 24;
/// The points for lighting the last rollover.
const BONUS: u32 = 5000;

#[derive(Clone, Copy, Default, PartialEq)]
struct Controls {
    flippers: [bool; 2],
    plunger: bool,
}

pub struct Pinball {
    pub table: Table,
    /// The whole table, to draw under its parts.
    pub floor: Figure,
    pub ball: Ball,
    /// Where the ball has been, with the latest first.
    pub trail: VecDeque<Vec2>,
    pub score: u32,
    pub best: u32,
    pub balls_lost: u32,
    flippers: [Flipper; 2],
    plunger: Plunger,
    touches: Touches,
    autopilot: Option<Autopilot>,
}

impl Pinball {
    pub fn new() -> Result<Self, Error> {
        let mut table: Table = table::build()?;
        Ok(Self {
            flippers: [Flipper::new(&mut table, -1.0)?, Flipper::new(&mut table, 1.0)?],
            plunger: Plunger::new(&mut table)?,
            ball: Ball::new(&mut table)?,
            table,
            floor: Figure::of(&table::cabinet()?, Frame::BUILT_IN)?,
            trail: VecDeque::new(),
            score: 0,
            best: 0,
            balls_lost: 0,
            touches: Touches::between(BALLS, SENSORS).continuous(BALLS),
            autopilot: Some(Autopilot::new()),
        })
    }

    pub fn plays_itself(&self) -> bool {
        self.autopilot.is_some()
    }

    pub fn rollovers(&self) -> impl Iterator<Item = &Part> {
        self.table.iter().map(|(_, part)| part).filter(|part| part.kind == Kind::Rollover)
    }

    pub fn update(&mut self, input: &Input) -> Result<(), Error> {
        let user: Controls = Controls { flippers: input.flippers, plunger: input.jump };
        if user != Controls::default() {
            self.autopilot = None;
        }
        let steps: f32 = (input.time / LONGEST_STEP).ceil();
        for _ in 0..steps as u32 {
            let time: f32 = input.time / steps;
            let pull: f32 = self.plunger.pull(&self.table);
            let controls: Controls =
                self.autopilot.as_mut().map_or(user, |it| it.play(&self.ball, pull, time));
            self.step(controls, time)?;
        }
        Ok(())
    }

    /// Velocities first, then the ball's move among them, and only then the poses.
    fn step(&mut self, controls: Controls, time: f32) -> Result<(), Error> {
        for (flipper, is_held) in self.flippers.iter().zip(controls.flippers) {
            flipper.drive(&mut self.table, is_held, time)?;
        }
        self.plunger.drive(&mut self.table, controls.plunger, time)?;
        let moved: Moved<BodyId> = self.ball.roll(&mut self.table, time)?;
        self.table.step(time)?;

        for (_, part) in self.table.iter_mut() {
            part.flash = (part.flash - time / FLASH_TIME).max(0.0);
        }
        moved.waypoints().skip(1).for_each(|point| self.trail.push_front(point.to()));
        self.trail.truncate(TRAIL_POINTS);

        self.touches.add_waypoints(self.ball.id, moved.waypoints());
        let felt = self.touches.update(&self.table).iter().filter_map(|&touch| match touch {
            Touch::Began(_, sensor) => Some(sensor),
            Touch::Ended(..) => None,
        });
        let met: Vec<BodyId> = moved.contacts().iter().map(|hit| hit.body).chain(felt).collect();
        met.into_iter().try_for_each(|id| self.meet(id))
    }

    fn meet(&mut self, id: BodyId) -> Result<(), Error> {
        self.table[id].flash = 1.0;
        match self.table[id].kind {
            Kind::Slingshot => self.score += 10,
            Kind::Bumper => self.score += 100,
            Kind::Rollover => self.light(id),
            Kind::Drain => {
                self.score = 0;
                self.balls_lost += 1;
                self.trail.clear();
                self.ball.serve(&mut self.table)?;
            }
            _ => {}
        }
        self.best = self.best.max(self.score);
        Ok(())
    }

    fn light(&mut self, rollover: BodyId) {
        self.table[rollover].is_lit = true;
        self.score += 50;
        if self.rollovers().all(|part| part.is_lit) {
            self.score += BONUS;
            for (_, part) in self.table.iter_mut().filter(|(_, part)| part.is_lit) {
                part.is_lit = false;
                part.flash = 1.0;
            }
        }
    }

    /// The solid parts as they stand, and a sweep of the ball for one step.
    pub fn request(&self) -> Request {
        let solids = self.table.iter().filter(|&(id, _)| self.table.layers_of(id) == Some(SOLIDS));
        let shapes: Vec<Shape> = solids
            .filter_map(|(id, _)| Some(self.table.shape(id)?.placed(self.table.pose(id)?)))
            .collect();
        let mover: PlacedMover =
            PlacedMover::Circle { center: self.ball.position.into(), radius: ball::RADIUS };
        let sweep: Query =
            Query::Sweep { mover, motion: (self.ball.velocity * LONGEST_STEP).into() };
        Request { subject: Subject::Scene(shapes), queries: vec![sweep] }
    }
}
